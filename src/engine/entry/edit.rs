//! What if a value were different? The edit is spliced into a copy of the text, which is then read like any other.

use std::sync::Arc;

use super::{Entry, Found, State, discover};
use crate::engine::json::{self, Json, Style, SyntaxError, splice};
use crate::engine::report::{Document, Home};

/// Why a value cannot be replaced.
#[derive(Clone, Debug, thiserror::Error)]
pub enum EditError {
    /// The new text is not one JSON value.
    #[error("not JSON: {}", .0.cause)]
    Syntax(#[from] SyntaxError),
    /// The value is not written in the entry's own text.
    #[error("this value is not written in this entry, so it cannot be edited here")]
    Elsewhere,
}

impl Document {
    /// The value at `pointer` as JSON text to edit, if it is written in the entry's own text.
    pub fn editable(&self, pointer: &str) -> Result<String, EditError> {
        let value = self
            .tree
            .as_ref()
            .and_then(|tree| tree.at(pointer))
            .filter(|_| !matches!(self.home, Home::Elsewhere));
        value
            .map(|value| Style::as_written().write(value))
            .ok_or(EditError::Elsewhere)
    }
}

impl Entry {
    /// A copy in which the value at `pointer` in one of this entry's documents is the JSON text `new`.
    pub fn with_value(
        &self,
        document: &Document,
        pointer: &str,
        new: &str,
    ) -> Result<Self, EditError> {
        json::parse(new)?;
        let State::Read(Found { subject, .. }) = &self.0 else {
            return Err(EditError::Elsewhere);
        };
        let text = subject.source.text_at(&subject.item_pointer);
        let edited = match &document.home {
            Home::At(home) => splice(text, &[home, pointer].concat(), new),
            Home::HexAt(home) => edited_hex(subject.item.at(home), pointer, new)
                .and_then(|hex| splice(text, home, &hex)),
            Home::Elsewhere => None,
        };
        let source = Arc::new(
            subject
                .source
                .with_text(edited.ok_or(EditError::Elsewhere)?)?,
        );
        let shares_file = subject.is_line || !subject.item_pointer.is_empty();
        let mut found = discover::entries(&source, &source.root, String::new(), shares_file);
        let same = found
            .iter()
            .position(|entry| entry.subject.pointer == subject.pointer);
        Ok(Self(State::Read(found.swap_remove(same.unwrap_or(0)))))
    }
}

fn edited_hex(old: Option<&Json>, pointer: &str, new: &str) -> Option<String> {
    let payload = String::from_utf8(hex::decode(old?.as_str()?).ok()?).ok()?;
    Some(format!(
        "\"{}\"",
        hex::encode(splice(&payload, pointer, new)?)
    ))
}
