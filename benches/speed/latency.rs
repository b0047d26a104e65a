//! How long one receipt, one diagnosis and one key press take.

use std::fs;
use std::process::{Command, Stdio};

use counterfoil::app::inspector::keys::key_named;
use counterfoil::{Context, Effort, GivenKey, Status};
use crossterm::event::Event;
use serde_json::{Value, json};
use support::driver::Driver;
use support::mint::*;

use crate::data::evaluated;
use crate::growth::passing_fixture;
use crate::measure::{Target::*, *};

pub fn run() {
    let key = Key::named("evaluator");
    let mut context = Context::default();
    context
        .trust
        .add_key(GivenKey::parse(&key.der()).unwrap(), "the benchmark")
        .unwrap();
    let options = format!("--key {} --release {}", key.hex(), sha256(MANIFEST));
    let receipt = evaluated(&key, 1).to_string();
    let verify = || {
        assert_eq!(
            counterfoil::verify(receipt.as_bytes(), &context)[0].status(),
            Status::Verified
        )
    };
    row(
        "One evaluation through the library",
        1e6 * median((0..2000).map(|_| seconds(verify))),
        " µs",
        None,
        "",
    );

    for (name, receipt) in [
        ("evaluation", evaluated(&key, 1)),
        ("EZA receipt", key.eza(&eza_read())),
    ] {
        fs::write("one.json", receipt.to_string()).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_counterfoil"));
        command
            .args(["verify", "one.json"])
            .args(options.split(' '))
            .stdout(Stdio::null());
        let time =
            median((0..300).map(|_| seconds(|| assert!(command.status().unwrap().success()))));
        row(
            &format!("One {name} as a whole process"),
            1e3 * time,
            " ms",
            AtMost(3.0),
            "",
        );
    }

    // Nothing explains a signature over other bytes, so every candidate is tried.
    let unexplained = [
        (
            "an evaluation",
            key.record_over(&evaluation(&action_ref(1), "PASS"), b"other"),
        ),
        (
            "an EZA receipt",
            key.eza_over(eza_read().to_string().as_bytes(), b"other"),
        ),
    ];
    for (name, receipt) in unexplained {
        let report = &counterfoil::verify(receipt.to_string().as_bytes(), &context)[0];
        for (effort, how, most) in [
            (Effort::Quick, "without", 50.0),
            (Effort::Full, "with", 500.0),
        ] {
            let diagnose = || {
                assert!(
                    report
                        .diagnose(&context.trust, effort)
                        .unwrap()
                        .proof
                        .is_none()
                )
            };
            let time = median((0..5).map(|_| seconds(diagnose)));
            row(
                &format!("Diagnosis of {name}, {how} `character_changed`"),
                1e3 * time,
                " ms",
                AtMost(most),
                "",
            );
        }
    }

    let lineage: Value = (0..4990).map(|n| format!("grant-{n:04}")).collect();
    moving(
        "a 64 KiB EZA payload",
        &key.eza(&with(&eza_read(), "/result/record/lineage", lineage)),
        &options,
    );
    let rows: Value = (0..90_000)
        .map(|n| json!({"row": n, "id": action_ref(n), "tags": ["ä", null]}))
        .collect();
    let fixture = passing_fixture(
        &report_order("order"),
        &with(&report_output(1000), "/rows", rows),
    );
    moving("a 10 MB fixture", &fixture, &options);
}

/// The slowest of the keys that move about, in every pane and document, as text and as hex.
fn moving(what: &str, receipt: &Value, options: &str) {
    fs::write("large.json", receipt.to_string()).unwrap();
    let moves = "j j PgDn ^D G k PgUp h l g ] Tab"
        .split(' ')
        .cycle()
        .take(48);
    let round: Vec<_> = moves
        .clone()
        .chain(["x"])
        .chain(moves)
        .chain(["x", "d"])
        .collect();
    let keys = round.repeat(7);
    let mut openings = Vec::new();
    let runs = [(); 3].map(|()| {
        let started = std::time::Instant::now();
        let mut driver = Driver::open(&format!("large.json {options}"));
        driver.resize(160, 48);
        openings.push(started.elapsed().as_secs_f64());
        keys.iter()
            .map(|name| {
                seconds(|| {
                    driver
                        .send(Event::Key(key_named(name).unwrap()))
                        .effects
                        .len()
                })
            })
            .collect::<Vec<_>>()
    });
    let slowest = (0..keys.len())
        .map(|key| median(runs.iter().map(|run| run[key])))
        .fold(0.0, f64::max);
    let aside = format!("it opens in {:.0} ms", 1e3 * median(openings.into_iter()));
    row(
        &format!("Slowest key press to frame, {what}"),
        1e3 * slowest,
        " ms",
        AtMost(5.0),
        &aside,
    );
}
