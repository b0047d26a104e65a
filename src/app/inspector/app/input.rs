//! Routes keys, pastes and clicks to whatever has them.

use crossterm::event::{
    Event, KeyCode, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::layout::Position;

use super::{App, Effect, Overlay};
use crate::app::inspector::clipboard;
use crate::app::inspector::keys::{self, Action, Direction, Move};
use crate::app::inspector::prompt::{Prompt, Purpose};

const WHEEL_ROWS: isize = 3;

impl App {
    pub(super) fn input(&mut self, event: &Event) -> Option<Effect> {
        let key = match event {
            // Windows reports releases too.
            Event::Key(key) if key.kind != KeyEventKind::Release => Some(*key),
            Event::Paste(_) => None,
            Event::Mouse(mouse) => return self.mouse(*mouse),
            _ => return None,
        };
        self.flash = None;
        let action = key.and_then(keys::action);
        let has_control = key.is_some_and(|key| key.modifiers.contains(KeyModifiers::CONTROL));
        if has_control && matches!(action, Some(Action::Quit | Action::Suspend)) {
            return self.act(action?);
        }
        match (self.overlay.take(), action) {
            (None, Some(action)) => return self.act(action),
            (None, None) if key.is_none() => {
                self.say("To paste a key, press K first; for a release, R.")
            }
            (None, None) => {}
            (Some(Overlay::Prompt(prompt)), _) => {
                self.prompt(prompt, event, key.map(|key| key.code))
            }
            (Some(Overlay::Copy), _) => return self.copy(key?.code.as_char()?),
            (Some(Overlay::Filter(menu)), Some(Action::Open)) => {
                self.list.set_filter(menu.choice())
            }
            (Some(overlay), Some(Action::Move(by))) => self.move_in(overlay, by),
            (Some(_), _) => {}
        }
        None
    }

    fn move_in(&mut self, mut overlay: Overlay, by: Move) {
        match &mut overlay {
            Overlay::Help(help) => help.scroll(by),
            Overlay::Filter(menu) => menu.move_cursor(by),
            Overlay::Prompt(_) | Overlay::Copy => {}
        }
        self.overlay = Some(overlay);
    }

    fn mouse(&mut self, mouse: MouseEvent) -> Option<Effect> {
        let at = Position::new(mouse.column, mouse.row);
        let wheel = match mouse.kind {
            MouseEventKind::ScrollDown => Some(Move::Rows(WHEEL_ROWS)),
            MouseEventKind::ScrollUp => Some(Move::Rows(-WHEEL_ROWS)),
            MouseEventKind::Down(MouseButton::Left) => None,
            _ => return None,
        };
        self.flash = None;
        match (self.overlay.take(), wheel, &mut self.receipt) {
            (Some(prompt @ Overlay::Prompt(_)), ..) => self.overlay = Some(prompt),
            (Some(overlay), Some(by), _) => self.move_in(overlay, by),
            (Some(Overlay::Filter(menu)), None, _) => menu
                .choice_at(at)
                .into_iter()
                .for_each(|filter| self.list.set_filter(filter)),
            (Some(_), None, _) => {}
            (None, Some(by), Some(receipt)) => receipt.scroll(at, by),
            (None, None, Some(receipt)) => receipt.click(at),
            (None, Some(by), None) => self.list.move_cursor(by),
            (None, None, None) => return self.list.click(at).then(|| self.act(Action::Open))?,
        }
        None
    }

    fn prompt(&mut self, mut prompt: Prompt, event: &Event, key: Option<KeyCode>) {
        match (key, &mut self.receipt) {
            (Some(KeyCode::Esc), receipt) => {
                return receipt
                    .iter_mut()
                    .for_each(|receipt| receipt.cancel_edit(&self.subject.session.context));
            }
            (Some(KeyCode::Enter), _) => match self.submit(&prompt) {
                Ok(()) => return,
                Err(error) => prompt.error = Some(error),
            },
            (_, receipt) => {
                if let (true, Purpose::WhatIf, Some(receipt)) =
                    (prompt.handle(event), prompt.purpose, receipt)
                {
                    prompt.error = receipt
                        .try_edit(prompt.text(), &self.subject.session.context)
                        .err();
                }
            }
        }
        self.overlay = Some(Overlay::Prompt(prompt));
    }

    fn submit(&mut self, prompt: &Prompt) -> Result<(), String> {
        match (prompt.purpose, &mut self.receipt) {
            (Purpose::Search, _) => {
                if !prompt.text().is_empty() {
                    self.search = prompt.text().to_owned();
                }
                self.find(Direction::Next);
            }
            (Purpose::WhatIf, Some(receipt)) => {
                receipt.keep_edit(prompt.text(), &self.subject.session.context)?
            }
            (Purpose::WhatIf, None) => {}
            (Purpose::Trust(input), _) => {
                self.subject
                    .add_typed(input, prompt.text())
                    .map_err(|error| format!("{error:#}"))?;
                self.rescan();
            }
        }
        Ok(())
    }

    fn copy(&mut self, key: char) -> Option<Effect> {
        let (text, words) = match clipboard::copy(self.receipt.as_ref()?, key, self.theme.charset())
        {
            Ok((text, words)) => (Some(text), words),
            Err(words) => (None, words),
        };
        self.say(words);
        text.map(Effect::Copy)
    }
}
