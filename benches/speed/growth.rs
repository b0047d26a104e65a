//! Below the limits, ten times the input must take about ten times as long.

use serde_json::{Value, json};
use support::mint::*;

use crate::data::*;
use crate::measure::{Exit, best_times, shell};
use crate::table::Target::AtMost;
use crate::table::{Measured, Table};

pub fn rows(table: &mut Table) {
    tenfold(
        table,
        "50,000 receipts replayed from ledgers",
        50_000,
        Exit::Verified,
        |size| Replayable::distinct(size).command(),
    );
    tenfold(
        table,
        "10,000 receipts and their hashed output",
        10_000,
        Exit::Verified,
        hashed_output,
    );
    tenfold(
        table,
        "100,000 members in one object",
        100_000,
        Exit::Rejected,
        |size| {
            replay(
                size,
                &key().record(&with(&core(1), "/more", wide_object(size))),
            )
        },
    );
    tenfold(
        table,
        "10,000 acceptance checks",
        10_000,
        Exit::Verified,
        |size| {
            replay(
                size,
                &passing_fixture(&body_with_checks(size), &wide_object(size)),
            )
        },
    );
    tenfold(
        table,
        "100,000 objects to search",
        100_000,
        Exit::Verified,
        |size| search(size, |number| json!({"n": number})),
    );
    tenfold(
        table,
        "1,000 objects of 127 levels to search",
        1000,
        Exit::Verified,
        |size| search(size, |number| nested(json!(number), 124)),
    );
}

/// A replay of `size` receipts that all depend on the digest of one output, which grows with them.
pub fn hashed_output(size: usize) -> String {
    let output = wide_object(10 * size);
    let checks = json!([{"kind": "hash_equals", "expected": digest(&output)}]);
    Replayable::copies("hashed", size, &body("order", checks), &output).command()
}

/// A replay in which the body comes after `size` other objects.
fn search(size: usize, object: impl Fn(usize) -> Value) -> String {
    let objects: Value = (0..size).map(object).collect();
    replay(
        size,
        &fixture_without_body(json!([objects, report_order("order")])),
    )
}

fn replay(size: usize, document: &Value) -> String {
    let path = file(&format!("document-{size}.json"), compact(document));
    format!("counterfoil replay {path} {}", named_key())
}

/// `prepare` gives the command for an input of some size.
fn tenfold(
    table: &mut Table,
    name: &str,
    size: usize,
    exit: Exit,
    prepare: impl Fn(usize) -> String,
) {
    table.row(
        &format!("Ten times the input: {name}"),
        AtMost(12.0, "×"),
        || {
            let small = prepare(scaled(size) / 10);
            let large = prepare(scaled(size));
            let (small, large) = best_times(|| shell(&small, exit), || shell(&large, exit));
            Measured::new(large / small).aside(format!("{:.0} ms", 1e3 * large))
        },
    );
}
