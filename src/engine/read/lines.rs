//! Line numbers. A line ends with LF, CRLF or a lone CR.

pub fn is_line_end(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}

/// The offset of each line end's last byte.
pub fn line_ends(bytes: &[u8]) -> impl DoubleEndedIterator<Item = usize> {
    let is_last = |&at: &usize| bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n');
    memchr::memchr2_iter(b'\n', b'\r', bytes).filter(is_last)
}

pub fn count_lines(bytes: &[u8]) -> u32 {
    u32::try_from(line_ends(bytes).count()).unwrap_or(u32::MAX)
}

/// Gives the lines of offsets that only ever grow, and so reads each byte once.
pub struct LineCounter<'a> {
    bytes: &'a [u8],
    offset: usize,
    line: u32,
}

impl<'a> LineCounter<'a> {
    pub fn new(bytes: &'a [u8], first_line: u32) -> Self {
        Self {
            bytes,
            offset: 0,
            line: first_line,
        }
    }

    /// The offset must not lie between a CR and its LF.
    pub fn line_at(&mut self, offset: usize) -> u32 {
        if offset > self.offset {
            self.line = self
                .line
                .saturating_add(count_lines(&self.bytes[self.offset..offset]));
            self.offset = offset;
        }
        self.line
    }
}
