//! What the table keeps of one report.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use super::Summary;
use crate::engine::digest::Digest;
use crate::engine::json::Text;
use crate::engine::report::{DifferenceKind, Fact, Link, Outcome, Report};
use crate::engine::time::Time;
use crate::engine::trust::{Role, TrustedKey};

/// The action, task or other thing that a receipt is about. It prints as the receipt gives it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Subject {
    /// A `sha256:` digest, as most are.
    Digest(Digest),
    /// Any other text.
    Text(Arc<str>),
}

impl Subject {
    /// The subject that a receipt names with this text.
    pub fn new(text: &str) -> Self {
        Digest::parse(text).map_or_else(|| Self::Text(text.into()), Self::Digest)
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Digest(digest) => digest.fmt(formatter),
            Self::Text(text) => formatter.write_str(text),
        }
    }
}

/// Where an entry was found, in numbers of the caller's choosing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Position {
    /// Which file.
    pub file: u32,
    /// Which block.
    pub block: u32,
    /// Which of that block's entries.
    pub index: u32,
    /// The line in the file.
    pub line: Option<u32>,
}

/// All that an entry may have in common with many others.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Traits {
    /// Its verdicts and its problems.
    pub summary: Summary,
    /// See [`Report::key`].
    pub key: Option<TrustedKey>,
    /// The kinds of difference that a diagnosis found.
    pub diagnosis: Vec<&'static DifferenceKind>,
    /// Whether a diagnosis could have looked into it, and no full search was made.
    pub is_unsearched: bool,
    pub(in crate::engine) cause_title: Option<String>,
    pub(in crate::engine) role: Option<Role>,
    signer: Option<Text>,
    says: Option<Text>,
    recipe: Option<Text>,
    unsigned: Vec<Fact>,
}

impl Traits {
    fn of(report: &Report) -> Self {
        let mut diagnosis = Vec::new();
        let mut cause_title = None;
        for difference in report.diagnosis().differences() {
            if !diagnosis.contains(&difference.kind) {
                diagnosis.push(difference.kind);
            }
            cause_title = cause_title.or(difference.title.clone());
        }
        let facts = &report.facts;
        let summary = Summary::of(report);
        if let Some((rule, words)) = facts.cause_title
            && summary
                .first_problem
                .is_some_and(|(first, outcome)| first == rule && outcome > Outcome::Warn)
        {
            cause_title = Some(words.to_owned());
        }
        Self {
            summary,
            key: report.key().cloned(),
            is_unsearched: report.is_diagnosable()
                && diagnosis.is_empty()
                && report.diagnosis().tried.is_none(),
            diagnosis,
            cause_title,
            role: facts.role,
            signer: facts.signer.clone(),
            says: facts.says.clone(),
            recipe: facts.recipe.clone(),
            unsigned: facts.unsigned.clone(),
        }
    }

    /// See [`Report::signer`].
    pub fn signer(&self) -> Option<&str> {
        self.signer.as_deref()
    }

    /// See [`Report::says`].
    pub fn says(&self) -> Option<&str> {
        self.says.as_deref()
    }

    /// See [`Report::vouches_for`].
    pub fn vouches_for(&self, fact: Fact) -> bool {
        self.summary.is_authentic && !self.unsigned.contains(&fact)
    }

    /// See [`Report::format_id`].
    pub fn format_id(&self) -> Option<Cow<'static, str>> {
        self.summary.format.id_with(self.recipe.as_deref())
    }

    /// See [`Report::format_name`].
    pub fn format_name(&self) -> Cow<'static, str> {
        self.summary.format.name_with(self.recipe.as_deref())
    }
}

/// What an [`Audit`](crate::Audit) keeps of one report. It can be made on any thread.
#[derive(Clone, Debug)]
pub struct Record {
    pub(super) traits: Traits,
    pub(super) position: Position,
    pub(super) pointer: Text,
    pub(super) time: Option<Time>,
    pub(super) subject: Option<Subject>,
    pub(super) content: Digest,
    pub(super) signature_start: [u8; 8],
    pub(super) problem: Option<String>,
    pub(super) link: Option<Box<Link>>,
    pub(super) version: Option<u64>,
}

impl Record {
    /// `text` stands for the entry's content if nothing in it is signed.
    pub(in crate::engine) fn new(
        report: &Report,
        text: impl FnOnce() -> Vec<u8>,
        position: Position,
    ) -> Self {
        let facts = &report.facts;
        let traits = Traits::of(report);
        let first_problem = traits
            .summary
            .first_problem
            .and_then(|(rule, _)| report.check(rule.id));
        let signature = facts
            .signature
            .as_ref()
            .map(|signature| signature.as_bytes());
        Self {
            position,
            pointer: report.pointer().into(),
            time: report.time(),
            subject: report.subject().map(Subject::new),
            content: match &facts.statement {
                Some(statement) => Digest::of(&statement.text),
                None => Digest::of(&text()),
            },
            signature_start: signature
                .and_then(|bytes| bytes.first_chunk().copied())
                .unwrap_or_default(),
            problem: first_problem.map(|check| report.sentence(check)),
            link: facts.link.clone(),
            version: facts.version,
            traits,
        }
    }

    /// The record as a table would show it.
    pub fn row(&self) -> Row<'_> {
        Row {
            traits: &self.traits,
            position: self.position,
            pointer: &self.pointer,
            time: self.time,
            subject: self.subject.as_ref(),
            problem: self.problem.as_deref(),
            content: &self.content,
            signature_start: &self.signature_start,
        }
    }
}

/// One entry in a table.
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    /// What it may have in common with others.
    pub traits: &'a Traits,
    /// Where it was found.
    pub position: Position,
    /// See [`Report::pointer`].
    pub pointer: &'a str,
    /// See [`Report::time`].
    pub time: Option<Time>,
    /// See [`Report::subject`].
    pub subject: Option<&'a Subject>,
    /// The sentence on its first problem.
    pub problem: Option<&'a str>,
    /// The digest of the signed text.
    pub(in crate::engine) content: &'a Digest,
    pub(super) signature_start: &'a [u8; 8],
}

impl Row<'_> {
    /// A name that follows from what is signed and its signature, and so stays the same when the
    /// entry moves to another line or file. Stored marks depend on it, so it must never change.
    pub fn id(&self) -> Digest {
        Digest::of(&[&self.content.0[..], self.signature_start].concat())
    }
}
