//! What a key list, or a JWK, says about one key: its purpose, its standing and its dates.

use crate::engine::json::{Json, Object};
use crate::engine::time::Time;

const STARTS: [&str; 3] = ["not_before", "nbf", "valid_from"];
const ENDS: [&str; 5] = [
    "not_after",
    "exp",
    "expires_at",
    "valid_until",
    "retired_at",
];

/// A key's standing, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum KeyStatus {
    Active,
    Retired,
    Reserved,
    Unknown,
    Revoked,
}

impl KeyStatus {
    pub fn name(self) -> &'static str {
        match self {
            Self::Active => "active",
            Self::Retired => "retired",
            Self::Reserved => "reserved",
            Self::Unknown => "of unknown standing",
            Self::Revoked => "revoked",
        }
    }
}

/// The start or the end of a key's life.
#[derive(Clone, Debug)]
pub struct KeyDate {
    /// The member that gives it, with its value.
    pub stated: String,
    /// It is none if the value cannot be read.
    pub time: Option<Time>,
}

#[derive(Clone, Debug)]
pub struct KeyListing {
    pub entry: Object,
    /// Where the entry came from.
    pub origin: String,
    /// Whether it is in a key list, and not a JWK that was given as a key.
    pub is_published: bool,
    pub status: KeyStatus,
    /// The member that gives the status, with its value.
    pub stated_status: String,
    pub starts: Vec<KeyDate>,
    pub ends: Vec<KeyDate>,
}

impl KeyListing {
    pub fn of_jwk(entry: &Object, origin: &str) -> Self {
        let (status, member) = status(entry);
        Self {
            entry: entry.clone(),
            origin: origin.to_owned(),
            is_published: false,
            status,
            stated_status: stated(entry, member),
            starts: bounds(entry, &STARTS),
            ends: bounds(entry, &ENDS),
        }
    }

    pub fn published(entry: &Object, origin: &str) -> Self {
        Self {
            is_published: true,
            ..Self::of_jwk(entry, origin)
        }
    }

    pub fn kid(&self) -> Option<&str> {
        self.entry.text("kid")
    }

    /// Such as `the entry "key-1" in keys.json`.
    pub fn describe(&self) -> String {
        match self.entry.get("kid") {
            Some(kid) => format!("the entry {} in {}", kid.preview(), self.origin),
            None => format!("the entry in {}", self.origin),
        }
    }
}

fn stated(entry: &Object, name: &str) -> String {
    let value = entry.get(name).map_or("absent".to_owned(), Json::preview);
    format!("{name} {value}")
}

/// The worst that any member says, with that member's name.
fn status(entry: &Object) -> (KeyStatus, &'static str) {
    let by_flag = match entry.given("revoked") {
        None | Some(Json::Bool(false)) => KeyStatus::Active,
        Some(Json::Bool(true)) => KeyStatus::Revoked,
        Some(_) => KeyStatus::Unknown,
    };
    let by_date = match entry.given("revoked_at") {
        None => KeyStatus::Active,
        Some(_) => KeyStatus::Revoked,
    };
    let by_word = match entry.given("status").map(Json::as_str) {
        None | Some(Some("active")) => KeyStatus::Active,
        Some(Some("retired")) => KeyStatus::Retired,
        Some(Some("reserved")) => KeyStatus::Reserved,
        Some(Some("revoked" | "compromised")) => KeyStatus::Revoked,
        Some(Some(word)) if word.starts_with("withdrawn") => KeyStatus::Revoked,
        Some(_) => KeyStatus::Unknown,
    };
    (by_word, "status")
        .max((by_flag, "revoked"))
        .max((by_date, "revoked_at"))
}

fn bounds(entry: &Object, names: &[&str]) -> Vec<KeyDate> {
    let mut bounds = Vec::new();
    for name in names {
        if let Some(value) = entry.given(name) {
            bounds.push(KeyDate {
                stated: stated(entry, name),
                time: Time::from_json(value),
            });
        }
    }
    bounds
}
