//! What `audit` prints and writes.

mod case;
mod report_files;

use serde_json::{Value, json};
use support::mint::*;

use crate::common::*;

const MONTH: &str = "fixtures/month/evidence \
    --key agent:test:evaluator=fixtures/month/keys/evaluator.pub \
    --key agent:test:evaluator=fixtures/month/keys/evaluator-retired.pub \
    --key agent:test:executor=fixtures/month/keys/executor.pub \
    --key-list fixtures/month/keys/key-list.json";

/// Writes `out.html` and `out.csv` into the folder, and prints the JSON.
fn audit_with(folder: &Folder, arguments: &str) -> Ran {
    shell(&format!(
        "counterfoil audit {arguments} --format json \
         --html {folder}/out.html --csv {folder}/out.csv"
    ))
}

fn audit(folder: &Folder, receipts: &str) -> Ran {
    let path = folder.put("in.jsonl", receipts);
    audit_with(folder, &format!("{path} {EVALUATOR_KEY}"))
}

fn csv_rows(folder: &Folder) -> Vec<csv::StringRecord> {
    let table = folder.read("out.csv");
    let reader = csv::Reader::from_reader(table.as_bytes());
    reader.into_records().map(Result::unwrap).collect()
}

/// One member of each element of a list.
fn column(list: &Value, name: &str) -> Value {
    list.as_array()
        .unwrap()
        .iter()
        .map(|row| row[name].clone())
        .collect()
}

#[test]
fn the_json_has_the_causes_of_problems_and_the_entries_of_findings() {
    let ran = audit_with(&Folder::new(), MONTH);
    assert_eq!(ran.exit, 1);
    let summary = &ran.json()[0];
    let causes = &summary["causes"];
    assert_eq!(
        column(causes, "check"),
        json!([
            "signature.valid",
            "signature.valid",
            "replay.state",
            "signature.key"
        ])
    );
    assert_eq!(
        column(causes, "diagnosis"),
        json!([["value_changed"], ["spaced_json"], [], []])
    );
    assert_eq!(column(causes, "count"), json!([4, 6, 3, 4]));
    assert_eq!(causes[0]["status"], "REJECTED");
    assert_eq!(causes[0]["signer"], EVALUATOR);
    assert_eq!(causes[0]["first"], "2026-08-20T02:11:07Z");
    assert_eq!(causes[0]["last"], "2026-08-20T02:13:16Z");
    assert_eq!(summary["warnings"], json!({"signature.key_status": 2}));
    assert_eq!(
        column(&summary["findings"][0]["entries"], "line"),
        json!([175, 176])
    );
    let keys = summary["keys"].as_array().unwrap();
    let retired = keys
        .iter()
        .find(|key| key["standing"] == "retired")
        .unwrap();
    assert_eq!(retired["trusted_for"], EVALUATOR);
    assert_eq!(retired["authenticated"], 2);
}

#[test]
fn the_page_follows_the_overview_and_needs_nothing_else() {
    let folder = Folder::new();
    audit_with(&folder, MONTH);
    let page = folder.read("out.html");
    let mut rest = &*page;
    for wanted in [
        "17 of 300 entries did not verify, from 4 causes.",
        "cannot be seen",
        "August 2026, by day, UTC",
        "<svg",
        "A FAIL was edited to PASS",
        "Findings across receipts",
        "receipts.jsonl.gz:176",
        &Key::named("evaluator").fingerprint(),
        "retired",
        "was signed as FAIL",
        "<mark>FAIL</mark>",
        &sha256(sample("month/keys/key-list.json")),
    ] {
        assert_has(rest, wanted);
        rest = rest.split_once(wanted).unwrap().1;
    }
    assert_eq!(page.matches("<section class=\"example\">").count(), 5);
    for outside in ["<script", "src=", "href=", "url(", "@import"] {
        assert_lacks(&page, outside);
    }
}

#[test]
fn the_csv_has_a_row_for_each_entry() {
    let folder = Folder::new();
    audit_with(&folder, &format!("fixtures/ledger {TRUST}"));
    insta::assert_snapshot!("csv", folder.read("out.csv"));
}

#[test]
fn the_headline_has_findings_and_unread_files() {
    let folder = Folder::new();
    folder.put("in.jsonl", ledger([passing(1), passing(1)]));
    folder.put("scan.pdf", b"%PDF-1.7\n\xff\xfe\0");
    let ran = shell(&format!("counterfoil audit {folder} {EVALUATOR_KEY}"));
    assert_eq!(ran.exit, 3);
    assert_has(ran.out.lines().next().unwrap(), "1 finding · 1 file unread");
    assert_has(&ran.out, "cannot be seen");
    assert_has(&ran.out, "Skipped replays");
}

