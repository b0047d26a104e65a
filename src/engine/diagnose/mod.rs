//! Why a signature fails. Ed25519 says only no, so this tries the mistakes that signers make and the edits that
//! files suffer, and names the one under which the signature does verify. It never changes a status.

mod character;
mod rewrites;
mod search;
mod styles;

use super::digest::Digest;
use super::report::Report;
use super::trust::Trust;

/// How hard to look.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// Everything but single characters. It takes milliseconds.
    Quick,
    /// Single characters too. It takes tenths of a second.
    Full,
}

/// The result of a search.
#[derive(Clone, Debug)]
pub struct Diagnosis {
    /// The explanation, if one was found.
    pub proof: Option<Proof>,
    /// The ids of the findings that were looked for.
    pub tried: Vec<&'static str>,
    /// Whether the receipt's size, or the number of keys, kept some candidates from being tried.
    pub cut_short: bool,
}

/// Bytes over which the signature does verify, and how they differ from the receipt's.
#[derive(Clone, Debug)]
pub struct Proof {
    /// The smallest set of differences that explains it.
    pub findings: Vec<Finding>,
    /// The fingerprint of the key under which it verifies.
    pub key: Digest,
    /// Whether that key is trusted for this signer. If not, anyone could have made the signature.
    pub key_is_trusted: bool,
    /// The receipt's bytes, for a diff.
    pub as_it_is: Vec<u8>,
    /// The corresponding bytes that were signed.
    pub as_signed: Vec<u8>,
    /// The exact message over which the signature verifies.
    pub message: Vec<u8>,
}

/// One difference.
#[derive(Clone, Debug)]
pub struct Finding {
    /// The stable id, such as `value_changed`.
    pub id: &'static str,
    /// One plain sentence.
    pub message: String,
    /// The member concerned, as a pointer into the payload or core.
    pub pointer: Option<String>,
    /// That member's value as it was signed, in JSON.
    pub signed_value: Option<String>,
}

impl Finding {
    fn new(id: &'static str, message: impl Into<String>) -> Self {
        Self {
            id,
            message: message.into(),
            pointer: None,
            signed_value: None,
        }
    }

    /// A finding whose sentence starts with the member's name.
    fn about(id: &'static str, pointer: &str, rest: &str, signed_value: Option<&str>) -> Self {
        let mut tokens = super::json::tokens(pointer).collect::<Vec<_>>();
        let name = match tokens.pop().unwrap_or_default() {
            index if index.parse::<usize>().is_ok() => {
                format!("{}[{index}]", tokens.pop().unwrap_or_default())
            }
            name => name.into_owned(),
        };
        let message = format!("`{}` {rest}.", super::json::quoted(&name).trim_matches('"'));
        Self {
            id,
            message,
            pointer: Some(pointer.to_owned()),
            signed_value: signed_value.map(str::to_owned),
        }
    }
}

impl Report {
    /// Whether the signature, or its encoding, failed in a way that [`diagnose`](Self::diagnose) can look into.
    pub fn is_diagnosable(&self) -> bool {
        self.facts.suspect.is_some()
    }

    /// Looks for bytes, or a key in `trust`, under which the failed signature verifies.
    pub fn diagnose(&self, trust: &Trust, effort: Effort) -> Option<Diagnosis> {
        Some(search::run(
            self.facts.suspect.as_ref()?,
            self.facts.signed.as_ref()?,
            trust,
            effort,
        ))
    }
}
