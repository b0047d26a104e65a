//! What checks cite: the file, the payload, a piece of a replay.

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

/// Where a document's values lie in the entry's text, so that a what-if can change them.
#[derive(Clone, Debug)]
pub enum Home {
    /// At this pointer.
    At(String),
    /// Encoded, in the string at this pointer. `encode` takes that string and the document's new
    /// text, and gives the new string.
    Encoded {
        pointer: String,
        encode: fn(&str, &str) -> String,
    },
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
    /// The pointer to the value in `tree` that this JSON text writes. It is usually the root.
    pub json_pointer: String,
    /// If that part is base64url, the JSON text that it stands for.
    pub decoded: Option<String>,
    /// Pointers into `tree` whose values the bytes do not vouch for, though they have a stand-in.
    pub blanked: Vec<String>,
    pub(in crate::engine) home: Home,
}

impl Document {
    /// A document that nothing covers, and whose bytes are all its text.
    pub fn plain(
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
            json_pointer: String::new(),
            decoded: None,
            blanked: Vec::new(),
            bytes,
            bytes_name,
            home: Home::Elsewhere,
        }
    }

    /// A document whose bytes the signature is over.
    pub(in crate::engine) fn signed(
        name: &'static str,
        bytes_name: &'static str,
        tree: Option<Json>,
        bytes: Vec<u8>,
    ) -> Self {
        Self {
            cover: Cover::Signature,
            ..Self::plain(name, bytes_name, tree, bytes)
        }
    }

    /// The exact message, where that is a hash of what another document shows.
    pub(in crate::engine) fn hash(message: &[u8]) -> Self {
        Self {
            json: 0..0,
            ..Self::signed("Digest", "Signed bytes", None, message.to_vec())
        }
    }

    /// The JSON text that `bytes` hold, decoded if need be.
    pub fn json_text(&self) -> Option<&str> {
        match &self.decoded {
            Some(text) => Some(text),
            None => str::from_utf8(self.bytes.get(self.json.clone())?).ok(),
        }
    }

    /// The offset in `bytes` of what stands at this offset in [`json_text`](Self::json_text).
    pub fn byte_offset(&self, text_offset: usize) -> usize {
        // Base64 writes three bytes as four.
        let offset = if self.decoded.is_some() {
            text_offset * 4 / 3
        } else {
            text_offset
        };
        (self.json.start + offset).min(self.json.end)
    }
}
