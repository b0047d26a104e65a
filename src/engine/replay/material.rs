//! Indexes the pieces of committed actions, by action and by digest.

use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet};

use super::pieces::{ActionKey, Found, Kind, Piece, Pieces};
use crate::engine::digest::{Digest, Digests};
use crate::engine::json::{Json, Object};

/// Commitments, requests, bodies and submitted outputs, such as the issuer's ledgers hold.
#[derive(Clone, Debug, Default)]
pub struct Material {
    pieces: Vec<Arc<Piece>>,
    /// The pieces in objects that name an action. A piece is kept once for each action.
    by_action: HashMap<(ActionKey, Kind), Vec<Arc<Piece>>>,
    seen: HashSet<(Option<ActionKey>, Kind, Digests)>,
    by_digest: HashMap<(Kind, Digest), Arc<Piece>>,
    objects: Vec<(Object, Option<Arc<str>>)>,
    /// Positions in `objects`. They are hashed only when a body is not found by name.
    objects_by_digest: OnceLock<HashMap<Digest, usize>>,
    /// The output that the user gave for whichever receipt is replayed.
    given_output: Option<Arc<Piece>>,
}

impl Material {
    /// Adds the pieces of a document.
    pub fn add(
        &mut self,
        Pieces {
            named,
            objects,
            given,
        }: Pieces,
    ) {
        self.objects_by_digest.take();
        self.objects
            .extend(objects.into_iter().map(|object| (object, given.clone())));
        named
            .into_iter()
            .for_each(|(action, piece)| self.insert(action, piece));
    }

    /// Sets the output that was submitted for evaluation. It is offered to every receipt, so use it with one.
    pub fn set_submitted_output(&mut self, output: Json, given: &str) {
        self.given_output =
            (!output.is_null()).then(|| Piece::new(Kind::Output, output, Found::In(given.into())));
    }

    /// The pieces in a fixture or a wrapper, leaving out the objects in it that keep their contents to themselves.
    pub(crate) fn within(container: &Json, is_foreign: &dyn Fn(&Object) -> bool) -> Self {
        let mut material = Self::default();
        material.add(Pieces::find(container, None, is_foreign));
        material
    }

    fn insert(&mut self, action: Option<ActionKey>, piece: Arc<Piece>) {
        if !self.seen.insert((action, piece.kind, piece.digests)) {
            return;
        }
        if piece.kind != Kind::Output {
            for digest in piece.digests.both() {
                self.by_digest
                    .entry((piece.kind, digest))
                    .or_insert_with(|| piece.clone());
            }
        }
        if let Some(action) = action {
            self.by_action
                .entry((action, piece.kind))
                .or_default()
                .push(piece.clone());
        }
        self.pieces.push(piece);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.objects.is_empty() && self.given_output.is_none()
    }

    pub(super) fn pieces(&self) -> &[Arc<Piece>] {
        &self.pieces
    }

    pub(super) fn offered_for(&self, action: ActionKey, kind: Kind) -> &[Arc<Piece>] {
        self.by_action
            .get(&(action, kind))
            .map_or(&[], Vec::as_slice)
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
            let digests = self
                .objects
                .iter()
                .map(|(object, _)| Digests::of(&Json::Object(object.clone())).both());
            digests
                .enumerate()
                .flat_map(|(position, both)| both.map(|digest| (digest, position)))
                .collect()
        });
        let (object, given) = &self.objects[*index.get(&digest)?];
        let found = given
            .clone()
            .map_or(Found::Beside(object.clone(), None), Found::In);
        Some(Piece::new(Kind::Body, Json::Object(object.clone()), found))
    }

    /// For each commitment, the two digests by which a receipt could name it.
    pub(crate) fn commitments(&self) -> impl Iterator<Item = [Digest; 2]> {
        self.pieces
            .iter()
            .filter(|piece| piece.kind == Kind::Commitment)
            .map(|piece| piece.digests.both())
    }
}
