//! Disposable keys, and the forms in which they are published.

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use curve25519_dalek::Scalar;
use ed25519_dalek::{Signature, Signer, SigningKey, Verifier};
use serde_json::{Value, json};
use sha2::{Digest, Sha256, Sha512};

use super::sha256;

/// A key that anyone can derive from its name, and that is therefore good for nothing real.
pub struct Key(SigningKey, Manner);

/// How a key signs.
#[derive(Clone, Copy)]
pub enum Manner {
    Honest,
    /// With the neutral point as R. RFC 8032's equation holds, and the strict rules refuse it.
    SmallOrderNonce,
    /// With this signature, whatever the message is.
    Replaying([u8; 64]),
}

impl Key {
    pub fn named(name: &str) -> Self {
        let seed = Sha256::digest(format!("counterfoil disposable key: {name}"));
        Self(SigningKey::from_bytes(&seed.into()), Manner::Honest)
    }

    pub fn in_manner(&self, manner: Manner) -> Self {
        Self(self.0.clone(), manner)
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
        match self.1 {
            Manner::Honest => self.0.sign(message).to_bytes(),
            Manner::SmallOrderNonce => self.sign_with_neutral_nonce(message),
            Manner::Replaying(signature) => signature,
        }
    }

    fn sign_with_neutral_nonce(&self, message: &[u8]) -> [u8; 64] {
        let mut neutral = [0; 32];
        neutral[0] = 1;
        let hash = Sha512::digest([&neutral, &self.raw(), message].concat());
        let s = Scalar::from_bytes_mod_order_wide(&hash.into()) * self.0.to_scalar();
        let signature = Signature::from_components(neutral, s.to_bytes());
        let lenient = self.0.verifying_key().verify(message, &signature);
        assert!(lenient.is_ok(), "a lenient verifier must accept it");
        signature.to_bytes()
    }

    /// An entry of a key list.
    pub fn list_entry(&self, kid: &str) -> Value {
        let x = BASE64_URL_SAFE_NO_PAD.encode(self.raw());
        json!({"kid": kid, "kty": "OKP", "crv": "Ed25519", "x": x})
    }
}
