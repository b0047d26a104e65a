//! Findings across receipts.

use counterfoil::{Context, Status, finding_kinds};
use serde_json::{Value, json};
use support::mint::*;

use crate::audit::{audit_of, done, judged};
use crate::common::*;

/// Such as `1 conflict, 2 duplicate`.
fn found_under(entries: &[Value], context: &Context) -> String {
    let audit = audit_of(entries, context);
    let causes = audit.causes().into_iter();
    let counts =
        causes.filter_map(|cause| Some(format!("{} {}", cause.count, cause.finding_kind()?.id)));
    Vec::from_iter(counts).join(", ")
}

#[track_caller]
fn assert_finds(entries: &[Value], expected: &str) {
    assert_eq!(found_under(entries, &trusting()), expected);
}

fn proceeded_at(time: &str) -> Value {
    let core = outcome(&action_ref(1), "PROCEEDED");
    Key::named("executor").record(&with(&core, "/recorded_at", time))
}

fn edited(action: u32) -> Value {
    with(&judged(action, "FAIL"), "/evaluation_state", "PASS")
}

#[test]
fn sound_pairs_and_sets_of_one_kind_have_none() {
    assert_finds(
        &[
            judged(1, "PASS"),
            done(1, "PROCEEDED"),
            judged(2, "FAIL"),
            done(2, "BLOCKED"),
        ],
        "",
    );
    assert_finds(&[done(1, "BLOCKED")], "");
    assert_finds(&[judged(1, "PASS")], "");
    assert_finds(
        &[judged(1, "PASS"), proceeded_at("2026-08-14T11:30:00+02:00")],
        "",
    );
}

#[test]
fn one_signer_may_sign_once() {
    assert_finds(
        &[judged(1, "PASS"), judged(1, "FAIL"), judged(1, "PASS")],
        "1 conflict, 1 duplicate",
    );
    assert_finds(&[done(1, "BLOCKED"), done(1, "FAILED")], "1 conflict");
    assert_finds(
        &[judged(1, "PASS"), judged(1, "PASS"), judged(1, "PASS")],
        "1 duplicate",
    );

    let second = with(
        &evaluation(&action_ref(1), "FAIL"),
        "/evaluator_id",
        "agent:second",
    );
    let entries = [judged(1, "PASS"), evaluated(&second)];
    assert_eq!(found_under(&entries, &bare(&["evaluator"])), "");
}

#[test]
fn an_outcome_is_held_to_its_evaluation() {
    assert_finds(
        &[judged(1, "INDETERMINATE"), done(1, "PROCEEDED")],
        "1 proceeded_without_pass",
    );
    assert_finds(
        &[edited(1), done(1, "PROCEEDED")],
        "1 proceeded_on_rejected",
    );
    assert_finds(&[edited(1), judged(1, "PASS"), done(1, "PROCEEDED")], "");
    assert_finds(
        &[judged(1, "PASS"), proceeded_at("2026-08-14T11:29:59+02:00")],
        "1 outcome_before_evaluation",
    );

    let both = [
        judged(1, "PASS"),
        evaluated(&outcome(&action_ref(1), "PROCEEDED")),
    ];
    assert_eq!(found_under(&both, &bare(&["evaluator"])), "1 same_key");
}

#[test]
fn a_half_is_missing_only_if_no_entry_of_any_status_is_it() {
    assert_finds(&[done(1, "PROCEEDED")], "1 missing_evaluation");
    assert_finds(
        &[judged(1, "PASS"), judged(3, "PASS"), done(2, "BLOCKED")],
        "1 missing_evaluation, 2 missing_outcome",
    );
    assert_finds(&[edited(1), done(1, "BLOCKED")], "");
}

