//! The timeline, and a row for each cause, each kind of finding and each file that was not read.

use std::collections::HashMap;

use indexmap::IndexMap;
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Position, Rect};

use super::details::{self, Details};
use super::entries::EntriesPage;
use super::page::{Page, RowItem};
use super::timeline::{self, Chart};
use super::topics::{
    Spread, cause_cells, cause_details, extent, failures_among, file_cells, period_details,
    set_details,
};
use super::{cells, files};
use crate::app::inspector::examination::Examination;
use crate::app::inspector::keys::Action;
use crate::app::inspector::pane::Pane;
use crate::app::inspector::table::{Column, Fit, Listing, Table};
use crate::app::present::theme::{Theme, Tone};
use crate::{Cause, CauseKind, Period, Timeline};

/// Later causes are looked into only when they are selected.
const STUDIED_AT_ONCE: usize = 32;

/// With this many rows to spare, the selected cause's first entries are shown too.
const PREVIEW_HEIGHT: u16 = 7;

enum Topic {
    /// By its id.
    Cause(String),
    /// By its number.
    File(usize),
}

#[derive(Default)]
pub struct Overview {
    topics: Vec<Topic>,
    /// How many of the listed causes are of failure, if only some are.
    failures: Option<usize>,
    table: Table,
    timeline: Option<Timeline>,
    /// The extent of the audit when the timeline was made.
    charted: (u32, usize),
    chart_area: Rect,
    /// The period that the user has walked to.
    period: Option<usize>,
    spreads: HashMap<String, Spread>,
}

impl Overview {
    /// An audit only grows, so these numbers tell whether it has changed.
    fn extent_of(set: &Examination) -> (u32, usize) {
        (set.audit.len(), set.audit.findings().len())
    }

    fn make_timeline(&mut self, set: &Examination) {
        let timeline = Timeline::of(
            &set.audit,
            0..set.audit.len(),
            timeline::room(self.chart_area.width),
        );
        self.period = self
            .period
            .filter(|&period| period < timeline.periods.len());
        self.timeline = Some(timeline);
        self.charted = Self::extent_of(set);
        self.spreads.clear();
        for cause in set.audit.causes().into_iter().take(STUDIED_AT_ONCE) {
            self.study(set, cause);
        }
    }

    fn selected_cause<'a>(&self, set: &'a Examination) -> Option<&'a Cause> {
        match self.topics.get(self.table.cursor)? {
            Topic::Cause(id) => set.audit.cause_named(id),
            Topic::File(_) => None,
        }
    }

    fn selected_spread(&self) -> Option<&Spread> {
        match self.topics.get(self.table.cursor)? {
            Topic::Cause(id) => self.spreads.get(id),
            Topic::File(_) => None,
        }
    }

    fn study(&mut self, set: &Examination, cause: &Cause) {
        let Some(timeline) = self
            .timeline
            .as_ref()
            .filter(|_| !self.spreads.contains_key(&cause.id))
        else {
            return;
        };
        let mut findings = IndexMap::new();
        for finding in cause
            .rows
            .iter()
            .flat_map(|&row| set.audit.findings_of(row))
        {
            *findings.entry(finding.kind.title).or_default() += 1;
        }
        let by_period = timeline.counts_of(&set.audit, &cause.rows);
        self.spreads.insert(
            cause.id.clone(),
            Spread {
                by_period,
                findings,
            },
        );
    }

    fn chart(&self) -> Option<Chart<'_>> {
        Some(Chart {
            timeline: self
                .timeline
                .as_ref()
                .filter(|timeline| !timeline.periods.is_empty())?,
            selected: self
                .selected_spread()
                .map_or(&[], |spread| &spread.by_period),
            cursor: self.period,
            area: self.chart_area,
        })
    }

    fn walked_to(&self) -> Option<Period> {
        self.timeline.as_ref()?.periods.get(self.period?).copied()
    }

    /// The first step is onto the period in which the selected row began.
    fn walk(&mut self, by: isize) {
        let Some(chart) = self.chart() else { return };
        let start = chart
            .selected
            .iter()
            .position(|&count| count > 0)
            .unwrap_or(0);
        let last = chart.timeline.periods.len() - 1;
        self.period = Some(
            self.period
                .map_or(start, |period| period.saturating_add_signed(by).min(last)),
        );
    }

    fn details(&self, set: &Examination, theme: Theme) -> Details {
        if let Some(period) = self.walked_to() {
            return period_details(theme, period);
        }
        match (self.topics.get(self.table.cursor), self.selected_cause(set)) {
            (_, Some(cause)) => cause_details(set, theme, cause, self.selected_spread()),
            (Some(Topic::File(file)), _) => files::file_details(set, theme, &set.files[*file]),
            _ => set_details(set, theme),
        }
    }
}

