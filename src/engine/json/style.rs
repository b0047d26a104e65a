//! The ways in which programs write one value. The default is RFC 8785.

/// The order of an object's members.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Order {
    /// By UTF-16 code units or, with Python's numbers, by code points as Python does.
    #[default]
    Sorted,
    AsWritten,
    /// These names first, in this order, and the rest as written.
    Listed(&'static [&'static str]),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Spacing {
    #[default]
    Compact,
    /// A space after each comma and colon.
    Spaced,
    Indented {
        width: usize,
        line_end: &'static str,
    },
}

impl Spacing {
    pub const INDENTED: Self = Self::Indented {
        width: 2,
        line_end: "\n",
    };
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Numbers {
    /// Each is a double, written as JavaScript does.
    #[default]
    Doubles,
    /// An integer keeps its digits, and a float always looks like one.
    Python,
    /// The same, but every number is a float.
    PythonFloats,
}

/// What is escaped beyond what JSON demands.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Escapes {
    /// All but printable ASCII, as Python does.
    pub ascii: bool,
    /// `<`, `>`, `&` and the two Unicode line breaks, as Go does.
    pub html: bool,
    /// `/`, as PHP does.
    pub slash: bool,
    /// What .NET's default encoder escapes, with uppercase digits.
    pub dotnet: bool,
    /// What Gson escapes.
    pub gson: bool,
}

/// A way of writing JSON. The default is RFC 8785.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Style {
    pub(in crate::engine) order: Order,
    pub(in crate::engine) spacing: Spacing,
    pub(in crate::engine) numbers: Numbers,
    pub(in crate::engine) escapes: Escapes,
    /// Whether members that are null are left out.
    pub(in crate::engine) drops_nulls: bool,
}

impl Style {
    /// Compact, with the members in file order and every digit of an integer.
    pub fn as_written() -> Self {
        Self {
            order: Order::AsWritten,
            ..Self::python()
        }
    }

    /// Compact and sorted, as Python writes it.
    pub(in crate::engine) fn python() -> Self {
        Self {
            numbers: Numbers::Python,
            ..Self::default()
        }
    }
}

impl Escapes {
    /// Whether this character is written as a `\u` escape.
    pub(super) fn covers(self, character: char) -> bool {
        let is_markup = matches!(character, '<' | '>' | '&' | '\u{2028}' | '\u{2029}');
        let is_beyond_ascii = character > '~';
        (self.ascii && is_beyond_ascii)
            || (self.html && is_markup)
            || (self.gson && (is_markup || matches!(character, '=' | '\'')))
            || (self.dotnet && (is_markup || is_beyond_ascii || "+'\"`".contains(character)))
    }
}
