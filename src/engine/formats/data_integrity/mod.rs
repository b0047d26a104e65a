//! W3C Data Integrity proofs of the suite `eddsa-jcs-2022`. The signed bytes are the SHA-256 of the
//! proof without its value, then that of the document without its proof, both in RFC 8785 form.

use std::borrow::Cow;

use super::envelope::{self, Limits};
use super::fields::Fields;
use super::signature_only::{
    self, ALGORITHM, ENCODING, Fault, MEMBERS, OfferedSignature, Signing, UNIQUE_KEYS, UNSIGNED,
};
use super::{Context, Handler, Receipt, Recipe};
use crate::engine::digest::Digest;
use crate::engine::encoding::base58;
use crate::engine::json::{Json, Object, Path, Style, Visit};
use crate::engine::report::{
    Checklist, Document, Evidence, FILE, Format, Hints, Home, Rule, StatedTime,
};
use crate::engine::signature::{self, ReceiptTime};
use crate::engine::statement::{Framing, Statement};
use crate::engine::trust::Signature;

/// The member that holds the signature.
pub const TELLING_NAME: &str = "proofValue";

const SUITE: &str = "eddsa-jcs-2022";
const DOCUMENT: &str = "Document";
const PROOF: &str = "Proof";

static FORMAT: Format = signature_only::format(
    SUITE,
    SUITE,
    &[
        envelope::RULES,
        signature_only::ENVELOPE_RULES,
        signature::RULES,
        signature::STANDING_RULES,
        &[&UNIQUE_KEYS],
    ],
);

static READING_RULES: [&Rule; 3] = [&MEMBERS, &ALGORITHM, &ENCODING];

#[derive(Debug)]
pub struct DataIntegrity;

#[derive(Debug)]
struct TwoHashes {
    proof: Digest,
}

impl Framing for TwoHashes {
    fn message<'a>(&self, document: &'a [u8]) -> Cow<'a, [u8]> {
        [self.proof.0, Digest::of(document).0].concat().into()
    }

    fn preimage<'a>(&self, document: &'a [u8]) -> Cow<'a, [u8]> {
        document.into()
    }
}

fn proof_of(document: &Object) -> Option<&Object> {
    let proof = document.get("proof")?.as_object()?;
    (proof.text("cryptosuite") == Some(SUITE)).then_some(proof)
}

impl Handler for DataIntegrity {
    fn format(&self) -> &'static Format {
        &FORMAT
    }

    fn recognises(&self, object: &Object, _: &[Recipe]) -> bool {
        proof_of(object).is_some()
    }

    fn check(&self, checklist: &mut Checklist, receipt: &Receipt, context: &Context) {
        let object = receipt.value.as_object();
        let Some((object, proof)) = object.zip(object.and_then(proof_of)) else {
            return;
        };
        if envelope::check_text(checklist, receipt, Limits::None).is_err() {
            return;
        }
        envelope::pass_format(checklist, SUITE, PROOF, "/cryptosuite");
        envelope::check_wrapper(checklist, receipt, Some(object));
        check_proof(checklist, receipt, object, proof, context);
    }

    fn unsigned_parts(&self, receipt: &Json, _: &[Recipe]) -> Vec<String> {
        let mut pointers = added_contexts(receipt);
        pointers.push("/proof/proofValue".to_owned());
        pointers
    }
}

