//! Judges everything in a session once, for the commands that print.

mod console;
mod exit;
mod tally;

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use anyhow::{Error, Result, bail};

pub use console::{Console, complain};
pub use exit::Exit;
pub use tally::{CLEAN, Remark, Summary, Tally, WARNED};

use super::input::{Event, Location, Notice, Plan, scan};
use super::present::{counted, grouped};
use super::session::Session;
use crate::{Detail, Diagnosis, Digest, Effort, Entry, Report, Status};

pub const NEEDS_ONE_ENTRY: &str =
    "--submitted-output belongs to one action, so it needs exactly one receipt";

#[derive(Clone, Copy)]
pub struct Settings {
    pub detail: Detail,
    /// How many failed signatures to diagnose.
    pub diagnoses: usize,
    /// Whether to take each input's SHA-256.
    pub hash: bool,
}

/// An entry and its verdict, ready to be rendered.
pub struct Judged<'a> {
    pub plan: &'a Plan,
    pub location: Location,
    pub entry: &'a Entry,
    pub report: &'a Report,
    pub summary: Summary,
    pub diagnosis: Option<&'a Diagnosis>,
    /// Whether it is the only entry of the run.
    pub is_alone: bool,
}

impl Judged<'_> {
    pub fn source(&self) -> &str {
        &self.plan.inputs[self.location.input as usize].name
    }

    /// Such as `ledger.jsonl:12` or `response.json#/receipt`.
    pub fn place(&self) -> String {
        self.plan.place(self.location, self.report.pointer())
    }
}

#[derive(Default)]
pub struct Totals {
    pub tally: Tally,
    pub notices: Vec<Notice>,
    /// For each input that was read, its position in the plan and its SHA-256.
    pub digests: Vec<(u32, Option<Digest>)>,
    diagnosed: usize,
    undiagnosed: usize,
}

impl Totals {
    /// What a run over many entries must say about the limits of its diagnoses.
    pub fn diagnosis_note(&self) -> Option<String> {
        let failed = counted(self.diagnosed + self.undiagnosed, "failed signature");
        let how = "without the search for one changed character; open a receipt in the inspector for that";
        match (self.diagnosed, self.undiagnosed) {
            _ if self.diagnosed == 0 || self.tally.total() == 1 => None,
            (_, 0) => Some(format!("Diagnosed {failed}, {how}.")),
            (first, _) => Some(format!(
                "Diagnosed the first {} of {failed}, {how}.",
                grouped(first)
            )),
        }
    }
}

/// A worker's result. It keeps its entry while that might have to be rendered again, alone or with a diagnosis.
struct Rendered<T> {
    output: T,
    location: Location,
    summary: Summary,
    is_diagnosable: bool,
    /// A report can be large, so only the run's first is kept.
    kept: Option<Box<(Entry, Option<Report>)>>,
}

enum Stop {
    /// Nobody reads the output any more, and the verdict cannot get better.
    Settled,
    Failed(Error),
}

/// Calls `render` on each entry, on any thread, and `take` on each result, in input order.
pub fn run<T: Send>(
    session: &Session,
    settings: Settings,
    console: &mut Console,
    render: impl Fn(&Judged) -> T + Sync,
    mut take: impl FnMut(&mut Console, T) -> Result<()>,
) -> Result<Totals> {
    let Session { plan, context, .. } = session;
    let (has_begun, diagnoses_left) =
        (AtomicBool::new(false), AtomicUsize::new(settings.diagnoses));
    let show = |location,
                entry: &Entry,
                report: &Report,
                summary,
                diagnosis: Option<Diagnosis>,
                is_alone| {
        render(&Judged {
            plan,
            location,
            entry,
            report,
            summary,
            diagnosis: diagnosis.as_ref(),
            is_alone,
        })
    };
    let judge = |location, entry: Entry| {
        let report = entry.verify(context, settings.detail);
        let (summary, is_diagnosable) = (Summary::of(&report), report.is_diagnosable());
        let output = show(location, &entry, &report, summary, None, false);
        let is_first = !has_begun.load(Relaxed) && !has_begun.swap(true, Relaxed);
        let keeps = is_first || (is_diagnosable && diagnoses_left.load(Relaxed) > 0);
        let kept = keeps.then(|| Box::new((entry, is_first.then_some(report))));
        Rendered {
            output,
            location,
            summary,
            is_diagnosable,
            kept,
        }
    };
    let mut finish =
        |totals: &mut Totals, console: &mut Console, rendered: Rendered<T>, is_alone: bool| {
            let diagnoses = rendered.is_diagnosable && totals.diagnosed < settings.diagnoses;
            totals.diagnosed += usize::from(diagnoses);
            totals.undiagnosed += usize::from(rendered.is_diagnosable && !diagnoses);
            if diagnoses {
                diagnoses_left.fetch_sub(1, Relaxed);
            }
            totals.tally.add(rendered.summary, rendered.location);
            let again = rendered.kept.filter(|_| diagnoses || is_alone).map(|kept| {
                let effort = diagnoses.then_some(if is_alone {
                    Effort::Full
                } else {
                    Effort::Quick
                });
                let (entry, report) = *kept;
                let report = report.unwrap_or_else(|| entry.verify(context, settings.detail));
                let diagnosis = effort.and_then(|effort| report.diagnose(&context.trust, effort));
                show(
                    rendered.location,
                    &entry,
                    &report,
                    rendered.summary,
                    diagnosis,
                    is_alone,
                )
            });
            take(console, again.unwrap_or(rendered.output))
        };

    // The first entry waits until it is known whether another follows.
    let (mut totals, mut first) = (Totals::default(), None);
    let mut handle = |totals: &mut Totals, console: &mut Console, event| match event {
        Event::Entry(rendered) if first.is_none() && totals.tally.is_empty() => {
            first = Some(rendered);
            Ok(())
        }
        Event::Entry(_) if session.needs_one_entry => bail!(NEEDS_ONE_ENTRY),
        Event::Entry(rendered) => {
            if let Some(first) = first.take() {
                finish(totals, console, first, false)?;
            }
            finish(totals, console, rendered, false)
        }
        Event::Notice(notice) => console.note(&notice).map(|()| totals.notices.push(notice)),
        Event::Ended(input, digest) => {
            totals.digests.push((input, digest));
            Ok(())
        }
        Event::Progress(bytes) => console.advance(bytes, || plan.size()),
        Event::Pause => console.flush(),
    };
    let scanned = scan(plan, settings.hash, judge, |event| {
        handle(&mut totals, console, event).map_err(Stop::Failed)?;
        if console.is_closed() && totals.tally.with_status(Status::Rejected) > 0 {
            Err(Stop::Settled)
        } else {
            Ok(())
        }
    });
    console.end_progress();
    match (scanned, first) {
        (Err(Stop::Failed(error)), _) => return Err(error),
        (_, Some(only)) => finish(&mut totals, console, only, true)?,
        (_, None) if session.needs_one_entry => bail!(NEEDS_ONE_ENTRY),
        (_, None) => {}
    }
    Ok(totals)
}
