//! What a receipt states, and how that becomes the message that is signed.

use std::borrow::Cow;
use std::fmt::Debug;
use std::sync::Arc;

/// The text that a signature is about: a payload, or the canonical form of some members.
#[derive(Clone, Debug)]
pub struct Statement {
    pub text: Vec<u8>,
    pub framing: Arc<dyn Framing>,
}

impl Statement {
    pub fn new(text: impl Into<Vec<u8>>, framing: impl Framing + 'static) -> Arc<Self> {
        Arc::new(Self {
            text: text.into(),
            framing: Arc::new(framing),
        })
    }

    /// The exact bytes that are signed.
    pub fn message(&self) -> Cow<'_, [u8]> {
        self.framing.message(&self.text)
    }
}

/// How a format prefixes, encodes or hashes a statement's text.
pub trait Framing: Debug + Send + Sync {
    fn message<'a>(&self, text: &'a [u8]) -> Cow<'a, [u8]>;

    /// The message before it is hashed, if this framing hashes.
    fn preimage<'a>(&self, text: &'a [u8]) -> Cow<'a, [u8]> {
        self.message(text)
    }

    /// The statement as a JSON object.
    fn claim<'a>(&self, text: &'a [u8]) -> Option<Cow<'a, str>> {
        str::from_utf8(text).ok().map(Cow::Borrowed)
    }
}

/// The text itself is signed.
#[derive(Debug)]
pub struct Unframed;

impl Framing for Unframed {
    fn message<'a>(&self, text: &'a [u8]) -> Cow<'a, [u8]> {
        text.into()
    }
}
