//! What could come next in a query that is being typed.

use std::collections::BTreeSet;

use super::Query;
use super::parse::{Stretch, quoted};
use super::term::{FIELDS, Field, lowercase};
use crate::engine::audit::{Audit, Cause};
use crate::engine::records::Traits;

/// More choices than this help nobody.
const MAX_CHOICES: usize = 64;
/// How many actions are looked at, so that typing stays quick.
const MAX_ACTIONS: usize = 2000;

/// Ways to finish the last word of a query.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Completion {
    /// The byte from which a choice replaces the text.
    pub start: usize,
    /// Field names with their colons, or values that the audit holds. They may quote a receipt.
    pub choices: Vec<String>,
}

impl Query {
    /// Completes the end of `text`. `files` has the names of the audit's files.
    pub fn complete(text: &str, audit: &Audit, files: &[impl AsRef<str>]) -> Completion {
        let whole = Stretch::whole(text);
        let term = whole
            .split(char::is_whitespace)
            .pop()
            .unwrap_or(whole)
            .unsigned();
        let Some((name, values)) = term.field() else {
            let typed = lowercase(term.text);
            let names = FIELDS.iter().filter(|(name, _)| name.starts_with(&typed));
            let choices = names.map(|(name, _)| format!("{name}:")).collect();
            return Completion {
                start: term.start,
                choices,
            };
        };
        let last = values
            .split(|character| character == ',')
            .pop()
            .unwrap_or(values);
        let typed = last.value();
        let mut choices = match Field::named(name.text) {
            Some(Field::File) => files.iter().map(|name| name.as_ref().to_owned()).collect(),
            Some(field) => values_in(audit, field),
            None => Vec::new(),
        };
        choices.retain(|value| lowercase(value).contains(&typed));
        let begins_so = |value: &String| lowercase(value).starts_with(&typed);
        if choices.iter().any(begins_so) {
            choices.retain(begins_so);
        }
        let choices = choices.iter().take(MAX_CHOICES).map(|value| quoted(value));
        Completion {
            start: last.start,
            choices: choices.collect(),
        }
    }
}

fn values_in(audit: &Audit, field: Field) -> Vec<String> {
    if let Some(choices) = field.choices() {
        return choices.iter().map(|&choice| choice.to_owned()).collect();
    }
    let mut values = BTreeSet::new();
    match field {
        Field::Finding => {
            let kinds = audit
                .comparison
                .causes
                .iter()
                .filter_map(Cause::finding_kind);
            values.extend(kinds.map(|kind| kind.id.to_owned()));
        }
        Field::Action => {
            let subjects = (0..MAX_ACTIONS).map_while(|number| audit.table.subject(number));
            values.extend(subjects.map(ToString::to_string));
        }
        Field::Time => {
            let spans = audit.groups.iter().filter_map(|group| group.span);
            let times = spans.flat_map(|span| [span.first, span.last]);
            values.extend(times.map(|time| time.format("%Y-%m-%d")));
        }
        _ => values.extend(
            audit
                .table
                .all_traits()
                .flat_map(|traits| values_of(traits, field)),
        ),
    }
    values.into_iter().collect()
}

fn values_of(traits: &Traits, field: Field) -> Vec<String> {
    match field {
        Field::Check => traits
            .summary
            .problems()
            .map(|(_, rule)| rule.id.to_owned())
            .collect(),
        Field::Cause => traits
            .diagnosis
            .iter()
            .map(|kind| kind.id.to_owned())
            .collect(),
        Field::Format => Vec::from_iter(traits.format_id().map(String::from)),
        Field::Says => Vec::from_iter(traits.says().map(String::from)),
        Field::Signer => Vec::from_iter(traits.signer().map(String::from)),
        Field::Key => Vec::from_iter(
            traits
                .key
                .as_ref()
                .map(|key| key.public().fingerprint().short()),
        ),
        _ => Vec::new(),
    }
}
