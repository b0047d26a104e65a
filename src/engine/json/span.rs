//! Where values lie in their text, and edits that leave every other byte alone.

use std::ops::Range;

use super::{Json, parse_with_spans, tokens};

/// The bytes of one value. Its children stand in the order of [`Json::children`].
#[derive(Clone, Debug, Default)]
pub struct Span {
    /// Where the member's name starts or, for any other value, the value.
    pub start: usize,
    /// The value alone.
    pub value: Range<usize>,
    /// The spans of its members or elements.
    pub children: Box<[Span]>,
}

impl Span {
    /// The span at `pointer`, where `tree` is the value that this span belongs to.
    pub fn at(&self, tree: &Json, pointer: &str) -> Option<&Span> {
        let found = tokens(pointer).try_fold((self, tree), |(span, value), token| {
            let (position, child) = value.step(&token)?;
            Some((span.children.get(position)?, child))
        });
        found.map(|(span, _)| span)
    }
}

fn span_in(text: &str, pointer: &str) -> Option<Span> {
    let (tree, root) = parse_with_spans(text).ok()?;
    root.at(&tree, pointer).cloned()
}

fn replaced(text: &str, range: Range<usize>, new: &str) -> String {
    [&text[..range.start], new, &text[range.end..]].concat()
}

/// `text` with the value at `pointer` replaced by the JSON text `new`.
pub fn splice(text: &str, pointer: &str, new: &str) -> Option<String> {
    Some(replaced(text, span_in(text, pointer)?.value, new))
}

/// `text` without the member at `pointer`.
pub fn without_member(text: &str, pointer: &str) -> Option<String> {
    let member = span_in(text, pointer)?;
    let siblings = span_in(text, pointer.rsplit_once('/')?.0)?.children;
    let next = siblings.iter().find(|sibling| sibling.start > member.start);
    let previous = siblings
        .iter()
        .rfind(|sibling| sibling.start < member.start);
    let range = match (previous, next) {
        (_, Some(next)) => member.start..next.start,
        (Some(previous), None) => previous.value.end..member.value.end,
        (None, None) => member.start..member.value.end,
    };
    Some(replaced(text, range, ""))
}

/// `text`, which holds an object with members, with one more at its end.
pub fn with_member(text: &str, name: &str, value: &str) -> Option<String> {
    let end = span_in(text, "")?.children.last()?.value.end;
    Some(replaced(text, end..end, &format!(",\"{name}\":{value}")))
}
