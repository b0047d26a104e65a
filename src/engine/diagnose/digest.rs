//! A digest that does not match. Only habits are tried, since hashing has no other choices.

use super::costly;
use super::habits::{self, Habits, Writable};
use super::search::Budget;
use crate::engine::digest::Digest;
use crate::engine::json::Style;
use crate::engine::report::{Difference, Explanation, FailedDigest};

/// The start of each sentence. The signer may not be who made the digest.
const WHO: &str = "Whoever hashed it";

pub struct Mismatch<'a> {
    failed: &'a FailedDigest,
    members: Writable,
}

impl<'a> Mismatch<'a> {
    pub fn new(failed: &'a FailedDigest) -> Self {
        let members = Writable {
            value: failed.value.clone(),
            style: Style::default(),
            schema_order: failed.order,
        };
        Self { failed, members }
    }

    pub fn size(&self) -> usize {
        habits::widest(&self.members.value)
    }

    pub fn prove(&self, habits: Habits) -> Option<Explanation> {
        let text = self.members.write(habits).into_bytes();
        if Digest::of(&text) != self.failed.stated {
            return None;
        }
        let differences = self.members.simplify(habits, &text).differences(WHO);
        (!differences.is_empty()).then(|| self.explanation(differences, text))
    }

    /// Tries every set of habits that the budget allows.
    pub fn search(&self, budget: &mut Budget) -> Option<(Habits, Explanation)> {
        let affordable = budget.candidates(self.size());
        if affordable == 0 {
            budget.cut_short = true;
            return None;
        }
        let mut variants = self.members.variants();
        budget.limit(&mut variants, affordable);
        variants
            .into_iter()
            .find_map(|habits| Some((habits, self.prove(habits)?)))
    }

    pub fn search_orders(&self, budget: &mut Budget) -> Option<Explanation> {
        let affordable = budget.candidates(self.size());
        costly::any_order(
            &self.members,
            WHO,
            affordable,
            budget,
            |text, difference| {
                (Digest::of(&text) == self.failed.stated)
                    .then(|| self.explanation(vec![difference()], text))
            },
        )
    }

    fn explanation(&self, differences: Vec<Difference>, text: Vec<u8>) -> Explanation {
        Explanation {
            rule: self.failed.rule,
            differences,
            key: None,
            key_is_trusted: false,
            as_it_is: self.members.write(Habits::default()).into_bytes(),
            as_signed: text.clone(),
            message: text,
        }
    }
}
