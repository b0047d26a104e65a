//! The part of a recipe that decides whether a signature holds.

use super::places::{is_object_at, parent};
use super::styles::NamedStyle;
use crate::engine::formats::recipe::coverage::Coverage;
use crate::engine::formats::recipe::encoding::Encoding;
use crate::engine::formats::recipe::layout::Wrapping;
use crate::engine::json::{Json, lies_within};
use crate::engine::trust::Signature;

#[derive(Clone, Debug)]
pub struct Guess {
    pub signature: String,
    pub encoding: Encoding,
    pub coverage: Coverage,
    pub style: &'static NamedStyle,
    pub wrapping: Wrapping,
}

impl Guess {
    pub fn signature_in(&self, receipt: &Json) -> Option<Signature> {
        self.encoding.signature(receipt.at(&self.signature)?)
    }

    /// The signed text, without prefix or hash.
    pub fn text(&self, receipt: &Json) -> Option<String> {
        Some(self.style.style.write(&self.coverage.signed_part(receipt)?))
    }

    /// The pointer to the smallest object that holds both the signature and what is signed.
    pub fn receipt_in(&self, sample: &Json) -> &str {
        let mut root = self.coverage.signed.as_str();
        let will_do = |root| lies_within(&self.signature, root) && is_object_at(sample, root);
        while !root.is_empty() && !will_do(root) {
            root = parent(root);
        }
        root
    }

    /// The same layout, with pointers that start at `root`. All of them must lead there.
    pub fn seen_from_inside(&self, root: &str) -> Self {
        self.with_pointers(|pointer| pointer.strip_prefix(root).unwrap_or(pointer).to_owned())
    }

    /// The same layout, in a value that holds the receipt at `place`.
    pub fn seen_from_outside(&self, place: &str) -> Self {
        self.with_pointers(|pointer| [place, pointer].concat())
    }

    fn with_pointers(&self, moved: impl Fn(&str) -> String) -> Self {
        let all = |pointers: &Vec<String>| pointers.iter().map(|pointer| moved(pointer)).collect();
        let coverage = Coverage {
            signed: moved(&self.coverage.signed),
            only: self.coverage.only.as_ref().map(all),
            omit: all(&self.coverage.omit),
            blank: all(&self.coverage.blank),
            null: all(&self.coverage.null),
        };
        Self {
            signature: moved(&self.signature),
            coverage,
            ..self.clone()
        }
    }
}
