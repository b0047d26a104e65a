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
    let runs = report.checks().chunk_by(|a, b| a.rule.group() == b.rule.group());
    let groups = runs.map(|checks| {
        next += checks.len();
        Group { title: checks[0].rule.group(), start: next - checks.len(), checks }
    });
    groups.collect()
}

impl Group<'_> {
    pub fn outcome(&self) -> Outcome {
        self.checks.iter().map(|check| check.outcome).max().unwrap_or(Outcome::Skipped)
    }

    /// Such as `9/9` or `3 failed`.
    pub fn score(&self) -> String {
        let count = self.checks.iter().filter(|check| check.outcome == self.outcome()).count();
        let unreplayed =
            self.checks.iter().filter(|check| check.rule.is_replay() && check.outcome == Outcome::Skipped).count();
        match self.outcome() {
            Outcome::Skipped => "not checked".to_owned(),
            Outcome::Pass => format!("{count}/{}", count + unreplayed),
            Outcome::Warn => super::counted(count, "warning"),
            Outcome::Blocked => format!("{count} blocked"),
            Outcome::Fail => format!("{count} failed"),
        }
    }
}
