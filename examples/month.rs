//! Writes a month of evidence with five incidents in it, to try counterfoil on:
//! `cargo run --example month -- DIR [ENTRIES]`.

use std::error::Error;
use std::path::Path;
use std::{env, process};

use support::generated;
use support::month::{FEWEST_ENTRIES, arguments, month};

const DEFAULT_ENTRIES: usize = 50_000;

fn main() -> Result<(), Box<dyn Error>> {
    let given: Vec<String> = env::args().skip(1).collect();
    let (folder, entries) = match &given[..] {
        [folder] => (Path::new(folder), Some(DEFAULT_ENTRIES)),
        [folder, entries] => (Path::new(folder), entries.parse().ok()),
        _ => exit_with_usage(),
    };
    let Some(entries @ FEWEST_ENTRIES..) = entries else {
        exit_with_usage()
    };
    generated::write_into(folder, month(entries).files())?;

    let words: Vec<_> = arguments(folder).iter().map(|word| quoted(word)).collect();
    println!("counterfoil {}", words.join(" "));
    Ok(())
}

/// The word as a shell needs it.
fn quoted(word: &str) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || "-_=:./".contains(character);
    if word.chars().all(is_plain) {
        return word.to_owned();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}

fn exit_with_usage() -> ! {
    eprintln!("usage: cargo run --example month -- DIR [ENTRIES]");
    eprintln!("ENTRIES is at least {FEWEST_ENTRIES}. The default is {DEFAULT_ENTRIES}.");
    process::exit(2)
}
