//! The audit as one page with no script and no outside request. The template escapes every value.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::Result;
use askama::Template;

use super::{Audit, InputRecord, KeyRecord};
use crate::app::present::diff::{self, Extent, Part};
use crate::app::present::theme::{Mark, Theme, Tone, status_look, status_word};
use crate::app::present::{counted, gate, grouped, headline, story};
use crate::app::run::{CLEAN, Exit, Judged, Remark};
use crate::join::Anomaly;
use crate::{Check, Format, Replay, Status};

/// How many entries with a problem the page shows. The CSV has them all.
const MAX_PROBLEMS: usize = 200;
/// How many rows any other list shows.
const MAX_ROWS: usize = 25;
const MAX_STEPS: usize = 10;

const PLAIN: Theme = Theme { colour: false, ascii: false };

fn visible(text: &str) -> String {
    gate::visible(text, false).into_owned()
}

pub struct Problem {
    rank: usize,
    look: &'static str,
    status: &'static str,
    place: String,
    summary: String,
    checks: Vec<ProblemCheck>,
}

struct ProblemCheck {
    look: &'static str,
    id: &'static str,
    title: &'static str,
    sentence: String,
    /// Labelled values; those with a true flag are data rather than prose.
    rows: Vec<(&'static str, bool, Vec<Part>)>,
}

/// Keeps enough problems of each rank to show the worst, without rendering a million.
#[derive(Default)]
pub struct Selection([AtomicUsize; CLEAN]);

impl Selection {
    pub fn render(&self, judged: &Judged) -> Option<Box<Problem>> {
        let (report, rank) = (judged.report, judged.summary.rank());
        self.0.get(rank).filter(|kept| kept.load(Relaxed) < MAX_PROBLEMS)?;
        let (summary, basis) = (headline::summary(PLAIN, report), PLAIN.separated(headline::basis(PLAIN, report)));
        let parts =
            [headline::caveat(PLAIN, report), summary, vec![PLAIN.marked(Mark::Separator, Tone::Dim)], basis].concat();
        Some(Box::new(Problem {
            rank,
            look: status_look(report.status()).name(),
            status: status_word(report.status()),
            place: visible(&judged.place()),
            summary: parts.iter().map(|span| &*span.content).collect(),
            checks: report.problems().into_iter().map(|check| problem_check(judged, check)).collect(),
        }))
    }

