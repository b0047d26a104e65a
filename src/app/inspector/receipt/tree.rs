//! The rows of the check tree, each tied to the lines and bytes that it read.

use std::cmp::Reverse;
use std::ops::Range;

use super::outline::Outline;
use crate::app::inspector::viewport::Rows;
use crate::app::present::diff;
use crate::app::present::tree::{CheckGroup, groups};
use crate::{Check, Cover, Explanation, Outcome, Place, Report, Spot};

/// The name of the document that holds the bytes which a diagnosis found to verify.
pub const AS_SIGNED: &str = "As signed";

/// The name of the document that shows a receipt as a drafted recipe reads it.
pub const AS_DRAFTED: &str = "As drafted";

/// What a step found stands beside its title if it is no longer than this.
const MAX_ASIDE_BYTES: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RowKind {
    Group,
    /// Its position among the report's checks.
    Check(usize),
    /// The position of the check, and of the step within it.
    Step {
        check: usize,
        step: usize,
    },
    /// The bytes over which the failed signature does verify.
    AsSigned,
    /// The bytes of an unknown layout that a drafted recipe found to be signed.
    AsDrafted,
}

/// Something that a row read.
#[derive(Clone)]
pub struct Cited {
    pub document: usize,
    pub line: Option<usize>,
    pub bytes: Option<Range<usize>>,
    /// Whether it is the whole document, which shows in the gutter but is not highlighted.
    pub is_whole: bool,
}

impl Cited {
    pub fn line(document: usize, outline: &Outline, line: usize) -> Self {
        let line = outline.first_line(line);
        Self {
            document,
            line: Some(line),
            bytes: outline.bytes(line),
            is_whole: line == 0,
        }
    }

    fn whole(document: usize, outline: &Outline) -> Self {
        Self {
            document,
            line: (outline.len() > 0).then_some(0),
            bytes: Some(0..outline.document.bytes.len()),
            is_whole: true,
        }
    }

    fn bytes(document: usize, outline: &Outline, bytes: Range<usize>) -> Self {
        Self {
            document,
            line: outline.line_at(bytes.start),
            bytes: Some(bytes),
            is_whole: false,
        }
    }
}

pub struct TreeRow {
    pub kind: RowKind,
    /// The rule's id or the group's title. It is the same after a what-if.
    pub id: &'static str,
    pub title: String,
    /// A group's score, or what a step found.
    pub aside: String,
    pub outcome: Outcome,
    pub cited: Vec<Cited>,
    pub parent: Option<usize>,
    /// The row after its last descendant.
    pub end: usize,
    pub is_folded: bool,
    pub is_problem: bool,
}

impl TreeRow {
    fn new(kind: RowKind, id: &'static str, title: &str, outcome: Outcome) -> Self {
        Self {
            kind,
            id,
            title: title.to_owned(),
            aside: String::new(),
            outcome,
            cited: Vec::new(),
            parent: None,
            end: 0,
            is_folded: true,
            is_problem: false,
        }
    }
}

/// Groups, their checks and their steps, in the order in which they are drawn.
#[derive(Default)]
pub struct CheckTree {
    pub rows: Vec<TreeRow>,
    pub problems_only: bool,
}

/// Finds the lines and bytes of `places`.
fn cite(outlines: &[Outline], places: &[Place]) -> Vec<Cited> {
    let mut cited = Vec::new();
    for place in places {
        let mut names = outlines.iter().map(|outline| outline.document.name);
        let Some(document) = names.position(|name| name == place.document) else {
            continue;
        };
        let outline = &outlines[document];
        match &place.spot {
            Spot::Bytes(bytes) => cited.push(Cited::bytes(document, outline, bytes.clone())),
            Spot::Member(pointer) if pointer.is_empty() => {
                cited.push(Cited::whole(document, outline))
            }
            Spot::Member(pointer) => {
                for line in outline.lines_at(pointer) {
                    cited.push(Cited::line(document, outline, line));
                }
            }
        }
    }
    cited
}

