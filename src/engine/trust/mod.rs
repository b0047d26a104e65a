//! Which keys are trusted and for whom, and the one signature check. No key inside a receipt is
//! ever trusted.

mod forms;
mod grant;
mod jwk;
mod key;
mod key_list;
mod listing;
mod store;
mod trusted_key;
mod verify;

pub use forms::{KeyError, ParsedKey, parse_key, parse_spki_base64};
pub use grant::{Credential, Grant, Rank, Role, Signer};
pub use key::{KeyBytes, PublicKey, Signature};
pub use key_list::{KeyList, KeyListError};
pub use listing::{KeyDate, KeyListing, KeyStatus};
pub use store::{Keys, Trust};
pub use trusted_key::TrustedKey;
pub use verify::{Proof, SelfCheck, Verification, verify};
