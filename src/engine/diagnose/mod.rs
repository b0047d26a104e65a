//! Why a signature or a digest fails. Ed25519 says only no, so this tries the mistakes that
//! signers make and the edits that files suffer, and names the one under which it does hold.
//!
//! A [`Remedy`](signature::Remedy) is some `habits` of writing JSON and at most one `change`.
//! `signature` and `digest` try them, `search` chooses which, and `known` reuses those that
//! worked. The `costly` searches and the one for a `character` stand alone.

mod change;
mod character;
mod costly;
mod digest;
mod habits;
mod kinds;
mod known;
mod rewrite;
mod search;
mod signature;
mod spelling;
mod suspects;
mod unicode;

pub use kinds::difference_kinds;
pub use known::KnownCauses;

use super::report::{Diagnosis, Report};
use super::trust::Trust;

/// How hard to look.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// Everything but single characters, dropped time digits and any member order. It takes
    /// hundredths of a second, on the calling thread.
    Quick,
    /// Those too. It can take a second, on every core.
    Full,
}

impl Report {
    /// Looks for bytes, or a key in `trust`, under which each failed signature or digest holds.
    /// The result keeps the explanations that the report already has. It is none if nothing
    /// [is diagnosable](Self::is_diagnosable).
    pub fn diagnose(&self, trust: &Trust, effort: Effort) -> Option<Diagnosis> {
        self.is_diagnosable()
            .then(|| search::run(self, trust, effort).diagnosis)
    }
}
