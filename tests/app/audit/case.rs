//! The case file.

use std::path::{Path, PathBuf};

use counterfoil::app::case::{Case, Item, Review, Reviews};
use counterfoil::app::session::{Options, Session};
use counterfoil::{Audit, Detail, Mark, Position};
use serde_json::{Value, json};
use support::mint::*;

use super::{audit_with, column, csv_rows};
use crate::common::*;

/// Version 0.2.0 wrote it. It must never be changed, and must always be read.
const VERSION_1: &str = "tests/app/audit/case-version-1.toml";

fn keyed(keys: &[&str]) -> Options {
    Options {
        key: keys.iter().map(|&key| key.to_owned()).collect(),
        ..Options::default()
    }
}

fn audit_under(receipts: impl IntoIterator<Item = Value>, options: &Options) -> (Audit, Session) {
    let session = Session::open(&[], options).unwrap();
    let context = &session.context;
    let mut audit = Audit::default();
    for receipt in receipts {
        let entry = context
            .entries(receipt.to_string().as_bytes())
            .next()
            .unwrap();
        audit.add(entry.record(
            &entry.verify(context, Detail::Problems),
            Position::default(),
        ));
    }
    audit.conclude(audit.compare(context));
    (audit, session)
}

fn audit_of(receipts: impl IntoIterator<Item = Value>) -> Audit {
    audit_under(receipts, &keyed(&["fixtures/keys/evaluator.pub"])).0
}

fn open(folder: &Folder) -> Case {
    Case::open(Path::new(&format!("{folder}/case.toml"))).unwrap()
}

fn review(mark: Mark, note: &str) -> Option<Review> {
    Some(Review {
        mark,
        note: note.to_owned(),
    })
}

#[test]
fn a_version_1_case_resumes_from_any_folder_with_its_marks() {
    let folder = Folder::new();
    let ran = audit_with(&folder, &format!("--case {VERSION_1}"));
    assert_eq!(ran.exit, 1, "{}", ran.err);
    let summary = &ran.json()[0];
    assert_eq!(
        column(&summary["causes"], "mark"),
        json!(["escalate", "ok", null, null])
    );
    assert_eq!(summary["findings"][0]["note"], "Refund asked for");
    assert_eq!(summary["findings"][1]["mark"], Value::Null);

    let rows = csv_rows(&folder);
    assert_eq!(
        (&rows[0][20], &rows[0][21]),
        ("ok", "'=Sampled <b>by eye</b>")
    );
    assert_eq!(&rows[174][20], "escalate");
    let page = folder.read("out.html");
    assert_has(&page, "Mended in the signer");
    assert_has(&page, "by eye");
    assert_lacks(&page, "<b>by eye");

    let line =
        format!("cd {folder}; counterfoil verify --case \"$OLDPWD/{VERSION_1}\" --format json");
    assert_eq!(shell(&format!("{line} --where mark:ok")).json().len(), 8);
}

#[test]
fn a_case_moves_with_its_evidence_and_is_not_examined() {
    let folder = Folder::new();
    let evidence = folder.put("before/inbox/a.json", passing(1).to_string());
    let key = folder.put("before/keys/a=b.pub", sample("keys/evaluator.pub"));
    let options = Options {
        strict: true,
        skip: vec!["*.pdf".into()],
        ..keyed(&[&format!("{EVALUATOR}={key}")])
    };
    let inbox = Path::new(&evidence).parent().unwrap();
    let mut case = Case::open(&inbox.join("case.toml")).unwrap();
    let left_out = case
        .remember(&[inbox.to_owned(), PathBuf::from("-")], &options, &[])
        .unwrap();
    assert_eq!(left_out.len(), 1);
    assert_lacks(folder.read("before/inbox/case.toml"), &folder.to_string());

    let ran = shell(&format!(
        "cd {folder}; mv before after; counterfoil audit --case after/inbox/case.toml --format json"
    ));
    assert_eq!(ran.exit, 0, "{}", ran.err);
    let paths = column(&ran.json()[0]["inputs"], "path");
    assert_eq!(paths, json!(["after/inbox/a.json", "after/keys/a=b.pub"]));

    let moved = Case::open(Path::new(&format!("{folder}/after/inbox/case.toml"))).unwrap();
    let (_, resumed) = moved.resume(&[], &Options::default());
    assert_eq!((resumed.strict, resumed.skip), (true, options.skip));
}

#[test]
fn a_literal_key_is_kept_only_once_something_has_verified_under_it() {
    let folder = Folder::new();
    let (used, unused) = (Key::named("evaluator").hex(), Key::named("executor").hex());
    let options = keyed(&[
        &format!("{EVALUATOR}={used}"),
        &format!("{EXECUTOR}={unused}"),
    ]);
    for (receipt, is_kept) in [(forged(1), false), (passing(1), true), (forged(1), true)] {
        let (audit, session) = audit_under([receipt], &options);
        let keys = audit.keys(&session.context.trust);
        open(&folder)
            .remember(&[folder.to_string().into()], &options, &keys)
            .unwrap();
        assert_eq!(folder.read("case.toml").contains(&used), is_kept);
        assert_lacks(folder.read("case.toml"), &unused);
    }
}

