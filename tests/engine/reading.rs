//! Receipts in ledgers, logs, CSV and strings, and in the middle of damage.

use std::io::{self, Read};

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE, Engine};
use counterfoil::{
    Detail, Entry, Ledger, MAX_DOCUMENT_BYTES, Pace, Reader, Status, Strays, StreamError,
};
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::json;
use support::mint::*;

use crate::common::*;
use crate::generate::config;

const FORGED: &str = "evaluation fail signature.valid";
const DAMAGED: &str = "unknown format blocked envelope.json";
const BROKEN: &str = "unknown format fail envelope.json";

fn good() -> String {
    compact(&evaluated(&passing()))
}

fn forged() -> String {
    good().replace("PASS", "FAIL")
}

fn token(algorithm: &str) -> String {
    Key::named("evidence").jws(&json!({"alg": algorithm}), b"{}")
}

fn in_string(text: &str) -> String {
    json!(text).to_string()
}

fn in_cell(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

fn entries(input: impl Read, name: &str, pace: Pace) -> Vec<Entry> {
    let blocks = Reader::new(input, name, pace);
    blocks
        .flat_map(|block| block.unwrap().entries(Strays::AreEntries, &[]))
        .collect()
}

/// Each entry's line, pointer, format and problems.
fn describe(entries: &[Entry]) -> Vec<String> {
    let context = trusting();
    let mut rows = Vec::new();
    for entry in entries {
        let report = entry.verify(&context, Detail::Brief);
        let line = entry.line().map_or("-".to_owned(), |line| line.to_string());
        let row = format!(
            "{line}{} {} {}",
            report.pointer(),
            report.format().name,
            problems(&report)
        );
        rows.push(row.trim_end().to_owned());
    }
    rows
}

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Vec<String> {
    describe(&entries(bytes.as_ref(), name, Pace::Stored))
}

#[test]
fn json_is_a_run_of_values_with_any_white_space_or_none() {
    let good = good();
    assert_eq!(read("a.json", &good), ["- evaluation"]);
    assert_eq!(read("", good.repeat(2)), ["1 evaluation"; 2]);
    for line_end in ["\n", "\r\n", "\r"] {
        let text = ["", &good, "", &good].join(line_end);
        assert_eq!(read("a.JSONL.gz", text), ["2 evaluation", "4 evaluation"]);
    }
    let indented = pretty(&evaluated(&passing())).repeat(2);
    assert_eq!(read("", indented), ["1 evaluation", "15 evaluation"]);
    let joined = format!("\u{feff}{good}\n").repeat(2);
    assert_eq!(read("", joined), ["1 evaluation", "2 evaluation"]);
}

#[test]
fn a_damaged_line_is_one_entry_and_hides_no_other() {
    let good = good();
    let cut = &good[..100];
    assert_eq!(
        read("a.jsonl", format!("{good}\n{cut}\n{good}\n")),
        ["1 evaluation", &format!("2 {BROKEN}"), "3 evaluation"]
    );
    assert_eq!(
        read("a.jsonl", format!("{good}\n{cut}{}\n", forged())),
        [
            "1 evaluation",
            &format!("2 {BROKEN}"),
            &format!("2 {FORGED}")
        ]
    );
    // The next line would parse as the value of the member that was cut.
    assert_eq!(
        read("a.jsonl", format!("{{\"a\":\n{good}\n{good}\n")),
        [&format!("1 {BROKEN}"), "2 evaluation", "3 evaluation"]
    );
    let undecodable = [b"{\"a\":\"\xff\"}\n", good.as_bytes()].concat();
    assert_eq!(
        read("a.jsonl", undecodable),
        ["1 unknown format fail envelope.encoding", "2 evaluation"]
    );
}

#[test]
fn only_a_json_file_must_hold_a_value() {
    assert_eq!(read("a.json", "\n"), [format!("- {BROKEN}")]);
    assert!(read("a.jsonl", "\n").is_empty());
    assert!(read("a.txt", "no receipt {here}, {\"a\": 1}\n").is_empty());
}

#[test]
fn a_forged_receipt_is_found_in_any_text() {
    let forged = forged();
    let indented = pretty(&serde_json::from_str(&forged).unwrap());
    for (name, text) in [
        (
            "app.log",
            format!("started\n2026-08-14 INFO {{pid 7}} receipt={forged} took 3 ms\n"),
        ),
        (
            "app.log",
            format!("started\nlevel=info body={}\n", in_string(&forged)),
        ),
        ("app.log", format!("started\nit's \"open {forged}\n")),
        ("notes.md", format!("```json\n{indented}```\n")),
        (
            "dump.sql",
            format!("BEGIN;\nINSERT INTO r VALUES (1, '{forged}');\n"),
        ),
        (
            "a.csv",
            format!("id,receipt\r\n1,{},\"\"\r\n", in_cell(&forged)),
        ),
        (
            "a.csv",
            format!("id;receipt\n\"1\";{}\n", in_cell(&indented)),
        ),
        (
            "a.csv",
            format!("id,receipt\n1,{}\n", in_cell(&in_string(&forged))),
        ),
        (
            "a.csv",
            format!("id,note\n1,{},{}\n", in_cell("{\"a\":1}"), in_cell(&forged)),
        ),
        (
            "a.csv",
            in_cell(&format!("it said\n{}", in_string(&forged))),
        ),
        ("a.csv", format!("1,\"{{\"\"cut\n2,{}\n", in_cell(&forged))),
        ("a.txt", format!("id,receipt\n1,{}\n", in_cell(&forged))),
    ] {
        assert_eq!(read(name, &text), [format!("2 {FORGED}")], "{text}");
        assert_eq!(
            read(name, utf16(&text, u16::to_le_bytes)),
            [format!("2 {FORGED}")],
            "{text}"
        );
    }
}

#[test]
fn strings_are_searched_three_deep_and_no_receipt_is_lost_below() {
    let mut text = forged();
    for depth in 1..=4 {
        text = json!({"body": text}).to_string();
        let expected = if depth <= 3 { FORGED } else { DAMAGED };
        assert_eq!(read("a.json", &text), [format!("-/body {expected}")]);
    }
}

#[test]
fn text_that_may_be_a_damaged_receipt_is_an_entry() {
    let good = good();
    for remains in [
        good[..100].to_owned(),
        good.replace('"', "'"),
        good.replace('"', "&quot;"),
        good.replace('"', "\u{201d}"),
        in_cell(&good[..100]),
        token("EdDSA").rsplit_once('.').unwrap().0.to_owned(),
    ] {
        assert_eq!(
            read("a.log", format!("got {remains}\n")),
            [format!("1 {DAMAGED}")],
            "{remains}"
        );
    }
    assert!(read("a.log", "the \"signature\" was fine; sig: none\n").is_empty());
    assert!(read("a.log", format!("signing {}\n", passing())).is_empty());
}

#[test]
fn a_receipt_in_base64_or_in_another_layout_is_an_entry() {
    let encoded = BASE64_STANDARD.encode(good());
    let wrapped: Vec<_> = encoded.as_bytes().chunks(76).collect();
    let wrapped = String::from_utf8(wrapped.join(&b"\r\n"[..])).unwrap();
    let archive = BASE64_STANDARD.encode(support::pack::gzip(good()));
    let signature = Key::named("evaluator").sign(b"");
    let (digits, hex) = (BASE64_STANDARD.encode(signature), hex::encode(signature));
    for text in [
        format!("content-transfer-encoding: BASE64\r\n\r\n{wrapped}"),
        wrapped,
        format!("posted body={encoded} in 3 ms"),
        format!("posted {archive}"),
        json!({"encoding": "base64", "text": encoded}).to_string(),
        format!("  signature: {digits}"),
        format!("<sig>{hex}</sig>"),
        format!("\"signature\"=>\"{digits}\""),
        format!("{},PASS,{digits}", passing()["schema_id"].as_str().unwrap()),
    ] {
        let found = read("a.txt", format!("{text}\n"));
        assert!(
            matches!(&found[..], [only] if only.ends_with(DAMAGED)),
            "{text}: {found:?}"
        );
    }
    for text in [
        format!("{hex}  release.tar"),
        format!("integrity sha512-{digits}"),
        format!(
            "cursor={}",
            BASE64_STANDARD.encode(json!({"after": hex}).to_string())
        ),
        "Content-Transfer-Encoding: 7bit".to_owned(),
    ] {
        assert_eq!(read("a.txt", &text), [""; 0], "{text}");
    }
}

#[test]
fn a_token_in_the_wrong_base64_is_rejected_wherever_it_stands() {
    let key = Key::named("evidence");
    // Each of its parts needs padding, and has a digit that the two alphabets write differently.
    let proper = key.jws(
        &json!({"alg": "EdDSA", "kid": "???>>>?"}),
        br#"{"a":"???>>>??"}"#,
    );
    let parts: Vec<_> = proper.split('.').collect();
    for part in 0..parts.len() {
        let padded = format!(
            "{}{}",
            parts[part],
            "=".repeat(3 - (parts[part].len() + 3) % 4)
        );
        let standard = BASE64_STANDARD.encode(BASE64_URL_SAFE.decode(&padded).unwrap());
        for wrong in [&padded, &standard, standard.trim_end_matches('=')] {
            assert_ne!(wrong, parts[part]);
            let mut parts = parts.clone();
            parts[part] = wrong;
            let token = parts.join(".");
            for text in [
                token.clone(),
                format!("GET /pay?t={token} 200"),
                json!({"t": token}).to_string(),
            ] {
                let found = read("a.log", &text);
                assert!(
                    matches!(&found[..], [only] if only.contains("JWS fail envelope.")),
                    "{text}: {found:?}"
                );
            }
        }
    }
    for text in [
        format!("GET /pay/{proper}/status"),
        format!("t={proper}+1"),
        format!("{proper}="),
        json!({"path": format!("{proper}/status")}).to_string(),
    ] {
        let found = read("a.log", &text);
        assert!(
            matches!(&found[..], [only] if only.ends_with(" JWS")),
            "{text}: {found:?}"
        );
    }
}

#[test]
fn a_logs_bearer_tokens_stay_out_of_reports() {
    let text = format!(
        "Bearer {}\n{}\nsent {}.\n",
        token("HS256"),
        token("HS256"),
        token("EdDSA")
    );
    assert_eq!(
        read("a.log", text),
        ["2 JWS blocked envelope.algorithm", "3 JWS"]
    );
}

#[test]
fn a_long_array_keeps_its_indices() {
    let mut elements = vec![json!({"sig": "x".repeat(200)}); 1000];
    elements[777] = evaluated(&passing());
    let rows = read("a.json", pretty(&json!(elements)));
    assert_eq!(rows.len(), 1000);
    assert_eq!(rows[777], "-/777 evaluation");
}

#[test]
fn a_value_past_the_size_limit_is_refused_and_reading_goes_on() {
    let context = trusting();
    for excess in [1, 100_000] {
        let filling = "a".repeat(MAX_DOCUMENT_BYTES + excess - 2);
        let text = format!("\"{filling}\"\n{}\n", good());
        let entries = entries(text.as_bytes(), "a.jsonl", Pace::Stored);
        assert_eq!(entries.len(), 2);
        assert_eq!(
            problems(&entries[0].verify(&context, Detail::Brief)),
            "fail envelope.size"
        );
        assert_eq!(
            entries[1].verify(&context, Detail::Brief).status(),
            Status::Verified
        );
    }
}

#[test]
fn a_ledger_gives_what_came_before_a_fault() {
    let text = format!("got {}\nbinary \0 data\n", good());
    let items: Vec<_> = Ledger::new(text.as_bytes(), &trusting()).collect();
    assert!(matches!(items[..], [Ok(_), Err(StreamError::NotText(2))]));
}

#[test]
fn a_ledger_gives_an_entry_before_more_input_comes() {
    struct Silent;
    impl Read for Silent {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            panic!("it waited for more");
        }
    }
    let text = format!("{0}\n{0}\n", good());
    let ledger = Ledger::new(text.as_bytes().chain(Silent), &trusting());
    assert_eq!(ledger.take(2).flatten().count(), 2);
}

