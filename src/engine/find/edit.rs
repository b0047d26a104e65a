//! What if a value were different? The edit goes into a copy of the text, which is then read like
//! any other.

use super::Entry;
use super::entry::EntryKind;
use super::search::entries_in;
use crate::engine::formats::{Context, Medium, Receipt, Setting, Source, Surroundings};
use crate::engine::json::{self, Json, Style, SyntaxError, replace_value};
use crate::engine::report::{Document, Home};

/// Why a value cannot be replaced.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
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
        let value = self.tree.as_ref().and_then(|tree| tree.at(pointer));
        match (value, &self.home) {
            (None, _) | (_, Home::Elsewhere) => Err(EditError::Elsewhere),
            (Some(value), _) => Ok(Style::as_written().write(value)),
        }
    }
}

impl Entry {
    /// A copy in which the value at `pointer` in one of this entry's documents is the JSON text
    /// `new`.
    pub fn with_value(
        &self,
        document: &Document,
        pointer: &str,
        new: &str,
        context: &Context,
    ) -> Result<Self, EditError> {
        json::parse(new)?;
        let receipt = self.kind.receipt().ok_or(EditError::Elsewhere)?;
        let old = &receipt.source;
        let text = edited_text(old, document, pointer, new).ok_or(EditError::Elsewhere)?;
        let file_size = old
            .file_size
            .map(|size| (size + text.len()).saturating_sub(old.text.len()));
        let source = Source::new(&text, json::parse(&text)?, file_size, old.encoding);

        let mut entries = entries_in(&source, "", Setting::whole(&context.recipes, Medium::Json));
        let is_at_the_same_place = |entry: &Self| {
            entry
                .kind
                .receipt()
                .is_some_and(|found| found.pointer == receipt.pointer)
        };
        let mut kind = match entries.iter().position(is_at_the_same_place) {
            Some(position) => entries.swap_remove(position).kind,
            None => EntryKind::NoReceipt(Receipt::whole(source.clone())),
        };
        if let Some(edited) = kind.receipt_mut() {
            let original = receipt
                .surroundings
                .as_ref()
                .map(|around| around.original.as_ref().unwrap_or(around).clone());
            edited.surroundings = Some(Surroundings::new(source.root.clone(), original));
        }
        Ok(Self {
            kind,
            pointer: self.pointer.clone(),
            line: self.line,
        })
    }
}

fn edited_text(source: &Source, document: &Document, pointer: &str, new: &str) -> Option<String> {
    match &document.home {
        Home::At(home) => replace_value(&source.text, &[home, pointer].concat(), new),
        Home::Encoded {
            pointer: home,
            encode,
        } => {
            let payload = replace_value(document.json_text()?, pointer, new)?;
            let encoded = encode(source.root.at(home)?.as_str()?, &payload);
            replace_value(
                &source.text,
                home,
                &Style::default().write(&Json::from(encoded.as_str())),
            )
        }
        Home::Elsewhere => None,
    }
}
