//! What happens to text beyond ASCII between a signer and a file.

use encoding_rs::WINDOWS_1252;
use unicode_normalization::UnicodeNormalization;

/// A way from the file's text back to the signer's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Recoding {
    Composed,
    Decomposed,
    ReadAsLatin1,
    QuestionMarks,
    /// .NET writes one for each UTF-16 unit, so an emoji takes two.
    QuestionMarksByUnit,
}

impl Recoding {
    pub const ALL: [Self; 5] = [
        Self::Composed,
        Self::Decomposed,
        Self::ReadAsLatin1,
        Self::QuestionMarks,
        Self::QuestionMarksByUnit,
    ];

    /// The signer's text, if it is not the same.
    pub fn apply(self, text: &str) -> Option<String> {
        if text.is_ascii() {
            return None;
        }
        let recoded = match self {
            Self::Composed => text.nfc().collect(),
            Self::Decomposed => text.nfd().collect(),
            Self::ReadAsLatin1 => {
                replace_runs(text, |run| reread(run).unwrap_or_else(|| run.to_owned()))
            }
            Self::QuestionMarks => replace_runs(text, |run| "?".repeat(run.chars().count())),
            Self::QuestionMarksByUnit => {
                replace_runs(text, |run| "?".repeat(run.encode_utf16().count()))
            }
        };
        (recoded != text).then_some(recoded)
    }

    pub fn sentence(self) -> &'static str {
        match self {
            Self::Composed => {
                "The text was signed with its accents joined (NFC). They have been split since."
            }
            Self::Decomposed => {
                "The text was signed with its accents split (NFD). They have been joined since."
            }
            Self::ReadAsLatin1 => {
                "The text was signed as UTF-8, and has since been read as Latin-1 and saved again."
            }
            Self::QuestionMarks | Self::QuestionMarksByUnit => {
                "The text was signed with ? for each non-ASCII character, so those are not signed."
            }
        }
    }
}

/// `text` with each run of characters beyond ASCII replaced.
fn replace_runs(text: &str, replace: impl Fn(&str) -> String) -> String {
    let mut replaced = String::with_capacity(text.len());
    for piece in text.split_inclusive(|character: char| character.is_ascii()) {
        let run = piece.trim_end_matches(|character: char| character.is_ascii());
        replaced.push_str(&replace(run));
        replaced.push_str(&piece[run.len()..]);
    }
    replaced
}

/// The UTF-8 text that shows as `run` in Latin-1, or in the Windows form of it.
fn reread(run: &str) -> Option<String> {
    let byte_of = |character: char| {
        u8::try_from(character).ok().or_else(|| {
            let text = character.to_string();
            let (bytes, _, is_unmapped) = WINDOWS_1252.encode(&text);
            bytes.first().copied().filter(|_| !is_unmapped)
        })
    };
    String::from_utf8(run.chars().map(byte_of).collect::<Option<_>>()?).ok()
}
