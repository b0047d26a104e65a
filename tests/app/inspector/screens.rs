//! What is on the screen.

use counterfoil::app::present::theme::Theme;
use support::mint::*;
use unicode_width::UnicodeWidthStr;

use super::*;
use crate::common::*;

#[test]
fn the_demo_tells_its_story_with_one_key() {
    let mut demo = Driver::open("");
    let mut screens = vec![demo.screen()];
    screens.extend((1..8).map(|_| demo.press("Space").screen()));
    assert_has(demo.press("Space").screen(), "goes no further");
    assert_eq!(demo.press("Backspace").screen(), screens[6]);
    screens.push(demo.press("L").screen());
    assert_eq!(demo.press("Space").screen(), screens[6]);
    insta::assert_snapshot!(screens.join("\n"));
}

#[test]
fn the_samples_do_what_their_captions_say() {
    for (file, value) in [("edited", "FAIL"), ("unearned", "1000")] {
        let mut demo = Driver::open("");
        demo.press("L f")
            .write(&format!("file:{file}"))
            .press("Enter");
        assert_has(demo.screen(), &format!("type {value}"));
        assert_has(
            demo.press("Enter e").write(value).screen(),
            "would be VERIFIED",
        );
    }
}

#[test]
fn stepping_through_problems() {
    let mut driver = open("eza/contradiction.json");
    insta::assert_snapshot!(
        ["", "]", "]", "]", "[", "p"]
            .map(|keys| driver.press(keys).screen())
            .join("\n")
    );
}

#[test]
fn other_views() {
    let mut driver = open("replay/01-valid-committed-spec-pass.json");
    let mut screens = ["?", "Esc x Tab Tab z", "Esc Esc k l"]
        .map(|keys| driver.press(keys).screen())
        .to_vec();
    screens.push(driver.resize(50, 20).screen());
    screens.push(
        driver
            .resize(160, 48)
            .press("x /")
            .write("replay.state")
            .press("Enter l j j")
            .screen(),
    );
    insta::assert_snapshot!(screens.join("\n"));
}

#[test]
fn the_selection_stays_in_view_at_any_size() {
    let mut driver = open("eza/contradiction.json");
    for (width, height) in [(200, 60), (50, 20), (80, 24), (30, 8)] {
        assert_has(driver.resize(width, height).screen(), "│»    ✗ Lineage");
    }
}

#[test]
fn with_ascii_nothing_else_is_drawn() {
    let mut demo = Driver::themed(
        "",
        Theme {
            colour: false,
            ascii: true,
        },
    );
    for keys in [
        "",
        "?",
        "Esc Space",
        "e 1",
        "Esc x",
        "Space Space d",
        "Space Space",
        "l",
        "2 s",
        "S",
        "3",
        "4",
        "5",
        "Space",
        "Space",
        "L G Enter",
    ] {
        assert!(demo.press(keys).screen().is_ascii(), "{}", demo.screen());
    }
}

#[test]
fn odd_characters_are_visible_and_keep_the_columns_straight() {
    let folder = Folder::new();
    let policy = "a\u{1b}[2J\u{202e}\u{200b}名前e\u{301}😀".repeat(9);
    let receipt = Key::named("evaluator").record(&with(
        &evaluation(&action_ref(1), "PASS"),
        "/policy_ref",
        policy,
    ));
    let mut driver = Driver::open(&format!(
        "{} {TRUST}",
        folder.put("odd.json", receipt.to_string())
    ));
    for width in 78..84 {
        let screen = driver
            .resize(width, 30)
            .press("/")
            .write("[2J")
            .press("Enter")
            .screen();
        assert_has(&screen, "a\\u001b[2J<U+202E><U+200B>名前e\u{301}😀");
        let mut framed = screen.lines().filter(|line| line.starts_with('│'));
        assert!(
            framed
                .all(|line| line.width() == usize::from(width) && line.ends_with(['│', '╮', '╯'])),
            "{screen}"
        );
    }
}

#[test]
fn only_what_a_signature_holds_over_is_called_signed() {
    let about = |name, wanted: &str| {
        open(name)
            .press("Tab /")
            .write(wanted)
            .press("Enter")
            .screen()
    };
    assert_has(about("sar/verdict.json", "SPEC_MATCH"), "signed?   Yes.");
    assert_has(about("sar/verdict.json", "paid in full"), "signed?   No.");
    assert_has(
        about("continuity/edited.json", "2026-08"),
        "signed?   Not shown to be",
    );
    assert_has(
        about("continuity/unearned-pass.json", "order-2005"),
        "signed?   Through digests",
    );
    assert_has(
        about("continuity/unearned-pass.json", "Q3 deliveries"),
        "signed?   No.",
    );
}

#[test]
fn bytes_that_verify_under_a_strangers_key_are_not_called_signed() {
    let folder = Folder::new();
    let path = folder.put(
        "edited.json",
        sample("continuity/unknown-signer.json").replace("PASS", "FAIL"),
    );
    let screen = Driver::open(&format!("{path} {TRUST}"))
        .press("j Tab")
        .screen();
    assert_has(&screen, "signed?   Only by a key that is not trusted");
    assert_eq!(screen.matches("UNTRUSTED KEY").count(), 2);
}

#[test]
fn a_file_that_does_not_parse_opens_with_the_fault_lit() {
    let path = Folder::new();
    let mut driver = Driver::open(&path.put("bad.json", b"{\"a\": \"\xff\"}"));
    assert_eq!(
        (lit(&mut driver), exit(&driver)),
        (vec!["<FF>".to_owned()], 1)
    );
    assert_eq!(
        lit(&mut Driver::open(&path.put("bad.json", "{\"a\": 1,}"))),
        ["}"]
    );
}

#[test]
fn the_first_byte_that_differs_in_an_expected_core_is_lit() {
    let folder = Folder::new();
    let fixture = sample("replay/01-valid-committed-spec-pass.json")
        .replace(r#"09:30:00Z\""#, r#"09:37:00Z\""#);
    let mut driver = Driver::open(&format!("{} {TRUST}", folder.put("fixture.json", fixture)));
    assert_has(driver.screen(), "fixture.canonical");
    assert_eq!(lit(&mut driver).last().unwrap(), "7");
}
