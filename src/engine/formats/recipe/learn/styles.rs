//! Every style that a recipe can ask for.

use std::sync::LazyLock;

use foldhash::HashSet;

use super::budget::CheckBudget;
use crate::engine::digest::Digest;
use crate::engine::formats::recipe::file::STYLES;
use crate::engine::json::{Json, Style};

/// A style with the ids that ask for it.
#[derive(Debug)]
pub struct NamedStyle {
    pub ids: Vec<&'static str>,
    pub style: Style,
    pub cost: usize,
}

/// Ids that are never listed together, since they clash or the first does all that the second does.
const EXCLUSIVE: [[&str; 2]; 4] = [
    ["spaced_json", "indented_json"],
    ["gson_escapes", "html_escapes"],
    ["dotnet_escapes", "html_escapes"],
    ["dotnet_escapes", "ascii_escapes"],
];

/// The cheapest come first, and the very first is RFC 8785.
pub static ALL: LazyLock<Vec<NamedStyle>> = LazyLock::new(|| {
    let mut all: Vec<_> = (0..1 << STYLES.len()).map(with_ids).collect();
    all.retain(|named| {
        let has_both = |pair: &[&str; 2]| pair.iter().all(|id| named.ids.contains(id));
        !EXCLUSIVE.iter().any(has_both)
    });
    all.sort_by_key(|named| (named.cost, named.ids.len()));
    all
});

/// The style with each id whose bit is set.
fn with_ids(bits: usize) -> NamedStyle {
    let mut ids = Vec::new();
    let mut style = Style::default();
    for (position, (id, apply)) in STYLES.iter().enumerate() {
        if bits >> position & 1 == 1 {
            ids.push(*id);
            apply(&mut style);
        }
    }
    // A writer has one way of escaping, though PHP's takes two ids.
    let escapes = ids.iter().filter(|id| id.ends_with("_escapes")).count();
    let is_php = escapes == 2 && style.escapes.ascii && style.escapes.slash;
    let surcharge = if escapes > 1 && !is_php { 3 } else { 0 };
    let cost = surcharge + ids.iter().map(|id| cost_of(id)).sum::<usize>();
    NamedStyle { ids, style, cost }
}

fn cost_of(id: &str) -> usize {
    match id {
        "unsorted_members" | "python_numbers" | "ascii_escapes" | "nulls_dropped" => 1,
        _ => 2,
    }
}

/// The cheapest style for each text that the value can be written as.
pub fn distinct_for(value: &Json, budget: &mut CheckBudget) -> Vec<&'static NamedStyle> {
    let mut texts = HashSet::default();
    let mut idle_ids = Vec::new();
    let mut distinct = Vec::new();
    let plain = Style::default().write(value);
    for named in ALL.iter() {
        if named.ids.iter().any(|id| idle_ids.contains(id)) {
            continue;
        }
        if !budget.spend(plain.len(), 1, 0) {
            break;
        }
        let text = named.style.write(value);
        if let [id] = named.ids[..]
            && text == plain
        {
            idle_ids.push(id);
        }
        if texts.insert(Digest::of(text.as_bytes())) {
            distinct.push(named);
        }
    }
    distinct
}
