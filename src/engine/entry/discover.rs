//! Tells receipts, fixtures and wrappers apart, and finds the entries in one value.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Found, Kind};
use crate::engine::fixture::{Fixture, is_expected_core};
use crate::engine::formats::{self, Handler, eza};
use crate::engine::json::{Json, Object, Path};
use crate::engine::replay::{FIXTURE_RECEIPT, Material, is_caller_spec};
use crate::engine::source::{MAX_DOCUMENT_BYTES, Source};
use crate::engine::subject::{Enclosing, Subject};

/// Entries and evidence keep their pointers, so very long names over very many members would cost the square of a
/// document's size. No real document comes near this.
const MAX_AVERAGE_POINTER_BYTES: usize = 1024;

#[derive(Clone, Copy)]
enum Shape {
    Receipt(&'static Handler),
    Fixture,
    Unsupported,
    Wrapper,
}

fn has_signature(object: &Object) -> bool {
    object.has("signature") || object.has("sig")
}

fn is_eza(handler: &Handler) -> bool {
    std::ptr::eq(handler, &eza::HANDLER)
}

fn shape(object: &Object) -> Shape {
    let has_slot = || {
        matches!(
            object.get(FIXTURE_RECEIPT),
            Some(Json::Object(_) | Json::Null)
        )
    };
    match formats::recognise(object) {
        Some(handler) if is_eza(handler) || has_signature(object) => Shape::Receipt(handler),
        None if has_signature(object) => Shape::Unsupported,
        _ if object.has("committed_action_material") || has_slot() => Shape::Fixture,
        handler => handler.map_or(Shape::Wrapper, Shape::Receipt),
    }
}

/// Inside a fixture, an expected core and a stray `signature` member belong to the fixture.
fn shape_in_fixture(object: &Object) -> Shape {
    match shape(object) {
        Shape::Receipt(handler) if !is_eza(handler) && is_expected_core(object) => Shape::Wrapper,
        Shape::Unsupported if !object.has("schema_id") => Shape::Wrapper,
        shape => shape,
    }
}

/// Whether an object in `value` passes `test`, outside of any receipt in it.
fn holds(value: &Json, test: fn(&Object) -> bool) -> bool {
    let is_receipt = |child: &Json| {
        child.as_object().is_some_and(|object| {
            matches!(
                shape_in_fixture(object),
                Shape::Receipt(_) | Shape::Unsupported
            )
        })
    };
    value.as_object().is_some_and(test)
        || value
            .children()
            .any(|(_, child)| !is_receipt(child) && holds(child, test))
}

/// A whole entry is a fixture also when it holds a caller-submitted spec and no other fixture.
fn shape_of_item(item: &Json, object: &Object) -> Shape {
    match shape(object) {
        Shape::Receipt(handler) if is_eza(handler) => Shape::Receipt(handler),
        _ if !has_signature(object)
            && holds(item, is_caller_spec)
            && !holds(item, |inner| matches!(shape(inner), Shape::Fixture)) =>
        {
            Shape::Fixture
        }
        shape => shape,
    }
}

/// The entries in a document, or in one element of a top-level array. There is at least one.
pub fn entries(
    source: &Arc<Source>,
    item: &Json,
    item_pointer: String,
    is_line: bool,
) -> Vec<Found> {
    let (source, pointer) = (source.clone(), String::new());
    let base = Subject {
        source,
        item: item.clone(),
        item_pointer,
        pointer,
        is_line,
        repeated: None,
        enclosing: None,
        material: Vec::new(),
    };
    let mut found = match item
        .as_object()
        .map(|object| (object, shape_of_item(item, object)))
    {
        Some((object, Shape::Receipt(handler))) => {
            vec![Found {
                subject: base,
                kind: Kind::Receipt(handler, object.clone()),
                brings: Vec::new(),
            }]
        }
        shaped => Search {
            base,
            found: Vec::new(),
            unclaimed: Vec::new(),
        }
        .run(item, shaped),
    };
    if item.repeated_member().is_some() {
        mark_ambiguous(item, &mut found);
    }
    found
}

/// A repeated name rejects the receipt that it is in. Anywhere else it rejects every entry, since it could hide one.
fn mark_ambiguous(item: &Json, found: &mut [Found]) {
    let receipts = found
        .iter()
        .filter(|entry| matches!(entry.kind, Kind::Receipt(..)));
    let receipts: HashSet<_> = receipts
        .map(|entry| entry.subject.pointer.clone())
        .collect();
    let is_receipt = |path: &Path, object: &Object| {
        formats::recognise(object).is_some() && receipts.contains(&path.to_string())
    };
    let outside: Option<Arc<str>> = item.repeated_member_outside(is_receipt).map(Into::into);
    for Found { subject, .. } in found {
        let inside = || {
            Some(
                [
                    subject.pointer.clone(),
                    item.at(&subject.pointer)?.repeated_member()?,
                ]
                .concat()
                .into(),
            )
        };
        subject.repeated = outside.clone().or_else(inside);
    }
}

/// A fixture's report covers its receipt and any identical copy, unless another format's checks must judge that.
fn covers(fixture: &Fixture, object: &Object) -> bool {
    fixture.receipt.as_ref() == Some(object)
        && (fixture.evaluation().is_some() || matches!(shape(object), Shape::Unsupported))
}

/// How many members and objects `value` holds, and the bytes in their pointers. Its own pointer has `own`.
fn pointers(value: &Json, own: usize) -> (usize, usize) {
    value
        .children()
        .fold((0, 0), |(count, bytes), (name, child)| {
            let (pointer, counts) = (
                own + 1 + name.map_or(1, str::len),
                name.is_some() || child.as_object().is_some(),
            );
            let (inner_count, inner_bytes) = pointers(child, pointer);
            (
                count + inner_count + usize::from(counts),
                bytes
                    .saturating_add(inner_bytes)
                    .saturating_add(pointer * usize::from(counts)),
            )
        })
}

fn sprawls(item: &Json) -> bool {
    let (count, bytes) = pointers(item, 0);
    bytes > MAX_DOCUMENT_BYTES && bytes / count > MAX_AVERAGE_POINTER_BYTES
}

struct Search {
    /// What the next entry's subject starts from. Its material is that of the containers that the search is in.
    base: Subject,
    found: Vec<Found>,
    unclaimed: Vec<Arc<Material>>,
}

impl Search {
    fn run(mut self, item: &Json, shaped: Option<(&Object, Shape)>) -> Vec<Found> {
        let root = Path::Root("");
        let is_entry = |inner: &Object| !matches!(shape(inner), Shape::Wrapper);
        match shaped {
            Some((_, Shape::Unsupported)) => self.push(Kind::Unsupported, &root),
            // Most values with no receipt are material, which must not pay for being indexed here too.
            None | Some((_, Shape::Wrapper))
                if !item.any(&|value| value.as_object().is_some_and(is_entry)) => {}
            _ if sprawls(item) => self.push(Kind::Sprawling, &root),
            Some((object, Shape::Fixture)) => self.object(object, Shape::Fixture, &root, None),
            _ => {
                self.enter(Arc::new(Material::within(item, &is_entry)));
                self.value(item, &root, None);
            }
        }
        if self.found.is_empty() {
            self.push(Kind::NoReceipt, &root);
        }
        self.found
    }

