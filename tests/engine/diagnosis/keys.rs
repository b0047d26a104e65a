//! Signatures that are right, but under another key or in another encoding.

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE, Engine};
use counterfoil::{Context, Effort, GivenKey, Status};
use support::mint::*;

use super::{Log, ids, with_spaces};
use crate::common::*;

#[test]
fn other_keys() {
    let mut log = Log::default();
    let text = canonical(&passing());
    let loose = with_spaces(&text);
    let stranger = Key::named("stranger");
    let by_executor = with(
        &Key::named("executor").record(&passing()),
        "/signature/public_key",
        stranger.spki(),
    );
    let mistaken = stranger.record_over(&passing(), loose.as_bytes());
    let edited = with(&evaluated(&passing()), "/evaluation_state", "FAIL");
    for (ids, receipt, context, message) in [
        ("other_key", &stranger.record(&passing()), trusting(), &text),
        ("other_key", &by_executor, trusting(), &text),
        ("spaced_json other_key", &mistaken, trusting(), &loose),
        ("spaced_json", &mistaken, bare(&[]), &loose),
        ("value_changed", &edited, bare(&[]), &text),
    ] {
        log.expect(receipt, &context, ids, message.as_bytes());
    }
    insta::assert_snapshot!(log.0);
}

#[test]
fn a_private_seed_that_was_given_as_the_key() {
    // Only every other seed can be read as a public key.
    let (name, seed, given) = (0..)
        .find_map(|number| {
            let name = format!("careless {number}");
            let seed = sha256(format!("counterfoil disposable key: {name}"));
            let given = GivenKey::parse(seed.as_bytes()).ok()?;
            Some((name, seed, given))
        })
        .unwrap();
    let mut context = Context::default();
    context
        .trust
        .add_key_for(EVALUATOR, given, "a file")
        .unwrap();

    // The record presents the public key, so `other_key` would verify too.
    let receipt = Key::named(&name).record(&passing());
    let mut log = Log::default();
    log.expect(
        &receipt,
        &context,
        "private_key_given",
        canonical(&passing()).as_bytes(),
    );
    assert!(log.0.contains("exposed") && !log.0.contains(&seed[..8]));

    let mut context = Context::default();
    context
        .trust
        .add_key(GivenKey::parse(seed.as_bytes()).unwrap(), "a file")
        .unwrap();
    let mut report = report(Key::named(&name).eza(&eza_read()), &context);
    report.set_diagnosis(report.diagnose(&context.trust, Effort::Quick).unwrap());
    assert_eq!(ids(report.diagnosis()), "private_key_given");
    assert_eq!(report.status(), Status::Rejected);
}

#[test]
fn other_encodings() {
    let mut log = Log::default();
    let text = canonical(&passing());
    let signature = Key::named("evaluator").sign(text.as_bytes());
    let standard = BASE64_STANDARD.encode(signature);
    for spelling in [
        standard.replace('=', ""),
        format!("base64url:{}", BASE64_URL_SAFE.encode(signature)),
        hex::encode_upper(signature),
        format!("b'{standard}'"),
        BASE64_STANDARD.encode([&signature, text.as_bytes()].concat()),
        standard + "\n",
    ] {
        let receipt = with(&evaluated(&passing()), "/signature/signature", spelling);
        log.expect(receipt, &trusting(), "signature_reencoded", text.as_bytes());
    }
    insta::assert_snapshot!(log.0);

    let loose = with_spaces(&text);
    let spelling = hex::encode(Key::named("evaluator").sign(loose.as_bytes()));
    let receipt = with(&evaluated(&passing()), "/signature/signature", spelling);
    Log::default().expect(
        receipt,
        &trusting(),
        "spaced_json signature_reencoded",
        loose.as_bytes(),
    );
}
