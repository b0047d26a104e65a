//! What a recipe says, once it has been read and found sound.

use std::borrow::Cow;

use sha2::{Digest as _, Sha512};

use super::chain::Chaining;
use super::coverage::Coverage;
use super::encoding::Encoding;
use crate::engine::digest::Digest;
use crate::engine::json::{Json, Style};
use crate::engine::statement::Framing;
use crate::engine::trust::Signature;

/// Every pointer starts at the receipt's root.
#[derive(Debug)]
pub struct Layout {
    pub name: String,
    pub matches: Vec<(String, Json)>,
    pub signature: String,
    pub encoding: Encoding,
    pub coverage: Coverage,
    pub style: Style,
    pub framing: Wrapping,
    pub key_id: Option<String>,
    pub key: Option<String>,
    pub time: Option<String>,
    pub says: Option<String>,
    pub subject: Option<String>,
    pub allow_unsigned: Vec<String>,
    pub chain: Option<Chaining>,
}

impl Layout {
    pub fn matches(&self, receipt: &Json) -> bool {
        if self.matches.is_empty() {
            return receipt.at(&self.coverage.signed).is_some()
                && self.signature_in(receipt).is_some();
        }
        self.matches
            .iter()
            .all(|(pointer, value)| receipt.at(pointer) == Some(value))
    }

    pub fn signature_in(&self, receipt: &Json) -> Option<Signature> {
        self.encoding.signature(receipt.at(&self.signature)?)
    }

    /// The unsigned members that need no warning.
    pub fn excused(&self) -> Vec<&str> {
        let own = [&self.signature]
            .into_iter()
            .chain(&self.key_id)
            .chain(&self.key);
        own.chain(&self.allow_unsigned)
            .map(String::as_str)
            .collect()
    }
}

/// What is signed in place of the prefixed text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hash {
    Sha256,
    Sha512,
    Sha256Hex,
    Sha256Labelled,
}

impl Hash {
    pub const ALL: [Self; 4] = [
        Self::Sha256,
        Self::Sha512,
        Self::Sha256Hex,
        Self::Sha256Labelled,
    ];

    /// Its name in a recipe.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sha256 => "sha256",
            Self::Sha512 => "sha512",
            Self::Sha256Hex => "sha256-hex",
            Self::Sha256Labelled => "sha256:hex",
        }
    }

    pub fn of(self, bytes: &[u8]) -> Vec<u8> {
        match self {
            Self::Sha256 => Digest::of(bytes).0.to_vec(),
            Self::Sha512 => Sha512::digest(bytes).to_vec(),
            Self::Sha256Hex => Digest::of(bytes).hex().into_bytes(),
            Self::Sha256Labelled => Digest::of(bytes).to_string().into_bytes(),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Wrapping {
    pub prefix: String,
    pub hash: Option<Hash>,
}

impl Framing for Wrapping {
    fn message<'a>(&self, text: &'a [u8]) -> Cow<'a, [u8]> {
        let preimage = self.preimage(text);
        match self.hash {
            Some(hash) => hash.of(&preimage).into(),
            None => preimage,
        }
    }

    fn preimage<'a>(&self, text: &'a [u8]) -> Cow<'a, [u8]> {
        if self.prefix.is_empty() {
            return text.into();
        }
        [self.prefix.as_bytes(), text].concat().into()
    }
}
