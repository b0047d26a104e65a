use serde_json::{Value, json};
use support::mint::*;

use super::Table;
use crate::common::*;

pub fn fill(table: &mut Table) {
    block(table);
    core(table);
    assertion(table);
}

fn block(table: &mut Table) {
    let good = evaluated(&passing());
    let signature = good["signature"]["signature"].as_str().unwrap();
    let mut add = |name, receipt: Value, problems| table.add(name, receipt, &trusting(), problems);
    add("an evaluation", good.clone(), "");
    add("no signature", passing(), "fail envelope.members");
    add(
        "more in the block",
        with(&good, "/signature/note", "x"),
        "fail envelope.members",
    );
    add(
        "no key id",
        without(&good, "/signature/key_id"),
        "fail envelope.members",
    );
    add(
        "a number for the algorithm",
        with(&good, "/signature/alg", 1),
        "fail envelope.members",
    );
    add(
        "the algorithm none",
        with(&good, "/signature/alg", "none"),
        "fail envelope.algorithm",
    );
    add(
        "an unpadded signature",
        with(&good, "/signature/signature", signature.replace('=', "")),
        "fail envelope.signature_encoding",
    );
    add(
        "a kid for a key id",
        with(&good, "/signature/key_id", "evaluator-1"),
        "fail signature.signer",
    );
    add(
        "a key in hex",
        with(
            &good,
            "/signature/public_key",
            Key::named("evaluator").hex(),
        ),
        "fail signature.presented_key",
    );
    add(
        "another key presented",
        with(
            &good,
            "/signature/public_key",
            Key::named("stranger").spki(),
        ),
        "fail signature.presented_key",
    );
    add(
        "an edited state",
        with(&good, "/evaluation_state", "FAIL"),
        "fail signature.valid",
    );
    add(
        "a member added",
        with(&good, "/approved", true),
        "fail signature.valid, fail payload.members",
    );
}

fn core(table: &mut Table) {
    let mut set = |core: &Value, name: &str, value: Value, problems| {
        let key = Key::named(if core.get("executor_id").is_some() {
            "executor"
        } else {
            "evaluator"
        });
        table.add(
            &format!("{name} = {value}"),
            key.record(&with(core, &format!("/{name}"), value)),
            &alone(&key),
            problems,
        );
    };
    let (pass, undecided, done) = (
        &passing(),
        &evaluation(&action_ref(1), "INDETERMINATE"),
        &outcome(&action_ref(1), "FAILED"),
    );
    set(pass, "evaluation_state", json!("EVALUATOR_TIMEOUT"), "");
    set(
        pass,
        "evaluation_state",
        json!("pass"),
        "fail payload.state",
    );
    set(
        &without(pass, "/policy_ref"),
        "reason",
        json!("x"),
        "fail payload.members",
    );
    set(
        pass,
        "action_ref",
        json!(action_ref(1).to_uppercase()),
        "fail payload.action_ref",
    );
    set(pass, "policy_ref", json!(" \t"), "fail payload.policy_ref");
    set(pass, "evaluator_id", json!("agent:a1:B.c_d-e"), "");
    for identity in [
        "agent:",
        "agent:A",
        "agent:a-b",
        "agent:a:",
        "agent:a:b c",
        "user:a",
    ] {
        set(
            pass,
            "evaluator_id",
            json!(identity),
            "fail payload.signer_id",
        );
    }
    for time in [
        "2026-08-14t09:30:00.1234567891z",
        "2024-02-29T23:59:59-23:59",
        "2016-12-31T23:59:60Z",
        "2017-01-01T05:29:60.5+05:30",
    ] {
        set(pass, "evaluated_at", json!(time), "");
    }
    let clocks = [
        "09:30Z",
        "09:30:00",
        "09:30:00+05",
        "09:30:00Z[UTC]",
        "24:00:00Z",
        "09:30:60Z",
        "09:30:00.Z",
        "09:30:00.1xZ",
    ];
    for clock in clocks
        .into_iter()
        .chain(["09:30:00+24:00", "09:30:00+00:60", "09:30:+1Z"])
    {
        set(
            pass,
            "evaluated_at",
            json!(format!("2026-08-14T{clock}")),
            "fail payload.timestamp",
        );
    }
    for time in [
        "2026-02-29T00:00:00Z",
        "2026-08-14 09:30:00Z",
        "2026-08-14T09:30:0é",
    ] {
        set(pass, "evaluated_at", json!(time), "fail payload.timestamp");
    }
    set(
        undecided,
        "reason_code",
        json!("INVALID_ACCEPTANCE_SPEC"),
        "",
    );
    set(
        undecided,
        "reason_code",
        json!("MOON_PHASE"),
        "warn payload.reason_code",
    );
    set(
        undecided,
        "reason_code",
        json!(""),
        "fail payload.reason_code",
    );
    set(
        undecided,
        "reason_code",
        Value::Null,
        "fail payload.reason_code",
    );
    set(
        pass,
        "reason_code",
        json!("MISSING_ACCEPTANCE_SPEC"),
        "fail payload.reason_code",
    );
    set(
        &with(pass, "/reason_code", "MISSING_ACCEPTANCE_SPEC"),
        "evaluation_state",
        json!(1),
        "fail payload.state",
    );
    set(done, "reason", json!("disk full"), "");
    set(done, "reason", json!(" "), "fail payload.members");
    set(done, "outcome_state", json!("PASS"), "fail payload.state");
}

fn assertion(table: &mut Table) {
    let [publisher, evaluator, executor] = ["publisher", "evaluator", "executor"].map(Key::named);
    let core = publisher.bindings(1, &[(EVALUATOR, &evaluator), (EXECUTOR, &executor)]);
    table.add("an assertion", publisher.record(&core), &trusting(), "");
    table.add(
        "an assertion under a bare key",
        publisher.record(&core),
        &bare(&["publisher"]),
        "",
    );
    table.add(
        "an assertion with no key",
        publisher.record(&core),
        &bare(&[]),
        "blocked signature.key",
    );
    table.add(
        "no bindings",
        publisher.record(&without(&core, "/bindings")),
        &trusting(),
        "fail payload.members",
    );
    let nameless = with(
        &publisher.record(&without(&core, "/publisher")),
        "/signature/key_id",
        PUBLISHER,
    );
    table.add(
        "no publisher",
        nameless,
        &trusting(),
        "fail payload.members",
    );
    let changes = [
        ("/version", json!(0)),
        ("/version", json!(1.5)),
        ("/version", json!(1e16)),
        ("/publisher/id", json!("publisher:other")),
        (
            "/publisher/publication_key_fingerprint",
            json!(evaluator.fingerprint()),
        ),
        ("/publisher/note", json!(1)),
        ("/bindings", json!({})),
        ("/bindings/0", json!(7)),
        ("/bindings/0/agent_id", json!(PUBLISHER)),
        ("/bindings/0/key_alg", json!("rsa")),
        ("/bindings/1/agent_id", json!(EVALUATOR)),
        ("/bindings/1/public_key", json!(evaluator.spki())),
        (
            "/bindings/1/public_key",
            json!("MCowBQYDK2VwAyEAAQAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA="),
        ),
    ];
    for (pointer, value) in changes {
        table.add(
            &format!("{pointer} = {value}"),
            publisher.record(&with(&core, pointer, value)),
            &trusting(),
            "fail payload.bindings",
        );
    }
}
