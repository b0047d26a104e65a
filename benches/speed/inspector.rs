//! How soon the inspector answers: on one large receipt, and on a million entries.

use std::cell::{LazyCell, RefCell};
use std::path;
use std::time::Instant;

use counterfoil::app::inspector::keys::key_named;
use crossterm::event::Event;
use serde_json::{Value, json};
use support::driver::Driver;
use support::mint::*;
use support::pty::Pty;

use crate::data::*;
use crate::measure::{median, median_seconds, peak_mib_of, seconds};
use crate::table::Target::AtMost;
use crate::table::{Measured, Table};

/// The number of columns by which the entries can be sorted.
const COLUMNS: usize = 6;

pub fn rows(table: &mut Table) {
    one_receipt(table);
    million_in_a_terminal(table);
    million_in_memory(table);
}

fn one_receipt(table: &mut Table) {
    let payload = LazyCell::new(|| {
        let lineage: Value = (0..4990)
            .map(|number| format!("grant-{number:04}"))
            .collect();
        let receipt = key().eza(&with(&eza_read(), "/result/record/lineage", lineage));
        let path = file("large-payload.json", compact(&receipt));
        format!("{path} {} --release {}", lone_key(), sha256(MANIFEST))
    });
    let fixture = LazyCell::new(|| {
        let row = |number| json!({"row": number, "id": action_ref(number), "tags": ["ä", null]});
        let rows: Value = (0..scaled(90_000)).map(row).collect();
        let output = with(&report_output(1000), "/rows", rows);
        let fixture = passing_fixture(&report_order("order"), &output);
        format!(
            "{} {}",
            file("large-fixture.json", compact(&fixture)),
            named_key()
        )
    });

    table.row(
        "Inspector, a 10 MB fixture: opening",
        AtMost(200.0, " ms"),
        || {
            let arguments: &str = &fixture;
            Measured::milliseconds(median_seconds(3, || drop(open(arguments, "VERIFIED"))))
        },
    );
    // In every pane and document, as text and as hex.
    let moves = "j j PgDn ^D G k PgUp h l g ] Tab ".repeat(4);
    let keys = format!("{moves} x {moves} x d ").repeat(7);
    table.row(
        "Inspector, a 10 MB fixture: slowest key press",
        AtMost(5.0, " ms"),
        || slowest_key(&mut open(&fixture, "VERIFIED"), &keys),
    );
    // It is rejected for its lineage, which is what makes it long.
    table.row(
        "Inspector, a 64 KiB EZA payload: slowest key press",
        AtMost(5.0, " ms"),
        || slowest_key(&mut open(&payload, "REJECTED"), &keys),
    );
}

/// What one sitting with the real program showed.
struct Sitting {
    first_frame: f64,
    loaded: f64,
    first_hit: f64,
    peak_mib: f64,
}

fn million_in_a_terminal(table: &mut Table) {
    let sitting = LazyCell::new(sit);
    table.row(
        "Inspector, a million: first frame",
        AtMost(100.0, " ms"),
        || Measured::milliseconds(sitting.first_frame),
    );
    table.row(
        "Inspector, a million: peak memory",
        AtMost(300.0, " MiB"),
        || Measured::new(sitting.peak_mib).aside(format!("loaded in {:.1} s", sitting.loaded)),
    );
    table.row(
        "Inspector, a million: first hit of a text query",
        AtMost(150.0, " ms"),
        || Measured::milliseconds(sitting.first_hit),
    );
}

fn sit() -> Sitting {
    let ledger = path::absolute(plain_ledger(MILLION)).unwrap();
    let started = Instant::now();
    let mut pty = Pty::start(&format!(
        "exec counterfoil '{}' {}",
        ledger.display(),
        named_key()
    ));
    pty.wait_for("q quit");
    let first_frame = started.elapsed().as_secs_f64();
    pty.wait_for(&all_verified());
    let loaded = started.elapsed().as_secs_f64();

    // An entry's row shows the start of its action's digest. The query is the end of it, so that
    // its own echo cannot pass for the hit.
    let action = sha256("1000");
    let query = &action[48..];
    pty.press(&format!("2f{query}")).wait_for(query);
    let first_hit = seconds(|| pty.press("\r").wait_for(&action[..6]));

    let peak_mib = peak_mib_of(pty.shell.process_id().unwrap()).unwrap();
    assert!(pty.press("q").shell.wait().unwrap().success());
    Sitting {
        first_frame,
        loaded,
        first_hit,
        peak_mib,
    }
}

