//! Which keys are trusted and for whom, and the one signature check. No key inside a receipt is
//! ever trusted.

mod forms;
mod grant;
mod jwk;
mod key;
mod key_list;
mod listing;
mod verify;

pub use forms::{KeyError, ParsedKey, parse_key, parse_spki_base64};
pub use grant::{Credential, Grant, Keys, Rank, Role, Signer, Trust, TrustedKey};
pub use key::{KeyBytes, PublicKey, Signature};
pub use key_list::{KeyList, KeyListError};
pub use listing::{Bound, KeyStatus, Listing};
pub use verify::{Proof, SelfCheck, Verification, verify};
