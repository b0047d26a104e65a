//! Where a search starts: a signature, an object that it may sign, and how it stays out of that.

use std::sync::Arc;

use foldhash::HashSet;

use super::NoDraft;
use super::exceptions::Treatment;
use super::keys::Keyring;
use super::places::{FoundText, is_object_at, name_has, parent, places, readings};
use crate::engine::formats::recipe::coverage::Coverage;
use crate::engine::formats::recipe::encoding::Encoding;
use crate::engine::formats::recipe::layout::{Hash, Wrapping};
use crate::engine::formats::unknown::names_a_signature;
use crate::engine::json::{Json, Path, lies_within};
use crate::engine::trust::{PublicKey, Signature};

/// How many samples are searched. The first could be one that was changed after signing.
const MAX_SEARCHED: usize = 12;
const MAX_SIGNATURES: usize = 16;
const MAX_OBJECTS: usize = 48;
const MAX_BLOCK_MEMBERS: usize = 16;
const SIGNATURE_WORDS: [&str; 4] = ["sig", "proof", "seal", "ed25519"];

pub struct Site<'a> {
    pub cost: usize,
    pub sample: &'a Json,
    pub spot: SignatureSpot,
    pub coverage: Coverage,
    pub finishes: Arc<Finishes>,
    /// A receipt that this coverage is known to fit.
    pub known: Option<&'a Json>,
}

/// A string that may be a signature.
#[derive(Clone)]
pub struct SignatureSpot {
    pub pointer: String,
    pub encoding: Encoding,
    pub signature: Signature,
}

/// The wrappings and keys under which a text is checked.
#[derive(Default)]
pub struct Finishes {
    by_cost: Vec<Vec<(Wrapping, PublicKey)>>,
}

impl Finishes {
    pub fn new(wrappings: &[(usize, Wrapping)], keys: &[(usize, PublicKey)]) -> Self {
        let mut by_cost = Vec::new();
        for (wrapping_cost, wrapping) in wrappings {
            for (key_cost, key) in keys {
                let cost = wrapping_cost + key_cost;
                by_cost.resize(by_cost.len().max(cost + 1), Vec::new());
                by_cost[cost].push((wrapping.clone(), key.clone()));
            }
        }
        Self { by_cost }
    }

    pub fn costing(&self, cost: usize) -> &[(Wrapping, PublicKey)] {
        self.by_cost.get(cost).map_or(&[], Vec::as_slice)
    }
}

/// The sites in the first samples that have a signature and a key.
pub fn in_samples<'a>(
    samples: impl Iterator<Item = &'a Json>,
    keyring: &Keyring,
    tried: &mut NoDraft,
) -> Vec<Site<'a>> {
    let mut sites = Vec::new();
    let mut all_keys = HashSet::default();
    let mut searched = 0;
    tried.signatures = 0;
    for sample in samples {
        let places = places(sample);
        let spots = spots(&places);
        let keys = keyring.keys_for(&places);
        let strings: HashSet<_> = spots.iter().map(|spot| &spot.pointer).collect();
        tried.signatures += strings.len();
        all_keys.extend(keys.iter().map(|(_, key)| key.bytes()));
        if spots.is_empty() || keys.is_empty() {
            continue;
        }
        let finishes = Arc::new(Finishes::new(&wrappings(&places), &keys));
        for (rank, spot) in spots.iter().enumerate() {
            for (cost, coverage) in coverages(sample, &places, &spot.pointer) {
                sites.push(Site {
                    cost: cost + cost_of_rank(rank) + cost_of_sample(searched),
                    sample,
                    spot: spot.clone(),
                    coverage,
                    finishes: finishes.clone(),
                    known: None,
                });
            }
        }
        searched += 1;
        if searched == MAX_SEARCHED {
            break;
        }
    }
    tried.keys = all_keys.len();
    sites
}

/// Another sample helps only if the first was changed, which is rare.
fn cost_of_sample(rank: usize) -> usize {
    if rank == 0 { 0 } else { 4 + cost_of_rank(rank) }
}

fn cost_of_rank(rank: usize) -> usize {
    2 * (rank + 1).ilog2() as usize
}

/// The likeliest come first.
fn spots(places: &[FoundText]) -> Vec<SignatureSpot> {
    let mut spots = Vec::new();
    for place in places {
        let text = place.value.as_str().unwrap_or_default();
        let mut readings = readings(text, 64);
        readings.dedup_by(|a, b| a.1 == b.1);
        for (encoding, bytes) in readings {
            let signature = Signature::from_slice(&bytes).filter(Signature::is_well_formed);
            spots.extend(signature.map(|signature| SignatureSpot {
                pointer: place.pointer.clone(),
                encoding,
                signature,
            }));
        }
    }
    spots.sort_by_key(|spot| {
        let is_named = |pointer| name_has(pointer, &SIGNATURE_WORDS);
        let pointer = spot.pointer.as_str();
        (
            !is_named(pointer) && !is_named(parent(pointer)),
            pointer.len(),
        )
    });
    spots.truncate(MAX_SIGNATURES);
    spots
}

