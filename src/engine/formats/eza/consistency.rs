//! The rules that a result must keep within itself, even under a valid signature.

use foldhash::HashMap;

use super::profile::{Decision, Role, Words};
use super::result::{GROUP, Roles, unknown_word};
use super::{PAYLOAD, SPECIFICATION};
use crate::engine::json::{Json, quoted};
use crate::engine::report::{Checklist, Evidence, Outcome, Rule, listed};

const RESULTS: &str = "RESULTS.md section 2";
const INFERRED: &str = "inferred from the EZA specification";
const MAX_LINEAGE: usize = 8;
const CONTRADICTION: &str = "The result contradicts itself. Ask the signer.";

static OUTCOME: Rule = Rule {
    id: "result.outcome",
    group: &GROUP,
    title: "Decision fits status",
    problem: "Status does not fit",
    text: "A success was executed or is a preparation, and any other decision was not executed.",
    source: INFERRED,
    advice: CONTRADICTION,
};
static REASON_CLASS: Rule = Rule {
    id: "result.reason_class",
    group: &GROUP,
    title: "Reason fits decision",
    problem: "Reason does not fit",
    text: "A success has a success reason, and no other decision has one.",
    source: INFERRED,
    advice: CONTRADICTION,
};
static SUCCESS_CLAIMS: Rule = Rule {
    id: "result.success_claims",
    group: &GROUP,
    title: "Success names its actors",
    problem: "Success lacks its actors",
    text: "A success has an actor, a delegate and a lineage, and no blocking code.",
    source: RESULTS,
    advice: "Ask the signer who acted, and on what authority.",
};
static LINEAGE_COUNT: Rule = Rule {
    id: "result.lineage_count",
    group: &GROUP,
    title: "1 to 8 lineage references",
    problem: "Lineage too short or long",
    text: "A lineage has one to eight references.",
    source: RESULTS,
    advice: "Ask the signer for the chain of grants.",
};
static LINEAGE_DISTINCT: Rule = Rule {
    id: "result.lineage_distinct",
    group: &GROUP,
    title: "Lineage is distinct",
    problem: "Lineage repeats itself",
    text: "The references in a lineage all differ.",
    source: RESULTS,
    advice: "Ask the signer for the chain of grants.",
};
static ACTOR_DELEGATE: Rule = Rule {
    id: "result.actor_delegate",
    group: &GROUP,
    title: "Actor is the delegate",
    problem: "Actor is not the delegate",
    text: "The actor and the delegate are equal when both are given.",
    source: RESULTS,
    advice: "Someone acted on another's grant. Ask the signer.",
};
static DENIAL_REASONS: Rule = Rule {
    id: "result.denial_reasons",
    group: &GROUP,
    title: "Denial reasons agree",
    problem: "Denial reasons differ",
    text: "For REJECT and ESCALATE, the reason code and the blocking code are equal.",
    source: RESULTS,
    advice: "Ask the signer why the action was denied.",
};
static FAIL_SAFELY_REASON: Rule = Rule {
    id: "result.fail_safely_reason",
    group: &GROUP,
    title: "Safe failure's reason",
    problem: "Not the objective reason",
    text: "For FAIL_SAFELY, the reason code is the objective-level one.",
    source: RESULTS,
    advice: "Ask the signer. If their codes differ, say so in a profile.",
};
static FAIL_SAFELY_CAUSE: Rule = Rule {
    id: "result.fail_safely_cause",
    group: &GROUP,
    title: "Safe failure's cause",
    problem: "Cause is not registered",
    text: "For FAIL_SAFELY, the blocking code is a registered cause.",
    source: RESULTS,
    advice: "Ask the signer. If their codes differ, say so in a profile.",
};
static NOT_EXECUTED: Rule = Rule {
    id: "result.not_executed",
    group: &GROUP,
    title: "No execution, no result",
    problem: "Result without execution",
    text: "An action that was not executed has a null returned result.",
    source: RESULTS,
    advice: "Ask the signer whether the action ran.",
};
static HANDLE_ORIGIN: Rule = Rule {
    id: "result.handle_origin",
    group: &GROUP,
    title: "Handle is a preparation's",
    problem: "Handle out of place",
    text: "Only a successful preparation has a handle.",
    source: RESULTS,
    advice: CONTRADICTION,
};
static COMPLETED: Rule = Rule {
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

/// Why a rule gives no verdict of its own.
enum Undecided {
    DoesNotApply(&'static str),
    BlockedBy(&'static Rule),
}

impl From<&'static Rule> for Undecided {
    fn from(rule: &'static Rule) -> Self {
        Self::BlockedBy(rule)
    }
}

/// It is `Ok` once the rule's outcome is on the checklist.
type Decided = Result<(), Undecided>;

pub fn check(checklist: &mut Checklist, roles: &Roles) {
    let mut run = |rule, test: fn(&mut Checklist, &Roles) -> Decided| match test(checklist, roles) {
        Ok(()) => {}
        Err(Undecided::DoesNotApply(reason)) => checklist.skip(rule, reason),
        Err(Undecided::BlockedBy(by)) => checklist.block(rule, by),
    };
    run(&OUTCOME, outcome);
    run(&REASON_CLASS, reason_class);
    run(&SUCCESS_CLAIMS, success_claims);
    run(&LINEAGE_COUNT, lineage_count);
    run(&LINEAGE_DISTINCT, lineage_distinct);
    run(&ACTOR_DELEGATE, actor_delegate);
    run(&DENIAL_REASONS, denial_reasons);
    run(&FAIL_SAFELY_REASON, fail_safely_reason);
    run(&FAIL_SAFELY_CAUSE, fail_safely_cause);
    run(&NOT_EXECUTED, not_executed);
    run(&HANDLE_ORIGIN, handle_origin);
    run(&COMPLETED, completed);
}

fn only_if(applies: bool, reason: &'static str) -> Result<(), Undecided> {
    if applies {
        Ok(())
    } else {
        Err(Undecided::DoesNotApply(reason))
    }
}

fn any_of(words: &Words) -> String {
    listed(words.iter().map(quoted), " or ")
}

impl<'a> Roles<'a> {
    /// A role that cannot be null.
    fn word(&self, role: Role) -> Result<&'a str, Undecided> {
        Ok(self.text(role)?.unwrap_or_default())
    }

    fn decision_is(&self, kind: &Decision) -> Result<bool, Undecided> {
        Ok(kind.words.has(self.word(Role::Decision)?))
    }

    fn is_success(&self) -> Result<bool, Undecided> {
        self.decision_is(&self.profile.rules().decisions.success)
    }

    fn is_unexecuted(&self) -> Result<bool, Undecided> {
        Ok(self
            .profile
            .rules()
            .statuses
            .not_executed
            .has(self.word(Role::Status)?))
    }

    fn is_preparation(&self) -> Result<bool, Undecided> {
        Ok(self.is_success()? && self.is_unexecuted()? && !self.get(Role::Handle)?.is_null())
    }

    fn lineage(&self) -> Result<&'a [Json], Undecided> {
        self.get(Role::Lineage)?
            .as_array()
            .ok_or(Undecided::DoesNotApply("The lineage is null."))
    }
}

