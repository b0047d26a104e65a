//! serde_json reads the text, and one visitor builds the tree.

use std::{fmt, mem};

use serde::Deserialize;
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::{Json, Number, Object, Span, Text};

/// The most values that one value may have in it. More would take too much memory.
pub const MAX_VALUES: usize = 4_000_000;
const TOO_MANY_VALUES: &str = "it has more than 4,000,000 values in it";
const ENDS_EARLY: &str = "the text ends too early";

/// Why a text is not strict JSON, and where.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{cause} at line {line}, column {column}")]
#[non_exhaustive]
pub struct SyntaxError {
    /// What is wrong.
    pub cause: String,
    /// The line, counted from 1.
    pub line: usize,
    /// The byte in that line, counted from 1.
    pub column: usize,
    /// The offset in the text of the byte at fault.
    pub offset: usize,
}

impl SyntaxError {
    pub(super) fn new(error: &serde_json::Error, text: &[u8]) -> Self {
        let message = error.to_string();
        let cause = match message
            .rsplit_once(" at line ")
            .map_or(&*message, |(cause, _)| cause)
        {
            _ if error.is_eof() && text.trim_ascii().is_empty() => "there is no text",
            _ if error.is_eof() => ENDS_EARLY,
            "recursion limit exceeded" => "it is nested more than 127 levels deep",
            "trailing characters" => "more follows the value",
            "expected value" | "expected ident" => "expected a value",
            "unexpected end of hex escape" | "lone leading surrogate in hex escape" => {
                "an escape is a lone surrogate"
            }
            cause => cause,
        };
        let line_start = match error.line().checked_sub(2) {
            Some(breaks) => memchr::memchr_iter(b'\n', text)
                .nth(breaks)
                .map_or(0, |at| at + 1),
            None => 0,
        };
        Self {
            cause: cause.to_owned(),
            line: error.line(),
            column: error.column().max(1),
            offset: (line_start + error.column())
                .min(text.len())
                .saturating_sub(1),
        }
    }

    /// Whether more text could have mended it.
    pub(in crate::engine) fn ends_early(&self) -> bool {
        self.cause == ENDS_EARLY
    }

    pub(in crate::engine) fn has_too_many_values(&self) -> bool {
        self.cause == TOO_MANY_VALUES
    }

    pub(super) fn too_many_values<E: de::Error>() -> E {
        E::custom(TOO_MANY_VALUES)
    }
}

/// Parses strict RFC 8259 JSON of at most 127 levels and 4,000,000 values. Repeated names are
/// kept, for the caller to judge.
pub fn parse(text: &str) -> Result<Json, SyntaxError> {
    let mut parser = serde_json::Deserializer::from_str(text);
    let mut builder = Builder::new();
    let parsed = builder.deserialize(&mut parser).and_then(|()| parser.end());
    parsed.map_err(|error| SyntaxError::new(&error, text.as_bytes()))?;
    Ok(builder.finish(text))
}

/// Parses the value that `text` starts with, and says where it ends.
pub fn parse_prefix(text: &str) -> Result<(Json, usize), SyntaxError> {
    let mut parser = serde_json::Deserializer::from_str(text);
    let mut builder = Builder::new();
    let parsed = builder.deserialize(&mut parser);
    parsed.map_err(|error| SyntaxError::new(&error, text.as_bytes()))?;
    let end = parser.into_iter::<IgnoredAny>().byte_offset();
    Ok((builder.finish(&text[..end]), end))
}

/// Says where the value that `bytes` start with ends, without building it.
pub fn skip_value(bytes: &[u8]) -> Result<usize, SyntaxError> {
    let mut parser = serde_json::Deserializer::from_slice(bytes);
    IgnoredAny::deserialize(&mut parser).map_err(|error| SyntaxError::new(&error, bytes))?;
    Ok(parser.into_iter::<IgnoredAny>().byte_offset())
}

/// A value with its name, if it is a member.
type Slot = (Text, Json);

