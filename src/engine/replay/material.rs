//! Finds the pieces of committed actions by what they are, and indexes them.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use crate::engine::digest::{Digest, Digests};
use crate::engine::json::{Json, Object, Text};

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
    ["action_ref", "submitted_output", "acceptance_spec"].iter().all(|name| object.has(name))
}

/// Commitments, requests, bodies and submitted outputs, such as the issuer's ledgers hold.
#[derive(Clone, Debug, Default)]
pub struct Material {
    pieces: Vec<Arc<Piece>>,
    /// The pieces in objects that name an action. A piece is kept once for each action.
    by_action: HashMap<Text, Vec<Arc<Piece>>>,
    seen: HashSet<(Option<Text>, Kind, Digests)>,
    by_digest: HashMap<(Kind, Digest), Arc<Piece>>,
    /// Any object may turn out to be a body.
    objects: Vec<(Object, Option<Arc<str>>)>,
    /// Positions in `objects`. They are hashed only when a body is not found by name.
    objects_by_digest: OnceLock<HashMap<Digest, usize>>,
    /// The output that the user gave for whichever receipt is replayed.
    given_output: Option<Arc<Piece>>,
}

/// What a walk knows of the objects around a value.
#[derive(Clone, Copy)]
struct Walk<'a> {
    action: Option<&'a str>,
    given: Option<&'a Arc<str>>,
    /// Inside a piece, nothing is another piece: an output cannot bring its own body.
    in_piece: bool,
    in_committed_material: bool,
    is_foreign: &'a dyn Fn(&Object) -> bool,
}

impl Material {
    /// Adds the pieces in a document. `given` says where it came from, for reports.
    pub fn add(&mut self, document: &Json, given: &str) {
        self.objects_by_digest.take();
        self.walk(document, Walk::new(Some(&given.into()), &|_| false));
    }

    /// Sets the output that was submitted for evaluation. It is offered to every receipt, so use it with one.
    pub fn set_submitted_output(&mut self, output: Json, given: &str) {
        let found = Found::In(given.into());
        self.given_output = (!output.is_null()).then(|| Arc::new(Piece::new(Kind::Output, output, found)));
    }

    /// The pieces in a fixture or a wrapper, leaving out the objects in it that keep their contents to themselves.
    pub(crate) fn within(container: &Json, is_foreign: &dyn Fn(&Object) -> bool) -> Self {
        let mut material = Self::default();
        material.walk(container, Walk::new(None, is_foreign));
        material
    }

    fn walk<'a>(&mut self, value: &'a Json, mut walk: Walk<'a>) {
        let Json::Object(object) = value else {
            return value.children().for_each(|(_, element)| self.walk(element, walk));
        };
        if (walk.is_foreign)(object) || (is_caller_spec(object) && !walk.in_committed_material && !walk.in_piece) {
            return;
        }
        self.objects.push((object.clone(), walk.given.cloned()));
        let given = walk.given;
        let found = |member| given.map_or(Found::Beside(object.clone(), member), |given| Found::In(given.clone()));
        if !walk.in_piece {
            let of_receipt = || object.get(FIXTURE_RECEIPT)?.get("action_ref")?.as_str();
            walk.action = object.text("action_ref").or_else(of_receipt).or(walk.action);
            if let Some(kind) = schema_kind(object) {
                self.insert(Piece::new(kind, value.clone(), found(None)), walk.action);
                walk.in_piece = true;
            }
        }
        for (name, child) in object.members() {
            let named = member_kind(name).filter(|_| !walk.in_piece && !child.is_null());
            if let Some((kind, member)) = named {
                self.insert(Piece::new(kind, child.clone(), found(Some(member))), walk.action);
            }
            let in_committed_material = walk.in_committed_material || name == "committed_action_material";
            self.walk(child, Walk { in_piece: walk.in_piece || named.is_some(), in_committed_material, ..walk });
        }
    }

    fn insert(&mut self, piece: Piece, action: Option<&str>) {
        if !self.seen.insert((action.map(Text::new), piece.kind, piece.digests)) {
            return;
        }
        let piece = Arc::new(piece);
        if piece.kind != Kind::Output {
            for digest in piece.digests.both() {
                self.by_digest.entry((piece.kind, digest)).or_insert_with(|| piece.clone());
            }
        }
        if let Some(action) = action {
            self.by_action.entry(action.into()).or_default().push(piece.clone());
        }
        self.pieces.push(piece);
    }

    pub(super) fn pieces(&self) -> &[Arc<Piece>] {
        &self.pieces
    }

    pub(super) fn offered_for(&self, action: &str) -> &[Arc<Piece>] {
        self.by_action.get(action).map_or(&[], Vec::as_slice)
    }

    pub(super) fn given_output(&self) -> Option<&Arc<Piece>> {
        self.given_output.as_ref()
    }

    pub(super) fn find(&self, kind: Kind, digest: Digest) -> Option<Arc<Piece>> {
        match self.by_digest.get(&(kind, digest)) {
            None if kind == Kind::Body => self.find_object(digest),
            found => found.cloned(),
        }
    }

    fn find_object(&self, digest: Digest) -> Option<Arc<Piece>> {
        let index = self.objects_by_digest.get_or_init(|| {
            let objects = self.objects.iter().enumerate();
            objects
                .flat_map(|(position, (object, _))| {
                    Digests::of(&Json::Object(object.clone())).both().map(|digest| (digest, position))
                })
                .collect()
        });
        let (object, given) = &self.objects[*index.get(&digest)?];
        let found = given.clone().map_or(Found::Beside(object.clone(), None), Found::In);
        Some(Arc::new(Piece::new(Kind::Body, Json::Object(object.clone()), found)))
    }

    /// For each commitment, the two digests by which a receipt could name it.
    pub(crate) fn commitments(&self) -> impl Iterator<Item = [Digest; 2]> {
        self.pieces.iter().filter(|piece| piece.kind == Kind::Commitment).map(|piece| piece.digests.both())
    }
}

impl Piece {
    fn new(kind: Kind, value: Json, found: Found) -> Self {
        Self { kind, digests: Digests::of(&value), value, found }
    }
}

impl<'a> Walk<'a> {
    fn new(given: Option<&'a Arc<str>>, is_foreign: &'a dyn Fn(&Object) -> bool) -> Self {
        Self { action: None, given, in_piece: false, in_committed_material: false, is_foreign }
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
    [(Kind::Body, "request_body"), (Kind::Output, "submitted_output")].into_iter().find(|(_, member)| *member == name)
}
