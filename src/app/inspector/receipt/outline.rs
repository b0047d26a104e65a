//! A document as numbered lines, each tied to its value and to its bytes.

use std::ops::Range;

use super::standing::Standing;
use crate::app::inspector::viewport::Rows;
use crate::app::present::theme::Tone;
use crate::json::{self, Json, Path, Span, tokens};
use crate::{Cover, Document};

/// Up to this length, a scalar is shown as its bytes have it.
const EXACT_SCALAR_BYTES: usize = 4096;

/// One line. It holds numbers only, since a large document has a million.
#[derive(Clone, Copy, Default)]
struct Line {
    parent: u32,
    /// Its position among its parent's children.
    index: u32,
    /// The other line of a container, or this one for a scalar.
    partner: u32,
    /// Where its children's lines start in `Outline::children`.
    first_child: u32,
    /// The start of the name, the start of the value, and the end; none if the bytes do not hold it.
    bytes: Option<[u32; 3]>,
    depth: u8,
    is_folded: bool,
}

pub struct Outline {
    pub document: Document,
    pub standing: Standing,
    lines: Vec<Line>,
    children: Vec<u32>,
    /// The lines that have bytes, in the order of those.
    by_start: Vec<u32>,
}

impl Outline {
    pub fn new(document: Document, standing: Standing) -> Self {
        let text = str::from_utf8(&document.bytes[document.json.clone()])
            .ok()
            .filter(|_| document.tree.is_some());
        let (written, tree) = (
            text.and_then(|text| json::parse_with_spans(text).ok()),
            document.tree.clone(),
        );
        let mut outline = Self {
            document,
            standing,
            lines: Vec::new(),
            children: Vec::new(),
            by_start: Vec::new(),
        };
        if let Some(tree) = tree {
            outline.add(
                &tree,
                written.as_ref().map(|(value, span)| (value, span)),
                Line::default(),
            );
        }
        let Self {
            lines, by_start, ..
        } = &mut outline;
        by_start.sort_by_key(|&line| lines[line as usize].bytes);
        outline
    }

