//! Profiles other than the built-in one.

use counterfoil::{Digest, Profile};
use serde_json::{Value, json};
use support::mint::*;

use crate::common::*;

const STORED: &str = include_str!("stored/profile-v1.toml");

#[test]
fn a_profile_with_other_names_and_nesting_keeps_every_rule() {
    let mut context = trusting();
    context.profile = Some(Profile::parse(&utf16(STORED, u16::to_le_bytes), "other.toml").unwrap());
    assert_eq!(
        context.profile.as_ref().map(Profile::digest),
        Some(Digest::of(STORED.as_bytes()))
    );
    let result = json!({
        "meta": {"build": sha256(MANIFEST), "id": "r@1", "trace": [1, {}]},
        "verdict": {"kind": "ALLOW", "ran": "RAN", "why": {"main": "ok", "blocker": null}},
        "who": {"acting": "a", "on/behalf": "a", "chain": ["g"]},
        "value": "42",
        "ticket": null,
    });
    let verify = |result: Value| {
        report(
            Key::named("evidence").eza(&with(&eza_read(), "/result", result)),
            &context,
        )
    };
    let good = verify(result.clone());
    assert_eq!(
        (problems(&good).as_str(), good.says(), good.profile()),
        ("", Some("ALLOW"), Some("other (other.toml)"))
    );
    assert_eq!(
        good.basis().last(),
        Some("result profile other (other.toml)")
    );
    let aborted =
        json!({"kind": "ABORT", "ran": "PARTLY", "why": {"main": "gave-up", "blocker": "timeout"}});
    for (pointer, value, wanted) in [
        ("/verdict", aborted, ""),
        ("/verdict/ran", json!("PARTLY"), "fail result.outcome"),
        ("/who/acting", json!("b"), "fail result.actor_delegate"),
        (
            "/who/chain",
            json!(["g", "g"]),
            "fail result.lineage_distinct",
        ),
        ("/meta/id", json!("r_1"), "fail result.types"),
        ("/meta/trace", json!({"shell": 1}), "fail result.inert"),
        ("/verdict/why/more", json!(1), "blocked result.layout"),
    ] {
        assert_eq!(
            problems(&verify(with(&result, pointer, value))),
            wanted,
            "{pointer}"
        );
    }
    assert_eq!(
        problems(&verify(eza_read()["result"].clone())),
        "blocked result.layout"
    );
}

#[test]
fn the_printed_profile_is_the_built_in_one() {
    let parsed = Profile::parse(Profile::BUILT_IN.as_bytes(), "copy").unwrap();
    assert_eq!(
        (parsed.digest(), Profile::default().label()),
        (Profile::default().digest(), "assumed (built in)")
    );
}

#[test]
fn a_bad_profile_is_refused_with_its_line() {
    for (old, new, cause) in [
        (
            "profile_version = 1",
            "profile_version = 2",
            "reads profile_version 1 only",
        ),
        ("name = \"other\"", "name = other", "must be quoted"),
        (
            "name = \"other\"",
            "disable = true",
            "unknown field `disable`",
        ),
        ("[\"shell\"]", "[]", "must not be empty"),
        ("\"/value\"", "\"value\"", "is not a JSON Pointer"),
        ("\"/value\"", "\"/va~lue\"", "is not a JSON Pointer"),
        ("\"/value\"", "\"/shell/value\"", "has a forbidden name"),
        ("\"/who/on~1behalf\"", "\"/who/acting\"", "overlaps"),
        ("\"/value\"", "\"/who\"", "overlaps"),
        ("\"/ticket\"", "\"/value/ticket\"", "overlaps"),
        (
            "not_executed = [\"IDLE\"]",
            "not_executed = [\"RAN\"]",
            "already has another meaning",
        ),
        ("[\"DENY\"]", "[\"ALLOW\"]", "already has another meaning"),
        ("[\"timeout\"]", "[\"ok\"]", "already has another meaning"),
        ("[\"timeout\"]", "[\"time out\"]", "is not an identifier"),
        (
            "statuses = [\"RAN\"]",
            "statuses = [\"RAN\", \"IDLE\"]",
            "is not an executed status",
        ),
        (
            "statuses = [\"IDLE\"]",
            "statuses = [\"RAN\"]",
            "is not a not_executed status",
        ),
        ("[\"IDLE\", \"PARTLY\"]", "[\"LOST\"]", "is not a status"),
        ("max_length = 16", "max_length = 0", "1 or more"),
        ("\"-@.\"", "\"- \"", "ASCII punctuation only"),
    ] {
        let line = STORED.lines().position(|line| line.contains(old)).unwrap() + 1;
        let message = Profile::parse(STORED.replacen(old, new, 1).as_bytes(), "bad")
            .unwrap_err()
            .to_string();
        assert!(
            message.starts_with(&format!("line {line}: ")) && message.contains(cause),
            "{new}: {message}"
        );
    }
    assert!(
        Profile::parse(
            STORED.replace("/ticket", "/values").as_bytes(),
            "a longer name is no overlap"
        )
        .is_ok()
    );
    assert_eq!(
        Profile::parse(b"\xff", "bad").unwrap_err().to_string(),
        "line 1: it is not valid UTF-8"
    );
}
