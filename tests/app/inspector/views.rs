//! A set of entries: the five views, the way down and back, queries and sorting.

use std::io::Write;
use std::time::Duration;

use counterfoil::app::inspector::{App, Inspected, Message};
use counterfoil::app::session::Options;
use crossterm::event::{Event, KeyCode, MouseButton, MouseEventKind};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use support::driver::COLOUR;

use super::*;
use crate::common::*;

fn selected(driver: &mut Driver) -> String {
    let screen = driver.screen();
    screen
        .lines()
        .find(|line| line.starts_with("│»"))
        .unwrap_or_default()
        .to_owned()
}

fn filter<'a>(driver: &'a mut Driver, query: &str) -> &'a mut Driver {
    driver.press("f").write(query).press("Enter")
}

#[test]
fn the_five_views_and_the_pages_below_them() {
    let mut driver = month("");
    let keys = ["", "Enter", "o", "1 j j j Enter", "2", "3", "4", "5"];
    let mut screens = keys.map(|keys| driver.press(keys).screen()).to_vec();
    screens.push(driver.resize(140, 40).press("1 g").screen());
    insta::assert_snapshot!(screens.join("\n"));
}

#[test]
fn enter_goes_down_and_escape_comes_back() {
    let mut driver = month("");
    let overview = driver.press("j").screen();
    let entries = driver.press("Enter j").screen();
    assert_has(driver.press("Enter").screen(), "Signature does not hold");
    assert_eq!(driver.press("Esc").screen(), entries);
    assert_eq!(driver.press("Esc").screen(), overview);
}

#[test]
fn the_entries_have_fifteen_rows_even_under_a_query() {
    let mut driver = month("");
    let rows = |driver: &mut Driver| {
        driver
            .screen()
            .lines()
            .filter(|line| line.starts_with('│') && line.contains(" Aug "))
            .count()
    };
    assert!(rows(driver.press("2")) >= 15);
    assert!(rows(filter(&mut driver, "says:PASS")) >= 15);
}

#[test]
fn stepping_through_problems_passes_every_entry_of_every_cause() {
    let mut driver = month("");
    driver.resize(140, 24);
    let mut places = std::collections::HashSet::new();
    loop {
        let screen = driver.send(Event::Key(KeyCode::Char(']').into())).screen();
        if screen.contains("no more problems") {
            break;
        }
        let place = screen.split("jsonl.gz:").nth(1).unwrap();
        places.insert(place.split_whitespace().next().unwrap().to_owned());
    }
    // 17 are not verified, 2 have a retired key, and 7 outcomes proceeded on a rejection.
    assert_eq!(places.len(), 26);
}

#[test]
fn problems_carry_on_into_the_next_receipt() {
    let mut driver = open("eza");
    assert_has(driver.press("2 Enter ] ]").screen(), "Problem 3 of 3");
    assert_has(driver.press("]").screen(), "digit.json");
    assert_has(driver.press("[").screen(), "Problem 3 of 3");
    assert_has(driver.press("] ] ]").screen(), "no more problems");
    assert_has(driver.press("Esc").screen(), "worst first");
}

#[test]
fn an_invoice_is_found_by_its_material_though_its_evaluation_is_rejected() {
    let mut driver = month("");
    assert_has(
        filter(&mut driver, "inv-20388").screen(),
        "2 of 300 entries",
    );
    let screen = driver.press("o").screen();
    for wanted in [
        "INV-20388",
        "(PASS) A FAIL was edited",
        "PROCEEDED by test:executor",
    ] {
        assert_has(&screen, wanted);
    }
    assert_has(&screen, "13 rejected · 4 unverified · 283 verified");
    assert_has(driver.press("Esc Esc").screen(), "Causes, worst first");
}

#[test]
fn one_action_leads_to_the_next_of_its_finding() {
    let mut driver = month("");
    assert_has(driver.press("j j j Enter Enter").screen(), "INV-20387");
    assert_has(driver.press(">").screen(), "INV-20388");
}

#[test]
fn a_query_narrows_the_lists_and_never_the_verdict() {
    let mut driver = month("");
    assert_has(
        filter(&mut driver, "status:verified").screen(),
        "283 of 300 entries",
    );
    assert_eq!(exit(&driver), 1);
    assert_lacks(driver.press("1").screen(), "edited to PASS");
    assert_has(driver.press("Esc").screen(), "edited to PASS");
}

#[test]
fn a_query_that_cannot_be_read_names_the_place_and_changes_nothing() {
    let mut driver = month("");
    let before = driver.screen();
    assert_has(
        filter(&mut driver, "says:PASS colour:red").screen(),
        "column 11",
    );
    assert_eq!(driver.press("Esc").screen(), before);
}

