//! What a block holds: entries, and values that may be material.

use std::sync::Arc;

use super::entry::{Entry, EntryKind};
use super::search::{entries_in, entries_in_leftover};
use crate::engine::formats::{
    Medium, MissingBodies, Pieces, Provenance, Reach, Receipt, Recipe, Setting, Source, Token,
};
use crate::engine::json::Json;
use crate::engine::read::{Block, Fragment, ReadError, Syntax, count_lines, scan_text};

/// What becomes of a JSON value that holds no receipt and no material with a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Strays {
    /// It is an entry that cannot be verified, since its file was given as one of receipts.
    AreEntries,
    /// It gets no status, since its file only lay in a folder.
    AreIgnored,
}

/// One part of a block.
#[derive(Debug)]
pub struct Contents {
    /// The entries in it.
    pub entries: Vec<Entry>,
    /// The JSON value, if it is one.
    pub value: Option<Value>,
}

/// Something that is not strict JSON, or in which a name is repeated.
#[derive(Debug)]
pub struct Unsound {
    /// Its line, counted from 1.
    pub line: Option<u32>,
    /// What is wrong with it.
    pub error: ReadError,
}

/// A whole JSON value from a file.
#[derive(Clone, Debug)]
pub struct Value {
    source: Arc<Source>,
    line: Option<u32>,
}

impl Value {
    /// The tree.
    pub fn json(&self) -> &Json {
        &self.source.root
    }

    /// Its line, counted from 1.
    pub fn line(&self) -> Option<u32> {
        self.line
    }

    /// The material in it that is known by a name. A value that repeats a name has none.
    pub fn pieces(&self, file: &Arc<str>, recipes: &[Recipe]) -> Pieces {
        if self.source.repeated.is_some() {
            return Pieces::default();
        }
        Pieces::named(self.json(), Some(&self.provenance(file)), recipes)
    }

    /// Whether it holds material that is known by a name.
    pub fn has_pieces(&self, recipes: &[Recipe]) -> bool {
        Pieces::could_be_in(self.source.text.as_bytes()) && Pieces::are_in(self.json(), recipes)
    }

    /// Those of the missing bodies that lie in it with no name.
    pub fn bodies(
        &self,
        missing: &MissingBodies,
        reach: Reach,
        file: &Arc<str>,
        recipes: &[Recipe],
    ) -> Pieces {
        if missing.is_empty() || self.source.repeated.is_some() {
            return Pieces::default();
        }
        let wanted = |digest| missing.contains(digest);
        Pieces::bodies(self.json(), &wanted, reach, &self.provenance(file), recipes)
    }

    /// The repeated name, if it must not go unnoticed: a value that can be read in two ways is not
    /// used as material. In text, only material counts, since a log may quote anything.
    fn ambiguity(&self, setting: Setting) -> Option<&str> {
        let matters = || setting.medium == Medium::Json || self.has_pieces(setting.recipes);
        self.source.repeated.as_deref().filter(|_| matters())
    }

    fn provenance(&self, file: &Arc<str>) -> Provenance {
        Provenance {
            file: file.clone(),
            line: self.line,
        }
    }
}

impl Block {
    /// Calls `visit` with each part of the block, in order.
    pub fn read(&self, strays: Strays, recipes: &[Recipe], visit: &mut dyn FnMut(Contents)) {
        let reader = BlockReader {
            block: self,
            strays,
            setting: self.setting(recipes),
        };
        self.fragments(Token::is_whole, &mut |fragment, line| {
            reader.fragment(fragment, line, visit)
        });
    }

    /// Calls `visit` with each JSON value in the block, or what should have been one. It looks for
    /// no entries.
    pub fn values(&self, recipes: &[Recipe], visit: &mut dyn FnMut(Result<Value, Unsound>)) {
        self.fragments(Token::is_whole, &mut |fragment, line| match fragment {
            Fragment::Value {
                text,
                json,
                element,
            } => {
                let value = self.value(text, json, element, line);
                match value.ambiguity(self.setting(recipes)) {
                    Some(pointer) => {
                        let error = ReadError::Repeated(pointer.to_owned());
                        visit(Err(Unsound { line, error }));
                    }
                    None => visit(Ok(value)),
                }
            }
            Fragment::Broken { error, .. } => visit(Err(Unsound { line, error })),
            Fragment::Leftover { .. } => {}
        });
    }

