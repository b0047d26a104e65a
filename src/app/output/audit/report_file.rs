//! A report's file, which never takes the place of anything but an earlier report.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use same_file::Handle;

use super::{Workpapers, csv, html};
use crate::app::session::Session;
use crate::app::whole_file::{PendingFile, resolved};

/// Enough of a file to tell whether it is a report.
const HEAD_BYTES: u64 = 1024;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ReportKind {
    Page,
    Csv,
}

/// A place where a report may be written.
#[derive(Debug)]
pub struct ReportFile {
    kind: ReportKind,
    /// As the user gave it.
    name: String,
    path: PathBuf,
}

impl ReportFile {
    /// Fails now, and not after a long run, if the path cannot be used. It writes nothing.
    pub fn at(path: &Path, kind: ReportKind, session: &Session) -> Result<Self> {
        let name = path.display().to_string();
        let path = resolved(path).with_context(|| format!("cannot write {name}"))?;
        let file = Self { kind, name, path };
        let checked = file
            .check_inputs(session)
            .and_then(|()| file.check_content());
        checked.with_context(|| file.cannot_write())?;
        Ok(file)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes the report, whole or not at all.
    pub fn write(&self, workpapers: &Workpapers) -> Result<()> {
        self.publish(self.draft(workpapers)?)
    }

    /// Writes the report beside the file, which stays as it was.
    pub fn draft(&self, workpapers: &Workpapers) -> Result<PendingFile> {
        // A long run leaves time for something else to be put there.
        self.check_content().with_context(|| self.cannot_write())?;
        let draft = PendingFile::write(&self.path, |out| workpapers.write(self.kind, out));
        draft.with_context(|| self.cannot_write())
    }

    pub fn publish(&self, draft: PendingFile) -> Result<()> {
        draft.publish().with_context(|| self.cannot_write())
    }

    fn cannot_write(&self) -> String {
        format!("cannot write {}", self.name)
    }

    fn check_inputs(&self, session: &Session) -> Result<()> {
        if !self.path.is_file() {
            return Ok(());
        }
        // What merely lies in an examined folder is kept safe by its content.
        let arguments = session
            .plan
            .arguments
            .iter()
            .chain(&session.material.arguments);
        let named = arguments.map(|argument| Path::new(&argument.name));
        let aids = session.aids.iter().filter(|aid| aid.role != "--material");
        let own = Handle::from_path(&self.path)?;
        let is_own = |input: &Path| match input.to_str() {
            Some("-") => Handle::stdin().is_ok_and(|input| input == own),
            _ => input.is_file() && Handle::from_path(input).is_ok_and(|input| input == own),
        };
        if named.chain(aids.map(|aid| &*aid.path)).any(is_own) {
            bail!("it is one of the inputs");
        }
        Ok(())
    }

    fn check_content(&self) -> Result<()> {
        if !self.path.exists() {
            return Ok(());
        }
        if self.path.is_dir() {
            bail!("it is a folder; add the name of a file");
        }
        if !self.path.is_file() {
            bail!("it is not a regular file");
        }
        let mut head = Vec::new();
        File::open(&self.path)?
            .take(HEAD_BYTES)
            .read_to_end(&mut head)?;
        let head = String::from_utf8_lossy(&head);
        let (is_report, kind) = match self.kind {
            ReportKind::Page => (html::is_report(&head), "page"),
            ReportKind::Csv => (
                csv::is_report(&head) && csv::has_only_rows(File::open(&self.path)?),
                "CSV report",
            ),
        };
        if !head.is_empty() && !is_report {
            bail!("it exists, and is not a {kind} that counterfoil wrote. Give another name");
        }
        Ok(())
    }
}
