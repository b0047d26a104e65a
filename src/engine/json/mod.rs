//! Strict JSON: a tree that keeps member order, repeated names and number spellings.

mod canonical;
mod number;
mod object;
mod parse;
mod pointer;
mod span;
mod style;
mod value;

pub use number::Number;
pub use object::Object;
pub use parse::{SyntaxError, parse, parse_with_spans};
pub(crate) use pointer::{Path, tokens};
pub use span::Span;
pub(crate) use span::{splice, with_member, without_member};
pub(crate) use style::{Order, Spacing, Style};
pub use value::Json;
pub(crate) use value::quoted;

/// A string that needs no allocation when it is short, as member names are.
pub type Text = compact_str::CompactString;
