use std::ops::Range;

use super::Rule;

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

    pub(crate) fn pass_or(holds: bool, otherwise: Self) -> Self {
        if holds { Self::Pass } else { otherwise }
    }
}

/// One rule, applied to one entry.
#[derive(Clone, Debug)]
pub struct Check {
    /// The rule.
    pub rule: &'static Rule,
    /// How it came out.
    pub outcome: Outcome,
    pub(super) basis: Basis,
}

#[derive(Clone, Debug)]
pub(super) enum Basis {
    /// Nothing has decided the check yet, so it counts as blocked.
    Pending,
    /// It passed, and nobody asked how.
    Unstated,
    Skipped(&'static str),
    BlockedBy(&'static Rule),
    Evidence(Box<Evidence>),
}

impl Check {
    /// What was expected and found. A passing check has it only at [`Detail::Evidence`](super::Detail) or above.
    pub fn evidence(&self) -> Option<&Evidence> {
        match &self.basis {
            Basis::Evidence(evidence) => Some(evidence),
            _ => None,
        }
    }

    /// The rule that kept this one from running.
    pub fn blocked_by(&self) -> Option<&'static Rule> {
        match self.basis {
            Basis::BlockedBy(rule) => Some(rule),
            _ => None,
        }
    }

    /// A sentence on this outcome, if there is more to say than the rule does.
    pub fn message(&self) -> Option<&str> {
        match &self.basis {
            Basis::Skipped(reason) => Some(reason),
            Basis::Evidence(evidence) if !evidence.message.is_empty() => Some(&evidence.message),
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
}

/// What a check saw. Its strings may hold text from the receipt, control characters included.
#[derive(Clone, Debug, Default)]
pub struct Evidence {
    /// A sentence with the actual values.
    pub message: String,
    /// What the rule asks for.
    pub expected: Option<String>,
    /// What is there.
    pub found: Option<String>,
    /// Whether `expected` is a value, so that its difference from `found` is worth showing.
    pub comparable: bool,
    /// What to do, where the rule's own advice does not fit.
    pub advice: Option<&'static str>,
    /// The input that would let a blocked check run.
    pub lacks: Option<Input>,
    /// What it read, the most telling place first.
    pub places: Vec<Place>,
    /// The parts of the check, such as acceptance checks or the path to a key.
    pub steps: Vec<Step>,
}

impl Evidence {
    pub(crate) fn says(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            ..Self::default()
        }
    }

    /// Describes what is expected, and gives what was found.
    pub(crate) fn wants(self, expected: impl Into<String>, found: impl Into<String>) -> Self {
        Self {
            expected: Some(expected.into()),
            found: Some(found.into()),
            ..self
        }
    }

    /// Gives two values that should be equal.
    pub(crate) fn versus(self, expected: impl Into<String>, found: impl Into<String>) -> Self {
        Self {
            comparable: true,
            ..self.wants(expected, found)
        }
    }

    pub(crate) fn advise(self, advice: &'static str) -> Self {
        Self {
            advice: Some(advice),
            ..self
        }
    }

    pub(crate) fn lacking(self, input: Input) -> Self {
        Self {
            lacks: Some(input),
            ..self
        }
    }

    pub(crate) fn at(mut self, document: &'static str, pointer: impl Into<String>) -> Self {
        self.places.push(Place {
            document,
            spot: Spot::Member(pointer.into()),
        });
        self
    }

    pub(crate) fn at_each(
        self,
        document: &'static str,
        pointers: impl IntoIterator<Item = String>,
    ) -> Self {
        pointers
            .into_iter()
            .fold(self, |evidence, pointer| evidence.at(document, pointer))
    }

    pub(crate) fn at_bytes(mut self, document: &'static str, range: Range<usize>) -> Self {
        self.places.push(Place {
            document,
            spot: Spot::Bytes(range),
        });
        self
    }

    pub(crate) fn step(
        mut self,
        title: impl Into<String>,
        outcome: Outcome,
        evidence: Self,
    ) -> Self {
        self.steps.push(Step {
            title: title.into(),
            outcome,
            evidence,
        });
        self
    }
}

/// Something that a check needs from the user.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    /// The signer's public key.
    Key,
    /// The expected release.
    Release,
}

/// A part of a check. Its outcome informs; only the check's own counts towards the status.
#[derive(Clone, Debug)]
pub struct Step {
    /// A few words.
    pub title: String,
    /// How it came out.
    pub outcome: Outcome,
    /// What it saw.
    pub evidence: Evidence,
}

/// A place in one of a report's documents.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    /// The [`Document`](super::Document)'s name.
    pub document: &'static str,
    /// Where in it.
    pub spot: Spot,
}

/// Where in a document.
#[derive(Clone, Debug, PartialEq)]
pub enum Spot {
    /// A JSON Pointer into its tree.
    Member(String),
    /// A range of its bytes.
    Bytes(Range<usize>),
}
