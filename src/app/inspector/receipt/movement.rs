//! Keys and clicks within a receipt.

use ratatui::layout::Position;

use super::{PaneId, ReceiptView};
use crate::Need;
use crate::app::inspector::keys::{Action, Direction, Move};
use crate::app::inspector::viewport::{Count, Rows};

impl ReceiptView {
    pub fn act(&mut self, action: Action) {
        match action {
            Action::Move(by) => self.move_cursor(by),
            Action::Left => self.left(),
            Action::Right => self.right(),
            Action::Open => self.toggle_fold(),
            Action::NextPane => self.turn_pane(PaneId::next),
            Action::PreviousPane => self.turn_pane(PaneId::previous),
            Action::Hex => self.toggle_hex(),
            Action::Zoom => self.is_zoomed = !self.is_zoomed,
            Action::Document => self.next_document(),
            Action::ProblemsOnly => self.toggle_problems_only(),
            _ => {}
        }
    }

    /// The actions to hint at before those of the list, and after them.
    pub fn hints(&self) -> (Vec<Action>, Vec<Action>) {
        let mut urgent = Vec::new();
        for check in self.report.checks() {
            let action = match check.needs().filter(|_| check.is_problem()) {
                Some(Need::Key | Need::KeyFor(_)) => Action::TypeKey,
                Some(Need::Release) => Action::TypeRelease,
                _ => continue,
            };
            if !urgent.contains(&action) {
                urgent.push(action);
            }
        }
        if self.is_hypothetical() {
            urgent.push(Action::Undo);
        }
        if self.is_zoomed {
            urgent.push(Action::Zoom);
        }
        if !self.tree.problems().is_empty() {
            urgent.push(Action::Problem(Direction::Next));
        }
        urgent.push(Action::NextPane);
        let mut rest = vec![
            Action::Edit,
            Action::Hex,
            Action::Search,
            Action::Copy,
            Action::Document,
            Action::Zoom,
            Action::ProblemsOnly,
        ];
        rest.retain(|action| !urgent.contains(action));
        (urgent, rest)
    }

    /// Leaves the zoom, the filter or another pane, and returns whether there was one to leave.
    pub fn leave_mode(&mut self) -> bool {
        if self.is_zoomed {
            self.is_zoomed = false;
        } else if self.tree.problems_only {
            self.tree.problems_only = false;
        } else if self.focus != PaneId::Checks {
            self.focus_on(PaneId::Checks);
        } else {
            return false;
        }
        true
    }

    fn toggle_hex(&mut self) {
        let mut layout = self.bytes_layout;
        layout.is_hex = !layout.is_hex;
        self.set_bytes_layout(layout);
    }

    fn toggle_problems_only(&mut self) {
        self.tree.problems_only = !self.tree.problems_only;
        for row in self.tree.problems() {
            self.tree.unfold_to(row);
        }
        if !self.tree.rows[self.panes.checks.cursor].is_problem {
            self.select_first_problem();
        }
    }

    fn turn_pane(&mut self, turn: fn(PaneId) -> PaneId) {
        let mut pane = turn(self.focus);
        if pane == PaneId::Document && !self.has_lines() {
            pane = turn(pane);
        }
        self.focus_on(pane);
    }

    /// Moves the focus to a pane, whose cursor starts on what was lit there.
    pub(super) fn focus_on(&mut self, pane: PaneId) {
        let lit = self.lit.cited.first().filter(|cited| !cited.is_whole);
        let cursor = self.panes[pane].cursor;
        match pane {
            PaneId::Details => self.focus = pane,
            _ if pane == self.selector => self.select(pane, cursor),
            PaneId::Checks => self.select(pane, self.tree.row_of(cursor)),
            PaneId::Document => {
                // Line 0 is only the opening bracket.
                let line = lit.and_then(|cited| cited.line).unwrap_or(cursor.max(1));
                self.select(pane, self.outline().row_of(line));
            }
            PaneId::Bytes => {
                let bytes = lit.and_then(|cited| cited.bytes.as_ref());
                self.select(pane, bytes.map_or(cursor, |bytes| bytes.start));
            }
        }
    }

    fn next_document(&mut self) {
        self.show_document((self.document + 1) % self.outlines.len());
        if self.selector == PaneId::Document && !self.has_lines() {
            self.focus = PaneId::Bytes;
            self.selector = PaneId::Bytes;
        }
        self.light();
        self.reveal();
    }

