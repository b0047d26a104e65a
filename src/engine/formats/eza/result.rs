//! Reads a result through its profile: the names, the layout, and the type of each role.

use super::PAYLOAD;
use crate::engine::digest::Digest;
use crate::engine::formats::fields::{Mismatch, listed};
use crate::engine::json::{Json, Path, quoted};
use crate::engine::profile::{Profile, Role};
use crate::engine::report::{Evidence, Outcome, Rule, Sheet, Vocabulary, cite};

const ROOT: &str = "/result";

static INERT: Rule = Rule {
    id: "result.inert",
    title: "Nothing executable",
    text: "No member of the result, at any depth, names a grant, an authority change, a callback, a path, a URL or a command.",
    source: cite::EZA,
    advice: "Evidence must not carry instructions. Act on nothing in it.",
};
static LAYOUT: Rule = Rule {
    id: "result.layout",
    title: "Known layout",
    text: "The result and the objects in it have exactly the profile's members.",
    source: cite::PROFILE,
    advice: "Edit what `counterfoil profile` prints to match, and add --profile FILE.",
};
static TYPES: Rule = Rule {
    id: "result.types",
    title: "Member types",
    text: "The decision and status are known words, and every other role has its type.",
    source: cite::PROFILE,
    advice: "Ask the signer. If their vocabulary is wider, say so in a --profile.",
};

pub const RULES: &[&Rule] = &[&INERT, &LAYOUT, &TYPES];

/// The roles of a result whose layout is known. Reading one that has the wrong type gives the rule that refused it.
pub struct Roles<'a> {
    pub profile: &'a Profile,
    values: [Option<&'a Json>; Role::ALL.len()],
}

impl<'a> Roles<'a> {
    pub fn get(&self, role: Role) -> Result<&'a Json, &'static Rule> {
        self.values[role as usize].ok_or(&TYPES)
    }

    /// The role's string, or none if it is null.
    pub fn text(&self, role: Role) -> Result<Option<&'a str>, &'static Rule> {
        self.get(role).map(Json::as_str)
    }

    /// The role's place in the payload.
    pub fn pointer(&self, role: Role) -> String {
        pointer(self.profile, role)
    }

    /// The member's name in this profile.
    pub fn name(&self, role: Role) -> &'a str {
        self.profile
            .rules()
            .pointer(role)
            .rsplit('/')
            .next()
            .unwrap_or_default()
    }

    pub fn cite(&self, evidence: Evidence, roles: &[Role]) -> Evidence {
        evidence.at_each(PAYLOAD, roles.iter().map(|&role| self.pointer(role)))
    }
}

fn pointer(profile: &Profile, role: Role) -> String {
    [ROOT, profile.rules().pointer(role)].concat()
}

/// The error is the rule that blocks the rest: `members` when the result is not even an object.
pub fn check<'a>(
    sheet: &mut Sheet,
    result: &'a Json,
    profile: &'a Profile,
    members: &'static Rule,
) -> Result<Roles<'a>, &'static Rule> {
    inert(sheet, result, profile);
    if result.as_object().is_none() {
        return Err(members);
    }
    if !layout(sheet, result, profile) {
        return Err(&LAYOUT);
    }
    let found = Role::ALL.map(|role| result.at(profile.rules().pointer(role)));
    let values =
        Role::ALL.map(|role| found[role as usize].filter(|value| has_type(profile, role, value)));
    let roles = Roles { profile, values };
    let refused: Vec<_> = Role::ALL
        .into_iter()
        .filter(|&role| roles.get(role).is_err())
        .collect();
    sheet.require(&TYPES, refused.is_empty(), || match refused.first() {
        None => roles.cite(Evidence::default(), &Role::ALL),
        Some(&first) => {
            let names = listed(refused.iter().map(|&role| roles.name(role)), ", ");
            let evidence =
                Evidence::says(format!("The profile does not allow the value of {names}.")).wants(
                    describe_type(profile, first),
                    found[first as usize].map(Json::preview).unwrap_or_default(),
                );
            roles.cite(evidence, &refused)
        }
    });
    sheet.facts.says = found[Role::Decision as usize]
        .and_then(Json::as_str)
        .map(Into::into);
    Ok(roles)
}

