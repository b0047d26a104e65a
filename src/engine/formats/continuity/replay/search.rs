//! Walks a value for the pieces that are known by a name, and decides which action each is for.

use super::piece::{ActionKey, PieceKind};
use crate::engine::formats::continuity::fixture::{COMMITTED_MATERIAL, is_caller_spec, receipt_in};
use crate::engine::formats::{Class, MAX_STRING_DEPTH, Medium, Recipe, Setting, classify};
use crate::engine::json::{Json, Object};
use crate::engine::read::values_in_string;

/// A value that is a piece by its name. Nothing has been hashed yet.
pub(super) struct Sighting {
    pub kind: PieceKind,
    pub value: Json,
    /// The action that it is offered for.
    pub action: Option<ActionKey>,
    pub is_in_fixture: bool,
    /// Whether an object around it has decided which action it is for.
    is_placed: bool,
}

pub(super) fn in_document(document: &Json, recipes: &[Recipe]) -> Vec<Sighting> {
    let mut search = PieceSearch {
        found: Vec::new(),
        enters_fixtures: true,
    };
    search.value(
        document,
        Nesting::new(Setting::whole(recipes, Medium::Json)),
    );
    search.found
}

/// It leaves out the pieces of another fixture inside this one.
pub(super) fn in_fixture(value: &Json, fixture: &Object, recipes: &[Recipe]) -> Vec<Sighting> {
    let setting = Setting {
        bundle: Some(fixture),
        ..Setting::whole(recipes, Medium::Json)
    };
    let mut search = PieceSearch {
        found: Vec::new(),

        enters_fixtures: false,
    };
    search.object(value, fixture, Nesting::new(setting));
    search.found
}

/// The members that hold what a caller sent. It is data, even if it has a `signature`.
pub fn holds_data(name: &str) -> bool {
    kind_of_member(name).is_some()
}

fn kind_of_member(name: &str) -> Option<PieceKind> {
    match name {
        "request_body" => Some(PieceKind::Body),
        "submitted_output" => Some(PieceKind::Output),
        _ => None,
    }
}

fn kind_of_object(object: &Object) -> Option<PieceKind> {
    let kind = match object.text("schema_id")? {
        "ds.action_commitment.v0.1" => PieceKind::Commitment,
        "ds.action_request.v0.1" => PieceKind::Request,
        _ => return None,
    };
    object.has(kind.link_member()?).then_some(kind)
}

/// The actions that the receipts in a value name.
#[derive(Clone, Copy, PartialEq)]
enum Named {
    Nothing,
    One(ActionKey),
    Several,
}

impl Named {
    fn by(receipt: Option<&Object>) -> Self {
        let action = receipt.and_then(|receipt| receipt.text("action_ref"));
        action.map_or(Self::Nothing, |action| Self::One(ActionKey::of(action)))
    }

    fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Nothing, named) | (named, Self::Nothing) => named,
            _ if self == other => self,
            _ => Self::Several,
        }
    }
}

#[derive(Clone, Copy)]
struct Nesting<'a> {
    setting: Setting<'a>,
    is_committed_material: bool,
    string_depth: u8,
}

impl<'a> Nesting<'a> {
    fn new(setting: Setting<'a>) -> Self {
        Self {
            setting,
            is_committed_material: false,
            string_depth: 0,
        }
    }

    fn child(self, name: Option<&'a str>) -> Self {
        let is_committed_material = self.is_committed_material || name == Some(COMMITTED_MATERIAL);
        Self {
            setting: self.setting.known_formats().child(name),
            is_committed_material,
            ..self
        }
    }
}

struct PieceSearch {
    found: Vec<Sighting>,
    enters_fixtures: bool,
}

impl PieceSearch {
    fn value(&mut self, value: &Json, around: Nesting) -> Named {
        match value {
            Json::Object(object) => self.classified(value, object, around),
            Json::Array(elements) => self.each(elements, around.child(None)),
            Json::String(text) if around.string_depth < MAX_STRING_DEPTH => {
                let setting = Setting {
                    medium: Medium::Text,
                    ..around.setting
                };
                let inside = Nesting {
                    setting,
                    string_depth: around.string_depth + 1,
                    ..around
                };
                self.each(&values_in_string(text), inside)
            }
            _ => Named::Nothing,
        }
    }

    fn each(&mut self, values: &[Json], around: Nesting) -> Named {
        let mut named = Named::Nothing;
        for value in values {
            named = named.and(self.value(value, around));
        }
        named
    }

    fn classified(&mut self, value: &Json, object: &Object, around: Nesting) -> Named {
        match classify(value, around.setting.known_formats()) {
            Class::PartOfBundle => Named::by(Some(object)),
            Class::Receipt(handler) => {
                for pointer in handler.unsigned_parts(value, around.setting.recipes) {
                    if let Some(part) = value.at(&pointer) {
                        self.value(part, around.child(Some("")));
                    }
                }
                Named::by(Some(object))
            }
            Class::Bundle(_) => {
                if self.enters_fixtures {
                    self.fixture(value, object, around);
                }
                Named::by(receipt_in(object))
            }
            Class::Unsupported | Class::Wrapper => self.object(value, object, around),
        }
    }

    fn fixture(&mut self, value: &Json, fixture: &Object, around: Nesting) {
        let first = self.found.len();
        let setting = Setting {
            bundle: Some(fixture),
            ..around.setting
        };
        self.object(value, fixture, Nesting { setting, ..around });
        for found in &mut self.found[first..] {
            found.is_in_fixture = true;
            found.is_placed = true;
        }
    }

    fn object(&mut self, value: &Json, object: &Object, around: Nesting) -> Named {
        if !around.is_committed_material && is_caller_spec(object, around.setting.recipes) {
            return Named::Nothing;
        }
        let first = self.found.len();
        let mut named = Named::Nothing;
        // Nothing inside a piece is another piece: an output cannot bring its own body.
        if let Some(kind) = kind_of_object(object) {
            self.push(kind, value);
        } else {
            for (name, child) in object.members() {
                match kind_of_member(name) {
                    Some(_) if child.is_null() => {}
                    Some(kind) => self.push(kind, child),
                    None => named = named.and(self.value(child, around.child(Some(name)))),
                }
            }
        }
        self.place(first, object, named);
        named
    }

    fn push(&mut self, kind: PieceKind, value: &Json) {
        self.found.push(Sighting {
            kind,
            value: value.clone(),
            action: None,
            is_in_fixture: false,
            is_placed: false,
        });
    }

    /// A piece is for the action of the nearest object around it that has an `action_ref`. No
    /// digest leads to an output, so it is also for the one action that the receipts beside it
    /// name.
    fn place(&mut self, first: usize, object: &Object, receipts: Named) {
        if first == self.found.len() {
            return;
        }
        let own = object.text("action_ref").map(ActionKey::of);
        for found in self.found[first..]
            .iter_mut()
            .filter(|found| !found.is_placed)
        {
            found.action = own;
            found.is_placed = own.is_some();
            if own.is_none() && found.kind == PieceKind::Output {
                found.is_placed = receipts != Named::Nothing;
                if let Named::One(action) = receipts {
                    found.action = Some(action);
                }
            }
        }
    }
}
