//! `bytes` and `canon`.

use std::io::{self, IsTerminal};
use std::path::Path;

use anyhow::{Context as _, Result, bail};

use super::print;
use crate::app::input::Input;
use crate::app::present::{escape, story};
use crate::app::run::{Exit, complain};
use crate::{Context, Detail, Entry};

pub fn bytes(path: &Path) -> Result<Exit> {
    let input = Input::at(path);
    let entries = first_two(&input).with_context(|| input.name.clone())?;
    let report = match entries.as_slice() {
        [] => return refuse(&input, "it holds no receipt", Exit::Unverified),
        [only] => only.verify(&Context::default(), Detail::Problems),
        _ => bail!(
            "{}: it holds more than one entry, and `bytes` takes one",
            input.name
        ),
    };
    match report.signed_bytes() {
        Some(bytes) => print_exactly(&bytes),
        None => {
            let cause = report
                .problems()
                .first()
                .map(|check| story::sentence(check))
                .unwrap_or_default();
            refuse(
                &input,
                &format!("there are no signed bytes. {cause}"),
                report.status().into(),
            )
        }
    }
}

fn first_two(input: &Input) -> io::Result<Vec<Entry>> {
    let (mut entries, mut chunks) = (Vec::new(), input.chunks(false)?);
    while entries.len() < 2
        && let Some(chunk) = chunks.next()
    {
        entries.extend(chunk?.entries().take(2));
    }
    Ok(entries)
}

pub fn canon(path: &Path) -> Result<Exit> {
    let input = Input::at(path);
    match crate::read_json(&input.read_document().with_context(|| input.name.clone())?) {
        Ok(value) => print_exactly(&value.canonical()),
        Err(error) => refuse(&input, &error.to_string(), Exit::Rejected),
    }
}

fn refuse(input: &Input, cause: &str, exit: Exit) -> Result<Exit> {
    complain(format_args!("{}: {cause}", input.name));
    Ok(exit)
}

/// A pipe or a file gets the bytes as they are. A terminal, which would obey some of them,
/// gets them escaped.
fn print_exactly(bytes: &[u8]) -> Result<Exit> {
    if io::stdout().is_terminal() {
        print((escape::visible_bytes(bytes, escape::Charset::Unicode) + "\n").as_bytes())
    } else {
        print(bytes)
    }
}
