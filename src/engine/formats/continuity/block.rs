//! The `signature` object of a record. No signature covers any of it.

use std::sync::Arc;

use base64::prelude::BASE64_STANDARD;

use super::record::{BLOCK, RECORD};
use super::schema::Schema;
use super::{PUBLISHING, cite, payload};
use crate::engine::encoding::fixed_base64;
use crate::engine::formats::fields::Fields;
use crate::engine::json::{Json, Object, quoted, tokens};
use crate::engine::report::{
    Checklist, ENVELOPE, Evidence, Need, Outcome, Rule, SIGNATURE, listed,
};
use crate::engine::signature::{self, Attempt, KEY, Request};
use crate::engine::statement::Statement;
use crate::engine::trust::{SelfCheck, Signature, Signer, Trust, TrustedKey, parse_spki_base64};

const NAMES: [&str; 4] = ["alg", "key_id", "public_key", "signature"];

static MEMBERS: Rule = Rule {
    id: "envelope.members",
    group: &ENVELOPE,
    title: "A signature block",
    problem: "Signature block is wrong",
    text: "signature is an object of exactly the strings alg, key_id, public_key and signature.",
    source: cite::ISSUER,
    advice: "Ask for the receipt as it was issued, with its signature.",
};
static ALGORITHM: Rule = Rule {
    id: "envelope.algorithm",
    group: &ENVELOPE,
    title: "Ed25519",
    problem: "Not Ed25519",
    text: "signature.alg is ed25519.",
    source: cite::ISSUER,
    advice: "No other algorithm is accepted. Ask for the receipt as it was issued.",
};
static ENCODING: Rule = Rule {
    id: "envelope.signature_encoding",
    group: &ENVELOPE,
    title: "Signature is base64",
    problem: "Signature is malformed",
    text: "signature.signature is the canonical, padded, standard base64 of 64 bytes.",
    source: cite::CORE,
    advice: "The signature was cut or rewritten. Ask for the receipt as it was issued.",
};
static SIGNER: Rule = Rule {
    id: "signature.signer",
    group: &SIGNATURE,
    title: "Key id is the signer",
    problem: "Key id is not the signer",
    text: "signature.key_id equals the evaluator_id, executor_id or publisher.id that is signed.",
    source: cite::KEYS,
    advice: "key_id is unsigned, and is an identity rather than a kid. Ask for the original.",
};
static PRESENTED: Rule = Rule {
    id: "signature.presented_key",
    group: &SIGNATURE,
    title: "Presents the right key",
    problem: "Presented key is wrong",
    text: "signature.public_key is an Ed25519 key that is trusted for this signer, and is the one that verifies.",
    source: cite::KEYS,
    advice: "Never adopt a key from a receipt. Ask the signer whether they changed keys.",
};

pub const ENVELOPE_RULES: &[&Rule] = &[&MEMBERS, &ALGORITHM, &ENCODING];
pub const RULES: &[&Rule] = &[&SIGNER, &PRESENTED];

