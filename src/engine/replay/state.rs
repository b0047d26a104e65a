//! Compares the recomputed state and reason code with the receipt's.

use super::acceptance::{
    self, CHECKS_POINTER, Criterion, Met, NoSpec, Observation, PROFILE_MEMBER, REASON_CODES,
};
use super::chain::{BODY, Chain, links};
use super::pieces::Kind;
use super::{Supply, Target};
use crate::engine::json::{Json, quoted};
use crate::engine::report::{Check, Cover, Evidence, Outcome, Replay, Rule, Sheet, cite};

const OUTPUT: &str = "Output";
const DETERMINISTIC_POLICY: &str =
    "policy:default-settlement/sar-402-deterministic-conditional-release-v1";

static STATE: Rule = Rule {
    id: "replay.state",
    title: "State follows",
    text: "The committed acceptance spec, applied to the submitted output, gives the receipt's evaluation_state.",
    source: cite::CONTINUITY_PROOF,
    advice: "Confirm that this is the submitted output, then ask the evaluator.",
};
static REASON_CODE: Rule = Rule {
    id: "replay.reason_code",
    title: "Reason follows",
    text: "The committed action gives the receipt's reason_code, or its absence.",
    source: cite::CONTINUITY_PROOF,
    advice: "Ask the evaluator how it read the committed action.",
};
static SUBSTANCE: Rule = Rule {
    id: "replay.substance",
    title: "A pass rests on checks",
    text: "A PASS rests on at least one acceptance check.",
    source: cite::OURS,
    advice: "Any output would have passed. Do not take this as acceptance.",
};

pub const RULES: &[&Rule] = &[&STATE, &REASON_CODE, &SUBSTANCE];

/// Decides every replay rule of an evaluation.
pub fn evaluation(sheet: &mut Sheet, target: &Target, supply: &Supply) {
    let record = target.record;
    let chain = links(sheet, target, supply);
    let mut outputs = supply.offered(Kind::Output, target.action);
    let output = outputs.next();
    // Only a digest can tell 1.0 from 1.
    let is_hashed = || matches!(&chain, Chain::Whole(body) if acceptance::hashes_output(body));
    let outputs_differ = output.is_some_and(|first| {
        outputs
            .clone()
            .any(|other| other.digests.first() != first.digests.first())
            || (outputs.any(|other| other.digests != first.digests) && is_hashed())
    });
    if let Some(output) = output {
        sheet.show(|| supply.document(OUTPUT, output, None, Cover::Nothing));
    }
    match chain {
        _ if record.text("evaluation_state") == Some("EVALUATOR_TIMEOUT") => {
            sheet.skip_all(RULES, "A timeout cannot be recomputed.")
        }
        Chain::Broken(rule) => sheet.block_all(RULES, rule),
        Chain::Whole(body) if !applies(target, &body) => {
            sheet.skip_all(
                RULES,
                "The action commits to no acceptance spec, and the policy is not the deterministic one.",
            );
        }
        _ if outputs_differ => {
            let evidence =
                Evidence::says("Different submitted outputs are offered for this action.");
            sheet.record(
                &STATE,
                Outcome::Blocked,
                evidence
                    .advise("Find out which one was submitted, and supply only that.")
                    .at(OUTPUT, ""),
            );
            sheet.block_all(&RULES[1..], &STATE);
        }
        Chain::Incomplete => sheet.skip_all(
            RULES,
            "The committed action was not supplied in full; see --material.",
        ),
        Chain::Whole(body) => recompute(sheet, target, &body, output.map(|piece| &piece.value)),
    }
}

fn applies(target: &Target, body: &Json) -> bool {
    body.get(PROFILE_MEMBER).is_some()
        || target
            .record
            .text("reason_code")
            .is_some_and(|code| REASON_CODES.contains(&code))
        || target.record.text("policy_ref") == Some(DETERMINISTIC_POLICY)
}

fn recompute(sheet: &mut Sheet, target: &Target, body: &Json, output: Option<&Json>) {
    let criteria = acceptance::criteria(body);
    let mut decide = |rule,
                      fault: Option<&'static Rule>,
                      member: &str,
                      recomputed: Option<&str>,
                      evidence: Evidence| match fault {
        Some(fault) => sheet.block(rule, fault),
        None => compare(sheet, rule, target, member, recomputed, evidence),
    };
    let (state, reason) = (target.faults.state, target.faults.reason);
    match &criteria {
        Err(NoSpec {
            code,
            cause,
            pointer,
        }) => {
            let because = |result: &str| {
                Evidence::says(format!("The committed action gives {result}: {cause}."))
                    .at(BODY, pointer)
            };
            decide(
                &STATE,
                state,
                "evaluation_state",
                Some("INDETERMINATE"),
                because("INDETERMINATE"),
            );
            decide(
                &REASON_CODE,
                reason,
                "reason_code",
                Some(code),
                because(code),
            );
        }
        Ok(criteria) => {
            let evidence =
                Evidence::says("The committed spec is valid, which gives no reason code.");
            decide(
                &REASON_CODE,
                reason,
                "reason_code",
                None,
                evidence.at(BODY, CHECKS_POINTER),
            );
            match output.map(|output| apply(criteria, output)) {
                Some((recomputed, evidence)) => {
                    decide(
                        &STATE,
                        state,
                        "evaluation_state",
                        Some(recomputed),
                        evidence,
                    );
                    sheet.facts.basis.push("output is unsigned".into());
                }
                None => sheet.skip(
                    &STATE,
                    "The submitted output was not supplied; see --submitted-output.",
                ),
            }
        }
    }
    match criteria {
        Ok(criteria) if target.record.text("evaluation_state") == Some("PASS") => {
            sheet.expect(&SUBSTANCE, !criteria.is_empty(), Outcome::Warn, || {
                let evidence = Evidence::says("The receipt says PASS over a spec with no checks.");
                evidence
                    .wants("at least one check", criteria.len().to_string())
                    .at(BODY, CHECKS_POINTER)
            });
        }
        _ => sheet.skip(&SUBSTANCE, "The receipt is not a PASS over a valid spec."),
    }
}

