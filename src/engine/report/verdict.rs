use std::borrow::Cow;
use std::cmp::Reverse;

use super::{Check, Document, Facts, Format, Outcome};
use crate::engine::json::{self, Json};
use crate::engine::trust::TrustedKey;

/// The verdict on a receipt, from best to worst. It is never about what the receipt says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Status {
    /// Every check holds, with a valid signature under an independently trusted key. It is evidence, not authority.
    Verified,
    /// No check fails, but one could not run.
    Unverified,
    /// A check fails.
    Rejected,
}

impl Status {
    /// The name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Verified => "VERIFIED_EVIDENCE_ONLY",
            Self::Unverified => "UNVERIFIED",
            Self::Rejected => "REJECTED",
        }
    }
}

/// Whether an evaluation follows from its committed action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Replay {
    /// It was recomputed, and agrees.
    Reproduced,
    /// Something is missing.
    Incomplete,
    /// A check fails.
    Diverged,
}

impl Replay {
    /// The name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Reproduced => "REPRODUCED",
            Self::Incomplete => "INCOMPLETE",
            Self::Diverged => "DIVERGED",
        }
    }
}

/// A signed statement. Only a verified report gives one out, so holding it is proof.
#[derive(Clone, Copy, Debug)]
pub struct Claim<'a>(&'a str);

impl<'a> Claim<'a> {
    /// The JSON text, exactly as it was signed.
    pub fn text(self) -> &'a str {
        self.0
    }

    /// The statement as a tree.
    pub fn value(self) -> Json {
        json::parse(self.0).unwrap_or(Json::Null)
    }
}

/// Everything that is known about one entry. Every output only renders this.
#[derive(Clone, Debug)]
pub struct Report {
    pub(super) format: &'static Format,
    pub(super) pointer: String,
    pub(super) checks: Vec<Check>,
    pub(super) documents: Vec<Document>,
    pub(super) replay: Option<Replay>,
    pub(crate) facts: Facts,
}

impl Report {
    /// The verdict, which follows from the checks.
    pub fn status(&self) -> Status {
        match self.checks.iter().map(|check| check.outcome).max() {
            Some(Outcome::Fail) => Status::Rejected,
            Some(Outcome::Pass | Outcome::Warn) if self.facts.authentic => Status::Verified,
            _ => Status::Unverified,
        }
    }

    /// The second verdict, which only fixtures and evaluations have.
    pub fn replay(&self) -> Option<Replay> {
        self.replay
    }

    /// The signed statement, if the receipt is verified.
    pub fn claim(&self) -> Option<Claim<'_>> {
        let signed = self
            .facts
            .signed
            .as_ref()
            .filter(|_| self.status() == Status::Verified)?;
        str::from_utf8(&signed.statement).ok().map(Claim)
    }

    /// What kind of entry this is.
    pub fn format(&self) -> &'static Format {
        self.format
    }

    /// The JSON Pointer to the entry in its document or line.
    pub fn pointer(&self) -> &str {
        &self.pointer
    }

    /// One check for each rule of the format.
    pub fn checks(&self) -> &[Check] {
        &self.checks
    }

    /// The check with this id, if the format has it.
    pub fn check(&self, id: &str) -> Option<&Check> {
        self.checks.iter().find(|check| check.rule.id == id)
    }

    /// The check that speaks for the signature: the one on its encoding if that fails, else the one on its validity.
    pub fn signature_check(&self) -> Option<&Check> {
        let encoding = self
            .check("envelope.signature_encoding")
            .filter(|check| check.outcome == Outcome::Fail);
        encoding.or(self.check("signature.valid"))
    }

    /// The failures, then the checks that lack an input, then the warnings.
    pub fn problems(&self) -> Vec<&Check> {
        let mut problems: Vec<_> = self
            .checks
            .iter()
            .filter(|check| check.is_problem())
            .collect();
        problems.sort_by_key(|check| Reverse(check.outcome));
        problems
    }

    /// The documents that the checks cite. There are none below [`Detail::Documents`](super::Detail).
    pub fn documents(&self) -> &[Document] {
        &self.documents
    }

    /// The exact bytes that the signature must be over.
    pub fn signed_bytes(&self) -> Option<Cow<'_, [u8]>> {
        self.facts.signed.as_ref().map(|signed| signed.message())
    }

    /// Whether the signature holds under a trusted key. Other checks may still fail.
    pub fn is_authentic(&self) -> bool {
        self.facts.authentic
    }

    /// The trusted key that verified the signature or, when none did, the one that should have.
    pub fn key(&self) -> Option<&TrustedKey> {
        self.facts.key.as_ref()
    }

    /// Who the receipt says signed it. It is a mere claim unless [`is_authentic`](Self::is_authentic).
    pub fn signer(&self) -> Option<&str> {
        self.facts.signer.as_deref()
    }

    /// The receipt's state, verdict or decision. It is a mere claim unless [`is_authentic`](Self::is_authentic).
    pub fn says(&self) -> Option<&str> {
        self.facts.says.as_deref()
    }

    /// The action that an evaluation or an outcome names. It is a mere claim unless [`is_authentic`](Self::is_authentic).
    pub fn action_ref(&self) -> Option<&str> {
        self.facts.act.as_ref().map(|act| act.action_ref.as_str())
    }

    /// The name of the result profile that an EZA receipt was read with.
    pub fn profile(&self) -> Option<&str> {
        self.facts.profile.as_deref()
    }

    /// What the verdict rests on beside the key, in a few words each.
    pub fn basis(&self) -> impl Iterator<Item = &str> {
        self.facts.basis.iter().map(|words| &**words)
    }
}
