//! `--format text`: the answer and the check tree for one receipt and, for many, those that need a
//! look.

use ratatui::text::Span;

use super::Page;
use crate::app::present::diff::Extent;
use crate::app::present::paragraph::Paragraph;
use crate::app::present::theme::{Theme, Tone, replay_look, status_look};
use crate::app::present::tree::CheckGroup;
use crate::app::present::{headline, story, tree};
use crate::app::run::Judged;
use crate::{Check, Outcome, Replay, Report};

pub(super) const TITLE_WIDTH: usize = 32;

/// Which of its two verdicts a report is printed for.
#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Status,
    Replay,
}

/// Which of many entries are printed.
#[derive(Clone, Copy, PartialEq)]
pub enum Shown {
    All,
    Problems,
}

#[derive(Clone, Copy)]
pub struct Text {
    pub theme: Theme,
    pub verdict: Verdict,
    /// Whether to print every entry in full, with the evidence of passing checks.
    pub verbose: bool,
}

impl Text {
    /// It is empty for an entry among many that needs no look.
    pub fn entry(self, judged: &Judged, which: Shown) -> String {
        let report = judged.report;
        if judged.is_alone {
            return self.whole(&judged.place(), report);
        }
        if self.verbose {
            return self.whole(&judged.place(), report) + "\n";
        }
        if which == Shown::Problems && !self.needs_a_look(judged) {
            return String::new();
        }
        let mut page = Page::new(self.theme);
        let place = self.theme.span(judged.place(), Tone::Strong);
        page.line(0, self.badges(report).into_iter().chain([place]));
        page.line(2, headline::summary(self.theme, report));
        page.line(2, self.theme.separated(headline::basis(self.theme, report)));
        let is_reproduced =
            self.verdict == Verdict::Replay && report.replay() == Some(Replay::Reproduced);
        for check in report.problems() {
            if !is_reproduced || check.outcome == Outcome::Warn {
                self.check(&mut page, report, check);
            }
        }
        self.gap(&mut page, report);
        page.finish()
    }

    fn needs_a_look(self, judged: &Judged) -> bool {
        let report = judged.report;
        let has_a_file_to_itself = judged.position.line.is_none() && report.pointer().is_empty();
        let shows_its_replay = match (self.verdict, report.replay()) {
            (Verdict::Status, _) | (_, None) => false,
            (_, Some(replay)) => replay != Replay::Reproduced || has_a_file_to_itself,
        };
        shows_its_replay
            || report
                .checks()
                .iter()
                .any(|check| check.outcome > Outcome::Pass)
    }

    /// The answer in two lines, the tree, and what the format proves.
    pub fn whole(self, place: &str, report: &Report) -> String {
        let theme = self.theme;
        let mut page = Page::new(theme);
        let answer = theme.span(headline::answer(report), Tone::Strong);
        page.line(0, self.badges(report).into_iter().chain([answer]));
        let mut about = vec![theme.span(place, Tone::Plain)];
        about.extend(headline::description(theme, report));
        about.extend(headline::basis(theme, report));
        page.line(2, theme.separated(about));
        page.blank();
        for group in tree::groups(report) {
            self.group(&mut page, report, &group);
        }
        page.blank();
        page.paragraphs(0, story::of_report(theme, report));
        self.gap(&mut page, report);
        page.finish()
    }

    fn group(self, page: &mut Page, report: &Report, group: &CheckGroup) {
        let theme = self.theme;
        let title = format!(" {:<width$}", group.title, width = TITLE_WIDTH + 2);
        page.line(
            0,
            [
                theme.outcome(group.outcome()),
                theme.span(title, Tone::Strong),
                theme.span(group.score(), Tone::Dim),
            ],
        );
        let shows_a_replay = self.verdict == Verdict::Replay
            && group
                .checks
                .iter()
                .any(|check| check.is_undone() || has_steps(check));
        if self.verbose || shows_a_replay || group.checks.iter().any(Check::is_problem) {
            for check in group.checks {
                self.check(page, report, check);
            }
        }
    }

    fn badges(self, report: &Report) -> Vec<Span<'static>> {
        let page = Page::new(self.theme);
        let mut badges = Vec::new();
        if let (Verdict::Replay, Some(replay)) = (self.verdict, report.replay()) {
            badges.push(page.verdict(replay_look(replay), replay.name()));
            badges.push(Span::raw("  "));
        }
        badges.push(page.verdict(status_look(report.status()), report.status().name()));
        badges.push(Span::raw("  "));
        badges
    }

    fn gap(self, page: &mut Page, report: &Report) {
        if let (Verdict::Replay, Some(gap)) = (self.verdict, headline::replay_gap(report)) {
            page.paragraphs(
                0,
                [Paragraph::new("missing", self.theme.span(gap, Tone::Plain))],
            );
        }
    }

    fn check(self, page: &mut Page, report: &Report, check: &Check) {
        let theme = self.theme;
        let aside = match check.blocked_by() {
            Some(rule) => format!(", blocked by {}", rule.id),
            None if check.is_undone() => ", not checked".to_owned(),
            None => String::new(),
        };
        let tone = match check.outcome {
            Outcome::Skipped => Tone::Dim,
            _ if check.is_problem() => Tone::Strong,
            _ => Tone::Plain,
        };
        let title = theme.span(
            format!(" {:width$} ", check.title(), width = TITLE_WIDTH - 1),
            tone,
        );
        let id = theme.span([check.rule.id, &aside].concat(), Tone::Dim);
        page.line(2, [theme.outcome(check.outcome), title, id]);
        if check.is_problem() || self.verbose || has_steps(check) {
            page.paragraphs(6, story::of_check(theme, report, check, Extent::BYTES));
        }
        for step in check.evidence().iter().flat_map(|evidence| &evidence.steps) {
            let line = theme.span(format!(" {}", story::step_line(step)), Tone::Plain);
            page.line(6, [theme.outcome(step.outcome), line]);
        }
    }
}

fn has_steps(check: &Check) -> bool {
    check
        .evidence()
        .is_some_and(|evidence| !evidence.steps.is_empty())
}
