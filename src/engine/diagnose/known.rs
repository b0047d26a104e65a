//! The causes that a run has proved. One mistake usually spoils many receipts, and trying it again
//! takes one signature check where a search takes hundreds.

use std::sync::Arc;

use super::Effort;
use super::change::Change;
use super::digest::Mismatch;
use super::habits::Habits;
use super::search::{self, Budget, ProvedCause};
use super::signature::{Puzzle, Remedy};
use crate::engine::digest::Digest;
use crate::engine::report::{Explanation, FailedDigest, FailedSignature, Lead, Report};
use crate::engine::trust::Trust;

/// How many causes are kept that could apply to any receipt. Each of them costs every unexplained
/// failure a signature check.
const MAX_GENERAL_CAUSES: usize = 64;

/// The causes that are proved so far, in the order in which they were found. A clone is cheap, and
/// does not see those that are found later.
///
/// Trying a clone's causes and then the later ones gives the same as trying all at once. So a run
/// can try clones on many threads, and its results do not depend on how many.
#[derive(Clone, Debug, Default)]
pub struct KnownCauses(Arc<Vec<ProvedCause>>);

impl KnownCauses {
    /// How many there are. The list only grows.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Tries the causes from position `from` on, and adds what they prove to the report's
    /// diagnosis. It says whether the report is now explained: its signature if that failed, and
    /// otherwise each of its digests.
    pub fn try_on(&self, report: &mut Report, trust: &Trust, from: usize) -> bool {
        let causes = self.0.get(from..).unwrap_or_default();
        if !causes.is_empty() && !is_explained(report) {
            let found = match failed_signatures(report).next() {
                Some(failed) => {
                    explain_signature(report, failed, trust, causes).unwrap_or_default()
                }
                None => explain_digests(report, causes),
            };
            if !found.is_empty() {
                let mut diagnosis = report.diagnosis().clone();
                diagnosis.explanations.extend(found);
                diagnosis
                    .explanations
                    .sort_by_key(|explanation| position(report, explanation));
                report.set_diagnosis(diagnosis);
            }
        }
        is_explained(report)
    }

    /// Makes a [quick](Effort::Quick) search, sets the report's diagnosis, and keeps the causes
    /// that it proved.
    pub fn search(&mut self, report: &mut Report, trust: &Trust) {
        if !report.is_diagnosable() {
            return;
        }
        let found = search::run(report, trust, Effort::Quick);
        report.set_diagnosis(found.diagnosis);
        for cause in found.causes {
            let general = self.0.iter().filter(|known| is_general(known)).count();
            let has_room = general < MAX_GENERAL_CAUSES || !is_general(&cause);
            if has_room && !self.0.contains(&cause) {
                Arc::make_mut(&mut self.0).push(cause);
            }
        }
    }
}

/// An added member costs nothing in the receipts that lack it.
fn is_general(cause: &ProvedCause) -> bool {
    let ProvedCause::Signature(Remedy { habits, change }) = cause else {
        return true;
    };
    !habits.is_empty() || !matches!(change, Some(Change::Without(_)))
}

fn is_explained(report: &Report) -> bool {
    match failed_signatures(report).next() {
        Some(failed) => report.diagnosis().explanation_of(failed.rule).is_some(),
        None => report.is_diagnosable() && open_digests(report).next().is_none(),
    }
}

/// Explanations stand in the same order whichever was found first.
fn position(report: &Report, explanation: &Explanation) -> Option<usize> {
    let mut leads = report.facts.leads.iter();
    leads.position(|lead| matches!(lead, Lead::Digest(failed) if failed.rule == explanation.rule))
}

fn failed_signatures(report: &Report) -> impl Iterator<Item = &FailedSignature> {
    report.facts.leads.iter().filter_map(|lead| match lead {
        Lead::Signature(failed) => Some(&**failed),
        Lead::Digest(_) => None,
    })
}

/// The failed digests that are not yet explained.
fn open_digests(report: &Report) -> impl Iterator<Item = &FailedDigest> {
    report.facts.leads.iter().filter_map(|lead| match lead {
        Lead::Digest(failed) if report.diagnosis().explanation_of(failed.rule).is_none() => {
            Some(failed)
        }
        _ => None,
    })
}

fn explain_signature(
    report: &Report,
    failed: &FailedSignature,
    trust: &Trust,
    causes: &[ProvedCause],
) -> Option<Vec<Explanation>> {
    let puzzle = Puzzle::new(failed, trust)?;
    let mut budget = Budget::new(Effort::Quick);
    if budget.candidates(puzzle.size()) == 0 {
        return None;
    }
    let mut tried = Vec::new();
    let (habits, explanation) = causes.iter().find_map(|cause| {
        let ProvedCause::Signature(remedy) = cause else {
            return None;
        };
        let candidate = puzzle.candidate(remedy)?;
        // Remedies can differ only in habits that change nothing here.
        let attempt = (
            candidate.remedy.change.clone(),
            Digest::of(&candidate.message),
        );
        if tried.contains(&attempt) {
            return None;
        }
        tried.push(attempt);
        Some((remedy.habits, puzzle.prove(&candidate)?))
    })?;

    // No search will follow, so the digests get theirs now. It needs no signature check.
    let mut explanations = Vec::new();
    for digest in open_digests(report) {
        let mismatch = Mismatch::new(digest);
        if digest.stated == Digest::of(&explanation.as_signed) {
            explanations.extend(mismatch.prove(habits));
        } else {
            explanations.extend(
                mismatch
                    .search(&mut budget)
                    .map(|(_, explanation)| explanation),
            );
        }
    }
    explanations.push(explanation);
    Some(explanations)
}

fn explain_digests(report: &Report, causes: &[ProvedCause]) -> Vec<Explanation> {
    let habits_of = |cause: &ProvedCause| -> Option<Habits> {
        let (ProvedCause::Digest(habits) | ProvedCause::Signature(Remedy { habits, .. })) = cause;
        (!habits.is_empty()).then_some(*habits)
    };
    let budget = Budget::new(Effort::Quick);
    let mismatches = open_digests(report).map(Mismatch::new);
    mismatches
        .filter(|mismatch| budget.candidates(mismatch.size()) > 0)
        .filter_map(|mismatch| {
            causes
                .iter()
                .filter_map(habits_of)
                .find_map(|habits| mismatch.prove(habits))
        })
        .collect()
}
