//! `--format text`: the check tree for one receipt and, for many, those that need a look, then the totals.

use ratatui::text::Span;

use super::Page;
use crate::app::input::Plan;
use crate::app::present::diff::Extent;
use crate::app::present::paragraph::Paragraph;
use crate::app::present::theme::{Theme, Tone, replay_look, status_look};
use crate::app::present::{counted, grouped, headline, story, tree};
use crate::app::run::{CLEAN, Judged, Remark, Tally};
use crate::app::session::Session;
use crate::{Check, Diagnosis, Outcome, Replay, Report, Status};

const TITLE_WIDTH: usize = 28;

/// Which of its two verdicts a report is printed for.
#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Status,
    Replay,
}

#[derive(Clone, Copy)]
pub struct Text {
    pub theme: Theme,
    pub verdict: Verdict,
    /// Whether to print every entry in full, with the evidence of passing checks.
    pub verbose: bool,
}

impl Text {
    pub fn entry(self, judged: &Judged) -> String {
        let report = judged.report;
        if judged.is_alone || self.verbose {
            return self.whole(&judged.place(), report, judged.diagnosis)
                + if judged.is_alone { "" } else { "\n" };
        }
        let is_fixture = || report.check("fixture.signed").is_some();
        let replay_needs_a_look = self.verdict == Verdict::Replay
            && (report.replay() == Some(Replay::Incomplete) || is_fixture());
        if judged.summary.rank() == CLEAN && !replay_needs_a_look {
            return String::new();
        }
        let mut page = Page::new(self.theme);
        self.head(&mut page, &judged.place(), report);
        let is_reproduced =
            self.verdict == Verdict::Replay && report.replay() == Some(Replay::Reproduced);
        for check in report
            .problems()
            .into_iter()
            .filter(|check| !is_reproduced || check.outcome == Outcome::Warn)
        {
            self.check(&mut page, report, check, judged.diagnosis);
        }
        self.gap(&mut page, report);
        page.finish()
    }

    /// The headline, the whole tree, and what the format proves.
    pub fn whole(self, place: &str, report: &Report, diagnosis: Option<&Diagnosis>) -> String {
        let (theme, mut page) = (self.theme, Page::new(self.theme));
        self.head(&mut page, place, report);
        page.blank();
        for group in tree::groups(report) {
            let title = theme.span(
                format!(" {:<width$}", group.title, width = TITLE_WIDTH + 2),
                Tone::Strong,
            );
            page.line(
                0,
                [
                    theme.outcome(group.outcome()),
                    title,
                    theme.span(group.score(), Tone::Dim),
                ],
            );
            group
                .checks
                .iter()
                .for_each(|check| self.check(&mut page, report, check, diagnosis));
        }
        page.blank();
        page.paragraphs(
            0,
            story::of_format(theme, report.format(), report.status() == Status::Verified),
        );
        self.gap(&mut page, report);
        page.blank();
        page.line(
            0,
            self.verdicts(&page, report)
                .into_iter()
                .chain(headline::summary(theme, report)),
        );
        page.finish()
    }

