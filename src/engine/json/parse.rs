//! One serde_json visitor builds the tree. Over a counting reader it also sees where each value lies.

use std::cell::{Cell, RefCell};
use std::{fmt, io};

use compact_str::ToCompactString;
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use super::{Json, Number, Object, Span, Text};

/// Why a text is not strict JSON, and where.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{cause} at line {line}, column {column}")]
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
    fn new(error: &serde_json::Error, text: &str) -> Self {
        let message = error.to_string();
        let cause = match message
            .rsplit_once(" at line ")
            .map_or(&*message, |(cause, _)| cause)
        {
            _ if text.trim_ascii().is_empty() => "there is no text",
            _ if error.is_eof() => "the text ends too early",
            "recursion limit exceeded" => "it is nested more than 127 levels deep",
            "trailing characters" => {
                "more follows the value (a ledger has one on each line, ended by LF or CRLF)"
            }
            "expected value" | "expected ident" => "expected a value",
            "unexpected end of hex escape" | "lone leading surrogate in hex escape" => {
                "an escape is a lone surrogate"
            }
            cause => cause,
        };
        let before: usize = text
            .split_inclusive('\n')
            .take(error.line().saturating_sub(1))
            .map(str::len)
            .sum();
        let offset = (before + error.column()).min(text.len()).saturating_sub(1);
        Self {
            cause: cause.to_owned(),
            line: error.line(),
            column: error.column().max(1),
            offset,
        }
    }
}

/// Parses strict RFC 8259 JSON of at most 127 levels. Repeated names are kept, for the caller to judge.
pub fn parse(text: &str) -> Result<Json, SyntaxError> {
    let scratch = Scratch::new();
    let value = Builder {
        scratch: &scratch,
        tracker: None,
    }
    .run(serde_json::Deserializer::from_str(text), text)?;
    // Only the slower parse sees how a double was spelled.
    if scratch.met_double.get() {
        parse_with_spans(text).map(|(value, _)| value)
    } else {
        Ok(value)
    }
}

/// Parses as [`parse`] does, and also says where each value lies in the text.
pub fn parse_with_spans(text: &str) -> Result<(Json, Span), SyntaxError> {
    let tracker = Tracker {
        text,
        read: Cell::new(0),
        finished: RefCell::default(),
    };
    let builder = Builder {
        scratch: &Scratch::new(),
        tracker: Some(&tracker),
    };
    let value = builder.run(serde_json::Deserializer::from_reader(&tracker), text)?;
    Ok((
        value,
        tracker.finished.into_inner().pop().unwrap_or_default(),
    ))
}

struct Tracker<'a> {
    text: &'a str,
    /// How many bytes serde_json has taken, which is at most one more than it has used.
    read: Cell<usize>,
    /// Spans that wait for their parent to end.
    finished: RefCell<Vec<Span>>,
}

impl Tracker<'_> {
    /// Where the name or value that is about to be parsed starts.
    fn next_start(&self) -> usize {
        let from = self.read.get().saturating_sub(1);
        let gap = self.text.as_bytes()[from..]
            .iter()
            .take_while(|byte| b": \t\r\n".contains(byte));
        from + gap.count()
    }
}

impl io::Read for &Tracker<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (Some(slot), Some(byte)) = (
            buffer.first_mut(),
            self.text.as_bytes().get(self.read.get()),
        ) else {
            return Ok(0);
        };
        *slot = *byte;
        self.read.set(self.read.get() + 1);
        Ok(1)
    }
}

struct Scratch {
    /// The members of the objects that are still open. Each object then gets one allocation of just its size.
    members: RefCell<Vec<(Text, Json)>>,
    met_double: Cell<bool>,
}

impl Scratch {
    fn new() -> Self {
        Self {
            members: RefCell::new(Vec::with_capacity(16)),
            met_double: Cell::new(false),
        }
    }
}

#[derive(Clone, Copy)]
struct Builder<'a> {
    scratch: &'a Scratch,
    tracker: Option<&'a Tracker<'a>>,
}

impl Builder<'_> {
    fn run<'de, R>(
        self,
        mut parser: serde_json::Deserializer<R>,
        text: &str,
    ) -> Result<Json, SyntaxError>
    where
        R: serde_json::de::Read<'de>,
    {
        let whole = self
            .deserialize(&mut parser)
            .and_then(|value| parser.end().map(|()| value));
        whole.map_err(|error| SyntaxError::new(&error, text))
    }

    /// A name is parsed as a value is; this folds its span into the span of the value after it.
    fn join_name_and_value(self) {
        if let Some(tracker) = self.tracker {
            let mut finished = tracker.finished.borrow_mut();
            if let (Some(value), Some(name)) = (finished.pop(), finished.pop()) {
                finished.push(Span {
                    start: name.start,
                    ..value
                });
            }
        }
    }
}

impl<'de> DeserializeSeed<'de> for Builder<'_> {
    type Value = Json;

    fn deserialize<D: de::Deserializer<'de>>(self, parser: D) -> Result<Json, D::Error> {
        let Some(tracker) = self.tracker else {
            return parser.deserialize_any(self);
        };
        let (start, first_child) = (tracker.next_start(), tracker.finished.borrow().len());
        let mut value = parser.deserialize_any(self)?;
        let mut end = tracker.read.get();
        if let Json::Number(number) = &mut value {
            // A number ends only when the byte after it has been read.
            end -= usize::from(!tracker.text.as_bytes()[end - 1].is_ascii_digit());
            number.spelling = tracker.text[start..end].into();
        }
        let mut finished = tracker.finished.borrow_mut();
        let children = finished.drain(first_child..).collect();
        finished.push(Span {
            start,
            value: start..end,
            children,
        });
        Ok(value)
    }
}

impl<'de> Visitor<'de> for Builder<'_> {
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
        Ok(Json::Number(Number {
            spelling: value.to_compact_string(),
            nearest: value as f64,
        }))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Json, E> {
        Ok(Json::Number(Number {
            spelling: value.to_compact_string(),
            nearest: value as f64,
        }))
    }

    fn visit_f64<E>(self, nearest: f64) -> Result<Json, E> {
        self.scratch.met_double.set(true);
        Ok(Json::Number(Number {
            spelling: Text::default(),
            nearest,
        }))
    }

    fn visit_str<E>(self, text: &str) -> Result<Json, E> {
        Ok(Json::String(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<Json, A::Error> {
        let mut elements = Vec::new();
        while let Some(element) = sequence.next_element_seed(self)? {
            elements.push(element);
        }
        Ok(Json::Array(elements.into()))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Json, A::Error> {
        let members = &self.scratch.members;
        let first = members.borrow().len();
        while let Some(name) = map.next_key_seed(self)? {
            let Json::String(name) = name else {
                return Err(de::Error::custom("a name must be a string"));
            };
            let value = map.next_value_seed(self)?;
            members.borrow_mut().push((name, value));
            self.join_name_and_value();
        }
        Ok(Json::Object(Object::new(
            members.borrow_mut().drain(first..).collect(),
        )))
    }
}
