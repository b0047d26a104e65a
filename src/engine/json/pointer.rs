//! Places in a tree: RFC 6901 pointers, and the paths that a walk passes through.

use std::borrow::Cow;
use std::fmt;

use super::{Json, Object};

/// Where a walk stands. It lives on the stack, and becomes a pointer only when printed.
#[derive(Clone, Copy)]
pub enum Path<'a> {
    /// The walk's start, as a pointer.
    Root(&'a str),
    Member(&'a Path<'a>, &'a str),
    Element(&'a Path<'a>, usize),
}

impl<'a> Path<'a> {
    /// The path of one of [`Json::children`].
    pub fn child(&'a self, name: Option<&'a str>, index: usize) -> Self {
        name.map_or(Self::Element(self, index), |name| Self::Member(self, name))
    }

    /// The member's name, if the path ends at a member.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Member(_, name) => Some(name),
            _ => None,
        }
    }

    /// Whether the path goes through a member with this name.
    pub fn passes(&self, wanted: &str) -> bool {
        match self {
            Self::Root(_) => false,
            Self::Member(parent, name) => *name == wanted || parent.passes(wanted),
            Self::Element(parent, _) => parent.passes(wanted),
        }
    }

    /// The pointer to a member of the object at `parent`.
    pub fn join(parent: &str, name: &str) -> String {
        Path::Member(&Path::Root(parent), name).to_string()
    }
}

impl fmt::Display for Path<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Root(pointer) => formatter.write_str(pointer),
            Self::Member(parent, name) => write!(
                formatter,
                "{parent}/{}",
                name.replace('~', "~0").replace('/', "~1")
            ),
            Self::Element(parent, index) => write!(formatter, "{parent}/{index}"),
        }
    }
}

/// The names and indexes in a pointer.
pub fn tokens(pointer: &str) -> impl Iterator<Item = Cow<'_, str>> {
    pointer.split('/').skip(1).map(|token| {
        if token.contains('~') {
            token.replace("~1", "/").replace("~0", "~").into()
        } else {
            token.into()
        }
    })
}

impl Json {
    /// The child that a pointer's token names, with its position.
    pub(crate) fn step(&self, token: &str) -> Option<(usize, &Json)> {
        match self {
            Self::Object(object) => object
                .position(token)
                .map(|position| (position, &object.members()[position].1)),
            Self::Array(elements) => token
                .parse()
                .ok()
                .and_then(|index: usize| Some((index, elements.get(index)?))),
            _ => None,
        }
    }

    /// The value at an RFC 6901 pointer.
    pub fn at(&self, pointer: &str) -> Option<&Json> {
        tokens(pointer).try_fold(self, |value, token| Some(value.step(&token)?.1))
    }

    /// Visits values in file order, going into each one for which `visit` returns true.
    pub(crate) fn walk<'a>(&'a self, path: &Path, visit: &mut impl FnMut(&Path, &'a Json) -> bool) {
        if visit(path, self) {
            for (index, (name, child)) in self.children().enumerate() {
                child.walk(&path.child(name, index), visit);
            }
        }
    }

    /// The first result of `find` over the objects in this value, leaving out those that `skip` names.
    pub(crate) fn find_in_objects<T>(
        &self,
        skip: impl Fn(&Path, &Object) -> bool,
        find: impl Fn(&Path, &Object) -> Option<T>,
    ) -> Option<T> {
        let mut found = None;
        self.walk(&Path::Root(""), &mut |path, value| match value {
            _ if found.is_some() => false,
            Json::Object(object) if skip(path, object) => false,
            Json::Object(object) => {
                found = find(path, object);
                true
            }
            _ => true,
        });
        found
    }

    /// The pointer to the first member, at any depth, whose name its object has twice.
    pub fn repeated_member(&self) -> Option<String> {
        // Almost nothing has one, and looking without keeping a path is quicker.
        let has_one = self.any(&|value| {
            value
                .as_object()
                .is_some_and(|object| object.repeated_name().is_some())
        });
        has_one.then(|| self.repeated_member_outside(|_, _| false))?
    }

    pub(crate) fn repeated_member_outside(
        &self,
        skip: impl Fn(&Path, &Object) -> bool,
    ) -> Option<String> {
        self.find_in_objects(skip, |path, object| {
            Some(Path::Member(path, object.repeated_name()?).to_string())
        })
    }

    /// The pointer to this very object, if it lies inside this value.
    pub(crate) fn pointer_to(&self, wanted: &Object) -> Option<String> {
        self.find_in_objects(
            |_, _| false,
            |path, object| object.is(wanted).then(|| path.to_string()),
        )
    }
}
