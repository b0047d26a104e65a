//! What a query leaves of an audit's lists.

use std::borrow::Cow;

use super::{Workpapers, claimed};
use crate::app::case::Review;
use crate::app::present::grouped;
use crate::{Cause, CauseKind, Finding, Query, TimeSpan};

/// A query with the rows that it selects.
#[derive(Clone, Debug)]
pub struct Selection {
    pub query: Query,
    /// In input order.
    pub rows: Vec<u32>,
}

/// The part of a cause that is selected.
pub(super) struct Listed<'a> {
    pub cause: &'a Cause,
    pub rows: Cow<'a, [u32]>,
    pub findings: Vec<&'a Finding>,
    pub count: usize,
    pub span: Option<TimeSpan>,
    pub review: Option<&'a Review>,
}

impl Listed<'_> {
    pub fn kind(&self) -> &'static str {
        match self.cause.kind {
            CauseKind::Problem(_) => self.cause.status.word(),
            CauseKind::Warning(_) => "warning",
            CauseKind::Finding(_) => "finding",
        }
    }

    /// Such as `80`, or `3 of 80` if a query leaves some out.
    pub fn counted(&self) -> String {
        if self.count == self.cause.count {
            return grouped(self.count);
        }
        format!("{} of {}", grouped(self.count), grouped(self.cause.count))
    }

    pub fn signer(&self) -> String {
        claimed(
            self.cause.signer.as_deref().unwrap_or_default(),
            self.cause.is_authentic,
        )
    }
}

impl<'a> Workpapers<'a> {
    pub(super) fn listed_rows(&self) -> Cow<'a, [u32]> {
        match self.selection {
            Some(selection) => Cow::Borrowed(&selection.rows),
            None => (0..self.audit.len()).collect(),
        }
    }

    /// The causes with anything that is selected, worst first.
    pub(super) fn listed_causes(&self) -> Vec<Listed<'a>> {
        let listed = self
            .audit
            .causes()
            .into_iter()
            .map(|cause| self.listed(cause));
        listed.filter(|listed| listed.count > 0).collect()
    }

    fn listed(&self, cause: &'a Cause) -> Listed<'a> {
        let findings = self.audit.findings_in(cause).iter();
        let mut listed = Listed {
            cause,
            rows: Cow::Borrowed(&cause.rows),
            findings: findings
                .filter(|finding| self.lists_finding(finding))
                .collect(),
            count: cause.count,
            span: cause.span,
            review: self.reviews.of_cause(cause),
        };
        if let Some(selection) = self.selection {
            listed.rows = cause
                .rows
                .iter()
                .copied()
                .filter(|&row| selection.has(row))
                .collect();
            listed.span = self.audit.span_of(&listed.rows);
            listed.count = match cause.finding_kind() {
                Some(_) => listed.findings.len(),
                None => listed.rows.len(),
            };
        }
        listed
    }

    fn lists_finding(&self, finding: &Finding) -> bool {
        match self.selection {
            None => true,
            Some(selection) if finding.rows.is_empty() => {
                let review = self.reviews.of_finding(self.audit, finding);
                let mark = review.map(|review| review.mark);
                selection
                    .query
                    .holds_for_finding(finding, mark, &self.session.context.material)
            }
            Some(selection) => finding.rows.iter().any(|&row| selection.has(row)),
        }
    }
}

impl Selection {
    fn has(&self, row: u32) -> bool {
        self.rows.binary_search(&row).is_ok()
    }
}
