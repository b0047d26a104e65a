//! SHA-256 digests, and the two that a JSON value can have.

use std::fmt;

use sha2::{Digest as _, Sha256};

use super::json::{Json, Style};

/// A SHA-256 digest. It prints as `sha256:` and 64 lowercase hex digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Digest(pub [u8; 32]);

impl Digest {
    /// The digest of these bytes.
    pub fn of(bytes: &[u8]) -> Self {
        Self(Sha256::digest(bytes).into())
    }

    /// Reads a digest as a person gives it: either letter case, with or without `sha256:`.
    pub fn from_user(text: &str) -> Option<Self> {
        let text = text.trim().to_ascii_lowercase();
        Self::from_hex(text.strip_prefix("sha256:").unwrap_or(&text))
    }

    /// Reads exactly the printed form.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        Self::from_hex(text.strip_prefix("sha256:")?)
    }

    /// Reads exactly 64 lowercase hex digits.
    pub(crate) fn from_hex(text: &str) -> Option<Self> {
        lowercase_hex(text)?.try_into().ok().map(Self)
    }

    /// The 64 hex digits alone.
    pub fn hex(&self) -> String {
        hex::encode(self.0)
    }

    /// The first eight hex digits, for headlines.
    pub fn short(&self) -> String {
        hex::encode(&self.0[..4])
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "sha256:{}", self.hex())
    }
}

/// Decodes hex that has no uppercase digit.
pub fn lowercase_hex(text: &str) -> Option<Vec<u8>> {
    let mut bytes = vec![0; text.len() / 2];
    let has_uppercase = text.bytes().fold(false, |seen, byte| seen | byte.is_ascii_uppercase());
    (!has_uppercase && hex::decode_to_slice(text, &mut bytes).is_ok()).then_some(bytes)
}

/// The digests under which a value can be linked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Digests {
    /// Of the RFC 8785 form. There is none when that form changes an integer, which would let an edit through.
    pub canonical: Option<Digest>,
    /// Of that form with each number as written, which is what the issuer's service hashes.
    pub spelled: Digest,
}

impl Digests {
    pub fn of(value: &Json) -> Self {
        let spelled = Digest::of(Self::spelled_form(value).as_bytes());
        let canonical = if !value.any(&|value| value.as_number().is_some()) {
            Some(spelled)
        } else if value.any(&|value| value.as_number().is_some_and(|number| number.is_altered_by_canonical_form())) {
            None
        } else {
            Some(Digest::of(Style::default().write(value).as_bytes()))
        };
        Self { canonical, spelled }
    }

    pub fn spelled_form(value: &Json) -> String {
        Style { spelled_numbers: true, ..Style::default() }.write(value)
    }

    /// The digest by which the value is best known.
    pub fn first(self) -> Digest {
        self.canonical.unwrap_or(self.spelled)
    }

    pub fn both(self) -> [Digest; 2] {
        [self.first(), self.spelled]
    }
}
