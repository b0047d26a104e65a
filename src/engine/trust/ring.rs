//! The order in which a signer's keys are looked for.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::slice;
use std::sync::LazyLock;

use super::{GivenKey, KeyError, KeyList, Origin, PublicKey, TrustedKey};
use crate::engine::digest::Digest;

pub const PUBLISHER: &str = "publisher:defaultsettlement";

// The pin is the key that section 5 of the Continuity specification publishes.
pub const PINNED_IDENTITY: &str = "agent:defaultverifier:continuity-v1";
pub const PINNED_KID: &str = "defaultverifier-evaluator-ed25519-1";
const PINNED_KEY: &str = "ad88901c016e2f196ffc6d150227588288f70fe897f54938ef0eeaa567563ee0";
/// From this version on, bindings are authoritative and the pin is off.
const AUTHORITATIVE_BINDINGS: u64 = 2;

static PIN: LazyLock<Option<TrustedKey>> = LazyLock::new(|| {
    let key = PublicKey::from_bytes(&Digest::from_hex(PINNED_KEY)?.0).ok()?;
    Some(TrustedKey::new(key, Origin::Pin))
});

/// Whether `text` matches `^agent:[a-z0-9]+(:[A-Za-z0-9._-]+)*$`.
pub fn is_agent_id(text: &str) -> bool {
    let is_name = |part: &str| {
        part.bytes()
            .all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
    };
    let is_suffix = |part: &str| {
        part.bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte))
    };
    text.strip_prefix("agent:").is_some_and(|rest| {
        let mut parts = rest.split(':').enumerate();
        parts.all(|(index, part)| {
            !part.is_empty()
                && if index == 0 {
                    is_name(part)
                } else {
                    is_suffix(part)
                }
        })
    })
}

