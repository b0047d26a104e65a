//! Where the rows of the bytes pane start.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use crate::app::inspector::viewport::Rows;
use crate::app::present::escape::{Charset, Glyph, character_start, glyph_at};

/// Text is wrapped one block at a time, so that a jump into a large document lays out no more
/// than this. A row always ends with its block; an EZA receipt's signed bytes fit in one.
const BLOCK_BYTES: usize = 65_600;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BytesLayout {
    pub width: usize,
    pub is_hex: bool,
    pub charset: Charset,
}

/// The row starts of the blocks that have been laid out, for one document in one layout.
#[derive(Default)]
pub struct RowCache(RefCell<HashMap<usize, Rc<[usize]>>>);

/// A document's bytes as rows. A row is known by the offset of its first byte.
pub struct RowBreaks<'a> {
    pub bytes: &'a [u8],
    pub layout: BytesLayout,
    pub cache: &'a RowCache,
}

impl RowBreaks<'_> {
    pub fn offset_digits(&self) -> usize {
        format!("{:04x}", self.bytes.len()).len()
    }

    /// Each byte takes three columns as hex and one as a character.
    pub fn bytes_per_hex_row(&self) -> usize {
        let fitting = self.layout.width.saturating_sub(self.offset_digits() + 2) / 4;
        if fitting >= 8 {
            fitting / 8 * 8
        } else {
            fitting.max(1)
        }
    }

    /// What is drawn for the bytes at this offset. A line feed is one column, and ends its row.
    pub fn glyph(&self, at: usize) -> Glyph<'_> {
        let mut glyph = glyph_at(self.bytes, at, self.layout.charset);
        if self.bytes[at] == b'\n' {
            glyph.width = 1;
        }
        glyph
    }

    pub fn range(&self, row: usize) -> Range<usize> {
        row..self.next(row).unwrap_or(self.bytes.len())
    }

    /// The offset of each glyph in a row of text.
    fn glyph_starts(&self, row: usize) -> Vec<usize> {
        let end = self.range(row).end;
        let mut starts = Vec::new();
        let mut at = row;
        while at < end {
            starts.push(at);
            at = self.glyph(at).bytes.end;
        }
        starts
    }

    /// Where a cursor goes on a step left: by a byte in hex, and by a glyph in text.
    pub fn left_of(&self, cursor: usize) -> Option<usize> {
        let before = cursor.checked_sub(1)?;
        if self.layout.is_hex {
            return Some(before);
        }
        let starts = self.glyph_starts(self.row_of(before));
        starts.into_iter().rfind(|&start| start <= before)
    }

    /// Where a cursor goes on a step right. At the end, it stays.
    pub fn right_of(&self, cursor: usize) -> Option<usize> {
        if cursor >= self.bytes.len() {
            return None;
        }
        let next = if self.layout.is_hex {
            cursor + 1
        } else {
            self.glyph(cursor).bytes.end
        };
        if next >= self.bytes.len() {
            return Some(cursor);
        }
        Some(next)
    }

    /// The byte that is drawn at this column of a row, or the row's last if it ends before.
    pub fn byte_at(&self, row: usize, column: usize) -> Option<usize> {
        if self.layout.is_hex {
            let column = column.saturating_sub(self.offset_digits() + 1);
            let hex_width = 3 * self.bytes_per_hex_row() + 1;
            let index = if column < hex_width {
                column / 3
            } else {
                column - hex_width
            };
            return self.range(row).take(index + 1).next_back();
        }
        let starts = self.glyph_starts(row);
        let mut used = 0;
        for &at in &starts {
            used += self.glyph(at).width;
            if used > column {
                return Some(at);
            }
        }
        starts.last().copied()
    }

    /// A block starts a little early where it would otherwise split a character.
    fn block_start(&self, block: usize) -> usize {
        character_start(self.bytes, (block * BLOCK_BYTES).min(self.bytes.len()))
    }

    fn block_of(&self, at: usize) -> usize {
        let block = at / BLOCK_BYTES;
        if at >= self.block_start(block + 1) {
            block + 1
        } else {
            block
        }
    }

    fn row_starts(&self, block: usize) -> Rc<[usize]> {
        let mut cache = self.cache.0.borrow_mut();
        let starts = cache.entry(block).or_insert_with(|| self.wrap(block));
        starts.clone()
    }

    fn wrap(&self, block: usize) -> Rc<[usize]> {
        let end = self.block_start(block + 1);
        let mut at = self.block_start(block);
        let mut starts = vec![at];
        let mut used = 0;
        while at < end {
            let glyph = self.glyph(at);
            let overflows = used + glyph.width > self.layout.width;
            if used > 0 && (overflows || self.bytes[at - 1] == b'\n') {
                starts.push(at);
                used = 0;
            }
            used += glyph.width;
            at = glyph.bytes.end;
        }
        starts.into()
    }

    fn next_text_row(&self, row: usize) -> usize {
        let block = self.block_of(row);
        let starts = self.row_starts(block);
        let after = starts.partition_point(|&start| start <= row);
        match starts.get(after) {
            Some(&start) => start,
            None => self.block_start(block + 1),
        }
    }
}

impl Rows for RowBreaks<'_> {
    fn row_of(&self, at: usize) -> usize {
        if self.bytes.is_empty() {
            return 0;
        }
        let at = at.min(self.bytes.len() - 1);
        if self.layout.is_hex {
            return at - at % self.bytes_per_hex_row();
        }
        let starts = self.row_starts(self.block_of(at));
        let after = starts.partition_point(|&start| start <= at);
        starts[after.saturating_sub(1)]
    }

    fn next(&self, row: usize) -> Option<usize> {
        let next = if self.layout.is_hex {
            row + self.bytes_per_hex_row()
        } else {
            self.next_text_row(row)
        };
        (next < self.bytes.len()).then_some(next)
    }
}
