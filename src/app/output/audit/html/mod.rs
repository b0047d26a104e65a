//! The audit as one page with no script and no outside request. The template escapes every value.

mod chart;
mod example;
mod rows;

use std::io::{self, Write};

use askama::Template;

use super::{FormatCount, InputRecord, Workpapers, signers_of, when};
use crate::app::input::Plan;
use crate::app::output::totals::UNSEEN;
use crate::app::present::diff::DiffPart;
use crate::app::present::theme::status_look;
use crate::app::present::{counted, escape, grouped};
use crate::app::run::Exit;
use crate::{KeyUse, Remark, Status};
use chart::SvgChart;
use example::WorkedExample;
use rows::{CauseRow, EntryRow, FindingGroup, MarkRow};

/// How many causes get a worked example, and how many rows a table has.
const MAX_EXAMPLES: usize = 40;
const MAX_ROWS: usize = 200;

/// Every version's page starts this way.
pub fn is_report(head: &str) -> bool {
    let marks = [
        "content=\"default-src 'none'; style-src 'unsafe-inline'\"",
        "<title>Receipt audit: ",
    ];
    head.starts_with("<!doctype html>") && marks.iter().all(|mark| head.contains(mark))
}

fn visible(text: &str) -> String {
    escape::visible(text, escape::Charset::Unicode).into_owned()
}

/// The first rows of a list, and how many more there are.
struct Rows<T> {
    shown: Vec<T>,
    more: usize,
}

impl<T> Rows<T> {
    fn of<I>(all: impl IntoIterator<Item = I>, limit: usize, row: impl FnMut(I) -> T) -> Self {
        let mut all = all.into_iter().fuse();
        let shown = all.by_ref().take(limit).map(row).collect();
        Self {
            shown,
            more: all.count(),
        }
    }
}

/// One of the large numbers at the top.
struct Total {
    label: &'static str,
    look: &'static str,
    count: usize,
}

struct CheckRow {
    look: &'static str,
    kind: &'static str,
    id: &'static str,
    title: &'static str,
    count: usize,
}

