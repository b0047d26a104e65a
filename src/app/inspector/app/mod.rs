//! The inspector's state, and what each message does to it. It has no terminal, so tests drive it whole.

mod actions;
mod draw;
mod input;

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use crossterm::event::Event;

use super::diagnoser::Diagnoser;
use super::help::Help;
use super::list::{FilterMenu, List, Scanned};
use super::prompt::Prompt;
use super::receipt::ReceiptView;
use super::subject::Subject;
use crate::app::input::Notice;
use crate::app::present::theme::Theme;
use crate::app::run::Exit;
use crate::{Diagnosis, Report};

pub enum Message {
    Input(Event),
    InputEnded,
    /// The process goes on after it was stopped.
    Continued,
    Scanned(Scanned),
    Diagnosed(Arc<Report>, Diagnosis),
}

impl Message {
    pub fn is_progress(&self) -> bool {
        matches!(self, Self::Scanned(scanned) if !scanned.is_last())
    }
}

/// What only the terminal can do.
#[derive(Debug, PartialEq)]
pub enum Effect {
    Quit,
    Suspend,
    Resume,
    Copy(String),
}

/// What has the keys before the list or the receipt does.
enum Overlay {
    Help(Help),
    Prompt(Prompt),
    Filter(FilterMenu),
    Copy,
}

pub struct App {
    theme: Theme,
    subject: Subject,
    list: List,
    receipt: Option<ReceiptView>,
    /// The row to open again once a new scan reaches it.
    reopening: Option<u32>,
    overlay: Option<Overlay>,
    /// A sentence that stands in place of the hints until the next key.
    flash: Option<String>,
    search: String,
    diagnoser: Diagnoser,
    sender: Sender<Message>,
    messages: Receiver<Message>,
}

impl App {
    pub fn new(subject: Subject, theme: Theme) -> Self {
        let (sender, messages) = mpsc::channel();
        let (list, diagnoser) = (
            List::scan(&subject, &sender),
            Diagnoser::start(sender.clone()),
        );
        Self {
            theme,
            subject,
            list,
            receipt: None,
            reopening: None,
            overlay: None,
            flash: None,
            search: String::new(),
            diagnoser,
            sender,
            messages,
        }
    }

    pub(super) fn sender(&self) -> Sender<Message> {
        self.sender.clone()
    }

    pub(super) fn receive(&self, patience: Duration) -> Option<Message> {
        self.messages.recv_timeout(patience).ok()
    }

    pub fn handle(&mut self, message: Message) -> Option<Effect> {
        let mut effect = None;
        match message {
            Message::Input(event) => effect = self.input(&event),
            Message::InputEnded => effect = Some(Effect::Quit),
            Message::Continued => effect = Some(Effect::Resume),
            Message::Scanned(scanned) => self.scanned(scanned),
            Message::Diagnosed(report, diagnosis) => self
                .receipt
                .iter_mut()
                .for_each(|receipt| receipt.diagnosed(&report, &diagnosis)),
        }
        if let Some(report) = self
            .receipt
            .as_mut()
            .and_then(ReceiptView::take_undiagnosed)
        {
            self.diagnoser.request(report, self.subject.session.clone());
        }
        effect
    }

    fn scanned(&mut self, scanned: Scanned) {
        if !self.list.take(scanned) {
            return;
        }
        let has_ended = !self.list.is_scanning();
        if let Some(row) = self
            .reopening
            .take_if(|row| has_ended || (*row as usize) < self.list.len())
        {
            (self.receipt, self.overlay) = (None, None);
            if (row as usize) < self.list.len() {
                self.open(row);
            }
        }
        if !self.has_list() && self.list.len() == 1 && self.receipt.is_none() {
            self.open(0);
        }
    }

    /// Handles messages from the background until the scan has ended, or for `patience` at most.
    pub fn wait_for_scan(&mut self, patience: Duration) {
        let started = Instant::now();
        while self.list.is_scanning()
            && let Some(message) = patience
                .checked_sub(started.elapsed())
                .and_then(|left| self.receive(left))
        {
            self.handle(message);
        }
    }

    /// Handles messages from the background until nothing is running there.
    pub fn settle(&mut self) {
        while (self.list.is_scanning()
            || self
                .receipt
                .as_ref()
                .is_some_and(ReceiptView::is_diagnosing))
            && let Some(message) = self.receive(Duration::MAX)
        {
            self.handle(message);
        }
    }

    pub(super) fn has_something_to_show(&self) -> bool {
        self.list.is_scanning() || self.list.len() > 0
    }

    pub(super) fn has_wrong_count(&self) -> bool {
        self.subject.session.needs_one_entry
            && (self.list.len() > 1 || !self.has_something_to_show())
    }

    pub(super) fn notices(&self) -> &[Notice] {
        self.list.notices()
    }

    /// The verdict on the real files, whatever a what-if shows. Leaving before all is read is never a success.
    pub fn exit(&self) -> Exit {
        if self.subject.is_demo {
            Exit::Verified
        } else {
            self.list.exit()
        }
    }
}
