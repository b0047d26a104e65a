//! The page of keys and marks.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Rect};
use ratatui::text::{Line, Span};

use super::keys::{Move, SECTIONS};
use super::pane::{Pane, inside};
use super::viewport::{Count, Viewport};
use crate::Outcome;
use crate::app::present::paragraph::{spread, wrap};
use crate::app::present::theme::{Mark, Theme, Tone};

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
        let shown = self
            .viewport
            .lay_out(&Count(lines.len()), inside(area).height.into())
            .to_vec();
        let position = self
            .viewport
            .scrolls(&Count(lines.len()))
            .then(|| format!("{}/{}", self.viewport.top + shown.len(), lines.len()));
        let (title, note) = (
            vec![theme.span("Keys", Tone::Strong)],
            vec![theme.span("Esc closes; ^ is Ctrl", Tone::Dim)],
        );
        Pane {
            title,
            note,
            position,
            is_focused: true,
        }
        .draw(
            theme,
            area,
            buffer,
            shown.into_iter().map(|row| lines[row].clone()),
        );
    }
}

fn lines(theme: Theme, columns: usize, room: usize) -> Vec<Line<'static>> {
    let column = |sections: &[(&str, &[super::keys::Binding])]| {
        let mut rows: Vec<Vec<Span>> = Vec::new();
        for (title, bindings) in sections {
            rows.push(vec![theme.span(format!(" {title}"), Tone::Strong)]);
            let row = |binding: &super::keys::Binding| {
                vec![
                    theme.span(format!("  {:10}", binding.label()), Tone::Accent),
                    theme.span(binding.help, Tone::Plain),
                ]
            };
            rows.extend(bindings.iter().map(row));
        }
        rows
    };
    let columns: Vec<_> = SECTIONS
        .chunks(SECTIONS.len() / columns)
        .map(column)
        .collect();
    let cell = |column: &Vec<Vec<Span<'static>>>, row: usize| {
        spread(
            theme,
            column.get(row).cloned().unwrap_or_default(),
            Vec::new(),
            COLUMN_WIDTH.min(room),
        )
    };
    let height = columns.iter().map(Vec::len).max().unwrap_or(0);
    let mut lines: Vec<_> = (0..height)
        .map(|row| {
            Line::from(
                columns
                    .iter()
                    .flat_map(|column| cell(column, row))
                    .collect::<Vec<_>>(),
            )
        })
        .collect();

    let outcomes = [
        (Outcome::Pass, "holds"),
        (Outcome::Warn, "holds, with a warning"),
        (Outcome::Fail, "fails"),
        (Outcome::Blocked, "could not run"),
        (Outcome::Skipped, "skipped"),
    ];
    let marks = [
        (Mark::Cursor, Tone::Accent, "selected"),
        (Mark::Lit, Tone::Doubt, "tied to the selection"),
        (Mark::Changed, Tone::Hypothetical, "changed by a what-if"),
    ];
    let legends = [
        outcomes
            .map(|(outcome, words)| (theme.outcome(outcome), words))
            .to_vec(),
        marks
            .map(|(mark, tone, words)| (theme.marked(mark, tone), words))
            .to_vec(),
    ];
    lines.push(Line::default());
    for legend in legends {
        let spans: Vec<_> = legend
            .into_iter()
            .flat_map(|(glyph, words)| {
                [
                    Span::raw(" "),
                    glyph,
                    theme.span(format!(" {words} "), Tone::Plain),
                ]
            })
            .collect();
        lines.extend(wrap(&spans, room));
    }
    lines
}
