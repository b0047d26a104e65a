//! The inspector opens any file, takes any keys at any size, and draws no character that a
//! terminal would obey.

#![no_main]

mod support;

use std::hash::{DefaultHasher, Hash, Hasher};

use ::support::driver;
use counterfoil::Report;
use counterfoil::app::inspector::keys;
use counterfoil::app::present::escape::is_hidden;
use crossterm::event::{Event, MouseButton, MouseEventKind};

const TRUST: &str = concat!("--key ", include_str!("../../fixtures/keys/evidence.pub"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The inspector would spend its time on the diagnosis, so most failed signatures are left out.
    if !bytes.len().is_multiple_of(64)
        && counterfoil::verify(bytes, &support::trusting())
            .iter()
            .any(Report::is_diagnosable)
    {
        return;
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let mut driver = driver::Driver::open(&format!("{} {TRUST}", file.path().display()));
    let names: Vec<_> = keys::bindings()
        .flat_map(|binding| binding.keys)
        .map(|(name, _)| *name)
        .collect();
    // The events follow from the file, so that a sample can be a seed as it is.
    let mut hasher = DefaultHasher::new();
    bytes.hash(&mut hasher);
    for step in 0..24 {
        hasher.write_u8(step);
        let [choice, x, y, ..] = hasher.finish().to_le_bytes();
        match choice {
            0..12 => driver.resize(1 + u16::from(x % 130), 1 + u16::from(y % 40)),
            12..48 => driver.point(
                MouseEventKind::Down(MouseButton::Left),
                ((x % 80).into(), (y % 24).into()),
            ),
            _ => driver.send(Event::Key(
                keys::key_named(names[usize::from(x) % names.len()]).unwrap(),
            )),
        };
    }
    assert!(
        !driver
            .screen()
            .chars()
            .any(|character| character != '\n' && is_hidden(character))
    );
});
