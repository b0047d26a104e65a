//! A full search: which remedies it tries, in what order, and when it stops.

use foldhash::HashSet;
use rayon::prelude::*;

use super::change::Change;
use super::digest::Mismatch;
use super::habits::Habits;
use super::signature::{FEW_KEYS, Puzzle, Remedy};
use super::{Effort, character, costly, difference_kinds, kinds, suspects};
use crate::engine::digest::Digest;
use crate::engine::report::{
    Diagnosis, DifferenceKind, Explanation, FailedDigest, FailedSignature, Lead, Report,
};
use crate::engine::trust::Trust;

/// Bounds each part of a search by the bytes that it checks, so that no receipt can make it slow
/// and no clock decides its result.
pub struct Budget {
    bytes: usize,
    pub cut_short: bool,
}

impl Budget {
    pub fn new(effort: Effort) -> Self {
        let bytes = match effort {
            Effort::Quick => 16 << 20,
            Effort::Full => 64 << 20,
        };
        Self {
            bytes,
            cut_short: false,
        }
    }

    /// How many candidates of this size it pays for.
    pub fn candidates(&self, size: usize) -> usize {
        // A signature check has a fixed cost too.
        self.bytes / (size + 2048)
    }

    pub fn limit<T>(&mut self, candidates: &mut Vec<T>, affordable: usize) {
        self.cut_short |= candidates.len() > affordable;
        candidates.truncate(affordable);
    }
}

/// What made a failure hold.
#[derive(Clone, Debug, PartialEq)]
pub enum ProvedCause {
    Signature(Remedy),
    Digest(Habits),
}

pub struct Found {
    pub diagnosis: Diagnosis,
    /// Those of its causes that may explain other receipts too.
    pub causes: Vec<ProvedCause>,
}

pub fn run(report: &Report, trust: &Trust, effort: Effort) -> Found {
    let mut search = Search {
        effort,
        budget: Budget::new(effort),
        tried: Vec::new(),
        causes: Vec::new(),
    };
    let mut diagnosis = report.diagnosis().clone();
    // The signature comes first here, as it does when known causes are tried.
    let mut leads: Vec<_> = report.facts.leads.iter().collect();
    leads.sort_by_key(|lead| matches!(lead, Lead::Digest(_)));
    for lead in leads {
        if diagnosis.explanation_of(lead.rule()).is_none() {
            diagnosis.explanations.extend(match lead {
                Lead::Signature(failed) => search.signature(failed, trust),
                Lead::Digest(failed) => search.digest(failed),
            });
        }
    }
    let earlier = diagnosis.tried.take().unwrap_or_default();
    let mut tried = difference_kinds();
    tried.retain(|kind| search.tried.contains(kind) || earlier.contains(&kind.id));
    diagnosis.tried = Some(tried.iter().map(|kind| kind.id).collect());
    diagnosis.cut_short = search.budget.cut_short;
    Found {
        diagnosis,
        causes: search.causes,
    }
}

struct Search {
    effort: Effort,
    budget: Budget,
    tried: Vec<&'static DifferenceKind>,
    causes: Vec<ProvedCause>,
}

impl Search {
    fn digest(&mut self, failed: &FailedDigest) -> Option<Explanation> {
        let mismatch = Mismatch::new(failed);
        self.tried.extend(kinds::STYLES);
        if let Some((habits, explanation)) = mismatch.search(&mut self.budget) {
            self.causes.push(ProvedCause::Digest(habits));
            return Some(explanation);
        }
        (self.effort == Effort::Full).then(|| mismatch.search_orders(&mut self.budget))?
    }

    fn signature(&mut self, failed: &FailedSignature, trust: &Trust) -> Option<Explanation> {
        if failed.signature.is_err() {
            self.tried.push(&kinds::SIGNATURE_REENCODED);
        }
        let puzzle = Puzzle::new(failed, trust)?;
        let remedies = self.plan(&puzzle);
        let attempt = |remedy: &Remedy| {
            let candidate = puzzle.candidate(remedy)?;
            let explanation = puzzle.prove(&candidate)?;
            Some((candidate.remedy, explanation))
        };
        let found = match self.effort {
            Effort::Quick => remedies.iter().find_map(attempt),
            Effort::Full => remedies.par_iter().find_map_first(attempt),
        };
        if let Some((remedy, explanation)) = found {
            self.causes.push(ProvedCause::Signature(remedy));
            return Some(explanation);
        }
        (self.effort == Effort::Full && failed.signature.is_ok()).then(|| self.costly(&puzzle))?
    }

