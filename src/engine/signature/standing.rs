//! Holds the signing key to what key lists and JWKs say of it. Where several entries hold the same
//! key, the checklist keeps the worst outcome.

use super::{Attempt, KEY, VALID};
use crate::engine::json::{Json, quoted};
use crate::engine::report::{Checklist, Evidence, Outcome, Rule, SIGNATURE, StatedTime, listed};
use crate::engine::time::Time;
use crate::engine::trust::{KeyDate, KeyListing, KeyStatus, TrustedKey};

const SOURCE: &str = "the key list; RFC 7517";

static LISTED: Rule = Rule {
    id: "signature.key_listed",
    group: &SIGNATURE,
    title: "Key is published",
    problem: "Key is not as published",
    text: "The key list holds the signing key, and gives a built-in signer no other.",
    source: SOURCE,
    advice: "Check that the list is the signer's and is current, then ask them about this key.",
};
static USE: Rule = Rule {
    id: "signature.key_use",
    group: &SIGNATURE,
    title: "Key is for this use",
    problem: "Key is for another use",
    text: "The key's use, key_ops and alg, where they are listed, allow it to sign this format.",
    source: SOURCE,
    advice: "The key's owner published it for another purpose. Ask them why it signed this.",
};
pub static STATUS: Rule = Rule {
    id: "signature.key_status",
    group: &SIGNATURE,
    title: "Key is in good standing",
    problem: "Key is not active",
    text: "The key is active. A retired one warns; a revoked, compromised or withdrawn one fails.",
    source: SOURCE,
    advice: "Ask the key's owner whether they stand by this receipt. Its own date proves nothing.",
};
static WINDOW: Rule = Rule {
    id: "signature.key_window",
    group: &SIGNATURE,
    title: "Key was in use then",
    problem: "Outside the key's dates",
    text: "The receipt's own time is not before the key's start and not after its end.",
    source: SOURCE,
    advice: "Ask the key's owner whether they stand by this receipt.",
};

pub const RULES: &[&Rule] = &[&LISTED, &USE, &STATUS, &WINDOW];
const ENTRY_RULES: &[&Rule] = &[&USE, &STATUS, &WINDOW];

/// What a format asks of its signing key's entry.
pub struct KeyDemands<'a> {
    /// The `use` under which keys for this format are listed, if it has one of its own.
    pub usage: Option<&'static str>,
    /// What it means for the key to be `reserved`.
    pub if_reserved: Outcome,
    /// A key id under which a list must give this very key, if it has that id.
    pub published_as: Option<&'static str>,
    /// A member of the entry, which must be an array with this word in it.
    pub among: Option<(&'static str, &'a str)>,
    pub time: ReceiptTime<'a>,
}

impl Default for KeyDemands<'_> {
    fn default() -> Self {
        Self {
            usage: None,
            if_reserved: Outcome::Warn,
            published_as: None,
            among: None,
            time: ReceiptTime::Absent,
        }
    }
}

#[derive(Clone, Copy)]
pub enum ReceiptTime<'a> {
    /// The receipt signs no time.
    Absent,
    /// This rule refused its time.
    Refused(&'static Rule),
    /// It signs this time, at this pointer.
    At(Time, &'a str),
}

impl<'a> ReceiptTime<'a> {
    /// From the outcome of the rule on the time at this pointer.
    pub fn checked(time: &Result<StatedTime, &'static Rule>, pointer: &'a str) -> Self {
        match time {
            Ok(stated) => Self::At(stated.time, pointer),
            Err(rule) => Self::Refused(rule),
        }
    }
}

impl Attempt<'_> {
    pub fn record_standing(&self, checklist: &mut Checklist, demands: &KeyDemands) {
        let listings = self
            .key()
            .map_or(&[][..], |key| self.trust.listings(key.public()));
        if !self.trust.has_key_list && listings.is_empty() {
            return checklist.skip_all(RULES, "No key list was given.");
        }
        let Some(key) = self.key() else {
            return checklist.block_all(RULES, if self.has_key() { &VALID } else { &KEY });
        };
        if self.trust.has_key_list {
            self.check_listed(checklist, key, demands);
        } else {
            checklist.skip(&LISTED, "No key list was given.");
        }
        if listings.is_empty() {
            checklist.skip_all(ENTRY_RULES, "The key is not in the list.");
        }
        for listing in listings {
            check_use(checklist, listing, demands);
            check_status(checklist, listing, demands);
            check_window(checklist, listing, demands.time, self.request.document);
        }
    }

    fn check_listed(&self, checklist: &mut Checklist, key: &TrustedKey, demands: &KeyDemands) {
        let ours = key.public().fingerprint();
        if let Some(kid) = demands.published_as
            && let Some(theirs) = self
                .trust
                .listed_as(kid)
                .and_then(|grant| grant.fingerprint())
            && theirs != ours
        {
            let evidence = Evidence::says(format!(
                "The list gives {kid} another key than the signer's."
            ));
            return checklist.record(
                &LISTED,
                Outcome::Fail,
                evidence.versus(ours.to_string(), theirs.to_string()),
            );
        }
        let entry = self
            .trust
            .listings(key.public())
            .iter()
            .find(|listing| listing.is_published);
        checklist.expect(&LISTED, entry.is_some(), Outcome::Warn, || {
            Evidence::says(format!("Key {} is not in the key list.", ours.short())).expected(
                "an entry with this key",
                entry.map_or("none".to_owned(), KeyListing::describe),
            )
        });
    }
}

