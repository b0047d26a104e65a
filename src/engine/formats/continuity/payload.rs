//! The signed members of evaluations and outcomes.

use super::{Kind, Schema};
use crate::engine::digest::Digest;
use crate::engine::formats::fields::Fields;
use crate::engine::formats::signature::TIMESTAMP;
use crate::engine::json::{Json, quoted};
use crate::engine::replay::{Faults, REASON_CODES};
use crate::engine::report::{Evidence, Outcome, Rule, Sheet, cite};
use crate::engine::trust::is_agent_id;

pub static MEMBERS: Rule = Rule {
    id: "payload.members",
    title: "The schema's members",
    text: "The signed core has its schema's members, no more and no fewer, and a reason is not blank.",
    source: cite::CONTINUITY_CORE,
    advice: "If the signature holds, ask the signer. If not, the file was edited.",
};
static ACTION_REF: Rule = Rule {
    id: "payload.action_ref",
    title: "Action is a digest",
    text: "action_ref is sha256: and 64 lowercase hex digits.",
    source: cite::ISSUER,
    advice: "Ask the signer which action this is.",
};
static SIGNER_ID: Rule = Rule {
    id: "payload.signer_id",
    title: "Signer is an agent",
    text: "evaluator_id or executor_id is an identity such as agent:name or agent:name:part.",
    source: cite::ISSUER,
    advice: "Ask the signer for their identity.",
};
static STATE: Rule = Rule {
    id: "payload.state",
    title: "Known state",
    text: "An evaluation is PASS, FAIL, INDETERMINATE or EVALUATOR_TIMEOUT, and an outcome PROCEEDED, BLOCKED or FAILED.",
    source: cite::ISSUER,
    advice: "Do not guess what it means. Ask the signer.",
};
static POLICY_REF: Rule = Rule {
    id: "payload.policy_ref",
    title: "Names its policy",
    text: "policy_ref is a string that is not blank.",
    source: cite::ISSUER,
    advice: "Ask the signer which policy they applied.",
};
static REASON_CODE: Rule = Rule {
    id: "payload.reason_code",
    title: "Reason fits state",
    text: "A reason_code is not empty; the three known codes go with INDETERMINATE, and any other code warns.",
    source: cite::ISSUER,
    advice: "Ask the signer what the code means.",
};

pub const OUTCOME_RULES: &[&Rule] = &[&MEMBERS, &ACTION_REF, &SIGNER_ID, &STATE, &TIMESTAMP];
pub const EVALUATION_RULES: &[&Rule] = &[
    &MEMBERS,
    &ACTION_REF,
    &SIGNER_ID,
    &STATE,
    &POLICY_REF,
    &TIMESTAMP,
    &REASON_CODE,
];

fn is_blank(text: &str) -> bool {
    text.trim().is_empty()
}

pub fn members<'a>(schema: &Schema, sheet: &mut Sheet, fields: Fields<'a>) -> Fields<'a> {
    let optional = schema.optional.map(|(name, _)| name);
    let required = &schema.order[..schema.order.len() - usize::from(optional.is_some())];
    let misfit = fields
        .object
        .get("reason")
        .filter(|reason| reason.as_str().is_none_or(is_blank));
    fields.closed(
        sheet,
        "signed core",
        (required, optional),
        misfit.map(|_| ("reason", "a string with text in it")),
    );
    fields
}

/// Returns the rules that refuse something which a replay reads.
pub fn check(kind: Kind, sheet: &mut Sheet, fields: Fields) -> Faults {
    let schema = kind.schema();
    let action = fields.parse(
        sheet,
        &ACTION_REF,
        "action_ref",
        || "sha256: and 64 lowercase hex digits".into(),
        Digest::parse,
    );
    let wanted = || "an identity such as agent:name".to_owned();
    let _ = fields.parse(sheet, &SIGNER_ID, &schema.signer_at[1..], wanted, |text| {
        is_agent_id(text).then_some(())
    });
    let (name, states) = schema.state.unwrap_or_default();
    let state = fields.word(sheet, &STATE, name, states);
    let mut faults = Faults {
        action: action.err(),
        state: state.err(),
        reason: None,
    };
    if kind == Kind::Evaluation {
        let wanted = || "a string with text in it".to_owned();
        let _ = fields.parse(sheet, &POLICY_REF, "policy_ref", wanted, |text| {
            (!is_blank(text)).then_some(())
        });
        reason_code(sheet, fields, state);
        faults.reason = (sheet.outcome(&REASON_CODE) > Some(Outcome::Warn)).then_some(&REASON_CODE);
    }
    faults
}

fn reason_code(sheet: &mut Sheet, fields: Fields, state: Result<&str, &'static Rule>) {
    let Some(value) = fields.object.get("reason_code") else {
        return sheet.skip(&REASON_CODE, "The receipt gives no reason code.");
    };
    match (Json::as_str(value), state) {
        (None | Some(""), _) => sheet.record(
            &REASON_CODE,
            Outcome::Fail,
            fields.misfit("reason_code", "a code"),
        ),
        (Some(code), _) if !REASON_CODES.contains(&code) => {
            let evidence = Evidence::says(format!(
                "{} is not a reason code that counterfoil knows.",
                quoted(code)
            ));
            let evidence = evidence.wants(REASON_CODES.join(" or "), quoted(code));
            sheet.record(
                &REASON_CODE,
                Outcome::Warn,
                fields.cite(evidence, "reason_code"),
            );
        }
        (_, Err(rule)) => sheet.block(&REASON_CODE, rule),
        (Some(code), Ok(state)) => {
            sheet.require(&REASON_CODE, state == "INDETERMINATE", || {
                let evidence = Evidence::says(format!(
                    "{code} is a reason for INDETERMINATE, yet the state is {state}."
                ));
                let evidence = fields.cite(
                    evidence.wants("\"INDETERMINATE\"", quoted(state)),
                    "reason_code",
                );
                fields.cite(evidence, "evaluation_state")
            });
        }
    }
}
