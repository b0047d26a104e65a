//! Takes a layout that fits one sample, and makes it fit as many as it can.

use std::sync::Arc;

use super::budget::CheckBudget;
use super::exceptions::{signed_members, with_only};
use super::guess::Guess;
use super::keys::Keyring;
use super::places::{parent, places};
use super::search::{self, VerifyingLayout};
use super::sites::{Finishes, SignatureSpot, Site};
use super::{Sample, styles};
use crate::engine::formats::recipe::coverage::Coverage;
use crate::engine::formats::recipe::encoding::Alphabet;
use crate::engine::json::{Json, Path, Visit, lies_within};
use crate::engine::statement::Framing;
use crate::engine::trust::PublicKey;

/// How many of the receipts that do not fit are looked into, and the checks that each may take.
const MAX_MISFITS: usize = 16;
const CHECKS_FOR_A_MISFIT: usize = 6000;

/// A receipt in a sample, or a whole sample in which the layout finds none.
pub struct Trial {
    pub sample: usize,
    pub pointer: String,
    pub value: Json,
    keys: Vec<(usize, PublicKey)>,
    /// The key under which its signature holds.
    pub signer: Option<PublicKey>,
}

pub struct SampleFit {
    /// Its pointers start at a receipt.
    pub guess: Guess,
    pub receipts: Vec<Trial>,
}

impl SampleFit {
    pub fn from_hit(
        hit: VerifyingLayout,
        samples: &[Sample],
        keyring: &Keyring,
        budget: &mut CheckBudget,
    ) -> Self {
        let root = hit.guess.receipt_in(hit.sample);
        let guess = with_best_alphabet(hit.guess.seen_from_inside(root), samples);
        let mut receipts = receipts_in(samples, &guess);
        for receipt in &mut receipts {
            receipt.keys = keyring.keys_for(&places(&receipt.value));
            // A receipt's key may stand beside it, or only in another sample.
            if keyring.is_empty() && !receipt.pointer.is_empty() {
                let around = samples[receipt.sample].value.at(parent(&receipt.pointer));
                let around = around.filter(|around| around.as_object().is_some());
                receipt
                    .keys
                    .extend(around.map_or(Vec::new(), |around| keyring.keys_for(&places(around))));
            }
            receipt.keys.retain(|(_, key)| *key != hit.key);
            receipt.keys.insert(0, (0, hit.key.clone()));
            receipt.signer = signer(&guess, receipt, budget);
        }
        let mut fit = Self {
            guess: guess.clone(),
            receipts,
        };
        fit.consider(&guess, hit.sample.at(root).unwrap_or(hit.sample), budget);
        fit.extend(budget);
        fit
    }

    pub fn fitting(&self) -> impl Iterator<Item = &Trial> + Clone {
        self.receipts.iter().filter(|found| found.signer.is_some())
    }

    pub fn misfits(&self) -> impl Iterator<Item = &Trial> {
        self.receipts.iter().filter(|found| found.signer.is_none())
    }

    pub fn count(&self) -> usize {
        self.fitting().count()
    }

    pub fn fits_sample(&self, sample: usize) -> bool {
        self.fitting().any(|found| found.sample == sample)
    }

    /// Looks for further unsigned members in the receipts that do not fit.
    fn extend(&mut self, budget: &mut CheckBudget) {
        let mut searches = 0;
        for position in 0..self.receipts.len() {
            if searches == MAX_MISFITS {
                return;
            }
            let misfit = &self.receipts[position];
            let (None, Some(signature)) = (&misfit.signer, self.guess.signature_in(&misfit.value))
            else {
                continue;
            };
            searches += 1;
            let value = misfit.value.clone();
            let known = self.fitting().next().map(|found| found.value.clone());
            let wrappings = [(0, self.guess.wrapping.clone())];
            let site = Site {
                cost: 0,
                sample: &value,
                spot: SignatureSpot {
                    pointer: self.guess.signature.clone(),
                    encoding: self.guess.encoding.clone(),
                    signature,
                },
                coverage: self.guess.coverage.clone(),
                finishes: Arc::new(Finishes::new(&wrappings, &misfit.keys)),
                known: known.as_ref(),
            };
            let search = |share: &mut CheckBudget| search::first_hit(&[site], share);
            if let Some(hit) = budget.with_share(CHECKS_FOR_A_MISFIT, search) {
                self.consider(&hit.guess, &value, budget);
            }
        }
    }

