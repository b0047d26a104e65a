//! Keys and clicks within a receipt.

use ratatui::layout::Position;

use super::wrapping::Shape;
use super::{Pane, Receipt};
use crate::app::inspector::keys::{Action, Move};
use crate::app::inspector::viewport::{Count, Rows};

impl Receipt {
    pub fn act(&mut self, action: Action) {
        match action {
            Action::Move(by) => self.move_cursor(by),
            Action::Left => self.left(),
            Action::Right => self.right(),
            Action::Open => self.toggle_fold(),
            Action::NextPane => self.turn_pane(1),
            Action::PreviousPane => self.turn_pane(Pane::ALL.len() - 1),
            Action::Hex => self.set_shape(Shape {
                is_hex: !self.shape.is_hex,
                ..self.shape
            }),
            Action::Zoom => self.is_zoomed = !self.is_zoomed,
            Action::Document => self.next_document(),
            Action::ProblemsOnly => {
                self.tree.problems_only = !self.tree.problems_only;
                self.tree
                    .problems()
                    .into_iter()
                    .for_each(|row| self.tree.unfold_to(row));
                if !self.tree.rows[self.view(Pane::Checks).cursor].is_problem {
                    self.select_first_problem();
                }
            }
            _ => {}
        }
    }

    /// Leaves the zoom, the filter or another pane, and returns whether there was one to leave.
    pub fn leave_mode(&mut self) -> bool {
        let was_in_mode =
            std::mem::take(&mut self.is_zoomed) || std::mem::take(&mut self.tree.problems_only);
        was_in_mode
            || (self.focus != Pane::Checks)
                .then(|| self.focus_on(Pane::Checks))
                .is_some()
    }

    fn turn_pane(&mut self, step: usize) {
        let mut onward = Pane::ALL
            .into_iter()
            .cycle()
            .skip(self.focus as usize + step)
            .step_by(step);
        let pane = onward.find(|&pane| pane != Pane::Document || self.has_lines());
        self.focus_on(pane.unwrap_or_default());
    }

    /// Moves the keys to a pane, whose cursor starts on what was lit there.
    pub(super) fn focus_on(&mut self, pane: Pane) {
        let (lit, cursor) = (
            self.lit.cited.first().filter(|cited| !cited.is_whole),
            self.view(pane).cursor,
        );
        let at = match pane {
            Pane::Details => return self.focus = pane,
            _ if pane == self.selector => cursor,
            Pane::Checks => self.tree.row_of(cursor),
            Pane::Document => self
                .outline()
                .row_of(lit.and_then(|cited| cited.line).unwrap_or(cursor.max(1))),
            Pane::Bytes => lit
                .and_then(|cited| cited.bytes.as_ref())
                .map_or(cursor, |bytes| bytes.start),
        };
        self.select(pane, at);
    }

    fn next_document(&mut self) {
        self.show_document((self.document + 1) % self.outlines.len());
        if self.selector == Pane::Document && !self.has_lines() {
            (self.focus, self.selector) = (Pane::Bytes, Pane::Bytes);
        }
        self.light();
        self.reveal();
    }

    fn move_cursor(&mut self, by: Move) {
        let view = self.view(self.focus);
        let at = match self.focus {
            Pane::Checks => view.viewport.moved(&self.tree, view.cursor, by),
            Pane::Document => view.viewport.moved(self.outline(), view.cursor, by),
            Pane::Bytes => {
                let wrapping = self.wrapping();
                let column = if matches!(by, Move::First | Move::Last) {
                    0
                } else {
                    view.cursor - wrapping.row_of(view.cursor)
                };
                let row = wrapping.range(view.viewport.moved(&wrapping, view.cursor, by));
                (row.start + column).min(row.end.saturating_sub(1))
            }
            Pane::Details => return self.scroll_pane(Pane::Details, by),
        };
        self.select(self.focus, at);
    }

    /// Returns whether that changed anything.
    fn set_folded(&mut self, is_folded: bool) -> bool {
        let cursor = self.view(self.focus).cursor;
        let changed = match self.focus {
            Pane::Checks => self.tree.set_folded(cursor, is_folded),
            Pane::Document => self.outlines[self.document].set_folded(cursor, is_folded),
            Pane::Bytes | Pane::Details => false,
        };
        if changed && self.focus == Pane::Document {
            self.select(Pane::Document, self.outline().extent(cursor).0);
        }
        changed
    }