    /// The remedies to try: each change alone, habits alone, and then both together.
    fn plan(&mut self, puzzle: &Puzzle) -> Vec<Remedy> {
        let affordable = self.budget.candidates(puzzle.size()) / puzzle.keys().count().max(1);
        if affordable == 0 {
            self.budget.cut_short = true;
            return Vec::new();
        }
        let mut remedies = Vec::new();
        if let Some(members) = puzzle.rewrite.members() {
            self.tried.extend(kinds::STYLES);
            if puzzle.failed.signature.is_ok() {
                remedies.extend(members.variants().into_iter().map(|habits| Remedy {
                    habits,
                    change: None,
                }));
                // A large receipt keeps half of its budget for the changes.
                self.budget.limit(&mut remedies, affordable.div_ceil(2));
            }
        }
        let changes = self.distinct_changes(puzzle, affordable - remedies.len());
        let remedy = |habits, change: &Change| Remedy {
            habits,
            change: Some(change.clone()),
        };
        remedies.extend(
            changes
                .iter()
                .map(|change| remedy(Habits::default(), change)),
        );
        for change in &changes {
            if remedies.len() > affordable || puzzle.rewrite.members().is_none() {
                break;
            }
            // A change can make a habit matter, as "+00:00" does for .NET's escapes.
            let variants = change
                .rewrite(puzzle)
                .and_then(|rewrite| Some(rewrite.members()?.variants()));
            remedies.extend(
                variants
                    .into_iter()
                    .flatten()
                    .map(|habits| remedy(habits, change)),
            );
        }
        self.budget.limit(&mut remedies, affordable);
        remedies
    }

    /// The changes that apply, without those that repeat an earlier one's bytes and key.
    fn distinct_changes(&mut self, puzzle: &Puzzle, affordable: usize) -> Vec<Change> {
        let mut seen = HashSet::default();
        seen.insert((Digest::of(&puzzle.failed.statement.message()), None));
        let mut changes = Vec::new();
        for change in suspects::changes(puzzle, affordable) {
            let remedy = Remedy {
                habits: Habits::default(),
                change: Some(change.clone()),
            };
            let Some(candidate) = puzzle.candidate(&remedy) else {
                continue;
            };
            let key = match &change {
                Change::PresentedKey => puzzle.presented.as_ref(),
                Change::Key(key) => Some(&**key),
                _ => None,
            };
            let is_new = seen.insert((
                Digest::of(&candidate.message),
                key.map(|key| key.fingerprint()),
            ));
            if !is_new && change != Change::Reencoded {
                continue;
            }
            if changes.len() == affordable {
                self.budget.cut_short = true;
                break;
            }
            self.tried.push(change.kind());
            if key.is_some() && puzzle.given_keys().next().is_some() {
                self.tried.push(&kinds::PRIVATE_KEY_GIVEN);
            }
            changes.push(change);
        }
        changes
    }

    fn costly(&mut self, puzzle: &Puzzle) -> Option<Explanation> {
        let keys = puzzle.keys().count();
        let affordable = self.budget.candidates(puzzle.size()) / keys.clamp(1, FEW_KEYS);
        self.budget.cut_short |= keys > FEW_KEYS;

        let mut times = costly::longer_times(puzzle);
        self.budget.limit(&mut times, affordable);
        if !times.is_empty() {
            self.tried.push(&kinds::TIMESTAMP_TRUNCATED);
        }
        let truncated = times
            .par_iter()
            .find_map_first(|time| costly::prove_time(puzzle, time));
        truncated
            .or_else(|| {
                let members = puzzle.rewrite.members()?;
                costly::any_order(
                    members,
                    "The signer",
                    affordable,
                    &mut self.budget,
                    |text, difference| puzzle.prove_text(text, difference),
                )
            })
            .or_else(|| self.character(puzzle))
    }

    fn character(&mut self, puzzle: &Puzzle) -> Option<Explanation> {
        if puzzle.failed.statement.text.len() > character::MAX_BYTES {
            self.budget.cut_short = true;
            return None;
        }
        self.tried.push(&kinds::CHARACTER_CHANGED);
        character::search(puzzle)
    }
}
