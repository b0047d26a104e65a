//! Rows in columns, with a cursor. Only the rows in sight are ever built.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::text::{Line, Span};

use super::keys::Move;
use super::pane::{Gutter, Pane, inside};
use super::viewport::{Count, Viewport};
use crate::app::present::grouped;
use crate::app::present::paragraph::{cut, cut_start, width};
use crate::app::present::theme::{Theme, Tone};

/// A column that is cut keeps at least this much.
const MIN_WIDTH: usize = 8;

pub type Cell = Vec<Span<'static>>;

/// How a column lines up, and which end gives way when the screen is narrow.
#[derive(Clone, Copy, PartialEq)]
pub enum Fit {
    /// It is never cut.
    Whole,
    Number,
    KeepStart,
    KeepEnd,
    /// It gets only the room that the others leave, and goes if that is too little.
    Spare,
}

pub struct Column {
    pub heading: String,
    pub fit: Fit,
}

impl Column {
    pub fn new(heading: &str, fit: Fit) -> Self {
        Self {
            heading: heading.to_owned(),
            fit,
        }
    }
}

/// What a table shows in one frame.
pub struct Listing<'a> {
    pub pane: Pane,
    pub columns: Vec<Column>,
    pub length: usize,
    pub row: &'a dyn Fn(usize) -> Vec<Cell>,
    /// What it says when it has no rows.
    pub if_empty: &'a str,
}

#[derive(Default)]
pub struct Table {
    pub cursor: usize,
    viewport: Viewport,
    /// The widest that each column has been, so that columns stay put as rows scroll by.
    widths: Vec<usize>,
    /// Where the rows were in the last frame.
    area: Rect,
}

impl Table {
    pub fn move_cursor(&mut self, by: Move, length: usize) {
        self.cursor = self.viewport.moved(&Count(length), self.cursor, by);
    }

    /// Such as `3/12`.
    pub fn position(&self, length: usize) -> String {
        format!(
            "{}/{}",
            grouped((self.cursor + 1).min(length)),
            grouped(length)
        )
    }

    /// The row under the pointer.
    pub fn row_at(&self, at: Position) -> Option<usize> {
        if !self.area.contains(at) {
            return None;
        }
        self.viewport
            .shown
            .get(usize::from(at.y - self.area.y))
            .copied()
    }

    pub fn draw(&mut self, theme: Theme, listing: Listing, area: Rect, buffer: &mut Buffer) {
        let Listing {
            mut pane,
            columns,
            length,
            row,
            if_empty,
        } = listing;
        if length == 0 {
            self.area = Rect::ZERO;
            let words = Line::from(theme.span(format!(" {if_empty}"), Tone::Dim));
            return pane.draw(theme, area, buffer, [words]);
        }
        self.area = inside(area);
        let has_headings =
            self.area.height > 2 && columns.iter().any(|column| !column.heading.is_empty());
        if has_headings {
            self.area.y += 1;
            self.area.height -= 1;
        }
        self.cursor = self.cursor.min(length - 1);
        self.viewport.reveal(self.cursor..=self.cursor);
        let shown = self
            .viewport
            .lay_out(&Count(length), self.area.height.into());
        let rows: Vec<_> = shown.iter().map(|&index| (index, row(index))).collect();

        if self.widths.len() != columns.len() {
            self.widths = vec![0; columns.len()];
        }
        for (_, cells) in &rows {
            for ((widest, cell), column) in self.widths.iter_mut().zip(cells).zip(&columns) {
                // A column with nothing in it takes no room, even for its heading.
                if width(cell) > 0 {
                    *widest = width(cell).max(*widest).max(column.heading.chars().count());
                }
            }
        }
        let room = usize::from(self.area.width).saturating_sub(1);
        let widths = fitted(&columns, self.widths.clone(), room);

        let mut lines = Vec::new();
        if has_headings {
            let headings = columns
                .iter()
                .map(|column| vec![theme.span(&column.heading, Tone::Dim)]);
            lines.push(Gutter::None.line(
                theme,
                joined(theme, &columns, &widths, headings.collect(), room),
            ));
        }
        for (index, cells) in rows {
            let gutter = if index == self.cursor && pane.is_focused {
                Gutter::Cursor { is_focused: true }
            } else {
                Gutter::None
            };
            lines.push(gutter.line(theme, joined(theme, &columns, &widths, cells, room)));
        }
        pane.position.get_or_insert_with(|| self.position(length));
        pane.draw(theme, area, buffer, lines);
    }
}

/// The columns that a row of these widths takes, with one before each cell and one between.
fn total(widths: &[usize]) -> usize {
    widths
        .iter()
        .filter(|&&width| width > 0)
        .map(|width| width + 2)
        .sum()
}

/// Narrows the spare columns, and then the widest of those that may be cut, until all fit.
fn fitted(columns: &[Column], mut widths: Vec<usize>, room: usize) -> Vec<usize> {
    for (index, column) in columns.iter().enumerate().rev() {
        let excess = total(&widths).saturating_sub(room);
        if column.fit == Fit::Spare && excess > 0 {
            let left = widths[index].saturating_sub(excess);
            widths[index] = if left < MIN_WIDTH + 2 { 0 } else { left };
        }
    }
    for width in &mut widths {
        *width = (*width).min(room);
    }
    while total(&widths) > room {
        let can_be_cut = |&index: &usize| {
            matches!(columns[index].fit, Fit::KeepStart | Fit::KeepEnd) && widths[index] > MIN_WIDTH
        };
        let Some(widest) = (0..widths.len())
            .filter(can_be_cut)
            .max_by_key(|&index| widths[index])
        else {
            break;
        };
        widths[widest] -= 1;
    }
    widths
}

/// One row, exactly `room` wide.
fn joined(
    theme: Theme,
    columns: &[Column],
    widths: &[usize],
    cells: Vec<Cell>,
    room: usize,
) -> Cell {
    let mut spans = Vec::new();
    for ((column, &wide), cell) in columns.iter().zip(widths).zip(cells) {
        if wide == 0 {
            continue;
        }
        let cell = match column.fit {
            Fit::KeepEnd => cut_start(theme, cell, wide),
            _ => cut(theme, cell, wide),
        };
        let padding = Span::raw(" ".repeat(wide.saturating_sub(width(&cell))));
        spans.push(Span::raw(if spans.is_empty() { " " } else { "  " }));
        if column.fit == Fit::Number {
            spans.push(padding);
            spans.extend(cell);
        } else {
            spans.extend(cell);
            spans.push(padding);
        }
    }
    spans.push(Span::raw(" ".repeat(room.saturating_sub(width(&spans)))));
    cut(theme, spans, room)
}
