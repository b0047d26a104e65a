//! Binds a receipt to the release that the user expects.

use std::sync::OnceLock;

use super::profile::ResultRole;
use super::result::RoleValues;
use super::{PAYLOAD, SPECIFICATION};
use crate::engine::digest::Digest;
use crate::engine::formats::Context;
use crate::engine::report::{
    Blame, Checklist, Concern, Difference, DifferenceKind, Evidence, Explanation, Group, Need,
    Outcome, Rule,
};

const DIGEST_AT: &str = "/release_manifest_sha256";
/// How much of a manifest each report repeats, as the bytes of its explanation.
const MAX_SHOWN_BYTES: usize = 16 << 10;

static GROUP: Group = Group {
    id: "release",
    title: "Release binding",
    concern: Concern::Other,
};

static EXPECTED: Rule = Rule {
    id: "release.expected",
    group: &GROUP,
    title: "The release you expect",
    problem: "Release not confirmed",
    text: "The payload's release digest is the one that you expect.",
    source: SPECIFICATION,
    advice: "Take the digest from your own records, never from the receipt.",
};
static RECORD: Rule = Rule {
    id: "release.record",
    group: &GROUP,
    title: "Record names it too",
    problem: "Record names another",
    text: "The inner record claims the same release digest as the payload.",
    source: SPECIFICATION,
    advice: "The result may come from another release. Ask the signer.",
};

pub const RULES: &[&Rule] = &[&EXPECTED, &RECORD];

pub static LINE_ENDS_CHANGED: DifferenceKind = DifferenceKind {
    id: "line_ends_changed",
    title: "The manifest's line ends were changed",
    blame: Blame::Storage,
};

/// A release manifest's bytes.
#[derive(Debug)]
pub struct Manifest {
    bytes: Vec<u8>,
    digest: Digest,
    /// What an editor or a checkout could have made these bytes from.
    originals: OnceLock<Vec<Original>>,
}

#[derive(Debug)]
struct Original {
    digest: Digest,
    start: Vec<u8>,
    changes: Vec<&'static str>,
}

type Change = (&'static str, fn(&str) -> String);

/// An original differs by at most one change from each of these groups.
const CHANGES: [&[Change]; 3] = [
    &[
        ("no byte-order mark", |text| {
            text.trim_start_matches('\u{feff}').to_owned()
        }),
        ("a byte-order mark", |text| format!("\u{feff}{text}")),
    ],
    &[
        ("no last newline", |text| {
            text.trim_end_matches(['\r', '\n']).to_owned()
        }),
        ("a last newline", |text| {
            format!(
                "{text}{}",
                if text.contains("\r\n") { "\r\n" } else { "\n" }
            )
        }),
    ],
    &[
        ("LF line ends", |text| text.replace("\r\n", "\n")),
        ("CRLF line ends", |text| {
            text.replace("\r\n", "\n").replace('\n', "\r\n")
        }),
    ],
];

impl Manifest {
    pub fn new(bytes: Vec<u8>) -> Self {
        Self {
            digest: Digest::of(&bytes),
            bytes,
            originals: OnceLock::new(),
        }
    }

    pub fn digest(&self) -> Digest {
        self.digest
    }

    fn explain(&self, stated: Digest) -> Option<Explanation> {
        let originals = self.originals.get_or_init(|| {
            let mut originals = Vec::new();
            if let Ok(text) = str::from_utf8(&self.bytes) {
                add_originals(text, &CHANGES, Vec::new(), &mut originals);
            }
            originals
        });
        let matching = originals
            .iter()
            .filter(|original| original.digest == stated);
        let original = matching.min_by_key(|original| original.changes.len())?;
        let message = format!(
            "The receipt names your manifest as it is with {}.",
            original.changes.join(" and ")
        );
        Some(Explanation {
            rule: &EXPECTED,
            differences: vec![Difference::new(&LINE_ENDS_CHANGED, message)],
            key: None,
            key_is_trusted: false,
            as_it_is: start_of(&self.bytes),
            as_signed: original.start.clone(),
            message: original.start.clone(),
        })
    }
}

fn start_of(bytes: &[u8]) -> Vec<u8> {
    bytes[..bytes.len().min(MAX_SHOWN_BYTES)].to_vec()
}

fn add_originals(
    text: &str,
    groups: &[&[Change]],
    changes: Vec<&'static str>,
    originals: &mut Vec<Original>,
) {
    let Some((group, rest)) = groups.split_first() else {
        let bytes = text.as_bytes();
        return originals.push(Original {
            digest: Digest::of(bytes),
            start: start_of(bytes),
            changes,
        });
    };
    for (name, change) in *group {
        add_originals(
            &change(text),
            rest,
            [&changes[..], &[name]].concat(),
            originals,
        );
    }
    add_originals(text, rest, changes, originals);
}

pub fn check_expected(
    checklist: &mut Checklist,
    stated: Result<Digest, &'static Rule>,
    context: &Context,
) {
    let stated = match stated {
        Ok(digest) => digest,
        Err(rule) => return checklist.block(&EXPECTED, rule),
    };
    let Some(expected) = context.release else {
        let evidence = Evidence::says("No expected release was given.")
            .expected("a digest from you", stated.hex())
            .needing(Need::Release);
        checklist.facts.basis.push("no release given".into());
        return checklist.record(&EXPECTED, Outcome::Blocked, evidence.at(PAYLOAD, DIGEST_AT));
    };
    let compared = |evidence: Evidence| {
        evidence
            .versus(expected.hex(), stated.hex())
            .at(PAYLOAD, DIGEST_AT)
    };
    if stated == expected {
        checklist.facts.basis.push("release as expected".into());
        return checklist.pass(&EXPECTED, || compared(Evidence::default()));
    }
    let manifest = context
        .manifest
        .as_ref()
        .filter(|manifest| manifest.digest == expected);
    let (basis, message) = match manifest.and_then(|manifest| manifest.explain(stated)) {
        Some(explanation) => {
            checklist.explain(explanation);
            (
                "manifest was saved again",
                "Your manifest does not have the digest in the receipt.",
            )
        }
        None => (
            "another release",
            "The receipt is for another release than the one you expect.",
        ),
    };
    let evidence = Evidence::says(message)
        .advise("Check your digest. If it is right, this is no evidence for your release.");
    checklist.facts.basis.push(basis.into());
    checklist.record(&EXPECTED, Outcome::Fail, compared(evidence));
}

pub fn check_record(
    checklist: &mut Checklist,
    stated: Result<Digest, &'static Rule>,
    roles: &RoleValues,
) {
    let (outer, inner) = match (stated, roles.text(ResultRole::ReleaseDigest)) {
        (Ok(outer), Ok(inner)) => (outer, inner.unwrap_or_default()),
        (Err(rule), _) | (_, Err(rule)) => return checklist.block(&RECORD, rule),
    };
    checklist.require(&RECORD, Digest::from_hex(inner) == Some(outer), || {
        let evidence =
            Evidence::says("The inner record names another release than the payload does.");
        roles
            .cite(
                evidence.versus(outer.hex(), inner),
                &[ResultRole::ReleaseDigest],
            )
            .at(PAYLOAD, DIGEST_AT)
    });
}
