//! What there is to say about the selection.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::document::literal;
use crate::app::inspector::pane::{self, inside};
use crate::app::inspector::receipt::tree::Node;
use crate::app::inspector::receipt::{Pane, Receipt};
use crate::app::inspector::viewport::Count;
use crate::app::present::diff::Extent;
use crate::app::present::paragraph::Paragraph;
use crate::app::present::theme::{Symbol, Theme, Tone};
use crate::app::present::{counted, grouped, story};
use crate::json::Json;
use crate::{Check, Input, Outcome, Status};

/// How much of a value is written out here. The bytes pane has all of it.
const MAX_VALUE_CHARS: usize = 2000;
const MAX_LISTED: usize = 6;
/// The tree lists all of a check's steps, so its details name only the first that went wrong.
const MAX_CAUSES: usize = 2;

#[derive(Default)]
struct Details {
    title: Vec<Span<'static>>,
    source: &'static str,
    story: Vec<Paragraph>,
    /// It is shown where there is room, or when the pane has the keys.
    more: Vec<Paragraph>,
}

fn wrapped(
    theme: Theme,
    paragraph: &Paragraph,
    width: usize,
) -> impl Iterator<Item = Line<'static>> {
    let rows = paragraph
        .wrapped(theme, width.saturating_sub(2))
        .into_iter();
    rows.map(|row| Line::from([vec![Span::raw(" ")], row.spans].concat()))
}

impl Receipt {
    /// The height at which the pane would show the whole story.
    pub(super) fn details_height(&self, theme: Theme, width: usize) -> usize {
        let story = if self.selector == Pane::Checks {
            self.details(theme).story
        } else {
            Vec::new()
        };
        story
            .iter()
            .flat_map(|paragraph| wrapped(theme, paragraph, width))
            .count()
            + 2
    }

    pub(super) fn draw_details(&mut self, theme: Theme, area: Rect, buffer: &mut Buffer) {
        let (width, height, is_focused) = (
            usize::from(inside(area).width),
            usize::from(inside(area).height),
            self.focus == Pane::Details,
        );
        let Details {
            title,
            source,
            story,
            more,
        } = self.details(theme);
        let mut lines: Vec<_> = story
            .iter()
            .flat_map(|paragraph| wrapped(theme, paragraph, width))
            .collect();
        for paragraph in &more {
            let rows: Vec<_> = wrapped(theme, paragraph, width).collect();
            if is_focused || lines.len() + rows.len() <= height {
                lines.extend(rows);
            }
        }
        self.details_length = lines.len();
        let viewport = &mut self.view_mut(Pane::Details).viewport;
        let shown = viewport.lay_out(&Count(lines.len()), height).len();
        let position = viewport
            .scrolls(&Count(lines.len()))
            .then(|| format!("{}/{}", viewport.top + shown, lines.len()));
        let note = if source.is_empty() {
            Vec::new()
        } else {
            vec![theme.span(source, Tone::Dim)]
        };
        pane::Pane {
            title,
            note,
            position,
            is_focused,
        }
        .draw(theme, area, buffer, lines.into_iter().skip(viewport.top));
    }

