//! What decides the exit status, beside the entries' own statuses.

use serde_json::json;
use support::mint::*;
use support::pack;

use crate::common::*;

fn verify(arguments: &str) -> Ran {
    shell(&format!("counterfoil verify {arguments} {EVALUATOR_KEY}"))
}

fn verify_piped(path: &str) -> Ran {
    verify(&format!("- < {path}"))
}

/// An evaluation that its output earns, and the material that shows it.
fn earned(order: &str) -> (String, String) {
    let action = Action::new(&report_order(order));
    let receipt = Key::named("evaluator").record(&evaluation(&action.action_ref, "PASS"));
    (
        ledger([receipt]),
        lines(&action.ledger(&report_output(1000))),
    )
}

#[test]
fn only_a_warning_under_strict_is_exit_3() {
    let folder = Folder::new();
    let key = Key::named("evaluator");
    let token = |name, claims| folder.put(name, key.jws(&json!({"alg": "EdDSA"}), claims));
    let (clean, warned) = (token("clean", b"{}"), token("warned", br#"{"exp":1}"#));
    assert_eq!(verify(&format!("{clean} --strict")).exit, 0);
    assert_eq!(verify(&warned).exit, 0);
    assert_eq!(verify(&format!("{warned} --strict")).exit, 3);
}

#[test]
fn a_folder_or_an_archive_must_hold_something() {
    let folder = Folder::new();
    let (receipt, material) = earned("a");
    let receipt = folder.put("receipt.json", receipt);
    folder.put("material/actions.jsonl", material);
    folder.put("prose/note.txt", "See you on Monday.");
    folder.put("scans/a.pdf", "%PDF-1.7");
    folder.put(
        "prose.zip",
        pack::zip(&[("note.txt", "See you on Monday.")]),
    );
    for (name, exit, remarks) in [
        ("material", 0, &["holds no receipt; read as material"][..]),
        (
            "prose",
            3,
            &["holds no receipt", "holds no receipt and no material"],
        ),
        (
            "prose.zip",
            3,
            &["holds no receipt", "holds no receipt and no material"],
        ),
        ("scans", 3, &["not read: it is a PDF"]),
    ] {
        let ran = verify(&format!("{receipt} {folder}/{name}"));
        let said = ran
            .err
            .lines()
            .map(|line| line.splitn(3, ": ").last().unwrap());
        assert_eq!(
            (ran.exit, &said.collect::<Vec<_>>()[..]),
            (exit, remarks),
            "{name}"
        );
    }
}

#[test]
fn a_pipe_may_have_material_first_or_beside_each_receipt() {
    let folder = Folder::new();
    let (receipt, material) = earned("a");
    let first = folder.put("first.jsonl", material + &receipt);
    assert_eq!(verify_piped(&first).exit, 0);

    let fixture = |order| {
        let action = Action::new(&report_order(order));
        let core = evaluation(&action.action_ref, "PASS");
        action.fixture(&core, &report_output(1000), Signing::Signed)
    };
    let beside = folder.put("beside.jsonl", ledger(["a", "b"].map(fixture)));
    assert_eq!(verify_piped(&beside).exit, 0);
}

#[test]
fn a_run_that_nobody_reads_still_counts_its_damaged_files() {
    let folder = Folder::new();
    let cut = folder.put("cut.gz", &pack::gzip(ledger([passing(0)]))[..20]);
    let long = folder.put("long.jsonl", ledger((0..600).map(forged)));
    let verify = format!("counterfoil verify {cut} {long} {EVALUATOR_KEY} --format json");
    let ran = shell(&format!("({verify}; echo $? >&2) | head -c 1"));
    assert_eq!(ran.err.lines().last(), Some("2"));
}
