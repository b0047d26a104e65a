//! The options that say what to trust and what to read.

use std::borrow::Cow;
use std::path::PathBuf;

use crate::Need;

/// Nothing is taken from the environment or the working folder.
#[derive(clap::Args, Clone, Debug, Default, PartialEq)]
#[command(about = None, long_about = None)]
pub struct Options {
    /// Trust this Ed25519 public key, or the one in this file; NAME=KEY trusts it for one signer or key id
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

    /// Take keys by their id from this sar-keys.json or JWKS, and cross-check other keys against it
    #[arg(long, value_name = "FILE", help_heading = "Trust")]
    pub key_list: Vec<PathBuf>,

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

    /// Replay from the committed actions and outputs in this file, folder or archive
    #[arg(long, value_name = "PATH", help_heading = "Replay")]
    pub material: Vec<PathBuf>,

    /// Replay a single receipt against the output in this file
    #[arg(long, value_name = "FILE", help_heading = "Replay")]
    pub submitted_output: Option<PathBuf>,

    /// Recognise the layout that this shipped recipe, or the one in this file, describes
    #[arg(long, value_name = "NAME|FILE", help_heading = "Reading")]
    pub recipe: Vec<String>,

    /// Leave out what matches this pattern in folders and archives, such as '*.pdf'
    #[arg(long, value_name = "GLOB", help_heading = "Reading")]
    pub skip: Vec<String>,

    /// Exit with 3 on any warning or finding
    #[arg(long)]
    pub strict: bool,
}

impl Options {
    /// The sentence that names the option by which a need is met.
    pub fn hint(need: &Need) -> Cow<'static, str> {
        match need {
            Need::Key => "Add --key with the signer's public key.".into(),
            Need::KeyFor(name) => format!("Add --key {name}=KEY.").into(),
            Need::PublisherKey => "Add --publisher-key with the publisher's key.".into(),
            Need::Release => "Add --release or --release-manifest.".into(),
            Need::Profile => "Add --profile with a profile that describes it.".into(),
            Need::Material => "Add its file, or --material.".into(),
            Need::Output => "Add its file, --material or --submitted-output.".into(),
            Need::Recipe(name) => format!("Add --recipe {name}.").into(),
            Need::NewRecipe => "`counterfoil learn` can draft a recipe for --recipe.".into(),
        }
    }
}
