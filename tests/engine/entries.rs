//! Which entries a document has, and what-if edits of them.

use counterfoil::{Context, Detail, EditError, Entry, Report, Status};
use serde_json::{Value, json};
use support::mint::*;

use crate::common::*;

/// Each entry's pointer, format and problems.
pub fn found(document: impl ToText) -> Vec<String> {
    let describe = |report: &Report| {
        format!(
            "{} {} {}",
            report.pointer(),
            report.format().name,
            problems(report)
        )
        .trim()
        .to_owned()
    };
    reports(document.to_text(), &trusting())
        .iter()
        .map(describe)
        .collect()
}

pub fn fixture(rows: u32) -> Value {
    let action = Action::new(&report_order("a"));
    action.fixture(
        &evaluation(&action.action_ref, "PASS"),
        &report_output(rows),
        Signing::Signed,
    )
}

#[test]
fn arrays_and_wrappers() {
    let good = evaluated(&passing());
    assert_eq!(
        found(json!([good, 7, [good]])),
        [
            "/0 evaluation",
            "/1 unknown format blocked envelope.format",
            "/2/0 evaluation"
        ]
    );
    assert_eq!(
        found(json!({"a/b~": [good], "c": {"sig": 1, "d": good}})),
        [
            "/a~1b~0/0 evaluation",
            "/c unknown format blocked envelope.format",
            "/c/d evaluation"
        ]
    );
    assert_eq!(
        found(json!({"signature": 1, "inner": good})),
        [
            "unknown format blocked envelope.format",
            "/inner evaluation"
        ]
    );
    assert_eq!(
        found(with(&good, "/continuity_evaluation_receipt", good.clone())),
        ["evaluation fail signature.valid, fail payload.members"]
    );
    assert_eq!(
        found(json!({"draft": passing()})),
        ["/draft evaluation fail envelope.members"]
    );
}

#[test]
fn what_lies_inside_a_fixture() {
    let (good, done) = (
        fixture(1000),
        Key::named("executor").record(&outcome(&action_ref(1), "BLOCKED")),
    );
    let copy = good["continuity_evaluation_receipt"].clone();
    let more = json!([
        copy,
        done,
        outcome(&action_ref(1), "BLOCKED"),
        {"schema_id": "x", "sig": 1},
        {"sig": 1},
        fixture(999)
    ]);
    let inner = [
        "/more/1 outcome",
        "/more/2 outcome fail envelope.members",
        "/more/3 unknown format blocked envelope.format",
        "/more/5 fixture fail replay.state",
    ];
    assert_eq!(
        found(with(&good, "/more", more)),
        [&["fixture"][..], &inner].concat()
    );
    assert_eq!(
        found(with(&good, "/continuity_evaluation_receipt", done)),
        [
            "fixture blocked envelope.format",
            "/continuity_evaluation_receipt outcome"
        ]
    );
    let later = with(&copy, "/schema_id", "ds.continuity_evaluation.v0.2");
    assert_eq!(
        found(with(&good, "/continuity_evaluation_receipt", later)),
        [
            "fixture blocked envelope.format",
            "/continuity_evaluation_receipt unknown format blocked envelope.format"
        ]
    );
    let eza = with(
        &with(
            &Key::named("evidence").eza(&eza_read()),
            "/schema_id",
            copy["schema_id"].clone(),
        ),
        "/evaluation_state",
        "PASS",
    );
    assert_eq!(
        found(with(&good, "/eza", eza)),
        ["fixture", "/eza EZA receipt fail envelope.members"]
    );
}

#[test]
fn what_lies_inside_another_entry_is_not_the_fixtures() {
    let good = fixture(1000);
    let copy = &good["continuity_evaluation_receipt"];
    let unsupported = json!({"schema_id": "x", "sig": 1, "copy": copy});
    assert_eq!(
        found(with(&good, "/more", unsupported))[2],
        "/more/copy evaluation"
    );
    let done = Key::named("executor").record(&outcome(&action_ref(1), "BLOCKED"));
    let done = with(&done, "/signature/copy", copy.clone());
    assert_eq!(
        found(with(&good, "/more", done))[2],
        "/more/signature/copy evaluation"
    );
}

