//! What the inspector looks at, and the trust that is typed in while it runs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::demo;
use crate::app::session::{Options, Session};
use crate::{Digest, Input};

pub struct Subject {
    pub(super) session: Arc<Session>,
    /// How the session was opened, if its files can be read again.
    arguments: Option<(Vec<PathBuf>, Options)>,
    typed: Vec<(Input, String)>,
    pub(super) is_demo: bool,
}

impl Subject {
    pub fn new(mut session: Session, paths: Vec<PathBuf>, options: Options) -> Result<Self> {
        let is_stored =
            |path: &PathBuf| path != Path::new("-") && (path.is_file() || path.is_dir());
        let can_reopen = paths
            .iter()
            .chain(session.aids.iter().map(|aid| &aid.path))
            .all(is_stored);
        for input in &mut session.plan.inputs {
            input
                .spool()
                .context("cannot make a temporary file to keep the pipe in")?;
        }
        Ok(Self {
            session: Arc::new(session),
            arguments: can_reopen.then_some((paths, options)),
            typed: Vec::new(),
            is_demo: false,
        })
    }

    pub fn demo() -> Result<Self> {
        Ok(Self {
            session: Arc::new(demo::session()?),
            arguments: None,
            typed: Vec::new(),
            is_demo: true,
        })
    }

    /// Trusts what the user typed, exactly as if it had been given on the command line.
    pub(super) fn add_typed(&mut self, input: Input, text: &str) -> Result<()> {
        apply(Arc::make_mut(&mut self.session), input, text)?;
        self.typed.push((input, text.to_owned()));
        Ok(())
    }

    pub(super) fn has_typed(&self, input: Input) -> bool {
        self.typed.iter().any(|(typed, _)| *typed == input)
    }

    /// Looks at the folders, keys and material again. Where a pipe forbids that, only the receipts are read anew.
    pub(super) fn reopen(&mut self) -> Result<()> {
        if let Some((paths, options)) = &self.arguments {
            let mut session = Session::open(paths, options)?;
            self.typed
                .iter()
                .try_for_each(|(input, text)| apply(&mut session, *input, text))?;
            self.session = Arc::new(session);
        }
        Ok(())
    }
}

fn apply(session: &mut Session, input: Input, text: &str) -> Result<()> {
    let text = text.trim();
    match (input, Digest::from_user(text)) {
        // Standard input may be the keyboard, which is in use.
        _ if text == "-" || text.ends_with("=-") => {
            bail!("standard input cannot be read from here")
        }
        (Input::Key, _) => session.add_key(text, "text you typed"),
        (Input::Release, Some(digest)) => {
            session.context.release = Some(digest);
            Ok(())
        }
        (Input::Release, None) if Path::new(text).is_file() => {
            session.set_release_manifest(Path::new(text))
        }
        (Input::Release, None) => bail!("it is not 64 hex digits, and there is no such file"),
    }
}
