//! One selection, three views. A check lights what it read; a member lights its bytes and its checks; a byte, its member.

use super::tree::{Cited, Node};
use super::{Pane, Receipt};
use crate::app::inspector::keys::Direction;
use crate::json::Json;

#[derive(Default)]
pub struct Lit {
    /// What is lit in the document that is shown.
    pub cited: Vec<Cited>,
    /// The rows of the tree that read the selected member, the most particular first.
    pub readers: Vec<usize>,
}

impl Receipt {
    /// Makes a pane's cursor the selection.
    pub(super) fn select(&mut self, pane: Pane, at: usize) {
        (self.focus, self.selector, self.view_mut(pane).cursor) = (pane, pane, at);
        self.follow_selection();
    }

    pub(super) fn select_row(&mut self, row: usize) {
        self.tree.problems_only &= self.tree.rows[row].is_problem;
        self.tree.unfold_to(row);
        self.select(Pane::Checks, row);
    }

    /// Brings the other panes to what the selection points to.
    pub(super) fn follow_selection(&mut self) {
        let row = self.view(Pane::Checks).cursor;
        if let (Pane::Checks, Some(first)) = (self.selector, self.tree.rows[row].cited.first()) {
            self.show_document(first.document);
        }
        self.light();
        self.view_mut(Pane::Details).viewport.top = 0;
        self.reveal();
    }

    /// Scrolls every pane to what is selected or lit in it.
    pub(super) fn reveal(&mut self) {
        self.reveal_check();
        self.reveal_lines();
        self.reveal_bytes();
    }

    fn reveal_check(&mut self) {
        let selected = (self.selector == Pane::Checks).then_some(self.view(Pane::Checks).cursor);
        // What a what-if has changed tells more than what reads the value.
        let Some(row) =
            selected
                .or_else(|| self.gravest_change())
                .or(self.lit.readers.first().copied())
        else {
            return;
        };
        self.tree.unfold_to(row);
        let shows_steps = !self.tree.rows[row].is_folded && self.tree.rows[row].node != Node::Group;
        let last = if shows_steps {
            self.tree.rows[row].end - 1
        } else {
            row
        };
        self.view_mut(Pane::Checks).viewport.reveal(row..=last);
    }

    pub(super) fn show_document(&mut self, document: usize) {
        if document != self.document {
            (self.document, self.wrapped) = (document, Default::default());
            for pane in [Pane::Document, Pane::Bytes] {
                (self.view_mut(pane).cursor, self.view_mut(pane).viewport.top) = (0, 0);
            }
        }
    }

    pub(super) fn light(&mut self) {
        let (outline, cursor) = (self.outline(), self.view(self.selector).cursor);
        let line = match self.selector {
            Pane::Checks => {
                let cited = self.tree.rows[cursor]
                    .cited
                    .iter()
                    .filter(|cited| cited.document == self.document);
                return self.lit = Lit {
                    cited: cited.cloned().collect(),
                    readers: Vec::new(),
                };
            }
            Pane::Bytes => outline.line_at(cursor),
            _ => (cursor < outline.len()).then(|| outline.extent(cursor).0),
        };
        let reads = |cited: &Cited| match (line, cited.line) {
            _ if cited.document != self.document => None,
            (Some(line), _) if cited.is_whole => outline.bytes(line).map(|_| 0),
            (Some(line), Some(read)) => (read..=outline.extent(read).1)
                .contains(&line)
                .then_some(read + 1),
            _ => cited
                .bytes
                .as_ref()
                .filter(|bytes| self.selector == Pane::Bytes && bytes.contains(&cursor))
                .map(|_| 0),
        };
        let rows = self.tree.rows.iter().enumerate();
        let mut readers: Vec<_> = rows
            .filter_map(|(index, row)| {
                Some((
                    row.cited.iter().filter_map(reads).max()?,
                    row.outcome,
                    usize::MAX - row.cited.len(),
                    index,
                ))
            })
            .collect();
        readers.sort_unstable_by(|a, b| b.cmp(a));
        let cited = line
            .map(|line| Cited::line(self.document, outline, line))
            .into_iter()
            .collect();
        self.lit = Lit {
            cited,
            readers: readers.into_iter().map(|(.., index)| index).collect(),
        };
    }

