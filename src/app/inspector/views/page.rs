//! What all pages have in common.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};

use super::scope::Scope;
use crate::app::inspector::examination::Examination;
use crate::app::inspector::keys::Action;
use crate::app::inspector::table::Table;
use crate::app::present::theme::Theme;
use crate::{Period, Subject};

/// What a row stands for.
#[derive(Clone, PartialEq)]
pub enum RowItem {
    Entry(u32),
    /// A cause, by its id.
    Cause(String),
    /// A finding, by its position among all.
    Finding(usize),
    Action(Subject),
    /// Some entries that belong together.
    Entries(Scope),
    Period(Period),
    /// A file that was not read, by its number.
    UnreadFile(usize),
    /// There is nothing below it, for this reason.
    Nothing(&'static str),
}

/// One screenful: a table, and what there is to say about its selected row.
pub trait Page {
    /// Makes the rows anew. What they refer to may have been judged again since.
    fn refresh(&mut self, set: &Examination);
    fn draw(&mut self, set: &Examination, theme: Theme, area: Rect, buffer: &mut Buffer);
    fn table(&mut self) -> &mut Table;
    fn length(&self) -> usize;
    fn item(&self, set: &Examination, index: usize) -> RowItem;
    fn is_problem(&self, set: &Examination, index: usize) -> bool;
    /// The keys of most use here, the most useful first.
    fn hints(&self) -> Vec<Action>;

    /// Returns whether this page has its own use for the key.
    fn act(&mut self, _action: Action, _set: &Examination) -> bool {
        false
    }

    fn is_one_action(&self) -> bool {
        false
    }

    /// Returns whether the click was on something of this page's own.
    fn click(&mut self, _at: Position) -> bool {
        false
    }
}
