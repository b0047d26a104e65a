use serde_json::{Value, json};
use support::mint::*;

use super::Table;
use crate::common::*;

const CORE: &str = "/verification/expected_signed_core_canonical_json";
const KEY: &str = "/verification/public_key_resolution/agent_key_binding_public_key_spki_b64";
const RECEIPT: &str = "/continuity_evaluation_receipt";

pub fn fill(table: &mut Table) {
    chain(table);
    fixtures(table);
    material(table);
}

fn chain(table: &mut Table) {
    let mut add =
        |name: &str, fixture: Value, problems| table.add(name, fixture, &trusting(), problems);
    let action = Action::new(&report_order("a"));
    let core = evaluation(&action.action_ref, "PASS");
    let (good, output) = (
        action.fixture(&core, &report_output(1000), Signing::Signed),
        report_output(999),
    );
    let over = |body: Value, state, change: (&str, &str)| {
        let action = Action::new(&body);
        action.fixture(
            &with(&evaluation(&action.action_ref, state), change.0, change.1),
            &output,
            Signing::Signed,
        )
    };
    let (same, other_policy) = (("/policy_ref", POLICY), ("/policy_ref", "policy:other"));

    add("an earned pass", good.clone(), "");
    add(
        "an earned failure",
        over(report_order("a"), "FAIL", same),
        "",
    );
    add(
        "an unearned pass",
        over(report_order("a"), "PASS", same),
        "fail replay.state",
    );
    add(
        "another policy",
        over(report_order("a"), "PASS", other_policy),
        "warn replay.state",
    );
    add(
        "another policy and no spec",
        over(json!({}), "PASS", other_policy),
        "",
    );
    add(
        "the policy and no spec",
        over(json!({}), "PASS", same),
        "fail replay.state, fail replay.reason_code",
    );
    add(
        "a timeout",
        over(report_order("a"), "EVALUATOR_TIMEOUT", same),
        "",
    );
    add(
        "no checks",
        over(body("a", json!([])), "PASS", same),
        "warn replay.substance",
    );
    add(
        "an unknown state",
        over(report_order("a"), "MAYBE", same),
        "fail payload.state",
    );
    add(
        "a known reason on a failure",
        over(
            report_order("a"),
            "FAIL",
            ("/reason_code", "MISSING_ACCEPTANCE_SPEC"),
        ),
        "fail payload.reason_code",
    );
    add(
        "an unknown reason",
        over(report_order("a"), "FAIL", ("/reason_code", "LATE")),
        "fail replay.reason_code, warn payload.reason_code",
    );
    add(
        "an action that is no digest",
        over(report_order("a"), "FAIL", ("/action_ref", "a")),
        "fail payload.action_ref",
    );
    let no_profile = over(
        json!({}),
        "INDETERMINATE",
        ("/reason_code", "MISSING_ACCEPTANCE_SPEC"),
    );
    let elsewhere = with(
        &without(&no_profile[&RECEIPT[1..]], "/signature"),
        other_policy.0,
        other_policy.1,
    );
    add("the wrong reason", no_profile, "fail replay.reason_code");
    add(
        "a known reason under another policy",
        Action::new(&json!({})).fixture(&elsewhere, &output, Signing::Signed),
        "warn replay.reason_code",
    );
    add(
        "no output",
        with(&good, "/submitted_output", Value::Null),
        "",
    );
    add(
        "two outputs",
        with(&good, "/retry", json!({"submitted_output": output})),
        "blocked replay.state",
    );
    add(
        "an output that brings a body",
        with(
            &good,
            "/submitted_output/request_body",
            json!({"submitted_output": 1}),
        ),
        "",
    );
    add(
        "no commitment",
        without(&good, "/committed_action_material/action_commitment"),
        "",
    );
    add(
        "a second body",
        with(&good, "/request_body", json!({})),
        "fail replay.body_digest",
    );
    add(
        "a schema's name alone",
        with(
            &good,
            "/schemas",
            json!([
                {"schema_id": "ds.action_commitment.v0.1"},
                {"schema_id": "ds.action_request.v0.1"}
            ]),
        ),
        "",
    );
    for (piece, problems) in [
        ("action_commitment", "fail replay.action_ref"),
        ("action_request_commitment", "fail replay.request_digest"),
        ("request_body", "fail replay.body_digest"),
    ] {
        add(
            &format!("an edited {piece}"),
            with(
                &good,
                &format!("/committed_action_material/{piece}/note"),
                1,
            ),
            problems,
        );
    }

    let spelled = |number: &str, hashed: &str| {
        let action = Action::with_body_digest(
            &json!({"n": "NUMBER"}),
            &format!("sha256:{}", sha256(format!("{{\"n\":{hashed}}}"))),
        );
        let core = with(
            &evaluation(&action.action_ref, "PASS"),
            other_policy.0,
            other_policy.1,
        );
        action
            .fixture(&core, &output, Signing::Signed)
            .to_text()
            .replace("\"NUMBER\"", number)
    };
    for (number, hashed, problems) in [
        ("1.0", "1", ""),
        ("1.0", "1.0", "warn replay.body_digest"),
        ("-0", "0", ""),
        ("100000000000000000000000", "1e+23", ""),
        ("9007199254740993.0", "9007199254740992", ""),
        (
            "9007199254740993",
            "9007199254740993",
            "warn replay.body_digest",
        ),
        (
            "9007199254740993",
            "9007199254740992",
            "fail replay.body_digest",
        ),
    ] {
        table.add(
            &format!("{number} hashed as {hashed}"),
            spelled(number, hashed),
            &trusting(),
            problems,
        );
    }
}

