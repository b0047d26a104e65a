//! One rule, applied to one entry.

use super::{Evidence, Need, Rule};

/// How a check came out, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Outcome {
    /// It does not apply, or its optional input was not supplied.
    Skipped,
    /// It ran and holds.
    Pass,
    /// It holds, and an auditor should know something.
    Warn,
    /// It is required and could not run.
    Blocked,
    /// It ran and does not hold.
    Fail,
}

impl Outcome {
    /// The name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Skipped => "skipped",
            Self::Pass => "pass",
            Self::Warn => "warn",
            Self::Blocked => "blocked",
            Self::Fail => "fail",
        }
    }
}

/// Why a check was left undone, although it would have told an auditor something.
#[derive(Debug)]
pub struct Gap {
    pub reason: &'static str,
    pub needs: Option<Need>,
}

/// One rule, applied to one entry.
#[derive(Clone, Debug)]
pub struct Check {
    /// The rule.
    pub rule: &'static Rule,
    /// How it came out.
    pub outcome: Outcome,
    pub(super) grounds: Grounds,
}

/// Why a check has its outcome.
#[derive(Clone, Debug)]
pub(super) enum Grounds {
    /// Nothing has decided the check yet, so it counts as blocked.
    Undecided,
    /// It passed, and nobody asked how.
    Unstated,
    DoesNotApply(&'static str),
    Undone(&'static Gap),
    BlockedBy(&'static Rule),
    Evidence(Box<Evidence>),
}

impl Check {
    /// The rule's title, or its opposite if this check is a problem.
    pub fn title(&self) -> &'static str {
        if self.is_problem() {
            self.rule.problem
        } else {
            self.rule.title
        }
    }

    /// What was expected and found. Whether a passing check has it depends on the
    /// [`Detail`](super::Detail).
    pub fn evidence(&self) -> Option<&Evidence> {
        match &self.grounds {
            Grounds::Evidence(evidence) => Some(evidence),
            _ => None,
        }
    }

    /// The rule that kept this one from running.
    pub fn blocked_by(&self) -> Option<&'static Rule> {
        match self.grounds {
            Grounds::BlockedBy(rule) => Some(rule),
            _ => None,
        }
    }

    /// A sentence on this outcome, if there is more to say than the rule does.
    pub fn message(&self) -> Option<&str> {
        match &self.grounds {
            Grounds::DoesNotApply(reason) => Some(reason),
            Grounds::Undone(gap) => Some(gap.reason),
            Grounds::Evidence(evidence) if !evidence.message.is_empty() => Some(&evidence.message),
            _ => None,
        }
    }

    /// What the user could supply to let it run.
    pub fn needs(&self) -> Option<&Need> {
        match &self.grounds {
            Grounds::Undone(gap) => gap.needs.as_ref(),
            Grounds::Evidence(evidence) => evidence.needs.as_ref(),
            _ => None,
        }
    }

    /// What to do if it does not hold.
    pub fn advice(&self) -> &'static str {
        self.evidence()
            .and_then(|evidence| evidence.advice)
            .unwrap_or(self.rule.advice)
    }

    /// Whether it failed, warned, or was blocked by something other than a check.
    pub fn is_problem(&self) -> bool {
        self.outcome > Outcome::Pass && self.blocked_by().is_none()
    }

    /// Whether it was skipped although it would have told an auditor something, as a replay does.
    pub fn is_undone(&self) -> bool {
        matches!(self.grounds, Grounds::Undone(_))
    }
}
