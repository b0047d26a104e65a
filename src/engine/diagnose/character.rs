//! Tries every letter and digit at every place in the signed values.

use std::ops::Range;

use rayon::prelude::*;

use super::Finding;
use crate::engine::json::{self, Json, Path};

pub const ID: &str = "character_changed";

/// The longest text that is searched. The work grows with the square of it.
pub const MAX_BYTES: usize = 2048;

struct Guess<'a> {
    pointer: &'a str,
    value: &'a Range<usize>,
    at: usize,
    now: char,
    was: char,
}

/// Finds the text, one character away from `text`, for which `test` gives something.
/// `wanted` picks the values to try.
pub fn search<T: Send>(
    text: &str,
    wanted: fn(&Json) -> bool,
    test: impl Fn(&str) -> Option<T> + Sync,
) -> Option<(Finding, String, T)> {
    let (tree, spans) = json::parse_with_spans(text).ok()?;
    let mut values = Vec::new();
    tree.walk(&Path::Root(""), &mut |path, value| {
        if wanted(value) {
            let pointer = path.to_string();
            values.extend(
                spans
                    .at(&tree, &pointer)
                    .map(|span| (pointer.clone(), span.value.clone())),
            );
        }
        true
    });
    let mut guesses = Vec::new();
    for (pointer, value) in &values {
        for (offset, now) in text[value.clone()]
            .char_indices()
            .filter(|(_, now)| now.is_alphanumeric())
        {
            // There are too many letters to try, so beyond ASCII it takes the neighbours of the one that is there.
            let block = (u32::from(now) & !0x7f..=u32::from(now) | 0x7f)
                .filter_map(char::from_u32)
                .filter(|was| !was.is_ascii());
            let others = ('0'..='z')
                .chain(block)
                .filter(|&was| was.is_alphanumeric() && was != now);
            guesses.extend(others.map(|was| Guess {
                pointer,
                value,
                at: value.start + offset,
                now,
                was,
            }));
        }
    }
    // An edit usually keeps the kind of character, so those guesses go first.
    let (likely, unlikely): (Vec<_>, Vec<_>) = guesses
        .into_iter()
        .partition(|guess| are_alike(guess.now, guess.was));
    let attempt = |guess: &Guess| {
        let mut candidate = text.to_owned();
        candidate.replace_range(
            guess.at..guess.at + guess.now.len_utf8(),
            guess.was.encode_utf8(&mut [0; 4]),
        );
        let found = test(&candidate)?;
        Some((guess.finding(text, &candidate), candidate, found))
    };
    likely
        .par_iter()
        .find_map_any(attempt)
        .or_else(|| unlikely.par_iter().find_map_any(attempt))
}

fn are_alike(a: char, b: char) -> bool {
    let is_hex = |character: char| matches!(character, '0'..='9' | 'a'..='f');
    if is_hex(a) {
        is_hex(b)
    } else {
        b.is_alphabetic() && a.is_lowercase() == b.is_lowercase()
    }
}

impl Guess<'_> {
    fn finding(&self, text: &str, signed: &str) -> Finding {
        let before = &text[self.value.start..self.at];
        let position = match before.strip_prefix('"') {
            Some(inside) => json::parse(&format!("{before}\""))
                .ok()
                .and_then(|read| Some(read.as_str()?.chars().count()))
                .unwrap_or(inside.len()),
            None => before.len(),
        };
        let value =
            &signed[self.value.start..self.value.end + self.was.len_utf8() - self.now.len_utf8()];
        let rest = format!(
            "has {} at character {}, where {} was signed",
            self.now,
            position + 1,
            self.was
        );
        Finding::about(ID, self.pointer, &rest, Some(value))
    }
}
