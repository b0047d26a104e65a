//! Many entries.

use std::io::Write;
use std::time::Duration;

use counterfoil::app::inspector::{App, Message, Subject};
use counterfoil::app::session::{Options, Session};
use crossterm::event::{Event, KeyCode};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use support::driver::COLOUR;

use super::*;
use crate::common::*;

#[test]
fn the_list_its_filter_and_its_findings() {
    let mut driver = open("ledger");
    let screens =
        ["", "f", "j j j j Enter", "Esc Tab", "Esc p"].map(|keys| driver.press(keys).screen());
    insta::assert_snapshot!(screens.join("\n"));
}

#[test]
fn problems_carry_on_into_the_next_receipt() {
    let mut driver = open("eza");
    assert_has(driver.press("Enter ] ]").screen(), "Problem 3 of 3");
    assert_has(driver.press("]").screen(), "digit.json");
    assert_has(driver.press("[").screen(), "Problem 3 of 3");
    assert_has(driver.press("] ] ]").screen(), "no more problems");
    assert_has(driver.press("Esc").screen(), "Entries, worst first");
}

#[test]
fn an_evaluation_leads_to_its_outcome_and_back() {
    let mut driver = open("ledger");
    assert_has(
        driver
            .press("/")
            .write("jsonl:5")
            .press("Enter Enter")
            .screen(),
        "evaluation · says FAIL",
    );
    assert_has(driver.press("o").screen(), "outcome · says PROCEEDED");
    assert_has(
        driver.screen(),
        "The action proceeded, and its evaluation is not PASS.",
    );
    assert_has(driver.press("o").screen(), "evaluation · says FAIL");
}

#[test]
fn an_entry_is_verified_again_when_it_is_opened() {
    let folder = Folder::new();
    let mut driver = Driver::open(&format!(
        "{} {TRUST}",
        folder.put("a.jsonl", ledger([passing(1), passing(2)]))
    ));
    folder.put("a.jsonl", ledger([forged(1), passing(2)]));
    assert_has(driver.press("Enter").screen(), "Problem 1 of 1");
    assert_has(driver.screen(), "The file had changed");
    assert_eq!((exit(&driver), exit(driver.press("Esc"))), (1, 1));

    // Where lines have moved, the old place would hold a part of one.
    folder.put(
        "a.jsonl",
        format!("\n\n{}", ledger([passing(1), passing(2)])),
    );
    assert_has(driver.press("G Enter").screen(), "VERIFIED  evidence only");
    assert_eq!(exit(&driver), 0);
}

#[test]
fn the_cursor_stays_on_its_entry_while_worse_ones_arrive() {
    let folder = Folder::new();
    let path = format!("{folder}/pipe.jsonl");
    shell(&format!("mkfifo {path}"));
    let mut pipe = std::fs::File::options()
        .read(true)
        .write(true)
        .open(&path)
        .unwrap();
    let (paths, options) = (vec![path.into()], Options::default());
    let mut app = App::new(
        Subject::new(Session::open(&paths, &options).unwrap(), paths, options).unwrap(),
        COLOUR,
    );
    let mut terminal = Terminal::new(TestBackend::new(160, 24)).unwrap();
    let mut wait_for = |app: &mut App, text: &str| {
        let mut screens = (0..6000).map(|_| {
            app.wait_for_scan(Duration::from_millis(10));
            terminal.draw(|frame| app.draw(frame)).unwrap();
            terminal.backend().to_string()
        });
        screens.find(|screen| screen.contains(text)).unwrap()
    };
    pipe.write_all(ledger((1..=3).map(passing)).as_bytes())
        .unwrap();
    wait_for(&mut app, "3 unverified");
    app.handle(Message::Input(Event::Key(KeyCode::Down.into())));
    pipe.write_all(ledger((4..=8).map(forged)).as_bytes())
        .unwrap();
    let screen = wait_for(&mut app, "5 rejected");
    assert_has(
        screen.lines().find(|line| line.contains("│»")).unwrap(),
        "pipe.jsonl:2 ",
    );
}
