//! Signs receipts with disposable keys. The product never signs.
//!
//! It shares no code with the engine, so the two check each other. Each format has a file, which
//! adds its way of signing to [`Key`].

mod action;
mod continuity;
mod credential;
mod dsse;
mod eza;
mod jws;
mod key;
mod payout;
mod sar;

pub use action::*;
pub use continuity::*;
pub use credential::*;
pub use dsse::*;
pub use eza::*;
pub use jws::*;
pub use key::{Key, Manner};
pub use payout::*;
pub use sar::*;

pub use crate::json::{ToText, canonical, compact, digest, lines, pretty, sha256, with, without};
