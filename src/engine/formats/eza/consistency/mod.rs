//! The rules that a result must keep within itself, even under a valid signature.

mod rules;

use foldhash::HashMap;

pub use rules::RULES;
use rules::{
    ACTOR_DELEGATE, COMPLETED, DENIAL_REASONS, FAIL_SAFELY_CAUSE, FAIL_SAFELY_REASON,
    HANDLE_ORIGIN, LINEAGE_COUNT, LINEAGE_DISTINCT, NOT_EXECUTED, OUTCOME, REASON_CLASS,
    SUCCESS_CLAIMS,
};

use super::PAYLOAD;
use super::profile::{Decision, ResultRole, Words};
use super::result::{RoleValues, unknown_word};
use crate::engine::json::{Json, quoted};
use crate::engine::report::{Checklist, Evidence, Outcome, Rule, listed};

const MAX_LINEAGE: usize = 8;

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

pub fn check(checklist: &mut Checklist, roles: &RoleValues) {
    let mut run =
        |rule, test: fn(&mut Checklist, &RoleValues) -> Decided| match test(checklist, roles) {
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

impl<'a> RoleValues<'a> {
    /// A role that cannot be null.
    fn word(&self, role: ResultRole) -> Result<&'a str, Undecided> {
        Ok(self.text(role)?.unwrap_or_default())
    }

    fn decision_is(&self, kind: &Decision) -> Result<bool, Undecided> {
        Ok(kind.words.has(self.word(ResultRole::Decision)?))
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
            .has(self.word(ResultRole::Status)?))
    }

    fn is_preparation(&self) -> Result<bool, Undecided> {
        Ok(self.is_success()? && self.is_unexecuted()? && !self.get(ResultRole::Handle)?.is_null())
    }

    fn lineage(&self) -> Result<&'a [Json], Undecided> {
        self.get(ResultRole::Lineage)?
            .as_array()
            .ok_or(Undecided::DoesNotApply("The lineage is null."))
    }
}

fn outcome(checklist: &mut Checklist, roles: &RoleValues) -> Decided {
    let decision = roles.word(ResultRole::Decision)?;
    let status = roles.word(ResultRole::Status)?;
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
            &[ResultRole::Status, ResultRole::Decision],
        )
    });
    Ok(())
}

fn reason_class(checklist: &mut Checklist, roles: &RoleValues) -> Decided {
    let decision = roles.word(ResultRole::Decision)?;
    let reason = roles.word(ResultRole::Reason)?;
    let is_success = roles.is_success()?;
    let success_reasons = &roles.profile.rules().reasons.success;
    if is_success && block_on_unknown_reason(checklist, roles, &REASON_CLASS, ResultRole::Reason)? {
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
                &[ResultRole::Reason, ResultRole::Decision],
            )
        },
    );
    Ok(())
}

