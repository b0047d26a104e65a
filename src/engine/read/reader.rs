//! Cuts a stream into blocks.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::mem;

use encoding_rs::{Decoder, Encoding, UTF_8};

use super::boundary::{self, blank_length};
use super::lines::{count_lines, line_ends};
use super::long_array::{ShortArrays, starts_with_a_long_array};
use super::utf16::{self, Flow};
use super::{Block, BlockHeader, MAX_DOCUMENT_BYTES, Syntax};

/// A block of this size is a few milliseconds of signature checks.
pub(super) const BLOCK_BYTES: usize = 128 << 10;
/// How much is kept of something oversize, to look at.
const EXCERPT_BYTES: usize = 4096;

/// When a reader gives out a block.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pace {
    /// When it is full. The same input then always gives the same blocks.
    Stored,
    /// As soon as a value is whole, since a pipe may be long in giving more.
    Live,
}

/// Why a stream was not read to its end. What came before has been given out.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StreamError {
    /// Reading failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// This line has a zero byte, or bytes that do not decode.
    #[error("line {0} is not UTF-8 text, or UTF-16 with a byte-order mark")]
    NotText(u32),
}

/// Reads JSON, JSON Lines or text with JSON in it, as [`Block`]s.
pub struct Reader<R> {
    input: R,
    pace: Pace,
    /// It is unknown until the name or the first characters show it.
    syntax: Option<Syntax>,
    /// Whether it is a fault for the stream to hold no value.
    needs_a_value: bool,
    encoding: &'static Encoding,
    utf16: Option<Decoder>,
    bytes_read: usize,
    /// The UTF-8 that has not gone into a block yet, and the line that it starts on.
    pending: Vec<u8>,
    line: u32,
    /// How long `pending` was when it last had no place to cut.
    uncut: usize,
    is_first: bool,
    /// Whether `pending` starts inside something oversize, which has been reported.
    is_skipping: bool,
    /// Whether a long array is worth the time that cutting it takes.
    is_worth_cutting: fn(&[u8]) -> bool,
    /// These come before what is `ready`.
    short_arrays: Option<ShortArrays>,
    ready: VecDeque<Result<Block, StreamError>>,
    flow: Flow,
}

impl<R: Read> Reader<R> {
    /// A stream is JSON if its `name` or its first characters say so, and text otherwise.
    pub fn new(input: R, name: &str, pace: Pace) -> Self {
        let name = name.to_ascii_lowercase();
        let name = name.strip_suffix(".gz").unwrap_or(&name);
        let is_json = [".json", ".jsonl", ".ndjson"]
            .iter()
            .any(|ending| name.ends_with(ending));
        Self {
            input,
            pace,
            syntax: is_json.then_some(Syntax::Json),
            needs_a_value: name.ends_with(".json"),
            encoding: UTF_8,
            utf16: None,
            bytes_read: 0,
            pending: Vec::new(),
            line: 1,
            uncut: 0,
            is_first: true,
            is_skipping: false,
            is_worth_cutting: |_| true,
            short_arrays: None,
            ready: VecDeque::new(),
            flow: Flow::GoesOn,
        }
    }

    /// Leaves a long array whole unless its text passes the test. It is for a caller that will
    /// pass over such a block.
    pub fn cutting_only(self, is_worth_cutting: fn(&[u8]) -> bool) -> Self {
        Self {
            is_worth_cutting,
            ..self
        }
    }

    /// Reads more, and queues the blocks that this completes.
    fn advance(&mut self) {
        let mut failure = self.fill().err().map(StreamError::Io);
        if failure.is_some() {
            self.pace = Pace::Live;
            self.is_first = false;
        }
        if self.syntax.is_none() {
            self.syntax = syntax_of(&self.pending, self.flow);
        }
        if self.syntax == Some(Syntax::Text)
            && let Some(line) = self.drop_what_is_not_text()
        {
            failure = failure.or(Some(StreamError::NotText(line)));
        }
        self.cut();
        if let Some(failure) = failure {
            self.flow = Flow::Ended;
            self.ready.push_back(Err(failure));
        }
    }