    fn toggle_fold(&mut self) {
        if !self.set_folded(false) {
            self.set_folded(true);
        }
    }

    fn left(&mut self) {
        let cursor = self.view(self.focus).cursor;
        if self.set_folded(true) {
            return;
        }
        let target = match self.focus {
            Pane::Checks => self.tree.rows[cursor].parent,
            Pane::Document => self.outline().parent(cursor),
            Pane::Bytes if self.shape.is_hex => cursor.checked_sub(1),
            Pane::Bytes => cursor.checked_sub(1).and_then(|before| {
                self.glyph_starts(self.wrapping().row_of(before))
                    .take_while(|&at| at <= before)
                    .last()
            }),
            Pane::Details => None,
        };
        target
            .into_iter()
            .for_each(|at| self.select(self.focus, at));
    }

    fn right(&mut self) {
        let (cursor, length) = (
            self.view(self.focus).cursor,
            self.outline().document.bytes.len(),
        );
        if self.set_folded(false) {
            return;
        }
        match self.focus {
            Pane::Bytes if cursor < length => {
                let next = if self.shape.is_hex {
                    cursor + 1
                } else {
                    self.wrapping().glyph(cursor).bytes.end
                };
                self.select(Pane::Bytes, if next < length { next } else { cursor });
            }
            Pane::Bytes => {}
            _ => self.move_cursor(Move::Rows(1)),
        }
    }

    fn glyph_starts(&self, row: usize) -> impl Iterator<Item = usize> {
        let (wrapping, end) = (self.wrapping(), self.wrapping().range(row).end);
        std::iter::successors(Some(row).filter(|&at| at < end), move |&at| {
            Some(wrapping.glyph(at).bytes.end).filter(|&next| next < end)
        })
    }

    fn pane_at(&self, at: Position) -> Option<Pane> {
        Pane::ALL
            .into_iter()
            .find(|&pane| self.view(pane).area.contains(at))
    }

    pub fn scroll(&mut self, at: Position, by: Move) {
        self.scroll_pane(self.pane_at(at).unwrap_or(self.focus), by);
    }

    fn scroll_pane(&mut self, pane: Pane, by: Move) {
        let mut viewport = std::mem::take(&mut self.view_mut(pane).viewport);
        match pane {
            Pane::Checks => viewport.scroll(&self.tree, by),
            Pane::Document => viewport.scroll(self.outline(), by),
            Pane::Bytes => viewport.scroll(&self.wrapping(), by),
            Pane::Details => viewport.scroll(&Count(self.details_length), by),
        }
        self.view_mut(pane).viewport = viewport;
    }

    /// Selects what is under the pointer. A second click folds or unfolds it.
    pub fn click(&mut self, at: Position) {
        let Some(pane) = self.pane_at(at) else { return };
        let view = self.view(pane);
        let column = usize::from(at.x - view.area.x).saturating_sub(1);
        // The rows are those of the last frame, which a key may have outdated since.
        let target = view
            .viewport
            .shown
            .get(usize::from(at.y - view.area.y))
            .and_then(|&row| match pane {
                Pane::Checks => Some(self.tree.row_of(row)),
                Pane::Document => Some(self.outline().row_of(row)),
                Pane::Bytes => self.byte_at(self.wrapping().row_of(row), column),
                Pane::Details => None,
            });
        match target {
            Some(target) if (self.focus, view.cursor) == (pane, target) => self.toggle_fold(),
            Some(target) => self.select(pane, target),
            None => self.focus_on(pane),
        }
    }

    fn byte_at(&self, row: usize, column: usize) -> Option<usize> {
        let wrapping = self.wrapping();
        if self.shape.is_hex {
            let (column, hex_width) = (
                column.saturating_sub(wrapping.offset_digits() + 1),
                3 * wrapping.bytes_per_hex_row() + 1,
            );
            return wrapping
                .range(row)
                .take(1 + column.checked_sub(hex_width).unwrap_or(column / 3))
                .next_back();
        }
        let mut used = 0;
        let starts_by_column = |&at: &usize| {
            let starts_here = used <= column;
            used += wrapping.glyph(at).width;
            starts_here
        };
        self.glyph_starts(row).take_while(starts_by_column).last()
    }
}
