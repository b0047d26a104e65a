//! Cuts a stream into what is parsed at once: a whole document, or each line of a ledger.

use std::io::{self, BufRead, BufReader, Chain, Cursor, Read};
use std::num::NonZeroU32;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use serde::de::IgnoredAny;
use sha2::{Digest as _, Sha256};

use crate::engine::source::{Source, decode};
use crate::json::Json;
use crate::{Digest, Entry, MAX_DOCUMENT_BYTES, ReadError};

/// A ledger is read in pieces of this size.
const BUFFER_BYTES: usize = 256 << 10;
/// The longest line break: CR LF in UTF-16.
const LINE_END_BYTES: usize = 4;

/// Where a chunk lies in its input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position {
    pub offset: u64,
    pub length: u32,
    /// The line in a ledger, counted from 1.
    pub line: Option<NonZeroU32>,
    encoding: &'static Encoding,
}

pub struct Chunk {
    pub position: Position,
    pub bytes: Vec<u8>,
}

impl Chunk {
    pub fn json(&self) -> Result<Json, ReadError> {
        Source::read(&self.bytes, self.position.encoding)?.into_unambiguous()
    }

    pub fn entries(&self) -> Box<dyn Iterator<Item = Entry>> {
        self.position.entries(&self.bytes)
    }
}

impl Position {
    /// The entries in the bytes that were read here.
    pub fn entries(self, bytes: &[u8]) -> Box<dyn Iterator<Item = Entry>> {
        match self.line {
            Some(_) => Box::new(crate::entries_in_line(bytes, self.encoding)),
            None => Box::new(crate::entries(bytes)),
        }
    }
}

/// Hashes what passes through it.
struct Tap {
    inner: Box<dyn Read + Send>,
    hasher: Option<Sha256>,
}

impl Read for Tap {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.inner.read(buffer)?;
        if let Some(hasher) = &mut self.hasher {
            hasher.update(&buffer[..count]);
        }
        Ok(count)
    }
}

pub fn digest(inner: Box<dyn Read + Send>) -> io::Result<Digest> {
    let mut tap = Tap {
        inner,
        hasher: Some(Sha256::new()),
    };
    io::copy(&mut tap, &mut io::sink())?;
    Ok(Digest(tap.hasher.unwrap_or_default().finalize().into()))
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Document,
    Lines,
    Finished,
    /// A chunk was past the size limit, and what follows it is not read.
    Abandoned,
}

pub struct Chunks {
    /// What was read to look ahead, then the rest.
    reader: Chain<Cursor<Vec<u8>>, BufReader<Tap>>,
    encoding: &'static Encoding,
    mode: Mode,
    offset: u64,
    line: u32,
}

impl Chunks {
    pub fn new(inner: Box<dyn Read + Send>, is_named_lines: bool, hash: bool) -> io::Result<Self> {
        let mut start = BufReader::new(Tap {
            inner,
            hasher: hash.then(Sha256::new),
        });
        let mut mark = Vec::new();
        start.by_ref().take(3).read_to_end(&mut mark)?;
        let encoding = Encoding::for_bom(&mark).map_or(UTF_8, |(encoding, _)| encoding);
        let mut chunks = Self {
            reader: Cursor::new(mark).chain(start),
            encoding,
            mode: Mode::Lines,
            offset: 0,
            line: 0,
        };
        let mut ahead = Vec::new();
        let mode = if is_named_lines || chunks.starts_like_lines(&mut ahead)? {
            Mode::Lines
        } else {
            Mode::Document
        };
        let (mark, start) = chunks.reader.into_inner();
        mark.chain(start.buffer()).read_to_end(&mut ahead)?;
        let rest = BufReader::with_capacity(
            if mode == Mode::Lines { BUFFER_BYTES } else { 0 },
            start.into_inner(),
        );
        Ok(Self {
            reader: Cursor::new(ahead).chain(rest),
            mode,
            ..chunks
        })
    }

    /// Whether the first line is a whole JSON value, and another follows. What it reads goes into `ahead`.
    fn starts_like_lines(&mut self, ahead: &mut Vec<u8>) -> io::Result<bool> {
        let first = self
            .read_filled_line(ahead)?
            .map(|start| start..ahead.len());
        let has_second = ahead.len() <= MAX_DOCUMENT_BYTES + LINE_END_BYTES
            && self.read_filled_line(ahead)?.is_some();
        let is_whole = |line: &[u8]| {
            decode(line, self.encoding)
                .is_ok_and(|(text, _)| serde_json::from_str::<IgnoredAny>(&text).is_ok())
        };
        Ok(has_second && first.is_some_and(|first| is_whole(self.without_line_end(&ahead[first]))))
    }

