//! One action: its material, and every entry that names it, whatever its status.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::{Line, Span};

use super::actions::outcome_of;
use super::cells;
use super::details::Details;
use super::page::{Page, RowItem};
use crate::app::inspector::examination::Examination;
use crate::app::inspector::keys::{Action, Direction};
use crate::app::inspector::pane::{Pane, draw_lines};
use crate::app::inspector::table::{Cell, Column, Fit, Listing, Table};
use crate::app::present::paragraph::cut;
use crate::app::present::theme::{Theme, Tone};
use crate::json::Style;
use crate::{Exhibit, Fact, Outcome, Subject};

pub struct ActionPage {
    subject: Subject,
    outcome: Outcome,
    /// The rows are these, and then the entries in the order of their times.
    exhibits: Vec<Exhibit>,
    entries: Vec<u32>,
    time_pattern: &'static str,
    table: Table,
}

impl ActionPage {
    pub fn new(subject: Subject) -> Self {
        Self {
            subject,
            outcome: Outcome::Skipped,
            exhibits: Vec::new(),
            entries: Vec::new(),
            time_pattern: "",
            table: Table::default(),
        }
    }

    fn entry_at(&self, index: usize) -> Option<u32> {
        self.entries
            .get(index.checked_sub(self.exhibits.len())?)
            .copied()
    }

    fn headline(&self, set: &Examination, theme: Theme, room: usize) -> Line<'static> {
        let mut parts = cells::text(
            theme,
            &format!("Action {}", cells::short_subject(&self.subject)),
            Tone::Strong,
        );
        let day = self
            .entries
            .first()
            .and_then(|&row| set.audit.row(row).time);
        parts.extend(day.map(|time| theme.span(time.format("%-d %b %Y"), Tone::Plain)));
        for finding in set.audit.findings_about(&self.subject) {
            parts.push(theme.span(finding.kind.title, Tone::of(self.outcome)));
        }
        let lead = vec![Span::raw(" "), theme.outcome(self.outcome), Span::raw(" ")];
        Line::from(cut(theme, [lead, theme.separated(parts)].concat(), room))
    }

    fn cells(&self, set: &Examination, theme: Theme, index: usize) -> Vec<Cell> {
        let Some(number) = self.entry_at(index) else {
            return exhibit_cells(theme, &self.exhibits[index]);
        };
        let row = set.audit.row(number);
        let mut what = cells::fact(theme, row, Fact::Says, row.traits.says());
        if let Some(cause) = set.audit.cause_of(number) {
            what.push(Span::raw(" "));
            what.extend(cells::text(theme, &cause.title, Tone::of(cause.outcome())));
        } else if let Some(signer) = row.traits.signer() {
            what.push(Span::raw(" by "));
            what.extend(cells::fact(
                theme,
                row,
                Fact::Signer,
                Some(cells::short_signer(signer)),
            ));
        }
        let format = row.traits.format_name();
        vec![
            cells::time(theme, row, self.time_pattern),
            vec![theme.outcome(cells::own_outcome(row))],
            cells::text(
                theme,
                format.rsplit(' ').next().unwrap_or_default(),
                Tone::Strong,
            ),
            what,
            cells::text(theme, cells::short_place(&set.place(number)), Tone::Dim),
        ]
    }

    fn details(&self, set: &Examination, theme: Theme) -> Option<Details> {
        if let Some(row) = self.entry_at(self.table.cursor) {
            return Some(Details::of_entry(set, theme, row));
        }
        let exhibit = self.exhibits.get(self.table.cursor)?;
        let place = exhibit.provenance.as_ref().map(ToString::to_string);
        let mut details = Details::new(theme, [exhibit.title].into_iter().chain(place.as_deref()));
        details.say(
            "",
            match exhibit.outcome {
                Outcome::Pass => "Digests lead to it from the action's name.",
                Outcome::Fail => "It is offered for this action, but the digests lead to another.",
                _ => "Nothing vouches for it, so anyone could have changed it.",
            },
        );
        for (name, value) in exhibit.value.children().take(MAX_MEMBERS) {
            details.say(
                "",
                &format!(
                    "{}: {}",
                    name.unwrap_or("-"),
                    Style::as_written().write(value)
                ),
            );
        }
        Some(details)
    }
}