    fn details(&self, theme: Theme) -> Details {
        let index = self.view(Pane::Checks).cursor;
        let (row, checks) = (&self.tree.rows[index], self.report.checks());
        let plain = |label, text: &str| Paragraph::new(label, theme.span(text, Tone::Plain));
        let titled = |first: &str| {
            theme.separated([
                theme.span(first, Tone::Strong),
                theme.span(row.id, Tone::Plain),
            ])
        };
        match row.node {
            _ if self.selector != Pane::Checks => self.member_details(theme),
            Node::Check(check) => self.check_details(theme, index, &checks[check]),
            Node::Group => {
                let inside = (index + 1..row.end)
                    .map(|row| &self.tree.rows[row])
                    .filter(|row| matches!(row.node, Node::Check(_)));
                let outcomes = [
                    (Outcome::Fail, "failed"),
                    (Outcome::Blocked, "could not run"),
                    (Outcome::Warn, "warned"),
                    (Outcome::Pass, "passed"),
                    (Outcome::Skipped, "skipped"),
                ];
                let counts = outcomes.map(|(outcome, verb)| {
                    (
                        inside.clone().filter(|row| row.outcome == outcome).count(),
                        verb,
                    )
                });
                let counts: Vec<_> = counts
                    .iter()
                    .filter(|(count, _)| *count > 0)
                    .map(|(count, verb)| format!("{count} {verb}"))
                    .collect();
                let story = vec![plain(
                    "",
                    &format!(
                        "{}: {}.",
                        counted(inside.count(), "check"),
                        counts.join(", ")
                    ),
                )];
                let more = story::of_format(
                    theme,
                    self.report.format(),
                    self.report.status() == Status::Verified,
                )
                .into();
                Details {
                    title: vec![theme.span(&row.title, Tone::Strong)],
                    story,
                    more,
                    source: "",
                }
            }
            Node::Step(check, step) => {
                let step = checks[check]
                    .evidence()
                    .and_then(|evidence| evidence.steps.get(step));
                let story = step.into_iter().flat_map(|step| {
                    [plain("", &step.evidence.message)]
                        .into_iter()
                        .chain(story::values(theme, &step.evidence, step.outcome))
                });
                Details {
                    title: titled(&row.title),
                    source: checks[check].rule.source,
                    story: story.collect(),
                    more: self.reads(theme, index),
                }
            }
            Node::Proof(_) => {
                let story = self
                    .diagnosis()
                    .map(|diagnosis| story::of_diagnosis(theme, diagnosis, Extent::BYTES))
                    .unwrap_or_default();
                let more = vec![plain(
                    "",
                    "The signature verifies over these bytes. That is proof, but it changes no status.",
                )];
                Details {
                    title: titled(&row.title),
                    story,
                    more,
                    source: "",
                }
            }
        }
    }

    fn check_details(&self, theme: Theme, row: usize, check: &Check) -> Details {
        let problems = self.tree.problems();
        let lead = match problems.iter().position(|&problem| problem == row) {
            Some(number) => theme.span(
                format!("Problem {} of {}", number + 1, problems.len()),
                Tone::of(check.outcome),
            ),
            None => theme.span(check.rule.title, Tone::Strong),
        };
        let was = self.real_outcome(row).map(|outcome| {
            theme.span(
                format!("{} was {}", theme.symbol(Symbol::Changed), outcome.name()),
                Tone::Hypothetical,
            )
        });
        let title = theme.separated(
            [lead, theme.span(check.rule.id, Tone::Plain)]
                .into_iter()
                .chain(was),
        );

        let mut story =
            story::of_check(theme, &self.report, check, self.diagnosis(), Extent::GLANCE);
        let steps = check
            .evidence()
            .filter(|_| check.is_problem())
            .map_or(&[][..], |evidence| &evidence.steps);
        let unmet = steps
            .iter()
            .filter(|step| step.outcome > Outcome::Pass)
            .take(MAX_CAUSES);
        story.splice(
            1..1,
            unmet.map(|step| {
                Paragraph::new("cause", theme.span(story::step_line(step), Tone::Strong))
            }),
        );
        if self.is_diagnosing() && story::is_diagnosed(&self.report, check) {
            story.insert(
                1,
                Paragraph::new("cause", theme.span("Looking for it...", Tone::Dim)),
            );
        }
        if let (Some(input), Some(last)) = (
            check.evidence().and_then(|evidence| evidence.lacks),
            story.last_mut(),
        ) {
            last.spans.push(theme.span(
                if input == Input::Key {
                    " K enters it."
                } else {
                    " R enters it."
                },
                Tone::Accent,
            ));
        }
        if self.report.status() == Status::Verified
            && self
                .report
                .signature_check()
                .is_some_and(|signature| signature.rule == check.rule)
        {
            story.extend(story::of_format(theme, self.report.format(), true));
        }
        let rule = (story::sentence(check) != check.rule.text)
            .then(|| Paragraph::new("rule", theme.span(check.rule.text, Tone::Plain)));
        Details {
            title,
            source: check.rule.source,
            story,
            more: rule.into_iter().chain(self.reads(theme, row)).collect(),
        }
    }