    /// What to reveal of `ranges`: all of them if that fits, and the first for sure.
    fn span(mut ranges: impl Iterator<Item = (usize, usize)>) -> Option<[(usize, usize); 2]> {
        let first = ranges.next()?;
        Some([
            ranges.fold(first, |all, next| (all.0.min(next.0), all.1.max(next.1))),
            first,
        ])
    }

    fn reveal_lines(&mut self) {
        let (lines, cursor): (Vec<_>, _) = (
            self.lit
                .cited
                .iter()
                .filter_map(|cited| cited.line)
                .collect(),
            self.view(Pane::Document).cursor,
        );
        let outline = &mut self.outlines[self.document];
        lines.iter().for_each(|&line| outline.unfold_to(line));
        let wanted = if self.selector == Pane::Document {
            Some([(cursor, cursor); 2])
        } else {
            Self::span(lines.iter().map(|&line| outline.extent(line)))
        };
        wanted
            .into_iter()
            .flatten()
            .for_each(|(first, last)| self.view_mut(Pane::Document).viewport.reveal(first..=last));
    }

    pub(super) fn reveal_bytes(&mut self) {
        let cursor = self.view(Pane::Bytes).cursor;
        let lit = self
            .lit
            .cited
            .iter()
            .filter_map(|cited| cited.bytes.as_ref())
            .map(|bytes| (bytes.start, bytes.end.saturating_sub(1).max(bytes.start)));
        let wanted = if self.selector == Pane::Bytes {
            Some([(cursor, cursor); 2])
        } else {
            Self::span(lit)
        };
        wanted
            .into_iter()
            .flatten()
            .for_each(|(first, last)| self.view_mut(Pane::Bytes).viewport.reveal(first..=last));
    }

    /// The line of the selected member, or of the first one that the selected check read.
    pub(super) fn selected_line(&self) -> Option<usize> {
        self.lit.cited.first()?.line
    }

    /// That member's pointer and value.
    pub fn selected_member(&self) -> Option<(String, Json)> {
        let line = self.selected_line()?;
        Some((self.outline().pointer(line), self.outline().value(line)?))
    }

    /// The first problem or, when there is none, the signature.
    pub(super) fn select_first_problem(&mut self) {
        if !self.select_outermost_problem(Direction::Next) {
            let signature = self
                .report
                .signature_check()
                .and_then(|check| self.tree.row_named(check.rule.id));
            self.select_row(signature.unwrap_or(0));
        }
    }

    /// Selects the first problem in this direction, and returns whether there is one.
    pub fn select_outermost_problem(&mut self, direction: Direction) -> bool {
        let problems = self.tree.problems();
        self.select_problem(
            if direction == Direction::Next {
                problems.first()
            } else {
                problems.last()
            }
            .copied(),
        )
    }

    /// Returns false past the last problem, or before the first.
    pub fn step_problem(&mut self, direction: Direction) -> bool {
        let problems = self.tree.problems();
        let current = self
            .tree
            .lineage(self.view(Pane::Checks).cursor)
            .find_map(|row| problems.iter().position(|&problem| problem == row));
        let next = match (current, direction) {
            (None, _) => return self.select_outermost_problem(direction),
            (Some(current), Direction::Next) => current + 1,
            (Some(current), Direction::Previous) => current.wrapping_sub(1),
        };
        self.select_problem(problems.get(next).copied())
    }

    fn select_problem(&mut self, row: Option<usize>) -> bool {
        let Some(row) = row else { return false };
        self.tree.set_folded(row, false);
        self.select_row(row);
        true
    }
}
