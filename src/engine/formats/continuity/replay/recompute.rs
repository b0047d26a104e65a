//! What a committed body and a submitted output give.

use std::sync::Arc;

use super::acceptance::{
    self, CHECKS_AT, Criterion, Evaluator, Met, NoSpec, Observation, PROFILE_MEMBER,
};
use super::form::Form;
use super::links::BODY;
use super::memo::Memo;
use super::piece::Piece;
use crate::engine::digest::Digest;
use crate::engine::json::{Json, Path, quoted};
use crate::engine::report::{Detail, Evidence, Outcome};

pub const OUTPUT: &str = "Output";

/// How many acceptance checks a report shows, the unmet ones first. With its documents it shows
/// them all.
const MAX_STEPS: usize = 100;

/// All that a result depends on.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Question {
    body: Digest,
    output: Option<Digest>,
    stated: Option<String>,
    detail: Detail,
}

#[derive(Debug)]
pub struct Recomputed {
    pub has_profile: bool,
    pub spec: Result<Spec, NoSpec>,
}

#[derive(Debug)]
pub struct Spec {
    pub check_count: usize,
    /// Whether `1` and `1.0` in the output could give different states.
    pub depends_on_form: bool,
    /// It is none without an output.
    pub earned: Option<Earned>,
}

#[derive(Debug)]
pub struct Earned {
    /// The stated state if it follows under either form, and else the one under RFC 8785.
    pub state: &'static str,
    /// It is empty if nobody will read it.
    pub evidence: Evidence,
}

pub fn recompute(
    body: &Piece,
    output: Option<&Piece>,
    stated: Option<&str>,
    detail: Detail,
    memo: &Memo,
) -> Arc<Recomputed> {
    let read_profile = || body.value().get(PROFILE_MEMBER).cloned();
    let compute = |profile: Option<Json>| {
        Arc::new(apply(
            profile.as_ref(),
            output.map(Piece::value),
            stated,
            detail,
        ))
    };
    if !body.is_large() && !output.is_some_and(Piece::is_large) {
        return compute(read_profile());
    }
    let question = Question {
        body: body.digests.issuer,
        output: output.map(|output| output.digests.issuer),
        stated: stated.map(str::to_owned),
        detail,
    };
    memo.states.get(question, || {
        compute(memo.profiles.get(body.digests.issuer, read_profile))
    })
}

fn apply(
    profile: Option<&Json>,
    output: Option<Json>,
    stated: Option<&str>,
    detail: Detail,
) -> Recomputed {
    let spec = acceptance::criteria(profile).map(|criteria| Spec {
        check_count: criteria.len(),
        depends_on_form: criteria.iter().any(Criterion::depends_on_form),
        earned: output
            .as_ref()
            .map(|output| earn(&criteria, output, stated, detail)),
    });
    Recomputed {
        has_profile: profile.is_some(),
        spec,
    }
}

fn earn(criteria: &[Criterion], output: &Json, stated: Option<&str>, detail: Detail) -> Earned {
    let mut evaluator = Evaluator::new(output);
    let mut form = Form::Canonical;
    let mut state = evaluator.state(criteria, form);
    if Some(state) != stated {
        let by_the_issuer = evaluator.state(criteria, Form::Issuer);
        if Some(by_the_issuer) == stated {
            form = Form::Issuer;
            state = by_the_issuer;
        }
    }
    if Some(state) == stated && detail == Detail::Brief {
        return Earned {
            state,
            evidence: Evidence::default(),
        };
    }
    let observations: Vec<_> = criteria
        .iter()
        .map(|criterion| evaluator.observe(criterion, form))
        .collect();
    Earned {
        state,
        evidence: describe(criteria, &observations, state, detail),
    }
}

fn describe(
    criteria: &[Criterion],
    observations: &[Observation],
    state: &str,
    detail: Detail,
) -> Evidence {
    let is_met = |index: &usize| observations[*index].met == Met::Satisfied;
    let (met, unmet): (Vec<_>, Vec<_>) = (0..criteria.len()).partition(is_met);
    let message = format!(
        "The output (unsigned) meets {} of {} acceptance checks, which gives {state}.",
        met.len(),
        criteria.len()
    );
    let telling = if unmet.is_empty() { &met } else { &unmet };
    let pointers = telling
        .iter()
        .map(|&index| pointer(&criteria[index], &observations[index]).unwrap_or_default());
    let mut evidence = Evidence::says(message).at_each(OUTPUT, pointers);

    let mut shown = [unmet, met].concat();
    if detail < Detail::Documents {
        shown.truncate(MAX_STEPS);
    }
    shown.sort_unstable();
    for index in shown {
        evidence = with_step(evidence, index, &criteria[index], &observations[index]);
    }
    evidence
}

/// The JSON Pointer to what a check read in the output.
fn pointer(criterion: &Criterion, observation: &Observation) -> Option<String> {
    observation.value?;
    let steps = acceptance::steps(criterion.path?)?;
    Some(steps.fold(String::new(), |pointer, name| Path::join(&pointer, name)))
}

fn with_step(
    evidence: Evidence,
    index: usize,
    criterion: &Criterion,
    observation: &Observation,
) -> Evidence {
    let (outcome, message) = match (observation.met, criterion.if_unsatisfied) {
        (Met::Satisfied, _) => (Outcome::Pass, "The output satisfies this acceptance check."),
        (Met::Unsatisfied, "FAIL") => (
            Outcome::Fail,
            "The output does not satisfy this check, which gives FAIL.",
        ),
        (Met::Unsatisfied, _) => (
            Outcome::Warn,
            "The output does not satisfy this check, which gives INDETERMINATE.",
        ),
        (Met::Unevaluable, _) => (
            Outcome::Blocked,
            "This check cannot be evaluated, which gives INDETERMINATE.",
        ),
    };
    let found = match (observation.digest, observation.value) {
        (Some(digest), _) => quoted(&digest.to_string()),
        (None, Some(value)) => value.preview(),
        (None, None) => "nothing".to_owned(),
    };
    let step = Evidence::says(message)
        .expected(criterion.describe_expected(), found)
        .at_each(OUTPUT, pointer(criterion, observation))
        .at(BODY, format!("{CHECKS_AT}/{index}"));
    let path = criterion.path.map_or("no path".to_owned(), |path| {
        quoted(path).trim_matches('"').to_owned()
    });
    evidence.step(format!("{path} {}", criterion.kind), outcome, step)
}
