//! How reports read to people. The text output and the inspector share all of it, so they cannot disagree.

pub mod diff;
pub mod escape;
pub mod headline;
pub mod paragraph;
pub mod story;
pub mod theme;
pub mod tree;

/// Such as `1 check` or `12,000 checks`.
pub fn counted(count: usize, noun: &str) -> String {
    match (count, noun) {
        (1, _) => format!("1 {noun}"),
        (_, "entry") => format!("{} entries", grouped(count)),
        _ => format!("{} {noun}s", grouped(count)),
    }
}

/// A number with commas between its thousands.
pub fn grouped(count: usize) -> String {
    indicatif::HumanCount(count as u64).to_string()
}
