//! DSSE envelopes, protocol 1.0.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::{Key, sha256};

pub const IN_TOTO: &str = "application/vnd.in-toto+json";

impl Key {
    pub fn dsse(&self, keyid: &str, payload_type: &str, payload: &[u8]) -> Value {
        dsse(&[(self, keyid)], payload_type, payload)
    }
}

/// An envelope with a signature for each key and its `keyid`.
pub fn dsse(signers: &[(&Key, &str)], payload_type: &str, payload: &[u8]) -> Value {
    let message = dsse_message(payload_type, payload);
    let mut signatures = Vec::new();
    for (key, keyid) in signers {
        let signature = BASE64_STANDARD.encode(key.sign(&message));
        signatures.push(json!({"keyid": keyid, "sig": signature}));
    }
    json!({
        "payloadType": payload_type,
        "payload": BASE64_STANDARD.encode(payload),
        "signatures": signatures,
    })
}

/// The bytes that are signed, which the protocol calls the pre-authentication encoding.
pub fn dsse_message(payload_type: &str, payload: &[u8]) -> Vec<u8> {
    let type_length = payload_type.len();
    let head = format!("DSSEv1 {type_length} {payload_type} {} ", payload.len());
    [head.as_bytes(), payload].concat()
}

/// An in-toto statement that a file passed its tests.
pub fn statement(file: &str) -> Value {
    json!({
        "_type": "https://in-toto.io/Statement/v1",
        "subject": [{"name": file, "digest": {"sha256": sha256(file)}}],
        "predicateType": "https://builds.example/tested/v1",
        "predicate": {"result": "PASSED"},
    })
}
