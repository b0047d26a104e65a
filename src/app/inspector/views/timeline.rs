//! The entries over time, as rows of bars.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::text::{Line, Span};

use crate::Timeline;
use crate::app::inspector::pane::{Pane, inside};
use crate::app::present::grouped;
use crate::app::present::theme::{Theme, Tone};

/// The columns before the bars, and after them.
const LABEL_WIDTH: usize = 10;
const SCALE_WIDTH: usize = 6;
const MAX_BAR_WIDTH: usize = 8;
/// The rows of the pane that are not the bars of all entries.
pub const OTHER_ROWS: u16 = 5;

/// How many periods a pane this wide has room for, at two columns each.
pub fn room(width: u16) -> usize {
    (bars_width(width) / 2).max(1)
}

fn bars_width(width: u16) -> usize {
    usize::from(width).saturating_sub(2 + LABEL_WIDTH + SCALE_WIDTH)
}

pub struct Chart<'a> {
    pub timeline: &'a Timeline,
    /// How many entries of the selected row each period has.
    pub selected: &'a [usize],
    /// The period that the user has walked to.
    pub cursor: Option<usize>,
    pub area: Rect,
}

impl Chart<'_> {
    fn bar_width(&self) -> usize {
        (bars_width(self.area.width) / self.timeline.periods.len().max(1)).clamp(1, MAX_BAR_WIDTH)
    }

    pub fn period_at(&self, at: Position) -> Option<usize> {
        let area = inside(self.area);
        let column = usize::from(at.x.checked_sub(area.x)?).checked_sub(LABEL_WIDTH)?;
        let period = column / self.bar_width();
        (area.contains(at) && period < self.timeline.periods.len()).then_some(period)
    }

    pub fn draw(&self, theme: Theme, buffer: &mut Buffer) {
        let periods = &self.timeline.periods;
        let all: Vec<_> = periods.iter().map(|period| period.all).collect();
        let problems: Vec<_> = periods.iter().map(|period| period.problems).collect();
        let height = usize::from(self.area.height.saturating_sub(OTHER_ROWS)).max(1);
        let mut lines = self.bars(theme, "all", &all, Tone::Dim, height);
        lines.extend(self.bars(theme, "problems", &problems, Tone::Bad, 1));
        lines.extend(self.bars(theme, "selected", self.selected, Tone::Accent, 1));
        lines.push(self.axis(theme));

        let mut note = Vec::new();
        for (count, words) in [
            (self.timeline.undated, "with no time"),
            (self.timeline.outliers, "far outside"),
        ] {
            if count > 0 {
                note.push(theme.span(format!("{} {words}", grouped(count)), Tone::Doubt));
            }
        }
        let pane = Pane {
            title: theme.separated([
                theme.span(self.timeline.title(), Tone::Strong),
                theme.span("each row ends with its peak", Tone::Dim),
            ]),
            note: theme.separated(note),
            position: None,
            is_focused: self.cursor.is_some(),
        };
        pane.draw(theme, self.area, buffer, lines);
    }

    /// Each row of bars has its own scale, whose top stands at its end.
    fn bars(
        &self,
        theme: Theme,
        label: &str,
        counts: &[usize],
        tone: Tone,
        height: usize,
    ) -> Vec<Line<'static>> {
        let glyphs: Vec<_> = if theme.ascii {
            " ..::==##"
        } else {
            " ▁▂▃▄▅▆▇█"
        }
        .chars()
        .collect();
        let steps = glyphs.len() - 1;
        let most = counts.iter().copied().max().unwrap_or(0);
        let mut lines = Vec::new();
        for level in (0..height).rev() {
            let label = if level == 0 { label } else { "" };
            let mut spans = vec![theme.span(format!(" {label:0$}", LABEL_WIDTH - 1), Tone::Dim)];
            for &count in counts {
                // Rounding up keeps a single entry in sight.
                let filled = (count * steps * height).div_ceil(most.max(1));
                let glyph = glyphs[filled.saturating_sub(level * steps).min(steps)];
                spans.push(Span::styled(
                    glyph.to_string().repeat(self.bar_width()),
                    theme.style(tone),
                ));
            }
            if level == height - 1 && most > 0 {
                let scale = if most < 10_000 {
                    grouped(most)
                } else {
                    format!("{}k", most / 1000)
                };
                spans.push(theme.span(format!("{scale:>SCALE_WIDTH$}"), Tone::Dim));
            }
            lines.push(Line::from(spans));
        }
        lines
    }

    /// The labels that fit. The one for the cursor, or for the selected row's start, is lit.
    fn axis(&self, theme: Theme) -> Line<'static> {
        let label = |period: usize| {
            self.timeline
                .unit
                .label(self.timeline.periods[period].start)
        };
        let start = |period: usize| LABEL_WIDTH + period * self.bar_width();
        let lit = self
            .cursor
            .or(self.selected.iter().position(|&count| count > 0));
        let count = self.timeline.periods.len();
        let widest = (0..count)
            .map(|period| label(period).len())
            .max()
            .unwrap_or(0)
            + 2;
        let is_clear = |period: &usize| {
            lit.is_none_or(|lit| start(lit).abs_diff(start(*period)) >= widest - 1)
        };
        let mut labelled: Vec<_> = (0..count)
            .step_by(widest.div_ceil(self.bar_width()) + 1)
            .filter(is_clear)
            .chain(lit)
            .collect();
        labelled.sort_unstable();

        let mut spans = Vec::new();
        let mut column = 0;
        for period in labelled {
            let tone = match self.cursor {
                _ if Some(period) != lit => Tone::Dim,
                Some(_) => Tone::Cursor,
                None => Tone::Lit,
            };
            spans.push(Span::raw(" ".repeat(start(period).saturating_sub(column))));
            spans.push(theme.span(label(period), tone));
            column = start(period) + label(period).len();
        }
        Line::from(spans)
    }
}
