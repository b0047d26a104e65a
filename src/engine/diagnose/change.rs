//! The single changes that combine with any habits. None depends on one receipt, so a change that
//! explains one failure can be tried on the next.

use sha2::{Digest as _, Sha512};

use super::kinds;
use super::rewrite::Rewrite;
use super::signature::Puzzle;
use super::unicode::Recoding;
use crate::engine::digest::Digest;
use crate::engine::json::{Json, Object, Order, Path, Spacing, Style, quoted};
use crate::engine::report::{Difference, DifferenceKind, Mistake, SignatureBlock};
use crate::engine::time::Time;
use crate::engine::trust::PublicKey;

/// How what was signed differs from the receipt.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Hashed(Hashing),
    /// The format's hash was not taken.
    Unhashed,
    /// One of the format's own.
    Mistake(&'static Mistake),
    LineEnd(&'static str),
    LineEndAfterFraming(&'static str),
    /// The member at this pointer was not there.
    Without(String),
    /// The missing member at this pointer had this value.
    Restored(String, Json),
    Block(BlockForm),
    /// The time had so many fraction digits, and this zone.
    Respelled(usize, &'static str),
    Recoded(Recoding),
    /// The member at this pointer held this word.
    Word(String, String),
    /// A verbatim payload was in this style.
    Reformatted(Style),
    PresentedKey,
    Key(Box<PublicKey>),
    Reencoded,
}

impl Change {
    /// The statement as it was signed, if this change could have happened to the puzzle's.
    pub fn rewrite(&self, puzzle: &Puzzle) -> Option<Rewrite> {
        let rewrite = &puzzle.rewrite;
        let hints = &puzzle.failed.hints;
        let unedited_if = |applies: bool| applies.then(|| rewrite.clone());
        match self {
            Self::Hashed(_) | Self::Unhashed | Self::LineEnd(_) | Self::LineEndAfterFraming(_) => {
                Some(rewrite.clone())
            }
            Self::Mistake(mistake) => unedited_if(hints.mistakes.contains(mistake)),
            Self::PresentedKey => {
                unedited_if(puzzle.presented.is_some() && !puzzle.failed.trusted.is_empty())
            }
            Self::Key(key) => unedited_if(!puzzle.own_keys().any(|own| own == &**key)),
            Self::Reencoded => unedited_if(puzzle.failed.signature.is_err()),
            Self::Without(pointer) => {
                puzzle.at(pointer)?;
                rewrite.without_member(pointer)
            }
            Self::Restored(pointer, value) => {
                let is_missing =
                    hints.optional.as_ref()?.pointer == *pointer && puzzle.at(pointer).is_none();
                is_missing.then(|| rewrite.with_value(pointer, value.clone()))?
            }
            Self::Block(form) => {
                let block = hints.block.as_ref()?;
                rewrite.with_value(&Path::join("", block.name), form.of(block))
            }
            Self::Respelled(digits, zone) => {
                let (pointer, spelling) = respell(puzzle, *digits, zone)?;
                rewrite.with_value(pointer, spelling.as_str().into())
            }
            Self::Recoded(recoding) => rewrite.with_text(|text| recoding.apply(text)),
            Self::Word(pointer, word) => {
                let is_worded = hints
                    .vocabularies
                    .iter()
                    .any(|vocabulary| vocabulary.pointer == *pointer);
                let differs = is_worded && puzzle.at(pointer)?.as_str() != Some(word);
                differs.then(|| rewrite.with_value(pointer, word.as_str().into()))?
            }
            Self::Reformatted(_) if rewrite.members().is_some() => None,
            Self::Reformatted(style) => {
                Some(Rewrite::Verbatim(style.write(puzzle.tree()?).into_bytes()))
            }
        }
    }

    /// Whether it is about the key or the signature, and not about what was signed.
    pub fn keeps_the_message(&self) -> bool {
        matches!(self, Self::PresentedKey | Self::Key(_) | Self::Reencoded)
    }

    pub fn kind(&self) -> &'static DifferenceKind {
        match self {
            Self::Hashed(_) => &kinds::SIGNED_DIGEST,
            Self::Mistake(mistake) => mistake.kind,
            Self::Unhashed => &kinds::SIGNED_BYTES,
            Self::LineEnd(_) | Self::LineEndAfterFraming(_) => &kinds::TRAILING_NEWLINE,
            Self::Without(_) => &kinds::MEMBER_ADDED,
            Self::Restored(..) => &kinds::MEMBER_REMOVED,
            Self::Block(_) => &kinds::SIGNATURE_BLOCK_SIGNED,
            Self::Respelled(..) => &kinds::TIMESTAMP_RESPELLED,
            Self::Recoded(_) => &kinds::UNICODE_CHANGED,
            Self::Word(..) => &kinds::VALUE_CHANGED,
            Self::Reformatted(_) => &kinds::PAYLOAD_REFORMATTED,
            Self::PresentedKey | Self::Key(_) => &kinds::OTHER_KEY,
            Self::Reencoded => &kinds::SIGNATURE_REENCODED,
        }
    }

    /// This change in words, once it is proved under `key`.
    pub fn difference(&self, puzzle: &Puzzle, key: &PublicKey) -> Option<Difference> {
        let says = |sentence: &str| Difference::new(self.kind(), sentence);
        let member = |pointer: &str, rest: &str| Difference::in_member(self.kind(), pointer, rest);
        Some(match self {
            Self::Hashed(hashing) => says(&format!("The signer signed {}.", hashing.words())),
            Self::Mistake(mistake) => says(&format!("The signer signed {}.", mistake.what)),
            Self::Unhashed => says("The signer signed the bytes themselves, not their hash."),
            Self::LineEnd(end) | Self::LineEndAfterFraming(end) => {
                let name = if *end == "\n" { "LF" } else { "CRLF" };
                says(&format!(
                    "The signer left a line break ({name}) at the end."
                ))
            }
            Self::Without(pointer) => member(pointer, "was added after signing"),
            Self::Restored(pointer, value) => {
                let value = value.preview();
                member(
                    pointer,
                    &format!("was signed as {value}, and is now missing"),
                )
                .signed_as(value)
            }
            Self::Block(form) => {
                let name = puzzle.failed.hints.block.as_ref()?.name;
                says(&format!(
                    "The signer included `{name}` itself, {}.",
                    form.words()
                ))
            }
            Self::Respelled(digits, zone) => {
                let (pointer, spelling) = respell(puzzle, *digits, zone)?;
                member(
                    pointer,
                    &format!("was signed as {spelling}, the same instant"),
                )
                .signed_as(quoted(&spelling))
            }
            Self::Recoded(recoding) => says(recoding.sentence()),
            Self::Word(pointer, word) => Difference {
                title: Some(edit_title(word, puzzle.at(pointer)?)),
                ..member(pointer, &format!("was signed as {word}")).signed_as(quoted(word))
            },
            Self::Reformatted(style) => says(&format!(
                "The payload was signed {}, and has been reformatted since.",
                layout_words(*style)
            )),
            Self::PresentedKey | Self::Key(_) => key_difference(puzzle, key),
            Self::Reencoded => says(&format!(
                "The signature is right, but is written in {}.",
                puzzle.spelling.as_ref()?
            )),
        })
    }
}

/// The pointer to the time, and its other spelling.
fn respell<'a>(puzzle: &'a Puzzle, digits: usize, zone: &str) -> Option<(&'a str, String)> {
    let (pointer, text) = puzzle.time()?;
    let spelling = Time::parse(text)?.spelled(digits, zone)?;
    (spelling != text).then_some((pointer, spelling))
}

fn edit_title(word: &str, now: &Json) -> String {
    let is_vowel = |letter: char| "aeiou".contains(letter.to_ascii_lowercase());
    let article = if word.starts_with(is_vowel) {
        "An"
    } else {
        "A"
    };
    // What the receipt holds is quoted, unless it too is a mere word.
    let is_word = |text: &&str| {
        (1..=40).contains(&text.len())
            && text
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    };
    let now = now
        .as_str()
        .filter(is_word)
        .map_or_else(|| now.preview(), str::to_owned);
    format!("{article} {word} was edited to {now}")
}

fn layout_words(style: Style) -> &'static str {
    match (style.order, style.spacing) {
        _ if style == Style::default() => "in RFC 8785 form",
        (Order::Sorted, Spacing::Compact) => "sorted and compact",
        (Order::Sorted, Spacing::Spaced) => "sorted, with spaces",
        (_, Spacing::Compact) => "compactly",
        (_, Spacing::Spaced) => "with spaces",
        (_, Spacing::Indented { .. }) => "indented",
    }
}

