//! The forms in which people hold a public key.

use base64::prelude::BASE64_STANDARD;
use spki::der::{Decode, Encode};

use super::{KeyBytes, PublicKey, jwk};
use crate::engine::encoding::{any_base64, base58, fixed_base64};
use crate::engine::json::{Json, Object};
use crate::engine::read::{decode_text, read_json};

/// Why a key cannot be used. No message repeats the key, which might be secret.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum KeyError {
    #[error("it is not a public key as hex, base64, PEM, DER, OpenSSH, did:key or a JWK")]
    Unrecognised,
    #[error("it is a private key; give the public key, and keep this one secret")]
    Private,
    #[error("it is a key of another algorithm ({0}); only Ed25519 is accepted")]
    OtherAlgorithm(String),
    #[error("it has {0} bytes, and an Ed25519 public key has 32")]
    Length(usize),
    #[error("it has {0} hex digits, and an Ed25519 public key has 64")]
    HexLength(usize),
    #[error(
        "its 32 bytes are no point on the Ed25519 curve; it may be a private seed, or mistyped"
    )]
    NotOnCurve,
    #[error("it is a small-order key, under which anyone can forge a signature")]
    SmallOrder,
    #[error("it gives two different keys, or a fingerprint that is not its key's")]
    Inconsistent,
    #[error("it holds several keys; give the one that you trust")]
    Several,
    #[error("it is a key list, not one key")]
    IsKeyList,
    #[error("it is a signed record, and no key inside a receipt is trusted")]
    IsReceipt,
    #[error("it is a fingerprint, which can stand only for a publisher's key; give the key itself")]
    Fingerprint,
}

/// A key, with what came with it.
#[derive(Clone, Debug, PartialEq)]
pub struct ParsedKey {
    pub bytes: KeyBytes,
    /// The JWK that held it, which may limit its use.
    pub jwk: Option<Object>,
    pub is_from_certificate: bool,
}

impl From<KeyBytes> for ParsedKey {
    fn from(bytes: KeyBytes) -> Self {
        Self {
            bytes,
            jwk: None,
            is_from_certificate: false,
        }
    }
}

impl ParsedKey {
    pub fn public(&self) -> Result<PublicKey, KeyError> {
        PublicKey::new(self.bytes)
    }
}

/// Reads a key in exactly one form: the padded base64 of its SubjectPublicKeyInfo.
pub fn parse_spki_base64(text: &str) -> Option<KeyBytes> {
    KeyBytes::from_spki(&fixed_base64::<44>(&BASE64_STANDARD, text)?).ok()
}

/// Reads a key in any form.
pub fn parse_key(bytes: &[u8]) -> Result<ParsedKey, KeyError> {
    // Thirty-two random bytes are printable text once in 10^13 times, so printable text is not raw.
    let is_printable = bytes
        .iter()
        .all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace());
    let as_text = match decode_text(bytes) {
        Ok(text) => from_text(text.trim()),
        Err(_) => Err(KeyError::Unrecognised),
    };
    let is_words = str::from_utf8(bytes).is_ok_and(|text| !text.contains(char::is_control));
    if is_printable || is_words || as_text != Err(KeyError::Unrecognised) {
        return as_text;
    }
    from_binary_file(bytes)
}

/// A key's own first and last bytes may look like white space, so the least is trimmed first.
fn from_binary_file(bytes: &[u8]) -> Result<ParsedKey, KeyError> {
    let trimmed = [bytes, bytes.trim_ascii_start()].map(|rest| {
        [
            Some(rest),
            rest.strip_suffix(b"\n"),
            rest.strip_suffix(b"\r\n"),
            Some(rest.trim_ascii_end()),
        ]
    });
    let mut candidates = trimmed.into_iter().flatten().flatten();
    let found = candidates.find_map(|bytes| from_bytes(bytes).ok());
    found.map_or_else(|| from_bytes(bytes), Ok)
}

fn from_bytes(bytes: &[u8]) -> Result<ParsedKey, KeyError> {
    const LONGEST_NEAR_MISS: usize = 66;
    if let Ok(raw) = KeyBytes::from_slice(bytes) {
        return Ok(raw.into());
    }
    match from_der(bytes) {
        Err(KeyError::Unrecognised) if bytes.len() <= LONGEST_NEAR_MISS => {
            KeyBytes::from_slice(bytes).map(ParsedKey::from)
        }
        outcome => outcome,
    }
}

fn from_der(der: &[u8]) -> Result<ParsedKey, KeyError> {
    if pkcs8::PrivateKeyInfoRef::from_der(der).is_ok() {
        return Err(KeyError::Private);
    }
    let Ok(certificate) = x509_cert::Certificate::from_der(der) else {
        return KeyBytes::from_spki(der).map(ParsedKey::from);
    };
    let spki = certificate
        .tbs_certificate()
        .subject_public_key_info()
        .to_der();
    let bytes = KeyBytes::from_spki(&spki.map_err(|_| KeyError::Unrecognised)?)?;
    Ok(ParsedKey {
        is_from_certificate: true,
        ..bytes.into()
    })
}