    pub fn admit(&self, problem: &Problem) -> bool {
        self.0[problem.rank].fetch_add(1, Relaxed) < MAX_PROBLEMS
    }
}

fn problem_check(judged: &Judged, check: &Check) -> ProblemCheck {
    let prose = |label, text: &str| (label, false, vec![Part::Same(visible(text))]);
    let data = |label, text: &str| (label, true, vec![Part::Same(visible(text))]);
    let compared = |labels: [&'static str; 2], sides: [&[u8]; 2]| {
        labels.into_iter().zip(diff::parts(sides, Extent::VALUE, false)).map(|(label, parts)| (label, true, parts))
    };
    let mut rows = Vec::new();
    if let Some(evidence) = check.evidence() {
        match evidence.expected.as_ref().zip(evidence.found.as_ref()) {
            Some((expected, found)) if evidence.comparable && expected != found => {
                rows.extend(compared(["Expected", "Found"], [expected.as_bytes(), found.as_bytes()]));
            }
            Some((expected, found)) if expected == found => rows.push(data("Found", found)),
            Some((expected, found)) => rows.extend([data("Expected", expected), data("Found", found)]),
            None => {}
        }
        let steps = evidence.steps.iter().filter(|step| step.outcome != crate::Outcome::Pass);
        rows.extend(steps.take(MAX_STEPS).map(|step| data("Step", &story::step_line(step))));
    }
    if let Some(diagnosis) = judged.diagnosis.filter(|_| story::is_diagnosed(judged.report, check)) {
        rows.extend(diagnosis.proof.is_none().then(|| prose("Cause", &story::unexplained(diagnosis))));
        if let Some(proof) = &diagnosis.proof {
            rows.extend(proof.findings.iter().map(|finding| prose("Cause", &finding.message)));
            rows.extend(story::untrusted(proof).map(|warning| prose("But", &warning)));
            let [now, signed] = story::diff_sides(proof);
            rows.extend(compared(["As it is", "Verifies"], [&now, &signed]).filter(|_| now != signed));
        }
    }
    rows.push(prose("Rule", &format!("{} ({})", check.rule.text, check.rule.source)));
    rows.extend(story::advice(judged.report, check).map(|advice| prose("Next", &advice)));
    ProblemCheck {
        look: check.outcome.name(),
        id: check.rule.id,
        title: check.rule.title,
        sentence: visible(&story::sentence(check)),
        rows,
    }
}

/// A count with its share of the whole, for a chart.
struct Bar {
    label: String,
    look: &'static str,
    count: String,
    percent: f64,
}

struct Chart {
    title: &'static str,
    bars: Vec<Bar>,
    more: usize,
}

struct FindingRow {
    anomaly: Anomaly,
    count: String,
    actions: Vec<String>,
    more: usize,
}

struct CheckRow {
    remark: Remark,
    id: &'static str,
    title: &'static str,
    count: String,
}

#[derive(Template)]
#[template(path = "audit.html")]
struct Page {
    subject: String,
    look: &'static str,
    conclusion: String,
    statuses: Vec<Bar>,
    charts: Vec<Chart>,
    findings: Vec<FindingRow>,
    checks: Vec<CheckRow>,
    problems: Vec<Problem>,
    more_problems: usize,
    diagnosis_note: Option<String>,
    notices: Vec<(String, String)>,
    formats: Vec<&'static Format>,
    has_replays: bool,
    inputs: Vec<InputRecord>,
    keys: Vec<KeyRecord>,
    setup: Vec<(&'static str, String)>,
}

pub fn page(audit: &Audit, mut problems: Vec<Problem>) -> Result<String> {
    let tally = &audit.totals.tally;
    let bar = |label: &str, look, count: usize| Bar {
        label: visible(label),
        look,
        count: grouped(count),
        percent: 100.0 * count as f64 / tally.total().max(1) as f64,
    };
    let chart = |title, counts: Vec<(&str, usize)>| Chart {
        title,
        bars: counts.iter().take(MAX_ROWS).map(|(label, count)| bar(label, "plain", *count)).collect(),
        more: counts.len().saturating_sub(MAX_ROWS),
    };
    let replays =
        [("Reproduced", Replay::Reproduced), ("Incomplete", Replay::Incomplete), ("Diverged", Replay::Diverged)];
    let has_replays = tally.count(|summary| summary.replay.is_some()) > 0;
    let mut charts = vec![
        chart("What the receipts say", audit.states.iter().map(|(state, count)| (state.as_str(), *count)).collect()),
        chart("Who signed them", audit.signers.iter().map(|(signer, count)| (signer.as_str(), *count)).collect()),
        chart("Formats", tally.by_format().iter().map(|(format, count)| (format.name, *count)).collect()),
    ];
    if has_replays {
        charts.insert(
            1,
            chart(
                "Replay from the committed action",
                replays.map(|(label, replay)| (label, tally.with_replay(replay))).into(),
            ),
        );
    }
    let statuses = [
        ("verified, as evidence only", Status::Verified),
        ("unverified", Status::Unverified),
        ("rejected", Status::Rejected),
    ];
    let findings = audit.actions.counts().into_iter().map(|(anomaly, count)| FindingRow {
        anomaly,
        count: counted(count, "action"),
        actions: audit
            .actions
            .with(anomaly)
            .take(MAX_ROWS)
            .map(|action| visible(&action.action_ref.to_string()))
            .collect(),
        more: count.saturating_sub(MAX_ROWS),
    });
    let checks = Remark::ALL.into_iter().flat_map(|remark| {
        tally.by_check(remark).into_iter().map(move |check| CheckRow {
            remark,
            id: check.rule.id,
            title: check.rule.title,
            count: grouped(check.count),
        })
    });
    problems.sort_by_key(|problem| problem.rank);
    problems.truncate(MAX_PROBLEMS);
    let page = Page {
        subject: visible(&subject(&audit.session.plan.arguments)),
        look: match audit.exit() {
            Exit::Verified => "pass",
            Exit::Unverified => "blocked",
            Exit::Rejected | Exit::Failed => "fail",
        },
        conclusion: conclusion(audit),
        statuses: statuses
            .map(|(label, status)| bar(label, status_look(status).name(), tally.with_status(status)))
            .into(),
        charts,
        findings: findings.collect(),
        checks: checks.collect(),
        more_problems: tally.count(|summary| summary.rank() < CLEAN) - problems.len(),
        problems,
        diagnosis_note: audit.totals.diagnosis_note(),
        notices: audit
            .totals
            .notices
            .iter()
            .map(|notice| (visible(&notice.name), visible(&notice.kind.to_string())))
            .collect(),
        formats: tally.by_format().into_keys().filter(|format| format.id.is_some()).collect(),
        has_replays,
        inputs: audit.inputs().into_iter().map(|input| InputRecord { path: visible(&input.path), ..input }).collect(),
        keys: audit
            .keys()
            .into_iter()
            .map(|key| KeyRecord { source: visible(&key.source), trusted_for: visible(&key.trusted_for), ..key })
            .collect(),
        setup: audit.setup().map(|(label, value)| (label, visible(&value))).into(),
    };
    Ok(page.render()?)
}

fn subject(arguments: &[String]) -> String {
    match arguments {
        [first, rest @ ..] if rest.len() > 2 => format!("{first} and {}", counted(rest.len(), "other path")),
        _ => arguments.join(", "),
    }
}

fn conclusion(audit: &Audit) -> String {
    let tally = &audit.totals.tally;
    let (total, verified) = (tally.total(), tally.with_status(Status::Verified));
    let mut sentences = vec![match total {
        0 => "No receipt was found.".to_owned(),
        1 if verified == 1 => "The one entry is verified.".to_owned(),
        _ if verified == total => format!("All {} are verified.", counted(total, "entry")),
        _ => format!("Not verified: {} of {}.", grouped(total - verified), counted(total, "entry")),
    }];
    if let warned @ 1.. = tally.count(|summary| summary.status == Status::Verified && summary.rank() < CLEAN) {
        sentences.push(format!("Verified with a warning: {}.", grouped(warned)));
    }
    if let findings @ 1.. = audit.actions.counts().iter().map(|(_, count)| count).sum() {
        let conflict =
            if audit.actions.with(Anomaly::Conflict).next().is_some() { ", with a conflict among them" } else { "" };
        sentences.push(format!("Findings across receipts: {}{conflict}.", grouped(findings)));
    }
    if Exit::of_notices(&audit.totals.notices) > Exit::Verified {
        sentences.push("A path could not be read or held no receipt, so this audit is incomplete.".to_owned());
    }
    sentences.join(" ")
}
