//! Whole runs of the program, each as a share of a rate that is measured beside it.

use std::fs;

use serde_json::{Value, json};
use support::json::spaced;
use support::mint::*;
use support::pack;

use crate::bare::Bare;
use crate::data::*;
use crate::measure::{Exit, best_times, shell};
use crate::table::Target::AtLeast;
use crate::table::{Measured, Table};

pub fn rows(table: &mut Table) {
    against_the_signature_check(table);
    packings(table);
    standards(table);
    options(table);
    failures(table);
}

fn against_the_signature_check(table: &mut Table) {
    let commands = [
        ("`verify`", 90.0, "verify", named_key()),
        ("`verify` under a lone key", 90.0, "verify", lone_key()),
        ("`audit`", 90.0, "audit", named_key()),
        ("`--format json`", 80.0, "verify --format json", named_key()),
    ];
    for (name, percent, command, trust) in commands {
        against_bare(table, name, percent, || {
            let ledger = plain_ledger(ENTRIES);
            (
                Bare::read(&ledger),
                format!("counterfoil {command} {ledger} {trust}"),
            )
        });
    }
    against_bare(table, "One array", 80.0, || {
        let elements = plain_text(ENTRIES).trim_end().replace('\n', ",");
        let array = file("array.json", format!("[{elements}]"));
        (Bare::read(&plain_ledger(ENTRIES)), verify(&array))
    });
    against_bare(table, "EZA receipts", 80.0, || {
        let key = key();
        let ledger = ledger("eza", ENTRIES, |number| {
            key.eza(&with(
                &eza_read(),
                "/result/record/request_id",
                format!("req-{number}"),
            ))
        });
        let options = format!("{} --release {}", lone_key(), sha256(MANIFEST));
        (
            Bare::read(&ledger),
            format!("counterfoil verify {ledger} {options}"),
        )
    });
    against_bare(table, "SARs", 80.0, || sars("sar", sar_core));
    against_bare(table, "SARs of `0.2-candidate`", 80.0, || {
        sars("candidate", |request| sar_candidate_core(request, "PASS"))
    });
    against_bare(table, "`replay` from ledgers", 60.0, || {
        let ledgers = Replayable::distinct(ENTRIES);
        (Bare::read(&ledgers.receipts), ledgers.command())
    });
}

fn sars(name: &str, core: fn(&str) -> Value) -> (Bare, String) {
    let key = key();
    let ledger = ledger(name, ENTRIES, |number| key.sar(&core(&number.to_string())));
    let entry = with(&key.list_entry(WITNESS), "/profiles", [CANDIDATE_PROFILE]);
    let list = file("list.json", compact(&json!({"keys": [entry]})));
    (
        Bare::read(&ledger),
        format!("counterfoil verify {ledger} --key-list {list}"),
    )
}

fn packings(table: &mut Table) {
    let mut packed = |name, percent, path, pack: fn(&str) -> Vec<u8>| {
        against_plain(table, name, percent, Exit::Verified, || {
            verify(&file(path, pack(&plain_text(ENTRIES))))
        });
    };
    packed("gzip", 85.0, "packed.jsonl.gz", |text| pack::gzip(text));
    packed("A prefixed log", 85.0, "service.log", |text| {
        pack::log(text).into()
    });
    packed("zip", 70.0, "packed.zip", |text| {
        pack::zip(&[("a.jsonl", text)])
    });
    packed("tar", 70.0, "packed.tar", |text| {
        pack::tar(&[("a.jsonl", text)])
    });
    packed("A CSV export", 70.0, "export.csv", |text| {
        pack::csv(text).into()
    });
    packed("Indented values", 70.0, "indented.json", |text| {
        text.lines().map(indented).collect::<String>().into()
    });
    packed("Receipts in strings", 70.0, "responses.jsonl", |text| {
        let responses = text
            .lines()
            .map(|line| format!("{}\n", json!({"body": line})));
        responses.collect::<String>().into()
    });
    against_plain(table, "A pipe", 70.0, Exit::Verified, || {
        format!("cat {} | {}", plain_ledger(ENTRIES), verify("-"))
    });
    against_plain(table, "Small files", 70.0, Exit::Verified, || {
        fs::create_dir("folder").unwrap();
        for (number, line) in plain_text(ENTRIES).lines().enumerate() {
            fs::write(format!("folder/{number}.json"), indented(line)).unwrap();
        }
        verify("folder")
    });
}

fn indented(line: &str) -> String {
    pretty(&serde_json::from_str(line).unwrap())
}

