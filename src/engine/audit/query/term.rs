//! One term of a query, and what it asks of an entry.

use super::Mark;
use super::times::TimeRange;
use crate::engine::digest::Digest;
use crate::engine::records::{Row, Subject, Traits};

/// What `mark:` calls an entry that has none.
pub const UNMARKED: &str = "none";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Field {
    Status,
    Check,
    Cause,
    Finding,
    Mark,
    Format,
    Says,
    Signer,
    Key,
    Action,
    File,
    Time,
}

pub const FIELDS: [(&str, Field); 12] = [
    ("status", Field::Status),
    ("check", Field::Check),
    ("cause", Field::Cause),
    ("finding", Field::Finding),
    ("mark", Field::Mark),
    ("format", Field::Format),
    ("says", Field::Says),
    ("signer", Field::Signer),
    ("key", Field::Key),
    ("action", Field::Action),
    ("file", Field::File),
    ("time", Field::Time),
];

impl Field {
    pub fn named(name: &str) -> Option<Self> {
        let found = FIELDS
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name));
        found.map(|(_, field)| *field)
    }

    /// All the values that it takes, if there are only a few.
    pub fn choices(self) -> Option<&'static [&'static str]> {
        match self {
            Self::Status => Some(&["verified", "unverified", "rejected"]),
            Self::Mark => Some(&["ok", "escalate", UNMARKED]),
            _ => None,
        }
    }
}

/// Alternatives, of which one must be found. Texts are in lowercase.
#[derive(Clone, Debug)]
pub enum Test {
    Words(Vec<String>),
    Times(Vec<TimeRange>),
    Values(Field, Vec<String>),
}

/// Each `on_` method says whether an alternative is found, or gives none if the term is about
/// something else.
#[derive(Clone, Debug)]
pub struct Term {
    pub is_negated: bool,
    pub test: Test,
}

impl Term {
    pub fn is_about(&self, field: Field) -> bool {
        self.values_of(field).is_some()
    }

    fn values_of(&self, wanted: Field) -> Option<&[String]> {
        match &self.test {
            Test::Values(field, values) if *field == wanted => Some(values),
            _ => None,
        }
    }

    pub fn on_traits(&self, traits: &Traits) -> Option<bool> {
        let Test::Values(field, values) = &self.test else {
            return None;
        };
        let whole = |text: &str| is_among(text, values);
        let part = |text: &str| has_part(text, values);
        Some(match field {
            Field::Status => whole(traits.summary.status.word()),
            Field::Check => traits.summary.not_passed().any(|rule| whole(rule.id)),
            Field::Cause => traits.diagnosis.iter().any(|kind| whole(kind.id)),
            Field::Format => {
                traits.format_id().is_some_and(|id| part(&id)) || part(&traits.format_name())
            }
            Field::Says => traits.says().is_some_and(part),
            Field::Signer => traits.signer().is_some_and(part),
            Field::Key => traits.key.as_ref().is_some_and(|key| {
                digest_has_part(&key.public().fingerprint(), values) || part(key.origin())
            }),
            _ => return None,
        })
    }

    pub fn on_row(&self, row: Row) -> Option<bool> {
        if let Test::Times(ranges) = &self.test {
            let is_within = |time| ranges.iter().any(|range| range.contains(time));
            return Some(row.time.is_some_and(is_within));
        }
        self.on_subject(row.subject)
    }

    pub fn on_subject(&self, subject: Option<&Subject>) -> Option<bool> {
        let values = self.values_of(Field::Action)?;
        Some(match subject {
            Some(Subject::Digest(digest)) => digest_has_part(digest, values),
            Some(Subject::Text(text)) => has_part(text, values),
            None => false,
        })
    }

    pub fn on_file(&self, name: &str) -> Option<bool> {
        Some(has_part(name, self.values_of(Field::File)?))
    }

    pub fn on_findings<'a>(&self, mut ids: impl Iterator<Item = &'a str>) -> Option<bool> {
        let values = self.values_of(Field::Finding)?;
        Some(ids.any(|id| is_among(id, values)))
    }

    pub fn on_mark(&self, mark: impl Fn() -> Option<Mark>) -> Option<bool> {
        let values = self.values_of(Field::Mark)?;
        Some(is_among(mark().map_or(UNMARKED, Mark::word), values))
    }
}

/// Letter by letter, so that a part of a text is folded as it is in the whole.
pub fn lowercase(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let letters = text.chars().flat_map(char::to_lowercase);
    letters
        .map(|letter| if letter == 'ς' { 'σ' } else { letter })
        .collect()
}

fn is_among(word: &str, values: &[String]) -> bool {
    values.iter().any(|value| value.eq_ignore_ascii_case(word))
}

pub fn has_part(text: &str, parts: &[String]) -> bool {
    let text = lowercase(text);
    parts.iter().any(|part| text.contains(part))
}

/// It prints the digest on the stack, since it may be asked a million times.
fn digest_has_part(digest: &Digest, parts: &[String]) -> bool {
    let mut buffer = const_hex::Buffer::<32>::new();
    let digits = buffer.format(&digest.0);
    parts.iter().any(|part| match part.split_once(':') {
        Some((name, start)) => Digest::ALGORITHM.ends_with(name) && digits.starts_with(start),
        None => digits.contains(part) || Digest::ALGORITHM.contains(part),
    })
}
