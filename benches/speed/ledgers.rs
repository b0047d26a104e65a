//! Whole runs of the program, against the bare signature check on the same bytes.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::data::{Bare, evaluated, write_lines};
use crate::measure::{Target::*, *};
use support::mint::*;
use support::pty::Pty;

const COUNT: usize = 100_000;
/// The fastest script that is known for the job. It is not part of the project.
const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/bench/verify.mjs");

fn against(what: &str, bare: &Bare, line: &str, exit: i32, target: Target) {
    let check = || assert_eq!(bare.count_valid(), if exit == 0 { bare.len() } else { 0 });
    let [limit, ours] = best_of(
        if matches!(target, AtLeast(80.0..)) {
            9
        } else {
            3
        },
        [&check, &|| shell(line, exit)],
    );
    let rate = format!("{:.0},000 a second", bare.len() as f64 / ours / 1000.0);
    row(
        &format!("{what}, against bare `verify_strict`"),
        100.0 * limit / ours,
        "%",
        target,
        &rate,
    );
}

fn ours(arguments: &str) -> String {
    format!(
        "counterfoil {arguments} --diagnose 0 --key {}",
        Key::named("evaluator").hex()
    )
}

pub fn evaluations() {
    let key = Key::named("evaluator");
    write_lines("a.jsonl", COUNT, |n| evaluated(&key, n));
    let bare = Bare::read("a.jsonl", |_| &key);
    for command in ["verify", "audit"] {
        let line = ours(&format!("{command} a.jsonl"));
        against(
            &format!("`{command}`, 100,000 evaluations"),
            &bare,
            &line,
            0,
            AtLeast(80.0),
        );
        if Path::new(SCRIPT).exists() {
            let [script, ours] = best_of(
                1,
                [
                    &|| shell(&format!("node {SCRIPT} a.jsonl {}", key.spki()), 0),
                    &|| shell(&line, 0),
                ],
            );
            let target = AtLeast(if has_ifma() { 5.0 } else { 3.0 });
            row(
                &format!("`{command}`, the same, against the Node script"),
                script / ours,
                "×",
                target,
                "",
            );
        }
    }
}

pub fn others() {
    let key = Key::named("evaluator");
    write_lines("a.jsonl", COUNT, |n| evaluated(&key, n));
    let bare = Bare::read("a.jsonl", |_| &key);
    against(
        "`--format json`",
        &bare,
        &ours("verify a.jsonl --format json"),
        0,
        AtLeast(60.0),
    );
    against(
        "`audit --html --csv`",
        &bare,
        &ours("audit a.jsonl --html a.html --csv a.csv"),
        0,
        None,
    );
    against(
        "A pipe",
        &bare,
        &format!("cat a.jsonl | {}", ours("verify -")),
        0,
        None,
    );
    let lines = fs::read_to_string("a.jsonl").unwrap();
    fs::write(
        "array.json",
        format!("[{}]", lines.trim_end().replace('\n', ",")),
    )
    .unwrap();
    against("One array", &bare, &ours("verify array.json"), 0, None);

    write_lines("a.jsonl", COUNT, |n| {
        with(&evaluated(&key, n), "/evaluation_state", "INDETERMINATE")
    });
    against(
        "Every receipt failing",
        &Bare::read("a.jsonl", |_| &key),
        &ours("verify a.jsonl"),
        1,
        AtLeast(60.0),
    );

    write_lines("a.jsonl", COUNT, |n| {
        key.eza(&with(
            &eza_read(),
            "/result/record/request_id",
            format!("req-{n}"),
        ))
    });
    let line = ours(&format!("verify a.jsonl --release {}", sha256(MANIFEST)));
    against(
        "EZA receipts",
        &Bare::read("a.jsonl", |_| &key),
        &line,
        0,
        AtLeast(60.0),
    );

    write_lines("a.jsonl", COUNT, |n| key.sar(&sar_core(&n.to_string())));
    fs::write(
        "list.json",
        json!({"keys": [key.list_entry(WITNESS)]}).to_string(),
    )
    .unwrap();
    against(
        "SARs",
        &Bare::read("a.jsonl", |_| &key),
        &ours("verify a.jsonl --key-list list.json"),
        0,
        AtLeast(60.0),
    );

    many_keys();
    small_files(&key);
    write_actions("a", COUNT, &key);
    let line = ours("replay a.jsonl --material a-material.jsonl");
    against(
        "`replay` with ledgers as material",
        &Bare::read("a.jsonl", |_| &key),
        &line,
        0,
        None,
    );
}

