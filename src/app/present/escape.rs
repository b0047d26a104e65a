//! All text from a file passes through here on its way to a person. Control, bidirectional and
//! zero-width characters are made visible, so that two different texts never look the same and
//! none can steer a terminal.

use std::borrow::Cow;
use std::ops::Range;

use unicode_general_category::{GeneralCategory, get_general_category};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

/// A longer cluster is a pile of combining marks, which is shown one character at a time.
const MAX_CLUSTER_BYTES: usize = 32;

/// The characters that may be shown as they are. All others are escaped.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Charset {
    #[default]
    Unicode,
    Ascii,
}

/// How one character, or one byte that is not text, is shown.
pub struct Glyph<'a> {
    pub bytes: Range<usize>,
    pub text: Cow<'a, str>,
    pub width: usize,
    /// Whether `text` stands for something that cannot be shown as it is.
    pub is_escape: bool,
}

impl<'a> Glyph<'a> {
    fn literal(at: usize, text: &'a str, width: usize) -> Self {
        Self {
            bytes: at..at + text.len(),
            text: Cow::Borrowed(text),
            width,
            is_escape: false,
        }
    }

    fn escaped(bytes: Range<usize>, text: String) -> Self {
        Self {
            bytes,
            width: text.len(),
            text: Cow::Owned(text),
            is_escape: true,
        }
    }
}

/// Whether a reader would miss this character, or take it for a plain space.
pub fn is_hidden(character: char) -> bool {
    use GeneralCategory::*;
    // These letters and marks are drawn as nothing, like the format characters.
    let is_ignorable = matches!(
        character,
        '\u{34f}' // combining grapheme joiner
        | '\u{115f}' | '\u{1160}' | '\u{3164}' | '\u{ffa0}' // Hangul fillers
        | '\u{17b4}' | '\u{17b5}' // Khmer inherent vowels
        | '\u{180b}'..='\u{180f}' // Mongolian variation selectors
        | '\u{2800}' // blank Braille pattern
        | '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}' // variation selectors
    );
    let category = get_general_category(character);
    is_ignorable
        || matches!(
            category,
            Control | Format | LineSeparator | ParagraphSeparator | PrivateUse | Unassigned
        )
        || (category == SpaceSeparator && character != ' ')
}

pub fn is_printable_ascii(byte: u8) -> bool {
    (b' '..=b'~').contains(&byte)
}

/// The start of the UTF-8 character that holds the byte at `at`, or `at` if there is none.
pub fn character_start(bytes: &[u8], at: usize) -> usize {
    let is_continuation = |at: usize| bytes.get(at).is_some_and(|byte| byte & 0xc0 == 0x80);
    (at.saturating_sub(3)..=at)
        .rfind(|&at| !is_continuation(at))
        .unwrap_or(at)
}

/// The valid UTF-8 that starts at `at`, within `limit` bytes.
fn text_at(bytes: &[u8], at: usize, limit: usize) -> &str {
    let window = &bytes[at..bytes.len().min(at + limit)];
    window
        .utf8_chunks()
        .next()
        .map_or("", |chunk| chunk.valid())
}

/// The glyph that starts at `at`.
pub fn glyph_at(bytes: &[u8], at: usize, charset: Charset) -> Glyph<'_> {
    // Most text is ASCII with no combining mark after it, which needs no Unicode tables.
    let stands_alone = charset == Charset::Ascii || bytes.get(at + 1).is_none_or(u8::is_ascii);
    if is_printable_ascii(bytes[at]) && stands_alone {
        return Glyph::literal(at, text_at(bytes, at, 1), 1);
    }

    // It reads past the limit, to see whether the cluster goes on.
    let text = text_at(bytes, at, MAX_CLUSTER_BYTES + 8);
    let Some(first) = text
        .chars()
        .next()
        .filter(|first| !first.is_ascii_control())
    else {
        return Glyph::escaped(at..at + 1, format!("<{:02X}>", bytes[at]));
    };
    let cluster = text.graphemes(true).next().unwrap_or(text);
    let end = if cluster.len() > MAX_CLUSTER_BYTES {
        first.len_utf8()
    } else {
        cluster.find(is_hidden).unwrap_or(cluster.len())
    };
    let width = cluster[..end].width();
    if width == 0 || charset == Charset::Ascii {
        let code_point = format!("<U+{:04X}>", u32::from(first));
        return Glyph::escaped(at..at + first.len_utf8(), code_point);
    }
    Glyph::literal(at, &cluster[..end], width)
}

/// `text` as one line that is safe to show.
pub fn visible(text: &str, charset: Charset) -> Cow<'_, str> {
    if text.bytes().all(is_printable_ascii) {
        return Cow::Borrowed(text);
    }
    Cow::Owned(visible_bytes(text.as_bytes(), charset))
}

/// As [`visible`], for bytes that may not be UTF-8.
pub fn visible_bytes(bytes: &[u8], charset: Charset) -> String {
    let mut text = String::new();
    let mut at = 0;
    while at < bytes.len() {
        let glyph = glyph_at(bytes, at, charset);
        text.push_str(&glyph.text);
        at = glyph.bytes.end;
    }
    text
}
