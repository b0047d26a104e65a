//! One row for each entry.

use std::borrow::Cow;
use std::io::{self, Write};

use rayon::prelude::*;

use super::{Workpapers, remark_key};
use crate::app::present::escape;
use crate::{Remark, Replay};

/// How many rows one thread writes at a time, and how many are held before they go to the file.
const CHUNK: usize = 1024;
const BATCH: usize = 16 * CHUNK;

const OF_ENTRY: [&str; 12] = [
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
/// Version 0.1.0 has none of these.
const OF_AUDIT: [&str; 5] = ["time", "cause", "findings", "mark", "note"];

fn first_columns() -> String {
    [
        &OF_ENTRY[..],
        &Remark::ALL.map(remark_key),
        &["first_problem"],
    ]
    .concat()
    .join(",")
}

fn all_columns() -> String {
    format!("{},{}", first_columns(), OF_AUDIT.join(","))
}

/// A table with any other column holds someone's own work.
pub fn is_report(head: &str) -> bool {
    let header = head.lines().next().unwrap_or_default();
    header == all_columns() || header == first_columns()
}

/// Whether every row has the header's columns. Anything else was added by someone.
pub fn has_only_rows(table: impl io::Read) -> bool {
    let mut rows = ::csv::Reader::from_reader(table).into_byte_records();
    rows.all(|row| row.is_ok())
}

pub fn write(workpapers: &Workpapers, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}", all_columns())?;
    for batch in workpapers.listed_rows().chunks(BATCH) {
        let chunks = batch
            .par_chunks(CHUNK)
            .map(|rows| records(workpapers, rows));
        for chunk in chunks.collect::<io::Result<Vec<_>>>()? {
            out.write_all(&chunk)?;
        }
    }
    Ok(())
}

fn records(workpapers: &Workpapers, rows: &[u32]) -> io::Result<Vec<u8>> {
    let mut writer = ::csv::Writer::from_writer(Vec::new());
    for &row in rows {
        for cell in cells(workpapers, row) {
            writer.write_field(inert(&cell).as_bytes())?;
        }
        writer.write_record(None::<&[u8]>)?;
    }
    writer.into_inner().map_err(|error| error.into_error())
}

fn cells<'a>(workpapers: &Workpapers<'a>, number: u32) -> [Cow<'a, str>; 22] {
    let audit = workpapers.audit;
    let row = audit.row(number);
    let traits = row.traits;
    let summary = &traits.summary;
    let key = traits.key.as_ref();
    let review = workpapers.reviews.of_row(audit, number);
    let ids = |remark| joined(summary.rules(remark).map(|rule| rule.id));
    [
        workpapers.file_of(row).into(),
        printed(row.position.line),
        row.pointer.into(),
        traits.format_id().unwrap_or_default(),
        summary.status.name().into(),
        text(summary.replay.map(Replay::name)),
        printed(Some(summary.is_authentic)),
        text(traits.signer()),
        text(traits.says()),
        printed(row.subject),
        printed(key.map(|key| key.public().fingerprint())),
        text(key.map(|key| key.origin())),
        ids(Remark::Failed),
        ids(Remark::Blocked),
        ids(Remark::Warned),
        ids(Remark::Undone),
        text(row.problem),
        printed(row.time),
        joined(traits.diagnosis.iter().map(|kind| kind.id)),
        joined(audit.findings_of(number).map(|finding| finding.kind.id)),
        text(review.map(|review| review.mark.word())),
        text(review.map(|review| &*review.note)),
    ]
}

fn text(text: Option<&str>) -> Cow<'_, str> {
    text.unwrap_or_default().into()
}

fn printed<'a>(value: Option<impl ToString>) -> Cow<'a, str> {
    value.map_or("".into(), |value| value.to_string().into())
}

fn joined<'a>(ids: impl Iterator<Item = &'static str>) -> Cow<'a, str> {
    Vec::from_iter(ids).join(" ").into()
}

/// Puts an apostrophe before what a spreadsheet would run. Some split cells at semicolons, so what
/// follows one counts as a start too.
fn inert(cell: &str) -> Cow<'_, str> {
    const STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    let would_run = |part: &str| part.trim_start_matches([' ', '"']).starts_with(STARTS);
    let cell = escape::visible(cell, escape::Charset::Unicode);
    if !cell.split(';').any(would_run) {
        return cell;
    }
    let guarded = |part| [if would_run(part) { "'" } else { "" }, part];
    cell.split_inclusive(';')
        .flat_map(guarded)
        .collect::<String>()
        .into()
}
