//! The table's rows, grouped by their subject.

use super::{RecordTable, Subject};

/// An action, a task or another subject, with every entry that names it, whatever its status.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ActionRows<'a> {
    /// What the entries name.
    pub subject: &'a Subject,
    /// Their rows' numbers, in input order.
    pub rows: &'a [u32],
}

#[derive(Debug, Default)]
pub struct Actions {
    /// Every row that has a subject, sorted by the subject's number.
    rows: Vec<u32>,
    /// Where each subject's rows start, and where the last one's end.
    starts: Vec<u32>,
}

impl Actions {
    /// It is a counting sort.
    pub fn of(table: &RecordTable) -> Self {
        let mut starts = vec![0; table.subject_count() + 1];
        for subject in (0..table.len()).filter_map(|row| table.subject_number(row)) {
            starts[subject + 1] += 1;
        }
        for subject in 1..starts.len() {
            starts[subject] += starts[subject - 1];
        }
        let mut rows = vec![0; starts[starts.len() - 1] as usize];
        let mut next = starts.clone();
        for row in 0..table.len() {
            if let Some(subject) = table.subject_number(row) {
                rows[next[subject] as usize] = row;
                next[subject] += 1;
            }
        }
        Self { rows, starts }
    }

    pub fn len(&self) -> usize {
        self.starts.len().saturating_sub(1)
    }

    pub fn get<'a>(&'a self, table: &'a RecordTable, number: usize) -> Option<ActionRows<'a>> {
        let start = *self.starts.get(number)? as usize;
        let end = *self.starts.get(number + 1)? as usize;
        Some(ActionRows {
            subject: table.subject(number)?,
            rows: &self.rows[start..end],
        })
    }

    pub fn iter<'a>(&'a self, table: &'a RecordTable) -> impl Iterator<Item = ActionRows<'a>> {
        (0..self.len()).filter_map(move |number| self.get(table, number))
    }
}
