//! Signers who sign other bytes than they should.

use base64::prelude::{BASE64_URL_SAFE, BASE64_URL_SAFE_NO_PAD, Engine};
use serde_json::Value;
use sha2::{Digest, Sha256, Sha512};
use support::mint::*;

use super::{Log, with_spaces};
use crate::common::*;

fn expect_all<'a>(log: &mut Log, core: &Value, rows: impl IntoIterator<Item = (&'a str, String)>) {
    for (ids, message) in rows {
        let receipt = Key::named("evaluator").record_over(core, message.as_bytes());
        log.expect(receipt, &trusting(), ids, message.as_bytes());
    }
}

fn escaped(text: &str, characters: &str, escape: fn(u16) -> String) -> String {
    let write = |character: char| match characters.contains(character) {
        true => character.to_string().encode_utf16().map(escape).collect(),
        false => character.to_string(),
    };
    text.chars().map(write).collect()
}

fn lower(text: &str, characters: &str) -> String {
    escaped(text, characters, |unit| format!("\\u{unit:04x}"))
}

fn upper(text: &str, characters: &str) -> String {
    escaped(text, characters, |unit| format!("\\u{unit:04X}"))
}

#[test]
fn styles() {
    let mut log = Log::default();
    let core = with(&passing(), "/policy_ref", "<é~&😀>/+='`\u{2028}");
    let text = canonical(&core);
    let ascii = |text: &str| lower(text, "é😀\u{2028}");
    // A `Value` prints its members in alphabetical order.
    let indented = format!("{core:#}");
    expect_all(
        &mut log,
        &core,
        [
            ("unsorted_members", compact(&core)),
            ("spaced_json", with_spaces(&text)),
            ("indented_json", indented.clone()),
            ("indented_json", indented.replace('\n', "\r\n")),
            (
                "unsorted_members indented_json",
                pretty(&core).trim_end().replace("\n  ", "\n    "),
            ),
            ("ascii_escapes", ascii(&text)),
            ("html_escapes", lower(&text, "<>&\u{2028}")),
            ("ascii_escapes html_escapes", ascii(&lower(&text, "<>&"))),
            ("slash_escapes", text.replace('/', "\\/")),
            (
                "ascii_escapes slash_escapes",
                ascii(&text.replace('/', "\\/")),
            ),
            ("dotnet_escapes", upper(&text, "<é&😀>+'`\u{2028}")),
            ("gson_escapes", lower(&text, "<>&='\u{2028}")),
            (
                "unsorted_members spaced_json ascii_escapes trailing_newline",
                ascii(&with_spaces(&compact(&core))) + "\r\n",
            ),
        ],
    );

    let message = compact(&core);
    let sorted_since = canonical(&Key::named("evaluator").record_over(&core, message.as_bytes()));
    log.expect(
        sorted_since,
        &trusting(),
        "unsorted_members",
        message.as_bytes(),
    );
    insta::assert_snapshot!(log.0);
}

#[test]
fn of_two_styles_that_give_the_same_bytes_the_first_is_named() {
    let core = with(&passing(), "/policy_ref", "this & that");
    expect_all(
        &mut Log::default(),
        &core,
        [("html_escapes", lower(&canonical(&core), "&"))],
    );
}

#[test]
fn an_order_of_the_signers_own() {
    let mut log = Log::default();
    let core = with(
        &evaluation(&action_ref(1), "INDETERMINATE"),
        "/reason_code",
        "MISSING_ACCEPTANCE_SPEC",
    );
    let text = canonical(&core);
    let mut members: Vec<_> = text[1..text.len() - 1].split(',').collect();
    members.reverse();
    members.swap(1, 4);
    let message = format!("{{{}}}", members.join(","));
    let receipt = Key::named("evaluator").record_over(&core, message.as_bytes());
    log.expect_costly(receipt, &trusting(), "unsorted_members", message.as_bytes());
    insta::assert_snapshot!(log.0);
}

#[test]
fn more_than_the_core() {
    let mut log = Log::default();
    let core = passing();
    let text = canonical(&core);
    let block = without(&evaluated(&core)["signature"], "/signature");
    let with_block = |block: Value| with(&core, "/signature", block);
    let with_offset = text.replace(":00Z", ":00.000+00:00");
    expect_all(
        &mut log,
        &core,
        [
            ("trailing_newline", format!("{text}\n")),
            ("signed_digest", sha256(&text)),
            (
                "spaced_json signed_digest",
                format!("sha256:{}", sha256(with_spaces(&text))),
            ),
            (
                "signature_block_signed",
                canonical(&with_block(Value::Null)),
            ),
            (
                "signature_block_signed",
                canonical(&with_block(block.clone())),
            ),
            (
                "unsorted_members signature_block_signed",
                compact(&with_block(with(&block, "/signature", ""))),
            ),
            (
                "member_removed",
                canonical(&with(&core, "/reason_code", Value::Null)),
            ),
            // Only the signer's spelling of the time has anything to escape.
            (
                "dotnet_escapes timestamp_respelled",
                upper(&with_offset, "+"),
            ),
        ],
    );
    for message in [
        Sha256::digest(&text).to_vec(),
        Sha512::digest(&text).to_vec(),
    ] {
        let receipt = Key::named("evaluator").record_over(&core, &message);
        log.expect(receipt, &trusting(), "signed_digest", &message);
    }
    insta::assert_snapshot!(log.0);
}

#[test]
fn a_tokens_signing_input() {
    let mut log = Log::default();
    let parts = [r#"{"alg":"EdDSA" }"#, r#"{"sub":"INV-12"}"#];
    let [header, payload] = parts.map(|part| BASE64_URL_SAFE_NO_PAD.encode(part));
    let padded = parts.map(|part| BASE64_URL_SAFE.encode(part));
    for (ids, message) in [
        ("other_signing_input", parts[1].to_owned()),
        ("other_signing_input", payload.clone()),
        ("other_signing_input", parts.join(".")),
        ("other_signing_input", padded.join(".")),
        ("trailing_newline", format!("{header}.{payload}\n")),
    ] {
        let signature = Key::named("evidence").sign(message.as_bytes());
        let token = format!(
            "{header}.{payload}.{}",
            BASE64_URL_SAFE_NO_PAD.encode(signature)
        );
        log.expect(token, &trusting(), ids, message.as_bytes());
    }
    insta::assert_snapshot!(log.0);
}

#[test]
fn the_formats_own() {
    let mut log = Log::default();
    let core = with(&sar_core("task"), "/confidence", 1.0);
    let python = Sha256::digest(canonical(&core).replace(":1,", ":1.0,"));
    let witness = Key::named("witness");
    for (ids, message) in [
        ("signed_bytes", canonical(&core).into_bytes()),
        ("python_numbers", python.to_vec()),
        ("signed_digest", digest(&core).into()),
    ] {
        log.expect(
            witness.sar_over(&core, &message),
            &witnessing(),
            ids,
            &message,
        );
    }
    let saved_again = with(&witness.sar_over(&core, &python), "/confidence", 1);
    log.expect(saved_again, &witnessing(), "python_numbers", &python);

    let payload = compact(&eza_read()).into_bytes();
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
