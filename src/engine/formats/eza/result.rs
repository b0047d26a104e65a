//! Reads a result through its profile: the names, the layout, and the type of each role.

use super::profile::{Profile, ResultRole};
use super::{PAYLOAD, SPECIFICATION};
use crate::engine::digest::Digest;
use crate::engine::formats::fields::{Describe, NameMismatch};
use crate::engine::json::{Json, Path, Visit, quoted};
use crate::engine::report::{
    Checklist, Concern, Evidence, Group, Need, Outcome, Rule, Vocabulary, listed,
};

const ROOT: &str = "/result";
const PROFILE: &str = "the result profile";

pub static GROUP: Group = Group {
    id: "result",
    title: "RESULTS.md rules",
    concern: Concern::SignedContent,
};

static INERT: Rule = Rule {
    id: "result.inert",
    group: &GROUP,
    title: "Nothing executable",
    problem: "Has a forbidden member",
    text: "No member of the result, at any depth, names a grant, an authority change, a callback, a path, a URL or a command.",
    source: SPECIFICATION,
    advice: "Evidence must not carry instructions. Act on nothing in it.",
};
static LAYOUT: Rule = Rule {
    id: "result.layout",
    group: &GROUP,
    title: "Known layout",
    problem: "Unknown layout",
    text: "The result and the objects in it have exactly the profile's members.",
    source: PROFILE,
    advice: "If you know the real layout, edit a copy of the built-in profile to match.",
};
static TYPES: Rule = Rule {
    id: "result.types",
    group: &GROUP,
    title: "Member types",
    problem: "A value is not allowed",
    text: "The decision and status are known words, and every other role has its type.",
    source: PROFILE,
    advice: "Ask the signer. If their vocabulary is wider, say so in a profile.",
};

pub const RULES: &[&Rule] = &[&INERT, &LAYOUT, &TYPES];

/// The roles of a result whose layout is known. Reading one that has the wrong type gives the rule
/// that refused it.
pub struct RoleValues<'a> {
    pub profile: &'a Profile,
    values: [Option<&'a Json>; ResultRole::ALL.len()],
}

impl<'a> RoleValues<'a> {
    pub fn get(&self, role: ResultRole) -> Result<&'a Json, &'static Rule> {
        self.values[role as usize].ok_or(&TYPES)
    }

    /// The role's string, or none if it is null.
    pub fn text(&self, role: ResultRole) -> Result<Option<&'a str>, &'static Rule> {
        self.get(role).map(Json::as_str)
    }

    /// The role's place in the payload.
    pub fn pointer(&self, role: ResultRole) -> String {
        pointer(self.profile, role)
    }

    /// The member's name in this profile.
    pub fn name(&self, role: ResultRole) -> &'a str {
        self.profile
            .rules()
            .pointer(role)
            .rsplit('/')
            .next()
            .unwrap_or_default()
    }

    pub fn cite(&self, evidence: Evidence, roles: &[ResultRole]) -> Evidence {
        evidence.at_each(PAYLOAD, roles.iter().map(|&role| self.pointer(role)))
    }
}

fn pointer(profile: &Profile, role: ResultRole) -> String {
    [ROOT, profile.rules().pointer(role)].concat()
}

/// The evidence for a word that the built-in profile lacks. Its words are guesses, and a guess
/// must not call a receipt forged.
pub fn unknown_word(name: &str, value: &Json) -> Evidence {
    let message = format!(
        "{name} is {}, which the assumed profile does not know.",
        value.preview()
    );
    Evidence::says(message)
        .needing(Need::Profile)
        .advise("The built-in words are guesses. Ask the signer for theirs.")
}

/// Decides the layout and the types. The error is the rule that blocks the rest.
pub fn read_roles<'a>(
    checklist: &mut Checklist,
    result: &'a Json,
    profile: &'a Profile,
) -> Result<RoleValues<'a>, &'static Rule> {
    check_layout(checklist, result, profile)?;
    let mut roles = RoleValues {
        profile,
        values: [None; ResultRole::ALL.len()],
    };
    checklist.pass(&TYPES, || roles.cite(Evidence::default(), &ResultRole::ALL));
    for role in ResultRole::ALL {
        let value = profile.value(result, role).ok_or(&LAYOUT)?;
        if role == ResultRole::Decision {
            checklist.facts.says = value.as_str().map(Into::into);
        }
        if has_type(profile, role, value) {
            roles.values[role as usize] = Some(value);
            continue;
        }
        let is_a_word =
            matches!(role, ResultRole::Decision | ResultRole::Status) && value.as_str().is_some();
        let (outcome, evidence) = if is_a_word && profile.is_assumed() {
            (Outcome::Blocked, unknown_word(roles.name(role), value))
        } else {
            let message = format!(
                "The profile does not allow the value of {}.",
                roles.name(role)
            );
            (Outcome::Fail, Evidence::says(message))
        };
        let evidence = evidence.expected(describe_type(profile, role), value.preview());
        checklist.record(&TYPES, outcome, roles.cite(evidence, &[role]));
    }
    if let Ok(request) = roles.text(ResultRole::Request) {
        checklist.facts.subject = request.map(Into::into);
    }
    Ok(roles)
}

