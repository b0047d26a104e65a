//! Verifies, diagnoses and renders the entries of one block.
//!
//! Workers try only the causes that are already known. A full search is made in input order, so
//! that no result depends on the number of threads.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use anyhow::{Context as _, Result};
use rayon::prelude::*;

use super::files::MaterialSeen;
use super::{Judged, Settings, Totals};
use crate::app::input::Located;
use crate::app::lock::lock;
use crate::app::session::Session;
use crate::{Context, Detail, Entry, KnownCauses, Position, Reach, Report, Summary, Value};

/// The entries of one value are spread over the cores when there are this many.
const MANY_ENTRIES: usize = 64;

pub struct Judge<'a, T> {
    session: &'a Session,
    settings: &'a Settings,
    render: &'a (dyn Fn(&Judged) -> T + Sync),
    causes: Mutex<SearchState>,
    has_begun: AtomicBool,
}

#[derive(Clone)]
struct SearchState {
    known: KnownCauses,
    searches_left: usize,
}

/// What a block holds.
pub struct Verdicts<T> {
    pub entries: Vec<Worked<T>>,
    pub material: MaterialSeen,
}

/// One entry, as far as a worker can take it.
pub struct Worked<T> {
    pub summary: Summary,
    pub position: Position,
    stage: Stage<T>,
}

enum Stage<T> {
    Rendered {
        output: T,
        is_unexplained: bool,
    },
    /// It may need a search, or turn out to be the run's only entry.
    Waiting(Box<Waiting>),
}

struct Waiting {
    file: Arc<str>,
    entry: Entry,
    report: Report,
    /// If it is an unexplained failure, how many of the known causes have been tried on it.
    causes_tried: Option<usize>,
}

impl<'a, T: Send> Judge<'a, T> {
    pub fn new(
        session: &'a Session,
        settings: &'a Settings,
        render: &'a (dyn Fn(&Judged) -> T + Sync),
    ) -> Self {
        let causes = SearchState {
            known: KnownCauses::default(),
            searches_left: settings.diagnoses,
        };
        Self {
            session,
            settings,
            render,
            causes: Mutex::new(causes),
            has_begun: AtomicBool::new(false),
        }
    }

    pub fn block(&self, located: &Located) -> Result<Verdicts<T>> {
        let mut material = MaterialSeen::default();
        let mut entries = Vec::new();
        if self.session.material_blocks.contains(located) {
            material.loose = Some(0);
            return Ok(Verdicts { entries, material });
        }
        let Located {
            block,
            member,
            input,
            file,
            ..
        } = *located;
        let stored = self
            .settings
            .store
            .as_ref()
            .map(|store| store.add(block, member.strays));
        let number = stored
            .transpose()
            .context("cannot keep the entries in a temporary file")?;
        let causes = lock(&self.causes).clone();
        let recipes = &self.session.context.recipes;
        block.read(member.strays, recipes, &mut |contents| {
            let before = entries.len();
            let is_loose = contents.entries.is_empty();
            if (is_loose || input.is_pipe())
                && contents
                    .value
                    .is_some_and(|value| self.is_material(&value, &member.name))
            {
                let seen = if is_loose {
                    &mut material.loose
                } else {
                    &mut material.beside_a_receipt
                };
                *seen = Some(before);
            }
            let work = |(index, entry): (usize, Entry)| {
                let position = Position {
                    file,
                    block: number.unwrap_or(0),
                    index: (before + index) as u32,
                    line: entry.line(),
                };
                self.entry(entry, &member.name, position, &causes)
            };
            if contents.entries.len() < MANY_ENTRIES {
                entries.extend(contents.entries.into_iter().enumerate().map(work));
            } else {
                entries.par_extend(contents.entries.into_par_iter().enumerate().map(work));
            }
        });
        Ok(Verdicts { entries, material })
    }

    fn is_material(&self, value: &Value, file: &Arc<str>) -> bool {
        let recipes = &self.session.context.recipes;
        let missing = &self.session.missing_bodies;
        value.has_pieces(recipes)
            || !value
                .bodies(missing, Reach::Examined, file, recipes)
                .is_empty()
    }

    fn entry(
        &self,
        entry: Entry,
        file: &Arc<str>,
        position: Position,
        causes: &SearchState,
    ) -> Worked<T> {
        let context = &self.session.context;
        let could_be_alone = !self.has_begun.load(Ordering::Relaxed);
        let mut detail = self.settings.detail;
        if could_be_alone {
            self.has_begun.store(true, Ordering::Relaxed);
            detail = detail.max(Detail::Problems);
        }
        let mut report = entry.verify(context, detail);
        let is_unexplained =
            report.is_diagnosable() && !causes.known.try_on(&mut report, &context.trust, 0);
        let summary = Summary::of(&report);
        let stage = if could_be_alone || (is_unexplained && causes.searches_left > 0) {
            let causes_tried = is_unexplained.then(|| causes.known.len());
            Stage::Waiting(Box::new(Waiting {
                file: file.clone(),
                entry,
                report,
                causes_tried,
            }))
        } else {
            let judged = Judged {
                context,
                file,
                position,
                entry: &entry,
                report: &report,
                is_alone: false,
            };
            Stage::Rendered {
                output: (self.render)(&judged),
                is_unexplained,
            }
        };
        Worked {
            summary,
            position,
            stage,
        }
    }

    /// Call it on each entry in input order.
    pub fn finish(&self, worked: Worked<T>, totals: &mut Totals) -> T {
        match worked.stage {
            Stage::Rendered {
                output,
                is_unexplained,
            } => {
                totals.unsearched += usize::from(is_unexplained);
                output
            }
            Stage::Waiting(mut waiting) => {
                if let Some(tried) = waiting.causes_tried {
                    self.search(&mut waiting.report, tried, totals);
                }
                (self.render)(&waiting.judged(&self.session.context, worked.position))
            }
        }
    }

    fn search(&self, report: &mut Report, causes_tried: usize, totals: &mut Totals) {
        let trust = &self.session.context.trust;
        let mut causes = lock(&self.causes).clone();
        if causes.known.try_on(report, trust, causes_tried) {
            return;
        }
        if causes.searches_left == 0 {
            totals.unsearched += 1;
            return;
        }
        causes.known.search(report, trust);
        causes.searches_left -= 1;
        totals.searched += 1;
        *lock(&self.causes) = causes;
    }

    /// The only entry of a run may get the costly searches too.
    pub fn finish_alone(&self, worked: Worked<T>) -> T {
        let mut waiting = match worked.stage {
            Stage::Rendered { output, .. } => return output,
            Stage::Waiting(waiting) => waiting,
        };
        if self.settings.diagnoses > 0
            && let Some(diagnosis) = waiting
                .report
                .diagnose(&self.session.context.trust, self.settings.effort_alone)
        {
            waiting.report.set_diagnosis(diagnosis);
        }
        (self.render)(&Judged {
            is_alone: true,
            ..waiting.judged(&self.session.context, worked.position)
        })
    }
}

impl Waiting {
    fn judged<'a>(&'a self, context: &'a Context, position: Position) -> Judged<'a> {
        Judged {
            context,
            file: &self.file,
            position,
            entry: &self.entry,
            report: &self.report,
            is_alone: false,
        }
    }
}
