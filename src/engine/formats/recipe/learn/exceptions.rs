//! Which further members may be left out of what is signed.

use super::places::{depth, is_object_at, name_has, parent, places, plain_name};
use crate::engine::formats::recipe::coverage::Coverage;
use crate::engine::json::{Json, Path, lies_within};

const MAX_EXCEPTIONS: usize = 3;
const MAX_MEMBERS: usize = 200;
/// Up to this many direct members, every choice of them is tried as `only`.
const MAX_FOR_EVERY_CHOICE: usize = 12;
/// Up to this many, each run of them is, and any three.
const MAX_FOR_SOME_CHOICES: usize = 32;

/// What is signed in place of a member.
#[derive(Clone, Copy, PartialEq)]
pub enum Treatment {
    Omit,
    Blank,
    Null,
}

impl Treatment {
    pub const ALL: [Self; 3] = [Self::Omit, Self::Blank, Self::Null];

    pub fn apply(self, coverage: &mut Coverage, pointer: &str) {
        let list = match self {
            Self::Omit => &mut coverage.omit,
            Self::Blank => &mut coverage.blank,
            Self::Null => &mut coverage.null,
        };
        list.push(pointer.to_owned());
    }

    /// A signer that blanks its signature is likely to blank other members too.
    fn cost_beside(self, coverage: &Coverage) -> usize {
        match self {
            Self::Omit => 0,
            Self::Blank if !coverage.blank.is_empty() => 1,
            Self::Null if !coverage.null.is_empty() => 1,
            _ => 6,
        }
    }
}

struct Exception {
    cost: usize,
    pointer: String,
    treatment: Treatment,
}

/// The ways to sign less than some coverage does.
pub struct Exceptions {
    base: Coverage,
    /// The cheapest first.
    singles: Vec<Exception>,
    /// The signed object's members.
    direct: Vec<String>,
    /// Choices of those to keep, as bits, with their costs. They reach beyond three exceptions.
    choices: Vec<(usize, u64)>,
}

impl Exceptions {
    /// `known` is a receipt of the same layout that `base` fits. What it lacks is suspect.
    pub fn new(base: &Coverage, receipt: &Json, signature: &str, known: Option<&Json>) -> Self {
        let mut singles = Vec::new();
        let mut direct = Vec::new();
        let is_new = |pointer: &str| known.is_some_and(|known| known.at(pointer).is_none());
        for pointer in signed_members(base, receipt) {
            let is_direct = parent(&pointer) == base.signed;
            let is_in_block = !is_direct && parent(&pointer) == parent(signature);
            let is_suspect = is_often_unsigned(&pointer) || follows(receipt, &pointer, signature);
            let cost = match (is_direct, is_suspect) {
                _ if is_new(&pointer) && !is_new(parent(&pointer)) => 1,
                _ if is_in_block => 2,
                (true, true) => 2,
                (true, false) => 3,
                (false, true) => 4,
                (false, false) => 3 + depth(&pointer) - depth(&base.signed),
            };
            // The signature's block has sites of its own.
            if !lies_within(signature, &pointer) {
                singles.extend(Treatment::ALL.map(|treatment| Exception {
                    cost: cost + treatment.cost_beside(base),
                    pointer: pointer.clone(),
                    treatment,
                }));
            }
            if is_direct {
                direct.push(pointer);
            }
        }
        singles.sort_by_key(|exception| exception.cost);
        let choices = choices(
            &direct,
            &[&is_new, &is_often_unsigned, &|pointer| {
                follows(receipt, pointer, signature)
            }],
        );
        Self {
            base: base.clone(),
            singles,
            direct,
            choices,
        }
    }

    /// Gives `visit` each coverage of exactly this cost, until it returns false.
    pub fn each(&self, cost: usize, visit: &mut dyn FnMut(Coverage) -> bool) -> bool {
        let mut choices = self.choices.iter().filter(|choice| choice.0 == cost);
        self.combine(&mut Vec::new(), &self.singles, cost, visit)
            && choices.all(|&(_, kept)| visit(self.keeping(kept)))
    }

