//! Compares the recomputed state and reason code with the receipt's.

use super::acceptance::{CHECKS_AT, NoSpec, REASON_CODES};
use super::links::{BODY, Followed, Trail, check_links};
use super::piece::Piece;
use super::recompute::{OUTPUT, Recomputed, Spec, recompute};
use super::{GROUP, ReplayTarget, Supply};
use crate::engine::formats::continuity::cite;
use crate::engine::json::{Json, quoted};
use crate::engine::report::{Checklist, Cover, Detail, Evidence, Gap, Need, Outcome, Rule};

const DETERMINISTIC_POLICY: &str =
    "policy:default-settlement/sar-402-deterministic-conditional-release-v1";

static STATE: Rule = Rule {
    id: "replay.state",
    group: &GROUP,
    title: "State follows",
    problem: "State does not follow",
    text: "The committed acceptance spec, applied to the submitted output, gives the receipt's evaluation_state.",
    source: cite::PROOF,
    advice: "Confirm that this is the submitted output, then ask the evaluator.",
};
static REASON_CODE: Rule = Rule {
    id: "replay.reason_code",
    group: &GROUP,
    title: "Reason follows",
    problem: "Reason does not follow",
    text: "The committed action gives the receipt's reason_code, or its absence.",
    source: cite::PROOF,
    advice: "Ask the evaluator how it read the committed action.",
};
static SUBSTANCE: Rule = Rule {
    id: "replay.substance",
    group: &GROUP,
    title: "A pass rests on checks",
    problem: "A pass rests on nothing",
    text: "A PASS rests on at least one acceptance check.",
    source: "counterfoil",
    advice: "Any output would have passed. Do not take this as acceptance.",
};

pub const RULES: &[&Rule] = &[&STATE, &REASON_CODE, &SUBSTANCE];

static TIMEOUT: Gap = Gap {
    reason: "A timeout cannot be recomputed.",
    needs: None,
};
static NO_SPEC: Gap = Gap {
    reason: "The action commits to no acceptance spec, and the policy is not the deterministic one.",
    needs: None,
};
static NO_ACTION: Gap = Gap {
    reason: "The action was not supplied in full.",
    needs: Some(Need::Material),
};
static NO_OUTPUT: Gap = Gap {
    reason: "The submitted output was not supplied.",
    needs: Some(Need::Output),
};

pub fn state_follows(checklist: &Checklist) -> bool {
    checklist.outcome(&STATE) == Outcome::Pass && checklist.outcome(&REASON_CODE) == Outcome::Pass
}

/// Decides every replay rule of an evaluation.
pub fn check_evaluation(checklist: &mut Checklist, target: &ReplayTarget, supply: &Supply) {
    let Followed { trail, outputs } = check_links(checklist, target, supply);
    let output = outputs
        .iter()
        .copied()
        .min_by_key(|output| output.digests.issuer);
    if let Some(output) = output {
        checklist.show(|| supply.document(OUTPUT, output, None, Cover::Nothing));
    }
    let stated = target.record.text("evaluation_state");
    if stated == Some("EVALUATOR_TIMEOUT") {
        return leave_undone(checklist, &TIMEOUT);
    }
    let body = match trail {
        Trail::Whole(body) => body,
        Trail::Broken(rule) => return checklist.block_all(RULES, rule),
        Trail::Incomplete if outputs_differ(&outputs, None) => return block_on_outputs(checklist),
        Trail::Incomplete => return leave_undone(checklist, &NO_ACTION),
    };
    let recomputed = recompute(&body, output, stated, checklist.detail(), supply.memo());
    if !applies(target, &recomputed) {
        return leave_undone(checklist, &NO_SPEC);
    }
    if outputs_differ(&outputs, recomputed.spec.as_ref().ok()) {
        return block_on_outputs(checklist);
    }
    match &recomputed.spec {
        Ok(spec) => check_against_spec(checklist, target, spec),
        Err(no_spec) => check_without_spec(checklist, target, no_spec),
    }
}

fn leave_undone(checklist: &mut Checklist, gap: &'static Gap) {
    checklist.leave_undone(&STATE, gap);
    checklist.leave_undone(&REASON_CODE, gap);
    checklist.skip(&SUBSTANCE, "Nothing was replayed.");
}

fn applies(target: &ReplayTarget, recomputed: &Recomputed) -> bool {
    recomputed.has_profile
        || target
            .record
            .text("reason_code")
            .is_some_and(|code| REASON_CODES.contains(&code))
        || has_deterministic_policy(target)
}

