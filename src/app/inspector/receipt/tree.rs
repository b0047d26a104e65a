//! The rows of the check tree, each tied to the lines and bytes that it read.

use std::cmp::Reverse;
use std::ops::Range;

use super::outline::Outline;
use crate::app::inspector::viewport::Rows;
use crate::app::present::tree::groups;
use crate::app::present::{diff, story};
use crate::{Cover, Diagnosis, Outcome, Place, Report, Spot};

/// The name of the document that holds the bytes which a diagnosis found to verify.
pub const AS_SIGNED: &str = "As signed";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Node {
    Group,
    /// Positions in the report's checks, and in that check's steps.
    Check(usize),
    Step(usize, usize),
    /// The bytes over which the failed signature does verify.
    Proof(usize),
}

/// Something that a row read.
#[derive(Clone)]
pub struct Cited {
    pub document: usize,
    pub line: Option<usize>,
    pub bytes: Option<Range<usize>>,
    /// Whether it is the whole document, which is marked but not highlighted.
    pub is_whole: bool,
}

impl Cited {
    pub fn line(document: usize, outline: &Outline, line: usize) -> Self {
        let line = outline.extent(line).0;
        Self {
            document,
            line: Some(line),
            bytes: outline.bytes(line),
            is_whole: line == 0,
        }
    }

    pub fn bytes(document: usize, outline: &Outline, bytes: Range<usize>) -> Self {
        Self {
            document,
            line: outline.line_at(bytes.start),
            bytes: Some(bytes),
            is_whole: false,
        }
    }
}

pub struct Row {
    pub node: Node,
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

#[derive(Default)]
pub struct Tree {
    pub rows: Vec<Row>,
    pub problems_only: bool,
}

fn cite(outlines: &[Outline], place: &Place) -> Vec<Cited> {
    let Some((index, outline)) = outlines
        .iter()
        .enumerate()
        .find(|(_, outline)| outline.document.name == place.document)
    else {
        return Vec::new();
    };
    match &place.spot {
        Spot::Bytes(bytes) => vec![Cited::bytes(index, outline, bytes.clone())],
        Spot::Member(pointer) if pointer.is_empty() => {
            vec![Cited {
                document: index,
                line: (outline.len() > 0).then_some(0),
                bytes: Some(0..outline.document.bytes.len()),
                is_whole: true,
            }]
        }
        Spot::Member(pointer) => outline
            .lines_at(pointer)
            .into_iter()
            .map(|line| Cited::line(index, outline, line))
            .collect(),
    }
}

impl Tree {
    pub fn new(report: &Report, diagnosis: Option<&Diagnosis>, outlines: &[Outline]) -> Self {
        let mut tree = Self::default();
        let cite_all = |places: &[Place]| {
            places
                .iter()
                .flat_map(|place| cite(outlines, place))
                .collect::<Vec<_>>()
        };
        let proof = diagnosis.and_then(|diagnosis| diagnosis.proof.as_ref());
        for group in groups(report) {
            let group_row = tree.push(Node::Group, group.title, group.title, group.outcome(), None);
            tree.rows[group_row].aside = group.score();
            for (index, check) in (group.start..).zip(group.checks) {
                let (id, evidence) = (check.rule.id, check.evidence());
                let row = tree.push(
                    Node::Check(index),
                    id,
                    check.rule.title,
                    check.outcome,
                    Some(group_row),
                );
                tree.rows[row].cited = cite_all(evidence.map_or(&[], |evidence| &evidence.places));
                tree.rows[row].is_problem = check.is_problem();
                tree.rows[group_row].is_problem |= check.is_problem();
                for (number, step) in evidence
                    .iter()
                    .flat_map(|evidence| evidence.steps.iter().enumerate())
                {
                    let child = tree.push(
                        Node::Step(index, number),
                        id,
                        &step.title,
                        step.outcome,
                        Some(row),
                    );
                    tree.rows[child].cited = cite_all(&step.evidence.places);
                    tree.rows[child].aside = step
                        .evidence
                        .found
                        .clone()
                        .filter(|found| found.len() <= 16)
                        .unwrap_or_default();
                    tree.rows[child].is_problem =
                        check.is_problem() && step.outcome > Outcome::Pass;
                }
                if let Some(proof) = proof.filter(|_| story::is_diagnosed(report, check)) {
                    let signed = outlines
                        .iter()
                        .find(|outline| outline.document.cover == Cover::Signature);
                    let pointers = proof
                        .findings
                        .iter()
                        .filter_map(|finding| finding.pointer.clone());
                    let places: Vec<_> = signed
                        .iter()
                        .flat_map(|signed| {
                            pointers.clone().map(|pointer| Place {
                                document: signed.document.name,
                                spot: Spot::Member(pointer),
                            })
                        })
                        .collect();
                    // What was changed tells more than the whole that was signed.
                    if let changed @ [_, ..] = &cite_all(&places)[..] {
                        tree.rows[row].cited = changed.to_vec();
                    }
                    let hunks = diff::hunks([&proof.as_it_is, &proof.as_signed])
                        .into_iter()
                        .filter(|hunk| hunk.differs);
                    let places: Vec<_> = hunks
                        .map(|hunk| Place {
                            document: AS_SIGNED,
                            spot: Spot::Bytes(hunk.sides[1].clone()),
                        })
                        .collect();
                    if !places.is_empty() {
                        let child = tree.push(
                            Node::Proof(index),
                            id,
                            "What does verify",
                            Outcome::Warn,
                            Some(row),
                        );
                        (tree.rows[child].cited, tree.rows[child].is_problem) =
                            (cite_all(&places), true);
                    }
                }
            }
        }
        tree
    }

