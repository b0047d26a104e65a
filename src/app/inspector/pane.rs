//! The frame and the gutter that every pane shares.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Clear, Widget};

use crate::app::present::paragraph::{cut, width};
use crate::app::present::theme::{Symbol, Theme, Tone};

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
        let room = usize::from(inside(area).width);
        let mut title = self.title;
        let mut border = Tone::Dim;
        if self.is_focused {
            let cursor = format!("{} ", theme.symbol(Symbol::Cursor));
            title.insert(0, theme.span(cursor, Tone::Accent));
            border = Tone::Accent;
        }
        let position = match self.position {
            Some(position) => vec![theme.span(position, Tone::Dim)],
            None => Vec::new(),
        };
        let room_for_note = room.saturating_sub(width(&position) + 3);

        Clear.render(area, buffer);
        Block::bordered()
            .border_set(theme.borders())
            .border_style(theme.style(border))
            // A title would otherwise take on the look of the border.
            .title_style(Style::new().not_dim().not_bold().fg(Color::Reset))
            .title_top(padded(theme, title, room))
            .title_bottom(padded(theme, self.note, room_for_note))
            .title_bottom(padded(theme, position, room).right_aligned())
            .render(area, buffer);
        draw_lines(inside(area), buffer, lines);
    }
}

/// Text for a border, with a space at each end.
fn padded(theme: Theme, spans: Vec<Span<'static>>, room: usize) -> Line<'static> {
    let mut spans = cut(theme, spans, room.saturating_sub(2));
    if !spans.is_empty() {
        spans.insert(0, Span::raw(" "));
        spans.push(Span::raw(" "));
    }
    Line::from(spans)
}

pub fn draw_lines(area: Rect, buffer: &mut Buffer, lines: impl IntoIterator<Item = Line<'static>>) {
    for (row, line) in area.rows().zip(lines) {
        line.render(row, buffer);
    }
}

/// The first column of a row. It shows the selection with a symbol, so that no colour is needed.
#[derive(Clone, Copy, PartialEq)]
pub enum Gutter {
    None,
    /// The selection points here from another pane.
    Lit,
    /// The selection is here, and the whole row is highlighted if the pane has the focus.
    Cursor {
        is_focused: bool,
    },
}

impl Gutter {
    /// A row with this gutter before it.
    pub fn line(self, theme: Theme, mut spans: Vec<Span<'static>>) -> Line<'static> {
        if self == (Self::Cursor { is_focused: true }) {
            for span in &mut spans {
                span.style = theme.style(Tone::Cursor);
            }
        }
        let symbol = match self {
            Self::None => Span::raw(" "),
            Self::Lit => theme.symbol_span(Symbol::Lit, Tone::Doubt),
            Self::Cursor { .. } => theme.symbol_span(Symbol::Cursor, Tone::Accent),
        };
        spans.insert(0, symbol);
        Line::from(spans)
    }
}

/// Gives the spans the look of what the selection points to.
pub fn light(theme: Theme, spans: &mut [Span]) {
    for span in spans {
        span.style = span.style.patch(theme.style(Tone::Lit));
    }
}
