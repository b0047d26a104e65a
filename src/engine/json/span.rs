//! Where values lie in their text. serde_json lends out the text of each, and that is its place.

use std::fmt;
use std::ops::Range;

use serde::Deserializer as _;
use serde::de::{IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::{Json, MAX_VALUES, SyntaxError, parse, tokens};

/// The bytes of one value. Its children stand in the order of [`Json::children`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Span {
    /// Where the member's name starts or, for any other value, the value.
    pub start: usize,
    /// The value alone.
    pub value: Range<usize>,
    /// The spans of its members or elements.
    pub children: Box<[Span]>,
}

/// Parses as [`parse`] does, and also says where each value lies in the text.
pub fn parse_with_spans(text: &str) -> Result<(Json, Span), SyntaxError> {
    let (value, span) = rayon::join(|| parse(text), || Span::of(text));
    Ok((value?, span))
}

impl Span {
    /// The spans in a JSON text. What is not JSON has no children.
    pub(in crate::engine) fn of(text: &str) -> Self {
        let value = text.trim_ascii();
        Self::within(text, value, value, 0)
    }

    /// `start` and `value` are slices of `text`.
    fn within(text: &str, start: &str, value: &str, depth: usize) -> Self {
        const MAX_DEPTH: usize = 128;
        let mut children = Vec::new();
        if value.starts_with(['{', '[']) && depth < MAX_DEPTH {
            for child in children_of(value).map_or(Vec::new(), |(children, _)| children) {
                children.push(Self::within(text, child.start, child.value, depth + 1));
            }
        }
        Self {
            start: range_in(text, start).start,
            value: range_in(text, value),
            children: children.into(),
        }
    }

    /// The span at `pointer`, where `tree` is the value that this span belongs to.
    pub fn at(&self, tree: &Json, pointer: &str) -> Option<&Span> {
        let mut span = self;
        let mut value = tree;
        for token in tokens(pointer) {
            let (position, child) = value.step(&token)?;
            span = span.children.get(position)?;
            value = child;
        }
        Some(span)
    }
}

/// `text` with the JSON text `new` at `pointer`. Every other byte stays, since it may be signed.
pub fn replace_value(text: &str, pointer: &str, new: &str) -> Option<String> {
    let range = Span::of(text)
        .at(&parse(text).ok()?, pointer)?
        .value
        .clone();
    let mut edited = text.to_owned();
    edited.replace_range(range, new);
    Some(edited)
}

/// Where each element lies in the array that `text` starts with, and where the array ends.
pub fn element_ranges(text: &str) -> Result<(Vec<Range<usize>>, usize), SyntaxError> {
    let (children, end) = children_of(text)?;
    let ranges = children.iter().map(|child| range_in(text, child.value));
    Ok((ranges.collect(), end))
}

fn range_in(text: &str, slice: &str) -> Range<usize> {
    let start = slice.as_ptr().addr() - text.as_ptr().addr();
    start..start + slice.len()
}

struct Child<'a> {
    /// The member's name, or the element itself.
    start: &'a str,
    value: &'a str,
}

fn children_of(text: &str) -> Result<(Vec<Child<'_>>, usize), SyntaxError> {
    let mut parser = serde_json::Deserializer::from_str(text);
    let children = parser.deserialize_any(ChildVisitor);
    let children = children.map_err(|error| SyntaxError::new(&error, text.as_bytes()))?;
    Ok((children, parser.into_iter::<IgnoredAny>().byte_offset()))
}

struct ChildVisitor;

impl<'de> Visitor<'de> for ChildVisitor {
    type Value = Vec<Child<'de>>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an array or an object")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<Self::Value, A::Error> {
        let mut children = Vec::new();
        while let Some(element) = sequence.next_element::<&RawValue>()? {
            if children.len() == MAX_VALUES {
                return Err(SyntaxError::too_many_values());
            }
            children.push(Child {
                start: element.get(),
                value: element.get(),
            });
        }
        Ok(children)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut children = Vec::new();
        while let Some((name, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            children.push(Child {
                start: name.get(),
                value: value.get(),
            });
        }
        Ok(children)
    }
}