fn outcome(checklist: &mut Checklist, roles: &Roles) -> Decided {
    let decision = roles.word(Role::Decision)?;
    let status = roles.word(Role::Status)?;
    let kinds = roles.profile.rules().decisions.kinds();
    let statuses = kinds
        .into_iter()
        .find(|kind| kind.words.has(decision))
        .map(|kind| &kind.statuses);
    let holds = statuses.is_some_and(|statuses| statuses.has(status)) || roles.is_preparation()?;
    checklist.require(&OUTCOME, holds, || {
        let evidence = Evidence::says(format!(
            "The decision is {decision}, yet the status is {status}."
        ));
        roles.cite(
            evidence.expected(statuses.map(any_of).unwrap_or_default(), quoted(status)),
            &[Role::Status, Role::Decision],
        )
    });
    Ok(())
}

fn reason_class(checklist: &mut Checklist, roles: &Roles) -> Decided {
    let decision = roles.word(Role::Decision)?;
    let reason = roles.word(Role::Reason)?;
    let is_success = roles.is_success()?;
    let success_reasons = &roles.profile.rules().reasons.success;
    if is_success && block_on_unknown_reason(checklist, roles, &REASON_CLASS, Role::Reason)? {
        return Ok(());
    }
    checklist.require(
        &REASON_CLASS,
        is_success == success_reasons.has(reason),
        || {
            let expected = format!(
                "{}{}",
                if is_success { "" } else { "any reason but " },
                any_of(success_reasons)
            );
            let evidence = Evidence::says(format!(
                "The decision is {decision}, yet the reason is {reason}."
            ));
            roles.cite(
                evidence.expected(expected, quoted(reason)),
                &[Role::Reason, Role::Decision],
            )
        },
    );
    Ok(())
}

