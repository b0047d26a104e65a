//! One piece of a committed action.

use std::fmt;
use std::sync::Arc;

use super::form::Digests;
use crate::engine::digest::Digest;
use crate::engine::json::{self, Json, Style};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PieceKind {
    Commitment,
    Request,
    Body,
    Output,
}

impl PieceKind {
    /// The member that holds the next piece's digest.
    pub fn link_member(self) -> Option<&'static str> {
        match self {
            Self::Commitment => Some("request_digest"),
            Self::Request => Some("body_digest"),
            Self::Body | Self::Output => None,
        }
    }
}

/// Where material was found. It prints as `actions.jsonl:88`.
#[derive(Clone, Debug, PartialEq)]
pub struct Provenance {
    /// The file's name.
    pub file: Arc<str>,
    /// The line in it.
    pub line: Option<u32>,
}

impl fmt::Display for Provenance {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.line {
            Some(line) => write!(formatter, "{}:{line}", self.file),
            None => formatter.write_str(&self.file),
        }
    }
}

#[derive(Clone, Debug)]
enum Content {
    /// It shares the tree of the entry that it lies in.
    Tree(Json),
    /// It comes from another file. Text takes a sixth of the memory that a tree does.
    Text(Box<str>, Provenance),
}

#[derive(Clone, Debug)]
pub struct Piece {
    pub kind: PieceKind,
    pub digests: Digests,
    /// The digest that it gives for the next piece.
    pub link: Option<Digest>,
    pub is_object: bool,
    content: Content,
}

impl Piece {
    pub fn new(kind: PieceKind, value: &Json, provenance: Option<&Provenance>) -> Self {
        let content = match provenance {
            Some(provenance) => Content::Text(
                Style::as_written().write(value).as_str().into(),
                provenance.clone(),
            ),
            None => Content::Tree(value.clone()),
        };
        let link = kind
            .link_member()
            .and_then(|name| Digest::parse(value.get(name)?.as_str()?));
        Self {
            kind,
            digests: Digests::of(value),
            link,
            is_object: value.as_object().is_some(),
            content,
        }
    }

    pub fn value(&self) -> Json {
        match &self.content {
            Content::Tree(value) => value.clone(),
            Content::Text(text, _) => json::parse(text).unwrap_or(Json::Null),
        }
    }

    /// It is none for a piece that lies in the entry itself.
    pub fn provenance(&self) -> Option<&Provenance> {
        match &self.content {
            Content::Tree(_) => None,
            Content::Text(_, provenance) => Some(provenance),
        }
    }

    /// Whether working on it again for each receipt that shares it could add up.
    pub fn is_large(&self) -> bool {
        const BYTES: usize = 4096;
        const VALUES: usize = 256;
        match &self.content {
            Content::Text(text, _) => text.len() > BYTES,
            Content::Tree(value) => {
                let count = std::cell::Cell::new(0);
                value.any(&|inner| {
                    count
                        .set(count.get() + 1 + inner.as_str().map_or(0, str::len) * VALUES / BYTES);
                    count.get() > VALUES
                })
            }
        }
    }
}

/// An `action_ref` at a fixed size. A malformed one is hashed twice, so that it cannot stand for
/// the commitment that it spells out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ActionKey(Digest);

impl ActionKey {
    pub fn of(action_ref: &str) -> Self {
        let malformed = || Digest::of(&Digest::of(action_ref.as_bytes()).0);
        Self(Digest::parse(action_ref).unwrap_or_else(malformed))
    }
}
