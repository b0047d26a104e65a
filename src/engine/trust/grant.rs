//! A grant trusts one key for a signer and a role.

use super::TrustedKey;
use crate::engine::digest::Digest;

/// The capacity in which a signer signs. It prints as what is signed in it, such as "evaluations".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Role(pub &'static str);

impl Role {
    /// The signer is known by a key id, which a key list can supply the key for.
    pub const KEY_ID: Self = Self("receipts with this key id");
}

/// Who a receipt says signed it.
#[derive(Clone, Copy, Debug)]
pub struct Signer<'a> {
    pub name: Option<&'a str>,
    pub role: Role,
}

/// Where a grant came from. An earlier rank that names a signer shuts out all later ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// The user gave the key with a name.
    Named,
    /// A verified statement of a publisher binds the key to the name.
    Bound,
    BuiltIn,
    /// The user gave the key as a publisher's.
    Publisher,
    /// The user gave a key whose document says that it is a publisher's.
    PublicationDocument,
    KeyList,
    /// The user gave the key with no name.
    Bare,
}

/// What a grant holds in the way of a key.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Credential {
    /// The key.
    Key(TrustedKey),
    /// Whichever key has this fingerprint.
    Fingerprint {
        /// The fingerprint.
        fingerprint: Digest,
        /// Where it came from.
        origin: String,
    },
    /// No key, for this reason. The grant still shuts out later ranks.
    Unusable(String),
}

/// A key, with whom it speaks for and for what.
#[derive(Clone, Debug)]
pub struct Grant {
    pub(in crate::engine) credential: Credential,
    /// With none, it speaks for any signer.
    pub(in crate::engine) signer: Option<String>,
    /// With none, it serves every role.
    pub(in crate::engine) role: Option<Role>,
    pub(in crate::engine) rank: Rank,
}

impl Grant {
    /// The key, or what stands for it.
    pub fn credential(&self) -> &Credential {
        &self.credential
    }

    /// The key's fingerprint, if there is a key.
    pub fn fingerprint(&self) -> Option<Digest> {
        match &self.credential {
            Credential::Key(key) => Some(key.public().fingerprint()),
            Credential::Fingerprint { fingerprint, .. } => Some(*fingerprint),
            Credential::Unusable(_) => None,
        }
    }

    /// Where the key came from, if there is a key.
    pub fn origin(&self) -> Option<&str> {
        match &self.credential {
            Credential::Key(key) => Some(key.origin()),
            Credential::Fingerprint { origin, .. } => Some(origin),
            Credential::Unusable(_) => None,
        }
    }

    /// Whom, or what, it is trusted for.
    pub fn trusted_for(&self) -> &str {
        match (&self.signer, self.role) {
            (Some(signer), _) => signer,
            (None, Some(role)) => role.0,
            (None, None) => "any signer that nothing else names",
        }
    }

    /// Whether it is part of the program, and did not come from the user.
    pub fn is_built_in(&self) -> bool {
        self.rank == Rank::BuiltIn
    }

    pub(super) fn serves(&self, role: Role) -> bool {
        self.role.is_none_or(|own| own == role)
    }

    pub(super) fn repeats(&self, other: &Self) -> bool {
        self.fingerprint() == other.fingerprint()
            && self.role == other.role
            && self.rank == other.rank
    }
}
