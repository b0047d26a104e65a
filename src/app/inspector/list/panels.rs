//! The two panels under the list: the selected entry's problems, and what only the whole set shows.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::List;
use crate::app::inspector::pane::{Pane, inside};
use crate::app::inspector::viewport::Count;
use crate::app::present::paragraph::{cut, cut_start};
use crate::app::present::theme::{Theme, Tone};
use crate::app::present::{counted, grouped, story};
use crate::app::run::Exit;

type Spans = Vec<Span<'static>>;

pub fn indented(theme: Theme, spans: Spans, room: u16) -> Line<'static> {
    Line::from(cut(
        theme,
        [vec![Span::raw(" ")], spans].concat(),
        room.into(),
    ))
}

fn more(count: usize, area: Rect, how: &str) -> Option<String> {
    let more = count.saturating_sub(inside(area).height.into());
    (more > 0).then(|| format!("{} more; {how}", grouped(more)))
}

impl List {
    pub(super) fn draw_selected(&self, theme: Theme, area: Rect, buffer: &mut Buffer) {
        let lines = self.selected_lines(theme);
        let (title, position) = (
            vec![theme.span("Selected", Tone::Strong)],
            more(lines.len(), area, "Enter opens it"),
        );
        let lines = lines
            .into_iter()
            .map(|spans| indented(theme, spans, inside(area).width));
        Pane {
            title,
            position,
            ..Pane::default()
        }
        .draw(theme, area, buffer, lines);
    }

    fn selected_lines(&self, theme: Theme) -> Vec<Spans> {
        let Some(row) = self.selected() else {
            let words = if self.is_scanning() {
                "Nothing yet."
            } else {
                "No entry is shown."
            };
            return vec![vec![theme.span(words, Tone::Dim)]];
        };
        if self.is_demo {
            return vec![vec![theme.span(
                format!("Enter opens fixtures/{}", self.place(row)),
                Tone::Plain,
            )]];
        }
        let (summary, [signer, ..]) = (self.summary(row), self.words(row));
        let signer = match (signer, summary.is_authentic) {
            ("", _) => None,
            (_, true) => Some(format!("signed as {signer}")),
            (_, false) => Some(format!("claims to be from {signer}")),
        };
        let lead = [self.place(row)]
            .into_iter()
            .chain(signer)
            .map(|words| theme.span(words, Tone::Plain));
        let problems = summary.problems().map(|(remark, rule)| {
            let title = theme.span(format!(" {}  ", rule.title), Tone::Strong);
            vec![
                theme.outcome(remark.outcome()),
                title,
                theme.span(rule.id, Tone::Dim),
            ]
        });
        let anomalies = self
            .anomalies_of(row)
            .map(|anomaly| story::of_anomaly(theme, anomaly, ""));
        [theme.separated(lead)]
            .into_iter()
            .chain(problems)
            .chain(anomalies)
            .collect()
    }

    /// How many findings and notices there are. The demo's samples are not one set.
    pub fn set_length(&self) -> usize {
        if self.is_demo {
            0
        } else {
            self.anomalies.len() + self.notices.len()
        }
    }

    pub(super) fn draw_set(&mut self, theme: Theme, area: Rect, buffer: &mut Buffer) {
        let (length, room) = (self.set_length(), inside(area));
        let (top, position) = match &mut self.set_view {
            Some(viewport) => {
                let shown = viewport.lay_out(&Count(length), room.height.into()).len();
                (
                    viewport.top,
                    Some(format!(
                        "{}/{}",
                        grouped(viewport.top + shown),
                        grouped(length)
                    )),
                )
            }
            None => (0, more(length, area, "Tab shows all")),
        };
        let lines = (top..length)
            .map(|index| indented(theme, self.set_line(theme, index, room.width), room.width));
        let title = vec![theme.span("Across the set", Tone::Strong)];
        Pane {
            title,
            position,
            is_focused: self.set_view.is_some(),
            ..Pane::default()
        }
        .draw(theme, area, buffer, lines);
    }

    fn set_line(&self, theme: Theme, index: usize, room: u16) -> Spans {
        if let Some(&(anomaly, count)) = self.anomalies.get(index) {
            return story::of_anomaly(theme, anomaly, &format!("{}: ", counted(count, "action")));
        }
        let notice = &self.notices[index - self.anomalies.len()];
        let tone = if Exit::of_notice(notice) > Exit::Verified {
            Tone::Bad
        } else {
            Tone::Dim
        };
        cut_start(
            theme,
            vec![theme.span(notice.to_string(), tone)],
            room.saturating_sub(1).into(),
        )
    }
}
