//! Finds a hash chain: a signed member that holds the digest of another receipt.

use foldhash::HashSet;

use super::guess::Guess;
use super::labels::Signed;
use super::places::{depth, places, readings};
use crate::engine::formats::recipe::chain::Chaining;
use crate::engine::json::Json;
use crate::engine::report::Previous;

/// Links are looked for in this many receipts, and then counted in all.
const MAX_SEARCHED: usize = 16;
const MAX_TARGETS: usize = 16;
const MAX_CANDIDATES: usize = 8;

/// The chaining that explains the most links.
pub fn find(guess: &Guess, receipts: &[Signed]) -> Option<Chaining> {
    let receipts: Vec<_> = receipts.iter().map(|&(receipt, _)| receipt).collect();
    let [first, _, ..] = receipts[..] else {
        return None;
    };
    let texts: Vec<_> = receipts
        .iter()
        .map(|receipt| guess.text(receipt))
        .collect::<Option<_>>()?;
    let members = digest_members(guess, &receipts);
    let is_target = |pointer: &String| depth(pointer) <= 1 || *pointer == guess.signature;
    let objects = places(first)
        .into_iter()
        .filter(|place| place.value.as_object().is_some() || place.pointer == guess.signature);
    let targets = objects
        .map(|place| place.pointer)
        .filter(is_target)
        .take(MAX_TARGETS);

    let mut best = None;
    let mut most = 0;
    for of in [None].into_iter().chain(targets.map(Some)) {
        let mut own = Vec::new();
        for (receipt, text) in receipts.iter().zip(&texts) {
            own.push(Chaining::digest(
                of.as_deref(),
                receipt,
                text.as_bytes(),
                guess.style.style,
            ));
        }
        let known: HashSet<_> = own.iter().map(|digest| digest.0).collect();
        let hopeful = members.iter().filter(|(_, digest)| known.contains(digest));
        let mut candidates: Vec<_> = hopeful.map(|(chaining, _)| chaining).collect();
        candidates.sort_by_key(|chaining| &chaining.link);
        candidates.dedup();
        for chaining in candidates.into_iter().take(MAX_CANDIDATES) {
            // A digest of the receipt's own part is no link.
            let links = receipts.iter().zip(&own).filter(|(receipt, own)| {
                matches!(chaining.previous(receipt),
                    Previous::Receipt(digest) if digest != **own && known.contains(&digest.0))
            });
            let count = links.count();
            if count > most {
                most = count;
                best = Some(Chaining {
                    of: of.clone(),
                    ..chaining.clone()
                });
            }
        }
    }
    best.map(|chaining| with_start(chaining, &receipts))
}

/// Each signed string that can be read as a digest, as a link.
fn digest_members(guess: &Guess, receipts: &[&Json]) -> Vec<(Chaining, [u8; 32])> {
    let mut members = Vec::new();
    for place in receipts
        .iter()
        .take(MAX_SEARCHED)
        .flat_map(|receipt| places(receipt))
    {
        let text = place
            .value
            .as_str()
            .filter(|_| guess.coverage.covers(&place.pointer));
        for (encoding, bytes) in readings(text.unwrap_or_default(), 32) {
            let chaining = Chaining {
                link: place.pointer.clone(),
                encoding,
                of: None,
                start: Vec::new(),
            };
            members.extend(bytes.try_into().ok().map(|digest| (chaining, digest)));
        }
    }
    members
}

/// Takes a word such as `genesis` for the start, if it is the only link that is no digest.
fn with_start(mut chaining: Chaining, receipts: &[&Json]) -> Chaining {
    let mut words = Vec::new();
    let mut digests = Vec::new();
    for receipt in receipts {
        let text = receipt.at(&chaining.link).and_then(Json::as_str);
        match chaining.previous(receipt) {
            Previous::Malformed => words.extend(text),
            Previous::Receipt(_) => digests.extend(text),
            Previous::None => {}
        }
    }
    let starts_no_digest = |start: &&str| !digests.iter().any(|link| link.starts_with(start));
    // What follows a label, as in `genesis:7f3a`, is likely to differ from chain to chain.
    let mut starts: Vec<_> = words
        .iter()
        .filter_map(|word| {
            [word.split_inclusive(':').next()?, word]
                .into_iter()
                .find(starts_no_digest)
        })
        .collect();
    starts.dedup();
    if let [start] = starts[..] {
        chaining.start.push(start.to_owned());
    }
    chaining
}
