//! Places that no JSON value straddles.

use super::lines::{is_line_end, line_ends};
use crate::engine::json::skip_value;

pub const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Whether reading can resume at this line after damage. `eyJ` starts a token in base64.
fn starts_a_value(line: &[u8]) -> bool {
    let line = line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line);
    line.starts_with(b"{") || line.starts_with(b"[") || line.starts_with(b"eyJ")
}

/// The start of each line that has more than white space, but the first.
fn filled_line_starts(bytes: &[u8]) -> impl DoubleEndedIterator<Item = usize> {
    let is_filled = |&start: &usize| {
        let first = bytes[start..]
            .iter()
            .find(|&&byte| byte != b' ' && byte != b'\t');
        first.is_some_and(|&byte| !is_line_end(byte))
    };
    line_ends(bytes).map(|end| end + 1).filter(is_filled)
}

/// Inside a JSON value, there is punctuation on one side or the other of every line end.
fn could_be_inside_a_value(bytes: &[u8], line_start: usize) -> bool {
    let before = bytes[..line_start].trim_ascii_end().last();
    let after = bytes[line_start..].trim_ascii_start().first();
    matches!(before, Some(b'{' | b'[' | b',' | b':'))
        || matches!(after, Some(b'}' | b']' | b',' | b':'))
}

/// The line starts at which text can be cut.
pub fn text_boundaries(bytes: &[u8]) -> impl DoubleEndedIterator<Item = usize> {
    filled_line_starts(bytes).filter(|&start| !could_be_inside_a_value(bytes, start))
}

/// The line starts at which a run of JSON values can be cut, damaged or not.
pub fn json_boundaries(bytes: &[u8]) -> impl DoubleEndedIterator<Item = usize> {
    text_boundaries(bytes).filter(|&start| starts_a_value(&bytes[start..]))
}

/// Where reading resumes after the value that `bytes` start with has failed at `fault`.
pub fn resume_point(bytes: &[u8], fault: usize) -> Option<usize> {
    let from = fault.saturating_sub(1);
    let mut starts = line_ends(&bytes[from..]).map(|end| from + end + 1);
    starts.find(|&start| starts_a_value(&bytes[start..]))
}

/// How many bytes of white space and byte-order marks `bytes` start with. Files that were joined
/// end to end have a mark at each seam.
pub fn blank_length(bytes: &[u8]) -> usize {
    let mut rest = bytes;
    loop {
        rest = match rest {
            [b' ' | b'\t' | b'\n' | b'\r', rest @ ..] | [0xef, 0xbb, 0xbf, rest @ ..] => rest,
            _ => return bytes.len() - rest.len(),
        };
    }
}

/// The values at the start of a run that more input cannot change.
pub struct Settled {
    pub count: usize,
    pub end: usize,
}

/// Finds them by parsing, for where the line ends do not show them.
pub fn settled_values(bytes: &[u8]) -> Settled {
    let mut settled = Settled { count: 0, end: 0 };
    loop {
        let start = settled.end + blank_length(&bytes[settled.end..]);
        let rest = &bytes[start..];
        let length = match skip_value(rest) {
            // A number could go on.
            Ok(length) if length == rest.len() && rest[length - 1].is_ascii_digit() => None,
            Ok(length) => Some(length),
            Err(error) => resume_point(rest, error.offset),
        };
        let Some(length) = length else {
            return settled;
        };
        settled.count += 1;
        settled.end = start + length;
    }
}
