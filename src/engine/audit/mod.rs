//! A set of reports as an auditor works it: by cause, time, action and key.

mod cause;
mod comparison;
mod keys;
mod query;
mod timeline;

pub use cause::{Cause, CauseKind, TimeSpan};
pub use comparison::Comparison;
pub use keys::KeyUse;
pub use query::{Candidate, Completion, Mark, Query, QueryError};
pub use timeline::{Period, TimeUnit, Timeline};

use super::formats::Context;
use super::records::{ActionRows, Finding, HashChain, Record, RecordTable, Row, Subject, Traits};
use super::report::Status;
use cause::Causes;

/// Many entries, with their causes and findings. Rows are numbered from 0, in the order in which
/// they were added.
///
/// Counts and causes follow each [`add`](Self::add). Actions and findings need the whole set: get
/// them with [`compare`](Self::compare), and keep them with [`conclude`](Self::conclude). Those
/// are two steps so that others can read the audit during the slow one.
#[derive(Debug, Default)]
pub struct Audit {
    table: RecordTable,
    /// One for each of the table's traits.
    groups: Vec<Alike>,
    counts: [usize; 3],
    causes: Causes,
    comparison: Comparison,
}

/// The rows that have the same traits.
#[derive(Debug)]
struct Alike {
    count: usize,
    span: Option<TimeSpan>,
    cause: Option<usize>,
}

impl Audit {
    /// Adds an entry, and returns its row's number.
    pub fn add(&mut self, record: Record) -> u32 {
        let number = self.table.add(record);
        let row = self.table.row(number);
        let group = self.table.traits_number(number);
        if group == self.groups.len() {
            self.groups.push(Alike {
                count: 0,
                span: None,
                cause: self.causes.place(row.traits),
            });
        }
        let group = &mut self.groups[group];
        group.count += 1;
        group.span = TimeSpan::join(group.span, row.time.map(TimeSpan::at));
        if let Some(cause) = group.cause {
            self.causes.add(cause, number, row);
        }
        self.counts[row.traits.summary.status as usize] += 1;
        number
    }

    /// Finds what only the rows together show.
    pub fn compare(&self, context: &Context) -> Comparison {
        Comparison::of(&self.table, context)
    }

    /// Keeps what [`compare`](Self::compare) found in this audit.
    pub fn conclude(&mut self, comparison: Comparison) {
        self.comparison = comparison;
    }

    /// How many rows there are.
    pub fn len(&self) -> u32 {
        self.table.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// One row.
    ///
    /// # Panics
    ///
    /// If there is no row with this number.
    #[inline]
    pub fn row(&self, number: u32) -> Row<'_> {
        self.table.row(number)
    }

    /// How many entries have this status.
    pub fn count(&self, status: Status) -> usize {
        self.counts[status as usize]
    }

    /// The different traits that entries have, each with how many have them.
    pub fn traits(&self) -> impl Iterator<Item = (&Traits, usize)> {
        let counts = self.groups.iter().map(|group| group.count);
        self.table.all_traits().zip(counts)
    }

    /// The best that the findings allow the set to be.
    pub fn at_best(&self) -> Status {
        let statuses = self.comparison.causes.iter().map(|cause| cause.status);
        statuses.max().unwrap_or(Status::Verified)
    }

    /// The worst of the entries' statuses and [`at_best`](Self::at_best). A set with no entry is
    /// unverified.
    pub fn status(&self) -> Status {
        let of_entries = if self.count(Status::Rejected) > 0 {
            Status::Rejected
        } else if self.count(Status::Unverified) > 0 || self.is_empty() {
            Status::Unverified
        } else {
            Status::Verified
        };
        of_entries.max(self.at_best())
    }

    /// The causes of rejections, a row for each kind of finding, the causes of unverified entries,
    /// and then the warnings.
    pub fn causes(&self) -> Vec<&Cause> {
        let mut causes: Vec<_> = self.causes.iter().chain(&self.comparison.causes).collect();
        causes.sort_by_key(|cause| cause.rank());
        causes
    }

    /// How many [`causes`](Self::causes) there are.
    pub fn cause_count(&self) -> usize {
        self.causes.len() + self.comparison.causes.len()
    }

    /// The one of the [`causes`](Self::causes) that has this id.
    pub fn cause_named(&self, id: &str) -> Option<&Cause> {
        let of_findings = || self.comparison.causes.iter().find(|cause| cause.id == id);
        self.causes.named(id).or_else(of_findings)
    }

    /// The cause of a row's first problem or warning.
    #[inline]
    pub fn cause_of(&self, row: u32) -> Option<&Cause> {
        let cause = self.groups[self.table.traits_number(row)].cause?;
        Some(self.causes.get(cause))
    }

    /// Every finding, with the gravest kind first.
    pub fn findings(&self) -> &[Finding] {
        &self.comparison.findings
    }

    /// The findings that one of the [`causes`](Self::causes) stands for, if any.
    pub fn findings_in(&self, cause: &Cause) -> &[Finding] {
        let findings = self.findings().get(cause.findings.clone());
        findings.unwrap_or_default()
    }

    /// The findings that a row is behind, the gravest first.
    pub fn findings_of(&self, row: u32) -> impl Iterator<Item = &Finding> {
        self.comparison.of_row(row)
    }

    /// The findings about an action, the gravest first.
    pub fn findings_about(&self, subject: &Subject) -> impl Iterator<Item = &Finding> {
        self.comparison.about(subject)
    }

    /// The row in [`causes`](Self::causes) for a finding's kind.
    pub fn cause_of_finding(&self, finding: &Finding) -> Option<&Cause> {
        let mut causes = self.comparison.causes.iter();
        causes.find(|cause| cause.finding_kind() == Some(finding.kind))
    }

    /// A name for a finding that does not depend on where its entries lie. Stored marks depend on
    /// it, so it must never change.
    pub fn finding_id(&self, finding: &Finding) -> String {
        let least_entry = || finding.rows.iter().map(|&row| self.row(row).id()).min();
        match &finding.subject {
            Some(subject) => format!("{} {subject}", finding.kind.id),
            None => match least_entry() {
                Some(entry) => format!("{} entry {entry}", finding.kind.id),
                None => finding.kind.id.to_owned(),
            },
        }
    }

    /// One action. They are numbered in the order in which they first came.
    pub fn action(&self, number: usize) -> Option<ActionRows<'_>> {
        self.comparison.actions.get(&self.table, number)
    }

    /// The number of the action that a row names.
    pub fn action_of(&self, row: u32) -> Option<usize> {
        self.table.subject_number(row)
    }

    /// The number of an action, if an entry names it.
    pub fn action_named(&self, subject: &Subject) -> Option<usize> {
        self.table.number_of_subject(subject)
    }

    /// The hash chains.
    pub fn chains(&self) -> &[HashChain] {
        &self.comparison.chains
    }

    /// The first and last times of these rows.
    pub fn span_of(&self, rows: &[u32]) -> Option<TimeSpan> {
        TimeSpan::of_rows(&self.table, rows)
    }

    /// The first and last times of all rows.
    pub fn span(&self) -> Option<TimeSpan> {
        let spans = self.groups.iter().map(|group| group.span);
        spans.fold(None, TimeSpan::join)
    }
}