/// Blocks the rule if the built-in profile lacks the code in this role, and says whether it did.
fn block_on_unknown_reason(
    checklist: &mut Checklist,
    roles: &Roles,
    rule: &'static Rule,
    role: Role,
) -> Result<bool, Undecided> {
    let code = roles.get(role)?;
    let is_known = |code: &str| {
        roles
            .profile
            .rules()
            .reasons
            .words()
            .any(|word| word == code)
    };
    let is_unknown =
        roles.profile.is_assumed() && code.as_str().is_some_and(|code| !is_known(code));
    if is_unknown {
        checklist.record(
            rule,
            Outcome::Blocked,
            roles.cite(unknown_word(roles.name(role), code), &[role]),
        );
    }
    Ok(is_unknown)
}

fn success_claims(checklist: &mut Checklist, roles: &Roles) -> Decided {
    only_if(roles.is_success()?, "The decision is not a success.")?;
    let read = [
        Role::Actor,
        Role::Delegate,
        Role::Lineage,
        Role::BlockingReason,
    ];
    let mut wrong = Vec::new();
    for role in read {
        let value = roles.get(role)?;
        if value.is_null() != (role == Role::BlockingReason) {
            wrong.push((role, value));
        }
    }
    checklist.require(&SUCCESS_CLAIMS, wrong.is_empty(), || {
        let found = listed(
            wrong
                .iter()
                .map(|(role, value)| format!("{} is {}", roles.name(*role), value.preview())),
            " and ",
        );
        let places: Vec<_> = if wrong.is_empty() {
            read.into()
        } else {
            wrong.iter().map(|(role, _)| *role).collect()
        };
        let expected = "an actor, a delegate, a lineage and no blocking code";
        let evidence = Evidence::says(format!("It claims success, yet {found}."));
        roles.cite(
            evidence.expected(
                expected,
                if wrong.is_empty() {
                    "just that"
                } else {
                    &found
                },
            ),
            &places,
        )
    });
    Ok(())
}

fn lineage_count(checklist: &mut Checklist, roles: &Roles) -> Decided {
    let count = roles.lineage()?.len();
    checklist.require(&LINEAGE_COUNT, (1..=MAX_LINEAGE).contains(&count), || {
        let evidence = Evidence::says(format!("The lineage has {count} references."));
        roles.cite(
            evidence.expected(format!("1 to {MAX_LINEAGE}"), count.to_string()),
            &[Role::Lineage],
        )
    });
    Ok(())
}

fn lineage_distinct(checklist: &mut Checklist, roles: &Roles) -> Decided {
    let lineage = roles.lineage()?;
    let mut first_seen = HashMap::default();
    let mut repeat = None;
    for (position, reference) in lineage.iter().enumerate() {
        let first = *first_seen.entry(reference.as_str()).or_insert(position);
        if first != position && repeat.is_none() {
            repeat = Some([first, position]);
        }
    }
    checklist.require(&LINEAGE_DISTINCT, repeat.is_none(), || {
        let evidence = match repeat {
            None => roles.cite(Evidence::default(), &[Role::Lineage]),
            Some([first, again]) => {
                let name = lineage[first].preview();
                Evidence::says(format!(
                    "The lineage names {name} twice, at positions {} and {}.",
                    first + 1,
                    again + 1
                ))
                .at_each(
                    PAYLOAD,
                    [first, again].map(|index| format!("{}/{index}", roles.pointer(Role::Lineage))),
                )
            }
        };
        evidence.expected(
            format!("{} different references", lineage.len()),
            first_seen.len().to_string(),
        )
    });
    Ok(())
}

