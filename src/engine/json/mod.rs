//! Strict JSON: a tree that keeps member order, repeated names and every digit of an integer, and
//! the one writer of such trees.

mod edit;
mod number;
mod object;
mod parse;
mod pointer;
mod span;
mod style;
mod value;
mod write;

pub use number::Number;
pub use object::Object;
pub(in crate::engine) use parse::{MAX_VALUES, parse_prefix, skip_value};
pub use parse::{SyntaxError, parse};
pub use pointer::{Path, tokens};
pub(in crate::engine) use pointer::{Visit, is_pointer, lies_within};
pub use span::{Span, parse_with_spans};
pub(in crate::engine) use span::{element_ranges, replace_value};
pub use style::Style;
pub(in crate::engine) use style::{Escapes, Numbers, Order, Spacing};
pub use value::{Json, Str, quoted};

/// A string that needs no allocation when it is short, as member names are.
pub(in crate::engine) type Text = compact_str::CompactString;
