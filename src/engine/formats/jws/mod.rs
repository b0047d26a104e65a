//! JSON Web Signatures (RFC 7515, 8037 and 9864). The signed bytes are the protected header and the
//! payload as they stand in base64url, with a dot between them.

mod compact;
mod mistakes;
mod parts;

use std::borrow::Cow;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;

pub use compact::{Token, tokens_in};
pub use mistakes::MISTAKES;
use parts::{JwsParts, JwsSignature};

use super::envelope::{self, Limits};
use super::signature_only::{
    self, ALGORITHM, ENCODING, MEMBERS, OfferedSignature, Signing, UNIQUE_KEYS, UNSIGNED,
};
use super::{Context, Handler, Receipt, Recipe};
use crate::engine::json::{Json, Object};
use crate::engine::report::{
    Checklist, Document, Evidence, FILE, Format, Hints, Home, Outcome, PAYLOAD, Rule, StatedTime,
};
use crate::engine::signature::{self, ReceiptTime};
use crate::engine::statement::{Framing, Statement};

const HEADER: &str = "Header";
const PAYLOAD_DOCUMENT: &str = "Payload";

static EXPIRY: Rule = Rule {
    id: "payload.expiry",
    group: &PAYLOAD,
    title: "Sets no time limit",
    problem: "Time limit not checked",
    text: "The payload has no exp or nbf. If it has, they are not checked, since no clock is read.",
    source: "RFC 7519 section 4.1",
    advice: "Compare those times with the time that matters to you.",
};

static FORMAT: Format = signature_only::format(
    "JWS",
    "JWS",
    &[
        envelope::RULES,
        signature_only::ENVELOPE_RULES,
        signature::RULES,
        signature::STANDING_RULES,
        &[&UNIQUE_KEYS, &EXPIRY],
    ],
);

#[derive(Debug)]
pub struct Jws;

#[derive(Debug)]
struct SigningInput {
    protected: String,
}

impl Framing for SigningInput {
    fn message<'a>(&self, payload: &'a [u8]) -> Cow<'a, [u8]> {
        let mut message = String::with_capacity(self.protected.len() + 2 * payload.len());
        message.push_str(&self.protected);
        message.push('.');
        BASE64_URL_SAFE_NO_PAD.encode_string(payload, &mut message);
        message.into_bytes().into()
    }

    fn claim<'a>(&self, payload: &'a [u8]) -> Option<Cow<'a, str>> {
        signature_only::payload_claim(payload)
    }
}

const ED25519_NAMES: [&str; 2] = ["EdDSA", "Ed25519"];

fn is_ed25519(algorithm: &Json) -> bool {
    algorithm
        .as_str()
        .is_some_and(|name| ED25519_NAMES.contains(&name))
}

impl Handler for Jws {
    fn format(&self) -> &'static Format {
        &FORMAT
    }

    fn recognises(&self, object: &Object, _: &[Recipe]) -> bool {
        let signatures = || {
            object
                .get("signatures")
                .and_then(Json::as_array)
                .unwrap_or_default()
        };
        object.has("payload")
            && (object.has("protected")
                || signatures()
                    .iter()
                    .any(|one| one.get("protected").is_some()))
    }

    fn check(&self, checklist: &mut Checklist, receipt: &Receipt, context: &Context) {
        if envelope::check_text(checklist, receipt, Limits::None).is_err() {
            return;
        }
        envelope::pass_format(checklist, "JWS", FILE, &receipt.pointer);
        match JwsParts::read(receipt) {
            Ok(parts) => check_parts(checklist, receipt, &parts, context),
            Err(fault) => fault.stop(checklist),
        }
    }

    fn unsigned_parts(&self, receipt: &Json, _: &[Recipe]) -> Vec<String> {
        super::fields::other_members(receipt, "", |name| name == "payload" || name == "protected")
    }

    fn decoded_payload(&self, receipt: &Json) -> Option<Vec<u8>> {
        BASE64_URL_SAFE_NO_PAD
            .decode(parts::payload_text(receipt)?)
            .ok()
    }
}

fn check_parts(checklist: &mut Checklist, receipt: &Receipt, parts: &JwsParts, context: &Context) {
    let tree = signature_only::payload_object(&parts.payload);
    let claims = tree.as_ref().and_then(Json::as_object);
    let time = claims.and_then(|claims| StatedTime::from_json(claims.get("iat")?));
    envelope::check_wrapper(checklist, receipt, claims);

    let signing = Signing {
        trust: &context.trust,
        document: PAYLOAD_DOCUMENT,
        reading_rules: &READING_RULES,
        time: time.as_ref().map_or(ReceiptTime::Absent, |stated| {
            ReceiptTime::At(stated.time, "/iat")
        }),
    };
    let candidates = parts
        .signatures
        .iter()
        .map(|signed| candidate(signed, parts, receipt));
    let hints = || Hints {
        time: Some("/iat".to_owned()),
        mistakes: &MISTAKES,
        ..Hints::default()
    };
    let best = signing.check(checklist, candidates.collect(), hints);
    let signed = &parts.signatures[best];

    envelope::check_unsigned(
        checklist,
        &UNSIGNED,
        FILE,
        &receipt.pointer,
        &parts::unsigned_members(&receipt.value),
    );
    check_header_names(checklist, signed);
    signature_only::check_payload_names(checklist, PAYLOAD_DOCUMENT, tree.as_ref());
    check_expiry(checklist, claims);

    checklist.facts.subject = claims.and_then(|claims| claims.text("sub")).map(Into::into);
    checklist.facts.time = time;
    checklist.show(|| payload_document(receipt, parts, signed, tree.clone()));
    checklist.show(|| header_document(parts, signed));
}