    /// `written` is the same value as the bytes have it, perhaps with its members in another order, or without some.
    fn add(&mut self, value: &Json, written: Option<(&Json, &Span)>, mut line: Line) {
        let (number, offset) = (self.lines.len() as u32, self.document.json.start);
        line.bytes = written.map(|(_, span)| {
            [span.start, span.value.start, span.value.end].map(|at| (offset + at) as u32)
        });
        (line.partner, line.first_child) = (number, self.children.len() as u32);
        self.lines.push(line);
        self.by_start.extend(line.bytes.map(|_| number));
        let count = value.children().count();
        self.children.resize(self.children.len() + count, 0);
        for (index, (name, child)) in value.children().enumerate() {
            let written = written.and_then(|(written, span)| {
                let is_in_place = written
                    .child(index)
                    .is_some_and(|(written_name, _)| written_name == name);
                let position = if is_in_place {
                    index
                } else {
                    written.as_object()?.position(name?)?
                };
                Some((written.child(position)?.1, span.children.get(position)?))
            });
            self.children[line.first_child as usize + index] = self.lines.len() as u32;
            self.add(
                child,
                written,
                Line {
                    parent: number,
                    index: index as u32,
                    depth: line.depth + 1,
                    ..Line::default()
                },
            );
        }
        if count > 0 {
            self.lines[number as usize].partner = self.lines.len() as u32;
            self.lines.push(line);
        }
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    /// The first and the last line of the value that this line belongs to.
    pub fn extent(&self, line: usize) -> (usize, usize) {
        let partner = self
            .lines
            .get(line)
            .map_or(line, |line| line.partner as usize);
        (line.min(partner), line.max(partner))
    }

    pub fn depth(&self, line: usize) -> usize {
        self.lines[line].depth.into()
    }

    pub fn parent(&self, line: usize) -> Option<usize> {
        self.lines
            .get(line)
            .filter(|line| line.depth > 0)
            .map(|line| line.parent as usize)
    }

    /// The line's member name, if it has one, and its value.
    pub fn member(&self, line: usize) -> Option<(Option<&str>, &Json)> {
        match self.parent(line) {
            Some(parent) => self
                .member(parent)?
                .1
                .child(self.lines[line].index as usize),
            None => Some((None, self.document.tree.as_ref()?)),
        }
    }

    /// The line's value. A scalar is read from the bytes, so that digits which no signature covers never look signed.
    pub fn value(&self, line: usize) -> Option<Json> {
        let value = self.member(line)?.1;
        let range = self.lines[line]
            .bytes
            .map(|[_, start, end]| start as usize..end as usize);
        let range = range
            .filter(|range| range.len() <= EXACT_SCALAR_BYTES && value.children().next().is_none());
        let exact = range
            .and_then(|range| json::parse(str::from_utf8(&self.document.bytes[range]).ok()?).ok());
        Some(exact.unwrap_or_else(|| value.clone()))
    }

    pub fn is_last_child(&self, line: usize) -> bool {
        self.parent(line)
            .is_none_or(|parent| self.extent(parent).1 == self.extent(line).1 + 1)
    }

    pub fn pointer(&self, line: usize) -> String {
        let Some(parent) = self.parent(line) else {
            return String::new();
        };
        let name = self.member(line).and_then(|(name, _)| name);
        Path::Root(&self.pointer(parent))
            .child(name, self.lines[line].index as usize)
            .to_string()
    }

    fn child_line(&self, line: usize, index: usize) -> usize {
        self.children[self.lines[line].first_child as usize + index] as usize
    }

    /// The lines at a pointer. There are several only where a name is repeated.
    pub fn lines_at(&self, pointer: &str) -> Vec<usize> {
        let found = self.document.tree.as_ref().and_then(|root| {
            tokens(pointer).try_fold((0, root), |(line, value), token| {
                value
                    .step(&token)
                    .map(|(index, child)| (self.child_line(line, index), child))
            })
        });
        let Some((line, _)) = found else {
            return Vec::new();
        };
        let siblings = self.parent(line).and_then(|parent| {
            Some((
                parent,
                self.member(parent)?.1.as_object()?,
                self.member(line)?.0?,
            ))
        });
        siblings.map_or(vec![line], |(parent, object, name)| {
            object
                .positions(name)
                .map(|index| self.child_line(parent, index))
                .collect()
        })
    }

    /// The bytes of the line's name and value.
    pub fn bytes(&self, line: usize) -> Option<Range<usize>> {
        self.lines
            .get(line)?
            .bytes
            .map(|[start, _, end]| start as usize..end as usize)
    }

    /// Whether the document is signed, and this member is left out of what is.
    pub fn is_left_unsigned(&self, line: usize) -> bool {
        self.document.cover == Cover::Signature && self.bytes(line).is_none()
    }

    /// The innermost value that holds this byte.
    pub fn line_at(&self, offset: usize) -> Option<usize> {
        let after = self.by_start.partition_point(|&line| {
            self.bytes(line as usize)
                .is_some_and(|bytes| bytes.start <= offset)
        });
        let nearest = *self.by_start.get(after.checked_sub(1)?)? as usize;
        std::iter::successors(Some(nearest), |&line| self.parent(line)).find(|&line| {
            self.bytes(line)
                .is_some_and(|bytes| bytes.contains(&offset))
        })
    }

    /// The class of this byte, and where the run of that class ends.
    pub fn tone_at(&self, offset: usize) -> (Tone, usize) {
        let bytes = self
            .line_at(offset)
            .and_then(|line| self.lines[line].bytes)
            .map(|bytes| bytes.map(|at| at as usize));
        match bytes.map(|[_, value, end]| (value, end, self.document.bytes[value])) {
            _ if offset < self.document.json.start => (Tone::Apart, self.document.json.start),
            Some((value, ..)) if offset < value => (Tone::Name, value),
            None | Some((.., b'{' | b'[')) => (Tone::Plain, offset + 1),
            Some((_, end, b'"')) => (Tone::Text, end),
            Some((_, end, _)) => (Tone::Literal, end),
        }
    }

    pub fn is_folded(&self, line: usize) -> bool {
        self.lines.get(line).is_some_and(|line| line.is_folded)
    }

    /// Returns whether that changed anything.
    pub fn set_folded(&mut self, line: usize, is_folded: bool) -> bool {
        let (first, last) = self.extent(line);
        first != last && std::mem::replace(&mut self.lines[first].is_folded, is_folded) != is_folded
    }

    pub fn unfold_to(&mut self, mut line: usize) {
        while let Some(parent) = self.parent(line) {
            self.set_folded(parent, false);
            line = parent;
        }
    }
}

impl Rows for Outline {
    fn row_of(&self, at: usize) -> usize {
        let at = at.min(self.len().saturating_sub(1));
        let around = std::iter::successors(Some(self.extent(at).0), |&line| self.parent(line));
        around
            .filter(|&line| self.is_folded(line))
            .last()
            .unwrap_or(at)
    }

    fn next(&self, row: usize) -> Option<usize> {
        Some(
            if self.is_folded(row) {
                self.extent(row).1
            } else {
                row
            } + 1,
        )
        .filter(|&next| next < self.len())
    }
}
