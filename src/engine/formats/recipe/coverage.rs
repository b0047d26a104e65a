//! Which members of a receipt are signed. Every pointer starts at the receipt's root.

use crate::engine::json::{Json, Object, Path, lies_within};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Coverage {
    /// The object that is signed.
    pub signed: String,
    /// Its direct members that are signed, if not all are.
    pub only: Option<Vec<String>>,
    pub omit: Vec<String>,
    /// Members that are signed as `""`, and as `null`.
    pub blank: Vec<String>,
    pub null: Vec<String>,
}

impl Coverage {
    /// The tree that is written and signed. It is none if `signed` is not an object.
    pub fn signed_part(&self, receipt: &Json) -> Option<Json> {
        let mut object = receipt.at(&self.signed)?.as_object()?.clone();
        if let Some(only) = &self.only {
            object = object.filtered(|name| only.contains(&Path::join(&self.signed, name)));
        }
        let mut part = Json::Object(object);
        for pointer in self.inside(&self.omit) {
            if let Some(without) = part.without_member(pointer) {
                part = without;
            }
        }
        for pointer in self.inside(&self.blank) {
            part = with_value(part, pointer, Json::from(""));
        }
        for pointer in self.inside(&self.null) {
            part = with_value(part, pointer, Json::Null);
        }
        Some(part)
    }

    /// Those of the pointers that lead into the signed object, as pointers from there.
    fn inside<'a>(&'a self, pointers: &'a [String]) -> impl Iterator<Item = &'a str> {
        pointers
            .iter()
            .filter_map(|pointer| self.relative(pointer))
            .filter(|relative| !relative.is_empty())
    }

    /// A pointer as seen from the signed object, if it leads there.
    pub fn relative<'a>(&self, pointer: &'a str) -> Option<&'a str> {
        lies_within(pointer, &self.signed).then(|| &pointer[self.signed.len()..])
    }

    /// The members whose values in the file are not what is signed.
    fn exceptions(&self) -> impl Iterator<Item = &String> {
        self.omit.iter().chain(&self.blank).chain(&self.null)
    }

    /// Whether the value here is among the signed bytes, apart from any exceptions inside it.
    pub fn covers(&self, pointer: &str) -> bool {
        let is_chosen = |only: &Vec<String>| only.iter().any(|member| lies_within(pointer, member));
        lies_within(pointer, &self.signed)
            && self.only.as_ref().is_none_or(is_chosen)
            && !self
                .exceptions()
                .any(|exception| lies_within(pointer, exception))
    }

    /// The outermost parts of a receipt that are not signed. It goes into a part where one of the
    /// `landmarks` lies inside, so that the rest can be told from that.
    pub fn unsigned_parts(&self, receipt: &Json, landmarks: &[&str]) -> Vec<String> {
        let mut landmarks = landmarks.to_vec();
        landmarks.push(&self.signed);
        landmarks.extend(
            self.only
                .iter()
                .flatten()
                .chain(self.exceptions())
                .map(String::as_str),
        );
        let mut parts = Vec::new();
        self.collect_unsigned(receipt, &mut String::new(), &landmarks, &mut parts);
        parts
    }

    fn collect_unsigned(
        &self,
        value: &Json,
        pointer: &mut String,
        landmarks: &[&str],
        parts: &mut Vec<String>,
    ) {
        let has_children = value.children().next().is_some();
        let leads_further =
            |landmark: &&str| landmark.len() > pointer.len() && lies_within(landmark, pointer);
        if !has_children || !landmarks.iter().any(leads_further) {
            if !self.covers(pointer) && !self.is_as_signed(value, pointer) {
                parts.push(pointer.clone());
            }
            return;
        }
        let length = pointer.len();
        for (index, (name, child)) in value.children().enumerate() {
            Path::Root("").child(name, index).append_to(pointer);
            self.collect_unsigned(child, pointer, landmarks, parts);
            pointer.truncate(length);
        }
    }

    /// Whether the file has the very stand-in that is signed in this member's place.
    fn is_as_signed(&self, value: &Json, pointer: &String) -> bool {
        (value.as_str() == Some("") && self.blank.contains(pointer))
            || (value.is_null() && self.null.contains(pointer))
    }
}

/// Sets a member, and first makes any object on the way to it that is missing.
fn with_value(tree: Json, pointer: &str, value: Json) -> Json {
    let parent = &pointer[..pointer.rfind('/').unwrap_or(0)];
    let tree = match tree.at(parent) {
        Some(_) => tree,
        None => with_value(tree, parent, Json::Object(Object::new(Vec::new()))),
    };
    tree.with_value(pointer, value).unwrap_or(tree)
}
