//! The decoded document, coloured and foldable.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::app::inspector::pane::{self, Gutter, inside, light};
use crate::app::inspector::receipt::{Pane, Receipt};
use crate::app::present::grouped;
use crate::app::present::paragraph::{spread, width};
use crate::app::present::theme::{Symbol, Theme, Tone};
use crate::json::{Json, Style};

/// A string as JSON, of which no more than `limit` characters are needed.
pub fn literal(text: &str, limit: usize) -> String {
    Style::default().write(&Json::String(text.chars().take(limit).collect()))
}

impl Receipt {
    pub(super) fn draw_document(&mut self, theme: Theme, area: Rect, buffer: &mut Buffer) {
        let room = usize::from(inside(area).width).saturating_sub(1);
        self.views[Pane::Document as usize]
            .viewport
            .lay_out(&self.outlines[self.document], inside(area).height.into());
        let (view, outline) = (self.view(Pane::Document), self.outline());
        let lines = view
            .viewport
            .shown
            .iter()
            .map(|&line| self.document_line(theme, line, room));
        let at = if self.selector == Pane::Document {
            Some(&view.cursor)
        } else {
            view.viewport.shown.last()
        };
        let position = at
            .filter(|_| view.viewport.scrolls(outline))
            .map(|at| format!("{}/{}", grouped(at + 1), grouped(outline.len())));
        let title = theme.separated([
            theme.span(outline.document.name, Tone::Strong),
            outline.standing.title(theme),
        ]);
        let pane = pane::Pane {
            title,
            note: self.document_tabs(theme, room),
            position,
            is_focused: self.focus == Pane::Document,
        };
        pane.draw(theme, area, buffer, lines);
    }

    /// The names of all documents, where there is room for them.
    pub(super) fn document_tabs(&self, theme: Theme, room: usize) -> Vec<Span<'static>> {
        let tone = |index| {
            if index == self.document {
                Tone::Strong
            } else {
                Tone::Dim
            }
        };
        let names = self
            .outlines
            .iter()
            .enumerate()
            .map(|(index, outline)| theme.span(outline.document.name, tone(index)));
        let tabs = [vec![theme.span("d ", Tone::Accent)], theme.separated(names)].concat();
        match self.outlines.len() {
            1 => Vec::new(),
            _ if width(&tabs) + 12 <= room => tabs,
            count => vec![
                theme.span("d ", Tone::Accent),
                theme.span(
                    format!("document {} of {count}", self.document + 1),
                    Tone::Dim,
                ),
            ],
        }
    }

    fn document_line(&self, theme: Theme, line: usize, room: usize) -> Line<'static> {
        let outline = self.outline();
        let (first, last) = outline.extent(line);
        let is_unsigned = outline.is_left_unsigned(line);
        let span =
            |text: String, tone| theme.span(text, if is_unsigned { Tone::Unsigned } else { tone });
        let Some(((name, _), value)) = outline.member(line).zip(outline.value(line)) else {
            return Line::default();
        };

        let mut spans = Vec::new();
        if let Some(name) = name.filter(|_| line == first) {
            spans.extend([
                span(literal(name, room), Tone::Name),
                span(": ".into(), Tone::Plain),
            ]);
        }
        let [open, close] = if value.as_object().is_some() {
            ["{", "}"]
        } else {
            ["[", "]"]
        };
        spans.extend(match &value {
            Json::String(text) => vec![span(literal(text, room), Tone::Text)],
            Json::Number(number) => vec![span(
                number.spelling().chars().take(room + 1).collect(),
                Tone::Literal,
            )],
            Json::Null | Json::Bool(_) => vec![span(value.preview(), Tone::Literal)],
            _ if first == last => vec![span([open, close].concat(), Tone::Plain)],
            _ if line == last => vec![span(close.into(), Tone::Plain)],
            _ if outline.is_folded(line) => {
                let count = theme.span(
                    format!(
                        " {} {} ",
                        theme.symbol(Symbol::Folded),
                        grouped(value.children().size_hint().0)
                    ),
                    Tone::Dim,
                );
                vec![
                    span(open.into(), Tone::Plain),
                    count,
                    span(close.into(), Tone::Plain),
                ]
            }
            _ => vec![span(open.into(), Tone::Plain)],
        });

        let mut around = self
            .lit
            .cited
            .iter()
            .filter_map(|cited| Some((cited.line?, cited.is_whole)))
            .filter(|&(lit, is_whole)| {
                (lit..=outline.extent(lit).1).contains(&line) && !(is_whole && is_unsigned)
            });
        let is_named = around
            .clone()
            .any(|(lit, is_whole)| lit == line && !is_whole);
        let gutter = self.gutter(
            Pane::Document,
            self.view(Pane::Document).cursor == line,
            around.next().is_some(),
        );
        if gutter == Gutter::Lit && is_named {
            light(theme, &mut spans);
        }
        if (line == last || outline.is_folded(line)) && !outline.is_last_child(line) {
            spans.push(span(",".into(), Tone::Plain));
        }
        spans.insert(
            0,
            Span::raw(" ".repeat((2 * outline.depth(line)).min(room / 2))),
        );
        let tag = (is_unsigned && line == first).then(|| theme.span("unsigned", Tone::Unsigned));
        gutter.line(theme, spread(theme, spans, tag.into_iter().collect(), room))
    }
}