fn compare(
    sheet: &mut Sheet,
    rule: &'static Rule,
    target: &Target,
    member: &str,
    recomputed: Option<&str>,
    mut evidence: Evidence,
) {
    let stated = target.record.get(member);
    let outcome = if stated.map(Json::as_str) == recomputed.map(Some) {
        Outcome::Pass
    } else if target.record.text("policy_ref") == Some(DETERMINISTIC_POLICY) {
        Outcome::Fail
    } else {
        evidence
            .message
            .push_str(" The receipt names another policy, whose rules may differ.");
        Outcome::Warn
    };
    let evidence = evidence.wants(
        recomputed.map_or("none".to_owned(), quoted),
        stated.map_or("none".to_owned(), Json::preview),
    );
    sheet.record(
        rule,
        outcome,
        evidence.at(target.document, format!("/{member}")),
    );
}

/// The state that the output earns, with a step for each acceptance check.
fn apply(criteria: &[Criterion], output: &Json) -> (&'static str, Evidence) {
    let observations = acceptance::observe(criteria, output);
    let state = acceptance::state(criteria, &observations);
    let is_met = |observation: &&Observation| observation.met == Met::Satisfied;
    let (met, total) = (observations.iter().filter(is_met).count(), criteria.len());
    let mut evidence = Evidence::says(format!(
        "The output (unsigned) meets {met} of {total} acceptance checks, which gives {state}."
    ));
    let telling = observations
        .iter()
        .filter(|observation| met == total || !is_met(observation));
    evidence = evidence.at_each(
        OUTPUT,
        telling.map(|observation| {
            observation
                .observed
                .as_ref()
                .map(|(_, at)| at.clone())
                .unwrap_or_default()
        }),
    );
    for (index, (criterion, observation)) in criteria.iter().zip(observations).enumerate() {
        let (outcome, message) = match observation.met {
            Met::Satisfied => (Outcome::Pass, "The output satisfies this acceptance check."),
            Met::Unsatisfied if criterion.is_soft => (
                Outcome::Warn,
                "The output does not satisfy this check, which gives INDETERMINATE.",
            ),
            Met::Unsatisfied => (
                Outcome::Fail,
                "The output does not satisfy this check, which gives FAIL.",
            ),
            Met::Unevaluable => (
                Outcome::Blocked,
                "This check cannot be evaluated, which gives INDETERMINATE.",
            ),
        };
        let found = match (observation.digest, &observation.observed) {
            (Some(digest), _) => quoted(&digest.to_string()),
            (None, Some((value, _))) => value.preview(),
            (None, None) => "nothing".to_owned(),
        };
        let step = Evidence::says(message)
            .wants(criterion.describe_expected(), found)
            .at_each(OUTPUT, observation.observed.map(|(_, pointer)| pointer))
            .at(BODY, format!("{CHECKS_POINTER}/{index}"));
        let path = criterion.path().map_or("no path".to_owned(), |path| {
            quoted(path).trim_matches('"').to_owned()
        });
        evidence = evidence.step(format!("{path} {}", criterion.kind), outcome, step);
    }
    (state, evidence)
}

/// The second verdict. `excused` may be blocked, and `refusal` is a rule that reproduces an entry by passing.
pub fn verdict(checks: &[Check], excused: Option<&Rule>, refusal: Option<&Rule>) -> Option<Replay> {
    let outcome = |rule: &Rule| {
        checks
            .iter()
            .find(|check| std::ptr::eq(check.rule, rule))
            .map(|check| check.outcome)
    };
    let passes = |rule| outcome(rule) == Some(Outcome::Pass);
    outcome(&STATE)?;
    Some(
        match checks
            .iter()
            .filter(|check| Some(check.rule) != excused)
            .map(|check| check.outcome)
            .max()
        {
            Some(Outcome::Fail) => Replay::Diverged,
            Some(Outcome::Blocked) => Replay::Incomplete,
            _ if (passes(&STATE) && passes(&REASON_CODE)) || refusal.is_some_and(passes) => {
                Replay::Reproduced
            }
            _ => Replay::Incomplete,
        },
    )
}
