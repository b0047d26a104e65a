//! The audit for a terminal.

use super::Audit;
use crate::app::output::{Page, text};
use crate::app::present::paragraph::Paragraph;
use crate::app::present::theme::{Theme, Tone};
use crate::app::present::{counted, grouped, story};
use crate::json;

/// How many rows of a list are printed. The JSON has them all.
const MAX_ROWS: usize = 20;
const MAX_ACTIONS: usize = 5;

fn rows<T>(
    page: &mut Page,
    indent: usize,
    limit: usize,
    items: impl IntoIterator<Item = T>,
    row: impl Fn(T) -> String,
) {
    let mut items = items.into_iter();
    items
        .by_ref()
        .take(limit)
        .for_each(|item| page.words(indent, &row(item), Tone::Plain));
    if let more @ 1.. = items.count() {
        page.words(
            indent,
            &format!("and {} more; --format json lists them", grouped(more)),
            Tone::Dim,
        );
    }
}

fn counts(page: &mut Page, heading: &str, counts: &[(json::Text, usize)]) {
    page.heading(heading);
    rows(page, 4, MAX_ROWS, counts, |(name, count)| {
        format!("{:>9}  {name}", grouped(*count))
    });
}

impl Audit<'_> {
    pub fn text(&self, theme: Theme) -> String {
        let (tally, mut page) = (&self.totals.tally, Page::new(theme));
        page.line(0, text::statuses(theme, tally));
        if tally.count(|summary| summary.replay.is_some()) > 0 {
            page.line(0, text::replays(theme, tally));
        }
        self.findings(&mut page);
        text::remarks(&mut page, tally, &self.session.plan);
        counts(
            &mut page,
            "Formats",
            &tally
                .by_format()
                .iter()
                .map(|(format, count)| (format.name.into(), *count))
                .collect::<Vec<_>>(),
        );
        counts(&mut page, "Signers", &self.signers);
        counts(&mut page, "Signed states", &self.states);
        if !self.totals.notices.is_empty() {
            page.heading("Not judged");
            rows(
                &mut page,
                2,
                MAX_ROWS,
                &self.totals.notices,
                ToString::to_string,
            );
        }
        text::proofs(&mut page, tally);
        page.heading("Inputs, by SHA-256");
        rows(&mut page, 2, MAX_ROWS, self.inputs(), |input| {
            format!(
                "{:64}  {} ({})",
                input.sha256.as_deref().unwrap_or("not read to its end"),
                input.path,
                input.role
            )
        });
        page.heading("Trusted keys");
        rows(&mut page, 2, MAX_ROWS, self.keys(), |key| {
            format!(
                "{}  from {}, for {}",
                key.fingerprint, key.source, key.trusted_for
            )
        });
        page.blank();
        page.paragraphs(
            0,
            self.setup()
                .map(|(label, value)| Paragraph::new(label, theme.span(value, Tone::Plain))),
        );
        page.finish()
    }

    fn findings(&self, page: &mut Page) {
        let (theme, findings) = (page.theme, self.actions.counts());
        page.heading("Findings across receipts");
        if findings.is_empty() {
            page.words(2, "None.", Tone::Plain);
        }
        for (anomaly, count) in findings {
            page.line(
                2,
                story::of_anomaly(theme, anomaly, &format!("{}: ", counted(count, "action"))),
            );
            rows(page, 6, MAX_ACTIONS, self.actions.with(anomaly), |action| {
                action.action_ref.to_string()
            });
        }
    }
}
