//! serde_json reads the text, and one visitor builds the tree.

use std::fmt;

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
    let parsed = builder
        .deserialize(&mut parser)
        .and_then(|value| parser.end().map(|()| value));
    let value = parsed.map_err(|error| SyntaxError::new(&error, text.as_bytes()))?;
    Ok(builder.finish(value, text))
}

/// Parses the value that `text` starts with, and says where it ends.
pub fn parse_prefix(text: &str) -> Result<(Json, usize), SyntaxError> {
    let mut parser = serde_json::Deserializer::from_str(text);
    let mut builder = Builder::new();
    let parsed = builder.deserialize(&mut parser);
    let value = parsed.map_err(|error| SyntaxError::new(&error, text.as_bytes()))?;
    let end = parser.into_iter::<IgnoredAny>().byte_offset();
    Ok((builder.finish(value, &text[..end]), end))
}

/// Says where the value that `bytes` start with ends, without building it.
pub fn skip_value(bytes: &[u8]) -> Result<usize, SyntaxError> {
    let mut parser = serde_json::Deserializer::from_slice(bytes);
    IgnoredAny::deserialize(&mut parser).map_err(|error| SyntaxError::new(&error, bytes))?;
    Ok(parser.into_iter::<IgnoredAny>().byte_offset())
}

struct Builder {
    /// The members of the objects that are still open. Each then gets one allocation of its size.
    members: Vec<(Text, Json)>,
    values: usize,
    has_doubtful_float: bool,
}

/// serde_json gives a double for `-0` and for an integer beyond 64 bits.
fn may_be_an_integer(float: f64) -> bool {
    float.abs() >= i64::MAX as f64 || (float == 0.0 && float.is_sign_negative())
}

impl Builder {
    fn new() -> Self {
        Self {
            members: Vec::with_capacity(16),
            values: 0,
            has_doubtful_float: false,
        }
    }

    fn finish(&self, value: Json, text: &str) -> Json {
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
    type Value = Json;

    #[inline]
    fn deserialize<D: de::Deserializer<'de>>(self, parser: D) -> Result<Json, D::Error> {
        // The outermost value is not one of those in it.
        if self.values > MAX_VALUES {
            return Err(SyntaxError::too_many_values());
        }
        self.values += 1;
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Builder {
    type Value = Json;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Json, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Json, E> {
        Ok(Json::Bool(value))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Json, E> {
        Ok(Json::Number(Number::integer(value.into())))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Json, E> {
        Ok(Json::Number(Number::integer(value.into())))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Json, E> {
        self.has_doubtful_float |= may_be_an_integer(value);
        Ok(Json::Number(Number::float(value)))
    }

    #[inline]
    fn visit_str<E>(self, text: &str) -> Result<Json, E> {
        Ok(Json::from(text))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<Json, A::Error> {
        let mut elements = Vec::new();
        while let Some(element) = sequence.next_element_seed(&mut *self)? {
            elements.push(element);
        }
        Ok(Json::Array(elements.into()))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Json, A::Error> {
        let first = self.members.len();
        while let Some(name) = map.next_key::<Text>()? {
            let value = map.next_value_seed(&mut *self)?;
            self.members.push((name, value));
        }
        Ok(Json::Object(Object::new(
            self.members.drain(first..).collect(),
        )))
    }
}
