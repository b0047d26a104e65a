//! What each action does.

use super::{App, Effect, Overlay};
use crate::Input;
use crate::app::inspector::help::Help;
use crate::app::inspector::keys::{Action, Direction, Move};
use crate::app::inspector::list::FilterMenu;
use crate::app::inspector::prompt::{Prompt, Purpose};
use crate::app::inspector::receipt::ReceiptView;

impl App {
    pub(super) fn say(&mut self, words: impl Into<String>) {
        self.flash = Some(words.into());
    }

    fn ask(&mut self, purpose: Purpose, label: &str, text: String) {
        self.overlay = Some(Overlay::Prompt(Prompt::new(purpose, label, text)));
    }

    /// Whether there is a list to go back to.
    pub(super) fn has_list(&self) -> bool {
        self.list.len() > 1 || self.list.is_scanning() || !self.notices().is_empty()
    }

    pub(super) fn act(&mut self, action: Action) -> Option<Effect> {
        // Any key that is about the rows brings them back.
        if self.list.shows_set()
            && !matches!(
                action,
                Action::Move(_) | Action::Help | Action::Suspend | Action::Quit
            )
        {
            self.list.toggle_set();
            return None;
        }
        match action {
            Action::Quit => return Some(Effect::Quit),
            Action::Suspend => return Some(Effect::Suspend),
            Action::Help => self.overlay = Some(Overlay::Help(Help::default())),
            Action::Search => self.ask(Purpose::Search, "/", String::new()),
            Action::Match(direction) => self.find(direction),
            Action::TypeKey => self.ask(Purpose::Trust(Input::Key), "Trust the key", String::new()),
            Action::TypeRelease => self.ask(
                Purpose::Trust(Input::Release),
                "Expect the release",
                String::new(),
            ),
            Action::Reload => self.reload("Read again."),
            Action::Problem(direction) => self.step_problem(direction),
            Action::Entry(direction) => self.step_entry(direction),
            Action::OtherHalf => match self.list.other_half() {
                Ok(row) => self.go_to(row),
                Err(words) => self.say(words),
            },
            Action::Filter if self.has_list() && !self.subject.is_demo => {
                self.receipt = None;
                self.overlay = Some(Overlay::Filter(FilterMenu::new(&self.list)));
            }
            Action::Filter => self.say("There is no list to filter."),
            _ if self.receipt.is_some() => self.act_on_receipt(action),
            _ => self.act_on_list(action),
        }
        None
    }

    fn act_on_list(&mut self, action: Action) {
        match action {
            Action::Move(by) => self.list.move_cursor(by),
            Action::Open | Action::Right => self
                .list
                .selected()
                .into_iter()
                .for_each(|row| self.open(row)),
            Action::ProblemsOnly => self.list.toggle_problems_only(),
            Action::NextPane | Action::PreviousPane | Action::Zoom => self.list.toggle_set(),
            Action::Back | Action::Left => self.list.set_filter(Default::default()),
            _ => self.say("That key works on a receipt. Enter opens this one."),
        }
    }

    fn act_on_receipt(&mut self, action: Action) {
        let has_list = self.has_list();
        let Some(receipt) = &mut self.receipt else {
            return;
        };
        let context = &self.subject.session.context;
        match action {
            Action::Copy => self.overlay = Some(Overlay::Copy),
            Action::Edit => match receipt.begin_edit() {
                Ok((name, text)) => {
                    self.ask(Purpose::WhatIf, &format!("What if {name} were"), text)
                }
                Err(words) => self.say(words),
            },
            Action::Undo if receipt.is_hypothetical() => receipt.undo(context),
            Action::Undo => self.say("There is no edit to undo."),
            Action::ProblemsOnly if receipt.report().problems().is_empty() => {
                self.say("This receipt has no problems.")
            }
            Action::Back if receipt.leave_mode() => {}
            Action::Back if receipt.is_hypothetical() => receipt.undo_all(context),
            Action::Back if has_list => self.receipt = None,
            _ => receipt.act(action),
        }
    }

    /// Reads the row's entry again and verifies it, so that what is shown is never a stale summary.
    pub(super) fn open(&mut self, row: u32) {
        self.list.select(row);
        let read = self
            .list
            .entry(row)
            .map(|(entry, location)| ReceiptView::open(entry, location, &self.subject.session));
        self.receipt = read.filter(|receipt| self.list.agrees(row, receipt.report()));
        if self.receipt.is_none() {
            self.reopening = Some(row);
            self.reload("The file had changed, so it was read again.");
        }
    }

    /// Selects a row, and opens it if a receipt is open.
    fn go_to(&mut self, row: u32) {
        if self.receipt.is_some() {
            self.open(row)
        } else {
            self.list.select(row)
        }
    }

    fn step_entry(&mut self, direction: Direction) {
        let before = self.list.selected();
        self.list
            .move_cursor(Move::Rows(if direction == Direction::Next {
                1
            } else {
                -1
            }));
        match self.list.selected().filter(|&row| Some(row) != before) {
            Some(row) => self.go_to(row),
            None => self.say(if direction == Direction::Next {
                "This is the last entry."
            } else {
                "This is the first entry."
            }),
        }
    }

    fn step_problem(&mut self, direction: Direction) {
        if self
            .receipt
            .as_mut()
            .is_some_and(|receipt| receipt.step_problem(direction))
        {
            return;
        }
        // A what-if would be lost by moving on.
        let can_leave = !self
            .receipt
            .as_ref()
            .is_some_and(ReceiptView::is_hypothetical);
        let next = self.list.next_problem(direction).filter(|_| can_leave);
        next.into_iter().for_each(|row| self.go_to(row));
        let has_problem = self
            .receipt
            .as_mut()
            .is_some_and(|receipt| receipt.select_outermost_problem(direction));
        match (next, has_problem) {
            (Some(_), _) => {}
            (None, true) => self.say("There are no more problems, so it started over."),
            (None, false) => self.say("There are no more problems."),
        }
    }

    pub(super) fn find(&mut self, direction: Direction) {
        let wanted = self.search.to_lowercase();
        let is_found = match &mut self.receipt {
            _ if wanted.is_empty() => return self.say("Press / to search."),
            Some(receipt) => receipt.find(&wanted, direction),
            None => self.list.find(&wanted, direction),
        };
        if !is_found {
            self.say(format!("Nothing here matches \"{}\".", self.search));
        }
    }

    fn reload(&mut self, words: &str) {
        let reopened = self.subject.reopen();
        self.rescan();
        self.say(reopened.map_or_else(|error| format!("{error:#}"), |()| words.to_owned()));
    }

    pub(super) fn rescan(&mut self) {
        self.reopening = self
            .reopening
            .or(self.receipt.as_ref().and(self.list.selected()));
        self.list = self.list.rescan(&self.subject, &self.sender);
    }
}
