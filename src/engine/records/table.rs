//! Records, with what they have in common stored once.

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::{Position, Record, Row, Subject, Traits};
use crate::engine::digest::Digest;
use crate::engine::json::Text;
use crate::engine::report::Link;
use crate::engine::time::Time;

/// It stands for no position in one of the table's sets.
const NONE: u32 = u32::MAX;

#[derive(Debug)]
struct Stored {
    content: Digest,
    signature_start: [u8; 8],
    time: Option<Time>,
    position: Position,
    traits: u32,
    subject: u32,
    pointer: u32,
    problem: u32,
}

/// Rows are numbered from 0, in the order in which they were added.
#[derive(Debug, Default)]
pub struct RecordTable {
    rows: Vec<Stored>,
    traits: IndexSet<Traits, RandomState>,
    subjects: IndexSet<Subject, RandomState>,
    texts: IndexSet<Text, RandomState>,
    /// Few rows have these, so they are kept apart, each with its row's number.
    pub links: Vec<(u32, Link)>,
    pub versions: Vec<(u32, u64)>,
}

impl RecordTable {
    /// Adds a record, and returns its row's number.
    pub fn add(&mut self, record: Record) -> u32 {
        let number = self.len();
        if let Some(link) = record.link {
            self.links.push((number, *link));
        }
        if let Some(version) = record.version {
            self.versions.push((number, version));
        }
        let subject = record
            .subject
            .map(|subject| self.subjects.insert_full(subject).0 as u32);
        let stored = Stored {
            content: record.content,
            signature_start: record.signature_start,
            time: record.time,
            position: record.position,
            traits: self.traits.insert_full(record.traits).0 as u32,
            subject: subject.unwrap_or(NONE),
            pointer: self.keep_text(record.pointer),
            problem: self.keep_text(record.problem.unwrap_or_default().into()),
        };
        self.rows.push(stored);
        number
    }

    fn keep_text(&mut self, text: Text) -> u32 {
        if text.is_empty() {
            return NONE;
        }
        self.texts.insert_full(text).0 as u32
    }

    pub fn len(&self) -> u32 {
        self.rows.len() as u32
    }

    #[inline]
    pub fn row(&self, number: u32) -> Row<'_> {
        let stored = &self.rows[number as usize];
        let text = |position: u32| self.texts.get_index(position as usize).map(Text::as_str);
        Row {
            traits: &self.traits[stored.traits as usize],
            position: stored.position,
            pointer: text(stored.pointer).unwrap_or_default(),
            time: stored.time,
            subject: self.subjects.get_index(stored.subject as usize),
            problem: text(stored.problem),
            content: &stored.content,
            signature_start: &stored.signature_start,
        }
    }

    /// The different traits that rows have, in the order in which they first came.
    pub fn all_traits(&self) -> impl ExactSizeIterator<Item = &Traits> {
        self.traits.iter()
    }

    /// The position in [`all_traits`](Self::all_traits) of a row's.
    #[inline]
    pub fn traits_number(&self, row: u32) -> usize {
        self.rows[row as usize].traits as usize
    }

    pub fn subject_count(&self) -> usize {
        self.subjects.len()
    }

    pub fn subject(&self, number: usize) -> Option<&Subject> {
        self.subjects.get_index(number)
    }

    pub fn number_of_subject(&self, subject: &Subject) -> Option<usize> {
        self.subjects.get_index_of(subject)
    }

    /// The number of a row's subject. Subjects are numbered in the order in which they first came.
    pub fn subject_number(&self, row: u32) -> Option<usize> {
        let number = self.rows[row as usize].subject;
        (number != NONE).then_some(number as usize)
    }
}
