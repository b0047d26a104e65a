//! Settlement Attestation Receipts, v0.1. The signed bytes are the SHA-256 of the canonical core.

use base64::engine::general_purpose::URL_SAFE_PAD_INDIFFERENT;

use super::envelope::{self, Limits};
use super::fields::{Fields, listed};
use super::listing::{self, Dated};
use super::signature::{self, Request, SelfCheck, TIMESTAMP};
use super::{Handler, Receipt};
use crate::engine::context::Context;
use crate::engine::digest::Digest;
use crate::engine::encoding::fixed_base64;
use crate::engine::json::{Json, Object, quoted};
use crate::engine::report::{
    Cover, Document, Evidence, Format, Framing, Home, Outcome, Rule, Sheet, Signed, Suspect,
    Vocabulary, cite,
};
use crate::engine::trust::Signer;

const RECEIPT: &str = "Receipt";
const DIGEST: &str = "Digest";

/// The core's members. The last joins only some cores.
const CORE: [&str; 7] = [
    "task_id_hash",
    "verdict",
    "confidence",
    "reason_code",
    "ts",
    "verifier_kid",
    COUNTERPARTY,
];
const REQUIRED: &[&str] = CORE.split_at(6).0;
const COUNTERPARTY: &str = "counterparty";
const VERSIONS: [&str; 2] = ["sar_version", "receipt_version"];
const VERDICTS: [&str; 3] = ["PASS", "FAIL", "INDETERMINATE"];

static ALGORITHM: Rule = Rule {
    id: "envelope.algorithm",
    title: "Ed25519",
    text: "sig_alg, when it is there, is Ed25519.",
    source: cite::SAR,
    advice: "No other algorithm is accepted. Ask for the receipt as it was issued.",
};
static SIG: Rule = Rule {
    id: "envelope.signature_encoding",
    title: "Signature is base64url",
    text: "sig is base64url: and the base64url of 64 bytes, padded or not.",
    source: cite::SAR,
    advice: "The signature was cut or rewritten. Ask for the receipt as it was issued.",
};
static UNSIGNED: Rule = Rule {
    id: "envelope.unsigned",
    title: "Nothing unsigned added",
    text: "Outside its core, a SAR has only its id, its signature, its algorithm and its version.",
    source: cite::SAR,
    advice: "Anyone could have written those members. Do not rely on them.",
};
static RECEIPT_ID: Rule = Rule {
    id: "signature.receipt_id",
    title: "Id is the core's digest",
    text: "receipt_id is sha256: and the hex of the signed bytes.",
    source: cite::SAR,
    advice: "The core or the id changed after it was issued. Ask for the original.",
};
static MEMBERS: Rule = Rule {
    id: "payload.members",
    title: "The six core members",
    text: "confidence is a number, and task_id_hash, verdict, reason_code, ts and verifier_kid are strings.",
    source: cite::SAR,
    advice: "Ask the signer for a well-formed receipt.",
};
static VERDICT: Rule = Rule {
    id: "payload.state",
    title: "Known verdict",
    text: "verdict is PASS, FAIL or INDETERMINATE.",
    source: cite::SAR,
    advice: "Do not guess what it means. Ask the signer.",
};

pub static HANDLER: Handler = Handler {
    format: Format {
        id: Some("SAR/0.1"),
        name: "SAR",
        proves: "The named verifier signed this verdict on this task hash.",
        does_not_prove: "Delivery, payment, access, release or finality, or anything outside the signed core.",
        rules: &[
            envelope::RULES,
            &[&ALGORITHM, &SIG, &UNSIGNED],
            signature::RULES,
            &[&RECEIPT_ID],
            listing::RULES,
            &[&MEMBERS, &VERDICT, &TIMESTAMP],
        ],
    },
    recognises,
    check,
};

fn recognises(object: &Object) -> bool {
    let is_supported = |name| {
        object
            .get(name)
            .is_none_or(|version| version.as_str() == Some("0.1"))
    };
    object.has("task_id_hash")
        && object.has("verifier_kid")
        && VERSIONS.into_iter().all(is_supported)
}

fn core(receipt: &Object) -> Object {
    let is_portable = receipt.has("receipt_version") && receipt.has("sig_alg");
    let members = receipt.members().iter().filter_map(|(name, value)| {
        match (name.as_str(), value.as_str().map(str::trim)) {
            (COUNTERPARTY, Some(party)) if !is_portable && !party.is_empty() => {
                Some((name.clone(), Json::String(party.into())))
            }
            _ => REQUIRED
                .contains(&name.as_str())
                .then(|| (name.clone(), value.clone())),
        }
    });
    Object::new(members.collect())
}