#[test]
fn tab_completes_fields_and_the_values_that_there_are() {
    let mut driver = month("");
    assert_has(
        driver.press("f").write("cau").press("Tab").screen(),
        "Tab spaced_json value_changed",
    );
    let screen = driver.press("Tab Tab Enter").screen();
    assert_has(&screen, "Only cause:value_changed");
    assert_has(&screen, "4 of 300");
}

#[test]
fn a_cancelled_text_query_leaves_no_hits_behind() {
    let mut driver = month("");
    driver.press("2 f").write("INV-20388");
    assert_has(
        driver.send(Event::Key(KeyCode::Enter.into())).screen(),
        "0 so far",
    );
    driver.send(Event::Key(KeyCode::Esc.into()));
    assert_has(filter(&mut driver, "nowhere").screen(), "0 of 300");
}

#[test]
fn the_timeline_is_walked_to_a_day() {
    let mut driver = month("");
    assert_has(driver.press("j l l").screen(), "time:2026-08-14");
    assert_has(driver.press("Enter").screen(), "Only time:2026-08-14");
    assert_has(selected(&mut driver), "14 Aug");
    assert_has(driver.press("Esc").screen(), "Causes, worst first");
}

#[test]
fn entries_sort_by_each_column() {
    let mut driver = month("");
    driver.resize(160, 30).press("2");
    for (first, last) in [
        ("01 Aug", "31 Aug"),
        ("BLOCKED", "PROCEEDED"),
        ("test:auditor", "test:executor"),
        ("(0", "  f"),
        ("A FAIL was", "✓"),
    ] {
        assert_has(selected(driver.press("s")), first);
        assert_has(selected(driver.press("S")), last);
    }
}

#[test]
fn a_key_and_a_file_open_their_entries() {
    let mut driver = month("");
    assert_has(selected(driver.press("4 ]")), "retired");
    assert_has(driver.press("Enter").screen(), " 1/2 ");
    assert_has(driver.press("5 G Enter").screen(), " 1/300 ");
}

#[test]
fn hash_chains_are_followed() {
    let open = |name| {
        Driver::open(&format!(
            "fixtures/other/{name}.jsonl --key fixtures/keys/other.pub --recipe \
                fixtures/other/payouts.toml"
        ))
    };
    assert_has(open("payouts").screen(), "5 receipts, whose last has");
    let mut broken = open("payouts-broken");
    assert_has(broken.screen(), "chain_gap");
    assert_has(
        broken.press("Enter Enter Enter").screen(),
        "payouts-broken.jsonl:",
    );
    assert_eq!(exit(&broken), 3);
}

#[test]
fn clicks_choose_a_view_and_open_a_row() {
    let mut driver = month("");
    for text in ["4 Keys", "retired", "retired"] {
        let place = place_of(&mut driver, text);
        driver.point(MouseEventKind::Down(MouseButton::Left), place);
    }
    assert_has(driver.screen(), " 1/2 ");
}

#[test]
fn an_entry_opens_as_it_was_judged_until_the_files_are_read_again() {
    let folder = Folder::new();
    let mut driver = Driver::open(&format!(
        "{} {TRUST}",
        folder.put("a.jsonl", ledger([passing(1), passing(2)]))
    ));
    folder.put("a.jsonl", ledger([forged(1), passing(2)]));
    assert_has(driver.press("2 Enter").screen(), "says PASS");
    assert_has(driver.press("r").screen(), "claims FAIL");
    assert_eq!(exit(&driver), 1);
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
    let mut app = App::new(
        Inspected::open(&[path.into()], &Options::default(), None).unwrap(),
        COLOUR,
    );
    let mut terminal = Terminal::new(TestBackend::new(160, 24)).unwrap();
    let mut wait_for = |app: &mut App, text: &str| {
        let mut screens = (0..6000).map(|_| {
            app.wait_for_verdict(Duration::from_millis(10));
            terminal.draw(|frame| app.draw(frame)).unwrap();
            terminal.backend().to_string()
        });
        screens.find(|screen| screen.contains(text)).unwrap()
    };
    let press =
        |app: &mut App, key| app.handle(Message::Input(Event::Key(KeyCode::Char(key).into())));
    press(&mut app, '2');
    pipe.write_all(ledger((1..=3).map(passing)).as_bytes())
        .unwrap();
    wait_for(&mut app, " 1/3 ");
    press(&mut app, 'j');
    pipe.write_all(ledger((4..=8).map(forged)).as_bytes())
        .unwrap();
    let screen = wait_for(&mut app, "/8 ");
    assert_has(
        screen.lines().find(|line| line.contains("│»")).unwrap(),
        "pipe.jsonl:2 ",
    );
}
