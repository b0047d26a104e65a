//! A report's checks, in their groups.

use crate::{Check, Outcome, Report};

pub struct CheckGroup<'a> {
    pub title: &'static str,
    /// The position in the report of the first check.
    pub start: usize,
    pub checks: &'a [Check],
}

pub fn groups(report: &Report) -> Vec<CheckGroup<'_>> {
    let mut groups = Vec::new();
    let mut start = 0;
    for checks in report
        .checks()
        .chunk_by(|a, b| a.rule.group == b.rule.group)
    {
        groups.push(CheckGroup {
            title: checks[0].rule.group.title,
            start,
            checks,
        });
        start += checks.len();
    }
    groups
}

impl CheckGroup<'_> {
    /// The worst outcome among its checks.
    pub fn outcome(&self) -> Outcome {
        self.checks
            .iter()
            .map(|check| check.outcome)
            .max()
            .unwrap_or(Outcome::Skipped)
    }

    /// Such as `9/9` or `3 failed`.
    pub fn score(&self) -> String {
        let outcome = self.outcome();
        // A check that another one blocked is not a problem of its own.
        let count = self.count(|check| check.outcome == outcome && check.blocked_by().is_none());
        let unreplayed = self.count(Check::is_undone);
        match outcome {
            Outcome::Skipped => "not checked".to_owned(),
            Outcome::Pass => format!("{count}/{}", count + unreplayed),
            Outcome::Warn => super::counted(count, "warning"),
            Outcome::Blocked if count == 0 => "could not run".to_owned(),
            Outcome::Blocked => format!("{count} blocked"),
            Outcome::Fail => format!("{count} failed"),
        }
    }

    fn count(&self, is_counted: impl Fn(&Check) -> bool) -> usize {
        self.checks.iter().filter(|check| is_counted(check)).count()
    }
}
