//! One selection, three views: moves the selection, and brings the other panes along.

use std::ops::RangeInclusive;

use super::search::{self, SearchHit};
use super::tree::RowKind;
use super::{Lit, PaneId, ReceiptView, RowCache};
use crate::app::inspector::keys::Direction;
use crate::app::inspector::viewport::{Rows, Viewport};
use crate::json::Json;

impl ReceiptView {
    /// Makes a pane's cursor the selection.
    pub(super) fn select(&mut self, pane: PaneId, at: usize) {
        self.focus = pane;
        self.selector = pane;
        self.panes[pane].cursor = at;
        self.follow_selection();
    }

    /// Selects a row of the tree, even one that a fold or the filter hides.
    fn select_row(&mut self, row: usize) {
        if !self.tree.rows[row].is_problem {
            self.tree.problems_only = false;
        }
        self.tree.unfold_to(row);
        self.select(PaneId::Checks, row);
    }

    /// Brings the other panes to what the selection points to.
    pub(super) fn follow_selection(&mut self) {
        let row = &self.tree.rows[self.panes.checks.cursor];
        if self.selector == PaneId::Checks
            && let Some(first) = row.cited.first()
        {
            self.show_document(first.document);
        }
        self.light();
        self.panes.details.rewind();
        self.reveal();
    }

    pub(super) fn show_document(&mut self, document: usize) {
        if document == self.document {
            return;
        }
        self.document = document;
        self.row_cache = RowCache::default();
        self.panes.document.rewind();
        self.panes.bytes.rewind();
    }

    pub(super) fn light(&mut self) {
        self.lit = Lit::of(self);
    }

    /// Scrolls every pane to what is selected or lit in it.
    pub(super) fn reveal(&mut self) {
        self.reveal_check();
        self.reveal_lines();
        self.reveal_bytes();
    }

    fn check_to_reveal(&self) -> Option<usize> {
        if self.selector == PaneId::Checks {
            return Some(self.panes.checks.cursor);
        }
        // During an edit, the check that it changed matters more than those that read the value.
        self.worst_change().or(self.lit.readers.first().copied())
    }

    fn reveal_check(&mut self) {
        let Some(first) = self.check_to_reveal() else {
            return;
        };
        self.tree.unfold_to(first);
        let row = &self.tree.rows[first];
        let shows_steps = !row.is_folded && row.kind != RowKind::Group;
        let last = if shows_steps { row.end - 1 } else { first };
        self.panes.checks.viewport.reveal(first..=last);
    }

    fn reveal_lines(&mut self) {
        let outline = &mut self.outlines[self.document];
        let mut ranges = Vec::new();
        for line in self.lit.cited.iter().filter_map(|cited| cited.line) {
            outline.unfold_to(line);
            ranges.push(outline.first_line(line)..=outline.last_line(line));
        }
        let pane = &mut self.panes.document;
        if self.selector == PaneId::Document {
            ranges = vec![pane.cursor..=pane.cursor];
        }
        reveal_all(&mut pane.viewport, &ranges);
    }

    pub(super) fn reveal_bytes(&mut self) {
        let mut ranges = Vec::new();
        for bytes in self
            .lit
            .cited
            .iter()
            .filter_map(|cited| cited.bytes.as_ref())
        {
            let last = bytes.end.saturating_sub(1).max(bytes.start);
            ranges.push(bytes.start..=last);
        }
        let pane = &mut self.panes.bytes;
        if self.selector == PaneId::Bytes {
            ranges = vec![pane.cursor..=pane.cursor];
        }
        reveal_all(&mut pane.viewport, &ranges);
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

    /// Selects the next check or member that holds `wanted`, which is in lower case. Returns
    /// whether there is one.
    pub fn find(&mut self, wanted: &str, direction: Direction) -> bool {
        let Some(hit) = search::next_hit(self, wanted, direction) else {
            return false;
        };
        match hit {
            SearchHit::Check { row } => self.select_row(row),
            SearchHit::Member { document, line } => {
                self.show_document(document);
                self.outlines[document].unfold_to(line);
                self.select(PaneId::Document, self.outline().row_of(line));
            }
        }
        true
    }

    /// Selects the first problem or, when there is none, the signature.
    pub(super) fn select_first_problem(&mut self) {
        if self.select_outermost_problem(Direction::Next) {
            return;
        }
        let signature = self.report.signature_check();
        let row = signature.and_then(|check| self.tree.row_named(check.rule.id));
        self.select_row(row.unwrap_or(0));
    }

    /// Selects the first problem in this direction, and returns whether there is one.
    pub fn select_outermost_problem(&mut self, direction: Direction) -> bool {
        let problems = self.tree.problems();
        let row = match direction {
            Direction::Next => problems.first(),
            Direction::Previous => problems.last(),
        };
        self.select_problem(row.copied())
    }

    /// Returns false past the last problem, or before the first.
    pub fn step_problem(&mut self, direction: Direction) -> bool {
        let problems = self.tree.problems();
        // The cursor may be on one of a problem's steps.
        let current = self
            .tree
            .lineage(self.panes.checks.cursor)
            .find_map(|row| problems.iter().position(|&problem| problem == row));
        let Some(current) = current else {
            return self.select_outermost_problem(direction);
        };
        let row = match direction {
            Direction::Next => problems.get(current + 1),
            Direction::Previous => problems[..current].last(),
        };
        self.select_problem(row.copied())
    }

    fn select_problem(&mut self, row: Option<usize>) -> bool {
        let Some(row) = row else { return false };
        self.tree.unfold(row);
        self.select_row(row);
        true
    }
}

/// Reveals all of `ranges` if they fit, and the first in any case.
fn reveal_all(viewport: &mut Viewport, ranges: &[RangeInclusive<usize>]) {
    let Some(first) = ranges.first() else { return };
    let mut start = *first.start();
    let mut end = *first.end();
    for range in ranges {
        start = start.min(*range.start());
        end = end.max(*range.end());
    }
    viewport.reveal(start..=end);
    viewport.reveal(first.clone());
}
