//! The signed members of a SAR.

use super::version::Version;
use super::{RECEIPT, SOURCE};
use crate::engine::digest::Digest;
use crate::engine::formats::fields::{Fields, is_blank};
use crate::engine::json::{Json, Object};
use crate::engine::report::{Checklist, Evidence, Outcome, PAYLOAD, Rule, StatedTime};

pub const VERDICTS: [&str; 3] = ["PASS", "FAIL", "INDETERMINATE"];
/// What the first property is under each of the verdicts.
const PROPERTY_VALUES: [&str; 3] = ["pass", "fail", "unknown"];
const PROPERTY_NAMES: [&str; 5] = [
    "declared_condition_satisfied",
    "evidence_digest_binding",
    "runtime_execution_established",
    "payment_finality_established",
    "legal_finality_established",
];
const BASIS_TEXTS: [&str; 7] = [
    "evaluator_id",
    "evaluator_version",
    "evaluation_profile",
    "policy_ref",
    "evidence_profile",
    "request_id",
    "evaluated_at",
];
const BASIS_DIGESTS: [&str; 2] = ["condition_digest", "evidence_digest"];

pub static MEMBERS: Rule = Rule {
    id: "payload.members",
    group: &PAYLOAD,
    title: "The core's members",
    problem: "A core member is wrong",
    text: "The core's members are there with their types. In 0.2-candidate, no string is blank and each number is an integer below 2^53.",
    source: SOURCE,
    advice: "Ask the signer for a well-formed receipt.",
};
static VERDICT: Rule = Rule {
    id: "payload.state",
    group: &PAYLOAD,
    title: "Known verdict",
    problem: "Unknown verdict",
    text: "verdict is PASS, FAIL or INDETERMINATE.",
    source: SOURCE,
    advice: "Do not guess what it means. Ask the signer.",
};
static TIMESTAMP: Rule = Rule {
    id: "payload.timestamp",
    group: &PAYLOAD,
    title: "Valid time",
    problem: "Malformed time",
    text: "ts is an RFC 3339 date-time.",
    source: SOURCE,
    advice: "Ask the signer when this was.",
};
static PROPERTIES: Rule = Rule {
    id: "payload.properties",
    group: &PAYLOAD,
    title: "Properties fit verdict",
    problem: "Properties do not fit",
    text: "The five properties are there, each is pass, fail or unknown, and the first agrees with the verdict.",
    source: SOURCE,
    advice: "Ask the signer what they established.",
};
static BASIS: Rule = Rule {
    id: "payload.basis",
    group: &PAYLOAD,
    title: "Names its basis",
    problem: "Basis is incomplete",
    text: "verification_basis names the evaluator, the policy, the profiles, the request and the time, and has two digests.",
    source: SOURCE,
    advice: "Ask the signer what the verdict rests on.",
};

pub const RULES: &[&Rule] = &[&MEMBERS, &VERDICT, &TIMESTAMP];
pub const CANDIDATE_RULES: &[&Rule] = &[&MEMBERS, &VERDICT, &TIMESTAMP, &PROPERTIES, &BASIS];

/// Decides the rules about the core, and returns its time.
pub fn check(
    version: Version,
    checklist: &mut Checklist,
    fields: Fields,
) -> Result<StatedTime, &'static Rule> {
    check_members(version, checklist, fields);
    let strings = fields.all_strings();
    strings.require_word(checklist, &VERDICT, "verdict", &VERDICTS);
    let time = strings.time(checklist, &TIMESTAMP, "ts");
    if version == Version::Candidate {
        match fields.object.get("properties").and_then(Json::as_object) {
            Some(properties) => {
                check_properties(checklist, properties, fields.object.text("verdict"))
            }
            None => checklist.block(&PROPERTIES, &MEMBERS),
        }
        match fields
            .object
            .get("verification_basis")
            .and_then(Json::as_object)
        {
            Some(basis) => check_basis(checklist, basis),
            None => checklist.block(&BASIS, &MEMBERS),
        }
    }
    time
}

fn check_members(version: Version, checklist: &mut Checklist, fields: Fields) {
    let object = fields.object;
    checklist.pass(&MEMBERS, || {
        let pointers = version.core_members(object).map(|name| format!("/{name}"));
        Evidence::default().at_each(RECEIPT, pointers)
    });
    let is_unsafe_number = |value: &Json| {
        value
            .as_number()
            .is_some_and(|number| number.as_i64().is_none())
    };
    for name in version.core_members(object) {
        let value = object.get(name).unwrap_or(&Json::Null);
        let (expected, fits) = match name {
            "confidence" => ("a number", value.as_number().is_some()),
            "properties" | "verification_basis" => (
                "an object whose numbers are integers below 2^53",
                value.as_object().is_some() && !value.any(&is_unsafe_number),
            ),
            _ if version == Version::Candidate => ("a string with text in it", has_text(value)),
            _ => ("a string", value.as_str().is_some()),
        };
        fields.require_type(checklist, name, expected, fits);
    }
}

fn has_text(value: &Json) -> bool {
    value.as_str().is_some_and(|text| !is_blank(text))
}

fn check_properties(checklist: &mut Checklist, properties: &Object, verdict: Option<&str>) {
    let fields = Fields::new(properties, RECEIPT, "/properties", &PROPERTIES);
    checklist.pass(&PROPERTIES, || {
        Evidence::default().at(RECEIPT, "/properties")
    });
    let is_allowed = |name: &&str| {
        properties
            .text(name)
            .is_some_and(|value| PROPERTY_VALUES.contains(&value))
    };
    if let Some(name) = PROPERTY_NAMES
        .into_iter()
        .chain(properties.names())
        .find(|name| !is_allowed(name))
    {
        return checklist.record(
            &PROPERTIES,
            Outcome::Fail,
            fields.misfit(name, "pass, fail or unknown"),
        );
    }
    let Some(position) = VERDICTS.iter().position(|known| Some(*known) == verdict) else {
        return checklist.block(&PROPERTIES, &VERDICT);
    };
    let expected = PROPERTY_VALUES[position];
    if properties.text(PROPERTY_NAMES[0]) != Some(expected) {
        let evidence = fields.misfit(
            PROPERTY_NAMES[0],
            &format!("{expected}, as the verdict {} needs", VERDICTS[position]),
        );
        checklist.record(&PROPERTIES, Outcome::Fail, evidence.at(RECEIPT, "/verdict"));
    }
}

fn check_basis(checklist: &mut Checklist, basis: &Object) {
    let fields = Fields::new(basis, RECEIPT, "/verification_basis", &BASIS);
    checklist.pass(&BASIS, || {
        Evidence::default().at(RECEIPT, "/verification_basis")
    });
    for name in BASIS_TEXTS {
        fields.require_type(
            checklist,
            name,
            "a string with text in it",
            basis.get(name).is_some_and(has_text),
        );
    }
    for name in BASIS_DIGESTS {
        fields.require_type(
            checklist,
            name,
            "a sha256: digest",
            basis.text(name).and_then(Digest::parse).is_some(),
        );
    }
}
