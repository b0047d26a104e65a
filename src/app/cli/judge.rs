//! `verify` and `replay`.

use std::mem::ManuallyDrop;

use anyhow::Result;

use super::args::{Common, ReportFormat};
use crate::app::case::{Marks, Reviews};
use crate::app::output::json;
use crate::app::output::text::{Shown, Text, Verdict};
use crate::app::present::{counted, grouped};
use crate::app::run::{Console, Exit, Judged, Settings, Totals, run_on_console};
use crate::app::session::Session;
use crate::{Audit, Candidate, Detail, Effort, Query, Recipe, Record};

pub fn reports(common: &Common, text: Text, format: ReportFormat) -> Result<Exit> {
    let (session, marks) = common.open()?;
    // The process is about to end, and freeing a large material piece by piece takes long.
    let mut session = ManuallyDrop::new(session);
    let settings = Settings {
        effort_alone: Effort::Full,
        detail: match format {
            _ if text.verbose => Detail::Evidence,
            ReportFormat::Json => Detail::Problems,
            ReportFormat::Text | ReportFormat::Claim => Detail::Brief,
        },
        diagnoses: if format == ReportFormat::Claim {
            0
        } else {
            common.diagnose
        },
        hash: false,
        store: None,
    };
    let which = if common.query.is_some() {
        Shown::All
    } else {
        Shown::Problems
    };
    let render = |judged: &Judged| match format {
        ReportFormat::Text => text.entry(judged, which).into_bytes(),
        ReportFormat::Json => json::report(judged),
        ReportFormat::Claim => json::claim(judged),
    };
    let mut listing = Printer {
        console: Console::new(),
        selected: 0,
        has_printed: false,
    };
    let totals = match &common.query {
        None => listing.stream(&mut session, &settings, |judged| Some(render(judged)))?,
        Some(query) if query.needs_findings() || query.needs_marks() => {
            listing.after_comparing(&mut session, &settings, query, &marks, render)?
        }
        Some(query) => listing.stream(&mut session, &settings, |judged| {
            is_selected(query, judged).then(|| render(judged))
        })?,
    };
    let Printer {
        mut console,
        selected,
        has_printed,
    } = listing;
    if let Some(query) = &common.query {
        let total = counted(totals.tally.total(), "entry");
        console.note(format_args!(
            "the query {query} selects {} of {total}",
            grouped(selected)
        ))?;
    }

    let is_one_receipt = totals.tally.total() == selected && selected <= 1 && totals.unread() == 0;
    if format == ReportFormat::Text && !is_one_receipt && !totals.tally.is_empty() {
        if has_printed {
            console.write(b"\n")?;
        }
        console.write(text.totals(&totals, &session).as_bytes())?;
    } else {
        if let Some(note) = totals.diagnosis_note() {
            console.note(note)?;
        }
        if session.context.recipes.iter().any(Recipe::has_chain) {
            console.note("chains are not followed here; `counterfoil audit` follows them")?;
        }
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

fn has_words(query: &Query, judged: &Judged, record: &Record) -> bool {
    query.words_hold(judged.entry, record.row().subject, &judged.context.material)
}

fn is_selected(query: &Query, judged: &Judged) -> bool {
    let record = judged.record();
    let candidate = Candidate {
        row: record.row(),
        file: judged.file,
        findings: &[],
        mark: None,
    };
    query.fields_hold(&candidate) && has_words(query, judged, &record)
}

/// Prints the entries that are selected, and counts them.
struct Printer {
    console: Console,
    selected: usize,
    has_printed: bool,
}

impl Printer {
    /// Prints each entry as soon as it is judged.
    fn stream(
        &mut self,
        session: &mut Session,
        settings: &Settings,
        render: impl Fn(&Judged) -> Option<Vec<u8>> + Sync,
    ) -> Result<Totals> {
        run_on_console(
            session,
            settings,
            &mut self.console,
            render,
            |console, entries| {
                for bytes in entries.into_iter().flatten() {
                    self.selected += 1;
                    self.has_printed |= !bytes.is_empty();
                    console.write(&bytes)?;
                }
                Ok(())
            },
        )
    }

    /// Findings, and the marks on causes, are known only at the end, so the output waits until then.
    fn after_comparing(
        &mut self,
        session: &mut Session,
        settings: &Settings,
        query: &Query,
        marks: &Marks,
        render: impl Fn(&Judged) -> Vec<u8> + Sync,
    ) -> Result<Totals> {
        let mut audit = Audit::default();
        let mut outputs = Vec::new();
        let prepare = |judged: &Judged| {
            let record = judged.record();
            let output = has_words(query, judged, &record).then(|| render(judged));
            (record, output)
        };
        let totals = run_on_console(
            session,
            settings,
            &mut self.console,
            prepare,
            |_, entries| {
                for (record, output) in entries {
                    audit.add(record);
                    outputs.push(output);
                }
                Ok(())
            },
        )?;
        audit.conclude(audit.compare(&session.context));
        let files: Vec<_> = totals.files.iter().map(|file| &file.name).collect();
        let reviews = Reviews::of(marks, &audit);
        for row in query.select(&audit, &files, |row| reviews.mark_of(&audit, row)) {
            if let Some(bytes) = &outputs[row as usize] {
                self.selected += 1;
                self.has_printed = true;
                self.console.write(bytes)?;
            }
        }
        Ok(totals)
    }
}
