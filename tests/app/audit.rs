//! The files that an audit writes.

use support::mint::*;

use crate::common::*;

fn audit(folder: &Folder, receipts: &str) -> Ran {
    let path = folder.put("in.jsonl", receipts);
    shell(&format!(
        "counterfoil audit {path} {EVALUATOR_KEY} --html {folder}/out.html \
         --csv {folder}/out.csv --format json"
    ))
}

#[test]
fn the_page_has_each_problem_with_its_diagnosis_and_what_repeats_the_run() {
    let folder = Folder::new();
    let ran = shell(&format!(
        "counterfoil audit fixtures/ledger {TRUST} --html {folder}/out.html --csv {folder}/out.csv"
    ));
    assert_eq!(ran.exit, 1);
    let page = folder.read("out.html");
    let (input, key) = (
        sha256(sample("ledger/receipts.jsonl")),
        Key::named("evaluator").fingerprint(),
    );
    for wanted in [
        "1 of 15 entries did not verify.",
        "receipts.jsonl:5, fixtures/ledger/receipts.jsonl:6",
        "Trusted keys come from evidence.pub, bindings v2",
        "receipts.jsonl:9",
        "was signed as FAIL",
        "proceeded_without_pass",
        &input,
        &key,
    ] {
        assert_has(&page, wanted);
    }
    ["<script", "src=", "href=", "url(", "@import"]
        .iter()
        .for_each(|outside| assert_lacks(&page, outside));
    insta::assert_snapshot!(folder.read("out.csv"));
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
    ];
    let hostile = |text: &&str| {
        ["/evaluation_state", "/action_ref", "/evaluator_id"]
            .iter()
            .fold(passing(1), |receipt, at| with(&receipt, at, *text))
    };
    audit(&folder, &ledger(texts.iter().map(hostile)));
    assert_lacks(folder.read("out.html"), "<img");
    assert_has(folder.read("out.html"), "img src=x");
    let table = folder.read("out.csv");
    let rows: Vec<_> = csv::Reader::from_reader(table.as_bytes())
        .into_records()
        .map(Result::unwrap)
        .collect();
    assert_eq!(
        (rows.len(), table.lines().count()),
        (texts.len(), texts.len() + 1)
    );
    for cell in rows.iter().flatten().flat_map(|cell| cell.split(';')) {
        assert!(
            !cell
                .trim_start_matches([' ', '"', '\t'])
                .starts_with(['=', '+', '-', '@']),
            "{cell}"
        );
    }
}

#[test]
fn past_its_limit_the_page_shows_the_worst_and_counts_the_rest() {
    let folder = Folder::new();
    let lines = (0..230)
        .map(|_| "{}".to_owned())
        .chain([forged(1).to_string()]);
    audit(&folder, &ledger(lines));
    assert_has(folder.read("out.html"), "in.jsonl:231");
    assert_has(folder.read("out.html"), "31 more");
    assert_eq!(folder.read("out.csv").lines().count(), 232);
}

#[test]
fn only_a_conflict_changes_the_exit() {
    let other = Key::named("evaluator").record(&evaluation(&action_ref(1), "FAIL"));
    for (second, id, exit) in [(passing(1), "duplicate", 0), (other, "conflict", 1)] {
        let ran = audit(&Folder::new(), &ledger([passing(1), second]));
        assert_eq!(
            (ran.exit, ran.each("/findings/0/id")),
            (exit, vec![id.to_owned()])
        );
    }
}

#[test]
fn an_output_never_replaces_an_input() {
    let folder = Folder::new();
    let (receipt, key) = (passing(1).to_string(), sample("keys/evaluator.pub"));
    folder.put("in.json", &receipt);
    folder.put("key.pub", &key);
    shell(&format!("ln -s in.json {folder}/link"));
    for arguments in [
        "in.json --html in.json",
        ". --csv ./in.json",
        "in.json --csv link",
        "in.json --html key.pub",
        "- --csv in.json < in.json",
    ] {
        let ran = shell(&format!(
            "cd {folder}; counterfoil audit --key key.pub {arguments}"
        ));
        assert_eq!(
            (ran.exit, folder.read("in.json"), folder.read("key.pub")),
            (2, receipt.clone(), key.clone()),
            "{arguments}"
        );
    }
}

#[test]
fn a_failed_write_leaves_the_old_file_and_no_other() {
    let folder = Folder::new();
    let (path, out) = (
        folder.put("in.jsonl", ledger((0..100).map(forged))),
        folder.put("out", "old"),
    );
    for option in ["--csv", "--html"] {
        let ran = shell(&format!(
            "trap '' XFSZ; ulimit -f 4; counterfoil audit {path} {EVALUATOR_KEY} {option} {out}"
        ));
        assert_has(ran.err, "cannot write");
        assert_eq!(
            (ran.exit, folder.read("out"), folder.names().join(" ")),
            (2, "old".into(), "in.jsonl out".into())
        );
    }
}
