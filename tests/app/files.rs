//! Files as people save and send them.

use serde_json::{Value, json};
use support::mint::*;

use crate::common::*;

const VERIFIED: &str = "VERIFIED_EVIDENCE_ONLY";

fn verify(path: &str) -> Ran {
    shell(&format!("counterfoil verify {path} {TRUST} --format json"))
}

/// The text in each way that an editor saves it, with whether that is UTF-8.
fn savings(text: &str) -> Vec<(Vec<u8>, bool)> {
    let texts = [
        text.to_owned(),
        text.replace('\n', "\r\n"),
        format!("\n\n{text}\n \n"),
        text.trim().to_owned(),
    ];
    let encoded = |text: String| {
        let marked = format!("\u{feff}{text}");
        let utf16 =
            |unit: fn(u16) -> [u8; 2]| (marked.encode_utf16().flat_map(unit).collect(), false);
        [
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
            (marked.clone().into(), true),
            (text.into(), true),
        ]
    };
    texts.into_iter().flat_map(encoded).collect()
}

#[test]
fn saving_again_changes_no_verdict_but_eza_must_be_utf8() {
    let folder = Folder::new();
    for name in [
        "eza/read.json",
        "continuity/outcome.json",
        "sar/verdict.json",
        "replay/01-valid-committed-spec-pass.json",
    ] {
        for (bytes, is_utf8) in savings(&sample(name)) {
            let ran = verify(&folder.put("saved.json", bytes));
            let is_allowed = is_utf8 || !name.starts_with("eza");
            assert_eq!(
                ran.each("/status"),
                [if is_allowed { VERIFIED } else { "REJECTED" }],
                "{name}"
            );
            assert_eq!(
                ran.each("/checks/1/outcome"),
                [if is_allowed { "pass" } else { "fail" }]
            );
        }
    }
}

#[test]
fn a_ledger_is_read_in_any_encoding_and_under_any_name() {
    let folder = Folder::new();
    // In UTF-16, one byte of each of these characters is a line feed.
    let tricky = Key::named("evaluator").record(&with(
        &evaluation(&action_ref(1), "PASS"),
        "/policy_ref",
        "Ċਅ上",
    ));
    for (bytes, _) in savings(&ledger([
        tricky.to_string(),
        "{".into(),
        passing(2).to_string(),
    ])) {
        for path in [
            folder.put("a.NDJSON", &bytes),
            format!("- < {}", folder.put("a.txt", &bytes)),
        ] {
            assert_eq!(
                verify(&path).each("/status"),
                [VERIFIED, "REJECTED", VERIFIED]
            );
        }
    }
}

#[test]
fn values_may_have_any_white_space_between_them() {
    let folder = Folder::new();
    let [first, second] = [passing(1), passing(2)];
    for text in [
        format!("{first}\r{second}"),
        format!("{first}{second}"),
        format!("{first:#}\n{:#}", json!([second])),
    ] {
        assert_eq!(
            verify(&folder.put("a.jsonl", text)).each("/status"),
            [VERIFIED; 2]
        );
    }
}

#[test]
fn keys_and_material_may_be_saved_again_too() {
    let folder = Folder::new();
    let receipt = folder.put(
        "receipt.json",
        sample("ledger/receipts.jsonl").lines().next().unwrap(),
    );
    for ((key, _), (material, _)) in savings(&sample("keys/evaluator.pub"))
        .iter()
        .zip(savings(&sample("ledger/actions.jsonl")))
    {
        let (key, material) = (
            folder.put("key.pub", key),
            folder.put("actions.jsonl", material),
        );
        assert_eq!(
            shell(&format!(
                "counterfoil replay {receipt} --key {key} --material {material}"
            ))
            .exit,
            0
        );
    }
}

#[test]
fn entries_carry_their_line_and_pointer() {
    let folder = Folder::new();
    let lines = format!(
        "{}\n\n{}\n",
        json!([passing(1), forged(2)]),
        json!({"data": {"receipt": passing(3)}})
    );
    let ran = verify(&folder.put("mixed.jsonl", lines));
    assert_eq!(ran.each("/line"), ["1", "1", "3"]);
    assert_eq!(ran.each("/pointer"), ["/0", "/1", "/data/receipt"]);
    assert_eq!(
        (ran.each("/status"), ran.exit),
        ([VERIFIED, "REJECTED", VERIFIED].map(String::from).into(), 1)
    );
}

#[test]
fn nothing_in_a_folder_is_dropped_in_silence() {
    let folder = Folder::new();
    folder.put(
        "b/receipt.JSON",
        sample("ledger/receipts.jsonl").lines().next().unwrap(),
    );
    folder.put(
        "a/actions.jsonl",
        sample("ledger/actions.jsonl") + &ledger([forged(1).to_string(), "oops".into()]),
    );
    folder.put("notes.txt", "see attached");
    let ran = verify(&folder.to_string());
    assert_eq!(ran.each("/status"), ["REJECTED", "REJECTED", VERIFIED]);
    assert_eq!(ran.each("/replay")[2], "REPRODUCED");
    assert_has(&ran.err, "notes.txt: holds no receipt");
}

