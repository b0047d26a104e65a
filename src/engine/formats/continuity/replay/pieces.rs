//! The pieces of committed actions that one document holds.

use std::sync::LazyLock;

use memchr::memmem::Finder;
use rayon::prelude::*;

use super::form::{Form, forms_could_differ};
use super::piece::{ActionKey, Piece, PieceKind, Provenance};
use super::search::{self, Sighting};
use crate::engine::digest::Digest;
use crate::engine::formats::{Class, Medium, Recipe, Setting, classify};
use crate::engine::json::{Json, Object};

/// Which objects can be a body that no member names.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reach {
    /// A whole value, or any object in a fixture.
    Examined,
    /// Any object, since the user gave it as material.
    Given,
}

/// A piece, with the action that it is offered for.
#[derive(Debug)]
pub(super) struct FoundPiece {
    pub piece: Piece,
    /// There is none if only its digest leads to it.
    pub action: Option<ActionKey>,
    pub is_in_fixture: bool,
}

fn hashed(sightings: Vec<Sighting>, provenance: Option<&Provenance>) -> Vec<FoundPiece> {
    let found = sightings.into_iter().map(|sighting| FoundPiece {
        piece: Piece::new(sighting.kind, &sighting.value, provenance),
        action: sighting.action,
        is_in_fixture: sighting.is_in_fixture,
    });
    found.collect()
}

/// The pieces in one document, with their digests. They can be found on any thread, and then added
/// to a [`Material`](super::Material).
#[derive(Debug, Default)]
pub struct Pieces {
    pub(super) found: Vec<FoundPiece>,
    /// Documents in which any object may turn out to be a body.
    pub(super) searchable: Vec<(Json, Option<Provenance>)>,
}

impl Pieces {
    /// Finds the pieces in a document, and keeps it in case one of its objects is a body. `origin`
    /// says where it came from, for reports.
    pub fn of(document: &Json, origin: &str) -> Self {
        let provenance = Provenance {
            file: origin.into(),
            line: None,
        };
        let pieces = Self::named(document, Some(&provenance), &[]);
        Self {
            searchable: vec![(document.clone(), Some(provenance))],
            ..pieces
        }
    }

    /// Takes over what was found in another value.
    pub fn append(&mut self, other: Self) {
        self.found.extend(other.found);
        self.searchable.extend(other.searchable);
    }

    /// Whether no piece was found.
    pub fn is_empty(&self) -> bool {
        self.found.is_empty()
    }

    /// Whether this text could hold a piece that is known by a name. It is far quicker than
    /// parsing.
    pub fn could_be_in(text: &[u8]) -> bool {
        static NAMES: LazyLock<[Finder; 3]> =
            LazyLock::new(|| ["request_body", "submitted_output", "ds.action_"].map(Finder::new));
        // A name could be written with `\u` escapes, of `.`, `_` or a letter.
        let escapes_a_name = |at: usize| {
            matches!(
                text[at + 4..],
                [b'2', b'e' | b'E', ..] | [b'5', b'f' | b'F', ..] | [b'6' | b'7', ..]
            )
        };
        NAMES.iter().any(|name| name.find(text).is_some())
            || memchr::memmem::find_iter(text, b"\\u00").any(escapes_a_name)
    }

    /// The pieces that are known by a name.
    pub(in crate::engine) fn named(
        document: &Json,
        provenance: Option<&Provenance>,
        recipes: &[Recipe],
    ) -> Self {
        Self {
            found: hashed(search::in_document(document, recipes), provenance),
            searchable: Vec::new(),
        }
    }

    /// Whether [`named`](Self::named) would find any.
    pub(in crate::engine) fn are_in(document: &Json, recipes: &[Recipe]) -> bool {
        !search::in_document(document, recipes).is_empty()
    }

    /// The pieces in a fixture, but not those of another fixture inside it.
    pub(super) fn in_fixture(value: &Json, fixture: &Object, recipes: &[Recipe]) -> Self {
        Self {
            found: hashed(search::in_fixture(value, fixture, recipes), None),
            searchable: vec![(value.clone(), None)],
        }
    }

    /// The objects in a document that have one of the `wanted` digests, as bodies.
    pub(in crate::engine) fn bodies(
        document: &Json,
        wanted: &dyn Fn(Digest) -> bool,
        reach: Reach,
        provenance: &Provenance,
        recipes: &[Recipe],
    ) -> Self {
        let mut pieces = Self::default();
        let mut take = |value: &Json| {
            let piece = Piece::new(PieceKind::Body, value, Some(provenance));
            if piece.digests.both().into_iter().any(wanted) {
                pieces.found.push(FoundPiece {
                    piece,
                    action: None,
                    is_in_fixture: false,
                });
            }
        };
        let setting = Setting::whole(recipes, Medium::Json);
        let holds_a_fixture =
            || document.any(&|inner| matches!(classify(inner, setting), Class::Bundle(_)));
        if reach == Reach::Given || holds_a_fixture() {
            for (digest, object) in object_digests(document) {
                if wanted(digest) {
                    take(object);
                }
            }
        } else if document.as_object().is_some() {
            take(document);
        }
        pieces
    }
}

/// Each object in a document, with its digest under each form. The document is written only once
/// for each form, however deep it is.
pub(super) fn object_digests(document: &Json) -> Vec<(Digest, &Json)> {
    let forms = if forms_could_differ(document) {
        &Form::BOTH[..]
    } else {
        &[Form::Canonical]
    };
    let mut digests = Vec::new();
    for form in forms {
        let (text, objects) = form.style().write_with_objects(document);
        let objects = objects.into_par_iter().with_min_len(16);
        digests.par_extend(
            objects.map(|(object, range)| (Digest::of(text[range].as_bytes()), object)),
        );
    }
    digests
}
