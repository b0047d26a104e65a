//! Receipts that were changed after they were signed.

use base64::prelude::{BASE64_STANDARD, Engine};
use counterfoil::Recipe;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use support::mint::*;

use super::{Log, with_spaces};
use crate::common::*;

#[test]
fn of_members() {
    let mut log = Log::default();
    let core = with(
        &evaluation(&action_ref(1), "INDETERMINATE"),
        "/reason_code",
        "MISSING_ACCEPTANCE_SPEC",
    );
    let core = with(&core, "/evaluated_at", "2026-08-14T09:30:00.120Z");
    let good = evaluated(&core);
    for (ids, receipt) in [
        ("value_changed", with(&good, "/evaluation_state", "PASS")),
        (
            "value_changed",
            with(&good, "/evaluation_state", "\u{1b}[2J"),
        ),
        (
            "value_changed",
            with(&good, "/reason_code", "INVALID_ACCEPTANCE_SPEC"),
        ),
        ("member_removed", without(&good, "/reason_code")),
        ("member_added", with(&good, "/approved", true)),
        (
            "timestamp_respelled",
            with(&good, "/evaluated_at", "2026-08-14T11:30:00.12+02:00"),
        ),
    ] {
        log.expect(receipt, &trusting(), ids, canonical(&core).as_bytes());
    }

    let core = sar_core("task");
    let good = Key::named("witness").sar(&core);
    for (ids, receipt) in [
        ("member_added", with(&good, "/counterparty", "0xEe")),
        ("value_changed", with(&good, "/verdict", "FAIL")),
        (
            "timestamp_respelled",
            with(&good, "/ts", "2026-08-14T09:32:00.000+00:00"),
        ),
    ] {
        log.expect(
            receipt,
            &witnessing(),
            ids,
            &Sha256::digest(canonical(&core)),
        );
    }
    insta::assert_snapshot!(log.0);
}

#[test]
fn of_unicode() {
    let mut log = Log::default();
    for (signed, now) in [
        ("café", "cafe\u{301}"),
        ("cafe\u{301}", "café"),
        ("café €5", "cafÃ© â\u{82}¬5"),
        ("café €5", "cafÃ© â‚¬5"),
        ("caf? ?", "café 😀"),
        ("caf? ??", "café 😀"),
    ] {
        let core = with(&passing(), "/policy_ref", signed);
        let receipt = with(&evaluated(&core), "/policy_ref", now);
        log.expect(
            receipt,
            &trusting(),
            "unicode_changed",
            canonical(&core).as_bytes(),
        );
    }
    insta::assert_snapshot!(log.0);
}

#[test]
fn of_a_times_last_digits() {
    let mut log = Log::default();
    for (signed, now) in [
        ("00.123456089Z", "00.123456Z"),
        ("00.25+02:00", "00+02:00"),
        ("00.120000007Z", "00.120000Z"),
        ("00.123450007Z", "00.12345Z"),
    ] {
        let core = with(
            &passing(),
            "/evaluated_at",
            format!("2026-08-14T09:30:{signed}"),
        );
        let receipt = with(
            &evaluated(&core),
            "/evaluated_at",
            format!("2026-08-14T09:30:{now}"),
        );
        log.expect_costly(
            receipt,
            &trusting(),
            "timestamp_truncated",
            canonical(&core).as_bytes(),
        );
    }
    insta::assert_snapshot!(log.0);
}

#[test]
fn of_one_character() {
    let mut log = Log::default();
    let core = with(&passing(), "/policy_ref", "é\"tude 名");
    for now in ["é\"tüde 名", "è\"tude 名", "é\"tude 后"] {
        let receipt = with(&evaluated(&core), "/policy_ref", now);
        log.expect_costly(
            receipt,
            &trusting(),
            "character_changed",
            canonical(&core).as_bytes(),
        );
    }

    let core = sar_core("task");
    for now in ["0.90", "0.15"] {
        let receipt = compact(&Key::named("witness").sar(&core)).replace("0.95", now);
        log.expect_costly(
            receipt,
            &witnessing(),
            "character_changed",
            &Sha256::digest(canonical(&core)),
        );
    }

    let signed = compact(&eza_read());
    let message = [EZA_PREFIX, signed.as_bytes()].concat();
    let receipt = Key::named("evidence")
        .eza_over(signed.replace("grant-42", "grant-43").as_bytes(), &message);
    log.expect_costly(receipt, &trusting(), "character_changed", &message);
    insta::assert_snapshot!(log.0);
}

#[test]
fn of_a_verbatim_payload() {
    let mut log = Log::default();
    let read = eza_read();
    let tight = compact(&read);
    let loose = with_spaces(&tight);
    let indented = pretty(&read).trim_end().to_owned();
    for (ids, sent, signed) in [
        ("payload_reformatted", indented.clone(), tight.clone()),
        ("payload_reformatted", tight.clone(), loose.clone()),
        ("payload_reformatted", tight.clone(), canonical(&read)),
        ("payload_reformatted", tight.clone(), indented),
        (
            "payload_reformatted",
            tight.clone(),
            with_spaces(&canonical(&read)),
        ),
        (
            "payload_reformatted",
            tight.replace("rows", "röws"),
            tight.replace("rows", "r\\u00f6ws"),
        ),
        (
            "unicode_changed",
            loose.replace("rows", "rÃ¶ws"),
            loose.replace("rows", "röws"),
        ),
        (
            "value_changed",
            loose.replace("\"EXECUTE\"", "\"REJECT\""),
            loose.clone(),
        ),
        (
            "value_changed",
            tight.replace("AUTHORIZED", "NO_SAFE_PATH"),
            tight.clone(),
        ),
        (
            "member_added",
            loose.replacen('{', "{\"x\": 1, ", 1),
            loose.clone(),
        ),
        (
            "member_added",
            loose.replace("null}}", "null, \"x/y\": 1}}"),
            loose.clone(),
        ),
        ("member_added", "{\"x\":1}".to_owned(), "{}".to_owned()),
    ] {
        let message = [EZA_PREFIX, signed.as_bytes()].concat();
        let receipt = Key::named("evidence").eza_over(sent.as_bytes(), &message);
        log.expect(receipt, &trusting(), ids, &message);
    }
    insta::assert_snapshot!(log.0);
}

#[test]
fn in_the_other_formats() {
    let key = Key::named("signer");
    let mut context = bare(&["signer"]);
    context
        .recipes
        .push(Recipe::parse(PAYOUT_RECIPE.as_bytes()).unwrap());
    let payload = compact(&statement("app"));
    let longer = compact(&with(&statement("app"), "/approved", true));
    let envelope = with(
        &key.dsse("signer", IN_TOTO, payload.as_bytes()),
        "/payload",
        BASE64_STANDARD.encode(&longer),
    );
    let token = |payload: &str| key.jws_flattened(&json!({"alg": "EdDSA"}), payload.as_bytes());
    let token = with(
        &token(&payload),
        "/payload",
        token(&longer)["payload"].clone(),
    );
    let approve = |receipt: Value| with(&receipt, "/approved", true);
    let credential =
        approve(key.credential(&with(&supplier_credential("acme"), "/issuer", key.did())));
    let payout = approve(key.payout(&payout_chain(1)[0]));

    for receipt in [envelope, token, credential, payout] {
        let diagnosis = super::diagnose(&receipt, &context, counterfoil::Effort::Quick);
        assert_eq!(super::ids(&diagnosis), "member_added", "{receipt}");
        let difference = &diagnosis.explanations[0].differences[0];
        assert_eq!(difference.pointer.as_deref(), Some("/approved"));
    }
}
