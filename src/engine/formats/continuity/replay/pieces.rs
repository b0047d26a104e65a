//! Finds the pieces of committed actions in a value, by what they are.

use std::sync::LazyLock;

use memchr::memmem::Finder;
use rayon::prelude::*;

use super::form::{Form, forms_could_differ};
use super::piece::{ActionKey, Kind, Piece, Provenance};
use crate::engine::digest::Digest;
use crate::engine::formats::continuity::fixture::{COMMITTED_MATERIAL, is_caller_spec, receipt_in};
use crate::engine::formats::{Class, MAX_STRING_DEPTH, Medium, Recipe, Setting, classify};
use crate::engine::json::{Json, Object};
use crate::engine::read::values_in_string;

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
pub(super) struct Found {
    pub piece: Piece,
    pub action: Option<ActionKey>,
    pub is_in_fixture: bool,
    /// Whether an object around it has decided which action it is for.
    is_placed: bool,
}

/// The pieces in one document, with their digests. They can be found on any thread, and then added
/// to a [`Material`](super::Material).
#[derive(Debug, Default)]
pub struct Pieces {
    pub(super) found: Vec<Found>,
    /// A document in which any object may turn out to be a body.
    pub(super) searchable: Option<(Json, Option<Provenance>)>,
}

/// The members that hold what a caller sent. It is data, even if it has a `signature`.
pub fn holds_data(name: &str) -> bool {
    kind_of_member(name).is_some()
}

fn kind_of_member(name: &str) -> Option<Kind> {
    match name {
        "request_body" => Some(Kind::Body),
        "submitted_output" => Some(Kind::Output),
        _ => None,
    }
}

fn kind_of_object(object: &Object) -> Option<Kind> {
    let kind = match object.text("schema_id")? {
        "ds.action_commitment.v0.1" => Kind::Commitment,
        "ds.action_request.v0.1" => Kind::Request,
        _ => return None,
    };
    object.has(kind.link_member()?).then_some(kind)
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
            searchable: Some((document.clone(), Some(provenance))),
            ..pieces
        }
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
        let mut search = Search {
            found: Vec::new(),
            provenance,
            enters_fixtures: true,
        };
        search.value(
            document,
            Surroundings::new(Setting::whole(recipes, Medium::Json)),
        );
        Self {
            found: search.found,
            searchable: None,
        }
    }

    /// Whether [`named`](Self::named) would find any.
    pub(in crate::engine) fn are_in(document: &Json, recipes: &[Recipe]) -> bool {
        !Self::named(document, None, recipes).is_empty()
    }

    /// The pieces in a fixture, but not those of another fixture inside it.
    pub(super) fn in_fixture(value: &Json, fixture: &Object, recipes: &[Recipe]) -> Self {
        let setting = Setting {
            bundle: Some(fixture),
            ..Setting::whole(recipes, Medium::Json)
        };
        let mut search = Search {
            found: Vec::new(),
            provenance: None,
            enters_fixtures: false,
        };
        search.object(value, fixture, Surroundings::new(setting));
        Self {
            found: search.found,
            searchable: Some((value.clone(), None)),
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
            let piece = Piece::new(Kind::Body, value, Some(provenance));
            if piece.digests.both().into_iter().any(wanted) {
                pieces.found.push(Found {
                    piece,
                    action: None,
                    is_in_fixture: false,
                    is_placed: true,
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

/// The actions that the receipts in a value name.
#[derive(Clone, Copy, PartialEq)]
enum Named {
    Nothing,
    One(ActionKey),
    Several,
}

impl Named {
    fn by(receipt: Option<&Object>) -> Self {
        let action = receipt.and_then(|receipt| receipt.text("action_ref"));
        action.map_or(Self::Nothing, |action| Self::One(ActionKey::of(action)))
    }

    fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Nothing, named) | (named, Self::Nothing) => named,
            _ if self == other => self,
            _ => Self::Several,
        }
    }
}

#[derive(Clone, Copy)]
struct Surroundings<'a> {
    setting: Setting<'a>,
    is_committed_material: bool,
    string_depth: u8,
}

impl<'a> Surroundings<'a> {
    fn new(setting: Setting<'a>) -> Self {
        Self {
            setting,
            is_committed_material: false,
            string_depth: 0,
        }
    }

    fn child(self, name: Option<&'a str>) -> Self {
        let is_committed_material = self.is_committed_material || name == Some(COMMITTED_MATERIAL);
        Self {
            setting: self.setting.known_formats().child(name),
            is_committed_material,
            ..self
        }
    }
}

struct Search<'a> {
    found: Vec<Found>,
    provenance: Option<&'a Provenance>,
    enters_fixtures: bool,
}