fn key_difference(puzzle: &Puzzle, key: &PublicKey) -> Difference {
    let name = key.fingerprint().short();
    let mut given = puzzle.given_keys();
    if given.any(|(_, given)| given.public_key_as_seed() == Some(key)) {
        // Anyone can take a public key as a seed, so this says nothing of who signed.
        let message = format!(
            "It was signed by key {name}, and what you gave is that key's private seed. Treat it \
             as exposed: anyone who has seen it could have made this signature."
        );
        return Difference::new(&kinds::PRIVATE_KEY_GIVEN, message);
    }
    let message = match puzzle
        .supplied_keys()
        .find(|(_, supplied)| supplied.public() == key)
    {
        Some((grant, _)) => format!(
            "It was signed by key {name}, which is the key for {}.",
            grant.trusted_for()
        ),
        None => format!("It was signed by key {name}, which is not trusted for this signer."),
    };
    Difference::new(&kinds::OTHER_KEY, message)
}

/// A hash that a signer may sign in place of the bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hashing {
    Sha256,
    Sha256Hex,
    Sha256Text,
    Sha512,
}

impl Hashing {
    pub const ALL: [Self; 4] = [
        Self::Sha256,
        Self::Sha256Hex,
        Self::Sha256Text,
        Self::Sha512,
    ];

