//! What each action does.

use super::{App, Effect, Occasion, Overlay};
use crate::GivenKey;
use crate::app::inspector::Inspected;
use crate::app::inspector::demo::Demo;
use crate::app::inspector::help::Help;
use crate::app::inspector::keys::{Action, Direction};
use crate::app::inspector::prompt::Purpose;
use crate::app::inspector::subject::Typed;
use crate::app::inspector::work::Work;

impl App {
    pub(super) fn say(&mut self, words: impl Into<String>) {
        self.work.say(words);
    }

    pub(super) fn act(&mut self, action: Action) -> Option<Effect> {
        let has_receipt = self.work.receipt.is_some();
        let has_verdicts = !self.awaits_paste() && self.work.set.failure().is_none();
        match (action, self.shown_demo()) {
            (Action::Quit, _) => return Some(Effect::Quit),
            (Action::Suspend, _) => return Some(Effect::Suspend),
            (Action::Help, _) => self.overlay = Some(Overlay::Help(Help::default())),
            (Action::TypeKey, _) => self.ask(Purpose::Trust(Typed::Key), "Trust the key", ""),
            (Action::TypeRelease, _) => {
                self.ask(Purpose::Trust(Typed::Release), "Expect the release", "")
            }
            (Action::Reload, _) => self.reload(),
            (Action::Step(direction), Some(demo)) => self.go_in_demo(demo.stepped(direction)),
            (Action::Samples, Some(demo)) => self.go_in_demo(Some(demo.samples())),
            (Action::Step(Direction::Next), None) => return self.act(Action::Open),
            (Action::Step(Direction::Previous), None) => return self.act(Action::Back),
            (Action::Samples, None) => {
                self.say("The samples are in the demo: run counterfoil with no path.")
            }
            (Action::Back, _) => self.go_back(),
            _ if !has_verdicts => {}
            (Action::View(view), _) => self.work.show(view),
            (Action::Search, _) if has_receipt => self.ask(Purpose::Search, "/", ""),
            (Action::Match(direction), _) if has_receipt => self.find(direction),
            (Action::Filter | Action::Search, _) => self.ask_for_query(),
            (Action::Problem(direction), _) => self.work.step_problem(direction),
            (Action::Entry(direction) | Action::Match(direction), _) => {
                self.work.step_entry(direction)
            }
            (Action::ShowAction, _) => self.work.show_action(),
            (Action::Mark, _) => self.begin_mark(),
            (Action::Write, _) => {
                self.ask(Purpose::ReportFile, "Write the report to", "report.html")
            }
            _ if has_receipt => self.act_on_receipt(action),
            _ => self.work.act_on_views(action),
        }
        None
    }

    fn act_on_receipt(&mut self, action: Action) {
        let Some((_, receipt)) = &mut self.work.receipt else {
            return;
        };
        match action {
            Action::Copy => self.overlay = Some(Overlay::Copy),
            Action::Edit => match receipt.begin_edit() {
                Ok((name, text)) => {
                    self.ask(Purpose::WhatIf, &format!("What if {name} were"), &text)
                }
                Err(words) => self.say(words),
            },
            Action::Undo if receipt.is_hypothetical() => {
                receipt.undo(&self.work.set.session.context)
            }
            Action::Undo => self.say("There is no edit to undo."),
            Action::ProblemsOnly if receipt.report().problems().is_empty() => {
                self.say("This receipt has no problems.")
            }
            _ => receipt.act(action),
        }
    }

    fn go_back(&mut self) {
        let work = &mut self.work;
        match &mut work.receipt {
            Some((_, receipt)) => {
                if receipt.leave_mode() {
                    return;
                }
                if receipt.is_hypothetical() {
                    return receipt.undo_all(&work.set.session.context);
                }
            }
            None if work.views.page().act(Action::Back, &work.set) => return,
            None => {}
        }
        if work.can_go_back() {
            work.go_back();
        } else if self.occasion != Occasion::Pastes
            && let Some(beneath) = self.beneath.take()
        {
            self.leave_paste_for(beneath);
        }
    }

    fn go_in_demo(&mut self, demo: Option<Demo>) {
        match demo.map(|demo| self.show_demo(demo)) {
            Some(Ok(())) => {}
            Some(Err(error)) => self.say(format!("{error:#}")),
            None => self.say("The story goes no further. L lists more samples, and q quits."),
        }
    }

    fn reload(&mut self) {
        self.work.reload();
        // What lies beneath a paste rests on the same keys.
        if let Some(beneath) = &mut self.beneath {
            beneath.reload();
        }
    }

    /// Opens the text as a receipt. A key is only offered for trust.
    pub(super) fn paste(&mut self, text: &str) {
        if !text.contains('{') && GivenKey::parse(text.as_bytes()).is_ok() {
            return self.ask(
                Purpose::Trust(Typed::Key),
                "Trust the key",
                &text.trim().replace(['\r', '\n'], " "),
            );
        }
        if self.work.set.failure().is_some() {
            return self.say("Mend that first, and press r.");
        }
        let subject = match self.shown_demo() {
            Some(_) => Inspected::built_in(Default::default()).with_paste(text),
            None => self.work.subject.with_paste(text),
        };
        let work = Work::start(subject, &self.sender);
        self.script.clear();
        if self.beneath.is_some() {
            self.leave_paste_for(work);
        } else {
            self.beneath = Some(std::mem::replace(&mut self.work, work));
        }
    }

    fn leave_paste_for(&mut self, work: Work) {
        self.pasted = self.pasted.max(Some(self.work.set.exit()));
        self.work = work;
    }

    pub(super) fn find(&mut self, direction: Direction) {
        let wanted = self.search.to_lowercase();
        if wanted.is_empty() {
            return self.say("Press / to search.");
        }
        if !self
            .work
            .receipt()
            .is_some_and(|receipt| receipt.find(&wanted, direction))
        {
            self.say(format!("Nothing here matches \"{}\".", self.search));
        }
    }
}
