//! Text that is not JSON, and may yet hold a receipt. It cannot be checked, and must not pass in
//! silence.

use std::ops::Range;

use super::unknown::names_a_signature;
use super::{formats, telling_names};
use crate::engine::encoding::{SIGNATURE_CHARS, any_base64, any_byte};

/// No receipt is shorter than this in base64.
const SHORTEST_ENCODED: usize = 120;
/// The widths at which programs wrap base64.
const WRAPPED_WIDTHS: [usize; 2] = [64, 76];

/// In what way a stretch of text looks like a receipt.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Likeness {
    /// It was JSON, or a token, and has been cut or rewritten.
    Damaged,
    /// It is a mail's attachment, JSON or an archive, in base64.
    Encoded,
    /// It has a signature in a layout such as YAML, XML or a spreadsheet's columns.
    NotJson,
}

impl Likeness {
    /// What a stretch of `text` looks like, if anything.
    pub fn of(text: &str, stretch: Range<usize>) -> Option<Self> {
        let is_first = stretch.start == 0;
        let text = &text[stretch];
        if has_a_telling_member(text) {
            return Some(Self::Damaged);
        }
        if announces_an_attachment(text) || (is_first && starts_wrapped_base64(text)) {
            return Some(Self::Encoded);
        }
        // Most strings are too short to have such a word and anything beside it.
        if text.len() <= SIGNATURE_CHARS + 2 {
            return None;
        }
        let mut words = long_words(text).peekable();
        words.peek()?;
        let names_a_format = names_a_format(text);
        words.find_map(|word| {
            let (before, word) = (&text[..word.start], &text[word]);
            if has_a_signatures_length(word) && (names_a_format || ends_in_a_label(before)) {
                return Some(Self::NotJson);
            }
            encodes_a_receipt(word).then_some(Self::Encoded)
        })
    }
}

/// Whether text that is not JSON has one of a receipt's names in quotes, and then a colon.
fn has_a_telling_member(text: &str) -> bool {
    const QUOTES: [&str; 13] = [
        "\"", "'", "`", "\u{201c}", "\u{201d}", "\u{2018}", "\u{2019}", "&quot;", "&#34;", "&#39;",
        "\\u0022", "\\x22", "%22",
    ];
    // Every one of the quotes starts with such a byte, and most strings have none.
    let may_start_a_quote =
        |byte: u8| matches!(byte, b'"' | b'\'' | b'`' | b'&' | b'\\' | b'%' | 0xe2);
    if !any_byte(text, may_start_a_quote) {
        return false;
    }
    let is_a_member = |start: usize, name: &str| {
        if !QUOTES.iter().any(|quote| text[..start].ends_with(quote)) {
            return false;
        }
        let closing = &text[start + name.len()..];
        let mut rest = closing;
        while let Some(after) = QUOTES
            .iter()
            .chain(&["\\"])
            .find_map(|quote| rest.strip_prefix(quote))
        {
            rest = after;
        }
        let after = rest.trim_start();
        rest.len() < closing.len() && (after.starts_with(':') || after.starts_with("%3A"))
    };
    // All of the names start with one of these letters.
    memchr::memchr2_iter(b's', b'p', text.as_bytes()).any(|start| {
        let mut names = telling_names().into_iter();
        names.any(|name| text[start..].starts_with(name) && is_a_member(start, name))
    })
}

/// Whether it has the mail header that stands before a part in base64.
fn announces_an_attachment(text: &str) -> bool {
    const HEADER: &[u8] = b"Content-Transfer-Encoding";
    const VALUE: &[u8] = b"base64";
    let bytes = text.as_bytes();
    memchr::memchr_iter(b':', bytes).any(|colon| {
        let name = &bytes[colon.saturating_sub(HEADER.len())..colon];
        let value = || bytes[colon + 1..].trim_ascii_start().get(..VALUE.len());
        name.eq_ignore_ascii_case(HEADER)
            && value().is_some_and(|value| value.eq_ignore_ascii_case(VALUE))
    })
}

/// Whether its first line is the first of many that hold JSON or an archive.
fn starts_wrapped_base64(text: &str) -> bool {
    let ends_at = |&width: &usize| matches!(text.as_bytes().get(width), Some(b'\r' | b'\n'));
    let width = WRAPPED_WIDTHS.into_iter().find(ends_at);
    let bytes = width.and_then(|width| any_base64(&text[..width]));
    bytes.is_some_and(|bytes| is_an_archive(&bytes) || starts_as_json(&bytes))
}

fn encodes_a_receipt(word: &str) -> bool {
    if word.len() < SHORTEST_ENCODED {
        return false;
    }
    let decoded = |length: usize| any_base64(&word[..length - length % 4]).unwrap_or_default();
    let head = decoded(SHORTEST_ENCODED);
    if !starts_as_json(&head) {
        return is_an_archive(&head);
    }
    let whole = decoded(word.len());
    let mut texts = whole.utf8_chunks().map(|chunk| chunk.valid());
    texts.any(has_a_telling_member)
}

fn starts_as_json(bytes: &[u8]) -> bool {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let mut marks = bytes.iter().filter(|byte| !byte.is_ascii_whitespace());
    matches!(
        [marks.next(), marks.next()],
        [Some(b'{'), Some(b'"')] | [Some(b'['), Some(b'{')]
    )
}

/// Whether it starts as gzip or zip does.
fn is_an_archive(bytes: &[u8]) -> bool {
    matches!(bytes, [0x1f, 0x8b, 8, ..] | [b'P', b'K', 3, 4, ..])
}

/// The runs of base64 digits that could hold a signature. The parts of a token are left out.
fn long_words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_digit = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/-_".contains(byte);
    let bytes = text.as_bytes();
    let mut next = 0;
    let words = bytes.split(move |byte| !is_digit(byte)).map(move |word| {
        let start = next;
        next += word.len() + 1;
        start..start + word.len()
    });
    words.filter(move |word| {
        let is_joined_on = matches!(&bytes[word.end..], [b'.', next, ..] if is_digit(next));
        word.len() >= SIGNATURE_CHARS && !bytes[..word.start].ends_with(b".") && !is_joined_on
    })
}

/// Whether it is as long as 64 bytes are in base64, base58 or hex.
fn has_a_signatures_length(word: &str) -> bool {
    matches!(word.len(), SIGNATURE_CHARS..=88 | 128)
}

/// Whether it ends as `signature: `, `<sig>` and `sig=base64url:` do.
fn ends_in_a_label(text: &str) -> bool {
    let text = text.strip_suffix("base64url:").unwrap_or(text);
    let label = text.trim_end_matches([' ', '\t', '"', '\'', '=', ':', '>']);
    let is_in_a_name = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    let before_name = label.trim_end_matches(is_in_a_name);
    names_a_signature(&label[before_name.len()..])
}

/// Whether it has a format's id with its version, as a row of a receipt's members does.
fn names_a_format(text: &str) -> bool {
    let mut ids = formats().filter_map(|format| format.id);
    ids.any(|id| id.contains(['.', '/']) && text.contains(id))
}
