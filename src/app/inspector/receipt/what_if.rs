//! Edits a copy of the entry and verifies that. No file is written, and the real verdict is kept apart.

use std::sync::Arc;

use super::tree::Node;
use super::{Pane, Receipt};
use crate::json::{self, Json};
use crate::{Context, Document, Entry, Outcome, Report};

/// A longer value is not something to edit in one line.
const MAX_EDITED_BYTES: usize = 64 << 10;

pub struct WhatIf {
    pub real: Arc<Report>,
    /// The real entry, then the result of each edit that was kept.
    versions: Vec<Entry>,
    editing: Option<Editing>,
}

struct Editing {
    document: Document,
    pointer: String,
    original: String,
}

impl WhatIf {
    pub fn new(entry: Entry, real: Arc<Report>) -> Self {
        Self {
            real,
            versions: vec![entry],
            editing: None,
        }
    }

    fn latest(&self) -> &Entry {
        &self.versions[self.versions.len() - 1]
    }

    /// Text that is not JSON stands for itself where a string was, so that nobody has to type quotes.
    fn edited(&self, text: &str) -> Result<Entry, String> {
        let Editing {
            document,
            pointer,
            original,
        } = self.editing.as_ref().ok_or("No edit is open.")?;
        let is_bare_word =
            original.starts_with('"') && !text.contains('"') && json::parse(text).is_err();
        let quoted = is_bare_word.then(|| json::Style::default().write(&Json::String(text.into())));
        self.latest()
            .with_value(document, pointer, quoted.as_deref().unwrap_or(text))
            .map_err(|error| format!("Not yet: {error}."))
    }
}

impl Receipt {
    pub fn is_hypothetical(&self) -> bool {
        self.what_if.versions.len() > 1 || self.what_if.editing.is_some()
    }

    /// The outcome that this row has for the real file, if the what-if has changed it.
    pub(super) fn real_outcome(&self, row: usize) -> Option<Outcome> {
        let row = self
            .tree
            .rows
            .get(row)
            .filter(|row| self.is_hypothetical() && matches!(row.node, Node::Check(_)))?;
        self.what_if
            .real
            .check(row.id)
            .map(|check| check.outcome)
            .filter(|&outcome| outcome != row.outcome)
    }

    /// The worst of the rows that the edit which is being typed has changed.
    pub(super) fn gravest_change(&self) -> Option<usize> {
        self.what_if.editing.as_ref()?;
        let changed = (0..self.tree.rows.len()).filter(|&row| self.real_outcome(row).is_some());
        changed.max_by_key(|&row| self.tree.rows[row].outcome)
    }

    /// The selected value's name and its text to start from.
    pub fn begin_edit(&mut self) -> Result<(String, String), String> {
        if self.outline().len() <= 1 {
            return Err("There is no value here to change.".into());
        }
        let Some(line) = self.selected_line().filter(|&line| line > 0) else {
            self.focus_on(Pane::Document);
            return Err("Move to the value that you want to change, and press e again.".into());
        };
        let (outline, pointer) = (self.outline(), self.outline().pointer(line));
        let original = outline
            .document
            .editable(&pointer)
            .map_err(|error| format!("No what-if: {error}."))?;
        if original.len() > MAX_EDITED_BYTES {
            return Err("This value is too large to edit. Choose one inside it.".into());
        }
        let name = outline
            .member(line)
            .and_then(|(name, _)| name)
            .unwrap_or(&pointer)
            .to_owned();
        self.what_if.editing = Some(Editing {
            document: outline.document.clone(),
            pointer,
            original: original.clone(),
        });
        self.select(Pane::Document, line);
        Ok((name, original))
    }

    /// Runs every check on the text as it stands.
    pub fn try_edit(&mut self, text: &str, context: &Context) -> Result<(), String> {
        self.verify(&self.what_if.edited(text)?, context, false);
        let pointer = self
            .what_if
            .editing
            .as_ref()
            .map(|editing| editing.pointer.as_str());
        let line = pointer.and_then(|pointer| self.outline().lines_at(pointer).first().copied());
        self.select(Pane::Document, line.unwrap_or(0));
        Ok(())
    }

    pub fn keep_edit(&mut self, text: &str, context: &Context) -> Result<(), String> {
        let edited = self.what_if.edited(text)?;
        if self
            .what_if
            .editing
            .take()
            .is_some_and(|editing| editing.original != text)
        {
            self.what_if.versions.push(edited);
        }
        self.show_latest(context);
        Ok(())
    }

    pub fn cancel_edit(&mut self, context: &Context) {
        if let Some(editing) = self.what_if.editing.take() {
            self.show_latest(context);
            if let Some(document) = self
                .outlines
                .iter()
                .position(|outline| outline.document.name == editing.document.name)
            {
                self.show_document(document);
                self.select(
                    Pane::Document,
                    self.outline()
                        .lines_at(&editing.pointer)
                        .first()
                        .copied()
                        .unwrap_or(0),
                );
            }
        }
    }

    pub fn undo(&mut self, context: &Context) {
        self.what_if
            .versions
            .truncate(self.what_if.versions.len().saturating_sub(1).max(1));
        self.show_latest(context);
    }

    pub fn undo_all(&mut self, context: &Context) {
        self.what_if.versions.truncate(1);
        self.show_latest(context);
    }

    fn show_latest(&mut self, context: &Context) {
        self.verify(&self.what_if.latest().clone(), context, true);
        self.select_first_problem();
    }
}
