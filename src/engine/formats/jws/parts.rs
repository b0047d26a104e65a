//! Reads the compact, the flattened and the general form into the same parts.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;

use super::{ED25519_NAMES, HEADER, compact, is_ed25519};
use crate::engine::formats::Receipt;
use crate::engine::formats::fields::other_members;
use crate::engine::formats::signature_only::{self, ALGORITHM, ENCODING, Fault, MEMBERS};
use crate::engine::json::{Json, Object};
use crate::engine::report::{Evidence, FILE};
use crate::engine::trust::Signature;

const ED448_SIGNATURE_BYTES: usize = 114;
const SIGNATURE_MEMBERS: [&str; 3] = ["protected", "header", "signature"];

pub struct JwsParts<'a> {
    pub payload_text: &'a str,
    pub payload: Vec<u8>,
    /// There is at least one.
    pub signatures: Vec<JwsSignature<'a>>,
}

/// One signature with its headers.
pub struct JwsSignature<'a> {
    pub protected_text: &'a str,
    /// It is none unless the text is canonical base64url of a JSON object.
    pub protected: Option<Object>,
    pub unprotected: Option<&'a Object>,
    pub signature_text: Option<&'a str>,
}

pub fn payload_text(receipt: &Json) -> Option<&str> {
    match compact::split(receipt) {
        Some([_, payload, _]) => Some(payload),
        None => receipt.get("payload")?.as_str(),
    }
}

impl<'a> JwsParts<'a> {
    pub fn read(receipt: &'a Receipt) -> Result<Self, Fault> {
        let value = &receipt.value;
        let cite = |evidence: Evidence| evidence.at(FILE, &receipt.pointer);
        let says = |message: &str| cite(Evidence::says(message));
        let signatures = match (compact::split(value), value.get("signatures")) {
            (Some([header, _, signature]), _) => {
                vec![JwsSignature::new(header, None, Some(signature))]
            }
            (None, None) => vec![JwsSignature::in_object(value)],
            (None, Some(_)) if value.get("protected").is_some() => {
                return Err(Fault::failed(
                    &MEMBERS,
                    says("It mixes the flattened and the general form."),
                ));
            }
            (None, list) => signature_only::signature_list(list, cite)?
                .iter()
                .map(JwsSignature::in_object)
                .collect(),
        };
        let Some(payload_text) = payload_text(value) else {
            return Err(Fault::failed(
                &MEMBERS,
                says("The payload is not a string."),
            ));
        };
        if payload_text.is_empty() {
            return Err(Fault::blocked(
                &MEMBERS,
                says("The payload is detached, which is not supported."),
            ));
        }
        if signatures
            .iter()
            .all(|signed| signed.header_member("b64").is_some())
        {
            return Err(Fault::blocked(
                &MEMBERS,
                says("The header has b64, which is not supported."),
            ));
        }
        let Ok(payload) = BASE64_URL_SAFE_NO_PAD.decode(payload_text) else {
            return Err(Fault::failed(
                &MEMBERS,
                says("The payload is not canonical, unpadded base64url."),
            ));
        };
        Ok(Self {
            payload_text,
            payload,
            signatures,
        })
    }
}

impl<'a> JwsSignature<'a> {
    fn new(
        protected_text: &'a str,
        unprotected: Option<&'a Object>,
        signature_text: Option<&'a str>,
    ) -> Self {
        let decoded = BASE64_URL_SAFE_NO_PAD.decode(protected_text).ok();
        let tree = decoded.and_then(|bytes| signature_only::payload_object(&bytes));
        let protected = tree.as_ref().and_then(Json::as_object).cloned();
        Self {
            protected_text,
            protected,
            unprotected,
            signature_text,
        }
    }

    fn in_object(value: &'a Json) -> Self {
        let text = |name| value.get(name).and_then(Json::as_str);
        let unprotected = value.get("header").and_then(Json::as_object);
        Self::new(
            text("protected").unwrap_or_default(),
            unprotected,
            text("signature"),
        )
    }

