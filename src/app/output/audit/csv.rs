//! One row for each entry.

use crate::app::present::{escape, story};
use crate::app::run::{Judged, Remark};

const COLUMNS: [&str; 12] = [
    "source",
    "line",
    "pointer",
    "format",
    "status",
    "replay",
    "authenticated",
    "signer",
    "says",
    "action_ref",
    "key",
    "key_source",
];

pub fn header() -> Vec<u8> {
    record(
        COLUMNS
            .into_iter()
            .chain(Remark::ALL.map(Remark::key))
            .chain(["first_problem"])
            .map(str::to_owned),
    )
}

pub fn row(judged: &Judged) -> Vec<u8> {
    let report = judged.report;
    let text = |text: Option<&str>| text.unwrap_or_default().to_owned();
    let cells: [String; COLUMNS.len()] = [
        judged.source().to_owned(),
        judged
            .location
            .position
            .line
            .map(|line| line.to_string())
            .unwrap_or_default(),
        report.pointer().to_owned(),
        text(report.format().id),
        report.status().name().to_owned(),
        text(report.replay().map(|replay| replay.name())),
        report.is_authentic().to_string(),
        text(report.signer()),
        text(report.says()),
        text(report.action_ref()),
        report
            .key()
            .map(|key| key.public().fingerprint().to_string())
            .unwrap_or_default(),
        report
            .key()
            .map(|key| key.origin().to_string())
            .unwrap_or_default(),
    ];
    let remarks = Remark::ALL.map(|remark| {
        judged
            .summary
            .rules(remark)
            .map(|rule| rule.id)
            .collect::<Vec<_>>()
            .join(" ")
    });
    let first = report
        .problems()
        .first()
        .map(|check| story::sentence(check))
        .unwrap_or_default();
    record(cells.into_iter().chain(remarks).chain([first]))
}

fn record(cells: impl Iterator<Item = String>) -> Vec<u8> {
    let mut writer = ::csv::WriterBuilder::new()
        .buffer_capacity(1024)
        .from_writer(Vec::new());
    // Writing to a Vec cannot fail.
    let _ = writer.write_record(cells.map(|cell| inert(&cell)));
    writer.into_inner().unwrap_or_default()
}

/// Puts an apostrophe before what a spreadsheet would run. Some split cells at semicolons, so those count as starts.
fn inert(cell: &str) -> String {
    let cell = escape::visible(cell, escape::Charset::Unicode);
    let starts = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    let guard = |part: &str| {
        if part.trim_start_matches([' ', '"']).starts_with(starts) {
            "'"
        } else {
            ""
        }
    };
    cell.split_inclusive(';')
        .flat_map(|part| [guard(part), part])
        .collect()
}
