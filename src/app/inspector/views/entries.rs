//! A list of entries: all of them, or those of one cause, key or file.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::cells;
use super::details::{self, Details};
use super::page::{Page, RowItem};
use super::scope::Scope;
use super::sorting::SortKey;
use crate::app::inspector::examination::Examination;
use crate::app::inspector::keys::Action;
use crate::app::inspector::pane::Pane;
use crate::app::inspector::table::{Cell, Column, Fit, Listing, Table};
use crate::app::present::grouped;
use crate::app::present::theme::{Theme, Tone};
use crate::{Cause, Fact, Row};

pub struct EntriesPage {
    scope: Scope,
    title: String,
    rows: Vec<u32>,
    sort_key: SortKey,
    is_reversed: bool,
    /// The columns that are the same in every row. They give up their room.
    uniform: Vec<SortKey>,
    table: Table,
}

impl EntriesPage {
    pub fn new(scope: Scope) -> Self {
        Self {
            sort_key: if scope == Scope::All {
                SortKey::Status
            } else {
                SortKey::Time
            },
            scope,
            title: String::new(),
            rows: Vec::new(),
            is_reversed: false,
            uniform: Vec::new(),
            table: Table::default(),
        }
    }

    /// Shows a cause's first entries, where the overview has room to spare.
    pub fn preview(
        set: &Examination,
        theme: Theme,
        cause: &Cause,
        area: Rect,
        buffer: &mut Buffer,
    ) {
        let mut page = Self::new(Scope::Cause(cause.id.clone()));
        let listed = cause
            .rows
            .iter()
            .copied()
            .filter(|&row| set.filter.holds(row));
        page.rows = listed.take(area.height.into()).collect();
        page.sort(set);
        let pane = Pane {
            title: cells::text(theme, "Its first entries", Tone::Strong),
            position: Some(format!("of {}", grouped(cause.rows.len()))),
            ..Pane::default()
        };
        page.draw_table(set, theme, pane, area, buffer);
    }

    fn draw_table(
        &mut self,
        set: &Examination,
        theme: Theme,
        pane: Pane,
        area: Rect,
        buffer: &mut Buffer,
    ) {
        let shown: Vec<_> = SortKey::ALL
            .into_iter()
            .filter(|key| !self.uniform.contains(key))
            .collect();
        let mut columns = Vec::new();
        for &key in &shown {
            columns.push(match key {
                SortKey::Status => Column::new("", Fit::Whole),
                SortKey::Time => Column::new(&self.heading(key, theme), Fit::Whole),
                _ => Column::new(&self.heading(key, theme), Fit::KeepStart),
            });
        }
        columns.extend([
            Column::new("mark", Fit::Whole),
            Column::new("about", Fit::Spare),
            Column::new("place", Fit::Spare),
        ]);
        let pattern = cells::time_pattern(set);
        let row = |index: usize| {
            let number = self.rows[index];
            let mut row: Vec<_> = shown
                .iter()
                .map(|&key| cell(set, theme, number, key, pattern))
                .collect();
            row.push(cells::mark(theme, set.reviews.of_row(&set.audit, number)));
            row.push(cells::about_entry(set, theme, set.audit.row(number)));
            row.push(cells::text(
                theme,
                cells::short_place(&set.place(number)),
                Tone::Dim,
            ));
            row
        };
        let if_empty = if set.is_loading() || set.filter.percent_searched().is_some() {
            "Nothing yet."
        } else {
            "No entry is here."
        };
        self.table.draw(
            theme,
            Listing {
                pane,
                columns,
                length: self.rows.len(),
                row: &row,
                if_empty,
            },
            area,
            buffer,
        );
    }

    fn sort(&mut self, set: &Examination) {
        self.rows.sort_unstable();
        self.rows = self.sort_key.sort(set, &self.rows);
        if self.is_reversed {
            self.rows.reverse();
        }
    }

    fn heading(&self, key: SortKey, theme: Theme) -> String {
        let arrow = match (key == self.sort_key, self.is_reversed, theme.ascii) {
            (false, ..) => "",
            (true, false, false) => " ↓",
            (true, true, false) => " ↑",
            (true, false, true) => " v",
            (true, true, true) => " ^",
        };
        key.name() + arrow
    }

    fn pane(&self, set: &Examination, theme: Theme) -> Pane {
        let order = match (self.sort_key, self.is_reversed) {
            (SortKey::Status, false) => "worst first".to_owned(),
            (key, false) => format!("by {}", key.name()),
            (key, true) => format!("by {}, reversed", key.name()),
        };
        let mut note = Vec::new();
        for &key in &self.uniform {
            let value = cell(set, theme, self.rows[0], key, "%F %T");
            let is_the_title = key == SortKey::Cause && matches!(self.scope, Scope::Cause(_));
            if !value.is_empty() && !is_the_title {
                let lead = if note.is_empty() { "all:" } else { "," };
                note.push(theme.span(format!("{lead} {} ", key.name()), Tone::Dim));
                note.extend(value);
            }
        }
        let title = [
            cells::text(theme, &self.title, Tone::Strong),
            cells::text(theme, &order, Tone::Plain),
        ];
        Pane {
            title: theme.separated(title.concat()),
            note,
            position: None,
            is_focused: true,
        }
    }
}

