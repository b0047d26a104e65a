//! What only the records of an action together show.

use super::{EVALUATING, EXECUTING};
use crate::engine::formats::Context;
use crate::engine::records::{
    ActionRows, Actions, FindingKind, Findings, RecordTable, Row, Subject,
};
use crate::engine::report::Status;
use crate::engine::trust::Role;

static CONFLICT: FindingKind = FindingKind {
    id: "conflict",
    title: "One signer signed two versions",
    meaning: "One identity signed two different records of a kind for one action.",
    advice: "The issuer allows one. Rely on neither, and ask the signer.",
    at_best: Status::Rejected,
};
static NEWER_BINDINGS: FindingKind = FindingKind {
    id: "newer_bindings",
    title: "There are newer key bindings",
    meaning: "The set holds a verified assertion of a higher version than the bindings that you gave.",
    advice: "A key may have been withdrawn since. Run it again under the newer bindings.",
    at_best: Status::Unverified,
};
static PROCEEDED_ON_REJECTED: FindingKind = FindingKind {
    id: "proceeded_on_rejected",
    title: "Proceeded on a rejected evaluation",
    meaning: "The action proceeded, and every evaluation of it is rejected.",
    advice: "Treat these actions as not approved. Ask the executor what it checked.",
    at_best: Status::Verified,
};
static PROCEEDED_WITHOUT_PASS: FindingKind = FindingKind {
    id: "proceeded_without_pass",
    title: "Proceeded without a PASS",
    meaning: "The action proceeded, and its evaluation is not PASS.",
    advice: "Ask the executor why it went ahead.",
    at_best: Status::Verified,
};
static OUTCOME_BEFORE_EVALUATION: FindingKind = FindingKind {
    id: "outcome_before_evaluation",
    title: "An outcome predates its evaluation",
    meaning: "The outcome is dated before the evaluation.",
    advice: "Ask whether the executor waited, or whether a clock is wrong.",
    at_best: Status::Verified,
};
static SAME_KEY: FindingKind = FindingKind {
    id: "same_key",
    title: "One key evaluated and executed",
    meaning: "One key signed both the evaluation and the outcome.",
    advice: "The evaluation is not independent. Ask who holds the key.",
    at_best: Status::Verified,
};
static MISSING_EVALUATION: FindingKind = FindingKind {
    id: "missing_evaluation",
    title: "An outcome has no evaluation",
    meaning: "An outcome has no evaluation. It is a gap in the evidence.",
    advice: "Ask the evaluator for its receipt.",
    at_best: Status::Verified,
};
static MISSING_OUTCOME: FindingKind = FindingKind {
    id: "missing_outcome",
    title: "An evaluation has no outcome",
    meaning: "An evaluation has no outcome. It is a gap in the evidence, not an outcome.",
    advice: "Ask the executor for its receipt.",
    at_best: Status::Verified,
};
static UNRECEIPTED_ACTION: FindingKind = FindingKind {
    id: "unreceipted_action",
    title: "A committed action has no receipt",
    meaning: "The material commits to an action that no entry names. Receipts may have been withheld.",
    advice: "Ask for the receipts of these actions.",
    at_best: Status::Verified,
};

pub static FINDINGS: [&FindingKind; 9] = [
    &CONFLICT,
    &NEWER_BINDINGS,
    &PROCEEDED_ON_REJECTED,
    &PROCEEDED_WITHOUT_PASS,
    &OUTCOME_BEFORE_EVALUATION,
    &SAME_KEY,
    &MISSING_EVALUATION,
    &MISSING_OUTCOME,
    &UNRECEIPTED_ACTION,
];

pub fn compare(table: &RecordTable, actions: &Actions, context: &Context, findings: &mut Findings) {
    let holds = |role| table.all_traits().any(|traits| traits.role == Some(role));
    let has_both_kinds = holds(EVALUATING) && holds(EXECUTING);
    for action in actions.iter(table) {
        let pair = Pair {
            evaluations: Half::of(table, action, EVALUATING),
            outcomes: Half::of(table, action, EXECUTING),
        };
        for kind in pair.findings(has_both_kinds) {
            let rows = pair.evaluations.numbers().chain(pair.outcomes.numbers());
            findings.add(kind, Some(action.subject), rows.collect());
        }
    }
    find_unreceipted_actions(table, context, findings);
    find_newer_bindings(table, context, findings);
}

/// An action's evaluations, or its outcomes.
#[derive(Clone, Copy)]
struct Half<'a> {
    table: &'a RecordTable,
    action: ActionRows<'a>,
    role: Role,
}

impl<'a> Half<'a> {
    fn of(table: &'a RecordTable, action: ActionRows<'a>, role: Role) -> Self {
        Self {
            table,
            action,
            role,
        }
    }

