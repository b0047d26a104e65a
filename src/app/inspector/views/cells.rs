//! How the values of an entry look in a table. One that is not authentic is in brackets.

use ratatui::text::Span;

use crate::app::case::Review;
use crate::app::inspector::examination::Examination;
use crate::app::inspector::table::Cell;
use crate::app::present::theme::{Theme, Tone, finding_look, status_look};
use crate::{Exhibit, Fact, Mark, Outcome, Row, Status, Subject};

/// No cell is wider than this, so no more of a long value is laid out.
const MAX_CHARS: usize = 200;

pub fn text(theme: Theme, text: &str, tone: Tone) -> Cell {
    vec![theme.span(text.chars().take(MAX_CHARS).collect::<String>(), tone)]
}

/// One of an entry's facts.
pub fn fact(theme: Theme, row: Row, fact: Fact, value: Option<&str>) -> Cell {
    match value {
        Some(value) => claimed(theme, value, row.traits.vouches_for(fact)),
        None => Vec::new(),
    }
}

pub fn claimed(theme: Theme, value: &str, is_authentic: bool) -> Cell {
    if is_authentic {
        return text(theme, value, Tone::Plain);
    }
    let bracket = |bracket| text(theme, bracket, Tone::Unsigned);
    [
        bracket("("),
        text(theme, value, Tone::Unsigned),
        bracket(")"),
    ]
    .concat()
}

/// A signer without the word that nearly all begin with.
pub fn short_signer(signer: &str) -> &str {
    signer.strip_prefix("agent:").unwrap_or(signer)
}

pub fn short_subject(subject: &Subject) -> String {
    match subject {
        Subject::Digest(digest) => digest.hex()[..8].to_owned(),
        Subject::Text(text) => text.chars().take(MAX_CHARS).collect(),
    }
}

/// A path without its folders.
pub fn short_place(place: &str) -> &str {
    let path = place.split('#').next().unwrap_or(place);
    &place[path.rfind(std::path::is_separator).map_or(0, |at| at + 1)..]
}

/// The year is left out if it is that of all entries.
pub fn time_pattern(set: &Examination) -> &'static str {
    match set.audit.span() {
        Some(span) if span.changes_year() => "%Y-%m-%d %H:%M",
        _ => "%d %b %H:%M:%S",
    }
}

pub fn time(theme: Theme, row: Row, pattern: &str) -> Cell {
    fact(
        theme,
        row,
        Fact::Time,
        row.time.map(|time| time.format(pattern)).as_deref(),
    )
}

/// Such as `13–14 Aug`.
pub fn days(set: &Examination, theme: Theme, span: Option<crate::TimeSpan>) -> Cell {
    let days = span
        .zip(set.audit.span())
        .map(|(span, whole)| span.days(whole));
    let days = days.unwrap_or_default();
    text(
        theme,
        &if theme.ascii {
            days.replace('–', "-")
        } else {
            days
        },
        Tone::Plain,
    )
}

/// Such as `20 Aug 2026, 02:11 to 02:19 UTC`.
pub fn span_words(span: crate::TimeSpan) -> String {
    const WHOLE: &str = "%-d %b %Y %H:%M";
    let first = span.first.format(WHOLE);
    if first == span.last.format(WHOLE) {
        return format!("at {first} UTC");
    }
    let is_one_day = span.first.format("%F") == span.last.format("%F");
    format!(
        "from {first} to {} UTC",
        span.last.format(if is_one_day { "%H:%M" } else { WHOLE })
    )
}

/// The look of an entry's own verdict, with its warnings.
pub fn own_outcome(row: Row) -> Outcome {
    let summary = &row.traits.summary;
    match summary.status {
        Status::Verified if summary.first_problem.is_some() => Outcome::Warn,
        status => status_look(status),
    }
}

/// Its cause or, if it has none, its gravest finding.
pub fn trouble(set: &Examination, row: u32) -> Option<(Outcome, &str)> {
    if let Some(cause) = set.audit.cause_of(row) {
        return Some((cause.outcome(), &cause.title));
    }
    let finding = set.audit.findings_of(row).next()?;
    Some((finding_look(finding.kind), finding.kind.title))
}

pub fn mark(theme: Theme, review: Option<&Review>) -> Cell {
    match review.map(|review| review.mark) {
        Some(mark @ Mark::Ok) => text(theme, mark.word(), Tone::Accent),
        Some(mark @ Mark::Escalate) => text(theme, mark.word(), Tone::Hypothetical),
        None => Vec::new(),
    }
}

pub fn mark_words(review: &Review) -> String {
    match review.note.as_str() {
        "" => format!("marked {}", review.mark.word()),
        note => format!("marked {}: {note}", review.mark.word()),
    }
}

/// What an entry's action is about. Like its action, that may be only a claim.
pub fn about_entry(set: &Examination, theme: Theme, row: Row) -> Cell {
    let Some(subject) = row.subject else {
        return Vec::new();
    };
    let about = about(
        theme,
        &set.session.context.material.exhibits(&subject.to_string()),
    );
    if about.is_empty() || row.traits.vouches_for(Fact::Subject) {
        return about;
    }
    let words: String = about.iter().map(|span| &*span.content).collect();
    // The words are already safe to show.
    vec![Span::styled(
        format!("({words})"),
        theme.style(Tone::Unsigned),
    )]
}

/// What an action is about.
pub fn about(theme: Theme, exhibits: &[Exhibit]) -> Cell {
    let words = Exhibit::gist(exhibits).take(MAX_CHARS);
    theme.separated(words.flat_map(|words| text(theme, words, Tone::Plain)))
}
