//! The signed formats. Each is a folder with a [`Handler`], and only this file and `context.rs`
//! know them all. The other files here are parts that formats share.

mod continuity;
mod data_integrity;
mod dsse;
mod eza;
mod jws;
mod recipe;
mod sar;

mod context;
pub mod envelope;
mod fields;
mod receipt;
mod signature_only;
pub mod unknown;

pub use context::{Context, GivenKey};
pub use continuity::{BindingsError, Exhibit, Material, MissingBodies, Pieces, Provenance, Reach};
pub use eza::{Profile, ProfileError};
pub use jws::{Token, tokens_in};
pub use receipt::{Enclosure, Receipt, Source, Surroundings};
pub use recipe::{Draft, NoDraft, Recipe, RecipeError, Sample, learn};

use super::json::{Json, Object};
use super::records::{self, Actions, FindingKind, Findings, Table};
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
    let mut kinds = sar::difference_kinds().to_vec();
    kinds.extend(eza::MISTAKES.iter().map(|mistake| mistake.kind));
    kinds.push(&eza::LINE_ENDS_CHANGED);
    kinds.dedup();
    kinds
}

/// Looks for all that only several receipts together show.
pub fn compare(table: &Table, actions: &Actions, context: &Context) -> Findings {
    let mut findings = Findings::default();
    continuity::compare(table, actions, context, &mut findings);
    sar::compare(table, actions, &mut findings);
    recipe::compare(table, &mut findings);
    records::find_duplicates(table, &mut findings);
    findings
}

/// What a value is.
#[derive(Clone, Copy, Debug)]
pub enum Class {
    Receipt(&'static dyn Handler),
    /// An entry that holds a receipt, or the lack of one, with things that belong to it.
    Bundle(&'static dyn Handler),
    /// The bundle around it answers for it.
    PartOfBundle,
    /// It looks signed, in a way that is not known.
    Unsupported,
    /// It is no entry, but there may be some in it.
    Wrapper,
}

/// Where a value stands, which bears on what it counts as.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub recipes: &'a [Recipe],
    pub level: Level<'a>,
    pub medium: Medium,
    pub scope: Scope,
    /// The nearest bundle around it.
    pub bundle: Option<&'a Object>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Level<'a> {
    /// It is a whole value, a whole line, or an element of a top-level array.
    Whole,
    /// It is in the member with this name.
    Member(&'a str),
    /// It stands in the middle of some text.
    InText,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Medium {
    Json,
    /// A log or a string, which may well quote a record without its signature.
    Text,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    /// Whatever looks signed is an entry.
    AllThatLooksSigned,
    /// Only known formats are, since this is someone's data or is reported already.
    KnownFormats,
}

impl<'a> Setting<'a> {
    pub fn whole(recipes: &'a [Recipe], medium: Medium) -> Self {
        Self {
            recipes,
            level: Level::Whole,
            medium,
            scope: Scope::AllThatLooksSigned,
            bundle: None,
        }
    }

    pub fn known_formats(self) -> Self {
        Self {
            scope: Scope::KnownFormats,
            ..self
        }
    }

    /// The setting of a member, or of an element if it has no name.
    pub fn child(self, name: Option<&'a str>) -> Self {
        match (name, self.level) {
            (Some(name), _) if continuity::holds_data(name) => Self {
                level: Level::Member(name),
                ..self.known_formats()
            },
            (Some(name), _) => Self {
                level: Level::Member(name),
                ..self
            },
            (None, Level::Whole) => Self {
                level: Level::InText,
                ..self
            },
            (None, _) => self,
        }
    }
}

pub fn classify(value: &Json, setting: Setting) -> Class {
    match value {
        Json::Object(object) => classify_object(value, object, setting),
        Json::String(text) if is_token(text, setting.level) => Class::Receipt(&jws::Jws),
        _ => Class::Wrapper,
    }
}

/// A log is full of bearer tokens, which are secrets and not receipts. So a token of another
/// algorithm counts only where it stands alone or is called a signature.
fn is_token(text: &str, level: Level) -> bool {
    match (Token::of(text), level) {
        (Some(Token::Ed25519), _) | (Some(Token::OtherAlgorithm), Level::Whole) => true,
        (Some(Token::OtherAlgorithm), Level::Member(name)) => unknown::names_a_signature(name),
        _ => false,
    }
}

fn classify_object(value: &Json, object: &Object, setting: Setting) -> Class {
    let recipes = setting.recipes;
    if eza::Eza.recognises(object, recipes) {
        return Class::Receipt(&eza::Eza);
    }
    if let Some(class) = setting
        .bundle
        .and_then(|bundle| continuity::class_in_fixture(bundle, object))
    {
        return class;
    }
    let other = || {
        OTHERS
            .into_iter()
            .find(|handler| handler.recognises(object, recipes))
    };
    let looks_signed = || sar::is_any_version(object) || unknown::looks_signed(object, recipes);
    if continuity::could_be_fixture(value, setting) && other().is_none() && !looks_signed() {
        return Class::Bundle(&continuity::Fixtures);
    }
    if let Some(handler) = continuity::record_handler(object, setting.medium).or_else(other) {
        return Class::Receipt(handler);
    }
    let is_looked_for = setting.scope == Scope::AllThatLooksSigned
        && (setting.bundle.is_none() || continuity::names_a_schema(object));
    if is_looked_for && looks_signed() {
        Class::Unsupported
    } else {
        Class::Wrapper
    }
}

/// Whether this is a receipt of a known format, wherever it stands.
fn is_known_receipt(value: &Json, recipes: &[Recipe]) -> bool {
    match value {
        Json::Object(object) => {
            eza::Eza.recognises(object, recipes)
                || continuity::record_handler(object, Medium::Json).is_some()
                || OTHERS
                    .iter()
                    .any(|handler| handler.recognises(object, recipes))
        }
        Json::String(text) => is_token(text, Level::Whole),
        _ => false,
    }
}

/// Whether a format with rules of its own would take this object, or signs ones like it.
fn has_rules_of_its_own(object: &Object) -> bool {
    eza::Eza.recognises(object, &[])
        || eza::is_payload(object)
        || continuity::record_handler(object, Medium::Json).is_some()
        || sar::is_any_version(object)
}

/// The members that a wrapper tends to repeat, and that a reader might believe in place of the
/// receipt's.
fn echoed_members() -> impl Iterator<Item = &'static str> {
    continuity::ECHOED.into_iter().chain(sar::ECHOED)
}

/// The names that show a stretch of text to be part of a receipt.
fn telling_names() -> [&'static str; 4] {
    [
        "signature",
        "sig",
        eza::TELLING_NAME,
        continuity::TELLING_NAME,
    ]
}
