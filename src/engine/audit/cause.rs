//! Entries that went wrong in the same way.

use std::cmp::Reverse;
use std::ops::Range;

use indexmap::IndexMap;

use crate::engine::records::{Finding, FindingKind, RecordTable, Row, Traits};
use crate::engine::report::{Blame, Concern, DifferenceKind, Fact, Outcome, Rule, Status};
use crate::engine::time::Time;

/// The first and last of some times.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TimeSpan {
    /// The earliest.
    pub first: Time,
    /// The latest.
    pub last: Time,
}

impl TimeSpan {
    pub(super) fn at(time: Time) -> Self {
        Self {
            first: time,
            last: time,
        }
    }

    pub(super) fn join(one: Option<Self>, other: Option<Self>) -> Option<Self> {
        match (one, other) {
            (Some(one), Some(other)) => Some(Self {
                first: one.first.min(other.first),
                last: one.last.max(other.last),
            }),
            _ => one.or(other),
        }
    }

    pub(super) fn of_rows(table: &RecordTable, rows: &[u32]) -> Option<Self> {
        let spans = rows.iter().map(|&row| table.row(row).time.map(Self::at));
        spans.fold(None, Self::join)
    }

    /// Whether it ends in another UTC year than it starts in.
    pub fn changes_year(self) -> bool {
        self.first.format("%Y") != self.last.format("%Y")
    }

    /// The UTC days in a few characters, such as `13–14 Aug`. The year is there only if it changes,
    /// in this span or in the `whole` that it is part of.
    pub fn days(self, whole: Self) -> String {
        let year = if whole.changes_year() { " %Y" } else { "" };
        let last_day = self.last.format(&format!("%-d %b{year}"));
        let differs = |pattern| self.first.format(pattern) != self.last.format(pattern);
        let (first, last) = if self.changes_year() {
            ("%b %Y", self.last.format("%b %Y"))
        } else if differs("%m") {
            ("%-d %b", last_day)
        } else if differs("%d") {
            ("%-d", last_day)
        } else {
            return last_day;
        };
        format!("{}–{last}", self.first.format(first))
    }
}

