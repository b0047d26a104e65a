//! Draws the totals and the rows.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::Span;

use super::panels::indented;
use super::{Filter, List};
use crate::Status;
use crate::app::inspector::demo::SAMPLES;
use crate::app::inspector::pane::{Gutter, Pane, draw_lines, inside};
use crate::app::inspector::viewport::Count;
use crate::app::output::text;
use crate::app::present::paragraph::{cut_start, spread};
use crate::app::present::theme::{Symbol, Theme, Tone, anomaly_look, status_look, status_word};
use crate::app::run::Exit;

const BAR_WIDTH: u64 = 24;
const STATUS_WIDTH: usize = 13;
const FORMAT_WIDTH: usize = 12;

type Spans = Vec<Span<'static>>;

impl List {
    pub fn draw(&mut self, theme: Theme, area: Rect, buffer: &mut Buffer) {
        let most = if area.height < 16 { 0 } else { area.height / 6 };
        let heights = [
            most.min(if self.is_demo { 1 } else { 3 }),
            self.set_length().min(most.into()) as u16,
        ];
        let [selected, across] =
            heights.map(|height| Constraint::Length(if height == 0 { 0 } else { height + 2 }));
        let [head, body] =
            Layout::vertical([Constraint::Length(2), Constraint::Fill(1)]).areas(area);
        let [table, selected, across] =
            Layout::vertical([Constraint::Fill(1), selected, across]).areas(body);
        draw_lines(
            head,
            buffer,
            self.head(theme)
                .map(|spans| indented(theme, spans, head.width)),
        );
        if self.set_view.is_some() {
            self.area = Rect::ZERO;
            return self.draw_set(theme, body, buffer);
        }
        self.draw_table(theme, table, buffer);
        self.draw_selected(theme, selected, buffer);
        self.draw_set(theme, across, buffer);
    }

    fn head(&self, theme: Theme) -> [Spans; 2] {
        if self.is_demo {
            let title = [
                theme.span("counterfoil demo", Tone::Accent),
                theme.span("press Enter to start the tour", Tone::Strong),
            ];
            return [
                theme.separated(title),
                vec![theme.span(
                    "These samples are made up, and their keys are trusted only in this demo.",
                    Tone::Plain,
                )],
            ];
        }
        let second = match self.progress {
            _ if !self.is_scanning() => vec![theme.span(&self.trust, Tone::Plain)],
            (done, Some(total @ 1..)) => {
                let (filled, bar) = ((done * BAR_WIDTH / total).min(BAR_WIDTH), |count| {
                    theme.symbol(Symbol::Bar).repeat(count as usize)
                });
                let percent =
                    theme.span(format!(" {}%", (done * 100 / total).min(99)), Tone::Plain);
                vec![
                    theme.span("Still verifying ", Tone::Doubt),
                    theme.span(bar(filled), Tone::Accent),
                    theme.span(".".repeat((BAR_WIDTH - filled) as usize), Tone::Dim),
                    percent,
                ]
            }
            (done, _) => vec![
                theme.span("Still verifying", Tone::Doubt),
                theme.span(
                    format!(": {} so far", indicatif::HumanBytes(done)),
                    Tone::Plain,
                ),
            ],
        };
        let status = match self.exit() {
            Exit::Verified => Status::Verified,
            _ if self.tally.with_status(Status::Rejected) > 0 => Status::Rejected,
            _ => Status::Unverified,
        };
        let badge = vec![
            theme.badge(status_look(status), status_word(status)),
            Span::raw(" "),
        ];
        // The list's own position gives the total.
        [
            [badge, text::statuses(theme, &self.tally).split_off(1)].concat(),
            second,
        ]
    }

