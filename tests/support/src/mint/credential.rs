//! W3C Data Integrity proofs of the suite `eddsa-jcs-2022`.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{Key, canonical, with};

/// The multicodec prefix of an Ed25519 public key.
const ED25519_PUBLIC: [u8; 2] = [0xed, 0x01];

impl Key {
    /// The key as `z6Mk…`.
    pub fn multibase(&self) -> String {
        multibase(&[&ED25519_PUBLIC[..], &self.raw()].concat())
    }

    pub fn did(&self) -> String {
        format!("did:key:{}", self.multibase())
    }

    /// The proof that this key would give `document`, without its `proofValue`.
    pub fn proof_options(&self, document: &Value) -> Value {
        let mut options = json!({
            "type": "DataIntegrityProof",
            "cryptosuite": "eddsa-jcs-2022",
            "created": "2026-08-14T09:30:00Z",
            "verificationMethod": format!("{}#{}", self.did(), self.multibase()),
            "proofPurpose": "assertionMethod",
        });
        if let Some(context) = document.get("@context") {
            options["@context"] = context.clone();
        }
        options
    }

    /// The document, with a proof made from these options.
    pub fn credential_with(&self, document: &Value, options: &Value) -> Value {
        let digests = [options, document].map(|part| Sha256::digest(canonical(part)));
        let signature = multibase(&self.sign(&digests.concat()));
        with(document, "/proof", with(options, "/proofValue", signature))
    }

    pub fn credential(&self, document: &Value) -> Value {
        self.credential_with(document, &self.proof_options(document))
    }
}

fn multibase(bytes: &[u8]) -> String {
    format!("z{}", bs58::encode(bytes).into_string())
}

/// A credential, not yet signed, which says that a supplier is approved.
pub fn supplier_credential(supplier: &str) -> Value {
    json!({
        "@context": ["https://www.w3.org/ns/credentials/v2"],
        "type": ["VerifiableCredential", "ApprovedSupplier"],
        "issuer": "https://buyer.example",
        "validFrom": "2026-08-01T00:00:00Z",
        "credentialSubject": {"name": supplier, "status": "approved"},
    })
}