fn fixtures(table: &mut Table) {
    let action = Action::new(&report_order("a"));
    let core = evaluation(&action.action_ref, "PASS");
    let [good, unsigned] = [Signing::Signed, Signing::Unsigned]
        .map(|signing| action.fixture(&core, &report_output(1000), signing));
    let refused = action.refused_invocation();
    table.add(
        "a fixture with no key",
        &good,
        &bare(&[]),
        "blocked signature.key",
    );
    table.add(
        "a fixture and an unrelated key",
        &good,
        &bare(&["stranger"]),
        "blocked signature.key",
    );

    let mut add = |name, fixture: Value, problems| table.add(name, fixture, &trusting(), problems);
    add(
        "an expected core",
        unsigned.clone(),
        "blocked fixture.signed",
    );
    add(
        "an expected core as an object",
        with(&without(&unsigned, CORE), "/expected", core.clone()),
        "blocked fixture.signed",
    );
    add(
        "an expected core that is unearned",
        with(&unsigned, "/submitted_output", json!({})),
        "fail replay.state, blocked fixture.signed",
    );
    add(
        "an expected core that is not JSON",
        with(&unsigned, CORE, "{"),
        "fail fixture.canonical, blocked fixture.signed",
    );
    add(
        "an expected core that is an array",
        with(&unsigned, CORE, "[]"),
        "fail fixture.canonical, blocked fixture.signed",
    );
    add(
        "nothing but material",
        json!({"committed_action_material": action.material}),
        "blocked fixture.signed",
    );
    add(
        "a string that is not canonical",
        with(
            &good,
            CORE,
            canonical(&core).replace(",\"policy", ", \"policy"),
        ),
        "fail fixture.canonical",
    );
    add(
        "a string with a line break",
        with(&good, CORE, canonical(&core) + "\n"),
        "fail fixture.canonical",
    );
    add(
        "a second core that differs",
        with(&good, "/expected", with(&core, "/evaluation_state", "FAIL")),
        "fail fixture.canonical",
    );
    add(
        "a fixture that labels itself",
        with(
            &with(&good, "/schema_id", core["schema_id"].clone()),
            "/evaluation_state",
            "PASS",
        ),
        "",
    );
    add(
        "a fixture that contradicts its receipt",
        with(&good, "/evaluation_state", "FAIL"),
        "fail envelope.wrapper",
    );
    add(
        "a stray signature member",
        with(&good, "/verification/signature", "see the receipt"),
        "",
    );
    add(
        "another key stated",
        with(&good, KEY, Key::named("stranger").spki()),
        "fail fixture.key",
    );
    add("no key stated", with(&good, KEY, Value::Null), "");
    add(
        "a receipt of no known kind",
        with(&good, RECEIPT, json!({"note": 1})),
        "blocked envelope.format",
    );
    add(
        "a refused invocation",
        refused.clone(),
        "blocked fixture.signed",
    );
    add(
        "an invocation alone",
        refused["request"].clone(),
        "blocked fixture.signed, blocked fixture.invocation",
    );
    add(
        "a spec inside the committed material",
        with(
            &good,
            "/committed_action_material/call",
            json!([with(
                &refused["request"],
                "/submitted_output",
                report_output(1000)
            )]),
        ),
        "",
    );
    add(
        "an invocation beside an expected core",
        with(&refused, "/expected", core.clone()),
        "blocked fixture.signed",
    );
    add(
        "an invocation that was signed",
        with(&refused, RECEIPT, evaluated(&core)),
        "fail fixture.invocation",
    );
}

