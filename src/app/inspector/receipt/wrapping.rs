//! Where the rows of the bytes pane start.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use crate::app::inspector::viewport::Rows;
use crate::app::present::escape::{Charset, Glyph, glyph_at};

/// Text is wrapped one block at a time, so that a jump into a large document lays out no more than this.
/// A row always ends with its block; an EZA receipt's signed bytes fit in one.
const BLOCK_BYTES: usize = 65_600;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Shape {
    pub width: usize,
    pub is_hex: bool,
    pub charset: Charset,
}

/// The row starts of the blocks that have been laid out, for one document at one shape.
#[derive(Default)]
pub struct Cache(RefCell<HashMap<usize, Rc<[usize]>>>);

pub struct Wrapping<'a> {
    pub bytes: &'a [u8],
    pub shape: Shape,
    pub cache: &'a Cache,
}

impl Wrapping<'_> {
    pub fn offset_digits(&self) -> usize {
        format!("{:04x}", self.bytes.len()).len()
    }

    /// Each byte takes three columns as hex and one as a character.
    pub fn bytes_per_hex_row(&self) -> usize {
        let fitting = self.shape.width.saturating_sub(self.offset_digits() + 2) / 4;
        if fitting >= 8 {
            fitting / 8 * 8
        } else {
            fitting.max(1)
        }
    }

    /// What is drawn for the bytes at this offset. A line feed is one column, and ends its row.
    pub fn glyph(&self, at: usize) -> Glyph<'_> {
        let glyph = glyph_at(self.bytes, at, self.shape.charset);
        Glyph {
            width: if self.bytes[at] == b'\n' {
                1
            } else {
                glyph.width
            },
            ..glyph
        }
    }

    pub fn range(&self, row: usize) -> Range<usize> {
        row..self.next(row).unwrap_or(self.bytes.len())
    }

    /// The first byte of the character at or before the block's nominal start.
    fn block_start(&self, block: usize) -> usize {
        let nominal = (block * BLOCK_BYTES).min(self.bytes.len());
        (0..=nominal)
            .rev()
            .take(4)
            .find(|&at| self.bytes.get(at).is_none_or(|byte| byte & 0xc0 != 0x80))
            .unwrap_or(nominal)
    }

    fn block_of(&self, at: usize) -> usize {
        at / BLOCK_BYTES + usize::from(at >= self.block_start(at / BLOCK_BYTES + 1))
    }

    fn starts(&self, block: usize) -> Rc<[usize]> {
        let mut cache = self.cache.0.borrow_mut();
        let starts = cache.entry(block).or_insert_with(|| {
            let (mut at, end, mut used) = (self.block_start(block), self.block_start(block + 1), 0);
            let mut starts = vec![at];
            while at < end {
                let glyph = self.glyph(at);
                if used > 0
                    && (used + glyph.width > self.shape.width || self.bytes[at - 1] == b'\n')
                {
                    starts.push(at);
                    used = 0;
                }
                (used, at) = (used + glyph.width, glyph.bytes.end);
            }
            starts.into()
        });
        starts.clone()
    }
}

impl Rows for Wrapping<'_> {
    fn row_of(&self, at: usize) -> usize {
        let Some(at) = self.bytes.len().checked_sub(1).map(|last| at.min(last)) else {
            return 0;
        };
        if self.shape.is_hex {
            return at - at % self.bytes_per_hex_row();
        }
        let starts = self.starts(self.block_of(at));
        starts[starts
            .partition_point(|&start| start <= at)
            .saturating_sub(1)]
    }

    fn next(&self, row: usize) -> Option<usize> {
        let next = if self.shape.is_hex {
            row + self.bytes_per_hex_row()
        } else {
            let (block, starts) = (self.block_of(row), self.starts(self.block_of(row)));
            starts
                .get(starts.partition_point(|&start| start <= row))
                .copied()
                .unwrap_or(self.block_start(block + 1))
        };
        (next < self.bytes.len()).then_some(next)
    }
}
