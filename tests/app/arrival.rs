//! Evidence as it arrives: in archives, logs and pipes, and spread over files.

use proptest::prelude::*;
use serde_json::{Value, json};
use support::mint::*;
use support::pack;

use crate::common::*;

const VERIFIED: &str = "VERIFIED_EVIDENCE_ONLY";

fn verify(paths: impl std::fmt::Display) -> Ran {
    shell(&format!(
        "counterfoil verify {paths} {EVALUATOR_KEY} --format json"
    ))
}

fn verify_bytes(name: &str, bytes: impl AsRef<[u8]>) -> Ran {
    let folder = Folder::new();
    folder.put(name, bytes);
    shell(&format!(
        "key=$(cat fixtures/keys/evaluator.pub); cd {folder}; counterfoil verify {name} --key $key --format json"
    ))
}

fn two_members() -> [(&'static str, String); 2] {
    [
        ("z.json", passing(1).to_string()),
        ("a/b.txt", forged(2).to_string()),
    ]
}

#[test]
fn archives_act_as_folders_in_their_stored_order() {
    let members = two_members();
    let archives = [
        ("in.zip", pack::zip(&members)),
        ("in.tar", pack::tar(&members)),
        ("in.tgz", pack::gzip(pack::tar(&members))),
        ("renamed.json", pack::zip(&members)),
    ];
    for (name, bytes) in archives {
        let ran = verify_bytes(name, &bytes);
        assert_eq!(
            ran.each("/source"),
            [format!("{name}/z.json"), format!("{name}/a/b.txt")]
        );
        assert_eq!(ran.each("/status"), [VERIFIED, "REJECTED"]);
        let folder = Folder::new();
        let piped = shell(&format!(
            "cat {} | counterfoil verify - {EVALUATOR_KEY} --format json",
            folder.put(name, bytes)
        ));
        assert_eq!(piped.each("/status"), [VERIFIED, "REJECTED"]);
    }
}

#[test]
fn every_member_of_an_appended_gzip_is_read() {
    let halves = [passing(1), forged(2)].map(|receipt| pack::gzip(ledger([receipt])));
    assert_eq!(
        verify_bytes("a.log.gz", halves.concat()).each("/status"),
        [VERIFIED, "REJECTED"]
    );
}

#[test]
fn a_fourth_archive_in_a_row_is_named_and_not_read() {
    let three = pack::zip(&[(
        "b.zip",
        pack::zip(&[("a.gz", pack::gzip(passing(1).to_string()))]),
    )]);
    assert_eq!(verify_bytes("c.zip", &three).exit, 0);
    let four = verify_bytes("d.gz", pack::gzip(three));
    assert_has(
        four.err,
        "a.gz: not read: archives are opened only three deep",
    );
    assert_eq!(four.exit, 3);
}

#[test]
fn damage_is_exit_2_and_what_came_before_is_judged() {
    let members = [
        ("a.json", passing(1).to_string()),
        ("b.json", passing(2).to_string()),
    ];
    let zip = pack::zip(&members);
    let tar = pack::tar(&members);
    let gzip = pack::gzip(ledger((0..2).map(passing)));
    let forgery = forged(3).to_string().into_bytes();
    let twins = [members[0].clone(), members[0].clone()];
    let renamed = |at: usize| {
        if zip[at..].starts_with(b"b.json") {
            b'a'
        } else {
            zip[at]
        }
    };
    let damaged = [
        ("cut short", zip[..zip.len() - 30].to_vec()),
        ("cut short", tar[..tar.len() - 1024].to_vec()),
        ("cut short", tar[..tar.len() - 1600].to_vec()),
        ("cut short", gzip[..gzip.len() - 4].to_vec()),
        ("after its end", [&zip[..], &forgery].concat()),
        ("after its end", [&zip[..], &zip].concat()),
        ("after its end", [&tar[..], &forgery].concat()),
        ("cannot be read", [&gzip[..], &forgery].concat()),
        ("repeated", pack::tar(&twins)),
        ("repeated", (0..zip.len()).map(renamed).collect()),
    ];
    for (number, (cause, bytes)) in damaged.into_iter().enumerate() {
        let ran = verify_bytes("damaged", bytes);
        assert_has(&ran.err, cause);
        assert_eq!(ran.exit, 2, "{number}");
        let statuses = ran.each("/status");
        assert!(
            !statuses.is_empty() && statuses.iter().all(|status| status == VERIFIED),
            "{number}"
        );
    }
}

#[test]
fn no_cut_of_an_archive_is_a_success() {
    let members = [
        ("a.json", passing(1).to_string()),
        ("b.json", forged(2).to_string()),
    ];
    for whole in [
        pack::zip(&members),
        pack::tar(&members),
        pack::gzip(pack::tar(&members)),
    ] {
        for length in (1..whole.len()).step_by(whole.len() / 12) {
            assert_ne!(verify_bytes("cut", &whole[..length]).exit, 0, "{length}");
        }
    }
}

#[test]
fn an_archive_that_swells_is_refused() {
    let megabyte = pack::gzip(vec![b' '; 1 << 20]);
    let ran = verify_bytes(
        "bomb.gz",
        [pack::gzip(ledger((0..2).map(passing))), megabyte.repeat(80)].concat(),
    );
    assert_has(&ran.err, "swells past the limit");
    assert_eq!((ran.exit, ran.each("/status").len()), (2, 2));
}

#[test]
fn no_name_in_an_archive_reaches_the_disk() {
    let folder = Folder::new();
    let inner = pack::zip(&[("../escaped.json", passing(1).to_string())]);
    folder.put("in/a.zip", pack::zip(&[("../inner.zip", inner)]));
    let ran = shell(&format!(
        "key=$(cat fixtures/keys/evaluator.pub); cd {folder}/in; TMPDIR=. counterfoil verify a.zip --key $key >/dev/null && find .."
    ));
    assert_eq!(ran.out, "..\n../in\n../in/a.zip\n");
}

#[test]
fn what_is_not_read_is_exit_3_unless_it_is_skipped() {
    let folder = Folder::new();
    folder.put("a.json", passing(1).to_string());
    folder.put("scans/scan.pdf", "%PDF-1.7\n");
    let ran = verify(&folder);
    assert_has(&ran.err, "scan.pdf: not read: it is a PDF");
    assert_eq!(ran.exit, 3);
    assert_has(
        shell(&format!("counterfoil verify {folder} {EVALUATOR_KEY}")).out,
        "1 file unread",
    );
    for pattern in ["'*.pdf'", "scans", "scans/", "scan.pdf"] {
        let ran = verify(format!("{folder} --skip {pattern}"));
        assert_has(&ran.err, "1 file left out");
        assert_eq!(ran.exit, 0);
    }
}

#[test]
fn litter_is_left_out_only_if_it_is_binary() {
    let folder = Folder::new();
    folder.put("a.json", passing(1).to_string());
    folder.put("._a.json", b"\0\x05\x16\x07\0\x02");
    folder.put(".git/b.json", forged(2).to_string());
    assert_eq!(verify(&folder).exit, 0);
    folder.put(".DS_Store", forged(3).to_string());
    assert_eq!(verify(&folder).exit, 1);
}

#[test]
fn a_link_out_of_a_folder_and_a_pipe_in_one_are_not_read() {
    for make in ["ln -s /etc/passwd odd", "mkfifo odd", "ln -s nowhere odd"] {
        let folder = Folder::new();
        folder.put("a.json", passing(1).to_string());
        shell(&format!("cd {folder}; {make}"));
        let ran = verify(&folder);
        assert_has(&ran.err, "odd: not read");
        assert_eq!(ran.exit, 3);
    }
}

/// A PASS, and the material which shows that it was not earned.
fn unearned() -> (Value, [Value; 2]) {
    let action = Action::new(&report_order("a"));
    let receipt = Key::named("evaluator").record(&evaluation(&action.action_ref, "PASS"));
    (receipt, action.ledger(&report_output(1)))
}

#[test]
fn material_after_a_receipt_in_a_pipe_is_never_ignored() {
    let (receipt, [committed, submitted]) = unearned();
    let folder = Folder::new();
    let before = folder.put("a", ledger([&committed, &submitted, &receipt]));
    assert_eq!(verify(format!("- < {before}")).exit, 1);
    for late in [
        submitted.clone(),
        json!({"receipt": passing(2), "record": submitted}),
    ] {
        let after = folder.put("b", ledger([&committed, &receipt, &late]));
        let ran = verify(format!("- < {after}"));
        assert_has(&ran.err, "give it as a file");
        assert_eq!([ran.exit, verify(&after).exit], [3, 1]);
    }
}

#[test]
fn a_body_with_no_name_is_late_material_too() {
    let (receipt, [committed, submitted]) = unearned();
    let members = [
        (
            "a.json",
            ledger([without(&committed, "/request_body"), submitted]),
        ),
        ("b.json", receipt.to_string()),
        ("c.json", committed["request_body"].to_string()),
    ];
    let folder = Folder::new();
    let path = folder.put("a.tar", pack::tar(&members));
    assert_eq!(
        [verify(format!("- < {path}")).exit, verify(&path).exit],
        [3, 1]
    );
}

#[test]
fn what_lies_oddly_or_damaged_beside_a_good_receipt_is_not_missed() {
    let stranger = Key::named("stranger");
    let token = stranger.jws(&jws_header("pay"), b"{}");
    let credential = stranger.credential(&supplier_credential("a")).to_string();
    let (_, [_, submitted]) = unearned();
    let mut texts = vec![
        (format!("got {}", &credential[..credential.len() - 1]), 3),
        (
            format!(
                "got {}",
                submitted.to_string().replacen('{', "{\"ms\":NaN,", 1)
            ),
            3,
        ),
        (
            Value::from_iter([(forged(2).to_string(), "")]).to_string(),
            1,
        ),
    ];
    for lead in ["\u{1b}[32m", "\\n", "x-", "x_", "a.b.", "%3D"] {
        texts.push((format!("token {lead}{token}."), 1));
    }
    for (text, exit) in texts {
        let folder = Folder::new();
        folder.put("a.json", passing(1).to_string());
        folder.put("b.log", &text);
        assert_eq!(verify(&folder).exit, exit, "{text}");
    }
}

#[test]
fn a_report_that_something_was_added_to_is_not_replaced() {
    let folder = Folder::new();
    folder.put("a.json", passing(1).to_string());
    let audit = || {
        shell(&format!(
            "counterfoil audit {folder} {EVALUATOR_KEY} --csv {folder}/b.csv"
        ))
        .exit
    };
    assert_eq!([audit(), audit()], [0, 0]);
    let longer = folder.read("b.csv") + &forged(2).to_string();
    folder.put("b.csv", &longer);
    assert_eq!(audit(), 2);
    assert_eq!(folder.read("b.csv"), longer);
}

#[test]
fn a_key_list_given_in_place_of_its_path_is_not_shown() {
    let list = json!({"keys": [{"kty": "OKP", "crv": "Ed25519", "d": "secret-secret-secret"}]});
    let ran = shell(&format!(
        "counterfoil verify fixtures/sar --key-list '{list}'"
    ));
    assert_lacks(ran.err, "secret");
    assert_eq!(ran.exit, 2);
}

#[test]
fn a_key_is_never_shown_as_it_was_given() {
    let folder = Folder::new();
    let receipt = folder.put("a.json", passing(1).to_string());
    let key = Key::named("stranger").hex();
    for given in [
        key.clone(),
        format!("{EVALUATOR}={key}"),
        format!("{key}00"),
        format!("x={key}z"),
    ] {
        for command in [
            "verify -v",
            "verify --format json",
            "audit",
            "audit --format json",
        ] {
            let ran = shell(&format!("counterfoil {command} {receipt} --key {given}"));
            assert_ne!(ran.exit, 0);
            assert_lacks(ran.out + &ran.err, &key[..8]);
        }
    }
}

#[test]
fn a_query_narrows_the_list_and_never_the_exit() {
    let folder = Folder::new();
    let path = folder.put(
        "a.jsonl",
        ledger([passing(1), forged(2), passing(3), passing(3)]),
    );
    for (query, lines) in [
        ("status:verified", &["1", "3", "4"][..]),
        ("finding:duplicate", &["3", "4"]),
        ("nowhere", &[]),
    ] {
        let ran = verify(format!("{path} --where {query}"));
        assert_eq!(ran.each("/line"), lines);
        assert_has(&ran.err, &format!("selects {} of 4 entries", lines.len()));
        assert_eq!(ran.exit, 1);
    }
}

/// Receipts that are earned, unearned, forged and in conflict, with their material.
fn evidence() -> Vec<Value> {
    let key = Key::named("evaluator");
    let (receipt, material) = unearned();
    let earned = Action::new(&report_order("b"));
    let [committed, submitted] = earned.ledger(&report_output(1000));
    let mut values = vec![receipt, forged(1), passing(2), submitted];
    values.extend(material);
    values.push(key.record(&evaluation(&action_ref(2), "FAIL")));
    values.push(key.record(&evaluation(&earned.action_ref, "PASS")));
    // A body with no name is found by its digest alone.
    values.push(committed["request_body"].clone());
    values.push(without(&committed, "/request_body"));
    values
}

fn packed(text: &str, way: usize) -> (&'static str, Vec<u8>) {
    match way {
        0 => ("jsonl", text.into()),
        1 => ("log", pack::log(text).into()),
        2 => ("csv", pack::csv(text).into()),
        3 => ("gz", pack::gzip(text)),
        4 => ("zip", pack::zip(&[("a.txt", text)])),
        5 => ("tgz", pack::gzip(pack::tar(&[("a.jsonl", text)]))),
        6 => (
            "json",
            format!("[{}]", text.trim().replace('\n', ",")).into(),
        ),
        _ => (
            "txt",
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect(),
        ),
    }
}

/// The verdicts and the findings in a folder, in an order of their own.
fn judgement(folder: &Folder) -> Vec<String> {
    let mut lines = Vec::new();
    for report in verify(folder).json() {
        let checks = report["checks"].as_array().unwrap();
        let outcomes: Vec<_> = checks
            .iter()
            .map(|check| check["outcome"].as_str())
            .collect();
        lines.push(format!(
            "{} {} {outcomes:?}",
            report["claim"], report["replay"]
        ));
    }
    let audit = shell(&format!(
        "counterfoil audit {folder} {EVALUATOR_KEY} --format json"
    ));
    for finding in audit.json()[0]["findings"].as_array().unwrap() {
        lines.push(format!("{} {}", finding["id"], finding["action_ref"]));
    }
    lines.sort();
    lines
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn any_split_order_and_packing_gives_the_same_verdicts_and_findings(
        values in Just(evidence()).prop_shuffle(),
        per_file in 1..5_usize,
        ways in prop::collection::vec(0..8_usize, 10),
    ) {
        let plain = Folder::new();
        plain.put("all.jsonl", ledger(evidence()));
        let expected = judgement(&plain);
        for sign in ["REPRODUCED", "DIVERGED", "conflict"] {
            prop_assert!(expected.iter().any(|line| line.contains(sign)), "{sign}");
        }

        let spread = Folder::new();
        for (number, values) in values.chunks(per_file).enumerate() {
            let (extension, bytes) = packed(&ledger(values), ways[number]);
            spread.put(&format!("{number}.{extension}"), bytes);
        }
        prop_assert_eq!(judgement(&spread), expected);
    }
}
