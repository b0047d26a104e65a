//! What became of each file.

use std::fmt;

use crate::Digest;

/// One file, or one member of an archive.
#[derive(Clone, Debug)]
pub struct FileReport {
    pub name: String,
    /// Its SHA-256, if that was asked for and all of it was read.
    pub digest: Option<Digest>,
    pub entries: u32,
    /// Why it, or some of it, got no status.
    pub notice: Option<NoticeKind>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum NoticeKind {
    Material,
    NoReceipt,
    /// A folder or an archive was given, with neither a receipt nor material in it.
    Empty,
    /// It has material that came too late to be used.
    LateMaterial,
    NotRead(String),
    Unreadable(String),
}

impl FileReport {
    /// Whether it may hold a receipt that was not judged.
    pub fn is_unread(&self) -> bool {
        matches!(
            self.notice,
            Some(NoticeKind::NotRead(_) | NoticeKind::Unreadable(_))
        )
    }

    /// Its name and its notice, if it has one.
    pub fn remark(&self) -> Option<String> {
        Some(format!("{}: {}", self.name, self.notice.as_ref()?))
    }
}

impl NoticeKind {
    pub(super) fn not_read(why: impl ToString) -> Self {
        Self::NotRead(why.to_string())
    }

    pub(super) fn unreadable(why: impl ToString) -> Self {
        Self::Unreadable(why.to_string())
    }
}

impl fmt::Display for NoticeKind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Material => formatter.write_str("holds no receipt; read as material"),
            Self::NoReceipt => formatter.write_str("holds no receipt"),
            Self::Empty => formatter.write_str("holds no receipt and no material"),
            Self::LateMaterial => formatter.write_str(
                "material arrived after judging began, and was not used; give it as a file that \
                 is complete, by its path or with --material",
            ),
            Self::NotRead(why) => write!(formatter, "not read: {why}"),
            Self::Unreadable(why) => write!(formatter, "cannot be read: {why}"),
        }
    }
}

/// Such as `ledger.jsonl:12` or `response.json#/receipt`.
pub fn place(file: &str, line: Option<u32>, pointer: &str) -> String {
    let line = line.map_or(String::new(), |line| format!(":{line}"));
    let hash = if pointer.is_empty() { "" } else { "#" };
    format!("{file}{line}{hash}{pointer}")
}
