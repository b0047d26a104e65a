//! The audit for a terminal.

use ratatui::text::Span;

use super::listing::Listed;
use super::{Workpapers, signers_of, when};
use crate::app::case::Review;
use crate::app::output::{Page, totals};
use crate::app::present::paragraph::Paragraph;
use crate::app::present::theme::{Theme, Tone, status_look};
use crate::app::present::{counted, grouped};
use crate::{Finding, KeyUse, Status};

/// How many rows of a list are printed. The JSON has them all.
const MAX_ROWS: usize = 20;
const MAX_FINDINGS: usize = 5;
const MAX_PLACES: usize = 4;
/// What belongs to a cause stands under its title.
const UNDER_TITLE: usize = 15;

impl Workpapers<'_> {
    pub fn text(&self, theme: Theme) -> String {
        let tally = &self.totals.tally;
        let mut page = Page::new(theme);
        page.line(0, self.headline(theme));
        if tally.count(|summary| summary.replay.is_some()) > 0 {
            page.line(0, totals::replays(theme, tally));
        }
        page.words(0, totals::UNSEEN, Tone::Plain);
        if let Some(narrowing) = self.narrowing() {
            page.words(0, &narrowing, Tone::Doubt);
        }
        self.causes_and_findings(&mut page);
        self.selected_entries(&mut page);
        let notices = self
            .not_judged()
            .map(|(file, reason)| format!("{}: {reason}", file.name));
        section(&mut page, "Not judged", notices);
        let chains = self
            .audit
            .chains()
            .iter()
            .map(|chain| self.chain_line(chain));
        section(
            &mut page,
            "Hash chains, whose ends could have been cut off",
            chains,
        );
        totals::remarks(&mut page, tally, &self.totals.files);

        let count = |name: &str, count| format!("{:>11}  {name}", grouped(count));
        let formats = self.formats().into_iter();
        section(
            &mut page,
            "Formats",
            formats.map(|format| count(&format.name, format.count)),
        );
        for (heading, counts) in [
            ("Signers", self.signers()),
            ("Signed states", self.states()),
        ] {
            section(
                &mut page,
                heading,
                counts.into_iter().map(|(name, number)| count(name, number)),
            );
        }
        totals::proofs(&mut page, tally);
        self.what_repeats_it(&mut page);
        page.finish()
    }

    fn headline(&self, theme: Theme) -> Vec<Span<'static>> {
        let findings = self.audit.findings().len();
        let tone = match self.audit.at_best() {
            _ if findings == 0 => Tone::Dim,
            Status::Verified => Tone::Doubt,
            status => Tone::of(status_look(status)),
        };
        let mut parts = vec![
            Span::raw(""),
            theme.span(counted(findings, "finding"), tone),
        ];
        if let unread @ 1.. = self.totals.unread() {
            parts.push(theme.span(format!("{} unread", counted(unread, "file")), Tone::Doubt));
        }
        [
            totals::statuses(theme, &self.totals.tally),
            theme.separated(parts),
        ]
        .concat()
    }

    fn causes_and_findings(&self, page: &mut Page) {
        let listed = self.listed_causes();
        let (causes, findings): (Vec<_>, Vec<_>) = listed
            .iter()
            .partition(|listed| listed.cause.rule().is_some());
        if !causes.is_empty() {
            page.heading("Causes, worst first");
        }
        for listed in causes.iter().take(MAX_ROWS) {
            self.cause(page, listed);
            let first = listed.rows.first().map(|&row| self.place(row));
            page.words(
                UNDER_TITLE,
                &format!("first in {}", first.unwrap_or_default()),
                Tone::Dim,
            );
        }
        more(page, 2, causes.len().saturating_sub(MAX_ROWS));
        if let Some(note) = self.totals.diagnosis_note() {
            page.words(2, &note, Tone::Dim);
        }

        page.heading("Findings across receipts");
        if findings.is_empty() {
            page.words(
                2,
                if self.selection.is_some() {
                    "None is selected."
                } else {
                    "None."
                },
                Tone::Plain,
            );
        }
        for listed in findings {
            self.cause(page, listed);
            if let Some(kind) = listed.cause.finding_kind() {
                page.words(
                    UNDER_TITLE,
                    &format!("{} {}", kind.meaning, kind.advice),
                    Tone::Plain,
                );
            }
            for finding in listed.findings.iter().take(MAX_FINDINGS) {
                self.finding(page, finding);
            }
            more(page, UNDER_TITLE, listed.count.saturating_sub(MAX_FINDINGS));
        }
    }

    fn cause(&self, page: &mut Page, listed: &Listed) {
        let theme = page.theme;
        let cause = listed.cause;
        let title = format!(" {:>9}  {}  ", listed.counted(), cause.title);
        let ids = cause.ids().join(" ");
        page.line(
            2,
            [
                theme.outcome(cause.outcome()),
                theme.span(title, Tone::Strong),
                theme.span(ids, Tone::Dim),
            ],
        );
        let time = listed.span.map(|span| format!("{} UTC", when(Some(span))));
        let facts = [listed.signer(), time.unwrap_or_default()];
        let facts = facts.into_iter().filter(|fact| !fact.is_empty());
        let facts = theme.separated(facts.map(|fact| theme.span(fact, Tone::Plain)));
        if !facts.is_empty() {
            page.line(UNDER_TITLE, facts);
        }
        if let Some(review) = listed.review {
            page.words(UNDER_TITLE, &marked(review), Tone::Plain);
        }
        if let Some(review) = self.reviews.outdated(cause) {
            let words = format!(
                "unreviewed: it has gained entries since it was {}",
                marked(review)
            );
            page.words(UNDER_TITLE, &words, Tone::Doubt);
        }
    }

    fn finding(&self, page: &mut Page, finding: &Finding) {
        if let Some(subject) = &finding.subject {
            page.words(UNDER_TITLE, &subject.to_string(), Tone::Plain);
        }
        let mut places: Vec<_> = finding
            .rows
            .iter()
            .take(MAX_PLACES)
            .map(|&row| self.place(row))
            .collect();
        if finding.rows.len() > MAX_PLACES {
            places.push(format!("{} more", grouped(finding.rows.len() - MAX_PLACES)));
        }
        if !places.is_empty() {
            page.words(
                UNDER_TITLE + 2,
                &format!("in {}", places.join(", ")),
                Tone::Dim,
            );
        }
        if let Some(review) = self.reviews.own_of_finding(self.audit, finding) {
            page.words(UNDER_TITLE + 2, &marked(review), Tone::Plain);
        }
    }

    fn selected_entries(&self, page: &mut Page) {
        let line = |row: u32| {
            let status = self.audit.row(row).traits.summary.status;
            format!("{:10}  {}", status.word(), self.place(row))
        };
        if let Some(selection) = self.selection {
            section(
                page,
                "Selected entries",
                selection.rows.iter().map(|&row| line(row)),
            );
        }
        if !self.reviews.is_empty() {
            let rows = self.listed_rows();
            let marks = rows.iter().filter_map(|&row| {
                let review = self.reviews.own_of_row(self.audit, row)?;
                Some(format!("{}  {}", line(row), marked(review)))
            });
            section(page, "Marked entries", marks);
        }
    }

    fn what_repeats_it(&self, page: &mut Page) {
        let inputs = self.inputs().into_iter().map(|input| {
            let digest = input.sha256.as_deref().unwrap_or("not read to its end");
            format!("{digest:64}  {} ({})", input.path, input.role)
        });
        section(page, "Inputs, by SHA-256", inputs);
        section(
            page,
            "Trusted keys",
            self.keys().iter().filter_map(key_line),
        );
        page.blank();
        let theme = page.theme;
        let setup = self
            .setup()
            .map(|(label, value)| Paragraph::new(label, theme.span(value, Tone::Plain)));
        page.paragraphs(0, setup);
    }
}

