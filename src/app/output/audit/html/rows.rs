//! The rows of the page's tables, in words that are safe to show.

use super::chart::{Bar, SvgChart};
use super::{Rows, visible};
use crate::app::case::Review;
use crate::app::output::audit::listing::Listed;
use crate::app::output::audit::{Workpapers, claimed, when};
use crate::app::present::counted;
use crate::app::present::theme::status_look;
use crate::{Exhibit, Fact, Finding, FindingKind, Mark};

/// How many findings of a kind are shown, and how many entries of each.
const MAX_FINDINGS: usize = 25;
const MAX_ENTRIES: usize = 6;
const MAX_ABOUT_CHARS: usize = 200;

pub struct CauseRow {
    pub look: &'static str,
    pub kind: &'static str,
    pub title: String,
    pub ids: String,
    pub count: String,
    pub signer: String,
    pub when: String,
    pub bars: Vec<Bar>,
    pub mark: Option<Mark>,
}

impl CauseRow {
    pub fn of(workpapers: &Workpapers, listed: &Listed, chart: &SvgChart) -> Self {
        let cause = listed.cause;
        Self {
            look: cause.outcome().name(),
            kind: listed.kind(),
            title: visible(&cause.title),
            ids: cause.ids().join(" "),
            count: listed.counted(),
            signer: visible(&listed.signer()),
            when: when(listed.span),
            bars: chart.bars_of(workpapers.audit, &listed.rows),
            mark: listed.review.map(|review| review.mark),
        }
    }
}

pub struct EntryRow {
    pub time: String,
    pub look: &'static str,
    pub status: &'static str,
    pub says: String,
    pub signer: String,
    pub place: String,
    pub cause: String,
}

impl EntryRow {
    pub fn of(workpapers: &Workpapers, number: u32) -> Self {
        let row = workpapers.audit.row(number);
        let traits = row.traits;
        let shown = |value: Option<&str>, fact| {
            visible(&claimed(
                value.unwrap_or_default(),
                traits.vouches_for(fact),
            ))
        };
        let time = row.time.map(|time| time.format("%Y-%m-%d %H:%M:%S"));
        let cause = workpapers.audit.cause_of(number);
        Self {
            time: shown(time.as_deref(), Fact::Time),
            look: status_look(traits.summary.status).name(),
            status: traits.summary.status.word(),
            says: shown(traits.says(), Fact::Says),
            signer: shown(traits.signer(), Fact::Signer),
            place: visible(&workpapers.place(number)),
            cause: cause.map(|cause| visible(&cause.title)).unwrap_or_default(),
        }
    }
}

/// The findings of one kind.
pub struct FindingGroup {
    pub kind: &'static FindingKind,
    pub look: &'static str,
    pub count: String,
    pub findings: Rows<FindingRow>,
}

pub struct FindingRow {
    pub subject: String,
    /// What the action's committed material says, such as an invoice's number and amount.
    pub about: String,
    pub mark: Option<Mark>,
    pub entries: Rows<EntryRow>,
}

impl FindingGroup {
    pub fn of(workpapers: &Workpapers, listed: &Listed) -> Option<Self> {
        let row = |finding: &&Finding| FindingRow {
            subject: subject_of(finding),
            about: about(workpapers, finding),
            mark: workpapers
                .reviews
                .own_of_finding(workpapers.audit, finding)
                .map(|review| review.mark),
            entries: Rows::of(&finding.rows, MAX_ENTRIES, |&row| {
                EntryRow::of(workpapers, row)
            }),
        };
        Some(Self {
            kind: listed.cause.finding_kind()?,
            look: listed.cause.outcome().name(),
            count: listed.counted(),
            findings: Rows::of(&listed.findings, MAX_FINDINGS, row),
        })
    }
}

fn subject_of(finding: &Finding) -> String {
    let subject = finding.subject.as_ref();
    subject
        .map(|subject| visible(&subject.to_string()))
        .unwrap_or_default()
}

fn about(workpapers: &Workpapers, finding: &Finding) -> String {
    let Some(subject) = &finding.subject else {
        return String::new();
    };
    let exhibits = workpapers
        .session
        .context
        .material
        .exhibits(&subject.to_string());
    let words: Vec<_> = Exhibit::gist(&exhibits).collect();
    let words: String = words.join(" · ").chars().take(MAX_ABOUT_CHARS).collect();
    let vouches = |&row: &u32| workpapers.audit.row(row).traits.vouches_for(Fact::Subject);
    visible(&claimed(&words, finding.rows.iter().any(vouches)))
}

pub struct MarkRow {
    pub mark: Mark,
    /// Whether its cause has gained entries since, so that it no longer stands.
    pub is_outdated: bool,
    pub on: String,
    pub detail: String,
    pub note: String,
}

impl MarkRow {
    fn new(review: &Review, on: &str, detail: &str) -> Self {
        Self {
            mark: review.mark,
            is_outdated: false,
            on: visible(on),
            detail: visible(detail),
            note: visible(&review.note),
        }
    }

    /// Every mark on something that is listed, and how many others the case has.
    pub fn all(workpapers: &Workpapers) -> (Vec<Self>, usize) {
        let Workpapers { audit, reviews, .. } = *workpapers;
        let mut rows = Vec::new();
        for listed in workpapers.listed_causes() {
            let cause = listed.cause;
            let noun = if cause.rule().is_some() {
                "entry"
            } else {
                "finding"
            };
            let detail = format!("{} {}", counted(cause.count, noun), listed.signer());
            rows.extend(
                listed
                    .review
                    .map(|review| Self::new(review, &cause.title, &detail)),
            );
            if let Some(review) = reviews.outdated(cause) {
                rows.push(Self {
                    is_outdated: true,
                    ..Self::new(review, &cause.title, &detail)
                });
            }
            for finding in listed.findings {
                let review = reviews.own_of_finding(audit, finding);
                rows.extend(
                    review.map(|review| Self::new(review, &cause.title, &subject_of(finding))),
                );
            }
        }
        for file in workpapers.unread_files() {
            let review = reviews.of_unread_file(&file.name, file.digest);
            rows.extend(review.map(|review| Self::new(review, "A file was not read", &file.name)));
        }
        for &row in workpapers.listed_rows().iter() {
            let review = reviews.own_of_row(audit, row);
            rows.extend(
                review.map(|review| Self::new(review, "One entry", &workpapers.place(row))),
            );
        }
        let others = reviews.len().saturating_sub(rows.len());
        (rows, others)
    }
}
