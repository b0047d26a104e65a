//! The built-in files, and the keys that the demo trusts.

use anyhow::Result;

use crate::app::input::{Input, Plan};
use crate::app::session::Session;
use crate::{GivenKey, KeyList};

const TRUSTED_HERE: &str = "the demo, trusted only here";
const EVALUATOR: &str = "agent:test:evaluator";

pub struct DemoFile {
    pub path: &'static str,
    pub bytes: &'static [u8],
}

macro_rules! fixture {
    ($path:literal) => {
        DemoFile {
            path: $path,
            bytes: include_bytes!(concat!("../../../../fixtures/", $path)),
        }
    };
}
pub(super) use fixture;

/// Each with its caption.
pub static SAMPLES: &[(DemoFile, &str)] = &[
    (fixture!("eza/read.json"), "A genuine EZA receipt."),
    (
        fixture!("eza/contradiction.json"),
        "Well signed, yet it contradicts itself.",
    ),
    (
        fixture!("eza/wrong-release.json"),
        "Genuine, but for the wrong release.",
    ),
    (
        fixture!("eza/one-digit.json"),
        "One digit of the payload was changed.",
    ),
    (
        fixture!("continuity/edited.json"),
        "A FAIL was edited to PASS. Open it, press e and type FAIL.",
    ),
    (
        fixture!("continuity/signer-mistake.json"),
        "No forgery: the signer's own mistake.",
    ),
    (
        fixture!("continuity/unearned-pass.json"),
        "A PASS that was not earned. Open it, press e and type 1000.",
    ),
    (
        fixture!("continuity/unknown-signer.json"),
        "Its own key proves nothing.",
    ),
    (
        fixture!("continuity/damaged.json"),
        "A damaged file still opens.",
    ),
    (
        fixture!("replay/01-valid-committed-spec-pass.json"),
        "A PASS, replayed from its action.",
    ),
    (
        fixture!("replay/02-missing-acceptance-spec-indeterminate.json"),
        "With no spec, INDETERMINATE is right.",
    ),
    (
        fixture!("replay/03-malformed-acceptance-spec-indeterminate.json"),
        "It reproduces, but nobody signed it.",
    ),
    (
        fixture!("replay/04-caller-submitted-replacement-spec-rejected.json"),
        "A caller's own spec gets no receipt.",
    ),
    (
        fixture!("sar/verdict.json"),
        "A SAR with a note that nobody signed.",
    ),
    (
        fixture!("other/token.jws"),
        "A JWS, decoded and tied to its signed bytes.",
    ),
    (fixture!("other/envelope.json"), "A DSSE envelope."),
    (fixture!("other/credential.json"), "A W3C credential."),
];

pub fn session(files: impl IntoIterator<Item = &'static DemoFile>) -> Result<Session> {
    let input = |file: &DemoFile| {
        let name = file.path.rsplit('/').next().unwrap_or(file.path);
        Input::in_memory(name, file.bytes.into())
    };
    let mut session = Session {
        plan: Plan::of("demo", files.into_iter().map(input).collect()),
        ..Session::default()
    };
    let trust = &mut session.context.trust;
    for key in [fixture!("keys/evidence.pub"), fixture!("keys/other.pub")] {
        trust.add_key(GivenKey::parse(key.bytes)?, TRUSTED_HERE)?;
    }
    for (name, key) in [
        (EVALUATOR, fixture!("keys/evaluator.pub")),
        (EVALUATOR, fixture!("month/keys/evaluator-retired.pub")),
        ("agent:test:executor", fixture!("keys/executor.pub")),
    ] {
        trust.add_key_for(name, GivenKey::parse(key.bytes)?, TRUSTED_HERE)?;
    }
    for list in [
        fixture!("keys/sar-keys.json"),
        fixture!("month/keys/key-list.json"),
    ] {
        trust.add_key_list(KeyList::parse(list.bytes, TRUSTED_HERE)?)?;
    }
    session
        .context
        .set_release_manifest(fixture!("release-manifest.json").bytes.to_vec());
    Ok(session)
}
