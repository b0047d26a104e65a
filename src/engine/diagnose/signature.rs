//! One failed signature, and what it takes to try a remedy on it.

use super::change::Change;
use super::habits::{self, Habits, Writable};
use super::rewrite::Rewrite;
use super::spelling;
use crate::engine::json::Json;
use crate::engine::report::{Difference, Explanation, FailedSignature};
use crate::engine::trust::{Credential, Grant, PublicKey, Signature, Trust, TrustedKey};

/// How many keys the costly searches try.
pub const FEW_KEYS: usize = 3;

/// A way from a receipt to what was signed.
#[derive(Clone, Debug, PartialEq)]
pub struct Remedy {
    pub habits: Habits,
    pub change: Option<Change>,
}

/// What a remedy makes of one receipt.
pub struct CandidateMessage {
    pub remedy: Remedy,
    rewrite: Rewrite,
    text: Vec<u8>,
    pub message: Vec<u8>,
}

pub struct Puzzle<'a> {
    pub failed: &'a FailedSignature,
    pub rewrite: Rewrite,
    /// The key in the receipt, unless it is a trusted one.
    pub presented: Option<PublicKey>,
    /// Words for how the signature is written, if that is not as its format says.
    pub spelling: Option<String>,
    trust: &'a Trust,
    signature: Signature,
    tree: Option<Json>,
}

impl<'a> Puzzle<'a> {
    /// It is none if the signature cannot be read in any encoding.
    pub fn new(failed: &'a FailedSignature, trust: &'a Trust) -> Option<Self> {
        let (signature, spelling) = match &failed.signature {
            Ok(signature) => (*signature, None),
            Err(text) => spelling::read(text).map(|(signature, words)| (signature, Some(words)))?,
        };
        let rewrite = match &failed.hints.written_from {
            Some((value, style)) => Rewrite::Members(Writable {
                value: value.clone(),
                style: *style,
                schema_order: failed.hints.order,
            }),
            None => Rewrite::Verbatim(failed.statement.text.clone()),
        };
        let presented = failed
            .presented
            .and_then(|bytes| PublicKey::new(bytes).ok());
        let tree = rewrite.tree();
        Some(Self {
            failed,
            rewrite,
            presented,
            spelling,
            trust,
            signature,
            tree,
        })
    }

    pub fn tree(&self) -> Option<&Json> {
        self.tree.as_ref()
    }

    pub fn at(&self, pointer: &str) -> Option<&Json> {
        self.tree()?.at(pointer)
    }

    /// The pointer to the statement's time, and its text.
    pub fn time(&self) -> Option<(&str, &str)> {
        let pointer = self.failed.hints.time.as_deref()?;
        Some((pointer, self.at(pointer)?.as_str()?))
    }

    /// About how many bytes the longest candidate has.
    pub fn size(&self) -> usize {
        let widest = self.tree().map_or(0, habits::widest);
        widest.max(self.failed.statement.text.len())
    }

    /// The signer's keys, and then the presented one.
    pub fn keys(&self) -> impl Iterator<Item = &PublicKey> {
        self.failed
            .trusted
            .iter()
            .map(TrustedKey::public)
            .chain(&self.presented)
    }

    /// The keys under which the statement should verify as it is. Beside a trusted key, the
    /// presented one is a difference of its own.
    pub fn own_keys(&self) -> impl Iterator<Item = &PublicKey> {
        self.keys().take(self.failed.trusted.len().max(1))
    }

