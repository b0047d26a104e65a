//! The ways in which programs write one value. The default is RFC 8785.

use std::io;

use serde::Serialize;
use serde_json::ser::Formatter;

use super::Json;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Order {
    /// By UTF-16 code units.
    #[default]
    Sorted,
    AsWritten,
    /// These names first, in this order; the rest as written.
    Listed(&'static [&'static str]),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Spacing {
    #[default]
    Compact,
    /// A space after each comma and colon.
    Spaced,
    Indented(usize),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Style {
    pub order: Order,
    pub spacing: Spacing,
    /// Escapes all but printable ASCII, as Python does.
    pub ascii_escapes: bool,
    /// Escapes `<`, `>`, `&` and the two Unicode line breaks, as Go does.
    pub html_escapes: bool,
    /// Keeps each number's spelling.
    pub spelled_numbers: bool,
}

impl Style {
    /// Compact, with members and numbers as the file has them.
    pub fn as_written() -> Self {
        Self {
            order: Order::AsWritten,
            spelled_numbers: true,
            ..Self::default()
        }
    }

    pub fn write(self, value: &Json) -> String {
        let mut out = Vec::with_capacity(256);
        self.write_value(value, 0, &mut out);
        String::from_utf8(out).unwrap_or_default()
    }

    fn write_value(self, value: &Json, depth: usize, out: &mut Vec<u8>) {
        let [open, close] = match value {
            Json::Array(_) => *b"[]",
            Json::Object(_) => *b"{}",
            Json::Number(number) if self.spelled_numbers => {
                return out.extend(number.spelling().bytes());
            }
            Json::Number(number) => {
                return out.extend(ryu_js::Buffer::new().format(number.as_f64()).bytes());
            }
            scalar => return self.write_scalar(scalar, out),
        };
        let mut children: Vec<_> = value.children().collect();
        match self.order {
            Order::AsWritten => {}
            Order::Sorted => children.sort_by(|(a, _), (b, _)| {
                a.unwrap_or_default()
                    .encode_utf16()
                    .cmp(b.unwrap_or_default().encode_utf16())
            }),
            Order::Listed(names) => children.sort_by_key(|(name, _)| {
                names
                    .iter()
                    .position(|listed| Some(*listed) == *name)
                    .unwrap_or(usize::MAX)
            }),
        }
        out.push(open);
        for (index, (name, child)) in children.iter().enumerate() {
            if index > 0 {
                out.extend(
                    if self.spacing == Spacing::Spaced {
                        ", "
                    } else {
                        ","
                    }
                    .bytes(),
                );
            }
            self.break_line(depth + 1, out);
            if let Some(name) = name {
                self.write_scalar(name, out);
                out.extend(
                    if self.spacing == Spacing::Compact {
                        ":"
                    } else {
                        ": "
                    }
                    .bytes(),
                );
            }
            self.write_value(child, depth + 1, out);
        }
        if !children.is_empty() {
            self.break_line(depth, out);
        }
        out.push(close);
    }

    fn write_scalar(self, value: &impl Serialize, out: &mut Vec<u8>) {
        // Writing to a Vec cannot fail.
        let _ = value.serialize(&mut serde_json::Serializer::with_formatter(out, self));
    }

    fn break_line(self, depth: usize, out: &mut Vec<u8>) {
        if let Spacing::Indented(width) = self.spacing {
            out.push(b'\n');
            out.resize(out.len() + depth * width, b' ');
        }
    }

    fn escapes(self, character: char) -> bool {
        (self.ascii_escapes && character > '~')
            || (self.html_escapes && matches!(character, '<' | '>' | '&' | '\u{2028}' | '\u{2029}'))
    }
}

impl Formatter for Style {
    fn write_string_fragment<W: io::Write + ?Sized>(
        &mut self,
        out: &mut W,
        fragment: &str,
    ) -> io::Result<()> {
        if !self.ascii_escapes && !self.html_escapes {
            return out.write_all(fragment.as_bytes());
        }
        fragment.chars().try_for_each(|character| {
            if self.escapes(character) {
                character
                    .encode_utf16(&mut [0; 2])
                    .iter()
                    .try_for_each(|unit| write!(out, "\\u{unit:04x}"))
            } else {
                out.write_all(character.encode_utf8(&mut [0; 4]).as_bytes())
            }
        })
    }
}
