//! An output file that appears whole or not at all, and never in place of an input.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::app::session::Session;

pub struct Target {
    path: PathBuf,
    /// It has no name, so an interrupted run leaves nothing behind.
    draft: BufWriter<File>,
}

/// The path with its links resolved, whether or not the file exists yet.
fn resolved(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().or_else(|_| {
        let path = std::path::absolute(path)?;
        Ok(path
            .parent()
            .unwrap_or(&path)
            .canonicalize()?
            .join(path.file_name().unwrap_or_default()))
    })
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

impl Target {
    /// Fails now, not after a long run, if a path cannot be used.
    pub fn open_all(paths: [Option<&Path>; 2], session: &Session) -> Result<[Option<Self>; 2]> {
        let [first, second] = paths.map(|path| {
            path.map(|path| Self::open(path, session).with_context(|| cannot_write(path)))
                .transpose()
        });
        match [first?, second?] {
            [Some(first), Some(second)] if first.path == second.path => {
                bail!("--html and --csv name the same file")
            }
            targets => Ok(targets),
        }
    }

    fn open(path: &Path, session: &Session) -> Result<Self> {
        if path.exists() && !path.is_file() {
            bail!("it is not a regular file");
        }
        let path = resolved(path)?;
        let mut inputs = session
            .plan
            .inputs
            .iter()
            .filter_map(|input| input.path())
            .chain(session.aids.iter().map(|aid| &*aid.path));
        if path.exists()
            && inputs.any(|input| input.canonicalize().is_ok_and(|input| input == path))
        {
            bail!("it is one of the inputs");
        }
        let draft = BufWriter::new(tempfile::tempfile_in(path.parent().unwrap_or(&path))?);
        Ok(Self { path, draft })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.draft
            .write_all(bytes)
            .with_context(|| cannot_write(&self.path))
    }

    pub fn commit(self) -> Result<()> {
        let Self { path, draft } = self;
        let publish = || -> io::Result<()> {
            let mut draft = draft.into_inner()?;
            draft.rewind()?;
            let mut copy = tempfile::Builder::new()
                .make_in(path.parent().unwrap_or(&path), |path| {
                    File::create_new(path)
                })?;
            if let Ok(old) = path.metadata() {
                copy.as_file().set_permissions(old.permissions())?;
            }
            io::copy(&mut draft, copy.as_file_mut())?;
            copy.as_file().sync_all()?;
            copy.persist(&path).map(drop).map_err(|error| error.error)
        };
        publish().with_context(|| cannot_write(&path))
    }
}
