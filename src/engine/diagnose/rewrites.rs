//! The single changes that a search tries, each on top of any style.

use sha2::{Digest as _, Sha512};

use super::Finding;
use crate::engine::digest::Digest;
use crate::engine::json::{
    Json, Order, Path, Spacing, Style, quoted, splice, with_member, without_member,
};
use crate::engine::report::{Framing, Suspect};
use crate::engine::time::Instant;
use crate::engine::trust::{PublicKey, Trust};

pub struct Rewrite {
    pub finding: Finding,
    pub change: Change,
}

pub enum Change {
    /// Of the statement's JSON text, before a style writes it.
    Text(Edit),
    /// Bytes after the statement.
    Suffix(&'static str),
    /// Another way from the statement to the message.
    Framing(Reframe),
    Key(Box<PublicKey>),
}

pub type Reframe = fn(Framing, &[u8]) -> Vec<u8>;

pub enum Edit {
    Set(String, String),
    Add(&'static str, String),
    Remove(String),
    Restyle(Style),
}

impl Edit {
    pub fn apply(&self, text: &str, tree: &Json) -> Option<String> {
        match self {
            Self::Set(pointer, value) => splice(text, pointer, value),
            Self::Add(name, value) => with_member(text, name, value),
            Self::Remove(pointer) => without_member(text, pointer),
            Self::Restyle(style) => Some(style.write(tree)),
        }
    }
}

fn edit(finding: Finding, edit: Edit) -> Rewrite {
    Rewrite {
        finding,
        change: Change::Text(edit),
    }
}

/// The changes to try, the likely ones first. Of those that grow with the statement there are at most `limit`.
pub fn all(
    suspect: &Suspect,
    framing: Framing,
    tree: Option<&Json>,
    trust: &Trust,
    limit: usize,
) -> Vec<Rewrite> {
    let mut rewrites = framings(framing);
    rewrites.extend(["\n", "\r\n"].map(|end| {
        let message = format!(
            "The signer left a line break ({}) at the end.",
            if end == "\n" { "LF" } else { "CRLF" }
        );
        Rewrite {
            finding: Finding::new("trailing_newline", message),
            change: Change::Suffix(end),
        }
    }));
    if let Some(tree) = tree {
        rewrites.extend(changed_values(suspect, tree));
        rewrites.extend(respelled_times(suspect, tree));
        rewrites.extend(removed_members(suspect, tree));
        rewrites.extend(signature_blocks(suspect));
        rewrites.extend(reformatted().filter(|_| suspect.core.is_none()));
    }
    rewrites.extend(other_keys(suspect, trust));
    rewrites.extend(
        tree.map(|tree| added_members(suspect, tree, limit))
            .unwrap_or_default(),
    );
    rewrites
}

/// The bytes that a signer who hashes by mistake would hash.
fn hashed(framing: Framing, statement: &[u8]) -> Vec<u8> {
    if framing == Framing::CanonicalDigest {
        statement.to_vec()
    } else {
        framing.message(statement).into_owned()
    }
}

fn prefix(framing: Framing) -> Vec<u8> {
    framing.message(&[]).into_owned()
}

fn framings(framing: Framing) -> Vec<Rewrite> {
    let digests: [(&str, &str, Reframe); 4] = [
        (
            "signed_digest",
            "the SHA-256 of the bytes",
            |framing, bytes| Digest::of(&hashed(framing, bytes)).0.into(),
        ),
        ("signed_digest", "their SHA-256 in hex", |framing, bytes| {
            Digest::of(&hashed(framing, bytes)).hex().into()
        }),
        (
            "signed_digest",
            "their SHA-256 as sha256: text",
            |framing, bytes| Digest::of(&hashed(framing, bytes)).to_string().into(),
        ),
        (
            "signed_digest",
            "the SHA-512 of the bytes",
            |framing, bytes| Sha512::digest(hashed(framing, bytes)).to_vec(),
        ),
    ];
    let own: &[(&str, &str, Reframe)] = match framing {
        Framing::Canonical => &[],
        Framing::CanonicalDigest => &[(
            "signed_bytes",
            "the core's bytes, not their digest",
            |_, bytes| bytes.into(),
        )],
        Framing::Prefixed(_) => &[
            (
                "missing_prefix",
                "the payload alone, without the prefix",
                |_, bytes| bytes.into(),
            ),
            (
                "missing_separator",
                "the prefix and the payload without the zero byte between them",
                |framing, bytes| {
                    [
                        prefix(framing).strip_suffix(&[0]).unwrap_or_default(),
                        bytes,
                    ]
                    .concat()
                },
            ),
            (
                "signed_hex_text",
                "the payload's hex digits, not its bytes",
                |framing, bytes| [prefix(framing), hex::encode(bytes).into()].concat(),
            ),
            (
                "signed_hex_text",
                "the payload's hex digits alone, not the prefix and its bytes",
                |_, bytes| hex::encode(bytes).into(),
            ),
        ],
    };
    let rewrite = |&(id, what, reframe): &(&'static str, &str, Reframe)| Rewrite {
        finding: Finding::new(id, format!("The signer signed {what}.")),
        change: Change::Framing(reframe),
    };
    own.iter().chain(&digests).map(rewrite).collect()
}

fn set(id: &'static str, pointer: &str, word: &str, aside: &str) -> Rewrite {
    let value = quoted(word);
    edit(
        Finding::about(
            id,
            pointer,
            &format!("was signed as {word}{aside}"),
            Some(&value),
        ),
        Edit::Set(pointer.to_owned(), value),
    )
}

fn changed_values<'a>(suspect: &'a Suspect, tree: &'a Json) -> impl Iterator<Item = Rewrite> {
    suspect.vocabularies.iter().flat_map(|vocabulary| {
        let current = tree.at(&vocabulary.pointer);
        let others = vocabulary
            .words
            .iter()
            .filter(move |word| current.is_some_and(|current| current.as_str() != Some(word)));
        others.map(|word| set("value_changed", &vocabulary.pointer, word, ""))
    })
}

fn respelled_times(suspect: &Suspect, tree: &Json) -> Vec<Rewrite> {
    let Some((name, text)) = suspect
        .time_member
        .and_then(|name| Some((name, tree.get(name)?.as_str()?)))
    else {
        return Vec::new();
    };
    let others = Instant::parse(text)
        .map(Instant::spellings)
        .unwrap_or_default()
        .into_iter()
        .filter(|spelling| spelling != text);
    others
        .map(|spelling| {
            set(
                "timestamp_respelled",
                &format!("/{name}"),
                &spelling,
                ", the same instant",
            )
        })
        .collect()
}

fn removed_members(suspect: &Suspect, tree: &Json) -> Vec<Rewrite> {
    let Some((name, words)) = suspect
        .optional
        .filter(|(name, _)| tree.get(name).is_none())
    else {
        return Vec::new();
    };
    let values = ["null".to_owned(), quoted("")]
        .into_iter()
        .chain(words.iter().map(|word| quoted(word)));
    let restore = |value: String| {
        let finding = Finding::about(
            "member_removed",
            &format!("/{name}"),
            &format!("was signed as {value}, and is now missing"),
            Some(&value),
        );
        edit(finding, Edit::Add(name, value))
    };
    values.map(restore).collect()
}

fn signature_blocks(suspect: &Suspect) -> Vec<Rewrite> {
    let Some(block) = &suspect.block else {
        return Vec::new();
    };
    let whole = Style::as_written().write(&Json::Object(block.clone()));
    let forms = [
        ("as null", Some("null".to_owned())),
        ("as an empty object", Some("{}".to_owned())),
        ("as an empty string", Some(quoted(""))),
        ("without its value", without_member(&whole, "/signature")),
        (
            "with an empty value",
            splice(&whole, "/signature", &quoted("")),
        ),
        ("with a null value", splice(&whole, "/signature", "null")),
    ];
    let include = |(how, value): (&str, Option<String>)| {
        let finding = Finding::new(
            "signature_block_signed",
            format!("The signer included `signature` itself, {how}."),
        );
        Some(edit(finding, Edit::Add("signature", value?)))
    };
    forms.into_iter().filter_map(include).collect()
}

fn reformatted() -> impl Iterator<Item = Rewrite> {
    let written = Style::as_written();
    let forms = [
        ("compactly", written),
        (
            "with spaces",
            Style {
                spacing: Spacing::Spaced,
                ..written
            },
        ),
        ("in RFC 8785 form", Style::default()),
        (
            "sorted, with spaces",
            Style {
                order: Order::Sorted,
                spacing: Spacing::Spaced,
                ..written
            },
        ),
        (
            "indented",
            Style {
                spacing: Spacing::Indented(2),
                ..written
            },
        ),
    ];
    let escaped = forms.map(|(how, style)| {
        (
            how,
            Style {
                ascii_escapes: true,
                ..style
            },
        )
    });
    forms.into_iter().chain(escaped).map(|(how, style)| {
        let message = format!("The payload was signed {how}, and has been reformatted since.");
        edit(
            Finding::new("payload_reformatted", message),
            Edit::Restyle(style),
        )
    })
}

fn other_keys(suspect: &Suspect, trust: &Trust) -> Vec<Rewrite> {
    let rewrite = |key: &PublicKey, whose: &str| Rewrite {
        finding: Finding::new(
            "other_key",
            format!(
                "It was signed by key {}, {whose}.",
                key.fingerprint().short()
            ),
        ),
        change: Change::Key(Box::new(key.clone())),
    };
    let supplied = trust.keys().filter(|(_, key)| {
        suspect
            .trusted
            .iter()
            .all(|trusted| trusted.public() != key.public())
    });
    let supplied =
        supplied.map(|(whom, key)| rewrite(key.public(), &format!("which is the key for {whom}")));
    supplied
        .chain(
            suspect
                .presented
                .iter()
                .map(|key| rewrite(key, "which the receipt itself presents")),
        )
        .collect()
}

fn added_members(suspect: &Suspect, tree: &Json, limit: usize) -> Vec<Rewrite> {
    let mut pointers = Vec::new();
    tree.walk(&Path::Root(""), &mut |path, _| {
        pointers.extend(
            path.name()
                .filter(|_| pointers.len() < limit)
                .map(|_| path.to_string()),
        );
        pointers.len() < limit
    });
    pointers.sort_by_key(|pointer| suspect.order.contains(&&pointer[1..]));
    let remove = |pointer: String| {
        edit(
            Finding::about("member_added", &pointer, "was added after signing", None),
            Edit::Remove(pointer),
        )
    };
    pointers.into_iter().map(remove).collect()
}
