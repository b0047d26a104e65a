//! The audit as one JSON object.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use super::listing::Listed;
use super::{InputRecord, Workpapers, remark_key};
use crate::app::case::Review;
use crate::app::output::totals::UNSEEN;
use crate::{CauseKind, Finding, HashChain, KeyUse, Remark, Replay, Status, TimeSpan};

type Counts<'a> = BTreeMap<&'a str, usize>;

#[derive(Serialize)]
struct AuditJson<'a> {
    counts: Counts<'a>,
    replays: Counts<'a>,
    finding_counts: Counts<'a>,
    unread: usize,
    caveat: &'static str,
    query: Option<QueryRecord>,
    causes: Vec<CauseRecord<'a>>,
    findings: FindingsJson<'a>,
    chains: Vec<ChainRecord<'a>>,
    #[serde(flatten)]
    by_check: BTreeMap<&'static str, Counts<'a>>,
    formats: Vec<FormatRecord>,
    signers: Counts<'a>,
    states: Counts<'a>,
    not_judged: Vec<NoticeRecord<'a>>,
    inputs: Vec<InputRecord>,
    keys: Vec<KeyRecord>,
    #[serde(flatten)]
    setup: BTreeMap<&'static str, String>,
}

#[derive(Serialize)]
struct QueryRecord {
    text: String,
    selected: usize,
}

#[derive(Serialize)]
struct Times {
    first: Option<String>,
    last: Option<String>,
}

#[derive(Serialize)]
struct Marked<'a> {
    mark: Option<&'static str>,
    note: Option<&'a str>,
}

#[derive(Serialize)]
struct CauseRecord<'a> {
    check: &'static str,
    diagnosis: Vec<&'static str>,
    status: &'static str,
    signer: Option<&'a str>,
    authenticated: bool,
    count: usize,
    #[serde(flatten)]
    times: Times,
    title: &'a str,
    not_searched: usize,
    #[serde(flatten)]
    marked: Marked<'a>,
}

/// There may be a finding for every receipt, so each is made as it is written.
struct FindingsJson<'a>(Workpapers<'a>, Vec<&'a Finding>);

#[derive(Serialize)]
struct FindingRecord<'a> {
    id: &'static str,
    action_ref: Option<String>,
    entries: Vec<EntryRecord<'a>>,
    #[serde(flatten)]
    marked: Marked<'a>,
}

#[derive(Serialize)]
struct EntryRecord<'a> {
    source: &'a str,
    line: Option<u32>,
    pointer: &'a str,
    status: &'static str,
    time: Option<String>,
}

#[derive(Serialize)]
struct ChainRecord<'a> {
    count: usize,
    from_the_start: bool,
    last_entry: Option<EntryRecord<'a>>,
    last_digest: String,
}

#[derive(Serialize)]
struct FormatRecord {
    format: Option<Cow<'static, str>>,
    count: usize,
    proves: &'static str,
    does_not_prove: &'static str,
}

#[derive(Serialize)]
struct NoticeRecord<'a> {
    path: &'a str,
    reason: String,
}

#[derive(Serialize)]
struct KeyRecord {
    fingerprint: String,
    source: Option<String>,
    trusted_for: String,
    standing: Option<&'static str>,
    signers: Vec<String>,
    count: usize,
    authenticated: usize,
    #[serde(flatten)]
    times: Times,
}

