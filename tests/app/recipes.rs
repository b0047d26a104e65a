//! `recipes` and `learn`, as users run them.

use serde_json::json;
use support::mint::*;

use crate::common::*;

const KEY: &str = "--key fixtures/keys/other.pub";

#[test]
fn a_listed_recipe_is_printed_and_an_unknown_one_refused() {
    assert_has(shell("counterfoil recipes").out, "\npipelock-v2 ");
    assert_has(shell("counterfoil recipes aerf").out, "name = \"aerf\"");
    assert_eq!(shell("counterfoil recipes nonesuch").exit, 2);
}

#[test]
fn a_draft_names_the_line_that_does_not_fit_and_gives_no_status() {
    let chain = payout_chain(3);
    let mut receipts: Vec<_> = chain
        .iter()
        .map(|core| Key::named("other").payout(core))
        .collect();
    receipts[1]["status"] = "VOID".into();
    let folder = Folder::new();
    folder.put("log.jsonl", lines(&receipts));
    let ran = shell(&format!(
        "counterfoil learn {folder} --key {}",
        Key::named("other").hex()
    ));
    assert_eq!((ran.exit, &*ran.err), (0, ""));
    assert_has(&ran.out, "fits 2 of 3");
    assert_has(&ran.out, "log.jsonl:2\n");
    assert_lacks(&ran.out, "VERIFIED");
    assert_lacks(&ran.out, "REJECTED");
    assert_eq!(folder.names(), ["log.jsonl"]);
}

#[test]
fn a_signature_of_any_name_is_found_in_a_folder() {
    let key = Key::named("other");
    let mark = hex::encode(key.sign(br#"{"n":1}"#));
    let folder = Folder::new();
    folder.put("a.json", compact(&json!({"n": 1, "mark": mark})));
    let ran = shell(&format!("counterfoil learn {folder} --key {}", key.hex()));
    assert_has(ran.out, "signature = \"/mark\"");
}

#[test]
fn with_no_draft_it_says_why_and_prints_nothing() {
    let folder = Folder::new();
    let signature = hex::encode(Key::named("stranger").sign(b"something else"));
    let foreign = folder.put("a.json", compact(&json!({"n": 1, "sig": signature})));
    let unsigned = folder.put("b.json", r#"{"sig": "none"}"#);
    for (arguments, exit, cause) in [
        (
            format!("{foreign} {KEY}"),
            3,
            "1 possible signature under 1 key",
        ),
        (foreign, 3, "add --key"),
        (format!("{unsigned} {KEY}"), 3, "found no Ed25519 signature"),
        (
            format!("fixtures/other/token.jws {KEY}"),
            3,
            "built-in formats",
        ),
        (format!("{folder}/missing.json {KEY}"), 2, "cannot be read"),
    ] {
        let ran = shell(&format!("counterfoil learn {arguments}"));
        assert_eq!((ran.exit, &*ran.out), (exit, ""));
        assert_has(ran.err, cause);
    }
}
