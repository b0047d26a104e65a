//! The signed members of an Agent Key Binding Assertion.

use std::collections::HashSet;

use super::cite;
use super::payload::{MEMBERS, TIMESTAMP, is_agent_id};
use super::record::RECORD;
use crate::engine::digest::Digest;
use crate::engine::formats::fields::{Fields, NameMismatch};
use crate::engine::json::{Json, Object};
use crate::engine::report::{Checklist, Evidence, Outcome, PAYLOAD, Rule};
use crate::engine::signature::Attempt;
use crate::engine::trust::{PublicKey, parse_spki_base64};

const PUBLISHER: &str = "publisher:defaultsettlement";

static BINDINGS: Rule = Rule {
    id: "payload.bindings",
    group: &PAYLOAD,
    title: "Bindings are sound",
    problem: "Bindings are unsound",
    text: "The version, the publisher and each binding are well formed, no identity or key stands twice, and the fingerprint is the signing key's.",
    source: cite::ISSUER,
    advice: "Take no key from it. Ask the publisher for a sound assertion.",
};

pub const RULES: &[&Rule] = &[&MEMBERS, &BINDINGS, &TIMESTAMP];

pub struct Bindings {
    pub version: u64,
    pub keys: Vec<(String, PublicKey)>,
    fingerprint: Digest,
}

/// The error shows what is unsound.
type Sound<T> = Result<T, Box<Evidence>>;

pub fn check(checklist: &mut Checklist, record: &Object, attempt: &Attempt) {
    if !["version", "publisher", "bindings"]
        .iter()
        .all(|name| record.has(name))
    {
        return checklist.block(&BINDINGS, &MEMBERS);
    }
    let bindings = match read(record) {
        Ok(bindings) => bindings,
        Err(evidence) => return checklist.record(&BINDINGS, Outcome::Fail, *evidence),
    };
    let verifying = checklist
        .proof
        .as_ref()
        .map(|proof| proof.key().public().fingerprint());
    let presented = attempt
        .request
        .self_check
        .presented_key()
        .map(|key| key.fingerprint());
    let signing = verifying.or(presented).unwrap_or(bindings.fingerprint);
    checklist.require(&BINDINGS, signing == bindings.fingerprint, || {
        Evidence::says("The publisher's fingerprint is not that of the signing key.")
            .versus(signing.to_string(), bindings.fingerprint.to_string())
            .at(RECORD, "/publisher/publication_key_fingerprint")
    });
    checklist.facts.version = Some(bindings.version);
}

/// Reads an assertion's contents. It says nothing of whether they are to be trusted.
pub fn read(record: &Object) -> Sound<Bindings> {
    let fields = Fields::new(record, RECORD, "", &MEMBERS);
    let version = member(fields, "version", "a whole number, 1 or more", |value| {
        let version = u64::try_from(value.as_number()?.as_i64()?).ok()?;
        (version >= 1).then_some(version)
    })?;
    let publisher = closed(
        record.get("publisher"),
        "/publisher",
        &["id", "publication_key_fingerprint"],
    )?;
    member(publisher, "id", PUBLISHER, |id| {
        (id.as_str()? == PUBLISHER).then_some(())
    })?;
    let fingerprint = member(
        publisher,
        "publication_key_fingerprint",
        "a sha256: digest",
        |text| Digest::parse(text.as_str()?),
    )?;
    let keys = read_keys(member(fields, "bindings", "an array", Json::as_array)?)?;
    Ok(Bindings {
        version,
        keys,
        fingerprint,
    })
}

fn read_keys(entries: &[Json]) -> Sound<Vec<(String, PublicKey)>> {
    let mut keys = Vec::new();
    let mut identities = HashSet::new();
    let mut fingerprints = HashSet::new();
    for (index, entry) in entries.iter().enumerate() {
        let pointer = format!("/bindings/{index}");
        let entry = closed(
            Some(entry),
            &pointer,
            &["agent_id", "key_alg", "public_key"],
        )?;
        member(entry, "key_alg", "ed25519", |alg| {
            (alg.as_str()? == "ed25519").then_some(())
        })?;
        let identity = member(
            entry,
            "agent_id",
            "an agent's identity that is bound only once",
            |id| {
                id.as_str()
                    .filter(|id| is_agent_id(id) && !identities.contains(*id))
            },
        )?;
        let key = member(
            entry,
            "public_key",
            "a sound Ed25519 key that is bound only once",
            |key| {
                let key = PublicKey::new(parse_spki_base64(key.as_str()?)?).ok()?;
                (!fingerprints.contains(&key.fingerprint())).then_some(key)
            },
        )?;
        identities.insert(identity.to_owned());
        fingerprints.insert(key.fingerprint());
        keys.push((identity.to_owned(), key));
    }
    Ok(keys)
}

fn member<'a, T>(
    fields: Fields<'a>,
    name: &str,
    expected: &str,
    read: impl FnOnce(&'a Json) -> Option<T>,
) -> Sound<T> {
    let value = fields.object.get(name).and_then(read);
    value.ok_or_else(|| fields.misfit(name, expected).into())
}

/// An object with exactly these names.
fn closed<'a>(value: Option<&'a Json>, pointer: &'a str, names: &[&str]) -> Sound<Fields<'a>> {
    let fault = |fault: &str| {
        Box::new(Evidence::says(format!("{} {fault}.", &pointer[1..])).at(RECORD, pointer))
    };
    let object = value
        .and_then(Json::as_object)
        .ok_or_else(|| fault("is not an object"))?;
    let mismatch = NameMismatch::of(object, names, &[]);
    if !mismatch.is_empty() {
        return Err(fault(&mismatch.describe()));
    }
    Ok(Fields::new(object, RECORD, pointer, &MEMBERS))
}
