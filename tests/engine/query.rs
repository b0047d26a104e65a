//! The query language.

use counterfoil::{Audit, Candidate, Context, Mark, Query};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;
use support::mint::*;

use crate::audit::{audit_of, core_at, done};
use crate::common::*;

const FILES: [&str; 5] = [
    "a.json",
    "b.json",
    "Day 20, \"late\".json",
    "d.json",
    "e.json",
];

struct Set {
    entries: Vec<Value>,
    context: Context,
    audit: Audit,
}

fn set() -> Set {
    let invoiced = Action::new(&with(&report_order("a"), "/invoice", "INV-2041 Größe"));
    let entries = vec![
        evaluated(&core_at(0, "FAIL", "2026-08-19T23:59:59.5Z")),
        with(
            &evaluated(&core_at(1, "FAIL", "2026-08-21T01:00:00+02:00")),
            "/evaluation_state",
            "PASS",
        ),
        done(1, "PROCEEDED"),
        evaluated(&evaluation(&invoiced.action_ref, "PASS")),
        Key::named("witness").sar(&sar_core("task")),
    ];
    let context = supplying(&invoiced.ledger(&report_output(5000)));
    let audit = audit_of(&entries, &context);
    Set {
        entries,
        context,
        audit,
    }
}

fn mark_of(row: u32) -> Option<Mark> {
    (row == 1).then_some(Mark::Escalate)
}

impl Set {
    /// It also holds the test of a whole audit to the test of one entry.
    fn select(&self, text: &str) -> Vec<u32> {
        let query = Query::parse(text).unwrap();
        let mut rows = query.select(&self.audit, &FILES, mark_of);
        for row in 0..self.audit.len() {
            let findings: Vec<_> = self
                .audit
                .findings_of(row)
                .map(|finding| finding.kind.id)
                .collect();
            let candidate = Candidate {
                row: self.audit.row(row),
                file: FILES[row as usize],
                findings: &findings,
                mark: mark_of(row),
            };
            assert_eq!(query.fields_hold(&candidate), rows.contains(&row), "{text}");
        }
        rows.retain(|&row| {
            let text = self.entries[row as usize].to_string();
            let entry = self.context.entries(text.as_bytes()).next().unwrap();
            query.words_hold(&entry, self.audit.row(row).subject, &self.context.material)
        });
        rows
    }
}

#[test]
fn each_field_selects_its_entries() {
    let set = set();
    let action = action_ref(1);
    let table: &[(&str, &[u32])] = &[
        ("", &[0, 1, 2, 3, 4]),
        ("status:verified", &[0, 2, 3]),
        ("STATUS:Rejected,unverified", &[1, 4]),
        ("-status:verified  -status:rejected", &[4]),
        ("check:signature.valid", &[1, 4]),
        ("check:signature", &[]),
        ("cause:value_changed", &[1]),
        ("cause:value", &[]),
        ("finding:proceeded_on_rejected", &[1, 2]),
        ("-finding:missing_outcome", &[1, 2, 4]),
        ("mark:escalate", &[1]),
        ("mark:none,ok", &[0, 2, 3, 4]),
        ("format:outcome", &[2]),
        ("says:pas", &[1, 3, 4]),
        ("signer:test:exec", &[2]),
        (
            &format!("key:{}", &Key::named("executor").fingerprint()[..15]),
            &[2],
        ),
        (&format!("action:{action}"), &[1, 2]),
        (
            &format!("action:{}", action[20..30].to_uppercase()),
            &[1, 2],
        ),
        ("file:\"day 20,\"", &[2]),
        (&Query::term("file", FILES[2]), &[2]),
    ];
    for (text, rows) in table {
        assert_eq!(set.select(text), *rows, "{text}");
    }
}

#[test]
fn times_are_utc_and_both_ends_are_included() {
    let set = set();
    let table: &[(&str, &[u32])] = &[
        ("time:2026-08-20", &[1]),
        ("time:2026-08-21", &[]),
        ("time:2026-08", &[0, 1, 2, 3, 4]),
        ("time:2026-08-15..2026-08-19", &[0]),
        ("time:2026-08-19..", &[0, 1]),
        ("time:..2026-08-14t09:31", &[2, 3]),
        ("time:\"2026-08-14 09:32\",2026-08-20T23", &[1, 4]),
        ("time:2026-08-19T23:59:59Z", &[0]),
        ("time:2026-08-19T23:59:59.5", &[0]),
        (
            "time:2026-08-19T23:59:59.6Z..2026-08-21T01:00:00+02:00",
            &[1],
        ),
        ("-time:2026-08-14", &[0, 1]),
    ];
    for (text, rows) in table {
        assert_eq!(set.select(text), *rows, "{text}");
    }
}

#[test]
fn a_bare_word_is_found_in_the_receipt_or_its_material() {
    let set = set();
    let table: &[(&str, &[u32])] = &[
        ("inv-2041", &[3]),
        ("\"2041 GRÖßE\"", &[3]),
        ("\"q3 deliveries\"", &[3]),
        ("spec_match,proceeded", &[2, 4]),
        ("pass -inv-2041 -status:rejected", &[4]),
        ("\"agent:test:executor\"", &[2]),
        (&action_ref(1), &[1, 2]),
    ];
    for (text, rows) in table {
        assert_eq!(set.select(text), *rows, "{text}");
    }
}

#[test]
fn a_fault_is_named_with_its_place_and_the_choices() {
    for (text, column, words) in [
        (
            "größe -stauts:rejected",
            8,
            "The fields are status, check, cause,",
        ),
        ("status:rejected,bad", 17, "verified, unverified, rejected"),
        ("mark:done", 6, "ok, escalate, none"),
        ("a says:", 3, "`says:` lacks a value"),
        ("a -", 3, "lacks a value"),
        ("a \"b c", 3, "not closed"),
        ("time:2026-02-30", 6, "is not a UTC date"),
        ("time:..", 6, "is not a UTC date"),
        ("time:2026-08-02..2026-08-01", 6, "ends before it begins"),
    ] {
        let error = Query::parse(text).unwrap_err();
        assert_eq!(error.column, column, "{text}");
        assert!(error.message.contains(words), "{text}: {error}");
    }
}

#[test]
fn completion_offers_fields_and_the_values_that_are_there() {
    let set = set();
    let table: &[(&str, usize, &[&str])] = &[
        ("a -S", 3, &["status:", "says:", "signer:"]),
        ("status:rejected,v", 16, &["verified"]),
        ("cause:", 6, &["value_changed"]),
        ("finding:pro", 8, &["proceeded_on_rejected"]),
        ("signer:exec", 7, &[EXECUTOR]),
        ("file:\"day 2", 5, &["\"Day 20, \"\"late\"\".json\""]),
        ("nothing:", 8, &[]),
    ];
    for (text, start, choices) in table {
        let completion = Query::complete(text, &set.audit, &FILES);
        assert_eq!(completion.start, *start, "{text}");
        assert_eq!(completion.choices, *choices, "{text}");
    }
}

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(8032),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn places_in_any_text_are_within_it(
        pieces in prop::collection::vec(
            prop::sample::select(vec![
                "time:", "status:", "file:", "2026", "-", "08", "..", ",", "\"", " ", "İ", ":", "T",
            ]),
            0..9,
        )
    ) {
        let text = pieces.concat();
        if let Err(error) = Query::parse(&text) {
            prop_assert!(text.get(error.range).is_some());
        }
        let completion = Query::complete(&text, &Audit::default(), &FILES);
        prop_assert!(text.is_char_boundary(completion.start));
    }
}
