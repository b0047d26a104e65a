//! The report on one entry.

use std::borrow::Cow;
use std::cmp::Reverse;

use super::{
    Check, Checklist, Concern, Diagnosis, Document, Fact, Facts, Format, Outcome, Replay, Status,
};
use crate::engine::json::{self, Json};
use crate::engine::time::Time;
use crate::engine::trust::{Proof, TrustedKey};

/// A signed statement, read back from the signed bytes. Only a verified report gives one out.
#[derive(Clone, Debug)]
pub struct Claim<'a>(Cow<'a, str>);

impl Claim<'_> {
    /// The JSON text, exactly as it was signed.
    pub fn text(&self) -> &str {
        &self.0
    }

    /// The statement as a tree.
    pub fn value(&self) -> Json {
        json::parse(&self.0).unwrap_or(Json::Null)
    }
}

/// Everything that is known about one entry. Every output only renders this.
#[derive(Clone, Debug)]
pub struct Report {
    format: &'static Format,
    status: Status,
    checks: Vec<Check>,
    proof: Option<Proof>,
    pointer: String,
    replay: Option<Replay>,
    documents: Vec<Document>,
    diagnosis: Diagnosis,
    pub(in crate::engine) facts: Facts,
}

impl Report {
    pub(super) fn new(checklist: Checklist, pointer: String) -> Self {
        Self {
            format: checklist.format,
            status: Status::of(&checklist.checks, checklist.proof.as_ref()),
            checks: checklist.checks,
            proof: checklist.proof,
            pointer,
            replay: checklist.replay,
            documents: checklist.documents,
            diagnosis: checklist.diagnosis,
            facts: checklist.facts,
        }
    }

    /// The verdict, which follows from the checks.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The second verdict, for formats that can be replayed.
    pub fn replay(&self) -> Option<Replay> {
        self.replay
    }

