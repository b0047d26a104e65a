//! Edits a copy of the entry and verifies that. No file is written, and the real verdict is kept.

use std::sync::Arc;

use super::tree::RowKind;
use super::{PaneId, ReceiptView};
use crate::json::{self, Json};
use crate::{Context, Detail, Document, Entry, Outcome, Report};

/// A longer value is not something to edit in one line.
const MAX_EDITED_BYTES: usize = 64 << 10;

pub struct WhatIf {
    pub real: Arc<Report>,
    /// The real entry, then the result of each edit that was kept.
    versions: Vec<Entry>,
    editing: Option<Editing>,
}

/// The value whose new text is being typed.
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

    pub fn latest(&self) -> &Entry {
        &self.versions[self.versions.len() - 1]
    }

    /// The latest version, with `text` in place of the value that is being edited.
    fn edited(&self, text: &str, context: &Context) -> Result<Entry, String> {
        let editing = self.editing.as_ref().ok_or("No edit is open.")?;
        self.latest()
            .with_value(
                &editing.document,
                &editing.pointer,
                &editing.as_json(text),
                context,
            )
            .map_err(|error| format!("Not yet: {error}."))
    }
}

impl Editing {
    /// Where a string was, text that is not JSON is quoted, so that nobody has to type quotes.
    fn as_json(&self, text: &str) -> String {
        let was_string = self.original.starts_with('"');
        if was_string && !text.contains('"') && json::parse(text).is_err() {
            return json::Style::default().write(&Json::from(text));
        }
        text.to_owned()
    }
}

impl ReceiptView {
    pub fn is_hypothetical(&self) -> bool {
        self.what_if.versions.len() > 1 || self.what_if.editing.is_some()
    }

    /// The outcome that this row has for the real file, if the what-if has changed it.
    pub(super) fn real_outcome(&self, row: usize) -> Option<Outcome> {
        let row = self.tree.rows.get(row)?;
        if !self.is_hypothetical() || !matches!(row.kind, RowKind::Check(_)) {
            return None;
        }
        let real = self.what_if.real.check(row.id)?.outcome;
        (real != row.outcome).then_some(real)
    }

    /// While an edit is being typed, the changed row that now has the worst outcome.
    pub(super) fn worst_change(&self) -> Option<usize> {
        self.what_if.editing.as_ref()?;
        let changed = (0..self.tree.rows.len()).filter(|&row| self.real_outcome(row).is_some());
        changed.max_by_key(|&row| self.tree.rows[row].outcome)
    }

    /// Starts to edit the selected value, and returns its name and its present text.
    pub fn begin_edit(&mut self) -> Result<(String, String), String> {
        if self.outline().len() <= 1 {
            return Err("There is no value here to change.".into());
        }
        let Some(line) = self.selected_line().filter(|&line| line > 0) else {
            self.focus_on(PaneId::Document);
            return Err("Move to the value that you want to change, and press e again.".into());
        };
        let outline = self.outline();
        let pointer = outline.pointer(line);
        let original = outline
            .document
            .editable(&pointer)
            .map_err(|error| format!("No what-if: {error}."))?;
        if original.len() > MAX_EDITED_BYTES {
            return Err("This value is too large to edit. Choose one inside it.".into());
        }
        let name = outline.name(line).unwrap_or(&pointer).to_owned();
        self.what_if.editing = Some(Editing {
            document: outline.document.clone(),
            pointer,
            original: original.clone(),
        });
        self.select(PaneId::Document, line);
        Ok((name, original))
    }

    /// Runs every check on the text as it stands. A diagnosis is too slow to run for each key.
    pub fn try_edit(&mut self, text: &str, context: &Context) -> Result<(), String> {
        let edited = self.what_if.edited(text, context)?;
        self.show(Arc::new(edited.verify(context, Detail::Documents)));
        if let Some(editing) = &self.what_if.editing {
            self.select_pointer(&editing.pointer.clone());
        }
        Ok(())
    }

    pub fn keep_edit(&mut self, text: &str, context: &Context) -> Result<(), String> {
        let edited = self.what_if.edited(text, context)?;
        if let Some(editing) = self.what_if.editing.take()
            && editing.original != text
        {
            self.what_if.versions.push(edited);
        }
        self.show_latest(context);
        Ok(())
    }

    /// Drops the edit that is being typed, and goes back to the value that it was for.
    pub fn cancel_edit(&mut self, context: &Context) {
        let Some(editing) = self.what_if.editing.take() else {
            return;
        };
        self.show_latest(context);
        let mut names = self.outlines.iter().map(|outline| outline.document.name);
        if let Some(document) = names.position(|name| name == editing.document.name) {
            self.show_document(document);
            self.select_pointer(&editing.pointer);
        }
    }

    pub fn undo(&mut self, context: &Context) {
        if self.what_if.versions.len() > 1 {
            self.what_if.versions.pop();
        }
        self.show_latest(context);
    }

    pub fn undo_all(&mut self, context: &Context) {
        self.what_if.versions.truncate(1);
        self.show_latest(context);
    }

    fn show_latest(&mut self, context: &Context) {
        let report = self.what_if.latest().verify(context, Detail::Documents);
        self.show(Arc::new(report));
        self.ask_for_study();
        self.select_first_problem();
    }

    fn select_pointer(&mut self, pointer: &str) {
        let lines = self.outline().lines_at(pointer);
        self.select(PaneId::Document, lines.first().copied().unwrap_or(0));
    }
}
