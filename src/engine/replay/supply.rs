//! All the material that one receipt can draw on.

use std::sync::Arc;

use super::Material;
use super::pieces::{ActionKey, Found, Kind, Piece};
use crate::engine::digest::{Digest, Digests};
use crate::engine::json::{Json, Path, Style};
use crate::engine::report::{Cover, Document, Home};

#[derive(Clone, Copy)]
pub struct Supply<'a> {
    /// A fixture's own material, all of which is offered for its receipt.
    pub own: Option<&'a Material>,
    /// The material in the fixtures and the wrapper around the receipt.
    pub around: &'a [Arc<Material>],
    /// The material that the user gave.
    pub given: &'a Material,
    /// The value in which `own` and `around` were found.
    pub item: &'a Json,
}

impl<'a> Supply<'a> {
    fn others(self) -> impl Iterator<Item = &'a Material> + Clone {
        self.around
            .iter()
            .map(|material| &**material)
            .chain([self.given])
    }

    pub(super) fn is_empty(self) -> bool {
        self.own.is_none() && self.around.is_empty() && self.given.is_empty()
    }

    /// The pieces of this kind that are put forward for the action. Each of them must hold.
    pub(super) fn offered(
        self,
        kind: Kind,
        action: ActionKey,
    ) -> impl Iterator<Item = &'a Arc<Piece>> + Clone {
        let own = self.own.into_iter().flat_map(Material::pieces);
        let named = self
            .others()
            .flat_map(move |material| material.offered_for(action, kind));
        self.given
            .given_output()
            .into_iter()
            .chain(own)
            .chain(named)
            .filter(move |piece| piece.kind == kind)
    }

    pub(super) fn find(self, kind: Kind, digest: Digest) -> Option<Arc<Piece>> {
        self.own
            .into_iter()
            .chain(self.others())
            .find_map(|material| material.find(kind, digest))
    }

    /// Shows a piece with the bytes whose digest is `linked_by` or, if there is none, its canonical bytes.
    pub(super) fn document(
        self,
        name: &'static str,
        piece: &Piece,
        linked_by: Option<Digest>,
        cover: Cover,
    ) -> Document {
        let (bytes_name, text) = match piece.digests.canonical {
            Some(canonical) if linked_by.is_none_or(|digest| digest == canonical) => {
                ("Canonical bytes", Style::default().write(&piece.value))
            }
            _ => (
                "Bytes, numbers as written",
                Digests::spelled_form(&piece.value),
            ),
        };
        let pointer = match &piece.found {
            Found::Beside(object, member) => self
                .item
                .pointer_to(object)
                .map(|at| member.map_or(at.clone(), |name| Path::join(&at, name))),
            Found::In(_) => None,
        };
        let home = pointer.map_or(Home::Elsewhere, Home::At);
        Document {
            cover,
            home,
            ..Document::plain(
                name,
                bytes_name,
                Some(piece.value.clone()),
                text.into_bytes(),
            )
        }
    }
}
