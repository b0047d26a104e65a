//! A what-if is always marked, and never changes a file or the exit status.

use counterfoil::app::inspector::Effect;

use super::*;
use crate::common::*;

#[test]
fn checks_run_as_you_type_and_the_real_verdict_stays() {
    let (mut driver, before) = (
        open("continuity/edited.json"),
        sample("continuity/edited.json"),
    );
    assert_has(
        driver.press("e").write("FAI").screen(),
        "WHAT IF  would be REJECTED",
    );
    let typed = driver.write("L").screen();
    let kept = driver.press("Enter").screen();
    assert_eq!(
        (exit(&driver), sample("continuity/edited.json")),
        (1, before)
    );
    insta::assert_snapshot!([typed, kept, driver.press("u").screen()].join("\n"));
}

#[test]
fn an_edit_of_an_eza_payload_is_diagnosed_on_enter() {
    let mut driver = open("eza/read.json");
    assert_lacks(
        driver
            .press("/")
            .write("req-2041")
            .press("Enter e Backspace 2")
            .screen(),
        "where 1 was signed",
    );
    assert_has(
        driver.press("Enter").screen(),
        "`request_id` has 2 at character 8, where 1 was signed.",
    );
    assert_eq!(exit(&driver), 0);
    assert_lacks(driver.press("Esc").screen(), "WHAT IF");
}

#[test]
fn text_that_is_not_json_is_not_kept() {
    let mut driver = open("continuity/unearned-pass.json");
    assert_has(
        driver.press("e").write("[1,").press("Enter").screen(),
        "Not yet: not JSON",
    );
    assert_lacks(driver.press("Esc").screen(), "WHAT IF");
}

#[test]
fn all_that_is_copied_and_every_size_of_screen_says_what_if() {
    let mut driver = open("continuity/edited.json");
    driver.press("e F A I L Enter Tab y y y p y b y r");
    assert_eq!(driver.effects.len(), 4);
    for effect in &driver.effects {
        assert!(matches!(effect, Effect::Copy(text)
                if text.lines().all(|line| line.starts_with("WHAT IF"))));
    }
    for (width, height, keys) in [(14, 2, ""), (40, 10, ""), (80, 24, "z"), (200, 60, "")] {
        assert_has(driver.resize(width, height).press(keys).screen(), "WHAT IF");
    }
}
