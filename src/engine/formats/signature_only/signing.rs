//! Checks a receipt's signatures, of which one under a trusted key is enough.

use std::sync::Arc;

use super::Fault;
use crate::engine::json::quoted;
use crate::engine::report::{Checklist, Evidence, Fact, Hints, Outcome, Rule, Step};
use crate::engine::signature::{self, Attempt, KeyDemands, ReceiptTime, Request};
use crate::engine::statement::Statement;
use crate::engine::trust::{
    KeyBytes, KeyStatus, Role, SelfCheck, Signature, Signer, Trust, Verification,
};

/// One of a receipt's signatures.
pub struct OfferedSignature<'a> {
    pub statement: Arc<Statement>,
    pub signature: Result<Signature, Fault>,
    /// The signature as the receipt has it.
    pub spelling: Option<&'a str>,
    pub key_id: Option<&'a str>,
    pub key_id_is_signed: bool,
    pub presented: Option<KeyBytes>,
}

/// What the signatures of one receipt have in common.
pub struct Signing<'a> {
    pub trust: &'a Trust,
    /// The document that holds the signed bytes.
    pub document: &'static str,
    /// The rules that reading a signature decides, in the order in which they depend on each other.
    pub reading_rules: &'static [&'static Rule],
    pub time: ReceiptTime<'a>,
}

impl<'a> Signing<'a> {
    /// Checks each signature and records the best, since one under a trusted key is enough. It
    /// returns the position of that one.
    pub fn check(
        &self,
        checklist: &mut Checklist,
        mut candidates: Vec<OfferedSignature<'a>>,
        hints: impl FnOnce() -> Hints,
    ) -> usize {
        let attempts: Vec<_> = candidates
            .iter()
            .map(|candidate| self.attempt(candidate))
            .collect();
        let best = (0..attempts.len())
            .min_by_key(|&position| rank(&attempts[position], &candidates[position]));
        let Some(best) = best else {
            return 0;
        };
        let steps = steps(&attempts, &candidates);
        let attempt = &attempts[best];
        let candidate = candidates.swap_remove(best);

        self.record_reading(checklist, candidate.signature.err());
        attempt.record(checklist);
        attempt.record_standing(
            checklist,
            &KeyDemands {
                time: self.time,
                ..KeyDemands::default()
            },
        );
        attempt.leave_lead(checklist, candidate.spelling, hints);
        if !steps.is_empty() {
            let is_decided = attempt.validity() != Outcome::Blocked;
            checklist.add_steps(
                if is_decided {
                    &signature::VALID
                } else {
                    &signature::KEY
                },
                steps,
            );
        }
        if candidate.key_id.is_some() && !candidate.key_id_is_signed && !attempt.keys.are_named() {
            checklist.facts.unsigned.push(Fact::Signer);
        }
        checklist.facts.basis.push("signature only".into());
        best
    }

    fn attempt(&self, candidate: &OfferedSignature<'a>) -> Attempt<'a> {
        let request = Request {
            signer: Signer {
                name: candidate.key_id,
                role: Role::KEY_ID,
            },
            statement: Ok(candidate.statement.clone()),
            signature: candidate
                .signature
                .as_ref()
                .copied()
                .map_err(|fault| fault.rule),
            self_check: candidate
                .presented
                .map_or(SelfCheck::Nothing, SelfCheck::Key),
            key_need: signature::key_by_name,
            guess: Some(
                "A receipt of another signer, or of another algorithm, could look the same.",
            ),
            document: self.document,
            signer_at: None,
            key_at: None,
        };
        request.attempt(self.trust)
    }

    fn record_reading(&self, checklist: &mut Checklist, fault: Option<Fault>) {
        let at_fault = fault.as_ref().map(|fault| fault.rule);
        let passed = self
            .reading_rules
            .iter()
            .take_while(|&&rule| Some(rule) != at_fault)
            .count();
        for rule in &self.reading_rules[..passed] {
            checklist.pass(rule, Evidence::default);
        }
        if let Some(fault) = fault {
            let rule = fault.rule;
            fault.record(checklist);
            checklist.block_all(&self.reading_rules[passed..], rule);
        }
    }
}

/// The lowest is the one that speaks for the receipt.
fn rank(attempt: &Attempt, candidate: &OfferedSignature) -> (u8, Option<KeyStatus>) {
    match (&attempt.verification, &candidate.signature) {
        (Ok(Verification::Valid(proof)), _) => {
            let listings = attempt.trust.listings(proof.key().public());
            (0, listings.iter().map(|listing| listing.status).max())
        }
        (Ok(Verification::Invalid), _) => (1, None),
        (_, Err(fault)) if fault.outcome == Outcome::Fail => (2, None),
        (Ok(_), _) => (3, None),
        (Err(_), _) => (4, None),
    }
}

/// Where there are several signatures, the outcome of each.
fn steps(attempts: &[Attempt], candidates: &[OfferedSignature]) -> Vec<Step> {
    if attempts.len() < 2 {
        return Vec::new();
    }
    let mut steps = Vec::new();
    for (number, (attempt, candidate)) in (1..).zip(attempts.iter().zip(candidates)) {
        let (outcome, message) = match (&candidate.signature, attempt.validity()) {
            (Err(fault), _) => (fault.outcome, fault.evidence.message.as_str()),
            (_, Outcome::Pass) => (Outcome::Pass, "It verifies under a trusted key."),
            (_, Outcome::Fail) => (Outcome::Fail, "It does not verify under a trusted key."),
            (_, outcome) => (outcome, "No key is trusted for it."),
        };
        let key_id = candidate
            .key_id
            .map_or(String::new(), |id| format!(" by {}", quoted(id)));
        let title = format!("Signature {number}{key_id}");
        steps.push(Step {
            title,
            outcome,
            evidence: Evidence::says(message),
        });
    }
    steps
}