    pub fn of(self, bytes: &[u8]) -> Vec<u8> {
        match self {
            Self::Sha256 => Digest::of(bytes).0.into(),
            Self::Sha256Hex => Digest::of(bytes).hex().into(),
            Self::Sha256Text => Digest::of(bytes).to_string().into(),
            Self::Sha512 => Sha512::digest(bytes).to_vec(),
        }
    }

    fn words(self) -> &'static str {
        match self {
            Self::Sha256 => "the SHA-256 of the bytes",
            Self::Sha256Hex => "the SHA-256 of the bytes, in hex",
            Self::Sha256Text => "the SHA-256 of the bytes, as sha256: text",
            Self::Sha512 => "the SHA-512 of the bytes",
        }
    }
}

/// What a signature block may have been while the signature was not yet made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BlockForm {
    Null,
    EmptyObject,
    EmptyString,
    NoValue,
    EmptyValue,
    NullValue,
}

impl BlockForm {
    pub const ALL: [Self; 6] = [
        Self::Null,
        Self::EmptyObject,
        Self::EmptyString,
        Self::NoValue,
        Self::EmptyValue,
        Self::NullValue,
    ];

    fn of(self, block: &SignatureBlock) -> Json {
        match self {
            Self::Null => Json::Null,
            Self::EmptyObject => Json::Object(Object::new(Vec::new())),
            Self::EmptyString => "".into(),
            Self::NoValue => Json::Object(block.object.without(block.value_name)),
            Self::EmptyValue => Json::Object(block.object.with(block.value_name, "".into())),
            Self::NullValue => Json::Object(block.object.with(block.value_name, Json::Null)),
        }
    }

    fn words(self) -> &'static str {
        match self {
            Self::Null => "as null",
            Self::EmptyObject => "as an empty object",
            Self::EmptyString => "as an empty string",
            Self::NoValue => "without its value",
            Self::EmptyValue => "with an empty value",
            Self::NullValue => "with a null value",
        }
    }
}
