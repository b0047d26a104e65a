//! No keys, clicks or sizes make it panic, or change the verdict on the real file.

use counterfoil::app::inspector::keys;
use counterfoil::app::present::theme::Theme;
use crossterm::event::{Event, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{RngSeed, TestRunner};

use super::*;
use crate::common::*;

fn event() -> impl Strategy<Value = Event> {
    let bound = keys::bindings()
        .flat_map(|binding| binding.keys)
        .map(|(name, _)| *name)
        // These would write files into the project.
        .filter(|name| !["m", "w"].contains(name));
    // A prompt takes the keys until one of these closes it.
    let names: Vec<_> = bound
        .chain([
            "Enter",
            "Enter",
            "Esc",
            "Tab",
            "Tab",
            "e",
            "d",
            "Backspace",
            "\"",
            "1",
        ])
        .collect();
    let kinds = [
        MouseEventKind::Down(MouseButton::Left),
        MouseEventKind::ScrollDown,
        MouseEventKind::ScrollUp,
    ];
    prop_oneof![
        16 => select(names).prop_map(|name| Event::Key(keys::key_named(name).unwrap())),
        4 => (select(kinds.to_vec()), 0..100u16, 0..32u16)
            .prop_map(|(kind, column, row)| {
                Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE })
            }),
        1 => select(&["null", "{}", "[[1]]", "\"名\u{202e}\"", "{\"a\":1,\"a\":2}"][..])
            .prop_map(|text| Event::Paste(text.into())),
        1 => prop_oneof![
            (1..=300u16, 1..=100u16),
            (1..=12u16, 1..=12u16),
            Just((1, 1)),
            Just((300, 100)),
            Just((80, 24))
        ]
            .prop_map(|(width, height)| Event::Resize(width, height)),
    ]
}

fn paths() -> Vec<String> {
    let found = shell("find fixtures -name '*.json*' | sort").out;
    found
        .lines()
        .map(|path| format!("{path} {TRUST}"))
        .chain([format!("fixtures {TRUST}"), String::new()])
        .collect()
}

#[test]
fn every_sample_survives_random_input() {
    for (seed, arguments) in (0..).zip(paths()) {
        let mut runner = TestRunner::new(ProptestConfig {
            rng_seed: RngSeed::Fixed(seed),
            ..seeded(2)
        });
        let session = (
            prop::collection::vec(event(), 50),
            any::<bool>(),
            any::<bool>(),
        );
        let result = runner.run(&session, |(events, colour, ascii)| {
            let mut driver = Driver::themed(&arguments, Theme { colour, ascii });
            let verdict = exit(&driver);
            let mut has_pasted = false;
            for event in events {
                match event {
                    Event::Paste(text) => {
                        has_pasted = true;
                        driver.paste(&text)
                    }
                    Event::Resize(width, height) => driver.resize(width, height),
                    event => driver.send(event),
                };
            }
            driver.app.wait_for_verdict(std::time::Duration::MAX);
            // What is pasted outside a prompt is judged too, and can only make it worse.
            let is_worse = has_pasted && exit(&driver) != 0;
            prop_assert!(exit(&driver) == verdict || is_worse);
            Ok(())
        });
        assert!(result.is_ok(), "{arguments}: {result:?}");
    }
}
