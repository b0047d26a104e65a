//! Tests of the library, through its public API. They build without the terminal dependencies.

#![allow(clippy::unwrap_used, reason = "a test's helpers fail by panicking")]

mod acceptance;
mod cases;
mod checks;
mod common;
mod diagnosis;
mod entries;
mod findings;
mod json;
mod material;
mod profile;
mod properties;
mod trust;
