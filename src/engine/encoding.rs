//! Bytes as receipts write them, in exactly one spelling each.

/// The bytes in hex that has no uppercase digit. It has no branch on the digits, which `hex::decode` mispredicts.
pub fn lowercase_hex(text: &str) -> Option<impl Iterator<Item = u8>> {
    let is_hex = text.bytes().fold(true, |all, digit| {
        all & matches!(digit, b'0'..=b'9' | b'a'..=b'f')
    });
    let (pairs, odd) = text.as_bytes().as_chunks();
    let value = |digit: u8| (digit & 0xf) + 9 * (digit >> 6);
    (is_hex && odd.is_empty()).then(|| {
        pairs
            .iter()
            .map(move |&[high, low]| value(high) * 16 + value(low))
    })
}

/// Exactly `N` bytes in lowercase hex.
pub fn fixed_hex<const N: usize>(text: &str) -> Option<[u8; N]> {
    let mut bytes = [0; N];
    bytes
        .iter_mut()
        .zip(lowercase_hex(text).filter(|_| text.len() == 2 * N)?)
        .for_each(|(slot, byte)| *slot = byte);
    Some(bytes)
}

/// Exactly `N` bytes in this kind of base64.
pub fn fixed_base64<const N: usize>(kind: &impl base64::Engine, text: &str) -> Option<[u8; N]> {
    let mut bytes = [0; N];
    (kind.decode_slice(text, &mut bytes).ok()? == N).then_some(bytes)
}
