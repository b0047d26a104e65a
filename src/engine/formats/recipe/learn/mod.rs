//! Drafts a recipe from samples. A draft is never a verdict: a member that was added after signing
//! looks just like one that was never signed.
//!
//! Every choice in a layout has a cost, which is low if real layouts often make it. `search` tries
//! layouts in order of their total cost until a signature holds. `fit` then makes that layout suit
//! as many samples as it can, `labels` and `links` fill in the rest, and `text` writes it down.

mod budget;
mod exceptions;
mod fit;
mod guess;
mod keys;
mod labels;
mod links;
mod places;
mod search;
mod sites;
mod styles;
mod text;

use budget::CheckBudget;
use fit::SampleFit;
use keys::Keyring;

use super::{Recipe, check};
use crate::engine::json::Json;
use crate::engine::report::Document;
use crate::engine::statement::Statement;
use crate::engine::trust::Trust;

/// Samples beyond this many bytes are left out.
const MAX_SAMPLE_BYTES: usize = 4 << 20;
/// The signature checks that all searches for a first fit may take together.
const SEARCH_CHECKS: usize = 400_000;
/// Those that fitting the other samples may take.
const FITTING_CHECKS: usize = 60_000;

/// A value with a receipt of an unknown layout in it.
#[derive(Clone, Debug)]
pub struct Sample {
    /// What the draft's comments call it, such as a file and a line.
    pub name: String,
    /// The value, as [`Entry::unsupported_sample`](crate::Entry::unsupported_sample) gives it.
    pub value: Json,
}

impl Sample {
    /// No more than this many are used. Later ones would add time and little else.
    pub const LIMIT: usize = 500;
}

/// A recipe under which the signatures of some samples hold. It says nothing of whether they are
/// genuine, and a person must read it before it is used.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Draft {
    /// The recipe. Its [`text`](Recipe::text) has comments on what to check.
    pub recipe: Recipe,
    /// How many receipts it fits.
    pub fitting: usize,
    /// How many it was tried on. A sample may hold several.
    pub tried: usize,
    /// The first sample that it fits, with the bytes that are signed.
    pub document: Document,
    /// Pointers to the outermost parts of that sample that are not signed.
    pub unsigned: Vec<String>,
}

/// What was tried, when no layout fits.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct NoDraft {
    /// How many strings could be signatures, in the samples that were searched.
    pub signatures: usize,
    /// How many keys there were to try.
    pub keys: usize,
    /// How many signature checks were made.
    pub checks: usize,
    /// Whether it stopped before it had tried every layout.
    pub was_cut_short: bool,
}

/// Finds the layout of the samples, under the user's keys or else under those that they present.
///
/// Its work is bounded by a count, which takes a few seconds. It asks `should_stop` often, so that
/// a caller can cancel it or hold it to a clock.
pub fn learn(
    samples: &[Sample],
    trust: &Trust,
    should_stop: &dyn Fn() -> bool,
) -> Result<Draft, NoDraft> {
    let (considered, mut pending) = smallest_first(samples);
    let keyring = Keyring::new(trust);
    let mut searching = CheckBudget::new(SEARCH_CHECKS, should_stop);
    let mut fitting = CheckBudget::new(FITTING_CHECKS, should_stop);
    let mut tried = NoDraft::default();
    let mut best: Option<SampleFit> = None;

    // The samples may be of several layouts, and the first that is found may not be the commonest.
    while pending.len() > best.as_ref().map_or(0, SampleFit::count) {
        let values = pending.iter().map(|&index| &considered[index].value);
        let sites = sites::in_samples(values, &keyring, &mut tried);
        let Some(hit) = search::first_hit(&sites, &mut searching) else {
            break;
        };
        let fit = SampleFit::from_hit(hit, considered, &keyring, &mut fitting);
        let before = pending.len();
        pending.retain(|&index| !fit.fits_sample(index));
        if fit.count() > best.as_ref().map_or(0, SampleFit::count) {
            best = Some(fit);
        }
        if pending.len() == before {
            break;
        }
    }

    tried.checks = searching.checks_made();
    tried.was_cut_short = searching.is_spent();
    let draft = best.and_then(|fit| draft(&fit, samples, &keyring));
    draft.ok_or(tried)
}

/// The samples within the limits, and their positions by size. A small one has the fewest members
/// that could be unsigned.
fn smallest_first(samples: &[Sample]) -> (&[Sample], Vec<usize>) {
    let mut sizes = Vec::new();
    let mut total = 0;
    for sample in samples.iter().take(Sample::LIMIT) {
        let size = sample.value.canonical().len();
        total += size;
        if total > MAX_SAMPLE_BYTES && !sizes.is_empty() {
            break;
        }
        sizes.push(size);
    }
    let mut positions: Vec<_> = (0..sizes.len()).collect();
    positions.sort_by_key(|&position| sizes[position]);
    (&samples[..sizes.len()], positions)
}

fn draft(fit: &SampleFit, samples: &[Sample], keyring: &Keyring) -> Option<Draft> {
    let first = fit.fitting().next()?;
    let description = labels::describe(fit, samples, keyring);
    let text = text::write(&description, fit, samples, keyring);
    let recipe = Recipe::parse(text.as_bytes()).ok()?;

    let sample = &samples[first.sample].value;
    let in_sample = fit.guess.seen_from_outside(&first.pointer);
    let statement = Statement::new(in_sample.text(sample)?, in_sample.wrapping.clone());
    Some(Draft {
        recipe,
        fitting: fit.count(),
        tried: fit.receipts.len(),
        document: check::document(&in_sample.coverage, &in_sample.wrapping, sample, &statement),
        unsigned: in_sample.coverage.unsigned_parts(sample, &[]),
    })
}