    /// The signed statement, if the receipt is verified.
    pub fn claim(&self) -> Option<Claim<'_>> {
        let proof = self
            .proof
            .as_ref()
            .filter(|_| self.status == Status::Verified)?;
        let statement = proof.statement();
        statement.framing.claim(&statement.text).map(Claim)
    }

    /// Whether the signature holds under a key that is trusted for this signer and is in good
    /// standing. Checks on what was signed may still fail.
    pub fn is_authentic(&self) -> bool {
        let casts_doubt = |check: &Check| {
            check.outcome > Outcome::Warn && check.rule.group.concern == Concern::Signature
        };
        self.proof.is_some() && !self.checks.iter().any(casts_doubt)
    }

    /// Whether the receipt is authentic and its signature covers this fact. If not, the fact is a
    /// mere claim.
    pub fn vouches_for(&self, fact: Fact) -> bool {
        self.is_authentic() && !self.facts.unsigned.contains(&fact)
    }

    /// What kind of entry this is.
    pub fn format(&self) -> &'static Format {
        self.format
    }

    /// The format's id, with the recipe's name after it if there is one.
    pub fn format_id(&self) -> Option<Cow<'static, str>> {
        self.format.id_with(self.facts.recipe.as_deref())
    }

    /// What people call the format, with the recipe's name after it if there is one.
    pub fn format_name(&self) -> Cow<'static, str> {
        self.format.name_with(self.facts.recipe.as_deref())
    }

    /// What this receipt proves if it is verified.
    pub fn proves(&self) -> &'static str {
        if self.facts.key_is_named {
            self.format.proves
        } else {
            self.format.proves_unnamed
        }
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

    /// What there is to say about one of this report's checks.
    pub fn sentence(&self, check: &Check) -> String {
        let guess = check.evidence().and_then(|evidence| evidence.guess);
        let guess = guess.filter(|_| self.diagnosis.explanations.is_empty());
        match (check.message(), guess, check.blocked_by()) {
            (Some(message), Some(guess), _) => format!("{message} {guess}"),
            (Some(message), None, _) => message.to_owned(),
            (None, _, Some(rule)) => format!("It could not run, because of {}.", rule.id),
            (None, _, None) => check.rule.text.to_owned(),
        }
    }

    /// What to do about one of this report's checks, if it is a problem.
    pub fn advice(&self, check: &Check) -> Option<String> {
        if !check.is_problem() {
            return None;
        }
        let explanations = &self.diagnosis.explanations;
        let of_signature = explanations
            .iter()
            .find(|explanation| explanation.key.is_some());
        let follows_from_it =
            check.outcome == Outcome::Fail && check.rule.group.concern != Concern::Other;
        let own = self.diagnosis.explanation_of(check.rule);
        if let Some(explanation) = own.or(of_signature.filter(|_| follows_from_it)) {
            return Some(explanation.advice().to_owned());
        }
        let is_about_content =
            check.outcome == Outcome::Fail && check.rule.group.concern == Concern::SignedContent;
        let lead = match (is_about_content, self.is_authentic()) {
            (true, true) => "It was signed this way. ",
            (true, false) => "This is unauthenticated. ",
            (false, _) => "",
        };
        Some(format!("{lead}{}", check.advice()))
    }

    /// The documents that the checks cite. There are none below
    /// [`Detail::Documents`](super::Detail).
    pub fn documents(&self) -> &[Document] {
        &self.documents
    }

    /// The exact bytes that the signature must be over.
    pub fn signed_bytes(&self) -> Option<Cow<'_, [u8]>> {
        self.facts
            .statement
            .as_ref()
            .map(|statement| statement.message())
    }

    /// The trusted key that verified the signature or, when none did, the one that should have.
    pub fn key(&self) -> Option<&TrustedKey> {
        self.proof
            .as_ref()
            .map(Proof::key)
            .or(self.facts.expected_key.as_ref())
    }

    /// Whether that key is trusted for this signer by name.
    pub fn key_is_named(&self) -> bool {
        self.facts.key_is_named
    }

    /// Who the receipt says signed it. See [`vouches_for`](Self::vouches_for).
    pub fn signer(&self) -> Option<&str> {
        self.facts.signer.as_deref()
    }

    /// The receipt's state, verdict or decision. See [`vouches_for`](Self::vouches_for).
    pub fn says(&self) -> Option<&str> {
        self.facts.says.as_deref()
    }

    /// The action, task or other thing that it is about. See [`vouches_for`](Self::vouches_for).
    pub fn subject(&self) -> Option<&str> {
        self.facts.subject.as_deref()
    }

    /// The receipt's own time. See [`vouches_for`](Self::vouches_for).
    pub fn time(&self) -> Option<Time> {
        self.facts.time.as_ref().map(|stated| stated.time)
    }

    /// The name of the profile that the receipt was read with.
    pub fn profile(&self) -> Option<&str> {
        self.facts.profile.as_deref()
    }

    /// What the verdict rests on beside the key, in a few words each.
    pub fn basis(&self) -> impl Iterator<Item = &str> {
        self.facts.basis.iter().map(|words| &**words)
    }

    /// What is known so far about the causes of its failures.
    pub fn diagnosis(&self) -> &Diagnosis {
        &self.diagnosis
    }

    /// Keeps what [`diagnose`](Self::diagnose) found, so that the report's words follow it.
    pub fn set_diagnosis(&mut self, diagnosis: Diagnosis) {
        self.diagnosis = diagnosis;
    }

    /// Whether a diagnosis could look into this check's failure.
    pub fn can_diagnose(&self, check: &Check) -> bool {
        self.facts
            .leads
            .iter()
            .any(|lead| lead.rule() == check.rule)
    }

    /// Whether a signature or a digest failed in a way that a diagnosis can look into.
    pub fn is_diagnosable(&self) -> bool {
        !self.facts.leads.is_empty()
    }
}
