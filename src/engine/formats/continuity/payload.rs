//! The signed members of evaluations and outcomes.

use super::record::{BLOCK, RECORD};
use super::replay::{REASON_CODES, Refusals, ReplayTarget};
use super::schema::{Schema, Worded};
use super::{EVALUATING, cite};
use crate::engine::digest::Digest;
use crate::engine::formats::fields::{Fields, is_blank};
use crate::engine::json::quoted;
use crate::engine::report::{Checklist, Evidence, Outcome, PAYLOAD, Rule};

pub static MEMBERS: Rule = Rule {
    id: "payload.members",
    group: &PAYLOAD,
    title: "The schema's members",
    problem: "Not the schema's members",
    text: "The signed core has its schema's members, no more and no fewer, and a reason is not blank.",
    source: cite::CORE,
    advice: "Ask the signer for a well-formed receipt.",
};
static ACTION_REF: Rule = Rule {
    id: "payload.action_ref",
    group: &PAYLOAD,
    title: "Action is a digest",
    problem: "Action is not a digest",
    text: "action_ref is sha256: and 64 lowercase hex digits.",
    source: cite::ISSUER,
    advice: "Ask the signer which action this is.",
};
static SIGNER_ID: Rule = Rule {
    id: "payload.signer_id",
    group: &PAYLOAD,
    title: "Signer is an agent",
    problem: "Signer is not an agent",
    text: "evaluator_id or executor_id is an identity such as agent:name or agent:name:part.",
    source: cite::ISSUER,
    advice: "Ask the signer for their identity.",
};
static STATE: Rule = Rule {
    id: "payload.state",
    group: &PAYLOAD,
    title: "Known state",
    problem: "Unknown state",
    text: "An evaluation is PASS, FAIL, INDETERMINATE or EVALUATOR_TIMEOUT, and an outcome PROCEEDED, BLOCKED or FAILED.",
    source: cite::ISSUER,
    advice: "Do not guess what it means. Ask the signer.",
};
static POLICY_REF: Rule = Rule {
    id: "payload.policy_ref",
    group: &PAYLOAD,
    title: "Names its policy",
    problem: "Names no policy",
    text: "policy_ref is a string that is not blank.",
    source: cite::ISSUER,
    advice: "Ask the signer which policy they applied.",
};
static REASON_CODE: Rule = Rule {
    id: "payload.reason_code",
    group: &PAYLOAD,
    title: "Reason fits state",
    problem: "Reason is unexpected",
    text: "A reason_code is not empty; the three known codes go with INDETERMINATE, and any other code warns.",
    source: cite::ISSUER,
    advice: "Ask the signer what the code means.",
};
pub static TIMESTAMP: Rule = Rule {
    id: "payload.timestamp",
    group: &PAYLOAD,
    title: "Valid time",
    problem: "Malformed time",
    text: "The record's time is an RFC 3339 date-time, with seconds and an offset.",
    source: cite::ISSUER,
    advice: "Ask the signer when this was.",
};

pub const OUTCOME_RULES: &[&Rule] = &[&MEMBERS, &ACTION_REF, &SIGNER_ID, &STATE, &TIMESTAMP];
pub const EVALUATION_RULES: &[&Rule] = &[
    &MEMBERS,
    &ACTION_REF,
    &SIGNER_ID,
    &STATE,
    &POLICY_REF,
    &REASON_CODE,
    &TIMESTAMP,
];

/// Whether `text` matches `^agent:[a-z0-9]+(:[A-Za-z0-9._-]+)*$`.
pub fn is_agent_id(text: &str) -> bool {
    let Some(rest) = text.strip_prefix("agent:") else {
        return false;
    };
    let is_name_byte = |byte: &u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
    let is_part_byte =
        |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_' | b'-');
    let mut parts = rest.as_bytes().split(|&byte| byte == b':');
    let name = parts.next().unwrap_or_default();
    !name.is_empty()
        && name.iter().all(is_name_byte)
        && parts.all(|part| !part.is_empty() && part.iter().all(is_part_byte))
}

pub fn check_members(schema: &Schema, checklist: &mut Checklist, fields: Fields) {
    let optional: &[&str] = match &schema.optional {
        Some(member) => &[BLOCK, member.name],
        None => &[BLOCK],
    };
    fields.require_members(checklist, "signed core", schema.required(), optional);
    if let Some(reason) = fields.object.get("reason") {
        let has_text = reason.as_str().is_some_and(|text| !is_blank(text));
        fields.require_type(checklist, "reason", "a string with text in it", has_text);
    }
}

/// Decides the rules on the members' values, and returns the record as a replay needs it.
pub fn check<'a>(
    schema: &Schema,
    state: &Worded,
    checklist: &mut Checklist,
    fields: Fields<'a>,
) -> ReplayTarget<'a> {
    let action = fields.parse(
        checklist,
        &ACTION_REF,
        "action_ref",
        "sha256: and 64 lowercase hex digits",
        Digest::parse,
    );
    fields.require_text(
        checklist,
        &SIGNER_ID,
        &schema.signer_at[1..],
        "an identity such as agent:name",
        is_agent_id,
    );
    let known = |text| state.words.contains(&text).then_some(text);
    let state = fields.parse(checklist, &STATE, state.name, state.words, known);

    let mut refusals = Refusals {
        action: action.err(),
        state: state.err(),
        reason: None,
    };
    if schema.role == EVALUATING {
        fields.require_text(
            checklist,
            &POLICY_REF,
            "policy_ref",
            "a string with text in it",
            |text| !is_blank(text),
        );
        if check_reason_code(checklist, fields, state) > Outcome::Warn {
            refusals.reason = Some(&REASON_CODE);
        }
    }
    ReplayTarget {
        record: fields.object,
        document: RECORD,
        refusals,
    }
}

fn check_reason_code(
    checklist: &mut Checklist,
    fields: Fields,
    state: Result<&str, &'static Rule>,
) -> Outcome {
    let Some(value) = fields.object.get("reason_code") else {
        checklist.skip(&REASON_CODE, "The receipt gives no reason code.");
        return Outcome::Skipped;
    };
    match (value.as_str(), state) {
        (None | Some(""), _) => checklist.record(
            &REASON_CODE,
            Outcome::Fail,
            fields.misfit("reason_code", "a code"),
        ),
        (Some(code), _) if !REASON_CODES.contains(&code) => {
            let evidence = Evidence::says(format!(
                "{} is not a reason code that counterfoil knows.",
                quoted(code)
            ))
            .expected(REASON_CODES.join(" or "), quoted(code));
            checklist.record(
                &REASON_CODE,
                Outcome::Warn,
                fields.cite(evidence, "reason_code"),
            );
        }
        (_, Err(rule)) => checklist.block(&REASON_CODE, rule),
        (Some(code), Ok(state)) => {
            checklist.require(&REASON_CODE, state == "INDETERMINATE", || {
                let evidence = Evidence::says(format!(
                    "{code} is a reason for INDETERMINATE, yet the state is {state}."
                ))
                .expected("\"INDETERMINATE\"", quoted(state));
                fields.cite(fields.cite(evidence, "reason_code"), "evaluation_state")
            })
        }
    }
    checklist.outcome(&REASON_CODE)
}
