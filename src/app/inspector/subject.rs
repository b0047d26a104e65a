//! What the inspector looks at, and the trust that is typed in while it runs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};

use crate::app::case::Case;
use crate::app::input::{Input, Plan};
use crate::app::run::DEFAULT_DIAGNOSES;
use crate::app::session::{Options, Session};
use crate::{Digest, Query};

/// The name under which a paste is shown.
const PASTED: &str = "pasted text";

/// What the user can type in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Typed {
    Key,
    Release,
}

#[derive(Clone)]
pub struct Inspected {
    /// What narrows the lists at first.
    pub query: Query,
    /// How many full searches for a cause to make while loading.
    pub diagnoses: usize,
    pub(super) case: Option<Case>,
    /// The files and the trust, before any material has been gathered.
    pub(super) session: Session,
    /// The same with its material, once that has been gathered.
    pub(super) gathered: Option<Arc<Session>>,
    /// There are none for what is held in memory.
    pub(super) paths: Vec<PathBuf>,
    options: Options,
    typed: Vec<(Typed, String)>,
    /// The files that the inspector has written, which are never examined.
    written: Vec<PathBuf>,
    /// Whether the keys and the other aids come from files that can be read again.
    pub(super) can_read_aids: bool,
}

impl Inspected {
    /// The files at these paths or, with none, those that the case keeps.
    pub fn open(paths: &[PathBuf], options: &Options, case: Option<&Path>) -> Result<Self> {
        let Some(file) = case else {
            return Ok(Self::new(
                Session::open(paths, options)?,
                paths.to_vec(),
                options.clone(),
            ));
        };
        let case = Case::open(file)?;
        let (paths, options) = case.resume(paths, options);
        if paths.is_empty() {
            let fault = if file.exists() {
                "it keeps no path"
            } else {
                "there is no such file"
            };
            bail!(
                "--case {}: {fault}; give the paths to examine too",
                case.name()
            );
        }
        let mut subject = Self::new(Session::open(&paths, &options)?, paths, options);
        subject.keep_case(case);
        Ok(subject)
    }

    fn new(mut session: Session, paths: Vec<PathBuf>, options: Options) -> Self {
        session.plan.keep_pipes();
        session.material.keep_pipes();
        Self {
            can_read_aids: session.aids.iter().all(|aid| is_stored(&aid.path)),
            session,
            query: Query::default(),
            diagnoses: DEFAULT_DIAGNOSES,
            case: None,
            gathered: None,
            paths,
            options,
            typed: Vec::new(),
            written: Vec::new(),
        }
    }

    /// A session that no options describe.
    pub(super) fn built_in(session: Session) -> Self {
        Self {
            can_read_aids: false,
            ..Self::new(session, Vec::new(), Options::default())
        }
    }

    /// Pasted text, under the same trust.
    pub(super) fn with_paste(&self, text: &str) -> Self {
        // A terminal sends each line break as a carriage return.
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let mut subject = self.clone();
        subject.session.plan = Plan::of(
            PASTED,
            vec![Input::in_memory(PASTED, text.into_bytes().into())],
        );
        subject.gathered = None;
        subject.paths.clear();
        subject.case = None;
        subject.query = Query::default();
        subject
    }

    /// Trusts what the user typed, exactly as if it had been given on the command line.
    pub(super) fn add_typed(&mut self, kind: Typed, text: &str) -> Result<()> {
        let text = text.trim();
        apply(&mut self.session, kind, text)?;
        // Gathering can take long, and a key changes nothing about it.
        if let Some(gathered) = &mut self.gathered {
            apply(Arc::make_mut(gathered), kind, text)?;
        }
        self.typed.push((kind, text.to_owned()));
        Ok(())
    }

    pub(super) fn has_typed(&self, kind: Typed) -> bool {
        self.typed.iter().any(|(typed, _)| *typed == kind)
    }

    /// The options that would give the same verdicts on the command line.
    pub(super) fn options_in_force(&self) -> Options {
        let mut options = self.options.clone();
        for (kind, text) in &self.typed {
            match kind {
                Typed::Key => options.key.push(text.clone()),
                Typed::Release => {
                    let is_digest = Digest::from_user(text).is_some();
                    options.release = is_digest.then(|| text.clone());
                    options.release_manifest = (!is_digest).then(|| text.into());
                }
            }
        }
        options
    }

    /// Keeps the marks, the paths and the options in this case.
    pub fn keep_case(&mut self, case: Case) {
        self.leave_out(case.path());
        self.case = Some(case);
    }

    pub(super) fn leave_out(&mut self, file: &Path) {
        self.session.leave_out(file);
        self.written.push(file.to_owned());
    }

    /// Looks at the folders, keys and material again, as far as no pipe forbids it.
    pub(super) fn reopen(&mut self) -> Result<()> {
        self.gathered = None;
        if !self.can_read_aids {
            return Ok(());
        }
        let mut session =
            if self.paths.is_empty() || self.session.plan.inputs.iter().any(Input::is_pipe) {
                Session::with_plan(self.session.plan.clone(), &self.options)?
            } else {
                Session::open(&self.paths, &self.options)?
            };
        if self.session.material.inputs.iter().any(Input::is_pipe) {
            session.material = self.session.material.clone();
        }
        for (kind, text) in &self.typed {
            apply(&mut session, *kind, text)?;
        }
        for file in &self.written {
            session.leave_out(file);
        }
        self.session = session;
        Ok(())
    }
}

fn is_stored(path: &Path) -> bool {
    path != Path::new("-") && (path.is_file() || path.is_dir())
}

fn apply(session: &mut Session, kind: Typed, text: &str) -> Result<()> {
    match (kind, Digest::from_user(text)) {
        // Standard input may be the keyboard, which is in use.
        _ if text == "-" || text.ends_with("=-") => {
            bail!("standard input cannot be read from here")
        }
        (Typed::Key, _) => session.add_key(text, "text you typed"),
        (Typed::Release, Some(digest)) => {
            session.context.release = Some(digest);
            Ok(())
        }
        (Typed::Release, None) if Path::new(text).is_file() => {
            session.set_release_manifest(Path::new(text))
        }
        (Typed::Release, None) => bail!("it is not 64 hex digits, and there is no such file"),
    }
}
