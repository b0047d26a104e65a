//! The headline: the status, what the receipt says, and what the verdict rests on.

use ratatui::text::{Line, Span};

use super::ScreenContext;
use crate::app::inspector::receipt::ReceiptView;
use crate::app::present::paragraph::{cut, cut_start, spread, width, wrap};
use crate::app::present::theme::{Symbol, Theme, Tone, status_look, status_word};
use crate::app::present::{headline, story};
use crate::{Outcome, Status};

/// Less of a file's name than this says nothing.
const MIN_PLACE_WIDTH: usize = 10;

pub fn lines(
    view: &ReceiptView,
    theme: Theme,
    surroundings: &ScreenContext,
    screen_width: usize,
) -> Vec<Line<'static>> {
    let room = screen_width.saturating_sub(2);
    let mut rows = vec![verdict(view, theme, surroundings)];
    rows.extend(packed(theme, basis(view, theme, surroundings), room));

    // What stands at the right edge of each of those rows.
    let mut ends = vec![Vec::new(); rows.len()];
    if let Some(position) = &surroundings.position {
        let position = theme.span(format!(" {position}"), Tone::Dim);
        if width(&rows[0]) + position.width() < room {
            ends[0].push(position);
        }
    }
    add_place(view, theme, &rows, &mut ends, room);

    let mut lines = Vec::new();
    for (row, end) in rows.into_iter().zip(ends) {
        lines.push(Line::from(spread(theme, row, end, room)));
    }
    for &finding in &surroundings.findings {
        let words = story::of_finding(theme, finding, "");
        lines.push(Line::from(cut(theme, words, room)));
    }
    for line in &mut lines {
        line.spans.insert(0, Span::raw(" "));
    }
    lines
}

/// The status and what the receipt says. A what-if never gets a status badge, and nor does
/// a verified receipt that gets its set rejected.
fn verdict(view: &ReceiptView, theme: Theme, surroundings: &ScreenContext) -> Vec<Span<'static>> {
    let status = view.report.status();
    let word = status_word(status);
    let overruling = surroundings
        .findings
        .iter()
        .find(|kind| kind.at_best == Status::Rejected);
    let mut spans = if view.is_hypothetical() {
        vec![
            theme.what_if_badge(),
            theme.span(format!(" would be {word}"), Tone::Hypothetical),
            theme.symbol_span(Symbol::Separator, Tone::Dim),
        ]
    } else if let Some(finding) = overruling.filter(|_| status == Status::Verified) {
        vec![
            theme.badge(Outcome::Fail, &finding.id.replace('_', " ").to_uppercase()),
            theme.span(" verifies alone", Tone::Strong),
            theme.symbol_span(Symbol::Separator, Tone::Dim),
        ]
    } else {
        vec![theme.badge(status_look(status), word), Span::raw(" ")]
    };
    spans.extend(headline::caveat(theme, &view.report));
    spans.extend(headline::summary(theme, &view.report));
    spans
}

/// What the verdict rests on.
fn basis(view: &ReceiptView, theme: Theme, surroundings: &ScreenContext) -> Vec<Span<'static>> {
    let mut parts = Vec::new();
    if view.is_hypothetical() {
        let words = format!("the real file is {}", status_word(view.real_status()));
        parts.push(theme.span(words, Tone::Strong));
    }
    parts.extend(headline::basis(theme, &view.report));
    parts.extend(
        surroundings
            .mark
            .as_ref()
            .map(|mark| theme.span(mark, Tone::Accent)),
    );
    if surroundings.release_was_typed && view.report.profile().is_some() {
        parts.push(theme.span("you typed the release", Tone::Plain));
    }
    parts
}

/// Puts the receipt's path, or else its name, at the end of the first row that shows most of it.
fn add_place(
    view: &ReceiptView,
    theme: Theme,
    rows: &[Vec<Span<'static>>],
    ends: &mut [Vec<Span<'static>>],
    room: usize,
) {
    let name = short_place(view);
    let free_in = |row: usize| room.saturating_sub(width(&rows[row]) + width(&ends[row]) + 2);
    let mut best = 0;
    for row in 1..rows.len() {
        if free_in(row).min(name.len()) > free_in(best) {
            best = row;
        }
    }
    let free = free_in(best);
    if free < MIN_PLACE_WIDTH {
        return;
    }
    let text = if view.place.len() <= free {
        &view.place
    } else {
        name
    };
    let mut end = cut_start(theme, vec![theme.span(text, Tone::Dim)], free);
    end.append(&mut ends[best]);
    ends[best] = end;
}

/// The place without its folders.
fn short_place(view: &ReceiptView) -> &str {
    // A JSON pointer has slashes too, so a place with one is left whole.
    if !view.report.pointer().is_empty() {
        return &view.place;
    }
    match view.place.rsplit_once(std::path::is_separator) {
        Some((_, name)) => name,
        None => &view.place,
    }
}

/// The parts in as few rows as hold them whole.
fn packed(theme: Theme, parts: Vec<Span<'static>>, room: usize) -> Vec<Vec<Span<'static>>> {
    let mut rows: Vec<Vec<Span>> = Vec::new();
    for part in parts {
        let separator = theme.symbol_span(Symbol::Separator, Tone::Dim);
        if let Some(row) = rows.last_mut()
            && width(row) + separator.width() + part.width() <= room
        {
            row.extend([separator, part]);
            continue;
        }
        for line in wrap(&[part], room) {
            rows.push(cut(theme, line.spans, room));
        }
    }
    rows
}
