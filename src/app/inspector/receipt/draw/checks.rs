//! The check tree.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::{RowState, text_width};
use crate::Outcome;
use crate::app::inspector::pane::{Gutter, Pane, inside, light};
use crate::app::inspector::receipt::tree::{CheckTree, RowKind, TreeRow};
use crate::app::inspector::receipt::{PaneId, ReceiptView};
use crate::app::inspector::viewport::Rows;
use crate::app::present::paragraph::spread;
use crate::app::present::theme::{Symbol, Theme, Tone};

/// From this width on, a check's id stands beside its title.
const ROOM_FOR_IDS: usize = 58;

pub fn draw(view: &mut ReceiptView, theme: Theme, area: Rect, buffer: &mut Buffer) {
    let height = usize::from(inside(area).height);
    // A gain of a row or two, as when a prompt closes, must not undo the user's folds.
    if height > view.fitted_height + 2 {
        view.tree.unfold_to_fit(height);
        view.fitted_height = height;
    }
    view.panes.checks.viewport.lay_out(&view.tree, height);

    let mut title = vec![theme.span("Checks", Tone::Strong)];
    if view.tree.problems_only {
        title.push(theme.span("problems only", Tone::Accent));
    }
    let pane = Pane {
        title: theme.separated(title),
        note: Vec::new(),
        position: position(view),
        is_focused: view.focus == PaneId::Checks,
    };
    let rows = view.panes.checks.viewport.shown.iter();
    let lines = rows.map(|&row| line(view, theme, row, text_width(area)));
    pane.draw(theme, area, buffer, lines);
}

fn position(view: &ReceiptView) -> Option<String> {
    let pane = &view.panes.checks;
    if !pane.viewport.scrolls(&view.tree) {
        return None;
    }
    let up_to_cursor = view.tree.shown().take_while(|&row| row <= pane.cursor);
    Some(format!(
        "{}/{}",
        up_to_cursor.count(),
        view.tree.shown().count()
    ))
}

fn line(view: &ReceiptView, theme: Theme, index: usize, room: usize) -> Line<'static> {
    let row = &view.tree.rows[index];
    // A folded row stands for the rows that it hides.
    let end = if row.is_folded { row.end } else { index + 1 };
    let state = RowState {
        has_cursor: view.tree.row_of(view.panes.checks.cursor) == index,
        is_lit: (index..end).any(|row| view.lit.readers.contains(&row)),
    };
    let gutter = state.gutter(view, PaneId::Checks);

    let mut title = [theme.span(&row.title, title_tone(row))];
    if gutter == Gutter::Lit && view.lit.readers.contains(&index) {
        light(theme, &mut title);
    }
    let depth = view.tree.lineage(index).count() - 1;
    let mut left = vec![
        Span::raw("  ".repeat(depth)),
        fold_symbol(&view.tree, theme, index),
        Span::raw(" "),
        theme.outcome(row.outcome),
        Span::raw(" "),
    ];
    left.extend(title);

    let mut right = Vec::new();
    if row.kind == RowKind::Group || room >= ROOM_FOR_IDS {
        right.push(aside(theme, row));
    }
    if (index..end).any(|row| view.real_outcome(row).is_some()) {
        let changed = format!(" {}", theme.symbol(Symbol::Changed));
        right.push(theme.span(changed, Tone::Hypothetical));
    }
    gutter.line(theme, spread(theme, left, right, room))
}

fn fold_symbol(tree: &CheckTree, theme: Theme, row: usize) -> Span<'static> {
    if !tree.has_children(row) {
        return Span::raw(" ");
    }
    let symbol = if tree.rows[row].is_folded {
        Symbol::Folded
    } else {
        Symbol::Open
    };
    theme.symbol_span(symbol, Tone::Dim)
}

fn title_tone(row: &TreeRow) -> Tone {
    match row.outcome {
        Outcome::Skipped => Tone::Dim,
        _ if row.kind == RowKind::Group || row.is_problem => Tone::Strong,
        Outcome::Blocked if matches!(row.kind, RowKind::Check(_)) => Tone::Dim,
        _ => Tone::Plain,
    }
}

/// What stands at the right edge: a group's score, a check's id, or what a step found.
fn aside(theme: Theme, row: &TreeRow) -> Span<'static> {
    match row.kind {
        RowKind::Group if row.outcome > Outcome::Pass => {
            theme.span(&row.aside, Tone::of(row.outcome))
        }
        RowKind::Check(_) => theme.span(row.id, Tone::Dim),
        _ => theme.span(&row.aside, Tone::Dim),
    }
}
