//! What follows the entries of a run over many.

use indexmap::IndexSet;
use ratatui::text::Span;

use super::Page;
use super::text::{TITLE_WIDTH, Text, Verdict};
use crate::app::input::{FileReport, place};
use crate::app::present::theme::{Theme, Tone, replay_look, status_look};
use crate::app::present::{counted, grouped, headline, story};
use crate::app::run::{Tally, Totals};
use crate::app::session::Session;
use crate::{Outcome, Remark, Replay, Status};

pub const UNSEEN: &str = "Receipts that were left out of these files cannot be seen.";
const NOT_COMPARED: &str = "Each was judged alone: `counterfoil audit` also looks for conflicts and gaps, and follows chains.";

impl Text {
    pub fn totals(self, totals: &Totals, session: &Session) -> String {
        let tally = &totals.tally;
        let mut page = Page::new(self.theme);
        remarks(&mut page, tally, &totals.files);
        proofs(&mut page, tally);
        page.blank();
        if let Some(note) = totals.diagnosis_note() {
            page.words(0, &note, Tone::Dim);
        }
        page.words(
            0,
            &headline::trust(&session.context, tally.has_profile()),
            Tone::Plain,
        );
        page.words(0, UNSEEN, Tone::Plain);
        page.words(0, NOT_COMPARED, Tone::Plain);
        let mut headline = statuses(self.theme, tally);
        if let unread @ 1.. = totals.unread() {
            let unread = format!("{} unread", counted(unread, "file"));
            headline.extend(
                self.theme
                    .separated([Span::raw(""), self.theme.span(unread, Tone::Doubt)]),
            );
        }
        page.line(0, headline);
        if self.verdict == Verdict::Replay {
            page.line(0, replays(self.theme, tally));
        }
        page.finish().trim_start().to_owned()
    }
}

fn counts(theme: Theme, lead: String, counts: [(usize, &str, Outcome); 3]) -> Vec<Span<'static>> {
    let span = |(count, word, look)| {
        let tone = if count > 0 { Tone::of(look) } else { Tone::Dim };
        theme.span(format!("{} {word}", grouped(count)), tone)
    };
    let mut spans = vec![theme.span(lead, Tone::Strong)];
    spans.extend(theme.separated(counts.map(span)));
    spans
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
    let each = words.map(|(replay, word)| (tally.with_replay(replay), word, replay_look(replay)));
    counts(theme, "Replay: ".to_owned(), each)
}

pub fn heading(remark: Remark) -> &'static str {
    match remark {
        Remark::Failed => "Failures",
        Remark::Blocked => "Blocked",
        Remark::Warned => "Warnings",
        Remark::Undone => "Skipped replays",
    }
}

/// The checks that got each remark, with their counts.
pub fn remarks(page: &mut Page, tally: &Tally, files: &[FileReport]) {
    let theme = page.theme;
    for remark in Remark::ALL {
        let checks = tally.by_check(remark);
        if !checks.is_empty() {
            page.heading(heading(remark));
        }
        for check in checks {
            let count = format!(
                " {:>9}  {:TITLE_WIDTH$} ",
                grouped(check.count),
                check.rule.id
            );
            let mut line = vec![
                theme.outcome(remark.outcome()),
                theme.span(count, Tone::Plain),
            ];
            if let Some(file) = files
                .get(check.first.file as usize)
                .filter(|_| remark != Remark::Undone)
            {
                let first = place(&file.name, check.first.line, "");
                line.push(theme.span(format!("first in {first}"), Tone::Dim));
            }
            page.line(2, line);
        }
    }
}

/// What each format that was met proves, and what it does not.
pub fn proofs(page: &mut Page, tally: &Tally) {
    let formats: IndexSet<_> = tally.summaries().map(|summary| summary.format).collect();
    for format in formats.into_iter().filter(|format| format.id.is_some()) {
        // One entry under a key with no name makes the weaker sentence the true one.
        let is_unnamed = |summary: &crate::Summary| {
            summary.format == format && summary.is_authentic && !summary.key_is_named
        };
        let proves = if tally.count(is_unnamed) > 0 {
            format.proves_unnamed
        } else {
            format.proves
        };
        page.heading(&format!("When verified, each {}", format.name));
        page.paragraphs(2, story::of_proof(page.theme, "proves", proves, format));
    }
}
