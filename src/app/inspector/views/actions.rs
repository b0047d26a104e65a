//! A list of actions: all of them, or those that the findings of one kind are about.

use std::cmp::Reverse;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::cells;
use super::details::{self, Details};
use super::page::{Page, RowItem};
use crate::app::inspector::examination::Examination;
use crate::app::inspector::keys::Action;
use crate::app::inspector::pane::Pane;
use crate::app::inspector::table::{Cell, Column, Fit, Listing, Table};
use crate::app::present::counted;
use crate::app::present::theme::{Theme, Tone, finding_look};
use crate::{Fact, Finding, Outcome, Subject};

/// A row tells of no more of its action's entries than this.
const MAX_ENTRIES: usize = 4;

pub struct ActionsPage {
    /// The id of the cause whose findings are listed, if it is not the list of all actions.
    cause: Option<String>,
    title: String,
    /// The worst outcome of each, with its number among the actions or the findings.
    rows: Vec<(Outcome, u32)>,
    table: Table,
}

/// What one row is about.
struct ListedAction<'a> {
    subject: Option<&'a Subject>,
    entries: &'a [u32],
    finding: Option<&'a Finding>,
}

impl ActionsPage {
    pub fn of_all() -> Self {
        Self {
            cause: None,
            title: "Actions, worst first".to_owned(),
            rows: Vec::new(),
            table: Table::default(),
        }
    }

    pub fn of_findings(cause: String) -> Self {
        Self {
            cause: Some(cause),
            ..Self::of_all()
        }
    }

    fn listed<'a>(&self, set: &'a Examination, index: usize) -> ListedAction<'a> {
        let number = self.rows[index].1 as usize;
        if self.cause.is_some() {
            let finding = &set.audit.findings()[number];
            return ListedAction {
                subject: finding.subject.as_ref(),
                entries: &finding.rows,
                finding: Some(finding),
            };
        }
        let action = set.audit.action(number);
        ListedAction {
            subject: action.map(|action| action.subject),
            entries: action.map_or(&[], |action| action.rows),
            finding: action.and_then(|action| set.audit.findings_about(action.subject).next()),
        }
    }

    fn cells(&self, set: &Examination, theme: Theme, index: usize, pattern: &str) -> Vec<Cell> {
        let ListedAction {
            subject,
            entries,
            finding,
        } = self.listed(set, index);
        let outcome = self.rows[index].0;
        let first_few = &entries[..entries.len().min(MAX_ENTRIES)];
        let mut rows: Vec<_> = first_few.iter().map(|&row| set.audit.row(row)).collect();
        rows.sort_by_key(|row| row.time);
        let name = subject.map(cells::short_subject);
        let is_vouched_for = rows.iter().any(|row| row.traits.vouches_for(Fact::Subject));
        let mut says = Vec::new();
        for &row in &rows {
            if !says.is_empty() {
                says.push(theme.span(", ", Tone::Dim));
            }
            says.extend(cells::fact(theme, row, Fact::Says, row.traits.says()));
        }
        let cause = first_few
            .iter()
            .filter_map(|&row| set.audit.cause_of(row))
            .max_by_key(|cause| cause.outcome());
        let trouble = finding
            .map(|finding| finding.kind.title)
            .or(cause.map(|cause| cause.title.as_str()));
        let exhibits =
            subject.map(|subject| set.session.context.material.exhibits(&subject.to_string()));
        vec![
            vec![theme.outcome(outcome)],
            rows.first()
                .map(|&row| cells::time(theme, row, pattern))
                .unwrap_or_default(),
            name.map(|name| cells::claimed(theme, &name, is_vouched_for))
                .unwrap_or_default(),
            says,
            cells::text(
                theme,
                trouble.filter(|_| self.cause.is_none()).unwrap_or_default(),
                Tone::of(outcome),
            ),
            cells::mark(
                theme,
                finding.and_then(|finding| set.reviews.of_finding(&set.audit, finding)),
            ),
            cells::about(theme, &exhibits.unwrap_or_default()),
        ]
    }

    fn details(&self, set: &Examination, theme: Theme) -> Details {
        let ListedAction {
            subject,
            entries,
            finding,
        } = self.listed(set, self.table.cursor);
        let name = subject.map(Subject::to_string);
        let count = counted(entries.len(), "entry");
        let mut details = Details::new(theme, [count.as_str()].into_iter().chain(name.as_deref()));
        details.add_about(cells::about(
            theme,
            &set.session
                .context
                .material
                .exhibits(&name.unwrap_or_default()),
        ));
        if let Some(finding) = finding {
            details.add_finding(finding);
            details.add_mark(set.reviews.of_finding(&set.audit, finding));
        }
        for cause in entries
            .iter()
            .take(MAX_ENTRIES)
            .filter_map(|&row| set.audit.cause_of(row))
        {
            details.say("cause", &cause.title);
        }
        details.say("next", finding.map_or("", |finding| finding.kind.advice));
        details
    }
}

