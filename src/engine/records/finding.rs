//! What only several receipts together show.

use indexmap::IndexMap;
use rayon::slice::ParallelSliceMut;

use super::{RecordTable, Subject};
use crate::engine::digest::Digest;
use crate::engine::report::Status;

/// A kind of finding.
#[derive(Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct FindingKind {
    /// The stable id.
    pub id: &'static str,
    /// A few plain words.
    pub title: &'static str,
    /// What it means, in a sentence.
    pub meaning: &'static str,
    /// What to do about it.
    pub advice: &'static str,
    /// The best that a set with this finding can be. It changes no entry's own status.
    pub at_best: Status,
}

/// One finding. Each kind is reported once for a subject.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// Its kind.
    pub kind: &'static FindingKind,
    /// What it is about.
    pub subject: Option<Subject>,
    /// The numbers of the rows behind it, in input order.
    pub rows: Vec<u32>,
}

/// Receipts that each name the one before by its digest. Nothing can show a missing tail.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HashChain {
    /// The numbers of its rows, from first to last.
    pub rows: Vec<u32>,
    /// The digest by which a next receipt would name the last.
    pub last_digest: Digest,
    /// Whether its first receipt starts a chain. If not, it follows a gap or a fork.
    pub is_from_the_start: bool,
}

/// What comparing the rows gives.
#[derive(Debug, Default)]
pub struct Findings {
    pub list: Vec<Finding>,
    pub chains: Vec<HashChain>,
}

impl Findings {
    pub fn add(
        &mut self,
        kind: &'static FindingKind,
        subject: Option<&Subject>,
        mut rows: Vec<u32>,
    ) {
        rows.sort_unstable();
        rows.dedup();
        self.list.push(Finding {
            kind,
            subject: subject.cloned(),
            rows,
        });
    }
}

pub static DUPLICATE: FindingKind = FindingKind {
    id: "duplicate",
    title: "A record appears twice",
    meaning: "The same signed record appears twice.",
    advice: "Count it once. Ask whether it was also acted on twice.",
    at_best: Status::Verified,
};

pub fn find_duplicates(table: &RecordTable, findings: &mut Findings) {
    // The start of a digest sorts quickly, and nearly always tells two records apart.
    let start = |row: u32| {
        table
            .row(row)
            .content
            .0
            .first_chunk()
            .copied()
            .map(u32::from_be_bytes)
    };
    let authentic = (0..table.len()).filter(|&row| table.row(row).traits.summary.is_authentic);
    let mut sorted: Vec<_> = authentic
        .map(|row| (start(row).unwrap_or(0), row))
        .collect();
    sorted.par_sort_unstable();

    let mut by_subject = IndexMap::<&Subject, Vec<u32>>::new();
    for alike in sorted
        .chunk_by(|a, b| a.0 == b.0)
        .filter(|alike| alike.len() > 1)
    {
        for copies in copies_among(table, alike.iter().map(|(_, row)| *row)) {
            match table.row(copies[0]).subject {
                Some(subject) => by_subject.entry(subject).or_default().extend(copies),
                None => findings.add(&DUPLICATE, None, copies),
            }
        }
    }
    for (subject, copies) in by_subject {
        findings.add(&DUPLICATE, Some(subject), copies);
    }
}

/// The groups of two or more rows in which one signer signed one text.
fn copies_among(
    table: &RecordTable,
    rows: impl Iterator<Item = u32>,
) -> impl Iterator<Item = Vec<u32>> {
    let mut groups = IndexMap::<_, Vec<u32>>::new();
    for number in rows {
        let row = table.row(number);
        let traits = row.traits;
        let name = traits.signer().filter(|_| traits.summary.key_is_named);
        let key = traits
            .key
            .as_ref()
            .filter(|_| name.is_none())
            .map(|key| key.public().fingerprint());
        groups
            .entry((*row.content, name, key))
            .or_default()
            .push(number);
    }
    groups.into_values().filter(|copies| copies.len() > 1)
}
