use std::sync::Arc;

use super::{Json, Text};

/// Up to this many members, a scan beats an index.
const SCAN_LIMIT: usize = 16;

/// A JSON object with its members in file order. A clone shares them.
#[derive(Clone, Debug)]
pub struct Object(Arc<Members>);

#[derive(Debug)]
struct Members {
    list: Box<[(Text, Json)]>,
    /// Positions in `list`, sorted by name. Empty in a small object.
    by_name: Box<[usize]>,
}

impl Object {
    pub(crate) fn new(list: Vec<(Text, Json)>) -> Self {
        let mut by_name = Vec::new();
        if list.len() > SCAN_LIMIT {
            by_name.extend(0..list.len());
            by_name.sort_by_key(|&position| &list[position].0);
        }
        Self(Arc::new(Members {
            list: list.into(),
            by_name: by_name.into(),
        }))
    }

    /// The members, in file order.
    pub fn members(&self) -> &[(Text, Json)] {
        &self.0.list
    }

    /// The members' names, in file order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.members().iter().map(|(name, _)| name.as_str())
    }

    /// The members, already sorted if they are many, which spares the canonicaliser most of its work.
    pub(super) fn sorted_if_many(&self) -> impl Iterator<Item = &(Text, Json)> {
        let Members { list, by_name } = &*self.0;
        (0..list.len()).map(|at| &list[by_name.get(at).copied().unwrap_or(at)])
    }

    /// The position of the first member with this name.
    pub fn position(&self, name: &str) -> Option<usize> {
        match &*self.0 {
            Members { list, by_name } if by_name.is_empty() => {
                list.iter().position(|(known, _)| known == name)
            }
            _ => self.positions(name).next(),
        }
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
        self.position(name)
            .map(|position| &self.members()[position].1)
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
        let Members { list, by_name } = &*self.0;
        let name = |at: usize| list[at].0.as_str();
        let repeat = match by_name.is_empty() {
            true => (0..list.len()).find(|&at| (0..at).any(|earlier| name(earlier) == name(at))),
            false => by_name
                .windows(2)
                .filter(|pair| name(pair[0]) == name(pair[1]))
                .map(|pair| pair[1])
                .min(),
        };
        repeat.map(name)
    }

    /// A copy without the member of this name.
    pub(crate) fn without(&self, left_out: &str) -> Self {
        Self::new(
            self.members()
                .iter()
                .filter(|(name, _)| name != left_out)
                .cloned()
                .collect(),
        )
    }

    /// Whether both are the same place in one document, not merely equal.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// Member order does not count.
impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        let within = |a: &Self, b: &Self| {
            a.members()
                .iter()
                .all(|(name, value)| b.get(name) == Some(value))
        };
        self.members().len() == other.members().len()
            && within(self, other)
            && other.names().all(|name| self.has(name))
    }
}
