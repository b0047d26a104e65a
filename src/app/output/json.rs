//! `--format json` and `--format claim`: one object a line.

use std::borrow::Cow;

use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use crate::app::present::escape;
use crate::app::run::Judged;
use crate::{Check, Diagnosis, Evidence, Outcome, Report, Spot};

#[derive(Serialize)]
struct Line<'a> {
    source: &'a str,
    line: Option<u32>,
    pointer: &'a str,
    format: Option<&'static str>,
    #[serde(flatten)]
    verdict: Verdict,
    replay: Option<&'static str>,
    trust: Trust<'a>,
    proves: &'static str,
    does_not_prove: &'static str,
    #[serde(serialize_with = "checks")]
    checks: &'a [Check],
    diagnosis: Vec<Finding<'a>>,
    diagnosis_tried: Option<&'a [&'static str]>,
}

#[derive(Serialize)]
struct Verdict {
    status: &'static str,
    authority_granted: bool,
    claim: Option<Box<RawValue>>,
}

#[derive(Serialize)]
struct Trust<'a> {
    authenticated: bool,
    signer: Option<&'a str>,
    key: Option<String>,
    source: Option<String>,
    profile: Option<&'a str>,
}

#[derive(Default, Serialize)]
struct Node<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<&'a str>,
    outcome: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    blocked_by: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    expected: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    found: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    document: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pointer: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    offset: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    children: Vec<Node<'a>>,
}

#[derive(Serialize)]
struct Finding<'a> {
    id: &'static str,
    message: &'a str,
    pointer: Option<&'a str>,
    signed_value: Option<&'a str>,
    key: String,
    key_trusted: bool,
    as_it_is: Cow<'a, str>,
    as_signed: Cow<'a, str>,
    verifies_over_hex: String,
}

impl<'a> Node<'a> {
    fn new(outcome: Outcome, evidence: Option<&'a Evidence>) -> Self {
        let node = Self {
            outcome: outcome.name(),
            ..Self::default()
        };
        let Some(evidence) = evidence else {
            return node;
        };
        let place = evidence.places.first();
        let steps = evidence.steps.iter().map(|step| Self {
            title: Some(&step.title),
            ..Self::new(step.outcome, Some(&step.evidence))
        });
        let (pointer, offset) = match place.map(|place| &place.spot) {
            Some(Spot::Member(pointer)) => (Some(pointer.as_str()), None),
            Some(Spot::Bytes(range)) => (None, Some(range.start)),
            None => (None, None),
        };
        Self {
            message: Some(evidence.message.as_str()).filter(|message| !message.is_empty()),
            expected: evidence.expected.as_deref(),
            found: evidence.found.as_deref(),
            document: place.map(|place| place.document),
            pointer,
            offset,
            children: steps.collect(),
            ..node
        }
    }
}

fn checks<S: Serializer>(checks: &[Check], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(checks.iter().map(|check| Node {
        id: Some(check.rule.id),
        blocked_by: check.blocked_by().map(|rule| rule.id),
        message: check.message(),
        ..Node::new(check.outcome, check.evidence())
    }))
}

fn findings(diagnosis: Option<&Diagnosis>) -> Vec<Finding<'_>> {
    let proof = diagnosis.and_then(|diagnosis| diagnosis.proof.as_ref());
    let text = |bytes| {
        str::from_utf8(bytes).map_or_else(
            |_| format!("0x{}", hex::encode(bytes)).into(),
            Cow::Borrowed,
        )
    };
    let each = proof
        .into_iter()
        .flat_map(|proof| proof.findings.iter().map(move |finding| (proof, finding)));
    let findings = each.map(|(proof, finding)| Finding {
        id: finding.id,
        message: &finding.message,
        pointer: finding.pointer.as_deref(),
        signed_value: finding.signed_value.as_deref(),
        key: proof.key.to_string(),
        key_trusted: proof.key_is_trusted,
        as_it_is: text(&proof.as_it_is),
        as_signed: text(&proof.as_signed),
        verifies_over_hex: hex::encode(&proof.message),
    });
    findings.collect()
}

fn verdict(report: &Report) -> Verdict {
    // The claim is the signed text itself. A raw line break in JSON is only ever white space.
    let claim = report.claim().and_then(|claim| {
        RawValue::from_string(claim.text().replace(['\n', '\r', '\t'], " ")).ok()
    });
    Verdict {
        status: report.status().name(),
        authority_granted: false,
        claim,
    }
}

pub fn report(judged: &Judged) -> Vec<u8> {
    let report = judged.report;
    line(&Line {
        source: judged.source(),
        line: judged.location.position.line.map(Into::into),
        pointer: report.pointer(),
        format: report.format().id,
        verdict: verdict(report),
        replay: report.replay().map(|replay| replay.name()),
        trust: Trust {
            authenticated: report.is_authentic(),
            signer: report.signer(),
            key: report
                .key()
                .map(|key| key.public().fingerprint().to_string()),
            source: report.key().map(|key| key.origin().to_string()),
            profile: report.profile(),
        },
        proves: report.format().proves,
        does_not_prove: report.format().does_not_prove,
        checks: report.checks(),
        diagnosis: findings(judged.diagnosis),
        diagnosis_tried: judged.diagnosis.map(|diagnosis| &diagnosis.tried[..]),
    })
}

pub fn claim(judged: &Judged) -> Vec<u8> {
    line(&verdict(judged.report))
}

fn line(value: &impl Serialize) -> Vec<u8> {
    let mut line = Vec::with_capacity(4096);
    // These types have no map keys and no numbers that could fail, and a Vec takes every write.
    let _ = write(&mut line, value);
    line
}

/// Writes a value and a line break.
pub fn write(out: &mut Vec<u8>, value: &impl Serialize) -> serde_json::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    if !out.is_ascii() || out.contains(&0x7f) {
        *out =
            escape_hidden(String::from_utf8(std::mem::take(out)).unwrap_or_default()).into_bytes();
    }
    out.push(b'\n');
    Ok(())
}

/// The same JSON, with `\u` escapes for the characters that a terminal would hide or obey.
pub fn escape_hidden(json: String) -> String {
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        if escape::is_hidden(character) {
            escaped.extend(
                character
                    .encode_utf16(&mut [0; 2])
                    .iter()
                    .map(|unit| format!("\\u{unit:04x}")),
            );
        } else {
            escaped.push(character);
        }
    }
    escaped
}
