//! Any bytes as a key, a key list or bindings are refused or used, and none lets an edit through.

#![no_main]

mod support;

use counterfoil::{GivenKey, KeyList};

const EDITED: &[u8] = include_bytes!("../../fixtures/continuity/edited.json");
const ONE_DIGIT: &[u8] = include_bytes!("../../fixtures/eza/one-digit.json");
const SAR: &[u8] = include_bytes!("../../fixtures/sar/verdict.json");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut context = support::trusting();
    let trust = &mut context.trust;
    let key = GivenKey::parse(bytes).and_then(|key| trust.add_key(key, "fuzzed"));
    let list = KeyList::parse(bytes, "fuzzed").and_then(|list| trust.add_key_list(list));
    let bindings = trust.set_bindings(bytes, "fuzzed");
    if key.is_ok() || list.is_ok() || bindings.is_ok() {
        for receipt in [EDITED, ONE_DIGIT] {
            assert!(!counterfoil::verify(receipt, &context)[0].is_authentic());
        }
        counterfoil::verify(SAR, &context);
    }
});
