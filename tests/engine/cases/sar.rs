use serde_json::Value;
use support::mint::*;

use super::Table;
use crate::common::*;

pub fn fill(table: &mut Table) {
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
    add(
        "a later version",
        with(&good, "/sar_version", "0.2"),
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
