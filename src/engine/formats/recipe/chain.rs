//! Hash chains: each receipt signs the digest of the one before.

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use super::encoding::Encoding;
use crate::engine::digest::Digest;
use crate::engine::json::{Json, Style};
use crate::engine::records::{FindingKind, Findings, HashChain, RecordTable};
use crate::engine::report::{Link, Previous, Status};

static FORK: FindingKind = FindingKind {
    id: "chain_fork",
    title: "A chain forks",
    meaning: "Two different receipts link to the same one.",
    advice: "The signer has told two histories. Ask which one stands.",
    at_best: Status::Rejected,
};
static GAP: FindingKind = FindingKind {
    id: "chain_gap",
    title: "A chain has a gap",
    meaning: "A receipt's link is malformed, or names none of the authentic receipts here.",
    advice: "A receipt before this one is missing or was changed. Ask for it.",
    at_best: Status::Unverified,
};

pub static FINDINGS: [&FindingKind; 2] = [&FORK, &GAP];

/// How a recipe's receipts link to each other.
#[derive(Clone, Debug, PartialEq)]
pub struct Chaining {
    pub link: String,
    pub encoding: Encoding,
    /// The value that a link is the digest of, if that is not the signed text.
    pub of: Option<String>,
    /// The prefixes of links that begin a chain.
    pub start: Vec<String>,
}

impl Chaining {
    pub fn link_of(&self, receipt: &Json, signed_text: &[u8], style: Style) -> Link {
        Link {
            own: Self::digest(self.of.as_deref(), receipt, signed_text, style),
            previous: self.previous(receipt),
        }
    }

    /// The digest by which the next receipt names this one.
    pub fn digest(of: Option<&str>, receipt: &Json, signed_text: &[u8], style: Style) -> Digest {
        match of.and_then(|pointer| receipt.at(pointer)) {
            Some(value) => Digest::of(style.write(value).as_bytes()),
            None => Digest::of(signed_text),
        }
    }

    pub fn previous(&self, receipt: &Json) -> Previous {
        let text = match receipt.at(&self.link) {
            None | Some(Json::Null) => return Previous::None,
            Some(Json::String(text)) => &**text,
            Some(_) => return Previous::Malformed,
        };
        let digits = text.strip_prefix(&self.encoding.prefix).unwrap_or(text);
        if digits.bytes().all(|digit| digit == b'0')
            || self.start.iter().any(|start| text.starts_with(start))
        {
            return Previous::None;
        }
        match self
            .encoding
            .decode(text)
            .and_then(|bytes| bytes.try_into().ok())
        {
            Some(digest) if digest == [0; 32] => Previous::None,
            Some(digest) => Previous::Receipt(Digest(digest)),
            None => Previous::Malformed,
        }
    }
}

/// Follows the links among authentic receipts, whatever their order.
pub fn compare(table: &RecordTable, findings: &mut Findings) {
    let authentic = table
        .links
        .iter()
        .filter(|(row, _)| table.row(*row).traits.summary.is_authentic);
    // Copies of one signed text are one receipt, though their unsigned members may differ.
    let mut first_copy = HashMap::default();
    let mut by_digest = HashMap::default();
    let mut receipts = Vec::new();
    for &(row, link) in authentic {
        let first = *first_copy.entry(table.row(row).content).or_insert(row);
        by_digest.insert(link.own, first);
        if first == row {
            receipts.push((row, link));
        }
    }

    let mut successors = IndexMap::<Digest, Vec<u32>>::new();
    let mut starts = HashSet::default();
    for &(row, link) in &receipts {
        match link.previous {
            Previous::None => {
                starts.insert(row);
            }
            Previous::Malformed => findings.add(&GAP, None, vec![row]),
            Previous::Receipt(digest) => {
                successors.entry(digest).or_default().push(row);
                if !by_digest.contains_key(&digest) {
                    findings.add(&GAP, None, vec![row]);
                }
            }
        }
    }

    let mut next = HashMap::default();
    for (digest, rows) in successors {
        match (&rows[..], by_digest.get(&digest)) {
            ([only], Some(&previous)) => {
                next.insert(previous, *only);
            }
            ([_], None) => {}
            _ => findings.add(&FORK, None, rows),
        }
    }
    findings.chains = runs(&receipts, next, &starts);
}

/// The stretches that no gap or fork interrupts.
fn runs(
    receipts: &[(u32, Link)],
    mut next: HashMap<u32, u32>,
    starts: &HashSet<u32>,
) -> Vec<HashChain> {
    let followers: HashSet<_> = next.values().copied().collect();
    let digests: HashMap<_, _> = receipts
        .iter()
        .map(|(row, link)| (*row, link.own))
        .collect();
    let mut chains = Vec::new();
    for (first, _) in receipts.iter().filter(|(row, _)| !followers.contains(row)) {
        let mut rows = vec![*first];
        let mut last = *first;
        while let Some(row) = next.remove(&last) {
            rows.push(row);
            last = row;
        }
        chains.push(HashChain {
            rows,
            last_digest: digests[&last],
            is_from_the_start: starts.contains(first),
        });
    }
    chains
}
