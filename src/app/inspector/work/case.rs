//! What the inspector writes: marks, the case file that keeps them, and reports.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::Work;
use crate::app::case::{self, Case, Review, Reviews};
use crate::app::inspector::examination::Phase;
use crate::app::inspector::views::RowItem;
use crate::app::output::audit::{ReportFile, ReportKind, Selection};
use crate::app::present::counted;
use crate::app::session::Options;

impl Work {
    /// What `m` would mark, with its name.
    pub fn markable(&mut self) -> Result<(case::Item, &'static str), &'static str> {
        if self.set.phase != Phase::Done {
            return Err("Marks wait until all is read.");
        }
        let selected = match self.current_row() {
            Some(row) => Some(RowItem::Entry(row)),
            None => self.views.selected(&self.set),
        };
        let audit = &self.set.audit;
        let of_finding = |finding| (case::Item::finding(audit, finding), "finding");
        let found = match selected {
            Some(RowItem::Entry(row)) => Some((case::Item::entry(audit, row), "entry")),
            Some(RowItem::Cause(id)) => self
                .set
                .audit
                .cause_named(&id)
                .map(|cause| (case::Item::cause(audit, cause), "cause")),
            Some(RowItem::Finding(position)) => audit.findings().get(position).map(of_finding),
            Some(RowItem::Action(subject)) => audit.findings_about(&subject).next().map(of_finding),
            Some(RowItem::UnreadFile(file)) => self
                .set
                .files
                .get(file)
                .map(|file| (case::Item::unread_file(&file.name, file.digest), "file")),
            _ => None,
        };
        found.ok_or("Select an entry, a cause or a finding to mark.")
    }

    /// The note that something has now, so that marking it again does not lose it.
    pub fn note_on(&self, item: &case::Item) -> String {
        let review = self
            .subject
            .case
            .as_ref()
            .and_then(|case| case.marks().latest(item));
        review.map(|review| review.note.clone()).unwrap_or_default()
    }

    /// Starts to keep marks in this file.
    pub fn open_case(&mut self, name: &str) -> Result<()> {
        let case = Case::open(Path::new(name.trim()))?;
        let real = |paths: &[PathBuf]| {
            paths
                .iter()
                .map(|path| path.canonicalize().ok())
                .collect::<Vec<_>>()
        };
        let (paths, _) = case.resume(&[], &Options::default());
        if !paths.is_empty() && real(&paths) != real(&self.subject.paths) {
            bail!(
                "{} is the case of other files. Give another name",
                case.name()
            );
        }
        self.subject.keep_case(case);
        if let Err(error) = self.save_setup() {
            self.subject.case = None;
            return Err(error);
        }
        Ok(())
    }

    /// Saves a mark, or takes it back.
    pub fn mark(&mut self, item: &case::Item, review: Option<Review>) -> Result<()> {
        let Some(case) = &mut self.subject.case else {
            bail!("there is no case file");
        };
        let done = review.as_ref().map_or("Unmarked".to_owned(), |review| {
            format!("Marked {}", review.mark.word())
        });
        case.mark(item, review)?;
        let saved = format!("{done}. Resume with: counterfoil --case {}", case.name());
        self.flash.get_or_insert(saved);
        self.read_marks();
        Ok(())
    }

    /// Call it once all is judged.
    pub(super) fn take_in_case(&mut self) {
        if let Err(error) = self.save_setup() {
            self.say(format!("{error:#}"));
        }
        self.read_marks();
    }

    fn read_marks(&mut self) {
        if let Some(case) = &self.subject.case {
            self.set
                .set_reviews(Reviews::of(case.marks(), &self.set.audit));
        }
    }

    fn save_setup(&mut self) -> Result<()> {
        let options = self.subject.options_in_force();
        let Some(case) = &mut self.subject.case else {
            return Ok(());
        };
        let keys = self.set.audit.keys(&self.set.session.context.trust);
        let left_out = case.remember(&self.subject.paths, &options, &keys)?;
        if !left_out.is_empty() {
            self.say(left_out.join(" "));
        }
        Ok(())
    }

    /// Writes the page, or the table, for the current query.
    pub fn write_report(&mut self, name: &str) -> Result<()> {
        self.set.select();
        if self.set.phase != Phase::Done || self.set.filter.percent_searched().is_some() {
            bail!("not yet: a report waits until all is read and searched");
        }
        let path = Path::new(name.trim());
        let is_table = path
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("csv"));
        let kind = if is_table {
            ReportKind::Csv
        } else {
            ReportKind::Page
        };
        let filter = &self.set.filter;
        let selection = filter.rows().map(|rows| Selection {
            query: filter.query.clone(),
            rows: rows.to_vec(),
        });
        ReportFile::at(path, kind, &self.set.session)?
            .write(&self.set.workpapers(selection.as_ref()))?;
        self.subject.leave_out(path);
        let count = selection.map_or(self.set.audit.len() as usize, |selection| {
            selection.rows.len()
        });
        self.say(format!(
            "Wrote {}, for {}.",
            path.display(),
            counted(count, "entry")
        ));
        Ok(())
    }
}
