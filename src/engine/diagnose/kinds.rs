//! The kinds of difference that any format's diagnosis can find.

use crate::engine::formats;
use crate::engine::report::Blame::{self, Edit, Key, Signer, Storage};
use crate::engine::report::DifferenceKind;

const fn kind(id: &'static str, title: &'static str, blame: Blame) -> DifferenceKind {
    DifferenceKind { id, title, blame }
}

pub static UNSORTED_MEMBERS: DifferenceKind = kind(
    "unsorted_members",
    "The signer did not sort the members",
    Signer,
);
pub static SPACED_JSON: DifferenceKind =
    kind("spaced_json", "The signer put spaces in the JSON", Signer);
pub static INDENTED_JSON: DifferenceKind =
    kind("indented_json", "The signer indented the JSON", Signer);
pub static ASCII_ESCAPES: DifferenceKind =
    kind("ascii_escapes", "The signer escaped non-ASCII text", Signer);
pub static HTML_ESCAPES: DifferenceKind =
    kind("html_escapes", "The signer escaped text as Go does", Signer);
pub static SLASH_ESCAPES: DifferenceKind =
    kind("slash_escapes", "The signer escaped slashes", Signer);
pub static DOTNET_ESCAPES: DifferenceKind = kind(
    "dotnet_escapes",
    "The signer escaped text as .NET does",
    Signer,
);
pub static GSON_ESCAPES: DifferenceKind = kind(
    "gson_escapes",
    "The signer escaped text as Gson does",
    Signer,
);
pub static PYTHON_NUMBERS: DifferenceKind = kind(
    "python_numbers",
    "The signer wrote numbers another way",
    Signer,
);
pub static SIGNED_DIGEST: DifferenceKind =
    kind("signed_digest", "The signer signed a hash", Signer);
pub static SIGNED_BYTES: DifferenceKind =
    kind("signed_bytes", "The signer left out the hash", Signer);
pub static TRAILING_NEWLINE: DifferenceKind =
    kind("trailing_newline", "The signer added a line break", Signer);
pub static MEMBER_ADDED: DifferenceKind =
    kind("member_added", "A member was added after signing", Edit);
pub static MEMBER_REMOVED: DifferenceKind =
    kind("member_removed", "A member was removed after signing", Edit);
pub static SIGNATURE_BLOCK_SIGNED: DifferenceKind = kind(
    "signature_block_signed",
    "The signer signed the signature block",
    Signer,
);
pub static TIMESTAMP_RESPELLED: DifferenceKind =
    kind("timestamp_respelled", "The time was rewritten", Storage);
pub static TIMESTAMP_TRUNCATED: DifferenceKind = kind(
    "timestamp_truncated",
    "The time lost its last digits",
    Storage,
);
pub static UNICODE_CHANGED: DifferenceKind = kind(
    "unicode_changed",
    "The text's encoding was changed",
    Storage,
);
pub static VALUE_CHANGED: DifferenceKind =
    kind("value_changed", "A value was edited after signing", Edit);
pub static CHARACTER_CHANGED: DifferenceKind = kind(
    "character_changed",
    "A character was edited after signing",
    Edit,
);
pub static OTHER_KEY: DifferenceKind = kind(
    "other_key",
    "Another key signed it",
    Key("Do not rely on it. Ask the signer whose key that is."),
);
pub static PRIVATE_KEY_GIVEN: DifferenceKind = kind(
    "private_key_given",
    "You gave the private key",
    Key("Treat that private key as exposed, replace it, and give only public keys."),
);
pub static SIGNATURE_REENCODED: DifferenceKind = kind(
    "signature_reencoded",
    "The signature is in another encoding",
    Signer,
);
pub static PAYLOAD_REFORMATTED: DifferenceKind = kind(
    "payload_reformatted",
    "The payload was reformatted",
    Storage,
);

/// The ways of writing JSON, which combine with each other.
pub static STYLES: [&DifferenceKind; 9] = [
    &UNSORTED_MEMBERS,
    &SPACED_JSON,
    &INDENTED_JSON,
    &ASCII_ESCAPES,
    &HTML_ESCAPES,
    &SLASH_ESCAPES,
    &DOTNET_ESCAPES,
    &GSON_ESCAPES,
    &PYTHON_NUMBERS,
];

/// Every kind of difference that a diagnosis can find.
pub fn difference_kinds() -> Vec<&'static DifferenceKind> {
    let changes = [
        &SIGNED_DIGEST,
        &SIGNED_BYTES,
        &TRAILING_NEWLINE,
        &MEMBER_ADDED,
        &MEMBER_REMOVED,
        &SIGNATURE_BLOCK_SIGNED,
        &TIMESTAMP_RESPELLED,
        &TIMESTAMP_TRUNCATED,
        &UNICODE_CHANGED,
        &VALUE_CHANGED,
        &CHARACTER_CHANGED,
        &OTHER_KEY,
        &PRIVATE_KEY_GIVEN,
        &SIGNATURE_REENCODED,
        &PAYLOAD_REFORMATTED,
    ];
    [&STYLES[..], &changes, &formats::own_difference_kinds()].concat()
}
