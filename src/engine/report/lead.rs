//! What a format hands to a diagnosis when a signature or a digest does not hold.

use std::sync::Arc;

use super::{DifferenceKind, Rule};
use crate::engine::digest::Digest;
use crate::engine::json::{Json, Object, Style};
use crate::engine::statement::Statement;
use crate::engine::trust::{KeyBytes, Signature, TrustedKey};

#[derive(Clone, Debug)]
pub enum Lead {
    Signature(Box<FailedSignature>),
    Digest(FailedDigest),
}

impl Lead {
    /// The rule that failed.
    pub fn rule(&self) -> &'static Rule {
        match self {
            Self::Signature(failed) => failed.rule,
            Self::Digest(failed) => failed.rule,
        }
    }
}

/// A value that does not have the digest that it should.
#[derive(Clone, Debug)]
pub struct FailedDigest {
    pub rule: &'static Rule,
    pub value: Json,
    /// The order in which the format's specification lists its members.
    pub order: &'static [&'static str],
    pub stated: Digest,
}

#[derive(Clone, Debug)]
pub struct FailedSignature {
    /// The rule that failed: the one on the signature's encoding, or else on its validity.
    pub rule: &'static Rule,
    pub statement: Arc<Statement>,
    /// The signature or, if its encoding failed, the text that stands in its place.
    pub signature: Result<Signature, String>,
    /// The signer's keys, the likeliest first.
    pub trusted: Vec<TrustedKey>,
    pub presented: Option<KeyBytes>,
    pub hints: Hints,
}

/// What a format knows about the mistakes that its signers and its files can suffer.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    /// The members in file order, with the style that the statement was written from them in. It
    /// is none for a payload that is signed exactly as it was sent.
    pub written_from: Option<(Json, Style)>,
    /// The order in which the format's specification lists its members.
    pub order: &'static [&'static str],
    pub vocabularies: Vec<Vocabulary>,
    /// An optional member, with the words that it may have held.
    pub optional: Option<Vocabulary>,
    /// The pointer to the statement's time.
    pub time: Option<String>,
    pub block: Option<SignatureBlock>,
    pub mistakes: &'static [Mistake],
}

/// The words that the member at a pointer may hold.
#[derive(Clone, Debug)]
pub struct Vocabulary {
    pub pointer: String,
    pub words: Vec<String>,
}

impl Vocabulary {
    pub fn new(pointer: impl Into<String>, words: impl IntoIterator<Item: ToString>) -> Self {
        let words = words.into_iter().map(|word| word.to_string()).collect();
        Self {
            pointer: pointer.into(),
            words,
        }
    }
}

/// The object that holds the signature, which a signer may have signed by mistake.
#[derive(Clone, Debug)]
pub struct SignatureBlock {
    pub name: &'static str,
    pub object: Object,
    /// Its member that holds the signature itself.
    pub value_name: &'static str,
}

/// A wrong way from a statement's text to the message.
#[derive(Debug)]
pub struct Mistake {
    pub kind: &'static DifferenceKind,
    /// The words that follow "The signer signed".
    pub what: &'static str,
    /// From the text and the right message, it makes the wrong one.
    pub message: fn(&[u8], &[u8]) -> Vec<u8>,
}

impl PartialEq for Mistake {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind && self.what == other.what
    }
}
