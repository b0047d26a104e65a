//! A key with where it came from. Holding one shows that no receipt supplied it.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use super::PublicKey;

/// A key that came from the user or is built in. It never came from a receipt.
#[derive(Clone, Debug)]
pub struct TrustedKey(Arc<KeyWithOrigin>);

/// Every core reads this while the others count references to it, so it gets a cache line of its
/// own.
#[derive(Debug)]
#[repr(align(128))]
struct KeyWithOrigin {
    key: PublicKey,
    origin: String,
    as_seed: OnceLock<Option<PublicKey>>,
}

impl TrustedKey {
    pub(in crate::engine) fn new(key: PublicKey, origin: &str) -> Self {
        Self(Arc::new(KeyWithOrigin {
            key,
            origin: origin.to_owned(),
            as_seed: OnceLock::new(),
        }))
    }

    /// The public key that it would have, were it a private seed that was given by mistake.
    pub(in crate::engine) fn public_key_as_seed(&self) -> Option<&PublicKey> {
        let derive = || self.public().bytes().public_key_as_seed().ok();
        self.0.as_seed.get_or_init(derive).as_ref()
    }

    /// The key itself.
    pub fn public(&self) -> &PublicKey {
        &self.0.key
    }

    /// Where it came from, as the words that follow "key from".
    pub fn origin(&self) -> &str {
        &self.0.origin
    }
}

impl PartialEq for TrustedKey {
    fn eq(&self, other: &Self) -> bool {
        self.public() == other.public() && self.origin() == other.origin()
    }
}

impl Eq for TrustedKey {}

impl Hash for TrustedKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.public().fingerprint().hash(state);
    }
}
