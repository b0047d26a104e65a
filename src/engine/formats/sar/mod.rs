//! Settlement Attestation Receipts. The signed bytes are the SHA-256 of the core's RFC 8785 form.

mod findings;
mod payload;
mod version;

use std::borrow::Cow;

use base64::engine::general_purpose::{URL_SAFE_NO_PAD, URL_SAFE_PAD_INDIFFERENT};

pub use findings::{FINDINGS, compare};
use version::Version;
pub use version::is_any_version;

use super::envelope::{self, Limits};
use super::fields::{Fields, other_members};
use super::{Context, Handler, Receipt, Recipe};
use crate::engine::digest::Digest;
use crate::engine::encoding::fixed_base64;
use crate::engine::json::{Json, Object, Style, quoted};
use crate::engine::report::{
    Checklist, Document, ENVELOPE, Evidence, FailedDigest, Format, Hints, Home, Lead, Outcome,
    Rule, SIGNATURE, StatedTime, Vocabulary,
};
use crate::engine::signature::{self, IDENTITY, KeyDemands, ReceiptTime, Request};
use crate::engine::statement::{Framing, Statement};
use crate::engine::trust::{Role, SelfCheck, Signature, Signer};

pub const ECHOED: [&str; 1] = ["verdict"];

const RECEIPT: &str = "Receipt";
const SOURCE: &str = "SAR v0.1; the issuer's published source";
/// What a receipt has beside its core.
const ENVELOPE_MEMBERS: [&str; 5] = [
    "receipt_id",
    "sig",
    "sig_alg",
    "sar_version",
    "receipt_version",
];

static ALGORITHM: Rule = Rule {
    id: "envelope.algorithm",
    group: &ENVELOPE,
    title: "Ed25519",
    problem: "Not Ed25519",
    text: "sig_alg, when it is there, is Ed25519.",
    source: SOURCE,
    advice: "No other algorithm is accepted. Ask for the receipt as it was issued.",
};
static ENCODING: Rule = Rule {
    id: "envelope.signature_encoding",
    group: &ENVELOPE,
    title: "Signature is base64url",
    problem: "Signature is malformed",
    text: "sig is base64url: and the base64url of 64 bytes. Version 0.2-candidate allows no padding.",
    source: SOURCE,
    advice: "The signature was cut or rewritten. Ask for the receipt as it was issued.",
};
static UNSIGNED: Rule = Rule {
    id: "envelope.unsigned",
    group: &ENVELOPE,
    title: "Nothing unsigned added",
    problem: "Has unsigned members",
    text: "Outside its core, a SAR has only its id, its signature, its algorithm and its version.",
    source: SOURCE,
    advice: "Anyone could have written those members. Do not rely on them.",
};
static RECEIPT_ID: Rule = Rule {
    id: "signature.receipt_id",
    group: &SIGNATURE,
    title: "Id is the core's digest",
    problem: "Id is not the core's",
    text: "receipt_id is sha256: and the hex of the signed bytes.",
    source: SOURCE,
    advice: "The core or the id changed after it was issued. Ask for the original.",
};

macro_rules! format_of {
    ($id:literal, $name:literal, $payload_rules:expr) => {
        Format {
            id: Some($id),
            name: $name,
            proves: "The named verifier signed this verdict.",
            proves_unnamed: "The key that you gave signed this verdict.",
            does_not_prove: "Delivery, payment, access, release or finality, or anything outside the signed core.",
            rules: &[
                envelope::RULES,
                &[&ALGORITHM, &ENCODING, &UNSIGNED],
                signature::RULES,
                &[&IDENTITY, &RECEIPT_ID],
                signature::STANDING_RULES,
                $payload_rules,
            ],
        }
    };
}

static V0_1_FORMAT: Format = format_of!("SAR/0.1", "SAR", payload::RULES);
static V0_2_FORMAT: Format = format_of!("SAR/0.2", "SAR 0.2", payload::RULES);
static CANDIDATE_FORMAT: Format = format_of!(
    "SAR/0.2-candidate",
    "SAR 0.2-candidate",
    payload::CANDIDATE_RULES
);

#[derive(Debug)]
pub struct Sar(Version);

pub static V0_1: Sar = Sar(Version::V0_1);
pub static V0_2: Sar = Sar(Version::V0_2);
pub static CANDIDATE: Sar = Sar(Version::Candidate);

#[derive(Debug)]
struct Hashed;

impl Framing for Hashed {
    fn message<'a>(&self, core: &'a [u8]) -> Cow<'a, [u8]> {
        Digest::of(core).0.to_vec().into()
    }

    fn preimage<'a>(&self, core: &'a [u8]) -> Cow<'a, [u8]> {
        core.into()
    }
}

impl Handler for Sar {
    fn format(&self) -> &'static Format {
        match self.0 {
            Version::V0_1 => &V0_1_FORMAT,
            Version::V0_2 => &V0_2_FORMAT,
            Version::Candidate => &CANDIDATE_FORMAT,
        }
    }

    fn recognises(&self, object: &Object, _: &[Recipe]) -> bool {
        Version::of(object) == Some(self.0)
    }

    fn check(&self, checklist: &mut Checklist, receipt: &Receipt, context: &Context) {
        let Some(object) = receipt.value.as_object() else {
            return;
        };
        checklist.facts.says = object.text("verdict").map(Into::into);
        if self.0 != Version::Candidate {
            checklist.facts.subject = object.text("task_id_hash").map(Into::into);
        }
        if envelope::check_text(checklist, receipt, Limits::None).is_err() {
            return;
        }
        envelope::pass_format(checklist, self.format().name, RECEIPT, "/verifier_kid");
        envelope::check_wrapper(checklist, receipt, Some(object));
        check_receipt(self.0, checklist, receipt, object, context);
    }

    fn unsigned_parts(&self, receipt: &Json, _: &[Recipe]) -> Vec<String> {
        let is_signed = |name: &str| {
            receipt
                .as_object()
                .is_some_and(|object| self.0.signs(object, name))
        };
        other_members(receipt, "", is_signed)
    }
}

