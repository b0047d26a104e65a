//! Past a limit comes a clear refusal, within 1 GiB of memory. The benchmarks time what lies below
//! the limits.

#![cfg(target_os = "linux")]

use crate::common::*;

const CAP: &str = "ulimit -v 1048576";

#[test]
fn an_endless_stream_is_refused_wherever_it_is_given() {
    let receipt = "fixtures/continuity/evaluation.json --threads 2";
    let endless = [
        ("canon /dev/zero".to_owned(), 1),
        (format!("verify {receipt} --key-list /dev/zero"), 2),
        (format!("verify {receipt} --profile /dev/zero"), 2),
        (format!("verify {receipt} --submitted-output /dev/zero"), 2),
    ];
    for (arguments, exit) in endless {
        let ran = shell(&format!("{CAP}; counterfoil {arguments}"));
        assert_has(ran.out + &ran.err, "larger than the limit of 64 MiB");
        assert_eq!(ran.exit, exit, "{arguments}");
    }
    assert_eq!(
        shell(&format!(
            "{CAP}; counterfoil verify {receipt} --key /dev/zero"
        ))
        .exit,
        2
    );
}

#[test]
fn an_endless_stream_of_zeros_is_not_text() {
    for arguments in ["verify - --threads 2 < /dev/zero", "bytes /dev/zero"] {
        let ran = shell(&format!("{CAP}; counterfoil {arguments}"));
        assert_has(&ran.err, "not read: line 1 is not UTF-8 text");
        assert_eq!(ran.exit, 3);
    }
}

#[test]
fn a_huge_line_is_rejected_and_the_next_file_is_read() {
    let folder = Folder::new();
    let (long, next) = (
        folder.put("a.jsonl", ledger([passing(1)])),
        folder.put("b.json", passing(2).to_string()),
    );
    std::fs::File::options()
        .append(true)
        .open(&long)
        .unwrap()
        .set_len(80 << 20)
        .unwrap();
    let ran = shell(&format!(
        "{CAP}; counterfoil verify {long} {next} {EVALUATOR_KEY} --format json --threads 2"
    ));
    assert_eq!(ran.each("/checks/0/outcome"), ["pass", "fail", "pass"]);
}

#[test]
fn a_first_line_of_exactly_the_limit_is_read() {
    let (folder, first) = (Folder::new(), passing(1).to_string());
    let path = folder.put(
        "a.json",
        format!(
            "{}{first}\r\n{}",
            " ".repeat((64 << 20) - first.len()),
            passing(2)
        ),
    );
    assert_eq!(
        shell(&format!(
            "counterfoil verify {path} {EVALUATOR_KEY} --format json"
        ))
        .each("/line"),
        ["1", "2"]
    );
}

#[test]
fn depth_is_refused_from_128_levels_on() {
    let folder = Folder::new();
    for (levels, exit) in [(127, 0), (128, 1), (1_000_000, 1)] {
        let path = folder.put("deep.json", "[".repeat(levels) + &"]".repeat(levels));
        let ran = shell(&format!("{CAP}; counterfoil canon {path}"));
        assert_eq!(
            (ran.exit, ran.err.contains("more than 127 levels")),
            (exit, exit == 1)
        );
    }
}
