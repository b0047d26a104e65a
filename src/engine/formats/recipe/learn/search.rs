//! Tries layouts, the cheapest first, until a signature holds.

use rayon::prelude::*;

use super::budget::CheckBudget;
use super::exceptions::Exceptions;
use super::guess::Guess;
use super::sites::Site;
use super::styles::{self, NamedStyle};
use crate::engine::formats::recipe::coverage::Coverage;
use crate::engine::formats::recipe::layout::Wrapping;
use crate::engine::json::Json;
use crate::engine::statement::Framing;
use crate::engine::trust::PublicKey;

/// No layout costs more.
const MAX_COST: usize = 80;
/// How many coverages are shared out among the threads at a time.
const BATCH: usize = 64;
/// Listing an object's members takes about as long as writing it this many times.
const WRITES_TO_PREPARE: usize = 32;
/// To write a longer text in every style beforehand would leave too little for the search.
const LONG_TEXT: usize = 64 << 10;

/// A layout under which one sample's signature holds.
pub struct VerifyingLayout<'a> {
    pub sample: &'a Json,
    pub guess: Guess,
    pub key: PublicKey,
}

/// What is worked out for a site once the search has come to it.
struct Prepared {
    exceptions: Exceptions,
    styles: Vec<&'static NamedStyle>,
    /// About how long its texts are.
    length: usize,
}

/// A style, with all that its text is checked under.
type Trial<'a> = (&'static NamedStyle, &'a [(Wrapping, PublicKey)]);

pub fn first_hit<'a>(sites: &[Site<'a>], budget: &mut CheckBudget) -> Option<VerifyingLayout<'a>> {
    let mut prepared: Vec<_> = sites.iter().map(|_| None).collect();
    for total in 0..=MAX_COST {
        for (site, prepared) in sites.iter().zip(&mut prepared) {
            let Some(cost) = total.checked_sub(site.cost) else {
                continue;
            };
            if budget.is_spent() {
                return None;
            }
            let prepared = prepared.get_or_insert_with(|| prepare(site, budget));
            let hit = (0..=cost).find_map(|on_exceptions| {
                let trials = trials(site, prepared, cost - on_exceptions);
                try_coverages(site, prepared, on_exceptions, &trials, budget)
            });
            if hit.is_some() {
                return hit;
            }
        }
    }
    None
}

fn prepare(site: &Site, budget: &mut CheckBudget) -> Prepared {
    let part = site.coverage.signed_part(site.sample).unwrap_or(Json::Null);
    let length = part.canonical().len();
    budget.spend(length.min(LONG_TEXT), WRITES_TO_PREPARE, 0);
    let styles = if length < LONG_TEXT {
        styles::distinct_for(&part, budget)
    } else {
        styles::ALL.iter().collect()
    };
    Prepared {
        exceptions: Exceptions::new(&site.coverage, site.sample, &site.spot.pointer, site.known),
        styles,
        length,
    }
}

/// The styles, wrappings and keys that together have exactly this cost.
fn trials<'a>(site: &'a Site, prepared: &Prepared, cost: usize) -> Vec<Trial<'a>> {
    let affordable = prepared.styles.iter().filter(|style| style.cost <= cost);
    let trials = affordable.map(|&style| (style, site.finishes.costing(cost - style.cost)));
    trials
        .filter(|(_, finishes)| !finishes.is_empty())
        .collect()
}

/// Makes the trials on each coverage of exactly this cost.
fn try_coverages<'a>(
    site: &Site<'a>,
    prepared: &Prepared,
    cost: usize,
    trials: &[Trial],
    budget: &mut CheckBudget,
) -> Option<VerifyingLayout<'a>> {
    if trials.is_empty() {
        return None;
    }
    let checks = trials.iter().map(|(_, finishes)| finishes.len()).sum();
    let run = |batch: Vec<Coverage>| {
        let batch = batch.into_par_iter();
        batch.find_map_first(|coverage| try_coverage(site, &coverage, trials))
    };
    let mut batch = Vec::new();
    let mut hit = None;
    prepared.exceptions.each(cost, &mut |coverage| {
        // Leaving members out takes about as long as one more write.
        if !budget.spend(prepared.length, trials.len() + 1, checks) {
            return false;
        }
        batch.push(coverage);
        if batch.len() == BATCH {
            hit = run(std::mem::take(&mut batch));
        }
        hit.is_none()
    });
    hit.or_else(|| run(batch))
}

fn try_coverage<'a>(
    site: &Site<'a>,
    coverage: &Coverage,
    trials: &[Trial],
) -> Option<VerifyingLayout<'a>> {
    let part = coverage.signed_part(site.sample)?;
    trials.par_iter().find_map_first(|&(style, finishes)| {
        let text = style.style.write(&part);
        let (wrapping, key) = finishes.iter().find(|(wrapping, key)| {
            key.verifies(&wrapping.message(text.as_bytes()), &site.spot.signature)
        })?;
        let guess = Guess {
            signature: site.spot.pointer.clone(),
            encoding: site.spot.encoding.clone(),
            coverage: coverage.clone(),
            style,
            wrapping: wrapping.clone(),
        };
        Some(VerifyingLayout {
            sample: site.sample,
            guess,
            key: key.clone(),
        })
    })
}
