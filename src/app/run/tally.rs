//! Counts reports without keeping them.

use std::cmp::Reverse;

use indexmap::IndexMap;

use super::Exit;
use crate::{Position, Remark, Replay, Rule, Status, Summary};

#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// For each summary, how often it was met and where first.
    met: IndexMap<Summary, (usize, Position), foldhash::fast::RandomState>,
}

/// How often one check got one remark.
pub struct CheckCount {
    pub rule: &'static Rule,
    pub count: usize,
    pub first: Position,
}

impl Tally {
    pub fn add(&mut self, summary: Summary, position: Position) {
        self.met.entry(summary).or_insert((0, position)).0 += 1;
    }

    pub fn summaries(&self) -> impl Iterator<Item = &Summary> {
        self.met.keys()
    }

    pub fn count(&self, test: impl Fn(&Summary) -> bool) -> usize {
        let counted = self.met.iter().filter(|(summary, _)| test(summary));
        counted.map(|(_, (count, _))| count).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.met.is_empty()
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

    /// The checks that got this remark, the commonest first.
    pub fn by_check(&self, remark: Remark) -> Vec<CheckCount> {
        let mut counts = IndexMap::new();
        for (summary, &(count, first)) in &self.met {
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
        counts.sort_by_key(|counted| Reverse(counted.count));
        counts
    }

    /// A run that finds no receipt has verified nothing.
    pub fn exit(&self) -> Exit {
        let worst = self.summaries().map(|summary| summary.status).max();
        worst.map_or(Exit::Unverified, Exit::from)
    }

    /// An entry with no replay verdict counts by its status, and a run that reproduces nothing is
    /// at best incomplete.
    pub fn replay_exit(&self) -> Exit {
        let exit_of = |summary: &Summary| summary.replay.map_or(summary.status.into(), Exit::from);
        let reproduces = self.with_replay(Replay::Reproduced) > 0;
        let floor = if reproduces {
            Exit::Verified
        } else {
            Exit::Unverified
        };
        self.summaries().map(exit_of).fold(floor, Exit::max)
    }
}
