//! Which keys speak for whom: publishers, key lists and bindings.

use base64::prelude::{BASE64_STANDARD, Engine};
use counterfoil::{Context, KeyError, KeyList, KeyListError, Need, Status, Trust};
use serde_json::{Value, json};
use support::mint::*;

use crate::common::*;
use crate::key_forms::{parse, publication};

#[test]
fn a_publishers_key_is_trusted_for_assertions_alone() {
    let (key, mut context) = (Key::named("evaluator"), bare(&[]));
    let (document, fingerprint) = (
        parse(publication(&key)).unwrap(),
        parse(key.fingerprint()).unwrap(),
    );
    context
        .trust
        .add_key_for(EVALUATOR, document.clone(), "x")
        .unwrap();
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
}

#[test]
fn bindings_are_adopted_only_once_they_verify() {
    let (publisher, stranger) = (Key::named("publisher"), Key::named("stranger"));
    let core = publisher.bindings(2, &[(EVALUATOR, &stranger)]);
    let good = publisher.record(&core);
    let refusal = |mut trust: Trust, assertion: &Value| {
        let before = trust.grants().len();
        let message = trust
            .set_bindings(assertion.to_string().as_bytes(), "b")
            .unwrap_err()
            .to_string();
        assert_eq!(trust.grants().len(), before);
        message
    };
    let unpublished = refusal(bare(&["publisher"]).trust, &good);
    assert!(
        unpublished.starts_with("no publisher's key is trusted")
            && unpublished.contains(&publisher.fingerprint())
    );
    assert!(
        refusal(trusting().trust, &with(&good, "/version", 3))
            .starts_with("it does not verify (signature.valid")
    );
    assert!(refusal(trusting().trust, &stranger.record(&core)).contains(&stranger.fingerprint()));
    let entry = with(&publisher.list_entry("p"), "/use", "sig");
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
    assert_eq!(
        refusal(trusting().trust, &evaluated(&passing())),
        "it is not an Agent Key Binding Assertion"
    );
}

#[test]
fn every_trusted_key_is_listed_once_with_its_origin() {
    let publisher = Key::named("publisher");
    let mut trust = listing(bare(&["a", "a"]), &[Key::named("b").list_entry("kid")]).trust;
    let listed = |trust: &Trust| -> Vec<String> {
        let grants = trust.grants().iter();
        grants
            .filter_map(|grant| Some(format!("{}: {}", grant.trusted_for(), grant.origin()?)))
            .collect()
    };
    assert_eq!(
        listed(&trust),
        [
            "agent:defaultverifier:continuity-v1: the built-in pin",
            "any signer that nothing else names: a",
            "kid: list"
        ]
    );
    let pin = parse("ad88901c016e2f196ffc6d150227588288f70fe897f54938ef0eeaa567563ee0").unwrap();
    assert_eq!(
        trust.grants()[0].fingerprint(),
        Some(pin.public().unwrap().fingerprint())
    );

    trust.add_publisher(parse(publisher.fingerprint()).unwrap(), "typed");
    let assertion = publisher.record(&publisher.bindings(2, &[(EVALUATOR, &publisher)]));
    trust
        .set_bindings(compact(&assertion).as_bytes(), "b.json")
        .unwrap();
    assert_eq!(
        listed(&trust),
        [
            "any signer that nothing else names: a",
            "kid: list",
            "binding assertions: typed",
            "agent:test:evaluator: bindings v2 of 2026-07-01 in b.json"
        ]
    );
}

fn key_list(keys: Value) -> Result<KeyList, KeyListError> {
    KeyList::parse(json!({"keys": keys}).to_string().as_bytes(), "list")
}

#[test]
fn a_key_list_that_contradicts_itself_is_refused() {
    let entry = Key::named("witness").list_entry("a");
    let other = Key::named("stranger");
    assert!(matches!(key_list(json!({})), Err(KeyListError::Shape)));
    assert!(matches!(
        key_list(json!([entry, entry])),
        Err(KeyListError::RepeatedKid(_))
    ));
    let split = with(&entry, "/public_key_hex", other.hex());
    assert!(matches!(
        key_list(json!([split])),
        Err(KeyListError::Inconsistent(1))
    ));

    let mut trust = listing(bare(&[]), std::slice::from_ref(&entry)).trust;
    assert!(
        trust
            .add_key_list(key_list(json!([entry])).unwrap())
            .is_ok()
    );
    assert!(
        trust
            .add_key_list(key_list(json!([other.list_entry("a")])).unwrap())
            .is_err()
    );
}

#[test]
fn an_odd_entry_is_named_and_spoils_no_other() {
    let key = Key::named("witness");
    let list = key_list(
        json!([{"kid": "old", "kty": "RSA"}, {"kid": WITNESS, "public_key_hex": key.hex()}]),
    )
    .unwrap();
    assert_eq!(list.unusable_entries().len(), 1);
    assert!(list.unusable_entries()[0].starts_with("entry 1 (\"old\")"));

    let mut context = bare(&[]);
    context.trust.add_key_list(list).unwrap();
    assert_eq!(problems(&report(key.sar(&sar_core("task")), &context)), "");
    let asking = report(
        key.sar(&with(&sar_core("task"), "/verifier_kid", "old")),
        &context,
    );
    assert!(asking.sentence(asking.key_check().unwrap()).contains("RSA"));
}

#[test]
fn a_bare_key_is_never_called_the_named_signer() {
    let receipt = evaluated(&passing());
    assert!(
        report(&receipt, &trusting())
            .proves()
            .starts_with("The named evaluator")
    );
    assert!(
        report(&receipt, &bare(&["evaluator"]))
            .proves()
            .starts_with("The key that you gave")
    );
}

/// What was given as a key may be a private seed.
#[test]
fn no_report_shows_the_bytes_of_a_given_key() {
    let key = Key::named("evidence");
    let context = alone(&key);
    for signer in [&key, &Key::named("stranger")] {
        let report = report(signer.eza(&eza_read()), &context);
        let all = format!("{report:?} {}", serde_json::to_string(&report).unwrap());
        assert!(all.contains(&key.fingerprint()));
        for bytes in [key.hex(), key.spki(), format!("{:?}", key.raw())] {
            assert!(!all.contains(&bytes[..32]));
        }
    }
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

#[test]
fn only_a_name_that_is_harmless_in_a_shell_is_put_into_advice() {
    let need = |name: &str| {
        let receipt = evaluated(&with(&passing(), "/evaluator_id", name));
        let report = report(receipt, &Context::default());
        report.key_check().unwrap().needs().cloned()
    };
    assert_eq!(
        need("agent:a-1"),
        Some(Need::KeyFor("agent:a-1".to_owned()))
    );
    assert_eq!(need("agent:$(id)"), Some(Need::Key));
}

#[test]
fn a_receipt_under_a_retired_key_is_authentic() {
    let entry = Key::named("witness").list_entry(WITNESS);
    let context = listing(Context::default(), &[with(&entry, "/status", "retired")]);
    let report = report(Key::named("witness").sar(&sar_core("task")), &context);
    assert_eq!(problems(&report), "warn signature.key_status");
    assert!(report.is_authentic());
}
