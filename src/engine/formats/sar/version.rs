//! The versions of a SAR, and which members each signs.

use crate::engine::json::{Json, Object, Style};

const COUNTERPARTY: &str = "counterparty";

/// Each core's members. The last joins only some cores.
const CLASSIC_CORE: [&str; 7] = [
    "task_id_hash",
    "verdict",
    "confidence",
    "reason_code",
    "ts",
    "verifier_kid",
    COUNTERPARTY,
];
const CANDIDATE_CORE: [&str; 10] = [
    "receipt_profile",
    "receipt_version",
    "sig_alg",
    "verdict",
    "reason_code",
    "properties",
    "verification_basis",
    "verifier_kid",
    "ts",
    COUNTERPARTY,
];

const PLAIN_PROFILE: &str = "settlement-witness-verified-v0.2";
const BOUND_PROFILE: &str = "settlement-witness-verified-v0.2-counterparty-bound";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Version {
    /// This, or no version at all.
    V0_1,
    V0_2,
    Candidate,
}

/// Whether it is a SAR, even of a version that is not known.
pub fn is_any_version(object: &Object) -> bool {
    object.has("verifier_kid") && (object.has("task_id_hash") || object.has("receipt_profile"))
}

impl Version {
    pub fn of(object: &Object) -> Option<Self> {
        if !is_any_version(object) {
            return None;
        }
        let stated = |name| {
            object
                .get(name)
                .map(|value| value.as_str().unwrap_or_default())
        };
        let profile = stated("receipt_profile");
        if !matches!(profile, None | Some(PLAIN_PROFILE | BOUND_PROFILE)) {
            return None;
        }
        match (stated("receipt_version"), stated("sar_version")) {
            (Some("0.2-candidate"), None | Some("0.1" | "0.2" | "0.2-candidate")) => {
                profile.map(|_| Self::Candidate)
            }
            (None | Some("0.1"), None | Some("0.1")) => Some(Self::V0_1),
            (None | Some("0.1" | "0.2"), None | Some("0.1" | "0.2")) => Some(Self::V0_2),
            _ => None,
        }
    }

    /// The members of its core, in the specification's order.
    pub fn order(self) -> &'static [&'static str] {
        if self == Self::Candidate {
            &CANDIDATE_CORE
        } else {
            &CLASSIC_CORE
        }
    }

    /// The members that this receipt's core must have.
    pub fn core_members(self, receipt: &Object) -> impl Iterator<Item = &'static str> {
        self.order()
            .iter()
            .copied()
            .filter(move |name| self.signs(receipt, name))
    }

    pub fn signs(self, receipt: &Object, name: &str) -> bool {
        if name != COUNTERPARTY {
            return self.order().contains(&name);
        }
        if self == Self::Candidate {
            return receipt.text("receipt_profile") == Some(BOUND_PROFILE);
        }
        let is_portable = receipt.has("receipt_version") && receipt.has("sig_alg");
        !is_portable
            && receipt
                .text(COUNTERPARTY)
                .is_some_and(|party| !party.trim().is_empty())
    }

    /// The receipt with its counterparty as that is signed: trimmed, before the candidate.
    fn normalised(self, receipt: &Object) -> Object {
        match receipt.text(COUNTERPARTY) {
            Some(party) if self != Self::Candidate && party.trim() != party => {
                receipt.with(COUNTERPARTY, Json::from(party.trim()))
            }
            _ => receipt.clone(),
        }
    }

    pub fn core(self, receipt: &Object) -> Json {
        Json::Object(
            self.normalised(receipt)
                .filtered(|name| self.signs(receipt, name)),
        )
    }

    pub fn write_core(self, receipt: &Object) -> String {
        Style::default().write_members(&self.normalised(receipt), |name| self.signs(receipt, name))
    }
}
