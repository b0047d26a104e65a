//! Adopts the keys of an Agent Key Binding Assertion, once it has verified like any other receipt.

use super::context::Context;
use super::digest::Digest;
use super::entry::entries;
use super::formats::continuity::{ASSERTION, bindings};
use super::json::Json;
use super::report::{Check, Detail, Outcome};
use super::source::{ReadError, read_json};
use super::trust::{PublicKey, Trust, raw_key};

/// Why an assertion's keys are not adopted.
#[derive(Clone, Debug, thiserror::Error)]
pub enum BindingsError {
    /// The bytes are not JSON.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// The document is something else.
    #[error("it is not an Agent Key Binding Assertion")]
    NotAnAssertion,
    /// No publisher is trusted. This is the fingerprint of the key that the assertion presents.
    #[error("it needs --publisher-key{}", presented(.0))]
    NoPublisher(Option<Digest>),
    /// It does not verify, for this reason.
    #[error("it does not verify ({0}){presented}", presented = presented(.1))]
    Unverified(String, Option<Digest>),
}

fn presented(fingerprint: &Option<Digest>) -> String {
    fingerprint.map_or(String::new(), |digest| {
        format!(
            "; it presents the key {digest}, which you must confirm elsewhere before you trust it"
        )
    })
}

impl Trust {
    /// Verifies an assertion under the trusted publisher, then trusts each key for the identity that it binds.
    /// `given` says where it came from, for reports. Set any key list first, since it can revoke the publisher's key.
    pub fn set_bindings(&mut self, assertion: &[u8], given: &str) -> Result<(), BindingsError> {
        let document = read_json(assertion)?;
        let record = document
            .as_object()
            .filter(|record| (ASSERTION.recognises)(record))
            .ok_or(BindingsError::NotAnAssertion)?;
        let presented = document
            .at("/signature/public_key")
            .and_then(Json::as_str)
            .and_then(raw_key);
        let presented = presented.as_ref().map(PublicKey::fingerprint_of);
        if !self.has_publisher() {
            return Err(BindingsError::NoPublisher(presented));
        }
        let verify = |trust: Trust| {
            let report = entries(assertion).next()?.verify(
                &Context {
                    trust,
                    ..Context::default()
                },
                Detail::Problems,
            );
            (report.format().id == ASSERTION.format.id).then_some(report)
        };
        let refusal = |check: Option<&Check>| {
            let cause = check.map(|check| {
                format!(
                    "{}: {}",
                    check.rule.id,
                    check.message().unwrap_or(check.rule.text)
                )
            });
            BindingsError::Unverified(cause.unwrap_or_default(), presented)
        };
        let report = verify(self.without_key_list()).ok_or(BindingsError::NotAnAssertion)?;
        let claim = report
            .claim()
            .ok_or_else(|| refusal(report.problems().first().copied()))?;
        // The list has no `use` for a publisher's key, so only its word that the key is revoked counts here.
        let listed = verify(self.clone());
        if let Some(revoked) = listed
            .iter()
            .flat_map(|report| report.check("signature.key_status"))
            .find(|check| check.outcome == Outcome::Fail)
        {
            return Err(refusal(Some(revoked)));
        }
        let contents = claim
            .value()
            .as_object()
            .and_then(|claim| bindings(claim).ok())
            .ok_or(BindingsError::NotAnAssertion)?;
        self.bind(
            contents.version,
            record.text("published_at").unwrap_or_default(),
            given,
            contents.keys,
        );
        Ok(())
    }
}
