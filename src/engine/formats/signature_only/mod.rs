//! What the standards and the recipes share. For these, counterfoil checks the signature and
//! nothing of the format's own meaning.

mod signing;

use std::borrow::Cow;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

pub use signing::{OfferedSignature, Signing};

use crate::engine::json::{self, Json, Style};
use crate::engine::report::{Checklist, ENVELOPE, Evidence, Format, Outcome, PAYLOAD, Rule};
use crate::engine::trust::{KeyBytes, parse_key};

/// The most signatures that one receipt may have.
pub const MAX_SIGNATURES: usize = 16;

const SOURCE: &str = "the standard, or the recipe";

pub static MEMBERS: Rule = Rule {
    id: "envelope.members",
    group: &ENVELOPE,
    title: "Has its parts",
    problem: "A part is missing or odd",
    text: "It has what is signed and 1 to 16 signatures, in a form that counterfoil supports.",
    source: SOURCE,
    advice: "Ask for the receipt as it was issued, with all that was signed.",
};
pub static ALGORITHM: Rule = Rule {
    id: "envelope.algorithm",
    group: &ENVELOPE,
    title: "Ed25519",
    problem: "Not Ed25519",
    text: "The signature is Ed25519. Another algorithm cannot be checked, and no algorithm fails.",
    source: SOURCE,
    advice: "counterfoil checks only Ed25519. Use a tool for that algorithm.",
};
pub static ENCODING: Rule = Rule {
    id: "envelope.signature_encoding",
    group: &ENVELOPE,
    title: "Signature is readable",
    problem: "Signature is malformed",
    text: "The signature is 64 bytes in the format's encoding.",
    source: SOURCE,
    advice: "The signature was cut or rewritten. Ask for the receipt as it was issued.",
};
pub static UNSIGNED: Rule = Rule {
    id: "envelope.unsigned",
    group: &ENVELOPE,
    title: "Nothing unsigned added",
    problem: "Has unsigned members",
    text: "Outside the signed bytes there is only the signature, and what names or presents its key.",
    source: SOURCE,
    advice: "Anyone could have written those members. Do not rely on them.",
};
pub static UNIQUE_KEYS: Rule = Rule {
    id: "payload.unique_keys",
    group: &PAYLOAD,
    title: "No repeated names",
    problem: "A name is repeated",
    text: "No signed object has the same name twice, and no name is in both of a JWS's headers.",
    source: SOURCE,
    advice: "Two programs could read two different claims here. Rely on neither.",
};

/// The rules on a standard's envelope, after those that every format has.
pub const ENVELOPE_RULES: &[&Rule] = &[&MEMBERS, &ALGORITHM, &ENCODING, &UNSIGNED];

pub const fn format(
    id: &'static str,
    name: &'static str,
    rules: &'static [&'static [&'static Rule]],
) -> Format {
    Format {
        id: Some(id),
        name,
        proves: "The key that is trusted for this key id signed this claim.",
        proves_unnamed: "The key that you gave signed this claim.",
        does_not_prove: "Anything of the format's own rules or meaning: this is a check of the signature only.",
        rules,
    }
}

/// What is wrong with one signature, or with what stands beside it.
pub struct Fault {
    pub rule: &'static Rule,
    pub outcome: Outcome,
    pub evidence: Box<Evidence>,
}

impl Fault {
    pub fn failed(rule: &'static Rule, evidence: Evidence) -> Self {
        Self {
            rule,
            outcome: Outcome::Fail,
            evidence: Box::new(evidence),
        }
    }

    pub fn blocked(rule: &'static Rule, evidence: Evidence) -> Self {
        Self {
            rule,
            outcome: Outcome::Blocked,
            evidence: Box::new(evidence),
        }
    }

    pub fn record(self, checklist: &mut Checklist) {
        checklist.record(self.rule, self.outcome, *self.evidence);
    }

    /// Records it, and blocks all that is not yet decided.
    pub fn stop(self, checklist: &mut Checklist) {
        let rule = self.rule;
        self.record(checklist);
        checklist.block_rest(rule);
    }
}

/// The payload as a tree, if it is a JSON object.
pub fn payload_object(payload: &[u8]) -> Option<Json> {
    let tree = json::parse(str::from_utf8(payload).ok()?).ok()?;
    tree.as_object().is_some().then_some(tree)
}

/// The claim of a payload that may be any bytes.
pub fn payload_claim(payload: &[u8]) -> Option<Cow<'_, str>> {
    if payload_object(payload).is_some() {
        return str::from_utf8(payload).ok().map(Cow::Borrowed);
    }
    Some(
        format!(
            "{{\"payload_base64\":\"{}\"}}",
            BASE64_STANDARD.encode(payload)
        )
        .into(),
    )
}

pub fn check_payload_names(
    checklist: &mut Checklist,
    document: &'static str,
    payload: Option<&Json>,
) {
    match payload.map(Json::repeated_member) {
        None => checklist.skip(&UNIQUE_KEYS, "The payload is not a JSON object."),
        Some(None) => checklist.pass(&UNIQUE_KEYS, || Evidence::default().at(document, "")),
        Some(Some(pointer)) => {
            checklist.record(
                &UNIQUE_KEYS,
                Outcome::Fail,
                super::envelope::repeated_name(document, &pointer),
            );
        }
    }
}

/// The elements of a receipt's array of signatures.
pub fn signature_list(
    value: Option<&Json>,
    cite: impl Fn(Evidence) -> Evidence,
) -> Result<&[Json], Fault> {
    match value.and_then(Json::as_array) {
        None | Some([]) => Err(Fault::failed(
            &MEMBERS,
            cite(Evidence::says("It has no signature.")),
        )),
        Some(list) if list.len() > MAX_SIGNATURES => {
            let message = format!(
                "It has {} signatures, and the limit is {MAX_SIGNATURES}.",
                list.len()
            );
            Err(Fault::blocked(&MEMBERS, cite(Evidence::says(message))))
        }
        Some(list) => Ok(list),
    }
}

/// The key that a receipt presents, in any form that a user could give it in, after any `word:`.
pub fn presented_key(value: &Json) -> Option<KeyBytes> {
    let Some(text) = value.as_str() else {
        return Some(
            parse_key(Style::default().write(value).as_bytes())
                .ok()?
                .bytes,
        );
    };
    let whole = parse_key(text.as_bytes()).ok();
    let parsed = whole.or_else(|| parse_key(text.split_once(':')?.1.as_bytes()).ok())?;
    Some(parsed.bytes)
}

/// The key in a key id, if that is a `did:key`.
pub fn key_in_did(key_id: Option<&str>) -> Option<KeyBytes> {
    let did = key_id.filter(|id| id.starts_with("did:key:"))?;
    Some(parse_key(did.as_bytes()).ok()?.bytes)
}
