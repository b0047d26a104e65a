//! The decoded document, coloured and foldable.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::{RowState, text_width};
use crate::app::inspector::pane::{Gutter, Pane, inside, light};
use crate::app::inspector::receipt::outline::Outline;
use crate::app::inspector::receipt::{PaneId, ReceiptView};
use crate::app::present::grouped;
use crate::app::present::paragraph::{spread, width};
use crate::app::present::theme::{Symbol, Theme, Tone};
use crate::json::{self, Json};

/// The columns of the bottom border that the tabs leave for the position.
const ROOM_FOR_POSITION: usize = 12;

pub fn draw(view: &mut ReceiptView, theme: Theme, area: Rect, buffer: &mut Buffer) {
    let outline = &view.outlines[view.document];
    let height = usize::from(inside(area).height);
    view.panes.document.viewport.lay_out(outline, height);

    let room = text_width(area);
    let pane = Pane {
        title: theme.separated([
            theme.span(outline.document.name, Tone::Strong),
            outline.assurance.title(theme),
        ]),
        note: tabs(view, theme, room),
        position: position(view),
        is_focused: view.focus == PaneId::Document,
    };
    let numbers = view.panes.document.viewport.shown.iter();
    let lines = numbers.map(|&line| styled_line(view, theme, line, room));
    pane.draw(theme, area, buffer, lines);
}

fn position(view: &ReceiptView) -> Option<String> {
    let pane = &view.panes.document;
    if !pane.viewport.scrolls(view.outline()) {
        return None;
    }
    let line = if view.selector == PaneId::Document {
        pane.cursor
    } else {
        *pane.viewport.shown.last()?
    };
    Some(format!(
        "{}/{}",
        grouped(line + 1),
        grouped(view.outline().len())
    ))
}

/// The key that changes document, then the names of them all or, if they do not fit, a count.
pub fn tabs(view: &ReceiptView, theme: Theme, room: usize) -> Vec<Span<'static>> {
    let count = view.outlines.len();
    if count == 1 {
        return Vec::new();
    }
    let mut names = Vec::new();
    for (index, outline) in view.outlines.iter().enumerate() {
        let tone = if index == view.document {
            Tone::Strong
        } else {
            Tone::Dim
        };
        names.push(theme.span(outline.document.name, tone));
    }
    let names = theme.separated(names);
    let mut tabs = vec![theme.span("d ", Tone::Accent)];
    if width(&tabs) + width(&names) + ROOM_FOR_POSITION <= room {
        tabs.extend(names);
    } else {
        let words = format!("document {} of {count}", view.document + 1);
        tabs.push(theme.span(words, Tone::Dim));
    }
    tabs
}

fn styled_line(view: &ReceiptView, theme: Theme, line: usize, room: usize) -> Line<'static> {
    let outline = view.outline();
    let is_unsigned = outline.is_left_unsigned(line);
    let state = RowState {
        has_cursor: view.panes.document.cursor == line,
        is_lit: is_inside_lit_value(view, line),
    };
    let gutter = state.gutter(view, PaneId::Document);

    let writer = LineWriter {
        outline,
        theme,
        line,
        room,
    };
    let Some(mut spans) = writer.member() else {
        return Line::default();
    };
    if gutter == Gutter::Lit && starts_lit_value(view, line) {
        light(theme, &mut spans);
    }
    let ends_value = line == outline.last_line(line) || outline.is_folded(line);
    if ends_value && !outline.is_last_child(line) {
        spans.push(writer.span(",", Tone::Plain));
    }
    let indent = (2 * outline.depth(line)).min(room / 2);
    spans.insert(0, Span::raw(" ".repeat(indent)));

    let mut tag = Vec::new();
    if is_unsigned && line == outline.first_line(line) {
        tag.push(theme.span("unsigned", Tone::Unsigned));
    }
    gutter.line(theme, spread(theme, spans, tag, room))
}

fn is_inside_lit_value(view: &ReceiptView, line: usize) -> bool {
    let outline = view.outline();
    view.lit.cited.iter().any(|cited| {
        let Some(first) = cited.line else {
            return false;
        };
        // A check of all the signed bytes has not read the members that are outside them.
        let is_left_out = cited.is_whole && outline.is_left_unsigned(line);
        (first..=outline.last_line(first)).contains(&line) && !is_left_out
    })
}

fn starts_lit_value(view: &ReceiptView, line: usize) -> bool {
    view.lit
        .cited
        .iter()
        .any(|cited| cited.line == Some(line) && !cited.is_whole)
}

/// Writes the JSON of one line.
struct LineWriter<'a> {
    outline: &'a Outline,
    theme: Theme,
    line: usize,
    /// No more of a long name or value is written than can be shown.
    room: usize,
}

impl LineWriter<'_> {
    fn member(&self) -> Option<Vec<Span<'static>>> {
        let (name, _) = self.outline.member(self.line)?;
        let mut spans = Vec::new();
        if let Some(name) = name
            && self.line == self.outline.first_line(self.line)
        {
            spans.push(self.span(&literal(name, self.room), Tone::Name));
            spans.push(self.span(": ", Tone::Plain));
        }
        let value = self.outline.value(self.line)?;
        match &value {
            Json::String(text) => spans.push(self.span(&literal(text, self.room), Tone::Text)),
            Json::Number(_) => {
                let spelled = json::Style::as_written().write(&value);
                let digits: String = spelled.chars().take(self.room + 1).collect();
                spans.push(self.span(&digits, Tone::Literal));
            }
            Json::Null | Json::Bool(_) => spans.push(self.span(&value.preview(), Tone::Literal)),
            _ => spans.extend(self.brackets(&value)),
        }
        Some(spans)
    }

    fn brackets(&self, container: &Json) -> Vec<Span<'static>> {
        let brackets = if container.as_object().is_some() {
            "{}"
        } else {
            "[]"
        };
        let open = self.span(&brackets[..1], Tone::Plain);
        let close = self.span(&brackets[1..], Tone::Plain);
        let last = self.outline.last_line(self.line);
        if self.outline.first_line(self.line) == last {
            return vec![open, close];
        }
        if self.line == last {
            return vec![close];
        }
        if !self.outline.is_folded(self.line) {
            return vec![open];
        }
        // The hint is exact, and saves walking a large array for each frame.
        let (count, _) = container.children().size_hint();
        let hidden = format!(" {} {} ", self.theme.symbol(Symbol::Folded), grouped(count));
        vec![open, self.theme.span(hidden, Tone::Dim), close]
    }

    fn span(&self, text: &str, tone: Tone) -> Span<'static> {
        if self.outline.is_left_unsigned(self.line) {
            return self.theme.span(text, Tone::Unsigned);
        }
        self.theme.span(text, tone)
    }
}

/// The first `limit` characters of a string, as JSON.
pub fn literal(text: &str, limit: usize) -> String {
    let start: String = text.chars().take(limit).collect();
    json::Style::default().write(&Json::from(start.as_str()))
}
