//! Where checks write their outcomes.

use super::check::Basis;
use super::{Check, Document, Evidence, Facts, Format, Outcome, Replay, Report, Rule};

/// How much a report holds. The same checks run at every level, with the same outcomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// Evidence for replays, and for checks that do not pass.
    Problems,
    /// Evidence for every check that ran.
    Evidence,
    /// That, and the documents that the evidence cites.
    Documents,
}

/// Every check starts as blocked, so one that is forgotten can never let a receipt through.
pub struct Sheet {
    format: &'static Format,
    detail: Detail,
    checks: Vec<Check>,
    latest: usize,
    documents: Vec<Document>,
    pub facts: Facts,
}

impl Sheet {
    pub fn new(format: &'static Format, detail: Detail) -> Self {
        let mut checks = Vec::with_capacity(format.rules.iter().map(|rules| rules.len()).sum());
        for rules in format.rules {
            checks.extend(rules.iter().map(|rule| Check {
                rule,
                outcome: Outcome::Blocked,
                basis: Basis::Pending,
            }));
        }
        Self {
            format,
            detail,
            checks,
            latest: 0,
            documents: Vec::new(),
            facts: Facts::default(),
        }
    }

    fn set(&mut self, rule: &'static Rule, outcome: Outcome, basis: Basis) {
        let position = self.position(rule);
        debug_assert!(
            position.is_some_and(|at| matches!(self.checks[at].basis, Basis::Pending)),
            "{}",
            rule.id
        );
        if let Some(position) = position {
            (self.checks[position], self.latest) = (
                Check {
                    rule,
                    outcome,
                    basis,
                },
                position,
            );
        }
    }

    /// Rules are mostly decided in their order, so the search starts at the latest.
    fn position(&self, rule: &'static Rule) -> Option<usize> {
        let find = |from: usize| {
            Some(
                from + self.checks[from..]
                    .iter()
                    .position(|check| std::ptr::eq(check.rule, rule))?,
            )
        };
        find(self.latest).or_else(|| find(0))
    }

    /// Records an outcome with its evidence, whatever the level of detail.
    pub fn record(&mut self, rule: &'static Rule, outcome: Outcome, evidence: Evidence) {
        self.set(rule, outcome, Basis::Evidence(Box::new(evidence)));
    }

    /// Records an outcome. The evidence for a pass is built only if someone will read it.
    pub fn judge(
        &mut self,
        rule: &'static Rule,
        outcome: Outcome,
        evidence: impl FnOnce() -> Evidence,
    ) {
        if outcome == Outcome::Pass && self.detail == Detail::Problems {
            self.set(rule, outcome, Basis::Unstated);
        } else {
            self.record(rule, outcome, evidence());
        }
    }

    /// Passes the rule if it `holds`, else gives it the outcome `otherwise`. The message is for that case alone.
    pub fn expect(
        &mut self,
        rule: &'static Rule,
        holds: bool,
        otherwise: Outcome,
        evidence: impl FnOnce() -> Evidence,
    ) -> bool {
        self.judge(rule, Outcome::pass_or(holds, otherwise), || {
            let evidence = evidence();
            if holds {
                Evidence {
                    message: String::new(),
                    ..evidence
                }
            } else {
                evidence
            }
        });
        holds
    }

    /// Passes or fails the rule. The message is for the failure alone.
    pub fn require(
        &mut self,
        rule: &'static Rule,
        holds: bool,
        evidence: impl FnOnce() -> Evidence,
    ) -> bool {
        self.expect(rule, holds, Outcome::Fail, evidence)
    }

    pub fn skip(&mut self, rule: &'static Rule, reason: &'static str) {
        self.set(rule, Outcome::Skipped, Basis::Skipped(reason));
    }

    pub fn skip_all(&mut self, rules: &[&'static Rule], reason: &'static str) {
        rules.iter().for_each(|rule| self.skip(rule, reason));
    }

    pub fn block(&mut self, rule: &'static Rule, by: &'static Rule) {
        self.set(
            rule,
            Outcome::Blocked,
            Basis::BlockedBy(self.first_cause(by)),
        );
    }

    pub fn block_all(&mut self, rules: &[&'static Rule], by: &'static Rule) {
        rules.iter().for_each(|rule| self.block(rule, by));
    }

    /// Blocks every check that is not yet decided.
    pub fn block_rest(&mut self, by: &'static Rule) {
        let by = self.first_cause(by);
        let pending = self
            .checks
            .iter_mut()
            .filter(|check| matches!(check.basis, Basis::Pending));
        pending.for_each(|check| check.basis = Basis::BlockedBy(by));
    }

    /// A blocked check names the problem itself, not another check that the problem blocks.
    fn first_cause(&self, rule: &'static Rule) -> &'static Rule {
        self.check(rule).and_then(Check::blocked_by).unwrap_or(rule)
    }

    fn check(&self, rule: &'static Rule) -> Option<&Check> {
        self.position(rule).map(|position| &self.checks[position])
    }

    pub fn outcome(&self, rule: &'static Rule) -> Option<Outcome> {
        self.check(rule).map(|check| check.outcome)
    }

    pub fn checks(&self) -> &[Check] {
        &self.checks
    }

    /// Adds a document, if the report is to hold them.
    pub fn show(&mut self, document: impl FnOnce() -> Document) {
        if self.detail == Detail::Documents {
            self.documents.push(document());
        }
    }

    pub fn finish(self, pointer: String, replay: Option<Replay>) -> Report {
        debug_assert!(
            self.checks
                .iter()
                .all(|check| !matches!(check.basis, Basis::Pending)),
            "{:?}",
            self.checks
        );
        Report {
            format: self.format,
            pointer,
            checks: self.checks,
            documents: self.documents,
            replay,
            facts: self.facts,
        }
    }
}
