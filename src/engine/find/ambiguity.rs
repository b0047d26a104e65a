//! Which entries a repeated name makes ambiguous.

use std::sync::Arc;

use super::entry::{Entry, EntryKind};
use crate::engine::formats::Source;
use crate::engine::json::Json;

/// A repeated name rejects the receipt that it is in. Anywhere else it rejects every entry, since
/// another program could read another receipt there.
pub fn mark_ambiguous(source: &Arc<Source>, entries: &mut [Entry]) {
    let mut receipts = foldhash::HashSet::default();
    for entry in entries.iter() {
        if let EntryKind::Known(_, receipt) = &entry.kind
            && let Some(object) = receipt.value.as_object()
            && !receipt
                .enclosures
                .first()
                .is_some_and(|enclosure| enclosure.object.is(object))
        {
            receipts.insert(object.address());
        }
    }
    let is_a_receipt = |value: &Json| {
        value
            .as_object()
            .is_some_and(|object| receipts.contains(&object.address()))
    };
    let outside: Option<Arc<str>> = source
        .root
        .repeated_member_outside(is_a_receipt)
        .map(Into::into);
    for receipt in entries
        .iter_mut()
        .filter_map(|entry| entry.kind.receipt_mut())
    {
        let inside = || {
            Some(
                [receipt.pointer.as_str(), &receipt.value.repeated_member()?]
                    .concat()
                    .into(),
            )
        };
        let repeated = outside.clone().or_else(inside);
        receipt.repeated = receipt.repeated.take().or(repeated);
    }
}
