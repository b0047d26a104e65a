//! From paths to blocks of text: folders, archives, ledgers and pipes.
//!
//! A `Plan` lists the inputs. `unpack` turns one into parts, and `scan` spreads the parts of
//! many over the cores.

mod file_report;
mod meter;
mod plan;
mod scan;
mod spool;
mod store;
mod tar;
mod unpack;
mod zip;

use std::borrow::Cow;
use std::fs::{File, Metadata};
use std::io::{self, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

pub use file_report::{FileReport, NoticeKind, place};
pub use plan::{Plan, Skip};
pub use scan::{Located, Scanned, scan};
use spool::Spool;
pub use store::Store;
pub use unpack::{Closed, Member, Part, Reading, Stopped, unpack};

use crate::{MAX_DOCUMENT_BYTES, Pace, Strays};

/// A file of up to this size is read with one call.
const SMALL_FILE_BYTES: u64 = 1 << 20;

/// One file or stream to read.
#[derive(Clone, Debug)]
pub struct Input {
    /// What reports call it.
    pub name: Arc<str>,
    /// Which of the user's paths it came from.
    pub argument: usize,
    path: Option<PathBuf>,
    origin: Origin,
    /// Whether the user named it. If not, it lay in a folder.
    is_named: bool,
}

#[derive(Clone, Debug)]
enum Origin {
    /// The file at the input's path, with how it was when it was first looked at.
    Disk(Option<Stamp>),
    Pipe(Arc<Spool>),
    Memory(Shared),
    /// It was met, and cannot be read.
    Refused(NoticeKind),
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Stamp {
    size: u64,
    modified: Option<SystemTime>,
}

impl Stamp {
    fn of(metadata: &Metadata) -> Self {
        Self {
            size: metadata.len(),
            modified: metadata.modified().ok(),
        }
    }
}

#[derive(Clone, Debug)]
struct Shared(Arc<Cow<'static, [u8]>>);

impl AsRef<[u8]> for Shared {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl Input {
    /// The file or the pipe at a path, or standard input for `-`.
    pub fn at(path: &Path) -> Self {
        let is_standard_input = path == Path::new("-");
        let is_special = || path.metadata().is_ok_and(|metadata| !metadata.is_file());
        let origin = if is_standard_input {
            Origin::Pipe(Spool::new(None))
        } else if is_special() {
            Origin::Pipe(Spool::new(Some(path.to_owned())))
        } else {
            Origin::Disk(None)
        };
        let mut input = Self::new(path.to_owned(), origin);
        if is_standard_input {
            input.path = Some("/dev/stdin".into());
        }
        Self {
            is_named: true,
            ..input
        }
    }

    fn new(path: PathBuf, origin: Origin) -> Self {
        let name = path.to_string_lossy().into();
        Self {
            name,
            argument: 0,
            path: Some(path),
            origin,
            is_named: false,
        }
    }

    pub fn in_memory(name: &str, bytes: Cow<'static, [u8]>) -> Self {
        let origin = Origin::Memory(Shared(Arc::new(bytes)));
        Self {
            name: name.into(),
            argument: 0,
            path: None,
            origin,
            is_named: true,
        }
    }

    /// The file that is read, if the system has a name for it.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub fn is_pipe(&self) -> bool {
        matches!(self.origin, Origin::Pipe(_))
    }

    /// The size in bytes, if it is known beforehand.
    pub fn size(&self) -> Option<u64> {
        match &self.origin {
            Origin::Disk(Some(stamp)) => Some(stamp.size),
            Origin::Disk(None) => Some(self.stamp().map_or(0, |stamp| stamp.size)),
            Origin::Pipe(_) => None,
            Origin::Memory(bytes) => Some(bytes.0.len() as u64),
            Origin::Refused(_) => Some(0),
        }
    }

    fn stamp(&self) -> Option<Stamp> {
        Some(Stamp::of(&self.path()?.metadata().ok()?))
    }

    /// Notes how the file is now, and returns its bytes if it is small.
    pub fn preview(&mut self) -> Option<Vec<u8>> {
        let Origin::Disk(noted) = &mut self.origin else {
            return None;
        };
        let mut file = File::open(self.path.as_ref()?).ok()?;
        let stamp = Stamp::of(&file.metadata().ok()?);
        *noted = Some(stamp);
        if stamp.size > SMALL_FILE_BYTES {
            return None;
        }
        // One byte more shows that the file ends where the system says that it does.
        let mut bytes = vec![0; stamp.size as usize + 1];
        let count = file.read(&mut bytes).ok()?;
        bytes.truncate(count);
        (count as u64 == stamp.size).then_some(bytes)
    }

    /// Makes later reads use these bytes, which [`preview`](Self::preview) gave.
    pub fn keep(&mut self, bytes: Vec<u8>) {
        self.origin = Origin::Memory(Shared(Arc::new(bytes.into())));
    }

    /// Whether the file is not as [`preview`](Self::preview) found it.
    pub fn has_changed(&self) -> bool {
        matches!(self.origin, Origin::Disk(Some(noted)) if self.stamp() != Some(noted))
    }

    fn open(&self) -> io::Result<Box<dyn Read + Send>> {
        Ok(match (&self.origin, &self.path) {
            (Origin::Disk(_), Some(path)) => Box::new(BufReader::new(File::open(path)?)),
            (Origin::Pipe(spool), _) => Box::new(spool.reader()),
            (Origin::Memory(bytes), _) => Box::new(Cursor::new(bytes.clone())),
            _ => Box::new(io::empty()),
        })
    }

    fn pace(&self) -> Pace {
        if self.is_pipe() {
            Pace::Live
        } else {
            Pace::Stored
        }
    }

    fn strays(&self) -> Strays {
        if self.is_named {
            Strays::AreEntries
        } else {
            Strays::AreIgnored
        }
    }

    /// All of it, or one byte more than a document may have.
    pub fn read_document(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open()?
            .take(MAX_DOCUMENT_BYTES as u64 + 1)
            .read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// The SHA-256 of all of it, whatever its size.
    pub fn digest(&self) -> io::Result<crate::Digest> {
        meter::digest_of(&mut self.open()?)
    }
}
