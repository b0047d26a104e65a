//! The program around the engine. It is public only for the binary, the tests and the benchmarks, and may change freely.
//!
//! Imports run one way: `cli` → `inspector` → `output` → `run` → `session`, `present` → `input` → the engine.

pub mod cli;
mod input;
pub mod inspector;
pub mod output;
pub mod present;
mod run;
pub mod session;
