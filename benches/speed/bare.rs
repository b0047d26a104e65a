//! The limit of any rate: `verify_strict` alone, on every core.

use std::fs;

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use ed25519_dalek::{Signature, VerifyingKey};
use rayon::prelude::*;
use serde_json::Value;
use sha2::{Digest, Sha256};
use support::mint::{EZA_PREFIX, canonical, without};

use crate::data::key;

/// The messages and signatures of a ledger, with all the parsing done.
pub struct Bare {
    key: VerifyingKey,
    signed: Vec<(Vec<u8>, Signature)>,
}

impl Bare {
    pub fn read(ledger: &str) -> Self {
        let text = fs::read_to_string(ledger).unwrap();
        let signed = text.par_lines().map(|line| {
            let (message, signature) = message_and_signature(&serde_json::from_str(line).unwrap());
            (message, Signature::from_slice(&signature).unwrap())
        });
        Self {
            key: VerifyingKey::from_bytes(&key().raw()).unwrap(),
            signed: signed.collect(),
        }
    }

    pub fn verify(&self) {
        let holds = |(message, signature): &(Vec<u8>, Signature)| {
            self.key.verify_strict(message, signature).is_ok()
        };
        assert!(self.signed.par_iter().all(holds));
    }
}

fn message_and_signature(receipt: &Value) -> (Vec<u8>, Vec<u8>) {
    let text = |pointer| receipt.pointer(pointer).and_then(Value::as_str);
    if let Some(payload) = text("/payload_hex") {
        let message = [EZA_PREFIX, &hex::decode(payload).unwrap()].concat();
        return (
            message,
            hex::decode(text("/signature_hex").unwrap()).unwrap(),
        );
    }
    if let Some(sig) = text("/sig") {
        let core = without(&without(receipt, "/sig"), "/receipt_id");
        let signature = BASE64_URL_SAFE_NO_PAD.decode(sig.trim_start_matches("base64url:"));
        return (
            Sha256::digest(canonical(&core)).to_vec(),
            signature.unwrap(),
        );
    }
    let core = without(receipt, "/signature");
    let signature = BASE64_STANDARD.decode(text("/signature/signature").unwrap());
    (canonical(&core).into_bytes(), signature.unwrap())
}
