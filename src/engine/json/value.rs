//! The tree, and short quotations of it for messages.

use std::sync::Arc;

use serde::{Serialize, Serializer, ser};
use serde_json::value::RawValue;

use super::{Number, Object, Style, Text};

/// How many characters of a value a message quotes.
const PREVIEW_LIMIT: usize = 160;

/// A JSON value. A clone shares its arrays and objects.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Json {
    Null,
    Bool(bool),
    Number(Number),
    String(Str),
    Array(Arc<[Json]>),
    Object(Object),
}

/// The text of a JSON string.
#[derive(Clone, Debug, PartialEq)]
pub struct Str(Text);

impl std::ops::Deref for Str {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        &self.0
    }
}

impl From<&str> for Json {
    #[inline]
    fn from(text: &str) -> Self {
        Self::String(Str(text.into()))
    }
}

impl Json {
    /// The string, if this is one.
    #[inline]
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
    #[inline]
    pub fn get(&self, name: &str) -> Option<&Json> {
        self.as_object()?.get(name)
    }

    /// The members of an object, with their names, or the elements of an array.
    pub fn children(&self) -> impl Iterator<Item = (Option<&str>, &Json)> {
        let members = self.as_object().map_or(&[][..], Object::list);
        let members = members
            .iter()
            .map(|(name, value)| (Some(name.as_str()), value));
        let elements = self.as_array().unwrap_or_default();
        members.chain(elements.iter().map(|value| (None, value)))
    }

    /// One of [`children`](Self::children), by its position.
    pub fn child(&self, index: usize) -> Option<(Option<&str>, &Json)> {
        match self {
            Self::Object(object) => {
                let (name, value) = object.list().get(index)?;
                Some((Some(name), value))
            }
            _ => Some((None, self.as_array()?.get(index)?)),
        }
    }

    /// Whether `test` holds for this value or any value inside it.
    pub(in crate::engine) fn any(&self, test: &impl Fn(&Json) -> bool) -> bool {
        if test(self) {
            return true;
        }
        match self {
            Self::Array(elements) => elements.iter().any(|element| element.any(test)),
            Self::Object(object) => object.list().iter().any(|(_, member)| member.any(test)),
            _ => false,
        }
    }

    /// Whether a name, a string or a number in this value passes the test.
    pub(in crate::engine) fn has_text(&self, test: &dyn Fn(&str) -> bool) -> bool {
        self.any(&|value| match value {
            Self::String(text) => test(text),
            Self::Number(number) => test(&number.to_string()),
            Self::Object(object) => object.names().any(test),
            _ => false,
        })
    }

    /// Whether both have the same shape and strings, and numbers that `are_equal`.
    pub(in crate::engine) fn equals(
        &self,
        other: &Self,
        are_equal: fn(&Number, &Number) -> bool,
    ) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Number(a), Self::Number(b)) => are_equal(a, b),
            (Self::String(a), Self::String(b)) => a == b,
            (Self::Array(a), Self::Array(b)) => {
                a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| a.equals(b, are_equal))
            }
            (Self::Object(a), Self::Object(b)) => {
                a.is(b) || a.equals(b, |a, b| a.equals(b, are_equal))
            }
            _ => false,
        }
    }

    /// One line of JSON for a message. A long value ends in `...`, and costs no more than a
    /// short one.
    pub fn preview(&self) -> String {
        let mut text = String::new();
        self.write_preview(&mut text);
        shortened(text)
    }

    fn write_preview(&self, text: &mut String) {
        let (open, close) = match self {
            Self::Array(_) => ('[', ']'),
            Self::Object(_) => ('{', '}'),
            Self::String(value) => return text.push_str(&quoted(value)),
            scalar => return text.push_str(&Style::as_written().write(scalar)),
        };
        text.push(open);
        for (index, (name, child)) in self.children().enumerate() {
            if text.chars().nth(PREVIEW_LIMIT).is_some() {
                return;
            }
            if index > 0 {
                text.push_str(", ");
            }
            if let Some(name) = name {
                text.push_str(&quoted(name));
                text.push_str(": ");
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
    shortened(Style::default().write(&Json::from(&text[..end])))
}

fn shortened(mut text: String) -> String {
    if let Some((end, _)) = text.char_indices().nth(PREVIEW_LIMIT) {
        text.replace_range(end.., "...");
    }
    text
}

/// Member order does not count, `1` equals `1.0`, and integers are compared exactly.
impl PartialEq for Json {
    fn eq(&self, other: &Self) -> bool {
        self.equals(other, |a, b| a.compare(b).is_eq())
    }
}

impl Serialize for Json {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_unit(),
            Self::Bool(value) => serializer.serialize_bool(*value),
            Self::Number(number) => match number.as_i64() {
                _ if !number.is_integer() => serializer.serialize_f64(number.as_f64()),
                Some(integer) => serializer.serialize_i64(integer),
                None => {
                    let digits = RawValue::from_string(number.to_string());
                    digits.map_err(ser::Error::custom)?.serialize(serializer)
                }
            },
            Self::String(text) => serializer.serialize_str(text),
            Self::Array(elements) => serializer.collect_seq(elements.iter()),
            Self::Object(object) => serializer.collect_map(object.members()),
        }
    }
}
