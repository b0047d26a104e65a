//! Writes, digests and edits JSON values.
//!
//! A `Value` prints its members in alphabetical order, as no issuer does. serde_json's
//! `preserve_order` would change that, but also in the program under test. So [`compact`] and
//! [`pretty`] take the order from a table.

use serde::{Serialize, Serializer};
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

/// The members of each kind of object, in the order in which its issuer writes them.
#[rustfmt::skip]
const LAYOUTS: &[&[&str]] = &[
    // Continuity
    &["schema_id", "action_ref", "evaluator_id", "evaluation_state", "policy_ref", "evaluated_at",
      "reason_code", "signature"],
    &["schema_id", "action_ref", "executor_id", "outcome_state", "recorded_at", "reason",
      "signature"],
    &["schema_id", "version", "published_at", "publisher", "bindings", "signature"],
    &["alg", "key_id", "public_key", "signature"],
    // Committed actions and fixtures
    &["record_type", "request_body", "action_request_commitment", "action_commitment",
      "action_ref", "submitted_output", "acceptance_spec"],
    &["schema_id", "method", "target", "content_type", "body_digest"],
    &["schema_id", "agent_id", "action_type", "request_digest"],
    &["scheme", "host", "path"],
    &["order", "invoice", "supplier", "amount", "ds_conditional_release"],
    &["evaluator_type", "checks"],
    &["kind", "inputs", "expected"],
    &["type", "report"],
    &["title", "rows"],
    &["note", "description", "committed_action_material", "submitted_output", "request",
      "expected_http_status", "continuity_evaluation_receipt", "verification"],
    // EZA
    &["format", "algorithm", "payload_hex", "signature_hex"],
    &["kind", "release_manifest_sha256", "authority_domain", "result"],
    &["record", "returned_result", "handle"],
    &["release_manifest_sha256", "request_id", "decision", "execution_status", "reason_code",
      "blocking_reason_code", "actor_id", "delegate_id", "lineage"],
    // SAR and key lists
    &["task_id_hash", "verdict", "confidence", "reason_code", "ts", "verifier_kid", "counterparty",
      "receipt_id", "sig"],
    &["receipt_profile", "receipt_version", "sig_alg", "verdict", "reason_code", "properties",
      "verification_basis", "verifier_kid", "ts", "counterparty", "receipt_id", "sig"],
    &["kid", "kty", "crv", "x", "use", "status", "not_before"],
    // Standards
    &["payloadType", "payload", "signatures"],
    &["_type", "subject", "predicateType", "predicate"],
    &["iss", "sub", "iat"],
    &["@context", "type", "issuer", "validFrom", "credentialSubject", "proof"],
    &["type", "cryptosuite", "created", "verificationMethod", "proofPurpose", "@context",
      "proofValue"],
    // Payouts
    &["type", "invoice", "amount", "status", "paid_at", "previous", "signature"],
];

/// The value on one line, with no spaces.
pub fn compact(value: &Value) -> String {
    serde_json::to_string(&InOrder(value)).unwrap()
}

/// The value as a file: indented by two, with a last newline.
pub fn pretty(value: &Value) -> String {
    serde_json::to_string_pretty(&InOrder(value)).unwrap() + "\n"
}

/// The values as JSON Lines.
pub fn lines<'a>(values: impl IntoIterator<Item = &'a Value>) -> String {
    values
        .into_iter()
        .map(|value| compact(value) + "\n")
        .collect()
}

/// What a test gives as a file's contents: text as it stands, or a value as [`compact`] writes it.
pub trait ToText {
    fn to_text(&self) -> String;
}

impl ToText for Value {
    fn to_text(&self) -> String {
        compact(self)
    }
}

impl ToText for str {
    fn to_text(&self) -> String {
        self.to_owned()
    }
}

impl ToText for String {
    fn to_text(&self) -> String {
        self.clone()
    }
}

impl<T: ToText + ?Sized> ToText for &T {
    fn to_text(&self) -> String {
        T::to_text(self)
    }
}

/// The value in the form of RFC 8785.
pub fn canonical(value: &Value) -> String {
    serde_json_canonicalizer::to_string(value).unwrap()
}

/// The canonical form of an object of plain strings, with the spaces that Python adds by default.
pub fn spaced(value: &Value) -> String {
    canonical(value)
        .replace(r#"",""#, r#"", ""#)
        .replace(r#"":""#, r#"": ""#)
}

/// The SHA-256 of the bytes, in hex.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// `sha256:` and the SHA-256 of the value's canonical form.
pub fn digest(value: &Value) -> String {
    format!("sha256:{}", sha256(canonical(value)))
}

/// A copy with the member or element at `pointer` set.
pub fn with(value: &Value, pointer: &str, new: impl Into<Value>) -> Value {
    let (parent, name) = pointer.rsplit_once('/').unwrap();
    let mut copy = value.clone();
    match copy.pointer_mut(parent).unwrap() {
        Value::Array(elements) => elements[name.parse::<usize>().unwrap()] = new.into(),
        object => object[name] = new.into(),
    }
    copy
}

/// A copy without the member at `pointer`.
pub fn without(value: &Value, pointer: &str) -> Value {
    let (parent, name) = pointer.rsplit_once('/').unwrap();
    let mut copy = value.clone();
    let object = copy.pointer_mut(parent).unwrap().as_object_mut().unwrap();
    object.remove(name).unwrap();
    copy
}

struct InOrder<'a>(&'a Value);

impl Serialize for InOrder<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Array(elements) => serializer.collect_seq(elements.iter().map(InOrder)),
            Value::Object(object) => {
                let members = members_in_order(object).into_iter();
                serializer.collect_map(members.map(|(name, value)| (name, InOrder(value))))
            }
            scalar => scalar.serialize(serializer),
        }
    }
}

/// The members that the closest layout knows, in its order, and then the rest alphabetically.
fn members_in_order(object: &Map<String, Value>) -> Vec<(&String, &Value)> {
    let known = |layout: &[&str]| {
        layout
            .iter()
            .filter(|name| object.contains_key(**name))
            .count()
    };
    let closest = LAYOUTS.iter().max_by_key(|layout| known(layout)).unwrap();
    // One name in common is a coincidence, and not a layout.
    let layout = if known(closest) > 1 { *closest } else { &[] };
    let mut members: Vec<_> = object.iter().collect();
    members.sort_by_key(|(name, _)| {
        let position = layout.iter().position(|known| known == name);
        position.unwrap_or(layout.len())
    });
    members
}
