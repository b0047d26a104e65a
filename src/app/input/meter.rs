//! Counts and hashes the bytes that pass, and refuses an archive that swells.

use std::cell::Cell;
use std::io::{self, Read};

use sha2::{Digest as _, Sha256};

use crate::Digest;

/// How many archives may lie in one another.
pub const MAX_DEPTH: usize = 3;
/// What comes out of one file may pass one of these, but not both.
const SWELL_BYTES: u64 = 64 << 20;
const SWELL_RATIO: u64 = 200;

/// How much has been read at each depth of one input. At depth 0 that is the input itself.
#[derive(Default)]
pub struct Gauge {
    /// The input's size. It is unknown for a pipe, and is not looked up for a plain file.
    pub size: Cell<u64>,
    read: [Cell<u64>; MAX_DEPTH + 1],
}

impl Gauge {
    pub fn bytes_read(&self) -> u64 {
        self.read[0].get()
    }

    pub fn has_swollen(&self) -> bool {
        let size = self.size.get().max(self.bytes_read());
        let limit = size.saturating_mul(SWELL_RATIO).max(SWELL_BYTES);
        self.read.iter().any(|read| read.get() > limit)
    }
}

/// A reader that reports to a gauge.
pub struct Meter<'a> {
    inner: &'a mut dyn Read,
    gauge: &'a Gauge,
    depth: usize,
    hasher: Option<Sha256>,
}

impl<'a> Meter<'a> {
    pub fn new(inner: &'a mut dyn Read, gauge: &'a Gauge, depth: usize) -> Self {
        Self {
            inner,
            gauge,
            depth,
            hasher: None,
        }
    }

    pub fn start_hashing(&mut self) {
        self.hasher = Some(Sha256::new());
    }

    /// Reads what is left, since an archive checks its sums only at the end.
    pub fn finish(mut self) -> io::Result<Option<Digest>> {
        io::copy(&mut self, &mut io::sink())?;
        Ok(self.hasher.map(|hasher| Digest(hasher.finalize().into())))
    }
}

impl Read for Meter<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.gauge.has_swollen() {
            return Err(swollen());
        }
        let count = self.inner.read(buffer)?;
        self.gauge.read[self.depth].update(|read| read + count as u64);
        if let Some(hasher) = &mut self.hasher {
            hasher.update(&buffer[..count]);
        }
        Ok(count)
    }
}

pub fn swollen() -> io::Error {
    io::Error::other("it swells past the limit of 64 MiB and 200 times its size; unpack it first")
}

pub fn digest_of(inner: &mut dyn Read) -> io::Result<Digest> {
    let gauge = Gauge::default();
    let mut meter = Meter::new(inner, &gauge, 0);
    meter.start_hashing();
    meter.finish()?.ok_or(io::ErrorKind::Other.into())
}
