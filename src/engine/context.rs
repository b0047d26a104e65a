use super::digest::Digest;
use super::profile::Profile;
use super::replay::Material;
use super::trust::Trust;

/// Everything that a verdict depends on beside the receipt. It must reach the user by another way than the receipt did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Context {
    /// The trusted keys.
    pub trust: Trust,
    /// The release that EZA receipts are expected to name.
    pub release: Option<Digest>,
    /// How to read an EZA result, if not by the built-in profile.
    pub profile: Option<Profile>,
    /// Committed actions and submitted outputs to replay evaluations from.
    pub material: Material,
}