/// What a [`Cause`] stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CauseKind {
    /// Entries whose first problem is that this rule failed or was blocked.
    Problem(&'static Rule),
    /// Verified entries whose first warning is this rule's.
    Warning(&'static Rule),
    /// The findings of one kind.
    Finding(&'static FindingKind),
}

/// The entries with the same first problem, diagnosis and signer; or the findings of one kind.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Cause {
    /// A name that is the same in every run. Stored marks depend on it, so it must never change.
    pub id: String,
    /// What it stands for.
    pub kind: CauseKind,
    /// A few plain words. They may quote a receipt.
    pub title: String,
    /// Its entries' status or, for findings, the best that they allow the set to be.
    pub status: Status,
    /// The kinds of difference that were proved in each of its entries.
    pub diagnosis: Vec<&'static DifferenceKind>,
    /// The signer that all its entries name.
    pub signer: Option<String>,
    /// Whether a signature vouches for that signer in each. If not, the name is a mere claim.
    pub is_authentic: bool,
    /// How many entries, or findings, it has.
    pub count: usize,
    /// How many of its entries could have had a full search for a diagnosis, and did not.
    pub unsearched: usize,
    /// Its entries' first and last times.
    pub span: Option<TimeSpan>,
    /// Its entries, in input order.
    pub rows: Vec<u32>,
    pub(super) findings: Range<usize>,
}

impl Cause {
    fn of_traits(id: String, rule: &'static Rule, traits: &Traits) -> Self {
        let status = traits.summary.status;
        let mut cause = Self {
            id,
            kind: match status {
                Status::Verified => CauseKind::Warning(rule),
                _ => CauseKind::Problem(rule),
            },
            title: String::new(),
            status,
            diagnosis: traits.diagnosis.clone(),
            signer: traits.signer().map(str::to_owned),
            is_authentic: true,
            count: 0,
            unsearched: 0,
            span: None,
            rows: Vec::new(),
            findings: 0..0,
        };
        cause.title = match &traits.cause_title {
            Some(title) => title.clone(),
            None => cause.general_title().to_owned(),
        };
        cause
    }

    /// `findings` are all of one kind, and start at `start` in the list of all.
    pub(super) fn of_findings(table: &RecordTable, findings: &[Finding], start: usize) -> Self {
        let kind = findings[0].kind;
        let mut rows: Vec<_> = findings
            .iter()
            .flat_map(|finding| &finding.rows)
            .copied()
            .collect();
        rows.sort_unstable();
        rows.dedup();
        // A rejected entry is what the finding is about, and not who did it.
        let all = rows.iter().map(|&row| table.row(row).traits);
        let mut signers = all
            .filter(|traits| {
                traits.summary.is_authentic && traits.summary.status != Status::Rejected
            })
            .map(Traits::signer);
        let signer = signers.next().flatten();
        let signer = signer.filter(|&first| signers.all(|other| other == Some(first)));
        Self {
            id: format!("finding {}", kind.id),
            kind: CauseKind::Finding(kind),
            title: kind.title.to_owned(),
            status: kind.at_best,
            diagnosis: Vec::new(),
            signer: signer.map(str::to_owned),
            is_authentic: true,
            count: findings.len(),
            unsearched: 0,
            span: TimeSpan::of_rows(table, &rows),
            rows,
            findings: start..start + findings.len(),
        }
    }

    /// The rule behind it, unless it stands for findings.
    pub fn rule(&self) -> Option<&'static Rule> {
        match self.kind {
            CauseKind::Problem(rule) | CauseKind::Warning(rule) => Some(rule),
            CauseKind::Finding(_) => None,
        }
    }

    /// The kind of its findings, if it stands for any.
    pub fn finding_kind(&self) -> Option<&'static FindingKind> {
        match self.kind {
            CauseKind::Finding(kind) => Some(kind),
            _ => None,
        }
    }

    /// The outcome whose glyph and colour it takes.
    pub fn outcome(&self) -> Outcome {
        match self.status {
            Status::Rejected => Outcome::Fail,
            Status::Unverified => Outcome::Blocked,
            Status::Verified => Outcome::Warn,
        }
    }

    /// The id of its check and those of its diagnosis, or that of its findings.
    pub fn ids(&self) -> Vec<&'static str> {
        let first = match self.kind {
            CauseKind::Problem(rule) | CauseKind::Warning(rule) => rule.id,
            CauseKind::Finding(kind) => kind.id,
        };
        let diagnosis = self.diagnosis.iter().map(|kind| kind.id);
        [first].into_iter().chain(diagnosis).collect()
    }

    /// A title that holds whatever the entries' values are.
    fn general_title(&self) -> &'static str {
        // Of equals, `max_by_key` takes the last.
        let gravest = self.diagnosis.iter().rev().max_by_key(|kind| kind.blame);
        match (gravest, self.kind) {
            (Some(difference), _) => difference.title,
            (None, CauseKind::Problem(rule) | CauseKind::Warning(rule)) => rule.problem,
            (None, CauseKind::Finding(kind)) => kind.title,
        }
    }

    /// The least comes first. An edit or an unexplained signature may be a forgery, so it comes
    /// before any number of honest mistakes.
    pub(super) fn rank(&self) -> (u8, Reverse<usize>) {
        let is_edit = self.diagnosis.iter().any(|kind| kind.blame == Blame::Edit);
        let tier = match (self.kind, self.status) {
            (CauseKind::Finding(_), _) => return (3, Reverse(0)),
            (CauseKind::Warning(_), _) => 5,
            (_, Status::Unverified) => 4,
            _ if is_edit => 0,
            (CauseKind::Problem(rule), _)
                if rule.group.concern == Concern::Signature && self.diagnosis.is_empty() =>
            {
                1
            }
            _ => 2,
        };
        (tier, Reverse(self.count))
    }
}

/// The causes of problems and warnings, by id, in the order in which they first came.
#[derive(Debug, Default)]
pub struct Causes(IndexMap<String, Cause>);

impl Causes {
    /// The number of the cause that entries with these traits belong to.
    pub fn place(&mut self, traits: &Traits) -> Option<usize> {
        let (rule, _) = traits.summary.first_problem?;
        let entry = self.0.entry(id_of(rule, traits));
        let number = entry.index();
        let cause = entry.or_insert_with_key(|id| Cause::of_traits(id.clone(), rule, traits));
        if traits.cause_title.as_ref() != Some(&cause.title) {
            cause.title = cause.general_title().to_owned();
        }
        cause.is_authentic &= traits.vouches_for(Fact::Signer);
        Some(number)
    }

    pub fn add(&mut self, cause: usize, number: u32, row: Row) {
        let cause = &mut self.0[cause];
        cause.count += 1;
        cause.unsearched += usize::from(row.traits.is_unsearched);
        cause.span = TimeSpan::join(cause.span, row.time.map(TimeSpan::at));
        cause.rows.push(number);
    }

    pub fn get(&self, number: usize) -> &Cause {
        &self.0[number]
    }

    pub fn named(&self, id: &str) -> Option<&Cause> {
        self.0.get(id)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Cause> {
        self.0.values()
    }
}

/// Such as `rejected signature.valid spaced_json by test:evaluator`.
fn id_of(rule: &Rule, traits: &Traits) -> String {
    let mut diagnosis: Vec<_> = traits.diagnosis.iter().map(|kind| kind.id).collect();
    diagnosis.sort_unstable();
    let mut words = vec![traits.summary.status.word(), rule.id];
    words.extend(diagnosis);
    if let Some(signer) = traits.signer() {
        words.extend(["by", signer]);
    }
    words.join(" ")
}
