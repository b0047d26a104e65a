//! The rules by which a result can contradict itself.

use crate::engine::formats::eza::SPECIFICATION;
use crate::engine::formats::eza::result::GROUP;
use crate::engine::report::Rule;

const RESULTS: &str = "RESULTS.md section 2";
const INFERRED: &str = "inferred from the EZA specification";
const CONTRADICTION: &str = "The result contradicts itself. Ask the signer.";

pub static OUTCOME: Rule = Rule {
    id: "result.outcome",
    group: &GROUP,
    title: "Decision fits status",
    problem: "Status does not fit",
    text: "A success was executed or is a preparation, and any other decision was not executed.",
    source: INFERRED,
    advice: CONTRADICTION,
};
pub static REASON_CLASS: Rule = Rule {
    id: "result.reason_class",
    group: &GROUP,
    title: "Reason fits decision",
    problem: "Reason does not fit",
    text: "A success has a success reason, and no other decision has one.",
    source: INFERRED,
    advice: CONTRADICTION,
};
pub static SUCCESS_CLAIMS: Rule = Rule {
    id: "result.success_claims",
    group: &GROUP,
    title: "Success names its actors",
    problem: "Success lacks its actors",
    text: "A success has an actor, a delegate and a lineage, and no blocking code.",
    source: RESULTS,
    advice: "Ask the signer who acted, and on what authority.",
};
pub static LINEAGE_COUNT: Rule = Rule {
    id: "result.lineage_count",
    group: &GROUP,
    title: "1 to 8 lineage references",
    problem: "Lineage too short or long",
    text: "A lineage has one to eight references.",
    source: RESULTS,
    advice: "Ask the signer for the chain of grants.",
};
pub static LINEAGE_DISTINCT: Rule = Rule {
    id: "result.lineage_distinct",
    group: &GROUP,
    title: "Lineage is distinct",
    problem: "Lineage repeats itself",
    text: "The references in a lineage all differ.",
    source: RESULTS,
    advice: "Ask the signer for the chain of grants.",
};
pub static ACTOR_DELEGATE: Rule = Rule {
    id: "result.actor_delegate",
    group: &GROUP,
    title: "Actor is the delegate",
    problem: "Actor is not the delegate",
    text: "The actor and the delegate are equal when both are given.",
    source: RESULTS,
    advice: "Someone acted on another's grant. Ask the signer.",
};
pub static DENIAL_REASONS: Rule = Rule {
    id: "result.denial_reasons",
    group: &GROUP,
    title: "Denial reasons agree",
    problem: "Denial reasons differ",
    text: "For REJECT and ESCALATE, the reason code and the blocking code are equal.",
    source: RESULTS,
    advice: "Ask the signer why the action was denied.",
};
pub static FAIL_SAFELY_REASON: Rule = Rule {
    id: "result.fail_safely_reason",
    group: &GROUP,
    title: "Safe failure's reason",
    problem: "Not the objective reason",
    text: "For FAIL_SAFELY, the reason code is the objective-level one.",
    source: RESULTS,
    advice: "Ask the signer. If their codes differ, say so in a profile.",
};
pub static FAIL_SAFELY_CAUSE: Rule = Rule {
    id: "result.fail_safely_cause",
    group: &GROUP,
    title: "Safe failure's cause",
    problem: "Cause is not registered",
    text: "For FAIL_SAFELY, the blocking code is a registered cause.",
    source: RESULTS,
    advice: "Ask the signer. If their codes differ, say so in a profile.",
};
pub static NOT_EXECUTED: Rule = Rule {
    id: "result.not_executed",
    group: &GROUP,
    title: "No execution, no result",
    problem: "Result without execution",
    text: "An action that was not executed has a null returned result.",
    source: RESULTS,
    advice: "Ask the signer whether the action ran.",
};
pub static HANDLE_ORIGIN: Rule = Rule {
    id: "result.handle_origin",
    group: &GROUP,
    title: "Handle is a preparation's",
    problem: "Handle out of place",
    text: "Only a successful preparation has a handle.",
    source: RESULTS,
    advice: CONTRADICTION,
};
pub static COMPLETED: Rule = Rule {
    id: "result.completed",
    group: &GROUP,
    title: "No live handle",
    problem: "Has a live handle",
    text: "There is no live handle, since a preparation is not a receipt.",
    source: SPECIFICATION,
    advice: "Do not use the handle. Ask for the receipt of the completed action.",
};

pub const RULES: &[&Rule] = &[
    &OUTCOME,
    &REASON_CLASS,
    &SUCCESS_CLAIMS,
    &LINEAGE_COUNT,
    &LINEAGE_DISTINCT,
    &ACTOR_DELEGATE,
    &DENIAL_REASONS,
    &FAIL_SAFELY_REASON,
    &FAIL_SAFELY_CAUSE,
    &NOT_EXECUTED,
    &HANDLE_ORIGIN,
    &COMPLETED,
];
