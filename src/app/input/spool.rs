//! Keeps what a pipe has given in an unnamed temporary file, so that it can be read again.

use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// It has two locks, so that what is stored can be read while another reader waits for the pipe.
pub struct Spool {
    pipe: Mutex<Box<dyn Read + Send>>,
    stored: Mutex<File>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Spool {
    pub fn new(pipe: Box<dyn Read + Send>) -> io::Result<Self> {
        Ok(Self {
            pipe: Mutex::new(pipe),
            stored: Mutex::new(tempfile::tempfile()?),
        })
    }

    pub fn reader(self: &Arc<Self>, offset: u64) -> impl Read + Send + use<> {
        Reader {
            spool: self.clone(),
            offset,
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
        let count = pipe.read(buffer)?;
        let mut stored = lock(&self.stored);
        stored.seek(SeekFrom::End(0))?;
        stored.write_all(&buffer[..count])?;
        Ok(count)
    }
}

impl fmt::Debug for Spool {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Spool")
    }
}

struct Reader {
    spool: Arc<Spool>,
    offset: u64,
}

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.spool.read(self.offset, buffer)?;
        self.offset += count as u64;
        Ok(count)
    }
}
