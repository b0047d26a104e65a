//! Which keys signed what, and which signers have no key.

use indexmap::{IndexMap, IndexSet};

use super::{Audit, TimeSpan};
use crate::engine::digest::Digest;
use crate::engine::trust::{Credential, Trust};

/// A trusted key with the entries that were checked under it, or a signer that has no key.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct KeyUse {
    /// It is none for a signer that has no key.
    pub fingerprint: Option<Digest>,
    /// Where the key came from.
    pub origin: Option<String>,
    /// See [`Trust::standing`].
    pub standing: Option<&'static str>,
    /// Whom, or what, it is trusted for.
    pub trusted_for: Vec<String>,
    /// The signers that its entries name.
    pub signers: Vec<String>,
    /// How many entries it signed, or should have.
    pub count: usize,
    /// How many of those are authentic.
    pub authentic: usize,
    /// Their first and last times.
    pub span: Option<TimeSpan>,
    /// The numbers of its entries' traits, in order.
    groups: Vec<usize>,
}

#[derive(PartialEq, Eq, Hash)]
enum Holder<'a> {
    Key(Digest),
    Signer(Option<&'a str>),
}

impl Audit {
    /// The keys that were used, those that the user gave and nothing used, and then each signer
    /// that has no key.
    pub fn keys(&self, trust: &Trust) -> Vec<KeyUse> {
        let mut uses = IndexMap::<Holder, (KeyUse, IndexSet<&str>)>::new();
        for (number, (traits, group)) in self.table.all_traits().zip(&self.groups).enumerate() {
            let holder = match &traits.key {
                Some(key) => Holder::Key(key.public().fingerprint()),
                // What is of no known format was not checked under any key.
                None if traits.summary.format.id.is_none() => continue,
                None if traits.summary.is_authentic => continue,
                None => Holder::Signer(traits.signer()),
            };
            let (used, signers) = uses.entry(holder).or_default();
            if let Some(key) = &traits.key {
                used.fingerprint = Some(key.public().fingerprint());
                used.origin.get_or_insert_with(|| key.origin().to_owned());
                used.standing = trust.standing(key.public());
            }
            signers.extend(traits.signer());
            used.count += group.count;
            if traits.summary.is_authentic {
                used.authentic += group.count;
            }
            used.span = TimeSpan::join(used.span, group.span);
            used.groups.push(number);
        }
        for grant in trust.grants() {
            let Some(fingerprint) = grant.fingerprint() else {
                continue;
            };
            let holder = Holder::Key(fingerprint);
            if grant.is_built_in() && !uses.contains_key(&holder) {
                continue;
            }
            let (used, _) = uses.entry(holder).or_default();
            used.fingerprint = Some(fingerprint);
            used.origin = used.origin.take().or(grant.origin().map(str::to_owned));
            if let Credential::Key(key) = grant.credential() {
                used.standing = trust.standing(key.public());
            }
            if !used
                .trusted_for
                .iter()
                .any(|name| name == grant.trusted_for())
            {
                used.trusted_for.push(grant.trusted_for().to_owned());
            }
        }
        let mut list = Vec::new();
        for (mut used, signers) in uses.into_values() {
            used.signers = signers.into_iter().map(str::to_owned).collect();
            list.push(used);
        }
        list.sort_by_key(|used| used.fingerprint.is_none());
        list
    }

    /// The entries of one of the [`keys`](Self::keys), in input order.
    pub fn rows_of_key(&self, key: &KeyUse) -> Vec<u32> {
        let is_own = |&row: &u32| {
            key.groups
                .binary_search(&self.table.traits_number(row))
                .is_ok()
        };
        (0..self.len()).filter(is_own).collect()
    }
}
