//! The forms in which people hold a public key.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD_PAD_INDIFFERENT, URL_SAFE_PAD_INDIFFERENT};
use encoding_rs::UTF_8;

use super::key::SPKI_PREFIX;
use super::{PublicKey, raw_key};
use crate::engine::digest::Digest;
use crate::engine::json::{Json, Object};
use crate::engine::source::{decode, read_json};

const PUBLICATION_KEY_SCHEMA: &str = "ds.defaultsettlement_publication_key.v0.1";

/// Why a key cannot be used. No message repeats the key, which might be secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum KeyError {
    #[error("it is not a public key as hex, base64, PEM, DER, a JWK or a publication-key document")]
    Unrecognised,
    #[error("it is a private key; give the public key, and keep this one secret")]
    Private,
    #[error("it is a key of another algorithm; only Ed25519 is accepted")]
    OtherAlgorithm,
    #[error("its 32 bytes are not an Ed25519 public key: they are no point on the curve")]
    NotOnCurve,
    #[error("it is a small-order key, under which anyone can forge a signature")]
    SmallOrder,
    #[error("it gives two different keys, or a fingerprint that is not its key's")]
    Inconsistent,
    #[error("it is a key list, not one key; give it as --key-list")]
    IsKeyList,
    #[error("it is a signed record, and no key inside a receipt is trusted")]
    IsReceipt,
    #[error("it is a publisher's key, which is trusted for binding assertions alone")]
    ForAssertionsOnly,
    #[error("a fingerprint can be given only as --publisher-key; give the key itself")]
    Fingerprint,
    #[error("the identity is not of the form agent:NAME")]
    Identity,
}

/// A key as a user gives it.
#[derive(Clone, Debug, PartialEq)]
pub enum GivenKey {
    /// A key, with nothing said of its purpose.
    Plain(PublicKey),
    /// The key in a publication-key document.
    Publication(PublicKey),
    /// The `sha256:` fingerprint of a key.
    Fingerprint(Digest),
}

impl GivenKey {
    /// Reads hex, base64 or base64url of the raw key or its SPKI, PEM, DER, a JWK, a publication-key document
    /// or a fingerprint.
    pub fn parse(bytes: &[u8]) -> Result<Self, KeyError> {
        // The key's own last bytes may look like white space, so DER is tried at each length.
        let start = bytes.trim_ascii_start();
        if let Some(der) = (start.trim_ascii_end().len()..=start.len())
            .map(|end| &start[..end])
            .find(|der| is_der(der))
        {
            return from_der(der).map(Self::Plain);
        }
        let (text, _) = decode(bytes, UTF_8).map_err(|_| KeyError::Unrecognised)?;
        let text = text.trim();
        if let Ok(Json::Object(object)) = read_json(bytes) {
            from_json(&object)
        } else if text.contains("PRIVATE KEY") {
            Err(KeyError::Private)
        } else if text.starts_with("sha256:") {
            Digest::from_user(text)
                .map(Self::Fingerprint)
                .ok_or(KeyError::Unrecognised)
        } else if let Some(armoured) = text.strip_prefix("-----BEGIN PUBLIC KEY-----") {
            let body = armoured
                .strip_suffix("-----END PUBLIC KEY-----")
                .ok_or(KeyError::Unrecognised)?;
            from_encoded(&body.split_whitespace().collect::<String>()).map(Self::Plain)
        } else if text.starts_with("-----BEGIN RSA") {
            Err(KeyError::OtherAlgorithm)
        } else {
            from_encoded(text).map(Self::Plain)
        }
    }
}

fn from_encoded(text: &str) -> Result<PublicKey, KeyError> {
    let bytes = hex::decode(text)
        .or_else(|_| STANDARD_PAD_INDIFFERENT.decode(text))
        .or_else(|_| URL_SAFE_PAD_INDIFFERENT.decode(text))
        .map_err(|_| KeyError::Unrecognised)?;
    match bytes.as_slice().try_into() {
        Ok(raw) => PublicKey::from_bytes(raw),
        Err(_) if is_der(&bytes) => from_der(&bytes),
        Err(_) => Err(KeyError::Unrecognised),
    }
}

