//! Findings across receipts: joins evaluations and outcomes by their action.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use rayon::slice::ParallelSliceMut;

use super::digest::Digest;
use super::entry::Entry;
use super::json::Text;
use super::replay::Material;
use super::report::{Outcome, Report, Role};
use super::time::Instant;

/// Something that only several receipts together show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Anomaly {
    Conflict,
    ProceededWithoutPass,
    OutcomeBeforeEvaluation,
    SameKey,
    Duplicate,
    MissingEvaluation,
    MissingOutcome,
    UnreceiptedAction,
}

impl Anomaly {
    /// All of them, the gravest first.
    pub const ALL: [Self; 8] = {
        use Anomaly::*;
        [
            Conflict,
            ProceededWithoutPass,
            OutcomeBeforeEvaluation,
            SameKey,
            Duplicate,
            MissingEvaluation,
            MissingOutcome,
            UnreceiptedAction,
        ]
    };

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Conflict => (
                "conflict",
                "One identity signed two different records of a kind for one action.",
            ),
            Self::ProceededWithoutPass => (
                "proceeded_without_pass",
                "The action proceeded, and its evaluation is not PASS.",
            ),
            Self::OutcomeBeforeEvaluation => (
                "outcome_before_evaluation",
                "The outcome is dated before the evaluation.",
            ),
            Self::SameKey => (
                "same_key",
                "One key signed both the evaluation and the outcome.",
            ),
            Self::Duplicate => ("duplicate", "The same signed record appears twice."),
            Self::MissingEvaluation => (
                "missing_evaluation",
                "An outcome has no evaluation. It is a gap in the evidence.",
            ),
            Self::MissingOutcome => (
                "missing_outcome",
                "An evaluation has no outcome. It is a gap, not an outcome.",
            ),
            Self::UnreceiptedAction => (
                "unreceipted_action",
                "No receipt names this committed action. Some may be withheld.",
            ),
        }
    }

    /// The stable id.
    pub fn id(self) -> &'static str {
        self.words().0
    }

    /// What it means.
    pub fn meaning(self) -> &'static str {
        self.words().1
    }
}

/// An `action_ref`. It prints as the receipts give it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum ActionRef {
    Digest(Digest),
    Malformed(Arc<str>),
}

impl fmt::Display for ActionRef {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Digest(digest) => digest.fmt(formatter),
            Self::Malformed(text) => formatter.write_str(text),
        }
    }
}

/// What one entry adds to a [`Join`]. It can be made on any thread.
#[derive(Debug)]
pub struct Contribution {
    record: Option<(Record, Text, Digest)>,
    commitments: Vec<[Digest; 2]>,
}

#[derive(Debug)]
struct Record {
    action: ActionRef,
    role: Role,
    /// `PASS` or `PROCEEDED`.
    is_positive: bool,
    time: Option<Instant>,
    /// The digest of the signed core.
    core: Digest,
    signer: u32,
    key: u32,
    entry: u32,
}

impl Contribution {
    /// A record joins when no signature check fails or is blocked, whatever else does.
    pub fn of(entry: &Entry, report: &Report) -> Self {
        let is_doubted = report
            .checks()
            .iter()
            .any(|check| check.outcome > Outcome::Warn && check.rule.id.starts_with("signature."));
        let record = || {
            let (act, signed) = (report.facts.act.as_ref()?, report.facts.signed.as_ref()?);
            let record = Record {
                action: Digest::parse(&act.action_ref).map_or_else(
                    || ActionRef::Malformed(act.action_ref.as_str().into()),
                    ActionRef::Digest,
                ),
                role: act.role,
                is_positive: report.says()
                    == Some(if act.role == Role::Evaluation {
                        "PASS"
                    } else {
                        "PROCEEDED"
                    }),
                time: act.time,
                core: Digest::of(&signed.statement),
                signer: 0,
                key: 0,
                entry: 0,
            };
            Some((
                record,
                report.signer().unwrap_or_default().into(),
                report.key()?.public().fingerprint(),
            ))
        };
        let commitments = entry
            .brings()
            .iter()
            .flat_map(|material| material.commitments())
            .collect();
        Self {
            record: (report.is_authentic() && !is_doubted)
                .then(record)
                .flatten(),
            commitments,
        }
    }
}

/// Collects records, in about a hundred bytes each.
#[derive(Debug, Default)]
pub struct Join {
    records: Vec<Record>,
    commitments: Vec<[Digest; 2]>,
    signers: HashMap<Text, u32>,
    keys: HashMap<Digest, u32>,
}

fn number<K: Eq + std::hash::Hash>(numbers: &mut HashMap<K, u32>, key: K) -> u32 {
    let next = numbers.len() as u32;
    *numbers.entry(key).or_insert(next)
}

impl Join {
    /// Adds an entry, under a number of the caller's choosing.
    pub fn add(&mut self, entry: u32, contribution: Contribution) {
        self.commitments.extend(contribution.commitments);
        if let Some((record, signer, key)) = contribution.record {
            self.records.push(Record {
                signer: number(&mut self.signers, signer),
                key: number(&mut self.keys, key),
                entry,
                ..record
            });
        }
    }

