//! What the user supplies, for all formats together.

use std::sync::Arc;

use super::eza::Manifest;
use super::{Material, Profile, Recipe, continuity, unknown};
use crate::engine::digest::Digest;
use crate::engine::json::Json;
use crate::engine::read::{decode_text, read_json};
use crate::engine::trust::{
    Credential, Grant, KeyError, KeyListing, ParsedKey, PublicKey, Rank, Role, Trust, TrustedKey,
    parse_key,
};

/// Everything that a verdict depends on beside the receipt. Keys must reach the user by another way
/// than the receipt did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Context {
    /// The trusted keys.
    pub trust: Trust,
    /// The release that EZA receipts are expected to name.
    pub release: Option<Digest>,
    /// How to read an EZA result, if not by the built-in profile.
    pub profile: Option<Profile>,
    /// Committed actions and submitted outputs to replay evaluations from.
    pub material: Material,
    /// Layouts of signed JSON to recognise beside the built-in formats.
    pub recipes: Vec<Recipe>,
    pub(super) manifest: Option<Arc<Manifest>>,
}

impl Context {
    /// Expects the release whose manifest this is. Unlike its digest, the bytes can show that a
    /// mismatch comes only from line ends.
    pub fn set_release_manifest(&mut self, bytes: Vec<u8>) {
        let manifest = Manifest::new(bytes);
        self.release = Some(manifest.digest());
        self.manifest = Some(Arc::new(manifest));
    }
}

impl Default for Trust {
    fn default() -> Self {
        let mut trust = Self::empty();
        continuity::add_pin(&mut trust);
        trust
    }
}

/// A key as a user gives it.
#[derive(Clone, Debug, PartialEq)]
pub struct GivenKey(Given);

#[derive(Clone, Debug, PartialEq)]
enum Given {
    /// The role is that of a key whose document says what it is for.
    Key(Box<PublicKey>, ParsedKey, Option<Role>),
    Fingerprint(Digest),
}

impl GivenKey {
    /// Reads a key as hex, base64, raw bytes, DER, PEM, a certificate, OpenSSH, `did:key`, a JWK or
    /// a publication-key document; or a `sha256:` fingerprint.
    pub fn parse(bytes: &[u8]) -> Result<Self, KeyError> {
        let text = decode_text(bytes).unwrap_or_default();
        if text.trim().starts_with("sha256:") {
            let fingerprint = Digest::from_user(&text).ok_or(KeyError::Unrecognised)?;
            return Ok(Self(Given::Fingerprint(fingerprint)));
        }
        if let Ok(Json::Object(object)) = read_json(bytes) {
            if let Some(key) = continuity::publication_key(&object) {
                return Self::new(key?.into(), Some(continuity::PUBLISHING));
            }
            let is_receipt =
                unknown::looks_signed(&object, &[]) || super::has_rules_of_its_own(&object);
            if is_receipt && !object.has("kty") {
                return Err(KeyError::IsReceipt);
            }
        }
        Self::new(parse_key(bytes)?, None)
    }

    fn new(parsed: ParsedKey, role: Option<Role>) -> Result<Self, KeyError> {
        Ok(Self(Given::Key(Box::new(parsed.public()?), parsed, role)))
    }

    /// The key, unless only its fingerprint was given.
    pub fn public(&self) -> Option<&PublicKey> {
        match &self.0 {
            Given::Key(key, ..) => Some(key),
            Given::Fingerprint(_) => None,
        }
    }

    fn role(&self) -> Option<Role> {
        match self.0 {
            Given::Key(_, _, role) => role,
            Given::Fingerprint(_) => None,
        }
    }
}

impl Trust {
    /// Trusts a key for every signer that nothing else names. `origin` says where it came from,
    /// for reports. A publication-key document is trusted for binding assertions alone.
    pub fn add_key(&mut self, key: GivenKey, origin: &str) -> Result<(), KeyError> {
        key.public().ok_or(KeyError::Fingerprint)?;
        let role = key.role();
        let rank = if role.is_some() {
            Rank::PublicationDocument
        } else {
            Rank::Bare
        };
        let credential = self.credential(key, origin);
        self.grant(Grant {
            credential,
            signer: None,
            role,
            rank,
        });
        Ok(())
    }

    /// Trusts a key for one signer or key id, which then has no keys but those given this way.
    pub fn add_key_for(&mut self, name: &str, key: GivenKey, origin: &str) -> Result<(), KeyError> {
        key.public().ok_or(KeyError::Fingerprint)?;
        let role = key.role();
        let credential = self.credential(key, origin);
        self.grant(Grant {
            credential,
            signer: Some(name.to_owned()),
            role,
            rank: Rank::Named,
        });
        Ok(())
    }

    /// Trusts a key or a fingerprint for binding assertions alone.
    pub fn add_publisher(&mut self, key: GivenKey, origin: &str) {
        let credential = self.credential(key, origin);
        let role = Some(continuity::PUBLISHING);
        self.grant(Grant {
            credential,
            signer: None,
            role,
            rank: Rank::Publisher,
        });
    }

    /// It also keeps what a JWK says about the key, so that the key is held to that.
    fn credential(&mut self, key: GivenKey, origin: &str) -> Credential {
        let mut origin = origin.to_owned();
        match key.0 {
            Given::Fingerprint(fingerprint) => Credential::Fingerprint {
                fingerprint,
                origin,
            },
            Given::Key(key, parsed, _) => {
                if let Some(jwk) = &parsed.jwk {
                    self.add_listing(parsed.bytes, KeyListing::of_jwk(jwk, &origin));
                }
                if parsed.is_from_certificate {
                    origin.push_str(" (a certificate's key alone; the rest is not checked)");
                }
                Credential::Key(TrustedKey::new(*key, &origin))
            }
        }
    }
}