    fn move_cursor(&mut self, by: Move) {
        let pane = &self.panes[self.focus];
        let at = match self.focus {
            PaneId::Checks => pane.viewport.moved(&self.tree, pane.cursor, by),
            PaneId::Document => pane.viewport.moved(self.outline(), pane.cursor, by),
            PaneId::Bytes => self.moved_byte(by),
            PaneId::Details => {
                self.scroll_pane(PaneId::Details, by);
                return;
            }
        };
        self.select(self.focus, at);
    }

    /// The byte in the cursor's column of another row, or the last one if that row is shorter.
    fn moved_byte(&self, by: Move) -> usize {
        let pane = &self.panes.bytes;
        let wrapping = self.wrapping();
        let column = match by {
            Move::First | Move::Last => 0,
            _ => pane.cursor - wrapping.row_of(pane.cursor),
        };
        let row = wrapping.range(pane.viewport.moved(&wrapping, pane.cursor, by));
        (row.start + column).min(row.end.saturating_sub(1))
    }

    /// Folds or unfolds what is under the cursor, and returns whether that changed anything.
    fn set_fold(&mut self, fold: Fold) -> bool {
        let cursor = self.panes[self.focus].cursor;
        let outline = &mut self.outlines[self.document];
        let changed = match (self.focus, fold) {
            (PaneId::Checks, Fold::Closed) => self.tree.fold(cursor),
            (PaneId::Checks, Fold::Open) => self.tree.unfold(cursor),
            (PaneId::Document, Fold::Closed) => outline.fold(cursor),
            (PaneId::Document, Fold::Open) => outline.unfold(cursor),
            (PaneId::Bytes | PaneId::Details, _) => false,
        };
        // The cursor may have been on a closing bracket, which a fold hides.
        if changed && self.focus == PaneId::Document {
            self.select(PaneId::Document, self.outline().first_line(cursor));
        }
        changed
    }

    fn toggle_fold(&mut self) {
        if !self.set_fold(Fold::Open) {
            self.set_fold(Fold::Closed);
        }
    }

    fn left(&mut self) {
        if self.set_fold(Fold::Closed) {
            return;
        }
        let cursor = self.panes[self.focus].cursor;
        let target = match self.focus {
            PaneId::Checks => self.tree.rows[cursor].parent,
            PaneId::Document => self.outline().parent(cursor),
            PaneId::Bytes => self.wrapping().left_of(cursor),
            PaneId::Details => None,
        };
        if let Some(target) = target {
            self.select(self.focus, target);
        }
    }

    fn right(&mut self) {
        if self.set_fold(Fold::Open) {
            return;
        }
        if self.focus != PaneId::Bytes {
            self.move_cursor(Move::Rows(1));
        } else if let Some(target) = self.wrapping().right_of(self.panes.bytes.cursor) {
            self.select(PaneId::Bytes, target);
        }
    }

    /// Scrolls the pane under the pointer.
    pub fn scroll(&mut self, at: Position, by: Move) {
        self.scroll_pane(self.panes.at(at).unwrap_or(self.focus), by);
    }

    fn scroll_pane(&mut self, pane: PaneId, by: Move) {
        let viewport = &self.panes[pane].viewport;
        let top = match pane {
            PaneId::Checks => viewport.moved(&self.tree, viewport.top, by),
            PaneId::Document => viewport.moved(self.outline(), viewport.top, by),
            PaneId::Bytes => viewport.moved(&self.wrapping(), viewport.top, by),
            PaneId::Details => viewport.moved(&Count(self.details_length), viewport.top, by),
        };
        self.panes[pane].viewport.top = top;
    }

    /// Selects what is under the pointer. A second click folds or unfolds it.
    pub fn click(&mut self, at: Position) {
        let Some(pane) = self.panes.at(at) else {
            return;
        };
        let Some(target) = self.under_pointer(pane, at) else {
            self.focus_on(pane);
            return;
        };
        if self.focus == pane && self.panes[pane].cursor == target {
            self.toggle_fold();
        } else {
            self.select(pane, target);
        }
    }

    fn under_pointer(&self, pane: PaneId, at: Position) -> Option<usize> {
        let state = &self.panes[pane];
        let row = *state.viewport.shown.get(usize::from(at.y - state.area.y))?;
        // That row is from the last frame. A key may have hidden it since, hence `row_of`.
        match pane {
            PaneId::Checks => Some(self.tree.row_of(row)),
            PaneId::Document => Some(self.outline().row_of(row)),
            PaneId::Bytes => {
                let past_gutter = usize::from(at.x - state.area.x).saturating_sub(1);
                let wrapping = self.wrapping();
                wrapping.byte_at(wrapping.row_of(row), past_gutter)
            }
            PaneId::Details => None,
        }
    }
}

#[derive(Clone, Copy)]
enum Fold {
    Open,
    Closed,
}
