//! Objects, with their members in file order.

use std::sync::Arc;

use super::{Json, Text};

/// Up to this many members, a scan beats an index.
const SCAN_LIMIT: usize = 16;

/// A JSON object. A clone shares its members.
#[derive(Clone, Debug)]
pub struct Object(Arc<MemberList>);

#[derive(Debug)]
struct MemberList {
    list: Box<[(Text, Json)]>,
    /// The `name_bit` of every name. Most lookups are for absent names, and this answers them.
    name_bits: u64,
    /// Positions in `list`, sorted by name. It is empty in a small object.
    by_name: Box<[usize]>,
}

#[inline(always)]
fn name_bit(name: &str) -> u64 {
    let first = name.bytes().next().unwrap_or(0);
    let last = name.bytes().next_back().unwrap_or(0);
    let hash = name.len() * 7 + usize::from(first) * 3 + usize::from(last);
    1 << (hash % 64)
}

impl Object {
    pub(in crate::engine) fn new(list: Vec<(Text, Json)>) -> Self {
        let name_bits = list.iter().fold(0, |bits, (name, _)| bits | name_bit(name));
        let mut by_name = Vec::new();
        if list.len() > SCAN_LIMIT {
            by_name.extend(0..list.len());
            by_name.sort_by_key(|&position| &list[position].0);
        }
        Self(Arc::new(MemberList {
            list: list.into(),
            name_bits,
            by_name: by_name.into(),
        }))
    }

    /// The members' names and values, in file order.
    pub fn members(&self) -> impl ExactSizeIterator<Item = (&str, &Json)> + Clone {
        self.0
            .list
            .iter()
            .map(|(name, value)| (name.as_str(), value))
    }

    pub(super) fn list(&self) -> &[(Text, Json)] {
        &self.0.list
    }

    /// The members' names, in file order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.members().map(|(name, _)| name)
    }

    /// The position of the first member with this name.
    #[inline]
    pub fn position(&self, name: &str) -> Option<usize> {
        if self.0.name_bits & name_bit(name) == 0 {
            return None;
        }
        self.search(name)
    }

    /// It stands apart so that the test of a constant name's bit is small enough to be inlined.
    #[inline(never)]
    fn search(&self, name: &str) -> Option<usize> {
        let MemberList { list, by_name, .. } = &*self.0;
        if by_name.is_empty() {
            return list.iter().position(|(known, _)| known == name);
        }
        let first = by_name.partition_point(|&position| list[position].0.as_str() < name);
        by_name
            .get(first)
            .copied()
            .filter(|&position| list[position].0 == name)
    }

    /// The position of each member with this name.
    pub fn positions(&self, name: &str) -> impl Iterator<Item = usize> {
        let first = self.position(name);
        let has_more = first.is_some() && self.repeated_name().is_some();
        let end = if has_more {
            self.list().len()
        } else {
            first.map_or(0, |first| first + 1)
        };
        (first.unwrap_or(0)..end).filter(move |&position| self.list()[position].0 == name)
    }

    /// The value of the first member with this name.
    #[inline]
    pub fn get(&self, name: &str) -> Option<&Json> {
        self.position(name).map(|position| &self.list()[position].1)
    }

    /// The value of this member, if it is a string.
    #[inline]
    pub fn text(&self, name: &str) -> Option<&str> {
        self.get(name)?.as_str()
    }

    /// The value of this member, unless it is null.
    pub(in crate::engine) fn given(&self, name: &str) -> Option<&Json> {
        self.get(name).filter(|value| !value.is_null())
    }

    #[inline]
    pub(in crate::engine) fn has(&self, name: &str) -> bool {
        self.position(name).is_some()
    }

    /// A name that occurs twice.
    pub(in crate::engine) fn repeated_name(&self) -> Option<&str> {
        let MemberList {
            list,
            name_bits,
            by_name,
        } = &*self.0;
        if name_bits.count_ones() as usize == list.len() {
            return None;
        }
        let name = |at: usize| list[at].0.as_str();
        if by_name.is_empty() {
            let repeats = |&at: &usize| (0..at).any(|earlier| name(earlier) == name(at));
            return (0..list.len()).find(repeats).map(name);
        }
        let twins = by_name
            .windows(2)
            .find(|pair| name(pair[0]) == name(pair[1]));
        twins.map(|pair| name(pair[0]))
    }

    /// A copy with only the members whose names pass the test.
    pub(in crate::engine) fn filtered(&self, keeps: impl Fn(&str) -> bool) -> Self {
        let kept = self.list().iter().filter(|(name, _)| keeps(name));
        Self::new(kept.cloned().collect())
    }

    /// A copy without the member of this name.
    pub(in crate::engine) fn without(&self, left_out: &str) -> Self {
        self.filtered(|name| name != left_out)
    }

    /// A copy in which this member has this value. A new member goes last.
    pub(in crate::engine) fn with(&self, name: &str, value: Json) -> Self {
        let mut list = self.list().to_vec();
        match self.position(name) {
            Some(position) => list[position].1 = value,
            None => list.push((name.into(), value)),
        }
        Self::new(list)
    }

    /// Whether both are the same place in one document, not merely equal.
    pub(in crate::engine) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// A number that it shares only with its clones.
    pub(in crate::engine) fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// Whether both have the same names, with values that `are_equal`. Order does not count.
    pub(in crate::engine) fn equals(
        &self,
        other: &Self,
        are_equal: impl Fn(&Json, &Json) -> bool,
    ) -> bool {
        let is_matched = |(name, ours)| {
            other
                .get(name)
                .is_some_and(|theirs| are_equal(ours, theirs))
        };
        self.list().len() == other.list().len()
            && self.members().all(is_matched)
            && other.names().all(|name| self.has(name))
    }
}

impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        self.is(other) || self.equals(other, Json::eq)
    }
}