#[test]
fn material_in_a_folder_counts_on_lines_with_a_receipt_too() {
    let (folder, action) = (Folder::new(), Action::new(&report_order("a")));
    let [committed, submitted] = action.ledger(&report_output(1));
    folder.put(
        "a.json",
        Key::named("evaluator")
            .record(&evaluation(&action.action_ref, "PASS"))
            .to_string(),
    );
    folder.put(
        "b.jsonl",
        ledger([
            committed,
            with(&submitted, "/other", json!({"receipt": passing(2)})),
        ]),
    );
    assert_eq!(
        verify(&folder.to_string()).each("/status"),
        ["REJECTED", VERIFIED]
    );
}

#[test]
fn a_folder_is_read_once_however_many_links_lead_to_it() {
    let folder = Folder::new();
    folder.put("real/a.json", passing(1).to_string());
    shell(&format!("cd {folder}; ln -s real second; ln -s .. real/up"));
    let ran = verify(&folder.to_string());
    assert_eq!(
        (ran.each("/status").len(), ran.err.lines().count(), ran.exit),
        (1, 0, 0)
    );
}

#[test]
fn no_key_is_taken_from_a_folder_and_one_inside_it_is_pointed_out() {
    let folder = Folder::new();
    folder.put("receipt.json", passing(1).to_string());
    folder.put("second.json", passing(2).to_string());
    let key = folder.put(
        "key.json",
        Key::named("evaluator").list_entry("key").to_string(),
    );
    assert_eq!(shell(&format!("counterfoil verify {folder}")).exit, 3);
    let publisher = folder.put("publisher.pub", sample("keys/publisher.pub"));
    let bound = shell(&format!(
        "counterfoil verify {folder} --bindings fixtures/keys/bindings.json \
         --publisher-key {publisher} -v"
    ));
    assert_has(
        bound.out,
        "in bindings.json, under a key (inside the folder under examination)",
    );
    assert_has(
        shell(&format!("counterfoil verify {folder} --key {key}")).out,
        "key.json (inside the folder under examination)",
    );
}

#[test]
fn a_document_or_a_folder_with_no_receipt_is_never_a_success() {
    let folder = Folder::new();
    let good = folder.put("good.json", passing(1).to_string());
    assert_eq!(verify(&folder.put("a.jsonl", "\n")).exit, 3);
    let empty = [
        folder.put("b.json", "[]"),
        folder.put("c.json", Value::Null.to_string()),
    ];
    for path in empty
        .into_iter()
        .chain([folder.put("d/e.txt", "").replace("/e.txt", "")])
    {
        assert_eq!(verify(&format!("{good} {path}")).exit, 3, "{path}");
    }
    let ran = verify(&format!("{folder}/missing.json {good}"));
    assert_eq!(
        (ran.exit, ran.each("/status")),
        (2, vec![VERIFIED.to_owned()])
    );
}

#[test]
fn many_threads_keep_the_input_order_and_diagnose_every_failure() {
    let folder = Folder::new();
    let path = folder.put(
        "ledger.jsonl",
        ledger((0..900).map(|n| if n % 30 == 0 { forged(n) } else { passing(n) })),
    );
    let [one, many] =
        [1, 7].map(|threads| verify(&format!("{path} --diagnose 1 --threads {threads}")));
    assert_eq!(one.out, many.out);
    assert_eq!(
        many.each("/line"),
        (1..=900).map(|line| line.to_string()).collect::<Vec<_>>()
    );
    let diagnosed: Vec<_> = (0..)
        .zip(many.each("/diagnosis"))
        .filter(|(_, found)| found != "[]")
        .map(|(n, _)| n)
        .collect();
    assert_eq!(diagnosed, (0..30).map(|n| n * 30).collect::<Vec<_>>());
}

#[test]
fn a_slow_pipe_is_answered_as_it_goes() {
    let folder = Folder::new();
    let path = folder.put("a.jsonl", ledger((0..3).map(passing)));
    // The writer keeps the pipe open until the three answers are out, or for a minute.
    let wait = format!(
        "for i in $(seq 600); do [ -f {folder}/seen ] && touch {folder}/early && break; \
         sleep 0.1; done"
    );
    shell(&format!(
        "(cat {path}; {wait}) | counterfoil verify - --format claim | (head -n 3; \
         touch {folder}/seen)"
    ));
    assert_eq!(folder.names(), ["a.jsonl", "early", "seen"]);
}

#[test]
fn text_from_a_receipt_cannot_steer_a_terminal() {
    let folder = Folder::new();
    let hostile = "\u{1b}[2J\u{9b}\u{202e}\u{200b}\r";
    let receipt = with(
        &with(&passing(1), "/evaluation_state", hostile),
        &format!("/{hostile}"),
        hostile,
    );
    let receipt = with(&receipt, "/evaluator_id", hostile);
    folder.put("\u{1b}[2J.json", receipt.to_string());
    folder.put("\u{1b}[2J.txt", "");
    for command in [
        "verify",
        "verify -v",
        "verify --format json",
        "replay",
        "audit",
        "audit --format json",
    ] {
        let ran = shell(&format!("counterfoil {command} {folder} {EVALUATOR_KEY}"));
        assert_eq!(ran.exit, 1);
        ["\u{1b}", "\u{9b}", "\u{202e}", "\u{200b}", "\r"]
            .iter()
            .for_each(|raw| assert_lacks(ran.out.clone() + &ran.err, raw));
    }
}
