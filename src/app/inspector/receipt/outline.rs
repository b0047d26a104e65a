//! A document as numbered lines, each tied to its value and to its bytes.

use std::ops::Range;

use super::assurance::Assurance;
use crate::app::inspector::viewport::Rows;
use crate::app::present::theme::Tone;
use crate::json::{self, Json, Path, tokens};
use crate::{Cover, Document};

/// Up to this length, a scalar is shown as its bytes have it.
const EXACT_SCALAR_BYTES: usize = 4096;

/// One line. It holds numbers only, since a large document has a million.
#[derive(Clone, Copy, Default)]
struct OutlineLine {
    parent: u32,
    /// Its position among its parent's children.
    index: u32,
    /// The other line of a container, or this one for a scalar.
    partner: u32,
    /// Where its children's lines start in `Outline::children`.
    first_child: u32,
    /// None for a member that the bytes leave out.
    offsets: Option<Offsets>,
    depth: u8,
    is_folded: bool,
    /// Whether something inside it has bytes, and whether something has none.
    holds_written: bool,
    holds_left_out: bool,
}

/// Where a member is in the document's bytes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Offsets {
    /// The start of its name, or of its value if it has no name.
    start: u32,
    value_start: u32,
    end: u32,
}

impl Offsets {
    fn member(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    fn value(self) -> Range<usize> {
        self.value_start as usize..self.end as usize
    }
}

/// A value as the bytes have it, perhaps with its members in another order, or without some.
#[derive(Clone, Copy)]
struct Written<'a> {
    value: &'a Json,
    span: &'a json::Span,
}

impl Written<'_> {
    /// The child that the decoded value has at `index`, under `name`.
    fn child(self, index: usize, name: Option<&str>) -> Option<Self> {
        let position = match self.value.child(index) {
            Some((written_name, _)) if written_name == name => index,
            _ => self.value.as_object()?.position(name?)?,
        };
        let (_, value) = self.value.child(position)?;
        let span = self.span.children.get(position)?;
        Some(Self { value, span })
    }

    fn offsets(self, document: &Document) -> Offsets {
        let end = self.span.value.end;
        // In base64, a value may end part of the way through a character.
        let ends_within = document.decoded.is_some() && !end.is_multiple_of(3);
        Offsets {
            start: document.byte_offset(self.span.start) as u32,
            value_start: document.byte_offset(self.span.value.start) as u32,
            end: (document.byte_offset(end) + usize::from(ends_within)).min(document.json.end)
                as u32,
        }
    }
}

pub struct Outline {
    pub document: Document,
    pub assurance: Assurance,
    lines: Vec<OutlineLine>,
    /// The first line of each child, with each container's children side by side.
    children: Vec<u32>,
    /// The lines that have bytes, sorted by where those start.
    by_start: Vec<u32>,
}

impl Outline {
    pub fn new(document: Document, assurance: Assurance) -> Self {
        let mut outline = Self {
            document,
            assurance,
            lines: Vec::new(),
            children: Vec::new(),
            by_start: Vec::new(),
        };
        let Some(tree) = outline.document.tree.clone() else {
            return outline;
        };
        outline.add(&tree, OutlineLine::default());
        outline.link_to_bytes();
        outline
            .by_start
            .sort_by_key(|&line| outline.lines[line as usize].offsets);
        outline
    }

    /// Adds the lines of a value. `line` comes with its parent, index and depth filled in.
    fn add(&mut self, value: &Json, mut line: OutlineLine) {
        let number = self.lines.len() as u32;
        line.partner = number;
        line.first_child = self.children.len() as u32;
        self.lines.push(line);

        let count = value.children().count();
        if count == 0 {
            return;
        }
        self.children.resize(self.children.len() + count, 0);
        for (index, (_, child)) in value.children().enumerate() {
            self.children[line.first_child as usize + index] = self.lines.len() as u32;
            let child_line = OutlineLine {
                parent: number,
                index: index as u32,
                depth: line.depth + 1,
                ..OutlineLine::default()
            };
            self.add(child, child_line);
        }
        // The closing bracket's line is a copy of the opening one, and they point to each other.
        self.lines[number as usize].partner = self.lines.len() as u32;
        self.lines.push(line);
    }