    fn fill(&mut self) -> io::Result<()> {
        let start = self.pending.len();
        let outcome = self.read_more();
        let is_start = self.bytes_read == 0;
        self.bytes_read += self.pending.len() - start;
        if is_start && let Some((encoding, mark)) = Encoding::for_bom(&self.pending) {
            self.pending.drain(..mark);
            self.encoding = encoding;
            self.utf16 = (encoding != UTF_8).then(|| encoding.new_decoder_without_bom_handling());
        }
        if let Some(decoder) = &mut self.utf16 {
            let input = self.pending.split_off(start);
            utf16::transcode(decoder, &input, self.flow, &mut self.pending);
        }
        outcome
    }

    fn read_more(&mut self) -> io::Result<()> {
        // A long value is looked over again only when it has grown eightfold.
        let goal = (8 * self.uncut).clamp(BLOCK_BYTES, MAX_DOCUMENT_BYTES + 1);
        let wanted = goal.saturating_sub(self.pending.len()).max(EXCERPT_BYTES);
        let has_ended = if self.pace == Pace::Live && self.uncut < BLOCK_BYTES {
            self.read_what_is_there()? == 0
        } else {
            // Most files are small, and one that is not shows that by its first block.
            self.pending.reserve(if self.bytes_read == 0 {
                EXCERPT_BYTES
            } else {
                wanted.min(BLOCK_BYTES)
            });
            let mut limited = self.input.by_ref().take(wanted as u64);
            limited.read_to_end(&mut self.pending)? < wanted
        };
        if has_ended {
            self.flow = Flow::Ended;
        }
        Ok(())
    }

    fn read_what_is_there(&mut self) -> io::Result<usize> {
        // A byte-order mark must arrive whole.
        let mark = if self.bytes_read == 0 { 3 } else { 0 };
        let count = self
            .input
            .by_ref()
            .take(mark)
            .read_to_end(&mut self.pending)?;
        let mut buffer = [0; 64 << 10];
        loop {
            match self.input.read(&mut buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
                Ok(more) => {
                    self.pending.extend_from_slice(&buffer[..more]);
                    return Ok(count + more);
                }
            }
        }
    }

    /// Ends the stream before the first line that is not text, and returns that line.
    fn drop_what_is_not_text(&mut self) -> Option<u32> {
        let undecodable = match str::from_utf8(&self.pending) {
            Err(error) if error.error_len().is_some() || self.flow == Flow::Ended => {
                Some(error.valid_up_to())
            }
            _ => None,
        };
        let fault = memchr::memchr(0, &self.pending)
            .into_iter()
            .chain(undecodable)
            .min()?;
        let line_start = line_ends(&self.pending[..fault])
            .next_back()
            .map_or(0, |end| end + 1);
        self.pending.truncate(line_start);
        self.flow = Flow::Ended;
        Some(self.line.saturating_add(count_lines(&self.pending)))
    }

    fn cut(&mut self) {
        if self.is_skipping {
            self.skip_oversize();
        }
        if self.is_skipping {
            return;
        }
        // White space is dropped, but for its last byte, which may be half of a line end.
        let blank = blank_length(&self.pending);
        if blank >= BLOCK_BYTES {
            self.take(blank - usize::from(self.pending[blank - 1] == b'\r'));
        }
        let Some(syntax) = self.syntax else {
            return;
        };
        let end = match self.flow {
            Flow::Ended => Some(self.pending.len()),
            Flow::GoesOn => self.boundary(syntax),
        };
        match end {
            Some(end) => self.queue(syntax, end),
            None if self.pending.len() > MAX_DOCUMENT_BYTES => self.refuse_oversize(),
            None => self.uncut = self.pending.len(),
        }
    }

