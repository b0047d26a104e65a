//! The command line as it is typed.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::Query;
use crate::app::run::DEFAULT_DIAGNOSES;
use crate::app::session::Options;

const EXAMPLES: &str = "\
Examples:
  counterfoil                                        take the demo tour
  counterfoil receipt.json --key signer.pub          inspect a receipt
  counterfoil verify ledger.jsonl --key signer.pub   judge every receipt
  counterfoil replay fixtures/ --key signer.pub      recompute each evaluation
  counterfoil audit inbox/ --key signer.pub --html report.html

Exit status: 0 verified, 1 rejected, 2 could not do the job, 3 unverified.";

const VERIFY_EXAMPLES: &str = "\
Examples:
  counterfoil verify evaluation.json --key agent:acme:evaluator=evaluator.pub
  counterfoil verify eza.json --key evidence.pub --release-manifest manifest.json
  counterfoil verify sar.json --key-list sar-keys.json --format claim
  counterfoil verify august.zip server.log.gz --key signer.pub --format json

Exit status: 0 verified, 1 rejected, 2 could not do the job, 3 unverified.";

const REPLAY_EXAMPLES: &str = "\
Examples:
  counterfoil replay fixtures/ --key evaluator.pub
  counterfoil replay receipts.jsonl --key evaluator.pub --material ledgers/
  counterfoil replay receipt.json --key evaluator.pub --material action/ --submitted-output output.json

Exit status: 0 reproduced, 1 diverged, 2 could not do the job, 3 incomplete.";

const AUDIT_EXAMPLES: &str = "\
Examples:
  counterfoil audit inbox/ --key evaluator.pub --html report.html --csv entries.csv
  counterfoil audit ledger.jsonl --bindings bindings.json --publisher-key publisher.pub --format json
  counterfoil audit --case august.toml --where mark:escalate --csv escalated.csv

Exit status: 0 all verified, 1 a rejection or a conflict, 2 could not do the job, 3 something unverified.";

const LEARN_EXAMPLES: &str = "\
Examples:
  counterfoil learn samples.jsonl --key signer.pub > draft.toml
  counterfoil verify ledger.jsonl --key signer.pub --recipe draft.toml

Read the draft's comments before you use it.

Exit status: 0 a draft was printed, 2 could not do the job, 3 nothing fits.";

/// Inspect and verify signed receipts, offline
///
/// With paths and no command it opens the inspector, or acts as `verify` when its output is not a terminal.
/// With no path and nothing piped in, it opens a demo.
#[derive(Debug, Parser)]
#[command(name = "counterfoil", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true, max_term_width = 120)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub inspect: Verify,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Judge every receipt
    #[command(after_help = VERIFY_EXAMPLES, mut_arg("paths", |paths| paths.required_unless_present("case")))]
    Verify(Verify),
    /// Say whether each fixture or evaluation reproduces from its committed action
    #[command(after_help = REPLAY_EXAMPLES, mut_arg("paths", |paths| paths.required_unless_present("case")))]
    Replay(ReplayArguments),
    /// Sum up a set of receipts, with findings across them
    #[command(after_help = AUDIT_EXAMPLES, mut_arg("paths", |paths| paths.required_unless_present("case")))]
    Audit(AuditArguments),
    /// Write one receipt's exact signed bytes; it needs no key
    #[command(after_help = "Example:\n  counterfoil bytes receipt.json | sha256sum")]
    Bytes {
        /// A file with one receipt, or - for standard input
        path: PathBuf,
        /// Recognise the layout that this shipped recipe, or the one in this file, describes
        #[arg(long, value_name = "NAME|FILE")]
        recipe: Vec<String>,
    },
    /// Write the RFC 8785 form of a JSON document
    #[command(after_help = "Example:\n  counterfoil canon commitment.json | sha256sum")]
    Canon {
        /// A JSON file, or - for standard input
        path: PathBuf,
    },
    /// List the checks, or explain one
    #[command(
        after_help = "Examples:\n  counterfoil explain\n  counterfoil explain signature.valid"
    )]
    Explain {
        /// A check's id, a group such as replay, or a finding such as conflict
        check: Option<String>,
    },
    /// Print the built-in EZA result profile
    #[command(after_help = "Example:\n  counterfoil profile > mine.toml")]
    Profile,
    /// List the shipped recipes for other signed JSON, or print one
    #[command(
        after_help = "Examples:\n  counterfoil recipes\n  counterfoil recipes acta > mine.toml"
    )]
    Recipes {
        /// A shipped recipe's name
        name: Option<String>,
    },
    /// Draft a recipe from samples of an unknown layout; a draft is not a verdict
    #[command(after_help = LEARN_EXAMPLES)]
    Learn(Learn),
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    Man,
}

#[derive(Debug, Args)]
pub struct Common {
    /// Files, logs, folders and archives, or - for standard input
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Use only ASCII characters
    #[arg(long)]
    pub ascii: bool,
    /// Use this many threads [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
    /// Search for the cause of at most N failures; causes already found are tried on all
    #[arg(long, value_name = "N", default_value_t = DEFAULT_DIAGNOSES)]
    pub diagnose: usize,
    /// List only what this query selects, such as 'status:rejected time:2026-08-20'; the totals and the exit status stay whole
    #[arg(long = "where", value_name = "QUERY", allow_hyphen_values = true, value_parser = Query::parse)]
    pub query: Option<Query>,
    /// Take the paths, options and marks in this case file; the inspector also saves them there
    #[arg(long, value_name = "FILE")]
    pub case: Option<PathBuf>,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Debug, Args)]
pub struct Verify {
    /// Print in this format [default: text]
    #[arg(long, value_enum)]
    pub format: Option<ReportFormat>,
    /// Print every entry in full, with the evidence of passing checks
    #[arg(long, short)]
    pub verbose: bool,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Debug, Args)]
pub struct ReplayArguments {
    /// Print in this format
    #[arg(long, value_enum, default_value = "text")]
    pub format: SummaryFormat,
    /// Print every entry in full, with the evidence of passing checks
    #[arg(long, short)]
    pub verbose: bool,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Debug, Args)]
pub struct AuditArguments {
    /// Print in this format
    #[arg(long, value_enum, default_value = "text")]
    pub format: SummaryFormat,
    /// Also write a self-contained page
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Also write one row for each entry
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Debug, Args)]
pub struct Learn {
    /// Files, logs, folders and archives with samples, or - for standard input
    #[arg(value_name = "PATH", required = true)]
    pub paths: Vec<PathBuf>,
    /// Try this Ed25519 public key, or the one in this file [default: those that the samples present]
    #[arg(long, value_name = "KEY", allow_hyphen_values = true)]
    pub key: Vec<String>,
    /// Try the keys in this sar-keys.json or JWKS
    #[arg(long, value_name = "FILE")]
    pub key_list: Vec<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum ReportFormat {
    Text,
    Json,
    Claim,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum SummaryFormat {
    Text,
    Json,
}
