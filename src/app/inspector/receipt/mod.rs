//! One receipt: its check tree, its documents and their bytes, under one selection. It renders a report, and
//! knows no format and no check by name.

mod draw;
mod movement;
mod outline;
mod search;
mod selection;
mod standing;
mod tree;
mod what_if;
mod wrapping;

use std::sync::Arc;

use ratatui::layout::Rect;

pub use draw::Surroundings;
use outline::Outline;
use selection::Lit;
use standing::Standing;
use tree::{AS_SIGNED, Tree};
use what_if::WhatIf;
use wrapping::{Cache, Shape, Wrapping};

use super::keys::{Action, Direction};
use super::viewport::Viewport;
use crate::app::input::Location;
use crate::app::session::Session;
use crate::{Context, Detail, Diagnosis, Document, Entry, Input, Report, Status};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Pane {
    #[default]
    Checks,
    Document,
    Bytes,
    Details,
}

impl Pane {
    const ALL: [Self; 4] = [Self::Checks, Self::Document, Self::Bytes, Self::Details];
}

/// One pane's place in its rows, and on the screen.
#[derive(Default)]
struct View {
    cursor: usize,
    viewport: Viewport,
    /// The area inside its border in the last frame; empty if it was not drawn.
    area: Rect,
}

enum Diagnosing {
    /// There is nothing to diagnose, or an edit is still being typed.
    No,
    Wanted,
    Running,
    Done(Box<Diagnosis>),
}

pub struct Receipt {
    place: String,
    report: Arc<Report>,
    diagnosing: Diagnosing,
    what_if: WhatIf,
    outlines: Vec<Outline>,
    /// The outline that the document and bytes panes show.
    document: usize,
    tree: Tree,
    /// The height that the tree's folds were last fitted to.
    fitted_height: usize,
    views: [View; 4],
    /// The pane that has the keys.
    focus: Pane,
    /// The pane whose cursor is the selection. The details pane has none.
    selector: Pane,
    lit: Lit,
    is_zoomed: bool,
    shape: Shape,
    wrapped: Cache,
    details_length: usize,
}

impl Receipt {
    pub fn open(entry: Entry, location: Location, session: &Session) -> Self {
        let report = Arc::new(entry.verify(&session.context, Detail::Documents));
        let mut receipt = Self {
            place: session.plan.place(location, report.pointer()),
            what_if: WhatIf::new(entry, report.clone()),
            report: report.clone(),
            diagnosing: Diagnosing::No,
            outlines: Vec::new(),
            document: 0,
            tree: Tree::default(),
            fitted_height: 0,
            views: Default::default(),
            focus: Pane::Checks,
            selector: Pane::Checks,
            lit: Lit::default(),
            is_zoomed: false,
            shape: Shape::default(),
            wrapped: Cache::default(),
            details_length: 0,
        };
        receipt.show(report, true);
        receipt.select_first_problem();
        receipt
    }

    fn verify(&mut self, entry: &Entry, context: &Context, diagnoses: bool) {
        self.show(
            Arc::new(entry.verify(context, Detail::Documents)),
            diagnoses,
        );
    }

    /// Shows another report, with the same document and check selected if it has them.
    fn show(&mut self, report: Arc<Report>, diagnoses: bool) {
        let name = self
            .outlines
            .get(self.document)
            .map(|outline| outline.document.name);
        let documents = report.documents().iter().enumerate();
        self.outlines = documents
            .map(|(at, document)| Outline::new(document.clone(), Standing::of(&report, at)))
            .collect();
        let position =
            |wanted: &dyn Fn(&Document) -> bool| report.documents().iter().position(wanted);
        let signed = position(&|document| document.cover == crate::Cover::Signature);
        self.document = position(&|document| Some(document.name) == name)
            .or(signed)
            .unwrap_or(0);
        self.wrapped = Cache::default();
        self.diagnosing = if diagnoses && report.is_diagnosable() {
            Diagnosing::Wanted
        } else {
            Diagnosing::No
        };
        self.report = report;
        self.rebuild_tree();
    }

    fn rebuild_tree(&mut self) {
        let new = Tree::new(&self.report, self.diagnosis(), &self.outlines);
        let old = std::mem::replace(&mut self.tree, new);
        for row in old.rows.iter().filter(|row| !row.is_folded) {
            self.tree.unfold_named(row.id);
        }
        self.tree.problems_only = old.problems_only && !self.tree.problems().is_empty();
        let cursor = &mut self.views[Pane::Checks as usize].cursor;
        *cursor = old
            .rows
            .get(*cursor)
            .and_then(|row| self.tree.row_named(row.id))
            .unwrap_or(0);
    }

