//! `sar-keys.json`, or a JWKS.

use std::collections::HashMap;

use super::key_forms::{from_jwk, is_of_another_type};
use super::{KeyError, Origin, PublicKey, TrustedKey};
use crate::engine::json::{Json, Object, quoted};
use crate::engine::source::{ReadError, read_json};
use crate::engine::time::Instant;

/// Why a key list cannot be used. Entries are counted from 1.
#[derive(Clone, Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum KeyListError {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("it is not an object with a \"keys\" array of objects")]
    Shape,
    #[error("entry {0} has no usable key: {1}")]
    Key(usize, KeyError),
    #[error("entry {0} has no usable \"{1}\"")]
    Member(usize, &'static str),
    #[error("the kid {0} stands twice")]
    RepeatedKid(String),
}

/// One entry of the list.
#[derive(Clone, Debug)]
pub struct Listed {
    pub kid: String,
    pub key: TrustedKey,
    pub usage: Option<String>,
    pub status: Option<String>,
    pub not_before: Option<(Instant, String)>,
}

/// Published keys. The list supplies a SAR's key; for other formats it is only a cross-check.
#[derive(Clone, Debug, Default)]
pub struct KeyList {
    entries: Vec<Listed>,
    by_kid: HashMap<String, usize>,
    by_key: HashMap<[u8; 32], Vec<usize>>,
}

impl KeyList {
    /// Reads a list. `given` says where it came from, for reports.
    pub fn parse(bytes: &[u8], given: &str) -> Result<Self, KeyListError> {
        let document = read_json(bytes)?;
        let keys = document
            .get("keys")
            .and_then(Json::as_array)
            .ok_or(KeyListError::Shape)?;
        let mut list = Self::default();
        for (number, entry) in (1..).zip(keys) {
            let entry = entry.as_object().ok_or(KeyListError::Shape)?;
            if !is_of_another_type(entry) {
                let key = from_jwk(entry).map_err(|error| KeyListError::Key(number, error))?;
                list.add(
                    listed(entry, key, given).map_err(|name| KeyListError::Member(number, name))?,
                )?;
            }
        }
        Ok(list)
    }

    fn add(&mut self, entry: Listed) -> Result<(), KeyListError> {
        if self
            .by_kid
            .insert(entry.kid.clone(), self.entries.len())
            .is_some()
        {
            return Err(KeyListError::RepeatedKid(quoted(&entry.kid)));
        }
        self.by_key
            .entry(*entry.key.public().as_bytes())
            .or_default()
            .push(self.entries.len());
        self.entries.push(entry);
        Ok(())
    }

    pub(crate) fn entries(&self) -> &[Listed] {
        &self.entries
    }

    pub(crate) fn with_kid(&self, kid: &str) -> Option<&Listed> {
        self.by_kid.get(kid).map(|&index| &self.entries[index])
    }

    /// Every entry that holds these key bytes. The published list has twins.
    pub(crate) fn holding(&self, key: &PublicKey) -> Vec<&Listed> {
        self.by_key
            .get(key.as_bytes())
            .into_iter()
            .flatten()
            .map(|&index| &self.entries[index])
            .collect()
    }
}

/// The error is the name of the member that cannot be used.
fn listed(entry: &Object, key: PublicKey, given: &str) -> Result<Listed, &'static str> {
    let optional = |name| match entry.get(name) {
        None | Some(Json::Null) => Ok(None),
        Some(value) => value.as_str().map(|text| Some(text.to_owned())).ok_or(name),
    };
    let kid = optional("kid")?.ok_or("kid")?;
    let not_before = match optional("not_before")? {
        Some(text) => Some((Instant::parse(&text).ok_or("not_before")?, text)),
        None => None,
    };
    let key = TrustedKey::new(
        key,
        Origin::List {
            kid: kid.clone(),
            given: given.to_owned(),
        },
    );
    Ok(Listed {
        kid,
        key,
        usage: optional("use")?,
        status: optional("status")?,
        not_before,
    })
}
