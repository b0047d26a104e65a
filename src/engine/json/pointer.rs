//! Places in a tree: RFC 6901 pointers, and the paths that a walk passes through.

use std::borrow::Cow;
use std::fmt;

use super::Json;

/// Where a walk stands. It lives on the stack, and becomes a pointer only when it is printed.
#[derive(Clone, Copy, Debug)]
pub enum Path<'a> {
    /// The walk's start, as a pointer.
    Root(&'a str),
    /// The member with this name.
    Member(&'a Path<'a>, &'a str),
    /// The element at this index.
    Element(&'a Path<'a>, usize),
    /// What this pointer leads to from there.
    Along(&'a Path<'a>, &'a str),
}

impl<'a> Path<'a> {
    /// The path of one of [`Json::children`].
    pub fn child(&'a self, name: Option<&'a str>, index: usize) -> Self {
        match name {
            Some(name) => Self::Member(self, name),
            None => Self::Element(self, index),
        }
    }

    /// The member's name, if the path ends at a member.
    pub fn name(&self) -> Option<&'a str> {
        match self {
            Self::Member(_, name) => Some(name),
            _ => None,
        }
    }

    /// Writes the pointer at the end of some text.
    pub(in crate::engine) fn append_to(&self, text: &mut String) {
        // Writing to a String cannot fail.
        let _ = fmt::Write::write_fmt(text, format_args!("{self}"));
    }

    /// The pointer to a member of the object at `parent`.
    pub fn join(parent: &str, name: &str) -> String {
        let mut pointer = String::with_capacity(parent.len() + 1 + name.len());
        Path::Member(&Path::Root(parent), name).append_to(&mut pointer);
        pointer
    }
}

impl fmt::Display for Path<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Root(pointer) => formatter.write_str(pointer),
            Self::Member(parent, name) if name.contains('~') || name.contains('/') => {
                let escaped = name.replace('~', "~0").replace('/', "~1");
                write!(formatter, "{parent}/{escaped}")
            }
            Self::Member(parent, name) => write!(formatter, "{parent}/{name}"),
            Self::Element(parent, index) => write!(formatter, "{parent}/{index}"),
            Self::Along(parent, pointer) => write!(formatter, "{parent}{pointer}"),
        }
    }
}

/// The names and indexes in a pointer.
pub fn tokens(pointer: &str) -> impl Iterator<Item = Cow<'_, str>> {
    pointer.split('/').skip(1).map(|token| {
        if token.bytes().any(|byte| byte == b'~') {
            token.replace("~1", "/").replace("~0", "~").into()
        } else {
            token.into()
        }
    })
}

/// Whether `text` is a well-formed JSON Pointer.
pub fn is_pointer(text: &str) -> bool {
    let mut after_tildes = text.split('~').skip(1);
    (text.is_empty() || text.starts_with('/'))
        && after_tildes.all(|rest| rest.starts_with(['0', '1']))
}

/// Whether the pointer `inner` is `outer`, or leads into it.
pub fn lies_within(inner: &str, outer: &str) -> bool {
    // Some processors take a hundred times longer to compare with an empty string.
    if outer.is_empty() {
        return true;
    }
    inner
        .strip_prefix(outer)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// What a walk does after it has visited a value.
#[derive(Clone, Copy, PartialEq)]
pub enum Visit {
    Enter,
    Skip,
}

impl Json {
    /// The child that a pointer's token names, with its position.
    pub fn step(&self, token: &str) -> Option<(usize, &Json)> {
        let position = match self {
            Self::Object(object) => object.position(token)?,
            // RFC 6901 gives each index one spelling.
            _ if token.len() > 1 && token.starts_with(['0', '+']) => return None,
            _ => token.parse().ok()?,
        };
        Some((position, self.child(position)?.1))
    }

    /// The value at an RFC 6901 pointer.
    pub fn at(&self, pointer: &str) -> Option<&Json> {
        tokens(pointer).try_fold(self, |value, token| Some(value.step(&token)?.1))
    }

    /// Visits this value and those in it, in file order.
    pub(in crate::engine) fn walk<'a>(
        &'a self,
        path: &Path,
        visit: &mut impl FnMut(&Path, &'a Json) -> Visit,
    ) {
        if visit(path, self) == Visit::Skip {
            return;
        }
        for (index, (name, child)) in self.children().enumerate() {
            child.walk(&path.child(name, index), visit);
        }
    }

    /// The pointer to the first value, at any depth, that passes the test.
    pub(in crate::engine) fn pointer_to(
        &self,
        test: impl Fn(&Path, &Json) -> bool,
    ) -> Option<String> {
        let mut found = None;
        self.walk(&Path::Root(""), &mut |path, value| {
            if found.is_none() && test(path, value) {
                found = Some(path.to_string());
            }
            if found.is_some() {
                Visit::Skip
            } else {
                Visit::Enter
            }
        });
        found
    }

    /// The pointer to a member, at any depth, whose name its object has twice.
    pub fn repeated_member(&self) -> Option<String> {
        // Almost nothing has one, and looking without keeping a path is quicker.
        if !self.any(&|value| value.repeated_name().is_some()) {
            return None;
        }
        self.repeated_member_outside(|_| false)
    }

    /// The same, but it does not look into the values that pass the test.
    pub(in crate::engine) fn repeated_member_outside(
        &self,
        skips: impl Fn(&Json) -> bool,
    ) -> Option<String> {
        let mut found = None;
        self.walk(&Path::Root(""), &mut |path, value| {
            if found.is_some() || skips(value) {
                return Visit::Skip;
            }
            found = value
                .repeated_name()
                .map(|name| Path::Member(path, name).to_string());
            Visit::Enter
        });
        found
    }

    fn repeated_name(&self) -> Option<&str> {
        self.as_object()?.repeated_name()
    }
}
