use std::sync::Arc;

use super::{Json, Text};

/// Up to this many members, a scan beats an index.
const SCAN_LIMIT: usize = 16;

/// A JSON object with its members in file order. A clone shares them.
#[derive(Clone, Debug)]
pub struct Object(Arc<Members>);

#[derive(Debug)]
struct Members {
    list: Vec<(Text, Json)>,
    /// Positions in `list`, sorted by name. Empty in a small object.
    by_name: Vec<usize>,
}

impl Object {
    pub(crate) fn new(list: Vec<(Text, Json)>) -> Self {
        let mut by_name = Vec::new();
        if list.len() > SCAN_LIMIT {
            by_name.extend(0..list.len());
            by_name.sort_by_key(|&position| &list[position].0);
        }
        Self(Arc::new(Members { list, by_name }))
    }

    /// The members, in file order.
    pub fn members(&self) -> &[(Text, Json)] {
        &self.0.list
    }

    /// The members' names, in file order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.members().iter().map(|(name, _)| name.as_str())
    }

    /// The position of the first member with this name.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.positions(name).next()
    }

    /// The position of each member with this name.
    pub fn positions(&self, name: &str) -> impl Iterator<Item = usize> {
        let Members { list, by_name } = &*self.0;
        let is_named = move |&position: &usize| list[position].0 == name;
        let scanned = (0..if by_name.is_empty() { list.len() } else { 0 }).filter(is_named);
        let first = by_name.partition_point(|&position| list[position].0.as_str() < name);
        scanned.chain(by_name[first..].iter().copied().take_while(is_named))
    }

    /// The value of the first member with this name.
    pub fn get(&self, name: &str) -> Option<&Json> {
        self.position(name).map(|position| &self.members()[position].1)
    }

    /// The value of this member, if it is a string.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.get(name)?.as_str()
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.position(name).is_some()
    }

    /// The first name that occurs twice.
    pub(crate) fn repeated_name(&self) -> Option<&str> {
        let mut names = self.names().enumerate();
        names.find(|&(position, name)| self.position(name) != Some(position)).map(|(_, name)| name)
    }

    /// A copy with only the members whose names pass `keep`.
    pub(crate) fn filtered(&self, keep: impl Fn(&str) -> bool) -> Self {
        let mut list = Vec::with_capacity(self.members().len());
        list.extend(self.members().iter().filter(|(name, _)| keep(name)).cloned());
        Self::new(list)
    }

    /// Whether both are the same place in one document, not merely equal.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// Member order does not count.
impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        let within = |a: &Self, b: &Self| a.members().iter().all(|(name, value)| b.get(name) == Some(value));
        self.members().len() == other.members().len() && within(self, other) && other.names().all(|name| self.has(name))
    }
}
