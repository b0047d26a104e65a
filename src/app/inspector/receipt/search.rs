//! Searches a receipt's checks and members.

use super::outline::Outline;
use super::tree::{RowKind, TreeRow};
use super::{PaneId, ReceiptView};
use crate::app::inspector::keys::Direction;

/// Where a search can stop. They are ordered as it goes: the checks, then each document.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum SearchHit {
    Check { row: usize },
    Member { document: usize, line: usize },
}

/// The nearest match for `wanted`, which is in lower case.
pub fn next_hit(view: &ReceiptView, wanted: &str, direction: Direction) -> Option<SearchHit> {
    // The first document is the file, which repeats most of the others. So it is searched only
    // when it is shown, or when nothing else matches.
    if view.document > 0
        && let Some(hit) = go_round(view, 1, wanted, direction)
    {
        return Some(hit);
    }
    go_round(view, 0, wanted, direction)
}

/// Searches from the selection to one end, and then on from the other.
fn go_round(
    view: &ReceiptView,
    first_document: usize,
    wanted: &str,
    direction: Direction,
) -> Option<SearchHit> {
    let here = match view.selector {
        PaneId::Checks => SearchHit::Check {
            row: view.panes.checks.cursor,
        },
        _ => SearchHit::Member {
            document: view.document,
            line: view.selected_line().unwrap_or(0),
        },
    };
    let checks = (0..view.tree.rows.len()).map(|row| SearchHit::Check { row });
    let members = (first_document..view.outlines.len()).flat_map(|document| {
        (0..view.outlines[document].len()).map(move |line| SearchHit::Member { document, line })
    });
    let all = checks.chain(members);
    let matches = |hit: &SearchHit| match *hit {
        SearchHit::Check { row } => row_matches(&view.tree.rows[row], wanted),
        SearchHit::Member { document, line } => {
            line_matches(&view.outlines[document], line, wanted)
        }
    };
    match direction {
        Direction::Next => {
            let after = all.clone().filter(|hit| *hit > here);
            after.chain(all).find(matches)
        }
        Direction::Previous => {
            let before = all.clone().filter(|hit| *hit < here);
            before.rev().chain(all.rev()).find(matches)
        }
    }
}

fn row_matches(row: &TreeRow, wanted: &str) -> bool {
    holds(&row.title, wanted) || (matches!(row.kind, RowKind::Check(_)) && holds(row.id, wanted))
}

fn line_matches(outline: &Outline, line: usize, wanted: &str) -> bool {
    // A closing bracket would be a second match for its member.
    if outline.first_line(line) != line {
        return false;
    }
    let Some((name, value)) = outline.member(line) else {
        return false;
    };
    if name.is_some_and(|name| holds(name, wanted)) {
        return true;
    }
    match value.as_str() {
        Some(text) => holds(text, wanted),
        None => value.children().next().is_none() && holds(&value.preview(), wanted),
    }
}

fn holds(text: &str, wanted: &str) -> bool {
    text.to_lowercase().contains(wanted)
}
