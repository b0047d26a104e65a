//! Tests of the program: the binary as users run it, and the whole inspector by its keys.

#![cfg(unix)]
#![allow(clippy::unwrap_used, reason = "a test's helpers fail by panicking")]

mod agreement;
mod audit;
mod commands;
#[path = "../../examples/support/driver.rs"]
mod driver;
mod files;
mod inspector;
mod limits;
mod manual;
#[path = "../../examples/support/mint.rs"]
mod mint;
#[path = "../../examples/support/pty.rs"]
mod pty;
mod support;
mod terminal;
