//! What counterfoil's tests, examples and benchmarks share.
//!
//! All of its input is its own, so it fails by panicking.

pub mod driver;
pub mod generated;
pub mod json;
pub mod mint;
pub mod month;
pub mod pack;
pub mod pty;

use std::path::Path;

/// The folder that holds counterfoil's `Cargo.toml`.
pub fn project_root() -> &'static Path {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    here.ancestors().nth(2).unwrap()
}
