//! `cargo bench` generates its data, times the program against its targets, and prints a table.
//!
//! `cargo bench -- WORD` runs only the rows whose name contains WORD, in any letter case. The rows
//! for ten million entries need 6 GB of disk, and run only with `cargo bench -- "ten million"`.
//! `cargo test --bench speed` tries the rows on a hundredth of the data, and measures nothing of
//! use. Peak memory is read from `/proc`, so it needs Linux.

#![allow(clippy::unwrap_used, reason = "all of its input is its own")]

mod bare;
mod cost;
mod data;
mod growth;
mod inspector;
mod latency;
mod measure;
mod rates;
mod scale;
mod table;

use std::env;
use std::process::ExitCode;

use table::Table;

fn main() -> ExitCode {
    // Rows name their files by relative paths, and share those that are already there.
    let folder = tempfile::tempdir().unwrap();
    env::set_current_dir(&folder).unwrap();

    let words = env::args().skip(1).filter(|word| !word.starts_with('-'));
    let mut table = Table::start(words);
    rates::rows(&mut table);
    scale::rows(&mut table);
    cost::rows(&mut table);
    growth::rows(&mut table);
    latency::rows(&mut table);
    inspector::rows(&mut table);
    table.finish()
}
