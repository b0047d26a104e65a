//! A JWKS, or any other `{"keys": [...]}`.

use std::collections::HashSet;

use super::{
    Credential, Grant, KeyBytes, KeyError, KeyListing, KeyStatus, PublicKey, Rank, Role, Trust,
    TrustedKey, jwk,
};
use crate::engine::json::{Json, Object, quoted};
use crate::engine::read::{ReadError, read_json};

/// Why a key list cannot be used. Entries are counted from 1.
#[derive(Clone, Debug, thiserror::Error)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum KeyListError {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("it is not an object with a \"keys\" array")]
    Shape,
    #[error("entry {0} gives two different keys")]
    Inconsistent(usize),
    #[error("the kid {0} stands twice")]
    RepeatedKid(String),
}

/// Published keys. A list supplies the key for a format with key ids. For other formats it is
/// only a cross-check.
#[derive(Clone, Debug, Default)]
pub struct KeyList {
    grants: Vec<Grant>,
    listings: Vec<(KeyBytes, KeyListing)>,
    unusable: Vec<String>,
}

impl KeyList {
    /// Reads a list. `origin` says where it came from, for reports.
    pub fn parse(bytes: &[u8], origin: &str) -> Result<Self, KeyListError> {
        let document = read_json(bytes)?;
        let entries = document
            .get("keys")
            .and_then(Json::as_array)
            .ok_or(KeyListError::Shape)?;
        let mut list = Self::default();
        let mut kids = HashSet::new();
        for (number, entry) in (1..).zip(entries) {
            let Some(entry) = entry.as_object() else {
                list.unusable.push(format!(
                    "entry {number} cannot be used: it is not an object"
                ));
                continue;
            };
            if let Some(kid) = entry.text("kid")
                && !kids.insert(kid)
            {
                return Err(KeyListError::RepeatedKid(quoted(kid)));
            }
            list.add(number, entry, origin)?;
        }
        Ok(list)
    }

    /// A sentence on each entry that cannot be used.
    pub fn unusable_entries(&self) -> &[String] {
        &self.unusable
    }

    fn add(&mut self, number: usize, entry: &Object, origin: &str) -> Result<(), KeyListError> {
        let stated = jwk::stated_key(entry);
        if stated == Err(KeyError::Inconsistent) {
            return Err(KeyListError::Inconsistent(number));
        }
        let listing = KeyListing::published(entry, origin);
        let key = jwk::usable_key(entry).and_then(PublicKey::new);
        let credential = match &key {
            Ok(key) => Credential::Key(TrustedKey::new(key.clone(), origin)),
            Err(error) => {
                let kid = listing
                    .kid()
                    .map_or(String::new(), |kid| format!(" ({})", quoted(kid)));
                self.unusable
                    .push(format!("entry {number}{kid} cannot be used: {error}"));
                Credential::Unusable(format!("{} cannot be used: {error}", listing.describe()))
            }
        };
        match listing.kid() {
            Some(kid) => self.grants.push(Grant {
                credential,
                signer: Some(kid.to_owned()),
                role: Some(Role::KEY_ID),
                rank: Rank::KeyList,
            }),
            None if key.is_ok() => {
                self.unusable.push(format!(
                    "entry {number} has no kid, so it is only a cross-check"
                ));
            }
            None => {}
        }
        // A revocation counts even in an entry that is otherwise misspelled.
        if let Ok(bytes) = stated
            && (key.is_ok() || listing.status == KeyStatus::Revoked)
        {
            self.listings.push((bytes, listing));
        }
        Ok(())
    }
}

impl Trust {
    /// Takes keys from this list by their `kid`, and cross-checks every other key against it. Two
    /// lists may share a `kid` only if they give it the same key.
    pub fn add_key_list(&mut self, list: KeyList) -> Result<(), KeyListError> {
        for grant in &list.grants {
            let kid = grant.signer.as_deref().unwrap_or_default();
            let differs = |known: &Grant| known.fingerprint() != grant.fingerprint();
            if self.listed_as(kid).is_some_and(differs) {
                return Err(KeyListError::RepeatedKid(quoted(kid)));
            }
        }
        for grant in list.grants {
            self.grant(grant);
        }
        for (bytes, listing) in list.listings {
            self.add_listing(bytes, listing);
        }
        self.has_key_list = true;
        Ok(())
    }
}
