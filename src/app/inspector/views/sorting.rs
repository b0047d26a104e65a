//! The orders that entries can be listed in.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rayon::slice::ParallelSliceMut;

use super::cells;
use crate::Subject;
use crate::app::inspector::examination::{Examination, beside_loading};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SortKey {
    Status,
    Time,
    Says,
    Signer,
    Action,
    Cause,
}

impl SortKey {
    pub const ALL: [Self; 6] = [
        Self::Status,
        Self::Time,
        Self::Says,
        Self::Signer,
        Self::Action,
        Self::Cause,
    ];

    pub fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()]
    }

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// Rows that are equal stay in the order in which they come, and those with no value go last.
    pub fn sort(self, set: &Examination, rows: &[u32]) -> Vec<u32> {
        let audit = &*set.audit;
        match self {
            Self::Status => among_few(rows, |row| {
                let outcome = cells::own_outcome(audit.row(row));
                Reverse((outcome, audit.findings_of(row).next().is_some()))
            }),
            Self::Says => among_few(rows, |row| none_last(audit.row(row).traits.says())),
            Self::Signer => among_few(rows, |row| none_last(audit.row(row).traits.signer())),
            Self::Cause => among_few(rows, |row| {
                none_last(cells::trouble(set, row).map(|(_, title)| title))
            }),
            Self::Time => among_many(rows, |row| none_last(audit.row(row).time)),
            Self::Action => among_many(rows, |row| {
                let subject = audit.row(row).subject;
                (subject.map_or(u64::MAX, start_of), none_last(subject))
            }),
        }
    }
}

fn none_last<T>(value: Option<T>) -> Result<T, ()> {
    value.ok_or(())
}

/// A number in the order of the subjects. It spares nearly every look at the subject itself.
fn start_of(subject: &Subject) -> u64 {
    match subject {
        Subject::Digest(digest) => digest
            .0
            .first_chunk()
            .copied()
            .map_or(0, u64::from_be_bytes),
        Subject::Text(_) => u64::MAX,
    }
}

/// For a key that has few different values.
fn among_few<K: Ord>(rows: &[u32], key: impl Fn(u32) -> K) -> Vec<u32> {
    let mut groups = BTreeMap::<K, Vec<u32>>::new();
    for &row in rows {
        groups.entry(key(row)).or_default().push(row);
    }
    groups.into_values().flatten().collect()
}

fn among_many<K: Ord + Send>(rows: &[u32], key: impl Fn(u32) -> K) -> Vec<u32> {
    let mut keyed: Vec<_> = rows.iter().map(|&row| (key(row), row)).collect();
    beside_loading(|| keyed.par_sort_unstable());
    keyed.into_iter().map(|(_, row)| row).collect()
}
