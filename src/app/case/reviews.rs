//! The marks that stand for one audit.

use foldhash::HashMap;

use super::marks::{Item, Marks, Review, Target};
use crate::{Audit, Cause, Digest, Finding, Mark};

/// Make it again when the marks or the audit change. The default has no marks.
#[derive(Clone, Debug, Default)]
pub struct Reviews {
    entries: HashMap<Digest, Review>,
    findings: HashMap<String, Review>,
    causes: HashMap<String, Review>,
    /// Those of causes that have gained entries since.
    outdated: HashMap<String, Review>,
    len: usize,
}

impl Reviews {
    pub fn of(marks: &Marks, audit: &Audit) -> Self {
        let mut reviews = Self {
            len: marks.0.len(),
            ..Self::default()
        };
        for (target, (review, _)) in &marks.0 {
            match target {
                Target::Entry(id) => reviews.entries.insert(*id, review.clone()),
                Target::Finding(id) => reviews.findings.insert(id.clone(), review.clone()),
                Target::Cause(_) => None,
            };
        }
        for cause in audit.causes() {
            let id = cause.id.clone();
            let Some((review, Some(members))) = marks.0.get(&Target::Cause(id.clone())) else {
                continue;
            };
            if members.cover(audit, cause) {
                reviews.causes.insert(id, review.clone());
            } else {
                reviews.outdated.insert(id, review.clone());
            }
        }
        reviews
    }

    /// How many marks the case has, with those on things that are not in this audit.
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// How many of the audit's causes have a mark that stands.
    pub fn causes_reviewed(&self) -> usize {
        self.causes.len()
    }

    pub fn of_cause(&self, cause: &Cause) -> Option<&Review> {
        self.causes.get(&cause.id)
    }

    /// The mark that a cause had before it gained entries.
    pub fn outdated(&self, cause: &Cause) -> Option<&Review> {
        self.outdated.get(&cause.id)
    }

    pub fn of_unread_file(&self, name: &str, digest: Option<Digest>) -> Option<&Review> {
        match Item::unread_file(name, digest).target {
            Target::Finding(id) => self.findings.get(&id),
            _ => None,
        }
    }

    /// The mark on this very finding.
    pub fn own_of_finding(&self, audit: &Audit, finding: &Finding) -> Option<&Review> {
        if self.findings.is_empty() {
            return None;
        }
        self.findings.get(&audit.finding_id(finding))
    }

    /// A finding's own mark, or else that of its kind.
    pub fn of_finding(&self, audit: &Audit, finding: &Finding) -> Option<&Review> {
        let of_kind = || self.of_cause(audit.cause_of_finding(finding)?);
        self.own_of_finding(audit, finding).or_else(of_kind)
    }

    /// The mark on this very entry.
    pub fn own_of_row(&self, audit: &Audit, row: u32) -> Option<&Review> {
        if self.entries.is_empty() {
            return None;
        }
        self.entries.get(&audit.row(row).id())
    }

    /// An entry's own mark. Without one, it is escalated if its cause or any of its findings is,
    /// and ok if all of them are.
    pub fn of_row(&self, audit: &Audit, row: u32) -> Option<&Review> {
        if self.is_empty() {
            return None;
        }
        if let Some(own) = self.own_of_row(audit, row) {
            return Some(own);
        }
        let of_cause = audit.cause_of(row).map(|cause| self.of_cause(cause));
        let of_findings = audit
            .findings_of(row)
            .map(|finding| self.of_finding(audit, finding));
        let mut first = None;
        let mut are_all_marked = true;
        for review in of_cause.into_iter().chain(of_findings) {
            match review {
                Some(review) if review.mark == Mark::Escalate => return Some(review),
                Some(review) => first = first.or(Some(review)),
                None => are_all_marked = false,
            }
        }
        first.filter(|_| are_all_marked)
    }

    /// What [`Query::select`](crate::Query::select) asks for.
    pub fn mark_of(&self, audit: &Audit, row: u32) -> Option<Mark> {
        self.of_row(audit, row).map(|review| review.mark)
    }
}