fn million_in_memory(table: &mut Table) {
    let driver = LazyCell::new(|| {
        let arguments = format!("{} {}", plain_ledger(MILLION), named_key());
        RefCell::new(open(&arguments, &all_verified()))
    });
    table.row(
        "Inspector, a million: slowest key press",
        AtMost(5.0, " ms"),
        || {
            let views = ["1", "2", "3", "4", "5"];
            let keys = views.map(|view| format!("{view} j j PgDn ^D G k PgUp g "));
            slowest_key(&mut driver.borrow_mut(), &keys.concat())
        },
    );
    table.row(
        "Inspector, a million: slowest sort",
        AtMost(150.0, " ms"),
        || {
            let mut driver = driver.borrow_mut();
            driver.press("2");
            let sorts = (0..COLUMNS).map(|_| until_changed(&mut driver, "s"));
            Measured::milliseconds(sorts.fold(0.0, f64::max))
        },
    );
    table.row(
        "Inspector, a million: a field query",
        AtMost(150.0, " ms"),
        || {
            let mut driver = driver.borrow_mut();
            // The paste is timed too, in case a query is applied as it is typed.
            driver.press("2 f");
            let typing = seconds(|| {
                driver.send(Event::Paste("says:FAIL".to_owned()));
            });
            let applying = until_changed(&mut driver, "Enter");
            assert!(driver.screen().contains("says:FAIL"));
            driver.press("Esc");
            Measured::milliseconds(typing + applying)
        },
    );
    table.row(
        "Inspector, a million: cancelling a text query",
        AtMost(150.0, " ms"),
        || {
            let mut driver = driver.borrow_mut();
            driver.press("2 f").write("nowhere");
            send(&mut driver, "Enter");
            Measured::milliseconds(until_changed(&mut driver, "Esc"))
        },
    );
}

/// What the headline says once the whole ledger is loaded.
fn all_verified() -> String {
    let count = if cfg!(debug_assertions) {
        "10,000"
    } else {
        "1,000,000"
    };
    format!("evidence only · {count} verified")
}

/// Opens the inspector at 160 by 48, and checks that it came to this verdict.
fn open(arguments: &str, verdict: &str) -> Driver {
    let mut driver = Driver::open(arguments);
    let screen = driver.resize(160, 48).screen();
    let headline = screen.lines().next().unwrap();
    assert!(headline.contains(&format!(" {verdict}")), "{headline}");
    driver
}

/// Presses a key and draws a frame, without waiting for the background.
fn send(driver: &mut Driver, key: &str) {
    driver.send(Event::Key(key_named(key).unwrap()));
}

/// The time until a key's work is done, in the background too. It must change the screen.
fn until_changed(driver: &mut Driver, key: &str) -> f64 {
    let before = driver.screen();
    let time = seconds(|| {
        driver.press(key);
    });
    assert_ne!(driver.screen(), before, "{key} did nothing");
    time
}

/// The longest time from a key to its frame. Each key counts by the median of three passes.
fn slowest_key(driver: &mut Driver, keys: &str) -> Measured {
    let keys: Vec<_> = keys.split_whitespace().collect();
    let mut times = vec![Vec::new(); keys.len()];
    for _ in 0..3 {
        for (key, times) in keys.iter().zip(&mut times) {
            times.push(seconds(|| send(driver, key)));
        }
    }
    let medians = times.into_iter().map(|times| median(times.into_iter()));
    Measured::milliseconds(medians.fold(0.0, f64::max))
}
