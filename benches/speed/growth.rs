//! Below the limits, ten times the input must take about ten times as long.

use std::fs;

use serde_json::{Value, json};
use support::mint::*;

use crate::ledgers::write_actions;
use crate::measure::{Target::AtMost, *};

fn tenfold(what: &str, large: usize, exit: i32, write: impl Fn(&str, usize) -> String) {
    let key = Key::named("evaluator").hex();
    let [small, large] = [("small", large / 10), ("large", large)]
        .map(|(name, size)| format!("counterfoil {} --diagnose 0 --key {key}", write(name, size)));
    let [small, large] = best_of(5, [&|| shell(&small, exit), &|| shell(&large, exit)]);
    row(
        &format!("Ten times the input: {what}"),
        large / small,
        "×",
        AtMost(12.0),
        &format!("{:.0} ms", 1e3 * large),
    );
}

fn document(what: &str, large: usize, exit: i32, make: impl Fn(usize) -> Value) {
    tenfold(what, large, exit, |name, size| {
        fs::write(name, make(size).to_string()).unwrap();
        format!("replay {name}")
    });
}

pub fn passing_fixture(body: &Value, output: &Value) -> Value {
    let action = Action::new(body);
    action.fixture(
        &evaluation(&action.action_ref, "PASS"),
        output,
        Signing::Signed,
    )
}

pub fn run() {
    let key = Key::named("evaluator");
    tenfold(
        "50,000 receipts replayed from ledgers",
        50_000,
        0,
        |name, size| {
            write_actions(name, size, &key);
            format!("replay {name}.jsonl --material {name}-material.jsonl")
        },
    );
    let members = |size| Value::from_iter((0..size).map(|n: usize| (action_ref(n), n)));
    document("100,000 members in one object", 100_000, 1, |size| {
        key.record(&with(
            &evaluation(&action_ref(0), "PASS"),
            "/more",
            members(size),
        ))
    });
    document("10,000 acceptance checks", 10_000, 0, |size| {
        let check = |n| json!({"kind": "field_equals", "inputs": {"output_path": format!("$.{}", action_ref(n))}, "expected": n});
        passing_fixture(
            &body("order", (0..size).map(check).collect()),
            &members(size),
        )
    });

    // Without its name, the body must be looked for among all objects.
    let searched = |objects: Value| {
        let fixture = passing_fixture(&report_order("order"), &report_output(1000));
        let fixture = without(&fixture, "/committed_action_material/request_body");
        with(
            &fixture,
            "/objects",
            json!([objects, report_order("order")]),
        )
    };
    document("100,000 objects to search", 100_000, 0, |size| {
        searched((0..size).map(|n| json!({"n": n})).collect())
    });
    document("1,000 objects of 127 levels to search", 1000, 0, |size| {
        searched(
            (0..size)
                .map(|n| (0..124).fold(json!(n), |inner, _| json!({"in": inner})))
                .collect(),
        )
    });
}
