//! Finds the pieces of committed actions by what they are.

use std::sync::Arc;

use crate::engine::digest::{Digest, Digests};
use crate::engine::json::{Json, Object};

/// The member in which a fixture holds its receipt.
pub const FIXTURE_RECEIPT: &str = "continuity_evaluation_receipt";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Commitment,
    Request,
    Body,
    Output,
}

#[derive(Debug)]
pub struct Piece {
    pub kind: Kind,
    pub value: Json,
    pub digests: Digests,
    pub found: Found,
}

impl Piece {
    pub fn new(kind: Kind, value: Json, found: Found) -> Arc<Self> {
        Arc::new(Self {
            kind,
            digests: Digests::of(&value),
            value,
            found,
        })
    }
}

/// An `action_ref` at a fixed size, however long a malformed one is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ActionKey {
    Digest(Digest),
    Malformed(Digest),
}

impl ActionKey {
    pub fn of(action_ref: &str) -> Self {
        Digest::parse(action_ref).map_or_else(
            || Self::Malformed(Digest::of(action_ref.as_bytes())),
            Self::Digest,
        )
    }
}

/// Where a piece was found.
#[derive(Clone, Debug)]
pub enum Found {
    /// In the entry's own document: this object, or its member of this name.
    Beside(Object, Option<&'static str>),
    /// In the file that the user gave under this name.
    In(Arc<str>),
}

/// An object that puts a spec of its own beside an action and an output. The issuer refuses it.
pub fn is_caller_spec(object: &Object) -> bool {
    ["action_ref", "submitted_output", "acceptance_spec"]
        .iter()
        .all(|name| object.has(name))
}

/// The pieces in one document, with their digests. They can be found on any thread, and then added to a
/// [`Material`](super::Material).
#[derive(Debug, Default)]
pub struct Pieces {
    /// Each with the action that an object around it names.
    pub(super) named: Vec<(Option<ActionKey>, Arc<Piece>)>,
    /// Any object may turn out to be a body.
    pub(super) objects: Vec<Object>,
    pub(super) given: Option<Arc<str>>,
}

/// What a walk knows of the objects around a value.
#[derive(Clone, Copy)]
struct Walk<'a> {
    action: Option<ActionKey>,
    /// Inside a piece, nothing is another piece: an output cannot bring its own body.
    in_piece: bool,
    in_committed_material: bool,
    is_foreign: &'a dyn Fn(&Object) -> bool,
}

impl Pieces {
    /// Finds the pieces in a document. `given` says where it came from, for reports.
    pub fn of(document: &Json, given: &str) -> Self {
        Self::find(document, Some(given.into()), &|_| false)
    }

    pub(super) fn find(
        document: &Json,
        given: Option<Arc<str>>,
        is_foreign: &dyn Fn(&Object) -> bool,
    ) -> Self {
        let mut pieces = Self {
            given,
            ..Self::default()
        };
        pieces.walk(
            document,
            Walk {
                action: None,
                in_piece: false,
                in_committed_material: false,
                is_foreign,
            },
        );
        pieces
    }

    fn walk<'a>(&mut self, value: &'a Json, mut walk: Walk<'a>) {
        let Json::Object(object) = value else {
            return value
                .children()
                .for_each(|(_, element)| self.walk(element, walk));
        };
        if (walk.is_foreign)(object)
            || (is_caller_spec(object) && !walk.in_committed_material && !walk.in_piece)
        {
            return;
        }
        self.objects.push(object.clone());
        if !walk.in_piece {
            let of_receipt = || object.get(FIXTURE_RECEIPT)?.get("action_ref")?.as_str();
            walk.action = object
                .text("action_ref")
                .or_else(of_receipt)
                .map(ActionKey::of)
                .or(walk.action);
            if let Some(kind) = schema_kind(object) {
                self.push(walk, kind, value, Found::Beside(object.clone(), None));
                walk.in_piece = true;
            }
        }
        for (name, child) in object.members() {
            let named = member_kind(name).filter(|_| !walk.in_piece && !child.is_null());
            if let Some((kind, member)) = named {
                self.push(
                    walk,
                    kind,
                    child,
                    Found::Beside(object.clone(), Some(member)),
                );
            }
            let in_committed_material =
                walk.in_committed_material || name == "committed_action_material";
            self.walk(
                child,
                Walk {
                    in_piece: walk.in_piece || named.is_some(),
                    in_committed_material,
                    ..walk
                },
            );
        }
    }

    fn push(&mut self, walk: Walk, kind: Kind, value: &Json, beside: Found) {
        let found = self.given.clone().map_or(beside, Found::In);
        self.named
            .push((walk.action, Piece::new(kind, value.clone(), found)));
    }
}

fn schema_kind(object: &Object) -> Option<Kind> {
    match object.text("schema_id")? {
        "ds.action_commitment.v0.1" if object.has("request_digest") => Some(Kind::Commitment),
        "ds.action_request.v0.1" if object.has("body_digest") => Some(Kind::Request),
        _ => None,
    }
}

fn member_kind(name: &str) -> Option<(Kind, &'static str)> {
    [
        (Kind::Body, "request_body"),
        (Kind::Output, "submitted_output"),
    ]
    .into_iter()
    .find(|(_, member)| *member == name)
}
