//! Tests of the library, through its public API. They build without the terminal dependencies.

#![allow(clippy::unwrap_used, reason = "a test's helpers fail by panicking")]

mod acceptance;
mod cases;
mod checks;
mod common;
mod diagnosis;
mod entries;
mod forgery;
mod generate;
mod json;
mod key_forms;
mod layout;
mod material;
mod profile;
mod properties;
mod reading;
mod recipes;
mod trust;
mod unearned;
