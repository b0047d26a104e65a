//! A report's checks, in their groups.

use crate::{Check, Outcome, Report};

pub struct Group<'a> {
    pub title: &'static str,
    /// The position in the report of the first check.
    pub start: usize,
    pub checks: &'a [Check],
}

pub fn groups(report: &Report) -> Vec<Group<'_>> {
    let mut next = 0;
    let runs = report
        .checks()
        .chunk_by(|a, b| a.rule.group() == b.rule.group());
    let groups = runs.map(|checks| {
        next += checks.len();
        Group {
            title: checks[0].rule.group(),
            start: next - checks.len(),
            checks,
        }
    });
    groups.collect()
}

impl Group<'_> {
    pub fn outcome(&self) -> Outcome {
        self.checks
            .iter()
            .map(|check| check.outcome)
            .max()
            .unwrap_or(Outcome::Skipped)
    }

    /// Such as `9/9` or `3 failed`.
    pub fn score(&self) -> String {
        let counts =
            |check: &&Check| check.outcome == self.outcome() && check.blocked_by().is_none();
        let count = self.checks.iter().filter(counts).count();
        let unreplayed = self
            .checks
            .iter()
            .filter(|check| check.rule.is_replay() && check.outcome == Outcome::Skipped)
            .count();
        match self.outcome() {
            Outcome::Skipped => "not checked".to_owned(),
            Outcome::Pass => format!("{count}/{}", count + unreplayed),
            Outcome::Warn => super::counted(count, "warning"),
            Outcome::Blocked if count == 0 => "could not run".to_owned(),
            Outcome::Blocked => format!("{count} blocked"),
            Outcome::Fail => format!("{count} failed"),
        }
    }
}
