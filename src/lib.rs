//! An offline verifier for signed receipts: EZA evidence receipts, Continuity records and fixtures, and SARs.
//!
//! [`verify`] takes bytes and a [`Context`], and gives a [`Report`] for each receipt in them. A failed check is
//! data; an `Err` only ever means that a key, a profile or other input of yours cannot be used.
//!
//! ```
//! use counterfoil::{Context, GivenKey, Status};
//!
//! let receipt = include_bytes!("../fixtures/continuity/evaluation.json");
//! let key = GivenKey::parse(include_bytes!("../fixtures/keys/evaluator.pub"))?;
//!
//! let mut context = Context::default();
//! assert_eq!(counterfoil::verify(receipt, &context)[0].status(), Status::Unverified);
//!
//! context.trust.add_key(key, "evaluator.pub")?;
//! let report = &counterfoil::verify(receipt, &context)[0];
//! assert_eq!(report.status(), Status::Verified);
//!
//! let claim = report.claim().ok_or("not verified")?.value();
//! assert_eq!(claim.get("evaluation_state").and_then(|state| state.as_str()), Some("PASS"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! For a ledger, give each line to [`entries`] and call [`Entry::verify`] with [`Detail::Problems`]. To leave out
//! the command line, the inspector and their dependencies, set `default-features = false`.

#[cfg(feature = "app")]
#[doc(hidden)]
pub mod app;
mod engine;

pub use engine::*;
