use counterfoil::{Context, GivenKey};
use serde_json::{Value, json};
use support::mint::*;

use super::Table;
use crate::common::*;

const PINNED: &str = "agent:defaultverifier:continuity-v1";
const UNNAMED: &str = "blocked signature.identity";
const IMPOSTOR: &str = "fail signature.valid, fail signature.presented_key";

pub fn fill(table: &mut Table) {
    sources(table);
    list(table);
    standing(table);
}

/// Bindings of the evaluator, beside a bare key for a stranger.
fn bound(version: u32) -> Context {
    let (mut context, publisher) = (bare(&["stranger"]), Key::named("publisher"));
    context.trust.add_publisher(
        GivenKey::parse(publisher.fingerprint().as_bytes()).unwrap(),
        "a fingerprint",
    );
    let assertion =
        publisher.record(&publisher.bindings(version, &[(EVALUATOR, &Key::named("evaluator"))]));
    context
        .trust
        .set_bindings(assertion.to_string().as_bytes(), "bindings.json")
        .unwrap();
    context
}

fn sources(table: &mut Table) {
    let (good, stranger) = (evaluated(&passing()), Key::named("stranger"));
    let (forged, edited) = (
        stranger.record(&passing()),
        with(&good, "/evaluation_state", "FAIL"),
    );
    let as_pinned = stranger.record(&with(&passing(), "/evaluator_id", PINNED));
    let pinned_outcome = stranger.record(&with(
        &outcome(&action_ref(1), "PROCEEDED"),
        "/executor_id",
        PINNED,
    ));
    let mut scoped = bound(1);
    scoped
        .trust
        .add_key_for(PINNED, given(&stranger), "mine")
        .unwrap();
    scoped
        .trust
        .add_key_for(EVALUATOR, given(&stranger), "mine")
        .unwrap();

    table.add("no key", &good, &bare(&[]), "blocked signature.key");
    table.add(
        "no key, edited",
        &edited,
        &bare(&[]),
        "fail signature.valid, blocked signature.key",
    );
    table.add("the only key", &good, &bare(&["evaluator"]), "");
    table.add(
        "one of two bare keys",
        &good,
        &bare(&["stranger", "evaluator"]),
        UNNAMED,
    );
    table.add(
        "an executor as its evaluator",
        Key::named("executor").record(&passing()),
        &bare(&["evaluator", "executor"]),
        UNNAMED,
    );
    table.add(
        "a bare key, edited",
        &edited,
        &bare(&["stranger", "evaluator"]),
        "fail signature.valid",
    );
    table.add(
        "an unrelated bare key",
        &good,
        &bare(&["stranger"]),
        "blocked signature.key",
    );
    table.add(
        "unrelated bare keys, edited",
        &edited,
        &bare(&["stranger", "witness"]),
        IMPOSTOR,
    );
    table.add(
        "a trusted key that did not sign",
        with(&good, "/signature/public_key", stranger.spki()),
        &bare(&["stranger", "evaluator"]),
        "fail signature.presented_key, blocked signature.identity",
    );
    table.add("an impostor", &forged, &trusting(), IMPOSTOR);
    table.add("a bound key", &good, &bound(2), "");
    table.add("bindings outrank a bare key", &forged, &bound(2), IMPOSTOR);
    table.add("a scoped key outranks bindings", &forged, &scoped, "");
    table.add("a scoped key outranks the pin", &as_pinned, &scoped, "");
    table.add(
        "the pin outranks a bare key",
        &as_pinned,
        &bound(1),
        IMPOSTOR,
    );
    table.add("version 2 ends the pin", &as_pinned, &bound(2), UNNAMED);
    table.add(
        "the pinned identity signs no outcome",
        &pinned_outcome,
        &bound(1),
        "blocked signature.key",
    );
    table.add(
        "until the pin has ended",
        &pinned_outcome,
        &bound(2),
        UNNAMED,
    );
    table.add(
        "the publisher is no evaluator",
        Key::named("publisher").record(&with(&passing(), "/evaluator_id", "agent:p")),
        &trusting(),
        "blocked signature.key",
    );
    table.add(
        "another publisher",
        stranger.record(&stranger.bindings(1, &[])),
        &bound(2),
        IMPOSTOR,
    );
}

