//! Causes that one receipt proves, tried on others.

use counterfoil::{Context, KnownCauses, Report};
use serde_json::Value;
use sha2::{Digest, Sha256};
use support::mint::*;

use super::{ids, with_spaces};
use crate::common::*;

fn signed_as(policy: &str, write: impl Fn(&str) -> String) -> Value {
    let core = with(&passing(), "/policy_ref", policy);
    Key::named("evaluator").record_over(&core, write(&canonical(&core)).as_bytes())
}

fn learnt_from(receipts: &[Value], context: &Context) -> KnownCauses {
    let mut known = KnownCauses::default();
    for receipt in receipts {
        known.search(&mut report(receipt, context), &context.trust);
    }
    known
}

fn explain(known: &KnownCauses, receipt: &Value, context: &Context) -> String {
    let mut report = report(receipt, context);
    let is_explained = known.try_on(&mut report, &context.trust, 0);
    assert_eq!(is_explained, !report.diagnosis().explanations.is_empty());
    assert!(report.diagnosis().tried.is_none());
    ids(report.diagnosis())
}

#[test]
fn a_known_cause_is_cut_down_to_what_matters_in_each_receipt() {
    let context = &trusting();
    let gson = |text: &str| {
        with_spaces(text)
            .replace('=', "\\u003d")
            .replace('<', "\\u003c")
    };
    let known = learnt_from(&[signed_as("a=b", gson)], context);
    for (policy, wanted) in [
        ("c=d", "spaced_json gson_escapes"),
        ("c<d", "spaced_json html_escapes"),
        ("plain", "spaced_json"),
    ] {
        assert_eq!(explain(&known, &signed_as(policy, gson), context), wanted);
    }
    assert_eq!(
        explain(
            &known,
            &signed_as("c=d", |text| format!("{text}\n")),
            context
        ),
        ""
    );
}

#[test]
fn a_change_that_does_nothing_to_a_receipt_is_not_named() {
    let context = &listing(trusting(), &[Key::named("witness").list_entry(WITNESS)]);
    let lossy = |text: &str| with_spaces(text).replace('é', "?");
    let known = learnt_from(&[signed_as("é", lossy)], context);
    assert_eq!(
        explain(&known, &signed_as("éé", lossy), context),
        "spaced_json unicode_changed"
    );
    assert_eq!(
        explain(&known, &signed_as("e", lossy), context),
        "spaced_json"
    );

    // For a SAR it is right to sign the digest.
    let hash = |core: &Value| Sha256::digest(with_spaces(&canonical(core)));
    let known = learnt_from(
        &[Key::named("evaluator").record_over(&passing(), &hash(&passing()))],
        context,
    );
    let sar = Key::named("witness").sar_over(&sar_core("task"), &hash(&sar_core("task")));
    assert_eq!(explain(&known, &sar, context), "spaced_json");
}

/// As a run does it: workers try a clone that is `lag` receipts old, and then the rest are tried.
fn run(receipts: &[Value], lag: usize, mut searches: usize, context: &Context) -> Vec<String> {
    let mut known = KnownCauses::default();
    let mut results = Vec::new();
    for batch in receipts.chunks(lag) {
        let snapshot = known.clone();
        for receipt in batch {
            let mut report: Report = report(receipt, context);
            let is_explained = snapshot.try_on(&mut report, &context.trust, 0)
                || known.try_on(&mut report, &context.trust, snapshot.len());
            if !is_explained && searches > 0 {
                searches -= 1;
                known.search(&mut report, &context.trust);
            }
            results.push(format!("{:?}", report.diagnosis()));
        }
    }
    results
}

#[test]
fn results_do_not_depend_on_how_old_a_workers_clone_is() {
    let context = &trusting();
    let receipts: Vec<_> = (0..24)
        .map(|number| {
            let policy = format!("é/{number}");
            match number % 4 {
                0 => signed_as(&policy, with_spaces),
                1 => signed_as(&policy, |text| text.replace("PASS", "FAIL")),
                2 => signed_as(&policy, |text| text.replace('/', "\\/")),
                _ => signed_as(&policy, |text| format!("{text}\n")),
            }
        })
        .collect();
    let one_by_one = run(&receipts, 1, 3, context);
    let explained = one_by_one
        .iter()
        .filter(|result| result.contains("as_signed"));
    assert_eq!(explained.count(), 18);
    for lag in [2, 5, 24] {
        assert_eq!(run(&receipts, lag, 3, context), one_by_one);
    }
}

#[test]
fn a_cause_is_kept_once_and_an_unexplained_failure_adds_none() {
    let receipts = [
        signed_as("a", with_spaces),
        signed_as("b", with_spaces),
        signed_as("c", |_| String::new()),
    ];
    assert_eq!(learnt_from(&receipts, &trusting()).len(), 1);
}

#[test]
fn only_so_many_causes_are_kept_that_cost_every_failure_a_check() {
    let context = &trusting();
    let marked = |number: usize, write: fn(&str) -> String| {
        with(&signed_as("a", write), &format!("/mark{number}"), 1)
    };
    let general: Vec<_> = (0..66).map(|number| marked(number, with_spaces)).collect();
    assert_eq!(learnt_from(&general, context).len(), 64);
    let particular: Vec<_> = (0..66)
        .map(|number| marked(number, str::to_owned))
        .collect();
    assert_eq!(learnt_from(&particular, context).len(), 66);
}
