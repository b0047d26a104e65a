//! Lines of styled text, for a terminal or a pipe.

use std::fmt::Write;

use ratatui::backend::IntoCrossterm;
use ratatui::style::Style;
use ratatui::text::Span;

use crate::app::present::paragraph::Paragraph;
use crate::app::present::theme::{Theme, Tone};

pub struct Page {
    pub theme: Theme,
    text: String,
}

impl Page {
    pub fn new(theme: Theme) -> Self {
        Self {
            theme,
            text: String::new(),
        }
    }

    pub fn line(&mut self, indent: usize, spans: impl IntoIterator<Item = Span<'static>>) {
        self.text.extend(std::iter::repeat_n(' ', indent));
        for span in spans {
            if self.theme.colour && span.style != Style::new() {
                // Writing to a String cannot fail.
                let _ = write!(
                    self.text,
                    "{}",
                    span.style.into_crossterm().apply(&span.content)
                );
            } else {
                self.text.push_str(&span.content);
            }
        }
        self.text.truncate(self.text.trim_end_matches(' ').len());
        self.text.push('\n');
    }

    pub fn words(&mut self, indent: usize, text: &str, tone: Tone) {
        self.line(indent, [self.theme.span(text, tone)]);
    }

    pub fn blank(&mut self) {
        self.text.push('\n');
    }

    /// Starts a section.
    pub fn heading(&mut self, text: &str) {
        self.blank();
        self.words(0, text, Tone::Strong);
    }

    pub fn paragraphs(&mut self, indent: usize, paragraphs: impl IntoIterator<Item = Paragraph>) {
        for paragraph in paragraphs {
            self.line(
                indent,
                [paragraph.lead(self.theme)]
                    .into_iter()
                    .chain(paragraph.spans),
            );
        }
    }

    /// A badge in colour, and the glyph and the word without.
    pub fn verdict(&self, look: crate::Outcome, word: &str) -> Span<'static> {
        let badge = self.theme.badge(look, word);
        if self.theme.colour {
            badge
        } else {
            Span::raw(badge.content.trim().to_owned())
        }
    }

    pub fn finish(self) -> String {
        self.text
    }
}
