//! Scrolling. Only the visible rows are laid out, so a frame costs the same for any document.

use std::iter::successors;
use std::ops::RangeInclusive;

use super::keys::Move;

/// Rows that can be scrolled through. Each is known by a number, and the numbers may have gaps:
/// a fold hides some lines, and a row of bytes is known by the offset at which it starts.
pub trait Rows {
    /// The row that shows this number. Any number is allowed, however large.
    fn row_of(&self, at: usize) -> usize;
    fn next(&self, row: usize) -> Option<usize>;

    fn previous(&self, row: usize) -> Option<usize> {
        let previous = self.row_of(row.checked_sub(1)?);
        (previous < row).then_some(previous)
    }

    /// The row `count` rows from the one that shows `at`, or as far as there are rows.
    fn step(&self, at: usize, count: isize) -> usize {
        let mut row = self.row_of(at);
        for _ in 0..count.unsigned_abs() {
            let neighbour = if count < 0 {
                self.previous(row)
            } else {
                self.next(row)
            };
            let Some(neighbour) = neighbour else { break };
            row = neighbour;
        }
        row
    }
}

/// This many rows, with no gaps.
pub struct Count(pub usize);

impl Rows for Count {
    fn row_of(&self, at: usize) -> usize {
        at.min(self.0.saturating_sub(1))
    }

    fn next(&self, row: usize) -> Option<usize> {
        (row + 1 < self.0).then_some(row + 1)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Viewport {
    pub top: usize,
    /// What the next frame should show. If not all fits, the later range wins, and then its start.
    wanted: Vec<RangeInclusive<usize>>,
    /// The rows of the last frame, for clicks and paging.
    pub shown: Vec<usize>,
    height: usize,
}

impl Viewport {
    /// Asks for these rows to be in the next frame.
    pub fn reveal(&mut self, range: RangeInclusive<usize>) {
        // Only the latest two are kept, or they would pile up in a pane that is not drawn.
        self.wanted.drain(..self.wanted.len().saturating_sub(1));
        self.wanted.push(range);
    }

    /// Where a cursor goes.
    pub fn moved(&self, rows: &impl Rows, cursor: usize, by: Move) -> usize {
        match by {
            Move::Rows(count) => rows.step(cursor, count),
            Move::HalfPages(count) => rows.step(cursor, count * (self.height as isize / 2).max(1)),
            Move::First => rows.row_of(0),
            Move::Last => rows.row_of(usize::MAX),
        }
    }

    /// Scrolls without moving any cursor.
    pub fn scroll(&mut self, rows: &impl Rows, by: Move) {
        self.top = self.moved(rows, self.top, by);
    }

    /// Settles which rows a pane of this height shows.
    pub fn lay_out(&mut self, rows: &impl Rows, height: usize) -> &[usize] {
        let last_row = height.saturating_sub(1) as isize;
        // Up to two rows of context stay in sight around what is revealed.
        let margin = last_row.min(4) / 2;
        for wanted in std::mem::take(&mut self.wanted) {
            let top_for_end = rows.step(*wanted.end(), (margin - last_row).min(0));
            let top_for_start = rows.step(*wanted.start(), -margin);
            self.top = self.top.max(top_for_end).min(top_for_start);
        }
        let top_of_last_page = rows.step(usize::MAX, -last_row);
        self.top = rows.row_of(self.top).min(top_of_last_page);
        self.height = height;
        self.shown = successors(Some(self.top), |&row| rows.next(row))
            .take(height)
            .collect();
        &self.shown
    }

    /// Whether there are rows that the last frame did not show.
    pub fn scrolls(&self, rows: &impl Rows) -> bool {
        rows.previous(self.top).is_some()
            || self
                .shown
                .last()
                .is_some_and(|&last| rows.next(last).is_some())
    }

    /// Such as `13/20`: the last row shown, out of `count`. There is none if they all fit.
    pub fn position(&self, count: usize) -> Option<String> {
        if !self.scrolls(&Count(count)) {
            return None;
        }
        Some(format!("{}/{count}", self.top + self.shown.len()))
    }
}
