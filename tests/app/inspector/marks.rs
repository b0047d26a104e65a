//! Marks, the case file that keeps them, and the reports that `w` writes.

use super::*;
use crate::common::*;

fn answer<'a>(driver: &'a mut Driver, keys: &str, text: &str) -> &'a mut Driver {
    driver.press(keys).write(text).press("Enter")
}

#[test]
fn marks_are_saved_at_once_and_the_case_resumes() {
    let folder = Folder::new();
    let case = format!("{folder}/august.toml");
    let mut driver = month("");
    assert_has(
        answer(&mut driver, "m e", "Asked IT").screen(),
        "Keep the case in",
    );
    assert_has(answer(&mut driver, "", &case).screen(), "1 of 6 reviewed");
    answer(&mut driver, "j m o", "");
    assert_eq!(exit(&driver), 1);

    let mut resumed = Driver::open(&format!("--case {case}"));
    for wanted in [
        "13 rejected · 4 unverified · 283 verified",
        "2 of 6 reviewed",
        "marked escalate: Asked IT",
    ] {
        assert_has(resumed.screen(), wanted);
    }
    assert_has(resumed.press("m o").screen(), "Note for ok Asked IT");
    assert_has(
        answer(&mut resumed, "Esc f", "mark:ok").screen(),
        "6 of 300",
    );
    assert_has(resumed.press("Esc j m u").screen(), "1 of 6 reviewed");
}

#[test]
fn an_entry_and_a_finding_have_marks_of_their_own() {
    let folder = Folder::new();
    let mut driver = month(&format!("--case {folder}/case.toml"));
    assert_has(
        answer(&mut driver, "Enter Enter m e", "this one").screen(),
        "marked escalate: this one",
    );
    let screen = answer(&mut driver, "1 j j j Enter G m o", "refunded").screen();
    assert_has(&screen, "marked ok: refunded");
    assert_has(&screen, "0 of 6 reviewed");
}

#[test]
fn a_cause_that_has_gained_entries_is_unreviewed_again() {
    let folder = Folder::new();
    folder.put("a.jsonl", ledger([forged(1), forged(2)]));
    let mut driver = Driver::open(&format!("{folder} {TRUST}"));
    answer(&mut driver, "m o", "known");
    answer(&mut driver, "", &format!("{folder}/case.toml"));
    let screen = driver.press("r").screen();
    assert_has(&screen, "1 of 1 reviewed");
    assert_lacks(&screen, "unread");

    folder.put("b.jsonl", ledger([forged(3)]));
    let screen = driver.press("r").screen();
    assert_has(&screen, "0 of 1 reviewed");
    assert_has(&screen, "gained entries since it was marked ok: known");
}

#[test]
fn a_file_that_is_not_this_case_is_left_alone_and_the_note_is_kept() {
    let folder = Folder::new();
    let notes = folder.put("notes.txt", "my own words");
    Driver::open(&format!("fixtures/eza --case {folder}/other.toml"));
    let other = folder.read("other.toml");

    let mut driver = month("");
    answer(&mut driver, "m o", "seen");
    assert_has(answer(&mut driver, "", &notes).screen(), "Keep the case in");
    assert_has(
        answer(&mut driver, "^U", &format!("{folder}/other.toml")).screen(),
        "the case of other files",
    );
    assert_has(
        answer(&mut driver, "^U", &format!("{folder}/new.toml")).screen(),
        "marked ok: seen",
    );
    assert_eq!(
        [folder.read("notes.txt"), folder.read("other.toml")],
        ["my own words", &other]
    );
}

#[test]
fn reports_hold_the_marks_and_follow_the_query() {
    let folder = Folder::new();
    let mut driver = month(&format!("--case {folder}/case.toml"));
    answer(&mut driver, "m e", "Asked IT");
    assert_has(
        answer(&mut driver, "w", &format!("{folder}/page.html")).screen(),
        "for 300 entries",
    );
    assert_has(folder.read("page.html"), "Asked IT");

    answer(&mut driver, "f", "INV-20388");
    answer(&mut driver, "w", &format!("{folder}/two.csv"));
    assert_eq!(folder.read("two.csv").lines().count(), 3);

    let case = folder.read("case.toml");
    assert_has(
        answer(&mut driver, "w", &format!("{folder}/case.toml")).screen(),
        "cannot write",
    );
    assert_eq!(folder.read("case.toml"), case);
}
