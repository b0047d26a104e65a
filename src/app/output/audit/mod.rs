//! An audit's reports: text, JSON, CSV and a page. Each only renders a [`Workpapers`], so no two
//! can disagree.

mod csv;
mod html;
mod json;
mod listing;
mod report_file;
mod text;

use std::borrow::Cow;
use std::io::{self, Write};

use foldhash::HashMap;
use indexmap::IndexMap;
use serde::Serialize;

pub use listing::Selection;
pub use report_file::{ReportFile, ReportKind};

use crate::app::case::Reviews;
use crate::app::input::{FileReport, NoticeKind, Store, place};
use crate::app::present::{counted, grouped};
use crate::app::run::{Exit, Totals};
use crate::app::session::Session;
use crate::{Audit, Digest, Fact, HashChain, KeyUse, Remark, Row, TimeSpan, Traits};

/// What no signature vouches for is only a claim, so it is counted as this.
const UNAUTHENTICATED: &str = "(not authenticated)";
const UNNAMED: &str = "(none in this format)";

/// A finished audit with its files, its entries and its marks.
#[derive(Clone, Copy)]
pub struct Workpapers<'a> {
    pub session: &'a Session,
    pub audit: &'a Audit,
    pub totals: &'a Totals,
    /// The page takes its worked examples from it.
    pub store: Option<&'a Store>,
    pub reviews: &'a Reviews,
    /// With none, everything is listed.
    pub selection: Option<&'a Selection>,
}

/// A file that the run depends on.
#[derive(Serialize)]
struct InputRecord {
    role: &'static str,
    path: String,
    sha256: Option<String>,
}

/// The entries of one format.
struct FormatCount {
    id: Option<Cow<'static, str>>,
    name: Cow<'static, str>,
    count: usize,
    proves: &'static str,
    does_not_prove: &'static str,
}

impl<'a> Workpapers<'a> {
    /// Neither a query nor a mark changes it.
    pub fn exit(&self) -> Exit {
        let mut exit = self
            .totals
            .exit(self.session)
            .max(self.audit.at_best().into());
        if self.session.is_strict && !self.audit.findings().is_empty() {
            exit = exit.max(Exit::Unverified);
        }
        exit
    }

    fn write(&self, kind: ReportKind, out: &mut dyn Write) -> io::Result<()> {
        match kind {
            ReportKind::Page => html::write(self, out),
            ReportKind::Csv => csv::write(self, out),
        }
    }