/// The members that the diagnosis found to have changed since they were signed.
fn changed_members(
    explanation: &Explanation,
    check_row: &TreeRow,
    outlines: &[Outline],
) -> Vec<Place> {
    // Where several documents are signed, the one that the check read holds the payload.
    let read = check_row
        .cited
        .iter()
        .map(|cited| &outlines[cited.document]);
    let signed = read
        .chain(outlines)
        .find(|outline| outline.document.cover == Cover::Signature && outline.len() > 0);
    let Some(signed) = signed.filter(|_| explanation.key.is_some()) else {
        return Vec::new();
    };
    let pointers = explanation
        .differences
        .iter()
        .filter_map(|difference| difference.pointer.as_ref());
    pointers
        .map(|pointer| Place {
            document: signed.document.name,
            spot: Spot::Member(format!("{}{pointer}", signed.document.json_pointer)),
        })
        .collect()
}

/// Where the bytes that were signed differ from the file's.
fn changed_bytes(explanation: &Explanation) -> Vec<Place> {
    let mut places = Vec::new();
    for hunk in diff::hunks([&explanation.as_it_is, &explanation.as_signed]) {
        if hunk.differs {
            let [_, as_signed] = hunk.sides;
            places.push(Place {
                document: AS_SIGNED,
                spot: Spot::Bytes(as_signed),
            });
        }
    }
    places
}

/// The explanation of a failed signature, as opposed to those of digests.
pub fn signature_explanation(report: &Report) -> Option<&Explanation> {
    let mut explanations = report.diagnosis().explanations.iter();
    explanations.find(|explanation| explanation.key.is_some())
}

impl CheckTree {
    pub fn new(report: &Report, outlines: &[Outline]) -> Self {
        let mut tree = Self::default();
        let explanation = signature_explanation(report);
        let first_problem = report.problems().first().map(|check| check.rule);
        for group in groups(report) {
            let group_row = tree.add_group(&group);
            for (position, check) in (group.start..).zip(group.checks) {
                let check_row = tree.add_check(group_row, position, check, outlines);
                if let Some(explanation) = explanation.filter(|found| found.rule == check.rule) {
                    tree.add_explanation(check_row, explanation, outlines);
                }
                if first_problem == Some(check.rule) {
                    tree.add_draft(check_row, outlines);
                }
            }
        }
        tree
    }

    fn add_group(&mut self, group: &CheckGroup) -> usize {
        self.push(TreeRow {
            aside: group.score(),
            is_problem: group.checks.iter().any(Check::is_problem),
            ..TreeRow::new(RowKind::Group, group.title, group.title, group.outcome())
        })
    }

    /// Adds a check and its steps, and returns the check's row.
    fn add_check(
        &mut self,
        group_row: usize,
        position: usize,
        check: &Check,
        outlines: &[Outline],
    ) -> usize {
        let id = check.rule.id;
        let check_row = self.push(TreeRow {
            parent: Some(group_row),
            is_problem: check.is_problem(),
            ..TreeRow::new(RowKind::Check(position), id, check.title(), check.outcome)
        });
        let Some(evidence) = check.evidence() else {
            return check_row;
        };
        self.rows[check_row].cited = cite(outlines, &evidence.places);
        for (index, step) in evidence.steps.iter().enumerate() {
            let kind = RowKind::Step {
                check: position,
                step: index,
            };
            let aside = match &step.evidence.found {
                Some(found) if found.len() <= MAX_ASIDE_BYTES => found.clone(),
                _ => String::new(),
            };
            self.push(TreeRow {
                parent: Some(check_row),
                aside,
                cited: cite(outlines, &step.evidence.places),
                is_problem: check.is_problem() && step.outcome > Outcome::Pass,
                ..TreeRow::new(kind, id, &step.title, step.outcome)
            });
        }
        check_row
    }

    fn add_explanation(
        &mut self,
        check_row: usize,
        explanation: &Explanation,
        outlines: &[Outline],
    ) {
        // Lighting what was changed tells more than lighting all that was signed.
        let members = cite(
            outlines,
            &changed_members(explanation, &self.rows[check_row], outlines),
        );
        if !members.is_empty() {
            self.rows[check_row].cited = members;
        }
        let bytes = changed_bytes(explanation);
        if bytes.is_empty() {
            return;
        }
        let id = self.rows[check_row].id;
        self.push(TreeRow {
            parent: Some(check_row),
            cited: cite(outlines, &bytes),
            is_problem: true,
            ..TreeRow::new(RowKind::AsSigned, id, "What does verify", Outcome::Warn)
        });
    }

