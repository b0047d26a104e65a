//! The list of entries, worst first. It keeps a place and a summary for each, and reads an entry again to open it.

mod draw;
mod filter;
mod panels;
mod scan;

use std::cmp::Reverse;
use std::sync::Arc;
use std::sync::mpsc::Sender;

use indexmap::IndexSet;
use ratatui::layout::{Position, Rect};

use filter::Filter;
pub use filter::FilterMenu;
pub use scan::Scanned;

use super::keys::{Direction, Move};
use super::viewport::{Count, Viewport};
use super::{Message, Subject, demo};
use crate::app::input::{Location, Notice};
use crate::app::present::{grouped, headline};
use crate::app::run::{CLEAN, Exit, Summary, Tally, WARNED};
use crate::app::session::Session;
use crate::join::{Action, Actions, Anomaly};
use crate::json::Text;
use crate::{Entry, Report};

struct Row {
    location: Location,
    /// Its number in the tally.
    summary: u32,
    /// The signer, what it says, and the pointer, as positions in `words`.
    words: [u32; 3],
}

#[derive(Default)]
pub struct List {
    session: Arc<Session>,
    is_demo: bool,
    rows: Vec<Row>,
    words: IndexSet<Text>,
    tally: Tally,
    /// What the verdicts rest on, once the scan has ended.
    trust: String,
    notices: Vec<Notice>,
    /// It is held while the scan runs.
    ticket: Option<Arc<()>>,
    /// The bytes that are done, and those that there are.
    progress: (u64, Option<u64>),
    actions: Actions,
    anomalies: Vec<(Anomaly, usize)>,
    /// For each row, its position in `actions`, or a number past the end.
    action_of: Vec<u32>,
    filter: Filter,
    /// The rows that pass the filter, by rank. Each arrives at the end of its rank, so they need no sorting.
    ranks: [Vec<u32>; CLEAN + 1],
    /// Until the user chooses a row, the cursor stays at the top, on the worst one so far.
    chosen: Option<u32>,
    viewport: Viewport,
    area: Rect,
    /// It is there while the findings and notices have the whole screen.
    set_view: Option<Viewport>,
}

impl List {
    pub fn scan(subject: &Subject, sender: &Sender<Message>) -> Self {
        let (ticket, session) = (Arc::new(()), subject.session.clone());
        scan::start(session.clone(), Arc::downgrade(&ticket), sender.clone());
        Self {
            progress: (0, session.plan.size()),
            session,
            is_demo: subject.is_demo,
            ticket: Some(ticket),
            ..Self::default()
        }
    }

    pub fn rescan(&self, subject: &Subject, sender: &Sender<Message>) -> Self {
        Self {
            chosen: self.chosen,
            ..Self::scan(subject, sender)
        }
    }

    /// Adds what the scan has found. It returns false for a message from an earlier scan.
    pub fn take(&mut self, scanned: Scanned) -> bool {
        if self
            .ticket
            .as_ref()
            .is_none_or(|ticket| Arc::as_ptr(ticket) != scanned.ticket.as_ptr())
        {
            return false;
        }
        let before = self.cursor();
        for found in scanned.found {
            let summary = self.tally.add(found.summary, found.location) as u32;
            let words = found
                .words
                .map(|word| self.words.insert_full(word).0 as u32);
            self.rows.push(Row {
                location: found.location,
                summary,
                words,
            });
            self.admit(self.rows.len() as u32 - 1);
        }
        // The chosen row keeps its place on the screen while worse ones arrive above it.
        self.viewport.top += self.cursor().saturating_sub(before);
        self.notices.extend(scanned.notices);
        self.progress.0 += scanned.bytes;
        if let Some(actions) = scanned.actions {
            self.action_of = vec![u32::MAX; self.rows.len()];
            for (number, action) in (0..).zip(actions.list()) {
                actions
                    .entries(action)
                    .iter()
                    .for_each(|&row| self.action_of[row as usize] = number);
            }
            (self.anomalies, self.actions, self.ticket) = (actions.counts(), actions, None);
            self.trust = headline::trust(&self.session.context, self.tally.has_profile());
            self.notices
                .sort_by_key(|notice| Reverse(Exit::of_notice(notice)));
            self.apply_filter();
        }
        true
    }

