//! A stretch of a file that can be read by itself.

use super::{Fragment, ReadError, json_run, scan_text, valid_prefix};

/// How a block is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Syntax {
    /// A run of JSON values.
    Json,
    /// Text with JSON in it.
    Text,
    /// The start of a value or a line that is past the size limit.
    Oversize,
}

/// What a block needs, beside its bytes, to be read again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BlockHeader {
    pub(in crate::engine) syntax: Syntax,
    pub(in crate::engine) first_line: u32,
    /// The file's size, if this block is all that the file holds.
    pub(in crate::engine) file_size: Option<usize>,
    /// The index that its array's first element has, since a long array is cut into shorter ones.
    pub(in crate::engine) first_element: usize,
    /// The encoding of the file. The block itself is UTF-8.
    pub(in crate::engine) encoding: &'static str,
}

/// Whole values, or whole lines of text. Blocks can be read in any order, on any thread.
#[derive(Clone, Debug, Hash)]
pub struct Block {
    /// How to read it.
    pub header: BlockHeader,
    /// The text.
    pub bytes: Vec<u8>,
}

impl Block {
    /// Calls `visit` with each fragment and its line. A line that `is_token` needs no quotes to
    /// be a JSON string.
    pub(in crate::engine) fn fragments(
        &self,
        is_token: fn(&str) -> bool,
        visit: &mut dyn FnMut(Fragment, Option<u32>),
    ) {
        let header = self.header;
        match header.syntax {
            Syntax::Json => json_run::split(self, is_token, visit),
            Syntax::Text => {
                let text = valid_prefix(&self.bytes);
                scan_text(text, header.first_line, &mut |fragment, line| {
                    visit(fragment, Some(line))
                });
            }
            Syntax::Oversize => {
                let error = ReadError::TooLarge;
                let fragment = Fragment::Broken {
                    bytes: &self.bytes,
                    error,
                    element: None,
                };
                visit(fragment, Some(header.first_line));
            }
        }
    }
}
