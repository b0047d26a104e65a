//! Fresh receipts. A file is written when the first row asks for it, and kept for the others.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use rayon::prelude::*;
use serde_json::Value;
use support::mint::*;
use support::month::august;

/// A debug build only shows that the rows work, so it needs little data.
pub const fn scaled(size: usize) -> usize {
    if cfg!(debug_assertions) {
        size / 100
    } else {
        size
    }
}

/// The size of the ledgers whose rates are compared.
pub const ENTRIES: usize = scaled(100_000);
pub const MILLION: usize = scaled(1_000_000);

/// The key that signs every receipt, unless a row is about keys.
pub fn key() -> Key {
    Key::named("evaluator")
}

/// The option that trusts that key for the evaluator, by name.
pub fn named_key() -> String {
    format!("--key {EVALUATOR}={}", key().hex())
}

/// The option that trusts that key for any signer.
pub fn lone_key() -> String {
    format!("--key {}", key().hex())
}

/// Writes a file, and returns its name.
pub fn file(name: &str, contents: impl AsRef<[u8]>) -> String {
    let mut file = File::create(name).unwrap();
    file.write_all(contents.as_ref()).unwrap();
    // Or the system would write it out while something is being timed.
    file.sync_all().unwrap();
    name.to_owned()
}

/// Writes `count` lines, which are made on every core, and returns the file's name.
pub fn text_ledger(name: &str, count: usize, line: impl Fn(usize) -> String + Sync) -> String {
    const BATCH: usize = 10_000;
    let name = format!("{name}-{count}.jsonl");
    if Path::new(&name).exists() {
        return name;
    }
    let mut file = File::create(&name).unwrap();
    for start in (0..count).step_by(BATCH) {
        let numbers = (start..count.min(start + BATCH)).into_par_iter();
        let lines: String = numbers.map(|number| line(number) + "\n").collect();
        file.write_all(lines.as_bytes()).unwrap();
    }
    file.sync_all().unwrap();
    name
}

pub fn ledger(name: &str, count: usize, receipt: impl Fn(usize) -> Value + Sync) -> String {
    text_ledger(name, count, |number| compact(&receipt(number)))
}

/// The core of an evaluation. States and times vary, so that a sort or a query has work to do.
pub fn core(number: usize) -> Value {
    let state = if number.is_multiple_of(7) {
        "FAIL"
    } else {
        "PASS"
    };
    let mut core = evaluation(&action_ref(number), state);
    core["evaluated_at"] = august(1 + number % 31, number % 86_400).into();
    core
}

/// The *plain ledger*: genuine evaluations by one signer, one on each line.
pub fn plain_ledger(count: usize) -> String {
    let key = key();
    ledger("plain", count, |number| key.record(&core(number)))
}

pub fn plain_text(count: usize) -> String {
    fs::read_to_string(plain_ledger(count)).unwrap()
}

/// A ledger of receipts, and one of the material that replays them.
pub struct Replayable {
    pub receipts: String,
    pub material: String,
}

impl Replayable {
    /// `count` evaluations, each of its own action.
    pub fn distinct(count: usize) -> Self {
        let key = key();
        let action = |number| Action::new(&report_order(&format!("order-{number}")));
        Self {
            receipts: ledger("replayed", count, |number| {
                key.record(&evaluation(&action(number).action_ref, "PASS"))
            }),
            material: text_ledger("material", count, |number| {
                let records = action(number).ledger(&report_output(1000 + number as u32));
                records.each_ref().map(compact).join("\n")
            }),
        }
    }

    /// `count` copies of one evaluation, whose output must meet its body's spec.
    pub fn copies(name: &str, count: usize, body: &Value, output: &Value) -> Self {
        let action = Action::new(body);
        let receipt = key().record(&evaluation(&action.action_ref, "PASS"));
        let material = lines(&action.ledger(output));
        Self {
            receipts: ledger(name, count, |_| receipt.clone()),
            material: file(&format!("{name}-{count}-material.jsonl"), material),
        }
    }

    pub fn command(&self) -> String {
        let Self { receipts, material } = self;
        format!(
            "counterfoil replay {receipts} --material {material} {}",
            named_key()
        )
    }
}

pub fn passing_fixture(body: &Value, output: &Value) -> Value {
    let action = Action::new(body);
    let core = evaluation(&action.action_ref, "PASS");
    action.fixture(&core, output, Signing::Signed)
}

/// A fixture whose body must be looked for among all of its objects, as it lacks the usual name.
pub fn fixture_without_body(objects: Value) -> Value {
    let fixture = passing_fixture(&report_order("order"), &report_output(1000));
    let fixture = without(&fixture, "/committed_action_material/request_body");
    with(&fixture, "/objects", objects)
}

/// The value inside this many objects.
pub fn nested(mut value: Value, levels: usize) -> Value {
    for _ in 0..levels {
        value = Value::from_iter([("in", value)]);
    }
    value
}

/// An object with this many members.
pub fn wide_object(members: usize) -> Value {
    Value::from_iter((0..members).map(|number| (action_ref(number), number)))
}

/// A body with an acceptance check for each member of [`wide_object`].
pub fn body_with_checks(count: usize) -> Value {
    let check = |number| {
        let path = format!("$.{}", action_ref(number));
        serde_json::json!({
            "kind": "field_equals",
            "inputs": {"output_path": path},
            "expected": number,
        })
    };
    body("order", (0..count).map(check).collect())
}
