//! Refuses a profile that is unsound, or that would turn a rule off.

use toml::Spanned;

use super::{ProfileFile, Words};
use crate::engine::json::{is_pointer, lies_within, quoted, tokens};

const VERSION: u32 = 1;

/// The offset in the file, and what is wrong there.
type ProfileFault = (usize, String);

fn ensure<T>(
    holds: bool,
    at: &Spanned<T>,
    cause: impl FnOnce() -> String,
) -> Result<(), ProfileFault> {
    if holds {
        Ok(())
    } else {
        Err((at.span().start, cause()))
    }
}

pub fn validate(file: &ProfileFile) -> Result<(), ProfileFault> {
    let version = &file.profile_version;
    ensure(*version.get_ref() == VERSION, version, || {
        format!("this release reads profile_version {VERSION} only")
    })?;
    let length = &file.identifier.max_length;
    let punctuation = &file.identifier.punctuation;
    ensure(*length.get_ref() > 0, length, || {
        "max_length must be 1 or more".into()
    })?;
    let is_punctuation = punctuation
        .get_ref()
        .bytes()
        .all(|byte| byte.is_ascii_punctuation());
    ensure(is_punctuation, punctuation, || {
        "punctuation may hold ASCII punctuation only".into()
    })?;
    vocabulary(file)?;
    layout(file)
}

fn vocabulary(file: &ProfileFile) -> Result<(), ProfileFault> {
    let ProfileFile {
        statuses,
        decisions,
        reasons,
        ..
    } = file;
    distinct(&[&file.forbidden_names])?;
    distinct(&[&statuses.executed, &statuses.not_executed])?;
    distinct(&decisions.kinds().map(|kind| &kind.words))?;
    distinct(&[&reasons.success, &reasons.objective, &reasons.causes])?;
    for list in [&reasons.success, &reasons.objective, &reasons.causes] {
        each(
            list,
            |word| file.identifier.accepts(word),
            "is not an identifier, so no receipt could give it",
        )?;
    }
    each(
        &decisions.success.statuses,
        |word| statuses.executed.has(word),
        "is not an executed status",
    )?;
    each(
        &decisions.denial.statuses,
        |word| statuses.not_executed.has(word),
        "is not a not_executed status",
    )?;
    each(
        &decisions.fail_safely.statuses,
        |word| statuses.words().any(|known| known == word),
        "is not a status",
    )
}

fn each(list: &Words, holds: impl Fn(&str) -> bool, fault: &str) -> Result<(), ProfileFault> {
    ensure(list.iter().next().is_some(), &list.0, || {
        "this list must not be empty".into()
    })?;
    list.iter()
        .try_for_each(|word| ensure(holds(word), &list.0, || format!("{} {fault}", quoted(word))))
}

fn distinct(lists: &[&Words]) -> Result<(), ProfileFault> {
    lists.iter().enumerate().try_for_each(|(index, list)| {
        each(
            list,
            |word| lists[..index].iter().all(|earlier| !earlier.has(word)),
            "already has another meaning",
        )
    })
}

fn layout(file: &ProfileFile) -> Result<(), ProfileFault> {
    let members: Vec<_> = file.members().collect();
    for (index, member) in members.iter().enumerate() {
        let pointer = member.get_ref();
        ensure(!pointer.is_empty() && is_pointer(pointer), member, || {
            format!(
                "{} is not a JSON Pointer, such as \"/record/decision\"",
                quoted(pointer)
            )
        })?;
        ensure(
            tokens(pointer).all(|name| !file.forbidden_names.has(&name)),
            member,
            || format!("{} has a forbidden name in it", quoted(pointer)),
        )?;
        for earlier in members[..index].iter().map(|earlier| earlier.get_ref()) {
            ensure(
                !lies_within(pointer, earlier) && !lies_within(earlier, pointer),
                member,
                || {
                    format!(
                        "{} overlaps {}; each member needs a place of its own",
                        quoted(pointer),
                        quoted(earlier)
                    )
                },
            )?;
        }
    }
    Ok(())
}
