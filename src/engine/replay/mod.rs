//! Recomputes an evaluation from its committed action. The material is unsigned, and counts only through digests.

mod acceptance;
mod chain;
mod material;
mod pieces;
mod state;
mod supply;

pub(crate) use acceptance::REASON_CODES;
pub(crate) use chain::{RULES as LINK_RULES, links};
pub use material::Material;
pub use pieces::Pieces;
pub(crate) use pieces::{FIXTURE_RECEIPT, is_caller_spec};
pub(crate) use state::{RULES as STATE_RULES, evaluation, verdict};
pub(crate) use supply::Supply;

use pieces::ActionKey;

use super::json::Object;
use super::report::Rule;

/// The record, or the expected core, that is replayed.
pub(crate) struct Target<'a> {
    pub record: &'a Object,
    /// The name of the document that shows it.
    pub document: &'static str,
    action: ActionKey,
    pub faults: Faults,
}

/// The rules that have already refused a member which the replay reads.
#[derive(Default)]
pub(crate) struct Faults {
    pub action: Option<&'static Rule>,
    pub state: Option<&'static Rule>,
    pub reason: Option<&'static Rule>,
}

impl<'a> Target<'a> {
    pub fn new(record: &'a Object, document: &'static str) -> Self {
        let action = ActionKey::of(record.text("action_ref").unwrap_or_default());
        Self {
            record,
            document,
            action,
            faults: Faults::default(),
        }
    }
}