fn check_proof(
    checklist: &mut Checklist,
    receipt: &Receipt,
    object: &Object,
    proof: &Object,
    context: &Context,
) {
    let shown = object.without("proof");
    // The proof's context is what is hashed, in place of the document's.
    let signed = Json::Object(match proof.get("@context") {
        Some(proof_context) => shown.with("@context", proof_context.clone()),
        None => shown.clone(),
    });
    let proof_text = Style::default().write_members(proof, |name| name != TELLING_NAME);
    let framing = TwoHashes {
        proof: Digest::of(proof_text.as_bytes()),
    };
    let statement = Statement::new(signed.canonical(), framing);
    let time = proof.text("created").and_then(StatedTime::parse);

    let key_id = proof.text("verificationMethod");
    let candidate = OfferedSignature {
        statement: statement.clone(),
        signature: read_signature(object, proof),
        spelling: proof.text(TELLING_NAME),
        key_id,
        key_id_is_signed: true,
        presented: signature_only::key_in_did(key_id),
    };
    let signing = Signing {
        trust: &context.trust,
        document: DOCUMENT,
        reading_rules: &READING_RULES,
        time: time.as_ref().map_or(ReceiptTime::Absent, |stated| {
            ReceiptTime::At(stated.time, "")
        }),
    };
    let hints = || Hints {
        written_from: Some((signed.clone(), Style::default())),
        ..Hints::default()
    };
    signing.check(checklist, vec![candidate], hints);

    let unsigned = [
        added_contexts(&receipt.value),
        rounded_integers(&receipt.value),
    ]
    .concat();
    envelope::check_unsigned(checklist, &UNSIGNED, FILE, &receipt.pointer, &unsigned);
    signature_only::check_payload_names(checklist, DOCUMENT, Some(&signed));

    checklist.facts.time = time;
    checklist.facts.subject = signed
        .at("/credentialSubject/id")
        .and_then(Json::as_str)
        .map(Into::into);
    checklist.show(|| Document {
        home: Home::At(receipt.pointer.clone()),
        ..Document::signed(
            DOCUMENT,
            "Document, signed as SHA-256",
            Some(Json::Object(shown)),
            statement.text.clone(),
        )
    });
    checklist.show(|| Document {
        home: Home::At(receipt.member("proof")),
        ..Document::signed(
            PROOF,
            "Proof, signed as SHA-256",
            Some(Json::Object(proof.clone())),
            proof_text.into(),
        )
    });
    checklist.show(|| Document::hash(&statement.message()));
}

/// A context is one entry or an array of them.
fn entries(context: Option<&Json>) -> &[Json] {
    context.map_or(&[], |context| {
        context.as_array().unwrap_or(std::slice::from_ref(context))
    })
}

fn read_signature(document: &Object, proof: &Object) -> Result<Signature, Fault> {
    let fields = Fields::new(proof, PROOF, "", &MEMBERS);
    if !entries(document.get("@context")).starts_with(entries(proof.get("@context"))) {
        let evidence = Evidence::says("The document's @context does not start with the proof's.");
        return Err(Fault::failed(
            &MEMBERS,
            fields.cite(evidence.at(DOCUMENT, "/@context"), "@context"),
        ));
    }
    let Some(text) = proof.text(TELLING_NAME) else {
        return Err(Fault::failed(
            &MEMBERS,
            fields.misfit("proofValue", "a string"),
        ));
    };
    let bytes = text.strip_prefix('z').and_then(base58).unwrap_or_default();
    Signature::from_slice(&bytes).ok_or_else(|| {
        Fault::failed(
            &ENCODING,
            fields.misfit("proofValue", "z and 64 bytes in base58"),
        )
    })
}

/// The entries of the document's context that the proof's does not have.
fn added_contexts(document: &Json) -> Vec<String> {
    let Some(proof_context) = document.at("/proof/@context") else {
        return Vec::new();
    };
    let context = document.get("@context");
    let added = entries(Some(proof_context)).len()..entries(context).len();
    match context {
        Some(Json::Array(_)) => added.map(|index| format!("/@context/{index}")).collect(),
        _ => added.map(|_| "/@context".to_owned()).collect(),
    }
}

/// The integers whose last digits no signature covers, since RFC 8785 rounds them.
fn rounded_integers(document: &Json) -> Vec<String> {
    const MAX_NAMED: usize = 100;
    let mut pointers = Vec::new();
    document.walk(&Path::Root(""), &mut |path, value| {
        if pointers.len() < MAX_NAMED
            && value
                .as_number()
                .is_some_and(|number| number.is_rounded_by_rfc_8785())
        {
            pointers.push(path.to_string());
        }
        Visit::Enter
    });
    pointers
}
