//! The five views of a set of entries, and the pages below them. Enter goes down, and Esc back.

mod action;
mod actions;
mod cells;
mod details;
mod entries;
mod files;
mod head;
mod keys;
mod overview;
mod page;
mod scope;
mod sorting;
mod timeline;
mod topics;

use std::time::{Duration, Instant};

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Position, Rect};

pub use cells::mark_words;
pub use page::RowItem;
pub use scope::Scope;

use super::examination::Examination;
use super::keys::{Action, Direction, Move, View};
use super::pane::draw_lines;
use crate::app::present::theme::Theme;
use action::ActionPage;
use actions::ActionsPage;
use entries::EntriesPage;
use page::Page;

pub const VIEWS: [View; 5] = [
    View::Overview,
    View::Entries,
    View::Actions,
    View::Keys,
    View::Files,
];

/// While rows arrive, making lists of them takes no more than one part in this many of the time.
const REFRESH_SHARE: u32 = 10;

/// A page, and the revision of the examination that its rows were made from.
struct Kept {
    page: Box<dyn Page>,
    revision: u64,
}

impl Kept {
    fn new(page: impl Page + 'static) -> Self {
        Self {
            page: Box::new(page),
            revision: 0,
        }
    }

    fn refresh(&mut self, set: &Examination) {
        if self.revision != set.revision {
            self.page.refresh(set);
            self.revision = set.revision;
        }
    }
}

pub struct Views {
    pub view: View,
    /// One for each of the views.
    tops: [Kept; 5],
    /// The pages that the user has gone down through.
    trail: Vec<Kept>,
    next_refresh: Instant,
    /// Where each view's name was in the last frame.
    tabs: Vec<Rect>,
}

impl Views {
    pub fn new() -> Self {
        Self {
            view: View::Overview,
            tops: [
                Kept::new(overview::Overview::default()),
                Kept::new(EntriesPage::new(Scope::All)),
                Kept::new(ActionsPage::of_all()),
                Kept::new(keys::KeysPage::default()),
                Kept::new(files::FilesPage::default()),
            ],
            trail: Vec::new(),
            next_refresh: Instant::now(),
            tabs: Vec::new(),
        }
    }

    fn kept(&mut self) -> &mut Kept {
        self.trail
            .last_mut()
            .unwrap_or(&mut self.tops[self.view as usize])
    }

    pub fn page(&mut self) -> &mut dyn Page {
        &mut *self.kept().page
    }

    /// Brings the shown page up to date.
    pub fn refresh(&mut self, set: &mut Examination) {
        set.select();
        self.kept().refresh(set);
        self.next_refresh = Instant::now();
    }

    /// The same, unless more rows are on their way and it was done a moment ago.
    pub fn refresh_if_due(&mut self, set: &mut Examination) {
        let is_growing = set.is_loading() || set.filter.percent_searched().is_some();
        let started = Instant::now();
        if !is_growing || started >= self.next_refresh {
            self.refresh(set);
            self.next_refresh =
                started + (started.elapsed() * REFRESH_SHARE).min(Duration::from_secs(1));
        }
    }

    /// Brings every page up to date, so that a later key finds it ready.
    pub fn refresh_all(&mut self, set: &mut Examination) {
        set.select();
        for kept in self.tops.iter_mut().chain(&mut self.trail) {
            kept.refresh(set);
        }
    }

    pub fn show(&mut self, view: View, set: &mut Examination) {
        self.view = view;
        self.trail.clear();
        self.refresh(set);
    }

    pub fn is_at_top(&self) -> bool {
        self.trail.is_empty()
    }

    /// Returns whether there was a page to go back to.
    pub fn go_up(&mut self, set: &mut Examination) -> bool {
        let has_left = self.trail.pop().is_some();
        if has_left {
            self.refresh(set);
        }
        has_left
    }

