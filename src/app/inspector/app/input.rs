//! Routes keys, pastes and clicks to whatever has them.

use crossterm::event::{
    Event, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::layout::Position;

use super::{App, Effect, Overlay};
use crate::app::inspector::clipboard;
use crate::app::inspector::keys::{self, Action, Move};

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
        self.work.flash = None;
        let action = key.and_then(keys::action);
        let has_control = key.is_some_and(|key| key.modifiers.contains(KeyModifiers::CONTROL));
        if has_control && matches!(action, Some(Action::Quit | Action::Suspend)) {
            return self.act(action?);
        }
        let character = key.and_then(|key| key.code.as_char());
        match (self.overlay.take(), action, event) {
            (Some(Overlay::Prompt(prompt)), ..) => {
                self.type_in(prompt, event, key.map(|key| key.code))
            }
            (_, _, Event::Paste(text)) => self.paste(text),
            (None, Some(action), _) => return self.act(action),
            (Some(Overlay::Copy), ..) => return self.copy(character?),
            (Some(Overlay::Mark(_)), ..) => self.choose_mark(character),
            (Some(Overlay::Help(mut help)), Some(Action::Move(by)), _) => {
                help.scroll(by);
                self.overlay = Some(Overlay::Help(help));
            }
            _ => {}
        }
        None
    }

    fn mouse(&mut self, mouse: MouseEvent) -> Option<Effect> {
        let at = Position::new(mouse.column, mouse.row);
        let wheel = match mouse.kind {
            MouseEventKind::ScrollDown => Some(Move::Rows(WHEEL_ROWS)),
            MouseEventKind::ScrollUp => Some(Move::Rows(-WHEEL_ROWS)),
            MouseEventKind::Down(MouseButton::Left) => None,
            _ => return None,
        };
        self.work.flash = None;
        match (&mut self.overlay, wheel, self.work.receipt()) {
            (Some(Overlay::Prompt(_)), ..) => {}
            (Some(Overlay::Help(help)), Some(by), _) => help.scroll(by),
            (Some(_), ..) => self.overlay = None,
            (None, Some(by), Some(receipt)) => receipt.scroll(at, by),
            (None, None, Some(receipt)) => receipt.click(at),
            (None, Some(by), None) => return self.act(Action::Move(by)),
            (None, None, None) => {
                return self
                    .work
                    .views
                    .click(at)
                    .and_then(|action| self.act(action));
            }
        }
        None
    }

    fn copy(&mut self, key: char) -> Option<Effect> {
        let (text, words) = match clipboard::copy(self.work.receipt()?, key, self.theme.charset()) {
            Ok((text, words)) => (Some(text), words),
            Err(words) => (None, words),
        };
        self.say(words);
        text.map(Effect::Copy)
    }
}