    fn admit(&mut self, row: u32) {
        if self.filter.admits(self, row) {
            self.ranks[self.rank(row)].push(row);
        }
    }

    /// A finding ranks as a warning, and a conflict as a rejection. The demo is a story, so it keeps its order.
    fn rank(&self, row: u32) -> usize {
        let finding = self.anomalies_of(row).next().map(|gravest| {
            if gravest == Anomaly::Conflict {
                0
            } else {
                WARNED
            }
        });
        if self.is_demo {
            0
        } else {
            self.summary(row).rank().min(finding.unwrap_or(CLEAN))
        }
    }

    fn summary(&self, row: u32) -> &Summary {
        self.tally.summary(self.rows[row as usize].summary as usize)
    }

    fn action(&self, row: u32) -> Option<&Action> {
        self.actions
            .list()
            .get(*self.action_of.get(row as usize)? as usize)
    }

    fn anomalies_of(&self, row: u32) -> impl Iterator<Item = Anomaly> {
        self.action(row)
            .filter(|_| !self.is_demo)
            .into_iter()
            .flat_map(Action::anomalies)
    }

    pub fn anomalies_of_selected(&self) -> Vec<Anomaly> {
        self.selected()
            .into_iter()
            .flat_map(|row| self.anomalies_of(row))
            .collect()
    }

    fn words(&self, row: u32) -> [&str; 3] {
        self.rows[row as usize]
            .words
            .map(|word| self.words[word as usize].as_str())
    }

    fn place(&self, row: u32) -> String {
        self.session
            .plan
            .place(self.rows[row as usize].location, self.words(row)[2])
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn is_scanning(&self) -> bool {
        self.ticket.is_some()
    }

    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }

    pub fn exit(&self) -> Exit {
        let unread = if self.is_scanning() {
            Exit::Unverified
        } else {
            Exit::Verified
        };
        self.tally
            .exit()
            .max(Exit::of_notices(&self.notices))
            .max(unread)
    }

    fn shown(&self) -> usize {
        self.ranks.iter().map(Vec::len).sum()
    }

    fn row_at(&self, position: usize) -> Option<u32> {
        self.ranks.iter().flatten().nth(position).copied()
    }

    fn position_of(&self, row: u32) -> Option<usize> {
        let rank = ((row as usize) < self.len()).then(|| self.rank(row))?;
        Some(
            self.ranks[..rank].iter().map(Vec::len).sum::<usize>()
                + self.ranks[rank].binary_search(&row).ok()?,
        )
    }

    fn cursor(&self) -> usize {
        self.chosen
            .and_then(|row| self.position_of(row))
            .unwrap_or(0)
    }

    pub fn selected(&self) -> Option<u32> {
        self.row_at(self.cursor())
    }

    /// Such as `3/120`.
    pub fn position(&self) -> String {
        format!(
            "{}/{}",
            grouped((self.cursor() + 1).min(self.shown())),
            grouped(self.shown())
        )
    }

    /// Puts the cursor on a row, and lifts the filter if that hides it.
    pub fn select(&mut self, row: u32) {
        if self.position_of(row).is_none() {
            self.set_filter(Filter::All);
        }
        self.chosen = Some(row);
    }

    pub fn move_cursor(&mut self, by: Move) {
        let length = Count(self.set_length());
        match &mut self.set_view {
            Some(viewport) => viewport.scroll(&length, by),
            None => {
                self.chosen =
                    self.row_at(self.viewport.moved(&Count(self.shown()), self.cursor(), by))
            }
        }
    }

    /// Selects the row under a click. It returns whether that row was selected already.
    pub fn click(&mut self, at: Position) -> bool {
        let position = self
            .area
            .contains(at)
            .then(|| self.viewport.shown.get(usize::from(at.y - self.area.y)))
            .flatten();
        let (before, clicked) = (
            self.selected(),
            position.and_then(|&position| self.row_at(position)),
        );
        self.chosen = clicked.or(self.chosen);
        clicked.is_some() && clicked == before
    }

    pub fn set_filter(&mut self, filter: Filter) {
        if filter != self.filter {
            self.filter = filter;
            self.apply_filter();
        }
    }

