//! Tests of the library, through its public API. They build without the terminal dependencies.

#![allow(clippy::unwrap_used, reason = "a test's helpers fail by panicking")]

mod acceptance;
mod audit;
mod cases;
mod checks;
mod common;
mod diagnosis;
mod entries;
mod findings;
mod forgery;
mod generate;
mod json;
mod key_forms;
mod layout;
mod material;
mod profile;
mod properties;
mod query;
mod reading;
mod recipes;
mod trust;
mod unearned;
