//! Each mistake is made on purpose, and must be named.

use std::fmt::Write;

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE, Engine};
use counterfoil::{Context, Diagnosis, Effort};
use serde_json::{Value, json};
use sha2::{Digest, Sha256, Sha512};
use support::mint::*;

use crate::common::*;

fn diagnose(receipt: impl ToText, context: &Context, effort: Effort) -> Diagnosis {
    let report = report(receipt, context);
    assert!(report.is_diagnosable());
    report.diagnose(&context.trust, effort).unwrap()
}

/// Checks a finding's ids and its proof, and notes its words for the snapshot.
#[derive(Default)]
struct Log(String);

impl Log {
    fn expect(&mut self, receipt: impl ToText, context: &Context, ids: &str, message: &[u8]) {
        let proof = diagnose(receipt, context, Effort::Full)
            .proof
            .unwrap_or_else(|| panic!("{ids} was not found"));
        assert_eq!(
            proof
                .findings
                .iter()
                .map(|finding| finding.id)
                .collect::<Vec<_>>()
                .join(" "),
            ids
        );
        assert_eq!(proof.message, message, "{ids}");
        for finding in &proof.findings {
            let sizes = (proof.as_it_is.len(), proof.as_signed.len());
            writeln!(
                self.0,
                "{}: {} {:?}",
                finding.id,
                finding.message,
                (
                    &finding.pointer,
                    &finding.signed_value,
                    proof.key_is_trusted,
                    sizes
                )
            )
            .unwrap();
        }
    }
}

fn spaced(text: &str) -> String {
    text.replace("\",\"", "\", \"").replace("\":", "\": ")
}

#[test]
fn a_signers_mistakes() {
    let (mut log, key) = (Log::default(), Key::named("evaluator"));
    let core = with(&passing(), "/policy_ref", "<é~&😀>\u{2028}");
    let text = canonical(&core);
    let in_order = compact(&core);
    let ascii = |text: &str| {
        text.replace('é', "\\u00e9")
            .replace('😀', "\\ud83d\\ude00")
            .replace('\u{2028}', "\\u2028")
    };
    let html = text
        .replace('<', "\\u003c")
        .replace('>', "\\u003e")
        .replace('&', "\\u0026")
        .replace('\u{2028}', "\\u2028");
    let block = json!({"alg": "ed25519", "key_id": EVALUATOR, "public_key": key.spki()});
    let messages: [(&str, Vec<u8>); 17] = [
        ("unsorted_members", in_order.clone().into()),
        ("spaced_json", spaced(&text).into()),
        // A `Value` prints its members in alphabetical order.
        ("indented_json", format!("{core:#}").into()),
        (
            "unsorted_members indented_json",
            pretty(&core).trim_end().replace("\n  ", "\n    ").into(),
        ),
        ("ascii_escapes", ascii(&text).into()),
        ("html_escapes", html.into()),
        (
            "unsorted_members spaced_json ascii_escapes trailing_newline",
            (ascii(&spaced(&in_order)) + "\r\n").into(),
        ),
        ("trailing_newline", format!("{text}\n").into()),
        ("signed_digest", Sha256::digest(&text).to_vec()),
        ("signed_digest", sha256(&text).into()),
        (
            "spaced_json signed_digest",
            format!("sha256:{}", sha256(spaced(&text))).into(),
        ),
        ("signed_digest", Sha512::digest(&text).to_vec()),
        (
            "signature_block_signed",
            canonical(&with(&core, "/signature", Value::Null)).into(),
        ),
        (
            "signature_block_signed",
            canonical(&with(&core, "/signature", block.clone())).into(),
        ),
        (
            "unsorted_members signature_block_signed",
            with(&core, "/signature", with(&block, "/signature", ""))
                .to_text()
                .into(),
        ),
        (
            "member_removed",
            canonical(&with(&core, "/reason_code", Value::Null)).into(),
        ),
        (
            "timestamp_respelled",
            text.replace(":00Z", ":00.000+00:00").into(),
        ),
    ];
    for (ids, message) in messages {
        log.expect(key.record_over(&core, &message), &trusting(), ids, &message);
    }
    log.expect(
        canonical(&key.record_over(&core, in_order.as_bytes())),
        &trusting(),
        "unsorted_members",
        in_order.as_bytes(),
    );

    let (witness, sar) = (
        Key::named("witness"),
        with(&sar_core("task"), "/confidence", 1.0),
    );
    let python = Sha256::digest(canonical(&sar).replace(":1,", ":1.0,"));
    for (ids, message) in [
        ("signed_bytes", canonical(&sar).into_bytes()),
        ("python_numbers", python.to_vec()),
        ("signed_digest", digest(&sar).into()),
    ] {
        log.expect(
            witness.sar_over(&sar, &message),
            &witnessing(),
            ids,
            &message,
        );
    }

    let payload = eza_read().to_text().into_bytes();
    let whole = [EZA_PREFIX, &payload].concat();
    for (ids, message) in [
        ("missing_prefix", payload.clone()),
        ("missing_separator", [&EZA_PREFIX[..27], &payload].concat()),
        (
            "signed_hex_text",
            [EZA_PREFIX, hex::encode(&payload).as_bytes()].concat(),
        ),
        ("signed_hex_text", hex::encode(&payload).into()),
        ("signed_digest", Sha256::digest(&whole).to_vec()),
        ("trailing_newline", [&whole[..], b"\n"].concat()),
    ] {
        log.expect(
            Key::named("evidence").eza_over(&payload, &message),
            &trusting(),
            ids,
            &message,
        );
    }
    insta::assert_snapshot!(log.0);
}

