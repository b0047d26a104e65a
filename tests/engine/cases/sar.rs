use counterfoil::Context;
use serde_json::{Value, json};
use support::mint::*;

use super::Table;
use crate::common::*;

pub fn fill(table: &mut Table) {
    classic(table);
    listed(table);
    candidate(table);
}

fn classic(table: &mut Table) {
    let (key, core) = (Key::named("witness"), sar_core("task"));
    let good = key.sar(&core);
    let with_party = key.sar(&with(&core, "/counterparty", "0xAb"));
    let portable = with(
        &with(&good, "/receipt_version", "0.1"),
        "/sig_alg",
        "Ed25519",
    );
    let edited = with(&good, "/verdict", "FAIL");
    let mut add =
        |name, receipt: Value, problems| table.add(name, receipt, &witnessing(), problems);

    add("a SAR", with(&good, "/sar_version", "0.1"), "");
    add(
        "a padded signature",
        with(
            &good,
            "/sig",
            format!("{}==", good["sig"].as_str().unwrap()),
        ),
        "",
    );
    add(
        "a counterparty, trimmed",
        with(
            &with(&with_party, "/counterparty", " 0xAb "),
            "/receipt_version",
            "0.1",
        ),
        "",
    );
    add(
        "a blank counterparty",
        with(&good, "/counterparty", " "),
        "warn envelope.unsigned",
    );
    add(
        "a portable counterparty",
        with(&portable, "/counterparty", "0xAb"),
        "warn envelope.unsigned",
    );
    add(
        "another counterparty",
        with(&with_party, "/counterparty", "0xEe"),
        "fail signature.valid, fail signature.receipt_id",
    );
    add("version 0.2", with(&good, "/sar_version", "0.2"), "");
    add(
        "a later version",
        with(&good, "/sar_version", "0.3"),
        "blocked envelope.format",
    );
    add(
        "no kid",
        without(&good, "/verifier_kid"),
        "blocked envelope.format",
    );
    add(
        "another algorithm",
        with(&good, "/sig_alg", "RS256"),
        "fail envelope.algorithm",
    );
    add(
        "no signature",
        without(&good, "/sig"),
        "fail envelope.signature_encoding",
    );
    add(
        "another id",
        with(&good, "/receipt_id", action_ref(1)),
        "fail signature.receipt_id",
    );
    add(
        "an impostor",
        Key::named("stranger").sar(&core),
        "fail signature.valid",
    );
    add(
        "an unknown kid",
        key.sar(&with(&core, "/verifier_kid", "other")),
        "blocked signature.key",
    );
    add(
        "confidence as text",
        key.sar(&with(&core, "/confidence", "high")),
        "fail payload.members",
    );
    add(
        "a number for a verdict",
        key.sar(&with(&core, "/verdict", 1)),
        "fail payload.members",
    );
    add(
        "an unknown verdict",
        key.sar(&with(&core, "/verdict", "MAYBE")),
        "fail payload.state",
    );
    add(
        "no time",
        key.sar(&with(&core, "/ts", "today")),
        "fail payload.timestamp",
    );
    table.add("a bare key", &good, &bare(&["witness"]), "");
    table.add(
        "an unrelated bare key",
        &good,
        &bare(&["stranger"]),
        "blocked signature.key",
    );
    table.add(
        "edited, under a bare key",
        &edited,
        &bare(&["witness"]),
        "fail signature.valid, fail signature.receipt_id",
    );
    table.add(
        "edited, with no key",
        &edited,
        &bare(&[]),
        "fail signature.receipt_id, blocked signature.key",
    );
}

fn listed(table: &mut Table) {
    let key = Key::named("witness");
    let good = key.sar(&sar_core("task"));
    let entry = key.list_entry(WITNESS);
    let rsa = json!({"kid": "old", "kty": "RSA", "n": "AQAB", "e": "AQAB"});
    let mut add = |name, entries: &[Value], problems| {
        table.add(name, &good, &listing(Context::default(), entries), problems)
    };
    add(
        "a reserved key",
        &[with(&entry, "/status", "reserved")],
        "fail signature.key_status",
    );
    add(
        "an evaluator's key",
        &[with(
            &entry,
            "/use",
            "continuity_evaluation_receipt_signing",
        )],
        "fail signature.key_use",
    );
    add(
        "odd entries beside its own",
        &[rsa.clone(), json!(7), entry],
        "",
    );
    add(
        "its own entry is unusable",
        &[with(&rsa, "/kid", WITNESS)],
        "blocked signature.key",
    );
}

fn candidate(table: &mut Table) {
    let key = Key::named("witness");
    let core = sar_candidate_core("request", "PASS");
    let good = key.sar(&core);
    let bound_profile = format!("{CANDIDATE_PROFILE}-counterparty-bound");
    let unbound = with(&core, "/receipt_profile", &*bound_profile);
    let bound = key.sar(&with(&unbound, "/counterparty", "0xAb"));
    let entry = with(
        &key.list_entry(WITNESS),
        "/profiles",
        json!([CANDIDATE_PROFILE, bound_profile]),
    );
    let context = listing(Context::default(), &[entry]);
    let signed = |pointer, value: Value| key.sar(&with(&core, pointer, value));
    let padded = format!("{}==", good["sig"].as_str().unwrap());
    table.add(
        "a key with no profiles",
        &good,
        &witnessing(),
        "fail signature.key_use",
    );

    let mut add = |name, receipt: Value, problems| table.add(name, receipt, &context, problems);
    add("a candidate", good.clone(), "");
    add(
        "a failed candidate",
        key.sar(&sar_candidate_core("request", "FAIL")),
        "",
    );
    add("a bound counterparty", bound.clone(), "");
    add(
        "a bound counterparty is not trimmed",
        with(&bound, "/counterparty", " 0xAb"),
        "fail signature.valid, fail signature.receipt_id",
    );
    add(
        "a bound profile and no counterparty",
        key.sar(&unbound),
        "fail payload.members",
    );
    add(
        "an unbound counterparty",
        with(&good, "/counterparty", "0xAb"),
        "warn envelope.unsigned",
    );
    add(
        "a padded candidate",
        with(&good, "/sig", padded),
        "fail envelope.signature_encoding",
    );
    add(
        "another profile",
        signed("/receipt_profile", json!("witness-v9")),
        "blocked envelope.format",
    );
    add(
        "a blank reason",
        signed("/reason_code", json!(" ")),
        "fail payload.members",
    );
    add(
        "a fraction",
        signed("/verification_basis/weight", json!(0.5)),
        "fail payload.members",
    );
    add(
        "a verdict against its property",
        signed("/verdict", json!("FAIL")),
        "fail payload.properties",
    );
    add(
        "an unknown property value",
        signed("/properties/other", json!("maybe")),
        "fail payload.properties",
    );
    add(
        "a missing property",
        key.sar(&without(&core, "/properties/legal_finality_established")),
        "fail payload.properties",
    );
    add(
        "a basis with no digest",
        signed("/verification_basis/evidence_digest", json!("abc")),
        "fail payload.basis",
    );
}
