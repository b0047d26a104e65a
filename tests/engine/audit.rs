//! Causes, keys and the timeline of a set.

use counterfoil::{Audit, Context, Detail, Effort, Position, Status, Timeline};
use serde_json::Value;
use support::json::spaced;
use support::mint::*;

use crate::common::*;

/// Each entry lies in a file of its own, numbered as its row is.
pub fn audit_of(entries: &[Value], context: &Context) -> Audit {
    let mut audit = Audit::default();
    for (file, value) in (0..).zip(entries) {
        for entry in context.entries(value.to_string().as_bytes()) {
            let mut report = entry.verify(context, Detail::Problems);
            if let Some(diagnosis) = report.diagnose(&context.trust, Effort::Quick) {
                report.set_diagnosis(diagnosis);
            }
            audit.add(entry.record(
                &report,
                Position {
                    file,
                    ..Position::default()
                },
            ));
        }
    }
    audit.conclude(audit.compare(context));
    audit
}

pub fn judged(action: u32, state: &str) -> Value {
    evaluated(&evaluation(&action_ref(action), state))
}

pub fn done(action: u32, state: &str) -> Value {
    Key::named("executor").record(&outcome(&action_ref(action), state))
}

pub fn core_at(action: u32, state: &str, time: &str) -> Value {
    with(
        &evaluation(&action_ref(action), state),
        "/evaluated_at",
        time,
    )
}

fn spaced_at(action: u32, time: &str) -> Value {
    let core = core_at(action, "PASS", time);
    Key::named("evaluator").record_over(&core, spaced(&core).as_bytes())
}

fn edited(action: u32, from: &str) -> Value {
    with(&judged(action, from), "/evaluation_state", "PASS")
}

fn by_stranger(action: u32, name: &str) -> Value {
    let core = with(
        &evaluation(&action_ref(action), "PASS"),
        "/evaluator_id",
        name,
    );
    Key::named("stranger").record(&core)
}

fn named_keys() -> Context {
    let mut context = Context::default();
    for (identity, name) in [(EVALUATOR, "evaluator"), (EXECUTOR, "executor")] {
        context
            .trust
            .add_key_for(identity, given(&Key::named(name)), name)
            .unwrap();
    }
    context
}

#[test]
fn causes_group_by_problem_diagnosis_and_signer_with_edits_first() {
    let entries = [
        by_stranger(1, "agent:a"),
        spaced_at(2, "2026-08-14T10:00:00Z"),
        spaced_at(3, "2026-08-13T23:00:00Z"),
        by_stranger(4, "agent:b"),
        edited(5, "FAIL"),
        judged(6, "PASS"),
        judged(6, "PASS"),
    ];
    let audit = audit_of(&entries, &named_keys());
    let causes = audit.causes();
    let listed = causes
        .iter()
        .map(|cause| (&*cause.id, cause.count, &cause.rows[..]));
    // Case files store these ids.
    assert_eq!(
        Vec::from_iter(listed),
        [
            (
                "rejected signature.valid value_changed by agent:test:evaluator",
                1,
                &[4][..]
            ),
            (
                "rejected signature.valid spaced_json by agent:test:evaluator",
                2,
                &[1, 2]
            ),
            ("finding duplicate", 1, &[5, 6]),
            ("unverified signature.key by agent:a", 1, &[0]),
            ("unverified signature.key by agent:b", 1, &[3]),
        ]
    );
    let span = causes[1].span.unwrap();
    assert_eq!(span.days(span), "13–14 Aug");
    let first = counterfoil::Time::parse("2025-08-14T00:00:00Z").unwrap();
    assert_eq!(
        span.days(counterfoil::TimeSpan { first, ..span }),
        "13–14 Aug 2026"
    );
    assert!(!causes[0].is_authentic);
    assert_eq!(audit.cause_of(2).unwrap().id, causes[1].id);
    assert!(audit.cause_of(5).is_none());
    assert_eq!(audit.count(Status::Rejected), 3);
}

