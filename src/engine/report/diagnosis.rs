//! Why a signature or a digest does not hold. It is proof, not a guess, and it never changes a
//! status.

use super::Rule;
use crate::engine::digest::Digest;
use crate::engine::json::{quoted, tokens};

/// What is known about the causes of a report's failures.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Diagnosis {
    /// One for each check whose cause was found.
    pub explanations: Vec<Explanation>,
    /// The ids of the differences that a full search looked for. It is none if there was no such
    /// search.
    pub tried: Option<Vec<&'static str>>,
    /// Whether the receipt's size, or the number of keys, kept some candidates from being tried.
    pub cut_short: bool,
}

impl Diagnosis {
    /// Every difference that was found.
    pub fn differences(&self) -> impl Iterator<Item = &Difference> {
        self.explanations
            .iter()
            .flat_map(|explanation| &explanation.differences)
    }

    /// The cause of this rule's failure, if it was found.
    pub fn explanation_of(&self, rule: &Rule) -> Option<&Explanation> {
        self.explanations
            .iter()
            .find(|explanation| explanation.rule == rule)
    }
}

/// Bytes over which a signature or a digest does hold, and how they differ from the receipt's.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// The rule whose failure this explains.
    pub rule: &'static Rule,
    /// The smallest set of differences that explains it.
    pub differences: Vec<Difference>,
    /// For a signature, the fingerprint of the key under which it verifies.
    pub key: Option<Digest>,
    /// Whether that key is trusted for this signer. If not, anyone could have made the signature.
    pub key_is_trusted: bool,
    /// The receipt's bytes, for a diff.
    pub as_it_is: Vec<u8>,
    /// The corresponding bytes that were signed or hashed.
    pub as_signed: Vec<u8>,
    /// The exact bytes over which the signature or the digest holds.
    pub message: Vec<u8>,
}

impl Explanation {
    /// The difference that matters most. Of equals, it is the first.
    pub fn gravest(&self) -> Option<&Difference> {
        let last_first = self.differences.iter().rev();
        last_first.max_by_key(|difference| difference.kind.blame)
    }

    /// What to do about it.
    pub fn advice(&self) -> &'static str {
        match self.gravest().map(|difference| difference.kind.blame) {
            Some(Blame::Key(advice)) => advice,
            _ if self.key.is_some() && !self.key_is_trusted => {
                "Do not rely on it. Get the signer's key from a source that you trust."
            }
            Some(Blame::Edit) => "Do not rely on it. Ask who could change it after it was signed.",
            Some(Blame::Storage) => "Get the original, and store it byte for byte.",
            Some(Blame::Signer) if self.key.is_some() && self.as_it_is != self.as_signed => {
                "Ask the signer to issue it again, signed over what `counterfoil bytes` prints."
            }
            Some(Blame::Signer) | None => {
                "Ask the signer to mend their program and issue it again."
            }
        }
    }
}

/// Where a kind of difference comes from. A later one matters more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Blame {
    /// The signer's program wrote or hashed the bytes in another way.
    Signer,
    /// Something saved it again, with the same meaning.
    Storage,
    /// Its meaning was changed.
    Edit,
    /// The key is not the right one, and this is what to do.
    Key(&'static str),
}

/// A kind of difference that a diagnosis can find.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct DifferenceKind {
    /// The stable id.
    pub id: &'static str,
    /// A few plain words.
    pub title: &'static str,
    pub(in crate::engine) blame: Blame,
}

/// One difference.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Difference {
    /// Its kind.
    pub kind: &'static DifferenceKind,
    /// A few words that say more than its kind's title, if there are any.
    pub title: Option<String>,
    /// One plain sentence.
    pub message: String,
    /// The member concerned, as a pointer into the payload or core.
    pub pointer: Option<String>,
    /// That member's value as it was signed, in JSON.
    pub signed_value: Option<String>,
}

impl Difference {
    pub(in crate::engine) fn new(
        kind: &'static DifferenceKind,
        message: impl Into<String>,
    ) -> Self {
        Self {
            kind,
            title: None,
            message: message.into(),
            pointer: None,
            signed_value: None,
        }
    }

    /// A difference whose sentence is the member's name and then `rest`.
    pub(in crate::engine) fn in_member(
        kind: &'static DifferenceKind,
        pointer: &str,
        rest: &str,
    ) -> Self {
        let mut names: Vec<_> = tokens(pointer).collect();
        let mut name = names.pop().unwrap_or_default().into_owned();
        if name.parse::<usize>().is_ok() {
            name = format!("{}[{name}]", names.pop().unwrap_or_default());
        }
        let message = format!("`{}` {rest}.", quoted(&name).trim_matches('"'));
        Self {
            pointer: Some(pointer.to_owned()),
            ..Self::new(kind, message)
        }
    }

    pub(in crate::engine) fn signed_as(self, value: impl Into<String>) -> Self {
        Self {
            signed_value: Some(value.into()),
            ..self
        }
    }
}
