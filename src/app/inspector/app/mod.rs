//! The inspector's state, and what each message does to it. It has no terminal, so tests drive it
//! whole.

mod actions;
mod draw;
mod input;
mod prompts;

use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use anyhow::Result;
use crossterm::event::{Event, KeyCode};

use super::demo::Demo;
use super::examination::{Ticket, Update};
use super::help::Help;
use super::keys::{self, Action};
use super::prompt::{Prompt, Purpose};
use super::receipt::Studied;
use super::subject::Inspected;
use super::work::Work;
use crate::Mark;
use crate::app::case;
use crate::app::input::FileReport;
use crate::app::present::theme::Theme;
use crate::app::run::Exit;

pub enum Message {
    Input(Event),
    InputEnded,
    /// The process goes on after it was stopped.
    Continued,
    Examined(Ticket, Update),
    Studied(Box<Studied>),
}

impl Message {
    /// Whether it only brings more of what is coming in anyway.
    pub fn is_progress(&self) -> bool {
        use Update::{Closed, Entries, Hits, Opened, Progress};
        match self {
            Self::Examined(_, Hits(_, rows)) => rows.is_empty(),
            Self::Examined(_, update) => {
                matches!(update, Opened(_) | Entries(_) | Closed(..) | Progress(_))
            }
            _ => false,
        }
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

/// What has the keys before the views or the receipt do.
enum Overlay {
    Help(Help),
    Prompt(Prompt),
    Copy,
    /// The choice of a mark, for the thing with this name.
    Mark(&'static str),
}

/// What the inspector was started on.
#[derive(Clone, Copy, PartialEq)]
enum Occasion {
    Files,
    Demo(Demo),
    /// Only what is pasted.
    Pastes,
}

/// A mark that is being made.
struct Marking {
    item: case::Item,
    mark: Mark,
    note: String,
}

pub struct App {
    theme: Theme,
    occasion: Occasion,
    work: Work,
    /// What lies under a paste, while one is shown.
    beneath: Option<Work>,
    /// The worst verdict on the pastes that have been left.
    pasted: Option<Exit>,
    /// What the demo has yet to do for the user.
    script: VecDeque<Action>,
    overlay: Option<Overlay>,
    /// What the next message is about to keep the user waiting for.
    announcement: Option<String>,
    marking: Option<Marking>,
    search: String,
    sender: Sender<Message>,
    messages: Receiver<Message>,
}

impl App {
    /// Starts to judge the subject. One with no files waits for a paste.
    pub fn new(subject: Inspected, theme: Theme) -> Self {
        let (sender, messages) = mpsc::channel();
        let (occasion, work) = if subject.paths.is_empty() {
            (Occasion::Pastes, Work::idle(subject, &sender))
        } else {
            (Occasion::Files, Work::start(subject, &sender))
        };
        Self {
            theme,
            occasion,
            work,
            beneath: None,
            pasted: None,
            script: VecDeque::new(),
            overlay: None,
            announcement: None,
            marking: None,
            search: String::new(),
            sender,
            messages,
        }
    }

    pub fn demo(theme: Theme) -> Result<Self> {
        let mut app = Self::new(Inspected::built_in(Default::default()), theme);
        app.show_demo(Demo::default())?;
        Ok(app)
    }

    fn show_demo(&mut self, demo: Demo) -> Result<()> {
        self.work = Work::start(demo.subject()?, &self.sender);
        self.occasion = Occasion::Demo(demo);
        let names = demo.keys().split_whitespace();
        self.script = names
            .filter_map(keys::key_named)
            .filter_map(keys::action)
            .collect();
        Ok(())
    }

    /// Where the user is in the demo, if that is on the screen.
    fn shown_demo(&self) -> Option<Demo> {
        match self.occasion {
            Occasion::Demo(demo) if self.beneath.is_none() => Some(demo),
            _ => None,
        }
    }

    fn awaits_paste(&self) -> bool {
        self.occasion == Occasion::Pastes && self.beneath.is_none()
    }

    pub(super) fn sender(&self) -> Sender<Message> {
        self.sender.clone()
    }

    pub(super) fn receive(&self, patience: Duration) -> Option<Message> {
        self.messages.recv_timeout(patience).ok()
    }

    /// If handling the message may take seconds, it makes the next frame say so, and returns true.
    pub fn announce(&mut self, message: &Message) -> bool {
        if let (Message::Input(Event::Key(key)), Some(Overlay::Prompt(prompt))) =
            (message, &self.overlay)
            && key.code == KeyCode::Enter
            && prompt.purpose == Purpose::ReportFile
        {
            self.announcement = Some(format!("Writing {}. One moment.", prompt.text().trim()));
        }
        self.announcement.is_some()
    }

    pub fn handle(&mut self, message: Message) -> Option<Effect> {
        self.announcement = None;
        let mut effect = None;
        match message {
            Message::Input(event) => effect = self.input(&event),
            Message::InputEnded => effect = Some(Effect::Quit),
            Message::Continued => effect = Some(Effect::Resume),
            Message::Examined(ticket, update) => {
                let mut works = [&mut self.work].into_iter().chain(&mut self.beneath);
                if let Some(work) = works.find(|work| work.set.owns(&ticket)) {
                    work.take(update);
                }
            }
            Message::Studied(studied) => {
                for work in [&mut self.work].into_iter().chain(&mut self.beneath) {
                    if let Some(receipt) =
                        work.receipt().filter(|receipt| receipt.waits_for(&studied))
                    {
                        receipt.take_study(*studied);
                        break;
                    }
                }
            }
        }
        while !self.work.is_busy()
            && let Some(action) = self.script.pop_front()
        {
            self.act(action);
        }
        for work in [&mut self.work].into_iter().chain(&mut self.beneath) {
            if let Some((_, receipt)) = &mut work.receipt {
                receipt.start_study(&work.set.session, &self.sender);
            }
        }
        effect
    }

    /// Handles messages from the background until all is judged, or for `patience` at most.
    pub fn wait_for_verdict(&mut self, patience: Duration) {
        let started = Instant::now();
        while self.work.set.is_loading()
            && let Some(message) = patience
                .checked_sub(started.elapsed())
                .and_then(|left| self.receive(left))
        {
            self.handle(message);
        }
    }

    /// Handles messages from the background until nothing is running there.
    pub fn settle(&mut self) {
        while (self.work.is_busy() || self.beneath.as_ref().is_some_and(Work::is_busy))
            && let Some(message) = self.receive(Duration::MAX)
        {
            self.handle(message);
        }
    }

    /// Whether the files have turned out to hold nothing that could be looked at.
    pub(super) fn has_nothing_to_show(&self) -> bool {
        let set = &self.work.set;
        self.occasion == Occasion::Files && !set.is_loading() && set.audit.is_empty()
    }

    /// What is to be said once the screen has gone.
    pub(super) fn remarks(&self) -> Vec<String> {
        let work = self.beneath.as_ref().unwrap_or(&self.work);
        let is_empty = self.has_nothing_to_show() && work.set.failure().is_none();
        let is_worth_saying = |file: &&FileReport| {
            is_empty || Exit::of_files(std::slice::from_ref(file)) > Exit::Verified
        };
        let mut remarks = work.subject.session.notes.clone();
        remarks.extend(
            work.set
                .files
                .iter()
                .filter(is_worth_saying)
                .filter_map(FileReport::remark),
        );
        remarks.extend(work.set.failure().map(str::to_owned));
        if let Some(case) = work
            .subject
            .case
            .as_ref()
            .filter(|case| case.path().exists())
        {
            remarks.push(format!(
                "to go on later: counterfoil --case {}",
                case.name()
            ));
        }
        remarks.extend(is_empty.then(|| "no receipt was found".to_owned()));
        remarks
    }

    /// The worst verdict on the real files and on all that was pasted, whatever a what-if shows.
    pub fn exit(&self) -> Exit {
        let pasted = self
            .pasted
            .max(self.beneath.as_ref().map(|_| self.work.set.exit()));
        let own = self.beneath.as_ref().unwrap_or(&self.work).set.exit();
        match self.occasion {
            Occasion::Files => pasted.map_or(own, |pasted| pasted.max(own)),
            Occasion::Demo(_) => pasted.unwrap_or(Exit::Verified),
            Occasion::Pastes if own == Exit::Failed => own,
            Occasion::Pastes => pasted.unwrap_or(Exit::Unverified),
        }
    }
}