    fn verdicts(self, page: &Page, report: &Report) -> Vec<Span<'static>> {
        let status = page.verdict(status_look(report.status()), report.status().name());
        let replay = report
            .replay()
            .filter(|_| self.verdict == Verdict::Replay)
            .map(|replay| page.verdict(replay_look(replay), replay.name()));
        replay
            .into_iter()
            .chain([status])
            .flat_map(|badge| [badge, Span::raw("  ")])
            .collect()
    }

    fn head(self, page: &mut Page, place: &str, report: &Report) {
        page.line(
            0,
            self.verdicts(page, report)
                .into_iter()
                .chain([self.theme.span(place, Tone::Strong)]),
        );
        page.line(2, headline::summary(self.theme, report));
        page.line(2, self.theme.separated(headline::basis(self.theme, report)));
    }

    fn gap(self, page: &mut Page, report: &Report) {
        let gap = headline::replay_gap(report).filter(|_| self.verdict == Verdict::Replay);
        page.paragraphs(
            2,
            gap.map(|gap| Paragraph::new("missing", self.theme.span(gap, Tone::Plain))),
        );
    }

    fn check(self, page: &mut Page, report: &Report, check: &Check, diagnosis: Option<&Diagnosis>) {
        let theme = self.theme;
        let aside = match (check.outcome, check.blocked_by()) {
            (_, Some(rule)) => format!(", blocked by {}", rule.id),
            (Outcome::Skipped, _) if check.rule.is_replay() => ", not checked".to_owned(),
            _ => String::new(),
        };
        let tone = if check.outcome == Outcome::Skipped {
            Tone::Dim
        } else if check.is_problem() {
            Tone::Strong
        } else {
            Tone::Plain
        };
        let title = theme.span(format!(" {:TITLE_WIDTH$}", check.rule.title), tone);
        page.line(
            2,
            [
                theme.outcome(check.outcome),
                title,
                theme.span([check.rule.id, &aside].concat(), Tone::Dim),
            ],
        );
        let steps = check.evidence().map_or(&[][..], |evidence| &evidence.steps);
        if check.is_problem() || self.verbose || !steps.is_empty() {
            page.paragraphs(
                6,
                story::of_check(theme, report, check, diagnosis, Extent::BYTES),
            );
        }
        for step in steps {
            page.line(
                6,
                [
                    theme.outcome(step.outcome),
                    theme.span(format!(" {}", story::step_line(step)), Tone::Plain),
                ],
            );
        }
    }

    /// What follows the entries of a run over many.
    pub fn totals(self, tally: &Tally, session: &Session, note: Option<String>) -> String {
        let mut page = Page::new(self.theme);
        remarks(&mut page, tally, &session.plan);
        proofs(&mut page, tally);
        page.blank();
        note.iter().for_each(|note| page.words(0, note, Tone::Dim));
        page.words(
            0,
            &headline::trust(&session.context, tally.has_profile()),
            Tone::Plain,
        );
        page.line(0, statuses(self.theme, tally));
        if self.verdict == Verdict::Replay {
            page.line(0, replays(self.theme, tally));
        }
        page.finish().trim_start().to_owned()
    }
}

fn counts(theme: Theme, lead: String, counts: [(usize, &str, Outcome); 3]) -> Vec<Span<'static>> {
    let span = |(count, word, look)| {
        theme.span(
            format!("{} {word}", grouped(count)),
            if count > 0 { Tone::of(look) } else { Tone::Dim },
        )
    };
    [theme.span(lead, Tone::Strong)]
        .into_iter()
        .chain(theme.separated(counts.map(span)))
        .collect()
}

pub fn statuses(theme: Theme, tally: &Tally) -> Vec<Span<'static>> {
    let words = [
        (Status::Rejected, "rejected"),
        (Status::Unverified, "unverified"),
        (Status::Verified, "verified, as evidence only"),
    ];
    let lead = format!("{}: ", counted(tally.total(), "entry"));
    counts(
        theme,
        lead,
        words.map(|(status, word)| (tally.with_status(status), word, status_look(status))),
    )
}

pub fn replays(theme: Theme, tally: &Tally) -> Vec<Span<'static>> {
    let words = [
        (Replay::Diverged, "diverged"),
        (Replay::Incomplete, "incomplete"),
        (Replay::Reproduced, "reproduced"),
    ];
    counts(
        theme,
        "Replay: ".to_owned(),
        words.map(|(replay, word)| (tally.with_replay(replay), word, replay_look(replay))),
    )
}

/// The failures, warnings and skipped replays, by check.
pub fn remarks(page: &mut Page, tally: &Tally, plan: &Plan) {
    let theme = page.theme;
    for remark in Remark::ALL {
        let checks = tally.by_check(remark);
        if !checks.is_empty() {
            page.heading(remark.heading());
        }
        for check in checks {
            let counted = theme.span(
                format!(
                    " {:>9}  {:TITLE_WIDTH$} ",
                    grouped(check.count),
                    check.rule.id
                ),
                Tone::Plain,
            );
            let first = (remark != Remark::NotReplayed).then(|| {
                theme.span(
                    format!("first in {}", plan.place(check.first, "")),
                    Tone::Dim,
                )
            });
            page.line(
                2,
                [theme.outcome(remark.outcome()), counted]
                    .into_iter()
                    .chain(first),
            );
        }
    }
}

/// What each format that was met proves, and what it does not.
pub fn proofs(page: &mut Page, tally: &Tally) {
    for format in tally
        .by_format()
        .keys()
        .filter(|format| format.id.is_some())
    {
        page.heading(&format!("When verified, each {}", format.name));
        page.paragraphs(2, story::of_format(page.theme, format, true));
    }
}
