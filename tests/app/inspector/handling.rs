//! One selection in three views, the mouse, search and copy.

use counterfoil::app::inspector::Effect;
use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEventKind,
};

use super::*;
use crate::common::*;

fn click<'a>(driver: &'a mut Driver, text: &str) -> &'a mut Driver {
    let place = place_of(driver, text);
    driver.point(MouseEventKind::Down(MouseButton::Left), place)
}

#[test]
fn a_check_a_member_and_a_byte_each_light_the_others() {
    let mut driver = open("eza/contradiction.json");
    assert_eq!(lit(driver.resize(160, 48)), ["\"grant-17\""; 4]);

    let member = lit(click(&mut driver, "\"handle\": null"));
    for wanted in ["\"handle\":null", "No live handle", "Signature holds"] {
        assert!(member.contains(&wanted.to_owned()), "{member:?}");
    }
    assert!(!member.contains(&"Lineage is distinct".to_owned()));

    assert!(
        lit(click(&mut driver, ":\"req-2041")).contains(&"\"request_id\": \"req-2041\"".to_owned())
    );
    assert_has(driver.screen(), "is 0x3a");
    assert_has(driver.press("l").screen(), "is 0x22");
    assert_has(
        click(driver.press("x g"), "5a 41").screen(),
        "byte 1 is 0x5a",
    );
}

#[test]
fn documents_and_groups_fold() {
    let mut driver = open("eza/read.json");
    assert_has(driver.press("Tab j j j h").screen(), "\"result\": { ▸ 3 }");
    assert_lacks(driver.press("Enter").screen(), "▸ 3");
    assert_has(
        click(click(&mut open("eza/read.json"), "Envelope"), "Envelope").screen(),
        "Within the size limit",
    );
}

#[test]
fn the_wheel_scrolls_the_pane_under_it() {
    let mut driver = open("eza/read.json");
    let place = place_of(&mut driver, "\"kind\": ");
    let screen = driver.point(MouseEventKind::ScrollDown, place).screen();
    assert_lacks(&screen, "\"kind\": ");
    assert_has(&screen, "Signature holds · signature.valid");
}

#[test]
fn search_goes_through_checks_and_members_and_wraps() {
    let mut driver = open("eza/read.json");
    assert_has(
        driver.press("/").write("DELEGATE").press("Enter").screen(),
        "· result.actor_delegate",
    );
    assert_has(driver.press("n").screen(), "╭ /result/record/delegate_id");
    assert_has(driver.press("n").screen(), "· result.actor_delegate");
    assert_has(driver.press("N").screen(), "╭ /result/record/delegate_id");
    assert_has(
        driver.press("/").write("zebra").press("Enter").screen(),
        "Nothing here matches \"zebra\".",
    );
}

#[test]
fn copying_gives_the_exact_text_and_says_so() {
    let mut driver = open("continuity/edited.json");
    assert_has(
        driver.press("y y y p y b").screen(),
        "Copied the signed bytes: 320 characters.",
    );
    let bytes = shell("counterfoil bytes fixtures/continuity/edited.json").out;
    assert_eq!(
        driver.effects,
        ["PASS", "/evaluation_state", &bytes].map(|text| Effect::Copy(text.into()))
    );
    let report = driver.press("y r").effects.pop();
    assert!(matches!(report, Some(Effect::Copy(text))
            if text.starts_with("✗ REJECTED") && text.contains("signed as FAIL")));
    assert_has(
        open("eza/read.json").press("y b").screen(),
        "Copied the signed bytes as hex",
    );
}

#[test]
fn a_key_that_has_nothing_to_do_says_so() {
    for (key, words) in [
        ("p", "has no problems"),
        ("]", "no more problems"),
        ("u", "no edit to undo"),
        ("L", "in the demo"),
    ] {
        assert_has(open("eza/read.json").press(key).screen(), words);
    }
}

#[test]
fn a_key_release_is_not_a_press() {
    let mut driver = open("eza/read.json");
    driver.send(Event::Key(KeyEvent::new_with_kind(
        KeyCode::Char('q'),
        KeyModifiers::NONE,
        KeyEventKind::Release,
    )));
    assert_eq!(driver.effects, []);
    assert_eq!(driver.press("q").effects, [Effect::Quit]);
}

#[test]
fn a_typed_key_and_release_are_real_trust() {
    let mut driver = Driver::open("fixtures/eza/read.json");
    assert_has(
        driver.press("K").write("nonsense").press("Enter").screen(),
        "there is no such file",
    );
    driver
        .press("Esc K")
        .send(Event::Paste(sample("keys/evidence.pub")))
        .press("Enter");
    assert_has(driver.screen(), "from text you typed");
    assert_eq!(exit(&driver), 3);
    assert_has(
        driver
            .press("R")
            .write("fixtures/release-manifest.json")
            .press("Enter")
            .screen(),
        "you typed the release",
    );
    assert_eq!((exit(&driver), exit(driver.press("r"))), (0, 0));
}

#[test]
fn reading_again_shows_the_file_as_it_now_is() {
    let folder = Folder::new();
    let mut driver = Driver::open(&format!(
        "{} {TRUST}",
        folder.put("a.json", passing(1).to_string())
    ));
    folder.put("a.json", forged(1).to_string());
    assert_eq!((exit(&driver), exit(driver.press("r"))), (0, 1));
    assert_has(driver.screen(), "was signed as PASS");
}
