//! From a query's text to its terms.

use std::ops::Range;

use super::term::{FIELDS, Field, Term, Test, lowercase};
use super::times::TimeRange;

/// Why a query cannot be read.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("column {column}: {message}")]
#[non_exhaustive]
pub struct QueryError {
    /// Where the fault starts, in characters, counted from 1.
    pub column: usize,
    /// The bytes of the query that are at fault.
    pub range: Range<usize>,
    /// What is wrong, and what would be right. It quotes the query.
    pub message: String,
}

/// A stretch of the query.
#[derive(Clone, Copy)]
pub struct Stretch<'a> {
    query: &'a str,
    pub start: usize,
    pub text: &'a str,
}

impl<'a> Stretch<'a> {
    pub fn whole(query: &'a str) -> Self {
        Self {
            query,
            start: 0,
            text: query,
        }
    }

    fn slice(self, range: Range<usize>) -> Self {
        Self {
            start: self.start + range.start,
            text: &self.text[range],
            ..self
        }
    }

    fn after(self, length: usize) -> Self {
        self.slice(length..self.text.len())
    }

    /// The pieces between the separators that lie outside quotes. Some may be empty.
    pub fn split(self, is_separator: fn(char) -> bool) -> Vec<Self> {
        let mut pieces = Vec::new();
        let mut start = 0;
        let mut is_quoted = false;
        for (at, character) in self.text.char_indices() {
            if character == '"' {
                is_quoted = !is_quoted;
            } else if !is_quoted && is_separator(character) {
                pieces.push(self.slice(start..at));
                start = at + character.len_utf8();
            }
        }
        pieces.push(self.after(start));
        pieces
    }

    /// A term without its `-`.
    pub fn unsigned(self) -> Self {
        self.after(usize::from(self.text.starts_with('-')))
    }

    /// A field's name and what follows it. A name is all letters, so a digest or a time of day is
    /// a bare word.
    pub fn field(self) -> Option<(Self, Self)> {
        let (name, _) = self.text.split_once(':')?;
        let is_name = name
            .chars()
            .all(|letter| letter.is_alphabetic() || letter == '_');
        (is_name && !name.is_empty())
            .then(|| (self.slice(0..name.len()), self.after(name.len() + 1)))
    }

    /// The text in lowercase and without its quotes. Within quotes, `""` stands for one.
    pub fn value(self) -> String {
        let parts: Vec<_> = self.text.split('"').collect();
        let mut value = String::new();
        for (number, part) in parts.iter().enumerate() {
            let is_between_quoted = number % 2 == 0 && number > 0 && number + 1 < parts.len();
            value += if is_between_quoted && part.is_empty() {
                "\""
            } else {
                part
            };
        }
        lowercase(&value)
    }

    fn error(self, message: String) -> QueryError {
        QueryError {
            column: self.query[..self.start].chars().count() + 1,
            range: self.start..self.start + self.text.len(),
            message,
        }
    }
}

/// A value as a query must spell it.
pub fn quoted(value: &str) -> String {
    if value.contains(|letter: char| letter.is_whitespace() || letter == ',' || letter == '"') {
        format!("\"{}\"", value.replace('"', "\"\""))
    } else {
        value.to_owned()
    }
}

pub fn terms(query: &str) -> Result<Vec<Term>, QueryError> {
    let whole = Stretch::whole(query);
    if let Some(at) = query
        .rfind('"')
        .filter(|_| query.matches('"').count() % 2 == 1)
    {
        return Err(whole.after(at).error("this quote is not closed".to_owned()));
    }
    let pieces = whole.split(char::is_whitespace).into_iter();
    pieces
        .filter(|piece| !piece.text.is_empty())
        .map(term)
        .collect()
}

fn term(piece: Stretch) -> Result<Term, QueryError> {
    let test = match piece.unsigned().field() {
        Some((name, values)) => field_test(name, alternatives(piece, values)?)?,
        None => {
            let words = alternatives(piece, piece.unsigned())?;
            Test::Words(words.into_iter().map(Stretch::value).collect())
        }
    };
    Ok(Term {
        is_negated: piece.text.starts_with('-'),
        test,
    })
}

fn alternatives<'a>(term: Stretch, values: Stretch<'a>) -> Result<Vec<Stretch<'a>>, QueryError> {
    let pieces = values.split(|character| character == ',');
    if pieces.iter().any(|piece| piece.value().is_empty()) {
        return Err(term.error(format!("`{}` lacks a value", term.text)));
    }
    Ok(pieces)
}

fn field_test(name: Stretch, values: Vec<Stretch>) -> Result<Test, QueryError> {
    let Some(field) = Field::named(name.text) else {
        let names = FIELDS.map(|(name, _)| name).join(", ");
        return Err(name.error(format!(
            "`{}` is not a field. The fields are {names}. Put text with a colon in quotes",
            name.text
        )));
    };
    if field == Field::Time {
        let range = |piece: Stretch| {
            let range = TimeRange::parse(&piece.value());
            range.map_err(|fault| piece.error(format!("`{}` {fault}", piece.text)))
        };
        return Ok(Test::Times(
            values.into_iter().map(range).collect::<Result<_, _>>()?,
        ));
    }
    if let Some(choices) = field.choices()
        && let Some(wrong) = values
            .iter()
            .find(|piece| !choices.contains(&&*piece.value()))
    {
        let choices = choices.join(", ");
        let message = format!(
            "`{}` is not a {}. The choices are {choices}",
            wrong.text,
            name.value()
        );
        return Err(wrong.error(message));
    }
    Ok(Test::Values(
        field,
        values.into_iter().map(Stretch::value).collect(),
    ))
}
