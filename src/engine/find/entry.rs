//! One thing that gets a report.

use std::sync::Arc;

use crate::engine::formats::{Context, Handler, Likeness, Receipt, Source, unknown};
use crate::engine::json::{self, Json};
use crate::engine::read::{ReadError, decode_text};
use crate::engine::records::{Position, Record};
use crate::engine::report::{Checklist, Detail, Report};

/// A receipt, a fixture, or something that stands where one was expected.
#[derive(Clone, Debug)]
pub struct Entry {
    pub(super) kind: EntryKind,
    /// The pointer to it from the start of its line, or to the string that it lies in.
    pub(super) pointer: String,
    pub(super) line: Option<u32>,
}

#[derive(Clone, Debug)]
pub(super) enum EntryKind {
    Known(&'static dyn Handler, Receipt),
    /// It looks signed, in a way that is not known.
    Unsupported(Receipt),
    /// It is JSON, with no receipt in it.
    NoReceipt(Receipt),
    /// It has so many entries under such long names that their pointers would fill the memory.
    Sprawling(Receipt),
    /// It is text that looks like part of a receipt.
    Lookalike(Arc<str>, Likeness),
    /// It should have been JSON.
    Unreadable(Arc<[u8]>, Box<ReadError>),
}

impl EntryKind {
    pub(super) fn receipt(&self) -> Option<&Receipt> {
        match self {
            Self::Known(_, receipt)
            | Self::Unsupported(receipt)
            | Self::NoReceipt(receipt)
            | Self::Sprawling(receipt) => Some(receipt),
            Self::Lookalike(..) | Self::Unreadable(..) => None,
        }
    }

    /// What a wrapper around the entry could be speaking of.
    pub(super) fn signed_object(&self) -> Option<&Json> {
        match self {
            Self::Known(handler, receipt) => handler.signed_object(&receipt.value),
            _ => self.receipt().map(|receipt| &receipt.value),
        }
    }

    pub(super) fn receipt_mut(&mut self) -> Option<&mut Receipt> {
        match self {
            Self::Known(_, receipt)
            | Self::Unsupported(receipt)
            | Self::NoReceipt(receipt)
            | Self::Sprawling(receipt) => Some(receipt),
            Self::Lookalike(..) | Self::Unreadable(..) => None,
        }
    }
}

impl Entry {
    /// The entry that stands for a document with nothing but material in it.
    pub(super) fn for_material(document: &[u8]) -> Self {
        let text = decode_text(document).unwrap_or_default();
        let source = Source::new(
            &text,
            json::parse(&text).unwrap_or(Json::Null),
            None,
            "UTF-8",
        );
        Self {
            kind: EntryKind::NoReceipt(Receipt::whole(source)),
            pointer: String::new(),
            line: None,
        }
    }

    /// Runs every check of the entry's format.
    pub fn verify(&self, context: &Context, detail: Detail) -> Report {
        let format = match &self.kind {
            EntryKind::Known(handler, _) => handler.format(),
            _ => &unknown::FORMAT,
        };
        let mut checklist = Checklist::new(format, detail);
        match &self.kind {
            EntryKind::Known(handler, receipt) => handler.check(&mut checklist, receipt, context),
            EntryKind::Unsupported(receipt) => {
                unknown::check_unsupported(&mut checklist, receipt, context)
            }
            EntryKind::NoReceipt(receipt) => unknown::check_no_receipt(&mut checklist, receipt),
            EntryKind::Sprawling(receipt) => unknown::check_sprawling(&mut checklist, receipt),
            EntryKind::Lookalike(text, likeness) => {
                unknown::check_lookalike(&mut checklist, text, *likeness)
            }
            EntryKind::Unreadable(bytes, error) => {
                unknown::check_unreadable(&mut checklist, bytes, error)
            }
        }
        checklist.finish(self.pointer.clone())
    }

    /// Its line, counted from 1. An entry in a file with only one value has none.
    pub fn line(&self) -> Option<u32> {
        self.line
    }

    /// Why it is not JSON, if it should have been.
    pub fn read_error(&self) -> Option<&ReadError> {
        match &self.kind {
            EntryKind::Unreadable(_, error) => Some(error),
            _ => None,
        }
    }

    /// The whole value that it lies in, if it looks signed in a way that is not known.
    pub fn unsupported_sample(&self) -> Option<&Json> {
        match &self.kind {
            EntryKind::Unsupported(receipt) | EntryKind::NoReceipt(receipt) => {
                Some(&receipt.source.root)
            }
            _ => None,
        }
    }

    /// What an [`Audit`](crate::Audit) keeps of this entry's report.
    pub fn record(&self, report: &Report, position: Position) -> Record {
        let text = || match &self.kind {
            EntryKind::Lookalike(text, _) => text.as_bytes().to_vec(),
            EntryKind::Unreadable(bytes, _) => bytes.to_vec(),
            kind => kind
                .receipt()
                .map_or(Vec::new(), |receipt| receipt.value.canonical()),
        };
        Record::new(
            report,
            text,
            Position {
                line: self.line,
                ..position
            },
        )
    }

    /// Whether a name or a value in it, or in its decoded payload, passes the test.
    pub(in crate::engine) fn has_text(&self, test: &dyn Fn(&str) -> bool) -> bool {
        let in_bytes = |bytes: &[u8]| bytes.utf8_chunks().any(|chunk| test(chunk.valid()));
        match &self.kind {
            EntryKind::Lookalike(text, _) => test(text),
            EntryKind::Unreadable(bytes, _) => in_bytes(bytes),
            EntryKind::Known(handler, receipt) => match handler.decoded_payload(&receipt.value) {
                Some(payload) => {
                    let tree = str::from_utf8(&payload)
                        .ok()
                        .and_then(|text| json::parse(text).ok());
                    tree.map_or_else(|| in_bytes(&payload), |tree| tree.has_text(test))
                        || receipt.value.has_text(test)
                }
                None => receipt.value.has_text(test),
            },
            EntryKind::Unsupported(receipt)
            | EntryKind::NoReceipt(receipt)
            | EntryKind::Sprawling(receipt) => receipt.value.has_text(test),
        }
    }
}
