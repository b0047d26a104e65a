//! The one key that is built in: the evaluator's, from section 5 of the specification.

use super::EVALUATING;
use crate::engine::encoding::fixed_hex;
use crate::engine::trust::{Credential, Grant, PublicKey, Rank, Signer, Trust, TrustedKey};

const IDENTITY: &str = "agent:defaultverifier:continuity-v1";
const KID: &str = "defaultverifier-evaluator-ed25519-1";
const KEY: &str = "ad88901c016e2f196ffc6d150227588288f70fe897f54938ef0eeaa567563ee0";

pub fn add_pin(trust: &mut Trust) {
    let grant = |credential, role| Grant {
        credential,
        signer: Some(IDENTITY.to_owned()),
        role,
        rank: Rank::BuiltIn,
    };
    if let Some(Ok(key)) = fixed_hex(KEY).map(|bytes| PublicKey::from_bytes(&bytes)) {
        trust.grant(grant(
            Credential::Key(TrustedKey::new(key, "the built-in pin")),
            Some(EVALUATING),
        ));
    }
    // This keeps a bare key from speaking for the identity in any other role.
    trust.grant(grant(
        Credential::Unusable("it signs evaluations only".to_owned()),
        None,
    ));
}

/// The id under which the issuer's key list has this signer's key.
pub fn published_as(signer: Signer) -> Option<&'static str> {
    (signer.name == Some(IDENTITY)).then_some(KID)
}
