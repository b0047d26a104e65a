//! Finds the entries in one value, from the outside in.

use std::fmt::Display;
use std::ops::Range;
use std::sync::Arc;

use super::ambiguity::mark_ambiguous;
use super::entry::{Entry, EntryKind};
use crate::engine::formats::envelope::could_contradict;
use crate::engine::formats::{
    Class, Enclosure, Handler, Level, Likeness, MAX_STRING_DEPTH, Medium, Receipt, SearchScope,
    Setting, Source, Surroundings, Token, classify, tokens_in,
};
use crate::engine::json::{Json, Path};
use crate::engine::read::{Fragment, MAX_DOCUMENT_BYTES, scan_text};

/// The entries in a value. `base` is the value's own pointer in its line.
pub fn entries_in(source: &Arc<Source>, base: &str, setting: Setting) -> Vec<Entry> {
    let mut search = EntrySearch::default();
    search.source(source, base, 0, setting);
    if search.is_over_budget() {
        let kind = EntryKind::Sprawling(Receipt::whole(source.clone()));
        return vec![Entry {
            kind,
            pointer: base.to_owned(),
            line: None,
        }];
    }
    // A receipt that is the whole value has no material around it to replay from.
    let stands_alone =
        matches!(&search.entries[..], [only] if only.pointer == base && !search.has_bundle);
    if !stands_alone || source.root.as_str().is_some() {
        search.surround(Surroundings::new(source.root.clone(), None));
    }
    search.entries
}

/// The entries in a stretch of text that is not JSON.
pub fn entries_in_leftover(text: &str, stretch: Range<usize>, setting: Setting) -> Vec<Entry> {
    let mut search = EntrySearch::default();
    search.leftover(text, stretch, &|| String::new(), setting);
    search.entries
}

#[derive(Default)]
struct EntrySearch {
    entries: Vec<Entry>,
    has_bundle: bool,
    /// The length of all the pointers that have been made.
    pointer_bytes: usize,
}

/// The source that a search is in.
#[derive(Clone, Copy)]
struct Within<'a> {
    source: &'a Arc<Source>,
    /// The pointer to the source in its line, or to the outermost string that it lies in.
    base: &'a str,
    string_depth: u8,
}

impl Within<'_> {
    fn pointer(&self, path: &dyn Display) -> String {
        if self.string_depth > 0 {
            self.base.to_owned()
        } else {
            format!("{}{path}", self.base)
        }
    }
}

impl EntrySearch {
    fn is_over_budget(&self) -> bool {
        self.pointer_bytes > MAX_DOCUMENT_BYTES
    }

    fn surround(&mut self, surroundings: Arc<Surroundings>) {
        for receipt in self
            .entries
            .iter_mut()
            .filter_map(|entry| entry.kind.receipt_mut())
        {
            receipt.surroundings = Some(surroundings.clone());
        }
    }

    fn source(&mut self, source: &Arc<Source>, base: &str, string_depth: u8, setting: Setting) {
        let first = self.entries.len();
        self.value(
            &source.root,
            &Path::Root(""),
            Within {
                source,
                base,
                string_depth,
            },
            setting,
        );
        if self.entries.len() > first && source.repeated.is_some() {
            mark_ambiguous(source, &mut self.entries[first..]);
        }
    }

    fn value(&mut self, value: &Json, path: &Path, within: Within, setting: Setting) {
        if self.is_over_budget() {
            return;
        }
        let first = self.entries.len();
        match classify(value, setting) {
            Class::PartOfBundle => {}
            Class::Receipt(handler) => {
                self.push(value, path, within, |receipt| {
                    EntryKind::Known(handler, receipt)
                });
                self.unsigned_parts(handler, value, path, within, setting);
            }
            Class::Bundle(handler) => {
                self.has_bundle = true;
                self.push(value, path, within, |receipt| {
                    EntryKind::Known(handler, receipt)
                });
                self.children(
                    value,
                    path,
                    within,
                    Setting {
                        bundle: value.as_object(),
                        ..setting
                    },
                );
                self.enclose(first, value, path, within);
            }
            Class::Unsupported => {
                self.push(value, path, within, EntryKind::Unsupported);
                self.children(
                    value,
                    path,
                    within,
                    Setting {
                        bundle: None,
                        ..setting.known_formats()
                    },
                );
                self.enclose(first + 1, value, path, within);
            }
            Class::Wrapper => match value {
                Json::String(text) => self.string(text, path, within, setting),
                _ => {
                    self.children(value, path, within, setting);
                    self.enclose(first, value, path, within);
                }
            },
        }
    }

    fn children(&mut self, value: &Json, path: &Path, within: Within, setting: Setting) {
        for (index, (name, child)) in value.children().enumerate() {
            // A form decoder makes a name of a whole posted body.
            if let Some(name) = name.filter(|name| name.contains('{')) {
                self.string(name, path, within, setting.child(None));
            }
            self.value(child, &path.child(name, index), within, setting.child(name));
        }
    }

