//! The acceptance-spec evaluator, against what the issuer's service does.

use counterfoil::Replay;
use serde_json::{Value, json};
use support::mint::*;

use crate::common::*;

/// The recomputed state and reason code. Numbers in the output are given as text, to keep their
/// spelling.
fn recompute(body: &Value, output: &str) -> String {
    let action = Action::new(body);
    let fixture = action.fixture(
        &evaluation(&action.action_ref, "PASS"),
        &json!("OUTPUT"),
        Signing::Signed,
    );
    let report = report(
        fixture.to_string().replace("\"OUTPUT\"", output),
        &trusting(),
    );
    let expected = |id| {
        report
            .check(id)
            .unwrap()
            .evidence()
            .unwrap()
            .expected
            .clone()
            .unwrap()
            .replace('"', "")
    };
    assert_eq!(
        report.replay() == Some(Replay::Reproduced),
        expected("replay.state") == "PASS"
    );
    format!(
        "{} {}",
        expected("replay.state"),
        expected("replay.reason_code")
    )
    .replace(" none", "")
}

fn check(kind: &str, path: impl Into<Value>, expected: Value) -> Value {
    json!({"kind": kind, "inputs": {"output_path": path.into()}, "expected": expected})
}

fn state(checks: &[Value], output: &str) -> String {
    recompute(&body("order", json!(checks)), output)
}

#[test]
fn each_kind_of_check() {
    let output = r#"{"a": {"n": 1.0, "nothing": null, "list": [1], "": 1},
        "b": {"x": 1, "y": [true, "s"]}}"#;
    let spelled = format!("sha256:{}", sha256("1.0"));
    for (kind, path, expected, wanted) in [
        ("field_present", json!("$"), Value::Null, "PASS"),
        ("field_present", json!("$.a.nothing"), Value::Null, "PASS"),
        ("field_present", json!("$.a.absent"), Value::Null, "FAIL"),
        ("field_present", json!("$.a.list.0"), Value::Null, "FAIL"),
        ("field_present", json!("$.a."), Value::Null, "FAIL"),
        ("field_present", json!("a"), Value::Null, "FAIL"),
        ("field_present", Value::Null, Value::Null, "INDETERMINATE"),
        ("field_present", json!(7), Value::Null, "INDETERMINATE"),
        ("field_equals", json!("$.a.n"), json!(1), "PASS"),
        ("field_equals", json!("$.a.n"), json!(true), "FAIL"),
        ("field_equals", json!("$.a.nothing"), Value::Null, "PASS"),
        (
            "field_equals",
            json!("$.b"),
            json!({"y": [true, "s"], "x": 1}),
            "PASS",
        ),
        (
            "field_equals",
            json!("$.b"),
            json!({"y": [false, "s"], "x": 1}),
            "FAIL",
        ),
        (
            "field_equals",
            json!("$.b"),
            json!({"y": [true, "s"], "x": 1, "z": 1}),
            "FAIL",
        ),
        ("field_equals", json!("$.c"), Value::Null, "INDETERMINATE"),
        ("http_status_equals", json!("$.a.n"), json!(2), "FAIL"),
        ("content_type_equals", json!("$.a.n"), json!("1"), "FAIL"),
        (
            "numeric_threshold",
            json!("$.a.nothing"),
            json!({"op": ">", "value": 0}),
            "FAIL",
        ),
        (
            "numeric_threshold",
            json!("$.a.nothing"),
            json!({"op": ">", "value": "0"}),
            "INDETERMINATE",
        ),
        (
            "numeric_threshold",
            json!("$.a.n"),
            json!({"op": "!=", "value": 0}),
            "INDETERMINATE",
        ),
        (
            "numeric_threshold",
            json!("$.c"),
            json!({"op": ">", "value": 0}),
            "INDETERMINATE",
        ),
        (
            "hash_equals",
            json!("$.a.n"),
            json!(digest(&json!(1))),
            "PASS",
        ),
        ("hash_equals", json!("$.a.n"), json!(spelled), "PASS"),
        (
            "hash_equals",
            Value::Null,
            json!(digest(&serde_json::from_str(output).unwrap())),
            "PASS",
        ),
        ("hash_equals", json!("$.b"), json!(spelled), "FAIL"),
        ("hash_equals", json!("$.b"), json!("abc"), "INDETERMINATE"),
        ("json_schema", json!("$"), json!({}), "INDETERMINATE"),
    ] {
        assert_eq!(
            state(&[check(kind, path.clone(), expected.clone())], output),
            wanted,
            "{kind} {path} {expected}"
        );
    }
}

