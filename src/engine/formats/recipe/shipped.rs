//! The recipes that are part of the program. None is used unless the user asks for it.

use std::sync::LazyLock;

use super::Recipe;
use crate::engine::json::{Json, Object};

const TEXTS: [&str; 9] = [
    include_str!("shipped/acta.toml"),
    include_str!("shipped/acta-v2.toml"),
    include_str!("shipped/aerf.toml"),
    include_str!("shipped/agent-passport.toml"),
    include_str!("shipped/continuity-receipt.toml"),
    include_str!("shipped/obsigna.toml"),
    include_str!("shipped/pipelock.toml"),
    include_str!("shipped/pipelock-v2.toml"),
    include_str!("shipped/signet.toml"),
];

static SHIPPED: LazyLock<Vec<Recipe>> = LazyLock::new(|| {
    #[expect(
        clippy::expect_used,
        reason = "the texts are part of the program, and a test loads them"
    )]
    let parse = |text: &&str| Recipe::parse(text.as_bytes()).expect("a shipped recipe is valid");
    TEXTS.iter().map(parse).collect()
});

impl Recipe {
    /// The recipes that are part of the program.
    pub fn shipped() -> &'static [Self] {
        &SHIPPED
    }

    pub(in crate::engine) fn shipped_for(object: &Object) -> Option<&'static Self> {
        let value = Json::Object(object.clone());
        SHIPPED
            .iter()
            .find(|recipe| recipe.layout().matches(&value))
    }
}
