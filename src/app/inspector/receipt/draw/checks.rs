//! The check tree.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::Outcome;
use crate::app::inspector::pane::{self, Gutter, inside, light};
use crate::app::inspector::receipt::tree::Node;
use crate::app::inspector::receipt::{Pane, Receipt};
use crate::app::inspector::viewport::Rows;
use crate::app::present::paragraph::spread;
use crate::app::present::theme::{Symbol, Theme, Tone};

/// From this width on, a check's id stands beside its title.
const ROOM_FOR_IDS: usize = 58;

impl Receipt {
    pub(super) fn draw_checks(&mut self, theme: Theme, area: Rect, buffer: &mut Buffer) {
        let (room, height) = (
            usize::from(inside(area).width).saturating_sub(1),
            usize::from(inside(area).height),
        );
        if height > self.fitted_height + 2 {
            self.tree.unfold_to_fit(height);
            self.fitted_height = height;
        }
        let view = &mut self.views[Pane::Checks as usize];
        view.viewport.lay_out(&self.tree, height);
        let view = self.view(Pane::Checks);
        let lines = view
            .viewport
            .shown
            .iter()
            .map(|&row| self.check_line(theme, row, room));
        let position = view.viewport.scrolls(&self.tree).then(|| {
            format!(
                "{}/{}",
                self.tree
                    .shown()
                    .take_while(|&row| row <= view.cursor)
                    .count(),
                self.tree.shown().count()
            )
        });
        let filter = self
            .tree
            .problems_only
            .then(|| theme.span("problems only", Tone::Accent));
        let title = theme.separated(
            [theme.span("Checks", Tone::Strong)]
                .into_iter()
                .chain(filter),
        );
        pane::Pane {
            title,
            position,
            is_focused: self.focus == Pane::Checks,
            ..Default::default()
        }
        .draw(theme, area, buffer, lines);
    }

    fn check_line(&self, theme: Theme, index: usize, room: usize) -> Line<'static> {
        let row = &self.tree.rows[index];
        // A folded row stands for what it hides.
        let stands_for = index..if row.is_folded { row.end } else { index + 1 };
        let is_lit = self
            .lit
            .readers
            .iter()
            .any(|reader| stands_for.contains(reader));
        let gutter = self.gutter(
            Pane::Checks,
            self.tree.row_of(self.view(Pane::Checks).cursor) == index,
            is_lit,
        );

        let indent = Span::raw(["", "  ", "    "][self.tree.lineage(index).count() - 1]);
        let fold = match (self.tree.has_children(index), row.is_folded) {
            (false, _) => Span::raw(" "),
            (true, is_folded) => theme.symbol_span(
                if is_folded {
                    Symbol::Folded
                } else {
                    Symbol::Open
                },
                Tone::Dim,
            ),
        };
        let tone = match row.outcome {
            Outcome::Skipped => Tone::Dim,
            _ if row.node == Node::Group || row.is_problem => Tone::Strong,
            Outcome::Blocked if matches!(row.node, Node::Check(_)) => Tone::Dim,
            _ => Tone::Plain,
        };
        let mut title = [theme.span(&row.title, tone)];
        if gutter == Gutter::Lit && self.lit.readers.contains(&index) {
            light(theme, &mut title);
        }
        let left = [
            indent,
            fold,
            Span::raw(" "),
            theme.outcome(row.outcome),
            Span::raw(" "),
        ]
        .into_iter()
        .chain(title)
        .collect();

        let aside = match row.node {
            Node::Group => Some(theme.span(
                &row.aside,
                if row.outcome > Outcome::Pass {
                    Tone::of(row.outcome)
                } else {
                    Tone::Dim
                },
            )),
            _ if room < ROOM_FOR_IDS => None,
            Node::Check(_) => Some(theme.span(row.id, Tone::Dim)),
            _ => Some(theme.span(&row.aside, Tone::Dim)),
        };
        let is_changed = stands_for
            .clone()
            .any(|row| self.real_outcome(row).is_some());
        let mark = is_changed.then(|| {
            theme.span(
                format!(" {}", theme.symbol(Symbol::Changed)),
                Tone::Hypothetical,
            )
        });
        gutter.line(
            theme,
            spread(theme, left, aside.into_iter().chain(mark).collect(), room),
        )
    }
}