    /// The report, once, if it waits for a diagnosis.
    pub fn take_undiagnosed(&mut self) -> Option<Arc<Report>> {
        matches!(self.diagnosing, Diagnosing::Wanted).then(|| {
            self.diagnosing = Diagnosing::Running;
            self.report.clone()
        })
    }

    pub fn is_diagnosing(&self) -> bool {
        matches!(self.diagnosing, Diagnosing::Wanted | Diagnosing::Running)
    }

    pub fn diagnosed(&mut self, report: &Arc<Report>, diagnosis: &Diagnosis) {
        if !Arc::ptr_eq(report, &self.report) || !self.is_diagnosing() {
            return;
        }
        self.diagnosing = Diagnosing::Done(Box::new(diagnosis.clone()));
        if let Some(proof) = diagnosis
            .proof
            .as_ref()
            .filter(|proof| proof.as_it_is != proof.as_signed)
        {
            let tree = str::from_utf8(&proof.as_signed)
                .ok()
                .and_then(|text| crate::json::parse(text).ok());
            let document = Document::plain(
                AS_SIGNED,
                "Bytes that verify",
                tree,
                proof.as_signed.clone(),
            );
            let standing = if proof.key_is_trusted {
                Standing::AsSigned
            } else {
                Standing::AsSignedByStranger
            };
            self.outlines.push(Outline::new(document, standing));
        }
        self.rebuild_tree();
        let row = report
            .signature_check()
            .and_then(|check| self.tree.unfold_named(check.rule.id));
        if self.selector == Pane::Checks && row == Some(self.view(Pane::Checks).cursor) {
            self.follow_selection();
        } else {
            self.light();
        }
    }

    pub fn report(&self) -> &Report {
        &self.report
    }

    pub fn diagnosis(&self) -> Option<&Diagnosis> {
        if let Diagnosing::Done(diagnosis) = &self.diagnosing {
            Some(diagnosis)
        } else {
            None
        }
    }

    pub fn place(&self) -> &str {
        &self.place
    }

    pub fn real_status(&self) -> Status {
        self.what_if.real.status()
    }

    fn view(&self, pane: Pane) -> &View {
        &self.views[pane as usize]
    }

    fn view_mut(&mut self, pane: Pane) -> &mut View {
        &mut self.views[pane as usize]
    }

    /// Every report has the file among its documents, so there is always one.
    fn outline(&self) -> &Outline {
        &self.outlines[self.document]
    }

    /// Whether the document is JSON. If not, it has no pane but that of its bytes.
    fn has_lines(&self) -> bool {
        self.outline().len() > 0
    }

    fn wrapping(&self) -> Wrapping<'_> {
        Wrapping {
            bytes: &self.outline().document.bytes,
            shape: self.shape,
            cache: &self.wrapped,
        }
    }

    fn set_shape(&mut self, shape: Shape) {
        if shape != self.shape {
            (self.shape, self.wrapped) = (shape, Cache::default());
            self.reveal_bytes();
        }
    }

    /// The inputs that blocked checks lack.
    fn lacking(&self) -> impl Iterator<Item = Input> {
        self.report
            .checks()
            .iter()
            .filter_map(|check| check.evidence()?.lacks)
    }

    /// The actions to hint at before those of the list, and after them.
    pub fn hints(&self) -> (Vec<Action>, Vec<Action>) {
        let mut urgent: Vec<_> = self
            .lacking()
            .map(|input| {
                if input == Input::Key {
                    Action::TypeKey
                } else {
                    Action::TypeRelease
                }
            })
            .collect();
        urgent.extend(self.is_hypothetical().then_some(Action::Undo));
        urgent.extend(self.is_zoomed.then_some(Action::Zoom));
        urgent
            .extend((!self.tree.problems().is_empty()).then_some(Action::Problem(Direction::Next)));
        urgent.push(Action::NextPane);
        let mut rest = vec![
            Action::Edit,
            Action::Hex,
            Action::Search,
            Action::Copy,
            Action::Document,
            Action::Zoom,
            Action::ProblemsOnly,
        ];
        rest.retain(|action| !urgent.contains(action));
        (urgent, rest)
    }
}
