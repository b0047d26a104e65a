//! The values in a sample, and what their names and spellings suggest.

use crate::engine::formats::recipe::encoding::{Alphabet, Encoding};
use crate::engine::formats::unknown::names_a_signature;
use crate::engine::json::{Json, Path, tokens};

const MAX_PLACES: usize = 2000;
const KEPT_FOR_SIGNATURES: usize = 16;
const MAX_POINTER_BYTES: usize = 512;
/// The later elements of an array are taken to be like the first.
const MAX_ELEMENTS: usize = 8;

/// A value with its pointer.
pub struct FoundText<'a> {
    pub pointer: String,
    pub value: &'a Json,
}

/// The root and the values in it, the shallowest first.
pub fn places(root: &Json) -> Vec<FoundText<'_>> {
    let mut places = vec![FoundText {
        pointer: String::new(),
        value: root,
    }];
    let mut next = 0;
    while let Some(parent) = places.get(next) {
        let value = parent.value;
        let base = parent.pointer.clone();
        for (index, (name, value)) in value.children().enumerate() {
            // A signature tends to come last, so some room is kept for it.
            let is_signature = name.is_some_and(names_a_signature);
            if places.len() >= MAX_PLACES + if is_signature { KEPT_FOR_SIGNATURES } else { 0 } {
                continue;
            }
            if name.is_none() && index == MAX_ELEMENTS {
                break;
            }
            let pointer = Path::Root(&base).child(name, index).to_string();
            if pointer.len() <= MAX_POINTER_BYTES {
                places.push(FoundText { pointer, value });
            }
        }
        next += 1;
    }
    places
}

/// The pointer to what holds this value. The root is its own parent.
pub fn parent(pointer: &str) -> &str {
    &pointer[..pointer.rfind('/').unwrap_or(0)]
}

pub fn depth(pointer: &str) -> usize {
    pointer.matches('/').count()
}

pub fn is_object_at(root: &Json, pointer: &str) -> bool {
    root.at(pointer).and_then(Json::as_object).is_some()
}

/// The last name in a pointer with only its letters and digits, so `key_id` and `keyId` are alike.
pub fn plain_name(pointer: &str) -> String {
    let name = tokens(pointer).last().unwrap_or_default();
    let letters = name.chars().filter(char::is_ascii_alphanumeric);
    letters.map(|letter| letter.to_ascii_lowercase()).collect()
}

pub fn name_has(pointer: &str, parts: &[&str]) -> bool {
    let name = plain_name(pointer);
    parts.iter().any(|part| name.contains(part))
}

/// Each way of reading the text as this many bytes. For each alphabet it has the shortest prefix.
pub fn readings(text: &str, length: usize) -> Vec<(Encoding, Vec<u8>)> {
    const MAX_PREFIX: usize = 40;
    if text.len() < length * 4 / 3 || text.len() > length * 2 + MAX_PREFIX {
        return Vec::new();
    }
    // Base64 that suits both alphabets is more often the plain one if it is padded.
    let [likelier, other] = if text.ends_with('=') {
        [Alphabet::Base64, Alphabet::Base64Url]
    } else {
        [Alphabet::Base64Url, Alphabet::Base64]
    };
    let mut readings = Vec::new();
    for alphabet in [Alphabet::Hex, likelier, other, Alphabet::Base58] {
        let most_digits = match alphabet {
            Alphabet::Hex => length * 2,
            _ => length * 11 / 8 + 1,
        };
        let shortest_prefix = text.len().saturating_sub(most_digits);
        let reading = (shortest_prefix..=MAX_PREFIX).find_map(|at| {
            let (prefix, digits) = text.split_at_checked(at)?;
            let bytes = alphabet.decode(digits)?;
            let prefix = prefix.to_owned();
            (bytes.len() == length).then_some((Encoding { prefix, alphabet }, bytes))
        });
        readings.extend(reading);
        // The tail of a hex string is base64 too, but never meant as that.
        if alphabet == Alphabet::Hex && !readings.is_empty() {
            break;
        }
    }
    readings
}
