//! A line of text that the user types.

use crossterm::event::Event;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use tui_input::backend::crossterm::{EventHandler, to_input_request};
use tui_input::{Input as Field, InputRequest};

use super::pane::draw_lines;
use super::subject::Typed;
use crate::app::present::paragraph::{cut, cut_start, width};
use crate::app::present::theme::{Theme, Tone};

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Search,
    WhatIf,
    Trust(Typed),
    Filter,
    /// The note that goes with a mark.
    Note,
    CaseFile,
    ReportFile,
}

pub struct Prompt {
    pub purpose: Purpose,
    label: String,
    field: Field,
    /// Whether the text is still as it was offered, so that typing replaces all of it.
    is_offered: bool,
    pub error: Option<String>,
    /// What could stand in place of the last word, and which of those Tab has put there.
    completions: Vec<Suggestions>,
    completed: Option<usize>,
}

/// One way to go on with what has been typed.
pub struct Suggestions {
    /// A word for the list under the prompt.
    pub label: String,
    /// The whole text, once it is chosen.
    pub text: String,
}

impl Prompt {
    pub fn new(purpose: Purpose, label: &str, text: String) -> Self {
        // In a quoted string, the cursor starts before the closing quote.
        let cursor = text.chars().count() - usize::from(text.ends_with('"'));
        Self {
            purpose,
            label: label.to_owned(),
            is_offered: !text.is_empty(),
            field: Field::new(text).with_cursor(cursor),
            error: None,
            completions: Vec::new(),
            completed: None,
        }
    }

    /// A prompt whose text is to be added to, not replaced.
    pub fn continuing(purpose: Purpose, label: &str, text: String) -> Self {
        Self {
            is_offered: false,
            field: Field::new(text),
            ..Self::new(purpose, label, String::new())
        }
    }

    pub fn offer(&mut self, completions: Vec<Suggestions>) {
        self.completions = completions;
        self.completed = None;
    }

    /// Takes the next completion, and returns whether it was the only one.
    pub fn complete(&mut self) -> bool {
        let next = self
            .completed
            .map_or(0, |last| (last + 1) % self.completions.len());
        if let Some(completion) = self.completions.get(next) {
            self.field = Field::new(completion.text.clone());
            self.completed = Some(next);
            self.error = None;
        }
        self.completions.len() == 1
    }

    pub fn text(&self) -> &str {
        self.field.value()
    }

    /// Returns whether the text changed.
    pub fn handle(&mut self, event: &Event) -> bool {
        if self.is_offered && inserts_text(event) {
            self.field.reset();
        }
        self.is_offered = false;
        let changed = if let Event::Paste(pasted) = event {
            self.paste(pasted);
            true
        } else {
            self.field
                .handle_event(event)
                .is_some_and(|change| change.value)
        };
        if changed {
            self.error = None;
        }
        changed
    }

    fn paste(&mut self, pasted: &str) {
        let pasted = pasted.trim().replace(['\r', '\n'], " ");
        let cursor = self.field.cursor() + pasted.chars().count();
        let (before, after) = self.split_at_cursor();
        self.field = Field::new(format!("{before}{pasted}{after}")).with_cursor(cursor);
    }

    fn split_at_cursor(&self) -> (&str, &str) {
        let text = self.text();
        match text.char_indices().nth(self.field.cursor()) {
            Some((at, _)) => text.split_at(at),
            None => (text, ""),
        }
    }

    pub fn draw(&self, theme: Theme, area: Rect, frame: &mut Frame) {
        let room = usize::from(area.width);
        let label = theme.span(format!(" {}", self.label), Tone::Accent);
        let mut spans = cut(theme, vec![label], room * 3 / 5);
        spans.push(Span::raw(" "));

        // Long text loses its start and its end, so that the cursor stays in sight.
        let (before, after) = self.split_at_cursor();
        let tone = if self.is_offered {
            Tone::Cursor
        } else {
            Tone::Plain
        };
        let reserved = width(&spans) + 1 + usize::from(!after.is_empty());
        let before = vec![theme.span(before, tone)];
        spans.extend(cut_start(theme, before, room.saturating_sub(reserved)));
        let cursor = width(&spans);
        let after = vec![theme.span(after, tone)];
        spans.extend(cut(theme, after, room.saturating_sub(cursor)));

        let below = match &self.error {
            Some(error) => vec![theme.span(format!(" {error}"), Tone::Bad)],
            None if !self.completions.is_empty() => self.completion_list(theme),
            None => vec![theme.span(format!(" {}", self.guide()), Tone::Dim)],
        };
        let lines = [Line::from(spans), Line::from(cut(theme, below, room))];
        draw_lines(area, frame.buffer_mut(), lines);
        frame.set_cursor_position((area.x + cursor as u16, area.y));
    }

    fn completion_list(&self, theme: Theme) -> Vec<Span<'static>> {
        let mut spans = vec![theme.span(" Tab", Tone::Accent)];
        // The list starts near the chosen one, so that it stays in sight.
        let first = self.completed.unwrap_or(0).saturating_sub(1);
        for (index, completion) in self.completions.iter().enumerate().skip(first) {
            let tone = if Some(index) == self.completed {
                Tone::Cursor
            } else {
                Tone::Dim
            };
            spans.push(Span::raw(" "));
            spans.push(theme.span(&completion.label, tone));
        }
        spans
    }

    fn guide(&self) -> &'static str {
        match self.purpose {
            Purpose::Search => "Enter finds the next match; Esc cancels.",
            Purpose::Filter => {
                "Every term must hold; a bare word is looked for everywhere. Enter applies it."
            }
            Purpose::Note => "Enter saves the mark, with or without a note; Esc cancels.",
            Purpose::CaseFile => {
                "Marks are kept in this file, and counterfoil --case FILE resumes from it."
            }
            Purpose::ReportFile => {
                "A name that ends in .csv gets the table; any other gets the page."
            }
            Purpose::WhatIf if self.is_offered => {
                "Type a new value, or use the arrows to change this one. No file is written."
            }
            Purpose::WhatIf => "Enter keeps it and diagnoses; Esc cancels. No file is written.",
            Purpose::Trust(Typed::Key) => {
                "Hex, base64, PEM or a file; agent:NAME=KEY for one signer. Enter trusts it."
            }
            Purpose::Trust(Typed::Release) => {
                "Its SHA-256, or the path of its manifest. Enter expects it."
            }
        }
    }
}

fn inserts_text(event: &Event) -> bool {
    matches!(event, Event::Paste(_))
        || matches!(to_input_request(event), Some(InputRequest::InsertChar(_)))
}
