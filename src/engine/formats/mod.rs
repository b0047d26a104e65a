//! The signed formats. A new one is a module with a [`Handler`], and a line in [`HANDLERS`].

pub mod continuity;
pub mod envelope;
pub mod eza;
mod fields;
mod listing;
mod sar;
mod signature;

pub use signature::KEY as SIGNATURE_KEY;

use super::context::Context;
use super::json::Object;
use super::report::{Format, Sheet};
use super::subject::Subject;

/// The first handler that recognises an object gets it.
pub static HANDLERS: [&Handler; 5] = [
    &eza::HANDLER,
    &continuity::EVALUATION,
    &continuity::OUTCOME,
    &continuity::ASSERTION,
    &sar::HANDLER,
];

#[derive(Debug)]
pub struct Handler {
    pub format: Format,
    pub recognises: fn(&Object) -> bool,
    /// Decides every rule of the format.
    pub check: fn(&mut Sheet, &Receipt, &Context),
}

/// An object that a handler recognised, in its surroundings.
#[derive(Clone, Copy)]
pub struct Receipt<'a> {
    pub object: &'a Object,
    pub subject: &'a Subject,
}

pub fn recognise(object: &Object) -> Option<&'static Handler> {
    HANDLERS
        .into_iter()
        .find(|handler| (handler.recognises)(object))
}