#[test]
fn edits_after_signing() {
    let (mut log, context) = (Log::default(), &trusting());
    let core = with(
        &evaluation(&action_ref(1), "INDETERMINATE"),
        "/reason_code",
        "MISSING_ACCEPTANCE_SPEC",
    );
    let core = with(
        &with(&core, "/evaluated_at", "2026-08-14T09:30:00.120Z"),
        "/policy_ref",
        "é\"tude",
    );
    let (good, text) = (evaluated(&core), canonical(&core));
    for (ids, receipt) in [
        ("value_changed", with(&good, "/evaluation_state", "PASS")),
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
        ("character_changed", with(&good, "/policy_ref", "é\"tüde")),
    ] {
        log.expect(receipt, context, ids, text.as_bytes());
    }
    let sar = Key::named("witness").sar(&sar_core("task"));
    let message = Sha256::digest(canonical(&sar_core("task")));
    log.expect(
        sar.to_text().replace("0.95", "0.90"),
        &witnessing(),
        "character_changed",
        &message,
    );
    log.expect(
        with(&sar, "/counterparty", "0xEe"),
        &witnessing(),
        "member_added",
        &message,
    );
    log.expect(
        with(&sar, "/verdict", "FAIL"),
        &witnessing(),
        "value_changed",
        &message,
    );
    log.expect(
        with(&sar, "/ts", "2026-08-14T09:32:00.000+00:00"),
        &witnessing(),
        "timestamp_respelled",
        &message,
    );
    let core = sar_core("task");
    for (ids, signed) in [
        ("unsorted_members", compact(&core)),
        (
            "member_removed",
            canonical(&with(&core, "/counterparty", Value::Null)),
        ),
    ] {
        let message = Sha256::digest(signed);
        log.expect(
            canonical(&Key::named("witness").sar_over(&core, &message)),
            &witnessing(),
            ids,
            &message,
        );
    }

    let (read, compact) = (eza_read(), eza_read().to_text());
    let with_spaces = spaced(&compact)
        .replace("null,", "null, ")
        .replace("},", "}, ");
    for (ids, sent, signed) in [
        (
            "payload_reformatted",
            pretty(&read).trim_end().to_owned(),
            &compact,
        ),
        ("payload_reformatted", compact.clone(), &with_spaces),
        ("payload_reformatted", compact.clone(), &canonical(&read)),
        (
            "payload_reformatted",
            compact.clone(),
            &pretty(&read).trim_end().to_owned(),
        ),
        (
            "payload_reformatted",
            compact.clone(),
            &spaced(&canonical(&read))
                .replace("null,", "null, ")
                .replace("},", "}, ")
                .replace("],", "], "),
        ),
        (
            "payload_reformatted",
            compact.replace("rows", "röws"),
            &compact.replace("rows", "r\\u00f6ws"),
        ),
        (
            "value_changed",
            with_spaces.replace("\"EXECUTE\"", "\"REJECT\""),
            &with_spaces,
        ),
        (
            "member_added",
            with_spaces.replacen('{', "{\"x\": 1, ", 1),
            &with_spaces,
        ),
        (
            "member_added",
            with_spaces.replace("null}}", "null, \"x\": 1}}"),
            &with_spaces,
        ),
        ("member_added", "{\"x\":1}".to_owned(), &"{}".to_owned()),
        (
            "character_changed",
            compact.replace("grant-42", "grant-43"),
            &compact,
        ),
    ] {
        let message = [EZA_PREFIX, signed.as_bytes()].concat();
        log.expect(
            Key::named("evidence").eza_over(sent.as_bytes(), &message),
            context,
            ids,
            &message,
        );
    }
    insta::assert_snapshot!(log.0);
}

