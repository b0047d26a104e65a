//! Rules, their groups, and the formats that list them.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};
use std::ptr;

/// One thing that must hold. The check tree, `explain` and the reference page all come from these.
#[derive(Debug)]
#[non_exhaustive]
pub struct Rule {
    /// The stable id. Formats that word a rule differently share its id.
    pub id: &'static str,
    /// The group that it is shown in.
    pub group: &'static Group,
    /// A few plain words for when it holds.
    pub title: &'static str,
    /// A few plain words for when it does not.
    pub problem: &'static str,
    /// The rule, in one sentence.
    pub text: &'static str,
    /// Where the rule comes from.
    pub source: &'static str,
    /// What to do when it does not hold.
    pub advice: &'static str,
}

/// Rules that are shown together.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Group {
    /// The stable id, which its rules' ids start with.
    pub id: &'static str,
    /// Its heading.
    pub title: &'static str,
    pub(in crate::engine) concern: Concern,
}

/// What a group's rules are about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Concern {
    /// Who signed. A record is authentic only if none of these fails or is blocked.
    Signature,
    /// What was signed, and nothing else. Under a good signature, a fault is the signer's own.
    SignedContent,
    Other,
}

pub static ENVELOPE: Group = Group {
    id: "envelope",
    title: "Envelope",
    concern: Concern::Other,
};
pub static SIGNATURE: Group = Group {
    id: "signature",
    title: "Signature",
    concern: Concern::Signature,
};
pub static PAYLOAD: Group = Group {
    id: "payload",
    title: "Payload",
    concern: Concern::SignedContent,
};

/// A kind of entry, with the rules that it is held to.
#[derive(Debug)]
#[non_exhaustive]
pub struct Format {
    /// The name in reports, or none when the entry is of no known format.
    pub id: Option<&'static str>,
    /// What people call it.
    pub name: &'static str,
    /// What a verified one proves when its key is trusted for its signer by name.
    pub proves: &'static str,
    /// What it proves under a key that was given with no name.
    pub proves_unnamed: &'static str,
    /// What it never proves.
    pub does_not_prove: &'static str,
    pub(in crate::engine) rules: &'static [&'static [&'static Rule]],
}

impl Format {
    /// Its rules, in the order of its reports.
    pub fn rules(&self) -> impl Iterator<Item = &'static Rule> + use<> {
        self.rules.iter().copied().flatten().copied()
    }

    pub(in crate::engine) fn id_with(&self, recipe: Option<&str>) -> Option<Cow<'static, str>> {
        let id = self.id?;
        Some(recipe.map_or(id.into(), |recipe| format!("{id}:{recipe}").into()))
    }

    pub(in crate::engine) fn name_with(&self, recipe: Option<&str>) -> Cow<'static, str> {
        recipe.map_or(self.name.into(), |recipe| {
            format!("{} {recipe}", self.name).into()
        })
    }
}

/// Each rule and each format is declared once, as a static, so its address is its identity.
macro_rules! identified_by_address {
    ($type:ty) => {
        impl PartialEq for $type {
            fn eq(&self, other: &Self) -> bool {
                ptr::eq(self, other)
            }
        }

        impl Eq for $type {}

        impl Hash for $type {
            fn hash<H: Hasher>(&self, state: &mut H) {
                ptr::hash(self, state);
            }
        }
    };
}

identified_by_address!(Rule);
identified_by_address!(Format);