    fn apply_filter(&mut self) {
        self.ranks = Default::default();
        (0..self.len() as u32).for_each(|row| self.admit(row));
    }

    pub fn shows_set(&self) -> bool {
        self.set_view.is_some()
    }

    pub fn toggle_set(&mut self) {
        self.set_view = (!self.shows_set() && self.set_length() > 0).then(Viewport::default);
    }

    pub fn toggle_problems_only(&mut self) {
        self.set_filter(if self.filter == Filter::Problems {
            Filter::All
        } else {
            Filter::Problems
        });
    }

    /// The shown rows after the cursor, or before it backwards.
    fn onward(&self, direction: Direction) -> Box<dyn Iterator<Item = u32> + '_> {
        let rows = self.ranks.iter().flatten().copied();
        match direction {
            Direction::Next => Box::new(rows.skip(self.cursor() + 1)),
            Direction::Previous => Box::new(rows.rev().skip(self.shown() - self.cursor())),
        }
    }

    pub fn next_problem(&self, direction: Direction) -> Option<u32> {
        self.onward(direction)
            .find(|&row| Filter::Problems.admits(self, row))
    }

    /// The next record of the selected entry's action: its outcome, or its evaluation.
    pub fn other_half(&self) -> Result<u32, &'static str> {
        if self.is_scanning() {
            return Err("Actions are joined once everything has been read.");
        }
        let row = self.selected().ok_or("No entry is selected.")?;
        let rows = self.actions.entries(
            self.action(row)
                .ok_or("Only an authentic evaluation or outcome is joined to its action.")?,
        );
        let next = rows
            .iter()
            .cycle()
            .skip_while(|&&other| other != row)
            .nth(1)
            .filter(|&&next| next != row);
        next.copied()
            .ok_or("No other authentic record names this action.")
    }

    /// Selects the next row with `wanted`, which is in lower case, in one of its cells or its action.
    pub fn find(&mut self, wanted: &str, direction: Direction) -> bool {
        let has = |text: &str| text.to_lowercase().contains(wanted);
        let words: Vec<_> = self.words.iter().map(|word| has(word)).collect();
        let inputs: Vec<_> = self
            .session
            .plan
            .inputs
            .iter()
            .map(|input| has(&input.name))
            .collect();
        let in_summary = |summary: &Summary| {
            has(summary.status.name())
                || has(summary.format.name)
                || summary.problems().any(|(_, rule)| has(rule.id))
        };
        let summaries: Vec<_> = self.tally.summaries().map(in_summary).collect();
        let could_be_place = wanted.contains([':', '#']);
        let could_be_action = wanted.len() >= 4
            && wanted
                .trim_start_matches("sha256:")
                .bytes()
                .all(|byte| byte.is_ascii_hexdigit());
        let matches = |&number: &u32| {
            let row = &self.rows[number as usize];
            row.words.iter().any(|&word| words[word as usize])
                || inputs[row.location.input as usize]
                || summaries[row.summary as usize]
                || (could_be_place && has(&self.place(number)))
                || (could_be_action
                    && self
                        .action(number)
                        .is_some_and(|action| has(&action.action_ref.to_string())))
                || (self.is_demo && has(demo::SAMPLES[number as usize].caption))
        };
        let mut all = self.ranks.iter().flatten().copied();
        let wrapped = || {
            if direction == Direction::Next {
                all.find(matches)
            } else {
                all.rfind(matches)
            }
        };
        let found = self.onward(direction).find(matches).or_else(wrapped);
        self.chosen = found.or(self.chosen);
        found.is_some()
    }

    /// Reads a row's entry again, if it is still there.
    pub fn entry(&self, row: u32) -> Option<(Entry, Location)> {
        let location = self.rows[row as usize].location;
        let chunk = self.session.plan.inputs[location.input as usize]
            .chunk_at(location.position)
            .ok()?;
        Some((chunk.entries().nth(location.index as usize)?, location))
    }

    /// Whether a fresh report is what the row says.
    pub fn agrees(&self, row: u32, report: &Report) -> bool {
        *self.summary(row) == Summary::of(report)
    }
}