    fn numbers(self) -> impl Iterator<Item = u32> {
        let numbers = self.action.rows.iter().copied();
        numbers.filter(move |&number| self.table.row(number).traits.role == Some(self.role))
    }

    /// The entries of any status. They show that this half is not missing.
    fn all(self) -> impl Iterator<Item = Row<'a>> {
        self.numbers().map(move |number| self.table.row(number))
    }

    /// The records whose word counts.
    fn authentic(self) -> impl Iterator<Item = Row<'a>> {
        self.all().filter(|row| row.traits.summary.is_authentic)
    }

    fn is_missing(self) -> bool {
        self.numbers().next().is_none()
    }

    fn has_conflict(self) -> bool {
        if self.action.rows.len() < 2 {
            return false;
        }
        let mut signed: Vec<_> = self
            .authentic()
            .map(|row| (row.traits.signer(), row.content))
            .collect();
        signed.sort_unstable();
        signed
            .windows(2)
            .any(|pair| pair[0].0 == pair[1].0 && pair[0].1 != pair[1].1)
    }
}

struct Pair<'a> {
    evaluations: Half<'a>,
    outcomes: Half<'a>,
}

impl Pair<'_> {
    fn findings(&self, set_has_both_kinds: bool) -> Vec<&'static FindingKind> {
        let Self {
            evaluations,
            outcomes,
        } = *self;
        let mut found = Vec::new();
        if evaluations.has_conflict() || outcomes.has_conflict() {
            found.push(&CONFLICT);
        }
        if outcomes.is_missing() {
            if set_has_both_kinds && evaluations.authentic().next().is_some() {
                found.push(&MISSING_OUTCOME);
            }
            return found;
        }
        let proceeded = outcomes
            .authentic()
            .any(|row| row.traits.says() == Some("PROCEEDED"));
        if evaluations.is_missing() {
            if proceeded || (set_has_both_kinds && outcomes.authentic().next().is_some()) {
                found.push(&MISSING_EVALUATION);
            }
            return found;
        }
        if proceeded
            && evaluations
                .all()
                .all(|row| row.traits.summary.status == Status::Rejected)
        {
            found.push(&PROCEEDED_ON_REJECTED);
        }
        if proceeded
            && evaluations
                .authentic()
                .any(|row| row.traits.says() != Some("PASS"))
        {
            found.push(&PROCEEDED_WITHOUT_PASS);
        }
        if self.has_an_early_outcome() {
            found.push(&OUTCOME_BEFORE_EVALUATION);
        }
        if self.shares_a_key() {
            found.push(&SAME_KEY);
        }
        found
    }

    fn has_an_early_outcome(&self) -> bool {
        let first_outcome = self.outcomes.authentic().filter_map(|row| row.time).min();
        let last_evaluation = self
            .evaluations
            .authentic()
            .filter_map(|row| row.time)
            .max();
        first_outcome
            .zip(last_evaluation)
            .is_some_and(|(outcome, evaluation)| outcome < evaluation)
    }

    fn shares_a_key(&self) -> bool {
        let fingerprint = |row: Row| Some(row.traits.key.as_ref()?.public().fingerprint());
        let mut keys: Vec<_> = self.outcomes.authentic().filter_map(fingerprint).collect();
        keys.sort_unstable();
        self.evaluations
            .authentic()
            .filter_map(fingerprint)
            .any(|key| keys.binary_search(&key).is_ok())
    }
}

fn find_unreceipted_actions(table: &RecordTable, context: &Context, findings: &mut Findings) {
    let is_named = |digest| table.number_of_subject(&Subject::Digest(digest)).is_some();
    let commitments = context.material.commitments();
    let unnamed = commitments.filter(|digests| !digests.both().into_iter().any(is_named));
    let mut actions: Vec<_> = unnamed.map(|digests| digests.usual()).collect();
    actions.sort_unstable();
    actions.dedup();
    for action in actions {
        findings.add(
            &UNRECEIPTED_ACTION,
            Some(&Subject::Digest(action)),
            Vec::new(),
        );
    }
}

fn find_newer_bindings(table: &RecordTable, context: &Context, findings: &mut Findings) {
    let Some(given) = context.trust.bindings_version else {
        return;
    };
    let is_newer = |&&(row, version): &&(u32, u64)| {
        version > given && table.row(row).traits.summary.status == Status::Verified
    };
    let rows: Vec<_> = table
        .versions
        .iter()
        .filter(is_newer)
        .map(|(row, _)| *row)
        .collect();
    if !rows.is_empty() {
        findings.add(&NEWER_BINDINGS, None, rows);
    }
}
