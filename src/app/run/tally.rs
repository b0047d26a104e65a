//! Counts reports without keeping them.

use indexmap::{IndexMap, IndexSet};

use super::Exit;
use crate::app::input::Location;
use crate::{Check, Format, Outcome, Replay, Report, Rule, Status};

/// What is worth counting about a check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Remark {
    Failed,
    Blocked,
    Warned,
    NotReplayed,
}

impl Remark {
    pub const ALL: [Self; 4] = [Self::Failed, Self::Blocked, Self::Warned, Self::NotReplayed];

    fn of(check: &Check) -> Option<Self> {
        match check.outcome {
            Outcome::Fail => Some(Self::Failed),
            Outcome::Blocked if check.is_problem() => Some(Self::Blocked),
            Outcome::Warn => Some(Self::Warned),
            Outcome::Skipped if check.rule.is_replay() => Some(Self::NotReplayed),
            _ => None,
        }
    }

    pub fn outcome(self) -> Outcome {
        [
            Outcome::Fail,
            Outcome::Blocked,
            Outcome::Warn,
            Outcome::Skipped,
        ][self as usize]
    }

    pub fn heading(self) -> &'static str {
        ["Failures", "Blocked", "Warnings", "Skipped replays"][self as usize]
    }

    /// The name of its CSV column and of its member in the audit's JSON.
    pub fn key(self) -> &'static str {
        ["failures", "blocked", "warnings", "skipped_replays"][self as usize]
    }
}

/// A report without its words. A ledger of any length has only a few different ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Summary {
    pub format: &'static Format,
    pub status: Status,
    pub replay: Option<Replay>,
    pub is_authentic: bool,
    pub has_profile: bool,
    /// For each remark, one bit for each of the format's rules.
    remarks: [u64; 4],
}

impl Summary {
    pub fn of(report: &Report) -> Self {
        let mut remarks = [0; 4];
        for (position, check) in report.checks().iter().enumerate() {
            if let Some(remark) = Remark::of(check) {
                remarks[remark as usize] |= 1 << position;
            }
        }
        Self {
            format: report.format(),
            status: report.status(),
            replay: report.replay(),
            is_authentic: report.is_authentic(),
            has_profile: report.profile().is_some(),
            remarks,
        }
    }

    pub fn rules(&self, remark: Remark) -> impl Iterator<Item = &'static Rule> + use<> {
        let bits = self.remarks[remark as usize];
        self.format
            .rules()
            .enumerate()
            .filter(move |(position, _)| bits >> position & 1 == 1)
            .map(|(_, rule)| rule)
    }

    /// The failures, then the blocked checks, then the warnings.
    pub fn problems(&self) -> impl Iterator<Item = (Remark, &'static Rule)> {
        Remark::ALL[..3]
            .iter()
            .flat_map(|&remark| self.rules(remark).map(move |rule| (remark, rule)))
    }

    /// 0 when rejected, 1 when unverified, [`WARNED`] when verified with a warning, and [`CLEAN`] otherwise.
    pub fn rank(&self) -> usize {
        match self.status {
            Status::Rejected => 0,
            Status::Unverified => 1,
            Status::Verified if self.remarks[Remark::Warned as usize] != 0 => WARNED,
            Status::Verified => CLEAN,
        }
    }
}

pub const WARNED: usize = 2;
pub const CLEAN: usize = 3;

#[derive(Clone, Debug, Default)]
pub struct Tally {
    summaries: IndexSet<Summary, foldhash::fast::RandomState>,
    /// For each summary, how often it was met and where first.
    counts: Vec<(usize, Location)>,
}

/// How often one check got one remark.
pub struct CheckCount {
    pub rule: &'static Rule,
    pub count: usize,
    pub first: Location,
}

impl Tally {
    /// Counts an entry, and returns the number by which [`summary`](Self::summary) gives it back.
    pub fn add(&mut self, summary: Summary, location: Location) -> usize {
        let (number, is_new) = self.summaries.insert_full(summary);
        self.counts.extend(is_new.then_some((0, location)));
        self.counts[number].0 += 1;
        number
    }

    pub fn summary(&self, number: usize) -> &Summary {
        &self.summaries[number]
    }

    pub fn summaries(&self) -> impl Iterator<Item = &Summary> {
        self.summaries.iter()
    }

    pub fn count(&self, test: impl Fn(&Summary) -> bool) -> usize {
        self.summaries()
            .zip(&self.counts)
            .filter(|(summary, _)| test(summary))
            .map(|(_, (count, _))| count)
            .sum()
    }

    pub fn is_empty(&self) -> bool {
        self.counts.is_empty()
    }

    pub fn total(&self) -> usize {
        self.count(|_| true)
    }

    /// Whether any entry was read with a result profile.
    pub fn has_profile(&self) -> bool {
        self.summaries().any(|summary| summary.has_profile)
    }

    pub fn with_status(&self, status: Status) -> usize {
        self.count(|summary| summary.status == status)
    }

    pub fn with_replay(&self, replay: Replay) -> usize {
        self.count(|summary| summary.replay == Some(replay))
    }

    /// The commonest first.
    pub fn by_format(&self) -> IndexMap<&'static Format, usize> {
        let counts = self.summaries().map(|met| {
            (
                met.format,
                self.count(|summary| summary.format == met.format),
            )
        });
        IndexMap::<_, _>::from_iter(counts)
            .sorted_by(|_, a, _, b| b.cmp(a))
            .collect()
    }

    /// The checks that got this remark, the commonest first.
    pub fn by_check(&self, remark: Remark) -> Vec<CheckCount> {
        let mut counts = IndexMap::new();
        for (summary, &(count, first)) in self.summaries().zip(&self.counts) {
            for rule in summary.rules(remark) {
                counts
                    .entry(rule.id)
                    .or_insert(CheckCount {
                        rule,
                        count: 0,
                        first,
                    })
                    .count += count;
            }
        }
        let mut counts: Vec<_> = counts.into_values().collect();
        counts.sort_by_key(|counted| std::cmp::Reverse(counted.count));
        counts
    }

    pub fn exit(&self) -> Exit {
        self.summaries()
            .map(|summary| summary.status.into())
            .max()
            .unwrap_or(Exit::Unverified)
    }

    /// An entry with no replay verdict counts by its status, and a run that reproduces nothing is at best incomplete.
    pub fn replay_exit(&self) -> Exit {
        let exits = self
            .summaries()
            .map(|summary| summary.replay.map_or(summary.status.into(), Exit::from));
        let floor = if self.with_replay(Replay::Reproduced) > 0 {
            Exit::Verified
        } else {
            Exit::Unverified
        };
        exits.fold(floor, Exit::max)
    }
}
