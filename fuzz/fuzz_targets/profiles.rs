//! No profile lets a contradiction through. The input is a list of edits to the built-in one.

#![no_main]

mod support;

use counterfoil::Profile;

libfuzzer_sys::fuzz_target!(|edits: Vec<(u16, u8, &[u8])>| {
    let mut text = Profile::BUILT_IN.as_bytes().to_vec();
    for (at, length, new) in edits {
        let at = usize::from(at) % (text.len() + 1);
        text.splice(
            at..text.len().min(at + usize::from(length)),
            new.iter().copied(),
        );
    }
    if let Ok(profile) = Profile::parse(&text, "fuzzed") {
        let mut context = support::trusting();
        context.profile = Some(profile);
        assert!(
            counterfoil::verify(
                include_bytes!("../../fixtures/eza/contradiction.json"),
                &context
            )[0]
            .claim()
            .is_none()
        );
        counterfoil::verify(include_bytes!("../../fixtures/eza/read.json"), &context);
    }
});