    /// Every key that is trusted for anyone.
    pub fn supplied_keys(&self) -> impl Iterator<Item = (&'a Grant, &'a TrustedKey)> + use<'a> {
        self.trust
            .grants()
            .iter()
            .filter_map(|grant| match grant.credential() {
                Credential::Key(key) => Some((grant, key)),
                _ => None,
            })
    }

    /// Those of them that came from the user.
    pub fn given_keys(&self) -> impl Iterator<Item = (&'a Grant, &'a TrustedKey)> + use<'a> {
        self.supplied_keys()
            .filter(|(grant, _)| !grant.is_built_in())
    }

    /// What the remedy makes of this receipt. Its habits are still worth a try if its change means
    /// nothing here. It is none if they mean nothing either.
    pub fn candidate(&self, remedy: &Remedy) -> Option<CandidateMessage> {
        let is_reencoded = remedy.change == Some(Change::Reencoded);
        if self.failed.signature.is_err() && !is_reencoded {
            return None;
        }
        let habits = remedy.habits;
        let unchanged = self.write(
            self.rewrite.clone(),
            Remedy {
                habits,
                change: None,
            },
        );
        if let Some(change) = &remedy.change
            && let Some(rewrite) = change.rewrite(self)
        {
            let changed = self.write(rewrite, remedy.clone());
            if change.keeps_the_message() || changed.message != unchanged.message {
                return Some(changed);
            }
        }
        (unchanged.text != self.failed.statement.text).then_some(unchanged)
    }

    fn write(&self, rewrite: Rewrite, remedy: Remedy) -> CandidateMessage {
        let text = rewrite.write(remedy.habits);
        let message = match &remedy.change {
            Some(Change::Hashed(hashing)) => {
                hashing.of(&self.failed.statement.framing.preimage(&text))
            }
            Some(Change::Unhashed) => self.failed.statement.framing.preimage(&text).into_owned(),
            Some(Change::Mistake(mistake)) => (mistake.message)(&text, &self.message(&text)),
            Some(Change::LineEndAfterFraming(end)) => {
                [&self.message(&text), end.as_bytes()].concat()
            }
            Some(Change::LineEnd(end)) => self.message(&[&text, end.as_bytes()].concat()),
            _ => self.message(&text),
        };
        CandidateMessage {
            remedy,
            rewrite,
            text,
            message,
        }
    }

    /// Checks the signature over a candidate.
    pub fn prove(&self, candidate: &CandidateMessage) -> Option<Explanation> {
        let CandidateMessage {
            remedy,
            rewrite,
            text,
            message,
        } = candidate;
        let verifies = |key: &&PublicKey| self.verifies(key, message);
        let key = match &remedy.change {
            None => self.own_keys().find(verifies),
            Some(Change::PresentedKey) => self.presented.as_ref().filter(verifies),
            Some(Change::Key(key)) => Some(&**key).filter(verifies),
            Some(_) => self.keys().find(verifies),
        }?;

        let habits = rewrite
            .members()
            .map(|members| members.simplify(remedy.habits, text));
        let mut differences = habits.unwrap_or_default().differences("The signer");
        if let Some(change) = &remedy.change {
            differences.push(change.difference(self, key)?);
        }
        let mut explanation = self.explanation(differences, key, text.clone(), message.clone());
        match &remedy.change {
            Some(Change::LineEnd(end)) => explanation.as_signed.extend(end.bytes()),
            // The text is the same, so the diff is of the messages.
            Some(
                Change::Hashed(_)
                | Change::Unhashed
                | Change::Mistake(_)
                | Change::LineEndAfterFraming(_),
            ) => {
                explanation.as_it_is = self.failed.statement.message().into_owned();
                explanation.as_signed = message.clone();
            }
            _ => {}
        }
        Some(explanation)
    }

    /// Checks the signature over another text, under the first few keys.
    pub fn prove_text(
        &self,
        text: Vec<u8>,
        difference: impl FnOnce() -> Difference,
    ) -> Option<Explanation> {
        let message = self.message(&text);
        let key = self
            .keys()
            .take(FEW_KEYS)
            .find(|key| self.verifies(key, &message))?;
        Some(self.explanation(vec![difference()], key, text, message))
    }

    fn verifies(&self, key: &PublicKey, message: &[u8]) -> bool {
        key.verifies(message, &self.signature)
    }

    fn message(&self, text: &[u8]) -> Vec<u8> {
        self.failed.statement.framing.message(text).into_owned()
    }

    fn explanation(
        &self,
        differences: Vec<Difference>,
        key: &PublicKey,
        as_signed: Vec<u8>,
        message: Vec<u8>,
    ) -> Explanation {
        Explanation {
            rule: self.failed.rule,
            differences,
            key: Some(key.fingerprint()),
            key_is_trusted: self
                .failed
                .trusted
                .iter()
                .any(|trusted| trusted.public() == key),
            as_it_is: self.failed.statement.text.clone(),
            as_signed,
            message,
        }
    }
}
