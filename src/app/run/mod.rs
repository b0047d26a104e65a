//! Judges everything in a session once.
//!
//! Workers judge the blocks (`judge`). Their results come back in input order, where failures get
//! their searches and each file gets its report (`files`).

mod console;
mod exit;
mod files;
mod judge;
mod tally;

use std::sync::Arc;

use anyhow::{Result, bail};

pub use console::{Console, complain};
pub use exit::Exit;
use files::Files;
use judge::{Judge, Verdicts, Worked};
pub use tally::{CheckCount, Tally};

use super::input::{FileReport, Reading, Scanned, Store, place, scan};
use super::present::{counted, grouped};
use super::session::Session;
use crate::{Context, Detail, Effort, Entry, Position, Record, Remark, Report, Status};

/// How many full searches for a cause a run makes, unless it is told otherwise.
pub const DEFAULT_DIAGNOSES: usize = 200;

pub const NEEDS_ONE_ENTRY: &str =
    "--submitted-output belongs to one action, so it needs exactly one receipt";

#[derive(Clone)]
pub struct Settings {
    /// A run's only entry gets at least [`Detail::Problems`].
    pub detail: Detail,
    /// How many full searches for a cause to make.
    pub diagnoses: usize,
    /// How hard to search when the run has only one entry.
    pub effort_alone: Effort,
    /// Whether to take each file's SHA-256.
    pub hash: bool,
    /// Where to keep the entries, if they are to be opened again.
    pub store: Option<Arc<Store>>,
}

/// An entry and its verdict, ready to be rendered.
pub struct Judged<'a> {
    pub context: &'a Context,
    pub file: &'a str,
    pub position: Position,
    pub entry: &'a Entry,
    pub report: &'a Report,
    /// Whether it is the only entry of the run.
    pub is_alone: bool,
}

impl Judged<'_> {
    /// Such as `ledger.jsonl:12` or `response.json#/receipt`.
    pub fn place(&self) -> String {
        place(self.file, self.position.line, self.report.pointer())
    }

    pub fn record(&self) -> Record {
        self.entry.record(self.report, self.position)
    }
}

pub enum Event<T> {
    /// The next file's name.
    Opened(Arc<str>),
    /// What was rendered of some entries, in input order.
    Entries(Vec<T>),
    Closed(u32, FileReport),
    /// This many more bytes of the plan have been dealt with.
    Progress(u64),
    /// More input may be long in coming, so what there is should be shown.
    Pause,
}

#[derive(Default)]
pub struct Totals {
    pub tally: Tally,
    pub files: Vec<FileReport>,
    /// How many files were left out on purpose.
    pub left_out: usize,
    /// Of the failures that no known cause explained, how many got a full search and how many not.
    searched: usize,
    unsearched: usize,
}

impl Totals {
    pub fn exit(&self, session: &Session) -> Exit {
        self.tally.exit().max(self.exit_beside_statuses(session))
    }

    /// What the files, and under `--strict` the warnings, make of the exit status.
    pub fn exit_beside_statuses(&self, session: &Session) -> Exit {
        let has_warnings = self.tally.count(|summary| summary.has(Remark::Warned)) > 0;
        let floor = if session.is_strict && has_warnings {
            Exit::Unverified
        } else {
            Exit::Verified
        };
        floor.max(Exit::of_files(&self.files))
    }

    pub fn unread(&self) -> usize {
        self.files.iter().filter(|file| file.is_unread()).count()
    }

    /// What a run over many entries must say about the limits of its diagnoses.
    pub fn diagnosis_note(&self) -> Option<String> {
        (self.searched > 0 && self.unsearched > 0).then(|| {
            format!(
                "After {} searches for a cause, {} had only the known causes tried; --diagnose N allows more.",
                grouped(self.searched),
                counted(self.unsearched, "failure"),
            )
        })
    }
}

/// Calls `render` on each entry, on any thread, and `take` on each event, in input order.
pub fn run<T: Send>(
    session: &Session,
    settings: &Settings,
    render: impl Fn(&Judged) -> T + Sync,
    take: impl FnMut(Event<T>) -> Result<()>,
) -> Result<Totals> {
    run_until(session, settings, render, take, &|| false)
}

