//! One receipt: its check tree, its documents and their bytes, under one selection. It renders a
//! report, and knows no format and no check by name.
//!
//! This file holds the state and loads a report into it. Four others change it: `selection`,
//! `movement` (keys and clicks), `what_if` (edits) and `study` (what the background finds).
//! `draw` puts it on the screen.

mod assurance;
mod draw;
mod lit;
mod movement;
mod outline;
mod panes;
mod search;
mod selection;
mod study;
mod tree;
mod what_if;
mod wrapping;

use std::sync::Arc;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use assurance::Assurance;
pub use draw::ScreenContext;
use lit::Lit;
use outline::Outline;
use panes::{PaneId, Panes};
pub use study::Studied;
use study::Studying;
use tree::CheckTree;
use what_if::WhatIf;
use wrapping::{BytesLayout, RowBreaks, RowCache};

use crate::app::present::theme::Theme;
use crate::{Context, Cover, Detail, Entry, Report, Status};

pub struct ReceiptView {
    /// Where the receipt is, such as `day.jsonl:12`.
    place: String,
    /// The report on the screen. After a what-if, it is not the real file's.
    report: Arc<Report>,
    studying: Studying,
    /// The text of the recipe that was drafted for an unknown layout.
    draft: Option<String>,
    what_if: WhatIf,

    tree: CheckTree,
    /// One for each of the report's documents.
    outlines: Vec<Outline>,
    /// The outline that the document and bytes panes show.
    document: usize,

    panes: Panes,
    /// The pane that the keys go to.
    focus: PaneId,
    /// The pane whose cursor is the selection. It is never the details pane, which has no cursor.
    selector: PaneId,
    lit: Lit,
    is_zoomed: bool,

    /// The height that the tree's folds were last fitted to.
    fitted_height: usize,
    bytes_layout: BytesLayout,
    row_cache: RowCache,
    /// How many rows the details had in the last frame.
    details_length: usize,
}

impl ReceiptView {
    pub fn open(entry: Entry, place: String, context: &Context) -> Self {
        let report = Arc::new(entry.verify(context, Detail::Documents));
        let mut view = Self {
            place,
            report: report.clone(),
            studying: Studying::No,
            draft: None,
            what_if: WhatIf::new(entry, report.clone()),
            tree: CheckTree::default(),
            outlines: Vec::new(),
            document: 0,
            panes: Panes::default(),
            focus: PaneId::Checks,
            selector: PaneId::Checks,
            lit: Lit::default(),
            is_zoomed: false,
            fitted_height: 0,
            bytes_layout: BytesLayout::default(),
            row_cache: RowCache::default(),
            details_length: 0,
        };
        view.show(report);
        view.ask_for_study();
        view.select_first_problem();
        view
    }

    pub fn draw(
        &mut self,
        theme: Theme,
        surroundings: &ScreenContext,
        area: Rect,
        buffer: &mut Buffer,
    ) {
        draw::receipt(self, theme, surroundings, area, buffer);
    }

    /// Shows another report, with the same document and check selected if it has them.
    fn show(&mut self, report: Arc<Report>) {
        let documents = report.documents();
        let shown = self.outlines.get(self.document);
        let name = shown.map(|outline| outline.document.name);
        let same = documents
            .iter()
            .position(|document| Some(document.name) == name);
        let signed = documents
            .iter()
            .position(|document| document.cover == Cover::Signature);
        self.document = same.or(signed).unwrap_or(0);

        self.outlines.clear();
        for (position, document) in documents.iter().enumerate() {
            let assurance = Assurance::of(&report, position);
            self.outlines
                .push(Outline::new(document.clone(), assurance));
        }
        self.row_cache = RowCache::default();
        self.studying = Studying::No;
        self.draft = None;
        self.report = report;
        self.rebuild_tree();
    }

    /// Builds the tree anew, and keeps its folds, its filter and its cursor.
    fn rebuild_tree(&mut self) {
        let mut tree = CheckTree::new(&self.report, &self.outlines);
        for row in &self.tree.rows {
            if !row.is_folded {
                tree.unfold_named(row.id);
            }
        }
        tree.problems_only = self.tree.problems_only && !tree.problems().is_empty();
        let selected = self.tree.rows.get(self.panes.checks.cursor);
        self.panes.checks.cursor = selected.and_then(|row| tree.row_named(row.id)).unwrap_or(0);
        self.tree = tree;
    }

    pub fn report(&self) -> &Report {
        &self.report
    }

    pub fn draft(&self) -> Option<&str> {
        self.draft.as_deref()
    }

    pub fn place(&self) -> &str {
        &self.place
    }

    /// The status of the file as it is, whatever a what-if shows.
    pub fn real_status(&self) -> Status {
        self.what_if.real.status()
    }

    /// Every report has the file among its documents, so there is always one.
    fn outline(&self) -> &Outline {
        &self.outlines[self.document]
    }

    /// Whether the document is JSON. If not, only its bytes are shown.
    fn has_lines(&self) -> bool {
        self.outline().len() > 0
    }

    fn wrapping(&self) -> RowBreaks<'_> {
        RowBreaks {
            bytes: &self.outline().document.bytes,
            layout: self.bytes_layout,
            cache: &self.row_cache,
        }
    }

    fn set_bytes_layout(&mut self, layout: BytesLayout) {
        if layout == self.bytes_layout {
            return;
        }
        self.bytes_layout = layout;
        self.row_cache = RowCache::default();
        self.reveal_bytes();
    }
}