    fn reads(&self, theme: Theme, row: usize) -> Vec<Paragraph> {
        let cited = &self.tree.rows[row].cited;
        let mut places: Vec<_> = cited
            .iter()
            .take(MAX_LISTED)
            .map(|cited| {
                let outline = &self.outlines[cited.document];
                let place = match (cited.line, &cited.bytes) {
                    (Some(line @ 1..), _) => outline
                        .pointer(line)
                        .chars()
                        .take(MAX_VALUE_CHARS / MAX_LISTED)
                        .collect(),
                    (_, Some(bytes)) if !cited.is_whole => format!("at byte {}", bytes.start),
                    _ => "as a whole".to_owned(),
                };
                format!("{} {place}", outline.document.name)
            })
            .collect();
        places.extend(
            (cited.len() > MAX_LISTED)
                .then(|| format!("and {} more", grouped(cited.len() - MAX_LISTED))),
        );
        (!places.is_empty())
            .then(|| Paragraph::new("reads", theme.span(places.join(", "), Tone::Plain)))
            .into_iter()
            .collect()
    }

    fn member_details(&self, theme: Theme) -> Details {
        let (outline, line, cursor) = (
            self.outline(),
            self.selected_line(),
            self.view(Pane::Bytes).cursor,
        );
        let byte = outline
            .document
            .bytes
            .get(cursor)
            .filter(|_| self.selector == Pane::Bytes)
            .map(|byte| format!("byte {} is 0x{byte:02x}", grouped(cursor)));
        let pointer = line.filter(|&line| line > 0).map(|line| {
            outline
                .pointer(line)
                .chars()
                .take(MAX_VALUE_CHARS)
                .collect()
        });
        let title = [
            Some(pointer.unwrap_or(outline.document.name.to_owned())),
            byte,
        ];

        let mut story = Vec::new();
        if let Some(value) = line.and_then(|line| outline.value(line)) {
            let (text, is_cut) = match &value {
                Json::String(text) => (
                    literal(text, MAX_VALUE_CHARS),
                    text.chars().nth(MAX_VALUE_CHARS).is_some(),
                ),
                _ => (value.preview(), false),
            };
            let spans = [theme.span(text, Tone::Plain)]
                .into_iter()
                .chain(is_cut.then(|| theme.symbol_span(Symbol::Cut, Tone::Dim)));
            story.push(Paragraph {
                label: "value",
                spans: spans.collect(),
            });
        }
        let cover = match line.is_some_and(|line| outline.is_left_unsigned(line)) {
            true => "No. It is outside the signed bytes, so anyone could have changed it.",
            false => outline.standing.answer(),
        };
        story.push(Paragraph::new("signed?", theme.span(cover, Tone::Plain)));
        let readers = self.lit.readers.iter().map(|&row| &self.tree.rows[row]);
        let mut spans: Vec<_> = readers
            .take(MAX_LISTED)
            .flat_map(|row| {
                [
                    theme.outcome(row.outcome),
                    theme.span(format!(" {}  ", row.title), Tone::Plain),
                ]
            })
            .collect();
        spans.extend((self.lit.readers.len() > MAX_LISTED).then(|| {
            theme.span(
                format!("and {} more", grouped(self.lit.readers.len() - MAX_LISTED)),
                Tone::Dim,
            )
        }));
        story.extend((!spans.is_empty()).then_some(Paragraph {
            label: "read by",
            spans,
        }));
        Details {
            title: theme.separated(
                title
                    .into_iter()
                    .flatten()
                    .map(|words| theme.span(words, Tone::Strong)),
            ),
            story,
            ..Details::default()
        }
    }
}
