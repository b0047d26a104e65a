//! EZA evidence receipts.

use serde_json::{Value, json};

use super::{Key, compact, sha256, with};

pub const EZA_PREFIX: &[u8] = b"EZA-001/evidence-receipt/v1\0";
pub const MANIFEST: &str =
    "{\n  \"release\": \"sample 1.4.0\",\n  \"note\": \"made up for counterfoil's samples\"\n}\n";

impl Key {
    /// An EZA receipt for `payload`, whose signature is over `message`.
    pub fn eza_over(&self, payload: &[u8], message: &[u8]) -> Value {
        json!({
            "format": "EZA-EVIDENCE-RECEIPT/1",
            "algorithm": "Ed25519",
            "payload_hex": hex::encode(payload),
            "signature_hex": hex::encode(self.sign(message)),
        })
    }

    pub fn eza_bytes(&self, payload: &[u8]) -> Value {
        self.eza_over(payload, &[EZA_PREFIX, payload].concat())
    }

    pub fn eza(&self, payload: &Value) -> Value {
        self.eza_bytes(compact(payload).as_bytes())
    }
}

/// The payload of a successful read.
pub fn eza_read() -> Value {
    json!({
        "kind": "EZA-EVIDENCE-CLAIM",
        "release_manifest_sha256": sha256(MANIFEST),
        "authority_domain": "reports.example",
        "result": {
            "record": {
                "release_manifest_sha256": sha256(MANIFEST),
                "request_id": "req-2041",
                "decision": "EXECUTE",
                "execution_status": "EXECUTED",
                "reason_code": "AUTHORIZED",
                "blocking_reason_code": null,
                "actor_id": "agent.reader",
                "delegate_id": "agent.reader",
                "lineage": ["grant-17", "grant-42"],
            },
            "returned_result": "Q3 report: 1280 rows",
            "handle": null,
        },
    })
}

/// The payload of an action that was not executed.
pub fn eza_refusal(decision: &str, reason: &str, blocking: &str) -> Value {
    let mut payload = with(&eza_read(), "/result/returned_result", Value::Null);
    let changes = [
        ("decision", decision),
        ("execution_status", "NOT_EXECUTED"),
        ("reason_code", reason),
        ("blocking_reason_code", blocking),
    ];
    for (name, word) in changes {
        payload["result"]["record"][name] = word.into();
    }
    payload
}