/// Who a receipt says signed it, and in which capacity.
#[derive(Clone, Copy, Debug)]
pub enum Signer<'a> {
    Unnamed,
    Evaluator(&'a str),
    Executor(&'a str),
    /// With the key that the assertion presents, which a trusted fingerprint can vouch for.
    Publisher(&'a str, Option<&'a [u8; 32]>),
    /// A SAR's `verifier_kid`.
    Witness(&'a str),
}

impl<'a> Signer<'a> {
    pub fn name(self) -> Option<&'a str> {
        match self {
            Self::Unnamed => None,
            Self::Evaluator(name)
            | Self::Executor(name)
            | Self::Publisher(name, _)
            | Self::Witness(name) => Some(name),
        }
    }
}

/// The keys that are trusted for one signer.
#[derive(Debug)]
pub enum Keys<'a> {
    /// Something names this signer, so a signature under any other key is not theirs. The list is empty when
    /// the publisher is known only by a fingerprint and the assertion presents another key.
    Named(Cow<'a, [TrustedKey]>),
    /// These were given without an identity, so the signer's own key may simply be missing.
    Bare(&'a [TrustedKey]),
    None,
}

impl Keys<'_> {
    pub fn list(&self) -> &[TrustedKey] {
        match self {
            Self::Named(keys) => keys,
            Self::Bare(keys) => keys,
            Self::None => &[],
        }
    }

    pub fn find(&self, raw: &[u8; 32]) -> Option<&TrustedKey> {
        self.list()
            .iter()
            .find(|key| key.public().as_bytes() == raw)
    }
}

/// The keys that the user trusts. The default trusts only the issuer's published evaluator key.
#[derive(Clone, Debug, Default)]
pub struct Trust {
    bare: Vec<TrustedKey>,
    scoped: BTreeMap<String, Vec<TrustedKey>>,
    bound: BTreeMap<String, TrustedKey>,
    pin_is_off: bool,
    /// The publisher's keys are kept apart from all others, since they speak for assertions alone.
    scoped_publishers: Vec<TrustedKey>,
    publishers: Vec<TrustedKey>,
    publication_keys: Vec<TrustedKey>,
    publisher_fingerprints: Vec<(Digest, Origin)>,
    list: Option<KeyList>,
}

impl Trust {
    /// Trusts a key for every signer that nothing else names. `given` says where it came from, for reports.
    /// A publication-key document is trusted for binding assertions alone.
    pub fn add_key(&mut self, key: GivenKey, given: &str) -> Result<(), KeyError> {
        match key {
            GivenKey::Plain(key) => add(&mut self.bare, key, given),
            GivenKey::Publication(key) => add(&mut self.publication_keys, key, given),
            GivenKey::Fingerprint(_) => return Err(KeyError::Fingerprint),
        }
        Ok(())
    }

    /// Trusts a key for one identity, which then has no keys but those given this way.
    pub fn add_key_for(
        &mut self,
        identity: &str,
        key: GivenKey,
        given: &str,
    ) -> Result<(), KeyError> {
        match key {
            GivenKey::Plain(key) | GivenKey::Publication(key) if identity == PUBLISHER => {
                add(&mut self.scoped_publishers, key, given)
            }
            GivenKey::Fingerprint(_) => return Err(KeyError::Fingerprint),
            _ if !is_agent_id(identity) => return Err(KeyError::Identity),
            GivenKey::Plain(key) => add(
                self.scoped.entry(identity.to_owned()).or_default(),
                key,
                given,
            ),
            GivenKey::Publication(_) => return Err(KeyError::ForAssertionsOnly),
        }
        Ok(())
    }

    /// Trusts a key or a fingerprint for binding assertions alone.
    pub fn add_publisher(&mut self, key: GivenKey, given: &str) {
        match key {
            GivenKey::Plain(key) | GivenKey::Publication(key) => {
                add(&mut self.publishers, key, given)
            }
            GivenKey::Fingerprint(digest) => self
                .publisher_fingerprints
                .push((digest, Origin::Given(given.to_owned()))),
        }
    }

    /// Takes SAR keys from this list, and cross-checks every other key against it.
    pub fn set_key_list(&mut self, list: KeyList) {
        self.list = Some(list);
    }

    pub(crate) fn key_list(&self) -> Option<&KeyList> {
        self.list.as_ref()
    }

    pub(crate) fn without_key_list(&self) -> Self {
        Self {
            list: None,
            ..self.clone()
        }
    }

    /// Whether a key or a fingerprint was given as the publisher's.
    pub(crate) fn has_publisher(&self) -> bool {
        !self.publishers.is_empty() || !self.publisher_fingerprints.is_empty()
    }

    /// Adopts the contents of an assertion that has been verified.
    pub(crate) fn bind(
        &mut self,
        version: u64,
        published_at: &str,
        given: &str,
        keys: Vec<(String, PublicKey)>,
    ) {
        let origin = Origin::Bindings {
            version,
            published_at: published_at.to_owned(),
            given: given.to_owned(),
        };
        self.pin_is_off = version >= AUTHORITATIVE_BINDINGS;
        self.bound = keys
            .into_iter()
            .map(|(identity, key)| (identity, TrustedKey::new(key, origin.clone())))
            .collect();
    }

    /// The keys from the first source that names the signer, and from no other.
    pub(crate) fn keys_for(&self, signer: Signer) -> Keys<'_> {
        let named = |keys| Keys::Named(Cow::Borrowed(keys));
        let name = signer.name().unwrap_or_default();
        if let Some(keys) = self.scoped.get(name) {
            return named(keys);
        }
        if let Some(key) = self.bound.get(name) {
            return named(slice::from_ref(key));
        }
        match signer {
            Signer::Evaluator(PINNED_IDENTITY) if !self.pin_is_off => named(PIN.as_slice()),
            // The pinned identity signs evaluations only, and no bare key may speak for it.
            _ if name == PINNED_IDENTITY && !self.pin_is_off => Keys::None,
            Signer::Publisher(..) if !self.scoped_publishers.is_empty() => {
                named(&self.scoped_publishers)
            }
            Signer::Publisher(_, presented) if self.has_publisher() => {
                self.publisher_keys(presented)
            }
            Signer::Publisher(..) if !self.publication_keys.is_empty() => {
                named(&self.publication_keys)
            }
            Signer::Witness(kid)
                if let Some(entry) = self.key_list().and_then(|list| list.with_kid(kid)) =>
            {
                named(slice::from_ref(&entry.key))
            }
            _ if self.bare.is_empty() => Keys::None,
            _ => Keys::Bare(&self.bare),
        }
    }

    fn publisher_keys(&self, presented: Option<&[u8; 32]>) -> Keys<'_> {
        let vouched = presented
            .and_then(|raw| PublicKey::from_bytes(raw).ok())
            .and_then(|key| {
                let (_, origin) = self
                    .publisher_fingerprints
                    .iter()
                    .find(|(digest, _)| *digest == key.fingerprint())?;
                Some(TrustedKey::new(key, origin.clone()))
            });
        Keys::Named(self.publishers.iter().cloned().chain(vouched).collect())
    }

    /// Every key that is trusted for anything, with whom it is trusted for.
    pub fn keys(&self) -> impl Iterator<Item = (&str, &TrustedKey)> {
        let bare = self
            .bare
            .iter()
            .map(|key| ("any signer that nothing else names", key));
        let scoped = self
            .scoped
            .iter()
            .flat_map(|(name, keys)| keys.iter().map(move |key| (name.as_str(), key)));
        let bound = self.bound.iter().map(|(name, key)| (name.as_str(), key));
        let publishers = [
            &self.scoped_publishers,
            &self.publishers,
            &self.publication_keys,
        ]
        .into_iter()
        .flatten()
        .map(|key| (PUBLISHER, key));
        let listed = self
            .list
            .iter()
            .flat_map(KeyList::entries)
            .map(|entry| (entry.kid.as_str(), &entry.key));
        let pin = PIN
            .iter()
            .filter(|_| !self.pin_is_off)
            .map(|key| (PINNED_IDENTITY, key));
        bare.chain(scoped)
            .chain(bound)
            .chain(publishers)
            .chain(listed)
            .chain(pin)
    }

    /// The fingerprints that stand for the publisher's key.
    pub fn publisher_fingerprints(&self) -> &[(Digest, Origin)] {
        &self.publisher_fingerprints
    }
}

fn add(keys: &mut Vec<TrustedKey>, key: PublicKey, given: &str) {
    if keys
        .iter()
        .all(|known| known.public().fingerprint() != key.fingerprint())
    {
        keys.push(TrustedKey::new(key, Origin::Given(given.to_owned())));
    }
}