/// Decides the rules about the block, and about the signature in it.
pub fn check<'a>(
    schema: &Schema,
    checklist: &mut Checklist,
    record: &Object,
    signer: Option<&'a Json>,
    statement: &Arc<Statement>,
    trust: &'a Trust,
) -> Attempt<'a> {
    let block = record.get(BLOCK).and_then(Json::as_object);
    let fields =
        block.map(|block| Fields::new(block, RECORD, "/signature", &MEMBERS).all_strings());
    let signature = match fields {
        Some(fields) => read_signature(checklist, fields),
        None => {
            let evidence = Fields::new(record, RECORD, "", &MEMBERS).misfit(BLOCK, "an object");
            checklist.record(&MEMBERS, Outcome::Fail, evidence);
            checklist.block_all(&[&ALGORITHM, &ENCODING, &SIGNER, &PRESENTED], &MEMBERS);
            Err(&MEMBERS)
        }
    };
    let presented = block.and_then(|block| parse_spki_base64(block.text("public_key")?));
    let request = Request {
        signer: Signer {
            name: signer.and_then(Json::as_str),
            role: schema.role,
        },
        statement: Ok(statement.clone()),
        signature,
        self_check: presented.map_or(SelfCheck::Nothing, SelfCheck::Key),
        key_need,
        guess: None,
        document: RECORD,
        signer_at: Some(schema.signer_at),
        key_at: Some("/signature/public_key"),
    };
    let attempt = request.attempt(trust);
    attempt.record(checklist);
    attempt.record_identity(checklist);

    if let Some(fields) = fields {
        let lacks_a_signer = || {
            tokens(schema.signer_at)
                .take(1)
                .all(|member| !record.has(&member))
        };
        if signer.is_none() && lacks_a_signer() {
            checklist.block(&SIGNER, &payload::MEMBERS);
        } else {
            check_key_id(checklist, fields, signer, schema.signer_at);
        }
        check_presented_key(checklist, fields, &attempt);
    }
    attempt
}

fn key_need(signer: Signer) -> Need {
    if signer.role == PUBLISHING {
        Need::PublisherKey
    } else {
        signature::key_by_name(signer)
    }
}

fn read_signature(checklist: &mut Checklist, fields: Fields) -> Result<Signature, &'static Rule> {
    fields.require_members(checklist, "signature block", &NAMES, &[]);
    for (name, value) in fields.object.members() {
        fields.require_type(checklist, name, "a string", value.as_str().is_some());
    }
    fields.require_word(checklist, &ALGORITHM, "alg", &["ed25519"]);
    let decode = |text| fixed_base64::<64>(&BASE64_STANDARD, text).map(Signature::from);
    fields.parse(
        checklist,
        &ENCODING,
        "signature",
        "the padded, standard base64 of 64 bytes",
        decode,
    )
}

fn check_key_id(checklist: &mut Checklist, fields: Fields, signer: Option<&Json>, signer_at: &str) {
    let Some(key_id) = fields.object.text("key_id") else {
        return checklist.block(&SIGNER, &MEMBERS);
    };
    checklist.require(
        &SIGNER,
        signer.and_then(Json::as_str) == Some(key_id),
        || {
            let evidence = Evidence::says(
                "The signature block names another signer than the signed core does.",
            )
            .versus(
                signer.map_or("nothing".to_owned(), Json::preview),
                quoted(key_id),
            );
            fields.cite(evidence, "key_id").at(RECORD, signer_at)
        },
    );
}

fn check_presented_key(checklist: &mut Checklist, fields: Fields, attempt: &Attempt) {
    let Some(presented) = attempt.request.self_check.presented_key() else {
        if fields.object.text("public_key").is_none() {
            return checklist.block(&PRESENTED, &MEMBERS);
        }
        let evidence = fields
            .misfit("public_key", "an Ed25519 key in base64 SPKI")
            .advise("Ask the signer for the base64 of the key's SPKI DER, which starts MCowBQ.");
        return checklist.record(&PRESENTED, Outcome::Fail, evidence);
    };
    if !attempt.has_key() {
        return checklist.block(&PRESENTED, &KEY);
    }
    let expected = attempt.key();
    checklist.require(
        &PRESENTED,
        expected.is_some_and(|key| key.public().bytes() == presented),
        || {
            let message = match attempt.keys.find(presented) {
                Some(_) => "The receipt presents one trusted key, and verifies under another.",
                None => "The receipt presents a key that is not trusted for its signer.",
            };
            let fingerprint = |key: &TrustedKey| key.public().fingerprint().to_string();
            let expected = match expected {
                Some(key) => fingerprint(key),
                None if attempt.keys.list.is_empty() => "the publisher's fingerprint".to_owned(),
                None => listed(attempt.keys.iter().map(fingerprint), " or "),
            };
            let evidence =
                Evidence::says(message).expected(expected, presented.fingerprint().to_string());
            fields.cite(evidence, "public_key")
        },
    );
}
