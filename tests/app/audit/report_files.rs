//! A report never costs a file.

use super::{audit, audit_with};
use crate::common::*;

const OLD_CSV: &str = "source,line,pointer,format,status,replay,authenticated,signer,says,\
    action_ref,key,key_source,failures,blocked,warnings,skipped_replays,first_problem";
/// How a page of version 0.1.0 starts.
const OLD_PAGE: &str = r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Receipt audit: inbox</title>
"#;

#[test]
fn a_report_never_replaces_an_input_or_any_other_work() {
    let folder = Folder::new();
    let files = [
        ("a.json", passing(1).to_string()),
        ("b.json", passing(2).to_string()),
        ("key.pub", sample("keys/evaluator.pub")),
        (
            "mine.html",
            "<!doctype html>\n<title>Mine</title>".to_owned(),
        ),
        ("annotated.csv", format!("{OLD_CSV},my comments\n")),
        ("report.csv", format!("{OLD_CSV}\n")),
        ("empty", String::new()),
    ];
    for (name, content) in &files {
        folder.put(name, content);
    }
    shell(&format!("ln -s a.json {folder}/link"));
    for arguments in [
        "--csv *.json",
        "a.json --html a.json",
        ". --csv ./a.json",
        "b.json --csv link",
        "a.json --html key.pub",
        "a.json --html mine.html",
        "a.json --csv annotated.csv",
        "a.json --html report.csv",
        "a.json report.csv --csv report.csv",
        "a.json empty --csv empty",
        "- --csv report.csv < report.csv",
        "a.json --csv .",
        "a.json --csv new --html ./new",
    ] {
        let ran = shell(&format!(
            "cd {folder}; counterfoil audit --key key.pub {arguments}"
        ));
        assert_eq!(ran.exit, 2, "{arguments}");
        assert_eq!(folder.names().len(), files.len() + 1, "{arguments}");
        for (name, content) in &files {
            assert_eq!(folder.read(name), *content, "{arguments}");
        }
    }
}

#[test]
fn it_replaces_an_empty_file_or_a_report_of_any_version() {
    let old_csv = format!(
        "{OLD_CSV}\nold.json{}\n",
        ",".repeat(OLD_CSV.matches(',').count())
    );
    for (page, table) in [("", ""), (OLD_PAGE, &old_csv)] {
        let folder = Folder::new();
        folder.put("out.html", page);
        folder.put("out.csv", table);
        assert_eq!(audit(&folder, &ledger([passing(1)])).exit, 0);
        assert_eq!(audit(&folder, &ledger([passing(1), forged(2)])).exit, 1);
        assert_has(folder.read("out.html"), "1 of 2 entries");
        assert_eq!(folder.read("out.csv").lines().count(), 3);
    }
}

#[test]
fn a_report_in_the_examined_folder_is_not_examined() {
    let folder = Folder::new();
    folder.put("in.jsonl", ledger([passing(1), forged(2)]));
    let arguments = format!("{folder} {EVALUATOR_KEY}");
    let first = audit_with(&folder, &arguments);
    assert_eq!(audit_with(&folder, &arguments).out, first.out);
}

#[test]
fn a_run_that_ends_in_2_leaves_the_earlier_reports_and_no_other_file() {
    let folder = Folder::new();
    audit(&folder, &ledger([passing(1)]));
    let reports = || [folder.read("out.html"), folder.read("out.csv")];
    let earlier = reports();
    let path = folder.put("in.jsonl", ledger((0..100).map(forged)));
    let command = format!("counterfoil audit {path} {EVALUATOR_KEY} --csv {folder}/out.csv");
    let both = format!("{command} --html {folder}/out.html");
    for line in [
        format!("{both} {folder}/missing.json"),
        format!("{both} --where stauts:rejected"),
        format!("{both} > /dev/full"),
        format!("trap '' XFSZ; ulimit -f 4; {command}"),
    ] {
        assert_eq!(shell(&line).exit, 2, "{line}");
        assert_eq!(reports(), earlier, "{line}");
        assert_eq!(
            folder.names(),
            ["in.jsonl", "out.csv", "out.html"],
            "{line}"
        );
    }
}
