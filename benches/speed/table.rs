//! Chooses the rows to run, and prints them as Markdown.

use std::fs;
use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;

/// A bound, and its unit.
#[derive(Clone, Copy)]
pub enum Target {
    AtLeast(f64, &'static str),
    AtMost(f64, &'static str),
    /// The row is only for the record.
    Unbounded(&'static str),
}

/// A figure in the unit of the row's target.
pub struct Measured {
    value: f64,
    aside: Option<String>,
}

impl Measured {
    pub fn new(value: f64) -> Self {
        Self { value, aside: None }
    }

    pub fn milliseconds(seconds: f64) -> Self {
        Self::new(1e3 * seconds)
    }

    /// Adds a remark, which is shown in brackets.
    pub fn aside(mut self, aside: String) -> Self {
        self.aside = Some(aside);
        self
    }
}

pub struct Table {
    words: Vec<String>,
    rows: usize,
    failures: usize,
}

impl Table {
    pub fn start(words: impl Iterator<Item = String>) -> Self {
        let processor = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        let has_ifma = processor.contains("avx512ifma");
        println!(
            "{} threads, AVX-512 IFMA: {has_ifma}\n",
            rayon::current_num_threads()
        );
        if cfg!(debug_assertions) {
            println!("A debug build, on a hundredth of the data: the figures mean nothing.\n");
        }
        println!("| What | Measured | Target | |\n|---|---|---|---|");
        Self {
            words: words.map(|word| word.to_lowercase()).collect(),
            rows: 0,
            failures: 0,
        }
    }

    /// Whether one of the words that were given contains `phrase`.
    pub fn was_asked_for(&self, phrase: &str) -> bool {
        self.words.iter().any(|word| word.contains(phrase))
    }

    /// Runs the row if it is wanted. So `measure` must itself generate the data that it needs.
    pub fn row(&mut self, name: &str, target: Target, measure: impl FnOnce() -> Measured) {
        let lowercase = name.to_lowercase();
        let is_named = self.words.iter().any(|word| lowercase.contains(word));
        if !is_named && !self.words.is_empty() {
            return;
        }
        self.rows += 1;

        // A row whose assertion fails has no figure, but the rows after it are still worth having.
        let Ok(Measured { value, aside }) = panic::catch_unwind(AssertUnwindSafe(measure)) else {
            self.failures += 1;
            println!("| {name} | | {} | **failed** |", target.text());
            return;
        };
        let decimals = usize::from(value < 20.0);
        let aside = aside.map(|aside| format!(" ({aside})")).unwrap_or_default();
        let figure = format!("{value:.decimals$}{}{aside}", target.unit());
        println!(
            "| {name} | {figure} | {} | {} |",
            target.text(),
            target.verdict(value)
        );
    }

    pub fn finish(self) -> ExitCode {
        if self.rows == 0 {
            eprintln!("No row's name contains any of {:?}.", self.words);
            return ExitCode::FAILURE;
        }
        if self.failures > 0 {
            eprintln!("{} of {} rows failed.", self.failures, self.rows);
            return ExitCode::FAILURE;
        }
        ExitCode::SUCCESS
    }
}

impl Target {
    fn unit(self) -> &'static str {
        match self {
            Self::AtLeast(_, unit) | Self::AtMost(_, unit) | Self::Unbounded(unit) => unit,
        }
    }

    fn text(self) -> String {
        match self {
            Self::AtLeast(least, unit) => format!("{least}{unit} or more"),
            Self::AtMost(most, unit) => format!("at most {most}{unit}"),
            Self::Unbounded(_) => String::new(),
        }
    }

    fn verdict(self, value: f64) -> &'static str {
        match self {
            Self::AtLeast(least, _) if value >= least => "met",
            Self::AtMost(most, _) if value <= most => "met",
            Self::Unbounded(_) => "",
            _ => "**missed**",
        }
    }
}
