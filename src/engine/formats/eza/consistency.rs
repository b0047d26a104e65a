//! The rules that a result must keep within itself, even under a valid signature.

use std::collections::HashMap;

use super::PAYLOAD;
use super::result::Roles;
use crate::engine::formats::fields::listed;
use crate::engine::json::{Json, quoted};
use crate::engine::profile::{Decision, Role, Words};
use crate::engine::report::{Evidence, Rule, Sheet, cite};

const MAX_LINEAGE: usize = 8;
const CONTRADICTION: &str = "The result contradicts itself. Ask the signer.";

static OUTCOME: Rule = Rule {
    id: "result.outcome",
    title: "Decision fits status",
    text: "A success was executed or is a preparation, and any other decision was not executed.",
    source: cite::INFERRED,
    advice: CONTRADICTION,
};
static REASON_CLASS: Rule = Rule {
    id: "result.reason_class",
    title: "Reason fits decision",
    text: "A success has a success reason, and no other decision has one.",
    source: cite::INFERRED,
    advice: CONTRADICTION,
};
static SUCCESS_CLAIMS: Rule = Rule {
    id: "result.success_claims",
    title: "Success names its actors",
    text: "A success has an actor, a delegate and a lineage, and no blocking code.",
    source: cite::RESULTS,
    advice: "Ask the signer who acted, and on what authority.",
};
static LINEAGE_COUNT: Rule = Rule {
    id: "result.lineage_count",
    title: "1 to 8 lineage references",
    text: "A lineage has one to eight references.",
    source: cite::RESULTS,
    advice: "Ask the signer for the chain of grants.",
};
static LINEAGE_DISTINCT: Rule = Rule {
    id: "result.lineage_distinct",
    title: "Lineage is distinct",
    text: "The references in a lineage all differ.",
    source: cite::RESULTS,
    advice: "Ask the signer for the chain of grants.",
};
static ACTOR_DELEGATE: Rule = Rule {
    id: "result.actor_delegate",
    title: "Actor is the delegate",
    text: "The actor and the delegate are equal when both are given.",
    source: cite::RESULTS,
    advice: "Someone acted on another's grant. Ask the signer.",
};
static DENIAL_REASONS: Rule = Rule {
    id: "result.denial_reasons",
    title: "Denial reasons agree",
    text: "For REJECT and ESCALATE, the reason code and the blocking code are equal.",
    source: cite::RESULTS,
    advice: "Ask the signer why the action was denied.",
};
static FAIL_SAFELY_REASON: Rule = Rule {
    id: "result.fail_safely_reason",
    title: "Safe failure's reason",
    text: "For FAIL_SAFELY, the reason code is the objective-level one.",
    source: cite::RESULTS,
    advice: "Ask the signer. If their codes differ, say so in a --profile.",
};
static FAIL_SAFELY_CAUSE: Rule = Rule {
    id: "result.fail_safely_cause",
    title: "Safe failure's cause",
    text: "For FAIL_SAFELY, the blocking code is a registered cause.",
    source: cite::RESULTS,
    advice: "Ask the signer. If their codes differ, say so in a --profile.",
};
static NOT_EXECUTED: Rule = Rule {
    id: "result.not_executed",
    title: "No execution, no result",
    text: "An action that was not executed has a null returned result.",
    source: cite::RESULTS,
    advice: "Ask the signer whether the action ran.",
};
static HANDLE_ORIGIN: Rule = Rule {
    id: "result.handle_origin",
    title: "Handle is a preparation's",
    text: "Only a successful preparation has a handle.",
    source: cite::RESULTS,
    advice: CONTRADICTION,
};
static COMPLETED: Rule = Rule {
    id: "result.completed",
    title: "No live handle",
    text: "There is no live handle, since a preparation is not a receipt.",
    source: cite::EZA,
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

/// Whether the rule holds, once it has been recorded.
type Decided = Result<bool, Undecided>;

pub fn check(sheet: &mut Sheet, roles: &Roles) {
    let mut run = |rule, test: fn(&mut Sheet, &Roles) -> Decided| match test(sheet, roles) {
        Ok(_) => {}
        Err(Undecided::DoesNotApply(reason)) => sheet.skip(rule, reason),
        Err(Undecided::BlockedBy(by)) => sheet.block(rule, by),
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

fn outcome(sheet: &mut Sheet, roles: &Roles) -> Decided {
    let (decision, status) = (roles.word(Role::Decision)?, roles.word(Role::Status)?);
    let kinds = roles.profile.rules().decisions.kinds();
    let statuses = kinds
        .into_iter()
        .find(|kind| kind.words.has(decision))
        .map(|kind| &kind.statuses);
    let holds = statuses.is_some_and(|statuses| statuses.has(status)) || roles.is_preparation()?;
    Ok(sheet.require(&OUTCOME, holds, || {
        let evidence = Evidence::says(format!(
            "The decision is {decision}, yet the status is {status}."
        ));
        roles.cite(
            evidence.wants(statuses.map(any_of).unwrap_or_default(), quoted(status)),
            &[Role::Status, Role::Decision],
        )
    }))
}

fn reason_class(sheet: &mut Sheet, roles: &Roles) -> Decided {
    let (decision, reason, is_success) = (
        roles.word(Role::Decision)?,
        roles.word(Role::Reason)?,
        roles.is_success()?,
    );
    let success_reasons = &roles.profile.rules().reasons.success;
    Ok(sheet.require(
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
                evidence.wants(expected, quoted(reason)),
                &[Role::Reason, Role::Decision],
            )
        },
    ))
}

fn success_claims(sheet: &mut Sheet, roles: &Roles) -> Decided {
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
    Ok(sheet.require(&SUCCESS_CLAIMS, wrong.is_empty(), || {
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
            evidence.wants(
                expected,
                if wrong.is_empty() {
                    "just that"
                } else {
                    &found
                },
            ),
            &places,
        )
    }))
}

