//! Settlement Attestation Receipts.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{Key, canonical, digest, sha256, with};

pub const WITNESS: &str = "test-witness-1";
pub const CANDIDATE_PROFILE: &str = "settlement-witness-verified-v0.2";

impl Key {
    /// A SAR for `core`, whose signature is over `message`.
    pub fn sar_over(&self, core: &Value, message: &[u8]) -> Value {
        let signature = BASE64_URL_SAFE_NO_PAD.encode(self.sign(message));
        let receipt = with(core, "/receipt_id", digest(core));
        with(&receipt, "/sig", format!("base64url:{signature}"))
    }

    pub fn sar(&self, core: &Value) -> Value {
        self.sar_over(core, &Sha256::digest(canonical(core)))
    }
}

/// The core of a version 0.1 receipt.
pub fn sar_core(task: &str) -> Value {
    json!({
        "task_id_hash": format!("sha256:{}", sha256(task)),
        "verdict": "PASS",
        "confidence": 0.95,
        "reason_code": "SPEC_MATCH",
        "ts": "2026-08-14T09:32:00Z",
        "verifier_kid": WITNESS,
    })
}

/// The core of a `0.2-candidate` receipt. It is signed like any other, by [`Key::sar`].
pub fn sar_candidate_core(request: &str, verdict: &str) -> Value {
    let (satisfied, reason) = match verdict {
        "PASS" => ("pass", "CONDITION_SATISFIED"),
        "FAIL" => ("fail", "CONDITION_NOT_SATISFIED"),
        _ => ("unknown", "CONDITION_NOT_EVALUABLE"),
    };
    json!({
        "receipt_profile": CANDIDATE_PROFILE,
        "receipt_version": "0.2-candidate",
        "sig_alg": "Ed25519",
        "verdict": verdict,
        "reason_code": reason,
        "properties": {
            "declared_condition_satisfied": satisfied,
            "evidence_digest_binding": "pass",
            "runtime_execution_established": "unknown",
            "payment_finality_established": "unknown",
            "legal_finality_established": "unknown",
        },
        "verification_basis": {
            "evaluator_id": "agent:test:witness",
            "evaluator_version": "1.0",
            "evaluation_profile": "test.acceptance.v1",
            "policy_ref": "test.policy.v1",
            "condition_digest": digest(&json!({"condition": request})),
            "evidence_profile": "test.output.v1",
            "evidence_digest": digest(&json!({"evidence": request})),
            "request_id": request,
            "evaluated_at": "2026-08-14T09:32:00Z",
        },
        "verifier_kid": WITNESS,
        "ts": "2026-08-14T09:32:00Z",
    })
}