fn from_text(text: &str) -> Result<ParsedKey, KeyError> {
    if text.starts_with('{')
        && let Ok(Json::Object(object)) = read_json(text.as_bytes())
    {
        return from_json(object);
    }
    if text.contains("PRIVATE KEY") {
        return Err(KeyError::Private);
    }
    if text.contains(PEM_BEGIN) {
        return from_pem(text);
    }
    if ["ssh-", "ecdsa-sha2-", "sk-"]
        .iter()
        .any(|kind| text.starts_with(kind))
        && text.contains(' ')
    {
        return from_openssh(text);
    }
    if let Some(did) = text.strip_prefix("did:key:") {
        return from_multibase(did.split('#').next().unwrap_or(did));
    }
    match from_encoded(text) {
        Err(_) if text.starts_with('z') && from_multibase(text) != Err(KeyError::Unrecognised) => {
            from_multibase(text)
        }
        outcome => outcome,
    }
}

fn from_json(object: Object) -> Result<ParsedKey, KeyError> {
    if object.has("keys") {
        return Err(KeyError::IsKeyList);
    }
    if !object.has("kty") {
        return Err(KeyError::Unrecognised);
    }
    let bytes = jwk::usable_key(&object)?;
    Ok(ParsedKey {
        jwk: Some(object),
        ..bytes.into()
    })
}

fn from_encoded(text: &str) -> Result<ParsedKey, KeyError> {
    // Shorter text is more likely a word or a file's name than a key that lost some bytes.
    const SHORTEST_NEAR_MISS: usize = 16;
    let digits = text
        .strip_prefix("0x")
        .or(text.strip_prefix("0X"))
        .unwrap_or(text);
    let is_hex = digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    let bytes = match const_hex::decode(digits) {
        Ok(bytes) => bytes,
        Err(_) if is_hex && digits.len() > 44 => return Err(KeyError::HexLength(digits.len())),
        Err(_) => any_base64(text).ok_or(KeyError::Unrecognised)?,
    };
    if bytes.len() < SHORTEST_NEAR_MISS {
        return Err(KeyError::Unrecognised);
    }
    from_bytes(&bytes)
}

const PEM_BEGIN: &str = "-----BEGIN ";
const PEM_END: &str = "-----END ";
const PEM_DASHES: &str = "-----";

/// Mail and environment variables change a PEM's line ends, so it is laid out anew for the strict
/// decoder.
fn from_pem(text: &str) -> Result<ParsedKey, KeyError> {
    if text.matches(PEM_BEGIN).count() > 1 {
        return Err(KeyError::Several);
    }
    let text = text.replace("\\n", " ").replace("\\r", " ");
    let (label, body) = pem_parts(&text).ok_or(KeyError::Unrecognised)?;
    if label.starts_with("RSA") {
        return Err(KeyError::OtherAlgorithm("RSA".to_owned()));
    }
    // A mail that quotes it puts `>` before each line.
    let body: Vec<char> = body
        .chars()
        .filter(|&c| !c.is_whitespace() && c != '>')
        .collect();
    let lines = body
        .chunks(pem_rfc7468::BASE64_WRAP_WIDTH)
        .map(String::from_iter);
    let body = lines.collect::<Vec<_>>().join("\n");
    let pem = format!("{PEM_BEGIN}{label}{PEM_DASHES}\n{body}\n{PEM_END}{label}{PEM_DASHES}\n");
    let (_, der) = pem_rfc7468::decode_vec(pem.as_bytes()).map_err(|_| KeyError::Unrecognised)?;
    from_der(&der)
}

fn pem_parts(text: &str) -> Option<(&str, &str)> {
    let (_, rest) = text.split_once(PEM_BEGIN)?;
    let (label, rest) = rest.split_once(PEM_DASHES)?;
    let (body, _) = rest.split_once(PEM_END)?;
    Some((label, body))
}

fn from_openssh(text: &str) -> Result<ParsedKey, KeyError> {
    if text.lines().count() > 1 {
        return Err(KeyError::Several);
    }
    let kind = text.split(' ').next().unwrap_or_default();
    if kind != "ssh-ed25519" {
        return Err(KeyError::OtherAlgorithm(kind.chars().take(40).collect()));
    }
    let key = ssh_key::PublicKey::from_openssh(text).map_err(|_| KeyError::Unrecognised)?;
    let raw = key.key_data().ed25519().ok_or(KeyError::Unrecognised)?;
    KeyBytes::from_slice(raw.as_ref()).map(ParsedKey::from)
}

/// The first two bytes are the key's type in the multicodec table.
fn from_multibase(text: &str) -> Result<ParsedKey, KeyError> {
    let bytes = text
        .strip_prefix('z')
        .and_then(base58)
        .ok_or(KeyError::Unrecognised)?;
    let other = |name: &str| Err(KeyError::OtherAlgorithm(name.to_owned()));
    match bytes.as_slice() {
        [0xed, 0x01, raw @ ..] => KeyBytes::from_slice(raw).map(ParsedKey::from),
        [0x80, 0x26, ..] => Err(KeyError::Private),
        [0xec, 0x01, ..] => other("X25519"),
        [0xe7, 0x01, ..] => other("secp256k1"),
        [0x80, 0x24, ..] => other("P-256"),
        [0x81, 0x24, ..] => other("P-384"),
        _ => Err(KeyError::Unrecognised),
    }
}
