//! The prefix that keeps an evidence receipt's signature from serving as anything else's, and the
//! ways in which signers get it wrong.

use std::borrow::Cow;

use crate::engine::report::{Blame, DifferenceKind, Mistake};
use crate::engine::statement::Framing;

pub const PREFIX: &[u8] = b"EZA-001/evidence-receipt/v1\0";

#[derive(Debug)]
pub struct Prefixed;

impl Framing for Prefixed {
    fn message<'a>(&self, payload: &'a [u8]) -> Cow<'a, [u8]> {
        [PREFIX, payload].concat().into()
    }
}

static MISSING_PREFIX: DifferenceKind = DifferenceKind {
    id: "missing_prefix",
    title: "The signer left out the prefix",
    blame: Blame::Signer,
};
static MISSING_SEPARATOR: DifferenceKind = DifferenceKind {
    id: "missing_separator",
    title: "The signer left out the zero byte",
    blame: Blame::Signer,
};
static SIGNED_HEX_TEXT: DifferenceKind = DifferenceKind {
    id: "signed_hex_text",
    title: "The signer signed the hex digits",
    blame: Blame::Signer,
};

pub static MISTAKES: [Mistake; 4] = [
    Mistake {
        kind: &MISSING_PREFIX,
        what: "the payload alone, without the prefix",
        message: |payload, _| payload.to_vec(),
    },
    Mistake {
        kind: &MISSING_SEPARATOR,
        what: "the prefix and the payload without the zero byte between them",
        message: |payload, _| [&PREFIX[..PREFIX.len() - 1], payload].concat(),
    },
    Mistake {
        kind: &SIGNED_HEX_TEXT,
        what: "the payload's hex digits, not its bytes",
        message: |payload, _| [PREFIX, hex::encode(payload).as_bytes()].concat(),
    },
    Mistake {
        kind: &SIGNED_HEX_TEXT,
        what: "the payload's hex digits alone, not the prefix and its bytes",
        message: |payload, _| hex::encode(payload).into_bytes(),
    },
];
