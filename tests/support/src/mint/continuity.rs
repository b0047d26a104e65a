//! Continuity records: evaluations, outcomes and key bindings.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::{Key, canonical, sha256, with};

pub const EVALUATOR: &str = "agent:test:evaluator";
pub const EXECUTOR: &str = "agent:test:executor";
pub const PUBLISHER: &str = "publisher:defaultsettlement";
pub const POLICY: &str = "policy:default-settlement/sar-402-deterministic-conditional-release-v1";

impl Key {
    /// A Continuity record for `core`, whose signature is over `message`.
    pub fn record_over(&self, core: &Value, message: &[u8]) -> Value {
        let signer = ["/evaluator_id", "/executor_id", "/publisher/id"]
            .iter()
            .find_map(|pointer| core.pointer(pointer));
        let block = json!({
            "alg": "ed25519",
            "key_id": signer,
            "public_key": self.spki(),
            "signature": BASE64_STANDARD.encode(self.sign(message)),
        });
        with(core, "/signature", block)
    }

    pub fn record(&self, core: &Value) -> Value {
        self.record_over(core, canonical(core).as_bytes())
    }

    /// The core of an assertion that this key is to sign.
    pub fn bindings(&self, version: u32, bound: &[(&str, &Key)]) -> Value {
        let bindings = bound
            .iter()
            .map(|(identity, key)| {
json!({"agent_id": identity, "key_alg": "ed25519", "public_key": key.spki()})
});
        json!({
            "schema_id": "ds.agent_key_binding_assertion.v0.1",
            "version": version,
            "published_at": "2026-07-01T00:00:00Z",
            "publisher": {"id": PUBLISHER, "publication_key_fingerprint": self.fingerprint()},
            "bindings": bindings.collect::<Vec<_>>(),
        })
    }
}

pub fn evaluation(action_ref: &str, state: &str) -> Value {
    json!({
        "schema_id": "ds.continuity_evaluation.v0.1",
        "action_ref": action_ref,
        "evaluator_id": EVALUATOR,
        "evaluation_state": state,
        "policy_ref": POLICY,
        "evaluated_at": "2026-08-14T09:30:00Z",
    })
}

pub fn outcome(action_ref: &str, state: &str) -> Value {
    json!({
        "schema_id": "ds.execution_outcome.v0.1",
        "action_ref": action_ref,
        "executor_id": EXECUTOR,
        "outcome_state": state,
        "recorded_at": "2026-08-14T09:31:00Z",
    })
}

/// An `action_ref` for which there is no material.
pub fn action_ref(name: impl ToString) -> String {
    format!("sha256:{}", sha256(name.to_string()))
}