fn cell(set: &Examination, theme: Theme, number: u32, key: SortKey, time_pattern: &str) -> Cell {
    let row = set.audit.row(number);
    match key {
        SortKey::Status => vec![theme.outcome(cells::own_outcome(row))],
        SortKey::Time => cells::time(theme, row, time_pattern),
        SortKey::Says => cells::fact(theme, row, Fact::Says, row.traits.says()),
        SortKey::Signer => cells::fact(
            theme,
            row,
            Fact::Signer,
            row.traits.signer().map(cells::short_signer),
        ),
        SortKey::Action => cells::fact(
            theme,
            row,
            Fact::Subject,
            row.subject.map(cells::short_subject).as_deref(),
        ),
        SortKey::Cause => match cells::trouble(set, number) {
            Some((outcome, title)) => cells::text(theme, title, Tone::of(outcome)),
            None => Vec::new(),
        },
    }
}

/// Whether a column has the same in all of these rows, brackets included.
fn is_uniform(set: &Examination, rows: &[u32], key: SortKey) -> bool {
    let [first, _, ..] = *rows else { return false };
    let model = set.audit.row(first);
    let as_authentic =
        |row: Row, fact| row.traits.vouches_for(fact) == model.traits.vouches_for(fact);
    rows.iter().all(|&number| {
        let row = set.audit.row(number);
        match key {
            SortKey::Status => false,
            SortKey::Time => row.time == model.time && as_authentic(row, Fact::Time),
            SortKey::Says => {
                row.traits.says() == model.traits.says() && as_authentic(row, Fact::Says)
            }
            SortKey::Signer => {
                row.traits.signer() == model.traits.signer() && as_authentic(row, Fact::Signer)
            }
            SortKey::Action => row.subject == model.subject && as_authentic(row, Fact::Subject),
            SortKey::Cause => cells::trouble(set, number) == cells::trouble(set, first),
        }
    })
}

impl Page for EntriesPage {
    fn refresh(&mut self, set: &Examination) {
        // A cursor that has been moved stays on its entry while others arrive.
        let selected = self
            .rows
            .get(self.table.cursor)
            .copied()
            .filter(|_| self.table.cursor > 0);
        let (title, mut rows) = self.scope.resolve(set).unwrap_or_default();
        if self.scope != Scope::All {
            rows.retain(|&row| set.filter.holds(row));
        }
        self.title = title;
        self.uniform = SortKey::ALL
            .into_iter()
            .filter(|&key| is_uniform(set, &rows, key))
            .collect();
        self.rows = rows;
        self.sort(set);
        let cursor =
            selected.and_then(|selected| self.rows.iter().position(|&row| row == selected));
        self.table.cursor = cursor.unwrap_or(0);
    }

    fn draw(&mut self, set: &Examination, theme: Theme, area: Rect, buffer: &mut Buffer) {
        // A list is worth most with 15 rows, which a screen of 24 can only just give.
        let least = if area.height == 20 { 2 } else { 3 };
        // A short list leaves the rest to the details. It needs a border and a heading too.
        let spare = usize::from(area.height).saturating_sub(self.rows.len() + 3);
        let [upper, lower] = details::split(area, spare.clamp(least, 9) as u16);
        self.draw_table(set, theme, self.pane(set, theme), upper, buffer);
        if let Some(&row) = self.rows.get(self.table.cursor) {
            Details::of_entry(set, theme, row).draw(lower, buffer);
        }
    }

    fn table(&mut self) -> &mut Table {
        &mut self.table
    }

    fn length(&self) -> usize {
        self.rows.len()
    }

    fn item(&self, _: &Examination, index: usize) -> RowItem {
        RowItem::Entry(self.rows[index])
    }

    fn is_problem(&self, set: &Examination, index: usize) -> bool {
        cells::trouble(set, self.rows[index]).is_some()
    }

    fn hints(&self) -> Vec<Action> {
        vec![
            Action::ShowAction,
            Action::Filter,
            Action::Sort,
            Action::Mark,
            Action::Write,
            Action::Reverse,
        ]
    }

    fn act(&mut self, action: Action, set: &Examination) -> bool {
        match action {
            Action::Sort => {
                self.sort_key = self.sort_key.next();
                self.is_reversed = false;
            }
            Action::Reverse => self.is_reversed = !self.is_reversed,
            _ => return false,
        }
        self.table.cursor = 0;
        self.sort(set);
        true
    }
}
