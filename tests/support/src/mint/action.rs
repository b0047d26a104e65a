//! Committed actions: the material from which a Continuity evaluation is replayed.

use serde_json::{Value, json};

use super::{Key, canonical, digest, with};

/// A body that commits to these acceptance checks.
pub fn body(order: &str, checks: Value) -> Value {
    let spec = json!({"evaluator_type": "deterministic", "checks": checks});
    json!({"order": order, "ds_conditional_release": {"acceptance_spec": spec}})
}

/// Whether a fixture carries a receipt for the core that it expects.
#[derive(Clone, Copy)]
pub enum Signing {
    Signed,
    Unsigned,
}

/// A committed action.
pub struct Action {
    pub action_ref: String,
    /// The body, the request and the commitment, under the issuer's names.
    pub material: Value,
}

impl Action {
    pub fn new(body: &Value) -> Self {
        Self::with_body_digest(body, &digest(body))
    }

    pub fn with_body_digest(body: &Value, body_digest: &str) -> Self {
        let request = json!({
            "schema_id": "ds.action_request.v0.1",
            "method": "POST",
            "target": {"scheme": "https", "host": "reports.example", "path": "/deliver"},
            "content_type": "application/json",
            "body_digest": body_digest,
        });
        let commitment = json!({
            "schema_id": "ds.action_commitment.v0.1",
            "agent_id": "agent:test:buyer",
            "action_type": "ds.report_delivery",
            "request_digest": digest(&request),
        });
        let material = json!({
            "request_body": body,
            "action_request_commitment": request,
            "action_commitment": commitment,
        });
        Self {
            action_ref: digest(&commitment),
            material,
        }
    }

    /// The lines that the issuer's two ledgers would hold.
    pub fn ledger(&self, output: &Value) -> [Value; 2] {
        [
            with(&self.material, "/action_ref", &*self.action_ref),
            json!({"action_ref": self.action_ref, "submitted_output": output}),
        ]
    }

    /// A fixture that expects `core`.
    pub fn fixture(&self, core: &Value, output: &Value, signing: Signing) -> Value {
        let key = Key::named("evaluator");
        let receipt = match signing {
            Signing::Signed => key.record(core),
            Signing::Unsigned => Value::Null,
        };
        json!({
            "committed_action_material": self.material,
            "submitted_output": output,
            "continuity_evaluation_receipt": receipt,
            "verification": {
                "expected_signed_core_canonical_json": canonical(core),
                "public_key_resolution": {"agent_key_binding_public_key_spki_b64": key.spki()},
            },
        })
    }

    /// A fixture in which the caller tries to replace the committed spec.
    pub fn refused_invocation(&self) -> Value {
        json!({
            "committed_action_material": self.material,
            "request": {
                "action_ref": self.action_ref,
                "submitted_output": {},
                "acceptance_spec": {"checks": []},
            },
            "expected_http_status": 422,
            "continuity_evaluation_receipt": null,
        })
    }
}

/// A body that asks for a CSV report of at least 1000 rows.
pub fn report_order(order: &str) -> Value {
    let checks = json!([
        {"kind": "field_present", "inputs": {"output_path": "$.report"}},
        {
            "kind": "numeric_threshold",
            "inputs": {"output_path": "$.report.rows"},
            "expected": {"op": ">=", "value": 1000},
        },
        {
            "kind": "content_type_equals",
            "inputs": {"output_path": "$.type"},
            "expected": "text/csv",
        },
    ]);
    body(order, checks)
}

pub fn report_output(rows: u32) -> Value {
    json!({"type": "text/csv", "report": {"title": "Q3 deliveries", "rows": rows}})
}