fn check_receipt(
    version: Version,
    checklist: &mut Checklist,
    receipt: &Receipt,
    object: &Object,
    context: &Context,
) {
    let fields = Fields::new(object, RECEIPT, "", &payload::MEMBERS);
    let signature = check_envelope(version, checklist, &receipt.value, fields);
    let statement = Statement::new(version.write_core(object), Hashed);
    let digest = Digest::of(&statement.text);
    let stated_digest = object.text("receipt_id").and_then(Digest::parse);

    let request = Request {
        signer: Signer {
            name: object.text("verifier_kid"),
            role: Role::KEY_ID,
        },
        statement: Ok(statement.clone()),
        signature,
        self_check: if stated_digest == Some(digest) {
            SelfCheck::DigestMatches
        } else {
            SelfCheck::Nothing
        },
        key_need: signature::key_by_name,
        guess: None,
        document: RECEIPT,
        signer_at: Some("/verifier_kid"),
        key_at: None,
    };
    let attempt = request.attempt(&context.trust);
    attempt.record(checklist);
    attempt.record_identity(checklist);
    attempt.leave_lead(checklist, object.text("sig"), || hints(version, object));
    check_receipt_id(version, checklist, fields, digest, stated_digest);

    let time = payload::check(version, checklist, fields);
    attempt.record_standing(checklist, &key_demands(version, object, &time));
    checklist.facts.time = time.ok();

    checklist.show(|| Document {
        home: Home::At(receipt.pointer.clone()),
        ..Document::signed(
            RECEIPT,
            "Core, signed as SHA-256",
            Some(receipt.value.clone()),
            statement.text.clone(),
        )
    });
    checklist.show(|| Document::hash(&digest.0));
}

/// Checks the members that no signature covers, and returns the signature.
fn check_envelope(
    version: Version,
    checklist: &mut Checklist,
    receipt: &Json,
    fields: Fields,
) -> Result<Signature, &'static Rule> {
    let object = fields.object;
    if object.has("sig_alg") {
        fields.require_word(checklist, &ALGORITHM, "sig_alg", &["Ed25519"]);
    } else {
        checklist.skip(
            &ALGORITHM,
            "The receipt names no algorithm, so it is Ed25519.",
        );
    }

    let base64 = if version == Version::Candidate {
        URL_SAFE_NO_PAD
    } else {
        URL_SAFE_PAD_INDIFFERENT
    };
    let digits = object
        .text("sig")
        .and_then(|text| text.strip_prefix("base64url:"));
    let signature = digits.and_then(|digits| fixed_base64::<64>(&base64, digits));
    checklist.require(&ENCODING, signature.is_some(), || {
        fields.misfit("sig", "base64url: and 64 bytes")
    });

    let is_expected = |name: &str| ENVELOPE_MEMBERS.contains(&name) || version.signs(object, name);
    envelope::check_unsigned(
        checklist,
        &UNSIGNED,
        RECEIPT,
        "",
        &other_members(receipt, "", is_expected),
    );
    signature.map(Signature::from).ok_or(&ENCODING)
}

fn check_receipt_id(
    version: Version,
    checklist: &mut Checklist,
    fields: Fields,
    digest: Digest,
    stated: Option<Digest>,
) {
    checklist.require(&RECEIPT_ID, stated == Some(digest), || {
        let found = fields
            .object
            .get("receipt_id")
            .map_or("nothing".to_owned(), Json::preview);
        let evidence = Evidence::says("receipt_id is not the digest of the core as it stands.");
        fields.cite(
            evidence.versus(quoted(&digest.to_string()), found),
            "receipt_id",
        )
    });
    if let Some(stated) = stated.filter(|&stated| stated != digest) {
        let value = version.core(fields.object);
        checklist.facts.leads.push(Lead::Digest(FailedDigest {
            rule: &RECEIPT_ID,
            value,
            order: version.order(),
            stated,
        }));
    }
}

fn key_demands<'a>(
    version: Version,
    object: &'a Object,
    time: &Result<StatedTime, &'static Rule>,
) -> KeyDemands<'a> {
    let profile = object
        .text("receipt_profile")
        .filter(|_| version == Version::Candidate);
    KeyDemands {
        usage: Some("sar_settlement_witness_signing"),
        if_reserved: Outcome::Fail,
        published_as: None,
        among: profile.map(|profile| ("profiles", profile)),
        time: ReceiptTime::checked(time, "/ts"),
    }
}

fn hints(version: Version, object: &Object) -> Hints {
    Hints {
        written_from: Some((version.core(object), Style::default())),
        order: version.order(),
        vocabularies: vec![Vocabulary::new("/verdict", payload::VERDICTS)],
        optional: Some(Vocabulary::new("/counterparty", [""; 0])),
        time: Some("/ts".to_owned()),
        ..Hints::default()
    }
}
