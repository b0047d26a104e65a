//! How a recipe says that bytes are written: a fixed prefix, then hex, base64 or base58.

use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD_PAD_INDIFFERENT, URL_SAFE_PAD_INDIFFERENT};

use crate::engine::encoding::base58;
use crate::engine::json::Json;
use crate::engine::trust::Signature;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alphabet {
    Hex,
    Base64,
    Base64Url,
    Base58,
}

impl Alphabet {
    pub const ALL: [Self; 4] = [Self::Hex, Self::Base64, Self::Base64Url, Self::Base58];

    fn placeholder(self) -> &'static str {
        match self {
            Self::Hex => "{hex}",
            Self::Base64 => "{base64}",
            Self::Base64Url => "{base64url}",
            Self::Base58 => "{base58}",
        }
    }

    pub fn decode(self, digits: &str) -> Option<Vec<u8>> {
        match self {
            // The library would take a `0x` before the digits.
            Self::Hex if digits.starts_with("0x") => None,
            Self::Hex => const_hex::decode(digits).ok(),
            Self::Base64 => STANDARD_PAD_INDIFFERENT.decode(digits).ok(),
            Self::Base64Url => URL_SAFE_PAD_INDIFFERENT.decode(digits).ok(),
            Self::Base58 => base58(digits),
        }
    }
}

/// It prints as a recipe has it, such as `ed25519:{hex}`.
#[derive(Clone, Debug, PartialEq)]
pub struct Encoding {
    pub prefix: String,
    pub alphabet: Alphabet,
}

impl Encoding {
    pub fn parse(pattern: &str) -> Option<Self> {
        Alphabet::ALL.into_iter().find_map(|alphabet| {
            let prefix = pattern.strip_suffix(alphabet.placeholder())?;
            Some(Self {
                prefix: prefix.to_owned(),
                alphabet,
            })
        })
    }

    pub fn decode(&self, text: &str) -> Option<Vec<u8>> {
        self.alphabet.decode(text.strip_prefix(&self.prefix)?)
    }

    pub fn signature(&self, value: &Json) -> Option<Signature> {
        Signature::from_slice(&self.decode(value.as_str()?)?)
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}{}", self.prefix, self.alphabet.placeholder())
    }
}
