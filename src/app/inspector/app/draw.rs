//! Lays a frame out: the demo's caption, the views or the receipt, the footer, and what lies over
//! them.

use ratatui::Frame;
use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::text::Line;

use super::prompts::MARKS;
use super::{App, Overlay};
use crate::Outcome;
use crate::app::inspector::keys::{Action, Direction};
use crate::app::inspector::pane::{Pane, draw_lines, inside};
use crate::app::inspector::receipt::ScreenContext;
use crate::app::inspector::subject::Typed;
use crate::app::inspector::views::mark_words;
use crate::app::inspector::{clipboard, footer};
use crate::app::present::paragraph::wrap;
use crate::app::present::theme::{Theme, Tone};

const HOW_TO_PASTE: &str = "Paste a receipt, a token, or some lines of a log. It opens at once, \
    and nothing leaves this machine.";

impl App {
    pub fn draw(&mut self, frame: &mut Frame) {
        let theme = self.theme;
        let area = frame.area();
        let room = usize::from(area.width);
        self.work.views.refresh_if_due(&mut self.work.set);

        let file = self
            .work
            .current_row()
            .map(|row| self.work.set.audit.row(row).position.file);
        let caption = self
            .shown_demo()
            .map(|demo| demo.caption(theme, file, room))
            .unwrap_or_default();
        // A blank row sets the caption apart, if the screen can spare one.
        let gap = u16::from(!caption.is_empty() && area.height > 24);
        let caption_height = (caption.len() as u16 + gap).min(area.height / 4);
        let footer_height = if matches!(self.overlay, Some(Overlay::Prompt(_))) {
            2
        } else {
            1
        };
        let [top, body, bottom] =
            Layout::vertical([Length(caption_height), Fill(1), Length(footer_height)]).areas(area);
        draw_lines(top, frame.buffer_mut(), caption);
        self.draw_body(body, frame.buffer_mut());

        let hints = self.hints();
        let has_draft = self
            .work
            .receipt()
            .is_some_and(|receipt| receipt.draft().is_some());
        if let Some(words) = &self.announcement {
            return draw_lines(
                bottom,
                frame.buffer_mut(),
                [footer::message(theme, words, room)],
            );
        }
        let line = match (&mut self.overlay, &self.work.flash) {
            (Some(Overlay::Prompt(prompt)), _) => return prompt.draw(theme, bottom, frame),
            (Some(Overlay::Help(help)), _) => return help.draw(theme, area, frame.buffer_mut()),
            (Some(Overlay::Copy), _) => clipboard::menu(theme, has_draft, room),
            (Some(Overlay::Mark(name)), _) => footer::menu(
                theme,
                &format!("Mark this {name}"),
                MARKS.map(|(key, _, words)| (key, words)),
                room,
            ),
            (None, Some(words)) => footer::message(theme, words, room),
            (None, None) => footer::hints(theme, &hints, room),
        };
        draw_lines(bottom, frame.buffer_mut(), [line]);
    }

    fn draw_body(&mut self, area: Rect, buffer: &mut Buffer) {
        let theme = self.theme;
        if let Some(reason) = self.work.set.failure() {
            let advice = "No verdict stands. Mend that, and press r to read everything again.";
            return notice(
                theme,
                (Outcome::Fail, "NO VERDICT"),
                &[reason, "", advice],
                area,
                buffer,
            );
        }
        if self.awaits_paste() {
            return notice(
                theme,
                (Outcome::Blocked, "WAITING"),
                &[HOW_TO_PASTE],
                area,
                buffer,
            );
        }
        let position = self.work.is_a_set().then(|| self.work.views.position());
        let work = &mut self.work;
        let Some((row, receipt)) = &mut work.receipt else {
            return work.views.draw(&work.set, theme, area, buffer);
        };
        let audit = &work.set.audit;
        let surroundings = ScreenContext {
            position,
            findings: audit
                .findings_of(*row)
                .map(|finding| finding.kind)
                .collect(),
            mark: work.set.reviews.of_row(audit, *row).map(mark_words),
            release_was_typed: work.subject.has_typed(Typed::Release),
        };
        receipt.draw(theme, &surroundings, area, buffer);
    }

    /// The actions that are of most use now, the most useful first.
    fn hints(&mut self) -> Vec<Action> {
        if self.work.set.failure().is_some() {
            return vec![Action::Reload];
        }
        if self.awaits_paste() {
            return vec![Action::TypeKey];
        }
        let mut hints = Vec::new();
        if self.shown_demo().is_some() {
            hints.extend([Action::Step(Direction::Next), Action::Samples]);
        }
        let covers_files = self.beneath.is_some() && self.occasion != super::Occasion::Pastes;
        let back = (self.work.can_go_back() || covers_files).then_some(Action::Back);
        let Some((_, receipt)) = &self.work.receipt else {
            hints.push(Action::Open);
            hints.extend(back);
            hints.extend(self.work.views.page().hints());
            return hints;
        };
        let (urgent, rest) = receipt.hints();
        hints.extend(urgent);
        hints.extend(back);
        if self.work.is_a_set() {
            hints.extend([Action::ShowAction, Action::Mark]);
        }
        hints.extend(rest);
        hints
    }
}

/// A screen with no receipt on it: a badge, and some paragraphs.
fn notice(
    theme: Theme,
    (outcome, word): (Outcome, &str),
    paragraphs: &[&str],
    area: Rect,
    buffer: &mut Buffer,
) {
    let [top, body] = Layout::vertical([Length(1), Fill(1)]).areas(area);
    draw_lines(
        top,
        buffer,
        [Line::from(vec![" ".into(), theme.badge(outcome, word)])],
    );
    let room = usize::from(inside(body).width).saturating_sub(2);
    let mut lines = Vec::new();
    for &paragraph in paragraphs {
        lines.extend(wrap(&[theme.span(paragraph, Tone::Plain)], room));
    }
    for line in &mut lines {
        line.spans.insert(0, " ".into());
    }
    Pane::default().draw(theme, body, buffer, lines);
}
