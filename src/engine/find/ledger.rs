//! The library's ways in: one receipt, one document, or a ledger of any length.

use std::io::Read;
use std::vec;

use super::{Entry, Strays};
use crate::engine::formats::{Context, Recipe};
use crate::engine::read::{Pace, Reader, StreamError};
use crate::engine::report::{Detail, Report};

/// The entries of a stream, one after another: JSON Lines, any other run of JSON values, or text
/// with JSON in it.
///
/// ```
/// use counterfoil::{Context, Detail, Ledger};
///
/// let file = std::fs::File::open("fixtures/ledger/receipts.jsonl")?;
/// let context = Context::default();
/// let mut reports = Vec::new();
/// for entry in Ledger::new(file, &context) {
///     reports.push(entry?.verify(&context, Detail::Problems));
/// }
/// assert_eq!(reports.len(), 15);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Ledger<R> {
    reader: Reader<R>,
    recipes: Vec<Recipe>,
    ready: vec::IntoIter<Entry>,
}

impl<R: Read> Ledger<R> {
    /// It recognises the built-in formats, and the recipes of `context`.
    pub fn new(input: R, context: &Context) -> Self {
        Self::over(Reader::new(input, "", Pace::Live), &context.recipes)
    }

    fn over(reader: Reader<R>, recipes: &[Recipe]) -> Self {
        Self {
            reader,
            recipes: recipes.to_vec(),
            ready: Vec::new().into_iter(),
        }
    }
}

impl<R: Read> Iterator for Ledger<R> {
    type Item = Result<Entry, StreamError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(entry) = self.ready.next() {
                return Some(Ok(entry));
            }
            match self.reader.next()? {
                Ok(block) => {
                    self.ready = block.entries(Strays::AreEntries, &self.recipes).into_iter()
                }
                Err(error) => return Some(Err(error)),
            }
        }
    }
}

/// The entries of a JSON document: each value, each element of a top-level array, and each receipt
/// in a wrapper. There is always at least one, so that no list of reports is empty and reads as
/// "nothing failed". It knows no recipes; [`Context::entries`] does.
pub fn entries(document: &[u8]) -> impl Iterator<Item = Entry> + use<> {
    read_document(document, &[]).into_iter()
}

impl Context {
    /// The [`entries`] of a JSON document, with this context's recipes recognised too.
    pub fn entries(&self, document: &[u8]) -> impl Iterator<Item = Entry> + use<> {
        read_document(document, &self.recipes).into_iter()
    }
}

fn read_document(document: &[u8], recipes: &[Recipe]) -> Vec<Entry> {
    let reader = Reader::new(document, ".json", Pace::Stored);
    // JSON in memory has no way to stop being read.
    let entries: Vec<_> = Ledger::over(reader, recipes).flatten().collect();
    if entries.is_empty() {
        return vec![Entry::for_material(document)];
    }
    entries
}

/// Verifies every entry in one JSON document, with evidence for each check. There is always at
/// least one.
pub fn verify(document: &[u8], context: &Context) -> Vec<Report> {
    context
        .entries(document)
        .map(|entry| entry.verify(context, Detail::Evidence))
        .collect()
}

/// A document had this many entries, where it should have had one.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("it holds {0} entries, not one")]
pub struct CountError(pub usize);

/// Verifies a document that must hold exactly one entry, so that no other can go unseen.
pub fn verify_one(document: &[u8], context: &Context) -> Result<Report, CountError> {
    match &read_document(document, &context.recipes)[..] {
        [only] => Ok(only.verify(context, Detail::Evidence)),
        entries => Err(CountError(entries.len())),
    }
}