fn actor_delegate(checklist: &mut Checklist, roles: &Roles) -> Decided {
    let actor = roles.get(Role::Actor)?;
    let delegate = roles.get(Role::Delegate)?;
    only_if(
        !actor.is_null() && !delegate.is_null(),
        "The actor or the delegate is null.",
    )?;
    checklist.require(&ACTOR_DELEGATE, actor == delegate, || {
        let evidence = Evidence::says("The delegate is not the actor.")
            .versus(actor.preview(), delegate.preview());
        roles.cite(evidence, &[Role::Delegate, Role::Actor])
    });
    Ok(())
}

fn denial_reasons(checklist: &mut Checklist, roles: &Roles) -> Decided {
    only_if(
        roles.decision_is(&roles.profile.rules().decisions.denial)?,
        "The decision is not a denial.",
    )?;
    let reason = roles.get(Role::Reason)?;
    let blocking = roles.get(Role::BlockingReason)?;
    checklist.require(&DENIAL_REASONS, reason == blocking, || {
        let blocking_name = roles.name(Role::BlockingReason);
        let reason_name = roles.name(Role::Reason);
        let evidence = Evidence::says(format!(
            "The action was denied, and {blocking_name} is not its {reason_name}."
        ));
        roles.cite(
            evidence.versus(reason.preview(), blocking.preview()),
            &[Role::BlockingReason, Role::Reason],
        )
    });
    Ok(())
}

fn fail_safely_reason(checklist: &mut Checklist, roles: &Roles) -> Decided {
    fail_safely_code(
        checklist,
        roles,
        &FAIL_SAFELY_REASON,
        Role::Reason,
        &roles.profile.rules().reasons.objective,
    )
}

fn fail_safely_cause(checklist: &mut Checklist, roles: &Roles) -> Decided {
    fail_safely_code(
        checklist,
        roles,
        &FAIL_SAFELY_CAUSE,
        Role::BlockingReason,
        &roles.profile.rules().reasons.causes,
    )
}

fn fail_safely_code(
    checklist: &mut Checklist,
    roles: &Roles,
    rule: &'static Rule,
    role: Role,
    codes: &Words,
) -> Decided {
    only_if(
        roles.decision_is(&roles.profile.rules().decisions.fail_safely)?,
        "The decision is not a safe failure.",
    )?;
    if block_on_unknown_reason(checklist, roles, rule, role)? {
        return Ok(());
    }
    let code = roles.get(role)?;
    checklist.require(
        rule,
        code.as_str().is_some_and(|code| codes.has(code)),
        || {
            let evidence = Evidence::says(format!(
                "A safe failure cannot give {} as its {}.",
                code.preview(),
                roles.name(role)
            ));
            roles.cite(
                evidence.expected(any_of(codes), code.preview()),
                &[role, Role::Decision],
            )
        },
    );
    Ok(())
}

fn not_executed(checklist: &mut Checklist, roles: &Roles) -> Decided {
    only_if(roles.is_unexecuted()?, "The action was executed.")?;
    let returned = roles.get(Role::Returned)?;
    checklist.require(&NOT_EXECUTED, returned.is_null(), || {
        let evidence = Evidence::says("The action was not executed, yet it returned a result.");
        roles.cite(
            evidence.expected("null", returned.preview()),
            &[Role::Returned, Role::Status],
        )
    });
    Ok(())
}

fn handle_origin(checklist: &mut Checklist, roles: &Roles) -> Decided {
    let handle = roles.get(Role::Handle)?;
    checklist.require(
        &HANDLE_ORIGIN,
        handle.is_null() || roles.is_preparation()?,
        || {
            let evidence = Evidence::says("The result has a handle, yet it is not a preparation.");
            roles.cite(
                evidence.expected("null, or a preparation", handle.preview()),
                &[Role::Handle],
            )
        },
    );
    Ok(())
}

fn completed(checklist: &mut Checklist, roles: &Roles) -> Decided {
    let handle = roles.get(Role::Handle)?;
    checklist.require(&COMPLETED, handle.is_null(), || {
        let evidence =
            Evidence::says("The result has a live handle, so the action is not complete.");
        roles.cite(evidence.expected("null", handle.preview()), &[Role::Handle])
    });
    Ok(())
}
