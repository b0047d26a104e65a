//! `audit`: sums up a set of receipts, with findings across them and what it takes to repeat the run.

mod csv;
mod html;
mod json;
mod target;
mod text;

use std::path::Path;

use anyhow::Result;
use foldhash::HashMap;

use crate::app::input::Location;
use crate::app::run::{Console, Exit, Judged, Settings, Totals, run};
use crate::app::session::Session;
use crate::join::{Actions, Anomaly, Contribution, Join};
use crate::json::Text;
use crate::{Detail, Digest};
use target::Target;

/// The signer and the state of entries whose signature does not hold are only claims, so they are counted as this.
const UNAUTHENTICATED: &str = "(not authenticated)";
const UNNAMED: &str = "(none in this format)";

pub struct Audit<'a> {
    session: &'a Session,
    totals: Totals,
    actions: Actions,
    /// The commonest first.
    signers: Vec<(Text, usize)>,
    states: Vec<(Text, usize)>,
}

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub html: Option<&'a Path>,
    pub csv: Option<&'a Path>,
    pub diagnoses: usize,
}

struct Row {
    signer: Text,
    state: Text,
    contribution: Contribution,
    csv: Vec<u8>,
    problem: Option<Box<html::Problem>>,
    location: Location,
}

/// A file that the run depends on.
#[derive(serde::Serialize)]
struct InputRecord {
    role: &'static str,
    path: String,
    sha256: Option<String>,
}

#[derive(serde::Serialize)]
struct KeyRecord {
    fingerprint: String,
    source: String,
    trusted_for: String,
}

impl<'a> Audit<'a> {
    /// Judges everything and writes the files that are asked for.
    pub fn run(session: &'a Session, request: Request, console: &mut Console) -> Result<Self> {
        let [html, mut csv] = Target::open_all([request.html, request.csv], session)?;
        csv.iter_mut()
            .try_for_each(|csv| csv.write(&csv::header()))?;
        let problems = html::Selection::default();
        let render = |judged: &Judged| {
            let signed = |word: Option<&str>| {
                if judged.summary.is_authentic {
                    word.unwrap_or(UNNAMED)
                } else {
                    UNAUTHENTICATED
                }
                .into()
            };
            Row {
                signer: signed(judged.report.signer()),
                state: signed(judged.report.says()),
                contribution: Contribution::of(judged.entry, judged.report),
                csv: if request.csv.is_some() {
                    csv::row(judged)
                } else {
                    Vec::new()
                },
                problem: request.html.and_then(|_| problems.render(judged)),
                location: judged.location,
            }
        };
        let (mut join, mut entries, mut kept, mut locations) =
            (Join::default(), 0, Vec::new(), Vec::new());
        let (mut signers, mut states) = (HashMap::default(), HashMap::default());
        // Only the page shows diagnoses.
        let settings = Settings {
            detail: Detail::Problems,
            diagnoses: request.html.map_or(0, |_| request.diagnoses),
            hash: true,
        };
        let totals = run(session, settings, console, render, |_, row| {
            *signers.entry(row.signer).or_default() += 1;
            *states.entry(row.state).or_default() += 1;
            join.add(entries, row.contribution);
            entries += 1;
            locations.extend(request.html.map(|_| row.location));
            kept.extend(
                row.problem
                    .filter(|problem| problems.admit(problem))
                    .map(|problem| *problem),
            );
            csv.iter_mut().try_for_each(|csv| csv.write(&row.csv))
        })?;
        let actions = join.finish(&session.context.material);
        let audit = Self {
            session,
            totals,
            actions,
            signers: ranked(signers),
            states: ranked(states),
        };
        if let Some(mut target) = html {
            target.write(html::page(&audit, kept, &locations)?.as_bytes())?;
            target.commit()?;
        }
        csv.map_or(Ok(()), Target::commit)?;
        Ok(audit)
    }

    pub fn exit(&self) -> Exit {
        let conflict = self
            .actions
            .with(Anomaly::Conflict)
            .next()
            .map_or(Exit::Verified, |_| Exit::Rejected);
        self.totals
            .tally
            .exit()
            .max(Exit::of_notices(&self.totals.notices))
            .max(conflict)
    }

    fn inputs(&self) -> Vec<InputRecord> {
        let record = |role, path, digest: Option<Digest>| InputRecord {
            role,
            path,
            sha256: digest.map(|digest| digest.hex()),
        };
        let read = self.totals.digests.iter().map(|&(index, digest)| {
            let input = &self.session.plan.inputs[index as usize];
            record(
                if input.is_material {
                    "material"
                } else {
                    "receipts"
                },
                input.name.clone(),
                digest,
            )
        });
        read.chain(
            self.session
                .aids
                .iter()
                .map(|aid| record(aid.role, aid.path.display().to_string(), aid.digest)),
        )
        .collect()
    }

    fn keys(&self) -> Vec<KeyRecord> {
        let trust = &self.session.context.trust;
        let keys = trust
            .keys()
            .map(|(whom, key)| (key.public().fingerprint(), key.origin(), whom));
        let fingerprints = trust
            .publisher_fingerprints()
            .iter()
            .map(|(digest, origin)| (*digest, origin, "binding assertions"));
        let records = keys
            .chain(fingerprints)
            .map(|(fingerprint, origin, whom)| KeyRecord {
                fingerprint: fingerprint.to_string(),
                source: origin.to_string(),
                trusted_for: whom.to_owned(),
            });
        records.collect()
    }

    /// The program's version, the profile and the expected release, each with its label.
    fn setup(&self) -> [(&'static str, String); 3] {
        let context = &self.session.context;
        let profile = context.profile.clone().unwrap_or_default();
        [
            (
                "version",
                concat!("counterfoil ", env!("CARGO_PKG_VERSION")).to_owned(),
            ),
            (
                "profile",
                format!("{}, {}", profile.label(), profile.digest()),
            ),
            (
                "release",
                context
                    .release
                    .map_or("none given".to_owned(), |release| release.to_string()),
            ),
        ]
    }
}

fn ranked(counts: HashMap<Text, usize>) -> Vec<(Text, usize)> {
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
    counts
}
