use counterfoil::Digest;
use serde_json::{Value, json};
use support::mint::*;

use super::Table;
use crate::common::*;

pub fn fill(table: &mut Table) {
    envelope(table);
    payload(table);
    result(table);
}

fn envelope(table: &mut Table) {
    let (context, key) = (&trusting(), Key::named("evidence"));
    let good = key.eza(&eza_read());
    let upper = |name: &str| {
        with(
            &good,
            name,
            good.pointer(name).unwrap().as_str().unwrap().to_uppercase(),
        )
    };
    let padded = |text: String, size: usize| text.clone() + &" ".repeat(size - text.len());
    let sized = |size| key.eza_bytes(padded(compact(&eza_read()), size).as_bytes());

    table.add("a read", &good, context, "");
    table.add(
        "at the size limit",
        padded(compact(&good), 140_000),
        context,
        "",
    );
    table.add(
        "past the size limit",
        padded(compact(&good), 140_001),
        context,
        "fail envelope.size",
    );
    table.add(
        "in a large wrapper",
        json!({"pad": "x".repeat(140_000), "receipt": good}),
        context,
        "",
    );
    table.add(
        "large in a wrapper",
        format!("[{}}}]", padded(compact(&good).replace('}', ""), 140_000)),
        context,
        "fail envelope.size",
    );
    table.bytes(
        "UTF-16",
        utf16(&compact(&good), u16::to_le_bytes),
        context,
        "fail envelope.encoding",
    );
    table.add(
        "version 2",
        with(&good, "/format", "EZA-EVIDENCE-RECEIPT/2"),
        context,
        "fail envelope.format",
    );
    table.add(
        "no format",
        without(&good, "/format"),
        context,
        "fail envelope.members",
    );
    table.add(
        "only a format",
        json!({"format": "EZA-EVIDENCE-RECEIPT/1"}),
        context,
        "fail envelope.members",
    );
    table.add(
        "only a payload",
        json!({"payload_hex": good["payload_hex"]}),
        context,
        "blocked envelope.format",
    );
    table.add(
        "another tool's signature_hex",
        json!({"signature_hex": good["signature_hex"]}),
        context,
        "blocked envelope.format",
    );
    table.add(
        "its own key",
        with(&good, "/key", key.hex()),
        context,
        "fail envelope.members",
    );
    table.add(
        "dressed as a fixture",
        with(&good, "/committed_action_material", 1),
        context,
        "fail envelope.members",
    );
    table.add(
        "another algorithm",
        with(&good, "/algorithm", "ed25519"),
        context,
        "fail envelope.algorithm",
    );
    table.add(
        "uppercase payload",
        upper("/payload_hex"),
        context,
        "fail envelope.payload_hex",
    );
    table.add(
        "half a byte",
        with(&good, "/payload_hex", "7b7"),
        context,
        "fail envelope.payload_hex",
    );
    table.add(
        "no payload",
        with(&good, "/payload_hex", ""),
        context,
        "fail envelope.payload_hex",
    );
    table.add("the largest payload", sized(65_536), context, "");
    table.add(
        "too large a payload",
        sized(65_537),
        context,
        "fail envelope.payload_hex",
    );
    table.add(
        "uppercase signature",
        upper("/signature_hex"),
        context,
        "fail envelope.signature_encoding",
    );
    table.add(
        "another signer",
        Key::named("stranger").eza(&eza_read()),
        context,
        "fail signature.valid",
    );

    let mut keyless = bare(&[]);
    keyless.release = Digest::from_user(&format!(" SHA256:{}\n", sha256(MANIFEST).to_uppercase()));
    table.add("no key", &good, &keyless, "blocked signature.key");
    table.add(
        "no release",
        &good,
        &bare(&["stranger", "evidence"]),
        "blocked release.expected",
    );
    table.add(
        "two wrong keys",
        &good,
        &bare(&["stranger", "witness"]),
        "fail signature.valid, blocked release.expected",
    );
}

fn payload(table: &mut Table) {
    let (context, key, read) = (&trusting(), Key::named("evidence"), eza_read());
    let mut raw =
        |name, bytes: &[u8], problems| table.add(name, key.eza_bytes(bytes), context, problems);
    raw("an indented payload", pretty(&read).as_bytes(), "");
    raw("not JSON", b"{\"kind\": oops}", "fail payload.json");
    raw("not UTF-8", b"{\"kind\":\"\xff\"}", "fail payload.json");
    raw(
        "a mark in the payload",
        format!("\u{feff}{}", compact(&read)).as_bytes(),
        "fail payload.json",
    );
    raw("an array", b"[]", "fail payload.json");
    raw(
        "a repeated name",
        compact(&read).replacen('{', "{\"kind\":1,", 1).as_bytes(),
        "fail payload.unique_keys",
    );

    let mut signed =
        |name, payload: Value, problems| table.add(name, key.eza(&payload), context, problems);
    signed(
        "an extra member",
        with(&read, "/note", 1),
        "fail payload.members",
    );
    signed(
        "no result",
        without(&read, "/result"),
        "fail payload.members",
    );
    signed(
        "a result that is text",
        with(&read, "/result", "done"),
        "fail payload.members",
    );
    signed(
        "another kind",
        with(&read, "/kind", "EZA-GRANT"),
        "fail payload.kind",
    );
    signed(
        "a short digest",
        with(&read, "/release_manifest_sha256", "abcd"),
        "fail payload.release_digest",
    );
    signed(
        "the longest domain",
        with(
            &read,
            "/authority_domain",
            format!("9._:-{}", "Z".repeat(123)),
        ),
        "",
    );
    for domain in [
        "-a".to_owned(),
        "a b".to_owned(),
        "a\n".to_owned(),
        String::new(),
        "a".repeat(129),
    ] {
        signed(
            "a domain that is no identifier",
            with(&read, "/authority_domain", domain),
            "fail payload.authority_domain",
        );
    }
    let inner = with(
        &read,
        "/result/record/release_manifest_sha256",
        sha256("old"),
    );
    signed(
        "another release",
        with(&inner, "/release_manifest_sha256", sha256("old")),
        "fail release.expected",
    );
    signed("another release inside", inner, "fail release.record");
}