    fn push(
        &mut self,
        node: Node,
        id: &'static str,
        title: &str,
        outcome: Outcome,
        parent: Option<usize>,
    ) -> usize {
        let (row, title) = (self.rows.len(), title.to_owned());
        self.rows.push(Row {
            node,
            id,
            title,
            aside: String::new(),
            outcome,
            cited: Vec::new(),
            parent,
            end: 0,
            is_folded: true,
            is_problem: false,
        });
        self.lineage(row)
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|ancestor| self.rows[ancestor].end = row + 1);
        row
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

    /// The checks that are problems, the gravest first.
    pub fn problems(&self) -> Vec<usize> {
        let mut rows: Vec<_> = (0..self.rows.len())
            .filter(|&row| {
                self.rows[row].is_problem && matches!(self.rows[row].node, Node::Check(_))
            })
            .collect();
        rows.sort_by_key(|&row| Reverse(self.rows[row].outcome));
        rows
    }

    /// Returns whether that changed anything.
    pub fn set_folded(&mut self, row: usize, is_folded: bool) -> bool {
        self.has_children(row)
            && std::mem::replace(&mut self.rows[row].is_folded, is_folded) != is_folded
    }

    /// Unfolds the group or the check with this id, and returns its row.
    pub fn unfold_named(&mut self, id: &str) -> Option<usize> {
        let row = self.row_named(id)?;
        self.set_folded(row, false);
        Some(row)
    }

    pub fn unfold_to(&mut self, mut row: usize) {
        while let Some(parent) = self.rows[row].parent {
            self.rows[parent].is_folded = false;
            row = parent;
        }
    }

    pub fn shown(&self) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(self.row_of(0)), |&row| self.next(row))
    }

    /// Unfolds as much as fits in `height` rows: problems first, then what ran, then what did not.
    pub fn unfold_to_fit(&mut self, height: usize) {
        let mut folded: Vec<_> = (0..self.rows.len())
            .filter(|&row| self.rows[row].is_folded && self.has_children(row))
            .collect();
        // From the last group back, since a format's own rules say more than its envelope's.
        folded.sort_by_key(|&row| {
            Reverse((
                self.rows[row].is_problem,
                self.rows[row].outcome > Outcome::Skipped,
                self.rows[row].node == Node::Group,
                row,
            ))
        });
        for row in folded {
            self.rows[row].is_folded = false;
            self.rows[row].is_folded =
                self.shown().nth(height).is_some() || self.row_of(row) != row;
        }
    }

    fn passes_filter(&self, row: usize) -> bool {
        !self.problems_only || self.rows[row].is_problem
    }
}

impl Rows for Tree {
    fn row_of(&self, at: usize) -> usize {
        let at = at.min(self.rows.len() - 1);
        let at = (0..=at)
            .rev()
            .chain(at..self.rows.len())
            .find(|&row| self.passes_filter(row))
            .unwrap_or(at);
        self.lineage(at)
            .skip(1)
            .filter(|&row| self.rows[row].is_folded)
            .last()
            .unwrap_or(at)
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
