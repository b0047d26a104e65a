//! Where checks write their outcomes. It fails closed: every check starts as blocked, a rule that
//! is decided twice keeps the worse outcome, and a rule that its format forgot to list still
//! counts.

use super::check::Grounds;
use super::{
    Check, Diagnosis, Document, Evidence, Explanation, Facts, Format, Gap, Outcome, Replay, Report,
    Rule, Step,
};
use crate::engine::trust::Proof;

/// How much a report holds. The same checks run at every level, with the same outcomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Detail {
    /// Evidence only for checks that do not pass.
    Brief,
    /// That, and evidence for replays.
    Problems,
    /// Evidence for every check that ran.
    Evidence,
    /// That, and the documents that the evidence cites.
    Documents,
}

pub struct Checklist {
    detail: Detail,
    /// Rules are mostly decided in their order, so a search for one starts here.
    next: usize,
    pub(super) format: &'static Format,
    pub(super) checks: Vec<Check>,
    pub(super) documents: Vec<Document>,
    pub(super) diagnosis: Diagnosis,
    pub proof: Option<Proof>,
    pub replay: Option<Replay>,
    pub facts: Facts,
}

fn undecided(rule: &'static Rule) -> Check {
    Check {
        rule,
        outcome: Outcome::Blocked,
        grounds: Grounds::Undecided,
    }
}

impl Checklist {
    pub fn new(format: &'static Format, detail: Detail) -> Self {
        let mut checks = Vec::with_capacity(format.rules.iter().map(|rules| rules.len()).sum());
        for rules in format.rules {
            checks.extend(rules.iter().copied().map(undecided));
        }
        Self {
            format,
            detail,
            checks,
            next: 0,
            documents: Vec::new(),
            diagnosis: Diagnosis::default(),
            proof: None,
            replay: None,
            facts: Facts::default(),
        }
    }

    pub fn detail(&self) -> Detail {
        self.detail
    }

    fn position(&self, rule: &'static Rule) -> Option<usize> {
        let is_it = |check: &Check| check.rule == rule;
        let onward = self.checks[self.next..].iter().position(is_it);
        onward
            .map(|distance| self.next + distance)
            .or_else(|| self.checks.iter().rposition(is_it))
    }

    fn decide(&mut self, rule: &'static Rule, outcome: Outcome, grounds: Grounds) {
        let position = self.position(rule).unwrap_or_else(|| {
            self.checks.push(undecided(rule));
            self.checks.len() - 1
        });
        let check = &mut self.checks[position];
        if matches!(check.grounds, Grounds::Undecided) || outcome > check.outcome {
            check.outcome = outcome;
            check.grounds = grounds;
        }
        self.next = position + 1;
    }

    /// Records an outcome with its evidence, whatever the level of detail.
    pub fn record(&mut self, rule: &'static Rule, outcome: Outcome, evidence: Evidence) {
        self.decide(rule, outcome, Grounds::Evidence(Box::new(evidence)));
    }

    /// Records an outcome. The evidence for a pass is built only at this `detail` or above.
    pub fn record_from(
        &mut self,
        detail: Detail,
        rule: &'static Rule,
        outcome: Outcome,
        evidence: impl FnOnce() -> Evidence,
    ) {
        if outcome == Outcome::Pass && self.detail < detail {
            self.decide(rule, outcome, Grounds::Unstated);
        } else {
            self.record(rule, outcome, evidence());
        }
    }

    /// Passes the rule. The evidence is built only if someone will read it.
    pub fn pass(&mut self, rule: &'static Rule, evidence: impl FnOnce() -> Evidence) {
        self.record_from(Detail::Evidence, rule, Outcome::Pass, evidence);
    }

    /// Passes the rule if it `holds`, and else gives it the outcome `otherwise`. The evidence's
    /// message is for that case alone.
    pub fn expect(
        &mut self,
        rule: &'static Rule,
        holds: bool,
        otherwise: Outcome,
        evidence: impl FnOnce() -> Evidence,
    ) {
        if holds {
            self.pass(rule, || Evidence {
                message: String::new(),
                needs: None,
                guess: None,
                ..evidence()
            });
        } else {
            self.record(rule, otherwise, evidence());
        }
    }

    /// Passes or fails the rule. The evidence's message is for the failure alone.
    pub fn require(
        &mut self,
        rule: &'static Rule,
        holds: bool,
        evidence: impl FnOnce() -> Evidence,
    ) {
        self.expect(rule, holds, Outcome::Fail, evidence);
    }

    /// Skips a rule that does not apply.
    pub fn skip(&mut self, rule: &'static Rule, reason: &'static str) {
        self.decide(rule, Outcome::Skipped, Grounds::DoesNotApply(reason));
    }

