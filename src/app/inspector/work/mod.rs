//! One subject as it is being worked on: its examination, the views of it, and the open receipt.

mod case;
mod navigation;

use std::sync::mpsc::Sender;

use anyhow::Result;

use super::examination::{Examination, Phase, Update};
use super::keys::View;
use super::receipt::ReceiptView;
use super::subject::Typed;
use super::views::{RowItem, Views};
use super::{Inspected, Message};
use crate::app::run::Exit;

pub struct Work {
    pub subject: Inspected,
    pub set: Examination,
    pub views: Views,
    /// The open receipt, with its row.
    pub receipt: Option<(u32, ReceiptView)>,
    /// The row to open again once all has been judged anew.
    reopening: Option<u32>,
    /// The view in which the query was given.
    query_origin: View,
    /// A sentence that stands in place of the hints until the next key.
    pub flash: Option<String>,
}

impl Work {
    /// Starts to judge the subject in the background.
    pub fn start(subject: Inspected, sender: &Sender<Message>) -> Self {
        let mut work = Self::idle(subject, sender);
        work.set.start(&work.subject);
        work
    }

    /// There is nothing to judge, and there is no verdict.
    pub fn idle(subject: Inspected, sender: &Sender<Message>) -> Self {
        let mut set = Examination::empty(Phase::Done, sender);
        set.set_query(subject.query.clone());
        let flash = subject.session.notes.first().cloned();
        Self {
            subject,
            set,
            views: Views::new(),
            receipt: None,
            reopening: None,
            query_origin: View::Entries,
            flash,
        }
    }

    pub fn say(&mut self, words: impl Into<String>) {
        self.flash = Some(words.into());
    }

    pub fn receipt(&mut self) -> Option<&mut ReceiptView> {
        self.receipt.as_mut().map(|(_, receipt)| receipt)
    }

    /// Whether the views have more to say than the only receipt does.
    pub fn is_a_set(&self) -> bool {
        let audit = &self.set.audit;
        self.set.is_loading()
            || audit.len() != 1
            || !audit.findings().is_empty()
            || Exit::of_files(&self.set.files) > Exit::Verified
    }

    pub fn is_busy(&self) -> bool {
        self.set.is_loading()
            || self.set.filter.percent_searched().is_some()
            || self
                .receipt
                .as_ref()
                .is_some_and(|(_, receipt)| receipt.is_studying())
    }

    pub fn take(&mut self, update: Update) {
        if let Update::Gathered(session) = &update {
            self.subject.gathered = Some(session.clone());
        }
        let was_loading = self.set.is_loading();
        self.set.take(update);
        self.set.search_on();
        if self.set.failure().is_some() {
            self.show_anew();
        } else if was_loading && !self.set.is_loading() {
            self.finish();
        }
    }

    fn finish(&mut self) {
        self.take_in_case();
        self.views.refresh_all(&mut self.set);
        let only = (!self.is_a_set()).then_some(0);
        if let Some(row) = self
            .reopening
            .take()
            .filter(|&row| row < self.set.audit.len())
            .or(only)
            && self.receipt.is_none()
        {
            self.views.select(&RowItem::Entry(row), &self.set);
            self.open(row);
        }
    }

    /// Verifies the entry again, this time with its documents.
    pub fn open(&mut self, row: u32) {
        match self.set.entry(row) {
            Ok(entry) => {
                let receipt =
                    ReceiptView::open(entry, self.set.place(row), &self.set.session.context);
                self.receipt = Some((row, receipt));
            }
            Err(error) => self.say(format!("The entry cannot be read again: {error:#}")),
        }
    }

    /// Reads everything again. If a key can no longer be used, no verdict stands.
    pub fn reload(&mut self) {
        match self.subject.reopen() {
            Ok(()) => {
                self.judge_again();
                let has_stale_aids =
                    !self.subject.can_read_aids && !self.subject.session.aids.is_empty();
                self.say(if has_stale_aids {
                    "Read again, but not the keys: one of the options names a pipe."
                } else {
                    "Read again."
                });
            }
            Err(error) => self.fail(format!("{error:#}")),
        }
    }

    pub fn fail(&mut self, reason: String) {
        self.set.clear(Phase::Failed(reason));
        self.show_anew();
    }

    pub fn add_typed(&mut self, kind: Typed, text: &str) -> Result<()> {
        self.subject.add_typed(kind, text)?;
        // The trust that is in hand may be the very one that could not be read again.
        if self.set.failure().is_some() {
            self.reload();
        } else {
            self.judge_again();
        }
        Ok(())
    }

    fn judge_again(&mut self) {
        self.set.start(&self.subject);
        self.show_anew();
    }

    /// Takes every old verdict off the screen.
    fn show_anew(&mut self) {
        self.reopening = self.receipt.take().map(|(row, _)| row).or(self.reopening);
        self.views.refresh_all(&mut self.set);
    }
}