fn material(table: &mut Table) {
    let (action, other) = (
        Action::new(&report_order("a")),
        Action::new(&report_order("b")),
    );
    let receipt = evaluated(&evaluation(&action.action_ref, "PASS"));
    let [commitment, output] = action.ledger(&report_output(1000));
    let [_, short] = action.ledger(&report_output(999));
    let loose = json!(
        action
            .material
            .as_object()
            .unwrap()
            .values()
            .collect::<Vec<_>>()
    );
    let mut add = |name, material: &[Value], problems| {
        table.add(name, &receipt, &supplying(material), problems)
    };

    add(
        "ledgers",
        &[
            commitment.clone(),
            output.clone(),
            output.clone(),
            json!(other.ledger(&json!({}))),
        ],
        "",
    );
    add(
        "ledgers with a short output",
        &[commitment.clone(), short.clone()],
        "fail replay.state",
    );
    add(
        "ledgers with two outputs",
        &[commitment.clone(), output.clone(), short.clone()],
        "blocked replay.state",
    );
    add(
        "an edited ledger",
        &[with(&commitment, "/request_body/order", "b"), loose.clone()],
        "fail replay.body_digest",
    );
    add(
        "loose pieces",
        &[other.material.clone(), loose.clone(), short.clone()],
        "fail replay.state",
    );
    add(
        "a loose output",
        &[loose.clone(), without(&short, "/action_ref")],
        "",
    );
    add(
        "a caller's spec supplies nothing",
        &[
            commitment.clone(),
            with(&short, "/acceptance_spec", json!({})),
        ],
        "",
    );
    add(
        "a fixture as material",
        &[action.fixture(
            &evaluation(&action.action_ref, "PASS"),
            &report_output(999),
            Signing::Signed,
        )],
        "fail replay.state",
    );

    let mut context = supplying(&[loose]);
    context
        .material
        .set_submitted_output(tree(report_output(999)), "output.json");
    table.add("a given output", &receipt, &context, "fail replay.state");
    context
        .material
        .set_submitted_output(tree("null"), "output.json");
    table.add(
        "a given output that is null",
        &receipt,
        &context,
        "fail replay.state",
    );
    let edited = with(&commitment, "/request_body/order", "b");
    table.add(
        "material around the receipt",
        with(&edited, "/receipt", receipt.clone()),
        &trusting(),
        "fail replay.body_digest",
    );
    table.add(
        "an outcome's links",
        Key::named("executor").record(&outcome(&action.action_ref, "PROCEEDED")),
        &supplying(&[edited]),
        "fail replay.body_digest",
    );
}
