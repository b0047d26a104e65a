//! The language that selects entries.

mod complete;
mod parse;
mod term;
mod times;

use std::fmt;

use rayon::prelude::*;

pub use complete::Completion;
pub use parse::QueryError;

use super::Audit;
use crate::engine::find::Entry;
use crate::engine::formats::Material;
use crate::engine::records::{Finding, Row, Subject};
use term::{Field, Term, Test};

/// What a reviewer decided. It never changes a status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mark {
    /// It has been dealt with.
    Ok,
    /// Someone else must look at it.
    Escalate,
}

impl Mark {
    /// All of them.
    pub const ALL: [Self; 2] = [Self::Ok, Self::Escalate];

    /// Its word in queries and reports.
    pub fn word(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Escalate => "escalate",
        }
    }
}

/// An entry, with all that a query's fields can ask about it.
#[derive(Clone, Copy, Debug)]
pub struct Candidate<'a> {
    /// The entry.
    pub row: Row<'a>,
    /// The name of its file.
    pub file: &'a str,
    /// The ids of the findings that it is behind.
    pub findings: &'a [&'a str],
    /// Its mark.
    pub mark: Option<Mark>,
}

/// Terms that must all hold. The default has none, and selects everything. It prints as it was
/// written.
///
/// An audit keeps no entry's text, so an entry is selected if it passes two tests: the fields, with
/// [`select`](Self::select) or [`fields_hold`](Self::fields_hold), and the bare words, with
/// [`words_hold`](Self::words_hold).
#[derive(Clone, Debug, Default)]
pub struct Query {
    text: String,
    terms: Vec<Term>,
}

impl Query {
    /// Reads a query.
    pub fn parse(text: &str) -> Result<Self, QueryError> {
        Ok(Self {
            text: text.trim().to_owned(),
            terms: parse::terms(text)?,
        })
    }

    /// The term that selects this value of a field, with quotes if it needs them.
    pub fn term(field: &str, value: &str) -> String {
        format!("{field}:{}", parse::quoted(value))
    }

    /// Whether it has no terms.
    pub fn is_empty(&self) -> bool {
        self.terms.is_empty()
    }

    /// Whether it has bare words.
    pub fn has_words(&self) -> bool {
        self.terms
            .iter()
            .any(|term| matches!(term.test, Test::Words(_)))
    }

    /// Whether it asks about findings, which are known only once the whole set has been read.
    pub fn needs_findings(&self) -> bool {
        self.terms.iter().any(|term| term.is_about(Field::Finding))
    }

    /// Whether it asks about marks.
    pub fn needs_marks(&self) -> bool {
        self.terms.iter().any(|term| term.is_about(Field::Mark))
    }

    /// Whether each bare word is in the entry, or in the material of its subject.
    pub fn words_hold(
        &self,
        entry: &Entry,
        subject: Option<&Subject>,
        material: &Material,
    ) -> bool {
        let exhibits = std::cell::LazyCell::new(|| {
            subject.map_or(Vec::new(), |subject| {
                material.exhibits(&subject.to_string())
            })
        });
        self.terms.iter().all(|term| {
            let Test::Words(words) = &term.test else {
                return true;
            };
            let test = |text: &str| term::has_part(text, words);
            let is_found = entry.has_text(&test)
                || exhibits.iter().any(|exhibit| exhibit.value.has_text(&test));
            is_found != term.is_negated
        })
    }

    /// Whether every term but the bare words holds for one entry.
    pub fn fields_hold(&self, candidate: &Candidate) -> bool {
        let row = candidate.row;
        self.all_hold(|term| term.on_traits(row.traits))
            && self.all_hold(|term| term.on_row(row))
            && self.all_hold(|term| term.on_file(candidate.file))
            && self.all_hold(|term| term.on_findings(candidate.findings.iter().copied()))
            && self.all_hold(|term| term.on_mark(|| candidate.mark))
    }

    /// Whether it selects a finding that has no entry, by its id, its action, its mark and its
    /// action's material.
    pub fn holds_for_finding(
        &self,
        finding: &Finding,
        mark: Option<Mark>,
        material: &Material,
    ) -> bool {
        let subject = finding.subject.as_ref();
        self.all_hold(|term| {
            if let Test::Words(words) = &term.test {
                let exhibits = subject.map_or(Vec::new(), |subject| {
                    material.exhibits(&subject.to_string())
                });
                let test = |text: &str| term::has_part(text, words);
                return Some(exhibits.iter().any(|exhibit| exhibit.value.has_text(&test)));
            }
            term.on_findings([finding.kind.id].into_iter())
                .or_else(|| term.on_subject(subject))
                .or_else(|| term.on_mark(|| mark))
                .or(Some(false))
        })
    }

    /// The rows for which every term but the bare words holds, in order. `files` has the name for
    /// each [`Position::file`](crate::Position), and `mark_of` gives a row's mark.
    pub fn select(
        &self,
        audit: &Audit,
        files: &[impl AsRef<str>],
        mark_of: impl Fn(u32) -> Option<Mark> + Sync,
    ) -> Vec<u32> {
        // Many rows share their traits and their file, so those are tested once.
        let traits_hold = |traits| self.all_hold(|term| term.on_traits(traits));
        let by_traits: Vec<_> = audit.table.all_traits().map(traits_hold).collect();
        let file_holds = |name: &str| self.all_hold(|term| term.on_file(name));
        let by_file: Vec<_> = files.iter().map(|name| file_holds(name.as_ref())).collect();
        let by_unknown_file = file_holds("");
        let needs_findings = self.needs_findings();

        let holds = |&number: &u32| {
            if !by_traits[audit.table.traits_number(number)] {
                return false;
            }
            let row = audit.row(number);
            let findings = || audit.findings_of(number).map(|finding| finding.kind.id);
            *by_file
                .get(row.position.file as usize)
                .unwrap_or(&by_unknown_file)
                && self.all_hold(|term| term.on_row(row))
                && (!needs_findings || self.all_hold(|term| term.on_findings(findings())))
                && self.all_hold(|term| term.on_mark(|| mark_of(number)))
        };
        (0..audit.len()).into_par_iter().filter(holds).collect()
    }

    /// `is_found` gives none for a term that is about something else.
    fn all_hold(&self, is_found: impl Fn(&Term) -> Option<bool>) -> bool {
        self.terms
            .iter()
            .all(|term| is_found(term) != Some(term.is_negated))
    }
}

impl fmt::Display for Query {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}
