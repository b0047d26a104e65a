//! SHA-256 digests.

use std::fmt;

use sha2::{Digest as _, Sha256};

use super::encoding;

/// A SHA-256 digest. It prints as `sha256:` and 64 lowercase hex digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Digest(pub [u8; 32]);

impl Digest {
    /// What stands before the colon when it is printed.
    pub(in crate::engine) const ALGORITHM: &str = "sha256";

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
    pub(in crate::engine) fn parse(text: &str) -> Option<Self> {
        Self::from_hex(text.strip_prefix("sha256:")?)
    }

    /// Reads exactly 64 lowercase hex digits.
    pub(in crate::engine) fn from_hex(text: &str) -> Option<Self> {
        encoding::fixed_hex(text).map(Self)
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
        let mut digits = const_hex::Buffer::<32>::new();
        write!(formatter, "sha256:{}", digits.format(&self.0))
    }
}
