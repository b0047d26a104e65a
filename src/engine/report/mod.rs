//! What verifying gives: checks with their evidence, the documents that they cite, and the verdict.

mod check;
mod checklist;
mod diagnosis;
mod document;
mod evidence;
mod facts;
mod lead;
mod rule;
mod serialize;
mod status;
mod verdict;

pub use check::{Check, Gap, Outcome};
pub use checklist::{Checklist, Detail};
pub use diagnosis::{Blame, Diagnosis, Difference, DifferenceKind, Explanation};
pub use document::{Cover, Document, FILE, Home};
pub use evidence::{Evidence, Need, Place, Spot, Step, listed};
pub use facts::{Fact, Facts, Link, Previous, StatedTime};
pub use lead::{FailedDigest, FailedSignature, Hints, Lead, Mistake, SignatureBlock, Vocabulary};
pub use rule::{Concern, ENVELOPE, Format, Group, PAYLOAD, Rule, SIGNATURE};
pub use serialize::ReportJson;
pub use status::{Replay, Status};
pub use verdict::{Claim, Report};
