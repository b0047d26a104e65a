//! Digests that were taken of other bytes.

use counterfoil::Effort;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use support::mint::*;

use super::{Log, ids, with_spaces};
use crate::common::*;

fn fixture(body: &Value, hashed: &str) -> Value {
    let action = Action::with_body_digest(body, &format!("sha256:{}", sha256(hashed)));
    action.fixture(
        &evaluation(&action.action_ref, "PASS"),
        &report_output(1280),
        Signing::Signed,
    )
}

#[test]
fn of_a_request_body() {
    let mut log = Log::default();
    let body = with(&report_order("PO-1"), "/supplier", "Müller");
    let python = with_spaces(&canonical(&body))
        .replace("},{", "}, {")
        .replace('ü', "\\u00fc");
    for (ids, hashed) in [
        ("unsorted_members", compact(&body)),
        ("spaced_json ascii_escapes", python),
    ] {
        log.expect(fixture(&body, &hashed), &trusting(), ids, hashed.as_bytes());
    }

    let body = json!({"a": 1, "b": 2, "c": 3});
    let hashed = r#"{"b":2,"c":3,"a":1}"#;
    log.expect_costly(
        fixture(&body, hashed),
        &trusting(),
        "unsorted_members",
        hashed.as_bytes(),
    );
    insta::assert_snapshot!(log.0);
}

#[test]
fn of_a_receipts_own_core() {
    let mut log = Log::default();
    let core = sar_core("task");
    let witness = Key::named("witness");
    let hashed = compact(&core);
    let misnamed = |receipt| {
        canonical(&with(
            &receipt,
            "/receipt_id",
            format!("sha256:{}", sha256(&hashed)),
        ))
    };
    log.expect(
        misnamed(witness.sar(&core)),
        &witnessing(),
        "unsorted_members",
        hashed.as_bytes(),
    );

    let message = Sha256::digest(&hashed);
    let both = misnamed(witness.sar_over(&core, &message));
    log.expect(
        both,
        &witnessing(),
        "unsorted_members unsorted_members",
        &message,
    );
    insta::assert_snapshot!(log.0);
}

#[test]
fn what_the_report_already_explains_is_kept() {
    let mut context = trusting();
    context.set_release_manifest(MANIFEST.replace('\n', "\r\n").into_bytes());
    let payload = compact(&eza_read());
    let report = report(
        Key::named("evidence").eza_over(payload.as_bytes(), payload.as_bytes()),
        &context,
    );
    assert_eq!(ids(report.diagnosis()), "line_ends_changed");
    let diagnosis = report.diagnose(&context.trust, Effort::Quick).unwrap();
    assert_eq!(ids(&diagnosis), "line_ends_changed missing_prefix");
}
