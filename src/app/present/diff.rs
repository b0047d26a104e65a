//! Shows where two byte strings differ.

use std::ops::Range;

use ratatui::text::Span;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::escape::{Charset, character_start, visible_bytes};
use super::theme::{Symbol, Theme, Tone};

/// A longer changed stretch is shown whole, since a diff's time grows with the square of it.
const MAX_DIFFED_BYTES: usize = 4096;

/// How much of a diff is written out: the bytes around each difference, and the most in all.
#[derive(Clone, Copy)]
pub struct Extent {
    context: usize,
    room: usize,
}

impl Extent {
    /// Enough context to show all of a digest.
    pub const VALUE: Self = Self {
        context: 80,
        room: 2048,
    };
    /// Enough context to show the name of the member that differs.
    pub const BYTES: Self = Self {
        context: 24,
        room: 2048,
    };
    /// The first differences, in about two rows.
    pub const GLANCE: Self = Self {
        context: 24,
        room: 120,
    };
}

/// A stretch of each side, and whether they differ.
pub struct Hunk {
    pub sides: [Range<usize>; 2],
    pub differs: bool,
}

fn is_word(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii()
}

/// The offsets at which words and single other bytes start, and the end.
fn token_bounds(bytes: &[u8], range: Range<usize>) -> Vec<usize> {
    let starts = range
        .clone()
        .filter(|&at| at == range.start || !is_word(&bytes[at]) || !is_word(&bytes[at - 1]));
    starts.chain([range.end]).collect()
}

/// The words and single other bytes that lie between `bounds`.
fn tokens<'a>(bytes: &'a [u8], bounds: &[usize]) -> Vec<&'a [u8]> {
    bounds
        .windows(2)
        .map(|pair| &bytes[pair[0]..pair[1]])
        .collect()
}

/// How many bytes at the start, and how many at the end, are shown as the same in both.
fn common_ends(old: &[u8], new: &[u8]) -> (usize, usize) {
    let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let from_end = old[head..].iter().rev().zip(new[head..].iter().rev());
    let tail = from_end.take_while(|(a, b)| a == b).count();
    let is_one_character = old.len() == new.len()
        && head + tail + 1 == old.len()
        && old[head].is_ascii()
        && new[head].is_ascii();
    if is_one_character || old == new {
        return (head, tail);
    }
    // A larger change is easier to read in whole words.
    let word_before = old[..head].iter().rev().take_while(|byte| is_word(byte));
    let word_after = old[old.len() - tail..]
        .iter()
        .take_while(|byte| is_word(byte));
    (head - word_before.count(), tail - word_after.count())
}

/// Compares a stretch of each side, word by word.
fn word_hunks([old, new]: [&[u8]; 2], [old_range, new_range]: [Range<usize>; 2]) -> Vec<Hunk> {
    let old_bounds = token_bounds(old, old_range);
    let new_bounds = token_bounds(new, new_range);
    let old_tokens = tokens(old, &old_bounds);
    let new_tokens = tokens(new, &new_bounds);
    let mut hunks = Vec::new();
    for operation in capture_diff_slices(Algorithm::Myers, &old_tokens, &new_tokens) {
        let (tag, old, new) = operation.as_tag_tuple();
        hunks.push(Hunk {
            sides: [
                old_bounds[old.start]..old_bounds[old.end],
                new_bounds[new.start]..new_bounds[new.end],
            ],
            differs: tag != DiffTag::Equal,
        });
    }
    hunks
}

/// Splits both sides into stretches. The first and the last never differ, and may be empty.
pub fn hunks(sides: [&[u8]; 2]) -> Vec<Hunk> {
    let (head, tail) = common_ends(sides[0], sides[1]);
    let middle = sides.map(|side| head..side.len() - tail);
    let mut hunks = vec![Hunk {
        sides: [0..head, 0..head],
        differs: false,
    }];
    if middle.iter().any(|range| range.len() > MAX_DIFFED_BYTES) {
        hunks.push(Hunk {
            sides: middle,
            differs: true,
        });
    } else {
        hunks.extend(word_hunks(sides, middle));
    }
    hunks.push(Hunk {
        sides: sides.map(|side| side.len() - tail..side.len()),
        differs: false,
    });
    hunks
}

/// A stretch of one side, as it is shown.
pub enum DiffPart {
    Same(String),
    Differs(String),
    Cut,
}

/// Each side as visible text.
pub fn parts(sides: [&[u8]; 2], extent: Extent, charset: Charset) -> [Vec<DiffPart>; 2] {
    let hunks = hunks(sides);
    [0, 1].map(|side| parts_of_side(sides[side], side, &hunks, extent, charset))
}

fn parts_of_side(
    bytes: &[u8],
    side: usize,
    hunks: &[Hunk],
    extent: Extent,
    charset: Charset,
) -> Vec<DiffPart> {
    let show = |range: Range<usize>| visible_bytes(&bytes[range], charset);
    let mut parts = Vec::new();
    let mut room = extent.room;
    for (index, hunk) in hunks.iter().enumerate() {
        let Range { start, end } = hunk.sides[side];

        // Of a long unchanged stretch, only the ends that touch a difference are kept.
        let head = if index > 0 { extent.context } else { 0 };
        let tail = if index + 1 < hunks.len() {
            extent.context
        } else {
            0
        };
        if !hunk.differs && end - start > head + tail + 1 {
            let head_end = character_start(bytes, start + head).max(start);
            let tail_start = character_start(bytes, end - tail);
            parts.push(DiffPart::Same(show(start..head_end)));
            parts.push(DiffPart::Cut);
            parts.push(DiffPart::Same(show(tail_start..end)));
            room = room.saturating_sub(head + tail);
            continue;
        }

        let shown_end = character_start(bytes, end.min(start + room)).max(start);
        let text = show(start..shown_end);
        if hunk.differs {
            parts.push(DiffPart::Differs(text));
        } else {
            parts.push(DiffPart::Same(text));
        }
        if end - start > room {
            parts.push(DiffPart::Cut);
            break;
        }
        room -= end - start;
    }
    parts
}

/// The bytes as they should be, and as they are.
pub fn spans(theme: Theme, sides: [&[u8]; 2], extent: Extent) -> [Vec<Span<'static>>; 2] {
    let [expected, found] = parts(sides, extent, theme.charset());
    [
        styled(theme, expected, Tone::Wanted),
        styled(theme, found, Tone::Unwanted),
    ]
}

fn styled(theme: Theme, parts: Vec<DiffPart>, difference: Tone) -> Vec<Span<'static>> {
    let span = |part| match part {
        DiffPart::Same(text) => theme.span(text, Tone::Plain),
        DiffPart::Differs(text) => theme.span(text, difference),
        DiffPart::Cut => theme.symbol_span(Symbol::Cut, Tone::Dim),
    };
    parts.into_iter().map(span).collect()
}
