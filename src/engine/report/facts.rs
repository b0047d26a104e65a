//! What a format hands over about a receipt, beside the outcomes of its checks.

use std::borrow::Cow;
use std::sync::Arc;

use super::{Lead, Rule};
use crate::engine::digest::Digest;
use crate::engine::json::{Json, Text};
use crate::engine::statement::Statement;
use crate::engine::time::Time;
use crate::engine::trust::{Role, Signature, TrustedKey};

/// One of the things that lists show about a receipt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fact {
    /// Who signed it.
    Signer,
    /// Its state, verdict or decision.
    Says,
    /// The action, task or other thing that it is about.
    Subject,
    /// Its own time.
    Time,
}

impl Fact {
    pub(in crate::engine) fn name(self) -> &'static str {
        match self {
            Self::Signer => "signer",
            Self::Says => "says",
            Self::Subject => "subject",
            Self::Time => "time",
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Facts {
    pub signer: Option<Text>,
    pub role: Option<Role>,
    pub says: Option<Text>,
    pub subject: Option<Text>,
    pub time: Option<StatedTime>,
    /// Those of the facts that the signature does not cover.
    pub unsigned: Vec<Fact>,
    pub link: Option<Box<Link>>,
    /// The number of a statement that later ones replace.
    pub version: Option<u64>,
    /// The name of the recipe that it was read by.
    pub recipe: Option<Text>,
    /// The name of the profile that it was read by.
    pub profile: Option<Text>,
    /// What else the verdict rests on, in a few words each.
    pub basis: Vec<Cow<'static, str>>,
    /// Plainer words than a rule's own for its failure, to head a cause with.
    pub cause_title: Option<(&'static Rule, &'static str)>,
    pub statement: Option<Arc<Statement>>,
    pub signature: Option<Signature>,
    /// The key that should have verified, when none did.
    pub expected_key: Option<TrustedKey>,
    /// Whether the key is trusted for the signer by name.
    pub key_is_named: bool,
    /// What a diagnosis could look into.
    pub leads: Vec<Lead>,
}

/// A receipt's own time, with its RFC 3339 text.
#[derive(Clone, Debug)]
pub struct StatedTime {
    pub time: Time,
    pub text: Text,
}

impl StatedTime {
    /// Reads an RFC 3339 string.
    pub fn parse(text: &str) -> Option<Self> {
        Some(Self {
            time: Time::parse(text)?,
            text: text.into(),
        })
    }

    /// Reads that, or a number of Unix seconds.
    pub fn from_json(value: &Json) -> Option<Self> {
        if let Some(text) = value.as_str() {
            return Self::parse(text);
        }
        let time = Time::from_json(value)?;
        Some(Self {
            time,
            text: time.to_string().into(),
        })
    }
}

/// A receipt's place in a hash chain.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    /// The digest by which the next receipt names this one.
    pub own: Digest,
    pub previous: Previous,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Previous {
    /// The chain starts here.
    None,
    Receipt(Digest),
    Malformed,
}
