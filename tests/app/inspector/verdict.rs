//! The headline and the exit status are the audit's, for files and for pastes.

use crossterm::event::{Event, KeyCode};
use support::mint::*;

use super::*;
use crate::common::*;

fn headline(driver: &mut Driver) -> String {
    driver.screen().lines().next().unwrap().to_owned()
}

#[test]
fn a_conflict_among_verified_entries_is_rejected() {
    let folder = Folder::new();
    let failing = Key::named("evaluator").record(&evaluation(&action_ref(1), "FAIL"));
    let path = folder.put("a.jsonl", ledger([passing(1), failing]));
    let mut driver = Driver::open(&format!("{path} {TRUST}"));
    assert_has(headline(&mut driver), "REJECTED  2 verified · 1 finding");
    assert_eq!(exit(&driver), 1);
    assert_has(
        headline(driver.press("2 Enter")),
        "CONFLICT  verifies alone",
    );
    assert_lacks(driver.screen(), "VERIFIED");
}

#[test]
fn the_exit_status_is_that_of_audit() {
    let folder = Folder::new();
    folder.put("unread/a.json", passing(1).to_string());
    folder.put("unread/scan.pdf", b"%PDF-1.7\n\0\xff");
    folder.put("twice.jsonl", ledger([passing(1), passing(1)]));
    for (arguments, code, word) in [
        ("unread", 3, "1 file unread"),
        ("twice.jsonl", 0, " VERIFIED"),
        ("twice.jsonl --strict", 3, "UNVERIFIED"),
    ] {
        let arguments = format!("{folder}/{arguments} {TRUST}");
        let mut driver = Driver::open(&arguments);
        assert_has(headline(&mut driver), word);
        assert_eq!(exit(&driver), code);
        assert_eq!(
            shell(&format!("counterfoil audit {arguments}")).exit,
            i32::from(code)
        );
    }
}

#[test]
fn nothing_is_verified_while_it_is_read_again() {
    let mut driver = open("eza/read.json");
    driver.send(Event::Key(KeyCode::Char('r').into()));
    assert_lacks(driver.screen(), "VERIFIED");
    assert_eq!(exit(&driver), 3);
}

#[test]
fn no_verdict_outlives_a_key_file_that_has_become_unusable() {
    let folder = Folder::new();
    let key = folder.put("key.pub", sample("keys/evaluator.pub"));
    let mut driver = Driver::open(&format!(
        "fixtures/continuity/evaluation.json --key {EVALUATOR}={key}"
    ));
    assert_eq!(exit(&driver), 0);
    folder.put("key.pub", "not a key");
    assert_has(driver.press("r").screen(), "key.pub");

    // Neither another view, another key nor a paste brings the old trust back.
    driver
        .press("2 Enter K")
        .paste(&sample("keys/other.pub"))
        .press("Enter");
    driver.paste(&passing(1).to_string());
    assert_has(headline(&mut driver), "NO VERDICT");
    assert_eq!(exit(&driver), 2);

    folder.put("key.pub", sample("keys/evaluator.pub"));
    assert_has(headline(driver.press("r")), " VERIFIED");
    assert_eq!(exit(&driver), 0);
}

#[test]
fn no_verdict_outlives_a_publisher_that_has_been_revoked() {
    let folder = Folder::new();
    let listing = |status| {
        let entry = with(
            &Key::named("publisher").list_entry("publisher-1"),
            "/status",
            status,
        );
        folder.put(
            "list.json",
            serde_json::json!({"keys": [entry]}).to_string(),
        )
    };
    let list = listing("active");
    let trust =
        "--bindings fixtures/keys/bindings.json --publisher-key fixtures/keys/publisher.pub";
    let mut driver = Driver::open(&format!(
        "fixtures/continuity/evaluation.json {trust} --key-list {list}"
    ));
    assert_eq!(exit(&driver), 0);
    listing("revoked");
    assert_has(headline(driver.press("r")), "NO VERDICT");
    assert_eq!(exit(&driver), 2);
}

#[test]
fn a_paste_opens_over_the_files_and_counts_in_the_exit_status() {
    let mut driver = open("eza/read.json");
    let screen = driver
        .paste(&sample("continuity/edited.json").replace('\n', "\r"))
        .screen();
    assert_has(&screen, "pasted text");
    assert_has(&screen, "was signed as FAIL");
    assert_has(driver.press("Esc").screen(), "read.json");
    assert_eq!(exit(&driver), 1);

    let mut driver = open("continuity/edited.json");
    assert_has(headline(driver.paste(&passing(1).to_string())), " VERIFIED");
    assert_eq!(exit(&driver), 1);
}

#[test]
fn with_no_file_it_waits_for_a_paste() {
    let mut driver = Driver::open(TRUST);
    assert_has(driver.screen(), "Paste a receipt");
    assert_eq!(exit(&driver), 3);
    assert_eq!(exit(driver.paste(&passing(1).to_string())), 0);
    assert_lacks(headline(driver.paste("hello")), " VERIFIED");
    assert_ne!(exit(&driver), 0);
}

#[test]
fn a_pasted_key_is_only_offered_for_trust() {
    let mut driver = Driver::open("fixtures/continuity/evaluation.json");
    assert_has(
        driver.paste(&sample("keys/evaluator.pub")).screen(),
        "Trust the key",
    );
    assert_eq!(exit(&driver), 3);
    assert_eq!(exit(driver.press("Enter")), 0);
}

#[test]
fn the_demos_keys_vouch_for_no_paste() {
    let mut demo = Driver::open("");
    assert_has(headline(demo.paste(&passing(1).to_string())), "UNVERIFIED");
    assert_eq!(exit(&demo), 3);
}
