//! What the targets share. Each uses a part of it.

#![allow(dead_code)]

use counterfoil::{Context, Digest, GivenKey, KeyList, Recipe};

pub const RECIPE: &[u8] = include_bytes!("../../fixtures/other/payouts.toml");

fn key(bytes: &[u8]) -> GivenKey {
    GivenKey::parse(bytes).unwrap()
}

/// A context under which the genuine samples verify.
pub fn trusting() -> Context {
    let mut context = Context::default();
    let trust = &mut context.trust;
    let evaluator = key(include_bytes!("../../fixtures/keys/evaluator.pub"));
    trust
        .add_key_for("agent:test:evaluator", evaluator, "a sample")
        .unwrap();
    let evidence = key(include_bytes!("../../fixtures/keys/evidence.pub"));
    trust.add_key(evidence, "a sample").unwrap();
    let other = key(include_bytes!("../../fixtures/keys/other.pub"));
    trust.add_key(other, "a sample").unwrap();
    let publisher = key(include_bytes!("../../fixtures/keys/publisher.pub"));
    trust.add_publisher(publisher, "a sample");
    let list = include_bytes!("../../fixtures/keys/sar-keys.json");
    trust
        .add_key_list(KeyList::parse(list, "a sample").unwrap())
        .unwrap();
    let manifest = include_bytes!("../../fixtures/release-manifest.json");
    context.release = Some(Digest::of(manifest));
    context.recipes.push(Recipe::parse(RECIPE).unwrap());
    context
}

/// Where an edit starts, how many bytes it removes, and what it puts there.
pub type Edit<'a> = (u16, u8, &'a [u8]);

/// Random bytes are seldom TOML, so such targets edit a file that is.
pub fn edited(original: &[u8], edits: &[Edit]) -> Vec<u8> {
    let mut text = original.to_vec();
    for &(at, length, new) in edits {
        let start = usize::from(at) % (text.len() + 1);
        let end = text.len().min(start + usize::from(length));
        text.splice(start..end, new.iter().copied());
    }
    text
}