fn list(table: &mut Table) {
    let (good, evaluator) = (evaluated(&passing()), Key::named("evaluator"));
    let entry =
        |kid, name: &str, value: &str| with(&evaluator.list_entry(kid), &format!("/{name}"), value);
    let mut add = |name: &str, entries: &[Value], problems| {
        table.add(name, &good, &listing(trusting(), entries), problems)
    };
    add(
        "not listed",
        &[Key::named("stranger").list_entry("defaultverifier-evaluator-ed25519-1")],
        "warn signature.key_listed",
    );
    for (name, value, problems) in [
        ("use", "sig", ""),
        ("use", "continuity_evaluation_receipt_signing", ""),
        (
            "use",
            "sar_settlement_witness_signing",
            "fail signature.key_use",
        ),
        ("status", "active", ""),
        ("status", "reserved", "warn signature.key_status"),
        ("status", "revoked", "fail signature.key_status"),
        ("status", "withdrawn_unused", "fail signature.key_status"),
        ("status", "paused", "blocked signature.key_status"),
        ("not_before", "2026-08-14T11:30:00+02:00", ""),
        (
            "not_before",
            "2026-08-14T07:30:00.000000001-02:00",
            "fail signature.key_window",
        ),
    ] {
        // The twin shows that the worst entry counts.
        add(
            &format!("{name} {value}"),
            &[
                entry("a", "not_before", "2020-01-01T00:00:00Z"),
                entry("b", name, value),
            ],
            problems,
        );
    }

    let dated = [entry("a", "not_before", "2020-01-01T00:00:00Z")];
    table.add(
        "a list binds no identity",
        &good,
        &listing(bare(&[]), &dated),
        "blocked signature.key",
    );
    table.add(
        "a listed key and no time",
        evaluated(&with(&passing(), "/evaluated_at", "noon")),
        &listing(trusting(), &dated),
        "fail payload.timestamp",
    );
    let evidence = Key::named("evidence");
    let revoked = with(
        &with(&evidence.list_entry("e"), "/status", "compromised"),
        "/not_before",
        "2020-01-01T00:00:00Z",
    );
    table.add(
        "a revoked evidence key",
        evidence.eza(&eza_read()),
        &listing(trusting(), &[revoked]),
        "fail signature.key_status",
    );
    table.add(
        "no listed key verifies",
        evidence.eza(&eza_read()),
        &listing(bare(&["witness", "evaluator"]), &dated),
        "fail signature.valid, blocked release.expected",
    );

    let (mut mine, as_pinned) = (
        bare(&[]),
        evaluated(&with(&passing(), "/evaluator_id", PINNED)),
    );
    mine.trust
        .add_key_for(PINNED, given(&evaluator), "mine")
        .unwrap();
    let published = |key: &Key| {
        listing(
            mine.clone(),
            &[key.list_entry("defaultverifier-evaluator-ed25519-1")],
        )
    };
    table.add(
        "the issuer's kid agrees",
        &as_pinned,
        &published(&evaluator),
        "",
    );
    table.add(
        "the issuer's kid has other bytes",
        &as_pinned,
        &published(&evidence),
        "fail signature.key_listed",
    );
}

/// A key list and a JWK that is given as a key are held to the same members.
fn standing(table: &mut Table) {
    const REVOKED: &str = "fail signature.key_status";
    const OUTSIDE: &str = "fail signature.key_window";
    const MISUSED: &str = "fail signature.key_use";
    // The receipt's own time, in Unix seconds.
    const SIGNED_AT: u32 = 1_786_699_800;
    let good = evaluated(&passing());
    for (name, value, problems) in [
        ("revoked", json!(true), REVOKED),
        ("revoked", json!(false), ""),
        ("revoked_at", json!("2030-01-01T00:00:00Z"), REVOKED),
        ("revoked_at", Value::Null, ""),
        ("status", json!("retired"), "warn signature.key_status"),
        ("status", json!(false), "blocked signature.key_status"),
        ("not_after", json!("2026-08-14T09:29:59Z"), OUTSIDE),
        ("expires_at", json!("2026-01-01T00:00:00Z"), OUTSIDE),
        ("valid_until", json!("2026-01-01T00:00:00Z"), OUTSIDE),
        ("retired_at", json!("2026-01-01T00:00:00Z"), OUTSIDE),
        ("valid_from", json!("2027-01-01T00:00:00Z"), OUTSIDE),
        ("exp", json!(SIGNED_AT - 1), OUTSIDE),
        ("exp", json!(SIGNED_AT), ""),
        ("nbf", json!(SIGNED_AT + 1), OUTSIDE),
        ("nbf", json!(SIGNED_AT), ""),
        (
            "not_before",
            json!("2026-01-01"),
            "blocked signature.key_window",
        ),
        ("key_ops", json!(["sign"]), MISUSED),
        ("key_ops", json!(["sign", "verify"]), ""),
        ("alg", json!("ES256"), MISUSED),
        ("alg", json!("eddsa"), ""),
        ("use", json!("enc"), MISUSED),
    ] {
        let mut entry = Key::named("evaluator").list_entry("a");
        entry[name] = value.clone();
        let mut by_jwk = Context::default();
        let jwk = GivenKey::parse(entry.to_string().as_bytes()).unwrap();
        by_jwk.trust.add_key(jwk, "key.jwk").unwrap();
        let by_list = listing(trusting(), &[entry]);
        table.add(
            &format!("a JWK with {name} {value}"),
            &good,
            &by_jwk,
            problems,
        );
        table.add(
            &format!("listed with {name} {value}"),
            &good,
            &by_list,
            problems,
        );
    }
    let evidence = Key::named("evidence");
    let ending = with(&evidence.list_entry("e"), "/exp", SIGNED_AT);
    table.add(
        "an end, and a format with no time",
        evidence.eza(&eza_read()),
        &listing(trusting(), &[ending]),
        "warn signature.key_window",
    );
}
