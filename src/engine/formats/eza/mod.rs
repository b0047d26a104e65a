//! EZA evidence receipts. The signed bytes are a prefix, a zero byte, and the payload exactly as it
//! was sent.

mod consistency;
mod framing;
mod payload;
mod profile;
mod release;
mod result;

pub use framing::MISTAKES;
pub use payload::is_payload;
pub use profile::{Profile, ProfileError};
pub use release::{LINE_ENDS_CHANGED, Manifest};

use std::sync::Arc;

use super::envelope::{self, Limits};
use super::fields::{Fields, other_members};
use super::{Context, Handler, Receipt, Recipe};
use crate::engine::encoding::{fixed_hex, lowercase_hex};
use crate::engine::json::{Json, Object};
use crate::engine::report::{
    Checklist, Document, ENVELOPE, Evidence, FILE, Format, Hints, Home, Outcome, Rule,
};
use crate::engine::signature::{self, KeyDemands, Request};
use crate::engine::statement::Statement;
use crate::engine::trust::{Role, SelfCheck, Signature, Signer};
use framing::{PREFIX, Prefixed};

pub const TELLING_NAME: &str = "signature_hex";

const FORMAT_ID: &str = "EZA-EVIDENCE-RECEIPT/1";
const MAX_RECEIPT_BYTES: usize = 140_000;
const MAX_PAYLOAD_BYTES: usize = 65_536;
const SIGNING_EVIDENCE: Role = Role("EZA receipts");

/// The name of the document that holds the payload and the signed bytes.
const PAYLOAD: &str = "Payload";
const SPECIFICATION: &str = "EZA evidence receipts";

static MEMBERS: Rule = Rule {
    id: "envelope.members",
    group: &ENVELOPE,
    title: "Exactly four members",
    problem: "Not the four members",
    text: "The members are exactly format, algorithm, payload_hex and signature_hex.",
    source: SPECIFICATION,
    advice: "No signature covers the envelope's members. Ask for the receipt as it was issued.",
};
static ALGORITHM: Rule = Rule {
    id: "envelope.algorithm",
    group: &ENVELOPE,
    title: "Ed25519",
    problem: "Not Ed25519",
    text: "algorithm is Ed25519.",
    source: SPECIFICATION,
    advice: "No other algorithm is accepted. Ask for the receipt as it was issued.",
};
static PAYLOAD_HEX: Rule = Rule {
    id: "envelope.payload_hex",
    group: &ENVELOPE,
    title: "Payload is hex",
    problem: "Payload is malformed",
    text: "payload_hex is lowercase hex of 1 to 65536 bytes.",
    source: SPECIFICATION,
    advice: "The payload was cut or rewritten. Ask for the receipt as it was issued.",
};
static SIGNATURE_HEX: Rule = Rule {
    id: "envelope.signature_encoding",
    group: &ENVELOPE,
    title: "Signature is hex",
    problem: "Signature is malformed",
    text: "signature_hex is 128 lowercase hex digits.",
    source: SPECIFICATION,
    advice: "The signature was cut or rewritten. Ask for the receipt as it was issued.",
};

const PROVES: &str =
    "The key's holder signed this consistent statement about the expected release.";

static FORMAT: Format = Format {
    id: Some(FORMAT_ID),
    name: "EZA receipt",
    proves: PROVES,
    proves_unnamed: PROVES,
    does_not_prove: "Current authority or state, a fresh clock, or the truth of unobserved events. It is never permission to act.",
    rules: &[
        envelope::RULES,
        &[&MEMBERS, &ALGORITHM, &PAYLOAD_HEX, &SIGNATURE_HEX],
        signature::RULES,
        signature::STANDING_RULES,
        payload::RULES,
        release::RULES,
        result::RULES,
        consistency::RULES,
    ],
};

#[derive(Debug)]
pub struct Eza;