    fn add_draft(&mut self, check_row: usize, outlines: &[Outline]) {
        let whole = Place {
            document: AS_DRAFTED,
            spot: Spot::Member(String::new()),
        };
        let cited = cite(outlines, &[whole]);
        if cited.is_empty() {
            return;
        }
        let id = self.rows[check_row].id;
        self.push(TreeRow {
            parent: Some(check_row),
            cited,
            is_problem: true,
            ..TreeRow::new(RowKind::AsDrafted, id, "What seems signed", Outcome::Warn)
        });
    }

    /// Adds a row at the end, extends its ancestors over it, and returns its position.
    fn push(&mut self, row: TreeRow) -> usize {
        let position = self.rows.len();
        self.rows.push(row);
        let mut next = Some(position);
        while let Some(row) = next {
            self.rows[row].end = position + 1;
            next = self.rows[row].parent;
        }
        position
    }

    /// The row, its parent and its grandparent.
    pub fn lineage(&self, row: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(row), |&row| self.rows[row].parent)
    }

    pub fn has_children(&self, row: usize) -> bool {
        self.rows[row].end > row + 1
    }

    /// The row of the group or the check with this id.
    pub fn row_named(&self, id: &str) -> Option<usize> {
        self.rows.iter().position(|row| row.id == id)
    }

    /// The checks that are problems, the worst first.
    pub fn problems(&self) -> Vec<usize> {
        let mut rows: Vec<_> = (0..self.rows.len())
            .filter(|&row| {
                self.rows[row].is_problem && matches!(self.rows[row].kind, RowKind::Check(_))
            })
            .collect();
        rows.sort_by_key(|&row| Reverse(self.rows[row].outcome));
        rows
    }

    /// Returns whether that changed anything.
    pub fn fold(&mut self, row: usize) -> bool {
        if !self.has_children(row) || self.rows[row].is_folded {
            return false;
        }
        self.rows[row].is_folded = true;
        true
    }

    /// Returns whether that changed anything.
    pub fn unfold(&mut self, row: usize) -> bool {
        if !self.has_children(row) || !self.rows[row].is_folded {
            return false;
        }
        self.rows[row].is_folded = false;
        true
    }

    /// Unfolds the group or the check with this id, and returns its row.
    pub fn unfold_named(&mut self, id: &str) -> Option<usize> {
        let row = self.row_named(id)?;
        self.unfold(row);
        Some(row)
    }

    pub fn unfold_to(&mut self, mut row: usize) {
        while let Some(parent) = self.rows[row].parent {
            self.rows[parent].is_folded = false;
            row = parent;
        }
    }

    /// The rows that no fold and no filter hides.
    pub fn shown(&self) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(self.row_of(0)), |&row| self.next(row))
    }

    /// Unfolds as much as fits in `height` rows: problems first, then what ran, then what did not.
    pub fn unfold_to_fit(&mut self, height: usize) {
        let mut folded: Vec<_> = (0..self.rows.len())
            .filter(|&row| self.rows[row].is_folded && self.has_children(row))
            .collect();
        // From the last group back, since a format's own rules say more than its envelope's.
        folded.sort_by_key(|&position| {
            let row = &self.rows[position];
            let has_run = row.outcome > Outcome::Skipped;
            let is_group = row.kind == RowKind::Group;
            Reverse((row.is_problem, has_run, is_group, position))
        });
        for row in folded {
            self.unfold(row);
            let overflows = self.shown().nth(height).is_some();
            let is_hidden = self.row_of(row) != row;
            if overflows || is_hidden {
                self.fold(row);
            }
        }
    }

    fn passes_filter(&self, row: usize) -> bool {
        !self.problems_only || self.rows[row].is_problem
    }
}

impl Rows for CheckTree {
    fn row_of(&self, at: usize) -> usize {
        let at = at.min(self.rows.len() - 1);
        // The nearest row that the filter lets through, looking up first.
        let mut nearby = (0..=at).rev().chain(at..self.rows.len());
        let at = nearby.find(|&row| self.passes_filter(row)).unwrap_or(at);
        let ancestors = self.lineage(at).skip(1);
        let outermost_fold = ancestors.filter(|&row| self.rows[row].is_folded).last();
        outermost_fold.unwrap_or(at)
    }

    fn next(&self, row: usize) -> Option<usize> {
        let from = if self.rows[row].is_folded {
            self.rows[row].end
        } else {
            row + 1
        };
        (from..self.rows.len()).find(|&row| self.passes_filter(row))
    }
}
