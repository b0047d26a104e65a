//! The whole inspector, driven by keys and clicks.

mod formats;
mod handling;
mod marks;
mod random;
mod screens;
mod verdict;
mod views;
mod what_if;

use ratatui::style::Color;
use support::driver::Driver;

use crate::common::TRUST;

fn open(name: &str) -> Driver {
    Driver::open(&format!("fixtures/{name} {TRUST}"))
}

/// The sample month, with these further arguments.
fn month(more: &str) -> Driver {
    let arguments = support::month::arguments("fixtures/month".as_ref());
    Driver::open(&format!("{} {more}", arguments.join(" ")))
}

/// The stretches that are lit, from the top of the screen down.
fn lit(driver: &mut Driver) -> Vec<String> {
    let screen = driver.buffer();
    let body = &screen.content[usize::from(screen.area.width)..];
    let runs = body
        .chunk_by(|a, b| a.bg == b.bg)
        .filter(|run| run[0].bg == Color::Yellow);
    runs.map(|run| run.iter().map(|cell| cell.symbol()).collect())
        .collect()
}

/// Where `text` first stands on the screen.
fn place_of(driver: &mut Driver, text: &str) -> (u16, u16) {
    let screen = driver.screen();
    let found = (0..)
        .zip(screen.lines())
        .find_map(|(row, line)| Some((line[..line.find(text)?].chars().count() as u16, row)));
    found.unwrap()
}

fn exit(driver: &Driver) -> u8 {
    driver.app.exit().code()
}
