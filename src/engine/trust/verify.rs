//! The one function that decides whether a signature holds.

use std::sync::Arc;

use super::{KeyBytes, Keys, PublicKey, Signature, TrustedKey};
use crate::engine::statement::Statement;

/// That a trusted key signed a statement. Only [`verify`] makes one, and no report is verified or
/// gives out a claim without one.
#[derive(Clone, Debug)]
pub struct Proof {
    statement: Arc<Statement>,
    key: TrustedKey,
}

impl Proof {
    pub fn statement(&self) -> &Statement {
        &self.statement
    }

    pub fn key(&self) -> &TrustedKey {
        &self.key
    }
}

/// What a receipt offers to show that it is at least whole, when no trusted key verifies it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SelfCheck {
    Nothing,
    /// It presents this key.
    Key(KeyBytes),
    /// It states the digest of its signed bytes correctly.
    DigestMatches,
}

impl SelfCheck {
    pub fn presented_key(self) -> Option<KeyBytes> {
        match self {
            Self::Key(bytes) => Some(bytes),
            Self::Nothing | Self::DigestMatches => None,
        }
    }
}

#[derive(Debug)]
pub enum Verification {
    /// A trusted key verifies it.
    Valid(Proof),
    /// There is no key to try.
    NoKey,
    /// The receipt is whole, and no trusted key is named for its signer. The user lacks a key, and
    /// nothing shows a forgery.
    UntrustedKey,
    /// It was altered, or someone else signed it.
    Invalid,
}

/// Tries the trusted keys. Only if none verifies does `self_check` matter, and then only to tell a
/// forgery from a key that the user lacks.
pub fn verify(
    statement: &Arc<Statement>,
    signature: &Signature,
    keys: &Keys,
    self_check: SelfCheck,
) -> Verification {
    let message = statement.message();
    let presented = self_check.presented_key();

    // A trusted key that the receipt presents is the likeliest, so it goes first.
    let likeliest = presented.and_then(|bytes| keys.find(bytes));
    let others = keys
        .iter()
        .filter(|key| Some(key.public().bytes()) != presented);
    for key in likeliest.into_iter().chain(others) {
        if key.public().verifies(&message, signature) {
            return Verification::Valid(Proof {
                statement: statement.clone(),
                key: key.clone(),
            });
        }
    }

    // The key that should have signed is known, and it did not.
    if keys.are_named() || likeliest.is_some() {
        return Verification::Invalid;
    }
    match self_check {
        SelfCheck::Key(bytes) => match PublicKey::new(bytes) {
            Ok(key) if key.verifies(&message, signature) => Verification::UntrustedKey,
            _ => Verification::Invalid,
        },
        _ if keys.list.is_empty() => Verification::NoKey,
        SelfCheck::DigestMatches => Verification::UntrustedKey,
        SelfCheck::Nothing => Verification::Invalid,
    }
}