    /// Appends lines up to one that is not blank, and returns where that starts.
    fn read_filled_line(&mut self, bytes: &mut Vec<u8>) -> io::Result<Option<usize>> {
        let limit = bytes.len() + MAX_DOCUMENT_BYTES;
        while bytes.len() <= limit {
            let start = bytes.len();
            if self.read_line(bytes)? == 0 {
                break;
            }
            if !self.is_blank(&bytes[start..]) {
                return Ok(Some(start));
            }
        }
        Ok(None)
    }

    /// An ASCII character in the file's encoding.
    fn unit(&self, character: u8) -> ([u8; 2], usize) {
        match self.encoding {
            encoding if encoding == UTF_16LE => ([character, 0], 2),
            encoding if encoding == UTF_16BE => ([0, character], 2),
            _ => ([character, 0], 1),
        }
    }

    fn ends_with(&self, bytes: &[u8], character: u8) -> bool {
        let (unit, width) = self.unit(character);
        bytes.len().is_multiple_of(width) && bytes.ends_with(&unit[..width])
    }

    fn without_line_end<'a>(&self, line: &'a [u8]) -> &'a [u8] {
        let strip = |line: &'a [u8], end| {
            &line[..line.len()
                - if self.ends_with(line, end) {
                    self.unit(end).1
                } else {
                    0
                }]
        };
        strip(strip(line, b'\n'), b'\r')
    }

    /// Appends a line with its line break, but stops just past the size limit. It returns how much it read.
    fn read_line(&mut self, bytes: &mut Vec<u8>) -> io::Result<usize> {
        let (start, (newline, width)) = (bytes.len(), self.unit(b'\n'));
        loop {
            let room = MAX_DOCUMENT_BYTES + LINE_END_BYTES + 1 - (bytes.len() - start);
            let count = self
                .reader
                .by_ref()
                .take(room as u64)
                .read_until(newline[width - 1], bytes)?;
            if count == 0 || self.ends_with(&bytes[start..], b'\n') {
                return Ok(bytes.len() - start);
            }
        }
    }

    fn is_blank(&self, line: &[u8]) -> bool {
        line.iter().all(|byte| !byte.is_ascii_graphic())
            && decode(line, self.encoding)
                .is_ok_and(|(text, _)| text.bytes().all(|byte| b" \t\r\n".contains(&byte)))
    }

    fn next_line(&mut self) -> io::Result<Option<Chunk>> {
        let mut bytes = Vec::new();
        loop {
            bytes.clear();
            let offset = self.offset;
            self.offset += self.read_line(&mut bytes)? as u64;
            self.line = self.line.saturating_add(1);
            if bytes.is_empty() {
                self.mode = Mode::Finished;
                return Ok(None);
            }
            bytes.truncate(self.without_line_end(&bytes).len());
            if !self.is_blank(&bytes) {
                return Ok(Some(self.chunk(offset, NonZeroU32::new(self.line), bytes)));
            }
        }
    }

    fn whole_document(&mut self) -> io::Result<Chunk> {
        let mut bytes = Vec::new();
        self.reader
            .by_ref()
            .take(MAX_DOCUMENT_BYTES as u64 + 1)
            .read_to_end(&mut bytes)?;
        self.mode = Mode::Finished;
        Ok(self.chunk(0, None, bytes))
    }

    fn chunk(&mut self, offset: u64, line: Option<NonZeroU32>, bytes: Vec<u8>) -> Chunk {
        if bytes.len() > MAX_DOCUMENT_BYTES {
            self.mode = Mode::Abandoned;
        }
        Chunk {
            position: Position {
                offset,
                length: bytes.len() as u32,
                line,
                encoding: self.encoding,
            },
            bytes,
        }
    }

    /// Whether the next line is not buffered yet, so that a pipe could keep it waiting.
    pub fn may_wait(&self) -> bool {
        self.mode == Mode::Lines
            && !self
                .reader
                .get_ref()
                .1
                .buffer()
                .trim_ascii_start()
                .contains(&b'\n')
    }

    /// Whether reading stopped at something past the size limit.
    pub fn was_abandoned(&self) -> bool {
        self.mode == Mode::Abandoned
    }

    /// The SHA-256 of the input, if it was asked for and all of it was read.
    pub fn digest(self) -> Option<Digest> {
        let hasher = self
            .reader
            .into_inner()
            .1
            .into_inner()
            .hasher
            .filter(|_| self.mode == Mode::Finished)?;
        Some(Digest(hasher.finalize().into()))
    }
}

impl Iterator for Chunks {
    type Item = io::Result<Chunk>;

    fn next(&mut self) -> Option<Self::Item> {
        match self.mode {
            Mode::Document => Some(self.whole_document()),
            Mode::Lines => self.next_line().transpose(),
            Mode::Finished | Mode::Abandoned => None,
        }
    }
}
