//! Each shipped recipe, against a receipt whose signed text is spelled out here.

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use counterfoil::Recipe;
use sha2::{Digest, Sha256};

use super::{signer, using};
use crate::common::{bare, report, tree};

fn in_hex(text: &str) -> String {
    hex::encode(signer().sign(text.as_bytes()))
}

fn over_digest(text: &str) -> String {
    hex::encode(signer().sign(&Sha256::digest(text)))
}

fn in_base64(text: &str) -> String {
    BASE64_STANDARD.encode(signer().sign(text.as_bytes()))
}

fn in_base64url(text: &str) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(signer().sign(text.as_bytes()))
}

/// A recipe's name, a receipt with `SIG` for its signature, the signed text, and its signer.
type Case = (&'static str, &'static str, &'static str, fn(&str) -> String);

const CASES: [Case; 9] = [
    (
        "acta",
        r#"{"payload":{"n":7,"decision":"allow"},"signature":{"alg":"EdDSA","sig":"SIG"}}"#,
        r#"{"decision":"allow","n":7}"#,
        in_hex,
    ),
    (
        "acta-v2",
        r#"{"v":2,"algorithm":"ed25519","n":7,"signature":"SIG"}"#,
        r#"{"algorithm":"ed25519","n":7,"v":2}"#,
        in_hex,
    ),
    (
        "aerf",
        r#"{"type":"notarised_evidence","n":7,"x":1.0,"signature":"SIG","timestamp":{}}"#,
        r#"{"n":7,"type":"notarised_evidence","x":1.0}"#,
        in_hex,
    ),
    (
        "agent-passport",
        r#"{"claim_type":"aps:action:v1","n":7,"signature":"SIG"}"#,
        r#"{"claim_type":"aps:action:v1","n":7,"signature":""}"#,
        in_hex,
    ),
    (
        "continuity-receipt",
        r#"{"receipt_type":"continuity_receipt","n":7,"signature":"SIG"}"#,
        r#"{"n":7,"receipt_type":"continuity_receipt"}"#,
        over_digest,
    ),
    (
        "obsigna",
        r#"{"type":["a","AgentReceipt"],"n":7,"proof":{"type":"Ed25519Signature2020","proofValue":"uSIG"}}"#,
        r#"{"n":7,"type":["a","AgentReceipt"]}"#,
        in_base64url,
    ),
    (
        "pipelock",
        r#"{"action_record":{"version":1,"n":7,"a":"<"},"signature":"ed25519:SIG"}"#,
        r#"{"version":1,"n":7,"a":"\u003c"}"#,
        over_digest,
    ),
    (
        "pipelock-v2",
        r#"{"record_type":"evidence_receipt_v2","n":7,"signature":{"algorithm":"ed25519","signature":"ed25519:SIG"}}"#,
        r#"{"n":7,"record_type":"evidence_receipt_v2","signature":{"algorithm":"","key_purpose":"","signature":"","signer_key_id":""}}"#,
        in_hex,
    ),
    (
        "signet",
        r#"{"receipt":{"v":1,"n":7,"id":"a","sig":"ed25519:SIG"},"prev_hash":"b"}"#,
        r#"{"n":7,"v":1}"#,
        in_base64,
    ),
];

#[test]
fn each_verifies_its_layout_and_is_suggested_for_it() {
    assert_eq!(Recipe::shipped().len(), CASES.len());
    for (recipe, (name, receipt, signed, sign)) in Recipe::shipped().iter().zip(CASES) {
        assert_eq!(recipe.name(), name);
        let receipt = receipt.replace("SIG", &sign(signed));
        let context = using(recipe.text());
        let claim = |text: &str| report(text, &context).claim().map(|claim| claim.value());
        assert_eq!(claim(&receipt), Some(tree(signed)), "{name}");
        assert_eq!(
            claim(&receipt.replace(r#""n":7"#, r#""n":8"#)),
            None,
            "{name}"
        );

        let unasked = report(&receipt, &bare(&["signer"]));
        assert!(unasked.claim().is_none());
        let sentence = unasked.sentence(unasked.problems()[0]);
        assert!(sentence.contains(&format!("recipe {name},")), "{sentence}");
    }
}
