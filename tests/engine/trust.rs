//! Key forms, key lists and bindings.

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use counterfoil::{Context, GivenKey, KeyError, KeyList, Status, Trust};
use serde_json::{Value, json};
use support::mint::*;

use crate::common::*;

fn publication(key: &Key) -> Value {
    json!({
        "schema_id": "ds.defaultsettlement_publication_key.v0.1",
        "key_alg": "ed25519",
        "public_key": key.spki(),
        "publication_key_fingerprint": key.fingerprint()
    })
}

fn parse(text: impl ToString) -> Result<GivenKey, KeyError> {
    GivenKey::parse(text.to_string().as_bytes())
}

#[test]
fn every_form_gives_the_same_key() {
    let key = Key::named("evaluator");
    let pem = format!(
        "-----BEGIN PUBLIC KEY-----\r\n{}\r\n{}\r\n-----END PUBLIC KEY-----\r\n",
        &key.spki()[..20],
        &key.spki()[20..]
    );
    let texts = [
        key.hex(),
        format!("\u{feff} {}\n", key.hex().to_uppercase()),
        hex::encode(key.der()),
        key.spki(),
        BASE64_STANDARD.encode(key.raw()),
        BASE64_URL_SAFE_NO_PAD.encode(key.raw()),
        BASE64_URL_SAFE_NO_PAD.encode(key.der()),
        pem,
        key.list_entry("a").to_string(),
    ];
    for bytes in texts
        .map(String::into_bytes)
        .into_iter()
        .chain([key.der(), utf16(&key.hex(), u16::to_be_bytes)])
    {
        let Ok(GivenKey::Plain(public)) = GivenKey::parse(&bytes) else {
            panic!("{}", String::from_utf8_lossy(&bytes))
        };
        assert_eq!(
            (*public.as_bytes(), public.fingerprint().to_string()),
            (key.raw(), key.fingerprint())
        );
    }
    assert!(matches!(
        parse(publication(&key)),
        Ok(GivenKey::Publication(_))
    ));
}

#[test]
fn an_unusable_key_is_refused_by_name() {
    let key = Key::named("evaluator");
    let der = |head: &str, length: usize| {
        BASE64_STANDARD.encode([hex::decode(head).unwrap(), vec![7; length]].concat())
    };
    for (text, error) in [
        ("abc".to_owned(), KeyError::Unrecognised),
        (key.hex()[2..].to_owned(), KeyError::Unrecognised),
        (der("302a300506032b6570032100", 31), KeyError::Unrecognised),
        (json!({"a": 1}).to_string(), KeyError::Unrecognised),
        (format!("01{}", "00".repeat(31)), KeyError::SmallOrder),
        (format!("02{}", "00".repeat(31)), KeyError::NotOnCurve),
        (
            der("302e020100300506032b657004220420", 32),
            KeyError::Private,
        ),
        (
            "-----BEGIN OPENSSH PRIVATE KEY-----".to_owned(),
            KeyError::Private,
        ),
        (
            with(&key.list_entry("a"), "/d", "secret").to_string(),
            KeyError::Private,
        ),
        (
            der("302a300506032b656e032100", 32),
            KeyError::OtherAlgorithm,
        ),
        (der("30819f300d06", 156), KeyError::OtherAlgorithm),
        (der("30820122300d06", 287), KeyError::OtherAlgorithm),
        (
            "-----BEGIN RSA PUBLIC KEY-----".to_owned(),
            KeyError::OtherAlgorithm,
        ),
        (
            with(&key.list_entry("a"), "/crv", "X25519").to_string(),
            KeyError::OtherAlgorithm,
        ),
        (
            with(&key.list_entry("a"), "/kty", "EC").to_string(),
            KeyError::OtherAlgorithm,
        ),
        (
            with(&publication(&key), "/key_alg", "rsa").to_string(),
            KeyError::OtherAlgorithm,
        ),
        (
            with(
                &publication(&key),
                "/publication_key_fingerprint",
                action_ref(1),
            )
            .to_string(),
            KeyError::Inconsistent,
        ),
        (json!({"keys": []}).to_string(), KeyError::IsKeyList),
        (evaluated(&passing()).to_string(), KeyError::IsReceipt),
    ] {
        assert_eq!(parse(&text), Err(error), "{text}");
    }
}

