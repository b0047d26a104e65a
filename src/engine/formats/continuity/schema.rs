//! The three kinds of record, as tables.

use super::replay::REASON_CODES;
use super::{EVALUATING, EXECUTING, PUBLISHING};
use crate::engine::trust::Role;

/// A member, with the words that it may hold.
#[derive(Debug)]
pub struct Worded {
    pub name: &'static str,
    pub words: &'static [&'static str],
}

#[derive(Debug)]
pub struct Schema {
    pub id: &'static str,
    pub role: Role,
    /// The signed members in the specification's order. The optional one is last.
    pub order: &'static [&'static str],
    pub optional: Option<Worded>,
    pub state: Option<Worded>,
    /// The pointers to the signer's name and to the time.
    pub signer_at: &'static str,
    pub time_at: &'static str,
    /// The `use` of this schema's keys in a key list.
    pub usage: Option<&'static str>,
}

impl Schema {
    pub fn required(&self) -> &'static [&'static str] {
        &self.order[..self.order.len() - usize::from(self.optional.is_some())]
    }
}

pub static EVALUATION: Schema = Schema {
    id: "ds.continuity_evaluation.v0.1",
    role: EVALUATING,
    order: &[
        "schema_id",
        "action_ref",
        "evaluator_id",
        "evaluation_state",
        "policy_ref",
        "evaluated_at",
        "reason_code",
    ],
    optional: Some(Worded {
        name: "reason_code",
        words: &REASON_CODES,
    }),
    state: Some(Worded {
        name: "evaluation_state",
        words: &["PASS", "FAIL", "INDETERMINATE", "EVALUATOR_TIMEOUT"],
    }),
    signer_at: "/evaluator_id",
    time_at: "/evaluated_at",
    usage: Some("continuity_evaluation_receipt_signing"),
};

pub static OUTCOME: Schema = Schema {
    id: "ds.execution_outcome.v0.1",
    role: EXECUTING,
    order: &[
        "schema_id",
        "action_ref",
        "executor_id",
        "outcome_state",
        "recorded_at",
        "reason",
    ],
    optional: Some(Worded {
        name: "reason",
        words: &[],
    }),
    state: Some(Worded {
        name: "outcome_state",
        words: &["PROCEEDED", "BLOCKED", "FAILED"],
    }),
    signer_at: "/executor_id",
    time_at: "/recorded_at",
    usage: None,
};

pub static ASSERTION: Schema = Schema {
    id: "ds.agent_key_binding_assertion.v0.1",
    role: PUBLISHING,
    order: &[
        "schema_id",
        "version",
        "published_at",
        "publisher",
        "bindings",
    ],
    optional: None,
    state: None,
    signer_at: "/publisher/id",
    time_at: "/published_at",
    usage: None,
};