fn check_use(checklist: &mut Checklist, listing: &KeyListing, demands: &KeyDemands) {
    let refusal = refusal(listing, demands);
    checklist.require(&USE, refusal.is_none(), || match refusal {
        None => Evidence::default(),
        Some((member, expected)) => {
            let found = listing
                .entry
                .get(member)
                .map_or("nothing".to_owned(), Json::preview);
            Evidence::says(format!(
                "The {member} of {} does not allow this.",
                listing.describe()
            ))
            .expected(expected, found)
        }
    });
}

/// The member that forbids the key to sign this receipt, with what it would have to be.
fn refusal(listing: &KeyListing, demands: &KeyDemands) -> Option<(&'static str, String)> {
    let entry = &listing.entry;
    if let Some(usage) = entry.given("use").map(Json::as_str)
        && usage != Some("sig")
        && (usage.is_none() || usage != demands.usage)
    {
        return Some((
            "use",
            listed(demands.usage.into_iter().chain(["sig", "none"]), " or "),
        ));
    }
    if entry
        .given("key_ops")
        .is_some_and(|operations| !holds_word(operations, "verify"))
    {
        return Some(("key_ops", "an array with \"verify\"".to_owned()));
    }
    if let Some(algorithm) = entry
        .given("alg")
        .map(|name| name.as_str().unwrap_or_default())
        && !["EdDSA", "Ed25519"]
            .iter()
            .any(|name| name.eq_ignore_ascii_case(algorithm))
    {
        return Some(("alg", "EdDSA or Ed25519".to_owned()));
    }
    let (member, word) = demands.among?;
    let is_allowed = entry
        .get(member)
        .map_or(!listing.is_published, |words| holds_word(words, word));
    (!is_allowed).then(|| (member, format!("an array with {}", quoted(word))))
}

fn holds_word(array: &Json, word: &str) -> bool {
    let elements = array.as_array().unwrap_or_default();
    elements
        .iter()
        .any(|element| element.as_str() == Some(word))
}

fn check_status(checklist: &mut Checklist, listing: &KeyListing, demands: &KeyDemands) {
    let outcome = match listing.status {
        KeyStatus::Active => Outcome::Pass,
        KeyStatus::Retired => Outcome::Warn,
        KeyStatus::Reserved => demands.if_reserved,
        KeyStatus::Unknown => Outcome::Blocked,
        KeyStatus::Revoked => Outcome::Fail,
    };
    checklist.expect(&STATUS, outcome == Outcome::Pass, outcome, || {
        let message = format!(
            "The key is {}, by {}.",
            listing.status.name(),
            listing.describe()
        );
        Evidence::says(message).expected("status \"active\" or absent", &listing.stated_status)
    });
}

fn check_window(
    checklist: &mut Checklist,
    listing: &KeyListing,
    time: ReceiptTime,
    document: &'static str,
) {
    let mut bounds = listing.starts.iter().chain(&listing.ends);
    if let Some(unreadable) = bounds.find(|bound| bound.time.is_none()) {
        let evidence = Evidence::says(format!("A date of {} cannot be read.", listing.describe()))
            .expected("RFC 3339 or Unix seconds", &unreadable.stated)
            .advise("Ask the key's owner for a list with readable dates.");
        checklist.record(&WINDOW, Outcome::Blocked, evidence);
    }
    if listing.starts.is_empty() && listing.ends.is_empty() {
        return checklist.skip(&WINDOW, "The key has no listed start or end.");
    }
    match (time, listing.ends.first()) {
        (ReceiptTime::Refused(rule), _) => checklist.block(&WINDOW, rule),
        (ReceiptTime::Absent, None) => checklist.skip(&WINDOW, "The receipt signs no time."),
        (ReceiptTime::Absent, Some(end)) => {
            let message = format!(
                "The key ends ({}), and the receipt signs no time to hold to that.",
                end.stated
            );
            checklist.record(&WINDOW, Outcome::Warn, Evidence::says(message));
        }
        (ReceiptTime::At(time, pointer), _) => {
            let is_later = |start: &&KeyDate| start.time.is_some_and(|start| start > time);
            let is_earlier = |end: &&KeyDate| end.time.is_some_and(|end| end < time);
            let too_early = listing
                .starts
                .iter()
                .find(is_later)
                .map(|start| (start, "before its key came into use"));
            let too_late = listing
                .ends
                .iter()
                .find(is_earlier)
                .map(|end| (end, "after its key's use had ended"));
            let breach = too_early.or(too_late);
            checklist.require(&WINDOW, breach.is_none(), || {
                let evidence = breach.map_or(Evidence::default(), |(bound, when)| {
                    Evidence::says(format!("The receipt is dated {when}."))
                        .expected(&bound.stated, time.to_string())
                });
                evidence.at(document, pointer)
            });
        }
    }
}
