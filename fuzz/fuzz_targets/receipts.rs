//! Any bytes get a verdict, the same at every level of detail, and nothing is verified that the samples do not say.

#![no_main]

mod support;

use std::collections::HashSet;
use std::fs;
use std::sync::LazyLock;

use counterfoil::{Context, Detail, Effort, Report};

static CONTEXT: LazyLock<Context> = LazyLock::new(support::trusting);

/// The fuzzer cannot sign, so these are all the bytes over which a signature can hold.
static SIGNED: LazyLock<HashSet<Vec<u8>>> = LazyLock::new(|| {
    let folders = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures")).unwrap();
    let files = folders
        .flat_map(|folder| fs::read_dir(folder.unwrap().path()))
        .flatten();
    let texts: Vec<_> = files
        .map(|file| fs::read_to_string(file.unwrap().path()).unwrap())
        .collect();
    let documents = texts.iter().flat_map(|text| text.lines().chain([&**text]));
    let reports = documents.flat_map(|text| counterfoil::verify(text.as_bytes(), &CONTEXT));
    let signed = |report: Report| match report.diagnose(&CONTEXT.trust, Effort::Full) {
        Some(diagnosis) => Some(diagnosis.proof?.message),
        None => Some(report.signed_bytes()?.into_owned()),
    };
    reports.filter_map(signed).collect()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for entry in counterfoil::entries(bytes).take(8) {
        let [brief, full] =
            [Detail::Problems, Detail::Documents].map(|detail| entry.verify(&CONTEXT, detail));
        assert!(
            brief
                .checks()
                .iter()
                .zip(full.checks())
                .all(|(a, b)| a.outcome == b.outcome)
        );
        assert!(!full.is_authentic() || SIGNED.contains(&*full.signed_bytes().unwrap()));
        // A diagnosis takes a hundred times as long as the rest.
        if bytes.len().is_multiple_of(64) {
            full.diagnose(&CONTEXT.trust, Effort::Quick);
        }
    }
    if let Ok(value) = counterfoil::read_json(bytes) {
        let again = counterfoil::read_json(&value.canonical()).unwrap();
        assert!(again == value && again.canonical() == value.canonical());
    }
});
