//! All the material that one receipt can draw on.

use std::borrow::Cow;

use super::form::Form;
use super::material::preference;
use super::memo::Memo;
use super::piece::{ActionKey, Piece, PieceKind};
use super::{Material, Pieces};
use crate::engine::digest::Digest;
use crate::engine::formats::{Context, Receipt, Recipe, Surroundings};
use crate::engine::json::{Json, Path};
use crate::engine::report::{Cover, Document, Home};

pub struct Supply<'a> {
    receipt: &'a Receipt,
    /// A fixture's own material, all of which is offered for its receipt.
    own: Option<&'a Material>,
    /// The material in the value that the receipt was found in.
    nearby: Option<&'a Material>,
    /// The material of the whole run.
    given: &'a Material,
    /// After a what-if, the nearby material as the file has it. The run's material has that too,
    /// and it must not contradict the edit.
    replaced: Option<&'a Material>,
}

fn material_in<'a>(surroundings: &'a Surroundings, recipes: &[Recipe]) -> &'a Material {
    surroundings.material.get_or_init(|| {
        let mut material = Material::default();
        material.add(Pieces::named(&surroundings.root, None, recipes));
        material
    })
}

impl<'a> Supply<'a> {
    pub fn around(receipt: &'a Receipt, context: &'a Context) -> Self {
        let surroundings = receipt.surroundings.as_deref();
        let original = surroundings.and_then(|surroundings| surroundings.original.as_deref());
        let is_the_receipt = |around: &Surroundings| {
            around
                .root
                .as_object()
                .zip(receipt.value.as_object())
                .is_some_and(|(root, own)| root.is(own))
        };
        let is_alone = surroundings.is_some_and(is_the_receipt);
        Self {
            receipt,
            own: None,
            nearby: surroundings
                .filter(|_| !is_alone)
                .map(|around| material_in(around, &context.recipes)),
            given: &context.material,
            replaced: original.map(|original| material_in(original, &context.recipes)),
        }
    }

    pub fn for_fixture(fixture: &'a Receipt, own: &'a Material, context: &'a Context) -> Self {
        Self {
            own: Some(own),
            ..Self::around(fixture, context)
        }
    }

    fn materials(&self) -> impl Iterator<Item = &'a Material> {
        self.own.into_iter().chain(self.nearby).chain([self.given])
    }

    pub(super) fn is_empty(&self) -> bool {
        self.materials().all(Material::is_empty)
    }

    pub(super) fn memo(&self) -> &Memo {
        &self.given.memo
    }

    fn is_replaced(&self, piece: &Piece) -> bool {
        let is_from_a_file = piece.provenance().is_some();
        is_from_a_file
            && self
                .replaced
                .is_some_and(|replaced| replaced.find(piece.kind, piece.digests.issuer).is_some())
    }

    /// The pieces that are put forward for an action. Each of them must hold. A fixture takes none
    /// from another fixture, which may be a test of what happens when one is wrong.
    pub(super) fn offered(&self, action: ActionKey) -> Vec<&'a Piece> {
        let mut offered: Vec<_> = self.given.given_output().into_iter().collect();
        offered.extend(self.own.into_iter().flat_map(Material::pieces));
        for material in self.nearby.into_iter().chain([self.given]) {
            for (piece, is_in_fixture) in material.offered_for(action) {
                let is_another_fixtures = is_in_fixture && self.own.is_some();
                if !is_another_fixtures && !self.is_replaced(piece) {
                    offered.push(piece);
                }
            }
        }
        offered
    }

    /// The piece with this digest. It is mostly among those `offered`, and none is preferred to
    /// one that has the digest in the issuer's form.
    pub(super) fn find(
        &self,
        kind: PieceKind,
        digest: Digest,
        offered: &[&'a Piece],
    ) -> Option<Cow<'a, Piece>> {
        let is_it = |piece: &&&Piece| piece.kind == kind && piece.digests.issuer == digest;
        if let Some(piece) = offered.iter().find(is_it) {
            return Some(Cow::Borrowed(piece));
        }
        let named = self
            .materials()
            .filter_map(|material| material.find(kind, digest));
        match named.min_by_key(|piece| preference(piece, digest)) {
            Some(piece) => Some(Cow::Borrowed(piece)),
            None if kind == PieceKind::Body => self
                .materials()
                .find_map(|material| material.search_for_body(digest)),
            None => None,
        }
    }

    /// Shows a piece with its bytes in one form.
    pub(super) fn document(
        &self,
        name: &'static str,
        piece: &Piece,
        form: Option<Form>,
        cover: Cover,
    ) -> Document {
        let usual = if piece.digests.canonical.is_some() {
            Form::Canonical
        } else {
            Form::Issuer
        };
        let form = form.unwrap_or(usual);
        let bytes_name = match form {
            Form::Canonical => "Canonical bytes",
            Form::Issuer => "Bytes as the issuer writes them",
        };
        let value = piece.value();
        let bytes = form.style().write(&value).into_bytes();
        let home = self
            .pointer_to(piece, &value)
            .map_or(Home::Elsewhere, Home::At);
        Document {
            cover,
            home,
            ..Document::plain(name, bytes_name, Some(value), bytes)
        }
    }

    /// Where a piece lies in the receipt's own source, if it does.
    fn pointer_to(&self, piece: &Piece, value: &Json) -> Option<String> {
        if piece.provenance().is_some() {
            return None;
        }
        let is_it = |path: &Path, candidate: &Json| match (candidate, value) {
            (Json::Object(candidate), Json::Object(wanted)) => candidate.is(wanted),
            _ => path.name().is_some_and(super::holds_data) && candidate == value,
        };
        self.receipt.source.root.pointer_to(is_it)
    }
}
