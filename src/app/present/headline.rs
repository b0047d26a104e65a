//! The words around a status: what went wrong, what the receipt says, and what the verdict rests on.

use indexmap::IndexSet;
use ratatui::text::Span;

use super::counted;
use super::theme::{Symbol, Theme, Tone};
use crate::json::Json;
use crate::{Context, Outcome, Replay, Report, Status};

/// A longer state is not a word of any vocabulary.
const MAX_WORD_CHARS: usize = 24;

/// What a receipt says, in words that cannot be taken for the status. An unauthenticated one only claims it.
pub fn saying(word: &str, is_authentic: bool) -> String {
    let is_word = word.len() <= MAX_WORD_CHARS
        && word
            .bytes()
            .all(|byte| byte.is_ascii_uppercase() || byte == b'_');
    let word = if is_word {
        word.to_owned()
    } else {
        Json::String(word.chars().take(MAX_WORD_CHARS).collect()).preview()
            + if word.chars().count() > MAX_WORD_CHARS {
                "..."
            } else {
                ""
            }
    };
    format!("{} {word}", if is_authentic { "says" } else { "claims" })
}

fn count(report: &Report, outcome: Outcome) -> usize {
    report
        .checks()
        .iter()
        .filter(|check| check.outcome == outcome && check.is_problem())
        .count()
}

/// What must follow the word `VERIFIED` wherever the status is not spelled out in full.
pub fn caveat(theme: Theme, report: &Report) -> Vec<Span<'static>> {
    let caveat = [
        theme.span("evidence only", Tone::Strong),
        theme.symbol_span(Symbol::Separator, Tone::Dim),
    ];
    if report.status() == Status::Verified {
        caveat.into()
    } else {
        Vec::new()
    }
}

/// What follows the status.
pub fn summary(theme: Theme, report: &Report) -> Vec<Span<'static>> {
    let trouble = match report.status() {
        Status::Rejected => Some(format!(
            "{} failed",
            counted(count(report, Outcome::Fail), "check")
        )),
        Status::Unverified => Some(format!(
            "{} blocked",
            counted(count(report, Outcome::Blocked), "check")
        )),
        Status::Verified => None,
    };
    let replay = report.replay().and_then(|replay| match replay {
        Replay::Reproduced => Some("reproduced"),
        _ if report.status() != Status::Verified => None,
        _ => Some("not replayed in full"),
    });
    let is_linked = report
        .checks()
        .iter()
        .any(|check| check.rule.is_replay() && check.outcome > Outcome::Skipped);
    let parts = [
        trouble.map(|trouble| theme.span(trouble, Tone::Strong)),
        Some(theme.span(report.format().name, Tone::Plain)),
        report
            .says()
            .map(|word| theme.span(saying(word, report.is_authentic()), Tone::Plain)),
        replay.map(|replay| {
            theme.span(
                if is_linked || report.replay() == Some(Replay::Reproduced) {
                    replay
                } else {
                    "not replayed"
                },
                Tone::Plain,
            )
        }),
    ];
    theme.separated(parts.into_iter().flatten())
}

pub fn key(report: &Report) -> Option<String> {
    let outcome = report
        .check("signature.key")
        .filter(|check| check.blocked_by().is_none())?
        .outcome;
    Some(match (report.key(), outcome) {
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
    let warnings = count(report, Outcome::Warn);
    let mut parts: Vec<_> = key(report)
        .map(|key| theme.span(key, Tone::Plain))
        .into_iter()
        .collect();
    parts.extend(report.basis().map(|words| theme.span(words, Tone::Plain)));
    parts.extend((warnings > 0).then(|| theme.span(counted(warnings, "warning"), Tone::Doubt)));
    if parts.is_empty() {
        parts.push(theme.span("no signature was checked", Tone::Plain));
    }
    parts
}

/// What the verdicts of a whole run rest on. The profile counts only if a receipt was read with it.
pub fn trust(context: &Context, has_profile: bool) -> String {
    let keys = context.trust.keys().map(|(_, key)| key.origin());
    let origins = keys.chain(
        context
            .trust
            .publisher_fingerprints()
            .iter()
            .map(|(_, origin)| origin),
    );
    let origins: IndexSet<_> = origins.map(ToString::to_string).collect();
    let profile = has_profile.then(|| match &context.profile {
        None => " The EZA result profile is assumed.".to_owned(),
        Some(profile) => format!(" The EZA result profile is {}.", profile.label()),
    });
    format!(
        "Trusted keys come from {}.{}",
        Vec::from_iter(origins).join(", "),
        profile.unwrap_or_default()
    )
}

/// Why a replay is incomplete, if no problem says so.
pub fn replay_gap(report: &Report) -> Option<&str> {
    let skipped = report
        .checks()
        .iter()
        .find(|check| check.rule.is_replay() && check.outcome == Outcome::Skipped);
    skipped
        .filter(|_| report.replay() == Some(Replay::Incomplete))?
        .message()
}
