//! The entries with a problem, as the page shows them.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::visible;
use crate::app::present::diff::{self, Extent, Part};
use crate::app::present::theme::{Symbol, Theme, Tone, status_look, status_word};
use crate::app::present::{headline, story};
use crate::app::run::{CLEAN, Judged};
use crate::{Check, Outcome};

/// How many the page shows. The CSV has them all.
pub const MAX_PROBLEMS: usize = 200;
const MAX_STEPS: usize = 10;

const PLAIN: Theme = Theme {
    colour: false,
    ascii: false,
};

pub struct Problem {
    pub rank: usize,
    pub look: &'static str,
    pub status: &'static str,
    pub place: String,
    pub summary: String,
    pub checks: Vec<ProblemCheck>,
}

pub struct ProblemCheck {
    pub look: &'static str,
    pub id: &'static str,
    pub title: &'static str,
    pub sentence: String,
    /// Labelled values; those with a true flag are data rather than prose.
    pub rows: Vec<(&'static str, bool, Vec<Part>)>,
}

/// Keeps enough problems of each rank to show the worst, without rendering a million.
#[derive(Default)]
pub struct Selection([AtomicUsize; CLEAN]);

impl Selection {
    pub fn render(&self, judged: &Judged) -> Option<Box<Problem>> {
        let (report, rank) = (judged.report, judged.summary.rank());
        self.0
            .get(rank)
            .filter(|kept| kept.load(Relaxed) < MAX_PROBLEMS)?;
        let (summary, basis) = (
            headline::summary(PLAIN, report),
            PLAIN.separated(headline::basis(PLAIN, report)),
        );
        let parts = [
            headline::caveat(PLAIN, report),
            summary,
            vec![PLAIN.symbol_span(Symbol::Separator, Tone::Dim)],
            basis,
        ]
        .concat();
        Some(Box::new(Problem {
            rank,
            look: status_look(report.status()).name(),
            status: status_word(report.status()),
            place: visible(&judged.place()),
            summary: parts.iter().map(|span| &*span.content).collect(),
            checks: report
                .problems()
                .into_iter()
                .map(|check| problem_check(judged, check))
                .collect(),
        }))
    }

    pub fn admit(&self, problem: &Problem) -> bool {
        self.0[problem.rank].fetch_add(1, Relaxed) < MAX_PROBLEMS
    }
}

fn problem_check(judged: &Judged, check: &Check) -> ProblemCheck {
    let prose = |label, text: &str| (label, false, vec![Part::Same(visible(text))]);
    let data = |label, text: &str| (label, true, vec![Part::Same(visible(text))]);
    let compared = |labels: [&'static str; 2], sides: [&[u8]; 2]| {
        labels
            .into_iter()
            .zip(diff::parts(sides, Extent::VALUE, PLAIN.charset()))
            .map(|(label, parts)| (label, true, parts))
    };
    let mut rows = Vec::new();
    if let Some(evidence) = check.evidence() {
        match evidence.expected.as_ref().zip(evidence.found.as_ref()) {
            Some((expected, found)) if evidence.comparable && expected != found => {
                rows.extend(compared(
                    ["Expected", "Found"],
                    [expected.as_bytes(), found.as_bytes()],
                ));
            }
            Some((expected, found)) if expected == found => rows.push(data("Found", found)),
            Some((expected, found)) => {
                rows.extend([data("Expected", expected), data("Found", found)])
            }
            None => {}
        }
        let steps = evidence
            .steps
            .iter()
            .filter(|step| step.outcome != Outcome::Pass);
        rows.extend(
            steps
                .take(MAX_STEPS)
                .map(|step| data("Step", &story::step_line(step))),
        );
    }
    if let Some(diagnosis) = judged
        .diagnosis
        .filter(|_| story::is_diagnosed(judged.report, check))
    {
        if diagnosis.proof.is_none() {
            let [cause, tried] = story::unexplained(diagnosis);
            rows.extend([prose("Cause", &cause), prose("Tried", &tried)]);
        }
        if let Some(proof) = &diagnosis.proof {
            rows.extend(
                proof
                    .findings
                    .iter()
                    .map(|finding| prose("Cause", &finding.message)),
            );
            rows.extend(story::untrusted(proof).map(|warning| prose("But", &warning)));
            let [now, signed] = story::diff_sides(proof);
            rows.extend(
                compared(["As it is", "Verifies"], [&now, &signed]).filter(|_| now != signed),
            );
        }
    }
    rows.push(prose(
        "Rule",
        &format!("{} ({})", check.rule.text, check.rule.source),
    ));
    rows.extend(story::advice(judged.report, check).map(|advice| prose("Next", &advice)));
    ProblemCheck {
        look: check.outcome.name(),
        id: check.rule.id,
        title: check.rule.title,
        sentence: visible(&story::sentence(check)),
        rows,
    }
}
