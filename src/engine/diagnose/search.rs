//! Tries styles and rewrites until the signature verifies.

use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use base64::{Engine, alphabet};
use rayon::prelude::*;

use super::rewrites::{self, Change, Rewrite};
use super::{Diagnosis, Effort, Finding, Proof, character, styles};
use crate::engine::digest::Digests;
use crate::engine::json::{self, Json, Style};
use crate::engine::report::{Signed, Suspect};
use crate::engine::trust::{PublicKey, Trust};

/// How many bytes of candidates one search may check, so that no receipt can make it slow.
const BUDGET_BYTES: usize = 32 << 20;
/// What a candidate counts for at least, since a signature check has a fixed cost.
const CANDIDATE_BYTES: usize = 1024;
/// How many keys the search for one character tries.
const CHARACTER_KEYS: usize = 3;

const REENCODED: &str = "signature_reencoded";

struct Search<'a> {
    suspect: &'a Suspect,
    signed: &'a Signed,
    signature: [u8; 64],
    /// The statement as text and as a tree, if it is JSON.
    base: Option<(String, Json)>,
    /// A payload that is signed exactly as it was sent has one style, which is none.
    styles: Vec<Option<Style>>,
    /// The signer's keys, then the one that the receipt presents.
    keys: Vec<&'a PublicKey>,
}

pub fn run(suspect: &Suspect, signed: &Signed, trust: &Trust, effort: Effort) -> Diagnosis {
    let mut diagnosis = Diagnosis {
        proof: None,
        tried: Vec::new(),
        cut_short: false,
    };
    diagnosis
        .tried
        .extend((!suspect.well_encoded).then_some(REENCODED));
    let Some(mut search) = Search::new(suspect, signed) else {
        return diagnosis;
    };
    let longest = signed.statement.len()
        + suspect
            .core
            .as_ref()
            .map_or(0, |core| styles::indentation(core, 0));
    let affordable = BUDGET_BYTES / longest.max(CANDIDATE_BYTES) / search.keys.len().max(1);
    diagnosis.cut_short = affordable < search.styles.len();
    search.styles.truncate(affordable.max(1));
    diagnosis
        .tried
        .extend(styles::IDS.into_iter().filter(|_| suspect.core.is_some()));

    if !suspect.well_encoded {
        diagnosis.proof = search.attempt(None, &search.keys).map(|mut proof| {
            proof.findings.push(Finding::new(
                REENCODED,
                "The signature is right, but is written in another encoding.",
            ));
            proof
        });
        return diagnosis;
    }
    // Beside a trusted key, the presented one is a finding of its own.
    let own_keys = if suspect.trusted.is_empty() {
        &search.keys[..]
    } else {
        &search.keys[..suspect.trusted.len()]
    };
    let limit = affordable / search.styles.len();
    let mut rewrites = rewrites::all(
        suspect,
        signed.framing,
        search.base.as_ref().map(|(_, tree)| tree),
        trust,
        limit,
    );
    diagnosis.cut_short |= rewrites.len() > limit;
    rewrites.truncate(limit);
    for rewrite in &rewrites {
        if !diagnosis.tried.contains(&rewrite.finding.id) {
            diagnosis.tried.push(rewrite.finding.id);
        }
    }
    diagnosis.proof = search.attempt(None, own_keys).or_else(|| {
        rewrites
            .par_iter()
            .find_map_first(|rewrite| search.attempt(Some(rewrite), &search.keys))
    });

    if diagnosis.proof.is_none() && effort == Effort::Full {
        let fits = signed.statement.len() <= character::MAX_BYTES;
        diagnosis.cut_short |= !fits || search.keys.len() > CHARACTER_KEYS;
        diagnosis.tried.extend(fits.then_some(character::ID));
        diagnosis.proof = fits.then(|| search.one_character()).flatten();
    }
    diagnosis
}

/// Reads a signature in any encoding that people use for one.
fn decode_leniently(text: &str) -> Option<[u8; 64]> {
    let text: String = text.rsplit(':').next()?.split_whitespace().collect();
    let config = GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true);
    let base64 = [alphabet::STANDARD, alphabet::URL_SAFE]
        .map(|alphabet| GeneralPurpose::new(&alphabet, config).decode(&text).ok());
    [hex::decode(&text).ok()]
        .into_iter()
        .chain(base64)
        .flatten()
        .find_map(|bytes| bytes.try_into().ok())
}

