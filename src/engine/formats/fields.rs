//! The two checks that every format has many of: an object's members, and one member's value.

use crate::engine::json::{Json, Object, Path, quoted};
use crate::engine::report::{Evidence, Rule, Sheet};
use crate::engine::time::Instant;

/// How many names or faults one message lists.
const LIST_LIMIT: usize = 12;

/// Joins items for a message, and counts those past the limit.
pub fn listed(items: impl IntoIterator<Item: AsRef<str>>, separator: &str) -> String {
    let mut items = items.into_iter();
    let shown: Vec<_> = items
        .by_ref()
        .take(LIST_LIMIT)
        .map(|item| item.as_ref().to_owned())
        .collect();
    match items.count() {
        0 => shown.join(separator),
        more => format!("{} and {more} more", shown.join(separator)),
    }
}

/// How an object's names differ from a closed set.
#[derive(Default)]
pub struct Mismatch<'a> {
    pub missing: Vec<&'a str>,
    pub unexpected: Vec<&'a str>,
}

impl<'a> Mismatch<'a> {
    pub fn of(
        object: &'a Object,
        required: &'a [impl AsRef<str>],
        optional: &[Option<&str>],
    ) -> Self {
        let required = || required.iter().map(AsRef::as_ref);
        let missing: Vec<_> = required().filter(|name| !object.has(name)).collect();
        let known = required().len() - missing.len()
            + optional
                .iter()
                .flatten()
                .filter(|name| object.has(name))
                .count();
        let others = object.names().filter(|&name| {
            !optional.contains(&Some(name)) && required().all(|known| known != name)
        });
        Self {
            missing,
            unexpected: others.take(object.members().len() - known).collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.missing.is_empty() && self.unexpected.is_empty()
    }

    /// Such as `lacks "a" and has unexpected "b"`.
    pub fn describe(&self) -> String {
        let parts = [
            ("lacks", &self.missing),
            ("has unexpected", &self.unexpected),
        ];
        let parts = parts.iter().filter(|(_, names)| !names.is_empty());
        let parts = parts.map(|(verb, names)| {
            format!(
                "{verb} {}",
                listed(names.iter().map(|name| quoted(name)), ", ")
            )
        });
        parts.collect::<Vec<_>>().join(" and ")
    }
}

/// An object whose members are checked one by one.
#[derive(Clone, Copy)]
pub struct Fields<'a> {
    pub object: &'a Object,
    document: &'static str,
    pointer: &'a str,
    /// The rule that reports a missing member, so that the member's own rule does not report it again.
    members: &'static Rule,
    /// Whether that rule also reports a member that is not a string.
    strings_only: bool,
    /// A member that other rules are about.
    ignored: Option<&'static str>,
}

impl<'a> Fields<'a> {
    pub fn new(
        object: &'a Object,
        document: &'static str,
        pointer: &'a str,
        members: &'static Rule,
    ) -> Self {
        Self {
            object,
            document,
            pointer,
            members,
            strings_only: false,
            ignored: None,
        }
    }

    pub fn strings_only(self) -> Self {
        Self {
            strings_only: true,
            ..self
        }
    }

    pub fn ignoring(self, name: &'static str) -> Self {
        Self {
            ignored: Some(name),
            ..self
        }
    }

    pub fn cite(self, evidence: Evidence, name: &str) -> Evidence {
        evidence.at(self.document, Path::join(self.pointer, name))
    }

    /// Requires exactly the `required` members and perhaps the `optional` one. `misfit` names a member that is there
    /// but is not what the members rule asks of it, with what that is.
    pub fn closed(
        self,
        sheet: &mut Sheet,
        what: &str,
        (required, optional): (&[&str], Option<&str>),
        misfit: Option<(&str, &str)>,
    ) {
        let mismatch = Mismatch::of(self.object, required, &[optional, self.ignored]);
        sheet.require(
            self.members,
            mismatch.is_empty() && misfit.is_none(),
            || {
                if let (true, Some((name, wanted))) = (mismatch.is_empty(), misfit) {
                    return self.misfit(name, wanted);
                }
                let evidence = Evidence::says(format!("The {what} {}.", mismatch.describe()))
                    .wants(
                        required.join(", "),
                        listed(
                            self.object
                                .names()
                                .filter(|&name| Some(name) != self.ignored)
                                .map(|name| quoted(name).trim_matches('"').to_owned()),
                            ", ",
                        ),
                    );
                match mismatch.unexpected.as_slice() {
                    [] => evidence.at(self.document, self.pointer),
                    names => names
                        .iter()
                        .fold(evidence, |evidence, name| self.cite(evidence, name)),
                }
            },
        );
    }

    /// The evidence that a member is not what is `wanted`.
    pub fn misfit(self, name: &str, wanted: &str) -> Evidence {
        match self.object.get(name).map(Json::preview) {
            Some(found) => self.cite(
                Evidence::says(format!("{name} is not {wanted}.")).wants(wanted, found),
                name,
            ),
            None => Evidence::says(format!("{name} is missing."))
                .wants(wanted, "nothing")
                .at(self.document, self.pointer),
        }
    }

    /// Requires that the string `name` is what `parse` accepts. The error is the rule to name as blocking others.
    pub fn parse<T>(
        self,
        sheet: &mut Sheet,
        rule: &'static Rule,
        name: &str,
        wanted: impl FnOnce() -> String,
        parse: impl FnOnce(&'a str) -> Option<T>,
    ) -> Result<T, &'static Rule> {
        let Some(value) = self
            .object
            .get(name)
            .filter(|value| !self.strings_only || value.as_str().is_some())
        else {
            sheet.block(rule, self.members);
            return Err(self.members);
        };
        let parsed = value.as_str().and_then(parse);
        sheet.require(rule, parsed.is_some(), || self.misfit(name, &wanted()));
        parsed.ok_or(rule)
    }

    /// Requires that the string `name` is one of `words`.
    pub fn word(
        self,
        sheet: &mut Sheet,
        rule: &'static Rule,
        name: &str,
        words: &[&str],
    ) -> Result<&'a str, &'static Rule> {
        let wanted = || {
            words
                .iter()
                .map(|word| quoted(word))
                .collect::<Vec<_>>()
                .join(" or ")
        };
        self.parse(sheet, rule, name, wanted, |text| {
            words.contains(&text).then_some(text)
        })
    }

    pub fn time(
        self,
        sheet: &mut Sheet,
        rule: &'static Rule,
        name: &str,
    ) -> Result<Instant, &'static Rule> {
        self.parse(
            sheet,
            rule,
            name,
            || "an RFC 3339 date-time".into(),
            Instant::parse,
        )
    }
}
