//! From paths to entries: folders, ledgers and pipes.

mod chunks;
mod plan;
mod scan;
mod spool;

use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use chunks::{Chunk, Chunks, Position};
pub use plan::{Plan, files_in};
pub use scan::{Event, Location, scan};
use spool::Spool;

use crate::{Digest, MAX_DOCUMENT_BYTES};

/// One file or stream to read.
#[derive(Clone, Debug)]
pub struct Input {
    /// What reports call it.
    pub name: String,
    place: Place,
    /// Whether it lies in a folder and starts with something other than a receipt.
    pub is_material: bool,
    /// Which of the user's paths it came from.
    argument: usize,
}

#[derive(Clone, Debug)]
enum Place {
    File(PathBuf),
    StandardInput,
    Spool(Arc<Spool>),
    Memory(&'static [u8]),
}

impl Input {
    pub fn at(path: &Path) -> Self {
        let place = if path == Path::new("-") {
            Place::StandardInput
        } else {
            Place::File(path.to_owned())
        };
        Self {
            name: path.display().to_string(),
            place,
            is_material: false,
            argument: 0,
        }
    }

    pub fn in_memory(name: &str, bytes: &'static [u8]) -> Self {
        Self {
            name: name.to_owned(),
            place: Place::Memory(bytes),
            is_material: false,
            argument: 0,
        }
    }

    /// The file that is read, if the system has a name for it.
    pub fn path(&self) -> Option<&Path> {
        match &self.place {
            Place::File(path) => Some(path),
            Place::StandardInput => Some(Path::new("/dev/stdin")),
            _ => None,
        }
    }

    /// The size in bytes, if it is known beforehand.
    pub fn size(&self) -> Option<u64> {
        match &self.place {
            Place::File(path) => path
                .metadata()
                .ok()
                .filter(|metadata| metadata.is_file())
                .map(|metadata| metadata.len()),
            Place::Memory(bytes) => Some(bytes.len() as u64),
            _ => None,
        }
    }

    /// Makes a pipe readable more than once. What cannot be opened is left for the scan to report.
    pub fn spool(&mut self) -> io::Result<()> {
        if self.size().is_none()
            && let Ok(pipe) = self.open_at(0)
        {
            self.place = Place::Spool(Arc::new(Spool::new(pipe)?));
        }
        Ok(())
    }

    fn open_at(&self, offset: u64) -> io::Result<Box<dyn Read + Send>> {
        Ok(match &self.place {
            Place::File(path) => {
                let mut file = File::open(path)?;
                if offset > 0 {
                    file.seek(SeekFrom::Start(offset))?;
                }
                Box::new(file)
            }
            Place::StandardInput => Box::new(io::stdin()),
            Place::Spool(spool) => Box::new(spool.reader(offset)),
            Place::Memory(bytes) => Box::new(bytes.get(offset as usize..).unwrap_or_default()),
        })
    }

    /// The documents or lines in it. With `hash`, they also give the SHA-256 of all that was read.
    pub fn chunks(&self, hash: bool) -> io::Result<Chunks> {
        Chunks::new(
            self.open_at(0)?,
            has_extension(Path::new(&self.name), &["jsonl", "ndjson"]),
            hash,
        )
    }

    /// Reads a chunk again.
    pub fn chunk_at(&self, position: Position) -> io::Result<Chunk> {
        let mut bytes = Vec::new();
        self.open_at(position.offset)?
            .take(position.length.into())
            .read_to_end(&mut bytes)?;
        Ok(Chunk { position, bytes })
    }

    /// All of it, or one byte more than a document may have.
    pub fn read_document(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open_at(0)?
            .take(MAX_DOCUMENT_BYTES as u64 + 1)
            .read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// The SHA-256 of all of it, whatever its size.
    pub fn digest(&self) -> io::Result<Digest> {
        chunks::digest(self.open_at(0)?)
    }
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.rsplit_once('.').is_some_and(|(_, found)| {
        extensions
            .iter()
            .any(|wanted| found.eq_ignore_ascii_case(wanted))
    })
}

/// Something that was met and got no status.
#[derive(Clone, Debug)]
pub struct Notice {
    pub name: String,
    pub kind: NoticeKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum NoticeKind {
    Material,
    NotRead(&'static str),
    NoReceipt,
    Unreadable(String),
}

impl Notice {
    fn new(name: impl ToString, kind: NoticeKind) -> Self {
        Self {
            name: name.to_string(),
            kind,
        }
    }

    pub fn unreadable(name: impl ToString, error: &io::Error) -> Self {
        Self::new(name, NoticeKind::Unreadable(error.to_string()))
    }
}

impl fmt::Display for NoticeKind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Material => {
                formatter.write_str("does not start with a receipt; read as material")
            }
            Self::NotRead(why) => write!(formatter, "not read: {why}"),
            Self::NoReceipt => formatter.write_str("holds no receipt"),
            Self::Unreadable(why) => write!(formatter, "cannot be read: {why}"),
        }
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: {}", self.name, self.kind)
    }
}