    fn setting<'a>(&self, recipes: &'a [Recipe]) -> Setting<'a> {
        let medium = if self.header.syntax == Syntax::Text {
            Medium::Text
        } else {
            Medium::Json
        };
        Setting::whole(recipes, medium)
    }

    fn value(&self, text: &str, json: Json, element: Option<usize>, line: Option<u32>) -> Value {
        let is_alone = line.is_none() && element.is_none();
        let file_size = self.header.file_size.filter(|_| is_alone);
        Value {
            source: Source::new(text, json, file_size, self.header.encoding),
            line,
        }
    }

    /// The entries in the block, in order.
    pub fn entries(&self, strays: Strays, recipes: &[Recipe]) -> Vec<Entry> {
        let mut entries = Vec::new();
        self.read(strays, recipes, &mut |contents| {
            entries.extend(contents.entries)
        });
        entries
    }
}

#[derive(Clone, Copy)]
struct BlockReader<'a> {
    block: &'a Block,
    strays: Strays,
    setting: Setting<'a>,
}

fn pointer_to(element: Option<usize>) -> String {
    element.map_or(String::new(), |index| format!("/{index}"))
}

fn on_line(mut entries: Vec<Entry>, line: Option<u32>) -> Vec<Entry> {
    for entry in &mut entries {
        entry.line = line;
    }
    entries
}

impl BlockReader<'_> {
    fn fragment(self, fragment: Fragment, line: Option<u32>, visit: &mut dyn FnMut(Contents)) {
        match fragment {
            Fragment::Value {
                text,
                json,
                element,
            } => {
                let value = self.block.value(text, json, element, line);
                let entries = self.entries_in(&value, pointer_to(element));
                visit(Contents {
                    entries: on_line(entries, line),
                    value: Some(value),
                });
            }
            Fragment::Leftover { text, stretch } => {
                let entries = entries_in_leftover(text, stretch, self.setting);
                if !entries.is_empty() {
                    visit(Contents {
                        entries: on_line(entries, line),
                        value: None,
                    });
                }
            }
            Fragment::Broken {
                bytes,
                error,
                element,
            } => {
                let is_excerpt = matches!(error, ReadError::TooLarge);
                let kind = EntryKind::Unreadable(bytes.into(), Box::new(error));
                let entry = Entry {
                    kind,
                    pointer: pointer_to(element),
                    line,
                };
                visit(Contents {
                    entries: vec![entry],
                    value: None,
                });
                if !is_excerpt {
                    self.salvage(bytes, line, visit);
                }
            }
        }
    }

    fn entries_in(self, value: &Value, pointer: String) -> Vec<Entry> {
        let entries = entries_in(&value.source, &pointer, self.setting);
        if !entries.is_empty() {
            return entries;
        }
        let repeated = value.ambiguity(self.setting);
        let is_stray = || {
            self.setting.medium == Medium::Json
                && self.strays == Strays::AreEntries
                && !value.has_pieces(self.setting.recipes)
        };
        if repeated.is_none() && !is_stray() {
            return entries;
        }
        let receipt = Receipt {
            repeated: repeated.map(Into::into),
            ..Receipt::whole(value.source.clone())
        };
        vec![Entry {
            kind: EntryKind::NoReceipt(receipt),
            pointer,
            line: None,
        }]
    }

    /// Whole receipts of a known format are judged even in the middle of damage.
    fn salvage(self, bytes: &[u8], line: Option<u32>, visit: &mut dyn FnMut(Contents)) {
        let setting = Setting {
            medium: Medium::Text,
            ..self.setting.known_formats()
        };
        let reader = Self { setting, ..self };
        let mut line = line.unwrap_or(self.block.header.first_line);
        for chunk in bytes.utf8_chunks() {
            scan_text(chunk.valid(), line, &mut |fragment, line| {
                reader.fragment(fragment, Some(line), visit)
            });
            line = line.saturating_add(count_lines(chunk.valid().as_bytes()));
        }
    }
}
