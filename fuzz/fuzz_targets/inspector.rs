//! The inspector takes any keys at any size, never changes its verdict for them, and draws no
//! character that a terminal would obey. The input picks a sample, edits it, and lists the events.

#![no_main]

mod support;

use ::support::driver::Driver;
use counterfoil::app::inspector::{Effect, keys};
use counterfoil::app::present::escape::is_hidden;
use crossterm::event::{MouseButton, MouseEventKind};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures");
const SAMPLES: [&str; 5] = [
    "ledger/receipts.jsonl",
    "continuity/edited.json",
    "eza/read.json",
    "other/payouts.jsonl",
    "replay/01-valid-committed-spec-pass.json",
];
/// What is typed. None is a path that leads out of the working folder.
const WORDS: [&str; 8] = [
    "status:rejected",
    "PASS",
    "signer:",
    "-",
    "\"",
    "1.0",
    "a.csv",
    "é\u{202e}",
];
const MAX_EVENTS: usize = 48;

fn options() -> String {
    let keys = format!("{FIXTURES}/keys");
    format!(
        "--key agent:test:evaluator={keys}/evaluator.pub --key {keys}/evidence.pub \
         --key {keys}/other.pub --recipe {FIXTURES}/other/payouts.toml"
    )
}

fn send(driver: &mut Driver, [choice, x, y]: [u8; 3]) {
    let bindings = keys::bindings().flat_map(|binding| binding.keys);
    let names: Vec<_> = bindings.map(|(name, _)| *name).collect();
    let word = WORDS[usize::from(x) % WORDS.len()];
    let at = ((x % 80).into(), (y % 24).into());
    match (choice, names[usize::from(x) % names.len()]) {
        (0..8, _) => driver.resize(1 + u16::from(x % 170), 1 + u16::from(y % 50)),
        (8..24, _) => driver.point(MouseEventKind::Down(MouseButton::Left), at),
        (24..28, _) => driver.point(MouseEventKind::ScrollDown, at),
        (28..52, _) => driver.write(word),
        (52..80, _) => driver.press("Enter"),
        // Typed into the name of a report, it would start a path.
        (_, "/") => driver.press("Esc /"),
        (_, name) => driver.press(name),
    };
}

libfuzzer_sys::fuzz_target!(|input: (u8, Option<support::Edit>, Vec<[u8; 3]>)| {
    let (choice, edit, events) = input;
    let sample = SAMPLES[usize::from(choice) % SAMPLES.len()];
    let sample = std::fs::read(format!("{FIXTURES}/{sample}")).unwrap();
    let folder = tempfile::tempdir().unwrap();
    std::env::set_current_dir(&folder).unwrap();
    std::fs::write("in.json", support::edited(&sample, edit.as_slice())).unwrap();

    let mut driver = Driver::open(&format!("in.json {}", options()));
    let exit = driver.app.exit();
    for event in events.into_iter().take(MAX_EVENTS) {
        send(&mut driver, event);
        let screen = driver.screen();
        assert!(!screen.lines().flat_map(str::chars).any(is_hidden));
        if driver.effects.contains(&Effect::Quit) {
            break;
        }
    }
    driver.app.settle();
    assert_eq!(driver.app.exit(), exit);
});
