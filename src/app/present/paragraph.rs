//! Styled text that wraps or is cut to a width, by the columns that it really takes.

use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::theme::{Symbol, Theme, Tone};

pub const LABEL_WIDTH: usize = 10;

/// Text, perhaps after a label such as `expected`.
#[derive(Clone, Debug)]
pub struct Paragraph {
    pub label: &'static str,
    pub spans: Vec<Span<'static>>,
}

impl Paragraph {
    pub fn new(label: &'static str, span: Span<'static>) -> Self {
        Self {
            label,
            spans: vec![span],
        }
    }

    /// The label, padded, or nothing.
    pub fn lead(&self, theme: Theme) -> Span<'static> {
        if self.label.is_empty() {
            return theme.span("", Tone::Dim);
        }
        theme.span(format!("{:LABEL_WIDTH$}", self.label), Tone::Dim)
    }

    /// Rows of at most `width` columns, the later ones indented past the label.
    pub fn wrapped(&self, theme: Theme, width: usize) -> Vec<Line<'static>> {
        let mut lead = self.lead(theme);
        let indent = lead.width();
        let mut rows = wrap(&self.spans, width.saturating_sub(indent));
        for row in &mut rows {
            row.spans.insert(0, lead);
            lead = Span::raw(" ".repeat(indent));
        }
        rows
    }
}

/// What a reader sees as one character. Text is never broken inside one.
struct Grapheme<'a> {
    text: &'a str,
    style: Style,
}

fn graphemes<'a>(spans: &'a [Span]) -> impl Iterator<Item = Grapheme<'a>> {
    spans.iter().flat_map(|span| {
        let style = span.style;
        span.content
            .graphemes(true)
            .map(move |text| Grapheme { text, style })
    })
}

/// One span for each run of one style.
fn joined(graphemes: &[Grapheme]) -> Vec<Span<'static>> {
    let mut spans = Vec::new();
    for run in graphemes.chunk_by(|a, b| a.style == b.style) {
        let text: String = run.iter().map(|grapheme| grapheme.text).collect();
        spans.push(Span::styled(text, run[0].style));
    }
    spans
}

/// How many of the graphemes fit in `width` columns.
fn fitting<'a>(graphemes: impl IntoIterator<Item = &'a Grapheme<'a>>, width: usize) -> usize {
    let mut used = 0;
    let mut count = 0;
    for grapheme in graphemes {
        used += grapheme.text.width();
        if used > width {
            break;
        }
        count += 1;
    }
    count
}

/// Breaks after a space in the second half of a row, or else at the edge. No character is dropped.
pub fn wrap(spans: &[Span], width: usize) -> Vec<Line<'static>> {
    let graphemes: Vec<_> = graphemes(spans).collect();
    let mut rows = Vec::new();
    let mut rest = &graphemes[..];
    loop {
        let mut count = fitting(rest, width).max(1);
        if count >= rest.len() {
            rows.push(Line::from(joined(rest)));
            return rows;
        }
        let last_space = rest[..count]
            .iter()
            .rposition(|grapheme| grapheme.text == " ");
        if let Some(space) = last_space
            && space * 2 >= count
        {
            count = space + 1;
        }
        rows.push(Line::from(joined(&rest[..count])));
        rest = &rest[count..];
    }
}

pub fn width(spans: &[Span]) -> usize {
    spans.iter().map(Span::width).sum()
}

/// The spans in at most `room` columns, with an ellipsis if anything is cut off.
pub fn cut(theme: Theme, spans: Vec<Span<'static>>, room: usize) -> Vec<Span<'static>> {
    if width(&spans) <= room {
        return spans;
    }
    if room == 0 {
        return Vec::new();
    }
    let graphemes: Vec<_> = graphemes(&spans).take(room).collect();
    let count = fitting(&graphemes, room - 1);
    let mut kept = joined(&graphemes[..count]);
    kept.push(theme.symbol_span(Symbol::Cut, Tone::Dim));
    kept
}

/// As [`cut`], but it keeps the end, as suits a path.
pub fn cut_start(theme: Theme, spans: Vec<Span<'static>>, room: usize) -> Vec<Span<'static>> {
    if width(&spans) <= room {
        return spans;
    }
    let graphemes: Vec<_> = graphemes(&spans).collect();
    let count = fitting(graphemes.iter().rev(), room.saturating_sub(1));
    let mut kept = joined(&graphemes[graphemes.len() - count..]);
    if room > 0 {
        kept.insert(0, theme.symbol_span(Symbol::Cut, Tone::Dim));
    }
    kept
}

/// Exactly `room` columns, with `left` and `right` at the two ends. It is `left` that gives way.
pub fn spread(
    theme: Theme,
    left: Vec<Span<'static>>,
    right: Vec<Span<'static>>,
    room: usize,
) -> Vec<Span<'static>> {
    let right = cut(theme, right, room);
    let gap = usize::from(!right.is_empty());
    let mut spans = cut(theme, left, room.saturating_sub(width(&right) + gap));
    spans.push(Span::raw(" ".repeat(room - width(&spans) - width(&right))));
    spans.extend(right);
    spans
}
