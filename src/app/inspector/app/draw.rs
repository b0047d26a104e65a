//! Lays a frame out: the list or the receipt, the footer, and what lies over them.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout};

use super::{App, Overlay};
use crate::Input;
use crate::app::inspector::keys::{Action, Direction, Move};
use crate::app::inspector::pane::draw_lines;
use crate::app::inspector::receipt::Surroundings;
use crate::app::inspector::{clipboard, demo, footer};

impl App {
    pub fn draw(&mut self, frame: &mut Frame) {
        let theme = self.theme;
        let footer_height = if matches!(self.overlay, Some(Overlay::Prompt(_))) {
            2
        } else {
            1
        };
        let [body, bottom] =
            Layout::vertical([Constraint::Fill(1), Constraint::Length(footer_height)])
                .areas(frame.area());
        let surroundings = Surroundings {
            sample: self
                .list
                .selected()
                .filter(|_| self.subject.is_demo)
                .and_then(|row| demo::SAMPLES.get(row as usize)),
            position: self.has_list().then(|| self.list.position()),
            anomalies: if self.has_list() {
                self.list.anomalies_of_selected()
            } else {
                Vec::new()
            },
            release_was_typed: self.subject.has_typed(Input::Release),
        };
        match &mut self.receipt {
            Some(receipt) => receipt.draw(theme, &surroundings, body, frame.buffer_mut()),
            None => self.list.draw(theme, body, frame.buffer_mut()),
        }
        let room = usize::from(bottom.width);
        let line = match (&mut self.overlay, &self.flash) {
            (Some(Overlay::Prompt(prompt)), _) => return prompt.draw(theme, bottom, frame),
            (Some(Overlay::Copy), _) => clipboard::menu(theme, room),
            (Some(Overlay::Help(help)), _) => {
                return help.draw(theme, frame.area(), frame.buffer_mut());
            }
            (Some(Overlay::Filter(menu)), _) => {
                return menu.draw(theme, frame.area(), frame.buffer_mut());
            }
            (None, Some(words)) => footer::message(theme, words, room),
            (None, None) => footer::hints(theme, &self.hints(), room),
        };
        draw_lines(bottom, frame.buffer_mut(), [line]);
    }

    /// The actions that are of most use now, the most useful first.
    fn hints(&self) -> Vec<Action> {
        let other_half = self.list.other_half().is_ok().then_some(Action::OtherHalf);
        if self.list.shows_set() {
            return vec![Action::Move(Move::Rows(1)), Action::Back];
        }
        let Some(receipt) = &self.receipt else {
            let filter = (!self.subject.is_demo).then_some(Action::Filter);
            let rest = [
                Action::Search,
                Action::ProblemsOnly,
                Action::TypeKey,
                Action::Reload,
            ];
            return [Action::Open, Action::Move(Move::Rows(1))]
                .into_iter()
                .chain(filter)
                .chain(other_half)
                .chain(rest)
                .collect();
        };
        let (urgent, rest) = receipt.hints();
        let list = if self.subject.is_demo {
            vec![Action::Entry(Direction::Next), Action::Back]
        } else {
            [Action::Back].into_iter().chain(other_half).collect()
        };
        [
            urgent,
            if self.has_list() { list } else { Vec::new() },
            rest,
        ]
        .concat()
    }
}
