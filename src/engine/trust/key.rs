//! Keys and signatures. This is the only module that knows their algorithm, Ed25519.

use ed25519_dalek::{SigningKey, VerifyingKey};
use spki::der::asn1::BitStringRef;
use spki::der::{Decode, Encode};
use spki::{AlgorithmIdentifierRef, ObjectIdentifier, SubjectPublicKeyInfoRef};

use super::KeyError;
use crate::engine::digest::Digest;

/// RFC 8410 section 3.
const ED25519: AlgorithmIdentifierRef = AlgorithmIdentifierRef {
    oid: ObjectIdentifier::new_unwrap("1.3.101.112"),
    parameters: None,
};

/// A signature's bytes. Nothing is known of whether it holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Signature([u8; 64]);

impl Signature {
    pub fn from_slice(bytes: &[u8]) -> Option<Self> {
        bytes.try_into().ok().map(Self)
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// False if it could hold under no key, as with most 64-byte digests. RFC 8032 has its second
    /// half below 2^253, so its last three bits are zero.
    pub fn is_well_formed(&self) -> bool {
        self.0[63] >> 5 == 0
    }
}

impl From<[u8; 64]> for Signature {
    fn from(bytes: [u8; 64]) -> Self {
        Self(bytes)
    }
}

/// Bytes of a key's length. It takes some work to see whether they are a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct KeyBytes([u8; 32]);

impl KeyBytes {
    pub fn from_slice(bytes: &[u8]) -> Result<Self, KeyError> {
        match bytes.try_into() {
            Ok(raw) => Ok(Self(raw)),
            // Many libraries store a private key as its seed and then its public key.
            Err(_) if bytes.len() == 64 => Err(KeyError::Private),
            Err(_) => Err(KeyError::Length(bytes.len())),
        }
    }

    /// Reads the DER of a SubjectPublicKeyInfo.
    pub fn from_spki(der: &[u8]) -> Result<Self, KeyError> {
        let info = SubjectPublicKeyInfoRef::from_der(der).map_err(|_| KeyError::Unrecognised)?;
        if info.algorithm != ED25519 {
            return Err(KeyError::OtherAlgorithm(algorithm_name(info.algorithm.oid)));
        }
        Self::from_slice(
            info.subject_public_key
                .as_bytes()
                .ok_or(KeyError::Unrecognised)?,
        )
    }

    /// The SHA-256 of the key's SubjectPublicKeyInfo.
    pub fn fingerprint(&self) -> Digest {
        let der = BitStringRef::from_bytes(&self.0).and_then(|subject_public_key| {
            SubjectPublicKeyInfoRef {
                algorithm: ED25519,
                subject_public_key,
            }
            .to_der()
        });
        #[expect(clippy::expect_used, reason = "any 32 bytes can be written as DER")]
        Digest::of(&der.expect("a key has a DER form"))
    }

    /// The public key that these bytes would have, were they a private seed.
    pub fn public_key_as_seed(&self) -> Result<PublicKey, KeyError> {
        PublicKey::new(Self(
            SigningKey::from_bytes(&self.0).verifying_key().to_bytes(),
        ))
    }
}

fn algorithm_name(oid: ObjectIdentifier) -> String {
    let oid = oid.to_string();
    let name = match oid.as_str() {
        "1.2.840.113549.1.1.1" => "RSA",
        "1.2.840.10045.2.1" => "ECDSA",
        "1.3.101.110" => "X25519",
        "1.3.101.111" => "X448",
        "1.3.101.113" => "Ed448",
        other => other,
    };
    name.to_owned()
}

/// A public key that is on the curve and not of small order.
#[derive(Clone, PartialEq)]
pub struct PublicKey {
    key: VerifyingKey,
    fingerprint: Digest,
}

impl PublicKey {
    /// Reads the 32 raw bytes.
    pub fn from_bytes(bytes: &[u8; 32]) -> Result<Self, KeyError> {
        Self::new(KeyBytes(*bytes))
    }

    pub(in crate::engine) fn new(bytes: KeyBytes) -> Result<Self, KeyError> {
        let key = VerifyingKey::from_bytes(&bytes.0).map_err(|_| KeyError::NotOnCurve)?;
        if key.is_weak() {
            return Err(KeyError::SmallOrder);
        }
        Ok(Self {
            key,
            fingerprint: bytes.fingerprint(),
        })
    }

    pub(in crate::engine) fn bytes(&self) -> KeyBytes {
        KeyBytes(self.key.to_bytes())
    }

    /// The SHA-256 of the key's SubjectPublicKeyInfo. Reports show this and never the key.
    pub fn fingerprint(&self) -> Digest {
        self.fingerprint
    }

    /// The only signature mathematics that this program calls.
    pub(in crate::engine) fn verifies(&self, message: &[u8], signature: &Signature) -> bool {
        let signature = ed25519_dalek::Signature::from_bytes(&signature.0);
        self.key.verify_strict(message, &signature).is_ok()
    }
}

/// The bytes stay out of logs, since they may be a private seed that was given by mistake.
impl std::fmt::Debug for PublicKey {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "PublicKey({})", self.fingerprint)
    }
}