    pub fn skip_all(&mut self, rules: &[&'static Rule], reason: &'static str) {
        for rule in rules {
            self.skip(rule, reason);
        }
    }

    /// Skips a rule that would have told an auditor something, so that summaries count it.
    pub fn leave_undone(&mut self, rule: &'static Rule, gap: &'static Gap) {
        self.decide(rule, Outcome::Skipped, Grounds::Undone(gap));
    }

    pub fn block(&mut self, rule: &'static Rule, by: &'static Rule) {
        self.decide(
            rule,
            Outcome::Blocked,
            Grounds::BlockedBy(self.first_cause(by)),
        );
    }

    pub fn block_all(&mut self, rules: &[&'static Rule], by: &'static Rule) {
        for rule in rules {
            self.block(rule, by);
        }
    }

    /// Blocks every check that is not yet decided.
    pub fn block_rest(&mut self, by: &'static Rule) {
        let by = self.first_cause(by);
        for check in &mut self.checks {
            if matches!(check.grounds, Grounds::Undecided) {
                check.grounds = Grounds::BlockedBy(by);
            }
        }
    }

    /// A blocked check names the problem itself, not another check that the problem blocks.
    fn first_cause(&self, rule: &'static Rule) -> &'static Rule {
        let check = self.position(rule).map(|position| &self.checks[position]);
        check.and_then(Check::blocked_by).unwrap_or(rule)
    }

    /// A rule that is not decided yet is blocked.
    pub fn outcome(&self, rule: &'static Rule) -> Outcome {
        self.position(rule)
            .map_or(Outcome::Blocked, |position| self.checks[position].outcome)
    }

    pub fn checks(&self) -> &[Check] {
        &self.checks
    }

    /// Adds steps to the evidence of a check that has run.
    pub fn add_steps(&mut self, rule: &'static Rule, steps: Vec<Step>) {
        let Some(position) = self.position(rule) else {
            return;
        };
        match &mut self.checks[position].grounds {
            Grounds::Evidence(evidence) => evidence.steps.extend(steps),
            grounds @ Grounds::Unstated => {
                *grounds = Grounds::Evidence(Box::new(Evidence {
                    steps,
                    ..Evidence::default()
                }))
            }
            _ => {}
        }
    }

    /// Adds a document, if the report is to hold them.
    pub fn show(&mut self, document: impl FnOnce() -> Document) {
        if self.detail == Detail::Documents {
            self.documents.push(document());
        }
    }

    /// Adds a cause that a check proved by itself, with no search.
    pub fn explain(&mut self, explanation: Explanation) {
        self.diagnosis.explanations.push(explanation);
    }

    pub fn finish(self, pointer: String) -> Report {
        Report::new(self, pointer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::report::{ENVELOPE, Status};

    const fn rule(id: &'static str) -> Rule {
        Rule {
            id,
            group: &ENVELOPE,
            title: "",
            problem: "",
            text: "",
            source: "",
            advice: "",
        }
    }

    static LISTED: Rule = rule("listed");
    static UNLISTED: Rule = rule("unlisted");
    static FORMAT: Format = Format {
        id: None,
        name: "",
        proves: "",
        proves_unnamed: "",
        does_not_prove: "",
        rules: &[&[&LISTED]],
    };

    fn report(fill: impl FnOnce(&mut Checklist)) -> Report {
        let mut checklist = Checklist::new(&FORMAT, Detail::Brief);
        fill(&mut checklist);
        checklist.finish(String::new())
    }

    #[test]
    fn a_forgotten_rule_is_a_problem() {
        let report = report(|_| {});
        assert_eq!(report.problems()[0].outcome, Outcome::Blocked);
    }

    #[test]
    fn a_rule_decided_twice_keeps_the_worse_outcome() {
        for order in [[true, false], [false, true]] {
            let report = report(|checklist| {
                for holds in order {
                    checklist.require(&LISTED, holds, Evidence::default);
                }
            });
            assert_eq!(report.status(), Status::Rejected);
        }
    }

    #[test]
    fn the_failure_of_an_unlisted_rule_counts() {
        let report = report(|checklist| {
            checklist.pass(&LISTED, Evidence::default);
            checklist.require(&UNLISTED, false, Evidence::default);
        });
        assert_eq!(report.status(), Status::Rejected);
    }

    #[test]
    fn passing_every_check_is_not_enough_without_a_proof() {
        let report = report(|checklist| checklist.pass(&LISTED, Evidence::default));
        assert_eq!(report.status(), Status::Unverified);
        assert!(report.claim().is_none());
    }
}
