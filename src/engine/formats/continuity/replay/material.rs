//! Indexes the pieces of committed actions, by action and by digest.

use std::borrow::Cow;

use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::form::Digests;
use super::memo::Memo;
use super::piece::{ActionKey, Piece, PieceKind, Provenance};
use super::pieces::{FoundPiece, Pieces, object_digests};
use crate::engine::digest::Digest;
use crate::engine::formats::Recipe;
use crate::engine::json::{Json, Object};

/// Two different pieces of a kind already decide every check, so few more are kept for one action.
const MAX_OFFERS: usize = 8;
const MAX_ALIKE: usize = 2;
/// This many pieces are worth starting the other cores for.
const MANY_PIECES: usize = 4096;

/// Commitments, requests, bodies and submitted outputs, such as the issuer's ledgers hold.
#[derive(Clone, Debug, Default)]
pub struct Material {
    pieces: Vec<Piece>,
    /// Positions in `pieces`.
    by_digest: HashMap<(PieceKind, Digest), u32>,
    by_action: HashMap<ActionKey, Vec<Offer>>,
    /// The output that the user gave for whichever receipt is replayed.
    given_output: Option<Piece>,
    /// Documents in which any object may be a body. They are hashed only when one is not found.
    searchable: Vec<(Json, Option<Provenance>)>,
    objects: OnceLock<HashMap<Digest, (Json, usize)>>,
    pub(super) memo: Arc<Memo>,
}

#[derive(Clone, Copy, Debug)]
struct Offer {
    position: u32,
    is_in_fixture: bool,
}

impl Material {
    /// Adds the pieces of a document.
    pub fn add(&mut self, pieces: Pieces) {
        for document in pieces.searchable {
            self.searchable.push(document);
            self.objects.take();
        }
        for found in pieces.found {
            self.insert(found);
        }
    }

    /// Sets the output that was submitted for evaluation. It is offered to every receipt, so use it
    /// with one.
    pub fn set_submitted_output(&mut self, output: Json, origin: &str) {
        let provenance = Provenance {
            file: origin.into(),
            line: None,
        };
        self.given_output = Some(Piece::new(PieceKind::Output, &output, Some(&provenance)));
    }

    /// The digests of the bodies that requests name and that no piece has.
    pub fn missing_bodies(&self) -> MissingBodies {
        let lacked = |piece: &Piece| {
            let named = piece.link.filter(|_| piece.kind == PieceKind::Request);
            named.filter(|&digest| self.find(PieceKind::Body, digest).is_none())
        };
        if self.pieces.len() < MANY_PIECES {
            return MissingBodies(self.pieces.iter().filter_map(lacked).collect());
        }
        MissingBodies(self.pieces.par_iter().filter_map(lacked).collect())
    }

    pub(in crate::engine) fn of_fixture(
        value: &Json,
        fixture: &Object,
        recipes: &[Recipe],
    ) -> Self {
        let mut material = Self::default();
        material.add(Pieces::in_fixture(value, fixture, recipes));
        material
    }

    fn insert(&mut self, found: FoundPiece) {
        let piece = found.piece;
        let kind = piece.kind;
        let digests = piece.digests;
        let known = self.by_digest.get(&(kind, digests.issuer)).copied();
        let same = known.filter(|&position| self.pieces[position as usize].digests == digests);
        let position = same.unwrap_or(self.pieces.len() as u32);
        if same.is_none() {
            self.pieces.push(piece);
            self.index(kind, digests.issuer, position);
            if digests.usual() != digests.issuer {
                self.index(kind, digests.usual(), position);
            }
        }
        if let Some(action) = found.action {
            self.offer(
                action,
                Offer {
                    position,
                    is_in_fixture: found.is_in_fixture,
                },
            );
        }
    }

    fn index(&mut self, kind: PieceKind, digest: Digest, position: u32) {
        let kept = self.by_digest.entry((kind, digest)).or_insert(position);
        let preference = |position: u32| preference(&self.pieces[position as usize], digest);
        if preference(position) < preference(*kept) {
            *kept = position;
        }
    }

    fn offer(&mut self, action: ActionKey, offer: Offer) {
        let piece = &self.pieces[offer.position as usize];
        let offers = self.by_action.entry(action).or_default();
        let peers = offers
            .iter()
            .filter(|known| known.is_in_fixture == offer.is_in_fixture);
        let peers = peers.map(|known| &self.pieces[known.position as usize]);
        let peers =
            peers.filter(|known| known.kind == piece.kind && known.is_object == piece.is_object);
        let is_known = peers.clone().any(|known| known.digests == piece.digests);
        let alike = peers
            .clone()
            .filter(|known| known.digests.usual() == piece.digests.usual())
            .count();
        if !is_known && alike < MAX_ALIKE && peers.count() < MAX_OFFERS {
            offers.push(offer);
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.pieces.is_empty() && self.given_output.is_none() && self.searchable.is_empty()
    }

    pub(super) fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    pub(super) fn given_output(&self) -> Option<&Piece> {
        self.given_output.as_ref()
    }

    /// The pieces that are put forward for an action, each with whether it lies in a fixture.
    pub(super) fn offered_for(&self, action: ActionKey) -> impl Iterator<Item = (&Piece, bool)> {
        let offers = self.by_action.get(&action).into_iter().flatten();
        offers.map(|offer| (&self.pieces[offer.position as usize], offer.is_in_fixture))
    }

    pub(super) fn find(&self, kind: PieceKind, digest: Digest) -> Option<&Piece> {
        let position = self.by_digest.get(&(kind, digest))?;
        Some(&self.pieces[*position as usize])
    }

    /// Looks for a body among all the objects of the documents that were kept for that.
    pub(super) fn search_for_body(&self, digest: Digest) -> Option<Cow<'_, Piece>> {
        let objects = self.objects.get_or_init(|| {
            let mut objects = HashMap::default();
            for (number, (document, _)) in self.searchable.iter().enumerate() {
                for (digest, object) in object_digests(document) {
                    objects
                        .entry(digest)
                        .or_insert_with(|| (object.clone(), number));
                }
            }
            objects
        });
        let (object, number) = objects.get(&digest)?;
        let piece = Piece::new(PieceKind::Body, object, self.searchable[*number].1.as_ref());
        piece.digests.form_of(digest).map(|_| Cow::Owned(piece))
    }

    /// For each commitment, the digests by which a receipt could name it.
    pub(in crate::engine) fn commitments(&self) -> impl Iterator<Item = Digests> {
        let commitments = self
            .pieces
            .iter()
            .filter(|piece| piece.kind == PieceKind::Commitment);
        commitments.map(|piece| piece.digests)
    }
}

/// Of pieces with one digest, such as those with `1` and `1.0`, the lowest is used. So the order in
/// which they were read does not matter.
pub fn preference(piece: &Piece, digest: Digest) -> (bool, Digest) {
    (piece.digests.issuer != digest, piece.digests.issuer)
}

/// The bodies that material still lacks. One may lie about with no name, as a file of its own.
#[derive(Clone, Debug, Default)]
pub struct MissingBodies(HashSet<Digest>);

impl MissingBodies {
    /// Whether none is missing.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(in crate::engine) fn contains(&self, digest: Digest) -> bool {
        self.0.contains(&digest)
    }
}
