//! `audit`.

use std::mem::ManuallyDrop;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::args::{self, SummaryFormat};
use super::theme;
use crate::app::case::Reviews;
use crate::app::output::audit::{ReportFile, ReportKind, Selection, Workpapers};
use crate::app::output::json;
use crate::app::run::{Console, Exit, Judged, Settings, run_on_console};
use crate::app::session::Session;
use crate::{Audit, Detail, Effort};

pub fn run(arguments: &args::AuditArguments) -> Result<Exit> {
    let common = &arguments.common;
    let (session, marks) = common.open()?;
    // The process is about to end, and freeing these piece by piece takes long.
    let mut session = ManuallyDrop::new(session);
    let mut audit = ManuallyDrop::new(Audit::default());
    let files = report_files(arguments, &mut session)?;

    let settings = Settings {
        effort_alone: Effort::Full,
        detail: Detail::Brief,
        diagnoses: common.diagnose,
        hash: true,
        store: arguments.html.is_some().then(Arc::default),
    };

    let query = common.query.as_ref();
    let prepare = |judged: &Judged| {
        let record = judged.record();
        let material = &judged.context.material;
        let has_words = query
            .is_none_or(|query| query.words_hold(judged.entry, record.row().subject, material));
        (record, has_words)
    };
    let mut console = Console::new();
    let mut have_words = Vec::new();
    let totals = run_on_console(
        &mut session,
        &settings,
        &mut console,
        prepare,
        |_, entries| {
            for (record, has_words) in entries {
                audit.add(record);
                have_words.push(has_words);
            }
            Ok(())
        },
    )?;
    let comparison = audit.compare(&session.context);
    audit.conclude(comparison);

    let reviews = Reviews::of(&marks, &audit);
    let selection = query.map(|query| {
        let names: Vec<_> = totals.files.iter().map(|file| &file.name).collect();
        let mut rows = query.select(&audit, &names, |row| reviews.mark_of(&audit, row));
        rows.retain(|&row| have_words[row as usize]);
        Selection {
            query: query.clone(),
            rows,
        }
    });
    let workpapers = Workpapers {
        session: &session,
        audit: &audit,
        totals: &totals,
        store: settings.store.as_deref(),
        reviews: &reviews,
        selection: selection.as_ref(),
    };
    write(arguments, &workpapers, &files, &mut console)?;
    Ok(workpapers.exit())
}

fn report_files(
    arguments: &args::AuditArguments,
    session: &mut Session,
) -> Result<Vec<ReportFile>> {
    let mut files: Vec<ReportFile> = Vec::new();
    for (path, kind) in [
        (&arguments.html, ReportKind::Page),
        (&arguments.csv, ReportKind::Csv),
    ] {
        let Some(path) = path else {
            continue;
        };
        let file = ReportFile::at(path, kind, session)?;
        if files.iter().any(|other| other.path() == file.path()) {
            bail!("--html and --csv name the same file");
        }
        session.leave_out(path);
        session.leave_out(file.path());
        files.push(file);
    }
    Ok(files)
}

/// The files are put in place last, so that a run that ends in 2 leaves them as they were.
fn write(
    arguments: &args::AuditArguments,
    workpapers: &Workpapers,
    files: &[ReportFile],
    console: &mut Console,
) -> Result<()> {
    let has_failed = workpapers.exit() == Exit::Failed;
    if has_failed && !files.is_empty() {
        console.note("no report file was written, since a path could not be read")?;
    }
    let mut drafts = Vec::new();
    for file in files.iter().filter(|_| !has_failed) {
        drafts.push(file.draft(workpapers)?);
    }
    let mut summary = Vec::new();
    match arguments.format {
        SummaryFormat::Text => {
            summary.extend(workpapers.text(theme(arguments.common.ascii)).bytes())
        }
        SummaryFormat::Json => json::write(&mut summary, &workpapers.json())?,
    }
    console.write(&summary)?;
    console.flush()?;
    for (file, draft) in files.iter().zip(drafts) {
        file.publish(draft)?;
    }
    Ok(())
}