/// The worst among an action's entries and findings.
pub fn outcome_of(set: &Examination, subject: &Subject, entries: &[u32]) -> Outcome {
    let findings = set
        .audit
        .findings_about(subject)
        .map(|finding| finding_look(finding.kind));
    let entries = entries
        .iter()
        .map(|&row| cells::own_outcome(set.audit.row(row)));
    findings.chain(entries).max().unwrap_or(Outcome::Skipped)
}

impl Page for ActionsPage {
    fn refresh(&mut self, set: &Examination) {
        self.rows.clear();
        let Some(id) = &self.cause else {
            for (number, action) in (0..).zip((0..).map_while(|number| set.audit.action(number))) {
                if set.filter.holds_any(action.rows) {
                    self.rows
                        .push((outcome_of(set, action.subject, action.rows), number));
                }
            }
            let has_finding = |number: u32| {
                let action = set.audit.action(number as usize);
                action
                    .is_some_and(|action| set.audit.findings_about(action.subject).next().is_some())
            };
            return self.rows.sort_by_key(|&(outcome, number)| {
                Reverse((outcome, outcome > Outcome::Pass && has_finding(number)))
            });
        };
        let Some(cause) = set.audit.cause_named(id) else {
            return;
        };
        self.title.clone_from(&cause.title);
        for (number, finding) in (0..).zip(set.audit.findings()) {
            if cause.finding_kind() == Some(finding.kind) && set.lists_finding(finding) {
                self.rows.push((cause.outcome(), number));
            }
        }
    }

    fn draw(&mut self, set: &Examination, theme: Theme, area: Rect, buffer: &mut Buffer) {
        // Whoever opens a kind of finding asks which payments it is about.
        let (action_fit, about_fit) = match self.cause {
            Some(_) => (Fit::Spare, Fit::KeepStart),
            None => (Fit::KeepStart, Fit::Spare),
        };
        let columns = vec![
            Column::new("", Fit::Whole),
            Column::new("began", Fit::Whole),
            Column::new("action", action_fit),
            Column::new("says", Fit::KeepStart),
            Column::new("problem", Fit::KeepStart),
            Column::new("mark", Fit::Whole),
            Column::new("about", about_fit),
        ];
        let pane = Pane {
            title: cells::text(theme, &self.title, Tone::Strong),
            is_focused: true,
            ..Pane::default()
        };
        let if_empty = if set.is_loading() {
            "Actions are known once all is read."
        } else {
            "No action is here."
        };
        let pattern = cells::time_pattern(set);
        let [upper, lower] = details::split(area, 5);
        let mut table = std::mem::take(&mut self.table);
        let row = |index| self.cells(set, theme, index, pattern);
        table.draw(
            theme,
            Listing {
                pane,
                columns,
                length: self.rows.len(),
                row: &row,
                if_empty,
            },
            upper,
            buffer,
        );
        self.table = table;
        if !self.rows.is_empty() {
            self.details(set, theme).draw(lower, buffer);
        }
    }

    fn table(&mut self) -> &mut Table {
        &mut self.table
    }

    fn length(&self) -> usize {
        self.rows.len()
    }

    fn item(&self, set: &Examination, index: usize) -> RowItem {
        match self.listed(set, index).subject {
            Some(subject) if self.cause.is_none() => RowItem::Action(subject.clone()),
            _ => RowItem::Finding(self.rows[index].1 as usize),
        }
    }

    fn is_problem(&self, _: &Examination, index: usize) -> bool {
        self.rows[index].0 > Outcome::Pass
    }

    fn hints(&self) -> Vec<Action> {
        vec![Action::Mark, Action::Filter, Action::Write]
    }
}
