//! The parts of a recipe that no signature proves: `match`, `key_id`, `key`, `time` and `chain`.

use super::fit::SampleFit;
use super::guess::Guess;
use super::keys::{Keyring, key_in};
use super::places::{depth, name_has, parent, places, plain_name};
use super::{Sample, links};
use crate::engine::formats::recipe::chain::Chaining;
use crate::engine::json::{Json, Path, Visit, lies_within};
use crate::engine::time::Time;
use crate::engine::trust::PublicKey;

/// A receipt that fits, with the key that signed it.
pub type Signed<'a> = (&'a Json, &'a PublicKey);

/// All that a draft says. Its pointers start at one of `receipts`.
pub struct Description<'a> {
    pub guess: Guess,
    pub receipts: Vec<Signed<'a>>,
    pub matches: Option<(String, &'a str)>,
    pub key_id: Option<String>,
    pub key: Option<String>,
    pub time: Option<String>,
    pub chain: Option<Chaining>,
}

/// A receipt is the smallest object that will do, so that the recipe finds it in any wrapper. The
/// object around that is the receipt only if a key or a chain needs it.
pub fn describe<'a>(
    fit: &'a SampleFit,
    samples: &'a [Sample],
    keyring: &Keyring,
) -> Description<'a> {
    let inner = fit
        .fitting()
        .filter_map(|found| Some((&found.value, found.signer.as_ref()?)));
    let inner = Description::new(fit.guess.clone(), inner.collect(), samples, keyring);
    let outer = wrappers(fit, samples).map(|(step, receipts)| {
        Description::new(
            fit.guess.seen_from_outside(step),
            receipts,
            samples,
            keyring,
        )
    });
    match outer {
        Some(outer) if outer.richness() > inner.richness() => outer,
        _ => inner,
    }
}

/// The objects around the receipts, if each holds its receipt under the same name.
fn wrappers<'a>(fit: &'a SampleFit, samples: &'a [Sample]) -> Option<(&'a str, Vec<Signed<'a>>)> {
    let first = &fit.fitting().next()?.pointer;
    let step = &first[first.rfind('/')?..];
    let mut wrappers = Vec::new();
    for found in fit.fitting() {
        let wrapper = samples[found.sample]
            .value
            .at(found.pointer.strip_suffix(step)?)?;
        wrapper.as_object()?;
        wrappers.push((wrapper, found.signer.as_ref()?));
    }
    Some((step, wrappers))
}

impl<'a> Description<'a> {
    fn new(guess: Guess, receipts: Vec<Signed<'a>>, samples: &[Sample], keyring: &Keyring) -> Self {
        let first = receipts
            .first()
            .map_or(Vec::new(), |(first, _)| places(first));
        let pointers: Vec<_> = first.into_iter().map(|place| place.pointer).collect();
        let survey = Survey {
            guess: &guess,
            receipts: &receipts,
            pointers: &pointers,
        };
        Self {
            matches: survey.matches(samples),
            key_id: survey.key_id(keyring),
            key: survey.key(),
            time: survey.time(),
            chain: links::find(&guess, &receipts),
            guess,
            receipts,
        }
    }

    fn richness(&self) -> usize {
        let parts = [
            self.key_id.is_some(),
            self.key.is_some(),
            self.chain.is_some(),
        ];
        parts.into_iter().filter(|&is_there| is_there).count()
    }
}

/// Looks for members that have the same use in every receipt.
struct Survey<'a, 'b> {
    guess: &'b Guess,
    receipts: &'b [Signed<'a>],
    /// The places in the first receipt, the shallowest first.
    pointers: &'b [String],
}

