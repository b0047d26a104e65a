//! Finds the signer's key and checks the signature, for every format.

use super::fields::listed;
use crate::engine::json::quoted;
use crate::engine::report::{Evidence, Input, Outcome, Rule, Sheet, Signed, Suspect, cite};
use crate::engine::trust::{Keys, Origin, PublicKey, Signer, Trust, TrustedKey};

pub static KEY: Rule = Rule {
    id: "signature.key",
    title: "A trusted key",
    text: "There is a key for this signer that came from you or the built-in pin, never from the receipt.",
    source: "EZA evidence receipts; Continuity v0.1 section 5",
    advice: "Get the signer's public key from a source you trust, and add --key KEY.",
};
pub static VALID: Rule = Rule {
    id: "signature.valid",
    title: "Signature holds",
    text: "The Ed25519 signature verifies over the signed bytes under a trusted key, by the strict rules.",
    source: "RFC 8032 section 5.1.7",
    advice: "Do not rely on it. Check the key, then ask for the original.",
};
pub static TIMESTAMP: Rule = Rule {
    id: "payload.timestamp",
    title: "Valid time",
    text: "The record's time is an RFC 3339 date-time, with seconds and an offset.",
    source: cite::ISSUER,
    advice: "Ask the signer when this was.",
};

pub const RULES: &[&Rule] = &[&KEY, &VALID];

/// What a receipt offers to show that it is at least whole, when no trusted key verifies it.
#[derive(Clone, Copy)]
pub enum SelfCheck {
    None,
    /// The key that it presents.
    Key([u8; 32]),
    /// It states the digest of its signed bytes correctly.
    DigestMatches,
}

pub struct Request<'a> {
    pub signer: Signer<'a>,
    /// The statement and the signature, or the rule that kept them from being read.
    pub input: Result<(&'a Signed, [u8; 64]), &'static Rule>,
    pub self_check: SelfCheck,
    /// The document that holds the signed bytes.
    pub document: &'static str,
    /// Where that document names the signer.
    pub signer_at: Option<&'a str>,
}

/// Decides both rules, and returns the keys that are trusted for the signer.
pub fn check<'t>(sheet: &mut Sheet, trust: &'t Trust, request: &Request) -> Keys<'t> {
    let keys = trust.keys_for(request.signer);
    let presented = match request.self_check {
        SelfCheck::Key(raw) => keys.find(&raw),
        _ => None,
    };
    let input = request
        .input
        .map(|(signed, signature)| (signed.message(), signature));
    let verifies = |key: &PublicKey| {
        input
            .as_ref()
            .is_ok_and(|(message, signature)| key.verifies(message, signature))
    };
    let others = keys
        .list()
        .iter()
        .filter(|&key| presented.is_none_or(|presented| !std::ptr::eq(key, presented)));
    let verified = presented
        .into_iter()
        .chain(others)
        .find(|key| verifies(key.public()));

    let is_whole = || match request.self_check {
        SelfCheck::None => false,
        SelfCheck::Key(raw) => {
            presented.is_none() && PublicKey::from_bytes(&raw).is_ok_and(|key| verifies(&key))
        }
        SelfCheck::DigestMatches => input.is_ok(),
    };
    // A whole receipt that no bare key verifies shows a key that the user lacks, not a forgery.
    let is_strangers = verified.is_none() && !matches!(keys, Keys::Named(_)) && is_whole();
    let has_key = !is_strangers && !matches!(keys, Keys::None);
    let only = if let [only] = keys.list() {
        Some(only)
    } else {
        None
    };
    let key = verified.or(presented).or(only).filter(|_| has_key);

    sheet.judge(&KEY, Outcome::pass_or(has_key, Outcome::Blocked), || {
        let evidence = if has_key {
            trust_path(trust, request, &keys, key)
        } else {
            missing_key(request, &keys)
        };
        evidence.at_each(request.document, request.signer_at.map(str::to_owned))
    });
    match &input {
        Err(rule) => sheet.block(&VALID, rule),
        Ok(_) if !has_key && (is_strangers || !matches!(request.self_check, SelfCheck::Key(_))) => {
            sheet.block(&VALID, &KEY)
        }
        Ok(_) => sheet.judge(
            &VALID,
            Outcome::pass_or(verified.is_some(), Outcome::Fail),
            || {
                let under = match (key, keys.list()) {
                    (Some(key), _) => format!(
                        "under the trusted key {}",
                        key.public().fingerprint().short()
                    ),
                    (None, []) if !has_key => {
                        "even under the key that the receipt presents".to_owned()
                    }
                    (None, []) => "under a key with the publisher's fingerprint".to_owned(),
                    (None, keys) => format!("under any of the {} trusted keys", keys.len()),
                };
                let verb = if verified.is_some() {
                    "verifies"
                } else {
                    "does not verify"
                };
                Evidence::says(format!("The signature {verb} {under}.")).at(request.document, "")
            },
        ),
    }
    sheet.facts.signer = request.signer.name().map(Into::into);
    sheet.facts.key = key.cloned();
    sheet.facts.authentic = verified.is_some();
    keys
}

