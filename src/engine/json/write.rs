//! The one JSON writer. It writes signed bytes, digests, recipes' texts and diagnosis candidates.

use std::cmp::Ordering;
use std::fmt::Write;
use std::ops::Range;

use super::{Escapes, Json, Number, Numbers, Object, Order, Spacing, Style};
use crate::engine::encoding::any_byte;

type Member<'a> = (&'a str, &'a Json);

impl Json {
    /// The RFC 8785 form.
    pub fn canonical(&self) -> Vec<u8> {
        Style::default().write(self).into_bytes()
    }
}

impl Style {
    /// The value as text.
    pub fn write(self, value: &Json) -> String {
        let mut writer = Writer::new(self);
        writer.value(value);
        writer.text
    }

    /// The object as text, with only the members whose names pass the test.
    pub(in crate::engine) fn write_members(
        self,
        object: &Object,
        keeps: impl Fn(&str) -> bool,
    ) -> String {
        let mut writer = Writer::new(self);
        writer.object(object.members().filter(|(name, _)| keeps(name)));
        writer.text
    }

    /// The value as text, with where each object in it lies there.
    pub(in crate::engine) fn write_with_objects(
        self,
        value: &Json,
    ) -> (String, Vec<(&Json, Range<usize>)>) {
        let mut writer = Writer::new(self);
        writer.objects = Some(Vec::new());
        writer.value(value);
        (writer.text, writer.objects.unwrap_or_default())
    }
}

struct Writer<'a> {
    style: Style,
    text: String,
    depth: usize,
    /// The members of the objects that are still open, in the order in which they are written.
    members: Vec<Member<'a>>,
    objects: Option<Vec<(&'a Json, Range<usize>)>>,
}

impl<'a> Writer<'a> {
    fn new(style: Style) -> Self {
        Self {
            style,
            text: String::with_capacity(512),
            depth: 0,
            members: Vec::with_capacity(16),
            objects: None,
        }
    }

    fn value(&mut self, value: &'a Json) {
        match value {
            Json::Null => self.text.push_str("null"),
            Json::Bool(true) => self.text.push_str("true"),
            Json::Bool(false) => self.text.push_str("false"),
            Json::Number(number) => self.number(number),
            Json::String(text) => self.string(text),
            Json::Array(elements) => self.array(elements),
            Json::Object(object) => {
                let start = self.text.len();
                self.object(object.members());
                if let Some(objects) = &mut self.objects {
                    objects.push((value, start..self.text.len()));
                }
            }
        }
    }

    fn number(&mut self, number: &Number) {
        // Writing to a String cannot fail.
        let _ = match self.style.numbers {
            Numbers::Doubles => self
                .text
                .write_str(ryu_js::Buffer::new().format(number.as_f64())),
            Numbers::Python => write!(self.text, "{number}"),
            Numbers::PythonFloats => write!(self.text, "{}", number.to_float()),
        };
    }

    fn string(&mut self, text: &str) {
        self.text.push('"');
        let must_escape = |byte| (byte < b' ') | (byte == b'"') | (byte == b'\\');
        if self.style.escapes == Escapes::default() && !any_byte(text, must_escape) {
            self.text.push_str(text);
        } else {
            for character in text.chars() {
                self.character(character);
            }
        }
        self.text.push('"');
    }

    fn character(&mut self, character: char) {
        match character {
            _ if self.style.escapes.covers(character) => self.unicode_escape(character),
            '"' => self.text.push_str("\\\""),
            '\\' => self.text.push_str("\\\\"),
            '\u{8}' => self.text.push_str("\\b"),
            '\u{c}' => self.text.push_str("\\f"),
            '\n' => self.text.push_str("\\n"),
            '\r' => self.text.push_str("\\r"),
            '\t' => self.text.push_str("\\t"),
            '\0'..' ' => self.unicode_escape(character),
            '/' if self.style.escapes.slash => self.text.push_str("\\/"),
            _ => self.text.push(character),
        }
    }

    fn unicode_escape(&mut self, character: char) {
        for unit in character.encode_utf16(&mut [0; 2]) {
            // Writing to a String cannot fail.
            let _ = if self.style.escapes.dotnet {
                write!(self.text, "\\u{unit:04X}")
            } else {
                write!(self.text, "\\u{unit:04x}")
            };
        }
    }

    fn array(&mut self, elements: &'a [Json]) {
        self.open('[');
        for (index, element) in elements.iter().enumerate() {
            self.start_child(index);
            self.value(element);
        }
        self.close(']', elements.len());
    }

    fn object(&mut self, members: impl Iterator<Item = Member<'a>>) {
        let style = self.style;
        let first = self.members.len();
        self.members
            .extend(members.filter(|(_, value)| !(style.drops_nulls && value.is_null())));
        let count = self.members.len() - first;
        sort(&mut self.members[first..], style);

        self.open('{');
        for index in 0..count {
            let (name, value) = self.members[first + index];
            self.start_child(index);
            self.string(name);
            self.text.push(':');
            if style.spacing != Spacing::Compact {
                self.text.push(' ');
            }
            self.value(value);
        }
        self.close('}', count);
        self.members.truncate(first);
    }

    fn open(&mut self, bracket: char) {
        self.text.push(bracket);
        self.depth += 1;
    }

    fn start_child(&mut self, index: usize) {
        if index > 0 {
            self.text.push(',');
            if self.style.spacing == Spacing::Spaced {
                self.text.push(' ');
            }
        }
        self.break_line();
    }

    fn close(&mut self, bracket: char, children: usize) {
        self.depth -= 1;
        if children > 0 {
            self.break_line();
        }
        self.text.push(bracket);
    }

    fn break_line(&mut self) {
        if let Spacing::Indented { width, line_end } = self.style.spacing {
            self.text.push_str(line_end);
            self.text
                .extend(std::iter::repeat_n(' ', self.depth * width));
        }
    }
}

fn sort(members: &mut [Member], style: Style) {
    match (style.order, style.numbers) {
        (Order::AsWritten, _) => {}
        (Order::Sorted, Numbers::Doubles) => members.sort_by(|a, b| by_utf16(a.0, b.0)),
        // UTF-8 sorts by code point.
        (Order::Sorted, _) => members.sort_by_key(|(name, _)| *name),
        (Order::Listed(names), _) => {
            let position = |name| names.iter().position(|listed| *listed == name);
            members.sort_by_key(|(name, _)| position(*name).unwrap_or(usize::MAX));
        }
    }
}

fn by_utf16(a: &str, b: &str) -> Ordering {
    match a.bytes().zip(b.bytes()).find(|(a, b)| a != b) {
        None => a.len().cmp(&b.len()),
        // UTF-8 and UTF-16 disagree only between two characters beyond ASCII.
        Some((a, b)) if a.is_ascii() || b.is_ascii() => a.cmp(&b),
        Some(_) => a.encode_utf16().cmp(b.encode_utf16()),
    }
}
