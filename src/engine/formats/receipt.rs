//! A receipt in its surroundings, as a format's checks see it.

use std::sync::{Arc, OnceLock};

use super::Material;
use crate::engine::json::{Json, Object, Path, Span, Style};
use crate::engine::report::{Document, FILE, Home};

/// One JSON value with its text. It is a report's `File` document.
#[derive(Debug)]
pub struct Source {
    pub text: String,
    pub root: Json,
    /// The pointer to a member whose name its object has twice.
    pub repeated: Option<String>,
    /// The file's size, if this value is all that the file holds.
    pub file_size: Option<usize>,
    /// The name of the file's encoding.
    pub encoding: &'static str,
    spans: OnceLock<Span>,
}

impl Source {
    pub fn new(
        text: &str,
        root: Json,
        file_size: Option<usize>,
        encoding: &'static str,
    ) -> Arc<Self> {
        Arc::new(Self {
            text: text.to_owned(),
            repeated: root.repeated_member(),
            root,
            file_size,
            encoding,
            spans: OnceLock::new(),
        })
    }

    /// A token that stood in text, as the JSON string that it would be elsewhere.
    pub fn of_token(token: Json) -> Arc<Self> {
        Self::new(&Style::default().write(&token), token, None, "UTF-8")
    }

    /// The text of the value at `pointer`.
    pub fn text_at(&self, pointer: &str) -> &str {
        if pointer.is_empty() {
            return &self.text;
        }
        let spans = self.spans.get_or_init(|| Span::of(&self.text));
        spans
            .at(&self.root, pointer)
            .map_or("", |span| &self.text[span.value.clone()])
    }

    pub fn is_utf8(&self) -> bool {
        self.encoding == "UTF-8"
    }
}

/// An object around a receipt.
#[derive(Debug)]
pub struct Enclosure {
    pub object: Object,
    /// It is not the receipt's own if the receipt lies in a string.
    pub source: Arc<Source>,
    pub pointer: String,
    pub holds_different_receipts: bool,
}

/// The whole value that a receipt was found in.
#[derive(Debug)]
pub struct Surroundings {
    pub root: Json,
    /// The material in it, once a receipt has asked for that.
    pub(super) material: OnceLock<Material>,
    /// After a what-if, the surroundings as the file has them.
    pub original: Option<Arc<Surroundings>>,
}

impl Surroundings {
    pub fn new(root: Json, original: Option<Arc<Self>>) -> Arc<Self> {
        Arc::new(Self {
            root,
            material: OnceLock::new(),
            original,
        })
    }
}

#[derive(Clone, Debug)]
pub struct Receipt {
    pub source: Arc<Source>,
    pub value: Json,
    /// Its place in the source.
    pub pointer: String,
    /// The place of a repeated name that makes it ambiguous.
    pub repeated: Option<Arc<str>>,
    /// The nearest object around it, then those further out that repeat one of its members.
    pub enclosures: Vec<Arc<Enclosure>>,
    /// There are none if it stands alone.
    pub surroundings: Option<Arc<Surroundings>>,
}

impl Receipt {
    /// A receipt that is all of its source.
    pub fn whole(source: Arc<Source>) -> Self {
        let value = source.root.clone();
        Self::at(source, value, String::new())
    }

    pub fn at(source: Arc<Source>, value: Json, pointer: String) -> Self {
        Self {
            source,
            value,
            pointer,
            repeated: None,
            enclosures: Vec::new(),
            surroundings: None,
        }
    }

    /// The place in the source of one of its members.
    pub fn member(&self, name: &str) -> String {
        Path::join(&self.pointer, name)
    }

    /// Its size in bytes: its file's, or its own when it shares the file.
    pub fn size(&self) -> usize {
        match self.source.file_size {
            Some(size) if self.pointer.is_empty() => size,
            _ => self.source.text_at(&self.pointer).len(),
        }
    }

    pub fn file_document(&self) -> Document {
        let source = &self.source;
        let bytes_name = if source.is_utf8() {
            "File bytes"
        } else {
            "File as UTF-8"
        };
        let bytes = source.text.clone().into_bytes();
        Document {
            home: Home::At(String::new()),
            ..Document::plain(FILE, bytes_name, Some(source.root.clone()), bytes)
        }
    }
}