/// The start of what a diagnosis needs, if the signature or its `encoding` failed.
pub fn suspect(
    sheet: &Sheet,
    keys: &Keys,
    encoding: &'static Rule,
    signature: Option<&str>,
) -> Option<Suspect> {
    let well_encoded = sheet.outcome(encoding) != Some(Outcome::Fail);
    if well_encoded && sheet.outcome(&VALID) != Some(Outcome::Fail) {
        return None;
    }
    let expected = sheet.facts.key.as_ref();
    let others = keys.list().iter().filter(|&key| Some(key) != expected);
    let trusted = expected.into_iter().chain(others).cloned().collect();
    Some(Suspect {
        signature: signature?.into(),
        well_encoded,
        trusted,
        ..Suspect::default()
    })
}

fn describe(key: &TrustedKey) -> String {
    format!(
        "key {} from {}",
        key.public().fingerprint().short(),
        key.origin()
    )
}

fn missing_key(request: &Request, keys: &Keys) -> Evidence {
    let whom = request
        .signer
        .name()
        .map_or("this receipt".to_owned(), quoted);
    let option = match request.signer {
        Signer::Publisher(..) => "--publisher-key",
        Signer::Witness(_) => "--key-list or --key",
        _ => "--key",
    };
    let given = listed(keys.list().iter().map(describe), ", ");
    let evidence = match keys.list() {
        [] => Evidence::says(format!("No key is trusted for {whom}. Add {option}.")),
        _ => Evidence::says(format!(
            "No key that you gave signed this. Add {option} for {whom}."
        )),
    };
    let evidence = evidence
        .wants(
            "the signer's public key",
            if given.is_empty() { "none" } else { &given },
        )
        .advise("Get the signer's key from a source that you trust.")
        .lacking(Input::Key);
    match request.self_check {
        SelfCheck::Key(raw) => {
            let presented = Evidence::says(
                "No key inside a receipt is trusted. Confirm this fingerprint elsewhere.",
            )
            .wants(
                "a key that you trust",
                PublicKey::fingerprint_of(&raw).to_string(),
            );
            evidence.step(
                "Presents its own key",
                Outcome::Skipped,
                presented.at(request.document, "/signature/public_key"),
            )
        }
        _ => evidence,
    }
}

/// The way from the identity, through what binds it, to the key and its entries in the list.
fn trust_path(trust: &Trust, request: &Request, keys: &Keys, key: Option<&TrustedKey>) -> Evidence {
    let Some(key) = key else {
        return Evidence::says(match keys.list() {
            [] => "The publisher's key is known by its fingerprint.".to_owned(),
            keys => format!(
                "These are trusted for the signer: {}.",
                listed(keys.iter().map(describe), ", ")
            ),
        });
    };
    let mut path = Evidence::says(format!("The signer's {} is trusted.", describe(key)));
    if let Some(name) = request.signer.name() {
        let identity = Evidence::says(format!("The receipt names {} as its signer.", quoted(name)));
        let identity = identity.at_each(request.document, request.signer_at.map(str::to_owned));
        path = path.step(format!("Identity {name}"), Outcome::Pass, identity);
    }
    let (title, reason) = match (key.origin(), keys) {
        (Origin::Bindings { version, .. }, _) => (
            format!("Binding v{version}"),
            "An assertion that verified under the publisher's key binds it",
        ),
        (Origin::Pin, _) => (
            "Built-in pin".to_owned(),
            "The Continuity specification publishes it for this identity",
        ),
        (Origin::List { .. }, _) => (
            "Named by the key list".to_owned(),
            "The key list gives it for this kid",
        ),
        (Origin::Given(_), Keys::Bare(_)) => (
            "Given for any signer".to_owned(),
            "It was given without an identity, so it does not confirm the signer's name",
        ),
        (Origin::Given(_), _) => (
            "Given for this signer".to_owned(),
            "It was given for this signer alone",
        ),
    };
    let fingerprint = key.public().fingerprint();
    let details = format!(
        "Its fingerprint is {fingerprint}, and its bytes are {}.",
        hex::encode(key.public().as_bytes())
    );
    path = path
        .step(
            title,
            Outcome::Pass,
            Evidence::says(format!("The key comes from {}. {reason}.", key.origin())),
        )
        .step(
            format!("Key {}", fingerprint.short()),
            Outcome::Pass,
            Evidence::says(details),
        );
    trust
        .key_list()
        .iter()
        .flat_map(|list| list.holding(key.public()))
        .fold(path, |path, entry| {
            let message = format!(
                "The entry {} in {} holds the same 32 bytes.",
                quoted(&entry.kid),
                entry.key.origin()
            );
            path.step(
                format!("Listed as {}", entry.kid),
                Outcome::Pass,
                Evidence::says(message),
            )
        })
}
