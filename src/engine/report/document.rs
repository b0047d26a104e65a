use std::ops::Range;

use crate::engine::json::Json;

/// The name of the document that holds an entry as its file has it.
pub const FILE: &str = "File";

/// What vouches for a document's bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cover {
    /// They are what the signature is over, whether or not it holds.
    Signature,
    /// An unbroken chain of digests leads to them from the receipt.
    Digests,
    /// Nothing.
    Nothing,
}

/// Where a document's values lie in the entry's text.
#[derive(Clone, Debug)]
pub enum Home {
    /// At this pointer.
    At(String),
    /// As hex, in the string at this pointer.
    HexAt(String),
    /// They come from another file.
    Elsewhere,
}

/// Something that checks cite: the file, the payload, a piece of a replay.
#[derive(Clone, Debug)]
pub struct Document {
    /// Its name, unique in its report.
    pub name: &'static str,
    /// What vouches for `bytes`. A member of `tree` that `bytes` lacks has no cover at all.
    pub cover: Cover,
    /// Its value, if it has one.
    pub tree: Option<Json>,
    /// The exact bytes that are signed, digested or stored.
    pub bytes: Vec<u8>,
    /// What kind of bytes those are.
    pub bytes_name: &'static str,
    /// The part of `bytes` that is JSON text.
    pub json: Range<usize>,
    pub(crate) home: Home,
}

impl Document {
    /// A document that nothing covers, and whose bytes are all its text.
    pub(crate) fn plain(
        name: &'static str,
        bytes_name: &'static str,
        tree: Option<Json>,
        bytes: Vec<u8>,
    ) -> Self {
        Self {
            name,
            cover: Cover::Nothing,
            tree,
            json: 0..bytes.len(),
            bytes,
            bytes_name,
            home: Home::Elsewhere,
        }
    }
}
