//! Styled text that wraps or is cut to a width, by the columns that it really takes.

use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::theme::{Mark, Theme, Tone};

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
        theme.span(
            if self.label.is_empty() {
                String::new()
            } else {
                format!("{:LABEL_WIDTH$}", self.label)
            },
            Tone::Dim,
        )
    }

    /// Rows of at most `width` columns, the later ones indented past the label.
    pub fn wrapped(&self, theme: Theme, width: usize) -> Vec<Line<'static>> {
        let lead = self.lead(theme);
        let indent = lead.width();
        let mut rows = wrap(&self.spans, width.saturating_sub(indent));
        for (index, row) in rows.iter_mut().enumerate() {
            row.spans.insert(
                0,
                if index == 0 {
                    lead.clone()
                } else {
                    Span::raw(" ".repeat(indent))
                },
            );
        }
        rows
    }
}

type Cell<'a> = (&'a str, Style);

fn cells<'a>(spans: &'a [Span]) -> impl Iterator<Item = Cell<'a>> {
    spans.iter().flat_map(|span| {
        span.content
            .graphemes(true)
            .map(|cluster| (cluster, span.style))
    })
}

fn joined(cells: &[Cell]) -> Vec<Span<'static>> {
    let runs = cells.chunk_by(|a, b| a.1 == b.1);
    runs.map(|run| {
        Span::styled(
            run.iter().map(|(cluster, _)| *cluster).collect::<String>(),
            run[0].1,
        )
    })
    .collect()
}

fn fitting(cells: &[Cell], width: usize) -> usize {
    let mut used = 0;
    let fits = |(cluster, _): &&Cell| {
        used += cluster.width();
        used <= width
    };
    cells.iter().take_while(fits).count()
}

/// Breaks after a space where there is one near the edge, and anywhere otherwise. No character is dropped.
pub fn wrap(spans: &[Span], width: usize) -> Vec<Line<'static>> {
    let cells: Vec<_> = cells(spans).collect();
    let (mut rows, mut rest) = (Vec::new(), &cells[..]);
    loop {
        let mut count = fitting(rest, width).max(1);
        if count >= rest.len() {
            rows.push(Line::from(joined(rest)));
            return rows;
        }
        if let Some(space) = rest[..count]
            .iter()
            .rposition(|(cluster, _)| *cluster == " ")
            .filter(|&space| space * 2 >= count)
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

/// The spans in at most `room` columns, with a mark if anything is cut off.
pub fn cut(theme: Theme, spans: Vec<Span<'static>>, room: usize) -> Vec<Span<'static>> {
    if width(&spans) <= room {
        return spans;
    }
    let cells: Vec<_> = cells(&spans).take(room).collect();
    let mut kept = joined(&cells[..fitting(&cells, room.saturating_sub(1))]);
    kept.extend((room > 0).then(|| theme.marked(Mark::Cut, Tone::Dim)));
    kept
}

/// As [`cut`], but it keeps the end, as suits a path.
pub fn cut_start(theme: Theme, spans: Vec<Span<'static>>, room: usize) -> Vec<Span<'static>> {
    if width(&spans) <= room {
        return spans;
    }
    let mut cells: Vec<_> = cells(&spans).collect();
    cells.reverse();
    cells.truncate(fitting(&cells, room.saturating_sub(1)));
    cells.reverse();
    (room > 0)
        .then(|| theme.marked(Mark::Cut, Tone::Dim))
        .into_iter()
        .chain(joined(&cells))
        .collect()
}

/// Exactly `room` columns, with `left` and `right` at the two ends. It is `left` that gives way.
pub fn spread(
    theme: Theme,
    left: Vec<Span<'static>>,
    right: Vec<Span<'static>>,
    room: usize,
) -> Vec<Span<'static>> {
    let right = cut(theme, right, room);
    let mut spans = cut(
        theme,
        left,
        room.saturating_sub(width(&right) + usize::from(!right.is_empty())),
    );
    spans.push(Span::raw(" ".repeat(room - width(&spans) - width(&right))));
    spans.extend(right);
    spans
}
