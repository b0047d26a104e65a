//! The things in what was read that each get a report.
//!
//! `contents` takes the fragments of a block, `search` walks each value and asks the formats what
//! its objects are, and [`Entry::verify`] hands what was found to its format's checks.

mod ambiguity;
mod contents;
mod edit;
mod entry;
mod ledger;
mod search;

pub use contents::{Contents, Strays, Unsound, Value};
pub use edit::EditError;
pub use entry::Entry;
pub use ledger::{CountError, Ledger, entries, verify, verify_one};
