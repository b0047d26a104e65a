//! Findings across receipts.

use counterfoil::Detail;
use counterfoil::join::{Actions, Anomaly, Contribution, Join};
use serde_json::{Value, json};
use support::mint::*;

use crate::common::*;

fn join(entries: &[Value], material: &[Value]) -> Actions {
    let mut context = bare(&["evaluator", "executor"]);
    context.material = supplying(material).material;
    let mut join = Join::default();
    for (number, entry) in (0..).zip(counterfoil::entries(json!(entries).to_string().as_bytes())) {
        join.add(
            number,
            Contribution::of(&entry, &entry.verify(&context, Detail::Problems)),
        );
    }
    join.finish(&context.material)
}

fn found(entries: &[Value]) -> String {
    join(entries, &[])
        .counts()
        .iter()
        .map(|(anomaly, count)| format!("{count} {}", anomaly.id()))
        .collect::<Vec<_>>()
        .join(", ")
}

fn judged(action: u32, state: &str) -> Value {
    evaluated(&evaluation(&action_ref(action), state))
}

fn done(action: u32, state: &str) -> Value {
    Key::named("executor").record(&outcome(&action_ref(action), state))
}

#[test]
fn each_anomaly() {
    let at = |time| {
        Key::named("executor").record(&with(
            &outcome(&action_ref(1), "PROCEEDED"),
            "/recorded_at",
            time,
        ))
    };
    let second_opinion = evaluated(&with(
        &evaluation(&action_ref(1), "FAIL"),
        "/evaluator_id",
        "agent:second",
    ));
    assert_eq!(
        found(&[
            judged(1, "PASS"),
            done(1, "PROCEEDED"),
            judged(2, "FAIL"),
            done(2, "BLOCKED")
        ]),
        ""
    );
    assert_eq!(
        found(&[judged(1, "PASS"), judged(2, "PASS"), second_opinion]),
        ""
    );
    assert_eq!(found(&[done(1, "BLOCKED")]), "");
    assert_eq!(found(&[judged(1, "PASS")]), "");
    assert_eq!(
        found(&[judged(1, "PASS"), at("2026-08-14T11:30:00+02:00")]),
        ""
    );
    assert_eq!(
        found(&[judged(1, "PASS"), judged(1, "FAIL"), judged(1, "PASS")]),
        "1 conflict, 1 duplicate"
    );
    assert_eq!(
        found(&[done(1, "BLOCKED"), done(1, "FAILED")]),
        "1 conflict"
    );
    assert_eq!(
        found(&[judged(1, "PASS"), judged(1, "PASS"), judged(1, "PASS")]),
        "1 duplicate"
    );
    assert_eq!(
        found(&[judged(1, "INDETERMINATE"), done(1, "PROCEEDED")]),
        "1 proceeded_without_pass"
    );
    assert_eq!(
        found(&[judged(1, "PASS"), at("2026-08-14T11:29:59+02:00")]),
        "1 outcome_before_evaluation"
    );
    assert_eq!(
        found(&[
            judged(1, "PASS"),
            evaluated(&outcome(&action_ref(1), "PROCEEDED"))
        ]),
        "1 same_key"
    );
    assert_eq!(found(&[done(1, "PROCEEDED")]), "1 missing_evaluation");
    assert_eq!(
        found(&[judged(1, "PASS"), judged(3, "PASS"), done(2, "BLOCKED")]),
        "1 missing_evaluation, 2 missing_outcome"
    );
    let both = join(
        &[judged(1, "FAIL"), judged(1, "FAIL"), done(1, "PROCEEDED")],
        &[],
    );
    assert_eq!(
        both.list()[0].anomalies().collect::<Vec<_>>(),
        [Anomaly::ProceededWithoutPass, Anomaly::Duplicate]
    );
    assert!(
        Anomaly::ALL
            .iter()
            .all(|anomaly| anomaly.meaning().ends_with('.'))
    );
}

#[test]
fn only_a_sound_signature_joins_whatever_else_fails() {
    let pass = judged(1, "PASS");
    for doubted in [
        with(&pass, "/evaluation_state", "FAIL"),
        with(&judged(1, "FAIL"), "/signature/key_id", "x"),
        Key::named("stranger").record(&evaluation(&action_ref(1), "FAIL")),
    ] {
        assert_eq!(found(&[pass.clone(), doubted]), "");
    }
    assert_eq!(found(&[pass, judged(1, "MAYBE")]), "1 conflict");
    let odd = join(
        &["PASS", "FAIL"].map(|state| evaluated(&evaluation("order 7", state))),
        &[],
    );
    assert_eq!(
        odd.with(Anomaly::Conflict)
            .map(|action| action.action_ref.to_string())
            .collect::<Vec<_>>(),
        ["order 7"]
    );

    let context = listing(trusting(), &[]);
    let entry = counterfoil::entries(done(1, "PROCEEDED").to_string().as_bytes())
        .next()
        .unwrap();
    let (mut join, warned) = (Join::default(), entry.verify(&context, Detail::Problems));
    assert_eq!(
        (problems(&warned).as_str(), warned.action_ref()),
        ("warn signature.key_listed", Some(&*action_ref(1)))
    );
    join.add(0, Contribution::of(&entry, &warned));
    assert_eq!(join.finish(&context.material).list().len(), 1);
}

#[test]
fn actions_come_in_input_order_with_their_entries() {
    let actions = join(
        &[
            judged(3, "PASS"),
            done(2, "BLOCKED"),
            done(3, "PROCEEDED"),
            judged(1, "PASS"),
            judged(2, "FAIL"),
        ],
        &[],
    );
    let listed: Vec<_> = actions
        .list()
        .iter()
        .map(|action| (action.action_ref.to_string(), actions.entries(action)))
        .collect();
    assert_eq!(
        listed,
        [
            (action_ref(3), &[0, 2][..]),
            (action_ref(1), &[3]),
            (action_ref(2), &[4, 1])
        ]
    );
}

#[test]
fn a_commitment_that_no_record_names() {
    let [named, given, wrapped] = ["a", "b", "c"].map(|order| Action::new(&report_order(order)));
    let receipt = evaluated(&evaluation(&named.action_ref, "PASS"));
    let material = [
        named.material.clone(),
        given.material.clone(),
        given.ledger(&json!({}))[0].clone(),
    ];
    let actions = join(
        &[json!({"receipt": receipt, "next": wrapped.material})],
        &material,
    );
    let mut unnamed: Vec<_> = actions
        .with(Anomaly::UnreceiptedAction)
        .map(|action| action.action_ref.to_string())
        .collect();
    unnamed.sort_by_key(|action| *action != given.action_ref);
    assert_eq!(unnamed, [given.action_ref, wrapped.action_ref]);
}
