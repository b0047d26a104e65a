//! The words around a status: what went wrong, what the receipt says, and what the verdict rests on.

use indexmap::IndexSet;
use ratatui::text::Span;

use super::counted;
use super::theme::{Symbol, Theme, Tone};
use crate::app::session::Options;
use crate::json::quoted;
use crate::{Check, Context, Explanation, Fact, Grant, Outcome, Replay, Report, Status};

/// A longer state is not a word of any vocabulary.
const MAX_WORD_CHARS: usize = 24;

/// A state as it is if it is a plain word, and otherwise in quotes.
fn word(text: &str) -> String {
    let is_word = text.len() <= MAX_WORD_CHARS
        && text
            .bytes()
            .all(|byte| byte.is_ascii_uppercase() || byte == b'_');
    match text.char_indices().nth(MAX_WORD_CHARS) {
        _ if is_word => text.to_owned(),
        Some((end, _)) => quoted(&text[..end]) + "...",
        None => quoted(text),
    }
}

/// What a receipt says, in words that cannot be taken for the status. If no signature vouches for
/// it, the receipt only claims it.
pub fn saying(text: &str, is_vouched_for: bool) -> String {
    let verb = if is_vouched_for { "says" } else { "claims" };
    format!("{verb} {}", word(text))
}

fn count(report: &Report, outcome: Outcome) -> usize {
    let checks = report.checks().iter();
    checks
        .filter(|check| check.outcome == outcome && check.is_problem())
        .count()
}

/// Who signed what and when, or what is wrong, in one sentence.
pub fn answer(report: &Report) -> String {
    match report.problems().first() {
        Some(first) if report.status() != Status::Verified => what_is_wrong(report, first),
        _ => who_signed(report),
    }
}

fn what_is_wrong(report: &Report, first: &Check) -> String {
    let explanation = report.diagnosis().explanation_of(first.rule);
    let why = explanation
        .and_then(cause)
        .unwrap_or_else(|| report.sentence(first));
    let sentence = format!("{}. {why}", first.title());
    let verb = if first.outcome == Outcome::Fail {
        "failed"
    } else {
        "blocked"
    };
    match count(report, first.outcome) {
        0 | 1 => sentence,
        count => format!("{sentence} {count} checks {verb}."),
    }
}

fn cause(explanation: &Explanation) -> Option<String> {
    let gravest = explanation.gravest()?;
    let title = gravest.title.as_deref().unwrap_or(gravest.kind.title);
    Some(match explanation.differences.len() - 1 {
        0 => format!("{title}."),
        others => format!("{title}, with {}.", counted(others, "other difference")),
    })
}

fn who_signed(report: &Report) -> String {
    let signer = report
        .signer()
        .filter(|_| report.key_is_named() && report.vouches_for(Fact::Signer));
    let who = signer.unwrap_or("The key that you gave");
    let says = report.says().filter(|_| report.vouches_for(Fact::Says));
    let what = says.map_or("this".to_owned(), word);
    match report.time().filter(|_| report.vouches_for(Fact::Time)) {
        Some(time) => format!(
            "{who} signed {what}, dated {}.",
            time.format("%-d %B %Y, %H:%M:%S UTC")
        ),
        None => format!("{who} signed {what}."),
    }
}

/// What must follow the word `VERIFIED` wherever the status is not spelled out in full.
pub fn caveat(theme: Theme, report: &Report) -> Vec<Span<'static>> {
    if report.status() != Status::Verified {
        return Vec::new();
    }
    vec![
        theme.span("evidence only", Tone::Strong),
        theme.symbol_span(Symbol::Separator, Tone::Dim),
    ]
}

/// What follows the status.
pub fn summary(theme: Theme, report: &Report) -> Vec<Span<'static>> {
    let checks = |outcome| counted(count(report, outcome), "check");
    let trouble = match report.status() {
        Status::Rejected => Some(format!("{} failed", checks(Outcome::Fail))),
        Status::Unverified => Some(format!("{} blocked", checks(Outcome::Blocked))),
        Status::Verified => None,
    };
    let trouble = trouble.map(|trouble| theme.span(trouble, Tone::Strong));
    theme.separated(trouble.into_iter().chain(description(theme, report)))
}

/// The format, what the receipt says, and how far it was replayed. Each part stands alone.
pub fn description(theme: Theme, report: &Report) -> Vec<Span<'static>> {
    let mut parts = vec![report.format_name().into_owned()];
    parts.extend(
        report
            .says()
            .map(|says| saying(says, report.vouches_for(Fact::Says))),
    );
    parts.extend(replay(report).map(str::to_owned));
    parts
        .into_iter()
        .map(|part| theme.span(part, Tone::Plain))
        .collect()
}

fn replay(report: &Report) -> Option<&'static str> {
    if report.replay()? == Replay::Reproduced {
        return Some("reproduced");
    }
    if report.status() != Status::Verified {
        return None;
    }
    let checks = report.checks();
    let group = checks
        .iter()
        .find(|check| check.is_undone())
        .map(|check| check.rule.group);
    let is_untouched =
        |check: &Check| Some(check.rule.group) != group || check.outcome == Outcome::Skipped;
    let is_unbegun = group.is_some() && checks.iter().all(is_untouched);
    Some(if is_unbegun {
        "not replayed"
    } else {
        "not replayed in full"
    })
}

pub fn key(report: &Report) -> Option<String> {
    let check = report
        .key_check()
        .filter(|check| check.blocked_by().is_none())?;
    Some(match (report.key(), check.outcome) {
        (Some(key), _) => format!(
            "key {} from {}",
            key.public().fingerprint().short(),
            key.origin()
        ),
        (None, Outcome::Pass) => "none of the trusted keys verifies it".to_owned(),
        (None, Outcome::Skipped) => "nothing here is signed".to_owned(),
        (None, _) => "no trusted key".to_owned(),
    })
}

/// The trust basis and the warnings. Each part stands alone.
pub fn basis(theme: Theme, report: &Report) -> Vec<Span<'static>> {
    let mut parts = Vec::new();
    parts.extend(key(report).map(|key| theme.span(key, Tone::Plain)));
    parts.extend(report.basis().map(|words| theme.span(words, Tone::Plain)));
    if let warnings @ 1.. = count(report, Outcome::Warn) {
        parts.push(theme.span(counted(warnings, "warning"), Tone::Doubt));
    }
    if parts.is_empty() {
        parts.push(theme.span("no signature was verified", Tone::Plain));
    }
    parts
}

/// What the verdicts of a whole run rest on. The profile counts only if a receipt was read with it.
pub fn trust(context: &Context, has_profile: bool) -> String {
    let origins: IndexSet<_> = context
        .trust
        .grants()
        .iter()
        .filter_map(Grant::origin)
        .collect();
    let mut sentence = format!(
        "Trusted keys come from {}.",
        Vec::from_iter(origins).join(", ")
    );
    if has_profile {
        let label = context
            .profile
            .as_ref()
            .map_or("assumed".to_owned(), |profile| profile.label().to_string());
        sentence.push_str(&format!(" The result profile is {label}."));
    }
    sentence
}

/// Why a replay is incomplete, if no problem says so.
pub fn replay_gap(report: &Report) -> Option<String> {
    if report.replay() != Some(Replay::Incomplete) {
        return None;
    }
    let checks = report.checks();
    let check = checks.iter().find(|check| check.is_undone())?;
    let message = check.message()?;
    Some(match check.needs() {
        Some(need) => format!("{message} {}", Options::hint(need)),
        None => message.to_owned(),
    })
}
