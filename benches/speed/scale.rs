//! Time and memory on the largest ledgers. Each is run once, and its rows share the run.

use std::cell::LazyCell;
use std::fs;

use crate::data::{ENTRIES, MILLION, Replayable, named_key, plain_ledger};
use crate::measure::{Exit, MIB, Usage, median, usage};
use crate::table::Target::AtMost;
use crate::table::{Measured, Table};

pub fn rows(table: &mut Table) {
    table.row(
        "`replay` from ledgers, peak memory over material",
        AtMost(2.0, "×"),
        || {
            let ledgers = Replayable::distinct(ENTRIES);
            let material_mib = fs::metadata(&ledgers.material).unwrap().len() as f64 / MIB;
            let peak_mib = usage(&ledgers.command(), Exit::Verified).peak_mib;
            Measured::new(peak_mib / material_mib).aside(format!("{peak_mib:.0} MiB"))
        },
    );

    let verify = LazyCell::new(|| run("verify", MILLION));
    let audit = LazyCell::new(|| run("audit", MILLION));
    million(table, "verify", 32.0, || *verify);
    million(table, "audit", 300.0, || *audit);

    if table.was_asked_for("ten million") {
        let larger = LazyCell::new(|| run("audit", 10 * MILLION));
        table.row(
            "`audit` of ten million, peak memory",
            AtMost(2048.0, " MiB"),
            || Measured::new(larger.peak_mib),
        );
        table.row(
            "`audit` of ten million, time over a million's",
            AtMost(11.0, "×"),
            || times(larger.seconds, audit.seconds),
        );
    }
}

fn million(table: &mut Table, command: &str, most_mib: f64, usage: impl Fn() -> Usage) {
    let name = format!("`{command}` of a million, peak memory");
    table.row(&name, AtMost(most_mib, " MiB"), || {
        Measured::new(usage().peak_mib)
    });

    let name = format!("`{command}` of a million, time over 100,000's");
    table.row(&name, AtMost(11.0, "×"), || {
        // The long run meets the machine's usual noise, so it is held against a usual short one.
        let smaller = median((0..3).map(|_| run(command, ENTRIES).seconds));
        times(usage().seconds, smaller)
    });
}

fn run(command: &str, entries: usize) -> Usage {
    let line = format!(
        "counterfoil {command} {} {}",
        plain_ledger(entries),
        named_key()
    );
    usage(&line, Exit::Verified)
}

fn times(larger: f64, smaller: f64) -> Measured {
    Measured::new(larger / smaller).aside(format!("{larger:.1} s"))
}
