//! Any bytes get a verdict, the same at every level of detail, and nothing is verified that the
//! samples do not say.

#![no_main]

mod support;

use std::collections::HashSet;
use std::fs;
use std::sync::LazyLock;

use counterfoil::{Context, Detail, Effort};

static CONTEXT: LazyLock<Context> = LazyLock::new(support::trusting);

/// The fuzzer cannot sign, so these are all the bytes over which a signature can hold.
static SIGNED: LazyLock<HashSet<Vec<u8>>> = LazyLock::new(|| {
    let folders = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures")).unwrap();
    let files = folders
        .flat_map(|folder| fs::read_dir(folder.unwrap().path()))
        .flatten();
    let mut signed = HashSet::new();
    for document in files.flat_map(|file| fs::read(file.unwrap().path())) {
        for report in counterfoil::verify(&document, &CONTEXT) {
            let diagnosis = report.diagnose(&CONTEXT.trust, Effort::Full);
            for explanation in diagnosis.unwrap_or_default().explanations {
                signed.insert(explanation.message);
            }
            if report.is_authentic() {
                signed.extend(report.signed_bytes().map(Vec::from));
            }
        }
    }
    signed
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for entry in CONTEXT.entries(bytes).take(8) {
        let brief = entry.verify(&CONTEXT, Detail::Brief);
        let full = entry.verify(&CONTEXT, Detail::Documents);
        for (short, long) in brief.checks().iter().zip(full.checks()) {
            assert_eq!(short.outcome, long.outcome);
        }
        assert!(!full.is_authentic() || SIGNED.contains(&*full.signed_bytes().unwrap()));
        // A diagnosis takes a hundred times as long as the rest.
        if bytes.len().is_multiple_of(64) {
            full.diagnose(&CONTEXT.trust, Effort::Quick);
        }
    }
    if let Ok(value) = counterfoil::read_json(bytes) {
        let again = counterfoil::read_json(&value.canonical()).unwrap();
        assert_eq!(again.canonical(), value.canonical());
    }
});
