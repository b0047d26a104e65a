//! The details of a check: a sentence with the actual values, expected over found, the diagnosis,
//! and what to do.

use ratatui::text::Span;

use super::diff::{self, Extent};
use super::paragraph::Paragraph;
use super::theme::{Theme, Tone, finding_look};
use crate::app::session::Options;
use crate::{
    Check, Diagnosis, Evidence, Explanation, FindingKind, Format, Outcome, Report, Status, Step,
};

/// The longest digest that a signer may have signed by mistake.
const MAX_DIGEST_BYTES: usize = 64;

/// What to do about a check, with the option that it asks for.
pub fn advice(report: &Report, check: &Check) -> Option<String> {
    let advice = report.advice(check)?;
    Some(match check.needs() {
        Some(need) => format!("{advice} {}", Options::hint(need)),
        None => advice,
    })
}

pub fn values(theme: Theme, evidence: &Evidence, outcome: Outcome) -> Vec<Paragraph> {
    let (Some(expected), Some(found)) = (&evidence.expected, &evidence.found) else {
        return Vec::new();
    };
    let [expected, found] = if evidence.comparable && outcome > Outcome::Pass && expected != found {
        diff::spans(
            theme,
            [expected.as_bytes(), found.as_bytes()],
            Extent::VALUE,
        )
    } else {
        [expected, found].map(|value| vec![theme.span(value, Tone::Plain)])
    };
    vec![
        Paragraph {
            label: "expected",
            spans: expected,
        },
        Paragraph {
            label: "found",
            spans: found,
        },
    ]
}

/// A step and what it saw, on one line.
pub fn step_line(step: &Step) -> String {
    match (&step.evidence.found, &step.evidence.expected) {
        (Some(found), Some(expected)) => format!("{}: has {found}, needs {expected}", step.title),
        _ => format!("{}: {}", step.title, step.evidence.message),
    }
}

/// All that is said about a check but its rule and source.
pub fn of_check(theme: Theme, report: &Report, check: &Check, extent: Extent) -> Vec<Paragraph> {
    let mut story = vec![Paragraph::new(
        "",
        theme.span(report.sentence(check), Tone::Plain),
    )];
    story.extend(of_diagnosis(theme, report, check, extent));
    if let Some(evidence) = check.evidence() {
        story.extend(values(theme, evidence, check.outcome));
    }
    if let Some(advice) = advice(report, check) {
        story.push(Paragraph::new("next", theme.span(advice, Tone::Plain)));
    }
    story
}

/// What is known about the cause of this check's failure.
pub fn of_diagnosis(
    theme: Theme,
    report: &Report,
    check: &Check,
    extent: Extent,
) -> Vec<Paragraph> {
    let diagnosis = report.diagnosis();
    if let Some(explanation) = diagnosis.explanation_of(check.rule) {
        return of_explanation(theme, explanation, extent);
    }
    // Once one cause is proved, nothing may suggest another.
    if !report.can_diagnose(check) || !diagnosis.explanations.is_empty() {
        return Vec::new();
    }
    if diagnosis.tried.is_none() {
        return vec![Paragraph::new(
            "cause",
            theme.span("Not searched for.", Tone::Plain),
        )];
    }
    let [cause, tried] = unexplained(diagnosis);
    vec![
        Paragraph::new("cause", theme.span(cause, Tone::Strong)),
        Paragraph::new("tried", theme.span(tried, Tone::Dim)),
    ]
}

fn of_explanation(theme: Theme, explanation: &Explanation, extent: Extent) -> Vec<Paragraph> {
    let mut story = Vec::new();
    for difference in &explanation.differences {
        story.push(Paragraph::new(
            "cause",
            theme.span(&difference.message, Tone::Strong),
        ));
    }
    if let Some(warning) = untrusted(explanation) {
        story.push(Paragraph::new("but", theme.span(warning, Tone::Doubt)));
    }
    if explanation.as_it_is != explanation.as_signed {
        let [as_it_is, as_signed] = diff_sides(explanation);
        let [signed, now] = diff::spans(theme, [&as_signed, &as_it_is], extent);
        story.push(Paragraph {
            label: "as it is",
            spans: now,
        });
        story.push(Paragraph {
            label: "verifies",
            spans: signed,
        });
    }
    story
}

/// The bytes as they are and as they were signed, with a raw digest written in hex.
pub fn diff_sides(explanation: &Explanation) -> [Vec<u8>; 2] {
    [&explanation.as_it_is, &explanation.as_signed].map(|bytes| match str::from_utf8(bytes) {
        Err(_) if bytes.len() <= MAX_DIGEST_BYTES => {
            format!("0x{}", hex::encode(bytes)).into_bytes()
        }
        _ => bytes.clone(),
    })
}

pub fn untrusted(explanation: &Explanation) -> Option<String> {
    let key = explanation.key.filter(|_| !explanation.key_is_trusted)?;
    Some(format!(
        "Key {} is not trusted for this signer, so this proves no origin.",
        key.short()
    ))
}

/// That nothing was found, and what was tried.
pub fn unexplained(diagnosis: &Diagnosis) -> [String; 2] {
    let mut tried = diagnosis.tried.as_deref().unwrap_or_default().join(", ");
    if diagnosis.cut_short {
        tried.push_str("; its size, or the number of keys, cut the search short");
    }
    [
        "Not found: none of the usual mistakes or edits explains it.".to_owned(),
        tried,
    ]
}

/// What a report's format proves, and what it does not.
pub fn of_report(theme: Theme, report: &Report) -> [Paragraph; 2] {
    let label = if report.status() == Status::Verified {
        "proves"
    } else {
        "if valid"
    };
    of_proof(theme, label, report.proves(), report.format())
}

pub fn of_proof(
    theme: Theme,
    label: &'static str,
    proves: &str,
    format: &Format,
) -> [Paragraph; 2] {
    [
        Paragraph::new(label, theme.span(proves, Tone::Plain)),
        Paragraph::new("but not", theme.span(format.does_not_prove, Tone::Plain)),
    ]
}

/// A finding across receipts, after a `lead` such as how many actions have it.
pub fn of_finding(theme: Theme, kind: &FindingKind, lead: &str) -> Vec<Span<'static>> {
    vec![
        theme.outcome(finding_look(kind)),
        theme.span(format!(" {lead}{}  ", kind.meaning), Tone::Plain),
        theme.span(kind.id, Tone::Dim),
    ]
}