#[test]
fn thresholds_compare_integers_exactly() {
    let limit = json!(9_007_199_254_740_992_u64);
    for (observed, bound, holding) in [
        ("99.5", json!(100), "<= <"),
        ("1e2", json!(100), ">= <= =="),
        ("101", json!(100.5), ">= >"),
        ("-0.0", json!(0), ">= <= =="),
        ("-0", json!(0), ">= <= =="),
        ("0.5", json!(0.5), ">= <= =="),
        ("9007199254740993", limit.clone(), ">= >"),
        ("9007199254740993.0", limit, ">= <= =="),
        (
            "-9007199254740993",
            json!(-9_007_199_254_740_992_i64),
            "<= <",
        ),
        ("100000000000000000000000", json!(1e23), ">= <= =="),
        ("99999999999999999999", json!(1e20), "<= <"),
    ] {
        let holds = |op: &&str| {
            state(
                &[check(
                    "numeric_threshold",
                    "$",
                    json!({"op": op, "value": bound}),
                )],
                observed,
            ) == "PASS"
        };
        assert_eq!(
            [">=", ">", "<=", "<", "=="]
                .into_iter()
                .filter(holds)
                .collect::<Vec<_>>()
                .join(" "),
            holding,
            "{observed} {bound}"
        );
    }
}

#[test]
fn a_failure_outranks_an_indeterminate_check() {
    let (met, unmet) = (
        check("field_present", "$", Value::Null),
        check("field_present", "$.x", Value::Null),
    );
    let behaving = |behaviour: Value| with(&unmet, "/failure_behavior", behaviour);
    assert_eq!(
        state(&[met.clone(), behaving(json!("INDETERMINATE"))], "{}"),
        "INDETERMINATE"
    );
    assert_eq!(
        state(
            &[
                behaving(json!("INDETERMINATE")),
                behaving(json!("FAIL")),
                met
            ],
            "{}"
        ),
        "FAIL"
    );
    assert_eq!(
        state(
            &[
                check("json_schema", "$", Value::Null),
                behaving(Value::Null)
            ],
            "{}"
        ),
        "FAIL"
    );
}

#[test]
fn a_body_with_no_usable_spec_gives_its_reason() {
    let good = body("order", json!([check("field_present", "$", Value::Null)]));
    let spec = |pointer: &str, value: Value| {
        recompute(
            &with(&good, &format!("/ds_conditional_release{pointer}"), value),
            "{}",
        )
    };
    assert_eq!(
        spec("", json!([])),
        "INDETERMINATE MISSING_CONDITIONAL_RELEASE_PROFILE"
    );
    assert_eq!(
        spec("/acceptance_spec", Value::Null),
        "INDETERMINATE MISSING_ACCEPTANCE_SPEC"
    );
    assert_eq!(spec("/acceptance_spec/evaluator_type", Value::Null), "PASS");
    assert_eq!(
        spec(
            "/acceptance_spec/checks/0/external_refs",
            json!({"a": action_ref(1)})
        ),
        "PASS"
    );
    for (pointer, value) in [
        ("evaluator_type", json!("llm")),
        ("checks", json!({})),
        ("checks/0", json!("all")),
        ("checks/0/kind", json!("vibes")),
        ("checks/0/failure_behavior", json!("PASS")),
        (
            "checks/0/external_refs",
            json!({"a": "https://example.com"}),
        ),
    ] {
        assert_eq!(
            spec(&format!("/acceptance_spec/{pointer}"), value),
            "INDETERMINATE INVALID_ACCEPTANCE_SPEC",
            "{pointer}"
        );
    }
}
