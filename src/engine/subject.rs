//! An entry in its surroundings, as the checks see it.

use std::sync::Arc;

use super::context::Context;
use super::json::{Json, Object, Path};
use super::replay::{Material, Supply};
use super::report::{Document, FILE, Home};
use super::source::Source;

#[derive(Clone, Debug)]
pub struct Subject {
    pub source: Arc<Source>,
    /// The document, or the element of a top-level array, that holds the entry. It is the report's `File` document.
    pub item: Json,
    pub item_pointer: String,
    /// The entry's place in `item`.
    pub pointer: String,
    /// Whether the source is a line of a ledger.
    pub is_line: bool,
    /// The place in `item` of a repeated name that makes this entry ambiguous.
    pub repeated: Option<Arc<str>>,
    pub enclosing: Option<Arc<Enclosing>>,
    /// The pieces in the nearest fixture around the entry, then those in the wrapper.
    pub material: Vec<Arc<Material>>,
}

/// The nearest object around a receipt.
#[derive(Debug)]
pub struct Enclosing {
    pub object: Object,
    pub pointer: String,
    /// How many receipts it holds, at any depth.
    pub receipts: usize,
}

impl Subject {
    /// The entry's place in its source.
    pub fn absolute_pointer(&self) -> String {
        [&*self.item_pointer, &self.pointer].concat()
    }

    /// The place in `item` of one of the entry's members.
    pub fn member(&self, name: &str) -> String {
        Path::join(&self.pointer, name)
    }

    /// The entry's size in bytes: its file's, or its own when it shares the file.
    pub fn size(&self) -> usize {
        match self.absolute_pointer().as_str() {
            "" if self.is_line => self.source.text.trim_ascii().len(),
            "" => self.source.size,
            pointer => self.source.text_at(pointer).len(),
        }
    }

    /// The material that the entry can draw on. `own` is a fixture's.
    pub fn supply<'a>(&'a self, context: &'a Context, own: Option<&'a Material>) -> Supply<'a> {
        Supply {
            own,
            around: &self.material,
            given: &context.material,
            item: &self.item,
        }
    }

    pub fn file_document(&self) -> Document {
        let text = self.source.text_at(&self.item_pointer);
        let bytes_name = if self.source.encoding == encoding_rs::UTF_8 {
            "File bytes"
        } else {
            "File as UTF-8"
        };
        Document {
            home: Home::At(String::new()),
            ..Document::plain(FILE, bytes_name, Some(self.item.clone()), text.into())
        }
    }
}
