//! Tries every letter and digit at every place in the signed values.

use std::ops::Range;

use rayon::prelude::*;

use super::kinds::CHARACTER_CHANGED;
use super::signature::Puzzle;
use crate::engine::json::{self, Json, Path, Span, Style, Visit};
use crate::engine::report::{Difference, Explanation};

/// The longest text that is searched. The work grows with the square of it.
pub const MAX_BYTES: usize = 2048;

/// A string or a number in the signed text.
struct ValueSite {
    pointer: String,
    range: Range<usize>,
    /// Its JSON text, in which one character is replaced.
    spelling: String,
    /// The style that writes it, if it is a number that the signer wrote out.
    number_style: Option<Style>,
}

struct CharacterGuess<'a> {
    site: &'a ValueSite,
    offset: usize,
    now: char,
    was: char,
}

pub fn search(puzzle: &Puzzle) -> Option<Explanation> {
    let text = str::from_utf8(&puzzle.failed.statement.text).ok()?;
    let sites = sites(puzzle, text)?;
    let mut guesses = Vec::new();
    for site in &sites {
        for (offset, now) in site.spelling.char_indices() {
            guesses.extend(replacements(now).map(|was| CharacterGuess {
                site,
                offset,
                now,
                was,
            }));
        }
    }
    let attempt = |guess: &CharacterGuess| {
        let value = guess.value()?;
        let range = &guess.site.range;
        let candidate = [&text[..range.start], &value, &text[range.end..]].concat();
        if candidate == text {
            return None;
        }
        puzzle.prove_text(candidate.into_bytes(), || guess.difference(text, &value))
    };
    // An edit usually keeps the kind of character, so those guesses go first.
    let (likely, unlikely): (Vec<_>, Vec<_>) = guesses
        .into_iter()
        .partition(|guess| are_alike(guess.now, guess.was));
    likely
        .par_iter()
        .find_map_first(attempt)
        .or_else(|| unlikely.par_iter().find_map_first(attempt))
}

fn sites(puzzle: &Puzzle, text: &str) -> Option<Vec<ValueSite>> {
    let tree = json::parse(text).ok()?;
    let spans = Span::of(text);
    let style = puzzle.rewrite.members().map(|members| members.style);
    let mut sites = Vec::new();
    tree.walk(&Path::Root(""), &mut |path, value| {
        let pointer = path.to_string();
        let (Json::String(_) | Json::Number(_), Some(span)) = (value, spans.at(&tree, &pointer))
        else {
            return Visit::Enter;
        };
        let number_style = style.filter(|_| value.as_number().is_some());
        let mut spellings = vec![text[span.value.clone()].to_owned()];
        // An edit of 0.95 to 0.90 reads as 0.9, so the zero is put back.
        let filed = puzzle.at(&pointer).and_then(Json::as_number);
        if let Some(number) = filed.filter(|number| number_style.is_some() && !number.is_integer())
        {
            spellings.extend([format!("{number}"), format!("{number}0")]);
            spellings.dedup();
        }
        for spelling in spellings {
            sites.push(ValueSite {
                pointer: pointer.clone(),
                range: span.value.clone(),
                spelling,
                number_style,
            });
        }
        Visit::Enter
    });
    Some(sites)
}

/// There are too many letters to try, so beyond ASCII it takes the neighbours of the one that is
/// there.
fn replacements(now: char) -> impl Iterator<Item = char> {
    let block = u32::from(now) & !0x7f..=u32::from(now) | 0x7f;
    let neighbours = block
        .filter_map(char::from_u32)
        .filter(|was| !was.is_ascii());
    ('0'..='z')
        .chain(neighbours)
        .filter(move |&was| now.is_alphanumeric() && was.is_alphanumeric() && was != now)
}

fn are_alike(a: char, b: char) -> bool {
    let is_hex = |character: char| matches!(character, '0'..='9' | 'a'..='f');
    if is_hex(a) {
        is_hex(b)
    } else {
        b.is_alphabetic() && a.is_lowercase() == b.is_lowercase()
    }
}

impl CharacterGuess<'_> {
    /// The value's JSON text as it would have been signed.
    fn value(&self) -> Option<String> {
        let mut value = self.site.spelling.clone();
        value.replace_range(
            self.offset..self.offset + self.now.len_utf8(),
            self.was.encode_utf8(&mut [0; 4]),
        );
        match self.site.number_style {
            Some(style) => Some(style.write(&json::parse(&value).ok()?)),
            None => Some(value),
        }
    }

    fn difference(&self, text: &str, value: &str) -> Difference {
        let ValueSite {
            pointer,
            range,
            spelling,
            ..
        } = self.site;
        let rest = if *spelling == text[range.clone()] {
            format!(
                "has {} at character {}, where {} was signed",
                self.now,
                self.position(),
                self.was
            )
        } else {
            format!("was signed as {value}")
        };
        Difference::in_member(&CHARACTER_CHANGED, pointer, &rest).signed_as(value)
    }

    /// Counts from 1, and takes an escape as one character.
    fn position(&self) -> usize {
        let before = &self.site.spelling[..self.offset];
        let Some(inside) = before.strip_prefix('"') else {
            return before.len() + 1;
        };
        let read = json::parse(&format!("{before}\"")).ok();
        read.as_ref()
            .and_then(Json::as_str)
            .unwrap_or(inside)
            .chars()
            .count()
            + 1
    }
}
