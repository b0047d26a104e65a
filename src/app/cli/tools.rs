//! `bytes` and `canon`.

use std::io::{self, IsTerminal};
use std::path::Path;

use anyhow::{Context as _, Result, bail};

use super::print;
use crate::app::input::Input;
use crate::app::present::escape;
use crate::app::run::{Event, Exit, Judged, Settings, complain, run};
use crate::app::session::{Options, Session};
use crate::{Detail, Effort, Report};

pub fn bytes(path: &Path, recipe: Vec<String>) -> Result<Exit> {
    let name = path.display();
    let options = Options {
        recipe,
        ..Options::default()
    };
    let session = Session::open(&[path.to_owned()], &options)?;
    let settings = Settings {
        effort_alone: Effort::Full,
        detail: Detail::Problems,
        diagnoses: 0,
        hash: false,
        store: None,
    };
    let mut reports: Vec<Report> = Vec::new();
    let totals = run(
        &session,
        &settings,
        |judged: &Judged| judged.report.clone(),
        |event| {
            if let Event::Entries(more) = event {
                reports.extend(more);
            }
            if reports.len() > 1 {
                bail!("{name}: it holds more than one entry, and `bytes` takes one");
            }
            Ok(())
        },
    )?;
    if let Some(remark) = totals
        .files
        .iter()
        .find(|file| file.is_unread())
        .and_then(|file| file.remark())
    {
        complain(remark);
        return Ok(Exit::of_files(&totals.files));
    }
    let Some(report) = reports.first() else {
        return refuse(path, "it holds no receipt", Exit::Unverified);
    };
    match report.signed_bytes() {
        Some(bytes) => print_exactly(&bytes),
        None => {
            let cause = report
                .problems()
                .first()
                .map(|check| report.sentence(check));
            let cause = format!("there are no signed bytes. {}", cause.unwrap_or_default());
            refuse(path, &cause, report.status().into())
        }
    }
}

pub fn canon(path: &Path) -> Result<Exit> {
    let input = Input::at(path);
    let document = input.read_document().with_context(|| input.name.clone())?;
    match crate::read_json(&document) {
        Ok(value) => print_exactly(&value.canonical()),
        Err(error) => refuse(path, &error.to_string(), Exit::Rejected),
    }
}

fn refuse(path: &Path, cause: &str, exit: Exit) -> Result<Exit> {
    complain(format_args!("{}: {cause}", path.display()));
    Ok(exit)
}

/// A pipe or a file gets the bytes as they are. A terminal, which would obey some of them, gets
/// them escaped.
fn print_exactly(bytes: &[u8]) -> Result<Exit> {
    if io::stdout().is_terminal() {
        print((escape::visible_bytes(bytes, escape::Charset::Unicode) + "\n").as_bytes())
    } else {
        print(bytes)
    }
}