fn lineage_count(sheet: &mut Sheet, roles: &Roles) -> Decided {
    let count = roles.lineage()?.len();
    Ok(
        sheet.require(&LINEAGE_COUNT, (1..=MAX_LINEAGE).contains(&count), || {
            let evidence = Evidence::says(format!("The lineage has {count} references."));
            roles.cite(
                evidence.wants(format!("1 to {MAX_LINEAGE}"), count.to_string()),
                &[Role::Lineage],
            )
        }),
    )
}

fn lineage_distinct(sheet: &mut Sheet, roles: &Roles) -> Decided {
    let lineage = roles.lineage()?;
    let mut first_seen = HashMap::new();
    let mut repeat = None;
    for (position, reference) in lineage.iter().enumerate() {
        let first = *first_seen.entry(reference.as_str()).or_insert(position);
        repeat = repeat.or((first != position).then_some([first, position]));
    }
    Ok(sheet.require(&LINEAGE_DISTINCT, repeat.is_none(), || {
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
        evidence.wants(
            format!("{} different references", lineage.len()),
            first_seen.len().to_string(),
        )
    }))
}

fn actor_delegate(sheet: &mut Sheet, roles: &Roles) -> Decided {
    let (actor, delegate) = (roles.get(Role::Actor)?, roles.get(Role::Delegate)?);
    only_if(
        !actor.is_null() && !delegate.is_null(),
        "The actor or the delegate is null.",
    )?;
    Ok(sheet.require(&ACTOR_DELEGATE, actor == delegate, || {
        let evidence = Evidence::says("The delegate is not the actor.")
            .versus(actor.preview(), delegate.preview());
        roles.cite(evidence, &[Role::Delegate, Role::Actor])
    }))
}

fn denial_reasons(sheet: &mut Sheet, roles: &Roles) -> Decided {
    only_if(
        roles.decision_is(&roles.profile.rules().decisions.denial)?,
        "The decision is not a denial.",
    )?;
    let (reason, blocking) = (roles.get(Role::Reason)?, roles.get(Role::BlockingReason)?);
    Ok(sheet.require(&DENIAL_REASONS, reason == blocking, || {
        let (blocking_name, reason_name) =
            (roles.name(Role::BlockingReason), roles.name(Role::Reason));
        let evidence = Evidence::says(format!(
            "The action was denied, and {blocking_name} is not its {reason_name}."
        ));
        roles.cite(
            evidence.versus(reason.preview(), blocking.preview()),
            &[Role::BlockingReason, Role::Reason],
        )
    }))
}

fn fail_safely_reason(sheet: &mut Sheet, roles: &Roles) -> Decided {
    fail_safely_code(
        sheet,
        roles,
        &FAIL_SAFELY_REASON,
        Role::Reason,
        &roles.profile.rules().reasons.objective,
    )
}

fn fail_safely_cause(sheet: &mut Sheet, roles: &Roles) -> Decided {
    fail_safely_code(
        sheet,
        roles,
        &FAIL_SAFELY_CAUSE,
        Role::BlockingReason,
        &roles.profile.rules().reasons.causes,
    )
}

fn fail_safely_code(
    sheet: &mut Sheet,
    roles: &Roles,
    rule: &'static Rule,
    role: Role,
    codes: &Words,
) -> Decided {
    only_if(
        roles.decision_is(&roles.profile.rules().decisions.fail_safely)?,
        "The decision is not a safe failure.",
    )?;
    let code = roles.get(role)?;
    Ok(sheet.require(
        rule,
        code.as_str().is_some_and(|code| codes.has(code)),
        || {
            let evidence = Evidence::says(format!(
                "A safe failure cannot give {} as its {}.",
                code.preview(),
                roles.name(role)
            ));
            roles.cite(
                evidence.wants(any_of(codes), code.preview()),
                &[role, Role::Decision],
            )
        },
    ))
}

fn not_executed(sheet: &mut Sheet, roles: &Roles) -> Decided {
    only_if(roles.is_unexecuted()?, "The action was executed.")?;
    let returned = roles.get(Role::Returned)?;
    Ok(sheet.require(&NOT_EXECUTED, returned.is_null(), || {
        let evidence = Evidence::says("The action was not executed, yet it returned a result.");
        roles.cite(
            evidence.wants("null", returned.preview()),
            &[Role::Returned, Role::Status],
        )
    }))
}

fn handle_origin(sheet: &mut Sheet, roles: &Roles) -> Decided {
    let handle = roles.get(Role::Handle)?;
    Ok(sheet.require(
        &HANDLE_ORIGIN,
        handle.is_null() || roles.is_preparation()?,
        || {
            let evidence = Evidence::says("The result has a handle, yet it is not a preparation.");
            roles.cite(
                evidence.wants("null, or a preparation", handle.preview()),
                &[Role::Handle],
            )
        },
    ))
}

fn completed(sheet: &mut Sheet, roles: &Roles) -> Decided {
    let handle = roles.get(Role::Handle)?;
    Ok(sheet.require(&COMPLETED, handle.is_null(), || {
        let evidence =
            Evidence::says("The result has a live handle, so the action is not complete.");
        roles.cite(evidence.wants("null", handle.preview()), &[Role::Handle])
    }))
}
