//! The audit as one page with no script and no outside request. The template escapes every value.

mod problem;

use anyhow::Result;
use askama::Template;

use problem::MAX_PROBLEMS;
pub use problem::{Problem, Selection};

use super::{Audit, InputRecord, KeyRecord};
use crate::app::input::Location;
use crate::app::present::diff::Part;
use crate::app::present::theme::status_look;
use crate::app::present::{counted, escape, grouped, headline};
use crate::app::run::{CLEAN, Exit, Remark};
use crate::join::{Action, Anomaly};
use crate::{Format, Replay, Status};

/// How many rows a list shows, and how many of an action's records.
const MAX_ROWS: usize = 25;
const MAX_PLACES: usize = 6;

fn visible(text: &str) -> String {
    escape::visible(text, escape::Charset::Unicode).into_owned()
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
    /// Each with where its records are.
    actions: Vec<[String; 2]>,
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
    trust: String,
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

/// `locations` has every entry's, in input order.
pub fn page(audit: &Audit, mut problems: Vec<Problem>, locations: &[Location]) -> Result<String> {
    let tally = &audit.totals.tally;
    let bar = |label: &str, look, count: usize| Bar {
        label: visible(label),
        look,
        count: grouped(count),
        percent: 100.0 * count as f64 / tally.total().max(1) as f64,
    };
    let chart = |title, counts: Vec<(&str, usize)>| Chart {
        title,
        bars: counts
            .iter()
            .take(MAX_ROWS)
            .map(|(label, count)| bar(label, "plain", *count))
            .collect(),
        more: counts.len().saturating_sub(MAX_ROWS),
    };
    let replays = [
        ("Reproduced", Replay::Reproduced),
        ("Incomplete", Replay::Incomplete),
        ("Diverged", Replay::Diverged),
    ];
    let has_replays = tally.count(|summary| summary.replay.is_some()) > 0;
    let mut charts = vec![
        chart(
            "What the receipts say",
            audit
                .states
                .iter()
                .map(|(state, count)| (state.as_str(), *count))
                .collect(),
        ),
        chart(
            "Who signed them",
            audit
                .signers
                .iter()
                .map(|(signer, count)| (signer.as_str(), *count))
                .collect(),
        ),
        chart(
            "Formats",
            tally
                .by_format()
                .iter()
                .map(|(format, count)| (format.name, *count))
                .collect(),
        ),
    ];
    if has_replays {
        charts.insert(
            1,
            chart(
                "Replay from the committed action",
                replays
                    .map(|(label, replay)| (label, tally.with_replay(replay)))
                    .into(),
            ),
        );
    }
    let statuses = [
        ("verified, as evidence only", Status::Verified),
        ("unverified", Status::Unverified),
        ("rejected", Status::Rejected),
    ];
    let findings = audit
        .actions
        .counts()
        .into_iter()
        .map(|(anomaly, count)| FindingRow {
            anomaly,
            count: counted(count, "action"),
            actions: audit
                .actions
                .with(anomaly)
                .take(MAX_ROWS)
                .map(|action| {
                    [
                        action.action_ref.to_string(),
                        places(audit, action, locations),
                    ]
                    .map(|text| visible(&text))
                })
                .collect(),
            more: count.saturating_sub(MAX_ROWS),
        });
    let checks = Remark::ALL.into_iter().flat_map(|remark| {
        tally
            .by_check(remark)
            .into_iter()
            .map(move |check| CheckRow {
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
        trust: visible(&headline::trust(
            &audit.session.context,
            tally.has_profile(),
        )),
        statuses: statuses
            .map(|(label, status)| {
                bar(label, status_look(status).name(), tally.with_status(status))
            })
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
        formats: tally
            .by_format()
            .into_keys()
            .filter(|format| format.id.is_some())
            .collect(),
        has_replays,
        inputs: audit
            .inputs()
            .into_iter()
            .map(|input| InputRecord {
                path: visible(&input.path),
                ..input
            })
            .collect(),
        keys: audit
            .keys()
            .into_iter()
            .map(|key| KeyRecord {
                source: visible(&key.source),
                trusted_for: visible(&key.trusted_for),
                ..key
            })
            .collect(),
        setup: audit
            .setup()
            .map(|(label, value)| (label, visible(&value)))
            .into(),
    };
    Ok(page.render()?)
}

fn places(audit: &Audit, action: &Action, locations: &[Location]) -> String {
    let entries = audit.actions.entries(action);
    let places = entries
        .iter()
        .take(MAX_PLACES)
        .map(|&entry| audit.session.plan.place(locations[entry as usize], ""));
    let more = (entries.len() > MAX_PLACES)
        .then(|| format!("{} more", grouped(entries.len() - MAX_PLACES)));
    places.chain(more).collect::<Vec<_>>().join(", ")
}

fn subject(arguments: &[String]) -> String {
    match arguments {
        [first, rest @ ..] if rest.len() > 2 => {
            format!("{first} and {}", counted(rest.len(), "other path"))
        }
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
        _ => format!(
            "{} of {} did not verify.",
            grouped(total - verified),
            counted(total, "entry")
        ),
    }];
    if let warned @ 1.. =
        tally.count(|summary| summary.status == Status::Verified && summary.rank() < CLEAN)
    {
        sentences.push(format!("{} verified with a warning.", grouped(warned)));
    }
    if let findings @ 1.. = audit.actions.counts().iter().map(|(_, count)| count).sum() {
        let conflict = audit
            .actions
            .with(Anomaly::Conflict)
            .next()
            .map_or("", |_| ", including a conflict");
        sentences.push(format!(
            "Comparing them gave {}{conflict}.",
            counted(findings, "finding")
        ));
    }
    if Exit::of_notices(&audit.totals.notices) > Exit::Verified {
        sentences.push(
            "A path could not be read or held no receipt, so this audit is incomplete.".to_owned(),
        );
    }
    sentences.join(" ")
}
