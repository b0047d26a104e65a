//! A PASS that its material does not support is never reproduced, and one that it does always is.

use counterfoil::{Replay, Status};
use serde_json::{Value, json};
use support::mint::*;

use crate::common::*;

fn order() -> (Action, Value) {
    let action = Action::new(&report_order("a"));
    let receipt = evaluated(&evaluation(&action.action_ref, "PASS"));
    (action, receipt)
}

/// A passed action whose body the issuer digested as `hashed`, and that is supplied as `sent`.
fn replay_body(sent: &str, hashed: &str, output: &str) -> String {
    let action = Action::with_body_digest(&json!("BODY"), &format!("sha256:{}", sha256(hashed)));
    let core = evaluation(&action.action_ref, "PASS");
    let fixture = compact(&action.fixture(&core, &json!("OUTPUT"), Signing::Signed));
    let text = fixture
        .replace("\"BODY\"", sent)
        .replace("\"OUTPUT\"", output);
    problems(&report(text, &trusting()))
}

/// A body that asks for an output equal to `number`.
fn expecting(number: &str) -> String {
    let check = json!({"kind": "field_equals", "inputs": {"output_path": "$"}, "expected": "N"});
    canonical(&body("a", json!([check]))).replace("\"N\"", number)
}

#[test]
fn long_integers_are_compared_exactly() {
    let body = expecting("1234567890123456789");
    assert_eq!(
        replay_body(&body, &body, "1234567890123456789"),
        "warn replay.body_digest"
    );
    assert_eq!(
        replay_body(&body, &body, "1234567890123456788"),
        "fail replay.state, warn replay.body_digest"
    );
}

#[test]
fn a_body_links_with_its_numbers_as_the_issuer_respells_them() {
    for (sent, hashed) in [("10.00", "10.0"), ("0.00001", "1e-05"), ("1e16", "1e+16")] {
        assert_eq!(
            replay_body(&expecting(sent), &expecting(hashed), sent),
            "warn replay.body_digest",
            "{sent}"
        );
    }
}

#[test]
fn an_output_beside_the_receipt_counts() {
    let (action, receipt) = order();
    let response = json!({"data": {"receipt": receipt}, "submitted_output": report_output(999)});
    let report = report(response, &supplying(&[action.material]));
    assert_eq!(problems(&report), "fail replay.state");
    assert_eq!(report.replay(), Some(Replay::Diverged));
}

#[test]
fn an_output_counts_though_its_record_repeats_the_spec() {
    let (action, receipt) = order();
    let [commitment, output] = action.ledger(&report_output(999));
    let output = with(&output, "/acceptance_spec", json!({"checks": []}));
    let record = with(&output, "/record_type", "deterministic_evaluation_record");
    let in_ledger = report(&receipt, &supplying(&[commitment.clone(), record]));
    assert_eq!(problems(&in_ledger), "fail replay.state");
    let around = report(
        with(&output, "/receipt", receipt),
        &supplying(&[commitment]),
    );
    assert_eq!(problems(&around), "fail replay.state");
}

#[test]
fn a_placeholder_does_not_outweigh_the_true_body() {
    let (action, receipt) = order();
    let [commitment, output] = action.ledger(&report_output(1000));
    let logged = json!({"action_ref": action.action_ref, "request_body": "[redacted]"});
    let report = report(receipt, &supplying(&[logged, commitment, output]));
    assert_eq!(problems(&report), "warn replay.body_digest");
    assert_eq!(report.replay(), Some(Replay::Reproduced));
}

#[test]
fn only_a_recorded_refusal_reproduces_without_a_receipt() {
    let refused = order().0.refused_invocation();
    let replay = |fixture: &Value| report(fixture, &trusting()).replay();
    assert_eq!(replay(&refused), Some(Replay::Reproduced));

    let accepted = with(&refused, "/expected_http_status", 200);
    assert_eq!(replay(&accepted), Some(Replay::Incomplete));
    let planted = with(&accepted, "/request/submitted_output/rows", 422);
    assert_eq!(replay(&planted), Some(Replay::Incomplete));
    let quoted = with(&refused, "/response", compact(&evaluated(&passing())));
    assert_eq!(
        reports(compact(&quoted), &trusting())[0].replay(),
        Some(Replay::Diverged)
    );

    let names_only = json!({"action_ref": 0, "submitted_output": 0, "acceptance_spec": 0});
    let report = report(names_only, &trusting());
    assert_eq!(report.replay(), None);
    assert_eq!(report.status(), Status::Unverified);
}
