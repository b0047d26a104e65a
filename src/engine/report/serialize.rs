//! A report as JSON.

use std::borrow::Cow;

use serde::ser::{Error as _, SerializeMap};
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use super::{Check, Claim, Evidence, Explanation, Need, Outcome, Report, Spot};
use crate::engine::digest::Digest;

/// A report with what only its caller knows: where it was found, and how to ask for an input.
#[derive(Clone, Copy)]
pub struct ReportJson<'a> {
    /// The report.
    pub report: &'a Report,
    /// The name of its file.
    pub source: Option<&'a str>,
    /// Its line there.
    pub line: Option<u32>,
    /// The sentence that asks for what a check needs.
    pub ask: fn(&Need) -> Cow<'static, str>,
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let ask = |need: &Need| need.to_string().into();
        ReportJson {
            report: self,
            source: None,
            line: None,
            ask,
        }
        .serialize(serializer)
    }
}

impl Serialize for ReportJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let report = self.report;
        let time = report
            .facts
            .time
            .as_ref()
            .map(|stated| stated.text.as_str());
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("source", &self.source)?;
        map.serialize_entry("line", &self.line)?;
        map.serialize_entry("pointer", report.pointer())?;
        map.serialize_entry("format", &report.format_id())?;
        map.serialize_entry("time", &time)?;
        map.serialize_entry("status", report.status().name())?;
        map.serialize_entry("authority_granted", &false)?;
        map.serialize_entry("claim", &report.claim())?;
        map.serialize_entry("replay", &report.replay().map(|replay| replay.name()))?;
        map.serialize_entry("trust", &TrustJson::of(report))?;
        map.serialize_entry("proves", report.proves())?;
        map.serialize_entry("does_not_prove", report.format().does_not_prove)?;
        map.serialize_entry("checks", &ChecksJson(*self))?;
        map.serialize_entry("diagnosis", &differences(report))?;
        map.serialize_entry("diagnosis_tried", &report.diagnosis().tried)?;
        map.end()
    }
}

/// The signed text itself, on one line.
impl Serialize for Claim<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut text = Cow::Borrowed(self.text());
        // In JSON, a raw line break or tab can only be white space.
        if memchr::memchr3(b'\n', b'\r', b'\t', text.as_bytes()).is_some() {
            text = text.replace(['\n', '\r', '\t'], " ").into();
        }
        let raw: &RawValue = serde_json::from_str(&text).map_err(S::Error::custom)?;
        raw.serialize(serializer)
    }
}

impl Serialize for Digest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[derive(Serialize)]
struct TrustJson<'a> {
    authenticated: bool,
    signer: Option<&'a str>,
    key: Option<Digest>,
    source: Option<&'a str>,
    profile: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unsigned: Vec<&'static str>,
}

impl<'a> TrustJson<'a> {
    fn of(report: &'a Report) -> Self {
        Self {
            authenticated: report.is_authentic(),
            signer: report.signer(),
            key: report.key().map(|key| key.public().fingerprint()),
            source: report.key().map(|key| key.origin()),
            profile: report.profile(),
            unsigned: report
                .facts
                .unsigned
                .iter()
                .map(|fact| fact.name())
                .collect(),
        }
    }
}

struct ChecksJson<'a>(ReportJson<'a>);

impl Serialize for ChecksJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let checks = self.0.report.checks().iter();
        serializer.collect_seq(checks.map(|check| CheckJson {
            owner: &self.0,
            check,
        }))
    }
}

struct CheckJson<'a> {
    owner: &'a ReportJson<'a>,
    check: &'a Check,
}

impl Serialize for CheckJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let check = self.check;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("id", check.rule.id)?;
        map.serialize_entry("outcome", check.outcome.name())?;
        if let Some(rule) = check.blocked_by() {
            map.serialize_entry("blocked_by", rule.id)?;
        }
        if check.is_problem() {
            let mut message = self.owner.report.sentence(check);
            if let Some(need) = check.needs() {
                message = format!("{message} {}", (self.owner.ask)(need));
            }
            map.serialize_entry("message", &message)?;
        } else if let Some(message) = check.message() {
            map.serialize_entry("message", message)?;
        }
        if let Some(evidence) = check.evidence() {
            serialize_evidence(&mut map, evidence)?;
        }
        map.end()
    }
}

struct StepJson<'a> {
    title: &'a str,
    outcome: Outcome,
    evidence: &'a Evidence,
}

impl Serialize for StepJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("title", self.title)?;
        map.serialize_entry("outcome", self.outcome.name())?;
        map.serialize_entry("message", &self.evidence.message)?;
        serialize_evidence(&mut map, self.evidence)?;
        map.end()
    }
}

fn serialize_evidence<M: SerializeMap>(map: &mut M, evidence: &Evidence) -> Result<(), M::Error> {
    if let (Some(expected), Some(found)) = (&evidence.expected, &evidence.found) {
        map.serialize_entry("expected", expected)?;
        map.serialize_entry("found", found)?;
    }
    if let Some(place) = evidence.places.first() {
        map.serialize_entry("document", place.document)?;
        match &place.spot {
            Spot::Member(pointer) => map.serialize_entry("pointer", pointer)?,
            Spot::Bytes(range) => map.serialize_entry("offset", &range.start)?,
        }
    }
    if !evidence.steps.is_empty() {
        let steps = evidence.steps.iter().map(|step| StepJson {
            title: &step.title,
            outcome: step.outcome,
            evidence: &step.evidence,
        });
        map.serialize_entry("children", &steps.collect::<Vec<_>>())?;
    }
    Ok(())
}

#[derive(Serialize)]
struct DifferenceJson<'a> {
    id: &'static str,
    check: &'static str,
    message: &'a str,
    pointer: Option<&'a str>,
    signed_value: Option<&'a str>,
    key: Option<Digest>,
    key_trusted: Option<bool>,
    as_it_is: Cow<'a, str>,
    as_signed: Cow<'a, str>,
    verifies_over_hex: String,
}

fn differences(report: &Report) -> Vec<DifferenceJson<'_>> {
    let mut differences = Vec::new();
    for explanation in &report.diagnosis().explanations {
        let Explanation {
            rule,
            key,
            key_is_trusted,
            as_it_is,
            as_signed,
            message,
            ..
        } = explanation;
        for difference in &explanation.differences {
            differences.push(DifferenceJson {
                id: difference.kind.id,
                check: rule.id,
                message: &difference.message,
                pointer: difference.pointer.as_deref(),
                signed_value: difference.signed_value.as_deref(),
                key: *key,
                key_trusted: key.map(|_| *key_is_trusted),
                as_it_is: text_or_hex(as_it_is),
                as_signed: text_or_hex(as_signed),
                verifies_over_hex: hex::encode(message),
            });
        }
    }
    differences
}

fn text_or_hex(bytes: &[u8]) -> Cow<'_, str> {
    match str::from_utf8(bytes) {
        Ok(text) => text.into(),
        Err(_) => const_hex::encode_prefixed(bytes).into(),
    }
}