/// Gives its bytes in reads of these sizes, over and over.
struct Trickle<'a> {
    bytes: &'a [u8],
    sizes: Vec<usize>,
}

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.sizes.rotate_left(1);
        let size = self.sizes[0].min(buffer.len());
        self.bytes.read(&mut buffer[..size])
    }
}

fn stretches() -> Vec<String> {
    let good = good();
    let indented = pretty(&evaluated(&passing()));
    let mut stretches = vec![
        forged(),
        format!("[{good}, 7]"),
        format!("größe 😀 {good}"),
        in_string(&good),
        format!("1,{}", in_cell(&good)),
        format!("1,{}", in_cell(&indented)),
        good[..100].to_owned(),
        indented[..200].to_owned(),
        token("EdDSA"),
        indented,
        good,
    ];
    stretches.extend(
        [
            "",
            "{\"a\":",
            "12",
            "[]",
            "true",
            "\u{feff}",
            "plain words,",
        ]
        .map(String::from),
    );
    stretches
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn any_split_of_the_reads_gives_the_same_entries(
        parts in prop::collection::vec((any::<Index>(), "\n|\r\n|\n\n| |"), 1..6),
        sizes in prop::collection::vec(prop_oneof![1..4_usize, 1..900_usize], 1..5),
        name in "a\\.jsonl|a\\.log",
        is_utf16: bool,
    ) {
        let stretches = stretches();
        let mut text = String::new();
        for (stretch, gap) in parts {
            text.push_str(stretch.get::<String>(&stretches));
            text.push_str(&gap);
        }
        let bytes = if is_utf16 { utf16(&text, u16::to_be_bytes) } else { text.clone().into() };
        let trickled = entries(Trickle { bytes: &bytes, sizes }, &name, Pace::Live);
        prop_assert_eq!(describe(&trickled), read(&name, &bytes), "{}", text);
    }
}
