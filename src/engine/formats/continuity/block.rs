//! The `signature` object of a Continuity record. No signature covers any of it.

use base64::prelude::BASE64_STANDARD;

use super::{BLOCK, Kind, RECORD, payload};
use crate::engine::encoding::fixed_base64;
use crate::engine::formats::fields::{Fields, listed};
use crate::engine::formats::signature::{self, KEY, Request, SelfCheck};
use crate::engine::json::{Json, Object, quoted};
use crate::engine::report::{Evidence, Outcome, Rule, Sheet, Signed, Suspect, cite};
use crate::engine::trust::{Keys, PublicKey, Signer, Trust, raw_key};

const NAMES: [&str; 4] = ["alg", "key_id", "public_key", "signature"];

static MEMBERS: Rule = Rule {
    id: "envelope.members",
    title: "A signature block",
    text: "signature is an object of exactly the strings alg, key_id, public_key and signature.",
    source: cite::ISSUER,
    advice: "Ask for the receipt as it was issued, with its signature.",
};
static ALGORITHM: Rule = Rule {
    id: "envelope.algorithm",
    title: "Ed25519",
    text: "signature.alg is ed25519.",
    source: cite::ISSUER,
    advice: "No other algorithm is accepted. Ask for the receipt as it was issued.",
};
static ENCODING: Rule = Rule {
    id: "envelope.signature_encoding",
    title: "Signature is base64",
    text: "signature.signature is the canonical, padded, standard base64 of 64 bytes.",
    source: cite::CONTINUITY_CORE,
    advice: "The signature was cut or rewritten. Ask for the receipt as it was issued.",
};
static SIGNER: Rule = Rule {
    id: "signature.signer",
    title: "Key id is the signer",
    text: "signature.key_id equals the evaluator_id, executor_id or publisher.id that is signed.",
    source: cite::CONTINUITY_KEYS,
    advice: "key_id is unsigned, and is an identity rather than a kid. Ask for the original.",
};
static PRESENTED: Rule = Rule {
    id: "signature.presented_key",
    title: "Presents the right key",
    text: "signature.public_key is an Ed25519 key that is trusted for this signer, and is the one that verifies.",
    source: cite::CONTINUITY_KEYS,
    advice: "Never adopt a key from a receipt. Ask the signer whether they changed keys.",
};

pub const ENVELOPE_RULES: &[&Rule] = &[&MEMBERS, &ALGORITHM, &ENCODING];
pub const RULES: &[&Rule] = &[&SIGNER, &PRESENTED];

pub struct Block {
    pub presented: Option<[u8; 32]>,
    pub suspect: Option<Suspect>,
}

/// Decides the rules about the block and the signature in it.
pub fn check(
    kind: Kind,
    sheet: &mut Sheet,
    record: &Object,
    signed: &Signed,
    trust: &Trust,
) -> Block {
    let block = record.get(BLOCK).and_then(Json::as_object);
    let fields =
        block.map(|block| Fields::new(block, RECORD, "/signature", &MEMBERS).strings_only());
    let signature = encoding(sheet, record, fields);
    let presented = block
        .and_then(|block| block.text("public_key"))
        .and_then(raw_key);

    let signer_at = kind.schema().signer_at;
    let whole = Json::Object(record.clone());
    let named = whole.at(signer_at);
    let signer = match (kind, named.and_then(Json::as_str)) {
        (Kind::Assertion, name) => Signer::Publisher(name.unwrap_or_default(), presented.as_ref()),
        (_, None) => Signer::Unnamed,
        (Kind::Evaluation, Some(name)) => Signer::Evaluator(name),
        (Kind::Outcome, Some(name)) => Signer::Executor(name),
    };
    let keys = signature::check(
        sheet,
        trust,
        &Request {
            signer,
            input: signature.map(|signature| (signed, signature)),
            self_check: presented.map_or(SelfCheck::None, SelfCheck::Key),
            document: RECORD,
            signer_at: Some(signer_at),
        },
    );
    let Some(fields) = fields else {
        sheet.block_all(RULES, &MEMBERS);
        return Block {
            presented,
            suspect: None,
        };
    };
    match signer_at.split('/').nth(1) {
        Some(member) if !record.has(member) => sheet.block(&SIGNER, &payload::MEMBERS),
        _ => key_id(sheet, fields, named, signer_at),
    }
    presented_key(sheet, fields, presented, &keys);

    let suspect = signature::suspect(sheet, &keys, &ENCODING, fields.object.text("signature")).map(
        |suspect| Suspect {
            presented: presented
                .filter(|raw| keys.find(raw).is_none())
                .and_then(|raw| PublicKey::from_bytes(&raw).ok()),
            block: block.cloned(),
            ..suspect
        },
    );
    Block { presented, suspect }
}

fn encoding(
    sheet: &mut Sheet,
    record: &Object,
    fields: Option<Fields>,
) -> Result<[u8; 64], &'static Rule> {
    let Some(fields) = fields else {
        sheet.record(
            &MEMBERS,
            Outcome::Fail,
            Fields::new(record, RECORD, "", &MEMBERS).misfit(BLOCK, "an object"),
        );
        sheet.block_all(&[&ALGORITHM, &ENCODING], &MEMBERS);
        return Err(&MEMBERS);
    };
    let misfit = NAMES
        .into_iter()
        .find(|name| fields.object.text(name).is_none())
        .map(|name| (name, "a string"));
    fields.closed(sheet, "signature block", (&NAMES, None), misfit);
    let _ = fields.word(sheet, &ALGORITHM, "alg", &["ed25519"]);
    let wanted = || "the padded, standard base64 of 64 bytes".to_owned();
    fields.parse(sheet, &ENCODING, "signature", wanted, |text| {
        fixed_base64(&BASE64_STANDARD, text)
    })
}

fn key_id(sheet: &mut Sheet, fields: Fields, signer: Option<&Json>, signer_at: &str) {
    let Some(key_id) = fields.object.text("key_id") else {
        return sheet.block(&SIGNER, &MEMBERS);
    };
    sheet.require(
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

fn presented_key(sheet: &mut Sheet, fields: Fields, presented: Option<[u8; 32]>, keys: &Keys) {
    let Some(raw) = presented else {
        let _ = fields.parse(
            sheet,
            &PRESENTED,
            "public_key",
            || "an Ed25519 key in base64 SPKI".into(),
            raw_key,
        );
        return;
    };
    if sheet.outcome(&KEY) != Some(Outcome::Pass) {
        return sheet.block(&PRESENTED, &KEY);
    }
    // A trusted key that is presented is the expected one, unless another verifies.
    let expected = sheet.facts.key.clone();
    let holds = expected
        .as_ref()
        .is_some_and(|key| *key.public().as_bytes() == raw);
    sheet.require(&PRESENTED, holds, || {
        let message = match keys.find(&raw) {
            Some(_) => "The receipt presents one trusted key, and verifies under another.",
            None => "The receipt presents a key that is not trusted for its signer.",
        };
        let expected = expected.as_ref().map_or(keys.list(), std::slice::from_ref);
        let expected = listed(
            expected
                .iter()
                .map(|key| key.public().fingerprint().to_string()),
            " or ",
        );
        let expected = if expected.is_empty() {
            "the publisher's fingerprint"
        } else {
            &expected
        };
        fields.cite(
            Evidence::says(message).wants(expected, PublicKey::fingerprint_of(&raw).to_string()),
            "public_key",
        )
    });
}