const EMPTY_SLOT: Slot = (Text::const_new(""), Json::Null);

/// It puts each value into the last slot, which is quicker than returning it through serde.
struct Builder {
    /// One for the whole value, and one for each member of an object that is still open.
    slots: Vec<Slot>,
    values: usize,
    has_doubtful_float: bool,
}

/// serde_json gives a double for `-0` and for an integer beyond 64 bits.
fn may_be_an_integer(float: f64) -> bool {
    float.abs() >= i64::MAX as f64 || (float == 0.0 && float.is_sign_negative())
}

impl Builder {
    fn new() -> Self {
        let mut slots = Vec::with_capacity(20);
        slots.push(EMPTY_SLOT);
        Self {
            slots,
            values: 0,
            has_doubtful_float: false,
        }
    }

    #[inline]
    fn put<E>(&mut self, value: Json) -> Result<(), E> {
        if let Some((_, slot)) = self.slots.last_mut() {
            // It holds null, so there is nothing to drop.
            mem::forget(mem::replace(slot, value));
        }
        Ok(())
    }

    fn finish(mut self, text: &str) -> Json {
        let (_, value) = self.slots.swap_remove(0);
        if self.has_doubtful_float {
            return with_exact_integers(&value, &Span::of(text), text);
        }
        value
    }
}

/// Takes from the text each integer that serde_json gave as a double.
fn with_exact_integers(value: &Json, span: &Span, text: &str) -> Json {
    let written = &text[span.value.clone()];
    match value {
        Json::Number(_) if written == "-0" => Json::Number(Number::integer(0)),
        Json::Number(number) if !number.is_integer() && !written.contains(['.', 'e', 'E']) => {
            Json::Number(Number::long_integer(written))
        }
        _ => value.map_children(|index, child| match span.children.get(index) {
            Some(span) => with_exact_integers(child, span, text),
            None => child.clone(),
        }),
    }
}

impl<'de> DeserializeSeed<'de> for &mut Builder {
    type Value = ();

    #[inline]
    fn deserialize<D: de::Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        // The outermost value is not one of those in it.
        if self.values > MAX_VALUES {
            return Err(SyntaxError::too_many_values());
        }
        self.values += 1;
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Builder {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        self.put(Json::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<(), E> {
        self.put(Json::Bool(value))
    }

    fn visit_u64<E>(self, value: u64) -> Result<(), E> {
        self.put(Json::Number(Number::integer(value.into())))
    }

    fn visit_i64<E>(self, value: i64) -> Result<(), E> {
        self.put(Json::Number(Number::integer(value.into())))
    }

    fn visit_f64<E>(self, value: f64) -> Result<(), E> {
        self.has_doubtful_float |= may_be_an_integer(value);
        self.put(Json::Number(Number::float(value)))
    }

    #[inline]
    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        self.put(Json::from(text))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<(), A::Error> {
        let mut elements = Vec::new();
        let own = self.slots.len() - 1;
        // The array's own slot holds each element in turn.
        while sequence.next_element_seed(&mut *self)?.is_some() {
            elements.push(mem::replace(&mut self.slots[own].1, Json::Null));
        }
        self.put(Json::Array(elements.into()))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let first = self.slots.len();
        while map.next_key_seed(NewMember(&mut self.slots))?.is_some() {
            map.next_value_seed(&mut *self)?;
        }
        let members = self.slots.split_off(first);
        self.put(Json::Object(Object::new(members)))
    }
}

/// Reads a member's name into a new slot.
struct NewMember<'a>(&'a mut Vec<Slot>);

impl<'de> DeserializeSeed<'de> for NewMember<'_> {
    type Value = ();

    #[inline]
    fn deserialize<D: de::Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        parser.deserialize_str(self)
    }
}

impl Visitor<'_> for NewMember<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a name")
    }

    #[inline]
    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        let (name, _) = self.0.push_mut(EMPTY_SLOT);
        name.push_str(text);
        Ok(())
    }
}