impl Handler for Eza {
    fn format(&self) -> &'static Format {
        &FORMAT
    }

    fn recognises(&self, object: &Object, _: &[Recipe]) -> bool {
        object
            .text("format")
            .is_some_and(|format| format.starts_with("EZA-"))
            || (object.has("payload_hex") && object.has("signature_hex"))
    }

    fn check(&self, checklist: &mut Checklist, receipt: &Receipt, context: &Context) {
        let Some(object) = receipt.value.as_object() else {
            return;
        };
        let profile = Profile::or_built_in(context.profile.as_ref());
        checklist.facts.profile = Some(profile.label().into());
        if envelope::check_text(checklist, receipt, Limits::Utf8Within(MAX_RECEIPT_BYTES)).is_err()
        {
            return;
        }
        let fields = Fields::new(object, FILE, &receipt.pointer, &MEMBERS);
        fields.require_word(checklist, &envelope::FORMAT, "format", &[FORMAT_ID]);
        envelope::check_wrapper(checklist, receipt, Some(object));
        fields.require_members(
            checklist,
            "receipt",
            &["format", "algorithm", "payload_hex", "signature_hex"],
            &[],
        );
        // Another version may sign other bytes, so nothing more can be said of it.
        if checklist.outcome(&envelope::FORMAT) == Outcome::Fail {
            return checklist.block_rest(&envelope::FORMAT);
        }
        fields.require_word(checklist, &ALGORITHM, "algorithm", &["Ed25519"]);

        let statement = read_payload(checklist, fields);
        check_signature(checklist, fields, statement.clone(), profile, context);
        match statement {
            Err(rule) => checklist.block_rest(rule),
            Ok(statement) => {
                let tree = payload::check(checklist, &statement.text, profile, context);
                checklist.facts.basis.push(profile.basis());
                checklist.show(|| document(receipt, &statement, tree));
            }
        }
    }

    fn unsigned_parts(&self, receipt: &Json, _: &[Recipe]) -> Vec<String> {
        other_members(receipt, "", |name| name == "payload_hex")
    }

    fn decoded_payload(&self, receipt: &Json) -> Option<Vec<u8>> {
        const_hex::decode(receipt.get("payload_hex")?.as_str()?).ok()
    }
}

fn read_payload(
    checklist: &mut Checklist,
    fields: Fields,
) -> Result<Arc<Statement>, &'static Rule> {
    let digits = fields.object.text("payload_hex").map_or(0, str::len);
    if digits > 2 * MAX_PAYLOAD_BYTES {
        let evidence = Evidence::says("The payload is too long.").expected(
            format!("at most {MAX_PAYLOAD_BYTES} bytes"),
            format!("{} bytes", digits.div_ceil(2)),
        );
        checklist.record(
            &PAYLOAD_HEX,
            Outcome::Fail,
            fields.cite(evidence, "payload_hex"),
        );
        return Err(&PAYLOAD_HEX);
    }
    let expected = "one or more whole bytes in lowercase hex";
    let decode = |text| lowercase_hex(text).filter(|bytes| !bytes.is_empty());
    let payload = fields.parse(checklist, &PAYLOAD_HEX, "payload_hex", expected, decode)?;
    Ok(Statement::new(payload, Prefixed))
}

fn check_signature(
    checklist: &mut Checklist,
    fields: Fields,
    statement: Result<Arc<Statement>, &'static Rule>,
    profile: &Profile,
    context: &Context,
) {
    let signature = fields.parse(
        checklist,
        &SIGNATURE_HEX,
        "signature_hex",
        "128 lowercase hex digits",
        fixed_hex::<64>,
    );
    let request = Request {
        signer: Signer {
            name: None,
            role: SIGNING_EVIDENCE,
        },
        statement,
        signature: signature.map(Signature::from),
        self_check: SelfCheck::Nothing,
        key_need: signature::key_by_name,
        guess: None,
        document: PAYLOAD,
        signer_at: None,
        key_at: None,
    };
    let attempt = request.attempt(&context.trust);
    attempt.record(checklist);
    attempt.record_standing(checklist, &KeyDemands::default());
    attempt.leave_lead(checklist, fields.object.text("signature_hex"), || Hints {
        vocabularies: result::vocabularies(profile),
        mistakes: &MISTAKES,
        ..Hints::default()
    });
}

fn document(receipt: &Receipt, statement: &Statement, tree: Option<Json>) -> Document {
    let bytes = statement.message().into_owned();
    Document {
        json: PREFIX.len()..bytes.len(),
        home: Home::Encoded {
            pointer: receipt.member("payload_hex"),
            encode: |_, new| hex::encode(new),
        },
        ..Document::signed(PAYLOAD, "Signed bytes", tree, bytes)
    }
}
