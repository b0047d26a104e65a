//! No profile lets a contradiction through. The input is a list of edits to the built-in one.

#![no_main]

mod support;

use counterfoil::Profile;

const CONTRADICTION: &[u8] = include_bytes!("../../fixtures/eza/contradiction.json");
const READ: &[u8] = include_bytes!("../../fixtures/eza/read.json");

libfuzzer_sys::fuzz_target!(|edits: Vec<support::Edit>| {
    let text = support::edited(Profile::BUILT_IN.as_bytes(), &edits);
    if let Ok(profile) = Profile::parse(&text, "fuzzed") {
        let mut context = support::trusting();
        context.profile = Some(profile);
        assert!(
            counterfoil::verify(CONTRADICTION, &context)[0]
                .claim()
                .is_none()
        );
        counterfoil::verify(READ, &context);
    }
});
