//! The program around the engine. It is public only for the binary, the tests and the benchmarks,
//! and may change freely.
//!
//! Imports run one way: `cli` → `inspector` → `output` → `case` → `run` → `present` → `session` →
//! `input` → the engine.

pub mod case;
pub mod cli;
pub mod input;
pub mod inspector;
mod lock;
pub mod output;
pub mod present;
pub mod run;
pub mod session;
mod whole_file;
