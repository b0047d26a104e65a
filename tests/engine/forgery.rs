//! What must hold of every format, whatever is done to its receipts.

use counterfoil::{Context, Digest, Recipe, Report, Status};
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};
use support::mint::*;

use crate::common::*;
use crate::generate::{any_json, config};

/// A way of signing, with a claim that it would be used for.
struct Sample {
    claim: Value,
    sign: fn(&Key, &Value) -> Value,
}

/// Wherever a format has a place for the signer's key, it is put there.
fn samples(key: &Key) -> Vec<Sample> {
    fn header(key: &Key) -> Value {
        json!({"alg": "EdDSA", "jwk": key.list_entry("a")})
    }
    let sample = |claim, sign| Sample { claim, sign };
    vec![
        sample(eza_read(), Key::eza),
        sample(passing(), Key::record),
        sample(outcome(&action_ref(1), "BLOCKED"), Key::record),
        sample(key.bindings(1, &[(EVALUATOR, key)]), Key::record),
        sample(
            passing(),
            |key, claim| json!({"continuity_evaluation_receipt": key.record(claim)}),
        ),
        sample(sar_core("task"), Key::sar),
        sample(sar_core("task"), |key, claim| {
            with(&key.sar(claim), "/sar_version", "0.2")
        }),
        sample(sar_candidate_core("request", "PASS"), Key::sar),
        sample(token_claims("INV-1"), |key, claim| {
            key.jws(&header(key), compact(claim).as_bytes()).into()
        }),
        sample(token_claims("INV-1"), |key, claim| {
            key.jws_flattened(&header(key), compact(claim).as_bytes())
        }),
        sample(statement("app.tar"), |key, claim| {
            key.dsse(&key.did(), IN_TOTO, compact(claim).as_bytes())
        }),
        sample(supplier_credential("Acme"), Key::credential),
        sample(payout_chain(1).remove(0), Key::payout),
    ]
}

fn signer() -> Key {
    Key::named("signer")
}

/// It has all that the samples need but for keys.
fn equipped(mut context: Context) -> Context {
    context.release = Some(Digest::of(MANIFEST.as_bytes()));
    context.recipes = vec![Recipe::parse(PAYOUT_RECIPE.as_bytes()).unwrap()];
    context
}

fn claim_of(report: &Report) -> Option<Value> {
    Some(serde_json::from_str(report.claim()?.text()).unwrap())
}

#[test]
fn every_format_has_a_sample_that_gives_its_claim_back() {
    let context = equipped(alone(&signer()));
    let mut formats = Vec::new();
    for Sample { claim, sign } in samples(&signer()) {
        let report = report(sign(&signer(), &claim), &context);
        assert_eq!(claim_of(&report), Some(claim), "{}", problems(&report));
        formats.push(report.format());
    }
    for format in counterfoil::formats() {
        assert!(formats.contains(&format), "add a sample of {}", format.name);
    }
}

#[test]
fn no_changed_byte_verifies_as_another_claim() {
    let context = equipped(alone(&signer()));
    for Sample { claim, sign } in samples(&signer()) {
        let original = compact(&sign(&signer(), &claim)).into_bytes();
        for at in 0..original.len() {
            let mut bytes = original.clone();
            // The lowest bit mostly turns a digit or a letter into another, which gets furthest.
            bytes[at] ^= 1;
            for report in counterfoil::verify(&bytes, &context) {
                assert!(
                    claim_of(&report).is_none_or(|found| found == claim),
                    "{}",
                    bytes.escape_ascii()
                );
            }
        }
    }
}

#[test]
fn a_key_inside_a_receipt_is_never_trusted() {
    let stranger = Key::named("stranger");
    for context in [bare(&[]), alone(&signer()), trusting(), witnessing()].map(equipped) {
        for Sample { claim, sign } in samples(&stranger) {
            let wrapped =
                json!({"receipt": sign(&stranger, &claim), "keys": [stranger.list_entry(WITNESS)]});
            let report = report(wrapped, &context);
            assert_ne!(report.status(), Status::Verified, "{claim}");
            assert!(!report.is_authentic(), "{claim}");
        }
    }
}

#[test]
fn a_signature_that_only_a_lenient_verifier_accepts_is_rejected() {
    let context = equipped(alone(&signer()));
    let lax = signer().in_manner(Manner::SmallOrderNonce);
    for Sample { claim, sign } in samples(&signer()) {
        let report = report(sign(&lax, &claim), &context);
        assert!(!report.is_authentic(), "{claim}");
        // Under a bare key, a SAR with the right id looks like one of another signer.
        let is_sar = claim.get("verifier_kid").is_some();
        let expected = if is_sar {
            "blocked signature.key"
        } else {
            "fail signature.valid"
        };
        assert_eq!(problems(&report), expected, "{claim}");
    }
}

/// A fixture holds an evaluation, and two versions of a SAR sign alike.
fn kind_of(report: &Report) -> &'static str {
    match report.format().name {
        "fixture" => "evaluation",
        "SAR 0.2" => "SAR",
        name => name,
    }
}

#[test]
fn one_formats_signature_does_not_verify_as_anothers() {
    let context = equipped(alone(&signer()));
    let samples = samples(&signer());
    for Sample { claim, sign } in &samples {
        let genuine = report(sign(&signer(), claim), &context);
        let signature = signer().sign(&genuine.signed_bytes().unwrap());
        let thief = signer().in_manner(Manner::Replaying(signature));
        assert!(report(sign(&thief, claim), &context).is_authentic());
        for other in &samples {
            for report in reports(compact(&(other.sign)(&thief, claim)), &context) {
                let is_the_same_kind = kind_of(&report) == kind_of(&genuine);
                assert!(
                    !report.is_authentic() || is_the_same_kind,
                    "{claim} as {}",
                    report.format().name
                );
            }
        }
    }
}

fn objects(value: &Value, pointer: String, found: &mut Vec<String>) {
    if let Some(elements) = value.as_array() {
        for (index, element) in elements.iter().enumerate() {
            objects(element, format!("{pointer}/{index}"), found);
        }
    }
    if let Some(members) = value.as_object() {
        for (name, member) in members {
            objects(member, format!("{pointer}/{name}"), found);
        }
        found.push(pointer);
    }
}

proptest! {
    #![proptest_config(config(20))]

    /// Where the signature covers the member, the receipt does not verify. Where it does not, the
    /// claim stays as it was.
    #[test]
    fn a_member_set_anywhere_never_alters_the_claim(name: Index, value in any_json()) {
        let context = equipped(alone(&signer()));
        let mut still_verified = 0;
        for Sample { claim, sign } in samples(&signer()) {
            let receipt = sign(&signer(), &claim);
            let names: Vec<_> = claim.as_object().unwrap().keys().collect();
            let mut places = Vec::new();
            objects(&receipt, String::new(), &mut places);
            for place in places {
                for name in [name.get(&names), "counterparty", "header", "note"] {
                    let changed = with(&receipt, &format!("{place}/{name}"), value.clone());
                    let found = claim_of(&reports(compact(&changed), &context)[0]);
                    prop_assert!(found.as_ref().is_none_or(|found| *found == claim), "{changed}");
                    still_verified += usize::from(found.is_some());
                }
            }
        }
        prop_assert!(still_verified > 0);
    }
}
