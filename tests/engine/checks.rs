//! Runs the table of cases.

use std::collections::HashSet;
use std::fmt::Write;

use counterfoil::{Check, Cover, Detail, Evidence, Input, Outcome, Report, Spot, Status};
use support::mint::*;

use crate::cases::{self, Case};
use crate::common::*;

fn first_report(case: &Case) -> Report {
    reports(&case.bytes, &case.context).remove(0)
}

fn all_cases() -> impl Iterator<Item = Case> {
    cases::all().into_iter().flat_map(|(_, cases)| cases)
}

#[test]
fn each_case_has_exactly_its_problems() {
    let mut wrong = Vec::new();
    for case in all_cases() {
        let report = first_report(&case);
        let status = match case.problems.split(' ').next() {
            Some("fail") => Status::Rejected,
            Some("blocked") => Status::Unverified,
            _ => Status::Verified,
        };
        if (
            problems(&report).as_str(),
            report.status(),
            report.claim().is_some(),
        ) != (case.problems, status, status == Status::Verified)
        {
            wrong.push(format!(
                "{}: expected {:?}, found {:?}",
                case.name,
                case.problems,
                problems(&report)
            ));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn every_rule_has_a_case_in_which_it_is_the_problem() {
    let met: HashSet<_> = all_cases()
        .flat_map(|case| {
            first_report(&case)
                .problems()
                .iter()
                .map(|check| check.rule)
                .collect::<Vec<_>>()
        })
        .collect();
    let all: HashSet<_> = counterfoil::formats()
        .flat_map(|format| format.rules())
        .collect();
    let lacking: Vec<_> = all.difference(&met).collect();
    assert!(
        lacking.is_empty(),
        "add a case to tests/engine/cases for {lacking:#?}"
    );
    assert!(met.is_subset(&all));
}

#[test]
fn a_format_has_each_id_once_and_each_group_in_one_piece() {
    assert_eq!(counterfoil::formats().collect::<HashSet<_>>().len(), 6);
    for format in counterfoil::formats() {
        let mut groups: Vec<_> = format.rules().map(|rule| rule.group()).collect();
        // A ledger's summaries keep one bit for each rule in a u64.
        assert!(groups.len() <= 64);
        assert_eq!(
            format
                .rules()
                .map(|rule| rule.id)
                .collect::<HashSet<_>>()
                .len(),
            groups.len()
        );
        groups.dedup();
        assert_eq!(groups.iter().collect::<HashSet<_>>().len(), groups.len());
        assert_eq!(
            counterfoil::formats()
                .filter(|other| *other == format)
                .count(),
            1
        );
    }
}

#[test]
fn the_level_of_detail_changes_no_outcome() {
    for case in all_cases() {
        let entry = counterfoil::entries(&case.bytes).next().unwrap();
        let [brief, full] =
            [Detail::Problems, Detail::Documents].map(|detail| entry.verify(&case.context, detail));
        let outcomes = |report: &Report| {
            report
                .checks()
                .iter()
                .map(|check| check.outcome)
                .collect::<Vec<_>>()
        };
        assert_eq!(
            (outcomes(&brief), brief.replay()),
            (outcomes(&full), full.replay()),
            "{}",
            case.name
        );
        assert!(
            brief.documents().is_empty()
                && brief
                    .problems()
                    .iter()
                    .all(|check| check.message().is_some()),
            "{}",
            case.name
        );
        assert!(
            brief
                .check("envelope.size")
                .is_some_and(|check| check.evidence().is_none() == (check.outcome == Outcome::Pass))
        );
    }
}

#[test]
fn what_is_shown_as_signed_is_what_was_verified() {
    for case in all_cases() {
        let report = first_report(&case);
        let mut shown = report
            .documents()
            .iter()
            .filter(|document| document.cover == Cover::Signature);
        assert_eq!(
            shown.next_back().map(|document| &document.bytes[..]),
            report.signed_bytes().as_deref(),
            "{}",
            case.name
        );
        assert!(
            report
                .documents()
                .iter()
                .all(|document| document.name != "Digest" || document.json.is_empty())
        );
    }
}

#[test]
fn a_report_points_to_its_signature_check_and_to_what_it_lacks() {
    let eza = Key::named("evidence").eza(&eza_read());
    let checks = [eza.clone(), with(&eza, "/signature_hex", "00")]
        .map(|receipt| report(receipt, &bare(&[])));
    let ids = checks
        .each_ref()
        .map(|report| report.signature_check().unwrap().rule.id);
    assert_eq!(ids, ["signature.valid", "envelope.signature_encoding"]);
    let lacking: Vec<_> = checks[0]
        .checks()
        .iter()
        .filter_map(|check| check.evidence()?.lacks)
        .collect();
    assert_eq!(lacking, [Input::Key, Input::Release]);
}

#[test]
fn the_rules_of_a_replay_are_its_links_its_state_and_its_reason() {
    let rules = report(evaluated(&passing()), &trusting()).format().rules();
    let ids: Vec<_> = rules
        .filter(|rule| rule.is_replay())
        .map(|rule| &rule.id["replay.".len()..])
        .collect();
    assert_eq!(
        ids,
        [
            "action_ref",
            "request_digest",
            "body_digest",
            "state",
            "reason_code"
        ]
    );
}

fn describe(evidence: &Evidence, out: &mut String) {
    let values = evidence.expected.iter().zip(&evidence.found);
    values.for_each(|(expected, found)| {
        write!(
            out,
            " [{expected} {} {found}]",
            if evidence.comparable { "=" } else { "|" }
        )
        .unwrap()
    });
    for place in &evidence.places {
        match &place.spot {
            Spot::Member(pointer) => write!(out, " @{}{pointer}", place.document).unwrap(),
            Spot::Bytes(range) => write!(out, " @{}[{range:?}]", place.document).unwrap(),
        }
    }
    for step in &evidence.steps {
        write!(
            out,
            "\n    {} {}: {}",
            step.outcome.name(),
            step.title,
            step.evidence.message
        )
        .unwrap();
        describe(&step.evidence, out);
    }
}

/// What reports say, word for word. A line that an earlier case already gave is left out.
#[test]
fn the_evidence_reads_as_recorded() {
    for (name, cases) in cases::all() {
        let (mut out, mut seen) = (String::new(), HashSet::new());
        for case in cases {
            let report = first_report(&case);
            let marks: String = report
                .checks()
                .iter()
                .map(|check| check.outcome.name().chars().next().unwrap())
                .collect();
            let replay = report.replay().map_or("-", |replay| replay.name());
            writeln!(
                out,
                "{}: {} {replay} {marks}",
                case.name,
                report.status().name()
            )
            .unwrap();
            let key = report.key().map(|key| key.origin().to_string());
            let mut lines = vec![format!(
                "  about {:?}",
                (
                    report.format().name,
                    report.signer(),
                    report.says(),
                    key,
                    report.basis().collect::<Vec<_>>(),
                    report.profile()
                )
            )];
            lines.extend(report.documents().iter().map(|document| {
                format!(
                    "  shows {:?}",
                    (
                        document.name,
                        document.cover,
                        document.bytes_name,
                        document.json.start
                    )
                )
            }));
            lines.extend(report.checks().iter().map(check_line));
            // Digests differ from case to case, and would make every line new.
            lines.retain(|line| {
                seen.insert(if line.starts_with("  pass") {
                    line.replace(|c: char| c.is_ascii_hexdigit(), "")
                } else {
                    line.clone()
                })
            });
            lines
                .iter()
                .filter(|line| !line.is_empty())
                .for_each(|line| writeln!(out, "{line}").unwrap());
        }
        insta::assert_snapshot!(name, out);
    }
}

fn check_line(check: &Check) -> String {
    if let Some(rule) = check.blocked_by() {
        return format!("  blocked {} by {}", check.rule.group(), rule.id);
    }
    let mut line = format!(
        "  {} {}: {}",
        check.outcome.name(),
        check.rule.id,
        check.message().unwrap_or("-")
    );
    if check.advice() != check.rule.advice {
        write!(line, " ({})", check.advice()).unwrap();
    }
    check
        .evidence()
        .into_iter()
        .for_each(|evidence| describe(evidence, &mut line));
    line
}