#[test]
fn a_title_names_values_only_if_every_entry_has_them() {
    let title = |entries: &[Value]| audit_of(entries, &trusting()).causes()[0].title.clone();
    assert_eq!(
        title(&[edited(1, "FAIL"), edited(2, "FAIL")]),
        "A FAIL was edited to PASS"
    );
    let mixed = title(&[edited(1, "FAIL"), edited(2, "INDETERMINATE")]);
    assert!(
        !mixed.contains("FAIL") && !mixed.contains("INDETERMINATE"),
        "{mixed}"
    );
}

#[test]
fn an_unearned_pass_is_called_that() {
    let action = Action::new(&report_order("a"));
    let title = |state, rows| {
        let entry = evaluated(&evaluation(&action.action_ref, state));
        let context = supplying(&action.ledger(&report_output(rows)));
        audit_of(&[entry], &context).causes()[0].title.clone()
    };
    assert_eq!(title("PASS", 99), "A PASS that its output did not earn");
    assert!(!title("FAIL", 5000).contains("PASS"));
}

#[test]
fn keys_count_what_they_signed_and_signers_without_one_follow() {
    let entries = [
        by_stranger(1, "agent:a"),
        judged(2, "PASS"),
        edited(3, "FAIL"),
    ];
    let context = named_keys();
    let audit = audit_of(&entries, &context);
    let keys = audit.keys(&context.trust);
    let listed = keys.iter().map(|key| {
        (
            key.origin.as_deref(),
            key.signers.concat(),
            key.authentic,
            audit.rows_of_key(key),
        )
    });
    assert_eq!(
        Vec::from_iter(listed),
        [
            (Some("evaluator"), EVALUATOR.to_owned(), 1, vec![1, 2]),
            (Some("executor"), String::new(), 0, vec![]),
            (None, "agent:a".to_owned(), 0, vec![0]),
        ]
    );
}

fn timeline(times: &[impl AsRef<str>], room: usize) -> Timeline {
    let entries = (0..)
        .zip(times)
        .map(|(action, time)| evaluated(&core_at(action, "PASS", time.as_ref())));
    let audit = audit_of(&Vec::from_iter(entries), &trusting());
    Timeline::of(&audit, 0..audit.len(), room)
}

#[test]
fn the_timeline_takes_the_shortest_unit_that_fits() {
    for (last, title, first_period) in [
        (
            "2026-08-01T00:30:00Z",
            "1 August 2026, by minute, UTC",
            "time:2026-08-01T00:00:00..2026-08-01T00:00:59",
        ),
        (
            "2026-08-31T23:59:59Z",
            "August 2026, by day, UTC",
            "time:2026-08-01",
        ),
        (
            "2026-12-02T00:00:00Z",
            "July 2026 to December 2026, by week, UTC",
            "time:2026-07-27..2026-08-02",
        ),
        (
            "2029-02-28T00:00:00Z",
            "August 2026 to February 2029, by month, UTC",
            "time:2026-08-01..2026-08-31",
        ),
    ] {
        let timeline = timeline(&["2026-08-01T00:00:07Z", last], 40);
        assert_eq!(timeline.title(), title);
        assert_eq!(timeline.periods[0].query(), first_period);
        assert_eq!(timeline.periods[0].all, 1);
        assert_eq!(timeline.periods.last().unwrap().all, 1);
    }
}

#[test]
fn an_outlying_time_is_counted_and_not_drawn() {
    let mut times: Vec<_> = (1..=31)
        .map(|day| format!("2026-08-{day:02}T12:00:00Z"))
        .collect();
    times.extend(["1970-01-01T00:00:00Z", "9999-12-31T23:59:59Z", "yesterday"].map(String::from));
    let timeline = timeline(&times, 70);
    assert_eq!(timeline.periods.len(), 31);
    assert_eq!((timeline.outliers, timeline.undated), (2, 1));
}

#[test]
fn every_entry_is_counted_once_at_any_width_and_at_the_ends_of_time() {
    let ends = ["0000-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59"];
    for times in [&ends[..], &ends[..1], &ends[1..], &[]] {
        for room in [0, 1, 2, 70] {
            let timeline = timeline(times, room);
            let drawn: usize = timeline.periods.iter().map(|period| period.all).sum();
            assert!(timeline.periods.len() <= room);
            assert_eq!(drawn + timeline.outliers + timeline.undated, times.len());
        }
    }
}
