//! SHA-256 digests, and the two that a JSON value can have.

use std::cmp::Ordering;
use std::fmt;

use sha2::{Digest as _, Sha256};

use super::encoding::fixed_hex;
use super::json::{Json, Number, Style};

/// A SHA-256 digest. It prints as `sha256:` and 64 lowercase hex digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
        fixed_hex(text).map(Self)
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

/// The order of their bytes. The first eight nearly always decide it, and compare as one number.
impl Ord for Digest {
    fn cmp(&self, other: &Self) -> Ordering {
        let lead = |digest: &Self| digest.0.first_chunk().copied().map(u64::from_be_bytes);
        lead(self)
            .cmp(&lead(other))
            .then_with(|| self.0.cmp(&other.0))
    }
}

impl PartialOrd for Digest {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "sha256:{}", self.hex())
    }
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
        let has =
            |test: fn(&Number) -> bool| value.any(&|value| value.as_number().is_some_and(test));
        let canonical = if !has(|number| !number.is_plain_integer()) {
            Some(spelled)
        } else if has(Number::is_altered_by_canonical_form) {
            None
        } else {
            Some(Digest::of(Style::default().write(value).as_bytes()))
        };
        Self { canonical, spelled }
    }

    pub fn spelled_form(value: &Json) -> String {
        Style {
            spelled_numbers: true,
            ..Style::default()
        }
        .write(value)
    }

    /// The digest by which the value is best known.
    pub fn first(self) -> Digest {
        self.canonical.unwrap_or(self.spelled)
    }

    pub fn both(self) -> [Digest; 2] {
        [self.first(), self.spelled]
    }
}