    /// What a receipt signs is never searched for further receipts. The rest of it is.
    fn unsigned_parts(
        &mut self,
        handler: &dyn Handler,
        value: &Json,
        path: &Path,
        within: Within,
        setting: Setting,
    ) {
        let setting = Setting {
            bundle: None,
            level: Level::InText,
            ..setting.known_formats()
        };
        for pointer in handler.unsigned_parts(value, setting.recipes) {
            if let Some(part) = value.at(&pointer).filter(|_| !pointer.is_empty()) {
                self.value(part, &Path::Along(path, &pointer), within, setting);
            }
        }
    }

    fn push(
        &mut self,
        value: &Json,
        path: &Path,
        within: Within,
        kind: impl FnOnce(Receipt) -> EntryKind,
    ) {
        let own = path.to_string();
        let pointer = within.pointer(&own);
        self.pointer_bytes += pointer.len() + own.len();
        let receipt = Receipt::at(within.source.clone(), value.clone(), own);
        self.entries.push(Entry {
            kind: kind(receipt),
            pointer,
            line: None,
        });
    }

    /// Tells the entries from `first` on about an object that they lie in.
    fn enclose(&mut self, first: usize, value: &Json, path: &Path, within: Within) {
        let Some(object) = value.as_object().filter(|_| first < self.entries.len()) else {
            return;
        };
        let could_contradict = could_contradict(object);
        let mut values = self.entries[first..]
            .iter()
            .filter_map(|entry| entry.kind.signed_object());
        let holds_different_receipts = could_contradict
            && values
                .next()
                .is_some_and(|one| values.any(|other| other != one));
        let enclosure = Arc::new(Enclosure {
            object: object.clone(),
            source: within.source.clone(),
            pointer: path.to_string(),
            holds_different_receipts,
        });
        self.pointer_bytes += enclosure.pointer.len();
        for receipt in self.entries[first..]
            .iter_mut()
            .filter_map(|entry| entry.kind.receipt_mut())
        {
            if receipt.enclosures.is_empty() || could_contradict {
                receipt.enclosures.push(enclosure.clone());
            }
        }
    }

    /// A string is searched as text.
    fn string(&mut self, text: &str, path: &Path, within: Within, setting: Setting) {
        let pointer = || within.pointer(path);
        let setting = Setting {
            medium: Medium::Text,
            level: Level::InText,
            ..setting
        };
        let is_deepest = within.string_depth == MAX_STRING_DEPTH;
        if is_deepest || memchr::memchr(b'{', text.as_bytes()).is_none() {
            return self.leftover(text, 0..text.len(), &pointer, setting);
        }
        let base = pointer();
        // Making a pointer takes time even if no entry keeps it.
        self.pointer_bytes += base.len().saturating_sub(1024);
        scan_text(text, 1, &mut |fragment, _| match fragment {
            Fragment::Value { text, json, .. } => {
                let source = Source::new(text, json, None, within.source.encoding);
                self.source(
                    &source,
                    &base,
                    within.string_depth + 1,
                    Setting {
                        level: Level::Whole,
                        ..setting
                    },
                );
            }
            Fragment::Leftover { text, stretch } => self.leftover(text, stretch, &pointer, setting),
            Fragment::Broken { .. } => {}
        });
    }

    /// Text that is not JSON may hold tokens, or what is left of a damaged receipt.
    fn leftover(
        &mut self,
        text: &str,
        stretch: Range<usize>,
        pointer: &dyn Fn() -> String,
        setting: Setting,
    ) {
        let leftover = &text[stretch.clone()];
        let mut is_damaged = false;
        for (range, token) in tokens_in(leftover) {
            let range = stretch.start + range.start..stretch.start + range.end;
            let is_whole_line = setting.level == Level::Whole && is_whole_line(text, &range);
            let level = if is_whole_line {
                Level::Whole
            } else {
                Level::InText
            };
            let value = Json::from(&text[range]);
            is_damaged |= token == Token::Damaged;
            if let Class::Receipt(handler) = classify(&value, Setting { level, ..setting }) {
                let source = Source::of_token(value);
                self.push_text(EntryKind::Known(handler, Receipt::whole(source)), pointer());
            }
        }
        if setting.scope != SearchScope::AllThatLooksSigned {
            return;
        }
        let damaged = is_damaged.then_some(Likeness::Damaged);
        if let Some(likeness) = damaged.or_else(|| Likeness::of(text, stretch)) {
            let kind = EntryKind::Lookalike(leftover.trim_end().into(), likeness);
            self.push_text(kind, pointer());
        }
    }

    fn push_text(&mut self, kind: EntryKind, pointer: String) {
        self.pointer_bytes += pointer.len();
        self.entries.push(Entry {
            kind,
            pointer,
            line: None,
        });
    }
}

fn is_whole_line(text: &str, range: &Range<usize>) -> bool {
    let before = text[..range.start].trim_end_matches([' ', '\t']);
    let after = text[range.end..].trim_start_matches([' ', '\t']);
    (before.is_empty() || before.ends_with(['\n', '\r']))
        && (after.is_empty() || after.starts_with(['\n', '\r']))
}