fn key_line(key: &KeyUse) -> Option<String> {
    let origin = key.origin.as_deref().unwrap_or_default();
    let mut line = format!(
        "{}  from {origin}, for {}",
        key.fingerprint?,
        key.trusted_for.join(", ")
    );
    if let Some(standing) = key.standing {
        line += &format!(", {standing}");
    }
    line += &format!(": {} authentic", grouped(key.authentic));
    if key.authentic > 0 && !key.signers.is_empty() && key.signers != key.trusted_for {
        line += &format!(", as {}", signers_of(key));
    }
    Some(line)
}

fn marked(review: &Review) -> String {
    match &*review.note {
        "" => format!("marked {}", review.mark.word()),
        note => format!("marked {}: {note}", review.mark.word()),
    }
}

/// A heading with its first rows, or nothing if there are none.
fn section(page: &mut Page, heading: &str, rows: impl Iterator<Item = String>) {
    let mut rows = rows.peekable();
    if rows.peek().is_none() {
        return;
    }
    page.heading(heading);
    for row in rows.by_ref().take(MAX_ROWS) {
        page.words(2, &row, Tone::Plain);
    }
    more(page, 2, rows.count());
}

fn more(page: &mut Page, indent: usize, count: usize) {
    if count > 0 {
        let words = format!("and {} more, which the JSON report lists", grouped(count));
        page.words(indent, &words, Tone::Dim);
    }
}