    /// Groups the records by action, and looks for each anomaly.
    pub fn finish(mut self, material: &Material) -> Actions {
        let records = &mut self.records;
        records.par_sort_unstable_by(|a, b| {
            let rest = |record: &Record| (record.role, record.signer, record.core, record.entry);
            a.action.cmp(&b.action).then_with(|| rest(a).cmp(&rest(b)))
        });
        let has_both = [Role::Evaluation, Role::Outcome]
            .iter()
            .all(|role| records.iter().any(|record| record.role == *role));
        let (mut list, mut start) = (Vec::new(), 0);
        for group in records.chunk_by(|a, b| a.action == b.action) {
            let end = start + group.len() as u32;
            list.push(Action {
                action_ref: group[0].action.clone(),
                anomalies: anomalies(group, has_both),
                entries: start..end,
            });
            start = end;
        }

        let is_named = |digest| {
            list.binary_search_by(|action: &Action| {
                action.action_ref.cmp(&ActionRef::Digest(digest))
            })
            .is_ok()
        };
        let commitments = self.commitments.into_iter().chain(material.commitments());
        let mut unnamed: Vec<_> = commitments
            .filter(|digests| !digests.iter().copied().any(is_named))
            .map(|[first, _]| first)
            .collect();
        unnamed.sort_unstable();
        unnamed.dedup();

        let entries: Vec<_> = records.iter().map(|record| record.entry).collect();
        drop(self.records);
        list.par_sort_unstable_by_key(|action| entries[action.entries.start as usize]);
        let anomalies = 1 << Anomaly::UnreceiptedAction as u8;
        list.extend(unnamed.into_iter().map(|digest| Action {
            action_ref: ActionRef::Digest(digest),
            anomalies,
            entries: 0..0,
        }));
        Actions { list, entries }
    }
}

/// One bit for each anomaly in an action's sorted records.
fn anomalies(records: &[Record], set_has_both: bool) -> u8 {
    let (evaluations, outcomes) =
        records.split_at(records.partition_point(|record| record.role == Role::Evaluation));
    let neighbours = || {
        records
            .windows(2)
            .filter(|pair| (pair[0].role, pair[0].signer) == (pair[1].role, pair[1].signer))
    };
    let proceeded = outcomes.iter().any(|outcome| outcome.is_positive);
    let holds = |anomaly| match anomaly {
        Anomaly::Conflict => neighbours().any(|pair| pair[0].core != pair[1].core),
        Anomaly::Duplicate => neighbours().any(|pair| pair[0].core == pair[1].core),
        Anomaly::ProceededWithoutPass => {
            proceeded && evaluations.iter().any(|evaluation| !evaluation.is_positive)
        }
        Anomaly::OutcomeBeforeEvaluation => {
            let first_outcome = outcomes.iter().filter_map(|outcome| outcome.time).min();
            first_outcome.is_some_and(|first| {
                evaluations
                    .iter()
                    .any(|evaluation| evaluation.time > Some(first))
            })
        }
        Anomaly::SameKey => {
            let mut keys: Vec<_> = outcomes.iter().map(|outcome| outcome.key).collect();
            keys.sort_unstable();
            evaluations
                .iter()
                .any(|evaluation| keys.binary_search(&evaluation.key).is_ok())
        }
        Anomaly::MissingEvaluation => evaluations.is_empty() && (set_has_both || proceeded),
        Anomaly::MissingOutcome => outcomes.is_empty() && set_has_both,
        Anomaly::UnreceiptedAction => false,
    };
    Anomaly::ALL
        .into_iter()
        .map(|anomaly| u8::from(holds(anomaly)) << anomaly as u8)
        .sum()
}

/// One action, with what was found about it.
#[derive(Clone, Debug)]
pub struct Action {
    /// The action.
    pub action_ref: ActionRef,
    anomalies: u8,
    entries: Range<u32>,
}

impl Action {
    /// Whether this was found about the action.
    pub fn has(&self, anomaly: Anomaly) -> bool {
        self.anomalies & 1 << anomaly as u8 != 0
    }

    /// All that was found about it, the gravest first.
    pub fn anomalies(&self) -> impl Iterator<Item = Anomaly> {
        Anomaly::ALL
            .into_iter()
            .filter(|&anomaly| self.has(anomaly))
    }
}

/// Every action that a record names or the material commits to.
#[derive(Clone, Debug, Default)]
pub struct Actions {
    list: Vec<Action>,
    entries: Vec<u32>,
}

impl Actions {
    /// The actions in input order, then those that no record names.
    pub fn list(&self) -> &[Action] {
        &self.list
    }

    /// The numbers of an action's entries, evaluations first.
    pub fn entries(&self, action: &Action) -> &[u32] {
        &self.entries[action.entries.start as usize..action.entries.end as usize]
    }

    /// The actions about which this was found.
    pub fn with(&self, anomaly: Anomaly) -> impl Iterator<Item = &Action> {
        self.list.iter().filter(move |action| action.has(anomaly))
    }

    /// Each anomaly that was found, with the number of its actions.
    pub fn counts(&self) -> Vec<(Anomaly, usize)> {
        Anomaly::ALL
            .into_iter()
            .map(|anomaly| (anomaly, self.with(anomaly).count()))
            .filter(|(_, count)| *count > 0)
            .collect()
    }
}