/// What is inside a DER sequence that fills `bytes`.
fn sequence_contents(bytes: &[u8]) -> Option<&[u8]> {
    let (length, contents) = match bytes {
        [0x30, 0x82, high, low, contents @ ..] => (u16::from_be_bytes([*high, *low]), contents),
        [0x30, 0x81, length, contents @ ..] | [0x30, length, contents @ ..] => {
            (u16::from(*length), contents)
        }
        _ => return None,
    };
    (contents.len() == usize::from(length)).then_some(contents)
}

/// A private key starts with its version, a public key with its algorithm. Neither start is printable text.
fn is_der(bytes: &[u8]) -> bool {
    matches!(
        sequence_contents(bytes),
        Some([0x02, 0x01, ..] | [0x30, _, 0x06, ..])
    )
}

fn from_der(der: &[u8]) -> Result<PublicKey, KeyError> {
    match (
        der.strip_prefix(SPKI_PREFIX).map(<&[u8; 32]>::try_from),
        sequence_contents(der),
    ) {
        (Some(Ok(raw)), _) => PublicKey::from_bytes(raw),
        (_, Some([0x02, ..])) => Err(KeyError::Private),
        _ => Err(KeyError::OtherAlgorithm),
    }
}

fn from_json(object: &Object) -> Result<GivenKey, KeyError> {
    if object.text("schema_id") == Some(PUBLICATION_KEY_SCHEMA) {
        from_publication(object).map(GivenKey::Publication)
    } else if object.has("kty") {
        from_jwk(object).map(GivenKey::Plain)
    } else if object.has("keys") {
        Err(KeyError::IsKeyList)
    } else if ["signature", "sig", "signature_hex"]
        .iter()
        .any(|name| object.has(name))
    {
        Err(KeyError::IsReceipt)
    } else {
        Err(KeyError::Unrecognised)
    }
}

fn from_publication(document: &Object) -> Result<PublicKey, KeyError> {
    if document.text("key_alg") != Some("ed25519") {
        return Err(KeyError::OtherAlgorithm);
    }
    let key = PublicKey::from_bytes(
        &document
            .text("public_key")
            .and_then(raw_key)
            .ok_or(KeyError::Unrecognised)?,
    )?;
    let stated = document.get("publication_key_fingerprint");
    let agrees = stated
        .is_none_or(|stated| stated.as_str().and_then(Digest::parse) == Some(key.fingerprint()));
    if agrees {
        Ok(key)
    } else {
        Err(KeyError::Inconsistent)
    }
}

const TYPE: [(&str, &str); 2] = [("kty", "OKP"), ("crv", "Ed25519")];

/// A misspelled type is not another one. A list would ignore the entry, and with it a revocation.
pub(super) fn is_of_another_type(jwk: &Object) -> bool {
    TYPE.iter().any(|(name, wanted)| {
        jwk.text(name)
            .is_some_and(|found| !found.eq_ignore_ascii_case(wanted))
    })
}

/// Reads a JWK, or an entry of `sar-keys.json`, which may give the key as `public_key_hex` too.
pub(super) fn from_jwk(jwk: &Object) -> Result<PublicKey, KeyError> {
    if jwk.has("d") {
        return Err(KeyError::Private);
    }
    if is_of_another_type(jwk) {
        return Err(KeyError::OtherAlgorithm);
    }
    if TYPE.iter().any(|(name, wanted)| {
        jwk.get(name)
            .is_some_and(|found| found.as_str() != Some(wanted))
    }) {
        return Err(KeyError::Unrecognised);
    }
    let x = jwk.get("x").map(|x| {
        x.as_str()
            .and_then(|x| URL_SAFE_PAD_INDIFFERENT.decode(x).ok())
    });
    let hex = jwk
        .get("public_key_hex")
        .map(|hex| hex.as_str().and_then(|hex| hex::decode(hex).ok()));
    if x.is_some() && hex.is_some() && x != hex {
        return Err(KeyError::Inconsistent);
    }
    let raw = x.or(hex).flatten().and_then(|bytes| bytes.try_into().ok());
    PublicKey::from_bytes(&raw.ok_or(KeyError::Unrecognised)?)
}
