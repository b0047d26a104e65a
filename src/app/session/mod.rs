//! Resolves the user's options into one typed configuration: what to read, and what to trust.

mod keys;
mod material;
mod options;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, Result, anyhow, bail};

use keys::without_secret;
pub use keys::{parse_literal, split_name};
use material::MaterialBlocks;
pub use options::Options;

use super::input::{FileReport, Input, Plan, Skip};
use crate::{Context, Digest, KeyList, MAX_DOCUMENT_BYTES, MissingBodies, Profile, Recipe};

/// Whoever sent the folder could have put such a file there.
const EXAMINED: &str = " (inside the folder under examination)";

#[derive(Clone, Debug, Default)]
pub struct Session {
    pub plan: Plan,
    pub context: Context,
    /// The files beside the receipts that the verdicts depend on.
    pub aids: Vec<Aid>,
    /// What the user should know about those files.
    pub notes: Vec<String>,
    /// Whether a warning or a finding counts against the exit status.
    pub is_strict: bool,
    /// Whether there must be exactly one entry, since one output was given for it.
    pub needs_one_entry: bool,
    /// What `--material` names, and the files there that were not read.
    pub material: Plan,
    pub unread_material: Vec<FileReport>,
    pub material_blocks: Arc<MaterialBlocks>,
    /// The bodies that were not found. The rest of a pipe may still hold one.
    pub missing_bodies: MissingBodies,
}

#[derive(Clone, Debug)]
pub struct Aid {
    /// The option that named it.
    pub role: &'static str,
    pub path: PathBuf,
    pub digest: Option<Digest>,
}

impl Session {
    pub fn open(paths: &[PathBuf], options: &Options) -> Result<Self> {
        let skip = Skip::new(&options.skip).context("--skip")?;
        Self::with_plan(Plan::new(paths, skip), options)
    }

    pub fn with_plan(plan: Plan, options: &Options) -> Result<Self> {
        let mut session = Self {
            material: Plan::new(&options.material, plan.skip.clone()),
            plan,
            is_strict: options.strict,
            ..Self::default()
        };
        session.add_trust(options)?;
        session.add_expectations(options)?;
        for recipe in &options.recipe {
            session.add_recipe(recipe)?;
        }
        Ok(session)
    }

    fn add_trust(&mut self, options: &Options) -> Result<()> {
        for key in &options.key {
            self.add_key(key, "the command line").context("--key")?;
        }
        if let Some(key) = &options.publisher_key {
            self.add_publisher_key(key, "the command line")
                .context("--publisher-key")?;
        }
        for path in &options.key_list {
            self.add_key_list(path)?;
        }
        match (&options.bindings, &options.publisher_key) {
            (Some(path), Some(_)) => self.set_bindings(path),
            (Some(path), None) => self
                .set_bindings(path)
                .context("--publisher-key is missing"),
            (None, _) => Ok(()),
        }
    }

    fn add_key_list(&mut self, path: &Path) -> Result<()> {
        let unusable = self.load("--key-list", path, |context, bytes, origin| {
            let list = KeyList::parse(bytes, origin)?;
            let unusable = list.unusable_entries().to_vec();
            context.trust.add_key_list(list)?;
            Ok(unusable)
        })?;
        for sentence in unusable {
            self.notes
                .push(format!("--key-list {}: {sentence}", path.display()));
        }
        self.plan.leave_out(path);
        Ok(())
    }

    fn set_bindings(&mut self, path: &Path) -> Result<()> {
        let is_examined =
            |aid: &Aid| aid.role == "--publisher-key" && self.plan.examines(&aid.path);
        let doubt = if self.aids.iter().any(is_examined) {
            format!(", under a key{EXAMINED}")
        } else {
            String::new()
        };
        self.load("--bindings", path, |context, bytes, origin| {
            Ok(context
                .trust
                .set_bindings(bytes, &[origin, &doubt].concat())?)
        })
    }

    fn add_expectations(&mut self, options: &Options) -> Result<()> {
        if let Some(path) = &options.profile {
            let profile = self.load("--profile", path, |_, bytes, origin| {
                Ok(Profile::parse(bytes, origin)?)
            })?;
            self.context.profile = Some(profile);
        }
        if let Some(release) = &options.release {
            let Some(digest) = Digest::from_user(release) else {
                bail!("--release: it is not 64 hex digits, with or without sha256:");
            };
            self.context.release = Some(digest);
        }
        if let Some(path) = &options.release_manifest {
            self.set_release_manifest(path)
                .context("--release-manifest")?;
        }
        if let Some(path) = &options.submitted_output {
            self.needs_one_entry = true;
            self.load("--submitted-output", path, |context, bytes, origin| {
                context
                    .material
                    .set_submitted_output(crate::read_json(bytes)?, origin);
                Ok(())
            })?;
        }
        Ok(())
    }

    pub fn set_release_manifest(&mut self, path: &Path) -> Result<()> {
        let input = Input::at(path);
        let bytes = input.read_document().with_context(|| input.name.clone())?;
        if bytes.len() <= MAX_DOCUMENT_BYTES {
            self.context.set_release_manifest(bytes);
        } else {
            self.context.release = Some(input.digest().with_context(|| input.name.clone())?);
        }
        self.aids.push(Aid {
            role: "--release-manifest",
            path: path.to_owned(),
            digest: self.context.release,
        });
        Ok(())
    }

    /// Takes the name of a shipped recipe, or else a file.
    fn add_recipe(&mut self, argument: &str) -> Result<()> {
        let path = Path::new(argument);
        let recipe = match Recipe::shipped()
            .iter()
            .find(|recipe| recipe.name() == argument)
        {
            Some(shipped) => shipped.clone(),
            None if !path.exists() && argument != "-" => {
                bail!(
                    "--recipe {argument}: there is no such file, and `counterfoil recipes` does not list it"
                )
            }
            None => {
                self.plan.leave_out(path);
                self.load("--recipe", path, |_, bytes, _| Ok(Recipe::parse(bytes)?))?
            }
        };
        match self
            .context
            .recipes
            .iter()
            .find(|known| known.name() == recipe.name())
        {
            Some(known) if known.digest() == recipe.digest() => {}
            Some(_) => {
                return Err(anyhow!(
                    "--recipe {argument}: another recipe has the name {}",
                    recipe.name()
                ));
            }
            None => self.context.recipes.push(recipe),
        }
        Ok(())
    }

    /// Leaves a report or a case file out of the folders under examination.
    pub fn leave_out(&mut self, file: &Path) {
        self.plan.leave_out(file);
        self.material.leave_out(file);
    }

    /// Reads the file that an option names, and gives it to `adopt` with the name that reports
    /// call it by.
    fn load<T>(
        &mut self,
        role: &'static str,
        path: &Path,
        adopt: impl FnOnce(&mut Context, &[u8], &str) -> Result<T>,
    ) -> Result<T> {
        let option = || match path.to_string_lossy() {
            name if path.exists() => format!("{role} {name}"),
            name => format!("{role} {}", without_secret(&name)),
        };
        let (bytes, origin) = self.read_aid(role, path).with_context(option)?;
        adopt(&mut self.context, &bytes, &origin).with_context(option)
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
