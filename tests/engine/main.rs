//! Tests of the library, through its public API. They build without the terminal dependencies.

#![allow(clippy::unwrap_used, reason = "a test's helpers fail by panicking")]

mod common;
mod diagnosis;
