//! The verdicts, and how a status follows from the checks and the proof.

use super::{Check, Outcome};
use crate::engine::trust::Proof;

/// The verdict on a receipt, from best to worst. It is never about what the receipt says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Status {
    /// Every check holds, with a valid signature under an independently trusted key. It is
    /// evidence, not authority.
    Verified,
    /// No check fails, but one could not run.
    Unverified,
    /// A check fails.
    Rejected,
}

impl Status {
    /// The name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Verified => "VERIFIED_EVIDENCE_ONLY",
            Self::Unverified => "UNVERIFIED",
            Self::Rejected => "REJECTED",
        }
    }

    /// The status in one lowercase word, as queries and counts have it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Verified => "verified",
            Self::Unverified => "unverified",
            Self::Rejected => "rejected",
        }
    }

    /// This is the only place at which anything becomes verified.
    pub(super) fn of(checks: &[Check], proof: Option<&Proof>) -> Self {
        let worst = checks.iter().map(|check| check.outcome).max();
        match (worst, proof) {
            (Some(Outcome::Fail), _) => Self::Rejected,
            (Some(Outcome::Pass | Outcome::Warn), Some(_)) => Self::Verified,
            _ => Self::Unverified,
        }
    }
}

/// Whether what a receipt says can be recomputed from its material.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Replay {
    /// It was recomputed, and agrees.
    Reproduced,
    /// Something is missing.
    Incomplete,
    /// A check fails.
    Diverged,
}

impl Replay {
    /// The name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Reproduced => "REPRODUCED",
            Self::Incomplete => "INCOMPLETE",
            Self::Diverged => "DIVERGED",
        }
    }
}
