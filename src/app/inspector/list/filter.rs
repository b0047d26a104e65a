//! Which entries the list shows, and the menu that chooses it.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Position, Rect};

use super::List;
use crate::app::inspector::keys::Move;
use crate::app::inspector::pane::{Gutter, Pane, inside};
use crate::app::inspector::viewport::{Count, Viewport};
use crate::app::present::grouped;
use crate::app::present::paragraph::spread;
use crate::app::present::theme::{Theme, Tone, anomaly_look, status_look, status_word};
use crate::app::run::{CLEAN, Remark, Summary};
use crate::join::Anomaly;
use crate::{Outcome, Status};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Filter {
    #[default]
    All,
    Problems,
    Status(Status),
    Check(Remark, &'static str),
    Anomaly(Anomaly),
}

impl Filter {
    pub fn admits(self, list: &List, row: u32) -> bool {
        match self {
            Self::Problems => {
                self.admits_summary(list.summary(row)) || list.anomalies_of(row).next().is_some()
            }
            Self::Anomaly(wanted) => list.anomalies_of(row).any(|anomaly| anomaly == wanted),
            _ => self.admits_summary(list.summary(row)),
        }
    }

    fn admits_summary(self, summary: &Summary) -> bool {
        match self {
            Self::All => true,
            Self::Problems => summary.rank() < CLEAN,
            Self::Status(status) => summary.status == status,
            Self::Check(remark, id) => summary.rules(remark).any(|rule| rule.id == id),
            Self::Anomaly(_) => false,
        }
    }

    /// How many entries it admits. Only what depends on an entry's action needs a look at each row.
    fn count(self, list: &List) -> usize {
        match self {
            Self::Problems | Self::Anomaly(_) => (0..list.len() as u32)
                .filter(|&row| self.admits(list, row))
                .count(),
            _ => list.tally.count(|summary| self.admits_summary(summary)),
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::All => "everything",
            Self::Problems => "any problem",
            Self::Status(status) => status_word(status),
            Self::Check(_, id) => id,
            Self::Anomaly(anomaly) => anomaly.id(),
        }
    }

    fn look(self) -> Option<Outcome> {
        match self {
            Self::All | Self::Problems => None,
            Self::Status(status) => Some(status_look(status)),
            Self::Check(remark, _) => Some(remark.outcome()),
            Self::Anomaly(anomaly) => Some(anomaly_look(anomaly)),
        }
    }
}

pub struct FilterMenu {
    /// Each with how many entries it has.
    choices: Vec<(Filter, usize)>,
    cursor: usize,
    viewport: Viewport,
    area: Rect,
}

impl FilterMenu {
    pub fn new(list: &List) -> Self {
        let statuses = [Status::Rejected, Status::Unverified, Status::Verified].map(Filter::Status);
        let checks = Remark::ALL.into_iter().flat_map(|remark| {
            list.tally
                .by_check(remark)
                .into_iter()
                .map(move |check| Filter::Check(remark, check.rule.id))
        });
        let anomalies = list
            .anomalies
            .iter()
            .map(|&(anomaly, _)| Filter::Anomaly(anomaly));
        let filters = [Filter::All, Filter::Problems]
            .into_iter()
            .chain(statuses)
            .chain(anomalies)
            .chain(checks);
        let mut choices: Vec<_> = filters.map(|filter| (filter, filter.count(list))).collect();
        choices.retain(|&(filter, count)| count > 0 || filter == Filter::All);
        let cursor = choices
            .iter()
            .position(|(filter, _)| *filter == list.filter)
            .unwrap_or(0);
        Self {
            choices,
            cursor,
            viewport: Viewport::default(),
            area: Rect::ZERO,
        }
    }

    pub fn choice(&self) -> Filter {
        self.choices[self.cursor].0
    }

    pub fn choice_at(&self, at: Position) -> Option<Filter> {
        let row = self
            .area
            .contains(at)
            .then(|| self.viewport.shown.get(usize::from(at.y - self.area.y)))??;
        Some(self.choices[*row].0)
    }

    pub fn move_cursor(&mut self, by: Move) {
        self.cursor = self
            .viewport
            .moved(&Count(self.choices.len()), self.cursor, by);
    }

    pub fn draw(&mut self, theme: Theme, screen: Rect, buffer: &mut Buffer) {
        let area = screen.centered(
            Constraint::Length(48),
            Constraint::Length(self.choices.len() as u16 + 2),
        );
        let rows = Count(self.choices.len());
        self.area = inside(area);
        self.viewport.reveal(self.cursor..=self.cursor);
        self.viewport.lay_out(&rows, self.area.height.into());
        let lines = self.viewport.shown.iter().map(|&row| {
            let (filter, count) = self.choices[row];
            let glyph = filter
                .look()
                .map_or(theme.span(" ", Tone::Plain), |look| theme.outcome(look));
            let left = vec![
                theme.span(" ", Tone::Plain),
                glyph,
                theme.span(format!(" {}", filter.label()), Tone::Plain),
            ];
            let spans = spread(
                theme,
                left,
                vec![theme.span(grouped(count) + " ", Tone::Dim)],
                usize::from(self.area.width).saturating_sub(1),
            );
            if row == self.cursor {
                Gutter::Cursor { is_focused: true }
            } else {
                Gutter::None
            }
            .line(theme, spans)
        });
        let position = self
            .viewport
            .scrolls(&rows)
            .then(|| format!("{}/{}", self.cursor + 1, self.choices.len()));
        let (title, note) = (
            vec![theme.span("Show only", Tone::Strong)],
            vec![theme.span("Enter chooses; Esc closes", Tone::Dim)],
        );
        Pane {
            title,
            note,
            position,
            is_focused: true,
        }
        .draw(theme, area, buffer, lines);
    }
}