    pub fn header_member(&self, name: &str) -> Option<&Json> {
        let protected = self.protected.as_ref().and_then(|header| header.get(name));
        protected.or_else(|| self.unprotected?.get(name))
    }

    pub fn signature(&self, receipt: &Receipt) -> Result<Signature, Fault> {
        let in_file = |message: &str| Evidence::says(message).at(FILE, &receipt.pointer);
        if self.protected.is_none() && !self.protected_text.is_empty() {
            let message =
                "The protected header is not a JSON object in canonical, unpadded base64url.";
            return Err(Fault::failed(&MEMBERS, in_file(message)));
        }
        let Some(text) = self.signature_text else {
            return Err(Fault::failed(&MEMBERS, in_file("It has no signature.")));
        };
        self.check_header()?;
        let bytes = BASE64_URL_SAFE_NO_PAD.decode(text).unwrap_or_default();
        if bytes.len() == ED448_SIGNATURE_BYTES {
            let evidence = in_file("The signature has 114 bytes, so it is Ed448.");
            return Err(Fault::blocked(
                &ALGORITHM,
                evidence.expected("Ed25519", "Ed448"),
            ));
        }
        let message = "The signature is not 64 bytes in canonical, unpadded base64url.";
        Signature::from_slice(&bytes).ok_or_else(|| Fault::failed(&ENCODING, in_file(message)))
    }

    fn check_header(&self) -> Result<(), Fault> {
        for name in ["crit", "b64"] {
            if self.header_member(name).is_some() {
                let evidence =
                    Evidence::says(format!("The header has {name}, which is not supported."));
                return Err(Fault::blocked(
                    &MEMBERS,
                    evidence.at(HEADER, format!("/{name}")),
                ));
            }
        }
        let Some(algorithm) = self.protected.as_ref().and_then(|header| header.get("alg")) else {
            let evidence = Evidence::says("No protected header names the algorithm.");
            return Err(Fault::blocked(&MEMBERS, evidence.at(HEADER, "")));
        };
        if is_ed25519(algorithm) {
            return Ok(());
        }
        let found = algorithm.preview();
        let about = |message: String| {
            Evidence::says(message)
                .expected("\"EdDSA\" or \"Ed25519\"", &found)
                .at(HEADER, "/alg")
        };
        let name = algorithm.as_str().unwrap_or_default();
        if name.eq_ignore_ascii_case("none") {
            let evidence = about(format!("Its algorithm is {found}, so nobody signed it."));
            return Err(Fault::failed(
                &ALGORITHM,
                evidence.advise("Anyone could have written it. Do not rely on it."),
            ));
        }
        let mut evidence = about(format!(
            "Its algorithm is {found}, which cannot be checked here."
        ));
        if ED25519_NAMES
            .iter()
            .any(|known| known.eq_ignore_ascii_case(name))
        {
            evidence = evidence.advise("Letter case counts in alg. Ask the signer to mend it.");
        }
        Err(Fault::blocked(&ALGORITHM, evidence))
    }
}

/// The pointers to what is neither signed, nor a signature, nor a hint at a key.
pub fn unsigned_members(receipt: &Json) -> Vec<String> {
    let of_header = |owner: &Json, base: &str| match owner.get("header") {
        Some(header @ Json::Object(_)) => {
            other_members(header, &format!("{base}/header"), |name| name == "kid")
        }
        Some(_) => vec![format!("{base}/header")],
        None => Vec::new(),
    };
    let Some(list) = receipt.get("signatures").and_then(Json::as_array) else {
        let is_known = |name: &str| name == "payload" || SIGNATURE_MEMBERS.contains(&name);
        return [other_members(receipt, "", is_known), of_header(receipt, "")].concat();
    };
    let mut pointers = other_members(receipt, "", |name| {
        name == "payload" || name == "signatures"
    });
    for (index, one) in list.iter().enumerate() {
        let base = format!("/signatures/{index}");
        pointers.extend(other_members(one, &base, |name| {
            SIGNATURE_MEMBERS.contains(&name)
        }));
        pointers.extend(of_header(one, &base));
    }
    pointers
}
