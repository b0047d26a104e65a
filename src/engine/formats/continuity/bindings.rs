//! Adopts the keys of an Agent Key Binding Assertion, once it has verified like any other receipt.

use super::assertion;
use super::record::ASSERTIONS;
use crate::engine::digest::Digest;
use crate::engine::formats::{Context, Handler, Receipt, Source};
use crate::engine::json::{Json, Object};
use crate::engine::read::{ReadError, read_json};
use crate::engine::report::{Checklist, Detail, Report};
use crate::engine::trust::{
    Credential, Grant, KeyBytes, KeyError, Rank, Trust, TrustedKey, parse_spki_base64,
};

const PUBLICATION_KEY_SCHEMA: &str = "ds.defaultsettlement_publication_key.v0.1";
/// From this version on, bindings are authoritative and the pin is off.
const AUTHORITATIVE_VERSION: u64 = 2;

/// Why an assertion's keys are not adopted.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BindingsError {
    /// The bytes are not JSON.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// The document is something else.
    #[error("it is not an Agent Key Binding Assertion")]
    NotAnAssertion,
    /// No publisher is trusted. This is the fingerprint of the key that the assertion presents.
    #[error("no publisher's key is trusted{}", presents(.0))]
    NoPublisher(Option<Digest>),
    /// It does not verify, for this reason.
    #[error("it does not verify ({0}){presents}", presents = presents(.1))]
    Unverified(String, Option<Digest>),
}

fn presents(fingerprint: &Option<Digest>) -> String {
    match fingerprint {
        Some(key) => format!(
            "; it presents the key {key}, which you must confirm elsewhere before you trust it"
        ),
        None => String::new(),
    }
}

impl Trust {
    /// Verifies an assertion under the trusted publisher, then trusts each key for the identity
    /// that it binds. `origin` says where it came from, for reports. Add any key list first, since
    /// it can revoke the publisher's key.
    pub fn set_bindings(&mut self, assertion: &[u8], origin: &str) -> Result<(), BindingsError> {
        let document = read_json(assertion)?;
        if !document
            .as_object()
            .is_some_and(|object| ASSERTIONS.recognises(object, &[]))
        {
            return Err(BindingsError::NotAnAssertion);
        }
        let presented = document.at("/signature/public_key").and_then(Json::as_str);
        let presented = presented
            .and_then(parse_spki_base64)
            .map(|key| key.fingerprint());
        if !self
            .grants()
            .iter()
            .any(|grant| grant.rank == Rank::Publisher)
        {
            return Err(BindingsError::NoPublisher(presented));
        }

        let report = self.verify_assertion(document);
        let Some(claim) = report.claim().map(|claim| claim.value()) else {
            let problem = report
                .problems()
                .first()
                .map(|check| format!("{}: {}", check.rule.id, report.sentence(check)));
            return Err(BindingsError::Unverified(
                problem.unwrap_or_default(),
                presented,
            ));
        };
        let claim = claim.as_object().ok_or(BindingsError::NotAnAssertion)?;
        let bindings = assertion::read(claim).map_err(|_| BindingsError::NotAnAssertion)?;

        let date = claim
            .text("published_at")
            .and_then(|time| time.get(..10))
            .unwrap_or_default();
        let origin = format!("bindings v{} of {date} in {origin}", bindings.version);
        self.withdraw(Rank::Bound);
        if bindings.version >= AUTHORITATIVE_VERSION {
            self.withdraw(Rank::BuiltIn);
        }
        for (identity, key) in bindings.keys {
            let credential = Credential::Key(TrustedKey::new(key, &origin));
            self.grant(Grant {
                credential,
                signer: Some(identity),
                role: None,
                rank: Rank::Bound,
            });
        }
        self.bindings_version = Some(bindings.version);
        Ok(())
    }

    fn verify_assertion(&self, document: Json) -> Report {
        let context = Context {
            trust: self.clone(),
            ..Context::default()
        };
        let receipt = Receipt::whole(Source::new("", document, None, "UTF-8"));
        let mut checklist = Checklist::new(ASSERTIONS.format(), Detail::Brief);
        ASSERTIONS.check(&mut checklist, &receipt, &context);
        checklist.finish(String::new())
    }
}

/// The key in a publication-key document, if this is one.
pub fn publication_key(document: &Object) -> Option<Result<KeyBytes, KeyError>> {
    (document.text("schema_id") == Some(PUBLICATION_KEY_SCHEMA))
        .then(|| read_publication_key(document))
}

fn read_publication_key(document: &Object) -> Result<KeyBytes, KeyError> {
    if document.text("key_alg") != Some("ed25519") {
        let named = document
            .get("key_alg")
            .map_or("none is named".to_owned(), Json::preview);
        return Err(KeyError::OtherAlgorithm(named));
    }
    let key = document
        .text("public_key")
        .and_then(parse_spki_base64)
        .ok_or(KeyError::Unrecognised)?;
    match document.get("publication_key_fingerprint") {
        Some(stated) if stated.as_str().and_then(Digest::parse) != Some(key.fingerprint()) => {
            Err(KeyError::Inconsistent)
        }
        _ => Ok(key),
    }
}
