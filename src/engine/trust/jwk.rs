//! The key in a JWK, or in an entry of a key list.

use super::{KeyBytes, KeyError};
use crate::engine::encoding::any_base64;
use crate::engine::json::Object;

/// The key, unless the object says that it is private or of another type.
pub fn usable_key(jwk: &Object) -> Result<KeyBytes, KeyError> {
    if jwk.has("d") {
        return Err(KeyError::Private);
    }
    for (name, wanted) in [("crv", "Ed25519"), ("kty", "OKP")] {
        if let Some(found) = jwk.get(name).filter(|found| found.as_str() != Some(wanted)) {
            return Err(KeyError::OtherAlgorithm(format!(
                "{name} {}",
                found.preview()
            )));
        }
    }
    stated_key(jwk)
}

/// The bytes that the object gives. It may give them in several members, which must agree.
pub fn stated_key(jwk: &Object) -> Result<KeyBytes, KeyError> {
    let mut stated = Vec::new();
    for name in ["x", "public_key_hex", "public_key_b64"] {
        if let Some(value) = jwk.given(name) {
            stated.push(decode(name, value.as_str().unwrap_or_default()));
        }
    }
    if stated.windows(2).any(|pair| pair[0] != pair[1]) {
        return Err(KeyError::Inconsistent);
    }
    stated.pop().unwrap_or(Err(KeyError::Unrecognised))
}

fn decode(name: &str, text: &str) -> Result<KeyBytes, KeyError> {
    let bytes = if name == "public_key_hex" {
        const_hex::decode(text).ok()
    } else {
        any_base64(text)
    };
    let bytes = bytes.ok_or(KeyError::Unrecognised)?;
    KeyBytes::from_spki(&bytes).or_else(|_| KeyBytes::from_slice(&bytes))
}
