use std::hash::{Hash, Hasher};

/// One thing that must hold. The check tree, `explain` and the reference page all come from these.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    /// The stable id, such as `signature.valid`. Formats that word a rule differently share its id.
    pub id: &'static str,
    /// A few plain words.
    pub title: &'static str,
    /// The rule, in one sentence.
    pub text: &'static str,
    /// Where the rule comes from.
    pub source: &'static str,
    /// What to do when it does not hold.
    pub advice: &'static str,
}

impl Rule {
    /// The title of the group that the rule belongs to.
    pub fn group(&self) -> &'static str {
        match self.id.split('.').next() {
            Some("envelope") => "Envelope",
            Some("signature") => "Signature",
            Some("payload") => "Payload",
            Some("release") => "Release binding",
            Some("result") => "RESULTS.md rules",
            Some("replay") => "Replay",
            _ => "Fixture",
        }
    }

    /// Whether skipping this rule leaves part of an evaluation unreplayed.
    pub fn is_replay(&self) -> bool {
        self.id.starts_with("replay.") && self.id != "replay.substance"
    }
}

/// A kind of entry, with the rules that it is held to.
#[derive(Debug)]
pub struct Format {
    /// The name in reports, or none when the entry is of no known format.
    pub id: Option<&'static str>,
    /// What people call it.
    pub name: &'static str,
    /// What a verified one proves.
    pub proves: &'static str,
    /// What it does not.
    pub does_not_prove: &'static str,
    pub(crate) rules: &'static [&'static [&'static Rule]],
}

impl Format {
    /// Its rules, in the order of its reports.
    pub fn rules(&self) -> impl Iterator<Item = &'static Rule> + use<> {
        self.rules.iter().copied().flatten().copied()
    }
}

impl PartialEq for Format {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Format {}

impl Hash for Format {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

/// The sources that several rules share.
pub mod cite {
    pub const EZA: &str = "EZA evidence receipts";
    pub const RESULTS: &str = "RESULTS.md section 2";
    pub const INFERRED: &str = "inferred from the EZA specification";
    pub const PROFILE: &str = "the result profile";
    pub const CONTINUITY_PROOF: &str = "Continuity v0.1 section 1";
    pub const CONTINUITY_INVARIANT: &str = "Continuity v0.1 section 3";
    pub const CONTINUITY_CORE: &str = "Continuity v0.1 section 4";
    pub const CONTINUITY_KEYS: &str = "Continuity v0.1 section 5";
    pub const ISSUER: &str = "the issuer's published source";
    pub const SAR: &str = "SAR v0.1";
    pub const KEY_LIST: &str = "the issuer's sar-keys.json";
    pub const OURS: &str = "counterfoil";
}
