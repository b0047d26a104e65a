//! Decides what a value is: a receipt, a bundle, something else that looks signed, or a wrapper.

use super::{Handler, OTHERS, Recipe, Token, continuity, eza, jws, sar, unknown};
use crate::engine::json::{Json, Object};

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
    pub scope: SearchScope,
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
pub enum SearchScope {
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
            scope: SearchScope::AllThatLooksSigned,
            bundle: None,
        }
    }

    pub fn known_formats(self) -> Self {
        Self {
            scope: SearchScope::KnownFormats,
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
    let is_looked_for = setting.scope == SearchScope::AllThatLooksSigned
        && (setting.bundle.is_none() || continuity::names_a_schema(object));
    if is_looked_for && looks_signed() {
        Class::Unsupported
    } else {
        Class::Wrapper
    }
}

/// Whether this is a receipt of a known format, wherever it stands.
pub(super) fn is_known_receipt(value: &Json, recipes: &[Recipe]) -> bool {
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
pub(super) fn has_rules_of_its_own(object: &Object) -> bool {
    eza::Eza.recognises(object, &[])
        || eza::is_payload(object)
        || continuity::record_handler(object, Medium::Json).is_some()
        || sar::is_any_version(object)
}
