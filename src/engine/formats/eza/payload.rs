//! The signed payload.

use super::{PAYLOAD, PREFIX, Profile, SPECIFICATION, consistency, release, result};
use crate::engine::digest::Digest;
use crate::engine::formats::Context;
use crate::engine::formats::envelope::{bad_utf8_evidence, check_unique_names, syntax_evidence};
use crate::engine::formats::fields::Fields;
use crate::engine::json::{self, Json, Object};
use crate::engine::report::{self, Checklist, Evidence, Outcome, Rule};

const CLAIM_KIND: &str = "EZA-EVIDENCE-CLAIM";
const DIGEST_MEMBER: &str = "release_manifest_sha256";

static JSON: Rule = Rule {
    id: "payload.json",
    group: &report::PAYLOAD,
    title: "One JSON object",
    problem: "Not one JSON object",
    text: "The payload is one strict JSON object in UTF-8, with no byte-order mark.",
    source: SPECIFICATION,
    advice: "Ask the signer for a well-formed receipt.",
};
static UNIQUE_KEYS: Rule = Rule {
    id: "payload.unique_keys",
    group: &report::PAYLOAD,
    title: "No repeated names",
    problem: "A name is repeated",
    text: "No object in the payload has the same name twice.",
    source: SPECIFICATION,
    advice: "Two programs could read two different claims here. Rely on neither.",
};
static MEMBERS: Rule = Rule {
    id: "payload.members",
    group: &report::PAYLOAD,
    title: "Exactly four members",
    problem: "Not the four members",
    text: "The members are exactly kind, release_manifest_sha256, authority_domain and the object result.",
    source: SPECIFICATION,
    advice: "Ask the signer for a well-formed receipt.",
};
static KIND: Rule = Rule {
    id: "payload.kind",
    group: &report::PAYLOAD,
    title: "An evidence claim",
    problem: "Not an evidence claim",
    text: "kind is EZA-EVIDENCE-CLAIM.",
    source: SPECIFICATION,
    advice: "This is some other statement. Do not treat it as a receipt.",
};
static RELEASE_DIGEST: Rule = Rule {
    id: "payload.release_digest",
    group: &report::PAYLOAD,
    title: "Release digest is valid",
    problem: "Malformed release digest",
    text: "release_manifest_sha256 is 64 lowercase hex digits.",
    source: SPECIFICATION,
    advice: "Ask the signer which release this is.",
};
static AUTHORITY_DOMAIN: Rule = Rule {
    id: "payload.authority_domain",
    group: &report::PAYLOAD,
    title: "Domain is an identifier",
    problem: "Malformed domain",
    text: "authority_domain is an identifier, by the profile's grammar.",
    source: SPECIFICATION,
    advice: "Ask the signer. If their grammar is wider, say so in a profile.",
};

pub const RULES: &[&Rule] = &[
    &JSON,
    &UNIQUE_KEYS,
    &MEMBERS,
    &KIND,
    &RELEASE_DIGEST,
    &AUTHORITY_DOMAIN,
];

pub fn is_payload(object: &Object) -> bool {
    object.text("kind") == Some(CLAIM_KIND)
}

/// Decides every rule about the payload, and returns its tree if it has one.
pub fn check(
    checklist: &mut Checklist,
    bytes: &[u8],
    profile: &Profile,
    context: &Context,
) -> Option<Json> {
    let tree = match parse(bytes) {
        Ok(tree) => tree,
        Err(evidence) => {
            checklist.record(&JSON, Outcome::Fail, *evidence);
            checklist.block_rest(&JSON);
            return None;
        }
    };
    checklist.require(&JSON, tree.as_object().is_some(), || {
        Evidence::says("The payload is not an object.")
            .expected("an object", tree.preview())
            .at(PAYLOAD, "")
    });
    let Some(object) = tree.as_object() else {
        checklist.block_rest(&JSON);
        return Some(tree);
    };
    let repeated = tree.repeated_member();
    if check_unique_names(checklist, &UNIQUE_KEYS, PAYLOAD, repeated.as_deref()).is_ok() {
        check_members(checklist, object, profile, context);
    }
    Some(tree)
}

fn parse(bytes: &[u8]) -> Result<Json, Box<Evidence>> {
    let text = str::from_utf8(bytes)
        .map_err(|_| bad_utf8_evidence("The payload", bytes, PAYLOAD, PREFIX.len()))?;
    let lead = if text.starts_with('\u{feff}') {
        "The payload has a byte-order mark"
    } else {
        "The payload is not JSON"
    };
    json::parse(text)
        .map_err(|error| syntax_evidence(lead, &error, text, PAYLOAD, PREFIX.len()).into())
}

fn check_members(checklist: &mut Checklist, object: &Object, profile: &Profile, context: &Context) {
    let fields = Fields::new(object, PAYLOAD, "", &MEMBERS);
    let result = object.get("result");
    fields.require_members(
        checklist,
        "payload",
        &["kind", DIGEST_MEMBER, "authority_domain", "result"],
        &[],
    );
    fields.require_type(
        checklist,
        "result",
        "an object",
        result.and_then(Json::as_object).is_some(),
    );
    fields.require_word(checklist, &KIND, "kind", &[CLAIM_KIND]);
    let digest = fields.parse(
        checklist,
        &RELEASE_DIGEST,
        DIGEST_MEMBER,
        "64 lowercase hex digits",
        Digest::from_hex,
    );
    let grammar = &profile.rules().identifier;
    fields.require_text(
        checklist,
        &AUTHORITY_DOMAIN,
        "authority_domain",
        grammar,
        |text| grammar.accepts(text),
    );
    release::check_expected(checklist, digest, context);

    let Some(result) = result else {
        return checklist.block_rest(&MEMBERS);
    };
    result::check_inert(checklist, result, profile);
    if result.as_object().is_none() {
        return checklist.block_rest(&MEMBERS);
    }
    match result::read_roles(checklist, result, profile) {
        Ok(roles) => {
            consistency::check(checklist, &roles);
            release::check_record(checklist, digest, &roles);
        }
        Err(rule) => checklist.block_rest(rule),
    }
}
