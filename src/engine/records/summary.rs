//! A report without its words. A ledger of any length has only a few different ones.

use crate::engine::report::{Check, Format, Outcome, Replay, Report, Rule, Status};

/// What is worth counting about a check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Remark {
    /// It failed.
    Failed,
    /// It lacks an input.
    Blocked,
    /// It warned.
    Warned,
    /// It was skipped, although it would have told an auditor something.
    Undone,
}

impl Remark {
    /// All of them, the gravest first.
    pub const ALL: [Self; 4] = [Self::Failed, Self::Blocked, Self::Warned, Self::Undone];

    fn of(check: &Check) -> Option<Self> {
        match check.outcome {
            Outcome::Fail => Some(Self::Failed),
            Outcome::Blocked if check.is_problem() => Some(Self::Blocked),
            Outcome::Warn => Some(Self::Warned),
            Outcome::Skipped if check.is_undone() => Some(Self::Undone),
            _ => None,
        }
    }

    /// The outcome of a check that gets this remark.
    pub fn outcome(self) -> Outcome {
        match self {
            Self::Failed => Outcome::Fail,
            Self::Blocked => Outcome::Blocked,
            Self::Warned => Outcome::Warn,
            Self::Undone => Outcome::Skipped,
        }
    }
}

/// A report without its words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Summary {
    /// The format.
    pub format: &'static Format,
    /// The verdict.
    pub status: Status,
    /// The second verdict.
    pub replay: Option<Replay>,
    /// See [`Report::is_authentic`].
    pub is_authentic: bool,
    /// See [`Report::key_is_named`].
    pub key_is_named: bool,
    /// Whether it was read with a profile.
    pub has_profile: bool,
    /// The first of [`Report::problems`].
    pub first_problem: Option<(&'static Rule, Outcome)>,
    /// For each remark, one bit for each of the format's rules.
    remarks: [u64; 4],
    /// One bit for each rule that failed, warned or was blocked, even by another rule.
    not_passed: u64,
}

impl Summary {
    /// Sums a report up.
    pub fn of(report: &Report) -> Self {
        let mut remarks = [0; 4];
        let mut not_passed = 0;
        let mut first_problem: Option<(&Rule, Outcome)> = None;
        for (position, check) in (0..).zip(report.checks()) {
            if !matches!(check.outcome, Outcome::Pass | Outcome::Skipped) {
                not_passed |= 1_u64.unbounded_shl(position);
            }
            let Some(remark) = Remark::of(check) else {
                continue;
            };
            remarks[remark as usize] |= 1_u64.unbounded_shl(position);
            if check.is_problem() && first_problem.is_none_or(|(_, worst)| check.outcome > worst) {
                first_problem = Some((check.rule, check.outcome));
            }
        }
        Self {
            format: report.format(),
            status: report.status(),
            replay: report.replay(),
            is_authentic: report.is_authentic(),
            key_is_named: report.key_is_named(),
            has_profile: report.profile().is_some(),
            first_problem,
            remarks,
            not_passed,
        }
    }

    /// Whether any check got this remark.
    pub fn has(&self, remark: Remark) -> bool {
        self.remarks[remark as usize] != 0
    }

    /// The rules whose checks got this remark.
    pub fn rules(&self, remark: Remark) -> impl Iterator<Item = &'static Rule> + use<> {
        self.rules_in(self.remarks[remark as usize])
    }

    /// The rules that failed, warned or were blocked, even by another rule.
    pub fn not_passed(&self) -> impl Iterator<Item = &'static Rule> + use<> {
        self.rules_in(self.not_passed)
    }

    fn rules_in(&self, bits: u64) -> impl Iterator<Item = &'static Rule> + use<> {
        let used = (u64::BITS - bits.leading_zeros()) as usize;
        let rules = self.format.rules().take(used).enumerate();
        rules
            .filter(move |(position, _)| (bits >> position) & 1 == 1)
            .map(|(_, rule)| rule)
    }

    /// The failures, then the blocked checks, then the warnings.
    pub fn problems(&self) -> impl Iterator<Item = (Remark, &'static Rule)> {
        let remarks = [Remark::Failed, Remark::Blocked, Remark::Warned].into_iter();
        remarks.flat_map(|remark| self.rules(remark).map(move |rule| (remark, rule)))
    }

    /// What such a receipt proves if it is verified.
    pub fn proves(&self) -> &'static str {
        if self.key_is_named {
            self.format.proves
        } else {
            self.format.proves_unnamed
        }
    }
}
