//! The rows that the query selects. Its fields are tested at once. Its bare words need each entry
//! read again, so they are looked for in the background, one batch after another.

use std::sync::Arc;
use std::thread;

use rayon::prelude::*;

use super::{Examination, Ticket, Update, beside_loading};
use crate::app::input::Store;
use crate::app::inspector::Message;
use crate::{Cause, Context, Finding, Position, Query, Subject};

/// Few enough that the first hits come at once.
const BATCH_ROWS: usize = 2048;

#[derive(Default)]
pub struct Filter {
    pub query: Query,
    /// The rows for which the fields hold, among the first `covered`.
    candidates: Vec<u32>,
    covered: u32,
    /// How many of the candidates have been searched for the bare words, and which had them.
    searched: usize,
    hits: Vec<u32>,
    /// The size of the batch that is being searched.
    under_way: usize,
    ticket: Arc<()>,
}

impl Filter {
    pub fn new(query: Query) -> Self {
        Self {
            query,
            ..Self::default()
        }
    }

    /// The selected rows, in order. There is no list when there is no query.
    pub fn rows(&self) -> Option<&[u32]> {
        if self.query.is_empty() {
            return None;
        }
        Some(if self.query.has_words() {
            &self.hits
        } else {
            &self.candidates
        })
    }

    pub fn holds(&self, row: u32) -> bool {
        self.rows()
            .is_none_or(|rows| rows.binary_search(&row).is_ok())
    }

    pub fn holds_any(&self, rows: &[u32]) -> bool {
        self.query.is_empty() || rows.iter().any(|&row| self.holds(row))
    }

    /// How far the search for bare words has got, while there is one.
    pub fn percent_searched(&self) -> Option<usize> {
        let is_searching = self.query.has_words() && self.searched < self.candidates.len();
        is_searching.then(|| self.searched * 100 / self.candidates.len())
    }

    pub(super) fn add_hits(&mut self, search: &Ticket, rows: Vec<u32>) {
        if Arc::downgrade(&self.ticket).ptr_eq(search) {
            self.searched += std::mem::take(&mut self.under_way);
            self.hits.extend(rows);
        }
    }
}

impl Examination {
    /// A finding is listed if one of its entries is. One with no entry answers for itself.
    pub fn lists_finding(&self, finding: &Finding) -> bool {
        let filter = &self.filter;
        if filter.query.is_empty() || !finding.rows.is_empty() {
            return filter.holds_any(&finding.rows);
        }
        let mark = self
            .reviews
            .of_finding(&self.audit, finding)
            .map(|review| review.mark);
        filter
            .query
            .holds_for_finding(finding, mark, &self.session.context.material)
    }

    pub fn lists_cause(&self, cause: &Cause) -> bool {
        let mut findings = self.audit.findings_in(cause).iter();
        self.filter.holds_any(&cause.rows) || findings.any(|finding| self.lists_finding(finding))
    }

    /// Tests the fields on the rows that have come since they were last tested.
    pub fn select(&mut self) {
        if self.filter.query.is_empty() || self.filter.covered == self.audit.len() {
            return;
        }
        let audit = &self.audit;
        let query = &self.filter.query;
        let reviews = &self.reviews;
        let names = self.file_names();
        let selected =
            beside_loading(|| query.select(audit, &names, |row| reviews.mark_of(audit, row)));
        let new = selected.partition_point(|&row| row < self.filter.covered);
        self.filter.candidates.extend(&selected[new..]);
        self.filter.covered = self.audit.len();
        self.revision += 1;
        self.search_on();
    }

    /// Starts on the next batch, if one is due.
    pub fn search_on(&mut self) {
        let filter = &mut self.filter;
        if filter.under_way > 0 || filter.percent_searched().is_none() {
            return;
        }
        let wanted = |&number: &u32| {
            let row = self.audit.row(number);
            Wanted {
                row: number,
                position: row.position,
                subject: row.subject.cloned(),
            }
        };
        let batch: Vec<_> = filter.candidates[filter.searched..]
            .iter()
            .take(BATCH_ROWS)
            .map(wanted)
            .collect();
        filter.under_way = batch.len();

        let query = filter.query.clone();
        let search = Arc::downgrade(&filter.ticket);
        let ticket = Arc::downgrade(&self.ticket);
        let store = self.store.clone();
        let session = self.session.clone();
        let sender = self.sender.clone();
        thread::spawn(move || {
            let blocks = batch.par_chunk_by(|a, b| a.position.block == b.position.block);
            let found = blocks.map(|block| hits_in(block, &query, &store, &session.context));
            let update = match beside_loading(|| found.collect::<Result<Vec<_>, _>>()) {
                Ok(hits) => Update::Hits(search, hits.concat()),
                Err(error) => Update::Failed(format!("the entries cannot be read again: {error}")),
            };
            let _ = sender.send(Message::Examined(ticket, update));
        });
    }
}

/// An entry to look into.
struct Wanted {
    row: u32,
    position: Position,
    subject: Option<Subject>,
}

fn hits_in(
    block: &[Wanted],
    query: &Query,
    store: &Store,
    context: &Context,
) -> std::io::Result<Vec<u32>> {
    let entries = store.entries(block[0].position.block, context)?;
    let is_hit = |wanted: &&Wanted| {
        let entry = entries.get(wanted.position.index as usize);
        entry.is_some_and(|entry| {
            query.words_hold(entry, wanted.subject.as_ref(), &context.material)
        })
    };
    Ok(block
        .iter()
        .filter(is_hit)
        .map(|wanted| wanted.row)
        .collect())
}
