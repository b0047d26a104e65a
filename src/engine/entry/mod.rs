//! The things in a document that each get a report.

mod discover;
mod edit;

use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};

pub use edit::EditError;

use super::context::Context;
use super::fixture::{self, Fixture};
use super::formats::envelope::{self, Limits};
use super::formats::{Handler, Receipt};
use super::json::{Json, Object};
use super::replay::{self, Material};
use super::report::{Detail, Report, Sheet};
use super::source::{ReadError, Source};
use super::subject::Subject;

/// A receipt, a fixture, or something that stands where one was expected.
#[derive(Clone, Debug)]
pub struct Entry(State);

#[derive(Clone, Debug)]
enum State {
    Unreadable {
        bytes: Arc<[u8]>,
        assumed: &'static Encoding,
        is_line: bool,
        error: ReadError,
    },
    Read(Found),
}

#[derive(Clone, Debug)]
struct Found {
    subject: Subject,
    kind: Kind,
    /// The material of the fixture or wrapper that this entry is the first of.
    brings: Vec<Arc<Material>>,
}

#[derive(Clone, Debug)]
enum Kind {
    Receipt(&'static Handler, Object),
    Fixture(Arc<Fixture>),
    /// It is signed in some way that counterfoil does not know.
    Unsupported,
    NoReceipt,
    /// It is not searched, since the pointers into it would take too much memory.
    Sprawling,
}

/// The entries of one JSON document: each element of a top-level array, and each receipt in a wrapper.
/// Bytes that cannot be read are one entry, which is rejected.
pub fn entries(document: &[u8]) -> impl Iterator<Item = Entry> + use<> {
    read(document, UTF_8, false)
}

/// The entries of one line of a ledger, whose first line set the `encoding`.
pub fn entries_in_line(
    line: &[u8],
    encoding: &'static Encoding,
) -> impl Iterator<Item = Entry> + use<> {
    read(line, encoding, true)
}

fn read(
    bytes: &[u8],
    assumed: &'static Encoding,
    is_line: bool,
) -> impl Iterator<Item = Entry> + use<> {
    let (source, unreadable) = match Source::read(bytes, assumed) {
        Ok(source) => (Some(Arc::new(source)), None),
        Err(error) => (
            None,
            Some(Entry(State::Unreadable {
                bytes: bytes.into(),
                assumed,
                is_line,
                error,
            })),
        ),
    };
    let count = source
        .as_ref()
        .map_or(0, |source| source.root.as_array().map_or(1, <[Json]>::len));
    let items = (0..count).filter_map(move |index| {
        let source = source.as_ref()?;
        Some(match source.root.as_array() {
            Some(elements) => {
                discover::entries(source, &elements[index], format!("/{index}"), is_line)
            }
            None => discover::entries(source, &source.root, String::new(), is_line),
        })
    });
    unreadable
        .into_iter()
        .chain(items.flatten().map(|found| Entry(State::Read(found))))
}

impl Entry {
    /// Runs every check of the entry's format.
    pub fn verify(&self, context: &Context, detail: Detail) -> Report {
        let Found { subject, kind, .. } = match &self.0 {
            State::Read(found) => found,
            State::Unreadable {
                bytes,
                assumed,
                is_line,
                error,
            } => {
                let mut sheet = Sheet::new(&envelope::UNKNOWN, detail);
                envelope::unreadable(&mut sheet, bytes, assumed, *is_line, error);
                return sheet.finish(String::new(), None);
            }
        };
        let format = match kind {
            Kind::Receipt(handler, _) => &handler.format,
            Kind::Fixture(_) => &fixture::FORMAT,
            Kind::Unsupported | Kind::NoReceipt | Kind::Sprawling => &envelope::UNKNOWN,
        };
        let mut sheet = Sheet::new(format, detail);
        let replay = match kind {
            Kind::Receipt(handler, object) => {
                (handler.check)(&mut sheet, &Receipt { object, subject }, context);
                replay::verdict(sheet.checks(), None, None)
            }
            Kind::Fixture(contents) => fixture::check(&mut sheet, contents, subject, context),
            Kind::Unsupported => unknown(
                &mut sheet,
                subject,
                "It has a signature, but its format or version is not one that counterfoil knows.",
            ),
            Kind::NoReceipt => unknown(
                &mut sheet,
                subject,
                "It is JSON, but there is no receipt in it.",
            ),
            Kind::Sprawling => {
                envelope::sprawling(&mut sheet, subject);
                None
            }
        };
        sheet.finish(subject.absolute_pointer(), replay)
    }

    /// Whether this is well-formed JSON with no receipt in it, as a ledger of material is.
    pub fn holds_no_receipt(&self) -> bool {
        matches!(&self.0, State::Read(Found { kind: Kind::NoReceipt, subject, .. }) if subject.repeated.is_none())
    }

    /// The value, if it [holds no receipt](Self::holds_no_receipt).
    pub fn as_material(&self) -> Option<&Json> {
        match &self.0 {
            State::Read(found) if self.holds_no_receipt() => Some(&found.subject.item),
            _ => None,
        }
    }

    /// The material around this entry that no earlier entry of its document had around it.
    pub(crate) fn brings(&self) -> &[Arc<Material>] {
        match &self.0 {
            State::Read(found) => &found.brings,
            State::Unreadable { .. } => &[],
        }
    }
}

fn unknown<T>(sheet: &mut Sheet, subject: &Subject, message: &str) -> Option<T> {
    if envelope::open(sheet, subject, Limits::General) {
        envelope::unknown(sheet, message, &subject.pointer);
    }
    None
}