    /// Ties each line to the bytes that write it.
    fn link_to_bytes(&mut self) {
        let document = &self.document;
        let parsed = document
            .json_text()
            .and_then(|text| json::parse_with_spans(text).ok());
        let (Some((value, span)), Some(root)) = (parsed, self.follow(&document.json_pointer))
        else {
            return;
        };
        let blanked: Vec<_> = document
            .blanked
            .iter()
            .flat_map(|pointer| self.lines_at(pointer))
            .collect();
        let Some(tree) = self.member(root).map(|(_, tree)| tree.clone()) else {
            return;
        };
        self.link(
            root,
            &tree,
            Written {
                value: &value,
                span: &span,
            },
            &blanked,
        );
        let around: Vec<_> = self.lineage(root).skip(1).collect();
        for line in around {
            self.lines[line].holds_written = true;
            self.lines[line].holds_left_out = true;
        }
    }

    fn link(&mut self, line: usize, value: &Json, written: Written, blanked: &[usize]) {
        let offsets = Some(written.offsets(&self.document));
        let last = self.last_line(line);
        self.lines[line].offsets = offsets;
        self.lines[last].offsets = offsets;
        self.by_start.push(line as u32);
        for (index, (name, child)) in value.children().enumerate() {
            let child_line = self.child_line(line, index);
            match written.child(index, name) {
                Some(written) if !blanked.contains(&child_line) => {
                    self.link(child_line, child, written, blanked);
                    self.lines[line].holds_left_out |= self.lines[child_line].holds_left_out;
                }
                _ => self.lines[line].holds_left_out = true,
            }
        }
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    /// The line on which this line's value starts.
    pub fn first_line(&self, line: usize) -> usize {
        line.min(self.partner(line))
    }

    /// The line on which this line's value ends.
    pub fn last_line(&self, line: usize) -> usize {
        line.max(self.partner(line))
    }

    fn partner(&self, line: usize) -> usize {
        self.lines
            .get(line)
            .map_or(line, |line| line.partner as usize)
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
        let Some(parent) = self.parent(line) else {
            return Some((None, self.document.tree.as_ref()?));
        };
        let (_, container) = self.member(parent)?;
        container.child(self.lines[line].index as usize)
    }

    pub fn name(&self, line: usize) -> Option<&str> {
        let (name, _) = self.member(line)?;
        name
    }

    /// The line's value. A scalar is read from the bytes: the file may spell a number with more
    /// digits than were signed, and those must not look signed.
    pub fn value(&self, line: usize) -> Option<Json> {
        let (_, value) = self.member(line)?;
        if value.children().next().is_none()
            && let Some(exact) = self.scalar_from_bytes(line)
        {
            return Some(exact);
        }
        Some(value.clone())
    }

    fn scalar_from_bytes(&self, line: usize) -> Option<Json> {
        let range = self.lines[line].offsets?.value();
        if range.len() > EXACT_SCALAR_BYTES || self.document.decoded.is_some() {
            return None;
        }
        let text = str::from_utf8(&self.document.bytes[range]).ok()?;
        json::parse(text).ok()
    }

    pub fn is_last_child(&self, line: usize) -> bool {
        self.parent(line)
            .is_none_or(|parent| self.last_line(parent) == self.last_line(line) + 1)
    }

    pub fn pointer(&self, line: usize) -> String {
        let Some(parent) = self.parent(line) else {
            return String::new();
        };
        let name = self.name(line);
        Path::Root(&self.pointer(parent))
            .child(name, self.lines[line].index as usize)
            .to_string()
    }

    fn child_line(&self, line: usize, index: usize) -> usize {
        self.children[self.lines[line].first_child as usize + index] as usize
    }

    /// The lines at a pointer. There are several only where a name is repeated.
    pub fn lines_at(&self, pointer: &str) -> Vec<usize> {
        let Some(line) = self.follow(pointer) else {
            return Vec::new();
        };
        self.namesakes(line).unwrap_or_else(|| vec![line])
    }

    fn follow(&self, pointer: &str) -> Option<usize> {
        let mut value = self.document.tree.as_ref()?;
        let mut line = 0;
        for token in tokens(pointer) {
            let (index, child) = value.step(&token)?;
            line = self.child_line(line, index);
            value = child;
        }
        Some(line)
    }

    /// For a member of an object, the lines of all its members of that name.
    fn namesakes(&self, line: usize) -> Option<Vec<usize>> {
        let parent = self.parent(line)?;
        let (_, container) = self.member(parent)?;
        let positions = container.as_object()?.positions(self.name(line)?);
        Some(
            positions
                .map(|index| self.child_line(parent, index))
                .collect(),
        )
    }

    /// The bytes of the line's name and value.
    pub fn bytes(&self, line: usize) -> Option<Range<usize>> {
        Some(self.lines.get(line)?.offsets?.member())
    }

    /// Whether the document is signed, and this member is left out of what is.
    pub fn is_left_unsigned(&self, line: usize) -> bool {
        let first = self.lines.get(self.first_line(line));
        self.document.cover == Cover::Signature
            && first.is_none_or(|first| first.offsets.is_none() && !first.holds_written)
    }

    /// Whether the document is signed, and something inside this member is left out.
    pub fn holds_unsigned(&self, line: usize) -> bool {
        let first = self.lines.get(self.first_line(line));
        self.document.cover == Cover::Signature && first.is_some_and(|first| first.holds_left_out)
    }

    /// The innermost value that holds this byte.
    pub fn line_at(&self, offset: usize) -> Option<usize> {
        let after = self.by_start.partition_point(|&line| {
            self.bytes(line as usize)
                .is_some_and(|bytes| bytes.start <= offset)
        });
        let nearest = *self.by_start.get(after.checked_sub(1)?)? as usize;
        // The last value to start before the byte may have ended, and then one around it holds it.
        self.lineage(nearest).find(|&line| {
            self.bytes(line)
                .is_some_and(|bytes| bytes.contains(&offset))
        })
    }

    /// The line, then the first line of each container around it.
    fn lineage(&self, line: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(line), |&line| self.parent(line))
    }

