//! Bytes and trust go in, and reports come out. Nothing here has a terminal, a clock, a file or a
//! network.
//!
//! Each module uses only those above it in this list:
//!
//! 1. `json`, `digest`, `encoding`, `time`: values.
//! 2. `read`: from bytes to the JSON values in them.
//! 3. `statement`, `trust`: what is signed, the keys, and the one signature check.
//! 4. `report`: the checklist, and the verdict that follows from it.
//! 5. `signature`, `records`: the rules that all formats share, and many reports as a table.
//! 6. `formats`: one folder for each.
//! 7. `find`: the entries in what was read.
//! 8. `diagnose`, `audit`: what is built on reports.
//!
//! # How a receipt becomes verified
//!
//! 1. `find::search` walks a value, and `formats::classify` picks each receipt's format.
//! 2. [`Entry::verify`] starts a `Checklist` in which every rule of that format is blocked.
//! 3. The format's `Handler::check` decides its rules. It builds the `Statement` that is signed,
//!    and puts it in a `signature::Request` with the signature and the signer's name.
//! 4. `Trust::keys_for` gives that signer's keys, and `trust::verify` tries them. Only it can make
//!    a `Proof`, which `Attempt::record` hands to the checklist.
//! 5. `Status::of` says verified if there is a proof, and no check has failed or is blocked.
//!    [`Report::claim`] reads the claim back from the proof's statement.

mod audit;
mod diagnose;
mod digest;
mod encoding;
mod find;
mod formats;
pub mod json;
mod read;
mod records;
mod report;
mod signature;
mod statement;
mod time;
mod trust;

pub use audit::{
    Audit, Candidate, Cause, CauseKind, Comparison, Completion, KeyUse, Mark, Period, Query,
    QueryError, TimeSpan, TimeUnit, Timeline,
};
pub use diagnose::{Effort, KnownCauses, difference_kinds};
pub use digest::Digest;
pub use find::{
    Contents, CountError, EditError, Entry, Ledger, Strays, Unsound, Value, entries, verify,
    verify_one,
};
pub use formats::{
    BindingsError, Context, Exhibit, GivenKey, Material, MissingBodies, Pieces, Profile,
    ProfileError, Provenance, Reach, Recipe, RecipeError, finding_kinds, formats,
};
pub use formats::{Draft, NoDraft, Sample, learn};
pub use read::{
    Block, BlockHeader, MAX_DOCUMENT_BYTES, Pace, ReadError, Reader, StreamError, decode_text,
    read_json,
};
pub use records::{
    ActionRows, Finding, FindingKind, HashChain, Position, Record, Remark, Row, Subject, Summary,
    Traits,
};
pub use report::{
    Check, Claim, Cover, Detail, Diagnosis, Difference, DifferenceKind, Document, Evidence,
    Explanation, Fact, Format, Group, Need, Outcome, Place, Replay, Report, ReportJson, Rule, Spot,
    Status, Step,
};
pub use time::Time;
pub use trust::{Credential, Grant, KeyError, KeyList, KeyListError, PublicKey, Trust, TrustedKey};
