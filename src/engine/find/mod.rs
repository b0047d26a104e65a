//! The things in what was read that each get a report.

mod contents;
mod edit;
mod entry;
mod ledger;
mod search;

pub use contents::{Contents, Strays, Value};
pub use edit::EditError;
pub use entry::Entry;
pub use ledger::{CountError, Ledger, entries, verify, verify_one};
