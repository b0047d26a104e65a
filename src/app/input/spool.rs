//! Keeps what a pipe has given, so that it can be read again. Much of it goes to a temporary file
//! that has no name.

use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use tempfile::SpooledTempFile;

use crate::app::lock::lock;

/// This much is kept in memory.
pub const MEMORY_BYTES: usize = 4 << 20;

/// It has two locks, so that what is stored can be read while another reader waits for the pipe.
pub struct Spool {
    /// It is none for standard input.
    path: Option<PathBuf>,
    pipe: Mutex<Option<Box<dyn Read + Send>>>,
    stored: Mutex<SpooledTempFile>,
    is_on_last_reading: AtomicBool,
}

impl Spool {
    pub fn new(path: Option<PathBuf>) -> Arc<Self> {
        Arc::new(Self {
            path,
            pipe: Mutex::new(None),
            stored: Mutex::new(SpooledTempFile::new(MEMORY_BYTES)),
            is_on_last_reading: AtomicBool::new(false),
        })
    }

    /// Stores no more, so that an endless pipe fills no disk.
    pub fn begin_last_reading(&self) {
        self.is_on_last_reading.store(true, Ordering::Relaxed);
    }

    /// Reads from the start.
    pub fn reader(self: &Arc<Self>) -> impl Read + Send + use<> {
        SpoolReader {
            spool: self.clone(),
            offset: 0,
        }
    }

    fn read_stored(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let mut stored = lock(&self.stored);
        stored.seek(SeekFrom::Start(offset))?;
        stored.read(buffer)
    }

    fn read(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        if let count @ 1.. = self.read_stored(offset, buffer)? {
            return Ok(count);
        }
        let mut pipe = lock(&self.pipe);
        // Another reader may have stored more while this one waited.
        if let count @ 1.. = self.read_stored(offset, buffer)? {
            return Ok(count);
        }
        let pipe = match (&mut *pipe, &self.path) {
            (Some(open), _) => open,
            (closed, Some(path)) => closed.insert(Box::new(File::open(path)?)),
            (closed, None) => closed.insert(Box::new(io::stdin())),
        };
        let count = pipe.read(buffer)?;
        if count == 0 {
            // A terminal would wait for more at the next reading.
            *pipe = Box::new(io::empty());
        }
        if !self.is_on_last_reading.load(Ordering::Relaxed) {
            let mut stored = lock(&self.stored);
            stored.seek(SeekFrom::End(0))?;
            stored.write_all(&buffer[..count])?;
        }
        Ok(count)
    }
}

impl fmt::Debug for Spool {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Spool")
    }
}

struct SpoolReader {
    spool: Arc<Spool>,
    offset: u64,
}

impl Read for SpoolReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if buffer.is_empty() {
            return Ok(0);
        }
        let count = self.spool.read(self.offset, buffer)?;
        self.offset += count as u64;
        Ok(count)
    }
}
