//! What the checks learn on their way, beside their outcomes.

use std::borrow::Cow;
use std::sync::Arc;

use crate::engine::digest::Digest;
use crate::engine::json::{Json, Object, Text};
use crate::engine::time::Instant;
use crate::engine::trust::{PublicKey, TrustedKey};

#[derive(Clone, Debug, Default)]
pub struct Facts {
    pub signer: Option<Text>,
    /// The state, verdict or decision.
    pub says: Option<Text>,
    pub signed: Option<Signed>,
    /// The key that verified or, when none did, the one that should have.
    pub key: Option<TrustedKey>,
    /// Whether the signature holds under `key`.
    pub authentic: bool,
    /// What else the verdict rests on, in a few words each.
    pub basis: Vec<Cow<'static, str>>,
    pub profile: Option<Arc<str>>,
    pub act: Option<Act>,
    pub suspect: Option<Box<Suspect>>,
}

/// How a format turns its statement into the bytes that are signed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Framing {
    /// The RFC 8785 form itself.
    Canonical,
    /// The SHA-256 of the RFC 8785 form.
    CanonicalDigest,
    /// These bytes, then the statement exactly as it was sent.
    Prefixed(&'static [u8]),
}

impl Framing {
    pub fn message(self, statement: &[u8]) -> Cow<'_, [u8]> {
        match self {
            Self::Canonical => statement.into(),
            Self::CanonicalDigest => Digest::of(statement).0.to_vec().into(),
            Self::Prefixed(prefix) => [prefix, statement].concat().into(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Signed {
    /// The payload, or the canonical core.
    pub statement: Vec<u8>,
    pub framing: Framing,
}

impl Signed {
    pub fn message(&self) -> Cow<'_, [u8]> {
        self.framing.message(&self.statement)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Evaluation,
    Outcome,
}

/// A record's part in an action.
#[derive(Clone, Debug)]
pub struct Act {
    pub role: Role,
    pub action_ref: Text,
    pub time: Option<Instant>,
}

/// The words that one member may hold.
#[derive(Clone, Debug)]
pub struct Vocabulary {
    pub pointer: String,
    pub words: Vec<String>,
}

impl Vocabulary {
    pub fn new(pointer: impl Into<String>, words: impl IntoIterator<Item: ToString>) -> Self {
        Self {
            pointer: pointer.into(),
            words: words.into_iter().map(|word| word.to_string()).collect(),
        }
    }
}

/// What a diagnosis needs to know about a signature that did not hold.
#[derive(Clone, Debug, Default)]
pub struct Suspect {
    /// The signature as the receipt spells it.
    pub signature: Text,
    /// Whether that spelling is the format's own.
    pub well_encoded: bool,
    pub trusted: Vec<TrustedKey>,
    pub presented: Option<PublicKey>,
    /// The core in file order, for formats that sign a canonical form.
    pub core: Option<Json>,
    /// The order in which the format's specification lists its members.
    pub order: &'static [&'static str],
    pub vocabularies: Vec<Vocabulary>,
    /// An optional member, with the words that it may have held.
    pub optional: Option<(&'static str, &'static [&'static str])>,
    pub time_member: Option<&'static str>,
    /// The `signature` object, for formats that have one.
    pub block: Option<Object>,
}
