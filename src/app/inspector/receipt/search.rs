//! Searches a receipt's checks and members.

use super::tree::Node;
use super::{Pane, Receipt};
use crate::app::inspector::keys::Direction;
use crate::app::inspector::viewport::Rows;

/// A row of the tree or, with a document's position, one of its lines.
type Place = (Option<usize>, usize);

impl Receipt {
    /// Selects the next check or member with `wanted`, which is in lower case.
    pub fn find(&mut self, wanted: &str, direction: Direction) -> bool {
        // The file repeats most other documents, so it is searched only when it is shown or they have no match.
        let first = usize::from(self.document > 0);
        match self
            .next_match(first, wanted, direction)
            .or_else(|| self.next_match(0, wanted, direction))
        {
            None => return false,
            Some((None, row)) => self.select_row(row),
            Some((Some(document), line)) => {
                self.show_document(document);
                self.outlines[document].unfold_to(line);
                self.select(Pane::Document, self.outline().row_of(line));
            }
        }
        true
    }

    /// Goes round the checks, then the documents from the `first` on.
    fn next_match(&self, first: usize, wanted: &str, direction: Direction) -> Option<Place> {
        let here = match self.selector {
            Pane::Checks => (None, self.view(Pane::Checks).cursor),
            _ => (Some(self.document), self.selected_line().unwrap_or(0)),
        };
        let lines = |document: usize| {
            (0..self.outlines[document].len()).map(move |line| (Some(document), line))
        };
        let places = (0..self.tree.rows.len())
            .map(|row| (None, row))
            .chain((first..self.outlines.len()).flat_map(lines));
        let matches = |place: &Place| self.matches(*place, wanted);
        match direction {
            Direction::Next => places
                .clone()
                .filter(|place| *place > here)
                .chain(places)
                .find(matches),
            Direction::Previous => places
                .clone()
                .chain(places.filter(|place| *place < here))
                .rfind(matches),
        }
    }

    fn matches(&self, (document, at): Place, wanted: &str) -> bool {
        let has = |text: &str| text.to_lowercase().contains(wanted);
        let Some(outline) = document.map(|document| &self.outlines[document]) else {
            let row = &self.tree.rows[at];
            return has(&row.title) || (matches!(row.node, Node::Check(_)) && has(row.id));
        };
        outline
            .member(at)
            .filter(|_| outline.extent(at).0 == at)
            .is_some_and(|(name, value)| {
                name.is_some_and(has)
                    || value.as_str().map_or_else(
                        || value.children().next().is_none() && has(&value.preview()),
                        has,
                    )
            })
    }
}
