//! The pane under a table, which says more about the selected row.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::{Line, Span};

use super::cells;
use crate::app::case::Review;
use crate::app::inspector::examination::Examination;
use crate::app::inspector::pane::{Pane, draw_lines, inside};
use crate::app::present::paragraph::Paragraph;
use crate::app::present::theme::{Symbol, Theme, Tone, finding_look, status_look, status_word};
use crate::{Finding, Status};

/// More than any pane shows.
const MAX_CHARS: usize = 4000;

pub struct Details {
    theme: Theme,
    title: Vec<Span<'static>>,
    paragraphs: Vec<Paragraph>,
}

impl Details {
    pub fn new<'a>(theme: Theme, title: impl IntoIterator<Item = &'a str>) -> Self {
        let tone = |index| {
            if index == 0 {
                Tone::Strong
            } else {
                Tone::Plain
            }
        };
        let parts = title
            .into_iter()
            .enumerate()
            .flat_map(|(index, part)| cells::text(theme, part, tone(index)));
        Self {
            theme,
            title: theme.separated(parts),
            paragraphs: Vec::new(),
        }
    }

    pub fn of_entry(set: &Examination, theme: Theme, number: u32) -> Self {
        let row = set.audit.row(number);
        let status = row.traits.summary.status;
        let mut details = Self::new(theme, []);
        details.title = theme.separated([
            theme.span(status_word(status), Tone::of(status_look(status))),
            theme.span(row.traits.format_name(), Tone::Plain),
            theme.span(cells::short_place(&set.place(number)), Tone::Plain),
        ]);
        if let Some(cause) = set
            .audit
            .cause_of(number)
            .filter(|cause| !cause.diagnosis.is_empty())
        {
            details.say(
                "",
                &format!("{}. {}", cause.title, row.problem.unwrap_or_default()),
            );
        } else if let Some(problem) = row.problem {
            details.say("", problem);
        }
        for finding in set.audit.findings_of(number) {
            details.add_finding(finding);
        }
        details.add_mark(set.reviews.of_row(&set.audit, number));
        if status == Status::Verified {
            details.say("proves", row.traits.summary.proves());
        }
        details.add_about(cells::about_entry(set, theme, row));
        details.say("in", &set.place(number));
        if !row.traits.summary.is_authentic {
            details.say("", "No signature vouches for a value in (brackets).");
        }
        details
    }

    pub fn say(&mut self, label: &'static str, text: &str) {
        let text: String = text.chars().take(MAX_CHARS).collect();
        if !text.is_empty() {
            self.paragraphs
                .push(Paragraph::new(label, self.theme.span(text, Tone::Plain)));
        }
    }

    pub fn add_about(&mut self, spans: Vec<Span<'static>>) {
        if !spans.is_empty() {
            self.paragraphs.push(Paragraph {
                label: "about",
                spans,
            });
        }
    }

    pub fn add_finding(&mut self, finding: &Finding) {
        let meaning = self
            .theme
            .span(format!(" {}", finding.kind.meaning), Tone::Plain);
        self.paragraphs.push(Paragraph {
            label: "",
            spans: vec![self.theme.outcome(finding_look(finding.kind)), meaning],
        });
    }

    pub fn add_mark(&mut self, review: Option<&Review>) {
        if let Some(review) = review {
            self.say_first(&cells::mark_words(review));
        }
    }

    pub fn say_first(&mut self, text: &str) {
        self.paragraphs
            .insert(0, Paragraph::new("", self.theme.span(text, Tone::Accent)));
    }

    pub fn draw(self, area: Rect, buffer: &mut Buffer) {
        let theme = self.theme;
        let width = usize::from(inside(area).width).saturating_sub(2);
        let mut lines = Vec::new();
        for paragraph in &self.paragraphs {
            lines.extend(paragraph.wrapped(theme, width));
        }
        for line in &mut lines {
            line.spans.insert(0, Span::raw(" "));
        }
        // Two rows hold more without a border.
        if area.height == 2 {
            lines.insert(0, Line::from([vec![Span::raw(" ")], self.title].concat()));
            return draw_lines(area, buffer, lines);
        }
        let is_cut = lines.len() > usize::from(inside(area).height);
        let position = is_cut.then(|| theme.symbol(Symbol::Cut).to_owned());
        Pane {
            title: self.title,
            position,
            ..Pane::default()
        }
        .draw(theme, area, buffer, lines);
    }
}

/// The areas of a table and its details, which get about this height at 80 by 24.
pub fn split(area: Rect, usual: u16) -> [Rect; 2] {
    let height = match area.height {
        ..12 => 0,
        12..26 => usual,
        height => (height / 4).clamp(usual, 11),
    };
    Layout::vertical([Constraint::Fill(1), Constraint::Length(height)]).areas(area)
}
