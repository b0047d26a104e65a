//! The compact form: three base64url parts with dots between them.

use std::ops::Range;

use crate::engine::encoding::{any_base64, any_byte};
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

fn is_token_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() | matches!(byte, b'-' | b'_' | b'.' | b'=')
}

impl Token {
    pub fn of(text: &str) -> Option<Self> {
        // In base64, `{` and white space start with one of these.
        if !text.starts_with(['e', 'I', 'C', 'D']) || any_byte(text, |byte| !is_token_byte(byte)) {
            return None;
        }
        let (header, rest) = text
            .split_once('.')
            .filter(|(header, _)| header.len() >= SHORTEST_HEADER)?;
        let header = json::parse(str::from_utf8(&any_base64(header)?).ok()?).ok()?;
        let is_ed25519 = super::is_ed25519(header.get("alg")?);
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
    // In text, `=` more likely stands before a token than in it.
    let is_inside = |byte: &&u8| is_token_byte(**byte) && **byte != b'=';
    let bytes = text.as_bytes();
    let mut tokens = Vec::new();
    let mut from = 0;
    while let Some(distance) = memchr::memchr(b'.', &bytes[from..]) {
        let dot = from + distance;
        let start = dot - bytes[from..dot].iter().rev().take_while(is_inside).count();
        from = dot + bytes[dot..].iter().take_while(is_inside).count();
        // A colour code or an escape such as `\n` may run into the token, whose `{"` is `eyJ`.
        let inner_starts = text[start..from]
            .match_indices("eyJ")
            .map(|(at, _)| start + at);
        let mut starts = [start]
            .into_iter()
            .chain(inner_starts.filter(|&inner| inner > start).take(MAX_STARTS));
        tokens.extend(starts.find_map(|start| token_in(text, start..from)));
    }
    tokens
}

fn token_in(text: &str, range: Range<usize>) -> Option<(Range<usize>, Token)> {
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