fn check(sheet: &mut Sheet, receipt: &Receipt, context: &Context) {
    let Receipt { object, subject } = *receipt;
    if !envelope::open(sheet, subject, Limits::General) {
        return;
    }
    envelope::known(sheet, "SAR v0.1", RECEIPT, "/task_id_hash");
    envelope::wrapper(sheet, receipt);
    let fields = Fields::new(object, RECEIPT, "", &MEMBERS);
    let core = core(object);
    let signature = outside_the_core(sheet, fields, &core);
    let core = Json::Object(core);
    let signed = Signed {
        statement: core.canonical(),
        framing: Framing::CanonicalDigest,
    };
    let digest = Digest::of(&signed.statement);
    let id_matches = sheet.require(
        &RECEIPT_ID,
        object.text("receipt_id").and_then(Digest::parse) == Some(digest),
        || {
            let found = object
                .get("receipt_id")
                .map_or("nothing".to_owned(), Json::preview);
            let evidence = Evidence::says("receipt_id is not the digest of the core as it stands.");
            fields
                .cite(
                    evidence.versus(quoted(&digest.to_string()), found),
                    "receipt_id",
                )
                .at_bytes(DIGEST, 0..32)
        },
    );

    let keys = signature::check(
        sheet,
        &context.trust,
        &Request {
            signer: object
                .text("verifier_kid")
                .map_or(Signer::Unnamed, Signer::Witness),
            input: signature.map(|signature| (&signed, signature)),
            self_check: if id_matches {
                SelfCheck::DigestMatches
            } else {
                SelfCheck::None
            },
            document: RECEIPT,
            signer_at: Some("/verifier_kid"),
        },
    );
    let dated = payload(sheet, fields);
    listing::check(
        sheet,
        &context.trust,
        Some("sar_settlement_witness_signing"),
        Some(dated),
    );

    sheet.show(|| Document {
        cover: Cover::Signature,
        home: Home::At(subject.pointer.clone()),
        ..Document::plain(
            RECEIPT,
            "Core, signed as SHA-256",
            Some(Json::Object(object.clone())),
            signed.statement.clone(),
        )
    });
    sheet.show(|| Document {
        cover: Cover::Signature,
        json: 0..0,
        ..Document::plain(DIGEST, "Signed bytes", None, digest.0.into())
    });
    sheet.facts.suspect =
        signature::suspect(sheet, &keys, &SIG, object.text("sig")).map(|suspect| {
            Box::new(Suspect {
                core: Some(core),
                order: &CORE,
                vocabularies: vec![Vocabulary::new("/verdict", VERDICTS)],
                optional: Some((COUNTERPARTY, &[])),
                time_member: Some("ts"),
                ..suspect
            })
        });
    sheet.facts.says = object.text("verdict").map(Into::into);
    sheet.facts.signed = Some(signed);
}

/// Checks the members that no signature covers, and returns the signature.
fn outside_the_core(
    sheet: &mut Sheet,
    fields: Fields,
    core: &Object,
) -> Result<[u8; 64], &'static Rule> {
    let object = fields.object;
    if object.has("sig_alg") {
        let _ = fields.word(sheet, &ALGORITHM, "sig_alg", &["Ed25519"]);
    } else {
        sheet.skip(
            &ALGORITHM,
            "The receipt names no algorithm, so it is Ed25519.",
        );
    }
    let is_expected = |name: &str| {
        core.has(name)
            || ["receipt_id", "sig", "sig_alg"].contains(&name)
            || VERSIONS.contains(&name)
    };
    let unsigned: Vec<_> = object.names().filter(|name| !is_expected(name)).collect();
    sheet.expect(&UNSIGNED, unsigned.is_empty(), Outcome::Warn, || {
        let names = listed(unsigned.iter().map(|name| quoted(name)), ", ");
        let evidence = Evidence::says(format!("No signature covers {names}."))
            .wants("no other members", unsigned.len().to_string());
        unsigned
            .iter()
            .fold(evidence, |evidence, name| fields.cite(evidence, name))
    });
    let decode =
        |text: &str| fixed_base64(&URL_SAFE_PAD_INDIFFERENT, text.strip_prefix("base64url:")?);
    let signature = object.text("sig").and_then(decode);
    sheet.require(&SIG, signature.is_some(), || {
        fields.misfit("sig", "base64url: and 64 bytes")
    });
    signature.ok_or(&SIG)
}

fn payload<'a>(sheet: &mut Sheet, fields: Fields<'a>) -> Dated<'a> {
    let object = fields.object;
    let misfit = REQUIRED
        .iter()
        .find_map(|&name| match (name, object.get(name)) {
            ("confidence", Some(Json::Number(_))) => None,
            ("confidence", _) => Some((name, "a number")),
            (_, Some(Json::String(_))) => None,
            _ => Some((name, "a string")),
        });
    sheet.require(&MEMBERS, misfit.is_none(), || match misfit {
        Some((name, wanted)) => fields.misfit(name, wanted),
        None => REQUIRED.iter().fold(Evidence::default(), |evidence, name| {
            fields.cite(evidence, name)
        }),
    });
    let strings = fields.strings_only();
    let _ = strings.word(sheet, &VERDICT, "verdict", &VERDICTS);
    let instant = strings.time(sheet, &TIMESTAMP, "ts");
    Dated {
        instant,
        text: object.text("ts").unwrap_or_default(),
        document: RECEIPT,
        member: "ts",
    }
}
