//! Writes `screenshots/` from the real renderer: `cargo run --example screenshots`.

mod svg;

use anyhow::Result;
use support::driver::Driver;
use support::generated;
use svg::{DARK, LIGHT};

const EZA: &str =
    "--key fixtures/keys/evidence.pub --release-manifest fixtures/release-manifest.json";
const CONTINUITY: &str =
    "--bindings fixtures/keys/bindings.json --publisher-key fixtures/keys/publisher.pub";

fn files() -> Result<Vec<generated::File>> {
    // The screens show paths, so those must be the same everywhere.
    std::env::set_current_dir(env!("CARGO_MANIFEST_DIR"))?;
    let shots = [
        (
            "diagnosis",
            "continuity/edited.json",
            CONTINUITY,
            (100, 28),
            "",
            DARK,
        ),
        ("verified", "eza/read.json", EZA, (80, 24), "", DARK),
        (
            "contradiction",
            "eza/contradiction.json",
            EZA,
            (80, 24),
            "]",
            DARK,
        ),
        (
            "keyless",
            "continuity/evaluation.json",
            "",
            (80, 24),
            "",
            LIGHT,
        ),
        ("hex", "eza/wrong-release.json", EZA, (160, 48), "x", LIGHT),
        (
            "replay",
            "continuity/unearned-pass.json",
            CONTINUITY,
            (160, 48),
            "",
            DARK,
        ),
        (
            "what-if",
            "continuity/edited.json",
            CONTINUITY,
            (100, 28),
            "e F A I L",
            DARK,
        ),
        ("list", "ledger", CONTINUITY, (100, 28), "", DARK),
    ];
    let files = shots
        .into_iter()
        .map(|(name, path, trust, (width, height), keys, palette)| {
            let mut driver = Driver::open(&format!("fixtures/{path} {trust}"));
            let screen = driver.resize(width, height).press(keys).buffer();
            Ok((
                format!("screenshots/{name}.svg").into(),
                svg::draw(screen, &palette)?,
            ))
        });
    files.collect()
}

fn main() -> Result<()> {
    Ok(generated::write(files()?)?)
}

#[test]
fn the_screenshots_are_current() -> Result<()> {
    generated::assert_current("screenshots", files()?);
    Ok(())
}
