//! The compact form: three base64url parts with dots between them.

use std::ops::Range;

use crate::engine::encoding::{SIGNATURE_CHARS, any_base64, any_byte};
use crate::engine::json::{self, Json};

/// The base64url of `{"alg":""}`, which is the shortest header.
const SHORTEST_HEADER: usize = 14;
/// How many places inside one word are tried as a token's start. It keeps the search linear.
const MAX_STARTS: usize = 4;

/// Text that starts as a compact JWS does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token {
    Ed25519,
    OtherAlgorithm,
    /// It has an Ed25519 header, and not three parts.
    Damaged,
}

fn is_proper_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() | matches!(byte, b'-' | b'_' | b'.')
}

/// A signer that pads, or takes the standard alphabet, writes these too. Its token must be
/// rejected, and not passed over.
fn is_stray_byte(byte: u8) -> bool {
    matches!(byte, b'=' | b'+' | b'/')
}

fn is_token_byte(byte: u8) -> bool {
    is_proper_byte(byte) | is_stray_byte(byte)
}

/// The `alg` in the header that `text` starts with.
fn algorithm(text: &str) -> Option<Json> {
    let header = text.split('.').next()?;
    if header.len() < SHORTEST_HEADER {
        return None;
    }
    let header = json::parse(str::from_utf8(&any_base64(header)?).ok()?).ok()?;
    header.get("alg").cloned()
}

impl Token {
    pub fn of(text: &str) -> Option<Self> {
        // In base64, `{` and white space start with one of these.
        if !text.starts_with(['e', 'I', 'C', 'D']) || any_byte(text, |byte| !is_token_byte(byte)) {
            return None;
        }
        let (_, rest) = text.split_once('.')?;
        // What follows a whole signature, as in a URL's path, is not part of it.
        let (_, signature) = rest.split_once('.').unwrap_or_default();
        let stray = memchr::memchr2(b'+', b'/', signature.as_bytes());
        if stray.is_some_and(|at| at >= SIGNATURE_CHARS) {
            return None;
        }
        let is_ed25519 = super::is_ed25519(&algorithm(text)?);
        let has_three_parts = memchr::memchr_iter(b'.', rest.as_bytes()).count() == 1;
        match (has_three_parts, is_ed25519) {
            (true, true) => Some(Self::Ed25519),
            (true, false) => Some(Self::OtherAlgorithm),
            (false, true) => Some(Self::Damaged),
            (false, false) => None,
        }
    }

    /// Whether it is a JWS of any algorithm.
    pub fn is_whole(text: &str) -> bool {
        matches!(Self::of(text), Some(Self::Ed25519 | Self::OtherAlgorithm))
    }
}

/// Each token in some text, with its place.
pub fn tokens_in(text: &str) -> Vec<(Range<usize>, Token)> {
    let mut tokens = Vec::new();
    let mut from = 0;
    while let Some(distance) = memchr::memchr(b'.', &text.as_bytes()[from..]) {
        let dot = from + distance;
        let end = dot + length_of_run(text[dot..].bytes(), is_proper_byte);
        let mut starts = starts(text, from..dot, end);
        tokens.extend(starts.find_map(|start| token_in(text, start..end)));
        from = end;
    }
    tokens
}

fn length_of_run(bytes: impl Iterator<Item = u8>, is_inside: impl Fn(u8) -> bool) -> usize {
    bytes.take_while(|&byte| is_inside(byte)).count()
}

/// Where a token may start, the likeliest first. `before` leads up to a word's first dot, and the
/// word stops at `end`.
fn starts(text: &str, before: Range<usize>, end: usize) -> impl Iterator<Item = usize> {
    let unpadded = text[before.clone()].trim_end_matches('=');
    let header_end = before.start + unpadded.len();
    let start = header_end - length_of_run(unpadded.bytes().rev(), is_proper_byte);
    // In text, `=` more likely stands before a token than in it.
    let is_digit = |byte| is_token_byte(byte) && byte != b'=';
    let earliest = header_end - length_of_run(unpadded.bytes().rev(), is_digit);
    // A colour code or an escape such as `\n` may run into the token, whose `{"` is `eyJ`.
    let headers_in = move |range: Range<usize>| {
        let places = text[range.clone()].match_indices("eyJ");
        let places = places.map(move |(at, _)| range.start + at);
        places.filter(move |&at| at != start).take(MAX_STARTS)
    };
    let others = [start..end, earliest..start]
        .into_iter()
        .flat_map(headers_in);
    [start].into_iter().chain(others)
}

/// How many more bytes belong to a token whose proper ones are `word`.
fn stray_length(word: &str, rest: &str) -> usize {
    let signature = || word.splitn(3, '.').nth(2).unwrap_or_default();
    let goes_on = rest.starts_with("==")
        || (rest.bytes().next().is_some_and(is_stray_byte) && signature().len() < SIGNATURE_CHARS);
    if !goes_on || algorithm(word).is_none() {
        return 0;
    }
    let mut dots = word.matches('.').count();
    let within_three_parts = rest.bytes().take_while(|&byte| {
        dots += usize::from(byte == b'.');
        dots <= 2
    });
    length_of_run(within_three_parts, is_token_byte)
}

fn token_in(text: &str, mut range: Range<usize>) -> Option<(Range<usize>, Token)> {
    range.end += stray_length(&text[range.clone()], &text[range.end..]);
    let mut word = &text[range.clone()];
    // A sentence may end right after it.
    while word.matches('.').nth(2).is_some() && word.ends_with('.') {
        word = &word[..word.len() - 1];
    }
    Some((range.start..range.start + word.len(), Token::of(word)?))
}

/// The header, the payload and the signature.
pub fn split(token: &Json) -> Option<[&str; 3]> {
    let mut parts = token.as_str()?.split('.');
    Some([parts.next()?, parts.next()?, parts.next()?])
}
