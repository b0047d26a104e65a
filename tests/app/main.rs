//! Tests of the program: the binary as users run it, and the whole inspector by its keys.

#![cfg(unix)]
#![allow(clippy::unwrap_used, reason = "a test's helpers fail by panicking")]

mod agreement;
mod arrival;
mod audit;
mod commands;
mod common;
mod exits;
mod files;
mod inspector;
mod limits;
mod manual;
mod month;
mod pty;
mod recipes;
mod terminal;