#[test]
fn a_publishers_key_is_trusted_for_assertions_alone() {
    let (key, mut context) = (Key::named("evaluator"), bare(&[]));
    let (document, fingerprint) = (
        parse(publication(&key)).unwrap(),
        parse(key.fingerprint()).unwrap(),
    );
    assert_eq!(
        context.trust.add_key_for(EVALUATOR, document.clone(), "x"),
        Err(KeyError::ForAssertionsOnly)
    );
    assert_eq!(
        context.trust.add_key_for("evaluator", given(&key), "x"),
        Err(KeyError::Identity)
    );
    assert_eq!(
        context.trust.add_key(fingerprint, "x"),
        Err(KeyError::Fingerprint)
    );
    context.trust.add_key(document, "x").unwrap();
    assert_eq!(
        report(key.record(&passing()), &context).status(),
        Status::Unverified
    );
    assert_eq!(
        report(key.record(&key.bindings(1, &[])), &context).status(),
        Status::Verified
    );
}

#[test]
fn the_publishers_keys_come_from_the_first_source_alone() {
    let [first, second, third] = ["first", "second", "third"].map(Key::named);
    let verified = |context: &Context| {
        [&first, &second, &third]
            .map(|key| report(key.record(&key.bindings(1, &[])), context).is_authentic())
    };
    let mut context = bare(&[]);
    context
        .trust
        .add_key(parse(publication(&third)).unwrap(), "x")
        .unwrap();
    assert_eq!(verified(&context), [false, false, true]);
    assert!(
        context
            .trust
            .set_bindings(
                third.record(&third.bindings(1, &[])).to_string().as_bytes(),
                "b"
            )
            .is_err()
    );
    context.trust.add_publisher(given(&second), "x");
    assert_eq!(verified(&context), [false, true, false]);
    context
        .trust
        .add_key_for(PUBLISHER, given(&first), "x")
        .unwrap();
    assert_eq!(verified(&context), [true, false, false]);
    assert_eq!(
        context
            .trust
            .keys()
            .filter(|(whom, _)| *whom == PUBLISHER)
            .count(),
        3
    );
}

#[test]
fn der_may_have_white_space_around_it_and_end_in_some() {
    let key = (0..)
        .map(|n| Key::named(&n.to_string()))
        .find(|key| key.raw()[31].is_ascii_whitespace())
        .unwrap();
    assert_eq!(
        GivenKey::parse(&[b" ", &key.der()[..], b"\r\n"].concat()),
        Ok(given(&key))
    );
}

#[test]
fn an_unusable_key_list_is_refused() {
    let (key, other) = (Key::named("witness"), Key::named("stranger"));
    let entry = key.list_entry("a");
    let error = |keys: Value| {
        KeyList::parse(json!({"keys": keys}).to_string().as_bytes(), "list")
            .err()
            .map(|error| error.to_string())
    };
    let hex_only = json!({"kid": "b", "public_key_hex": other.hex(), "status": null});
    assert_eq!(
        error(json!([
            with(&entry, "/public_key_hex", key.hex()),
            hex_only,
            {"kid": "a", "kty": "RSA", "d": "x"}
        ])),
        None
    );
    for (keys, cause) in [
        (json!({}), "it is not an object with"),
        (json!([entry, entry]), "the kid \"a\" stands twice"),
        (
            json!([entry, with(&entry, "/public_key_hex", other.hex())]),
            "entry 2 has no usable key: it gives two different keys",
        ),
        (json!([without(&entry, "/x")]), "entry 1 has no usable key"),
        (
            json!([with(&entry, "/crv", "ed25519")]),
            "entry 1 has no usable key",
        ),
        (
            json!([with(&entry, "/kty", Value::Null)]),
            "entry 1 has no usable key",
        ),
        (
            json!([without(&entry, "/kid")]),
            "entry 1 has no usable \"kid\"",
        ),
        (
            json!([with(&entry, "/status", false)]),
            "entry 1 has no usable \"status\"",
        ),
        (
            json!([with(&entry, "/not_before", "2026-01-01")]),
            "entry 1 has no usable \"not_before\"",
        ),
    ] {
        assert!(error(keys.clone()).unwrap().starts_with(cause), "{keys}");
    }
}