static READING_RULES: [&Rule; 3] = [&MEMBERS, &ALGORITHM, &ENCODING];

fn candidate<'a>(
    signed: &'a JwsSignature,
    parts: &JwsParts,
    receipt: &Receipt,
) -> OfferedSignature<'a> {
    let key_id = signed.header_member("kid").and_then(Json::as_str);
    let jwk = signed
        .header_member("jwk")
        .and_then(signature_only::presented_key);
    let framing = SigningInput {
        protected: signed.protected_text.to_owned(),
    };
    OfferedSignature {
        statement: Statement::new(parts.payload.clone(), framing),
        signature: signed.signature(receipt),
        spelling: signed.signature_text,
        key_id,
        key_id_is_signed: signed
            .protected
            .as_ref()
            .is_some_and(|header| header.has("kid")),
        presented: jwk.or_else(|| signature_only::key_in_did(key_id)),
    }
}

fn check_header_names(checklist: &mut Checklist, signed: &JwsSignature) {
    let Some(protected) = &signed.protected else {
        return;
    };
    if let Some(pointer) = Json::Object(protected.clone()).repeated_member() {
        checklist.record(
            &UNIQUE_KEYS,
            Outcome::Fail,
            envelope::repeated_name(HEADER, &pointer),
        );
    }
    let mut unprotected = signed.unprotected.into_iter().flat_map(Object::names);
    if let Some(name) = unprotected.find(|name| protected.has(name)) {
        let message = format!(
            "{} is in both the protected and the unprotected header.",
            Json::from(name).preview()
        );
        checklist.record(
            &UNIQUE_KEYS,
            Outcome::Fail,
            Evidence::says(message).at(HEADER, ""),
        );
    }
}

fn check_expiry(checklist: &mut Checklist, claims: Option<&Object>) {
    let mut limits = Vec::new();
    let mut pointers = Vec::new();
    for name in ["nbf", "exp"] {
        if let Some(value) = claims.and_then(|claims| claims.get(name)) {
            let time =
                StatedTime::from_json(value).map_or(value.preview(), |stated| stated.text.into());
            limits.push(format!("{name} {time}"));
            pointers.push(format!("/{name}"));
        }
    }
    checklist.expect(&EXPIRY, limits.is_empty(), Outcome::Warn, || {
        let message = format!(
            "It has {}, and counterfoil reads no clock.",
            limits.join(" and ")
        );
        Evidence::says(message).at_each(PAYLOAD_DOCUMENT, pointers)
    });
}

fn signing_input(parts: &JwsParts, signed: &JwsSignature) -> Vec<u8> {
    [signed.protected_text, ".", parts.payload_text]
        .concat()
        .into_bytes()
}

fn payload_document(
    receipt: &Receipt,
    parts: &JwsParts,
    signed: &JwsSignature,
    tree: Option<Json>,
) -> Document {
    let bytes = signing_input(parts, signed);
    let home = match receipt.value {
        Json::String(_) => Home::Encoded {
            pointer: receipt.pointer.clone(),
            encode: with_payload,
        },
        _ => Home::Encoded {
            pointer: receipt.member("payload"),
            encode: |_, new| BASE64_URL_SAFE_NO_PAD.encode(new),
        },
    };
    Document {
        json: signed.protected_text.len() + 1..bytes.len(),
        decoded: String::from_utf8(parts.payload.clone()).ok(),
        home,
        ..Document::signed(PAYLOAD_DOCUMENT, "Signed bytes", tree, bytes)
    }
}

fn header_document(parts: &JwsParts, signed: &JwsSignature) -> Document {
    let tree = signed.protected.clone().map(Json::Object);
    let decoded = BASE64_URL_SAFE_NO_PAD.decode(signed.protected_text).ok();
    Document {
        json: 0..signed.protected_text.len(),
        decoded: decoded.and_then(|bytes| String::from_utf8(bytes).ok()),
        ..Document::signed(HEADER, "Signed bytes", tree, signing_input(parts, signed))
    }
}

fn with_payload(token: &str, payload: &str) -> String {
    let header = token.split('.').next().unwrap_or_default();
    let signature = token.rsplit('.').next().unwrap_or_default();
    [header, &BASE64_URL_SAFE_NO_PAD.encode(payload), signature].join(".")
}
