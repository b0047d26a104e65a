use std::fmt;
use std::sync::Arc;

use base64::prelude::BASE64_STANDARD;
use ed25519_dalek::{Signature, VerifyingKey};

use super::KeyError;
use crate::engine::digest::Digest;
use crate::engine::encoding::fixed_base64;

/// The DER that precedes the 32 key bytes in an Ed25519 SubjectPublicKeyInfo (RFC 8410).
pub(super) const SPKI_PREFIX: &[u8] = b"\x30\x2a\x30\x05\x06\x03\x2b\x65\x70\x03\x21\x00";

/// The 32 bytes in base64 SPKI, which is how Continuity documents write a key.
pub fn raw_key(spki: &str) -> Option<[u8; 32]> {
    fixed_base64::<44>(&BASE64_STANDARD, spki)?
        .strip_prefix(SPKI_PREFIX)?
        .try_into()
        .ok()
}

/// An Ed25519 public key that is on the curve and not of small order.
#[derive(Clone, Debug, PartialEq)]
pub struct PublicKey {
    key: VerifyingKey,
    fingerprint: Digest,
}

impl PublicKey {
    /// Reads the 32 raw bytes.
    pub fn from_bytes(bytes: &[u8; 32]) -> Result<Self, KeyError> {
        let key = VerifyingKey::from_bytes(bytes).map_err(|_| KeyError::NotOnCurve)?;
        if key.is_weak() {
            return Err(KeyError::SmallOrder);
        }
        Ok(Self {
            key,
            fingerprint: Self::fingerprint_of(bytes),
        })
    }

    pub(crate) fn fingerprint_of(bytes: &[u8; 32]) -> Digest {
        Digest::of(&[SPKI_PREFIX, bytes].concat())
    }

    /// The 32 raw bytes.
    pub fn as_bytes(&self) -> &[u8; 32] {
        self.key.as_bytes()
    }

    /// The SHA-256 of the key's SPKI DER.
    pub fn fingerprint(&self) -> Digest {
        self.fingerprint
    }

    /// The only signature check in this program.
    pub(crate) fn verifies(&self, message: &[u8], signature: &[u8; 64]) -> bool {
        self.key
            .verify_strict(message, &Signature::from_bytes(signature))
            .is_ok()
    }
}

/// Why a key is trusted. It prints as the words that follow "key from".
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Origin {
    /// The user gave it; this says how, such as a file's name.
    Given(String),
    /// A verified Agent Key Binding Assertion binds it.
    Bindings {
        /// The assertion's version.
        version: u64,
        /// The assertion's date.
        published_at: String,
        /// How the user gave the assertion.
        given: String,
    },
    /// It is the published key of the issuer's evaluator.
    Pin,
    /// It has this `kid` in the key list.
    List {
        /// The entry's `kid`.
        kid: String,
        /// How the user gave the list.
        given: String,
    },
}

impl fmt::Display for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Given(given) | Self::List { given, .. } => formatter.write_str(given),
            Self::Bindings {
                version,
                published_at,
                given,
            } => {
                write!(
                    formatter,
                    "bindings v{version} of {} in {given}",
                    published_at.get(..10).unwrap_or(published_at)
                )
            }
            Self::Pin => formatter.write_str("the built-in pin"),
        }
    }
}

/// A key that came from the user or the pin. Only [`Trust`](super::Trust) makes one, so holding it is proof.
#[derive(Clone, Debug, PartialEq)]
pub struct TrustedKey(Arc<(PublicKey, Origin)>);

impl TrustedKey {
    pub(super) fn new(key: PublicKey, origin: Origin) -> Self {
        Self(Arc::new((key, origin)))
    }

    /// The key itself.
    pub fn public(&self) -> &PublicKey {
        &self.0.0
    }

    /// Why it is trusted.
    pub fn origin(&self) -> &Origin {
        &self.0.1
    }
}