/// Each object that may be signed, with each way of keeping the signature out of it.
fn coverages(sample: &Json, places: &[FoundText], signature: &str) -> Vec<(usize, Coverage)> {
    let mut objects = Vec::new();
    for place in places
        .iter()
        .filter(|place| place.value.as_object().is_some())
    {
        objects.push((
            object_cost(sample, &place.pointer, signature),
            &place.pointer,
        ));
    }
    objects.sort_by_key(|(cost, _)| *cost);
    let mut coverages = Vec::new();
    for (cost, pointer) in objects.into_iter().take(MAX_OBJECTS) {
        let whole = Coverage {
            signed: pointer.clone(),
            ..Coverage::default()
        };
        if lies_within(signature, pointer) {
            let treated = without_signature(sample, &whole, signature).into_iter();
            coverages.extend(treated.map(|(extra, coverage)| (cost + extra, coverage)));
        } else {
            coverages.push((cost, whole));
        }
    }
    coverages
}

fn object_cost(sample: &Json, object: &str, signature: &str) -> usize {
    const UNLIKELY: usize = 5;
    if !lies_within(signature, object) {
        let around = parent(object);
        if !lies_within(signature, around) || !is_object_at(sample, around) {
            return UNLIKELY;
        }
        return if is_envelope(sample, around) { 0 } else { 2 };
    }
    let holder = parent(signature);
    // A signature block seldom signs only itself.
    if object == holder && name_has(object, &SIGNATURE_WORDS) {
        return UNLIKELY;
    }
    let is_far = object != holder && object != parent(holder);
    usize::from(is_far) + 2 * usize::from(is_envelope(sample, object))
}

/// Whether one member is an object with more members than this one, and so likely the payload.
fn is_envelope(sample: &Json, pointer: &str) -> bool {
    let Some(object) = sample.at(pointer) else {
        return false;
    };
    let width = object.children().count();
    let mut inner = object
        .children()
        .filter(|(name, _)| !name.is_some_and(names_a_signature));
    inner.any(|(_, member)| {
        member
            .as_object()
            .is_some_and(|member| member.members().len() > width)
    })
}

/// The signature's member, or a block around it, is omitted, blank or null. So may be each member
/// of its block.
fn without_signature(sample: &Json, whole: &Coverage, signature: &str) -> Vec<(usize, Coverage)> {
    let mut targets = Vec::new();
    let mut member = signature;
    while member != whole.signed {
        let is_outermost = parent(member) == whole.signed;
        targets.push((usize::from(!is_outermost), vec![member.to_owned()]));
        member = parent(member);
    }
    let block = parent(signature);
    if block != whole.signed
        && let Some(object) = sample.at(block).and_then(Json::as_object)
        && (2..=MAX_BLOCK_MEMBERS).contains(&object.members().len())
    {
        let members = object.names().map(|name| Path::join(block, name));
        targets.push((2, members.collect()));
    }

    let mut coverages = Vec::new();
    for (cost, pointers) in targets {
        for treatment in Treatment::ALL {
            let is_element = !is_object_at(sample, parent(&pointers[0]));
            if treatment == Treatment::Omit && is_element {
                continue;
            }
            let mut coverage = whole.clone();
            for pointer in &pointers {
                treatment.apply(&mut coverage, pointer);
            }
            let extra = if treatment == Treatment::Omit { 0 } else { 1 };
            coverages.push((cost + extra, coverage));
        }
    }
    coverages
}

/// Each hash, with no prefix or with one that is made of the sample's own word for its type.
fn wrappings(places: &[FoundText]) -> Vec<(usize, Wrapping)> {
    const WORDS: [&str; 8] = [
        "type", "schema", "format", "kind", "domain", "context", "protocol", "version",
    ];
    let types = places
        .iter()
        .filter(|place| name_has(&place.pointer, &WORDS));
    let types = types.filter_map(|place| place.value.as_str());
    let mut prefixes = vec![(0, String::new())];
    for word in types.filter(|word| (1..100).contains(&word.len())).take(3) {
        prefixes.extend(["\0", "\n", ":", ".", "|", " ", ""].map(|end| (10, [word, end].concat())));
    }
    let mut wrappings = Vec::new();
    for (cost, prefix) in prefixes {
        for hash in [None].into_iter().chain(Hash::ALL.map(Some)) {
            let extra = match hash {
                None => 0,
                Some(Hash::Sha256) => 1,
                Some(_) => 2,
            };
            let prefix = prefix.clone();
            wrappings.push((cost + extra, Wrapping { prefix, hash }));
        }
    }
    wrappings
}
