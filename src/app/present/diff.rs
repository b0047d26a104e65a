//! Shows where two byte strings differ.

use std::ops::Range;

use ratatui::text::Span;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::gate;
use super::theme::{Mark, Theme, Tone};

/// A longer changed stretch is shown whole, since a diff's time grows with the square of it.
const MAX_DIFFED_BYTES: usize = 4096;

/// How much of a diff is written out: the bytes around each difference, and the most in all.
#[derive(Clone, Copy)]
pub struct Extent {
    context: usize,
    room: usize,
}

impl Extent {
    /// All of a digest.
    pub const VALUE: Self = Self {
        context: 80,
        room: 2048,
    };
    /// A member's name in signed bytes.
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

pub fn hunks(sides: [&[u8]; 2]) -> Vec<Hunk> {
    let [a, b] = sides;
    let mut head = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let mut tail = a[head..]
        .iter()
        .rev()
        .zip(b[head..].iter().rev())
        .take_while(|(a, b)| a == b)
        .count();
    // One changed character is shown as that; anything more, in whole words.
    let is_one_character = a.len() == b.len()
        && head + tail + 1 == a.len()
        && a[head].is_ascii()
        && b[head].is_ascii();
    if !is_one_character && a != b {
        head -= a[..head]
            .iter()
            .rev()
            .take_while(|byte| is_word(byte))
            .count();
        tail -= a[a.len() - tail..]
            .iter()
            .take_while(|byte| is_word(byte))
            .count();
    }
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
        let bounds = [0, 1].map(|side| token_bounds(sides[side], middle[side].clone()));
        let tokens = [0, 1].map(|side| {
            bounds[side]
                .windows(2)
                .map(|pair| &sides[side][pair[0]..pair[1]])
                .collect::<Vec<_>>()
        });
        hunks.extend(
            capture_diff_slices(Algorithm::Myers, &tokens[0], &tokens[1])
                .iter()
                .map(|operation| {
                    let (tag, old, new) = operation.as_tag_tuple();
                    Hunk {
                        sides: [
                            bounds[0][old.start]..bounds[0][old.end],
                            bounds[1][new.start]..bounds[1][new.end],
                        ],
                        differs: tag != DiffTag::Equal,
                    }
                }),
        );
    }
    hunks.push(Hunk {
        sides: sides.map(|side| side.len() - tail..side.len()),
        differs: false,
    });
    hunks
}

/// A stretch of one side, as it is shown.
pub enum Part {
    Same(String),
    Differs(String),
    Cut,
}

/// Each side as visible text.
pub fn parts(sides: [&[u8]; 2], Extent { context, room }: Extent, ascii: bool) -> [Vec<Part>; 2] {
    let hunks = hunks(sides);
    [0, 1].map(|side| {
        let bytes = sides[side];
        let boundary = |at: usize| {
            (0..=at)
                .rev()
                .take(4)
                .find(|&at| bytes.get(at).is_none_or(|byte| byte & 0xc0 != 0x80))
                .unwrap_or(at)
        };
        let show = |range: Range<usize>| gate::visible_bytes(&bytes[range], ascii);
        let (mut parts, mut room) = (Vec::new(), room);
        for (index, hunk) in hunks.iter().enumerate() {
            let Range { start, end } = hunk.sides[side];
            let (before, after) = (
                if index > 0 { context } else { 0 },
                if index + 1 < hunks.len() { context } else { 0 },
            );
            if !hunk.differs && end - start > before + after + 1 {
                parts.extend([
                    Part::Same(show(start..boundary(start + before).max(start))),
                    Part::Cut,
                    Part::Same(show(boundary(end - after)..end)),
                ]);
                room = room.saturating_sub(before + after);
                continue;
            }
            let text = show(start..boundary(end.min(start + room)).max(start));
            parts.push(if hunk.differs {
                Part::Differs(text)
            } else {
                Part::Same(text)
            });
            if end - start > room {
                parts.push(Part::Cut);
                break;
            }
            room -= end - start;
        }
        parts
    })
}

/// The bytes as they should be, and as they are.
pub fn spans(theme: Theme, sides: [&[u8]; 2], extent: Extent) -> [Vec<Span<'static>>; 2] {
    let [wanted, found] = parts(sides, extent, theme.ascii);
    [(wanted, Tone::Wanted), (found, Tone::Unwanted)].map(|(parts, tone)| {
        let span = |part| match part {
            Part::Same(text) => theme.span(text, Tone::Plain),
            Part::Differs(text) => theme.span(text, tone),
            Part::Cut => theme.marked(Mark::Cut, Tone::Dim),
        };
        parts.into_iter().map(span).collect()
    })
}