fn has_deterministic_policy(target: &ReplayTarget) -> bool {
    target.record.text("policy_ref") == Some(DETERMINISTIC_POLICY)
}

/// An output with `1` differs from one with `1.0` only for a spec that can tell them apart.
fn outputs_differ(outputs: &[&Piece], spec: Option<&Spec>) -> bool {
    let form_matters = spec.is_some_and(|spec| spec.depends_on_form);
    outputs.windows(2).any(|pair| {
        pair[0].digests.usual() != pair[1].digests.usual()
            || (form_matters && pair[0].digests != pair[1].digests)
    })
}

fn block_on_outputs(checklist: &mut Checklist) {
    let evidence = Evidence::says("Different submitted outputs are offered for this action.")
        .advise("Find out which one was submitted, and supply only that.");
    checklist.record(&STATE, Outcome::Blocked, evidence.at(OUTPUT, ""));
    checklist.block_all(&[&REASON_CODE, &SUBSTANCE], &STATE);
}

fn check_against_spec(checklist: &mut Checklist, target: &ReplayTarget, spec: &Spec) {
    match &spec.earned {
        None => checklist.leave_undone(&STATE, &NO_OUTPUT),
        Some(earned) => {
            compare_state(checklist, target, earned.state, || earned.evidence.clone());
            checklist.facts.basis.push("output is unsigned".into());
            if target.record.text("evaluation_state") == Some("PASS") {
                checklist.facts.cause_title = Some((&STATE, "A PASS that its output did not earn"));
            }
        }
    }
    compare_reason(checklist, target, None, || {
        Evidence::says("The committed spec is valid, which gives no reason code.")
            .at(BODY, CHECKS_AT)
    });
    if target.record.text("evaluation_state") != Some("PASS") {
        return checklist.skip(&SUBSTANCE, "The receipt is not a PASS.");
    }
    checklist.expect(&SUBSTANCE, spec.check_count > 0, Outcome::Warn, || {
        Evidence::says("The receipt says PASS over a spec with no checks.")
            .expected("at least one check", spec.check_count.to_string())
            .at(BODY, CHECKS_AT)
    });
}

fn check_without_spec(checklist: &mut Checklist, target: &ReplayTarget, no_spec: &NoSpec) {
    let NoSpec {
        code,
        cause,
        pointer,
    } = no_spec;
    let because = |result: &str| {
        Evidence::says(format!("The committed action gives {result}: {cause}.")).at(BODY, pointer)
    };
    compare_state(checklist, target, "INDETERMINATE", || {
        because("INDETERMINATE")
    });
    compare_reason(checklist, target, Some(code), || because(code));
    checklist.skip(&SUBSTANCE, "There is no valid spec.");
}

fn compare_state(
    checklist: &mut Checklist,
    target: &ReplayTarget,
    recomputed: &str,
    evidence: impl FnOnce() -> Evidence,
) {
    match target.refusals.state {
        Some(refusal) => checklist.block(&STATE, refusal),
        None => compare(
            checklist,
            &STATE,
            target,
            "evaluation_state",
            Some(recomputed),
            evidence,
        ),
    }
}

fn compare_reason(
    checklist: &mut Checklist,
    target: &ReplayTarget,
    recomputed: Option<&str>,
    evidence: impl FnOnce() -> Evidence,
) {
    match target.refusals.reason {
        Some(refusal) => checklist.block(&REASON_CODE, refusal),
        None => compare(
            checklist,
            &REASON_CODE,
            target,
            "reason_code",
            recomputed,
            evidence,
        ),
    }
}

fn compare(
    checklist: &mut Checklist,
    rule: &'static Rule,
    target: &ReplayTarget,
    member: &str,
    recomputed: Option<&str>,
    evidence: impl FnOnce() -> Evidence,
) {
    let stated = target.record.get(member);
    let outcome = if stated.map(Json::as_str) == recomputed.map(Some) {
        Outcome::Pass
    } else if has_deterministic_policy(target) {
        Outcome::Fail
    } else {
        Outcome::Warn
    };
    checklist.record_from(Detail::Problems, rule, outcome, || {
        let mut evidence = evidence();
        if outcome == Outcome::Warn {
            evidence
                .message
                .push_str(" The receipt names another policy, whose rules may differ.");
        }
        let expected = recomputed.map_or("none".to_owned(), quoted);
        let found = stated.map_or("none".to_owned(), Json::preview);
        evidence
            .expected(expected, found)
            .at(target.document, format!("/{member}"))
    });
}
