//! Everything that is known about the files so far. The background sends what it finds, and only
//! the thread that draws changes this, so drawing never waits for a lock.

mod filter;
mod load;

use std::collections::HashMap;
use std::sync::mpsc::Sender;
use std::sync::{Arc, LazyLock, Weak};

use anyhow::Result;
use rayon::{ThreadPool, ThreadPoolBuilder};

pub use filter::Filter;
pub use load::Example;

use super::{Inspected, Message};
use crate::app::case::Reviews;
use crate::app::input::{FileReport, Store, place};
use crate::app::output::audit::{Selection, Workpapers};
use crate::app::run::{Exit, Totals};
use crate::app::session::Session;
use crate::{Audit, Cause, Comparison, Entry, Query, Record};

/// Work in the background goes on while somebody holds the other end of this.
pub type Ticket = Weak<()>;

/// News from the background.
pub enum Update {
    Gathered(Arc<Session>),
    Opened(Arc<str>),
    Entries(Vec<(Record, Option<Box<Example>>)>),
    Closed(u32, FileReport),
    Progress(u64),
    Judged(Box<Totals>),
    Compared(Box<Comparison>),
    Failed(String),
    /// The rows that a text query found in one batch.
    Hits(Ticket, Vec<u32>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Phase {
    Gathering,
    Verifying,
    Comparing,
    Done,
    /// There is no verdict, for this reason.
    Failed(String),
}

pub struct Examination {
    pub audit: Arc<Audit>,
    pub session: Arc<Session>,
    pub phase: Phase,
    /// One for each file met so far.
    pub files: Vec<FileReport>,
    pub totals: Totals,
    pub filter: Filter,
    pub reviews: Reviews,
    /// It grows whenever something changes that a list is made from.
    pub revision: u64,
    pub store: Arc<Store>,
    /// The first entry of each cause, in words.
    examples: HashMap<String, Box<Example>>,
    /// How many bytes the present phase has been through.
    pub bytes_done: u64,
    bytes_in_all: Option<u64>,
    ticket: Arc<()>,
    sender: Sender<Message>,
}

impl Examination {
    /// One with nothing in it, and nothing on its way.
    pub fn empty(phase: Phase, sender: &Sender<Message>) -> Self {
        Self {
            audit: Arc::default(),
            session: Arc::default(),
            phase,
            files: Vec::new(),
            totals: Totals::default(),
            filter: Filter::default(),
            reviews: Reviews::default(),
            revision: 1,
            store: Arc::default(),
            examples: HashMap::new(),
            bytes_done: 0,
            bytes_in_all: None,
            ticket: Arc::new(()),
            sender: sender.clone(),
        }
    }

    /// Forgets every verdict, and keeps the query.
    pub fn clear(&mut self, phase: Phase) {
        *self = Self {
            filter: Filter::new(self.filter.query.clone()),
            revision: self.revision + 1,
            ..Self::empty(phase, &self.sender)
        };
    }

    /// Judges everything anew, in the background.
    pub fn start(&mut self, subject: &Inspected) {
        self.clear(Phase::Gathering);
        load::start(
            subject,
            self.store.clone(),
            Arc::downgrade(&self.ticket),
            self.sender.clone(),
        );
    }

    pub fn owns(&self, ticket: &Ticket) -> bool {
        Arc::downgrade(&self.ticket).ptr_eq(ticket)
    }

    pub fn take(&mut self, update: Update) {
        match update {
            Update::Progress(bytes) => return self.bytes_done += bytes,
            Update::Gathered(session) => {
                self.bytes_done = 0;
                self.bytes_in_all = session.plan.size();
                self.session = session;
                self.phase = Phase::Verifying;
            }
            Update::Opened(name) => {
                self.files.push(FileReport {
                    name: name.to_string(),
                    digest: None,
                    entries: 0,
                    notice: None,
                });
            }
            Update::Entries(entries) => self.add(entries),
            Update::Closed(number, report) => {
                if let Some(file) = self.files.get_mut(number as usize) {
                    *file = report;
                }
            }
            Update::Judged(totals) => {
                self.files.clone_from(&totals.files);
                self.totals = *totals;
                self.phase = Phase::Comparing;
                load::compare(
                    self.audit.clone(),
                    self.session.clone(),
                    Arc::downgrade(&self.ticket),
                    self.sender.clone(),
                );
            }
            Update::Compared(comparison) => self.conclude(*comparison),
            Update::Failed(reason) => self.clear(Phase::Failed(reason)),
            Update::Hits(search, rows) => self.filter.add_hits(&search, rows),
        }
        self.revision += 1;
    }

    fn add(&mut self, entries: Vec<(Record, Option<Box<Example>>)>) {
        // Nothing else holds the audit until all entries have come.
        let Some(audit) = Arc::get_mut(&mut self.audit) else {
            return self.clear(Phase::Failed("an entry came too late".into()));
        };
        for (record, example) in entries {
            let row = audit.add(record);
            if let Some(cause) = audit.cause_of(row).filter(|cause| cause.count == 1) {
                self.examples
                    .extend(example.map(|example| (cause.id.clone(), example)));
            }
        }
    }

    fn conclude(&mut self, comparison: Comparison) {
        let Some(audit) = Arc::get_mut(&mut self.audit) else {
            return self.clear(Phase::Failed("the findings could not be kept".into()));
        };
        audit.conclude(comparison);
        self.phase = Phase::Done;
        if self.filter.query.needs_findings() {
            self.set_query(self.filter.query.clone());
        }
    }

    pub fn set_query(&mut self, query: Query) {
        self.filter = Filter::new(query);
        self.revision += 1;
    }

    pub fn set_reviews(&mut self, reviews: Reviews) {
        self.reviews = reviews;
        if self.filter.query.needs_marks() {
            self.set_query(self.filter.query.clone());
        }
    }

    pub fn is_loading(&self) -> bool {
        !matches!(self.phase, Phase::Done | Phase::Failed(_))
    }

    pub fn failure(&self) -> Option<&str> {
        match &self.phase {
            Phase::Failed(reason) => Some(reason),
            _ => None,
        }
    }

    pub fn percent_done(&self) -> Option<u64> {
        Some(
            (self.bytes_done * 100)
                .checked_div(self.bytes_in_all?)?
                .min(99),
        )
    }

    /// The exit status that `audit` would give. Before the end it is never a success.
    pub fn exit(&self) -> Exit {
        match self.phase {
            Phase::Failed(_) => Exit::Failed,
            Phase::Done => self.workpapers(None).exit().max(self.audit.status().into()),
            _ => Exit::Unverified
                .max(self.audit.status().into())
                .max(Exit::of_files(&self.files)),
        }
    }

    pub fn workpapers<'a>(&'a self, selection: Option<&'a Selection>) -> Workpapers<'a> {
        Workpapers {
            session: &self.session,
            audit: &self.audit,
            totals: &self.totals,
            store: Some(&self.store),
            reviews: &self.reviews,
            selection,
        }
    }

    pub fn example_of(&self, cause: &Cause) -> Option<&Example> {
        self.examples.get(&cause.id).map(Box::as_ref)
    }

    pub fn file_names(&self) -> Vec<&str> {
        self.files.iter().map(|file| file.name.as_str()).collect()
    }

    pub fn file_of(&self, row: u32) -> &str {
        let file = self.files.get(self.audit.row(row).position.file as usize);
        file.map_or("", |file| &file.name)
    }

    /// Such as `ledger.jsonl:12`.
    pub fn place(&self, row: u32) -> String {
        let found = self.audit.row(row);
        place(self.file_of(row), found.position.line, found.pointer)
    }

    /// The entry exactly as it was judged.
    pub fn entry(&self, row: u32) -> Result<Entry> {
        Ok(self
            .store
            .entry(self.audit.row(row).position, &self.session.context)?)
    }
}

/// Runs parallel work on threads of its own, since loading may keep the usual ones for minutes.
pub fn beside_loading<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    static POOL: LazyLock<Option<ThreadPool>> =
        LazyLock::new(|| ThreadPoolBuilder::new().build().ok());
    match &*POOL {
        Some(pool) => pool.install(work),
        None => work(),
    }
}
