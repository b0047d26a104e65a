//! The limit of any rate: `verify_strict` alone, on every core.

use std::fs;
use std::hint::black_box;
use std::sync::Mutex;

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use ed25519_dalek::{Signature, VerifyingKey};
use rayon::prelude::*;
use serde_json::Value;
use sha2::{Digest, Sha256};
use support::mint::{EZA_PREFIX, canonical, without};

use crate::data::key;
use crate::measure::median_seconds;

/// The check is up to a quarter slower where a page ends inside its stack frame, which would
/// flatter every rate. So it is tried at these many depths, which span a page.
const DEPTHS: usize = 8;
const BYTES_PER_DEPTH: usize = 512;
const TRIAL_SIGNATURES: usize = 1000;
const SIGNATURES_PER_TURN: usize = 100;

type Signed = (Vec<u8>, Signature);

/// The messages and signatures of a ledger, with all the parsing done.
pub struct Bare {
    key: VerifyingKey,
    signed: Vec<Signed>,
    /// The depth of the stack at which the check is quickest.
    depth: usize,
}

impl Bare {
    pub fn read(ledger: &str) -> Self {
        let text = fs::read_to_string(ledger).unwrap();
        let signed = text.par_lines().map(|line| {
            let (message, signature) = message_and_signature(&serde_json::from_str(line).unwrap());
            (message, Signature::from_slice(&signature).unwrap())
        });
        let key = VerifyingKey::from_bytes(&key().raw()).unwrap();
        let signed: Vec<_> = signed.collect();
        let trial = &signed[..signed.len().min(TRIAL_SIGNATURES)];
        let times =
            (0..DEPTHS).map(|depth| (median_seconds(3, || verify(&key, trial, depth)), depth));
        let (_, depth) = times.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        Self { key, signed, depth }
    }

    pub fn verify(&self) {
        verify(&self.key, &self.signed, self.depth);
    }
}

fn verify(key: &VerifyingKey, signed: &[Signed], depth: usize) {
    let turns = Mutex::new(signed.chunks(SIGNATURES_PER_TURN));
    let next_turn = || turns.lock().unwrap().next();
    let work = || {
        for (message, signature) in std::iter::from_fn(next_turn).flatten() {
            key.verify_strict(message, signature).unwrap();
        }
    };
    rayon::broadcast(|_| at_depth(depth, &work));
}

#[inline(never)]
fn at_depth(depth: usize, work: &dyn Fn()) {
    let padding = black_box([0_u8; BYTES_PER_DEPTH]);
    match depth {
        0 => work(),
        _ => at_depth(depth - 1, work),
    }
    black_box(&padding);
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
