//! The rules about signatures and keys, which every format shares. A format makes a [`Request`],
//! [`Request::attempt`] verifies it, and the [`Attempt`] writes the outcomes.

mod evidence;
mod standing;

use std::sync::Arc;

pub use standing::{KeyDemands, RULES as STANDING_RULES, ReceiptTime};

use super::report::{
    Check, Checklist, FailedSignature, Hints, Lead, Need, Outcome, Report, Rule, SIGNATURE,
};
use super::statement::Statement;
use super::trust::{self, Keys, SelfCheck, Signature, Signer, Trust, TrustedKey, Verification};

pub static KEY: Rule = Rule {
    id: "signature.key",
    group: &SIGNATURE,
    title: "A trusted key",
    problem: "No trusted key",
    text: "There is a key for this signer that came from you or is built in, never from the receipt.",
    source: "EZA evidence receipts; Continuity v0.1 section 5",
    advice: "Get the signer's public key from a source that you trust.",
};
pub static VALID: Rule = Rule {
    id: "signature.valid",
    group: &SIGNATURE,
    title: "Signature holds",
    problem: "Signature does not hold",
    text: "The Ed25519 signature verifies over the signed bytes under a trusted key, by the strict rules.",
    source: "RFC 8032 section 5.1.7",
    advice: "Do not rely on it. Check the key, then ask for the original.",
};
pub static IDENTITY: Rule = Rule {
    id: "signature.identity",
    group: &SIGNATURE,
    title: "Key is this signer's",
    problem: "Key may be another's",
    text: "The key is trusted for this signer by name, unless it is the only key that you gave.",
    source: "counterfoil",
    advice: "Give each key with the name of the signer that you know to hold it.",
};

pub const RULES: &[&Rule] = &[&KEY, &VALID];

/// One signature to check. An `Err` is the rule that kept something from being read.
pub struct Request<'a> {
    pub signer: Signer<'a>,
    pub statement: Result<Arc<Statement>, &'static Rule>,
    pub signature: Result<Signature, &'static Rule>,
    pub self_check: SelfCheck,
    /// What the user must give if there is no key.
    pub key_need: fn(Signer) -> Need,
    /// What else could make it fail under keys that were given with no name.
    pub guess: Option<&'static str>,
    /// The document that holds the signed bytes, and where that names the signer and its key.
    pub document: &'static str,
    pub signer_at: Option<&'a str>,
    pub key_at: Option<&'a str>,
}

/// The usual [`Request::key_need`].
pub fn key_by_name(signer: Signer) -> Need {
    // A name is put into a command for the user to copy, so it must be harmless in a shell.
    let is_plain = |name: &&str| {
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b":._-/#@+".contains(&byte);
        (1..=200).contains(&name.len()) && name.bytes().all(is_allowed)
    };
    match signer.name.filter(is_plain) {
        Some(name) => Need::KeyFor(name.to_owned()),
        None => Need::Key,
    }
}

/// A request, with how it came out.
pub struct Attempt<'a> {
    pub request: Request<'a>,
    pub trust: &'a Trust,
    pub keys: Keys<'a>,
    pub verification: Result<Verification, &'static Rule>,
}

impl<'a> Request<'a> {
    pub fn attempt(self, trust: &'a Trust) -> Attempt<'a> {
        let keys = trust.keys_for(self.signer, self.self_check.presented_key());
        let verification = match (&self.statement, &self.signature) {
            (Ok(statement), Ok(signature)) => {
                Ok(trust::verify(statement, signature, &keys, self.self_check))
            }
            (Err(rule), _) | (_, Err(rule)) => Err(*rule),
        };
        Attempt {
            request: self,
            trust,
            keys,
            verification,
        }
    }
}

impl Attempt<'_> {
    /// Whether there is a trusted key that ought to verify it.
    pub fn has_key(&self) -> bool {
        match self.verification {
            Ok(Verification::Valid(_)) => true,
            Ok(Verification::NoKey | Verification::UntrustedKey) => false,
            Ok(Verification::Invalid) | Err(_) => {
                self.keys.are_named() || !self.keys.list.is_empty()
            }
        }
    }

