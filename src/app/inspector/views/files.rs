//! Each input, with its digest, its count, and why it got no status.

use std::path::is_separator;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::cells;
use super::details::{self, Details};
use super::page::{Page, RowItem};
use super::scope::Scope;
use crate::app::input::FileReport;
use crate::app::inspector::examination::Examination;
use crate::app::inspector::keys::Action;
use crate::app::inspector::pane::Pane;
use crate::app::inspector::table::{Cell, Column, Fit, Listing, Table};
use crate::app::present::theme::{Theme, Tone};
use crate::app::present::{counted, grouped};
use crate::app::run::Exit;
use crate::{Outcome, Status};

#[derive(Default)]
pub struct FilesPage {
    /// One for each file.
    counts: Vec<FileCount>,
    folder: String,
    table: Table,
}

#[derive(Clone, Copy)]
struct FileCount {
    entries: usize,
    not_verified: usize,
    worst: Outcome,
}

/// What its notice does to the verdict, if anything.
pub fn notice_outcome(file: &FileReport) -> Option<Outcome> {
    match Exit::of_notice(file.notice.as_ref()?) {
        Exit::Verified => None,
        Exit::Unverified => Some(Outcome::Blocked),
        Exit::Rejected | Exit::Failed => Some(Outcome::Fail),
    }
}

pub fn file_details(set: &Examination, theme: Theme, file: &FileReport) -> Details {
    let entries = counted(file.entries as usize, "entry");
    let mut details = Details::new(theme, [cells::short_place(&file.name), &entries]);
    details.say("", &file.remark().unwrap_or(file.name.clone()));
    if file.is_unread() {
        details.say(
            "next",
            "It may hold a receipt. Convert it, or leave it out with --skip.",
        );
    }
    details.say(
        "",
        &file
            .digest
            .map(|digest| digest.to_string())
            .unwrap_or_default(),
    );
    details.add_mark(set.reviews.of_unread_file(&file.name, file.digest));
    details
}

pub fn file_item(set: &Examination, number: usize) -> RowItem {
    let file = &set.files[number];
    if file.entries == 0 && notice_outcome(file).is_some() {
        return RowItem::UnreadFile(number);
    }
    if file.entries == 0 && file.notice.is_some() {
        return RowItem::Nothing("This file has no entries.");
    }
    RowItem::Entries(Scope::File(file.name.clone()))
}

/// The folder that all the files lie in, with its last separator.
fn common_folder(files: &[FileReport]) -> &str {
    let mut folder = files.first().map_or("", |file| &file.name);
    for file in files {
        let holds_it = |folder: &str| {
            folder.ends_with(is_separator)
                && file.name.len() > folder.len()
                && file.name.starts_with(folder)
        };
        while !folder.is_empty() && !holds_it(folder) {
            let shorter = folder.trim_end_matches(is_separator);
            folder = &shorter[..shorter.rfind(is_separator).map_or(0, |at| at + 1)];
        }
    }
    folder
}

fn cells(theme: Theme, file: &FileReport, folder: &str, count: FileCount) -> Vec<Cell> {
    let number = |count, tone| {
        if count == 0 {
            Vec::new()
        } else {
            cells::text(theme, &grouped(count), tone)
        }
    };
    let notice = file
        .notice
        .as_ref()
        .map(ToString::to_string)
        .unwrap_or_default();
    let digest = file.digest.map(|digest| digest.short()).unwrap_or_default();
    vec![
        vec![theme.outcome(count.worst)],
        cells::text(
            theme,
            file.name.strip_prefix(folder).unwrap_or(&file.name),
            Tone::Plain,
        ),
        number(count.entries, Tone::Plain),
        number(count.not_verified, Tone::of(count.worst)),
        cells::text(theme, &digest, Tone::Dim),
        cells::text(
            theme,
            &notice,
            notice_outcome(file).map_or(Tone::Dim, Tone::of),
        ),
    ]
}

impl Page for FilesPage {
    fn refresh(&mut self, set: &Examination) {
        let count = |file| FileCount {
            entries: 0,
            not_verified: 0,
            worst: notice_outcome(file).unwrap_or(Outcome::Skipped),
        };
        self.folder = common_folder(&set.files).to_owned();
        self.counts = set.files.iter().map(count).collect();
        for row in (0..set.audit.len()).map(|row| set.audit.row(row)) {
            if let Some(count) = self.counts.get_mut(row.position.file as usize) {
                count.entries += 1;
                count.not_verified += usize::from(row.traits.summary.status != Status::Verified);
                count.worst = count.worst.max(cells::own_outcome(row));
            }
        }
    }

    fn draw(&mut self, set: &Examination, theme: Theme, area: Rect, buffer: &mut Buffer) {
        let columns = vec![
            Column::new("", Fit::Whole),
            Column::new("file", Fit::KeepEnd),
            Column::new("entries", Fit::Number),
            Column::new("problems", Fit::Number),
            Column::new("sha256", Fit::Whole),
            Column::new("remark", Fit::KeepStart),
        ];
        let place = if self.folder.is_empty() {
            String::new()
        } else {
            format!(" in {}", self.folder)
        };
        let mut pane = Pane {
            title: cells::text(theme, &format!("All files{place}"), Tone::Strong),
            is_focused: true,
            ..Pane::default()
        };
        if set.totals.left_out > 0 {
            pane.note = cells::text(
                theme,
                &format!("{} left out", grouped(set.totals.left_out)),
                Tone::Dim,
            );
        }
        let row = |index: usize| cells(theme, &set.files[index], &self.folder, self.counts[index]);
        let listing = Listing {
            pane,
            columns,
            length: self.counts.len(),
            row: &row,
            if_empty: "No file has been read.",
        };
        let [upper, lower] = details::split(area, 5);
        self.table.draw(theme, listing, upper, buffer);
        if let Some(file) = set.files.get(self.table.cursor) {
            file_details(set, theme, file).draw(lower, buffer);
        }
    }

    fn table(&mut self) -> &mut Table {
        &mut self.table
    }

    fn length(&self) -> usize {
        self.counts.len()
    }

    fn item(&self, set: &Examination, index: usize) -> RowItem {
        file_item(set, index)
    }

    fn is_problem(&self, _: &Examination, index: usize) -> bool {
        self.counts[index].worst > Outcome::Pass
    }

    fn hints(&self) -> Vec<Action> {
        vec![Action::Reload, Action::Filter]
    }
}