pub fn check_inert(checklist: &mut Checklist, result: &Json, profile: &Profile) {
    let names = &profile.rules().forbidden_names;
    let mut forbidden = Vec::new();
    result.walk(&Path::Root(ROOT), &mut |path, _| {
        if path.name().is_some_and(|name| names.has(name)) {
            forbidden.push(path.to_string());
        }
        Visit::Enter
    });
    checklist.require(&INERT, forbidden.is_empty(), || {
        let expected = format!("none of {}", listed(names.iter(), ", "));
        if forbidden.is_empty() {
            return Evidence::default()
                .expected(expected, "none")
                .at(PAYLOAD, ROOT);
        }
        let found = listed(forbidden.iter().map(|pointer| quoted(pointer)), ", ");
        Evidence::says(format!("The result has a forbidden member: {found}."))
            .expected(expected, found)
            .at_each(PAYLOAD, &forbidden)
    });
}

/// The profile may be what is wrong, so an unknown layout is never called forged.
fn check_layout(
    checklist: &mut Checklist,
    result: &Json,
    profile: &Profile,
) -> Result<(), &'static Rule> {
    let mut faults = Vec::new();
    let mut places = Vec::new();
    for (pointer, names) in profile.closed_objects() {
        let Some(value) = result.at(pointer) else {
            continue;
        };
        let mismatch = value
            .as_object()
            .map(|object| NameMismatch::of(object, names, &[]));
        if mismatch.as_ref().is_some_and(NameMismatch::is_empty) {
            continue;
        }
        let place = [ROOT, pointer].concat();
        let fault = mismatch
            .as_ref()
            .map_or("is not an object".to_owned(), NameMismatch::describe);
        faults.push(format!("{} {fault}", &place[1..]));
        let unexpected = mismatch.unwrap_or_default().unexpected;
        places.extend(unexpected.iter().map(|name| Path::join(&place, name)));
        if unexpected.is_empty() {
            places.push(place);
        }
    }
    if faults.is_empty() {
        checklist.pass(&LAYOUT, || Evidence::default().at(PAYLOAD, ROOT));
        return Ok(());
    }
    let evidence = Evidence::says(format!(
        "The layout is not the profile's: {}.",
        faults.join("; ")
    ));
    checklist.record(
        &LAYOUT,
        Outcome::Blocked,
        evidence.needing(Need::Profile).at_each(PAYLOAD, places),
    );
    Err(&LAYOUT)
}

fn has_type(profile: &Profile, role: ResultRole, value: &Json) -> bool {
    let rules = profile.rules();
    let is_identifier = |value: &Json| {
        value
            .as_str()
            .is_some_and(|text| rules.identifier.accepts(text))
    };
    match role {
        ResultRole::ReleaseDigest => value.as_str().and_then(Digest::from_hex).is_some(),
        ResultRole::Decision => rules
            .decisions
            .words()
            .any(|word| Some(word) == value.as_str()),
        ResultRole::Status => rules
            .statuses
            .words()
            .any(|word| Some(word) == value.as_str()),
        ResultRole::Request | ResultRole::Reason => is_identifier(value),
        ResultRole::BlockingReason
        | ResultRole::Actor
        | ResultRole::Delegate
        | ResultRole::Handle => value.is_null() || is_identifier(value),
        ResultRole::Lineage => {
            value.is_null()
                || value
                    .as_array()
                    .is_some_and(|references| references.iter().all(is_identifier))
        }
        ResultRole::Returned => value.is_null() || value.as_str().is_some(),
    }
}

fn describe_type(profile: &Profile, role: ResultRole) -> String {
    let rules = profile.rules();
    match role {
        ResultRole::ReleaseDigest => "64 lowercase hex digits".to_owned(),
        ResultRole::Decision => listed(rules.decisions.words(), " or "),
        ResultRole::Status => listed(rules.statuses.words(), " or "),
        ResultRole::Request | ResultRole::Reason => rules.identifier.describe(),
        ResultRole::BlockingReason
        | ResultRole::Actor
        | ResultRole::Delegate
        | ResultRole::Handle => {
            format!("null or {}", rules.identifier.describe())
        }
        ResultRole::Lineage => "null or an array of identifiers".to_owned(),
        ResultRole::Returned => "null or a string".to_owned(),
    }
}

pub fn vocabularies(profile: &Profile) -> Vec<Vocabulary> {
    let rules = profile.rules();
    vec![
        Vocabulary::new(
            pointer(profile, ResultRole::Decision),
            rules.decisions.words(),
        ),
        Vocabulary::new(pointer(profile, ResultRole::Status), rules.statuses.words()),
        Vocabulary::new(pointer(profile, ResultRole::Reason), rules.reasons.words()),
        Vocabulary::new(
            pointer(profile, ResultRole::BlockingReason),
            rules.reasons.words(),
        ),
    ]
}
