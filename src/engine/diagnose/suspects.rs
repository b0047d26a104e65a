//! The changes that are worth trying on one failed signature.

use super::change::{BlockForm, Change, Hashing};
use super::signature::Puzzle;
use super::unicode::Recoding;
use crate::engine::json::{Json, Numbers, Order, Path, Spacing, Style, Visit};
use crate::engine::trust::PublicKey;

/// The likely ones first. Of those that grow with the receipt or with the keys, it gives little
/// more than `limit`.
pub fn changes(puzzle: &Puzzle, limit: usize) -> Vec<Change> {
    if puzzle.failed.signature.is_err() {
        return vec![Change::Reencoded];
    }
    let hints = &puzzle.failed.hints;
    let mut changes = vec![Change::PresentedKey];
    changes.extend(hints.mistakes.iter().map(Change::Mistake));
    changes.push(Change::Unhashed);
    changes.extend(Hashing::ALL.map(Change::Hashed));
    changes.extend(["\n", "\r\n"].map(Change::LineEnd));
    changes.extend(["\n", "\r\n"].map(Change::LineEndAfterFraming));
    for vocabulary in &hints.vocabularies {
        let words = vocabulary.words.iter();
        changes.extend(words.map(|word| Change::Word(vocabulary.pointer.clone(), word.clone())));
    }
    for zone in ["Z", "+00:00"] {
        changes.extend([0, 3, 6, 9].map(|digits| Change::Respelled(digits, zone)));
    }
    if let Some(optional) = &hints.optional {
        let words = optional.words.iter().map(|word| word.as_str().into());
        let values = [Json::Null, "".into()].into_iter().chain(words);
        changes.extend(values.map(|value| Change::Restored(optional.pointer.clone(), value)));
    }
    changes.extend(BlockForm::ALL.map(Change::Block));
    changes.extend(Recoding::ALL.map(Change::Recoded));
    changes.extend(layouts().into_iter().map(Change::Reformatted));

    // A long key list must not crowd out the members, nor the other way round.
    let mut members = member_pointers(puzzle, limit)
        .into_iter()
        .map(Change::Without);
    for key in other_keys(puzzle).take(limit + 1) {
        changes.push(Change::Key(Box::new(key.clone())));
        changes.extend(members.next());
    }
    changes.extend(members);
    changes
}

/// The styles in which programs write a payload.
fn layouts() -> Vec<Style> {
    let mut layouts = vec![Style::as_written(), Style::default()];
    for ascii in [false, true] {
        for order in [Order::AsWritten, Order::Sorted] {
            for spacing in [Spacing::Compact, Spacing::Spaced, Spacing::INDENTED] {
                let mut style = Style {
                    order,
                    spacing,
                    numbers: Numbers::Python,
                    ..Style::default()
                };
                style.escapes.ascii = ascii;
                layouts.push(style);
            }
        }
    }
    layouts
}

/// The signer's keys taken as seeds, and then every supplied key, as it is and as a seed.
fn other_keys<'a>(puzzle: &'a Puzzle) -> impl Iterator<Item = &'a PublicKey> {
    let own = puzzle
        .failed
        .trusted
        .iter()
        .filter_map(|key| key.public_key_as_seed());
    let supplied = puzzle.supplied_keys().map(|(_, key)| key.public());
    let seeds = puzzle
        .given_keys()
        .filter_map(|(_, key)| key.public_key_as_seed());
    own.chain(supplied).chain(seeds)
}

/// Those that the schema does not list come first.
fn member_pointers(puzzle: &Puzzle, limit: usize) -> Vec<String> {
    let Some(tree) = puzzle.tree() else {
        return Vec::new();
    };
    let mut pointers = Vec::new();
    tree.walk(&Path::Root(""), &mut |path, _| {
        if pointers.len() > limit {
            return Visit::Skip;
        }
        pointers.extend(path.name().map(|_| path.to_string()));
        Visit::Enter
    });
    pointers.sort_by_key(|pointer| puzzle.failed.hints.order.contains(&&pointer[1..]));
    pointers
}