#[test]
fn only_a_sound_signature_joins_whatever_else_fails() {
    let pass = judged(1, "PASS");
    for doubted in [
        with(&pass, "/evaluation_state", "FAIL"),
        with(&judged(1, "FAIL"), "/signature/key_id", "x"),
        Key::named("stranger").record(&evaluation(&action_ref(1), "FAIL")),
    ] {
        assert_finds(&[pass.clone(), doubted], "");
    }
    assert_finds(&[pass, judged(1, "MAYBE")], "1 conflict");

    let odd = ["PASS", "FAIL"].map(|state| evaluated(&evaluation("order 7", state)));
    let audit = audit_of(&odd, &trusting());
    assert_eq!(audit.finding_id(&audit.findings()[0]), "conflict order 7");
}

#[test]
fn a_witness_may_give_one_verdict_on_a_task() {
    let witness = Key::named("witness");
    let pass = witness.sar(&sar_core("task"));
    let fail = witness.sar(&with(&sar_core("task"), "/verdict", "FAIL"));
    let found = found_under(&[pass.clone(), fail, pass], &witnessing());
    assert_eq!(found, "1 verdicts_differ, 1 duplicate");
}

#[test]
fn a_conflict_and_newer_bindings_limit_the_status() {
    let conflict = audit_of(&[judged(1, "PASS"), judged(1, "FAIL")], &trusting());
    assert_eq!(conflict.count(Status::Verified), 2);
    assert_eq!(conflict.status(), Status::Rejected);

    let publisher = Key::named("publisher");
    let bindings = |version| {
        publisher.record(&publisher.bindings(version, &[(EVALUATOR, &Key::named("evaluator"))]))
    };
    let mut context = trusting();
    context
        .trust
        .set_bindings(bindings(2).to_string().as_bytes(), "bindings")
        .unwrap();
    assert_eq!(
        audit_of(&[bindings(2)], &context).status(),
        Status::Verified
    );
    assert_eq!(
        audit_of(&[bindings(3)], &context).status(),
        Status::Unverified
    );

    let limiting = finding_kinds()
        .into_iter()
        .filter(|kind| kind.at_best != Status::Verified);
    let ids: Vec<_> = limiting.map(|kind| kind.id).collect();
    assert!(
        ids.contains(&"conflict") && !ids.contains(&"duplicate"),
        "{ids:?}"
    );
}

#[test]
fn actions_come_in_input_order_with_their_entries_and_findings() {
    let entries = [
        judged(3, "PASS"),
        done(2, "PROCEEDED"),
        done(3, "PROCEEDED"),
        judged(1, "PASS"),
        edited(2),
    ];
    let audit = audit_of(&entries, &trusting());
    let mut listed = Vec::new();
    for action in (0..).map_while(|number| audit.action(number)) {
        let findings = audit
            .findings_about(action.subject)
            .map(|finding| finding.kind.id);
        listed.push((
            action.subject.to_string(),
            action.rows,
            Vec::from_iter(findings),
        ));
    }
    assert_eq!(
        listed,
        [
            (action_ref(3), &[0, 2][..], vec![]),
            (action_ref(2), &[1, 4], vec!["proceeded_on_rejected"]),
            (action_ref(1), &[3], vec!["missing_outcome"]),
        ]
    );
    let counts = (0..5).map(|row| audit.findings_of(row).count());
    assert_eq!(Vec::from_iter(counts), [0, 1, 0, 1, 1]);
}

#[test]
fn a_commitment_that_no_entry_of_any_status_names() {
    let [named, forged, withheld] = ["a", "b", "c"].map(|order| Action::new(&report_order(order)));
    let entries = [
        evaluated(&evaluation(&named.action_ref, "PASS")),
        Key::named("stranger").record(&evaluation(&forged.action_ref, "PASS")),
    ];
    let [again, _] = withheld.ledger(&json!({}));
    let context = supplying(&[named.material, forged.material, withheld.material, again]);
    let audit = audit_of(&entries, &context);
    let ids = audit
        .findings()
        .iter()
        .map(|finding| audit.finding_id(finding));
    assert_eq!(
        Vec::from_iter(ids),
        [format!("unreceipted_action {}", withheld.action_ref)]
    );
}