    /// The key that verified or, when none did, the one that should have.
    pub fn key(&self) -> Option<&TrustedKey> {
        if let Ok(Verification::Valid(proof)) = &self.verification {
            return Some(proof.key());
        }
        if !self.has_key() {
            return None;
        }
        match self.keys.list.as_slice() {
            [only] => Some(only),
            _ => self.keys.find(self.request.self_check.presented_key()?),
        }
    }

    pub fn validity(&self) -> Outcome {
        match self.verification {
            Ok(Verification::Valid(_)) => Outcome::Pass,
            Ok(Verification::Invalid) => Outcome::Fail,
            Ok(Verification::NoKey | Verification::UntrustedKey) | Err(_) => Outcome::Blocked,
        }
    }

    /// Decides [`KEY`] and [`VALID`], and hands the checklist the proof if there is one.
    pub fn record(&self, checklist: &mut Checklist) {
        if self.has_key() {
            checklist.pass(&KEY, || evidence::path_to_key(self));
        } else {
            checklist.record(&KEY, Outcome::Blocked, evidence::missing_key(self));
        }
        match &self.verification {
            Ok(Verification::Valid(proof)) => {
                checklist.pass(&VALID, || evidence::validity(self));
                checklist.proof = Some(proof.clone());
            }
            Ok(Verification::Invalid) => {
                checklist.record(&VALID, Outcome::Fail, evidence::validity(self))
            }
            Ok(Verification::NoKey | Verification::UntrustedKey) => checklist.block(&VALID, &KEY),
            Err(rule) => checklist.block(&VALID, rule),
        }

        let facts = &mut checklist.facts;
        facts.signer = self.request.signer.name.map(Into::into);
        facts.key_is_named = self.keys.are_named();
        facts.statement = self.request.statement.clone().ok();
        facts.signature = self.request.signature.ok();
        if checklist.proof.is_none() {
            facts.expected_key = self.key().cloned();
        }
    }

    /// Decides [`IDENTITY`], for formats in which a signer's name carries meaning.
    pub fn record_identity(&self, checklist: &mut Checklist) {
        if !self.has_key() {
            checklist.block(&IDENTITY, &KEY);
        } else if self.keys.are_named() {
            checklist.pass(&IDENTITY, || evidence::named_identity(self));
        } else if self.trust.has_lone_bare_key() {
            checklist.skip(
                &IDENTITY,
                "You gave one key, with no name, so the signer's name is not confirmed.",
            );
        } else if self.validity() == Outcome::Pass {
            checklist.record(
                &IDENTITY,
                Outcome::Blocked,
                evidence::unconfirmed_identity(self),
            );
        } else {
            checklist.block(&IDENTITY, &VALID);
        }
    }

    /// Leaves a lead for a diagnosis, if the signature does not verify or its encoding fails.
    /// `spelling` is the signature as the receipt has it.
    pub fn leave_lead(
        &self,
        checklist: &mut Checklist,
        spelling: Option<&str>,
        hints: impl FnOnce() -> Hints,
    ) {
        let Ok(statement) = &self.request.statement else {
            return;
        };
        let (rule, signature) = match (self.request.signature, spelling) {
            (Ok(signature), _) if self.validity() == Outcome::Fail => (&VALID, Ok(signature)),
            (Err(rule), Some(spelling)) if checklist.outcome(rule) == Outcome::Fail => {
                (rule, Err(spelling.to_owned()))
            }
            _ => return,
        };
        let likeliest = self.key();
        let others = self.keys.iter().filter(|&key| Some(key) != likeliest);
        let presented = self.request.self_check.presented_key();
        checklist
            .facts
            .leads
            .push(Lead::Signature(Box::new(FailedSignature {
                rule,
                statement: statement.clone(),
                signature,
                trusted: likeliest.into_iter().chain(others).cloned().collect(),
                presented: presented.filter(|&bytes| self.keys.find(bytes).is_none()),
                hints: hints(),
            })));
    }
}

impl Report {
    /// The check on whether the signature holds, if the entry's format has one.
    pub fn signature_check(&self) -> Option<&Check> {
        self.checks().iter().find(|check| check.rule == &VALID)
    }

    /// The check on whether a key is trusted for the signer, if the entry's format has one.
    pub fn key_check(&self) -> Option<&Check> {
        self.checks().iter().find(|check| check.rule == &KEY)
    }
}
