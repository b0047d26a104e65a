//! The stored form of a case. Every later version must read what this one writes.

use std::ops::Range;

use anyhow::{Error, Result, anyhow};
use serde::Deserialize;
use toml::Spanned;
use toml_edit::{ArrayOfTables, DocumentMut, Table, value};

use super::marks::{Item, Marks, Members, Review, Target};
use super::setup::{Setup, StoredOptions};
use crate::{Digest, Mark};

const VERSION: i64 = 1;
const NEW: &str = "\
# A counterfoil case. Resume it with `counterfoil --case FILE`.
case_version = 1
";
/// The word that takes an earlier mark back.
const UNMARKED: &str = "none";

pub struct CaseContents {
    /// It keeps the comments and the layout.
    pub document: DocumentMut,
    pub setup: Setup,
    pub marks: Marks,
}

#[derive(Deserialize)]
struct CaseVersion {
    case_version: Option<Spanned<i64>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredCase {
    #[serde(rename = "case_version")]
    _version: i64,
    #[serde(default)]
    paths: Vec<String>,
    #[serde(default)]
    options: StoredOptions,
    #[serde(default)]
    marks: Vec<Spanned<StoredMark>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredMark {
    entry: Option<String>,
    cause: Option<String>,
    finding: Option<String>,
    mark: Spanned<String>,
    #[serde(default)]
    note: String,
    count: Option<usize>,
    members: Option<Spanned<String>>,
}

/// What is wrong, and at which bytes.
struct CaseFault(Option<Range<usize>>, String);

impl From<toml::de::Error> for CaseFault {
    fn from(error: toml::de::Error) -> Self {
        Self(error.span(), error.message().to_owned())
    }
}

impl CaseFault {
    fn at<T>(place: &Spanned<T>, message: impl Into<String>) -> Self {
        Self(Some(place.span()), message.into())
    }

    fn in_file(self, name: &str, bytes: &[u8]) -> Error {
        let Self(span, message) = self;
        let before = bytes.iter().take(span.map_or(0, |span| span.start));
        let line = before.filter(|&&byte| byte == b'\n').count() + 1;
        anyhow!(
            "{name}:{line}: this cannot be used as a case file, and was left as it is: {message}"
        )
    }
}

impl CaseContents {
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self> {
        let bytes = if bytes.is_empty() {
            NEW.as_bytes()
        } else {
            bytes
        };
        Self::read(bytes).map_err(|fault| fault.in_file(name, bytes))
    }

    fn read(bytes: &[u8]) -> Result<Self, CaseFault> {
        let text = str::from_utf8(bytes).map_err(|error| {
            let at = error.valid_up_to();
            CaseFault(Some(at..at), "it is not UTF-8".to_owned())
        })?;
        // The version comes first, since a later one may have members that this one refuses.
        let Some(version) = toml::from_str::<CaseVersion>(text)?.case_version else {
            return Err(CaseFault(None, "it has no `case_version`".to_owned()));
        };
        if *version.get_ref() != VERSION {
            let message = format!("this program reads only case_version {VERSION}");
            return Err(CaseFault::at(&version, message));
        }
        let stored: StoredCase = toml::from_str(text)?;
        let mut marks = Marks::default();
        for mark in &stored.marks {
            marks.set(&item_of(mark)?, review_of(mark.get_ref())?);
        }
        let document = text.parse::<DocumentMut>();
        Ok(Self {
            document: document
                .map_err(|error| CaseFault(error.span(), error.message().to_owned()))?,
            setup: Setup {
                paths: stored.paths,
                options: stored.options,
            },
            marks,
        })
    }
}

fn item_of(stored: &Spanned<StoredMark>) -> Result<Item, CaseFault> {
    let fault = |message| CaseFault::at(stored, message);
    let mark = stored.get_ref();
    let target = match (&mark.entry, &mark.cause, &mark.finding) {
        (Some(id), None, None) => {
            Target::Entry(Digest::from_user(id).ok_or_else(|| fault("`entry` is not a digest"))?)
        }
        (None, Some(id), None) => Target::Cause(id.clone()),
        (None, None, Some(id)) => Target::Finding(id.clone()),
        _ => return Err(fault("a mark needs one of `entry`, `cause` and `finding`")),
    };
    let members = match (mark.count, &mark.members) {
        (Some(count), Some(text)) => {
            let members = Members::parse(count, text.get_ref());
            Some(members.ok_or_else(|| CaseFault::at(text, "`members` is damaged"))?)
        }
        _ if mark.cause.is_some() => return Err(fault("a cause needs `count` and `members`")),
        _ => None,
    };
    Ok(Item { target, members })
}

fn review_of(stored: &StoredMark) -> Result<Option<Review>, CaseFault> {
    let word = stored.mark.get_ref();
    match Mark::ALL.into_iter().find(|mark| mark.word() == word) {
        Some(mark) => Ok(Some(Review {
            mark,
            note: stored.note.clone(),
        })),
        None if word == UNMARKED => Ok(None),
        None => Err(CaseFault::at(
            &stored.mark,
            "a mark is \"ok\", \"escalate\" or \"none\"",
        )),
    }
}

/// Marks are only ever added, so the file keeps every note that was written.
pub fn add_mark(document: &mut DocumentMut, item: &Item, review: Option<&Review>) {
    let mut table = Table::new();
    match &item.target {
        Target::Entry(id) => table["entry"] = value(id.to_string()),
        Target::Cause(id) => table["cause"] = value(id),
        Target::Finding(id) => table["finding"] = value(id),
    }
    table["mark"] = value(review.map_or(UNMARKED, |review| review.mark.word()));
    if let Some(review) = review.filter(|review| !review.note.is_empty()) {
        table["note"] = value(&review.note);
    }
    if let Some(members) = &item.members {
        table["count"] = value(members.count as i64);
        table["members"] = value(members.to_string());
    }
    // Someone may have written the list in brackets.
    let marks = document
        .entry("marks")
        .or_insert(ArrayOfTables::new().into());
    if let Some(inline) = marks.as_array_mut() {
        inline.push(table.into_inline_table());
    } else if let Some(tables) = marks.as_array_of_tables_mut() {
        tables.push(table);
    }
}
