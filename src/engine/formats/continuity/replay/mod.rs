//! Recomputes an evaluation from its committed action. The material is unsigned, and counts only
//! through digests.
//!
//! `pieces` finds it, `material` indexes it, and a `Supply` is all that one receipt can draw on.
//! `links` follows the digests to the body, and `state` runs its `acceptance` spec.

mod acceptance;
mod exhibit;
mod form;
mod links;
mod material;
mod memo;
mod piece;
mod pieces;
mod recompute;
mod search;
mod state;
mod supply;

pub use acceptance::REASON_CODES;
pub use exhibit::Exhibit;
pub use links::{RULES as LINK_RULES, check_links};
pub use material::{Material, MissingBodies};
pub use piece::Provenance;
pub use pieces::{Pieces, Reach};
pub use search::holds_data;
pub use state::{RULES as STATE_RULES, check_evaluation, state_follows};
pub use supply::Supply;

use crate::engine::json::Object;
use crate::engine::report::{Check, Checklist, Concern, Group, Outcome, Replay, Rule};

static GROUP: Group = Group {
    id: "replay",
    title: "Replay",
    concern: Concern::Other,
};

/// The record, or the expected core, that is replayed.
pub struct ReplayTarget<'a> {
    pub record: &'a Object,
    /// The name of the document that shows it.
    pub document: &'static str,
    pub refusals: Refusals,
}

/// The rules that have already refused a member which the replay reads.
#[derive(Default)]
pub struct Refusals {
    pub action: Option<&'static Rule>,
    pub state: Option<&'static Rule>,
    pub reason: Option<&'static Rule>,
}

impl<'a> ReplayTarget<'a> {
    pub fn new(record: &'a Object, document: &'static str) -> Self {
        Self {
            record,
            document,
            refusals: Refusals::default(),
        }
    }
}

/// The second verdict on an evaluation.
pub fn verdict(checklist: &Checklist) -> Replay {
    verdict_of(checklist.checks().iter(), state_follows(checklist))
}

pub fn verdict_of<'a>(checks: impl Iterator<Item = &'a Check>, was_recomputed: bool) -> Replay {
    match checks.map(|check| check.outcome).max() {
        Some(Outcome::Fail) => Replay::Diverged,
        Some(Outcome::Pass | Outcome::Warn) if was_recomputed => Replay::Reproduced,
        _ => Replay::Incomplete,
    }
}
