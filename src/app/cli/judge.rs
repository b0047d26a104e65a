//! `verify`, `replay` and `audit`.

use std::mem::ManuallyDrop;

use anyhow::Result;

use super::args::{self, Common, ReportFormat, SummaryFormat};
use super::theme;
use crate::Detail;
use crate::app::output::audit::{Audit, Request};
use crate::app::output::json;
use crate::app::output::text::{Text, Verdict};
use crate::app::run::{Console, Exit, Judged, Settings, run};

pub fn reports(
    common: &Common,
    verdict: Verdict,
    format: ReportFormat,
    verbose: bool,
) -> Result<Exit> {
    // The process is about to end, and freeing a large material piece by piece takes a tenth of a run.
    let session = ManuallyDrop::new(common.open()?);
    let text = Text {
        theme: theme(common.ascii),
        verdict,
        verbose,
    };
    let render = |judged: &Judged| match format {
        ReportFormat::Text => text.entry(judged).into_bytes(),
        ReportFormat::Json => json::report(judged),
        ReportFormat::Claim => json::claim(judged),
    };
    let settings = Settings {
        detail: if verbose {
            Detail::Evidence
        } else {
            Detail::Problems
        },
        diagnoses: if format == ReportFormat::Claim {
            0
        } else {
            common.diagnose
        },
        hash: false,
    };
    let (mut console, mut has_printed) = (Console::new(), false);
    let totals = run(
        &session,
        settings,
        &mut console,
        render,
        |console, bytes| {
            has_printed |= !bytes.is_empty();
            console.write(&bytes)
        },
    )?;
    match (format, totals.diagnosis_note()) {
        (ReportFormat::Text, note) if totals.tally.total() > 1 => {
            console.write(if has_printed { b"\n" } else { b"" })?;
            console.write(text.totals(&totals.tally, &session, note).as_bytes())?;
        }
        (_, note) => note.into_iter().try_for_each(|note| console.note(note))?,
    }
    console.flush()?;
    let exit = if verdict == Verdict::Replay {
        totals.tally.replay_exit()
    } else {
        totals.tally.exit()
    };
    Ok(exit.max(Exit::of_notices(&totals.notices)))
}

pub fn audit(arguments: &args::Audit) -> Result<Exit> {
    let (session, mut console) = (ManuallyDrop::new(arguments.common.open()?), Console::new());
    let request = Request {
        html: arguments.html.as_deref(),
        csv: arguments.csv.as_deref(),
        diagnoses: arguments.common.diagnose,
    };
    let audit = Audit::run(&session, request, &mut console)?;
    match arguments.format {
        SummaryFormat::Text => {
            console.write(audit.text(theme(arguments.common.ascii)).as_bytes())?
        }
        SummaryFormat::Json => audit.write_json(&mut console)?,
    }
    console.flush()?;
    Ok(audit.exit())
}
