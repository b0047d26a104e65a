//! JSON Web Signatures (RFC 7515 and RFC 8037), in their three forms.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use serde_json::{Value, json};

use super::{Key, compact};

impl Key {
    /// The compact form: three parts, with dots between them.
    pub fn jws(&self, header: &Value, payload: &[u8]) -> String {
        self.jws_parts(header, payload).join(".")
    }

    pub fn jws_flattened(&self, header: &Value, payload: &[u8]) -> Value {
        let [protected, payload, signature] = self.jws_parts(header, payload);
        json!({"payload": payload, "protected": protected, "signature": signature})
    }

    fn jws_parts(&self, header: &Value, payload: &[u8]) -> [String; 3] {
        let protected = BASE64_URL_SAFE_NO_PAD.encode(compact(header));
        let payload = BASE64_URL_SAFE_NO_PAD.encode(payload);
        let signature = self.sign(format!("{protected}.{payload}").as_bytes());
        [protected, payload, BASE64_URL_SAFE_NO_PAD.encode(signature)]
    }
}

/// The general form, with a signature for each key and its protected header.
pub fn jws_general(signers: &[(&Key, Value)], payload: &[u8]) -> Value {
    let mut signatures = Vec::new();
    for (key, header) in signers {
        let [protected, _, signature] = key.jws_parts(header, payload);
        signatures.push(json!({"protected": protected, "signature": signature}));
    }
    json!({"payload": BASE64_URL_SAFE_NO_PAD.encode(payload), "signatures": signatures})
}

pub fn jws_header(kid: &str) -> Value {
    json!({"alg": "EdDSA", "kid": kid})
}

/// The claims of a token that confirms a payment.
pub fn token_claims(invoice: &str) -> Value {
    json!({
        "iss": "https://pay.example",
        "sub": invoice,
        "iat": 1_786_699_800,
        "amount": "1280.00 EUR",
        "status": "paid",
    })
}