#[test]
fn a_string_is_searched_as_text_and_its_values_as_whole_ones() {
    let good = evaluated(&passing());
    let quoted = format!("signing {}", passing());
    assert_eq!(found(json!({"log": quoted, "a": good})), ["/a evaluation"]);

    let bearer = Key::named("evidence").jws(&json!({"alg": "HS256"}), b"{}");
    assert_eq!(found(json!(format!("{good}\n{bearer}\n"))), ["evaluation"]);

    let call = &Action::new(&json!({})).refused_invocation()["request"];
    let whole = json!({"call": call});
    assert_eq!(
        found(json!({"s": whole.to_string()})),
        [format!("/s {}", found(whole)[0])]
    );
}

#[test]
fn pointers_that_would_fill_the_memory_reject_their_value() {
    let mebibyte = "n".repeat(1 << 20);
    let good = evaluated(&passing());
    // Each of these needs so many pointers through the long name.
    for (item, pointers) in [
        (good.clone(), 2),
        (json!({"a": good}), 3),
        (json!("{ is not JSON"), 1),
        (json!("'sig': 1"), 1),
    ] {
        let is_rejected = |count| {
            let found = found(json!({&mebibyte: vec![&item; count]}));
            found == ["unknown format fail envelope.size"]
        };
        assert!(!is_rejected(60 / pointers), "{item}");
        assert!(is_rejected(69 / pointers), "{item}");
    }
}

#[test]
fn fixtures_keep_their_material_to_themselves() {
    let receipt = fixture(0)["continuity_evaluation_receipt"].clone();
    let bundle = json!({"a": fixture(999), "b": fixture(1000), "c": receipt});
    assert_eq!(
        found(bundle),
        [
            "/a fixture fail replay.state",
            "/b fixture",
            // Both fixtures offer it an output, and they differ.
            "/c evaluation blocked replay.state"
        ]
    );
}

#[test]
fn a_callers_spec_makes_a_fixture_of_a_whole_entry_only() {
    let refused = Action::new(&json!({})).refused_invocation();
    let (call, good) = (&refused["request"], evaluated(&passing()));
    assert_eq!(
        found(json!({"call": call, "answer": good})),
        [
            "fixture fail fixture.invocation, blocked fixture.signed",
            "/answer evaluation"
        ]
    );
    assert_eq!(
        found(json!({"call": call, "case": fixture(1000)})),
        ["/case fixture"]
    );
    assert_eq!(
        found(with(&good, "/call", call.clone())),
        ["evaluation fail signature.valid, fail payload.members"]
    );
    assert_eq!(
        found(with(
            &Key::named("evidence").eza(&eza_read()),
            "/call",
            call.clone()
        )),
        ["EZA receipt fail envelope.members"]
    );
    // The fixture with no receipt does not make the wrapper one that sums up several.
    assert_eq!(
        found(json!({"evaluation_state": "FAIL", "a": refused, "b": good}))[1],
        "/b evaluation fail envelope.wrapper"
    );
}

