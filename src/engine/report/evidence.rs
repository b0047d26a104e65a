//! What a check saw, and where.

use std::fmt;
use std::ops::Range;

use super::Outcome;

/// How many places one piece of evidence cites.
const MAX_PLACES: usize = 100;
/// How many names or faults one message lists.
const MAX_LISTED: usize = 12;

/// What a check saw. Its strings may hold text from the receipt, control characters included.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Evidence {
    /// A sentence with the actual values.
    pub message: String,
    /// What the rule asks for.
    pub expected: Option<String>,
    /// What is there.
    pub found: Option<String>,
    /// Whether `expected` is a value, so that its difference from `found` is worth showing.
    pub comparable: bool,
    /// What it read, the most telling place first.
    pub places: Vec<Place>,
    /// The parts of the check, such as acceptance checks or the path to a key.
    pub steps: Vec<Step>,
    pub(super) advice: Option<&'static str>,
    pub(super) needs: Option<Need>,
    /// A guess at the cause. It is left unsaid once a diagnosis has proved one.
    pub(super) guess: Option<&'static str>,
}

impl Evidence {
    pub(in crate::engine) fn says(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            ..Self::default()
        }
    }

    /// Describes what is expected, and gives what was found.
    pub(in crate::engine) fn expected(
        self,
        expected: impl Into<String>,
        found: impl Into<String>,
    ) -> Self {
        Self {
            expected: Some(expected.into()),
            found: Some(found.into()),
            ..self
        }
    }

    /// Gives two values that should be equal.
    pub(in crate::engine) fn versus(
        self,
        expected: impl Into<String>,
        found: impl Into<String>,
    ) -> Self {
        Self {
            comparable: true,
            ..self.expected(expected, found)
        }
    }

    /// Gives advice that fits better than the rule's own.
    pub(in crate::engine) fn advise(self, advice: &'static str) -> Self {
        Self {
            advice: Some(advice),
            ..self
        }
    }

    pub(in crate::engine) fn needing(self, need: Need) -> Self {
        Self {
            needs: Some(need),
            ..self
        }
    }

    pub(in crate::engine) fn guessing(self, guess: &'static str) -> Self {
        Self {
            guess: Some(guess),
            ..self
        }
    }

    pub(in crate::engine) fn at(
        mut self,
        document: &'static str,
        pointer: impl Into<String>,
    ) -> Self {
        self.places.push(Place {
            document,
            spot: Spot::Member(pointer.into()),
        });
        self
    }

    pub(in crate::engine) fn at_each(
        mut self,
        document: &'static str,
        pointers: impl IntoIterator<Item: Into<String>>,
    ) -> Self {
        for pointer in pointers.into_iter().take(MAX_PLACES) {
            self = self.at(document, pointer);
        }
        self
    }

    pub(in crate::engine) fn at_bytes(
        mut self,
        document: &'static str,
        range: Range<usize>,
    ) -> Self {
        self.places.push(Place {
            document,
            spot: Spot::Bytes(range),
        });
        self
    }

    pub(in crate::engine) fn step(
        mut self,
        title: impl Into<String>,
        outcome: Outcome,
        evidence: Self,
    ) -> Self {
        self.steps.push(Step {
            title: title.into(),
            outcome,
            evidence,
        });
        self
    }
}

/// Joins items for a message, and counts those past the limit.
pub fn listed(items: impl IntoIterator<Item: AsRef<str>>, separator: &str) -> String {
    let mut items = items.into_iter();
    let shown = items
        .by_ref()
        .take(MAX_LISTED)
        .map(|item| item.as_ref().to_owned());
    let shown = shown.collect::<Vec<_>>().join(separator);
    match items.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// Something that a check needs from the user. It prints as a sentence that asks for it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Need {
    /// The signer's public key.
    Key,
    /// A key that is given for this signer by name.
    KeyFor(String),
    /// A publisher's key.
    PublisherKey,
    /// The expected release.
    Release,
    /// A result profile.
    Profile,
    /// The material to replay from.
    Material,
    /// The output that was submitted.
    Output,
    /// The shipped recipe with this name.
    Recipe(String),
    /// A recipe that is yet to be written.
    NewRecipe,
}

impl fmt::Display for Need {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Key => write!(formatter, "Give the signer's key."),
            Self::KeyFor(name) => write!(formatter, "Give the key for {name} by name."),
            Self::PublisherKey => write!(formatter, "Give the publisher's key."),
            Self::Release => write!(formatter, "Give the expected release."),
            Self::Profile => write!(formatter, "Give a profile that describes it."),
            Self::Material => write!(formatter, "Give it as material."),
            Self::Output => write!(formatter, "Give the submitted output."),
            Self::Recipe(name) => write!(formatter, "Use the recipe {name}."),
            Self::NewRecipe => write!(formatter, "A recipe could describe it."),
        }
    }
}

/// A part of a check. Its outcome informs; only the check's own counts towards the status.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    /// A few words.
    pub title: String,
    /// How it came out.
    pub outcome: Outcome,
    /// What it saw.
    pub evidence: Evidence,
}

/// A place in one of a report's documents.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    /// The [`Document`](super::Document)'s name.
    pub document: &'static str,
    /// Where in it.
    pub spot: Spot,
}

/// Where in a document.
#[derive(Clone, Debug, PartialEq)]
pub enum Spot {
    /// A JSON Pointer into its tree.
    Member(String),
    /// A range of its bytes.
    Bytes(Range<usize>),
}
