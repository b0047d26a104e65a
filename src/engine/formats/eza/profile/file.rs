//! The profile's TOML, format version 1. Users store these files, so every later release must read
//! them.

use serde::Deserialize;
use toml::Spanned;

use crate::engine::formats::fields::Describe;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProfileFile {
    pub profile_version: Spanned<u32>,
    pub name: String,
    pub forbidden_names: Words,
    #[serde(default)]
    pub other_members: Vec<Spanned<String>>,
    roles: RolePointers,
    pub statuses: Statuses,
    pub decisions: Decisions,
    pub reasons: Reasons,
    pub identifier: Identifier,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ResultRole {
    ReleaseDigest,
    Request,
    Decision,
    Status,
    Reason,
    BlockingReason,
    Actor,
    Delegate,
    Lineage,
    Returned,
    Handle,
}

impl ResultRole {
    pub const ALL: [Self; 11] = {
        use ResultRole::*;
        [
            ReleaseDigest,
            Request,
            Decision,
            Status,
            Reason,
            BlockingReason,
            Actor,
            Delegate,
            Lineage,
            Returned,
            Handle,
        ]
    };
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct RolePointers {
    release_digest: Spanned<String>,
    request: Spanned<String>,
    decision: Spanned<String>,
    status: Spanned<String>,
    reason: Spanned<String>,
    blocking_reason: Spanned<String>,
    actor: Spanned<String>,
    delegate: Spanned<String>,
    lineage: Spanned<String>,
    returned: Spanned<String>,
    handle: Spanned<String>,
}

impl ProfileFile {
    fn role(&self, role: ResultRole) -> &Spanned<String> {
        let roles = &self.roles;
        match role {
            ResultRole::ReleaseDigest => &roles.release_digest,
            ResultRole::Request => &roles.request,
            ResultRole::Decision => &roles.decision,
            ResultRole::Status => &roles.status,
            ResultRole::Reason => &roles.reason,
            ResultRole::BlockingReason => &roles.blocking_reason,
            ResultRole::Actor => &roles.actor,
            ResultRole::Delegate => &roles.delegate,
            ResultRole::Lineage => &roles.lineage,
            ResultRole::Returned => &roles.returned,
            ResultRole::Handle => &roles.handle,
        }
    }

    /// Where a role lives, as a pointer into `result`.
    pub fn pointer(&self, role: ResultRole) -> &str {
        self.role(role).get_ref()
    }

    /// The pointer to every member that a result has.
    pub fn members(&self) -> impl Iterator<Item = &Spanned<String>> {
        ResultRole::ALL
            .into_iter()
            .map(|role| self.role(role))
            .chain(&self.other_members)
    }
}

#[derive(Debug, Deserialize)]
#[serde(transparent)]
pub struct Words(pub Spanned<Vec<String>>);

impl Words {
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.get_ref().iter().map(String::as_str)
    }

    pub fn has(&self, word: &str) -> bool {
        self.iter().any(|known| known == word)
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Statuses {
    pub executed: Words,
    pub not_executed: Words,
}

impl Statuses {
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.executed.iter().chain(self.not_executed.iter())
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Decisions {
    pub success: Decision,
    pub denial: Decision,
    pub fail_safely: Decision,
}

impl Decisions {
    pub fn kinds(&self) -> [&Decision; 3] {
        [&self.success, &self.denial, &self.fail_safely]
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.kinds().into_iter().flat_map(|kind| kind.words.iter())
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Decision {
    pub words: Words,
    pub statuses: Words,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reasons {
    pub success: Words,
    pub objective: Words,
    pub causes: Words,
}

impl Reasons {
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.success
            .iter()
            .chain(self.objective.iter())
            .chain(self.causes.iter())
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Identifier {
    pub max_length: Spanned<usize>,
    pub punctuation: Spanned<String>,
}

impl Identifier {
    pub fn accepts(&self, text: &str) -> bool {
        let allowed = |byte: u8| {
            byte.is_ascii_alphanumeric() || self.punctuation.get_ref().as_bytes().contains(&byte)
        };
        text.len() <= *self.max_length.get_ref()
            && text.starts_with(|first: char| first.is_ascii_alphanumeric())
            && text.bytes().all(allowed)
    }
}

impl Describe for Identifier {
    fn describe(&self) -> String {
        format!(
            "an identifier (1 to {} of A-Z a-z 0-9 {})",
            self.max_length.get_ref(),
            self.punctuation.get_ref()
        )
    }
}