fn standards(table: &mut Table) {
    let key = key();
    let trust = lone_key();
    against_plain(table, "JWS", 85.0, Exit::Verified, || {
        let ledger = text_ledger("jws", ENTRIES, |number| {
            let claims = compact(&token_claims(&format!("INV-{number}")));
            key.jws(&jws_header("pay"), claims.as_bytes())
        });
        // Tokens are not JSON, so the file must not be named as if they were.
        fs::rename(ledger, "tokens.jws").unwrap();
        format!("counterfoil verify tokens.jws {trust}")
    });
    against_plain(table, "DSSE", 85.0, Exit::Verified, || {
        let ledger = ledger("dsse", ENTRIES, |number| {
            let statement = compact(&statement(&format!("build-{number}.tar.gz")));
            key.dsse("builds", IN_TOTO, statement.as_bytes())
        });
        format!("counterfoil verify {ledger} {trust}")
    });
    against_plain(table, "`eddsa-jcs-2022`", 70.0, Exit::Verified, || {
        let ledger = ledger("credentials", ENTRIES, |number| {
            key.credential(&supplier_credential(&format!("Supplier {number}")))
        });
        format!("counterfoil verify {ledger} {trust}")
    });
    for (name, percent, command) in [
        ("A recipe", 85.0, "verify"),
        ("A recipe's chain", 70.0, "audit"),
    ] {
        against_plain(table, name, percent, Exit::Verified, || {
            let chain = payout_chain(ENTRIES);
            let ledger = ledger("payouts", ENTRIES, |number| key.payout(&chain[number]));
            let recipe = file("payouts.toml", PAYOUT_RECIPE);
            format!("counterfoil {command} {ledger} --recipe {recipe} {trust}")
        });
    }
}

fn options(table: &mut Table) {
    against_plain(table, "`audit --html --csv`", 70.0, Exit::Verified, || {
        let ledger = plain_ledger(ENTRIES);
        format!(
            "counterfoil audit {ledger} --html a.html --csv a.csv {}",
            named_key()
        )
    });
    against_plain(
        table,
        "1,000 keys from bindings",
        70.0,
        Exit::Verified,
        || {
            let (signers, ledger) = many_signers();
            let bound: Vec<_> = signers
                .iter()
                .map(|(name, key)| (name.as_str(), key))
                .collect();
            let publisher = Key::named("publisher");
            let assertion = publisher.record(&publisher.bindings(2, &bound));
            let bindings = file("bindings.json", compact(&assertion));
            let trust = format!("--bindings {bindings} --publisher-key {}", publisher.hex());
            format!("counterfoil verify {ledger} {trust}")
        },
    );
    against_plain(table, "1,000 named keys", 70.0, Exit::Verified, || {
        let (signers, ledger) = many_signers();
        let mut line = format!("counterfoil verify {ledger}");
        for (name, key) in signers {
            line += &format!(" --key {name}={}", key.hex());
        }
        line
    });
}

/// A thousand identities with their keys, and a ledger in which they take turns.
fn many_signers() -> (Vec<(String, Key)>, String) {
    let names = (0..1000).map(|number| format!("agent:test:{number}"));
    let signers: Vec<_> = names
        .map(|name| (name.clone(), Key::named(&name)))
        .collect();
    let ledger = ledger("signers", ENTRIES, |number| {
        let (name, key) = &signers[number % signers.len()];
        key.record(&with(&core(number), "/evaluator_id", name.as_str()))
    });
    (signers, ledger)
}

fn failures(table: &mut Table) {
    let key = key();
    let audit_failures = |options| {
        let ledger = ledger("spaced", ENTRIES, |number| {
            let core = core(number);
            key.record_over(&core, spaced(&core).as_bytes())
        });
        format!("counterfoil audit {ledger} {options} {}", named_key())
    };
    against_plain(
        table,
        "Failures, not diagnosed",
        70.0,
        Exit::Rejected,
        || audit_failures("--diagnose 0"),
    );
    against_plain(
        table,
        "Failures of one cause, all diagnosed",
        40.0,
        Exit::Rejected,
        || audit_failures(""),
    );
}

fn verify(path: &str) -> String {
    format!("counterfoil verify {path} {}", named_key())
}

/// `prepare` gives the bare check, and a line of shell that verifies the same receipts.
fn against_bare(table: &mut Table, name: &str, percent: f64, prepare: impl Fn() -> (Bare, String)) {
    let name = format!("{name}, against bare `verify_strict`");
    table.row(&name, AtLeast(percent, "%"), || {
        let (bare, line) = prepare();
        share_of(|| bare.verify(), &line, Exit::Verified)
    });
}

/// `prepare` gives a line of shell that judges as many receipts as the plain ledger has.
fn against_plain(
    table: &mut Table,
    name: &str,
    percent: f64,
    exit: Exit,
    prepare: impl Fn() -> String,
) {
    let name = format!("{name}, against a plain ledger");
    table.row(&name, AtLeast(percent, "%"), || {
        let plain = verify(&plain_ledger(ENTRIES));
        share_of(|| shell(&plain, Exit::Verified), &prepare(), exit)
    });
}

fn share_of(baseline: impl Fn(), line: &str, exit: Exit) -> Measured {
    let (ours, baseline) = best_times(|| shell(line, exit), baseline);
    let thousands = ENTRIES as f64 / ours / 1000.0;
    Measured::new(100.0 * baseline / ours).aside(format!("{thousands:.0},000 a second"))
}