impl<'a> Search<'a> {
    fn new(suspect: &'a Suspect, signed: &'a Signed) -> Option<Self> {
        let (base, styles) = match &suspect.core {
            Some(core) => {
                let styles = styles::styles(core, suspect.order)
                    .into_iter()
                    .map(Some)
                    .collect();
                (
                    Some((Style::as_written().write(core), core.clone())),
                    styles,
                )
            }
            None => {
                let text = str::from_utf8(&signed.statement).ok();
                (
                    text.and_then(|text| Some((text.to_owned(), json::parse(text).ok()?))),
                    vec![None],
                )
            }
        };
        let keys = suspect
            .trusted
            .iter()
            .map(|key| key.public())
            .chain(&suspect.presented)
            .collect();
        Some(Self {
            suspect,
            signed,
            signature: decode_leniently(&suspect.signature)?,
            base,
            styles,
            keys,
        })
    }

    /// Tries one rewrite, or none, under every style.
    fn attempt(&self, rewrite: Option<&Rewrite>, keys: &[&PublicKey]) -> Option<Proof> {
        let change = rewrite.map(|rewrite| &rewrite.change);
        let edited = match (change, &self.base) {
            (Some(Change::Text(edit)), Some((text, tree))) => {
                let text = edit.apply(text, tree)?;
                Some((json::parse(&text).ok()?, text))
            }
            _ => None,
        };
        let tree = edited
            .as_ref()
            .map(|(tree, _)| tree)
            .or(self.suspect.core.as_ref());
        let keys = if let Some(Change::Key(key)) = change {
            &[&**key]
        } else {
            keys
        };
        let mut written = Vec::new();
        self.styles.iter().find_map(|style| {
            let mut statement = match (style.zip(tree), &edited) {
                (Some((style, tree)), _) => style.write(tree).into_bytes(),
                (None, Some((_, text))) => text.clone().into_bytes(),
                (None, None) => self.signed.statement.clone(),
            };
            if written.contains(&statement) {
                return None;
            }
            written.push(statement.clone());
            if let Some(Change::Suffix(suffix)) = change {
                statement.extend(suffix.bytes());
            }
            let reframed = if let Some(Change::Framing(reframe)) = change {
                Some(reframe(self.signed.framing, &statement))
            } else {
                None
            };
            let message = reframed
                .as_deref()
                .map_or_else(|| self.signed.framing.message(&statement), Into::into);
            let key = keys
                .iter()
                .find(|key| key.verifies(&message, &self.signature))?;
            let findings = style.map(styles::findings).unwrap_or_default().into_iter();
            let mut proof = self.proof(
                findings
                    .chain(rewrite.map(|rewrite| rewrite.finding.clone()))
                    .collect(),
                key,
                &statement,
            );
            if let Some(message) = reframed {
                proof = Proof {
                    as_it_is: self.signed.message().into(),
                    as_signed: message.clone(),
                    message,
                    ..proof
                };
            }
            Some(proof)
        })
    }

    fn one_character(&self) -> Option<Proof> {
        let keys = &self.keys[..self.keys.len().min(CHARACTER_KEYS)];
        let test = |statement: &str| {
            let message = self.signed.framing.message(statement.as_bytes());
            keys.iter()
                .find(|key| key.verifies(&message, &self.signature))
        };
        let text = str::from_utf8(&self.signed.statement).ok()?;
        // An edit of 0.95 to 0.90 reads as 0.9, so numbers are also tried as they are written.
        let spelled = self
            .suspect
            .core
            .as_ref()
            .map(Digests::spelled_form)
            .filter(|spelled| spelled != text && spelled.len() <= character::MAX_BYTES);
        let (finding, statement, key) = character::search(
            text,
            |value| matches!(value, Json::String(_) | Json::Number(_)),
            test,
        )
        .or_else(|| character::search(&spelled?, |value| value.as_number().is_some(), test))?;
        Some(self.proof(vec![finding], key, statement.as_bytes()))
    }

    fn proof(&self, findings: Vec<Finding>, key: &PublicKey, statement: &[u8]) -> Proof {
        Proof {
            findings,
            key: key.fingerprint(),
            key_is_trusted: self
                .suspect
                .trusted
                .iter()
                .any(|trusted| trusted.public() == key),
            as_it_is: self.signed.statement.clone(),
            as_signed: statement.to_vec(),
            message: self.signed.framing.message(statement).into_owned(),
        }
    }
}