impl<'a> Survey<'a, '_> {
    fn everywhere(&self, pointer: &str, test: impl Fn(&Json, &PublicKey) -> bool) -> bool {
        let passes = |(receipt, key): &Signed| receipt.at(pointer).is_some_and(|at| test(at, key));
        self.receipts.iter().all(passes)
    }

    /// A word for the layout that every receipt has, and nothing else in the samples.
    fn matches(&self, samples: &[Sample]) -> Option<(String, &'a str)> {
        const LAYOUT_NAMES: [&str; 9] = [
            "schema",
            "schemaid",
            "format",
            "spec",
            "protocol",
            "profile",
            "receipttype",
            "recordtype",
            "claimtype",
        ];
        const TYPE_NAMES: [&str; 3] = ["type", "typ", "kind"];
        let (first, _) = self.receipts.first()?;
        self.pointers.iter().find_map(|pointer| {
            let value = first.at(pointer)?;
            let word = value
                .as_str()
                .filter(|word| (1..200).contains(&word.len()))?;
            let name = plain_name(pointer);
            // A type may be that of one event among many, unless it sounds like a layout's.
            let sounds_fixed = word.to_lowercase().contains("receipt")
                || word.ends_with(|last: char| last.is_ascii_digit());
            let is_telling = LAYOUT_NAMES.contains(&name.as_str())
                || (TYPE_NAMES.contains(&name.as_str())
                    && (sounds_fixed || self.receipts.len() > 2));
            let is_near = depth(pointer) == 1 || parent(pointer) == self.guess.coverage.signed;
            let suits = is_telling
                && is_near
                && self.everywhere(pointer, |other, _| other == value)
                && !self.would_match_more(pointer, value, samples);
            suits.then(|| (pointer.clone(), word))
        })
    }

    /// Whether something that is no receipt has this value too, as a wrapper that repeats it does.
    fn would_match_more(&self, pointer: &str, word: &Json, samples: &[Sample]) -> bool {
        let mut matches_more = false;
        for sample in samples {
            sample.value.walk(&Path::Root(""), &mut |_, value| {
                if value.at(pointer) != Some(word) {
                    return Visit::Enter;
                }
                matches_more |= value.at(&self.guess.signature).is_none();
                Visit::Skip
            });
        }
        matches_more
    }

    fn key_id(&self, keyring: &Keyring) -> Option<String> {
        let as_given = self.pointers.iter().find(|pointer| {
            self.everywhere(pointer, |id, key| {
                id.as_str().is_some_and(|id| keyring.names(key, id))
            })
        });
        let named = self.pointers.iter().filter(|pointer| {
            let name = plain_name(pointer);
            let is_named = ["kid", "keyid", "verificationmethod"]
                .iter()
                .any(|end| name.ends_with(end));
            is_named && self.everywhere(pointer, |id, _| id.as_str().is_some())
        });
        // Another party's key id lies further from the signature, or has a longer name.
        let block = parent(&self.guess.signature);
        let nearest =
            named.min_by_key(|pointer| (parent(pointer) != block, depth(pointer), pointer.len()));
        as_given.or(nearest).cloned()
    }

    fn key(&self) -> Option<String> {
        let presents = |pointer: &&String| {
            self.everywhere(pointer, |value, key| key_in(value) == Some(key.bytes()))
        };
        let holders = self.pointers.iter().filter(presents);
        holders
            .min_by_key(|pointer| !name_has(pointer, &["key", "pub"]))
            .cloned()
    }

    fn time(&self) -> Option<String> {
        const OWN: [&str; 4] = ["issu", "creat", "signed", "timestamp"];
        const OTHER: [&str; 7] = ["exp", "until", "after", "before", "nbf", "deadline", "due"];
        // From 2001 to 2286. A number in milliseconds is larger.
        const UNIX_SECONDS: std::ops::Range<f64> = 1e9..1e10;
        let is_own = |pointer: &str| {
            name_has(pointer, &OWN) || ["ts", "iat", "time"].contains(&plain_name(pointer).as_str())
        };
        let times = self.pointers.iter().filter(|pointer| {
            let may_be_a_number =
                is_own(pointer) || pointer.ends_with("_at") || pointer.ends_with("At");
            let is_time = |value: &Json, _: &PublicKey| match value.as_number() {
                Some(number) => may_be_a_number && UNIX_SECONDS.contains(&number.as_f64()),
                None => Time::from_json(value).is_some(),
            };
            !name_has(pointer, &OTHER) && self.everywhere(pointer, is_time)
        });
        let coverage = &self.guess.coverage;
        let likeliest = times.min_by_key(|pointer| {
            let is_outside = !lies_within(pointer, &coverage.signed);
            (
                !coverage.covers(pointer),
                is_outside,
                depth(pointer),
                !is_own(pointer),
            )
        });
        likeliest.cloned()
    }
}
