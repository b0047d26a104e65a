//! The details of a check: a sentence with the actual values, expected over found, the diagnosis, and what to do.

use ratatui::text::Span;

use super::diff::{self, Extent};
use super::paragraph::Paragraph;
use super::theme::{Theme, Tone, anomaly_look};
use crate::join::Anomaly;
use crate::{Check, Diagnosis, Evidence, Format, Outcome, Proof, Report, Step};

/// Whether a diagnosis belongs under this check.
pub fn is_diagnosed(report: &Report, check: &Check) -> bool {
    report.is_diagnosable()
        && report
            .signature_check()
            .is_some_and(|signature| signature.rule == check.rule)
}

/// The check's sentence.
pub fn sentence(check: &Check) -> String {
    match (check.message(), check.blocked_by()) {
        (Some(message), _) => message.to_owned(),
        (None, Some(rule)) => format!("It could not run, because of {} ({}).", rule.id, rule.title),
        (None, None) => check.rule.text.to_owned(),
    }
}

pub fn advice(report: &Report, check: &Check) -> Option<String> {
    let is_signed_content = ["payload.", "result.", "release.record"]
        .iter()
        .any(|prefix| check.rule.id.starts_with(prefix));
    let lead = match (
        check.outcome == Outcome::Fail && is_signed_content,
        report.is_authentic(),
    ) {
        (true, true) => "It was signed this way. ",
        (true, false) => "This is unauthenticated. ",
        (false, _) => "",
    };
    check
        .is_problem()
        .then(|| format!("{lead}{}", check.advice()))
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
pub fn of_check(
    theme: Theme,
    report: &Report,
    check: &Check,
    diagnosis: Option<&Diagnosis>,
    extent: Extent,
) -> Vec<Paragraph> {
    let diagnosis = diagnosis.filter(|_| is_diagnosed(report, check));
    let mut story = vec![Paragraph::new("", theme.span(sentence(check), Tone::Plain))];
    story.extend(
        diagnosis
            .into_iter()
            .flat_map(|diagnosis| of_diagnosis(theme, diagnosis, extent)),
    );
    story.extend(
        check
            .evidence()
            .into_iter()
            .flat_map(|evidence| values(theme, evidence, check.outcome)),
    );
    story.extend(
        advice(report, check).map(|advice| Paragraph::new("next", theme.span(advice, Tone::Plain))),
    );
    story
}

pub fn of_diagnosis(theme: Theme, diagnosis: &Diagnosis, extent: Extent) -> Vec<Paragraph> {
    let Some(proof) = &diagnosis.proof else {
        let [cause, tried] = unexplained(diagnosis);
        let tried = Paragraph::new("tried", theme.span(tried, Tone::Dim));
        return vec![
            Paragraph::new("cause", theme.span(cause, Tone::Strong)),
            tried,
        ];
    };
    let mut story: Vec<_> = proof
        .findings
        .iter()
        .map(|finding| Paragraph::new("cause", theme.span(&finding.message, Tone::Strong)))
        .collect();
    story.extend(
        untrusted(proof).map(|warning| Paragraph::new("but", theme.span(warning, Tone::Doubt))),
    );
    if proof.as_it_is != proof.as_signed {
        let sides = diff_sides(proof);
        let [signed, now] = diff::spans(theme, [&sides[1], &sides[0]], extent);
        story.extend([
            Paragraph {
                label: "as it is",
                spans: now,
            },
            Paragraph {
                label: "verifies",
                spans: signed,
            },
        ]);
    }
    story
}

/// The two sides of a proof, with a raw digest written in hex.
pub fn diff_sides(proof: &Proof) -> [Vec<u8>; 2] {
    [&proof.as_it_is, &proof.as_signed].map(|bytes| match str::from_utf8(bytes) {
        Err(_) if bytes.len() <= 64 => format!("0x{}", hex::encode(bytes)).into_bytes(),
        _ => bytes.clone(),
    })
}

pub fn untrusted(proof: &Proof) -> Option<String> {
    (!proof.key_is_trusted).then(|| {
        format!(
            "Key {} is not trusted for this signer, so this proves no origin.",
            proof.key.short()
        )
    })
}

/// That nothing was found, and what was tried.
pub fn unexplained(diagnosis: &Diagnosis) -> [String; 2] {
    let limit = if diagnosis.cut_short {
        "; its size, or the number of keys, cut the search short"
    } else {
        ""
    };
    [
        "Not found: it changed in some other way, or another key signed it.".to_owned(),
        diagnosis.tried.join(", ") + limit,
    ]
}

pub fn of_format(theme: Theme, format: &Format, is_verified: bool) -> [Paragraph; 2] {
    [
        Paragraph::new(
            if is_verified { "proves" } else { "if valid" },
            theme.span(format.proves, Tone::Plain),
        ),
        Paragraph::new("but not", theme.span(format.does_not_prove, Tone::Plain)),
    ]
}

/// A finding across receipts, after a `lead` such as how many actions have it.
pub fn of_anomaly(theme: Theme, anomaly: Anomaly, lead: &str) -> Vec<Span<'static>> {
    let meaning = theme.span(format!(" {lead}{}  ", anomaly.meaning()), Tone::Plain);
    vec![
        theme.outcome(anomaly_look(anomaly)),
        meaning,
        theme.span(anomaly.id(), Tone::Dim),
    ]
}
