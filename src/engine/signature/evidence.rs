//! The words for how a signature check came out. Nothing here decides anything.

use super::{Attempt, key_by_name};
use crate::engine::json::quoted;
use crate::engine::report::{Evidence, Outcome, listed};
use crate::engine::trust::{Rank, TrustedKey, Verification};

fn describe(key: &TrustedKey) -> String {
    format!(
        "key {} from {}",
        key.public().fingerprint().short(),
        key.origin()
    )
}

fn at_signer(attempt: &Attempt, evidence: Evidence) -> Evidence {
    evidence.at_each(attempt.request.document, attempt.request.signer_at)
}

fn signer_name(attempt: &Attempt) -> String {
    attempt
        .request
        .signer
        .name
        .map_or("this receipt".to_owned(), quoted)
}

pub fn missing_key(attempt: &Attempt) -> Evidence {
    let Attempt { request, keys, .. } = attempt;
    let whom = signer_name(attempt);
    let message = match keys.unusable {
        Some(reason) => format!("No key is trusted for {whom}: {reason}."),
        None if keys.list.is_empty() => format!("No key is trusted for {whom}."),
        None if was_signed_with_a_given_seed(attempt) => {
            "What you gave as a key is the signer's private key. Treat it as exposed.".to_owned()
        }
        None => format!("No key that you gave signed this, and none is named for {whom}."),
    };
    let given = if keys.list.is_empty() {
        "none".to_owned()
    } else {
        listed(keys.iter().map(describe), ", ")
    };
    let evidence = Evidence::says(message)
        .expected("the signer's public key", given)
        .needing((request.key_need)(request.signer));
    let evidence = at_signer(attempt, evidence);
    let Some(presented) = request.self_check.presented_key() else {
        return evidence;
    };
    let own_key =
        Evidence::says("No key inside a receipt is trusted. Confirm this fingerprint elsewhere.")
            .expected("a key that you trust", presented.fingerprint().to_string())
            .at_each(request.document, request.key_at);
    evidence.step("Presents its own key", Outcome::Skipped, own_key)
}

fn was_signed_with_a_given_seed(attempt: &Attempt) -> bool {
    let ([only], Some(presented)) = (
        attempt.keys.list.as_slice(),
        attempt.request.self_check.presented_key(),
    ) else {
        return false;
    };
    only.public_key_as_seed()
        .is_some_and(|key| key.bytes() == presented)
}

/// The way from the signer's name, through what binds it, to the key and its entries in a list.
pub fn path_to_key(attempt: &Attempt) -> Evidence {
    let Some(key) = attempt.key() else {
        let message = if attempt.keys.list.is_empty() {
            "The signer's key is known by its fingerprint.".to_owned()
        } else {
            let keys = listed(attempt.keys.iter().map(describe), ", ");
            format!("These are trusted for the signer: {keys}.")
        };
        return at_signer(attempt, Evidence::says(message));
    };
    let mut path = at_signer(
        attempt,
        Evidence::says(format!("The {} is trusted.", describe(key))),
    );
    if let Some(name) = attempt.request.signer.name {
        let identity = Evidence::says(format!("The receipt names {} as its signer.", quoted(name)));
        let title = format!("Signer {}", quoted(name).trim_matches('"'));
        path = path.step(title, Outcome::Pass, at_signer(attempt, identity));
    }
    let (title, reason) = match attempt.keys.rank {
        Some(Rank::Named) => (
            "Given for this signer",
            "It was given for this signer alone",
        ),
        Some(Rank::Bound) => (
            "Bound by the publisher",
            "A statement that verified under the publisher's key binds it",
        ),
        Some(Rank::BuiltIn) => ("Built in", "The specification publishes it for this signer"),
        Some(Rank::Publisher | Rank::PublicationDocument) => {
            ("Given as the publisher's", "It is trusted for nothing else")
        }
        Some(Rank::KeyList) => (
            "Named by the key list",
            "The list gives it under this key id",
        ),
        Some(Rank::Bare) | None => (
            "Given for any signer",
            "It was given with no name, so it does not confirm the signer's",
        ),
    };
    let origin = Evidence::says(format!("The key comes from {}. {reason}.", key.origin()));
    let fingerprint = key.public().fingerprint();
    let details = Evidence::says(format!("Its fingerprint is {fingerprint}."));
    path = path.step(title, Outcome::Pass, origin);
    path = path.step(
        format!("Key {}", fingerprint.short()),
        Outcome::Pass,
        details,
    );
    for listing in attempt.trust.listings(key.public()) {
        let entry = Evidence::says(format!("The same key is {}.", listing.describe()));
        let title = listing
            .kid()
            .map_or("Listed".to_owned(), |kid| format!("Listed as {kid}"));
        path = path.step(title, Outcome::Pass, entry);
    }
    path
}

pub fn validity(attempt: &Attempt) -> Evidence {
    let under = match (attempt.key(), attempt.keys.list.len()) {
        (Some(key), _) => format!(
            "under the trusted key {}",
            key.public().fingerprint().short()
        ),
        (None, 0) if attempt.has_key() => "under a key with the trusted fingerprint".to_owned(),
        (None, 0) => "even under the key that the receipt presents".to_owned(),
        (None, count) => format!("under any of the {count} trusted keys"),
    };
    if let Ok(Verification::Valid(_)) = attempt.verification {
        return Evidence::says(format!("The signature verifies {under}."))
            .at(attempt.request.document, "");
    }
    let evidence = Evidence::says(format!("The signature does not verify {under}."));
    let evidence = evidence.at(attempt.request.document, "");
    match attempt.request.guess {
        Some(guess) if !attempt.keys.are_named() => evidence.guessing(guess),
        _ => evidence,
    }
}

pub fn named_identity(attempt: &Attempt) -> Evidence {
    let message = format!("The key is trusted for {} by name.", signer_name(attempt));
    at_signer(attempt, Evidence::says(message))
}

pub fn unconfirmed_identity(attempt: &Attempt) -> Evidence {
    let key = attempt.key().map(describe).unwrap_or_default();
    let message = format!(
        "It verifies under {key}, which you gave with no name, so its holder may not be {}.",
        signer_name(attempt)
    );
    at_signer(
        attempt,
        Evidence::says(message).needing(key_by_name(attempt.request.signer)),
    )
}
