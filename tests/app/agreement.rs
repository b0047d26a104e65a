//! A receipt gets one verdict, whatever it is read with and however it is shown.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::Value;
use support::driver::Driver;

use crate::common::*;

const SAMPLES: [&str; 9] = [
    "eza/read.json",
    "eza/contradiction.json",
    "continuity/evaluation.json",
    "continuity/outcome.json",
    "continuity/unknown-signer.json",
    "continuity/unearned-pass.json",
    "keys/bindings.json",
    "replay/03-malformed-acceptance-spec-indeterminate.json",
    "sar/verdict.json",
];

/// A sample on one line, half of the time with one byte overwritten.
fn line() -> impl Strategy<Value = String> {
    (select(&SAMPLES[..]), any::<Option<Index>>(), "[0a\"]").prop_map(|(name, at, new)| {
        let mut line = serde_json::from_str::<Value>(&sample(name))
            .unwrap()
            .to_string();
        // Reading goes on only at a line that starts with a bracket, so the first byte stays.
        if let Some(at) = at.map(|at| 1 + at.index(line.len() - 1)) {
            line.replace_range(at..=at, &new);
        }
        line
    })
}

fn ids(report: &Value, outcome: &str) -> String {
    let checks = report["checks"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|check| check["outcome"] == outcome);
    checks
        .map(|check| check["id"].as_str().unwrap())
        .collect::<Vec<_>>()
        .join(" ")
}

proptest! {
    #![proptest_config(seeded(5))]

    #[test]
    fn a_ledger_a_lone_file_and_every_output_agree(lines in prop::collection::vec(line(), 8)) {
        let (folder, options) = (Folder::new(), format!("{TRUST} --diagnose 0"));
        let path = folder.put("all.jsonl", ledger(&lines));
        let together = shell(&format!("counterfoil verify {path} {options} --format json")).json();
        shell(&format!("counterfoil audit {path} {options} --csv {folder}/all.csv"));
        let rows: Vec<_> = csv::Reader::from_path(format!("{folder}/all.csv"))
            .unwrap()
            .into_records()
            .collect();
        prop_assert_eq!(rows.len(), together.len());
        for (row, report) in rows.into_iter().map(Result::unwrap).zip(&together) {
            prop_assert_eq!(
                [&row[4], &row[12], &row[14]],
                [report["status"].as_str().unwrap(), &ids(report, "fail"), &ids(report, "warn")]
            );
        }

        for (number, line) in (1..).zip(&lines) {
            let path = folder.put("one.json", line);
            let [json, text] = ["json", "text"].map(|format| {
                shell(&format!("counterfoil verify {path} {options} --format {format}"))
            });
            let verdict = |report: &Value| {
                let outcomes = ["pass", "warn", "blocked", "fail"].map(|outcome| ids(report, outcome));
                (["status", "replay", "claim"].map(|name| report[name].clone()), outcomes)
            };
            let in_ledger: Vec<_> = together.iter()
                .filter(|report| report["line"] == number)
                .map(verdict)
                .collect();
            prop_assert_eq!(json.json().iter().map(verdict).collect::<Vec<_>>(), in_ledger);

            let mut inspector = Driver::open(&format!("{path} {TRUST}"));
            prop_assert_eq!([text.exit, inspector.app.exit().code().into()], [json.exit; 2]);
            if let [report] = &json.json()[..] {
                let status = report["status"].as_str().unwrap();
                prop_assert_eq!(text.out.split_whitespace().nth(1), Some(status));
                let screen = inspector.screen();
                prop_assert_eq!(screen.split_whitespace().nth(1), status.split('_').next());
                let failed = text.out.lines()
                    .filter(|line| line.starts_with("  ✗ "))
                    .filter_map(|line| line.split(' ').next_back());
                prop_assert_eq!(failed.collect::<Vec<_>>().join(" "), ids(report, "fail"));
            }
        }
    }
}
