//! The actions and the findings, with ways to look them up.

use super::Cause;
use crate::engine::formats::{self, Context};
use crate::engine::records::{Actions, Finding, HashChain, RecordTable, Subject};

/// What only the rows together show. See [`Audit::compare`](super::Audit::compare).
#[derive(Debug, Default)]
pub struct Comparison {
    pub(super) actions: Actions,
    pub(super) findings: Vec<Finding>,
    pub(super) chains: Vec<HashChain>,
    /// One for each kind of finding.
    pub(super) causes: Vec<Cause>,
    /// Each row that is behind a finding with that finding's position, in order.
    by_row: Vec<(u32, u32)>,
    /// The findings' positions, in the order of their subjects.
    by_subject: Vec<u32>,
}

impl Comparison {
    pub(super) fn of(table: &RecordTable, context: &Context) -> Self {
        let actions = Actions::of(table);
        let found = formats::compare(table, &actions, context);
        let kinds = formats::finding_kinds();
        let mut findings = found.list;
        findings.sort_by_cached_key(|finding| {
            let rank = kinds.iter().position(|kind| kind.id == finding.kind.id);
            (rank, finding.rows.first().copied())
        });

        let mut causes = Vec::new();
        let mut start = 0;
        for alike in findings.chunk_by(|a, b| a.kind.id == b.kind.id) {
            causes.push(Cause::of_findings(table, alike, start));
            start += alike.len();
        }
        let mut by_row = Vec::new();
        for (position, finding) in (0..).zip(&findings) {
            by_row.extend(finding.rows.iter().map(|&row| (row, position)));
        }
        by_row.sort_unstable();
        let mut by_subject: Vec<_> = (0..findings.len() as u32).collect();
        by_subject.sort_by_key(|&position| &findings[position as usize].subject);

        Self {
            actions,
            findings,
            chains: found.chains,
            causes,
            by_row,
            by_subject,
        }
    }

    pub(super) fn of_row(&self, row: u32) -> impl Iterator<Item = &Finding> {
        let start = self.by_row.partition_point(|&(other, _)| other < row);
        let own = self.by_row[start..]
            .iter()
            .take_while(move |&&(other, _)| other == row);
        own.map(|&(_, position)| &self.findings[position as usize])
    }

    pub(super) fn about(&self, subject: &Subject) -> impl Iterator<Item = &Finding> + use<'_> {
        let subject_at = |position: u32| self.findings[position as usize].subject.as_ref();
        let start = self
            .by_subject
            .partition_point(|&at| subject_at(at) < Some(subject));
        let end = self
            .by_subject
            .partition_point(|&at| subject_at(at) <= Some(subject));
        let own = self.by_subject[start..end].iter();
        own.map(|&position| &self.findings[position as usize])
    }
}