/// More than any pane shows.
const MAX_MEMBERS: usize = 60;
/// The details have the rest, so a long piece does not crowd out the places.
const SUMMARY_WIDTH: usize = 44;

fn exhibit_cells(theme: Theme, exhibit: &Exhibit) -> Vec<Cell> {
    let tone = if exhibit.outcome == Outcome::Pass {
        Tone::Plain
    } else {
        Tone::Unsigned
    };
    let place = exhibit
        .provenance
        .as_ref()
        .map(ToString::to_string)
        .unwrap_or_default();
    vec![
        Vec::new(),
        vec![theme.outcome(exhibit.outcome)],
        cells::text(theme, exhibit.title, Tone::Strong),
        cut(
            theme,
            cells::text(theme, &exhibit.summary, tone),
            SUMMARY_WIDTH,
        ),
        cells::text(theme, cells::short_place(&place), Tone::Dim),
    ]
}

impl Page for ActionPage {
    fn refresh(&mut self, set: &Examination) {
        let was_empty = self.entries.is_empty();
        let audit = &set.audit;
        let action = audit
            .action_named(&self.subject)
            .and_then(|number| audit.action(number));
        self.entries = action.map_or(Vec::new(), |action| action.rows.to_vec());
        self.entries.sort_by_key(|&row| audit.row(row).time);
        self.exhibits = set
            .session
            .context
            .material
            .exhibits(&self.subject.to_string());
        self.outcome = outcome_of(set, &self.subject, &self.entries);
        let span = audit.span_of(&self.entries);
        let is_one_day = span.is_none_or(|span| span.first.format("%F") == span.last.format("%F"));
        self.time_pattern = if is_one_day {
            "%T"
        } else {
            cells::time_pattern(set)
        };
        if was_empty && !self.entries.is_empty() {
            let problem = self
                .entries
                .iter()
                .position(|&row| audit.cause_of(row).is_some());
            self.table.cursor = self.exhibits.len() + problem.unwrap_or(0);
        }
    }

    fn draw(&mut self, set: &Examination, theme: Theme, area: Rect, buffer: &mut Buffer) {
        let about = cells::about(theme, &self.exhibits);
        let mut head = vec![self.headline(set, theme, area.width.into())];
        if !about.is_empty() {
            head.push(Line::from(cut(
                theme,
                [vec![Span::raw("   ")], about].concat(),
                area.width.into(),
            )));
        }
        let length = self.length();
        let table_height = (length.max(1) + 2).min(usize::from(area.height) * 2 / 3) as u16;
        let heights = [
            Constraint::Length(head.len() as u16),
            Constraint::Length(table_height),
            Constraint::Fill(1),
        ];
        let [top, upper, lower] = Layout::vertical(heights).areas(area);
        draw_lines(top, buffer, head);

        let fits = [
            Fit::Whole,
            Fit::Whole,
            Fit::Whole,
            Fit::KeepStart,
            Fit::Spare,
        ];
        let columns = fits.map(|fit| Column::new("", fit)).into();
        let title = cells::text(theme, "What happened, by the signers' clocks", Tone::Strong);
        let pane = Pane {
            title,
            is_focused: true,
            ..Pane::default()
        };
        let mut table = std::mem::take(&mut self.table);
        let row = |index| self.cells(set, theme, index);
        table.draw(
            theme,
            Listing {
                pane,
                columns,
                length,
                row: &row,
                if_empty: "Nothing names it.",
            },
            upper,
            buffer,
        );
        self.table = table;
        if let Some(details) = self.details(set, theme) {
            details.draw(lower, buffer);
        }
    }

    fn table(&mut self) -> &mut Table {
        &mut self.table
    }

    fn length(&self) -> usize {
        self.exhibits.len() + self.entries.len()
    }

    fn item(&self, _: &Examination, index: usize) -> RowItem {
        self.entry_at(index).map_or(
            RowItem::Nothing("This is material, not a receipt."),
            RowItem::Entry,
        )
    }

    fn is_problem(&self, set: &Examination, index: usize) -> bool {
        self.entry_at(index)
            .is_some_and(|row| cells::trouble(set, row).is_some())
    }

    fn is_one_action(&self) -> bool {
        true
    }

    fn hints(&self) -> Vec<Action> {
        vec![Action::Entry(Direction::Next), Action::Mark]
    }
}
