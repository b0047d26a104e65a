//! The signed formats. Each is a folder with a [`Handler`], and only this file, `classify.rs` and
//! `context.rs` know them all. The other files here are parts that formats share.

mod continuity;
mod data_integrity;
mod dsse;
mod eza;
mod jws;
mod recipe;
mod sar;

mod classify;
mod context;
pub mod envelope;
mod fields;
mod likeness;
mod receipt;
mod signature_only;
pub mod unknown;

pub use classify::{Class, Level, Medium, SearchScope, Setting, classify};
use classify::{has_rules_of_its_own, is_known_receipt};
pub use context::{Context, GivenKey};
pub use continuity::{BindingsError, Exhibit, Material, MissingBodies, Pieces, Provenance, Reach};
pub use eza::{Profile, ProfileError};
pub use jws::{Token, tokens_in};
pub use likeness::Likeness;
pub use receipt::{Enclosure, Receipt, Source, Surroundings};
pub use recipe::{Draft, NoDraft, Recipe, RecipeError, Sample, learn};

use super::json::{Json, Object};
use super::records::{self, Actions, FindingKind, Findings, RecordTable};
use super::report::{Checklist, DifferenceKind, Format};

/// How many strings deep a receipt is looked for.
pub const MAX_STRING_DEPTH: u8 = 3;

/// What the engine asks of a format.
pub trait Handler: Sync + std::fmt::Debug {
    fn format(&self) -> &'static Format;

    fn recognises(&self, object: &Object, recipes: &[Recipe]) -> bool;

    /// Decides every rule of the format.
    fn check(&self, checklist: &mut Checklist, receipt: &Receipt, context: &Context);

    /// The pointers to what the signature does not cover. Further receipts could lie there.
    fn unsigned_parts(&self, receipt: &Json, recipes: &[Recipe]) -> Vec<String>;

    /// The signed object in an entry's value. A bundle may have none.
    fn signed_object<'a>(&self, entry: &'a Json) -> Option<&'a Json> {
        Some(entry)
    }

    /// The payload, if the receipt holds it in an encoding that a search would not see through.
    fn decoded_payload(&self, _receipt: &Json) -> Option<Vec<u8>> {
        None
    }
}

/// The first of these that recognises an object gets it, unless EZA or Continuity has.
static OTHERS: [&dyn Handler; 7] = [
    &sar::V0_1,
    &sar::V0_2,
    &sar::CANDIDATE,
    &dsse::Dsse,
    &jws::Jws,
    &data_integrity::DataIntegrity,
    &recipe::ByRecipe,
];

/// Every kind of entry that can be verified, with its rules.
pub fn formats() -> impl Iterator<Item = &'static Format> {
    let eza: &dyn Handler = &eza::Eza;
    let handlers = [eza].into_iter().chain(continuity::HANDLERS).chain(OTHERS);
    handlers.map(|handler| handler.format())
}

/// Every kind of finding, the gravest first.
pub fn finding_kinds() -> Vec<&'static FindingKind> {
    let own = [
        &continuity::FINDINGS[..],
        &sar::FINDINGS,
        &recipe::FINDINGS,
        &[&records::DUPLICATE],
    ];
    let mut kinds = own.concat();
    kinds.sort_by_key(|kind| std::cmp::Reverse(kind.at_best));
    kinds
}

/// The kinds of difference that only one format's diagnosis can find.
pub fn own_difference_kinds() -> Vec<&'static DifferenceKind> {
    let mistakes = jws::MISTAKES.iter().chain(&eza::MISTAKES);
    let mut kinds: Vec<_> = mistakes.map(|mistake| mistake.kind).collect();
    kinds.push(&eza::LINE_ENDS_CHANGED);
    kinds.dedup();
    kinds
}

/// Looks for all that only several receipts together show.
pub fn compare(table: &RecordTable, actions: &Actions, context: &Context) -> Findings {
    let mut findings = Findings::default();
    continuity::compare(table, actions, context, &mut findings);
    sar::compare(table, actions, &mut findings);
    recipe::compare(table, &mut findings);
    records::find_duplicates(table, &mut findings);
    findings
}

/// The members that a wrapper tends to repeat, and that a reader might believe in place of the
/// receipt's.
fn echoed_members() -> impl Iterator<Item = &'static str> {
    continuity::ECHOED.into_iter().chain(sar::ECHOED)
}

/// The names that show a stretch of text to be part of a receipt, or of an output that could
/// contradict one.
fn telling_names() -> [&'static str; 6] {
    [
        "signature",
        "sig",
        eza::TELLING_NAME,
        continuity::TELLING_NAME,
        continuity::OUTPUT_NAME,
        data_integrity::TELLING_NAME,
    ]
}
