//! The headline: the status, what the receipt says, and what the verdict rests on.

use ratatui::text::{Line, Span};

use super::Surroundings;
use crate::app::inspector::receipt::Receipt;
use crate::app::present::headline;
use crate::app::present::paragraph::{cut, cut_start, spread, width, wrap};
use crate::app::present::theme::{Mark, Theme, Tone, anomaly_look, status_look, status_word};

/// Less of a file's name than this says nothing.
const MIN_PLACE_WIDTH: usize = 10;

impl Receipt {
    pub(super) fn head(&self, theme: Theme, surroundings: &Surroundings, room: usize) -> Vec<Line<'static>> {
        let (status, room) = (self.report.status(), room.saturating_sub(2));
        let mut left = match self.is_hypothetical() {
            false => vec![theme.badge(status_look(status), status_word(status)), Span::raw(" ")],
            true => vec![
                theme.what_if_badge(),
                theme.span(format!(" would be {}", status_word(status)), Tone::Hypothetical),
                theme.marked(Mark::Separator, Tone::Dim),
            ],
        };
        left.extend(headline::caveat(theme, &self.report));
        left.extend(headline::summary(theme, &self.report));
        let position = surroundings.position.as_ref().map(|position| theme.span(format!("  {position}"), Tone::Dim));
        let mut right: Vec<_> = position.into_iter().collect();
        if let free @ MIN_PLACE_WIDTH.. = room.saturating_sub(width(&left) + width(&right) + 2) {
            let name = if self.place.len() > free {
                self.place.rsplit(std::path::is_separator).next().filter(|_| self.report.pointer().is_empty())
            } else {
                None
            };
            right.splice(..0, cut_start(theme, vec![theme.span(name.unwrap_or(&self.place), Tone::Dim)], free));
        }
        right.retain(|_| width(&left) < room * 9 / 10 + 2);
        let mut rows = vec![spread(theme, left, right, room)];

        let mut parts = headline::basis(theme, &self.report);
        if self.is_hypothetical() {
            parts.insert(0, theme.span(format!("the real file is {}", status_word(self.real_status())), Tone::Strong));
        }
        parts.extend(
            (surroundings.release_was_typed && self.report.profile().is_some())
                .then(|| theme.span("you typed the release", Tone::Plain)),
        );
        parts.extend(
            surroundings.anomalies.iter().map(|&anomaly| theme.span(anomaly.id(), Tone::of(anomaly_look(anomaly)))),
        );
        rows.extend(packed(theme, parts, room));
        if let Some(sample) = surroundings.sample {
            let caption =
                [theme.span(format!("{} ", sample.caption), Tone::Accent), theme.span(sample.next, Tone::Plain)];
            rows.extend(wrap(&caption, room).into_iter().map(|line| line.spans));
        }
        rows.into_iter().map(|spans| Line::from([vec![Span::raw(" ")], spans].concat())).collect()
    }
}

/// The parts in as few rows as hold them whole.
fn packed(theme: Theme, parts: Vec<Span<'static>>, room: usize) -> Vec<Vec<Span<'static>>> {
    let mut rows: Vec<Vec<Span>> = Vec::new();
    for part in parts {
        let separator = theme.marked(Mark::Separator, Tone::Dim);
        match rows.last_mut() {
            Some(row) if width(row) + separator.width() + part.width() <= room => row.extend([separator, part]),
            _ => rows.extend(wrap(&[part], room).into_iter().map(|line| cut(theme, line.spans, room))),
        }
    }
    rows
}
