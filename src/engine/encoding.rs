//! Bytes as receipts write them.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD_PAD_INDIFFERENT, URL_SAFE_PAD_INDIFFERENT};

/// The length of an Ed25519 signature in unpadded base64, which is its shortest usual form.
pub const SIGNATURE_CHARS: usize = 86;

/// Whether any byte passes the test. It has no early exit, so the compiler tests many at once.
pub fn any_byte(text: &str, test: impl Fn(u8) -> bool) -> bool {
    text.bytes().fold(false, |found, byte| found | test(byte))
}

fn has_uppercase(text: &str) -> bool {
    any_byte(text, |byte| byte.is_ascii_uppercase())
}

/// The bytes in hex that has no uppercase digit.
pub fn lowercase_hex(text: &str) -> Option<Vec<u8>> {
    // The library would take a `0x` before the digits.
    if has_uppercase(text) || text.starts_with("0x") {
        return None;
    }
    const_hex::decode(text).ok()
}

/// Exactly `N` bytes in lowercase hex.
pub fn fixed_hex<const N: usize>(text: &str) -> Option<[u8; N]> {
    if text.len() != 2 * N || has_uppercase(text) {
        return None;
    }
    const_hex::decode_to_array(text).ok()
}

/// Exactly `N` bytes in this kind of base64.
pub fn fixed_base64<const N: usize>(kind: &impl Engine, text: &str) -> Option<[u8; N]> {
    let mut bytes = [0; N];
    let length = kind.decode_slice(text, &mut bytes).ok()?;
    (length == N).then_some(bytes)
}

/// Base64 in either alphabet, padded or not.
pub fn any_base64(text: &str) -> Option<Vec<u8>> {
    let standard = STANDARD_PAD_INDIFFERENT.decode(text);
    standard
        .or_else(|_| URL_SAFE_PAD_INDIFFERENT.decode(text))
        .ok()
}

/// Base58 of a key or a signature. Longer text is refused, since decoding takes quadratic time.
pub fn base58(text: &str) -> Option<Vec<u8>> {
    const MAX_DIGITS: usize = 256;
    if text.len() > MAX_DIGITS {
        return None;
    }
    bs58::decode(text).into_vec().ok()
}
