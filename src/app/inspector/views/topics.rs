//! What the overview says about each of its rows, and about the set as a whole.

use indexmap::IndexMap;

use super::details::Details;
use super::{cells, files};
use crate::app::inspector::examination::Examination;
use crate::app::inspector::table::Cell;
use crate::app::present::theme::{Theme, Tone};
use crate::app::present::{counted, grouped, headline};
use crate::{Cause, CauseKind, Outcome, Period, Replay};

/// More than any pane shows.
const MAX_CHAINS: usize = 12;

/// What takes a look at each of a cause's entries to know.
pub struct Spread {
    pub by_period: Vec<usize>,
    /// The titles of the findings that its entries are behind, with how many are behind each.
    pub findings: IndexMap<&'static str, usize>,
}

pub fn cause_cells(set: &Examination, theme: Theme, cause: &Cause) -> Vec<Cell> {
    let signer = cause.signer.as_deref().map(cells::short_signer);
    vec![
        vec![theme.outcome(cause.outcome())],
        cells::text(theme, &grouped(cause.count), Tone::Strong),
        cells::text(theme, &cause.title, Tone::Plain),
        signer
            .map(|signer| cells::claimed(theme, signer, cause.is_authentic))
            .unwrap_or_default(),
        cells::days(set, theme, cause.span),
        cells::mark(theme, set.reviews.of_cause(cause)),
    ]
}

pub fn file_cells(set: &Examination, theme: Theme, number: usize) -> Vec<Cell> {
    let file = &set.files[number];
    let title = if file.is_unread() {
        "A file was not read"
    } else {
        "A file was of no use"
    };
    vec![
        vec![theme.outcome(files::notice_outcome(file).unwrap_or(Outcome::Blocked))],
        cells::text(theme, "1", Tone::Strong),
        cells::text(theme, title, Tone::Plain),
        cells::text(theme, cells::short_place(&file.name), Tone::Plain),
        Vec::new(),
        cells::mark(theme, set.reviews.of_unread_file(&file.name, file.digest)),
    ]
}

pub fn cause_details(
    set: &Examination,
    theme: Theme,
    cause: &Cause,
    spread: Option<&Spread>,
) -> Details {
    let count = counted(
        cause.count,
        if cause.finding_kind().is_some() {
            "finding"
        } else {
            "entry"
        },
    );
    let mut details = Details::new(theme, [count.as_str()].into_iter().chain(cause.ids()));
    let (sentence, advice) = match (cause.kind, set.example_of(cause)) {
        (CauseKind::Finding(kind), _) => (kind.meaning, kind.advice),
        (_, Some(example)) => (example.sentence.as_str(), example.advice.as_str()),
        (CauseKind::Problem(rule) | CauseKind::Warning(rule), None) => (rule.text, rule.advice),
    };
    let lead = if cause.count > 1 && cause.rule().is_some() {
        "The first: "
    } else {
        ""
    };
    details.say("", &format!("{lead}{sentence} {}", whereabouts(set, cause)));
    if let Some(spread) = spread.filter(|_| cause.rule().is_some()) {
        for (title, count) in &spread.findings {
            details.say(
                "led to",
                &format!("{title}: {} of {}", grouped(*count), grouped(cause.count)),
            );
        }
    }
    details.say("next", advice);
    if cause.unsearched > 0 {
        details.say(
            "but",
            &format!(
                "{} had only the known causes tried. Opening one searches in full.",
                grouped(cause.unsearched)
            ),
        );
    }
    if let Some(review) = set.reviews.outdated(cause) {
        details.say_first(&format!(
            "It has gained entries since it was {}",
            cells::mark_words(review)
        ));
    }
    details.add_mark(set.reviews.of_cause(cause));
    details
}

/// Such as `In day-20.jsonl, from 20 Aug 2026 02:11 to 02:19 UTC.`
fn whereabouts(set: &Examination, cause: &Cause) -> String {
    let (Some(&first), Some(&last)) = (cause.rows.first(), cause.rows.last()) else {
        return String::new();
    };
    let name = |row| cells::short_place(set.file_of(row));
    let when = cause
        .span
        .map(|span| format!(", {}", cells::span_words(span)))
        .unwrap_or_default();
    if set.file_of(first) == set.file_of(last) {
        format!("In {}{when}.", name(first))
    } else {
        format!("First in {} and last in {}{when}.", name(first), name(last))
    }
}

pub fn period_details(theme: Theme, period: Period) -> Details {
    let mut details = Details::new(theme, [period.query().as_str()]);
    let entries = counted(period.all, "entry");
    details.say(
        "",
        &format!("{entries}, and {} not verified.", grouped(period.problems)),
    );
    details.say(
        "next",
        "Enter lists them. h and l walk on, and Esc goes back to the causes.",
    );
    details
}

/// How many of these are causes of failure, if only some are.
pub fn failures_among(causes: &[&Cause]) -> Option<usize> {
    let failures = causes
        .iter()
        .filter(|cause| matches!(cause.kind, CauseKind::Problem(_)));
    Some(failures.count()).filter(|&count| 0 < count && count < causes.len())
}

/// The number of causes of failure, and how far replays and hash chains got.
pub fn extent(set: &Examination, theme: Theme, failures: Option<usize>) -> Cell {
    let tally = &set.totals.tally;
    let mut parts = Vec::new();
    if let Some(failures) = failures {
        parts.push(format!("{} of failure", counted(failures, "cause")));
    }
    let replayable = tally.count(|summary| summary.replay.is_some());
    if replayable > 0 {
        let reproduced = grouped(tally.with_replay(Replay::Reproduced));
        parts.push(format!(
            "{reproduced} of {} reproduced",
            grouped(replayable)
        ));
    }
    if !set.audit.chains().is_empty() {
        parts.push(counted(set.audit.chains().len(), "chain"));
    }
    theme.separated(parts.into_iter().map(|part| theme.span(part, Tone::Dim)))
}

/// What stands under the table when it has no rows.
pub fn set_details(set: &Examination, theme: Theme) -> Details {
    let mut details = Details::new(theme, ["What it rests on"]);
    if set.is_loading() {
        return details;
    }
    details.say(
        "",
        &headline::trust(&set.session.context, set.totals.tally.has_profile()),
    );
    for chain in set.audit.chains().iter().take(MAX_CHAINS) {
        let length = counted(chain.rows.len(), "receipt");
        details.say(
            "chain",
            &format!("{length}, whose last has the digest {}", chain.last_digest),
        );
    }
    details.say(
        "but",
        "Receipts that were left out of this set cannot be seen.",
    );
    details
}