#[test]
fn a_query_narrows_the_lists_and_says_so_but_not_the_totals() {
    let folder = Folder::new();
    let whole = audit_with(&folder, MONTH);
    let ran = audit_with(
        &folder,
        &format!("{MONTH} --where 'time:2026-08-13 -status:verified'"),
    );
    let summary = &ran.json()[0];
    assert_eq!(ran.exit, 1);
    for total in ["counts", "finding_counts", "failures"] {
        assert_eq!(summary[total], whole.json()[0][total]);
    }
    assert_eq!(column(&summary["causes"], "count"), json!([3]));
    assert_eq!(summary["findings"], json!([]));
    assert_eq!(summary["query"]["selected"], 3);
    assert_eq!(csv_rows(&folder).len(), 3);
    let page = folder.read("out.html");
    assert_has(&page, "3 of 300 entries");
    assert_lacks(&page, "A FAIL was edited");

    let text = shell(&format!("counterfoil audit {MONTH} --where says:blocked"));
    assert_eq!(text.exit, 1);
    assert_has(text.out, "Only what matches `says:blocked` is listed");
}

#[test]
fn a_query_finds_an_action_that_has_no_receipt() {
    let folder = Folder::new();
    let action = Action::new(&with(&report_order("a"), "/invoice", "INV-7"));
    let path = folder.put("in.jsonl", ledger([passing(1), action.material]));
    for (query, ids) in [
        ("inv-7", json!(["unreceipted_action"])),
        ("finding:unreceipted_action", json!(["unreceipted_action"])),
        ("inv-8", json!([])),
        ("status:verified", json!([])),
    ] {
        let ran = audit_with(&folder, &format!("{path} {EVALUATOR_KEY} --where {query}"));
        assert_eq!(column(&ran.json()[0]["findings"], "id"), ids, "{query}");
    }
}

#[test]
fn text_from_a_receipt_is_neither_markup_nor_a_formula() {
    let folder = Folder::new();
    let texts = [
        "<img src=x>",
        "=1+1",
        "+1",
        "-1",
        "@SUM(1)",
        " =1",
        "\t=1",
        "a;=1",
        "a\n=1",
        "\"=1",
        "\u{1b}[2J\u{202e}",
    ];
    let hostile = |text: &&str| {
        let members = ["/evaluation_state", "/action_ref", "/evaluator_id"];
        members
            .iter()
            .fold(passing(1), |receipt, at| with(&receipt, at, *text))
    };
    let json = audit(&folder, &ledger(texts.iter().map(hostile))).out;
    let text = shell(&format!(
        "counterfoil audit {folder}/in.jsonl {EVALUATOR_KEY}"
    ))
    .out;
    let page = folder.read("out.html");
    assert_lacks(&page, "<img");
    assert_has(&page, "img src=x");
    let table = folder.read("out.csv");
    for output in [&json, &text, &page, &table] {
        assert!(!output.contains(['\u{1b}', '\u{202e}']), "{output}");
    }
    let rows = csv_rows(&folder);
    assert_eq!(rows.len(), texts.len());
    assert_eq!(table.lines().count(), texts.len() + 1);
    for cell in rows.iter().flatten().flat_map(|cell| cell.split(';')) {
        let start = cell.trim_start_matches([' ', '"', '\t']);
        assert!(!start.starts_with(['=', '+', '-', '@']), "{cell}");
    }
}

#[test]
fn past_its_limit_the_page_shows_the_worst_and_counts_the_rest() {
    let folder = Folder::new();
    let keyless = |number: usize| {
        let core = evaluation(&action_ref(number), "PASS");
        Key::named("stranger").record(&with(&core, "/evaluator_id", format!("agent:{number}")))
    };
    let path = folder.put("in.jsonl", ledger((0..230).map(keyless).chain([forged(1)])));
    audit_with(
        &folder,
        &format!("{path} --key {EVALUATOR}=fixtures/keys/evaluator.pub"),
    );
    assert_has(folder.read("out.html"), "in.jsonl:231");
    assert_has(folder.read("out.html"), "and 31 more");
    assert_eq!(csv_rows(&folder).len(), 231);
}

#[test]
fn only_a_conflict_changes_the_exit_unless_it_is_strict() {
    let other = Key::named("evaluator").record(&evaluation(&action_ref(1), "FAIL"));
    for (second, ids, exits) in [
        (passing(2), json!([]), [0, 0]),
        (passing(1), json!(["duplicate"]), [0, 3]),
        (other, json!(["conflict"]), [1, 1]),
    ] {
        let folder = Folder::new();
        let path = folder.put("in.jsonl", ledger([passing(1), second]));
        let arguments = format!("{path} --key {EVALUATOR}=fixtures/keys/evaluator.pub");
        let ran = audit_with(&folder, &arguments);
        let strict = audit_with(&folder, &format!("{arguments} --strict"));
        assert_eq!(column(&ran.json()[0]["findings"], "id"), ids);
        assert_eq!([ran.exit, strict.exit], exits);
    }
}
