//! The two checks that every format has many of: an object's members, and one member's value.

use crate::engine::json::{Json, Object, Path, quoted};
use crate::engine::report::{Checklist, Evidence, Rule, StatedTime, listed};

/// How an object's names differ from a closed set.
#[derive(Default)]
pub struct NameMismatch<'a> {
    pub missing: Vec<&'a str>,
    pub unexpected: Vec<&'a str>,
}

impl<'a> NameMismatch<'a> {
    /// The object must not repeat a name.
    pub fn of(object: &'a Object, required: &'a [impl AsRef<str>], optional: &[&str]) -> Self {
        let required = required.iter().map(AsRef::as_ref);
        let missing: Vec<_> = required.clone().filter(|name| !object.has(name)).collect();
        let optional_count = optional.iter().filter(|name| object.has(name)).count();
        let known_count = required.len() - missing.len() + optional_count;
        if known_count == object.members().len() {
            return Self {
                missing,
                unexpected: Vec::new(),
            };
        }
        let is_known =
            |name: &&str| optional.contains(name) || required.clone().any(|known| known == *name);
        Self {
            missing,
            unexpected: object.names().filter(|name| !is_known(name)).collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.missing.is_empty() && self.unexpected.is_empty()
    }

    /// Such as `lacks "a" and has unexpected "b"`.
    pub fn describe(&self) -> String {
        let mut parts = Vec::new();
        for (verb, names) in [
            ("lacks", &self.missing),
            ("has unexpected", &self.unexpected),
        ] {
            if !names.is_empty() {
                parts.push(format!(
                    "{verb} {}",
                    listed(names.iter().map(|name| quoted(name)), ", ")
                ));
            }
        }
        parts.join(" and ")
    }
}

/// An object whose members are checked one by one. An `Err` is the rule that refused something,
/// for the checks that depend on it to name.
#[derive(Clone, Copy)]
pub struct Fields<'a> {
    pub object: &'a Object,
    document: &'static str,
    pointer: &'a str,
    /// The rule that reports a missing member, so that the member's own rule does not as well.
    members_rule: &'static Rule,
    /// Whether that rule also reports a member that is not a string.
    are_all_strings: bool,
}

impl<'a> Fields<'a> {
    pub fn new(
        object: &'a Object,
        document: &'static str,
        pointer: &'a str,
        members_rule: &'static Rule,
    ) -> Self {
        Self {
            object,
            document,
            pointer,
            members_rule,
            are_all_strings: false,
        }
    }

    pub fn all_strings(self) -> Self {
        Self {
            are_all_strings: true,
            ..self
        }
    }

    pub fn cite(self, evidence: Evidence, name: &str) -> Evidence {
        evidence.at(self.document, Path::join(self.pointer, name))
    }

    /// Requires exactly the `required` members, and any of the `optional` ones.
    pub fn require_members(
        self,
        checklist: &mut Checklist,
        what: &str,
        required: &[&str],
        optional: &[&str],
    ) {
        let mismatch = NameMismatch::of(self.object, required, optional);
        checklist.require(self.members_rule, mismatch.is_empty(), || {
            let names = self
                .object
                .names()
                .map(|name| quoted(name).trim_matches('"').to_owned());
            let evidence = Evidence::says(format!("The {what} {}.", mismatch.describe()))
                .expected(required.join(", "), listed(names, ", "));
            if mismatch.unexpected.is_empty() {
                return evidence.at(self.document, self.pointer);
            }
            let pointers = mismatch
                .unexpected
                .iter()
                .map(|name| Path::join(self.pointer, name));
            evidence.at_each(self.document, pointers)
        });
    }

    /// Fails the members rule, unless the member `fits`.
    pub fn require_type(self, checklist: &mut Checklist, name: &str, expected: &str, fits: bool) {
        if !fits {
            checklist.require(self.members_rule, false, || self.misfit(name, expected));
        }
    }

    /// The evidence that a member is not what is `expected`.
    pub fn misfit(self, name: &str, expected: &str) -> Evidence {
        match self.object.get(name).map(Json::preview) {
            Some(found) => {
                let evidence = Evidence::says(format!("{name} is not {expected}."));
                self.cite(evidence.expected(expected, found), name)
            }
            None => Evidence::says(format!("{name} is missing."))
                .expected(expected, "nothing")
                .at(self.document, self.pointer),
        }
    }

    /// Requires that the member is a string that `parse` accepts.
    pub fn parse<T>(
        self,
        checklist: &mut Checklist,
        rule: &'static Rule,
        name: &str,
        expected: impl Describe,
        parse: impl FnOnce(&'a str) -> Option<T>,
    ) -> Result<T, &'static Rule> {
        let value = self.object.get(name);
        let text = value.and_then(Json::as_str);
        if value.is_none() || (self.are_all_strings && text.is_none()) {
            checklist.block(rule, self.members_rule);
            return Err(self.members_rule);
        }
        let parsed = text.and_then(parse);
        checklist.require(rule, parsed.is_some(), || {
            self.misfit(name, &expected.describe())
        });
        parsed.ok_or(rule)
    }

    /// Requires that the member is a string that passes the test.
    pub fn require_text(
        self,
        checklist: &mut Checklist,
        rule: &'static Rule,
        name: &str,
        expected: impl Describe,
        test: impl FnOnce(&str) -> bool,
    ) {
        // The outcome is on the checklist, and nothing depends on it.
        let _ = self.parse(checklist, rule, name, expected, |text| {
            test(text).then_some(())
        });
    }

    /// Requires that the member is one of `words`.
    pub fn require_word(
        self,
        checklist: &mut Checklist,
        rule: &'static Rule,
        name: &str,
        words: &[&str],
    ) {
        self.require_text(checklist, rule, name, words, |text| words.contains(&text));
    }

    pub fn time(
        self,
        checklist: &mut Checklist,
        rule: &'static Rule,
        name: &str,
    ) -> Result<StatedTime, &'static Rule> {
        self.parse(
            checklist,
            rule,
            name,
            "an RFC 3339 date-time",
            StatedTime::parse,
        )
    }
}

/// What a member should be. It is put into words only if someone will read them.
pub trait Describe {
    fn describe(&self) -> String;
}

impl Describe for str {
    fn describe(&self) -> String {
        self.to_owned()
    }
}

impl<T: Describe + ?Sized> Describe for &T {
    fn describe(&self) -> String {
        T::describe(self)
    }
}

/// One of these words.
impl Describe for [&str] {
    fn describe(&self) -> String {
        listed(self.iter().map(|word| quoted(word)), " or ")
    }
}

pub fn is_blank(text: &str) -> bool {
    text.trim().is_empty()
}

/// The pointers to the members whose names do not pass the test.
pub fn other_members(value: &Json, base: &str, is_known: impl Fn(&str) -> bool) -> Vec<String> {
    let names = value.as_object().into_iter().flat_map(Object::names);
    names
        .filter(|name| !is_known(name))
        .map(|name| Path::join(base, name))
        .collect()
}
