//! The headline: the status, what the receipt says, and what the verdict rests on.

use ratatui::text::{Line, Span};

use super::Surroundings;
use crate::app::inspector::receipt::Receipt;
use crate::app::present::paragraph::{cut, cut_start, spread, width, wrap};
use crate::app::present::theme::{Symbol, Theme, Tone, status_look, status_word};
use crate::app::present::{headline, story};

/// Less of a file's name than this says nothing.
const MIN_PLACE_WIDTH: usize = 10;

impl Receipt {
    pub(super) fn head(
        &self,
        theme: Theme,
        surroundings: &Surroundings,
        room: usize,
    ) -> Vec<Line<'static>> {
        let (status, room) = (self.report.status(), room.saturating_sub(2));
        let mut left = match self.is_hypothetical() {
            false => vec![
                theme.badge(status_look(status), status_word(status)),
                Span::raw(" "),
            ],
            true => vec![
                theme.what_if_badge(),
                theme.span(
                    format!(" would be {}", status_word(status)),
                    Tone::Hypothetical,
                ),
                theme.symbol_span(Symbol::Separator, Tone::Dim),
            ],
        };
        left.extend(headline::caveat(theme, &self.report));
        left.extend(headline::summary(theme, &self.report));
        let position = surroundings
            .position
            .as_ref()
            .map(|position| theme.span(format!(" {position}"), Tone::Dim));
        let position: Vec<_> = position
            .into_iter()
            .filter(|span| width(&left) + span.width() < room)
            .collect();
        let mut rows = vec![left];

        let mut parts = headline::basis(theme, &self.report);
        if self.is_hypothetical() {
            parts.insert(
                0,
                theme.span(
                    format!("the real file is {}", status_word(self.real_status())),
                    Tone::Strong,
                ),
            );
        }
        parts.extend(
            (surroundings.release_was_typed && self.report.profile().is_some())
                .then(|| theme.span("you typed the release", Tone::Plain)),
        );
        rows.extend(packed(theme, parts, room));
        self.add_place(theme, &mut rows, position, room);
        for &anomaly in &surroundings.anomalies {
            rows.push(cut(theme, story::of_anomaly(theme, anomaly, ""), room));
        }
        if let Some(sample) = surroundings.sample {
            let caption = [
                theme.span(format!("{} ", sample.caption), Tone::Accent),
                theme.span(sample.next, Tone::Plain),
            ];
            rows.extend(wrap(&caption, room).into_iter().map(|line| line.spans));
        }
        rows.into_iter()
            .map(|spans| Line::from([vec![Span::raw(" ")], spans].concat()))
            .collect()
    }

    /// Puts the position at the end of the first row, and the file's name where it fits best.
    fn add_place(
        &self,
        theme: Theme,
        rows: &mut [Vec<Span<'static>>],
        position: Vec<Span<'static>>,
        room: usize,
    ) {
        let mut ends = vec![Vec::new(); rows.len()];
        ends[0] = position;
        let free = |row: usize| room.saturating_sub(width(&rows[row]) + width(&ends[row]) + 2);
        let name = self
            .place
            .rsplit(std::path::is_separator)
            .next()
            .filter(|_| self.report.pointer().is_empty());
        let name = name.unwrap_or(&self.place);
        let row = (0..rows.len())
            .rev()
            .max_by_key(|&row| free(row).min(name.len()))
            .unwrap_or(0);
        if let free @ MIN_PLACE_WIDTH.. = free(row) {
            let text = if self.place.len() <= free {
                &self.place
            } else {
                name
            };
            ends[row].splice(
                ..0,
                cut_start(theme, vec![theme.span(text, Tone::Dim)], free),
            );
        }
        for (row, end) in rows.iter_mut().zip(ends) {
            *row = spread(theme, std::mem::take(row), end, room);
        }
    }
}

/// The parts in as few rows as hold them whole.
fn packed(theme: Theme, parts: Vec<Span<'static>>, room: usize) -> Vec<Vec<Span<'static>>> {
    let mut rows: Vec<Vec<Span>> = Vec::new();
    for part in parts {
        let separator = theme.symbol_span(Symbol::Separator, Tone::Dim);
        match rows.last_mut() {
            Some(row) if width(row) + separator.width() + part.width() <= room => {
                row.extend([separator, part])
            }
            _ => rows.extend(
                wrap(&[part], room)
                    .into_iter()
                    .map(|line| cut(theme, line.spans, room)),
            ),
        }
    }
    rows
}
