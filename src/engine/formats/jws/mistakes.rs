//! What signers mistake for a JWS's signing input.

use base64::Engine;
use base64::prelude::{BASE64_URL_SAFE, BASE64_URL_SAFE_NO_PAD};

use crate::engine::report::{Blame, DifferenceKind, Mistake};

static OTHER_SIGNING_INPUT: DifferenceKind = DifferenceKind {
    id: "other_signing_input",
    title: "The signer built the signing input wrongly",
    blame: Blame::Signer,
};

pub static MISTAKES: [Mistake; 4] = [
    Mistake {
        kind: &OTHER_SIGNING_INPUT,
        what: "the payload's JSON alone, without the header",
        message: |payload, _| payload.to_vec(),
    },
    Mistake {
        kind: &OTHER_SIGNING_INPUT,
        what: "the token's second part alone, without the header",
        message: |payload, _| BASE64_URL_SAFE_NO_PAD.encode(payload).into_bytes(),
    },
    Mistake {
        kind: &OTHER_SIGNING_INPUT,
        what: "the header and the payload before they were put into base64url",
        message: |_, input| with_parts(input, |part| part),
    },
    Mistake {
        kind: &OTHER_SIGNING_INPUT,
        what: "the header and the payload with their base64 padding",
        message: |_, input| with_parts(input, |part| BASE64_URL_SAFE.encode(part).into_bytes()),
    },
];

/// The signing input, with each part decoded and then written in another way.
fn with_parts(input: &[u8], write: fn(Vec<u8>) -> Vec<u8>) -> Vec<u8> {
    let parts = input.split(|&byte| byte == b'.');
    let decoded = parts.map(|part| BASE64_URL_SAFE_NO_PAD.decode(part).unwrap_or_default());
    decoded.map(write).collect::<Vec<_>>().join(&b'.')
}
