//! Marks, tied to what was marked and not to where it lay.

use std::fmt;

use foldhash::fast::RandomState;
use indexmap::IndexMap;
use rayon::prelude::*;

use crate::{Audit, Cause, Digest, Finding, Mark};

/// A cause with more members than this is stored by one digest of them all.
const MAX_LISTED: usize = 1000;

/// A mark with its note.
#[derive(Clone, Debug, PartialEq)]
pub struct Review {
    pub mark: Mark,
    pub note: String,
}

impl Review {
    /// This review, with the note of one that its writer never saw.
    pub(super) fn after(mut self, unseen: Option<&Self>) -> Self {
        if let Some(unseen) = unseen.filter(|unseen| !self.note.contains(&unseen.note)) {
            let separator = if self.note.is_empty() { "" } else { " / " };
            self.note = format!("{}{separator}{}", unseen.note, self.note);
        }
        self
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Target {
    Entry(Digest),
    Cause(String),
    Finding(String),
}

/// Something that can be marked, as it is now.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub(super) target: Target,
    /// Only a cause has them.
    pub(super) members: Option<Members>,
}

impl Item {
    pub fn entry(audit: &Audit, row: u32) -> Self {
        Self {
            target: Target::Entry(audit.row(row).id()),
            members: None,
        }
    }

    pub fn finding(audit: &Audit, finding: &Finding) -> Self {
        Self {
            target: Target::Finding(audit.finding_id(finding)),
            members: None,
        }
    }

    pub fn cause(audit: &Audit, cause: &Cause) -> Self {
        Self {
            target: Target::Cause(cause.id.clone()),
            members: Some(Members::of(audit, cause)),
        }
    }

    /// A file that was not read, which is a row among the causes.
    pub fn unread_file(name: &str, digest: Option<Digest>) -> Self {
        let content = digest.map_or(name.to_owned(), |digest| digest.to_string());
        Self {
            target: Target::Finding(format!("unread_file {content}")),
            members: None,
        }
    }
}

/// The entries or findings that a cause had. A count alone would pass next month's five failures as
/// reviewed, because last month had eighty.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Members {
    pub count: usize,
    ids: Ids,
}

#[derive(Clone, Debug, PartialEq)]
enum Ids {
    /// The first eight bytes of each, in order.
    Listed(Vec<u64>),
    Hashed(Digest),
}

impl Members {
    pub fn of(audit: &Audit, cause: &Cause) -> Self {
        let start = |id: Digest| id.0.first_chunk().copied().map_or(0, u64::from_be_bytes);
        let of_finding = |finding| start(Digest::of(audit.finding_id(finding).as_bytes()));
        let mut ids: Vec<_> = match cause.finding_kind() {
            Some(_) => audit
                .findings_in(cause)
                .par_iter()
                .map(of_finding)
                .collect(),
            None => cause
                .rows
                .par_iter()
                .map(|&row| start(audit.row(row).id()))
                .collect(),
        };
        ids.par_sort_unstable();
        let ids = if ids.len() > MAX_LISTED {
            let bytes: Vec<_> = ids.iter().flat_map(|id| id.to_be_bytes()).collect();
            Ids::Hashed(Digest::of(&bytes))
        } else {
            Ids::Listed(ids)
        };
        Self {
            count: cause.count,
            ids,
        }
    }

    pub fn parse(count: usize, text: &str) -> Option<Self> {
        let ids = if text.starts_with("sha256:") {
            Ids::Hashed(Digest::from_user(text)?)
        } else {
            let ids = text
                .split_whitespace()
                .map(|id| u64::from_str_radix(id, 16).ok());
            let mut ids = ids.collect::<Option<Vec<_>>>()?;
            ids.sort_unstable();
            Ids::Listed(ids)
        };
        Some(Self { count, ids })
    }

    /// Whether the cause is known to have gained nothing since.
    pub fn cover(&self, audit: &Audit, cause: &Cause) -> bool {
        match &self.ids {
            _ if cause.count > self.count => false,
            Ids::Hashed(_) => cause.count == self.count && *self == Self::of(audit, cause),
            Ids::Listed(then) => match Self::of(audit, cause).ids {
                Ids::Listed(now) => now.iter().all(|id| then.binary_search(id).is_ok()),
                Ids::Hashed(_) => false,
            },
        }
    }
}

impl fmt::Display for Members {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.ids {
            Ids::Hashed(digest) => digest.fmt(formatter),
            Ids::Listed(ids) => {
                let ids: Vec<_> = ids.iter().map(|id| format!("{id:016x}")).collect();
                formatter.write_str(&ids.join(" "))
            }
        }
    }
}

/// The latest mark on each thing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Marks(pub(super) IndexMap<Target, (Review, Option<Members>), RandomState>);

impl Marks {
    /// Marks something in memory alone. [`Case::mark`](super::Case::mark) saves it too.
    pub fn set(&mut self, item: &Item, review: Option<Review>) {
        match review {
            Some(review) => self
                .0
                .insert(item.target.clone(), (review, item.members.clone())),
            None => self.0.shift_remove(&item.target),
        };
    }

    /// The latest mark on something, even on a cause that has gained entries since.
    pub fn latest(&self, item: &Item) -> Option<&Review> {
        self.0.get(&item.target).map(|(review, _)| review)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