#[derive(Template)]
#[template(path = "audit.html")]
struct HtmlPage {
    subject: String,
    look: &'static str,
    conclusion: String,
    totals: [Total; 5],
    narrowing: Option<String>,
    chart: SvgChart,
    causes: Rows<CauseRow>,
    diagnosis_note: Option<String>,
    entries: Rows<EntryRow>,
    findings: Vec<FindingGroup>,
    keys: Rows<KeyUse>,
    marks: Vec<MarkRow>,
    absent_marks: usize,
    examples: Rows<WorkedExample>,
    checks: Vec<CheckRow>,
    counts: [(&'static str, Rows<(String, usize)>); 2],
    chains: Rows<String>,
    formats: Vec<FormatCount>,
    has_replays: bool,
    not_judged: Rows<(String, String)>,
    inputs: Vec<InputRecord>,
    setup: [(&'static str, String); 3],
}

pub fn write(workpapers: &Workpapers, out: &mut dyn Write) -> io::Result<()> {
    let audit = workpapers.audit;
    let listed = workpapers.listed_causes();
    let chart = SvgChart::of(audit, &workpapers.listed_rows());
    let selected = workpapers
        .selection
        .map_or(&[][..], |selection| &selection.rows);
    let mut examples = Rows {
        shown: Vec::new(),
        more: 0,
    };
    for (number, listed) in (1..)
        .zip(&listed)
        .filter(|(_, listed)| listed.cause.rule().is_some())
    {
        if examples.shown.len() < MAX_EXAMPLES {
            examples
                .shown
                .extend(WorkedExample::of(workpapers, number, listed)?);
        } else {
            examples.more += 1;
        }
    }
    let counts =
        |counts: Vec<(&str, usize)>| Rows::of(counts, 25, |(name, count)| (visible(name), count));
    let (marks, absent_marks) = MarkRow::all(workpapers);
    let page = HtmlPage {
        subject: visible(&subject(&workpapers.session.plan)),
        look: match workpapers.exit() {
            Exit::Verified if audit.causes().is_empty() => "pass",
            Exit::Verified => "warn",
            Exit::Unverified => "blocked",
            Exit::Rejected | Exit::Failed => "fail",
        },
        conclusion: conclusion(workpapers),
        totals: totals(workpapers),
        narrowing: workpapers.narrowing().as_deref().map(visible),
        causes: Rows::of(&listed, MAX_ROWS, |listed| {
            CauseRow::of(workpapers, listed, &chart)
        }),
        chart,
        diagnosis_note: workpapers.totals.diagnosis_note(),
        entries: Rows::of(selected, MAX_ROWS, |&row| EntryRow::of(workpapers, row)),
        findings: listed
            .iter()
            .filter_map(|listed| FindingGroup::of(workpapers, listed))
            .collect(),
        keys: Rows::of(workpapers.keys(), MAX_ROWS, |key| key),
        marks,
        absent_marks,
        examples,
        checks: checks(workpapers),
        counts: [
            ("What the receipts say", counts(workpapers.states())),
            ("Who signed them", counts(workpapers.signers())),
        ],
        chains: Rows::of(audit.chains(), MAX_ROWS, |chain| {
            visible(&workpapers.chain_line(chain))
        }),
        formats: workpapers.formats(),
        has_replays: workpapers
            .totals
            .tally
            .count(|summary| summary.replay.is_some())
            > 0,
        not_judged: Rows::of(workpapers.not_judged(), MAX_ROWS, |(file, reason)| {
            (visible(&file.name), visible(&reason))
        }),
        inputs: workpapers.inputs(),
        setup: workpapers.setup(),
    };
    out.write_all(page.render().map_err(io::Error::other)?.as_bytes())
}

fn subject(plan: &Plan) -> String {
    let names: Vec<_> = plan
        .arguments
        .iter()
        .map(|argument| &*argument.name)
        .collect();
    match &names[..] {
        [first, rest @ ..] if rest.len() > 2 => {
            format!("{first} and {}", counted(rest.len(), "other path"))
        }
        _ => names.join(", "),
    }
}

fn totals(workpapers: &Workpapers) -> [Total; 5] {
    let audit = workpapers.audit;
    let findings = audit.findings().len();
    let unread = workpapers.totals.unread();
    let of_status = |label, status| Total {
        label,
        look: status_look(status).name(),
        count: audit.count(status),
    };
    [
        of_status("rejected", Status::Rejected),
        of_status("unverified", Status::Unverified),
        of_status("verified, as evidence only", Status::Verified),
        Total {
            label: if findings == 1 { "finding" } else { "findings" },
            look: "warn",
            count: findings,
        },
        Total {
            label: if unread == 1 {
                "file unread"
            } else {
                "files unread"
            },
            look: "blocked",
            count: unread,
        },
    ]
}

fn checks(workpapers: &Workpapers) -> Vec<CheckRow> {
    let mut rows = Vec::new();
    for (remark, kind) in Remark::ALL
        .into_iter()
        .zip(["Failed", "Blocked", "Warning", "Skipped"])
    {
        for check in workpapers.totals.tally.by_check(remark) {
            let rule = check.rule;
            rows.push(CheckRow {
                look: remark.outcome().name(),
                kind,
                id: rule.id,
                title: if remark == Remark::Undone {
                    rule.title
                } else {
                    rule.problem
                },
                count: check.count,
            });
        }
    }
    rows
}

fn conclusion(workpapers: &Workpapers) -> String {
    let audit = workpapers.audit;
    let total = audit.len() as usize;
    let verified = audit.count(Status::Verified);
    let causes = audit.causes();
    let of_entries = || causes.iter().filter(|cause| cause.rule().is_some());
    let mut sentences = vec![match total {
        0 => "No receipt was found.".to_owned(),
        1 if verified == 1 => "The one entry is verified.".to_owned(),
        _ if verified == total => format!("All {} are verified.", counted(total, "entry")),
        _ => format!(
            "{} of {} did not verify, from {}.",
            grouped(total - verified),
            counted(total, "entry"),
            counted(
                of_entries()
                    .filter(|cause| cause.status != Status::Verified)
                    .count(),
                "cause"
            ),
        ),
    }];
    let warnings = of_entries().filter(|cause| cause.status == Status::Verified);
    if let warned @ 1.. = warnings.map(|cause| cause.count).sum() {
        sentences.push(format!("{} verified with a warning.", grouped(warned)));
    }
    if let findings @ 1.. = audit.findings().len() {
        let findings = counted(findings, "finding");
        sentences.push(match audit.at_best() {
            Status::Verified => format!("Comparing them gave {findings}."),
            status => format!(
                "Comparing them gave {findings}, so the set is {}.",
                status.word()
            ),
        });
    }
    if let unread @ 1.. = workpapers.unread_files().len() {
        sentences.push(format!(
            "With {} unread, this audit is incomplete.",
            counted(unread, "file")
        ));
    }
    sentences.join(" ")
}
