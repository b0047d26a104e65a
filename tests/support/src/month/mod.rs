//! A month of Continuity evidence, August 2026, with five incidents planted in it.

mod plan;

use std::path::Path;

use serde_json::{Value, json};

pub use self::plan::Incident;
use self::plan::{DAYS, Payment, pick};
use crate::generated::File;
use crate::json::spaced;
use crate::mint::*;

/// Fewer entries than this leave no room for the incidents.
pub const FEWEST_ENTRIES: usize = 100;
pub const AUDITOR: &str = "agent:test:auditor";

const FIRST_INVOICE: usize = 20_301;
const SUPPLIERS: [&str; 5] = [
    "Alder Freight",
    "Birch Analytics",
    "Cedar Labs",
    "Larch Survey",
    "Rowan Data",
];

pub struct Month {
    /// The receipts of each day, as JSON Lines.
    pub days: Vec<String>,
    /// The issuer's ledger of committed actions, as JSON Lines.
    pub actions: String,
    /// The issuer's ledger of submitted outputs, as JSON Lines.
    pub outputs: String,
    /// The invoice of each payment that an incident touches, in order of time.
    pub planted: Vec<(Incident, String)>,
}

/// A month with exactly this many receipts. The same bytes come out every time.
pub fn month(entries: usize) -> Month {
    assert!(
        entries >= FEWEST_ENTRIES,
        "a month needs {FEWEST_ENTRIES} entries"
    );
    let signers = Signers::new();
    let mut month = Month {
        days: vec![String::new(); DAYS],
        actions: String::new(),
        outputs: String::new(),
        planted: Vec::new(),
    };
    for (number, payment) in (FIRST_INVOICE..).zip(plan::payments(entries)) {
        let invoice = format!("INV-{number}");
        let action = Action::new(&invoice_body(&invoice, number));
        let rows = delivered_rows(&payment, number);
        let [committed, submitted] = action.ledger(&report_output(rows));
        let committed = with(&committed, "/record_type", "action_commitment_record");
        let submitted = with(
            &submitted,
            "/record_type",
            "deterministic_evaluation_record",
        );
        month.actions += &lines([&committed]);
        month.outputs += &lines([&submitted]);
        month.days[payment.day - 1] += &lines(&signers.receipts(&payment, &action, rows));
        if let Some(incident) = payment.incident {
            month.planted.push((incident, invoice));
        }
    }
    month
}

impl Month {
    /// `evidence/`, with a file for each day and the two ledgers, and `keys/`.
    pub fn files(self) -> Vec<File> {
        let mut files = key_files();
        for (day, receipts) in (1..).zip(self.days) {
            files.push((format!("evidence/day-{day:02}.jsonl").into(), receipts));
        }
        files.push(("evidence/actions.jsonl".into(), self.actions));
        files.push(("evidence/outputs.jsonl".into(), self.outputs));
        files
    }
}

/// `keys/`: the key list, and every key but the auditor's.
pub fn key_files() -> Vec<File> {
    let Signers {
        evaluator,
        retired,
        executor,
        ..
    } = Signers::new();
    let listed = |key: &Key, kid, status| with(&key.list_entry(kid), "/status", status);
    // The retired key has no end date, so what it signs is a warning and not a rejection.
    let list = json!({"keys": [
        listed(&evaluator, "test-evaluator-1", "active"),
        listed(&retired, "test-evaluator-0", "retired"),
        listed(&executor, "test-executor-1", "active"),
    ]});
    vec![
        ("keys/evaluator.pub".into(), evaluator.spki() + "\n"),
        ("keys/evaluator-retired.pub".into(), retired.spki() + "\n"),
        ("keys/executor.pub".into(), executor.spki() + "\n"),
        ("keys/key-list.json".into(), pretty(&list)),
    ]
}

/// The arguments with which counterfoil examines a month that was written into `folder`.
pub fn arguments(folder: &Path) -> Vec<String> {
    let path = |name| folder.join(name).display().to_string();
    vec![
        path("evidence"),
        format!("--key={EVALUATOR}={}", path("keys/evaluator.pub")),
        format!("--key={EVALUATOR}={}", path("keys/evaluator-retired.pub")),
        format!("--key={EXECUTOR}={}", path("keys/executor.pub")),
        format!("--key-list={}", path("keys/key-list.json")),
    ]
}

fn invoice_body(invoice: &str, number: usize) -> Value {
    let cents = 5_000 + pick("amount", number, 900_000);
    let mut body = report_order(&format!("order-{}", number - FIRST_INVOICE + 1));
    body["invoice"] = invoice.into();
    body["supplier"] = SUPPLIERS[pick("supplier", number, SUPPLIERS.len())].into();
    body["amount"] = format!("{}.{:02} EUR", cents / 100, cents % 100).into();
    body
}

/// Each order asks for 1000 rows. One ordinary delivery in twelve falls short.
fn delivered_rows(payment: &Payment, number: usize) -> u32 {
    let is_short = match payment.incident {
        Some(Incident::Edited | Incident::Unearned) => true,
        Some(_) => false,
        None => pick("short", number, 12) == 0,
    };
    let least = if is_short { 100 } else { 1000 };
    least + pick("rows", number, 900) as u32
}

struct Signers {
    evaluator: Key,
    retired: Key,
    executor: Key,
    auditor: Key,
}

impl Signers {
    fn new() -> Self {
        Self {
            evaluator: Key::named("evaluator"),
            retired: Key::named("retired evaluator"),
            executor: Key::named("executor"),
            auditor: Key::named("auditor"),
        }
    }

    /// The payment's evaluation and outcome, and the auditor's evaluation if it has one.
    fn receipts(&self, payment: &Payment, action: &Action, rows: u32) -> Vec<Value> {
        let earned = if rows >= 1000 { "PASS" } else { "FAIL" };
        let core = evaluation(&action.action_ref, earned);
        let core = with(&core, "/evaluated_at", time(payment, 0));
        let passed = |record: &Value| with(record, "/evaluation_state", "PASS");
        let evaluated = match payment.incident {
            Some(Incident::Edited) => passed(&self.evaluator.record(&core)),
            Some(Incident::Spaced) => self.evaluator.record_over(&core, spaced(&core).as_bytes()),
            Some(Incident::Unearned) => self.evaluator.record(&passed(&core)),
            Some(Incident::RetiredKey) => self.retired.record(&core),
            Some(Incident::UnknownSigner) | None => self.evaluator.record(&core),
        };

        let is_held_back = payment.incident == Some(Incident::Spaced);
        let proceeds = evaluated["evaluation_state"] == "PASS" && !is_held_back;
        let done = outcome(
            &action.action_ref,
            if proceeds { "PROCEEDED" } else { "BLOCKED" },
        );
        let done = with(&done, "/recorded_at", time(payment, 2));
        let mut receipts = vec![evaluated, self.executor.record(&done)];

        if payment.incident == Some(Incident::UnknownSigner) {
            let core = with(&core, "/evaluator_id", AUDITOR);
            let core = with(&core, "/evaluated_at", time(payment, 5));
            receipts.push(self.auditor.record(&core));
        }
        receipts
    }
}

fn time(payment: &Payment, seconds_later: usize) -> String {
    august(payment.day, payment.second + seconds_later)
}

/// A second of a day in August 2026, in RFC 3339.
pub fn august(day: usize, second: usize) -> String {
    let hour = second / 3600;
    let minute = second / 60 % 60;
    format!("2026-08-{day:02}T{hour:02}:{minute:02}:{:02}Z", second % 60)
}
