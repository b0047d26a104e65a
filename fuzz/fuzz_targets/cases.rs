//! A case file is refused and left as it is, or takes a note and gives it back. The input is that
//! note and a list of edits to a stored case.

#![no_main]

mod support;

use std::fs;

use counterfoil::Mark;
use counterfoil::app::case::{Case, Item, Review};
use counterfoil::app::session::Options;

const STORED: &[u8] = include_bytes!("../../tests/app/audit/case-version-1.toml");

libfuzzer_sys::fuzz_target!(|input: (&str, Vec<support::Edit>)| {
    let (note, edits) = input;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("case.toml");
    let text = support::edited(STORED, &edits);
    fs::write(&path, &text).unwrap();
    let Ok(mut case) = Case::open(&path) else {
        return assert_eq!(fs::read(&path).unwrap(), text);
    };
    let before = case.resume(&[], &Options::default());

    let item = Item::unread_file("new.pdf", None);
    let review = Review {
        mark: Mark::Escalate,
        note: note.to_owned(),
    };
    case.mark(&item, Some(review.clone())).unwrap();
    let again = Case::open(&path).unwrap();
    assert_eq!(again.marks().latest(&item), Some(&review));
    assert_eq!(again.resume(&[], &Options::default()).0, before.0);
});
