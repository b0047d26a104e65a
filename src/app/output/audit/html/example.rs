//! One entry of a cause, worked through.

use std::io;

use super::visible;
use crate::app::output::audit::Workpapers;
use crate::app::output::audit::listing::Listed;
use crate::app::present::diff::{self, DiffPart, Extent};
use crate::app::present::escape::Charset;
use crate::app::present::story;
use crate::app::present::theme::status_look;
use crate::{Check, Detail, Effort, Evidence, Outcome, Report};

const MAX_STEPS: usize = 10;

pub struct WorkedExample {
    /// The cause's number in the table.
    pub number: usize,
    pub title: String,
    pub look: &'static str,
    pub status: &'static str,
    pub place: String,
    pub checks: Vec<WorkedCheck>,
}

pub struct WorkedCheck {
    pub look: &'static str,
    pub id: &'static str,
    pub title: &'static str,
    pub sentence: String,
    pub lines: Vec<Line>,
}

pub struct Line {
    pub label: &'static str,
    /// Whether it is a value and not a sentence.
    pub is_data: bool,
    pub parts: Vec<DiffPart>,
}

impl WorkedExample {
    /// It is none if the entries were not kept.
    pub fn of(workpapers: &Workpapers, number: usize, listed: &Listed) -> io::Result<Option<Self>> {
        let (Some(store), Some(&first)) = (workpapers.store, listed.rows.first()) else {
            return Ok(None);
        };
        let context = &workpapers.session.context;
        let row = workpapers.audit.row(first);
        let mut report = store
            .entry(row.position, context)?
            .verify(context, Detail::Evidence);
        // The example must show what the run found, and no more.
        let effort = if row.traits.diagnosis.is_empty() {
            Effort::Quick
        } else {
            Effort::Full
        };
        if !row.traits.is_unsearched
            && let Some(diagnosis) = report.diagnose(&context.trust, effort)
        {
            report.set_diagnosis(diagnosis);
        }
        let checks = report
            .problems()
            .into_iter()
            .map(|check| WorkedCheck::of(&report, check));
        Ok(Some(Self {
            number,
            title: visible(&listed.cause.title),
            look: status_look(report.status()).name(),
            status: report.status().word(),
            place: visible(&workpapers.place(first)),
            checks: checks.collect(),
        }))
    }
}

impl WorkedCheck {
    fn of(report: &Report, check: &Check) -> Self {
        let mut lines = diagnosis_lines(report, check);
        if let Some(evidence) = check.evidence() {
            lines.extend(evidence_lines(evidence));
        }
        let rule = check.rule;
        lines.push(Line::prose(
            "Rule",
            &format!("{} ({})", rule.text, rule.source),
        ));
        lines.extend(story::advice(report, check).map(|advice| Line::prose("Next", &advice)));
        Self {
            look: check.outcome.name(),
            id: rule.id,
            title: check.title(),
            sentence: visible(&report.sentence(check)),
            lines,
        }
    }
}

fn evidence_lines(evidence: &Evidence) -> Vec<Line> {
    let mut lines = Vec::new();
    match evidence.expected.as_ref().zip(evidence.found.as_ref()) {
        Some((expected, found)) if expected == found => lines.push(Line::data("Found", found)),
        Some((expected, found)) if evidence.comparable => {
            let sides = [expected.as_bytes(), found.as_bytes()];
            lines.extend(Line::compared(["Expected", "Found"], sides, Extent::VALUE));
        }
        Some((expected, found)) => {
            lines.extend([Line::data("Expected", expected), Line::data("Found", found)]);
        }
        None => {}
    }
    let steps = evidence
        .steps
        .iter()
        .filter(|step| step.outcome != Outcome::Pass);
    lines.extend(
        steps
            .take(MAX_STEPS)
            .map(|step| Line::data("Step", &story::step_line(step))),
    );
    lines
}

fn diagnosis_lines(report: &Report, check: &Check) -> Vec<Line> {
    let diagnosis = report.diagnosis();
    let Some(explanation) = diagnosis.explanation_of(check.rule) else {
        return match diagnosis.tried {
            _ if !report.can_diagnose(check) => Vec::new(),
            None => vec![Line::prose("Cause", "It was not searched for.")],
            Some(_) => {
                let [cause, tried] = story::unexplained(diagnosis);
                vec![Line::prose("Cause", &cause), Line::prose("Tried", &tried)]
            }
        };
    };
    let differences = explanation.differences.iter();
    let mut lines: Vec<_> = differences
        .map(|difference| Line::prose("Cause", &difference.message))
        .collect();
    lines.extend(story::untrusted(explanation).map(|warning| Line::prose("But", &warning)));
    let [now, signed] = story::diff_sides(explanation);
    if now != signed {
        lines.extend(Line::compared(
            ["As it is", "Holds for"],
            [&now, &signed],
            Extent::BYTES,
        ));
    }
    lines
}

impl Line {
    fn prose(label: &'static str, text: &str) -> Self {
        Self {
            label,
            is_data: false,
            parts: vec![DiffPart::Same(visible(text))],
        }
    }

    fn data(label: &'static str, text: &str) -> Self {
        Self {
            is_data: true,
            ..Self::prose(label, text)
        }
    }

    fn compared(labels: [&'static str; 2], sides: [&[u8]; 2], extent: Extent) -> Vec<Self> {
        let sides = labels
            .into_iter()
            .zip(diff::parts(sides, extent, Charset::Unicode));
        sides
            .map(|(label, parts)| Self {
                label,
                is_data: true,
                parts,
            })
            .collect()
    }
}