#[test]
fn a_mark_follows_content_and_can_be_taken_back() {
    let folder = Folder::new();
    let item = Item::entry(&audit_of([passing(1), passing(2)]), 1);
    open(&folder)
        .mark(&item, review(Mark::Ok, "two\n\"lines\""))
        .unwrap();

    let moved = audit_of([passing(2), passing(1), forged(2)]);
    let reviews = Reviews::of(open(&folder).marks(), &moved);
    let marks = [0, 1, 2].map(|row| reviews.of_row(&moved, row).cloned());
    assert_eq!(marks, [review(Mark::Ok, "two\n\"lines\""), None, None]);

    open(&folder).mark(&item, None).unwrap();
    assert!(open(&folder).marks().is_empty());
    assert_has(folder.read("case.toml"), "lines");
}

#[test]
fn a_cause_that_has_gained_an_entry_is_unreviewed_again() {
    let folder = Folder::new();
    for (then, now, stands) in [
        (0..3, 0..3, true),
        (0..3, 1..3, true),
        (0..3, 0..4, false),
        (0..3, 2..4, false),
        (0..1001, 0..1001, true),
        (0..1001, 1..1002, false),
    ] {
        let unsigned = |number| with(&passing(0), "/action_ref", action_ref(number));
        let marked = audit_under(then.map(unsigned), &Options::default()).0;
        let item = Item::cause(&marked, marked.causes()[0]);
        open(&folder).mark(&item, review(Mark::Ok, "")).unwrap();

        let audit = audit_under(now.clone().rev().map(unsigned), &Options::default()).0;
        let reviews = Reviews::of(open(&folder).marks(), &audit);
        assert_eq!(
            reviews.of_cause(audit.causes()[0]).is_some(),
            stands,
            "{now:?}"
        );
        assert_eq!(reviews.outdated(audit.causes()[0]).is_some(), !stands);
        assert_eq!(reviews.mark_of(&audit, 0).is_some(), stands);
    }
}

#[test]
fn inspectors_on_one_file_lose_no_note() {
    let folder = Folder::new();
    folder.put("case.toml", "# Mine.\ncase_version = 1\n");
    let audit = audit_of((0..24).map(passing));
    std::thread::scope(|scope| {
        for first in [0, 6, 12, 18] {
            let mut case = open(&folder);
            let audit = &audit;
            scope.spawn(move || {
                for row in first..first + 6 {
                    case.mark(&Item::entry(audit, row), review(Mark::Ok, ""))
                        .unwrap();
                }
            });
        }
    });
    assert_eq!(Reviews::of(open(&folder).marks(), &audit).len(), 24);
    assert_has(folder.read("case.toml"), "# Mine.");
    assert_eq!(folder.names(), ["case.toml"]);

    let item = Item::entry(&audit, 0);
    let (mut one, mut other) = (open(&folder), open(&folder));
    one.mark(&item, review(Mark::Ok, "first")).unwrap();
    other.mark(&item, review(Mark::Escalate, "second")).unwrap();
    assert_eq!(
        other.marks().latest(&item).cloned(),
        review(Mark::Escalate, "first / second")
    );
    other.mark(&item, review(Mark::Ok, "settled")).unwrap();
    assert_eq!(
        other.marks().latest(&item).cloned(),
        review(Mark::Ok, "settled")
    );
}

#[test]
fn a_damaged_case_is_named_by_its_line_and_left_as_it_is() {
    let item = Item::entry(&audit_of([passing(1)]), 0);
    for (text, line) in [
        ("case_version = 1\n\npaths = [\"a\" \"b\"]\n", 3),
        ("# Later.\ncase_version = 2\nnovelty = true\n", 2),
        ("case_version = 1\n[options]\nkeys = []\n", 3),
        (
            "case_version = 1\n[options]\nkey = [{ signer = \"a\" }]\n",
            3,
        ),
        (
            "case_version = 1\n[[marks]]\nfinding = \"a\"\nmark = \"fine\"\n",
            4,
        ),
        (
            "case_version = 1\n\n[[marks]]\ncause = \"a\"\nmark = \"ok\"\n",
            3,
        ),
        ("name = \"a recipe\"\n", 1),
        (&passing(1).to_string(), 1),
    ] {
        let folder = Folder::new();
        let mut case = open(&folder);
        folder.put("case.toml", text);
        let place = format!("case.toml:{line}: ");
        assert_has(case.mark(&item, None).unwrap_err().to_string(), &place);

        let ran = shell(&format!(
            "counterfoil audit fixtures/ledger --case {folder}/case.toml"
        ));
        assert_eq!(ran.exit, 2);
        assert_has(ran.err, &place);
        assert_eq!(folder.read("case.toml"), text);
    }
}

#[test]
fn marks_need_a_case_that_exists() {
    for arguments in ["--where mark:ok", "--case nowhere.toml"] {
        let ran = shell(&format!("counterfoil audit fixtures/ledger {arguments}"));
        assert_eq!(ran.exit, 2);
        assert_has(ran.err, "--case");
    }
}
