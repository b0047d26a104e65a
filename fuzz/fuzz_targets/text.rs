//! Whatever text stands around a forged receipt, the result is not "all verified".

#![no_main]

mod support;

use std::sync::LazyLock;

use counterfoil::{Context, Detail, Ledger, Status};

static CONTEXT: LazyLock<Context> = LazyLock::new(support::trusting);
static FORGED: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let receipt = include_bytes!("../../fixtures/continuity/edited.json");
    counterfoil::read_json(receipt).unwrap().canonical()
});

libfuzzer_sys::fuzz_target!(|around: (&str, &str)| {
    let text = [around.0.as_bytes(), &FORGED, around.1.as_bytes()].concat();
    let mut ledger = Ledger::new(&text[..], &CONTEXT);
    let is_noticed = ledger.any(|item| match item {
        Ok(entry) => entry.verify(&CONTEXT, Detail::Brief).status() != Status::Verified,
        Err(_) => true,
    });
    assert!(is_noticed);
});