/// It stops early once something is rejected and `is_unheard` says that nobody reads the output.
fn run_until<T: Send>(
    session: &Session,
    settings: &Settings,
    render: impl Fn(&Judged) -> T + Sync,
    take: impl FnMut(Event<T>) -> Result<()>,
    is_unheard: &dyn Fn() -> bool,
) -> Result<Totals> {
    let plan = &session.plan;
    let judge = Judge::new(session, settings, &render);
    let mut run = Run {
        session,
        judge: &judge,
        take,
        files: Files::new(plan),
        totals: Totals::default(),
        first: None,
    };
    plan.begin_last_reading();
    let inputs: Vec<_> = plan.inputs.iter().collect();
    let reading = Reading {
        hash: settings.hash,
        ..Reading::new(&plan.skip)
    };
    let scanned = scan(
        &inputs,
        reading,
        |located| judge.block(&located),
        |scanned| {
            run.take(scanned).map_err(Some)?;
            let is_settled = is_unheard() && run.totals.tally.with_status(Status::Rejected) > 0;
            if is_settled { Err(None) } else { Ok(()) }
        },
    );
    match scanned {
        Ok(()) => run.finish(),
        Err(None) => Ok(Totals {
            files: run.files.reports,
            ..run.totals
        }),
        Err(Some(error)) => Err(error),
    }
}

/// Gathers the material and runs, with progress and notices on standard error.
pub fn run_on_console<T: Send>(
    session: &mut Session,
    settings: &Settings,
    console: &mut Console,
    render: impl Fn(&Judged) -> T + Sync,
    mut take: impl FnMut(&mut Console, Vec<T>) -> Result<()>,
) -> Result<Totals> {
    for note in &session.notes {
        console.note(note)?;
    }
    console.while_gathering(|progress| session.gather_material(settings.hash, progress))?;
    let is_closed = std::cell::Cell::new(false);
    let show = |event| {
        is_closed.set(console.is_closed());
        match event {
            Event::Opened(_) => Ok(()),
            Event::Entries(entries) => take(console, entries),
            Event::Closed(_, file) => file.remark().map_or(Ok(()), |remark| console.note(remark)),
            Event::Progress(bytes) => console.advance(bytes, || session.plan.size()),
            Event::Pause => console.flush(),
        }
    };
    let totals = run_until(session, settings, render, show, &|| is_closed.get());
    console.end_progress();
    let totals = totals?;
    if totals.left_out > 0 {
        console.note(format_args!(
            "{} left out: keys, recipes, .git, system litter or --skip",
            counted(totals.left_out, "file")
        ))?;
    }
    if totals.tally.is_empty() && totals.unread() == 0 {
        console.note("no receipt was found")?;
    }
    Ok(totals)
}

/// The part of a run that happens in input order.
struct Run<'a, T, F> {
    session: &'a Session,
    judge: &'a Judge<'a, T>,
    take: F,
    files: Files<'a>,
    totals: Totals,
    /// The first entry waits here until it is known whether another follows.
    first: Option<Worked<T>>,
}

impl<T: Send, F: FnMut(Event<T>) -> Result<()>> Run<'_, T, F> {
    fn take(&mut self, scanned: Scanned<Result<Verdicts<T>>>) -> Result<()> {
        match scanned {
            Scanned::Opened(input, member) => {
                self.files.open(input, &member.name);
                (self.take)(Event::Opened(member.name))
            }
            Scanned::Block(verdicts) => {
                let verdicts = verdicts?;
                self.files.count(verdicts.entries.len(), verdicts.material);
                self.take_entries(verdicts.entries)
            }
            Scanned::Closed(input, closed) => {
                let (number, file) = self.files.close(input, closed, &self.totals.tally);
                (self.take)(Event::Closed(number, file))
            }
            Scanned::LeftOut => {
                self.totals.left_out += 1;
                Ok(())
            }
            Scanned::Progress(bytes) => (self.take)(Event::Progress(bytes)),
            Scanned::Pause => (self.take)(Event::Pause),
        }
    }

    fn take_entries(&mut self, mut entries: Vec<Worked<T>>) -> Result<()> {
        let is_the_start = self.totals.tally.is_empty();
        for worked in &entries {
            self.totals.tally.add(worked.summary, worked.position);
        }
        if entries.is_empty() {
            return Ok(());
        }
        if is_the_start && entries.len() == 1 {
            self.first = entries.pop();
            return Ok(());
        }
        if self.session.needs_one_entry {
            bail!(NEEDS_ONE_ENTRY);
        }
        let entries = self.first.take().into_iter().chain(entries);
        let rendered = entries
            .map(|worked| self.judge.finish(worked, &mut self.totals))
            .collect();
        (self.take)(Event::Entries(rendered))
    }

    fn finish(mut self) -> Result<Totals> {
        match self.first.take() {
            Some(only) => (self.take)(Event::Entries(vec![self.judge.finish_alone(only)]))?,
            None if self.session.needs_one_entry => bail!(NEEDS_ONE_ENTRY),
            None => {}
        }
        let mut files = std::mem::take(&mut self.files.reports);
        for file in self
            .files
            .empty_arguments()
            .chain(self.session.unread_material.clone())
        {
            (self.take)(Event::Opened(file.name.as_str().into()))?;
            (self.take)(Event::Closed(files.len() as u32, file.clone()))?;
            files.push(file);
        }
        self.totals.left_out += self.session.plan.left_out;
        Ok(Totals {
            files,
            ..self.totals
        })
    }
}
