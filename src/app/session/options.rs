use std::path::PathBuf;

/// What to trust, and what to replay from. Nothing is taken from the environment or the working folder.
#[derive(clap::Args, Clone, Debug, Default, PartialEq)]
#[command(about = None, long_about = None)]
pub struct Options {
    /// Trust this Ed25519 public key, or the one in this file; agent:NAME=KEY trusts it for one identity
    #[arg(
        long,
        value_name = "KEY",
        allow_hyphen_values = true,
        help_heading = "Trust"
    )]
    pub key: Vec<String>,

    /// Trust the keys in this Agent Key Binding Assertion, once it verifies under --publisher-key
    #[arg(long, value_name = "FILE", help_heading = "Trust")]
    pub bindings: Option<PathBuf>,

    /// Trust this key, or its sha256: fingerprint, for binding assertions alone
    #[arg(
        long,
        value_name = "KEY",
        allow_hyphen_values = true,
        help_heading = "Trust"
    )]
    pub publisher_key: Option<String>,

    /// Take SAR keys from this sar-keys.json or JWKS, and cross-check all other keys against it
    #[arg(long, value_name = "FILE", help_heading = "Trust")]
    pub key_list: Option<PathBuf>,

    /// Expect EZA receipts to name the release with this SHA-256
    #[arg(long, value_name = "DIGEST", help_heading = "EZA")]
    pub release: Option<String>,

    /// Expect EZA receipts to name the release whose manifest this is
    #[arg(
        long,
        value_name = "FILE",
        conflicts_with = "release",
        help_heading = "EZA"
    )]
    pub release_manifest: Option<PathBuf>,

    /// Read EZA results by this profile, in place of the assumed one
    #[arg(long, value_name = "FILE", help_heading = "EZA")]
    pub profile: Option<PathBuf>,

    /// Replay from the committed actions and outputs in this file, ledger or folder
    #[arg(long, value_name = "PATH", help_heading = "Replay")]
    pub material: Vec<PathBuf>,

    /// Replay a single receipt against the output in this file
    #[arg(long, value_name = "FILE", help_heading = "Replay")]
    pub submitted_output: Option<PathBuf>,
}