    /// The last place at which `pending` can be cut.
    fn boundary(&self, syntax: Syntax) -> Option<usize> {
        let pending = &self.pending;
        if syntax == Syntax::Text {
            let boundary = boundary::text_boundaries(pending).next_back();
            if boundary.is_some() || pending.len() <= MAX_DOCUMENT_BYTES {
                return boundary;
            }
            // Every line could be part of one value, but no value may be this long.
            return line_ends(&pending[..pending.len() - 1])
                .next_back()
                .map(|end| end + 1);
        }
        let boundary = boundary::json_boundaries(pending).next_back();
        let boundary = boundary.filter(|&boundary| boundary > blank_length(pending));
        if boundary.is_some() && self.pace == Pace::Stored {
            return boundary;
        }
        let start = boundary.unwrap_or(0);
        let settled = boundary::settled_values(&pending[start..]);
        let end = start + settled.end;
        // A value has a line number only if the file has another, so the first waits for that.
        let could_be_alone = self.is_first
            && boundary.is_none()
            && settled.count == 1
            && boundary::could_be_blank(&pending[end..]);
        (end > 0 && !could_be_alone).then_some(end)
    }

    fn header(&self, syntax: Syntax) -> BlockHeader {
        let is_whole_file = self.is_first && self.flow == Flow::Ended;
        BlockHeader {
            syntax,
            first_line: self.line,
            file_size: is_whole_file.then_some(self.bytes_read),
            first_element: 0,
            encoding: self.encoding.name(),
        }
    }

    /// Removes the first bytes of `pending`.
    fn take(&mut self, length: usize) -> Vec<u8> {
        let rest = self.pending.split_off(length);
        let taken = mem::replace(&mut self.pending, rest);
        self.line = self.line.saturating_add(count_lines(&taken));
        self.uncut = 0;
        taken
    }

    fn queue(&mut self, syntax: Syntax, end: usize) {
        let header = self.header(syntax);
        let block = Block {
            header,
            bytes: self.take(end),
        };
        let is_blank = blank_length(&block.bytes) == block.bytes.len();
        let is_a_fault = self.needs_a_value && header.file_size.is_some();
        if is_blank && !is_a_fault {
            return;
        }
        self.is_first = false;
        if !starts_with_a_long_array(&block) || !(self.is_worth_cutting)(&block.bytes) {
            return self.ready.push_back(Ok(block));
        }
        match ShortArrays::of(block) {
            Ok(arrays) => self.short_arrays = Some(arrays),
            Err(block) => self.ready.push_back(Ok(block)),
        }
    }

    fn refuse_oversize(&mut self) {
        self.take(blank_length(&self.pending));
        let header = self.header(Syntax::Oversize);
        let bytes = self.pending[..self.pending.len().min(EXCERPT_BYTES)].to_vec();
        self.ready.push_back(Ok(Block { header, bytes }));
        self.is_first = false;
        self.is_skipping = true;
        self.skip_oversize();
    }

    /// Drops input up to the next place at which something else starts.
    fn skip_oversize(&mut self) {
        let next = match self.syntax {
            Some(Syntax::Text) => boundary::text_boundaries(&self.pending).next(),
            _ => boundary::json_boundaries(&self.pending).next(),
        };
        self.is_skipping = next.is_none();
        // The end is kept, since a boundary is known by what stands before it.
        let tail = self.pending.len().saturating_sub(EXCERPT_BYTES);
        let is_whole = |&at: &usize| self.pending[at].is_ascii_graphic();
        let tail = (tail..self.pending.len())
            .find(is_whole)
            .unwrap_or(self.pending.len());
        self.take(next.unwrap_or(tail));
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Block, StreamError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(block) = self.short_arrays.as_mut().and_then(Iterator::next) {
                return Some(Ok(block));
            }
            self.short_arrays = None;
            if !self.ready.is_empty() || self.flow == Flow::Ended {
                return self.ready.pop_front();
            }
            self.advance();
        }
    }
}

/// JSON starts with `{"` or `[{`, white space aside. It is unknown while too little has come.
fn syntax_of(start: &[u8], flow: Flow) -> Option<Syntax> {
    let start = &start[blank_length(start)..];
    let mut characters = start.iter().filter(|byte| !byte.is_ascii_whitespace());
    match (characters.next(), characters.next()) {
        (Some(b'{'), Some(b'"')) | (Some(b'['), Some(b'{')) => Some(Syntax::Json),
        (_, None) if flow == Flow::GoesOn && start.len() < BLOCK_BYTES => None,
        _ => Some(Syntax::Text),
    }
}
