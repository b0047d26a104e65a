//! The exact bytes, as wrapped text or as hex, coloured by class.

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::{RowState, document, text_width};
use crate::app::inspector::pane::{Gutter, Pane, inside};
use crate::app::inspector::receipt::wrapping::BytesLayout;
use crate::app::inspector::receipt::{PaneId, ReceiptView};
use crate::app::present::escape::is_printable_ascii;
use crate::app::present::grouped;
use crate::app::present::theme::{Symbol, Theme, Tone};

pub fn draw(view: &mut ReceiptView, theme: Theme, area: Rect, buffer: &mut Buffer) {
    view.set_bytes_layout(BytesLayout {
        width: text_width(area).max(1),
        charset: theme.charset(),
        ..view.bytes_layout
    });
    // The viewport is taken out for a moment, since the wrapping borrows the whole view.
    let mut viewport = std::mem::take(&mut view.panes.bytes.viewport);
    viewport.lay_out(&view.wrapping(), inside(area).height.into());
    view.panes.bytes.viewport = viewport;

    let pane = Pane {
        title: title(view, theme),
        note: note(view, theme),
        position: position(view),
        is_focused: view.focus == PaneId::Bytes,
    };
    let rows = view.panes.bytes.viewport.shown.iter();
    let lines = rows.map(|&row| line(view, theme, view.wrapping().range(row)));
    pane.draw(theme, area, buffer, lines);
}

fn title(view: &ReceiptView, theme: Theme) -> Vec<Span<'static>> {
    let outline = view.outline();
    let mut title = vec![theme.span(outline.document.bytes_name, Tone::Strong)];
    if outline.assurance.is_doubtful() {
        title.push(outline.assurance.title(theme));
    }
    theme.separated(title)
}

fn note(view: &ReceiptView, theme: Theme) -> Vec<Span<'static>> {
    // With no document pane, the tabs have nowhere else to go.
    if !view.has_lines() && view.outlines.len() > 1 {
        return document::tabs(view, theme, view.bytes_layout.width);
    }
    let size = format!("{} B", grouped(view.outline().document.bytes.len()));
    let form = if view.bytes_layout.is_hex {
        "hex"
    } else {
        "text"
    };
    theme.separated([theme.span(size, Tone::Dim), theme.span(form, Tone::Dim)])
}

fn position(view: &ReceiptView) -> Option<String> {
    let viewport = &view.panes.bytes.viewport;
    let wrapping = view.wrapping();
    if !viewport.scrolls(&wrapping) {
        return None;
    }
    let end = viewport
        .shown
        .last()
        .map_or(0, |&row| wrapping.range(row).end);
    Some(format!("{}%", end * 100 / wrapping.bytes.len().max(1)))
}

fn line(view: &ReceiptView, theme: Theme, row: Range<usize>) -> Line<'static> {
    let mut state = RowState {
        has_cursor: row.contains(&view.panes.bytes.cursor),
        is_lit: false,
    };
    let mut painter = Painter {
        view,
        theme,
        highlighted: Vec::new(),
        tone: Tone::Plain,
        tone_end: 0,
    };
    for cited in &view.lit.cited {
        if let Some(bytes) = &cited.bytes
            && overlap(bytes, &row)
        {
            state.is_lit = true;
            if !cited.is_whole {
                painter.highlighted.push(bytes.clone());
            }
        }
    }
    let spans = if view.bytes_layout.is_hex {
        painter.hex(row)
    } else {
        painter.text(row)
    };
    let mut gutter = state.gutter(view, PaneId::Bytes);
    // The cursor is one byte, so its whole row is not highlighted as in the other panes.
    if let Gutter::Cursor { is_focused } = &mut gutter {
        *is_focused = false;
    }
    gutter.line(theme, spans)
}

/// Styles the bytes of one row, from left to right.
struct Painter<'a> {
    view: &'a ReceiptView,
    theme: Theme,
    highlighted: Vec<Range<usize>>,
    /// The tone of the bytes up to `tone_end`, kept since each look-up is a search.
    tone: Tone,
    tone_end: usize,
}

impl Painter<'_> {
    fn text(&mut self, row: Range<usize>) -> Vec<Span<'static>> {
        let wrapping = self.view.wrapping();
        let mut spans = Vec::new();
        let mut at = row.start;
        while at < row.end {
            let glyph = wrapping.glyph(at);
            let tone = if glyph.is_escape {
                Tone::Apart
            } else {
                self.tone_at(at)
            };
            let style = self.style(&glyph.bytes, tone);
            if wrapping.bytes[at] == b'\n' {
                push(&mut spans, self.theme.symbol(Symbol::LineBreak), style);
            } else {
                push(&mut spans, &glyph.text, style);
            }
            at = glyph.bytes.end;
        }
        spans
    }

    /// The offset, the bytes in hex, and the same bytes as characters.
    fn hex(&mut self, row: Range<usize>) -> Vec<Span<'static>> {
        let wrapping = self.view.wrapping();
        let offset = format!("{:01$x}", row.start, wrapping.offset_digits());
        let mut spans = vec![self.theme.span(offset, Tone::Dim)];
        let missing = wrapping.bytes_per_hex_row() - row.len();
        let mut characters = vec![Span::raw(" ".repeat(3 * missing + 2))];
        let mut previous = None;
        for at in row {
            let byte = wrapping.bytes[at];
            let (character, tone) = if is_printable_ascii(byte) {
                (char::from(byte), self.tone_at(at))
            } else {
                ('.', Tone::Apart)
            };
            let style = self.style(&(at..at + 1), tone);
            // A highlight runs on through the space between two bytes.
            let gap = if previous == Some(style) {
                style
            } else {
                Style::new()
            };
            push(&mut spans, " ", gap);
            push(&mut spans, &format!("{byte:02x}"), style);
            push(&mut characters, &character.to_string(), style);
            previous = Some(style);
        }
        spans.extend(characters);
        spans
    }

    fn tone_at(&mut self, at: usize) -> Tone {
        if at >= self.tone_end {
            let (tone, end) = self.view.outline().tone_at(at);
            self.tone = tone;
            self.tone_end = end;
        }
        self.tone
    }

    fn style(&self, bytes: &Range<usize>, tone: Tone) -> Style {
        if self.view.selector == PaneId::Bytes && bytes.contains(&self.view.panes.bytes.cursor) {
            return self.theme.style(Tone::Cursor);
        }
        let style = self.theme.style(tone);
        if self.highlighted.iter().any(|lit| overlap(lit, bytes)) {
            return style.patch(self.theme.style(Tone::Lit));
        }
        style
    }
}

fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}

/// Adds text, to the last span if that has the same style.
fn push(spans: &mut Vec<Span<'static>>, text: &str, style: Style) {
    match spans.last_mut() {
        Some(last) if last.style == style => last.content.to_mut().push_str(text),
        _ => spans.push(Span::styled(text.to_owned(), style)),
    }
}