    /// Tries each layout that gives this receipt the same text as the guess does.
    fn consider(&mut self, guess: &Guess, receipt: &Json, budget: &mut CheckBudget) {
        let text = guess.text(receipt).unwrap_or_default();
        for coverage in rephrasings(guess, receipt) {
            let part = coverage.signed_part(receipt).unwrap_or(Json::Null);
            for style in styles::ALL.iter() {
                if !self.could_lose_to(&coverage) || !budget.spend(text.len(), 1, 0) {
                    break;
                }
                if style.style.write(&part) == text {
                    let rival = Guess {
                        coverage: coverage.clone(),
                        style,
                        ..guess.clone()
                    };
                    self.adopt_if_better(rival, budget);
                }
            }
        }
    }

    fn could_lose_to(&self, rival: &Coverage) -> bool {
        self.misfits().next().is_some() || signs_more(rival, &self.guess.coverage)
    }

    /// The better layout fits more receipts, or as many and signs more.
    fn adopt_if_better(&mut self, rival: Guess, budget: &mut CheckBudget) {
        let needed = if signs_more(&rival.coverage, &self.guess.coverage) {
            self.count()
        } else {
            let mut misfits = self.misfits().take(2 * MAX_MISFITS);
            if !misfits.any(|found| signer(&rival, found, budget).is_some()) {
                return;
            }
            self.count() + 1
        };
        let mut signers = Vec::new();
        let mut within_reach = self.receipts.len();
        for found in &self.receipts {
            let signer = signer(&rival, found, budget);
            within_reach -= usize::from(signer.is_none());
            if within_reach < needed || budget.is_spent() {
                return;
            }
            signers.push(signer);
        }
        self.guess = rival;
        for (found, signer) in self.receipts.iter_mut().zip(signers) {
            found.signer = signer;
        }
    }
}

fn signs_more(rival: &Coverage, other: &Coverage) -> bool {
    rival.only == other.only && rival.omit.len() < other.omit.len()
}

/// The key under which the layout fits. The first key is tried even when the budget is spent.
fn signer(guess: &Guess, found: &Trial, budget: &mut CheckBudget) -> Option<PublicKey> {
    let signature = guess.signature_in(&found.value)?;
    let text = guess.text(&found.value)?;
    let message = guess.wrapping.message(text.as_bytes());
    for (_, key) in &found.keys {
        if key.verifies(&message, &signature) {
            budget.spend(text.len(), 1, 1);
            return Some(key.clone());
        }
        if !budget.spend(text.len(), 1, 1) {
            break;
        }
    }
    None
}

/// Coverages that one receipt may not tell apart: a null may be dropped by the style and not
/// omitted, and the signer may list what it signs and not what it omits.
fn rephrasings(guess: &Guess, receipt: &Json) -> Vec<Coverage> {
    let coverage = &guess.coverage;
    let mut with_nulls = coverage.clone();
    with_nulls.omit.retain(|pointer| {
        lies_within(&guess.signature, pointer) || !receipt.at(pointer).is_some_and(Json::is_null)
    });
    let mut direct = signed_members(coverage, receipt);
    direct.retain(|pointer| parent(pointer) == coverage.signed);
    let mut coverages = vec![with_nulls, coverage.clone(), with_only(coverage, direct)];
    coverages.dedup();
    coverages
}

/// One signature in fifteen has none of the digits in which the base64 alphabets differ.
fn with_best_alphabet(guess: Guess, samples: &[Sample]) -> Guess {
    let mut other = guess.clone();
    other.encoding.alphabet = match guess.encoding.alphabet {
        Alphabet::Base64 => Alphabet::Base64Url,
        Alphabet::Base64Url => Alphabet::Base64,
        Alphabet::Hex | Alphabet::Base58 => return guess,
    };
    let readable = |guess: &Guess| {
        let receipts = receipts_in(samples, guess).into_iter();
        receipts
            .filter(|found| guess.signature_in(&found.value).is_some())
            .count()
    };
    if readable(&other) > readable(&guess) {
        other
    } else {
        guess
    }
}

fn receipts_in(samples: &[Sample], guess: &Guess) -> Vec<Trial> {
    let mut receipts = Vec::new();
    for (index, sample) in samples.iter().enumerate() {
        let found = |pointer: String, value: &Json| Trial {
            sample: index,
            pointer,
            value: value.clone(),
            keys: Vec::new(),
            signer: None,
        };
        let before = receipts.len();
        sample.value.walk(&Path::Root(""), &mut |path, value| {
            if receipts.len() >= Sample::LIMIT.max(before + 1) {
                return Visit::Skip;
            }
            if guess.signature_in(value).is_none() || value.at(&guess.coverage.signed).is_none() {
                return Visit::Enter;
            }
            receipts.push(found(path.to_string(), value));
            Visit::Skip
        });
        if receipts.len() == before {
            receipts.push(found(String::new(), &sample.value));
        }
    }
    receipts
}
