//! An action's material, for people to read and search.

use super::Material;
use super::piece::{ActionKey, Piece, PieceKind, Provenance};
use crate::engine::digest::Digest;
use crate::engine::json::Json;
use crate::engine::report::Outcome;

/// One piece of the material behind a subject.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Exhibit {
    /// One word for what it is.
    pub title: &'static str,
    /// A line on what it holds.
    pub summary: String,
    /// `Pass` if digests lead to it from the subject, `Fail` if they should and do not, and
    /// `Skipped` if nothing could vouch for it.
    pub outcome: Outcome,
    /// Where it was found.
    pub provenance: Option<Provenance>,
    /// The piece itself.
    pub value: Json,
}

impl Material {
    /// What the material holds about an action, from its commitment to its output.
    pub fn exhibits(&self, subject: &str) -> Vec<Exhibit> {
        let mut linked: Vec<&Piece> = Vec::new();
        let mut digest = Digest::parse(subject);
        for kind in [PieceKind::Commitment, PieceKind::Request, PieceKind::Body] {
            let piece = digest.and_then(|digest| self.find(kind, digest));
            digest = piece.and_then(|piece| piece.link);
            linked.extend(piece);
        }
        let mut exhibits: Vec<_> = linked
            .iter()
            .map(|piece| Exhibit::new(piece, Outcome::Pass))
            .collect();
        for (piece, _) in self.offered_for(ActionKey::of(subject)) {
            let rival = linked.iter().find(|linked| linked.kind == piece.kind);
            match rival {
                Some(rival) if rival.digests.usual() == piece.digests.usual() => {}
                Some(_) => exhibits.push(Exhibit::new(piece, Outcome::Fail)),
                None => exhibits.push(Exhibit::new(piece, Outcome::Skipped)),
            }
        }
        exhibits
    }
}

impl Exhibit {
    /// What an action is about: the strings in the innermost piece that its digests lead to.
    pub fn gist(exhibits: &[Self]) -> impl Iterator<Item = &str> {
        let innermost = exhibits
            .iter()
            .rfind(|exhibit| exhibit.outcome == Outcome::Pass);
        let members = innermost
            .into_iter()
            .flat_map(|exhibit| exhibit.value.children());
        members.filter_map(|(_, value)| value.as_str())
    }

    fn new(piece: &Piece, outcome: Outcome) -> Self {
        let value = piece.value();
        let text = |pointer| value.at(pointer).and_then(Json::as_str).unwrap_or_default();
        let (title, summary) = match piece.kind {
            PieceKind::Commitment => (
                "committed",
                format!("{} by {}", text("/action_type"), text("/agent_id")),
            ),
            PieceKind::Request => (
                "request",
                format!(
                    "{} {}{}",
                    text("/method"),
                    text("/target/host"),
                    text("/target/path")
                ),
            ),
            PieceKind::Body => ("body", value.preview()),
            PieceKind::Output => ("output", format!("unsigned: {}", value.preview())),
        };
        Self {
            title,
            summary,
            outcome,
            provenance: piece.provenance().cloned(),
            value,
        }
    }
}
