//! Going down, back and along: among the views, their pages and the receipts.

use super::Work;
use crate::Query;
use crate::app::inspector::keys::{Action, Direction, Move, View};
use crate::app::inspector::views::{RowItem, Scope, VIEWS};

const PROBLEMS: &str = "-status:verified";

impl Work {
    pub fn show(&mut self, view: View) {
        self.receipt = None;
        self.reopening = None;
        self.views.show(view, &mut self.set);
    }

    /// Narrows the lists, and shows one that it narrows. Clearing the query goes back.
    pub fn apply(&mut self, query: Query) {
        let shown = self.views.view;
        if self.set.filter.query.is_empty() {
            self.query_origin = shown;
        }
        let view = match shown {
            View::Entries if query.is_empty() => self.query_origin,
            _ if query.is_empty() => shown,
            View::Actions => shown,
            _ => View::Entries,
        };
        self.set.set_query(query);
        self.show(view);
        if view != View::Overview {
            self.views.move_cursor(Move::First);
        }
    }

    pub fn act_on_views(&mut self, action: Action) {
        if self.views.page().act(action, &self.set) {
            return;
        }
        let turned = |by: usize| VIEWS[(self.views.view as usize + by) % VIEWS.len()];
        match action {
            Action::Move(by) => self.views.move_cursor(by),
            Action::Open | Action::Right => self.go_down(),
            Action::Back | Action::Left => self.go_back(),
            Action::NextPane => self.show(turned(1)),
            Action::PreviousPane => self.show(turned(VIEWS.len() - 1)),
            Action::ProblemsOnly if self.set.filter.query.to_string() == PROBLEMS => {
                self.apply(Query::default())
            }
            Action::ProblemsOnly => self.apply(Query::parse(PROBLEMS).unwrap_or_default()),
            Action::Sort | Action::Reverse => self.say("Only entries can be sorted. 2 lists them."),
            _ => self.say("That key works on a receipt. Enter goes down to one."),
        }
    }

    fn go_down(&mut self) {
        match self.views.selected(&self.set) {
            Some(RowItem::Entry(row)) => self.open(row),
            Some(RowItem::Period(period)) => {
                self.apply(Query::parse(&period.query()).unwrap_or_default())
            }
            Some(RowItem::UnreadFile(_)) => self.say("This file has no entries."),
            Some(RowItem::Nothing(reason)) => self.say(reason),
            Some(item) => self.views.go_down(item, &mut self.set),
            None => {}
        }
    }

    /// Whether Esc has something to leave: a receipt, a page, a query or a view.
    pub fn can_go_back(&self) -> bool {
        if self.receipt.is_some() {
            return self.is_a_set();
        }
        !self.views.is_at_top()
            || !self.set.filter.query.is_empty()
            || self.views.view != View::Overview
    }

    pub fn go_back(&mut self) {
        if self.receipt.take().is_some() || self.views.go_up(&mut self.set) {
            return;
        }
        if self.set.filter.query.is_empty() {
            self.show(View::Overview);
        } else {
            self.apply(Query::default());
        }
    }

    /// The open entry, or else the selected one.
    pub fn current_row(&mut self) -> Option<u32> {
        match (&self.receipt, self.views.selected(&self.set)) {
            (Some((row, _)), _) => Some(*row),
            (None, Some(RowItem::Entry(row))) => Some(row),
            _ => None,
        }
    }

    pub fn show_action(&mut self) {
        let Some(row) = self.current_row() else {
            return self.say("Select an entry first. 3 lists the actions.");
        };
        match self.set.audit.row(row).subject.cloned() {
            None => self.say("This entry names no action."),
            Some(_) if self.set.is_loading() => self.say("Actions are known once all is read."),
            Some(subject) => {
                self.receipt = None;
                self.views.go_down(RowItem::Action(subject), &mut self.set);
            }
        }
    }

    /// Goes to the next entry or, from an action's page, to the next action.
    pub fn step_entry(&mut self, direction: Direction) {
        let set = &self.set;
        let has_moved = if self.receipt.is_some() {
            self.views.move_to_next(direction, |page, index| {
                matches!(page.item(set, index), RowItem::Entry(_))
            })
        } else if self.views.shows_one_action() {
            self.views.step_above(direction, &mut self.set)
        } else {
            self.views.move_to_next(direction, |_, _| true)
        };
        match direction {
            _ if has_moved && self.receipt.is_some() => self.go_down(),
            _ if has_moved => {}
            Direction::Next => self.say("This is the last one."),
            Direction::Previous => self.say("This is the first one."),
        }
    }

    pub fn step_problem(&mut self, direction: Direction) {
        if self
            .receipt()
            .is_some_and(|receipt| receipt.step_problem(direction))
        {
            return;
        }
        let starts_at_a_cause =
            self.receipt.is_none() && self.views.view == View::Overview && self.views.is_at_top();
        let opens = self.receipt.is_some() || starts_at_a_cause;
        let has_moved = if self
            .receipt()
            .is_some_and(|receipt| receipt.is_hypothetical())
            || !self.is_a_set()
        {
            // A what-if would be lost by moving on.
            false
        } else if starts_at_a_cause {
            self.enter_cause(direction)
        } else {
            self.next_problem(direction) || self.enter_next_cause(direction)
        };
        if has_moved && opens {
            self.go_down();
        }
        let has_problem = self
            .receipt()
            .is_some_and(|receipt| receipt.select_outermost_problem(direction));
        match (has_moved, has_problem) {
            (true, _) => {}
            (false, true) => self.say("There are no more problems, so it started over."),
            (false, false) => self.say("There are no more problems."),
        }
    }

    fn next_problem(&mut self, direction: Direction) -> bool {
        let set = &self.set;
        self.views
            .move_to_next(direction, |page, index| page.is_problem(set, index))
    }

    /// Lists the selected cause's entries, with the cursor on the first in this direction.
    fn enter_cause(&mut self, direction: Direction) -> bool {
        let Some(RowItem::Cause(id)) = self.views.selected(&self.set) else {
            return false;
        };
        self.views
            .go_down(RowItem::Entries(Scope::Cause(id)), &mut self.set);
        self.views.move_cursor(if direction == Direction::Next {
            Move::First
        } else {
            Move::Last
        });
        self.views.selected(&self.set).is_some()
    }

    /// Past the last entry of one cause come those of the next.
    fn enter_next_cause(&mut self, direction: Direction) -> bool {
        if self.views.view != View::Overview || self.views.depth() != 1 {
            return false;
        }
        let set = &self.set;
        let has_entries = |item| match item {
            RowItem::Cause(id) => set
                .audit
                .cause_named(&id)
                .is_some_and(|cause| !cause.rows.is_empty()),
            _ => false,
        };
        self.views
            .go_up_to_next(direction, |page, index| has_entries(page.item(set, index)))
            && self.enter_cause(direction)
    }
}
