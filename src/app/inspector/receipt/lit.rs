//! What the selection lights in the other panes. A check lights what it read; a member, its bytes
//! and its checks; a byte, its member.

use std::cmp::Reverse;

use super::tree::Cited;
use super::{PaneId, ReceiptView};

#[derive(Default)]
pub struct Lit {
    /// What is lit in the document that is shown.
    pub cited: Vec<Cited>,
    /// The rows of the tree that read the selected member, the most specific first.
    pub readers: Vec<usize>,
}

impl Lit {
    pub fn of(view: &ReceiptView) -> Self {
        let outline = view.outline();
        let cursor = view.panes[view.selector].cursor;
        match view.selector {
            PaneId::Checks => Self::of_check(view, cursor),
            PaneId::Bytes => Self::of_member(view, outline.line_at(cursor)),
            _ if cursor < outline.len() => Self::of_member(view, Some(outline.first_line(cursor))),
            _ => Self::of_member(view, None),
        }
    }

    fn of_check(view: &ReceiptView, row: usize) -> Self {
        let mut cited = view.tree.rows[row].cited.clone();
        cited.retain(|cited| cited.document == view.document);
        Self {
            cited,
            readers: Vec::new(),
        }
    }

    /// There is no `line` for a byte outside the JSON, though a check may still have read it.
    fn of_member(view: &ReceiptView, line: Option<usize>) -> Self {
        let cited = match line {
            Some(line) => vec![Cited::line(view.document, view.outline(), line)],
            None => Vec::new(),
        };
        Self {
            cited,
            readers: readers(view, line),
        }
    }
}

fn readers(view: &ReceiptView, line: Option<usize>) -> Vec<usize> {
    let mut ranked = Vec::new();
    for (index, row) in view.tree.rows.iter().enumerate() {
        let scores = row
            .cited
            .iter()
            .filter_map(|cited| closeness(view, cited, line));
        if let Some(closest) = scores.max() {
            // Of two that are as close, the worse outcome comes first, then the one that read less.
            let rank = (closest, row.outcome, Reverse(row.cited.len()));
            ranked.push((rank, index));
        }
    }
    ranked.sort_unstable();
    ranked.into_iter().rev().map(|(_, index)| index).collect()
}

/// How closely `cited` encloses the selection, if it does. A higher number is closer.
fn closeness(view: &ReceiptView, cited: &Cited, line: Option<usize>) -> Option<usize> {
    if cited.document != view.document {
        return None;
    }
    if let Some(line) = line {
        if cited.is_whole {
            return view.outline().bytes(line).map(|_| 0);
        }
        if let Some(read) = cited.line {
            // Of two values around a line, the inner one starts later.
            let encloses = (read..=view.outline().last_line(read)).contains(&line);
            return encloses.then_some(read + 1);
        }
    }
    let holds_cursor = cited.bytes.as_ref()?.contains(&view.panes.bytes.cursor);
    (view.selector == PaneId::Bytes && holds_cursor).then_some(0)
}
