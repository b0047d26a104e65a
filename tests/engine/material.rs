//! Which pieces a replay draws on, and what it says of them.

use serde_json::{Value, json};
use support::mint::*;

use crate::common::*;
use crate::entries::{fixture, found};

#[test]
fn outputs_that_only_a_digest_tells_apart_differ_when_one_is_taken() {
    let replayed = |kind: &str, outputs: [Value; 2]| {
        let check = json!({
            "kind": kind,
            "inputs": {"output_path": "$"},
            "expected": format!("sha256:{}", sha256("1.0"))
        });
        let action = Action::new(&body("a", json!([check])));
        let offers = outputs
            .map(|output| json!({"action_ref": action.action_ref, "submitted_output": output}));
        problems(&report(
            evaluated(&evaluation(&action.action_ref, "PASS")),
            &supplying(&[action.material, json!(offers)]),
        ))
    };
    assert_eq!(
        replayed("hash_equals", [json!(1.0), json!(1)]),
        "blocked replay.state"
    );
    assert_eq!(
        replayed("hash_equals", [json!(1), json!(1.0)]),
        "blocked replay.state"
    );
    assert_eq!(replayed("hash_equals", [json!(1.0), json!(1.0)]), "");
    assert_eq!(replayed("field_present", [json!(1), json!(1.0)]), "");
}

#[test]
fn committed_material_supplies_an_output_even_beside_a_spec() {
    let good = fixture(1000);
    let action = &good["continuity_evaluation_receipt"]["action_ref"];
    let record =
        json!({"action_ref": action, "submitted_output": report_output(1), "acceptance_spec": {}});
    let moved = with(
        &without(&good, "/submitted_output"),
        "/committed_action_material/record",
        record,
    );
    assert_eq!(found(moved), ["fixture fail replay.state"]);
}

#[test]
fn only_a_body_is_found_by_its_digest_alone() {
    let shapeless = json!({"request_digest": action_ref(1)});
    let report = report(
        evaluated(&evaluation(&digest(&shapeless), "PASS")),
        &supplying(&[shapeless]),
    );
    assert_eq!(
        report.check("replay.action_ref").unwrap().outcome.name(),
        "skipped"
    );
}

#[test]
fn a_soft_acceptance_check_warns_where_a_hard_one_fails() {
    let check = |behavior| {
        json!({
            "kind": "field_present",
            "inputs": {"output_path": "$.a"},
            "failure_behavior": behavior
        })
    };
    let action = Action::new(&body("a", json!([check("INDETERMINATE"), check("FAIL")])));
    let report = report(
        action.fixture(
            &evaluation(&action.action_ref, "FAIL"),
            &json!({}),
            Signing::Signed,
        ),
        &trusting(),
    );
    let steps = &report
        .check("replay.state")
        .unwrap()
        .evidence()
        .unwrap()
        .steps;
    assert_eq!(
        steps
            .iter()
            .map(|step| step.outcome.name())
            .collect::<Vec<_>>(),
        ["warn", "fail"]
    );
}

#[test]
fn an_excerpt_of_an_expected_core_is_marked_only_where_it_is_cut() {
    let report = report(
        with(
            &fixture(1000),
            "/verification/expected_signed_core_canonical_json",
            "{}",
        ),
        &trusting(),
    );
    let evidence = report
        .check("fixture.canonical")
        .unwrap()
        .evidence()
        .unwrap();
    assert!(
        evidence
            .expected
            .as_ref()
            .is_some_and(|ours| ours.starts_with('{') && ours.ends_with("..."))
    );
    assert_eq!(evidence.found.as_deref(), Some("{}"));
}
