//! The one gate that text from a file passes on its way to a person. It makes control, bidirectional and
//! zero-width characters visible, so that two different texts never look the same and none can steer a terminal.

use std::borrow::Cow;
use std::ops::Range;

use unicode_general_category::{GeneralCategory, get_general_category};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

/// A longer cluster is a pile of combining marks, which is shown one character at a time.
const MAX_CLUSTER_BYTES: usize = 32;

/// What a few bytes look like.
pub struct Glyph<'a> {
    pub bytes: Range<usize>,
    pub text: Cow<'a, str>,
    pub width: usize,
    /// Whether `text` stands for something that cannot be shown as it is.
    pub is_escape: bool,
}

pub fn is_hidden(character: char) -> bool {
    use GeneralCategory::*;
    // These letters and marks are drawn as nothing, like the format characters.
    let is_ignorable = matches!(character, '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}' | '\u{180b}'..='\u{180f}' | '\u{2800}' | '\u{3164}' | '\u{fe00}'..='\u{fe0f}' | '\u{ffa0}' | '\u{e0100}'..='\u{e01ef}');
    let category = get_general_category(character);
    is_ignorable
        || matches!(
            category,
            Control | Format | LineSeparator | ParagraphSeparator | PrivateUse | Unassigned
        )
        || (category == SpaceSeparator && character != ' ')
}

fn is_plain(byte: u8) -> bool {
    (b' '..=b'~').contains(&byte)
}

/// The glyph that starts at `at`. With `ascii`, all but printable ASCII is escaped.
pub fn glyph_at(bytes: &[u8], at: usize, ascii: bool) -> Glyph<'_> {
    let shown = |text, width| Glyph {
        bytes: at..at + str::len(text),
        text: Cow::Borrowed(text),
        width,
        is_escape: false,
    };
    let escaped = |length, text: String| Glyph {
        bytes: at..at + length,
        width: text.len(),
        text: text.into(),
        is_escape: true,
    };
    let is_alone = is_plain(bytes[at]) && (ascii || bytes.get(at + 1).is_none_or(u8::is_ascii));
    let window = &bytes[at..bytes
        .len()
        .min(at + if is_alone { 1 } else { MAX_CLUSTER_BYTES + 8 })];
    let text = window
        .utf8_chunks()
        .next()
        .map_or("", |chunk| chunk.valid());
    let Some(first) = text
        .chars()
        .next()
        .filter(|first| !first.is_ascii_control())
    else {
        return escaped(1, format!("<{:02X}>", bytes[at]));
    };
    if is_alone {
        return shown(text, 1);
    }
    let cluster = text.graphemes(true).next().unwrap_or(text);
    let end = if cluster.len() > MAX_CLUSTER_BYTES {
        first.len_utf8()
    } else {
        cluster.find(is_hidden).unwrap_or(cluster.len())
    };
    match cluster[..end].width() {
        width @ 1.. if !ascii => shown(&cluster[..end], width),
        _ => escaped(first.len_utf8(), format!("<U+{:04X}>", u32::from(first))),
    }
}

pub fn glyphs(bytes: &[u8], range: Range<usize>, ascii: bool) -> impl Iterator<Item = Glyph<'_>> {
    let mut at = range.start;
    std::iter::from_fn(move || {
        let glyph = (at < range.end).then(|| glyph_at(bytes, at, ascii))?;
        at = glyph.bytes.end;
        Some(glyph)
    })
}

/// `text` as one line that is safe to show.
pub fn visible(text: &str, ascii: bool) -> Cow<'_, str> {
    if text.bytes().all(is_plain) {
        text.into()
    } else {
        visible_bytes(text.as_bytes(), ascii).into()
    }
}

pub fn visible_bytes(bytes: &[u8], ascii: bool) -> String {
    glyphs(bytes, 0..bytes.len(), ascii)
        .map(|glyph| glyph.text)
        .collect()
}
