//! Fresh receipts, and what the bare signature check needs of them.

use std::fs::File;
use std::io::{BufWriter, Write};

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use ed25519_dalek::{Signature, VerifyingKey};
use rayon::prelude::*;
use serde_json::Value;
use sha2::{Digest, Sha256};
use support::mint::*;

/// Writes `count` lines, which are made on every core.
pub fn write_lines<T: ToString>(path: &str, count: usize, line: impl Fn(usize) -> T + Sync) {
    let mut file = BufWriter::new(File::create(path).unwrap());
    for start in (0..count).step_by(10_000) {
        let lines: String = (start..count.min(start + 10_000))
            .into_par_iter()
            .map(|n| line(n).to_string() + "\n")
            .collect();
        file.write_all(lines.as_bytes()).unwrap();
    }
    // Or the system would write it out while something is being timed.
    file.into_inner().unwrap().sync_all().unwrap();
}

pub fn evaluated(key: &Key, number: usize) -> Value {
    key.record(&evaluation(
        &action_ref(number),
        if number.is_multiple_of(7) {
            "FAIL"
        } else {
            "PASS"
        },
    ))
}

/// Keys, messages and signatures, ready for `verify_strict` and nothing else.
pub struct Bare(Vec<(VerifyingKey, Vec<u8>, Signature)>);

impl Bare {
    /// `key` gives the key of each line.
    pub fn read<'a>(path: &str, key: impl Fn(usize) -> &'a Key + Sync) -> Self {
        let text = std::fs::read_to_string(path).unwrap();
        let lines: Vec<_> = text.lines().collect();
        let parts = lines.par_iter().enumerate().map(|(number, line)| {
            let (message, signature) = signed_parts(&serde_json::from_str(line).unwrap());
            (
                VerifyingKey::from_bytes(&key(number).raw()).unwrap(),
                message,
                Signature::from_slice(&signature).unwrap(),
            )
        });
        Self(parts.collect())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn count_valid(&self) -> usize {
        self.0
            .par_iter()
            .filter(|(key, message, signature)| key.verify_strict(message, signature).is_ok())
            .count()
    }
}

fn signed_parts(receipt: &Value) -> (Vec<u8>, Vec<u8>) {
    let text = |pointer| receipt.pointer(pointer).and_then(Value::as_str);
    if let Some((payload, signature)) = text("/payload_hex").zip(text("/signature_hex")) {
        (
            [EZA_PREFIX, &hex::decode(payload).unwrap()].concat(),
            hex::decode(signature).unwrap(),
        )
    } else if let Some(signature) = text("/sig").and_then(|sig| sig.strip_prefix("base64url:")) {
        let core = canonical(&without(&without(receipt, "/sig"), "/receipt_id"));
        (
            Sha256::digest(core).to_vec(),
            BASE64_URL_SAFE_NO_PAD.decode(signature).unwrap(),
        )
    } else {
        let signature = BASE64_STANDARD
            .decode(text("/signature/signature").unwrap())
            .unwrap();
        (
            canonical(&without(receipt, "/signature")).into_bytes(),
            signature,
        )
    }
}