#[test]
fn bindings_are_adopted_only_once_they_verify() {
    let (publisher, stranger) = (Key::named("publisher"), Key::named("stranger"));
    let core = publisher.bindings(2, &[(EVALUATOR, &stranger)]);
    let good = publisher.record(&core);
    let refusal = |mut trust: Trust, assertion: &Value| {
        let before = trust.keys().count();
        let message = trust
            .set_bindings(assertion.to_string().as_bytes(), "b")
            .unwrap_err()
            .to_string();
        assert_eq!(trust.keys().count(), before);
        message
    };
    let unpublished = refusal(bare(&["publisher"]).trust, &good);
    assert!(
        unpublished.starts_with("it needs --publisher-key")
            && unpublished.contains(&publisher.fingerprint())
    );
    assert!(
        refusal(trusting().trust, &with(&good, "/version", 3))
            .starts_with("it does not verify (signature.valid")
    );
    assert!(refusal(trusting().trust, &stranger.record(&core)).contains(&stranger.fingerprint()));
    let entry = with(&publisher.list_entry("p"), "/use", "publication");
    assert!(
        listing(trusting(), std::slice::from_ref(&entry))
            .trust
            .set_bindings(good.to_string().as_bytes(), "b")
            .is_ok()
    );
    assert!(
        refusal(
            listing(trusting(), &[with(&entry, "/status", "compromised")]).trust,
            &good
        )
        .contains("signature.key_status")
    );
    for other in [
        evaluated(&passing()),
        with(
            &core,
            "/continuity_evaluation_receipt",
            evaluated(&passing()),
        ),
    ] {
        assert_eq!(
            refusal(trusting().trust, &other),
            "it is not an Agent Key Binding Assertion"
        );
    }
}

#[test]
fn every_trusted_key_is_listed_once_with_its_origin() {
    let (mut trust, publisher) = (
        listing(bare(&["a", "a"]), &[Key::named("b").list_entry("kid")]).trust,
        Key::named("publisher"),
    );
    let listed = |trust: &Trust| {
        trust
            .keys()
            .map(|(whom, key)| format!("{whom}: {}", key.origin()))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        listed(&trust),
        [
            "any signer that nothing else names: a",
            "kid: list",
            "agent:defaultverifier:continuity-v1: the built-in pin"
        ]
    );
    let pin = trust
        .keys()
        .last()
        .map(|(_, key)| hex::encode(key.public().as_bytes()));
    assert_eq!(
        pin.unwrap(),
        "ad88901c016e2f196ffc6d150227588288f70fe897f54938ef0eeaa567563ee0"
    );
    trust.add_publisher(parse(publisher.fingerprint()).unwrap(), "typed");
    trust
        .set_bindings(
            publisher
                .record(&publisher.bindings(2, &[(EVALUATOR, &publisher)]))
                .to_string()
                .as_bytes(),
            "b.json",
        )
        .unwrap();
    assert_eq!(
        listed(&trust)[1..],
        [
            "agent:test:evaluator: bindings v2 of 2026-07-01 in b.json",
            "kid: list"
        ]
    );
    assert_eq!(
        trust.publisher_fingerprints()[0].0.to_string(),
        publisher.fingerprint()
    );
}

/// Adding the group's order to S gives a second signature that lenient verifiers accept.
#[test]
fn an_unreduced_signature_is_refused() {
    let order =
        hex::decode("edd3f55c1a631258d69cf7a2def9de1400000000000000000000000000000010").unwrap();
    let (mut signature, mut carry) = (
        Key::named("evaluator").sign(canonical(&passing()).as_bytes()),
        0,
    );
    for (byte, added) in signature[32..].iter_mut().zip(order) {
        carry += u16::from(*byte) + u16::from(added);
        (*byte, carry) = (carry as u8, carry >> 8);
    }
    let malleated = with(
        &evaluated(&passing()),
        "/signature/signature",
        BASE64_STANDARD.encode(signature),
    );
    assert_eq!(
        problems(&report(malleated, &trusting())),
        "fail signature.valid"
    );
}