#[test]
fn a_repeated_name_rejects_only_what_it_makes_ambiguous() {
    let good = evaluated(&passing()).to_string();
    let repeated = good.replacen('{', "{\"policy_ref\":1,", 1);
    let rejected = "evaluation fail envelope.unique_keys";
    assert_eq!(
        found(format!("[{good},{repeated}]")),
        ["/0 evaluation".to_owned(), format!("/1 {rejected}")]
    );
    assert_eq!(
        found(format!(r#"{{"a":{good},"b":{repeated}}}"#)),
        ["/a evaluation".to_owned(), format!("/b {rejected}")]
    );
    assert_eq!(
        found(format!(r#"{{"a":{good},"a":null}}"#)),
        [format!("/a {rejected}")]
    );
}

#[test]
fn no_document_gives_an_empty_list_of_reports() {
    let material = compact(&Action::new(&json!({})).material);
    for document in ["[]", "[[]]", "{}", "null", "", " ", &material] {
        let reports = counterfoil::verify(document.as_bytes(), &trusting());
        assert_eq!(reports.len(), 1, "{document}");
        assert_ne!(reports[0].status(), Status::Verified);
    }
}

#[test]
fn verify_one_lets_no_second_entry_go_unseen() {
    let good = evaluated(&passing());
    let one = |document: Value| {
        counterfoil::verify_one(compact(&document).as_bytes(), &trusting())
            .map(|report| report.status())
    };
    assert_eq!(one(json!({"receipt": good})), Ok(Status::Verified));
    assert_eq!(one(json!([good, good])), Err(counterfoil::CountError(2)));
}

#[test]
fn what_a_receipt_does_not_sign_is_searched() {
    let forged = Key::named("stranger").record(&passing());
    let envelope = Key::named("evidence").dsse("", "text/plain", compact(&forged).as_bytes());
    assert_eq!(found(&envelope), ["DSSE"]);
    assert_eq!(
        found(with(&envelope, "/extra", forged)),
        [
            "DSSE warn envelope.unsigned",
            "/extra evaluation fail signature.valid, fail signature.presented_key"
        ]
    );
}

fn edit(
    entry: &Entry,
    context: &Context,
    name: &str,
    pointer: &str,
    new: &str,
) -> Result<Entry, EditError> {
    let report = entry.verify(context, Detail::Documents);
    entry.with_value(
        report
            .documents()
            .iter()
            .find(|document| document.name == name)
            .unwrap(),
        pointer,
        new,
        context,
    )
}

#[test]
fn an_edit_goes_through_the_same_checks() {
    let (context, eza) = (&trusting(), Key::named("evidence").eza(&eza_read()));
    let unnamed = with(
        &without(&fixture(1000), "/committed_action_material/request_body"),
        "/b",
        report_order("a"),
    );
    let padded = eza.to_string() + &" ".repeat(140_000 - eza.to_string().len());
    for (document, name, pointer, new, wanted) in [
        (
            json!([0, {"x": [{"sig": 1}, eza]}]).to_string(),
            "Payload",
            "/result/handle",
            "\"h\"",
            "fail signature.valid, fail result.handle_origin, fail result.completed",
        ),
        (
            eza.to_string(),
            "File",
            "/algorithm",
            "\"RSA\"",
            "fail envelope.algorithm",
        ),
        (
            padded,
            "Payload",
            "/authority_domain",
            "\"reports.example2\"",
            "fail envelope.size, fail signature.valid",
        ),
        (
            fixture(999).to_string(),
            "Output",
            "/report/rows",
            "1e3",
            "",
        ),
        (
            fixture(1000).to_string(),
            "Request",
            "/method",
            "null",
            "fail replay.request_digest",
        ),
        (
            fixture(1000).to_string(),
            "Receipt",
            "/signature/key_id",
            "\"x\"",
            "fail signature.signer",
        ),
        (
            with(&unnamed, "/submitted_output/type", 1).to_string(),
            "Body",
            "/order",
            "1",
            "",
        ),
        (
            with(&fixture(1000), "/core", with(&passing(), "/action_ref", 1)).to_string(),
            "Expected core",
            "/action_ref",
            &fixture(0)["continuity_evaluation_receipt"]["action_ref"].to_string(),
            "",
        ),
        (
            Key::named("evidence").sar(&sar_core("task")).to_string(),
            "Receipt",
            "/confidence",
            "0.950",
            "blocked signature.identity",
        ),
    ] {
        let entry = counterfoil::entries(document.as_bytes()).last().unwrap();
        assert_eq!(
            problems(
                &edit(&entry, context, name, pointer, new)
                    .unwrap()
                    .verify(context, Detail::Problems)
            ),
            wanted,
            "{name} {pointer}"
        );
    }
}

#[test]
fn an_edit_needs_json_and_a_value_of_the_entrys_own() {
    let action = Action::new(&report_order("a"));
    let context = &supplying(&action.ledger(&report_output(1000)));
    let entry = counterfoil::entries(
        evaluated(&evaluation(&action.action_ref, "PASS"))
            .to_string()
            .as_bytes(),
    )
    .next()
    .unwrap();
    assert!(matches!(
        edit(&entry, context, "Receipt", "/policy_ref", "1,\"x\":2"),
        Err(EditError::Syntax(_))
    ));
    assert!(matches!(
        edit(&entry, context, "Output", "/type", "1"),
        Err(EditError::Elsewhere)
    ));
    let report = entry.verify(context, Detail::Documents);
    let editable = |index: usize, pointer| report.documents()[index].editable(pointer).ok();
    assert_eq!(
        [
            editable(1, "/evaluation_state"),
            editable(1, "/absent"),
            editable(2, "")
        ],
        [Some("\"PASS\"".to_owned()), None, None]
    );
}

#[test]
fn verify_gives_a_report_with_evidence_for_each_entry() {
    let reports = counterfoil::verify(
        json!([evaluated(&passing()), 1]).to_string().as_bytes(),
        &trusting(),
    );
    assert_eq!(
        reports
            .iter()
            .map(|report| report.status().name())
            .collect::<Vec<_>>(),
        ["VERIFIED_EVIDENCE_ONLY", "UNVERIFIED"]
    );
    assert!(
        reports[0]
            .check("payload.state")
            .unwrap()
            .evidence()
            .is_some()
    );
}

#[test]
fn what_a_receipt_holds_does_not_change_what_is_around_it() {
    let sar = |extra: Value| {
        with(
            &Key::named("witness").sar(&sar_core("task")),
            "/extra",
            extra,
        )
    };
    let spec = json!({"action_ref": action_ref(1), "submitted_output": {}, "acceptance_spec": {}});
    let hidden = json!({
        "spec": spec,
        "receipt": evaluated(&passing()),
        "sar": sar(json!({"committed_action_material": 1}))
    });
    assert!(found(hidden)[0].starts_with("fixture fail fixture.invocation"));
    assert_eq!(found(json!({"sar": sar(spec)})).len(), 1);
}

#[test]
fn pointers_that_would_cost_the_square_of_the_size_are_refused() {
    let under = |length| json!({"n".repeat(length): vec![json!({"sig": 1}); 1000]});
    assert_eq!(found(under(34_000)), ["unknown format fail envelope.size"]);
    assert_eq!(found(under(100)).len(), 1000);
}

#[test]
fn an_unsigned_core_with_a_callers_spec_is_a_fixture() {
    let spec = json!({"action_ref": action_ref(1), "submitted_output": {}, "acceptance_spec": {}});
    assert_eq!(
        found(with(&passing(), "/request", spec)),
        ["fixture blocked fixture.signed, blocked fixture.invocation"]
    );
}

#[test]
fn a_name_repeated_in_an_expected_core_could_hide_anything() {
    let text = json!({
        "a": with(&fixture(1000), "/core", with(&passing(), "/twice", 1)),
        "b": evaluated(&passing())
    });
    let entries = found(
        text.to_string()
            .replace("\"twice\":1", "\"twice\":1,\"twice\":2"),
    );
    assert_eq!(
        entries,
        [
            "/a fixture fail envelope.unique_keys",
            "/b evaluation fail envelope.unique_keys"
        ]
    );
}

#[test]
fn an_edited_receipt_that_shares_its_file_keeps_its_own_size() {
    let array = json!([Key::named("evidence").eza(&eza_read()), "x".repeat(150_000)]).to_string();
    let entry = counterfoil::entries(array.as_bytes()).next().unwrap();
    let file = entry.verify(&trusting(), Detail::Documents).documents()[0].clone();
    let edited = entry
        .with_value(&file, "/algorithm", "\"Ed25519\"", &trusting())
        .unwrap();
    assert_eq!(problems(&edited.verify(&trusting(), Detail::Problems)), "");
}

#[test]
fn a_value_is_offered_for_editing_as_it_is_spelled() {
    let report = report(
        with(&evaluated(&passing()), "/more", json!([1.0])),
        &trusting(),
    );
    assert_eq!(report.documents()[0].editable("/more").unwrap(), "[1.0]");
}
