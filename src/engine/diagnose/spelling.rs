//! Reads a signature in any encoding that people use for one.

use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use base64::{Engine, alphabet};

use crate::engine::encoding;
use crate::engine::trust::Signature;

const SIGNATURE_BYTES: usize = 64;

/// The signature, and words for how it is written, such as `padded base64url`.
pub fn read(spelling: &str) -> Option<(Signature, String)> {
    let unlabelled = spelling.rsplit(':').next()?;
    let inside_quotes = unlabelled
        .strip_prefix("b'")
        .and_then(|rest| rest.strip_suffix('\''));
    let written = inside_quotes.unwrap_or(unlabelled);
    let digits: String = written.split_whitespace().collect();

    let mut readings = readings(&digits);
    readings.retain(|(_, bytes)| bytes.len() >= SIGNATURE_BYTES);
    let (name, bytes) = readings.into_iter().min_by_key(|(_, bytes)| bytes.len())?;
    let signature = Signature::from_slice(&bytes[..SIGNATURE_BYTES])?;
    let oddities = [
        (unlabelled != spelling, ", after a label"),
        (inside_quotes.is_some(), ", inside Python's b'...'"),
        (digits != written, ", with white space in it"),
        (
            bytes.len() > SIGNATURE_BYTES,
            ", with more bytes after it, as NaCl's sign() gives",
        ),
    ];
    let oddities = oddities.into_iter().filter(|(applies, _)| *applies);
    Some((
        signature,
        oddities.fold(name.to_owned(), |words, (_, more)| words + more),
    ))
}

/// What the digits mean in each encoding that has them.
fn readings(digits: &str) -> Vec<(&'static str, Vec<u8>)> {
    let config = GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true);
    let base64 = |alphabet| GeneralPurpose::new(alphabet, config).decode(digits).ok();
    let [standard, url_safe] = if digits.ends_with('=') {
        ["padded standard base64", "padded base64url"]
    } else {
        ["unpadded standard base64", "unpadded base64url"]
    };
    let hex = if digits.contains(char::is_uppercase) {
        "uppercase hex"
    } else {
        "hex"
    };
    let readings = [
        (hex, const_hex::decode(digits).ok()),
        (standard, base64(&alphabet::STANDARD)),
        (url_safe, base64(&alphabet::URL_SAFE)),
        ("base58", encoding::base58(digits)),
    ];
    let read = readings
        .into_iter()
        .filter_map(|(name, bytes)| Some((name, bytes?)));
    read.collect()
}