    fn draw_table(&mut self, theme: Theme, area: Rect, buffer: &mut Buffer) {
        let room = usize::from(inside(area).width).saturating_sub(1);
        [_, self.area] =
            Layout::vertical([Constraint::Length(1), Constraint::Fill(1)]).areas(inside(area));
        let cursor = self.cursor();
        self.viewport.reveal(cursor..=cursor);
        self.viewport
            .lay_out(&Count(self.shown()), self.area.height.into());

        let (says, signer) = ((room / 7).clamp(14, 20), (room / 5).clamp(15, 30));
        let problem = if room < 140 { 0 } else { 30 };
        let columns = match self.is_demo {
            true => vec![
                ("Status", STATUS_WIDTH),
                ("Format", FORMAT_WIDTH + 3),
                ("What it shows", 44),
            ],
            false => vec![
                ("Status", STATUS_WIDTH),
                ("Format", FORMAT_WIDTH),
                ("Says", says),
                ("Signer", signer),
                ("Problem", problem),
            ],
        };
        let rest = room.saturating_sub(columns.iter().map(|(_, width)| width).sum::<usize>() + 2);
        let has_source = rest >= 12;
        let line = |cells: Vec<Spans>, source: Span<'static>| {
            let cells = cells
                .into_iter()
                .zip(&columns)
                .filter(|(_, (_, width))| *width > 0);
            let cells = cells
                .flat_map(|(cell, (_, width))| spread(theme, cell, vec![Span::raw("")], *width));
            let source = cut_start(theme, vec![source], if has_source { rest } else { 0 });
            let mut spans: Vec<_> = [Span::raw(" ")]
                .into_iter()
                .chain(cells)
                .chain(source)
                .collect();
            // Padding that does not fit is not worth a mark.
            while spans
                .pop_if(|span| span.content.trim().is_empty())
                .is_some()
            {}
            spread(theme, spans, Vec::new(), room)
        };
        let titles = line(
            columns
                .iter()
                .map(|(title, _)| vec![theme.span(*title, Tone::Dim)])
                .collect(),
            theme.span("Source", Tone::Dim),
        );
        let rows = self.viewport.shown.iter().filter_map(|&position| {
            let row = self.row_at(position)?;
            let gutter = if position == cursor {
                Gutter::Cursor { is_focused: true }
            } else {
                Gutter::None
            };
            Some(gutter.line(
                theme,
                line(
                    self.cells(theme, row),
                    theme.span(self.place(row), Tone::Plain),
                ),
            ))
        });
        let order = if self.is_demo {
            "Samples"
        } else {
            "Entries, worst first"
        };
        let filter = (self.filter != Filter::All).then(|| {
            theme.span(
                format!("filter: {}; Esc shows all", self.filter.label()),
                Tone::Accent,
            )
        });
        let title = theme.separated([theme.span(order, Tone::Strong)].into_iter().chain(filter));
        Pane {
            title,
            position: Some(self.position()),
            is_focused: true,
            ..Pane::default()
        }
        .draw(
            theme,
            area,
            buffer,
            [Gutter::None.line(theme, titles)].into_iter().chain(rows),
        );
    }

    fn cells(&self, theme: Theme, row: u32) -> Vec<Spans> {
        let (summary, [signer, says, _]) = (self.summary(row), self.words(row));
        let look = status_look(summary.status);
        let mut status = vec![
            theme.outcome(look),
            theme.span(format!(" {}", status_word(summary.status)), Tone::of(look)),
        ];
        let problems = summary
            .problems()
            .map(|(remark, rule)| (remark.outcome(), rule.id));
        let first = problems
            .chain(
                self.anomalies_of(row)
                    .map(|anomaly| (anomaly_look(anomaly), anomaly.id())),
            )
            .next();
        if summary.status == Status::Verified && first.is_some() && !self.is_demo {
            status.push(theme.span(" !", Tone::Doubt));
        }
        let format = vec![theme.span(summary.format.name, Tone::Plain)];
        if self.is_demo {
            return vec![
                status,
                format,
                vec![theme.span(SAMPLES[row as usize].caption, Tone::Plain)],
            ];
        }
        // What an unauthenticated entry says is only a claim.
        let claimed = |text: &str| match summary.is_authentic || text.is_empty() {
            true => vec![theme.span(text, Tone::Plain)],
            false => vec![theme.span(format!("({text})"), Tone::Unsigned)],
        };
        let problem = first.map(|(look, id)| {
            vec![
                theme.outcome(look),
                theme.span(format!(" {id}"), Tone::Plain),
            ]
        });
        vec![
            status,
            format,
            claimed(says),
            claimed(signer.strip_prefix("agent:").unwrap_or(signer)),
            problem.unwrap_or_default(),
        ]
    }
}
