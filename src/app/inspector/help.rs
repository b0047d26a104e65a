//! The page of keys and symbols.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Rect};
use ratatui::text::{Line, Span};

use super::keys::{Binding, Move, SECTIONS};
use super::pane::{Pane, inside};
use super::viewport::{Count, Viewport};
use crate::Outcome;
use crate::app::present::paragraph::{spread, wrap};
use crate::app::present::theme::{Symbol, Theme, Tone};

const COLUMN_WIDTH: usize = 38;

#[derive(Default)]
pub struct Help {
    viewport: Viewport,
    length: usize,
}

impl Help {
    pub fn scroll(&mut self, by: Move) {
        self.viewport.scroll(&Count(self.length), by);
    }

    pub fn draw(&mut self, theme: Theme, screen: Rect, buffer: &mut Buffer) {
        let columns = if usize::from(screen.width) >= 2 * COLUMN_WIDTH + 2 {
            2
        } else {
            1
        };
        let wide =
            screen.centered_horizontally(Constraint::Length((columns * COLUMN_WIDTH + 4) as u16));
        let lines = lines(theme, columns, inside(wide).width.into());
        let area = wide.centered_vertically(Constraint::Length(lines.len() as u16 + 2));
        self.length = lines.len();
        self.viewport
            .lay_out(&Count(lines.len()), inside(area).height.into());
        let pane = Pane {
            title: vec![theme.span("Keys", Tone::Strong)],
            note: vec![theme.span("Esc closes; ^ is Ctrl", Tone::Dim)],
            position: self.viewport.position(lines.len()),
            is_focused: true,
        };
        pane.draw(
            theme,
            area,
            buffer,
            lines.into_iter().skip(self.viewport.top),
        );
    }
}

fn lines(theme: Theme, columns: usize, room: usize) -> Vec<Line<'static>> {
    let mut lines = key_table(theme, columns, room);
    lines.push(Line::default());
    lines.extend(wrap(&outcome_legend(theme), room));
    lines.extend(wrap(&symbol_legend(theme), room));
    lines
}

/// The sections of keys, in columns side by side.
fn key_table(theme: Theme, columns: usize, room: usize) -> Vec<Line<'static>> {
    let columns: Vec<_> = SECTIONS
        .chunks(SECTIONS.len() / columns)
        .map(|sections| key_column(theme, sections))
        .collect();
    let height = columns.iter().map(Vec::len).max().unwrap_or(0);
    let mut lines = Vec::new();
    for row in 0..height {
        let mut spans = Vec::new();
        for column in &columns {
            let cell = column.get(row).cloned().unwrap_or_default();
            spans.extend(spread(theme, cell, Vec::new(), COLUMN_WIDTH.min(room)));
        }
        lines.push(Line::from(spans));
    }
    lines
}

fn key_column(theme: Theme, sections: &[(&str, &[Binding])]) -> Vec<Vec<Span<'static>>> {
    let mut rows = Vec::new();
    for &(title, bindings) in sections {
        rows.push(vec![theme.span(format!(" {title}"), Tone::Strong)]);
        for binding in bindings {
            rows.push(vec![
                theme.span(format!("  {:10}", binding.label()), Tone::Accent),
                theme.span(binding.help, Tone::Plain),
            ]);
        }
    }
    rows
}

fn outcome_legend(theme: Theme) -> Vec<Span<'static>> {
    let mut spans = Vec::new();
    for (outcome, meaning) in [
        (Outcome::Pass, "holds"),
        (Outcome::Warn, "holds, with a warning"),
        (Outcome::Fail, "fails"),
        (Outcome::Blocked, "could not run"),
        (Outcome::Skipped, "skipped"),
    ] {
        spans.extend(explained(theme, theme.outcome(outcome), meaning));
    }
    spans
}

fn symbol_legend(theme: Theme) -> Vec<Span<'static>> {
    let mut spans = Vec::new();
    for (symbol, tone, meaning) in [
        (Symbol::Cursor, Tone::Accent, "selected"),
        (Symbol::Lit, Tone::Doubt, "tied to the selection"),
        (Symbol::Changed, Tone::Hypothetical, "changed by a what-if"),
    ] {
        spans.extend(explained(theme, theme.symbol_span(symbol, tone), meaning));
    }
    spans
}

fn explained(theme: Theme, symbol: Span<'static>, meaning: &str) -> [Span<'static>; 3] {
    let meaning = theme.span(format!(" {meaning} "), Tone::Plain);
    [Span::raw(" "), symbol, meaning]
}
