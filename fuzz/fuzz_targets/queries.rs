//! Any text is refused at a place inside it, or is a query that reads back as it prints.

#![no_main]

mod support;

use std::sync::LazyLock;

use counterfoil::{Audit, Detail, Position, Query};

const FILES: [&str; 1] = ["receipts.jsonl"];

static AUDIT: LazyLock<Audit> = LazyLock::new(|| {
    let context = support::trusting();
    let mut audit = Audit::default();
    for entry in context.entries(include_bytes!("../../fixtures/ledger/receipts.jsonl")) {
        let report = entry.verify(&context, Detail::Problems);
        audit.add(entry.record(&report, Position::default()));
    }
    audit.conclude(audit.compare(&context));
    audit
});

fn select(query: &Query) -> Vec<u32> {
    query.select(&AUDIT, &FILES, |_| None)
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    assert!(text.is_char_boundary(Query::complete(text, &AUDIT, &FILES).start));
    match Query::parse(text) {
        Ok(query) => {
            let again = Query::parse(&query.to_string()).unwrap();
            assert_eq!(select(&query), select(&again));
        }
        Err(error) => assert!(text.get(error.range).is_some()),
    }
});
