//! From bytes to the JSON values in them.
//!
//! A [`Reader`] cuts a stream into blocks that no value straddles, so that each core can take one.
//! [`Block::fragments`] then splits a block, as a run of JSON values or as text.

mod block;
mod boundary;
mod json_run;
mod lines;
mod long_array;
mod reader;
mod text;
mod utf16;

use std::borrow::Cow;
use std::ops::Range;

use encoding_rs::{Encoding, UTF_8};

pub use block::{Block, BlockHeader, Syntax};
pub use lines::count_lines;
pub use reader::{Pace, Reader, StreamError};
pub use text::{scan_text, values_in_string};

use super::json::{self, Json, SyntaxError};

/// The most bytes that one value, or one line of text, may have.
pub const MAX_DOCUMENT_BYTES: usize = 64 << 20;

/// Why bytes are not a JSON value.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// There are more than [`MAX_DOCUMENT_BYTES`].
    #[error("it is larger than the limit of 64 MiB")]
    TooLarge,
    /// It has too many values in it.
    #[error("it has more than the limit of 4,000,000 values in it")]
    TooManyValues,
    /// They are not text in the encoding named.
    #[error("it is not valid {0}")]
    Undecodable(&'static str),
    /// The text is not strict JSON.
    #[error("it is not JSON: {0}")]
    Syntax(SyntaxError),
    /// The member at this pointer stands twice in its object.
    #[error("the member {0} is repeated")]
    Repeated(String),
}

impl From<SyntaxError> for ReadError {
    fn from(error: SyntaxError) -> Self {
        if error.has_too_many_values() {
            Self::TooManyValues
        } else {
            Self::Syntax(error)
        }
    }
}

/// A part of a block.
pub enum Fragment<'a> {
    /// A JSON value, with its index if it is an element of a top-level array.
    Value {
        text: &'a str,
        json: Json,
        element: Option<usize>,
    },
    /// What should have been a JSON value.
    Broken {
        bytes: &'a [u8],
        error: ReadError,
        element: Option<usize>,
    },
    /// This stretch of the text is no JSON.
    Leftover {
        text: &'a str,
        stretch: Range<usize>,
    },
}

/// Turns bytes into text. A byte-order mark picks the encoding, else it is UTF-8. Nothing is
/// replaced.
pub fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>, ReadError> {
    if bytes.len() > MAX_DOCUMENT_BYTES {
        return Err(ReadError::TooLarge);
    }
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..]);
    text.ok_or(ReadError::Undecodable(encoding.name()))
}

/// Reads one strict JSON document in which no object repeats a name.
pub fn read_json(bytes: &[u8]) -> Result<Json, ReadError> {
    let value = json::parse(&decode_text(bytes)?)?;
    match value.repeated_member() {
        Some(pointer) => Err(ReadError::Repeated(pointer)),
        None => Ok(value),
    }
}

/// The text that `bytes` start with, up to the first byte that is not UTF-8.
fn valid_prefix(bytes: &[u8]) -> &str {
    match str::from_utf8(bytes) {
        Ok(text) => text,
        Err(error) => str::from_utf8(&bytes[..error.valid_up_to()]).unwrap_or_default(),
    }
}
