//! The frame and the gutter that every pane shares.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Widget};

use crate::app::present::paragraph::{cut, width};
use crate::app::present::theme::{Mark, Theme, Tone};

#[derive(Default)]
pub struct Pane {
    pub title: Vec<Span<'static>>,
    /// What the bottom border says on the left.
    pub note: Vec<Span<'static>>,
    /// Such as `13/20`, in a pane that scrolls.
    pub position: Option<String>,
    pub is_focused: bool,
}

/// The area inside a pane's border.
pub fn inside(area: Rect) -> Rect {
    area.inner(Margin::new(1, 1))
}

impl Pane {
    pub fn draw(
        self,
        theme: Theme,
        area: Rect,
        buffer: &mut Buffer,
        lines: impl IntoIterator<Item = Line<'static>>,
    ) {
        let padded = |spans: Vec<Span<'static>>, room: usize| match cut(
            theme,
            spans,
            room.saturating_sub(2),
        ) {
            spans if spans.is_empty() => Line::default(),
            spans => Line::from([vec![Span::raw(" ")], spans, vec![Span::raw(" ")]].concat()),
        };
        let room = usize::from(inside(area).width);
        let position: Vec<_> = self
            .position
            .map(|position| theme.span(position, Tone::Dim))
            .into_iter()
            .collect();
        let note = padded(self.note, room.saturating_sub(width(&position) + 3));
        let title = self
            .is_focused
            .then(|| theme.span(format!("{} ", theme.mark(Mark::Cursor)), Tone::Accent))
            .into_iter()
            .chain(self.title);
        ratatui::widgets::Clear.render(area, buffer);
        Block::bordered()
            .border_set(theme.borders())
            .border_style(theme.style(if self.is_focused {
                Tone::Accent
            } else {
                Tone::Dim
            }))
            .title_style(
                theme
                    .style(Tone::Plain)
                    .not_dim()
                    .not_bold()
                    .fg(ratatui::style::Color::Reset),
            )
            .title_top(padded(title.collect(), room))
            .title_bottom(note)
            .title_bottom(padded(position, room).right_aligned())
            .render(area, buffer);
        draw_lines(inside(area), buffer, lines);
    }
}

pub fn draw_lines(area: Rect, buffer: &mut Buffer, lines: impl IntoIterator<Item = Line<'static>>) {
    area.rows()
        .zip(lines)
        .for_each(|(row, line)| line.render(row, buffer));
}

/// How a row stands to the selection. Each has a glyph of its own, so that none depends on colour.
#[derive(Clone, Copy, PartialEq)]
pub enum Gutter {
    None,
    /// The selection points here from another pane.
    Lit,
    /// The selection is here, and the keys go to this pane or not.
    Cursor {
        is_focused: bool,
    },
}

impl Gutter {
    /// A row with this gutter before it.
    pub fn line(self, theme: Theme, mut spans: Vec<Span<'static>>) -> Line<'static> {
        if self == (Self::Cursor { is_focused: true }) {
            spans
                .iter_mut()
                .for_each(|span| span.style = theme.style(Tone::Cursor));
        }
        let mark = match self {
            Self::None => Span::raw(" "),
            Self::Lit => theme.marked(Mark::Lit, Tone::Doubt),
            Self::Cursor { .. } => theme.marked(Mark::Cursor, Tone::Accent),
        };
        spans.insert(0, mark);
        Line::from(spans)
    }
}

/// Gives the spans the look of what the selection points to.
pub fn light(theme: Theme, spans: &mut [Span]) {
    spans
        .iter_mut()
        .for_each(|span| span.style = span.style.patch(theme.style(Tone::Lit)));
}
