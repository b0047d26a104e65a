//! The tour: built-in samples, under keys that are trusted nowhere else.

use anyhow::Result;

use crate::app::input::{Input, Plan};
use crate::app::session::Session;
use crate::{Digest, GivenKey, KeyList};

const TRUSTED_HERE: &str = "the demo, trusted only here";

pub struct Sample {
    name: &'static str,
    bytes: &'static [u8],
    pub caption: &'static str,
    /// Which key to press next.
    pub next: &'static str,
}

macro_rules! fixture {
    ($name:literal) => {
        include_bytes!(concat!("../../../fixtures/", $name))
    };
}

macro_rules! samples {
    ($($name:literal: $caption:literal, $next:literal;)*) => {
        &[$(Sample { name: $name, bytes: fixture!($name), caption: $caption, next: $next }),*]
    };
}

pub static SAMPLES: &[Sample] = samples! {
    "eza/read.json": "A genuine receipt.", "j and k walk its checks; > goes on.";
    "eza/contradiction.json": "Well signed, yet it contradicts itself.", "] steps through its faults.";
    "continuity/edited.json": "A FAIL was edited to PASS.", "Press e and type FAIL back; then >.";
    "continuity/signer-mistake.json": "No forgery: the signer's own mistake.", "j shows what verifies; then >.";
    "eza/wrong-release.json": "Genuine, but for the wrong release.", "x shows the bytes as hex; then >.";
    "replay/01-valid-committed-spec-pass.json": "A PASS, replayed from its action.", "d turns its documents; then >.";
    "continuity/unearned-pass.json": "A signed PASS that was not earned.", "Press e and type 1000; then >.";
    "replay/02-missing-acceptance-spec-indeterminate.json": "With no spec, INDETERMINATE is right.", "Press > to go on.";
    "replay/03-malformed-acceptance-spec-indeterminate.json": "It reproduces, but nobody signed it.", "Press > to go on.";
    "replay/04-caller-submitted-replacement-spec-rejected.json": "A caller's own spec gets no receipt.", "Press > to go on.";
    "eza/one-digit.json": "One digit of the payload was changed.", "Tab moves to it; then >.";
    "continuity/unknown-signer.json": "Its own key proves nothing.", "j shows its fingerprint; then >.";
    "sar/verdict.json": "A SAR with a note that nobody signed.", "Press > to go on.";
    "continuity/damaged.json": "A damaged file still opens.", "Esc lists the samples; q quits.";
};

pub fn session() -> Result<Session> {
    let inputs = SAMPLES
        .iter()
        .map(|sample| Input::in_memory(sample.name, sample.bytes))
        .collect();
    let mut session = Session {
        plan: Plan::of("demo", inputs),
        ..Session::default()
    };
    let trust = &mut session.context.trust;
    trust.add_key(
        GivenKey::parse(fixture!("keys/evidence.pub"))?,
        TRUSTED_HERE,
    )?;
    trust.add_key_for(
        "agent:test:evaluator",
        GivenKey::parse(fixture!("keys/evaluator.pub"))?,
        TRUSTED_HERE,
    )?;
    trust.set_key_list(KeyList::parse(
        fixture!("keys/sar-keys.json"),
        TRUSTED_HERE,
    )?);
    session.context.release = Some(Digest::of(fixture!("release-manifest.json")));
    Ok(session)
}
