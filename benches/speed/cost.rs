//! Inputs that invite wasted work. Each must finish, or be refused, within 10 s and 1 GiB.

use std::cell::LazyCell;

use serde_json::json;
use support::mint::*;

use crate::data::*;
use crate::growth::hashed_output;
use crate::measure::{Exit, usage};
use crate::table::Target::AtMost;
use crate::table::{Measured, Table};

pub fn rows(table: &mut Table) {
    bounded(
        table,
        "10,000 copies of a receipt with 10,000 checks",
        Exit::Verified,
        || {
            let count = scaled(10_000);
            let body = body_with_checks(count);
            Replayable::copies("checked", count, &body, &wide_object(count)).command()
        },
    );
    bounded(
        table,
        "10,000 receipts for a hashed output of 8 MB",
        Exit::Verified,
        || hashed_output(scaled(10_000)),
    );
    // Nothing can be replayed without the body, so the replay is incomplete.
    bounded(
        table,
        "10 MB, 120 levels deep, with the body absent",
        Exit::Unverified,
        || {
            let deep = nested(wide_object(scaled(125_000)), 118);
            let path = file("deep.json", compact(&fixture_without_body(deep)));
            format!("counterfoil replay {path} {}", named_key())
        },
    );
    // It has more values than a document may, so it is refused. Less of it would not be.
    bounded(
        table,
        "60 MB of `{},` beside a receipt",
        Exit::Rejected,
        || {
            let receipt = json!({"receipt": key().record(&core(1)), "padding": []});
            let padding = format!("[{}{{}}]", "{},".repeat(20_000_000));
            let path = file("padded.json", compact(&receipt).replace("[]", &padding));
            format!("counterfoil verify {path} {}", named_key())
        },
    );
}

/// `prepare` gives the command, which is run once for both rows.
fn bounded(table: &mut Table, name: &str, exit: Exit, prepare: impl Fn() -> String) {
    let run = LazyCell::new(|| usage(&prepare(), exit));
    table.row(&format!("Cost of {name}, time"), AtMost(10.0, " s"), || {
        Measured::new(run.seconds)
    });
    table.row(
        &format!("Cost of {name}, peak memory"),
        AtMost(1024.0, " MiB"),
        || Measured::new(run.peak_mib),
    );
}
