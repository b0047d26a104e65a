//! Places that no JSON value straddles.

use super::lines::{is_line_end, line_ends};
use crate::engine::json::skip_value;

pub const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Whether reading can resume at this line after damage. `eyJ` starts a token in base64.
fn starts_a_value(line: &[u8]) -> bool {
    let line = line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line);
    line.starts_with(b"{") || line.starts_with(b"[") || line.starts_with(b"eyJ")
}

/// Inside a JSON value, there is punctuation on one side or the other of every line end.
fn could_be_inside_a_value(bytes: &[u8], line_start: usize) -> bool {
    let before = bytes[..line_start].trim_ascii_end().last();
    let after = bytes[line_start..].trim_ascii_start().first();
    matches!(before, Some(b'{' | b'[' | b',' | b':'))
        || matches!(after, Some(b'}' | b']' | b',' | b':'))
}

/// Whether text can be cut at this line start. A blank line is no such place.
pub fn is_text_boundary(bytes: &[u8], line_start: usize) -> bool {
    let mut line = bytes[line_start..].iter();
    let first = line.find(|&&byte| byte != b' ' && byte != b'\t');
    first.is_some_and(|&byte| !is_line_end(byte)) && !could_be_inside_a_value(bytes, line_start)
}

/// The line starts at which text can be cut.
pub fn text_boundaries(bytes: &[u8]) -> impl DoubleEndedIterator<Item = usize> {
    let line_starts = line_ends(bytes).map(|end| end + 1);
    line_starts.filter(|&start| is_text_boundary(bytes, start))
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

/// Whether they are blank, or would be once the rest of a byte-order mark has come.
pub fn could_be_blank(bytes: &[u8]) -> bool {
    BYTE_ORDER_MARK.starts_with(&bytes[blank_length(bytes)..])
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
        let Some(length) = settled_length(&bytes[start..]) else {
            return settled;
        };
        settled.count += 1;
        settled.end = start + length;
    }
}

/// It must agree with `json_run`, or the entries would depend on how the input arrived.
fn settled_length(bytes: &[u8]) -> Option<usize> {
    let is_word = !matches!(bytes.first()?, b'{' | b'[' | b'"');
    match skip_value(bytes) {
        // A word such as a number ends only at white space.
        Ok(length) if is_word && !bytes.get(length)?.is_ascii_whitespace() => {
            resume_point(bytes, length)
        }
        Ok(length) => Some(length),
        // More input may mend it, or it may be a whole token, which is no damage.
        Err(error) if error.ends_early() || bytes.starts_with(b"eyJ") => None,
        Err(error) => resume_point(bytes, error.offset),
    }
}