fn result(table: &mut Table) {
    let (context, key, read) = (&trusting(), Key::named("evidence"), eza_read());
    let mut signed =
        |name, payload: Value, problems| table.add(name, key.eza(&payload), context, problems);
    let record = |payload: &Value, name: &str, value: Value| {
        with(payload, &format!("/result/record/{name}"), value)
    };
    let lineage = |count| {
        record(
            &read,
            "lineage",
            (0..count).map(|index| format!("g{index}")).collect(),
        )
    };
    let denial = eza_refusal("ESCALATE", "APPROVAL_REQUIRED", "APPROVAL_REQUIRED");
    let unexecuted = with(
        &record(&read, "execution_status", json!("NOT_EXECUTED")),
        "/result/returned_result",
        Value::Null,
    );

    signed("an escalation", denial.clone(), "");
    signed(
        "a denial with no actor",
        record(
            &record(&denial, "actor_id", Value::Null),
            "lineage",
            Value::Null,
        ),
        "",
    );
    signed(
        "a safe failure",
        eza_refusal("FAIL_SAFELY", "NO_SAFE_PATH", "CLOCK_UNTRUSTED"),
        "",
    );
    signed("one reference", lineage(1), "");
    signed("eight references", lineage(8), "");
    signed(
        "a deep callback",
        with(&read, "/result/returned_result", json!([{"url": 1}])),
        "fail result.inert, fail result.types",
    );
    signed(
        "an unknown layout",
        without(&record(&read, "trace", json!(1)), "/result/handle"),
        "blocked result.layout",
    );
    signed(
        "a record that is text",
        with(&read, "/result/record", "ok"),
        "blocked result.layout",
    );
    signed(
        "no record",
        without(&read, "/result/record"),
        "blocked result.layout",
    );
    signed(
        "an unknown decision",
        record(&read, "decision", json!("ALLOW")),
        "blocked result.types",
    );
    signed(
        "a reason that is none of the guessed words",
        record(&read, "reason_code", json!("GRANT_OK")),
        "blocked result.reason_class",
    );
    signed(
        "a decision that is no word",
        record(&read, "decision", json!(1)),
        "fail result.types",
    );
    signed(
        "an unknown status",
        record(&read, "execution_status", json!("DONE")),
        "blocked result.types",
    );
    signed(
        "an inner digest that is none",
        record(&read, "release_manifest_sha256", json!("x")),
        "fail result.types",
    );
    signed(
        "a null request and reason",
        record(
            &record(&read, "request_id", Value::Null),
            "reason_code",
            Value::Null,
        ),
        "fail result.types",
    );
    signed(
        "a number for an actor",
        record(&read, "actor_id", json!(7)),
        "fail result.types",
    );
    signed(
        "a path in the lineage",
        record(&read, "lineage", json!(["a", "/etc"])),
        "fail result.types",
    );
    signed(
        "denied yet executed",
        record(&denial, "execution_status", json!("EXECUTED")),
        "fail result.outcome",
    );
    signed(
        "a success that did not run",
        unexecuted.clone(),
        "fail result.outcome",
    );
    signed(
        "a success for a bad reason",
        record(&read, "reason_code", json!("SCOPE_EXCEEDED")),
        "fail result.reason_class",
    );
    signed(
        "denied as authorized",
        eza_refusal("REJECT", "AUTHORIZED", "AUTHORIZED"),
        "fail result.reason_class",
    );
    signed(
        "a success with no delegate",
        record(&read, "delegate_id", Value::Null),
        "fail result.success_claims",
    );
    signed(
        "a blocked success",
        record(&read, "blocking_reason_code", json!("X")),
        "fail result.success_claims",
    );
    signed("no references", lineage(0), "fail result.lineage_count");
    signed("nine references", lineage(9), "fail result.lineage_count");
    signed(
        "a reference twice",
        record(&read, "lineage", json!(["a", "b", "c", "b", "a"])),
        "fail result.lineage_distinct",
    );
    signed(
        "another delegate",
        record(&read, "delegate_id", json!("agent.other")),
        "fail result.actor_delegate",
    );
    signed(
        "two reasons",
        eza_refusal("REJECT", "SCOPE_EXCEEDED", "AUTHORITY_EXPIRED"),
        "fail result.denial_reasons",
    );
    signed(
        "a cause for a reason",
        eza_refusal("FAIL_SAFELY", "CLOCK_UNTRUSTED", "CLOCK_UNTRUSTED"),
        "fail result.fail_safely_reason",
    );
    signed(
        "an unregistered cause",
        eza_refusal("FAIL_SAFELY", "NO_SAFE_PATH", "BAD_LUCK"),
        "blocked result.fail_safely_cause",
    );
    signed(
        "denied yet returned",
        with(&denial, "/result/returned_result", ""),
        "fail result.not_executed",
    );
    signed(
        "a preparation",
        with(&unexecuted, "/result/handle", "h-1"),
        "fail result.completed",
    );
    signed(
        "denied with a handle",
        with(&denial, "/result/handle", "h-1"),
        "fail result.handle_origin, fail result.completed",
    );
    signed(
        "executed with a handle",
        with(&read, "/result/handle", "h-1"),
        "fail result.handle_origin, fail result.completed",
    );
}
