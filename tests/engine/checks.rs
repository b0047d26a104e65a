//! Runs the table of cases.

use std::collections::HashSet;
use std::fmt::Write;
use std::sync::LazyLock;

use counterfoil::{Cover, Detail, Need, Outcome, Report, Status};
use support::mint::*;

use crate::cases::{self, Case};
use crate::common::*;

static TABLES: LazyLock<[(&str, Vec<Case>); 7]> = LazyLock::new(cases::all);

fn first_report(case: &Case) -> Report {
    reports(&case.bytes, &case.context).remove(0)
}

fn all_cases() -> impl Iterator<Item = &'static Case> {
    TABLES.iter().flat_map(|(_, cases)| cases)
}

#[test]
fn each_case_has_exactly_its_problems() {
    let mut wrong = Vec::new();
    for case in all_cases() {
        let report = first_report(case);
        let found = problems(&report);
        if found != case.problems {
            wrong.push(format!(
                "{}: expected {}, found {found}",
                case.name, case.problems
            ));
            continue;
        }
        let status = match case.problems.split(' ').next() {
            Some("fail") => Status::Rejected,
            Some("blocked") => Status::Unverified,
            _ => Status::Verified,
        };
        assert_eq!(report.status(), status, "{}", case.name);
        assert_eq!(
            report.claim().is_some(),
            status == Status::Verified,
            "{}",
            case.name
        );
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn every_rule_has_a_case_in_which_it_is_the_problem() {
    let mut met = HashSet::new();
    for case in all_cases() {
        met.extend(first_report(case).problems().iter().map(|check| check.rule));
    }
    let rules = counterfoil::formats().flat_map(|format| format.rules());
    let lacking: Vec<_> = rules
        .filter(|rule| !met.contains(rule))
        .map(|rule| rule.id)
        .collect();
    assert!(
        lacking.is_empty(),
        "add a case to tests/engine/cases for {lacking:?}"
    );
}

/// A forgotten rule would count as blocked, with nothing to tell the reader why.
#[test]
fn a_report_decides_exactly_the_rules_of_its_format() {
    for case in all_cases() {
        let report = first_report(case);
        let decided = report.checks().iter().map(|check| check.rule);
        assert!(decided.eq(report.format().rules()), "{}", case.name);
        for check in report.checks() {
            let has_grounds = check.outcome == Outcome::Pass
                || check.message().is_some()
                || check.blocked_by().is_some();
            assert!(has_grounds, "{}: {}", case.name, check.rule.id);
            let cause = check
                .blocked_by()
                .map(|rule| report.check(rule.id).unwrap());
            assert!(
                cause.is_none_or(|cause| cause.outcome > Outcome::Warn),
                "{}: {}",
                case.name,
                check.rule.id
            );
        }
    }
}

#[test]
fn a_format_has_each_id_once_and_each_group_in_one_piece() {
    for format in counterfoil::formats() {
        let ids: HashSet<_> = format.rules().map(|rule| rule.id).collect();
        assert_eq!(ids.len(), format.rules().count(), "{}", format.name);
        let mut groups: Vec<_> = format.rules().map(|rule| rule.group).collect();
        groups.dedup();
        assert_eq!(groups.iter().collect::<HashSet<_>>().len(), groups.len());
        for rule in format.rules() {
            assert_eq!(rule.id.split('.').next(), Some(rule.group.id));
        }
    }
}

#[test]
fn the_level_of_detail_changes_no_outcome() {
    for case in all_cases() {
        let entry = case.context.entries(&case.bytes).next().unwrap();
        let full = entry.verify(&case.context, Detail::Documents);
        for detail in [Detail::Brief, Detail::Problems] {
            let short = entry.verify(&case.context, detail);
            assert_eq!(outcomes(&short), outcomes(&full), "{}", case.name);
            assert_eq!(short.replay(), full.replay(), "{}", case.name);
            assert!(short.documents().is_empty());
            for check in short.problems() {
                assert!(check.message().is_some(), "{}", case.name);
            }
        }
    }
}

#[test]
fn what_is_shown_as_signed_is_what_was_verified() {
    for case in all_cases() {
        let report = first_report(case);
        let mut shown = report
            .documents()
            .iter()
            .filter(|document| document.cover == Cover::Signature);
        let bytes = shown.next_back().map(|document| &document.bytes[..]);
        assert_eq!(bytes, report.signed_bytes().as_deref(), "{}", case.name);
    }
}

#[test]
fn a_report_says_what_it_lacks() {
    let report = report(Key::named("evidence").eza(&eza_read()), &bare(&[]));
    let needs: Vec<_> = report
        .checks()
        .iter()
        .filter_map(|check| check.needs())
        .collect();
    assert_eq!(needs, [&Need::Key, &Need::Release]);
    let cause = report.signature_check().unwrap().blocked_by();
    assert_eq!(cause, report.key_check().map(|check| check.rule));
}

/// One row for each check that is a problem, with the values that it compared.
fn write_problems(report: &Report, out: &mut String) {
    for check in report.problems() {
        let outcome = check.outcome.name();
        let sentence = report.sentence(check);
        writeln!(out, "    {outcome:8}{:29}{sentence}", check.rule.id).unwrap();
        let Some(evidence) = check.evidence() else {
            continue;
        };
        if let (Some(expected), Some(found)) = (&evidence.expected, &evidence.found) {
            writeln!(out, "{:41}expected {expected}, found {found}", "").unwrap();
        }
    }
}

#[test]
fn the_problems_read_as_recorded() {
    for (name, cases) in TABLES.iter() {
        let mut out = String::new();
        for case in cases {
            let report = first_report(case);
            write!(out, "{}: {}", case.name, report.status().word()).unwrap();
            if let Some(replay) = report.replay() {
                write!(out, ", replay {}", replay.name().to_lowercase()).unwrap();
            }
            out.push('\n');
            write_problems(&report, &mut out);
        }
        insta::assert_snapshot!(*name, out);
    }
}
