//! Resolves the user's options into one typed configuration: what to read, and what to trust.

mod keys;
mod material;
mod options;

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow};

pub use options::Options;

use super::input::{Input, Plan};
use crate::{Context, Digest, KeyList, Profile};

/// Whoever sent the folder could have put such a file there.
const EXAMINED: &str = " (inside the folder under examination)";

#[derive(Clone, Debug, Default)]
pub struct Session {
    pub plan: Plan,
    pub context: Context,
    /// The files beside the receipts that the verdicts depend on.
    pub aids: Vec<Aid>,
    /// Whether there must be exactly one entry, since one output was given for it.
    pub needs_one_entry: bool,
}

#[derive(Clone, Debug)]
pub struct Aid {
    pub role: &'static str,
    pub path: PathBuf,
    pub digest: Option<Digest>,
}

impl Session {
    pub fn open(paths: &[PathBuf], options: &Options) -> Result<Self> {
        Self::with_plan(Plan::new(paths), options)
    }

    pub fn with_plan(plan: Plan, options: &Options) -> Result<Self> {
        let mut session = Self {
            plan,
            ..Self::default()
        };
        for key in &options.key {
            session.add_key(key, "the command line").context("--key")?;
        }
        if let Some(key) = &options.publisher_key {
            session
                .add_publisher_key(key, "the command line")
                .context("--publisher-key")?;
        }
        if let Some(path) = &options.key_list {
            let list = session.load("--key-list", path, |_, bytes, given| {
                Ok(KeyList::parse(bytes, given)?)
            })?;
            session.context.trust.set_key_list(list);
        }
        if let Some(path) = &options.bindings {
            let is_examined =
                |aid: &Aid| aid.role == "--publisher-key" && session.plan.examines(&aid.path);
            let doubt = if session.aids.iter().any(is_examined) {
                format!(", under a key{EXAMINED}")
            } else {
                String::new()
            };
            session.load("--bindings", path, |context, bytes, given| {
                Ok(context
                    .trust
                    .set_bindings(bytes, &[given, &doubt].concat())?)
            })?;
        }
        if let Some(path) = &options.profile {
            session.context.profile =
                Some(session.load("--profile", path, |_, bytes, given| {
                    Ok(Profile::parse(bytes, given)?)
                })?);
        }
        if let Some(release) = &options.release {
            let digest = Digest::from_user(release).ok_or_else(|| {
                anyhow!("--release: it is not 64 hex digits, with or without sha256:")
            });
            session.context.release = Some(digest?);
        }
        if let Some(path) = &options.release_manifest {
            session
                .set_release_manifest(path)
                .context("--release-manifest")?;
        }
        if let Some(path) = &options.submitted_output {
            session.needs_one_entry = true;
            session.load("--submitted-output", path, |context, bytes, given| {
                context
                    .material
                    .set_submitted_output(crate::read_json(bytes)?, given);
                Ok(())
            })?;
        }
        session.add_material(&options.material)?;
        Ok(session)
    }

    pub fn set_release_manifest(&mut self, path: &Path) -> Result<()> {
        let digest = Input::at(path)
            .digest()
            .with_context(|| path.display().to_string())?;
        self.aids.push(Aid {
            role: "--release-manifest",
            path: path.to_owned(),
            digest: Some(digest),
        });
        self.context.release = Some(digest);
        Ok(())
    }

    /// Reads the file that an option names, and gives it to `adopt` with the name that reports call it by.
    fn load<T>(
        &mut self,
        role: &'static str,
        path: &Path,
        adopt: impl FnOnce(&mut Context, &[u8], &str) -> Result<T>,
    ) -> Result<T> {
        let loaded = self
            .read_aid(role, path)
            .and_then(|(bytes, given)| adopt(&mut self.context, &bytes, &given));
        loaded.with_context(|| format!("{role} {}", path.display()))
    }

    fn read_aid(&mut self, role: &'static str, path: &Path) -> Result<(Vec<u8>, String)> {
        let bytes = Input::at(path).read_document()?;
        self.aids.push(Aid {
            role,
            path: path.to_owned(),
            digest: Some(Digest::of(&bytes)),
        });
        let name = path.file_name().unwrap_or(path.as_os_str()).display();
        let warning = if self.plan.examines(path) {
            EXAMINED
        } else {
            ""
        };
        Ok((bytes, format!("{name}{warning}")))
    }
}