    fn file_of(&self, row: Row) -> &'a str {
        let file = self.totals.files.get(row.position.file as usize);
        file.map_or("", |file| &file.name)
    }

    fn place(&self, row: u32) -> String {
        let row = self.audit.row(row);
        place(self.file_of(row), row.position.line, row.pointer)
    }

    fn unread_files(&self) -> Vec<&'a FileReport> {
        self.totals
            .files
            .iter()
            .filter(|file| file.is_unread())
            .collect()
    }

    /// The files that got no status, each with the reason.
    fn not_judged(&self) -> impl Iterator<Item = (&'a FileReport, String)> + use<'a> {
        let files = self.totals.files.iter();
        files.filter_map(|file| Some((file, file.notice.as_ref()?.to_string())))
    }

    /// What a query left of the lists, if there is one.
    fn narrowing(&self) -> Option<String> {
        let selection = self.selection?;
        Some(format!(
            "Only what matches `{}` is listed: {} of {}. The totals are those of the whole set.",
            selection.query,
            grouped(selection.rows.len()),
            counted(self.audit.len() as usize, "entry"),
        ))
    }

    /// How many entries have each signer, the commonest first.
    fn signers(&self) -> Vec<(&'a str, usize)> {
        self.ranked(Fact::Signer, Traits::signer)
    }

    /// How many entries say each thing, the commonest first.
    fn states(&self) -> Vec<(&'a str, usize)> {
        self.ranked(Fact::Says, Traits::says)
    }

    fn ranked(&self, fact: Fact, value_of: fn(&Traits) -> Option<&str>) -> Vec<(&'a str, usize)> {
        let mut counts = HashMap::<&str, usize>::default();
        for (traits, count) in self.audit.traits() {
            let name = match value_of(traits) {
                Some(value) if traits.vouches_for(fact) => value,
                None if traits.summary.is_authentic => UNNAMED,
                _ => UNAUTHENTICATED,
            };
            *counts.entry(name).or_default() += count;
        }
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_key(|&(name, count)| (std::cmp::Reverse(count), name));
        counts
    }

    /// A format proves only as much as the weakest of its authentic entries does.
    fn formats(&self) -> Vec<FormatCount> {
        let mut formats = IndexMap::new();
        for (traits, count) in self.audit.traits() {
            let summary = &traits.summary;
            let format = formats.entry(traits.format_name()).or_insert(FormatCount {
                id: traits.format_id(),
                name: traits.format_name(),
                count: 0,
                proves: summary.format.proves,
                does_not_prove: summary.format.does_not_prove,
            });
            format.count += count;
            if summary.is_authentic && !summary.key_is_named {
                format.proves = summary.proves();
            }
        }
        formats.into_values().collect()
    }

    fn keys(&self) -> Vec<KeyUse> {
        self.audit.keys(&self.session.context.trust)
    }

    fn chain_line(&self, chain: &HashChain) -> String {
        let start = if chain.is_from_the_start {
            "from its start"
        } else {
            "not from its start"
        };
        let end = chain
            .rows
            .last()
            .map(|&row| self.place(row))
            .unwrap_or_default();
        let length = counted(chain.rows.len(), "receipt");
        format!(
            "{length}, {start}, to {end} with digest {}",
            chain.last_digest
        )
    }

    fn inputs(&self) -> Vec<InputRecord> {
        let hex = |digest: Option<Digest>| digest.map(|digest| digest.hex());
        let examined = self.totals.files.iter().map(|file| InputRecord {
            role: match file.notice {
                Some(NoticeKind::Material | NoticeKind::LateMaterial) => "material",
                _ => "receipts",
            },
            path: file.name.clone(),
            sha256: hex(file.digest),
        });
        let aids = self.session.aids.iter().map(|aid| InputRecord {
            role: aid.role,
            path: aid.path.display().to_string(),
            sha256: hex(aid.digest),
        });
        examined.chain(aids).collect()
    }

    /// The program's version, the profile and the expected release, each with its label.
    fn setup(&self) -> [(&'static str, String); 3] {
        let context = &self.session.context;
        let profile = context.profile.clone().unwrap_or_default();
        let release = context.release.map(|release| release.to_string());
        [
            (
                "version",
                format!("counterfoil {}", env!("CARGO_PKG_VERSION")),
            ),
            (
                "profile",
                format!("{}, {}", profile.label(), profile.digest()),
            ),
            ("release", release.unwrap_or("none given".to_owned())),
        ]
    }
}

/// The name of a remark's CSV column and of its member in the JSON.
fn remark_key(remark: Remark) -> &'static str {
    match remark {
        Remark::Failed => "failures",
        Remark::Blocked => "blocked",
        Remark::Warned => "warnings",
        Remark::Undone => "skipped_replays",
    }
}

/// A value in brackets, unless a signature vouches for it.
fn claimed(value: &str, is_vouched_for: bool) -> String {
    if is_vouched_for || value.is_empty() {
        value.to_owned()
    } else {
        format!("({value})")
    }
}

/// The first few signers that a key's entries name.
fn signers_of(key: &KeyUse) -> String {
    const MAX_SIGNERS: usize = 4;
    let shown = key.signers.iter().take(MAX_SIGNERS);
    let mut names: Vec<_> = shown.map(|name| claimed(name, key.authentic > 0)).collect();
    if key.signers.len() > MAX_SIGNERS {
        names.push(format!("{} more", grouped(key.signers.len() - MAX_SIGNERS)));
    }
    names.join(", ")
}

/// Such as `2026-08-20 02:11 to 02:19`, in UTC.
fn when(span: Option<TimeSpan>) -> String {
    const MINUTE: &str = "%Y-%m-%d %H:%M";
    let Some(TimeSpan { first, last }) = span else {
        return String::new();
    };
    let from = first.format(MINUTE);
    if from == last.format(MINUTE) {
        from
    } else if first.format("%F") == last.format("%F") {
        format!("{from} to {}", last.format("%H:%M"))
    } else {
        format!("{from} to {}", last.format(MINUTE))
    }
}
