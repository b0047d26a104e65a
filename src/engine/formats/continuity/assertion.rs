//! The signed members of an Agent Key Binding Assertion.

use std::collections::HashSet;

use super::RECORD;
use super::payload::MEMBERS;
use crate::engine::digest::Digest;
use crate::engine::formats::fields::{Fields, Mismatch};
use crate::engine::formats::signature::TIMESTAMP;
use crate::engine::json::{Json, Object};
use crate::engine::report::{Evidence, Outcome, Rule, Sheet, cite};
use crate::engine::trust::{PUBLISHER, PublicKey, is_agent_id, raw_key};

/// Above this, a double no longer tells one integer from the next.
const MAX_VERSION: f64 = 9_007_199_254_740_991.0;

static BINDINGS: Rule = Rule {
    id: "payload.bindings",
    title: "Bindings are sound",
    text: "The version, the publisher and each binding are well formed, no identity or key stands twice, and the fingerprint is the signing key's.",
    source: cite::ISSUER,
    advice: "Take no key from it. Ask the publisher for a sound assertion.",
};

pub const RULES: &[&Rule] = &[&MEMBERS, &TIMESTAMP, &BINDINGS];

pub struct Bindings {
    pub version: u64,
    pub keys: Vec<(String, PublicKey)>,
    fingerprint: Digest,
}

type Read<T> = Result<T, Box<Evidence>>;

pub fn check(sheet: &mut Sheet, record: &Object, presented: Option<[u8; 32]>) {
    if !["version", "publisher", "bindings"]
        .iter()
        .all(|name| record.has(name))
    {
        return sheet.block(&BINDINGS, &MEMBERS);
    }
    let bindings = match bindings(record) {
        Ok(bindings) => bindings,
        Err(evidence) => return sheet.record(&BINDINGS, Outcome::Fail, *evidence),
    };
    let verifying = sheet
        .facts
        .key
        .as_ref()
        .filter(|_| sheet.facts.authentic)
        .map(|key| key.public().fingerprint());
    let signing = verifying.or(presented.as_ref().map(PublicKey::fingerprint_of));
    sheet.require(
        &BINDINGS,
        signing.is_none_or(|signing| signing == bindings.fingerprint),
        || {
            Evidence::says("The publisher's fingerprint is not that of the signing key.")
                .versus(
                    signing.unwrap_or(bindings.fingerprint).to_string(),
                    bindings.fingerprint.to_string(),
                )
                .at(RECORD, "/publisher/publication_key_fingerprint")
        },
    );
}

/// Reads an assertion's contents. It says nothing of whether they are to be trusted.
pub fn bindings(record: &Object) -> Read<Bindings> {
    let fields = Fields::new(record, RECORD, "", &MEMBERS);
    let version = member(fields, "version", "a whole number, 1 or more", |value| {
        let version = value.as_number()?.as_f64();
        (version.fract() == 0.0 && (1.0..=MAX_VERSION).contains(&version)).then_some(version as u64)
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

    let (mut identities, mut fingerprints) = (HashSet::new(), HashSet::new());
    let entries = member(fields, "bindings", "an array", Json::as_array)?
        .iter()
        .enumerate();
    let keys = entries.map(|(index, entry)| {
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
                    .filter(|id| is_agent_id(id) && identities.insert(id.to_string()))
            },
        )?;
        let key = member(
            entry,
            "public_key",
            "a sound Ed25519 key that is bound only once",
            |key| {
                PublicKey::from_bytes(&raw_key(key.as_str()?)?)
                    .ok()
                    .filter(|key| fingerprints.insert(key.fingerprint()))
            },
        )?;
        Ok((identity.to_owned(), key))
    });
    Ok(Bindings {
        version,
        keys: keys.collect::<Read<_>>()?,
        fingerprint,
    })
}

fn member<'a, T>(
    fields: Fields<'a>,
    name: &str,
    wanted: &str,
    read: impl FnOnce(&'a Json) -> Option<T>,
) -> Read<T> {
    fields
        .object
        .get(name)
        .and_then(read)
        .ok_or_else(|| fields.misfit(name, wanted).into())
}

fn closed<'a>(value: Option<&'a Json>, pointer: &'a str, names: &[&str]) -> Read<Fields<'a>> {
    let fault = |fault: &str| {
        Box::new(Evidence::says(format!("{} {fault}.", &pointer[1..])).at(RECORD, pointer))
    };
    let object = value
        .and_then(Json::as_object)
        .ok_or_else(|| fault("is not an object"))?;
    let mismatch = Mismatch::of(object, names, &[]);
    if mismatch.is_empty() {
        Ok(Fields::new(object, RECORD, pointer, &MEMBERS))
    } else {
        Err(fault(&mismatch.describe()))
    }
}