impl Search<'_> {
    fn value(&mut self, value: &Json, around: Surroundings) -> Named {
        match value {
            Json::Object(object) => self.classified(value, object, around),
            Json::Array(elements) => self.each(elements, around.child(None)),
            Json::String(text) if around.string_depth < MAX_STRING_DEPTH => {
                let setting = Setting {
                    medium: Medium::Text,
                    ..around.setting
                };
                let inside = Surroundings {
                    setting,
                    string_depth: around.string_depth + 1,
                    ..around
                };
                self.each(&values_in_string(text), inside)
            }
            _ => Named::Nothing,
        }
    }

    fn each(&mut self, values: &[Json], around: Surroundings) -> Named {
        let mut named = Named::Nothing;
        for value in values {
            named = named.and(self.value(value, around));
        }
        named
    }

    fn classified(&mut self, value: &Json, object: &Object, around: Surroundings) -> Named {
        match classify(value, around.setting.known_formats()) {
            Class::PartOfBundle => Named::by(Some(object)),
            Class::Receipt(handler) => {
                for pointer in handler.unsigned_parts(value, around.setting.recipes) {
                    if let Some(part) = value.at(&pointer) {
                        self.value(part, around.child(Some("")));
                    }
                }
                Named::by(Some(object))
            }
            Class::Bundle(_) => {
                if self.enters_fixtures {
                    self.fixture(value, object, around);
                }
                Named::by(receipt_in(object))
            }
            Class::Unsupported | Class::Wrapper => self.object(value, object, around),
        }
    }

    fn fixture(&mut self, value: &Json, fixture: &Object, around: Surroundings) {
        let first = self.found.len();
        let setting = Setting {
            bundle: Some(fixture),
            ..around.setting
        };
        self.object(value, fixture, Surroundings { setting, ..around });
        for found in &mut self.found[first..] {
            found.is_in_fixture = true;
            found.is_placed = true;
        }
    }

    fn object(&mut self, value: &Json, object: &Object, around: Surroundings) -> Named {
        if !around.is_committed_material && is_caller_spec(object, around.setting.recipes) {
            return Named::Nothing;
        }
        let first = self.found.len();
        let mut named = Named::Nothing;
        // Nothing inside a piece is another piece: an output cannot bring its own body.
        if let Some(kind) = kind_of_object(object) {
            self.push(kind, value);
        } else {
            for (name, child) in object.members() {
                match kind_of_member(name) {
                    Some(_) if child.is_null() => {}
                    Some(kind) => self.push(kind, child),
                    None => named = named.and(self.value(child, around.child(Some(name)))),
                }
            }
        }
        self.place(first, object, named);
        named
    }

    fn push(&mut self, kind: Kind, value: &Json) {
        let piece = Piece::new(kind, value, self.provenance);
        self.found.push(Found {
            piece,
            action: None,
            is_in_fixture: false,
            is_placed: false,
        });
    }

    /// A piece is for the action of the nearest object around it that has an `action_ref`. No
    /// digest leads to an output, so it is also for the one action that the receipts beside it name.
    fn place(&mut self, first: usize, object: &Object, receipts: Named) {
        if first == self.found.len() {
            return;
        }
        let own = object.text("action_ref").map(ActionKey::of);
        for found in self.found[first..]
            .iter_mut()
            .filter(|found| !found.is_placed)
        {
            found.action = own;
            found.is_placed = own.is_some();
            if own.is_none() && found.piece.kind == Kind::Output {
                found.is_placed = receipts != Named::Nothing;
                if let Named::One(action) = receipts {
                    found.action = Some(action);
                }
            }
        }
    }
}
