//! The case file, which lets work on a set of evidence stop and resume.
//!
//! [`Case::open`] reads one, and [`Case::resume`] gives the paths and options to open a session
//! with. [`Case::mark`] and [`Case::remember`] save at once. [`Reviews`] says which marks stand for
//! an audit.

mod file;
mod key;
mod marks;
mod paths;
mod reviews;
mod setup;

use std::fs::{File, TryLockError};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context as _, Result, bail};
use toml_edit::DocumentMut;

pub use marks::{Item, Marks, Review};
pub use reviews::Reviews;

use super::session::Options;
use super::whole_file::{PendingFile, resolved};
use crate::KeyUse;
use file::CaseContents;
use setup::Setup;

/// How often, and how long, a save waits for another program's.
const LOCK_ATTEMPTS: usize = 500;
const LOCK_PAUSE: Duration = Duration::from_millis(10);

#[derive(Clone, Debug)]
pub struct Case {
    /// As the user gave it.
    name: String,
    path: PathBuf,
    /// The setup that this program last read or wrote.
    setup: Setup,
    marks: Marks,
}

impl Case {
    /// Reads a case. If the file is missing or empty, the case is new, and nothing is written yet.
    pub fn open(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        if path.exists() && !path.is_file() {
            bail!("{name}: a case file must be a regular file");
        }
        let path = resolved(path).with_context(|| name.clone())?;
        let bytes = match std::fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            read => read.with_context(|| name.clone())?,
        };
        let CaseContents { setup, marks, .. } = CaseContents::parse(&name, &bytes)?;
        Ok(Self {
            name,
            path,
            setup,
            marks,
        })
    }

    /// The file as the user named it.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn marks(&self) -> &Marks {
        &self.marks
    }

    /// The paths and options to work with. Paths that are given take the place of the case's, and
    /// options that are given add to the case's.
    pub fn resume(&self, paths: &[PathBuf], options: &Options) -> (Vec<PathBuf>, Options) {
        self.setup.resume(self.folder(), paths, options)
    }

    /// Saves the paths and options if they have changed, and returns a sentence on each that could
    /// not be kept. `keys` come from [`Audit::keys`](crate::Audit::keys), and show which keys
    /// something has verified under.
    pub fn remember(
        &mut self,
        paths: &[PathBuf],
        options: &Options,
        keys: &[KeyUse],
    ) -> Result<Vec<String>> {
        let (setup, left_out) = self.setup.updated(self.folder(), paths, options, keys);
        if setup != self.setup {
            self.change(|document, _| setup.write(document))?;
            self.setup = setup;
        }
        Ok(left_out)
    }

    /// Saves a mark, or takes one back. It also takes in the marks that others have saved.
    pub fn mark(&mut self, item: &Item, review: Option<Review>) -> Result<()> {
        let seen = self.marks.latest(item).cloned();
        self.change(|document, saved| {
            let unseen = saved
                .latest(item)
                .filter(|&latest| Some(latest) != seen.as_ref());
            let review = review.map(|review| review.after(unseen));
            file::add_mark(document, item, review.as_ref());
        })
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// Edits the file as it is now, which another inspector may have changed.
    fn change(&mut self, edit: impl FnOnce(&mut DocumentMut, &Marks)) -> Result<()> {
        let cannot_save = || format!("cannot save {}", self.name);
        let mut locked = lock(&self.path).with_context(cannot_save)?;
        let mut bytes = Vec::new();
        locked.read_to_end(&mut bytes).with_context(cannot_save)?;
        let mut contents = CaseContents::parse(&self.name, &bytes)?;
        edit(&mut contents.document, &contents.marks);

        let text = contents.document.to_string();
        let marks = CaseContents::parse(&self.name, text.as_bytes())?.marks;
        let draft = PendingFile::write(&self.path, |file| file.write_all(text.as_bytes()));
        draft
            .and_then(PendingFile::publish)
            .with_context(cannot_save)?;
        self.marks = marks;
        Ok(())
    }
}

/// Opens the file, and keeps other savers out until it is closed.
fn lock(path: &Path) -> io::Result<File> {
    for _ in 0..LOCK_ATTEMPTS {
        let file = File::options()
            .read(true)
            .append(true)
            .create(true)
            .open(path)?;
        match file.try_lock() {
            // A save replaces the file, so the one that was locked may no longer be the case.
            Ok(()) if is_at(&file, path)? => return Ok(file),
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => std::thread::sleep(LOCK_PAUSE),
            Err(TryLockError::Error(error)) => return Err(error),
        }
    }
    Err(io::Error::other("another program keeps it locked"))
}

fn is_at(file: &File, path: &Path) -> io::Result<bool> {
    Ok(same_file::Handle::from_file(file.try_clone()?)? == same_file::Handle::from_path(path)?)
}
