//! The signed payload, and its binding to a release.

use super::{PAYLOAD, PREFIX, consistency, result};
use crate::engine::digest::Digest;
use crate::engine::formats::envelope::{bad_utf8_evidence, syntax_evidence, unique_names};
use crate::engine::formats::fields::Fields;
use crate::engine::json::{self, Json, Object};
use crate::engine::profile::{Profile, Role};
use crate::engine::report::{Evidence, Input, Outcome, Rule, Sheet, cite};

const DIGEST_MEMBER: &str = "release_manifest_sha256";

static JSON: Rule = Rule {
    id: "payload.json",
    title: "One JSON object",
    text: "The payload is one strict JSON object in UTF-8, with no byte-order mark.",
    source: cite::EZA,
    advice: "Ask the signer for a well-formed receipt.",
};
static UNIQUE_KEYS: Rule = Rule {
    id: "payload.unique_keys",
    title: "No repeated names",
    text: "No object in the payload has the same name twice.",
    source: cite::EZA,
    advice: "Two programs could read two different claims here. Rely on neither.",
};
static MEMBERS: Rule = Rule {
    id: "payload.members",
    title: "Exactly four members",
    text: "The members are exactly kind, release_manifest_sha256, authority_domain and the object result.",
    source: cite::EZA,
    advice: "Ask the signer for a well-formed receipt.",
};
static KIND: Rule = Rule {
    id: "payload.kind",
    title: "An evidence claim",
    text: "kind is EZA-EVIDENCE-CLAIM.",
    source: cite::EZA,
    advice: "This is some other statement. Do not treat it as a receipt.",
};
static RELEASE_DIGEST: Rule = Rule {
    id: "payload.release_digest",
    title: "Release digest is valid",
    text: "release_manifest_sha256 is 64 lowercase hex digits.",
    source: cite::EZA,
    advice: "Ask the signer which release this is.",
};
static AUTHORITY_DOMAIN: Rule = Rule {
    id: "payload.authority_domain",
    title: "Domain is an identifier",
    text: "authority_domain is an identifier, by the profile's grammar.",
    source: cite::EZA,
    advice: "Ask the signer. If their grammar is wider, say so in a --profile.",
};
static EXPECTED: Rule = Rule {
    id: "release.expected",
    title: "The release you expect",
    text: "The payload's release digest is the one that you expect.",
    source: cite::EZA,
    advice: "Take the digest from your own records, never from the receipt.",
};
static RECORD: Rule = Rule {
    id: "release.record",
    title: "Record names it too",
    text: "The inner record claims the same release digest as the payload.",
    source: cite::EZA,
    advice: "The result may come from another release. Ask the signer.",
};

pub const RULES: &[&Rule] = &[
    &JSON,
    &UNIQUE_KEYS,
    &MEMBERS,
    &KIND,
    &RELEASE_DIGEST,
    &AUTHORITY_DOMAIN,
    &EXPECTED,
    &RECORD,
];

/// Decides every rule about the payload, and returns its tree if it has one.
pub fn check(
    sheet: &mut Sheet,
    bytes: &[u8],
    profile: &Profile,
    release: Option<Digest>,
) -> Option<Json> {
    let tree = match parse(bytes) {
        Ok(tree) => tree,
        Err(evidence) => {
            sheet.record(&JSON, Outcome::Fail, *evidence);
            sheet.block_rest(&JSON);
            return None;
        }
    };
    sheet.require(&JSON, tree.as_object().is_some(), || {
        Evidence::says("The payload is not an object.")
            .wants("an object", tree.preview())
            .at(PAYLOAD, "")
    });
    match tree.as_object() {
        None => sheet.block_rest(&JSON),
        Some(_)
            if !unique_names(
                sheet,
                &UNIQUE_KEYS,
                PAYLOAD,
                tree.repeated_member().as_deref(),
            ) =>
        {
            sheet.block_rest(&UNIQUE_KEYS)
        }
        Some(object) => check_members(sheet, object, profile, release),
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

fn check_members(sheet: &mut Sheet, object: &Object, profile: &Profile, release: Option<Digest>) {
    let fields = Fields::new(object, PAYLOAD, "", &MEMBERS);
    let result = object.get("result");
    let misfit = result
        .filter(|result| result.as_object().is_none())
        .map(|_| ("result", "an object"));
    fields.closed(
        sheet,
        "payload",
        (&["kind", DIGEST_MEMBER, "authority_domain", "result"], None),
        misfit,
    );
    let _ = fields.word(sheet, &KIND, "kind", &["EZA-EVIDENCE-CLAIM"]);
    let grammar = &profile.rules().identifier;
    let _ = fields.parse(
        sheet,
        &AUTHORITY_DOMAIN,
        "authority_domain",
        || grammar.describe(),
        |text| grammar.accepts(text).then_some(()),
    );
    let digest = fields.parse(
        sheet,
        &RELEASE_DIGEST,
        DIGEST_MEMBER,
        || "64 lowercase hex digits".into(),
        Digest::from_hex,
    );
    match digest {
        Ok(digest) => expected_release(sheet, fields, digest, release),
        Err(rule) => sheet.block(&EXPECTED, rule),
    }

    let roles = match result
        .ok_or(&MEMBERS)
        .and_then(|result| result::check(sheet, result, profile, &MEMBERS))
    {
        Ok(roles) => roles,
        Err(rule) => return sheet.block_rest(rule),
    };
    match digest
        .and_then(|digest| Ok((digest, roles.text(Role::ReleaseDigest)?.unwrap_or_default())))
    {
        Err(rule) => sheet.block(&RECORD, rule),
        Ok((outer, inner)) => {
            sheet.require(&RECORD, Digest::from_hex(inner) == Some(outer), || {
                let evidence =
                    Evidence::says("The inner record names another release than the payload does.");
                fields.cite(
                    roles.cite(evidence.versus(outer.hex(), inner), &[Role::ReleaseDigest]),
                    DIGEST_MEMBER,
                )
            });
        }
    }
    consistency::check(sheet, &roles);
}

fn expected_release(sheet: &mut Sheet, fields: Fields, found: Digest, release: Option<Digest>) {
    let (otherwise, words) = match release {
        None => (Outcome::Blocked, "no release given"),
        Some(expected) if expected == found => (Outcome::Fail, "release as expected"),
        Some(_) => (Outcome::Fail, "another release"),
    };
    sheet.facts.basis.push(words.into());
    sheet.expect(&EXPECTED, release == Some(found), otherwise, || {
        let evidence =
            match release {
                Some(expected) => Evidence::says(
                    "The receipt is for another release than the one you expect.",
                )
                .versus(expected.hex(), found.hex())
                .advise("Check your digest. If it is right, this is no evidence for your release."),
                None => Evidence::says(
                    "No expected release was given. Add --release or --release-manifest.",
                )
                .wants("a digest from you", found.hex())
                .lacking(Input::Release),
            };
        fields.cite(evidence, DIGEST_MEMBER)
    });
}