impl<'a> Workpapers<'a> {
    pub fn json(&self) -> impl Serialize + use<'a> {
        let audit = self.audit;
        let tally = &self.totals.tally;
        let listed = self.listed_causes();
        let statuses = [Status::Verified, Status::Unverified, Status::Rejected];
        let replays = [Replay::Reproduced, Replay::Incomplete, Replay::Diverged];
        let kinds = audit.causes().into_iter();
        let finding_counts =
            kinds.filter_map(|cause| Some((cause.finding_kind()?.id, cause.count)));
        let by_check = |remark| {
            let checks = tally.by_check(remark).into_iter();
            (
                remark_key(remark),
                checks.map(|check| (check.rule.id, check.count)).collect(),
            )
        };
        let findings = listed
            .iter()
            .flat_map(|listed| listed.findings.iter().copied());
        let formats = self.formats().into_iter().map(|format| FormatRecord {
            format: format.id,
            count: format.count,
            proves: format.proves,
            does_not_prove: format.does_not_prove,
        });
        let notices = self.not_judged().map(|(file, reason)| NoticeRecord {
            path: &file.name,
            reason,
        });
        AuditJson {
            counts: statuses
                .map(|status| (status.name(), audit.count(status)))
                .into(),
            replays: replays
                .map(|replay| (replay.name(), tally.with_replay(replay)))
                .into(),
            finding_counts: finding_counts.collect(),
            unread: self.unread_files().len(),
            caveat: UNSEEN,
            query: self.selection.map(|selection| QueryRecord {
                text: selection.query.to_string(),
                selected: selection.rows.len(),
            }),
            causes: listed.iter().filter_map(cause_record).collect(),
            findings: FindingsJson(*self, findings.collect()),
            chains: audit
                .chains()
                .iter()
                .map(|chain| self.chain_record(chain))
                .collect(),
            by_check: Remark::ALL.map(by_check).into(),
            formats: formats.collect(),
            signers: self.signers().into_iter().collect(),
            states: self.states().into_iter().collect(),
            not_judged: notices.collect(),
            inputs: self.inputs(),
            keys: self.keys().iter().flat_map(key_records).collect(),
            setup: self.setup().into(),
        }
    }

    fn entry_record(&self, number: u32) -> EntryRecord<'a> {
        let row = self.audit.row(number);
        EntryRecord {
            source: self.file_of(row),
            line: row.position.line,
            pointer: row.pointer,
            status: row.traits.summary.status.name(),
            time: row.time.map(|time| time.to_string()),
        }
    }

    fn chain_record(&self, chain: &HashChain) -> ChainRecord<'a> {
        ChainRecord {
            count: chain.rows.len(),
            from_the_start: chain.is_from_the_start,
            last_entry: chain.rows.last().map(|&row| self.entry_record(row)),
            last_digest: chain.last_digest.to_string(),
        }
    }
}

impl Serialize for FindingsJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(workpapers, findings) = self;
        serializer.collect_seq(findings.iter().map(|finding| {
            FindingRecord {
                id: finding.kind.id,
                action_ref: finding.subject.as_ref().map(ToString::to_string),
                entries: finding
                    .rows
                    .iter()
                    .map(|&row| workpapers.entry_record(row))
                    .collect(),
                marked: marked(workpapers.reviews.of_finding(workpapers.audit, finding)),
            }
        }))
    }
}

fn cause_record<'a>(listed: &Listed<'a>) -> Option<CauseRecord<'a>> {
    let cause = listed.cause;
    let CauseKind::Problem(rule) = cause.kind else {
        return None;
    };
    Some(CauseRecord {
        check: rule.id,
        diagnosis: cause.diagnosis.iter().map(|kind| kind.id).collect(),
        status: cause.status.name(),
        signer: cause.signer.as_deref(),
        authenticated: cause.is_authentic,
        count: listed.count,
        times: times(listed.span),
        title: &cause.title,
        not_searched: cause.unsearched,
        marked: marked(listed.review),
    })
}

/// One for each name that the key is trusted for.
fn key_records(key: &KeyUse) -> Vec<KeyRecord> {
    let Some(fingerprint) = key.fingerprint else {
        return Vec::new();
    };
    let record = |name: &String| KeyRecord {
        fingerprint: fingerprint.to_string(),
        source: key.origin.clone(),
        trusted_for: name.clone(),
        standing: key.standing,
        signers: key.signers.clone(),
        count: key.count,
        authenticated: key.authentic,
        times: times(key.span),
    };
    key.trusted_for.iter().map(record).collect()
}

fn times(span: Option<TimeSpan>) -> Times {
    Times {
        first: span.map(|span| span.first.to_string()),
        last: span.map(|span| span.last.to_string()),
    }
}

fn marked(review: Option<&Review>) -> Marked<'_> {
    Marked {
        mark: review.map(|review| review.mark.word()),
        note: review.map(|review| &*review.note),
    }
}
