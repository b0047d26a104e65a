//! Splits a run of JSON values, such as JSON Lines or the output of `jq`.

use std::ops::Range;

use super::boundary::{blank_length, resume_point};
use super::lines::LineCounter;
use super::{Block, Fragment, MAX_DOCUMENT_BYTES, ReadError, valid_prefix};
use crate::engine::json::{self, Json, SyntaxError};

/// What stands at one place in the run.
enum RunItem {
    Value(Json),
    Array(Vec<Range<usize>>),
    Broken(ReadError),
}

pub fn split(
    block: &Block,
    is_token: fn(&str) -> bool,
    visit: &mut dyn FnMut(Fragment, Option<u32>),
) {
    let mut lines = LineCounter::new(&block.bytes, block.header.first_line);
    let mut bytes = &block.bytes[blank_length(&block.bytes)..];
    // The part of `bytes` before the next one that does not decode.
    let mut text = valid_prefix(bytes);
    let mut could_be_alone = block.header.file_size.is_some();
    loop {
        let line = lines.line_at(block.bytes.len() - bytes.len());
        let (item, length) = match read_item(text, is_token) {
            Ok(read) => read,
            Err(error) => broken(block, bytes, text, error, line),
        };
        // The reader's last read can take it a little past the limit.
        let item = if length > MAX_DOCUMENT_BYTES {
            RunItem::Broken(ReadError::TooLarge)
        } else {
            item
        };
        let next = length + blank_length(&bytes[length..]);
        let is_last = next == bytes.len();
        let line = if could_be_alone && is_last {
            None
        } else {
            Some(line)
        };
        match item {
            RunItem::Value(json) => {
                visit(
                    Fragment::Value {
                        text: &text[..length],
                        json,
                        element: None,
                    },
                    line,
                );
            }
            RunItem::Array(ranges) => {
                for (index, range) in (block.header.first_element..).zip(ranges) {
                    visit(element(&text[range], index), line);
                }
            }
            RunItem::Broken(error) => {
                let bytes = bytes[..length].trim_ascii_end();
                visit(
                    Fragment::Broken {
                        bytes,
                        error,
                        element: None,
                    },
                    line,
                );
            }
        }
        if is_last {
            return;
        }
        could_be_alone = false;
        bytes = &bytes[next..];
        text = text.get(next..).unwrap_or_else(|| valid_prefix(bytes));
    }
}

/// Reads the item that `text` starts with, and gives its length.
fn read_item(text: &str, is_token: fn(&str) -> bool) -> Result<(RunItem, usize), SyntaxError> {
    if text.starts_with('[') {
        let (ranges, length) = json::element_ranges(text)?;
        if !ranges.is_empty() {
            return Ok((RunItem::Array(ranges), length));
        }
    }
    if text.starts_with(['{', '[', '"']) {
        let (value, length) = json::parse_prefix(text)?;
        return Ok((RunItem::Value(value), length));
    }
    // Anything else must be a whole word, or a line such as `2026-08-14 ...` would start with 2026.
    let length = text.find([' ', '\t', '\r', '\n']).unwrap_or(text.len());
    let word = &text[..length];
    let value = if is_token(word) {
        Json::from(word)
    } else {
        json::parse(word)?
    };
    Ok((RunItem::Value(value), length))
}

fn element(text: &str, index: usize) -> Fragment<'_> {
    let element = Some(index);
    match json::parse(text) {
        Ok(json) => Fragment::Value {
            text,
            json,
            element,
        },
        Err(error) => Fragment::Broken {
            bytes: text.as_bytes(),
            error: error.into(),
            element,
        },
    }
}

/// Says why the value that `bytes` start with is broken, and where reading resumes.
fn broken(
    block: &Block,
    bytes: &[u8],
    text: &str,
    mut error: SyntaxError,
    line: u32,
) -> (RunItem, usize) {
    let meets_a_bad_byte = text.len() < bytes.len() && (text.is_empty() || error.ends_early());
    let fault = if meets_a_bad_byte {
        text.len()
    } else {
        error.offset
    };
    let length = resume_point(bytes, fault).unwrap_or(bytes.len());
    if meets_a_bad_byte {
        return (
            RunItem::Broken(ReadError::Undecodable(block.header.encoding)),
            length,
        );
    }
    // Parsed again by itself, a cut line is said to be cut, whatever follows it.
    let own_text = text.get(..length).unwrap_or(text).trim_ascii_end();
    if !error.has_too_many_values()
        && let Err(own_error) = json::parse(own_text)
    {
        error = own_error;
    }
    error.line += line as usize - 1;
    (RunItem::Broken(error.into()), length)
}
