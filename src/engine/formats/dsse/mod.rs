//! DSSE envelopes, protocol 1.0. The signed bytes are the payload's type and the payload, each
//! after its length.

use std::borrow::Cow;
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::envelope::{self, Limits};
use super::fields::{Fields, other_members};
use super::signature_only::{
    self, ALGORITHM, ENCODING, Fault, MEMBERS, OfferedSignature, Signing, UNIQUE_KEYS, UNSIGNED,
};
use super::{Context, Handler, Receipt, Recipe};
use crate::engine::encoding::any_base64;
use crate::engine::json::{Json, Object};
use crate::engine::report::{Checklist, Document, Evidence, FILE, Format, Hints, Home, Rule};
use crate::engine::signature::{self, ReceiptTime};
use crate::engine::statement::{Framing, Statement};
use crate::engine::trust::Signature;

const PAYLOAD: &str = "Payload";
const NAMES: [&str; 3] = ["payloadType", "payload", "signatures"];

static FORMAT: Format = signature_only::format(
    "DSSE",
    "DSSE",
    &[
        envelope::RULES,
        signature_only::ENVELOPE_RULES,
        signature::RULES,
        signature::STANDING_RULES,
        &[&UNIQUE_KEYS],
    ],
);

/// Only a signature's length shows its algorithm, so it is decoded first.
static READING_RULES: [&Rule; 3] = [&MEMBERS, &ENCODING, &ALGORITHM];

#[derive(Debug)]
pub struct Dsse;

/// The protocol's pre-authentication encoding.
#[derive(Debug)]
struct PreAuthentication {
    payload_type: String,
}

impl Framing for PreAuthentication {
    fn message<'a>(&self, payload: &'a [u8]) -> Cow<'a, [u8]> {
        let kind = &self.payload_type;
        let prefix = format!("DSSEv1 {} {kind} {} ", kind.len(), payload.len());
        [prefix.as_bytes(), payload].concat().into()
    }

    fn claim<'a>(&self, payload: &'a [u8]) -> Option<Cow<'a, str>> {
        signature_only::payload_claim(payload)
    }
}

impl Handler for Dsse {
    fn format(&self) -> &'static Format {
        &FORMAT
    }

    fn recognises(&self, object: &Object, _: &[Recipe]) -> bool {
        NAMES.iter().all(|name| object.has(name))
    }

    fn check(&self, checklist: &mut Checklist, receipt: &Receipt, context: &Context) {
        if envelope::check_text(checklist, receipt, Limits::None).is_err() {
            return;
        }
        envelope::pass_format(checklist, "DSSE", FILE, &receipt.pointer);
        if let Err(fault) = check_envelope(checklist, receipt, context) {
            fault.stop(checklist);
        }
    }

    fn unsigned_parts(&self, receipt: &Json, _: &[Recipe]) -> Vec<String> {
        other_members(receipt, "", |name| {
            name == "payload" || name == "payloadType"
        })
    }

    fn decoded_payload(&self, receipt: &Json) -> Option<Vec<u8>> {
        any_base64(receipt.get("payload")?.as_str()?)
    }
}

fn check_envelope(
    checklist: &mut Checklist,
    receipt: &Receipt,
    context: &Context,
) -> Result<(), Fault> {
    let Some(object) = receipt.value.as_object() else {
        return Ok(());
    };
    let fields = Fields::new(object, FILE, &receipt.pointer, &MEMBERS);
    let misfit = |name, expected| Fault::failed(&MEMBERS, fields.misfit(name, expected));
    let payload_type = object
        .text("payloadType")
        .ok_or_else(|| misfit("payloadType", "a string"))?;
    let payload = Dsse
        .decoded_payload(&receipt.value)
        .ok_or_else(|| misfit("payload", "base64"))?;
    let signatures = signature_only::signature_list(object.get("signatures"), |evidence| {
        fields.cite(evidence, "signatures")
    })?;

    let tree = signature_only::payload_object(&payload);
    let statement = Statement::new(
        payload,
        PreAuthentication {
            payload_type: payload_type.to_owned(),
        },
    );
    envelope::check_wrapper(checklist, receipt, tree.as_ref().and_then(Json::as_object));
    let signing = Signing {
        trust: &context.trust,
        document: PAYLOAD,
        reading_rules: &READING_RULES,
        time: ReceiptTime::Absent,
    };
    let candidates = signatures
        .iter()
        .map(|one| candidate(one, &statement, fields));
    signing.check(checklist, candidates.collect(), Hints::default);

    let unsigned = unsigned_members(&receipt.value, signatures);
    envelope::check_unsigned(checklist, &UNSIGNED, FILE, &receipt.pointer, &unsigned);
    signature_only::check_payload_names(checklist, PAYLOAD, tree.as_ref());
    checklist.show(|| document(receipt, &statement, tree));
    Ok(())
}

fn candidate<'a>(
    one: &'a Json,
    statement: &Arc<Statement>,
    fields: Fields,
) -> OfferedSignature<'a> {
    let spelling = one.get("sig").and_then(Json::as_str);
    let key_id = one
        .get("keyid")
        .and_then(Json::as_str)
        .filter(|id| !id.is_empty());
    OfferedSignature {
        statement: statement.clone(),
        signature: read_signature(spelling, fields),
        spelling,
        key_id,
        key_id_is_signed: false,
        presented: signature_only::key_in_did(key_id),
    }
}

fn read_signature(text: Option<&str>, fields: Fields) -> Result<Signature, Fault> {
    let says = |message: &str| fields.cite(Evidence::says(message), "signatures");
    let Some(text) = text.filter(|text| !text.is_empty()) else {
        return Err(Fault::failed(&MEMBERS, says("A signature has no sig.")));
    };
    let Some(bytes) = any_base64(text) else {
        return Err(Fault::failed(&ENCODING, says("A sig is not base64.")));
    };
    Signature::from_slice(&bytes).ok_or_else(|| {
        let likely = match bytes.len() {
            114 => "Ed448",
            256.. => "RSA",
            _ => "ECDSA",
        };
        let message = format!(
            "The signature has {} bytes, so it is of another algorithm, such as {likely}.",
            bytes.len()
        );
        Fault::blocked(&ALGORITHM, says(&message))
    })
}

fn unsigned_members(envelope: &Json, signatures: &[Json]) -> Vec<String> {
    let is_known = |name: &str| name == "sig" || name == "keyid";
    let mut pointers = other_members(envelope, "", |name| NAMES.contains(&name));
    for (index, one) in signatures.iter().enumerate() {
        let others = other_members(one, "", is_known);
        pointers.extend(
            others
                .iter()
                .map(|other| format!("/signatures/{index}{other}")),
        );
    }
    pointers
}

fn document(receipt: &Receipt, statement: &Statement, tree: Option<Json>) -> Document {
    let bytes = statement.message().into_owned();
    Document {
        json: bytes.len() - statement.text.len()..bytes.len(),
        home: Home::Encoded {
            pointer: receipt.member("payload"),
            encode: |_, new| BASE64_STANDARD.encode(new),
        },
        ..Document::signed(PAYLOAD, "Signed bytes", tree, bytes)
    }
}