fn many_keys() {
    let signers: Vec<_> = (0..1000)
        .map(|n| format!("agent:test:{n}"))
        .map(|name| (Key::named(&name), name))
        .collect();
    write_lines("a.jsonl", COUNT, |n| {
        let (key, name) = &signers[n % 1000];
        key.record(&with(
            &evaluation(&action_ref(n), "PASS"),
            "/evaluator_id",
            &**name,
        ))
    });
    let (bare, publisher) = (
        Bare::read("a.jsonl", |n| &signers[n % 1000].0),
        Key::named("publisher"),
    );
    let bound: Vec<_> = signers.iter().map(|(key, name)| (&**name, key)).collect();
    fs::write(
        "bindings.json",
        publisher.record(&publisher.bindings(2, &bound)).to_string(),
    )
    .unwrap();
    let line = format!(
        "counterfoil verify a.jsonl --bindings bindings.json --publisher-key {}",
        publisher.hex()
    );
    against("1,000 keys from bindings", &bare, &line, 0, AtLeast(60.0));
    let keys: String = signers
        .iter()
        .map(|(key, _)| format!(" --key {}", key.hex()))
        .collect();
    against(
        "1,000 bare keys",
        &bare,
        &format!("counterfoil verify a.jsonl{keys}"),
        0,
        AtLeast(60.0),
    );
}

fn small_files(key: &Key) {
    write_lines("a.jsonl", 10_000, |n| evaluated(key, n));
    fs::create_dir("folder").unwrap();
    (0..10_000).for_each(|n| {
        fs::write(
            format!("folder/{n}.json"),
            format!("{:#}", evaluated(key, n)),
        )
        .unwrap()
    });
    let line = format!("counterfoil verify folder --key {}", key.hex());
    against(
        "10,000 small files",
        &Bare::read("a.jsonl", |_| key),
        &line,
        0,
        None,
    );
}

/// Writes `NAME.jsonl` and `NAME-material.jsonl`.
pub fn write_actions(name: &str, count: usize, key: &Key) {
    let action = |n: usize| Action::new(&report_order(&n.to_string()));
    write_lines(&format!("{name}.jsonl"), count, |n| {
        key.record(&evaluation(&action(n).action_ref, "PASS"))
    });
    write_lines(&format!("{name}-material.jsonl"), count, |n| {
        action(n)
            .ledger(&report_output(1000 + n as u32))
            .map(|record| record.to_string())
            .join("\n")
    });
}

pub fn million() {
    let key = Key::named("evaluator");
    write_lines("small.jsonl", COUNT, |n| evaluated(&key, n));
    write_lines("large.jsonl", 10 * COUNT, |n| evaluated(&key, n));
    for (command, most) in [("verify", 32.0), ("audit", 300.0)] {
        let line = |name| format!("counterfoil {command} {name}.jsonl --key {}", key.hex());
        row(
            &format!("`{command}`, peak memory at 1,000,000"),
            peak_memory(&line("large")),
            " MiB",
            AtMost(most),
            "",
        );
        // The small one runs ten times over, so that both sides meet as much of the machine's noise.
        let [small, large] = best_of(
            1,
            [&|| (0..10).for_each(|_| shell(&line("small"), 0)), &|| {
                shell(&line("large"), 0)
            }],
        );
        let aside = format!("{large:.1} s");
        row(
            &format!("`{command}`, time from 100,000 to 1,000,000"),
            10.0 * large / small,
            "×",
            AtMost(11.0),
            &aside,
        );
    }

    let line = format!(
        "exec counterfoil {} --key {}",
        Path::new("large.jsonl").canonicalize().unwrap().display(),
        key.hex()
    );
    let started = std::time::Instant::now();
    let mut pty = Pty::start(&line);
    pty.wait_for("q quit");
    row(
        "The inspector's first frame at 1,000,000",
        1e3 * started.elapsed().as_secs_f64(),
        " ms",
        AtMost(100.0),
        "",
    );
    pty.wait_for("✓ VERIFIED  0 rejected");
    let aside = format!("all listed in {:.1} s", started.elapsed().as_secs_f64());
    let peak = pty.shell.process_id().and_then(peak_of).unwrap_or(f64::NAN);
    row(
        "The inspector, peak memory at 1,000,000",
        peak,
        " MiB",
        AtMost(300.0),
        &aside,
    );
    assert!(pty.press("q").shell.wait().unwrap().success());
}
