//! Scrolling over rows that are never all laid out, so that a frame costs the same for any size of document.

use std::iter::successors;
use std::ops::RangeInclusive;

use super::keys::Move;

/// Rows that are known by increasing numbers with gaps: lines around folds, or the offsets at which bytes wrap.
pub trait Rows {
    /// The row that shows this number. Any number is allowed, however large.
    fn row_of(&self, at: usize) -> usize;
    fn next(&self, row: usize) -> Option<usize>;

    fn previous(&self, row: usize) -> Option<usize> {
        Some(self.row_of(row.checked_sub(1)?)).filter(|&previous| previous < row)
    }

    /// The row `count` rows from the one that shows `at`, or as far as there are rows.
    fn step(&self, at: usize, count: isize) -> usize {
        let onward = |&row: &usize| {
            if count < 0 {
                self.previous(row)
            } else {
                self.next(row)
            }
        };
        successors(Some(self.row_of(at)), onward)
            .take(count.unsigned_abs() + 1)
            .last()
            .unwrap_or(at)
    }
}

/// So many rows, with no gaps.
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
    /// What the next frame should show. A later range outranks an earlier one, and a start outranks its end.
    wanted: Vec<RangeInclusive<usize>>,
    /// The rows of the last frame, for clicks and paging.
    pub shown: Vec<usize>,
    height: usize,
}

impl Viewport {
    pub fn reveal(&mut self, range: RangeInclusive<usize>) {
        // A pane that is not drawn must not collect these for ever.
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
        let (last_row, margin) = (
            height.saturating_sub(1) as isize,
            (height as isize - 1).clamp(0, 4) / 2,
        );
        for wanted in std::mem::take(&mut self.wanted) {
            let shows_end = rows.step(*wanted.end(), (margin - last_row).min(0));
            self.top = self
                .top
                .max(shows_end)
                .min(rows.step(*wanted.start(), -margin));
        }
        self.top = rows.row_of(self.top).min(rows.step(usize::MAX, -last_row));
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
}
