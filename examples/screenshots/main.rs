//! Writes `screenshots/` from the real renderer: `cargo run --example screenshots`.

mod svg;

use std::path::Path;

use anyhow::Result;
use support::driver::Driver;
use support::{generated, month};
use svg::{DARK, LIGHT};

const EZA: &str =
    "--key fixtures/keys/evidence.pub --release-manifest fixtures/release-manifest.json";
const CONTINUITY: &str =
    "--bindings fixtures/keys/bindings.json --publisher-key fixtures/keys/publisher.pub";

const SMALL: (u16, u16) = (80, 24);
const MEDIUM: (u16, u16) = (100, 28);
const LARGE: (u16, u16) = (160, 48);

fn files() -> Result<Vec<generated::File>> {
    // The screens show paths, so those must be the same everywhere.
    std::env::set_current_dir(env!("CARGO_MANIFEST_DIR"))?;
    let eza = |name| format!("fixtures/eza/{name}.json {EZA}");
    let continuity = |name| format!("fixtures/continuity/{name}.json {CONTINUITY}");
    let keyless = "fixtures/continuity/evaluation.json".to_owned();
    let month = || month::arguments(Path::new("fixtures/month")).join(" ");
    let shots = [
        ("diagnosis", continuity("edited"), MEDIUM, "", DARK),
        ("verified", eza("read"), SMALL, "", DARK),
        ("contradiction", eza("contradiction"), SMALL, "]", DARK),
        ("keyless", keyless, SMALL, "", LIGHT),
        ("hex", eza("wrong-release"), LARGE, "x", LIGHT),
        ("replay", continuity("unearned-pass"), LARGE, "", DARK),
        ("what-if", continuity("edited"), MEDIUM, "e F A I L", DARK),
        ("overview", month(), SMALL, "", DARK),
        ("entries", month(), LARGE, "2", LIGHT),
        ("action", month(), MEDIUM, "Enter o", DARK),
    ];
    let mut files = vec![("screenshots/demo.svg".into(), demo()?)];
    for (name, arguments, (width, height), keys, palette) in shots {
        let mut driver = Driver::open(&arguments);
        let screen = driver.resize(width, height).press(keys).buffer();
        files.push((
            format!("screenshots/{name}.svg").into(),
            svg::still(screen, &palette)?,
        ));
    }
    Ok(files)
}

/// Each step of the demo's story, one after another.
fn demo() -> Result<String> {
    let mut driver = Driver::open("");
    driver.resize(MEDIUM.0, MEDIUM.1);
    let mut screens = Vec::new();
    while !driver.screen().contains("goes no further") {
        screens.push(driver.buffer().clone());
        driver.press("Space");
    }
    Ok(svg::animation(&screens, &DARK)?)
}

fn main() -> Result<()> {
    Ok(generated::write(files()?)?)
}

#[test]
fn the_screenshots_are_current() -> Result<()> {
    generated::assert_current("screenshots", files()?);
    Ok(())
}
