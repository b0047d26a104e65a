//! Disposable keys, and the forms in which they are published.

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use ed25519_dalek::{Signer, SigningKey};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::sha256;

/// A key that anyone can derive from its name, and that is therefore good for nothing real.
pub struct Key(SigningKey);

impl Key {
    pub fn named(name: &str) -> Self {
        Self(SigningKey::from_bytes(
            &Sha256::digest(format!("counterfoil disposable key: {name}")).into(),
        ))
    }

    pub fn raw(&self) -> [u8; 32] {
        self.0.verifying_key().to_bytes()
    }

    pub fn hex(&self) -> String {
        hex::encode(self.raw())
    }

    pub fn der(&self) -> Vec<u8> {
        [
            hex::decode("302a300506032b6570032100").unwrap(),
            self.raw().to_vec(),
        ]
        .concat()
    }

    pub fn spki(&self) -> String {
        BASE64_STANDARD.encode(self.der())
    }

    pub fn fingerprint(&self) -> String {
        format!("sha256:{}", sha256(self.der()))
    }

    pub fn sign(&self, message: &[u8]) -> [u8; 64] {
        self.0.sign(message).to_bytes()
    }

    /// An entry of a key list.
    pub fn list_entry(&self, kid: &str) -> Value {
        let x = BASE64_URL_SAFE_NO_PAD.encode(self.raw());
        json!({"kid": kid, "kty": "OKP", "crv": "Ed25519", "x": x})
    }
}
