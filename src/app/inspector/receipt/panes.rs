//! The four panes of a receipt, and where each one's cursor is.

use std::ops::{Index, IndexMut};

use ratatui::layout::{Position, Rect};

use crate::app::inspector::viewport::Viewport;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PaneId {
    Checks,
    Document,
    Bytes,
    Details,
}

impl PaneId {
    pub const ALL: [Self; 4] = [Self::Checks, Self::Document, Self::Bytes, Self::Details];

    pub fn next(self) -> Self {
        match self {
            Self::Checks => Self::Document,
            Self::Document => Self::Bytes,
            Self::Bytes => Self::Details,
            Self::Details => Self::Checks,
        }
    }

    pub fn previous(self) -> Self {
        match self {
            Self::Checks => Self::Details,
            Self::Document => Self::Checks,
            Self::Bytes => Self::Document,
            Self::Details => Self::Bytes,
        }
    }
}

#[derive(Default)]
pub struct PaneState {
    /// A row of the check tree, a line of the document, or the offset of a byte.
    pub cursor: usize,
    pub viewport: Viewport,
    /// The area inside its border in the last frame; empty if it was not drawn.
    pub area: Rect,
}

impl PaneState {
    pub fn rewind(&mut self) {
        self.cursor = 0;
        self.viewport.top = 0;
    }
}

#[derive(Default)]
pub struct Panes {
    pub checks: PaneState,
    pub document: PaneState,
    pub bytes: PaneState,
    pub details: PaneState,
}

impl Panes {
    /// The pane under the pointer.
    pub fn at(&self, position: Position) -> Option<PaneId> {
        PaneId::ALL
            .into_iter()
            .find(|&pane| self[pane].area.contains(position))
    }
}

impl Index<PaneId> for Panes {
    type Output = PaneState;

    fn index(&self, pane: PaneId) -> &PaneState {
        match pane {
            PaneId::Checks => &self.checks,
            PaneId::Document => &self.document,
            PaneId::Bytes => &self.bytes,
            PaneId::Details => &self.details,
        }
    }
}

impl IndexMut<PaneId> for Panes {
    fn index_mut(&mut self, pane: PaneId) -> &mut PaneState {
        match pane {
            PaneId::Checks => &mut self.checks,
            PaneId::Document => &mut self.document,
            PaneId::Bytes => &mut self.bytes,
            PaneId::Details => &mut self.details,
        }
    }
}