    /// Opens the page that lies below an item, if there is one.
    pub fn go_down(&mut self, item: RowItem, set: &mut Examination) {
        let is_of_findings = |id| {
            set.audit
                .cause_named(id)
                .is_some_and(|cause| cause.finding_kind().is_some())
        };
        self.trail.push(match &item {
            RowItem::Cause(id) if is_of_findings(id) => {
                Kept::new(ActionsPage::of_findings(id.clone()))
            }
            RowItem::Cause(id) => Kept::new(EntriesPage::new(Scope::Cause(id.clone()))),
            RowItem::Entries(scope) => Kept::new(EntriesPage::new(scope.clone())),
            RowItem::Action(subject) => Kept::new(ActionPage::new(subject.clone())),
            RowItem::Finding(position) => {
                let finding = &set.audit.findings()[*position];
                match &finding.subject {
                    Some(subject) => Kept::new(ActionPage::new(subject.clone())),
                    None => Kept::new(EntriesPage::new(Scope::Finding(
                        set.audit.finding_id(finding),
                    ))),
                }
            }
            RowItem::Entry(_)
            | RowItem::Period(_)
            | RowItem::UnreadFile(_)
            | RowItem::Nothing(_) => return,
        });
        self.refresh(set);
    }

    pub fn depth(&self) -> usize {
        self.trail.len()
    }

    pub fn selected(&mut self, set: &Examination) -> Option<RowItem> {
        let page = self.page();
        let cursor = page.table().cursor.min(page.length().checked_sub(1)?);
        Some(page.item(set, cursor))
    }

    /// Moves to an item's row, if the page has it.
    pub fn select(&mut self, item: &RowItem, set: &Examination) {
        let page = self.page();
        if let Some(index) = (0..page.length()).find(|&index| page.item(set, index) == *item) {
            page.table().cursor = index;
        }
    }

    pub fn move_cursor(&mut self, by: Move) {
        let page = self.page();
        let length = page.length();
        page.table().move_cursor(by, length);
    }

    /// Moves to the nearest row in this direction that is wanted, and returns whether there is one.
    pub fn move_to_next(
        &mut self,
        direction: Direction,
        is_wanted: impl Fn(&dyn Page, usize) -> bool,
    ) -> bool {
        let page = self.page();
        let cursor = page.table().cursor;
        let found = match direction {
            Direction::Next => (cursor + 1..page.length()).find(|&index| is_wanted(page, index)),
            Direction::Previous => {
                (0..cursor.min(page.length())).rfind(|&index| is_wanted(page, index))
            }
        };
        page.table().cursor = found.unwrap_or(cursor);
        found.is_some()
    }

    /// The same on the page above, which it goes up to only if there is such a row.
    pub fn go_up_to_next(
        &mut self,
        direction: Direction,
        is_wanted: impl Fn(&dyn Page, usize) -> bool,
    ) -> bool {
        let Some(left) = self.trail.pop() else {
            return false;
        };
        let has_moved = self.move_to_next(direction, is_wanted);
        if !has_moved {
            self.trail.push(left);
        }
        has_moved
    }

    pub fn shows_one_action(&mut self) -> bool {
        self.page().is_one_action()
    }

    /// From an action's page, goes to that of the next row in the list that it was opened from.
    pub fn step_above(&mut self, direction: Direction, set: &mut Examination) -> bool {
        let action_of = |item, set: &Examination| match item {
            RowItem::Entry(row) => set.audit.row(row).subject.cloned().map(RowItem::Action),
            RowItem::Action(_) | RowItem::Finding(_) => Some(item),
            _ => None,
        };
        let has_moved = self.go_up_to_next(direction, |page, index| {
            action_of(page.item(set, index), set).is_some()
        });
        if has_moved && let Some(item) = self.selected(set).and_then(|item| action_of(item, set)) {
            self.go_down(item, set);
        }
        has_moved
    }

    /// Such as `3/12`.
    pub fn position(&mut self) -> String {
        let page = self.page();
        let length = page.length();
        page.table().position(length)
    }

    /// Selects what is under the pointer. What is selected already is to be opened.
    pub fn click(&mut self, at: Position) -> Option<Action> {
        if let Some(tab) = self.tabs.iter().position(|tab| tab.contains(at)) {
            return Some(Action::View(VIEWS[tab]));
        }
        let page = self.page();
        if page.click(at) {
            return None;
        }
        let table = page.table();
        let row = table.row_at(at)?;
        (std::mem::replace(&mut table.cursor, row) == row).then_some(Action::Open)
    }

    pub fn draw(&mut self, set: &Examination, theme: Theme, area: Rect, buffer: &mut Buffer) {
        let lines = head::lines(set, self.view, theme, area.width.into());
        let height = (lines.len() as u16).min(area.height.div_ceil(3));
        let [top, body] =
            Layout::vertical([Constraint::Length(height), Constraint::Fill(1)]).areas(area);
        self.tabs = head::tab_areas(top);
        draw_lines(top, buffer, lines);
        self.page().draw(set, theme, body, buffer);
    }
}
