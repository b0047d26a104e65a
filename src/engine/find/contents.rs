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

impl Contents {
    /// Why it is not strict JSON in which no name is repeated, with its line.
    pub fn fault(&self) -> Option<(Option<u32>, ReadError)> {
        let first = self.entries.first()?;
        let repeated = || {
            Some(ReadError::Repeated(
                self.value.as_ref()?.json().repeated_member()?,
            ))
        };
        Some((first.line, first.read_error().cloned().or_else(repeated)?))
    }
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
        if self.json().repeated_member().is_some() {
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
        if missing.is_empty() || self.json().repeated_member().is_some() {
            return Pieces::default();
        }
        let wanted = |digest| missing.contains(digest);
        Pieces::bodies(self.json(), &wanted, reach, &self.provenance(file), recipes)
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
        let medium = if self.header.syntax == Syntax::Text {
            Medium::Text
        } else {
            Medium::Json
        };
        let reader = BlockReader {
            block: self,
            strays,
            setting: Setting::whole(recipes, medium),
        };
        self.fragments(Token::is_whole, &mut |fragment, line| {
            reader.fragment(fragment, line, visit)
        });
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
                let header = self.block.header;
                let file_size = header
                    .file_size
                    .filter(|_| line.is_none() && element.is_none());
                let value = Value {
                    source: Source::new(text, json, file_size, header.encoding),
                    line,
                };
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
        let is_json = self.setting.medium == Medium::Json;
        let has_pieces = || value.has_pieces(self.setting.recipes);
        let repeated = value.json().repeated_member();
        // Material that can be read in two ways is not used, and that must not go unnoticed.
        let is_ambiguous = repeated.is_some() && (is_json || has_pieces());
        let is_stray = || is_json && self.strays == Strays::AreEntries && !has_pieces();
        if !is_ambiguous && !is_stray() {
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