    /// The tone of this byte, and the offset up to which the following bytes share it.
    pub fn tone_at(&self, offset: usize) -> (Tone, usize) {
        if offset < self.document.json.start {
            return (Tone::Apart, self.document.json.start);
        }
        let line = self.line_at(offset);
        let (Some(line), Some(offsets)) = (line, line.and_then(|line| self.lines[line].offsets))
        else {
            return (Tone::Plain, offset + 1);
        };
        let value = offsets.value();
        if offset < value.start {
            return (Tone::Name, value.start);
        }
        match self.member(line) {
            Some((_, Json::String(_))) => (Tone::Text, value.end),
            Some((_, Json::Null | Json::Bool(_) | Json::Number(_))) => (Tone::Literal, value.end),
            _ => (Tone::Plain, offset + 1),
        }
    }

    pub fn is_folded(&self, line: usize) -> bool {
        self.lines.get(line).is_some_and(|line| line.is_folded)
    }

    /// Returns whether that changed anything.
    pub fn fold(&mut self, line: usize) -> bool {
        let first = self.first_line(line);
        if first == self.last_line(line) || self.is_folded(first) {
            return false;
        }
        self.lines[first].is_folded = true;
        true
    }

    /// Returns whether that changed anything.
    pub fn unfold(&mut self, line: usize) -> bool {
        let first = self.first_line(line);
        if !self.is_folded(first) {
            return false;
        }
        self.lines[first].is_folded = false;
        true
    }

    pub fn unfold_to(&mut self, mut line: usize) {
        while let Some(parent) = self.parent(line) {
            self.unfold(parent);
            line = parent;
        }
    }
}

impl Rows for Outline {
    fn row_of(&self, at: usize) -> usize {
        let at = at.min(self.len().saturating_sub(1));
        let around = self.lineage(self.first_line(at));
        let outermost_fold = around.filter(|&line| self.is_folded(line)).last();
        outermost_fold.unwrap_or(at)
    }

    fn next(&self, row: usize) -> Option<usize> {
        let last = if self.is_folded(row) {
            self.last_line(row)
        } else {
            row
        };
        (last + 1 < self.len()).then_some(last + 1)
    }
}