fn inert(sheet: &mut Sheet, result: &Json, profile: &Profile) {
    let mut forbidden = Vec::new();
    result.walk(&Path::Root(ROOT), &mut |path, _| {
        if path
            .name()
            .is_some_and(|name| profile.rules().forbidden_names.has(name))
        {
            forbidden.push(path.to_string());
        }
        true
    });
    sheet.require(&INERT, forbidden.is_empty(), || {
        let found = listed(forbidden.iter().map(|pointer| quoted(pointer)), ", ");
        let expected = format!(
            "none of {}",
            listed(profile.rules().forbidden_names.iter(), ", ")
        );
        match forbidden.as_slice() {
            [] => Evidence::default()
                .wants(expected, "none")
                .at(PAYLOAD, ROOT),
            _ => Evidence::says(format!("The result has a forbidden member: {found}."))
                .wants(expected, found)
                .at_each(PAYLOAD, forbidden.clone()),
        }
    });
}

fn layout(sheet: &mut Sheet, result: &Json, profile: &Profile) -> bool {
    let (mut faults, mut places) = (Vec::new(), Vec::new());
    for (pointer, names) in profile.closed_objects() {
        let Some(value) = result.at(pointer) else {
            continue;
        };
        let mismatch = value
            .as_object()
            .map(|object| Mismatch::of(object, names, &[]));
        if mismatch.as_ref().is_some_and(Mismatch::is_empty) {
            continue;
        }
        let place = [ROOT, pointer].concat();
        faults.push(format!(
            "{} {}",
            &place[1..],
            mismatch
                .as_ref()
                .map_or("is not an object".to_owned(), Mismatch::describe)
        ));
        let unexpected = mismatch.unwrap_or_default().unexpected;
        places.extend(unexpected.iter().map(|name| Path::join(&place, name)));
        places.extend(unexpected.is_empty().then_some(place));
    }
    // The profile may be what is wrong, so an unknown layout is never called forged.
    sheet.expect(&LAYOUT, faults.is_empty(), Outcome::Blocked, || {
        let evidence = Evidence::says(format!(
            "The layout is not the profile's: {}. See --profile.",
            faults.join("; ")
        ));
        evidence.at_each(
            PAYLOAD,
            if places.is_empty() {
                vec![ROOT.to_owned()]
            } else {
                places
            },
        )
    })
}

fn has_type(profile: &Profile, role: Role, value: &Json) -> bool {
    let rules = profile.rules();
    let is_identifier = |value: &Json| {
        value
            .as_str()
            .is_some_and(|text| rules.identifier.accepts(text))
    };
    match role {
        Role::ReleaseDigest => value.as_str().and_then(Digest::from_hex).is_some(),
        Role::Decision => rules
            .decisions
            .words()
            .any(|word| Some(word) == value.as_str()),
        Role::Status => rules
            .statuses
            .words()
            .any(|word| Some(word) == value.as_str()),
        Role::Request | Role::Reason => is_identifier(value),
        Role::BlockingReason | Role::Actor | Role::Delegate | Role::Handle => {
            value.is_null() || is_identifier(value)
        }
        Role::Lineage => {
            value.is_null()
                || value
                    .as_array()
                    .is_some_and(|references| references.iter().all(is_identifier))
        }
        Role::Returned => value.is_null() || value.as_str().is_some(),
    }
}

fn describe_type(profile: &Profile, role: Role) -> String {
    let rules = profile.rules();
    match role {
        Role::ReleaseDigest => "64 lowercase hex digits".to_owned(),
        Role::Decision => listed(rules.decisions.words(), " or "),
        Role::Status => listed(rules.statuses.words(), " or "),
        Role::Request | Role::Reason => rules.identifier.describe(),
        Role::BlockingReason | Role::Actor | Role::Delegate | Role::Handle => {
            format!("null or {}", rules.identifier.describe())
        }
        Role::Lineage => "null or an array of identifiers".to_owned(),
        Role::Returned => "null or a string".to_owned(),
    }
}

pub fn vocabularies(profile: &Profile) -> Vec<Vocabulary> {
    let rules = profile.rules();
    vec![
        Vocabulary::new(pointer(profile, Role::Decision), rules.decisions.words()),
        Vocabulary::new(pointer(profile, Role::Status), rules.statuses.words()),
        Vocabulary::new(pointer(profile, Role::Reason), rules.reasons.words()),
        Vocabulary::new(
            pointer(profile, Role::BlockingReason),
            rules.reasons.words(),
        ),
    ]
}
