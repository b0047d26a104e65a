//! Recipes: ten lines of TOML that describe a layout of signed JSON. They share the one JSON
//! writer and the one signature check with every other format.

mod chain;
mod check;
mod coverage;
mod encoding;
mod file;
mod layout;
mod learn;
mod shipped;

use std::sync::Arc;

pub use chain::{FINDINGS, compare};
pub use check::ByRecipe;
use layout::Layout;
pub use learn::{Draft, NoDraft, Sample, learn};

use crate::engine::digest::Digest;
use crate::engine::read::decode_text;

/// Why a recipe cannot be used.
#[derive(Clone, Debug, thiserror::Error)]
#[error("line {line}: {cause}")]
#[non_exhaustive]
pub struct RecipeError {
    /// The line at fault, counted from 1.
    pub line: usize,
    /// What is wrong there.
    pub cause: String,
}

/// The description of one layout.
#[derive(Clone, Debug)]
pub struct Recipe(Arc<RecipeData>);

#[derive(Debug)]
struct RecipeData {
    text: String,
    layout: Layout,
}

impl Recipe {
    /// Reads a recipe in TOML.
    pub fn parse(bytes: &[u8]) -> Result<Self, RecipeError> {
        let text = decode_text(bytes).map_err(|error| RecipeError {
            line: 1,
            cause: error.to_string(),
        })?;
        match file::read(&text) {
            Ok(layout) => Ok(Self(Arc::new(RecipeData {
                text: text.into_owned(),
                layout,
            }))),
            Err(fault) => {
                let before = text.bytes().take(fault.offset);
                let line = 1 + before.filter(|&byte| byte == b'\n').count();
                Err(RecipeError {
                    line,
                    cause: fault.cause,
                })
            }
        }
    }

    /// The name that reports call it by.
    pub fn name(&self) -> &str {
        &self.0.layout.name
    }

    /// Its TOML, with its comments.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// The SHA-256 of that text.
    pub fn digest(&self) -> Digest {
        Digest::of(self.text().as_bytes())
    }

    /// Whether its receipts link to each other.
    pub fn has_chain(&self) -> bool {
        self.0.layout.chain.is_some()
    }

    fn layout(&self) -> &Layout {
        &self.0.layout
    }
}
