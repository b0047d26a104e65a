//! What verifying gives: checks with their evidence, the documents they cite, and the verdict.

mod check;
mod document;
mod rule;
mod sheet;
mod signed;
mod verdict;

pub use check::{Check, Evidence, Input, Outcome, Place, Spot, Step};
pub use document::{Cover, Document};
pub(crate) use document::{FILE, Home};
pub(crate) use rule::cite;
pub use rule::{Format, Rule};
pub use sheet::Detail;
pub(crate) use sheet::Sheet;
pub(crate) use signed::{Act, Facts, Framing, Role, Signed, Suspect, Vocabulary};
pub use verdict::{Claim, Replay, Report, Status};
