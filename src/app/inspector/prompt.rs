//! A line of text that the user types.

use crossterm::event::Event;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::Line;
use tui_input::backend::crossterm::EventHandler;
use tui_input::{Input as Field, InputRequest};

use super::pane::draw_lines;
use crate::Input;
use crate::app::present::paragraph::{cut, cut_start, width};
use crate::app::present::theme::{Theme, Tone};

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Search,
    WhatIf,
    Trust(Input),
}

pub struct Prompt {
    pub purpose: Purpose,
    label: String,
    field: Field,
    /// Whether the text is still as it was offered, so that typing replaces all of it.
    is_offered: bool,
    pub error: Option<String>,
}

impl Prompt {
    pub fn new(purpose: Purpose, label: &str, text: String) -> Self {
        let cursor = text.chars().count() - usize::from(text.ends_with('"'));
        Self {
            purpose,
            label: label.to_owned(),
            is_offered: !text.is_empty(),
            field: Field::new(text).with_cursor(cursor),
            error: None,
        }
    }

    pub fn text(&self) -> &str {
        self.field.value()
    }

    /// Returns whether the text changed.
    pub fn handle(&mut self, event: &Event) -> bool {
        let inserts = matches!(event, Event::Paste(_))
            || matches!(
                tui_input::backend::crossterm::to_input_request(event),
                Some(InputRequest::InsertChar(_))
            );
        if std::mem::take(&mut self.is_offered) && inserts {
            self.field.reset();
        }
        let changed = match event {
            Event::Paste(pasted) => {
                let (pasted, cursor) = (
                    pasted.trim().replace(['\r', '\n'], " "),
                    self.field.cursor(),
                );
                let mut text = self.field.value_and_reset();
                text.insert_str(
                    text.char_indices()
                        .nth(cursor)
                        .map_or(text.len(), |(at, _)| at),
                    &pasted,
                );
                self.field = Field::new(text).with_cursor(cursor + pasted.chars().count());
                true
            }
            _ => self
                .field
                .handle_event(event)
                .is_some_and(|change| change.value),
        };
        self.error.take_if(|_| changed);
        changed
    }

    pub fn draw(&self, theme: Theme, area: Rect, frame: &mut Frame) {
        let guide = match self.purpose {
            Purpose::Search => "Enter finds the next match; Esc cancels.",
            Purpose::WhatIf if self.is_offered => {
                "Type a new value, or use the arrows to change this one. No file is written."
            }
            Purpose::WhatIf => "Enter keeps it and diagnoses; Esc cancels. No file is written.",
            Purpose::Trust(Input::Key) => {
                "Hex, base64, PEM or a file; agent:NAME=KEY for one signer. Enter trusts it."
            }
            Purpose::Trust(Input::Release) => {
                "Its SHA-256, or the path of its manifest. Enter expects it."
            }
        };
        let room = usize::from(area.width);
        let guide = self
            .error
            .as_ref()
            .map_or(theme.span(format!(" {guide}"), Tone::Dim), |error| {
                theme.span(format!(" {error}"), Tone::Bad)
            });
        let mut spans = cut(
            theme,
            vec![theme.span(format!(" {}", self.label), Tone::Accent)],
            room * 3 / 5,
        );
        spans.push(" ".into());
        let room_for_text = room.saturating_sub(width(&spans) + 1);
        let split = self
            .text()
            .char_indices()
            .nth(self.field.cursor())
            .map_or(self.text().len(), |(at, _)| at);
        let (before, after) = self.text().split_at(split);
        let tone = if self.is_offered {
            Tone::Cursor
        } else {
            Tone::Plain
        };
        spans.extend(cut_start(
            theme,
            vec![theme.span(before, tone)],
            room_for_text.saturating_sub(usize::from(!after.is_empty())),
        ));
        let cursor = width(&spans);
        spans.extend(cut(
            theme,
            vec![theme.span(after, tone)],
            room.saturating_sub(cursor),
        ));
        draw_lines(
            area,
            frame.buffer_mut(),
            [Line::from(spans), Line::from(cut(theme, vec![guide], room))],
        );
        frame.set_cursor_position((area.x + cursor as u16, area.y));
    }
}
