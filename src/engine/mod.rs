//! Bytes and trust go in, and reports come out. Nothing here has a terminal, a clock, a file or a network.

pub mod bindings;
pub mod context;
pub mod diagnose;
pub mod digest;
mod encoding;
pub mod entry;
mod fixture;
mod formats;
pub mod join;
pub mod json;
pub mod profile;
pub mod replay;
pub mod report;
pub mod source;
mod subject;
mod time;
pub mod trust;

use context::Context;
use report::{Detail, Format, Report};

/// Verifies every entry in one JSON document, with evidence for each check.
pub fn verify(document: &[u8], context: &Context) -> Vec<Report> {
    entry::entries(document)
        .map(|entry| entry.verify(context, Detail::Evidence))
        .collect()
}

/// Every kind of entry that can be verified, with its rules.
pub fn formats() -> impl Iterator<Item = &'static Format> {
    formats::HANDLERS
        .into_iter()
        .map(|handler| &handler.format)
        .chain([&fixture::FORMAT])
}
