//! `verify` and `replay`.

use std::mem::ManuallyDrop;

use anyhow::Result;

use super::args::{Common, ReportFormat};
use crate::Detail;
use crate::app::output::json;
use crate::app::output::text::{Text, Verdict};
use crate::app::run::{Console, Exit, Judged, Settings, run_on_console};

pub fn reports(common: &Common, text: Text, format: ReportFormat) -> Result<Exit> {
    // The process is about to end, and freeing a large material piece by piece takes long.
    let mut session = ManuallyDrop::new(common.open()?);
    let settings = Settings {
        detail: if text.verbose {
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
        store: None,
    };
    let render = |judged: &Judged| match format {
        ReportFormat::Text => text.entry(judged).into_bytes(),
        ReportFormat::Json => json::report(judged),
        ReportFormat::Claim => json::claim(judged),
    };
    let mut console = Console::new();
    let mut has_printed = false;
    let totals = run_on_console(
        &mut session,
        &settings,
        &mut console,
        render,
        |console, entries| {
            for bytes in entries {
                has_printed |= !bytes.is_empty();
                console.write(&bytes)?;
            }
            Ok(())
        },
    )?;

    let is_one_receipt = totals.tally.total() <= 1 && totals.unread() == 0;
    if format == ReportFormat::Text && !is_one_receipt {
        if has_printed {
            console.write(b"\n")?;
        }
        console.write(text.totals(&totals, &session).as_bytes())?;
    } else if let Some(note) = totals.diagnosis_note() {
        console.note(note)?;
    }
    console.flush()?;
    Ok(match text.verdict {
        Verdict::Status => totals.exit(&session),
        Verdict::Replay => totals
            .tally
            .replay_exit()
            .max(totals.exit_beside_statuses(&session)),
    })
}