    fn combine<'a>(
        &self,
        chosen: &mut Vec<&'a Exception>,
        rest: &'a [Exception],
        cost: usize,
        visit: &mut dyn FnMut(Coverage) -> bool,
    ) -> bool {
        if cost == 0 {
            let mut coverage = self.base.clone();
            for exception in chosen {
                exception.treatment.apply(&mut coverage, &exception.pointer);
            }
            return visit(coverage);
        }
        let is_last = chosen.len() + 1 == MAX_EXCEPTIONS;
        for (position, next) in rest.iter().enumerate() {
            if next.cost > cost {
                break;
            }
            let overlaps = |earlier: &&Exception| {
                lies_within(&next.pointer, &earlier.pointer)
                    || lies_within(&earlier.pointer, &next.pointer)
            };
            // What is left must be nothing, or enough for one of the dearer exceptions that follow.
            let left = cost - next.cost;
            if (left > 0 && (is_last || left < next.cost)) || chosen.iter().any(overlaps) {
                continue;
            }
            chosen.push(next);
            if !self.combine(chosen, &rest[position + 1..], left, visit) {
                return false;
            }
            chosen.pop();
        }
        true
    }

    fn keeping(&self, kept: u64) -> Coverage {
        let members = self.direct.iter().enumerate();
        let kept = members.filter(|(position, _)| kept >> position & 1 == 1);
        with_only(&self.base, kept.map(|(_, member)| member.clone()).collect())
    }
}

/// The coverage with these direct members, and those that it signs a stand-in for.
pub fn with_only(base: &Coverage, mut only: Vec<String>) -> Coverage {
    let stand_ins = base.blank.iter().chain(&base.null);
    for member in stand_ins.filter(|member| parent(member) == base.signed) {
        if !only.contains(member) {
            only.push(member.clone());
        }
    }
    let mut coverage = base.clone();
    let is_kept = |pointer: &String| only.iter().any(|member| lies_within(pointer, member));
    coverage.omit.retain(is_kept);
    coverage.only = Some(only);
    coverage
}

/// The pointers to the members that are signed, at any depth, the shallowest first.
pub fn signed_members(coverage: &Coverage, receipt: &Json) -> Vec<String> {
    let Some(signed) = receipt.at(&coverage.signed) else {
        return Vec::new();
    };
    let inside = places(signed).into_iter().skip(1);
    let members = inside.filter(|place| is_object_at(signed, parent(&place.pointer)));
    let pointers =
        members.map(|place| Path::Along(&Path::Root(&coverage.signed), &place.pointer).to_string());
    let covered = pointers.filter(|pointer| coverage.covers(pointer));
    covered.take(MAX_MEMBERS).collect()
}

/// Whether it is named as what a signer, a log or a relay adds afterwards.
fn is_often_unsigned(pointer: &str) -> bool {
    const PARTS: [&str; 16] = [
        "sig",
        "key",
        "kid",
        "alg",
        "hash",
        "digest",
        "proof",
        "meta",
        "receiv",
        "anchor",
        "witness",
        "stamp",
        "log",
        "ext",
        "cert",
        "receiptid",
    ];
    name_has(pointer, &PARTS) || plain_name(pointer) == "id" || pointer.contains("/_")
}

/// Whether a member stands after the signature or its block, which is not where sorting put it.
fn follows(receipt: &Json, member: &str, signature: &str) -> bool {
    let holder = parent(member);
    let Some(object) = receipt.at(holder).and_then(Json::as_object) else {
        return false;
    };
    let position = |pointer: &str| {
        let mut names = object.names().take(MAX_MEMBERS);
        names.position(|name| lies_within(pointer, &Path::join(holder, name)))
    };
    lies_within(signature, holder)
        && !object.names().take(MAX_MEMBERS).is_sorted()
        && position(member) > position(signature)
}

/// Choices that leave out more than three of the members. Each test picks some to leave out.
fn choices(members: &[String], tests: &[&dyn Fn(&str) -> bool]) -> Vec<(usize, u64)> {
    let count = members.len();
    if count <= MAX_EXCEPTIONS || count >= u64::BITS as usize {
        return Vec::new();
    }
    let mut choices = Vec::new();
    for leaves_out in tests {
        let kept = (0..count).filter(|&position| !leaves_out(&members[position]));
        choices.push((4, kept.map(|position| 1 << position).sum()));
    }
    if count <= MAX_FOR_SOME_CHOICES {
        for first in 0..count {
            for last in first..count {
                let run = (2 << last) - (1 << first);
                choices.push((if first == 0 { 6 } else { 8 }, run));
                for between in first..=last {
                    choices.push((10, 1 << first | 1 << between | 1 << last));
                }
            }
        }
    }
    if count <= MAX_FOR_EVERY_CHOICE {
        choices.extend((0..1 << count).map(|kept| (count, kept)));
    }
    let left_out = |kept: u64| count - kept.count_ones() as usize;
    choices.retain(|&(_, kept)| kept != 0 && left_out(kept) > MAX_EXCEPTIONS);
    choices.sort_by_key(|&(cost, kept)| (kept, cost));
    choices.dedup_by_key(|&mut (_, kept)| kept);
    choices
}
