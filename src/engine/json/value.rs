use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::{Number, Object, Text};

/// How many characters of a value a message quotes.
const PREVIEW_LIMIT: usize = 160;

/// A JSON value. A clone shares its arrays and objects.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Json {
    Null,
    Bool(bool),
    Number(Number),
    String(Text),
    Array(Arc<[Json]>),
    Object(Object),
}

impl Json {
    /// The string, if this is one.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    /// The number, if this is one.
    pub fn as_number(&self) -> Option<&Number> {
        match self {
            Self::Number(number) => Some(number),
            _ => None,
        }
    }

    /// The elements, if this is an array.
    pub fn as_array(&self) -> Option<&[Json]> {
        match self {
            Self::Array(elements) => Some(elements),
            _ => None,
        }
    }

    /// The members, if this is an object.
    pub fn as_object(&self) -> Option<&Object> {
        match self {
            Self::Object(object) => Some(object),
            _ => None,
        }
    }

    /// Whether this is `null`.
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// The named member, if this is an object that has it.
    pub fn get(&self, name: &str) -> Option<&Json> {
        self.as_object()?.get(name)
    }

    /// The members of an object or the elements of an array, with the members' names.
    pub fn children(&self) -> impl Iterator<Item = (Option<&str>, &Json)> {
        let members = self.as_object().map_or(&[][..], Object::members);
        let members = members
            .iter()
            .map(|(name, value)| (Some(name.as_str()), value));
        members.chain(
            self.as_array()
                .unwrap_or_default()
                .iter()
                .map(|value| (None, value)),
        )
    }

    /// One of [`children`](Self::children), by its position.
    pub fn child(&self, index: usize) -> Option<(Option<&str>, &Json)> {
        match self {
            Self::Object(object) => object
                .members()
                .get(index)
                .map(|(name, value)| (Some(name.as_str()), value)),
            _ => Some((None, self.as_array()?.get(index)?)),
        }
    }

    /// Whether `test` holds for this value or any value inside it.
    pub(crate) fn any(&self, test: &impl Fn(&Json) -> bool) -> bool {
        test(self)
            || match self {
                Self::Array(elements) => elements.iter().any(|element| element.any(test)),
                Self::Object(object) => object.members().iter().any(|(_, member)| member.any(test)),
                _ => false,
            }
    }

    /// One line of JSON for a message. A long value ends in `...`, and costs no more than a short one.
    pub fn preview(&self) -> String {
        let mut text = String::new();
        self.write_preview(&mut text);
        shortened(text)
    }

    fn write_preview(&self, text: &mut String) {
        let (open, close) = match self {
            Self::Null => return text.push_str("null"),
            Self::Bool(value) => return text.push_str(if *value { "true" } else { "false" }),
            Self::Number(number) => {
                return text.extend(number.spelling().chars().take(PREVIEW_LIMIT + 1));
            }
            Self::String(value) => return text.push_str(&quoted(value)),
            Self::Array(_) => ('[', ']'),
            Self::Object(_) => ('{', '}'),
        };
        text.push(open);
        for (index, (name, child)) in self.children().enumerate() {
            if text.chars().nth(PREVIEW_LIMIT).is_some() {
                return;
            }
            text.push_str(if index == 0 { "" } else { ", " });
            if let Some(name) = name {
                text.extend([&quoted(name), ": "]);
            }
            child.write_preview(text);
        }
        text.push(close);
    }
}

/// `text` as a JSON string for a message, shortened if it is long.
pub fn quoted(text: &str) -> String {
    let end = text
        .char_indices()
        .nth(PREVIEW_LIMIT)
        .map_or(text.len(), |(end, _)| end);
    shortened(serde_json::to_string(&text[..end]).unwrap_or_default())
}

fn shortened(mut text: String) -> String {
    if let Some((end, _)) = text.char_indices().nth(PREVIEW_LIMIT) {
        text.replace_range(end.., "...");
    }
    text
}

/// Two values are equal when their RFC 8785 forms are.
impl PartialEq for Json {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Number(a), Self::Number(b)) => a.as_f64() == b.as_f64(),
            (Self::String(a), Self::String(b)) => a == b,
            (Self::Array(a), Self::Array(b)) => a == b,
            (Self::Object(a), Self::Object(b)) => a == b,
            _ => false,
        }
    }
}

/// As in RFC 8785, numbers are doubles and member order is not kept.
impl Serialize for Json {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_unit(),
            Self::Bool(value) => serializer.serialize_bool(*value),
            Self::Number(number) => serializer.serialize_f64(number.as_f64()),
            Self::String(text) => serializer.serialize_str(text),
            Self::Array(elements) => serializer.collect_seq(elements.iter()),
            Self::Object(object) => serializer.collect_map(
                object
                    .sorted_if_many()
                    .map(|(name, value)| (name.as_str(), value)),
            ),
        }
    }
}
