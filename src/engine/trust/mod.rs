//! Which keys are trusted, and for whom. No key inside a receipt ever is.

mod key;
mod key_forms;
mod key_list;
mod ring;

pub(crate) use key::raw_key;
pub use key::{Origin, PublicKey, TrustedKey};
pub use key_forms::{GivenKey, KeyError};
pub(crate) use key_list::Listed;
pub use key_list::{KeyList, KeyListError};
pub use ring::Trust;
pub(crate) use ring::{Keys, PINNED_IDENTITY, PINNED_KID, PUBLISHER, Signer, is_agent_id};
