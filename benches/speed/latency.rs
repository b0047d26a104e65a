//! How long one receipt, one diagnosis and one draft of a recipe take.

use std::process::{Command, Stdio};

use counterfoil::{Context, Effort, GivenKey, Status};
use serde_json::Value;
use support::mint::*;

use crate::data::{core, file, key, ledger, lone_key, named_key, scaled};
use crate::measure::{Exit, median_seconds, seconds, shell};
use crate::table::Target::{AtMost, Unbounded};
use crate::table::{Measured, Table};

pub fn rows(table: &mut Table) {
    let key = key();
    table.row(
        "One evaluation through the library",
        Unbounded(" µs"),
        || {
            let context = trusting();
            let receipt = compact(&key.record(&core(1)));
            let time = median_seconds(scaled(2000), || {
                let reports = counterfoil::verify(receipt.as_bytes(), &context);
                assert_eq!(reports[0].status(), Status::Verified);
            });
            Measured::new(1e6 * time)
        },
    );
    table.row(
        "One evaluation as a whole process",
        AtMost(3.0, " ms"),
        || process(&key.record(&core(1)), &named_key()),
    );
    table.row(
        "One EZA receipt as a whole process",
        AtMost(3.0, " ms"),
        || {
            let options = format!("{} --release {}", lone_key(), sha256(MANIFEST));
            process(&key.eza(&eza_read()), &options)
        },
    );

    // Nothing explains a signature over other bytes, so every candidate is tried.
    diagnosis(table, "an evaluation", &key.record_over(&core(1), b"other"));
    diagnosis(
        table,
        "an EZA receipt",
        &key.eza_over(compact(&eza_read()).as_bytes(), b"other"),
    );

    table.row("`learn` from five samples", AtMost(1000.0, " ms"), || {
        let chain = payout_chain(5);
        let samples = ledger("samples", chain.len(), |number| key.payout(&chain[number]));
        let line = format!("counterfoil learn {samples} {}", lone_key());
        Measured::milliseconds(median_seconds(3, || shell(&line, Exit::Verified)))
    });
    table.row("`learn` when no recipe fits", AtMost(10.0, " s"), || {
        let sample = Key::named("stranger").payout(&payout_chain(1)[0]);
        let sample = file("sample.json", compact(&sample));
        let line = format!("counterfoil learn {sample} {}", lone_key());
        Measured::new(seconds(|| shell(&line, Exit::Unverified)))
    });
}

fn trusting() -> Context {
    let mut context = Context::default();
    let key = GivenKey::parse(&key().der()).unwrap();
    context.trust.add_key(key, "the benchmark").unwrap();
    context
}

/// It starts no shell, which would take as long as the program does.
fn process(receipt: &Value, options: &str) -> Measured {
    let mut command = Command::new(env!("CARGO_BIN_EXE_counterfoil"));
    command.args(["verify", &file("one.json", compact(receipt))]);
    command.args(options.split(' ')).stdout(Stdio::null());
    let time = median_seconds(scaled(300), || assert!(command.status().unwrap().success()));
    Measured::milliseconds(time)
}

fn diagnosis(table: &mut Table, what: &str, receipt: &Value) {
    for (effort, name, most) in [
        (Effort::Quick, "Quick", 50.0),
        (Effort::Full, "Full", 500.0),
    ] {
        table.row(
            &format!("{name} diagnosis of {what}"),
            AtMost(most, " ms"),
            || {
                let context = trusting();
                let reports = counterfoil::verify(compact(receipt).as_bytes(), &context);
                Measured::milliseconds(median_seconds(3, || {
                    let diagnosis = reports[0].diagnose(&context.trust, effort).unwrap();
                    assert!(diagnosis.explanations.is_empty());
                }))
            },
        );
    }
}