#[test]
fn other_keys_and_encodings() {
    let (mut log, text, good) = (Log::default(), canonical(&passing()), evaluated(&passing()));
    let (message, stranger) = (text.as_bytes(), Key::named("stranger"));
    log.expect(
        stranger.record(&passing()),
        &trusting(),
        "other_key",
        message,
    );
    log.expect(
        with(
            &Key::named("executor").record(&passing()),
            "/signature/public_key",
            stranger.spki(),
        ),
        &trusting(),
        "other_key",
        message,
    );
    log.expect(
        stranger.record_over(&passing(), spaced(&text).as_bytes()),
        &trusting(),
        "spaced_json other_key",
        spaced(&text).as_bytes(),
    );
    log.expect(
        stranger.record_over(&passing(), spaced(&text).as_bytes()),
        &bare(&[]),
        "spaced_json",
        spaced(&text).as_bytes(),
    );
    log.expect(
        with(&good, "/evaluation_state", "FAIL"),
        &bare(&[]),
        "value_changed",
        message,
    );

    let signature = Key::named("evaluator").sign(message);
    let standard = BASE64_STANDARD.encode(signature);
    for spelling in [
        standard.replace('=', ""),
        format!("base64url:{}", BASE64_URL_SAFE.encode(signature)),
        hex::encode_upper(signature),
        standard + "\n",
    ] {
        log.expect(
            with(&good, "/signature/signature", spelling),
            &trusting(),
            "signature_reencoded",
            message,
        );
    }
    insta::assert_snapshot!(log.0);
}

#[test]
fn with_no_explanation_it_says_what_was_tried() {
    let twice_edited = with(
        &with(&evaluated(&passing()), "/evaluation_state", "FAIL"),
        "/policy_ref",
        "other",
    );
    let quick = diagnose(&twice_edited, &trusting(), Effort::Quick);
    assert!(quick.proof.is_none() && !quick.cut_short);
    let tried = "unsorted_members spaced_json indented_json ascii_escapes html_escapes \
                 python_numbers signed_digest trailing_newline value_changed timestamp_respelled \
                 member_removed signature_block_signed other_key member_added";
    assert_eq!(quick.tried.join(" "), tried);

    let tiny = Key::named("stranger").eza_bytes(b"{\"a\":\"b\"}");
    let full = diagnose(&tiny, &bare(&["a", "b", "c"]), Effort::Full);
    assert_eq!(
        (full.tried.first(), full.tried.last(), full.cut_short),
        (Some(&"missing_prefix"), Some(&"character_changed"), false)
    );
    assert!(diagnose(&tiny, &bare(&["a", "b", "c", "d"]), Effort::Full).cut_short);
    assert_eq!(
        diagnose(
            with(&tiny, "/signature_hex", "00"),
            &trusting(),
            Effort::Full
        )
        .tried,
        ["signature_reencoded"]
    );
}

#[test]
fn a_large_receipt_cuts_the_search_short() {
    let padded = |size: usize| {
        Key::named("stranger")
            .eza_bytes(format!("{{\"a\":\"b\"}}{}", " ".repeat(size - 9)).as_bytes())
    };
    let tried_characters = |size| {
        let diagnosis = diagnose(padded(size), &trusting(), Effort::Full);
        (
            diagnosis.tried.contains(&"character_changed"),
            diagnosis.cut_short,
        )
    };
    assert_eq!(
        [tried_characters(2048), tried_characters(2049)],
        [(true, false), (false, true)]
    );

    let huge = with(&evaluated(&passing()), "/policy_ref", "x".repeat(1 << 20));
    let diagnosis = diagnose(huge, &trusting(), Effort::Quick);
    assert!(
        diagnosis.cut_short
            && diagnosis.tried.contains(&"signed_digest")
            && !diagnosis.tried.contains(&"value_changed")
    );
}

#[test]
fn what_indenting_would_add_counts_towards_the_budget() {
    let nested = |depth| {
        let deep = (0..depth).fold(json!(vec![0; 1000]), |inner, _| json!([inner]));
        diagnose(
            with(&evaluated(&passing()), "/more", deep),
            &trusting(),
            Effort::Quick,
        )
        .cut_short
    };
    assert_eq!([nested(1), nested(120)], [false, true]);
}

#[test]
fn a_letter_beyond_ascii_is_restored_from_its_neighbour() {
    let receipt = evaluated(&with(&passing(), "/policy_ref", "café 名"));
    for edited in ["cafè 名", "café 后"] {
        let proof = diagnose(
            with(&receipt, "/policy_ref", edited),
            &trusting(),
            Effort::Full,
        )
        .proof
        .unwrap();
        assert_eq!(
            proof.findings[0].signed_value.as_deref(),
            Some("\"café 名\"")
        );
    }
}

#[test]
fn a_signature_that_holds_or_was_not_checked_has_no_diagnosis() {
    for context in [trusting(), bare(&[])] {
        let report = report(evaluated(&passing()), &context);
        assert!(
            !report.is_diagnosable() && report.diagnose(&context.trust, Effort::Full).is_none()
        );
    }
}

#[test]
fn an_edited_reason_code_is_found_in_the_profiles_words() {
    let signed = [EZA_PREFIX, eza_read().to_text().as_bytes()].concat();
    let sent = with(&eza_read(), "/result/record/reason_code", "NO_SAFE_PATH").to_text();
    Log::default().expect(
        Key::named("evidence").eza_over(sent.as_bytes(), &signed),
        &trusting(),
        "value_changed",
        &signed,
    );
}
