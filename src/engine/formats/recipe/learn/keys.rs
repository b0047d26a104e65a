//! The keys that are tried on a sample. None of them becomes trusted by that.

use foldhash::HashSet;

use super::places::{FoundText, name_has};
use crate::engine::formats::signature_only::presented_key;
use crate::engine::json::Json;
use crate::engine::trust::{Credential, Grant, KeyBytes, PublicKey, Trust};

const MAX_KEYS: usize = 64;

pub struct Keyring<'a> {
    given: Vec<(&'a Grant, &'a PublicKey)>,
}

impl<'a> Keyring<'a> {
    pub fn new(trust: &'a Trust) -> Self {
        let mut given = Vec::new();
        for grant in trust.grants().iter().filter(|grant| !grant.is_built_in()) {
            if let Credential::Key(key) = grant.credential() {
                given.push((grant, key.public()));
            }
        }
        Self { given }
    }

    pub fn is_empty(&self) -> bool {
        self.given.is_empty()
    }

    /// The keys to try on the sample with these places, each with its cost, the cheapest first.
    pub fn keys_for(&self, places: &[FoundText]) -> Vec<(usize, PublicKey)> {
        let (likely, others) = if self.is_empty() {
            presented(places)
        } else {
            self.given_for(places)
        };
        let surcharge = if likely.is_empty() { 0 } else { 4 };
        let others_cost = surcharge + others.len().max(1).ilog2() as usize;
        let likely = likely.into_iter().map(|key| (0, key));
        let others = others.into_iter().map(|key| (others_cost, key));
        let mut seen = HashSet::default();
        let keys = likely.chain(others);
        let distinct = keys.filter(|(_, key)| seen.insert(key.bytes()));
        distinct.take(MAX_KEYS).collect()
    }

    /// The user's keys: those that the sample names or presents, and the others.
    fn given_for(&self, places: &[FoundText]) -> (Vec<PublicKey>, Vec<PublicKey>) {
        if let [(_, only)] = self.given[..] {
            return (vec![only.clone()], Vec::new());
        }
        let values = places.iter().map(|place| place.value);
        let texts: HashSet<_> = values.clone().filter_map(Json::as_str).collect();
        let shown: HashSet<_> = values.filter_map(key_in).collect();
        let mut likely = Vec::new();
        let mut others = Vec::new();
        for &(grant, key) in &self.given {
            let is_named = grant.signer.as_deref().is_some_and(|id| texts.contains(id));
            if is_named || shown.contains(&key.bytes()) {
                likely.push(key.clone());
            } else {
                others.push(key.clone());
            }
        }
        (likely, others)
    }

    /// Whether the user gave this key under this name.
    pub fn names(&self, key: &PublicKey, name: &str) -> bool {
        let mut given = self.given.iter();
        given.any(|(grant, own)| grant.signer.as_deref() == Some(name) && *own == key)
    }
}

/// The keys in members with a key's name, and the others. Half of all digests pass for a key.
fn presented(places: &[FoundText]) -> (Vec<PublicKey>, Vec<PublicKey>) {
    const WORDS: [&str; 9] = [
        "key", "pub", "pk", "signer", "issuer", "did", "jwk", "method", "by",
    ];
    let mut likely = Vec::new();
    let mut others = Vec::new();
    for place in places {
        if let Some(Ok(key)) = key_in(place.value).map(PublicKey::new) {
            if name_has(&place.pointer, &WORDS) {
                likely.push(key);
            } else {
                others.push(key);
            }
        }
    }
    (likely, others)
}

/// The key that a recipe would read here. Values that cannot be one are passed over quickly.
pub fn key_in(value: &Json) -> Option<KeyBytes> {
    let has_room = |text: &str| (43..4096).contains(&text.len());
    let could_be_one = value.as_str().is_some_and(has_room) || value.get("kty").is_some();
    could_be_one.then(|| presented_key(value))?
}
