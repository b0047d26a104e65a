//! Trust is one list of grants. A signer's keys are those of the first rank that names it.

use std::borrow::Cow;

use foldhash::HashMap;

use super::{Credential, Grant, KeyBytes, KeyListing, PublicKey, Rank, Signer, TrustedKey};

/// The keys that are trusted for one signer.
#[derive(Debug, Default)]
pub struct Keys<'a> {
    /// It is none if no grant covers the signer.
    pub rank: Option<Rank>,
    pub list: Vec<Cow<'a, TrustedKey>>,
    /// Why a grant that names the signer has no key.
    pub unusable: Option<&'a str>,
}

impl Keys<'_> {
    /// Whether they are this signer's by name, so that a signature under any other is not theirs.
    pub fn are_named(&self) -> bool {
        self.rank.is_some_and(|rank| rank != Rank::Bare) && !self.are_withheld()
    }

    /// Whether a grant names the signer, but has no key to give.
    pub fn are_withheld(&self) -> bool {
        self.list.is_empty() && self.unusable.is_some()
    }

    pub fn iter(&self) -> impl Iterator<Item = &TrustedKey> {
        self.list.iter().map(|key| &**key)
    }

    pub fn find(&self, bytes: KeyBytes) -> Option<&TrustedKey> {
        self.iter().find(|key| key.public().bytes() == bytes)
    }
}

/// The keys that the user trusts. The default has only those that are built in.
#[derive(Clone, Debug)]
pub struct Trust {
    grants: Vec<Grant>,
    /// Positions in `grants`: those for each name, and those for any signer.
    by_signer: HashMap<String, Vec<usize>>,
    for_anyone: Vec<usize>,
    listings: HashMap<KeyBytes, Vec<KeyListing>>,
    pub(in crate::engine) has_key_list: bool,
    /// The version of the publisher's statement that the `Bound` grants came from.
    pub(in crate::engine) bindings_version: Option<u64>,
}

impl Trust {
    pub(in crate::engine) fn empty() -> Self {
        Self {
            grants: Vec::new(),
            by_signer: HashMap::default(),
            for_anyone: Vec::new(),
            listings: HashMap::default(),
            has_key_list: false,
            bindings_version: None,
        }
    }

    /// Every grant, in the order in which they were added.
    pub fn grants(&self) -> &[Grant] {
        &self.grants
    }

    /// The worst that a key list or a JWK says of this key, such as `retired`.
    pub fn standing(&self, key: &PublicKey) -> Option<&'static str> {
        let worst = self
            .listings(key)
            .iter()
            .map(|listing| listing.status)
            .max()?;
        Some(worst.name())
    }

    pub(in crate::engine) fn grant(&mut self, grant: Grant) {
        let positions = match &grant.signer {
            Some(signer) => self.by_signer.entry(signer.clone()).or_default(),
            None => &mut self.for_anyone,
        };
        if !positions
            .iter()
            .any(|&position| self.grants[position].repeats(&grant))
        {
            positions.push(self.grants.len());
            self.grants.push(grant);
        }
    }

    /// Takes back every grant of one rank.
    pub(in crate::engine) fn withdraw(&mut self, rank: Rank) {
        self.by_signer.clear();
        self.for_anyone.clear();
        for grant in std::mem::take(&mut self.grants) {
            if grant.rank != rank {
                self.grant(grant);
            }
        }
    }

    pub(in crate::engine) fn add_listing(&mut self, key: KeyBytes, listing: KeyListing) {
        self.listings.entry(key).or_default().push(listing);
    }

    /// Every entry that holds this key. A list may have the same key under several ids.
    pub(in crate::engine) fn listings(&self, key: &PublicKey) -> &[KeyListing] {
        self.listings.get(&key.bytes()).map_or(&[], Vec::as_slice)
    }

    /// The grant that a key list makes under this key id.
    pub(in crate::engine) fn listed_as(&self, kid: &str) -> Option<&Grant> {
        self.grants_for(Some(kid))
            .find(|grant| grant.rank == Rank::KeyList)
    }

    /// Whether the user gave one key, with no name, and nothing else that names signers.
    pub(in crate::engine) fn has_lone_bare_key(&self) -> bool {
        let ranks = self.grants.iter().map(|grant| grant.rank);
        let mut given = ranks
            .filter(|rank| matches!(rank, Rank::Named | Rank::PublicationDocument | Rank::Bare));
        given.next() == Some(Rank::Bare)
            && given.next().is_none()
            && self.bindings_version.is_none()
    }

    fn grants_for(&self, name: Option<&str>) -> impl Iterator<Item = &Grant> + Clone {
        let named = name.and_then(|name| self.by_signer.get(name));
        let positions = named.into_iter().flatten().chain(&self.for_anyone);
        positions.map(|&position| &self.grants[position])
    }

    /// The keys from the first rank that covers the signer, and from no other. `presented` is the
    /// key in the receipt, which counts only if a trusted fingerprint is its own.
    pub(in crate::engine) fn keys_for(
        &self,
        signer: Signer,
        presented: Option<KeyBytes>,
    ) -> Keys<'_> {
        let grants = self
            .grants_for(signer.name)
            .filter(|grant| grant.serves(signer.role));
        let rank = grants.clone().map(|grant| grant.rank).min();
        let mut keys = Keys {
            rank,
            ..Keys::default()
        };
        for grant in grants.filter(|grant| Some(grant.rank) == rank) {
            match &grant.credential {
                Credential::Key(key) => keys.list.push(Cow::Borrowed(key)),
                Credential::Unusable(reason) => keys.unusable = Some(reason),
                Credential::Fingerprint {
                    fingerprint,
                    origin,
                } => {
                    let vouched = presented.filter(|bytes| bytes.fingerprint() == *fingerprint);
                    if let Some(Ok(key)) = vouched.map(PublicKey::new) {
                        keys.list.push(Cow::Owned(TrustedKey::new(key, origin)));
                    }
                }
            }
        }
        keys
    }
}