impl Page for Overview {
    fn refresh(&mut self, set: &Examination) {
        let selected = match self.topics.get(self.table.cursor) {
            Some(Topic::Cause(id)) if self.table.cursor > 0 => Some(id.clone()),
            _ => None,
        };
        let mut causes = set.audit.causes();
        causes.retain(|cause| set.lists_cause(cause));
        self.failures = failures_among(&causes);
        let warnings = causes.partition_point(|cause| !matches!(cause.kind, CauseKind::Warning(_)));
        self.topics = causes
            .iter()
            .map(|cause| Topic::Cause(cause.id.clone()))
            .collect();
        let unread =
            (0..set.files.len()).filter(|&file| files::notice_outcome(&set.files[file]).is_some());
        self.topics
            .splice(warnings..warnings, unread.map(Topic::File));
        let is_selected =
            |topic: &Topic| matches!(topic, Topic::Cause(id) if Some(id) == selected.as_ref());
        self.table.cursor = self.topics.iter().position(is_selected).unwrap_or(0);
        if self.timeline.is_some() && self.charted != Self::extent_of(set) {
            self.make_timeline(set);
        }
    }

    fn draw(&mut self, set: &Examination, theme: Theme, area: Rect, buffer: &mut Buffer) {
        if self.timeline.is_none() || self.chart_area.width != area.width {
            self.chart_area = area;
            self.make_timeline(set);
        }
        if let Some(cause) = self.selected_cause(set) {
            self.study(set, cause);
        }
        let height = match area.height {
            _ if self.chart().is_none() => 0,
            ..17 => 0,
            height => timeline::OTHER_ROWS + (height.saturating_sub(16) / 5).clamp(1, 6),
        };
        let [top, rest] =
            Layout::vertical([Constraint::Length(height), Constraint::Fill(1)]).areas(area);
        self.chart_area = top;
        if let Some(chart) = self.chart() {
            chart.draw(theme, buffer);
        }

        let fits = [
            Fit::Whole,
            Fit::Number,
            Fit::KeepStart,
            Fit::Spare,
            Fit::Whole,
            Fit::Whole,
        ];
        let columns = fits.map(|fit| Column::new("", fit)).into();
        let title = cells::text(theme, "Causes, worst first", Tone::Strong);
        let pane = Pane {
            title,
            note: extent(set, theme, self.failures),
            is_focused: self.period.is_none(),
            ..Pane::default()
        };
        let row = |index: usize| match &self.topics[index] {
            Topic::Cause(id) => set
                .audit
                .cause_named(id)
                .map(|cause| cause_cells(set, theme, cause))
                .unwrap_or_default(),
            Topic::File(file) => file_cells(set, theme, *file),
        };
        let if_empty = match set.filter.rows() {
            _ if set.is_loading() => "No problem so far.",
            Some(_) => "No selected entry has a problem.",
            None => "No problem, no warning and no finding. 2 lists the entries.",
        };
        let [mut upper, mut lower] = details::split(rest, 6);
        let needed = u16::try_from(self.topics.len() + 2).unwrap_or(u16::MAX);
        if let Some(cause) = self.selected_cause(set)
            && upper.height.saturating_sub(needed) >= PREVIEW_HEIGHT
        {
            let heights = [
                Constraint::Length(needed),
                Constraint::Length(lower.height),
                Constraint::Fill(1),
            ];
            let preview;
            [upper, lower, preview] = Layout::vertical(heights).areas(rest);
            EntriesPage::preview(set, theme, cause, preview, buffer);
        }
        self.table.draw(
            theme,
            Listing {
                pane,
                columns,
                length: self.topics.len(),
                row: &row,
                if_empty,
            },
            upper,
            buffer,
        );
        self.details(set, theme).draw(lower, buffer);
    }

    fn table(&mut self) -> &mut Table {
        &mut self.table
    }

    fn length(&self) -> usize {
        self.topics.len().max(usize::from(self.period.is_some()))
    }

    fn item(&self, set: &Examination, index: usize) -> RowItem {
        match (self.walked_to(), self.topics.get(index)) {
            (Some(period), _) => RowItem::Period(period),
            (_, Some(Topic::Cause(id))) => RowItem::Cause(id.clone()),
            (_, Some(Topic::File(file))) => files::file_item(set, *file),
            (None, None) => RowItem::Nothing("Nothing is selected."),
        }
    }

    fn is_problem(&self, _: &Examination, _: usize) -> bool {
        true
    }

    fn hints(&self) -> Vec<Action> {
        vec![
            Action::Mark,
            Action::Filter,
            Action::Write,
            Action::TypeKey,
            Action::Left,
        ]
    }

    fn act(&mut self, action: Action, _: &Examination) -> bool {
        match action {
            Action::Left => self.walk(-1),
            Action::Right => self.walk(1),
            Action::Move(_) | Action::Back => return self.period.take().is_some(),
            Action::Problem(_) | Action::Mark => {
                self.period = None;
                return false;
            }
            _ => return false,
        }
        true
    }

    fn click(&mut self, at: Position) -> bool {
        self.period = self.chart().and_then(|chart| chart.period_at(at));
        self.period.is_some()
    }
}