/// Blocks the rule if the built-in profile lacks the code in this role, and says whether it did.
fn block_on_unknown_reason(
    checklist: &mut Checklist,
    roles: &RoleValues,
    rule: &'static Rule,
    role: ResultRole,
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

fn success_claims(checklist: &mut Checklist, roles: &RoleValues) -> Decided {
    only_if(roles.is_success()?, "The decision is not a success.")?;
    let read = [
        ResultRole::Actor,
        ResultRole::Delegate,
        ResultRole::Lineage,
        ResultRole::BlockingReason,
    ];
    let mut wrong = Vec::new();
    for role in read {
        let value = roles.get(role)?;
        if value.is_null() != (role == ResultRole::BlockingReason) {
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

fn lineage_count(checklist: &mut Checklist, roles: &RoleValues) -> Decided {
    let count = roles.lineage()?.len();
    checklist.require(&LINEAGE_COUNT, (1..=MAX_LINEAGE).contains(&count), || {
        let evidence = Evidence::says(format!("The lineage has {count} references."));
        roles.cite(
            evidence.expected(format!("1 to {MAX_LINEAGE}"), count.to_string()),
            &[ResultRole::Lineage],
        )
    });
    Ok(())
}

fn lineage_distinct(checklist: &mut Checklist, roles: &RoleValues) -> Decided {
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
            None => roles.cite(Evidence::default(), &[ResultRole::Lineage]),
            Some([first, again]) => {
                let name = lineage[first].preview();
                Evidence::says(format!(
                    "The lineage names {name} twice, at positions {} and {}.",
                    first + 1,
                    again + 1
                ))
                .at_each(
                    PAYLOAD,
                    [first, again]
                        .map(|index| format!("{}/{index}", roles.pointer(ResultRole::Lineage))),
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

fn actor_delegate(checklist: &mut Checklist, roles: &RoleValues) -> Decided {
    let actor = roles.get(ResultRole::Actor)?;
    let delegate = roles.get(ResultRole::Delegate)?;
    only_if(
        !actor.is_null() && !delegate.is_null(),
        "The actor or the delegate is null.",
    )?;
    checklist.require(&ACTOR_DELEGATE, actor == delegate, || {
        let evidence = Evidence::says("The delegate is not the actor.")
            .versus(actor.preview(), delegate.preview());
        roles.cite(evidence, &[ResultRole::Delegate, ResultRole::Actor])
    });
    Ok(())
}

fn denial_reasons(checklist: &mut Checklist, roles: &RoleValues) -> Decided {
    only_if(
        roles.decision_is(&roles.profile.rules().decisions.denial)?,
        "The decision is not a denial.",
    )?;
    let reason = roles.get(ResultRole::Reason)?;
    let blocking = roles.get(ResultRole::BlockingReason)?;
    checklist.require(&DENIAL_REASONS, reason == blocking, || {
        let blocking_name = roles.name(ResultRole::BlockingReason);
        let reason_name = roles.name(ResultRole::Reason);
        let evidence = Evidence::says(format!(
            "The action was denied, and {blocking_name} is not its {reason_name}."
        ));
        roles.cite(
            evidence.versus(reason.preview(), blocking.preview()),
            &[ResultRole::BlockingReason, ResultRole::Reason],
        )
    });
    Ok(())
}

fn fail_safely_reason(checklist: &mut Checklist, roles: &RoleValues) -> Decided {
    fail_safely_code(
        checklist,
        roles,
        &FAIL_SAFELY_REASON,
        ResultRole::Reason,
        &roles.profile.rules().reasons.objective,
    )
}

fn fail_safely_cause(checklist: &mut Checklist, roles: &RoleValues) -> Decided {
    fail_safely_code(
        checklist,
        roles,
        &FAIL_SAFELY_CAUSE,
        ResultRole::BlockingReason,
        &roles.profile.rules().reasons.causes,
    )
}

fn fail_safely_code(
    checklist: &mut Checklist,
    roles: &RoleValues,
    rule: &'static Rule,
    role: ResultRole,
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
                &[role, ResultRole::Decision],
            )
        },
    );
    Ok(())
}

fn not_executed(checklist: &mut Checklist, roles: &RoleValues) -> Decided {
    only_if(roles.is_unexecuted()?, "The action was executed.")?;
    let returned = roles.get(ResultRole::Returned)?;
    checklist.require(&NOT_EXECUTED, returned.is_null(), || {
        let evidence = Evidence::says("The action was not executed, yet it returned a result.");
        roles.cite(
            evidence.expected("null", returned.preview()),
            &[ResultRole::Returned, ResultRole::Status],
        )
    });
    Ok(())
}

fn handle_origin(checklist: &mut Checklist, roles: &RoleValues) -> Decided {
    let handle = roles.get(ResultRole::Handle)?;
    checklist.require(
        &HANDLE_ORIGIN,
        handle.is_null() || roles.is_preparation()?,
        || {
            let evidence = Evidence::says("The result has a handle, yet it is not a preparation.");
            roles.cite(
                evidence.expected("null, or a preparation", handle.preview()),
                &[ResultRole::Handle],
            )
        },
    );
    Ok(())
}

fn completed(checklist: &mut Checklist, roles: &RoleValues) -> Decided {
    let handle = roles.get(ResultRole::Handle)?;
    checklist.require(&COMPLETED, handle.is_null(), || {
        let evidence =
            Evidence::says("The result has a live handle, so the action is not complete.");
        roles.cite(
            evidence.expected("null", handle.preview()),
            &[ResultRole::Handle],
        )
    });
    Ok(())
}
