//! The exact bytes, as wrapped text or as hex, coloured by class.

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::app::inspector::pane::{self, Gutter, inside};
use crate::app::inspector::receipt::standing::Standing;
use crate::app::inspector::receipt::wrapping::{Shape, Wrapping};
use crate::app::inspector::receipt::{Pane, Receipt};
use crate::app::present::grouped;
use crate::app::present::theme::{Symbol, Theme, Tone};

impl Receipt {
    pub(super) fn draw_bytes(&mut self, theme: Theme, area: Rect, buffer: &mut Buffer) {
        let width = usize::from(inside(area).width).saturating_sub(1).max(1);
        self.set_shape(Shape {
            width,
            charset: theme.charset(),
            ..self.shape
        });
        let mut viewport = std::mem::take(&mut self.view_mut(Pane::Bytes).viewport);
        let (wrapping, outline) = (self.wrapping(), self.outline());
        let rows: Vec<_> = viewport
            .lay_out(&wrapping, inside(area).height.into())
            .iter()
            .map(|&row| wrapping.range(row))
            .collect();
        let (length, end) = (wrapping.bytes.len(), rows.last().map_or(0, |row| row.end));

        let document = &outline.document;
        let is_doubted = matches!(
            outline.standing,
            Standing::Unauthenticated | Standing::AsSignedByStranger
        );
        let doubt = is_doubted.then(|| outline.standing.title(theme));
        let note = [
            format!("{} B", grouped(length)),
            if self.shape.is_hex { "hex" } else { "text" }.to_owned(),
        ];
        let pane = pane::Pane {
            title: theme.separated(
                [theme.span(document.bytes_name, Tone::Strong)]
                    .into_iter()
                    .chain(doubt),
            ),
            note: match self.has_lines() || self.outlines.len() == 1 {
                true => theme.separated(note.map(|words| theme.span(words, Tone::Dim))),
                false => self.document_tabs(theme, width),
            },
            position: viewport
                .scrolls(&wrapping)
                .then(|| format!("{}%", end * 100 / length.max(1))),
            is_focused: self.focus == Pane::Bytes,
        };
        pane.draw(
            theme,
            area,
            buffer,
            rows.into_iter()
                .map(|row| self.bytes_line(theme, &wrapping, row)),
        );
        self.view_mut(Pane::Bytes).viewport = viewport;
    }

    fn bytes_line(&self, theme: Theme, wrapping: &Wrapping, row: Range<usize>) -> Line<'static> {
        let overlaps = |a: &Range<usize>, b: &Range<usize>| a.start < b.end && b.start < a.end;
        let lit: Vec<_> = self
            .lit
            .cited
            .iter()
            .filter_map(|cited| {
                Some((
                    cited.bytes.as_ref().filter(|bytes| overlaps(bytes, &row))?,
                    cited.is_whole,
                ))
            })
            .collect();
        let cursor = (self.selector == Pane::Bytes).then(|| self.view(Pane::Bytes).cursor);
        let mut run = (Tone::Plain, 0);
        let mut style_of = |bytes: &Range<usize>, is_escape: bool| {
            if bytes.start >= run.1 {
                run = self.outline().tone_at(bytes.start);
            }
            let style = theme.style(if is_escape { Tone::Apart } else { run.0 });
            match cursor {
                Some(cursor) if bytes.contains(&cursor) => theme.style(Tone::Cursor),
                _ if lit
                    .iter()
                    .any(|(lit, is_whole)| !is_whole && overlaps(lit, bytes)) =>
                {
                    style.patch(theme.style(Tone::Lit))
                }
                _ => style,
            }
        };

        let mut spans = Vec::new();
        if self.shape.is_hex {
            let mut characters = vec![Span::raw(
                " ".repeat(3 * (wrapping.bytes_per_hex_row() - row.len()) + 2),
            )];
            spans.push(theme.span(
                format!("{:01$x}", row.start, wrapping.offset_digits()),
                Tone::Dim,
            ));
            for (at, &byte) in row.clone().zip(&wrapping.bytes[row.clone()]) {
                let is_printable = byte.is_ascii_graphic() || byte == b' ';
                let style = style_of(&(at..at + 1), !is_printable);
                let goes_on =
                    at > row.start && spans.last().is_some_and(|last| last.style == style);
                push(&mut spans, " ", if goes_on { style } else { Style::new() });
                push(&mut spans, &format!("{byte:02x}"), style);
                push(
                    &mut characters,
                    char::from(if is_printable { byte } else { b'.' }).encode_utf8(&mut [0; 4]),
                    style,
                );
            }
            spans.extend(characters);
        } else {
            let mut at = row.start;
            while at < row.end {
                let glyph = wrapping.glyph(at);
                let text = if wrapping.bytes[at] == b'\n' {
                    theme.symbol(Symbol::LineBreak)
                } else {
                    &glyph.text
                };
                push(&mut spans, text, style_of(&glyph.bytes, glyph.is_escape));
                at = glyph.bytes.end;
            }
        }
        // The cursor is one byte, so its row is not reversed as in the other panes.
        let gutter = match self.gutter(
            Pane::Bytes,
            cursor.is_some_and(|cursor| row.contains(&cursor)),
            !lit.is_empty(),
        ) {
            Gutter::Cursor { .. } => Gutter::Cursor { is_focused: false },
            gutter => gutter,
        };
        gutter.line(theme, spans)
    }
}

fn push(spans: &mut Vec<Span<'static>>, text: &str, style: Style) {
    match spans.last_mut() {
        Some(last) if last.style == style => last.content.to_mut().push_str(text),
        _ => spans.push(Span::styled(text.to_owned(), style)),
    }
}
