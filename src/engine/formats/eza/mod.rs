//! EZA evidence receipts: the envelope and the signature.

mod consistency;
mod payload;
mod result;

use super::envelope::{self, Limits};
use super::fields::Fields;
use super::signature::{self, Request, SelfCheck};
use super::{Handler, Receipt, listing};
use crate::engine::context::Context;
use crate::engine::encoding::{fixed_hex, lowercase_hex};
use crate::engine::json::{Json, Object};
use crate::engine::report::{
    Cover, Document, Evidence, FILE, Format, Framing, Home, Outcome, Rule, Sheet, Signed, Suspect,
    cite,
};
use crate::engine::trust::Signer;

const FORMAT_ID: &str = "EZA-EVIDENCE-RECEIPT/1";
const PREFIX: &[u8] = b"EZA-001/evidence-receipt/v1\0";
const MAX_RECEIPT_BYTES: usize = 140_000;
const MAX_PAYLOAD_BYTES: usize = 65_536;

/// The name of the document that holds the payload and the signed bytes.
const PAYLOAD: &str = "Payload";

static MEMBERS: Rule = Rule {
    id: "envelope.members",
    title: "Exactly four members",
    text: "The members are exactly format, algorithm, payload_hex and signature_hex.",
    source: cite::EZA,
    advice: "No signature covers the envelope's members. Ask for the receipt as it was issued.",
};
static ALGORITHM: Rule = Rule {
    id: "envelope.algorithm",
    title: "Ed25519",
    text: "algorithm is Ed25519.",
    source: cite::EZA,
    advice: "No other algorithm is accepted. Ask for the receipt as it was issued.",
};
static PAYLOAD_HEX: Rule = Rule {
    id: "envelope.payload_hex",
    title: "Payload is hex",
    text: "payload_hex is lowercase hex of 1 to 65536 bytes.",
    source: cite::EZA,
    advice: "The payload was cut or rewritten. Ask for the receipt as it was issued.",
};
static SIGNATURE_HEX: Rule = Rule {
    id: "envelope.signature_encoding",
    title: "Signature is hex",
    text: "signature_hex is 128 lowercase hex digits.",
    source: cite::EZA,
    advice: "The signature was cut or rewritten. Ask for the receipt as it was issued.",
};

pub static HANDLER: Handler = Handler {
    format: Format {
        id: Some(FORMAT_ID),
        name: "EZA receipt",
        proves: "The key's holder signed this consistent statement about the expected release.",
        does_not_prove: "Current authority or state, a fresh clock, or the truth of unobserved events. It is never permission to act.",
        rules: &[
            envelope::RULES,
            &[&MEMBERS, &ALGORITHM, &PAYLOAD_HEX, &SIGNATURE_HEX],
            signature::RULES,
            listing::RULES,
            payload::RULES,
            result::RULES,
            consistency::RULES,
        ],
    },
    recognises,
    check,
};

fn recognises(object: &Object) -> bool {
    object.has("payload_hex")
        || object.has("signature_hex")
        || object
            .text("format")
            .is_some_and(|format| format.starts_with("EZA-"))
}

fn check(sheet: &mut Sheet, receipt: &Receipt, context: &Context) {
    let Receipt { object, subject } = *receipt;
    let profile = context.profile.clone().unwrap_or_default();
    sheet.facts.profile = Some(profile.label().clone());
    if !envelope::open(sheet, subject, Limits::Utf8Within(MAX_RECEIPT_BYTES)) {
        return;
    }
    let fields = Fields::new(object, FILE, &subject.pointer, &MEMBERS);
    fields.closed(
        sheet,
        "receipt",
        (
            &["format", "algorithm", "payload_hex", "signature_hex"],
            None,
        ),
        None,
    );
    // Another version may sign other bytes, so nothing more can be said of it.
    if fields
        .word(sheet, &envelope::FORMAT, "format", &[FORMAT_ID])
        .is_err()
        && object.has("format")
    {
        return sheet.block_rest(&envelope::FORMAT);
    }
    envelope::wrapper(sheet, receipt);
    let _ = fields.word(sheet, &ALGORITHM, "algorithm", &["Ed25519"]);
    let signed = decode_payload(sheet, fields).map(|statement| Signed {
        statement,
        framing: Framing::Prefixed(PREFIX),
    });
    let wanted = || "128 lowercase hex digits".to_owned();
    let signature = fields.parse(sheet, &SIGNATURE_HEX, "signature_hex", wanted, fixed_hex);

    let input = signed
        .as_ref()
        .map_err(|rule| *rule)
        .and_then(|signed| Ok((signed, signature?)));
    let request = Request {
        signer: Signer::Unnamed,
        input,
        self_check: SelfCheck::None,
        document: PAYLOAD,
        signer_at: None,
    };
    let keys = signature::check(sheet, &context.trust, &request);
    listing::check(sheet, &context.trust, None, None);

    let signed = match signed {
        Ok(signed) => signed,
        Err(rule) => return sheet.block_rest(rule),
    };
    let tree = payload::check(sheet, &signed.statement, &profile, context.release);
    sheet.facts.basis.push(match context.profile {
        None => "assumed result profile".into(),
        Some(_) => format!("result profile {}", profile.label()).into(),
    });
    sheet.show(|| document(&signed, tree, subject.member("payload_hex")));
    sheet.facts.suspect =
        signature::suspect(sheet, &keys, &SIGNATURE_HEX, object.text("signature_hex")).map(
            |suspect| {
                Box::new(Suspect {
                    vocabularies: result::vocabularies(&profile),
                    ..suspect
                })
            },
        );
    sheet.facts.signed = Some(signed);
}

fn decode_payload(sheet: &mut Sheet, fields: Fields) -> Result<Vec<u8>, &'static Rule> {
    let digits = fields.object.text("payload_hex").map(str::len);
    if let Some(digits) = digits.filter(|&digits| digits > 2 * MAX_PAYLOAD_BYTES) {
        let evidence = Evidence::says("The payload is too long.").wants(
            format!("at most {MAX_PAYLOAD_BYTES} bytes"),
            format!("{} bytes", digits.div_ceil(2)),
        );
        sheet.record(
            &PAYLOAD_HEX,
            Outcome::Fail,
            fields.cite(evidence, "payload_hex"),
        );
        return Err(&PAYLOAD_HEX);
    }
    let wanted = || "one or more whole bytes in lowercase hex".to_owned();
    fields.parse(sheet, &PAYLOAD_HEX, "payload_hex", wanted, |text| {
        lowercase_hex(text)
            .filter(|_| !text.is_empty())
            .map(Vec::from_iter)
    })
}

fn document(signed: &Signed, tree: Option<Json>, pointer: String) -> Document {
    let bytes = signed.message().into_owned();
    Document {
        cover: Cover::Signature,
        json: PREFIX.len()..bytes.len(),
        home: Home::HexAt(pointer),
        ..Document::plain(PAYLOAD, "Signed bytes", tree, bytes)
    }
}
