//! The ways of writing JSON that signers mistake for the right one.

use super::kinds;
use crate::engine::json::{Escapes, Json, Numbers, Order, Spacing, Style};
use crate::engine::report::{Difference, DifferenceKind};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Habit {
    FileOrder,
    SchemaOrder,
    Spaced,
    Indented(usize, &'static str),
    Escapes(&'static [Escape]),
    PythonNumbers,
    PythonFloats,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Escape {
    Ascii,
    Html,
    Slash,
    Dotnet,
    Gson,
}

/// A signer has at most one habit from each group. Of two that give the same bytes, the earlier
/// is reported.
const GROUPS: [&[Habit]; 4] = [
    &[Habit::FileOrder, Habit::SchemaOrder],
    &[
        Habit::Spaced,
        Habit::Indented(2, "\n"),
        Habit::Indented(4, "\n"),
        Habit::Indented(2, "\r\n"),
        Habit::Indented(4, "\r\n"),
    ],
    &[
        Habit::Escapes(&[Escape::Ascii]),
        Habit::Escapes(&[Escape::Html]),
        Habit::Escapes(&[Escape::Slash]),
        Habit::Escapes(&[Escape::Dotnet]),
        Habit::Escapes(&[Escape::Gson]),
        Habit::Escapes(&[Escape::Ascii, Escape::Html]),
        Habit::Escapes(&[Escape::Ascii, Escape::Slash]),
    ],
    &[Habit::PythonNumbers, Habit::PythonFloats],
];

/// How one signer departs from the right style. The default is not at all.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Habits([Option<Habit>; GROUPS.len()]);

impl Habits {
    fn with(mut self, group: usize, habit: Option<Habit>) -> Self {
        self.0[group] = habit;
        self
    }

    fn iter(self) -> impl Iterator<Item = Habit> {
        self.0.into_iter().flatten()
    }

    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    /// Their differences. `who` is the start of each sentence.
    pub fn differences(self, who: &str) -> Vec<Difference> {
        let mut differences = Vec::new();
        let mut note =
            |kind, what: &str| differences.push(Difference::new(kind, format!("{who} {what}.")));
        for habit in self.iter() {
            match habit {
                Habit::FileOrder => note(
                    &kinds::UNSORTED_MEMBERS,
                    "left the members in file order, unsorted",
                ),
                Habit::SchemaOrder => note(
                    &kinds::UNSORTED_MEMBERS,
                    "left the members in the schema's order, unsorted",
                ),
                Habit::Spaced => note(
                    &kinds::SPACED_JSON,
                    "put a space after each comma and colon, as Python does",
                ),
                Habit::Indented(width, line_end) => {
                    let aside = if line_end == "\n" {
                        ""
                    } else {
                        ", with CRLF line ends"
                    };
                    note(
                        &kinds::INDENTED_JSON,
                        &format!("indented the JSON by {width} spaces{aside}"),
                    );
                }
                Habit::Escapes(escapes) => {
                    for escape in escapes {
                        let (kind, what) = escape.words();
                        note(kind, what);
                    }
                }
                Habit::PythonNumbers => note(
                    &kinds::PYTHON_NUMBERS,
                    "kept numbers as they are written, such as 1.0 for 1",
                ),
                Habit::PythonFloats => note(
                    &kinds::PYTHON_NUMBERS,
                    "wrote whole numbers with a fraction, such as 1.0 for 1",
                ),
            }
        }
        differences
    }
}

impl Escape {
    fn words(self) -> (&'static DifferenceKind, &'static str) {
        match self {
            Self::Ascii => (
                &kinds::ASCII_ESCAPES,
                "wrote non-ASCII characters as \\u escapes, as Python does",
            ),
            Self::Html => (&kinds::HTML_ESCAPES, "escaped <, > and &, as Go does"),
            Self::Slash => (&kinds::SLASH_ESCAPES, "wrote each / as \\/, as PHP does"),
            Self::Dotnet => (
                &kinds::DOTNET_ESCAPES,
                "escaped +, quotes, markup and non-ASCII characters, as .NET does",
            ),
            Self::Gson => (
                &kinds::GSON_ESCAPES,
                "escaped <, >, &, = and ', as Gson does",
            ),
        }
    }

    fn turn_on(self, escapes: &mut Escapes) {
        match self {
            Self::Ascii => escapes.ascii = true,
            Self::Html => escapes.html = true,
            Self::Slash => escapes.slash = true,
            Self::Dotnet => escapes.dotnet = true,
            Self::Gson => escapes.gson = true,
        }
    }
}

/// A value that is written out before it is signed or hashed.
#[derive(Clone)]
pub struct Writable {
    pub value: Json,
    /// The right style.
    pub style: Style,
    pub schema_order: &'static [&'static str],
}

impl Writable {
    pub fn write(&self, habits: Habits) -> String {
        let mut style = self.style;
        for habit in habits.iter() {
            match habit {
                Habit::FileOrder => style.order = Order::AsWritten,
                Habit::SchemaOrder => style.order = Order::Listed(self.schema_order),
                Habit::Spaced => style.spacing = Spacing::Spaced,
                Habit::Indented(width, line_end) => {
                    style.spacing = Spacing::Indented { width, line_end }
                }
                Habit::Escapes(escapes) => {
                    for escape in escapes {
                        escape.turn_on(&mut style.escapes);
                    }
                }
                Habit::PythonNumbers => style.numbers = Numbers::Python,
                Habit::PythonFloats => style.numbers = Numbers::PythonFloats,
            }
        }
        style.write(&self.value)
    }

    /// Every set of habits that writes this value in another way, the smallest first.
    pub fn variants(&self) -> Vec<Habits> {
        let none = Habits::default();
        let right = self.write(none);
        let mut sets = vec![none];
        for (group, habits) in GROUPS.into_iter().enumerate() {
            let others = sets.clone();
            let mut seen = Vec::new();
            for &habit in habits {
                let text = self.write(none.with(group, Some(habit)));
                if text != right && !seen.contains(&text) {
                    seen.push(text);
                    sets.extend(others.iter().map(|set| set.with(group, Some(habit))));
                }
            }
        }
        sets.remove(0);
        sets.sort_by_key(|set| set.iter().count());
        sets
    }

    /// The smallest set of habits that writes `text`, as these do.
    pub fn simplify(&self, mut habits: Habits, text: &[u8]) -> Habits {
        for (group, choices) in GROUPS.into_iter().enumerate() {
            let choices = std::iter::once(None).chain(choices.iter().copied().map(Some));
            let mut simpler = choices
                .map(|choice| habits.with(group, choice))
                .take_while(|&set| set != habits);
            habits = simpler
                .find(|&set| self.write(set).as_bytes() == text)
                .unwrap_or(habits);
        }
        habits
    }
}

/// About how many bytes a value takes with the widest indent.
pub fn widest(value: &Json) -> usize {
    width(value, 0)
}

fn width(value: &Json, depth: usize) -> usize {
    const PUNCTUATION: usize = 8;
    let digits = value.as_number().filter(|number| !number.is_safe_integer());
    let text =
        value.as_str().map_or(0, str::len) + digits.map_or(0, |number| number.to_string().len());
    let own = 4 * depth + PUNCTUATION + text;
    let children = value
        .children()
        .map(|(name, child)| name.map_or(0, str::len) + width(child, depth + 1));
    own + children.sum::<usize>()
}
