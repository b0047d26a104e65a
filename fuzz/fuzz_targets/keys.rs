//! Any bytes as a key, a key list or bindings are refused or used, and no key that is used is weak.

#![no_main]

mod support;

use counterfoil::{GivenKey, KeyList, PublicKey};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut context = support::trusting();
    let key = GivenKey::parse(bytes).and_then(|key| context.trust.add_key(key, "fuzzed"));
    let list = KeyList::parse(bytes, "fuzzed").map(|list| context.trust.set_key_list(list));
    let bindings = context.trust.set_bindings(bytes, "fuzzed");
    if key.is_ok() || list.is_ok() || bindings.is_ok() {
        assert!(
            context
                .trust
                .keys()
                .all(|(_, key)| PublicKey::from_bytes(key.public().as_bytes()).is_ok())
        );
        assert!(
            counterfoil::verify(
                include_bytes!("../../fixtures/continuity/edited.json"),
                &context
            )[0]
            .claim()
            .is_none()
        );
        counterfoil::verify(include_bytes!("../../fixtures/sar/verdict.json"), &context);
    }
});