    fn enter(&mut self, material: Arc<Material>) {
        self.base.material.insert(0, material.clone());
        self.unclaimed.push(material);
    }

    fn push(&mut self, kind: Kind, path: &Path) {
        let subject = Subject {
            pointer: path.to_string(),
            ..self.base.clone()
        };
        self.found.push(Found {
            subject,
            kind,
            brings: std::mem::take(&mut self.unclaimed),
        });
    }

    fn value(&mut self, value: &Json, path: &Path, fixture: Option<&Fixture>) {
        match (value, fixture) {
            (Json::Object(object), None) => self.object(object, shape(object), path, None),
            (Json::Object(object), Some(fixture)) if covers(fixture, object) => {}
            (Json::Object(object), Some(_)) => {
                self.object(object, shape_in_fixture(object), path, fixture)
            }
            _ => value
                .children()
                .enumerate()
                .for_each(|(index, (_, element))| {
                    self.value(element, &Path::Element(path, index), fixture)
                }),
        }
    }

    fn object(&mut self, object: &Object, shape: Shape, path: &Path, fixture: Option<&Fixture>) {
        let first = self.found.len();
        match shape {
            Shape::Receipt(handler) => self.push(Kind::Receipt(handler, object.clone()), path),
            Shape::Unsupported => self.push(Kind::Unsupported, path),
            Shape::Wrapper => self.members(object, path, fixture, first),
            Shape::Fixture => {
                // One fixture's pieces are not offered to another inside it.
                let outer = fixture.map(|_| self.base.material.remove(0));
                let is_entry = |inner: &Object| !matches!(shape_in_fixture(inner), Shape::Wrapper);
                let fixture = Arc::new(Fixture::read(object, &path.to_string(), is_entry));
                self.enter(fixture.material.clone());
                self.push(Kind::Fixture(fixture.clone()), path);
                self.members(object, path, Some(&fixture), first);
                self.base.material.splice(..1, outer);
            }
        }
    }

    /// Searches an object, and makes it the enclosure of the entries from `first` on that have none yet.
    fn members(&mut self, object: &Object, path: &Path, fixture: Option<&Fixture>, first: usize) {
        for (name, value) in object.members() {
            self.value(value, &Path::Member(path, name), fixture);
        }
        let inside = &mut self.found[first..];
        if inside.iter().any(|entry| entry.subject.enclosing.is_none()) {
            let receipts = inside.iter().filter(
                |entry| !matches!(&entry.kind, Kind::Fixture(fixture) if fixture.receipt.is_none()),
            );
            let enclosing = Arc::new(Enclosing {
                object: object.clone(),
                pointer: path.to_string(),
                receipts: receipts.count(),
            });
            for entry in inside {
                entry
                    .subject
                    .enclosing
                    .get_or_insert_with(|| enclosing.clone());
            }
        }
    }
}
