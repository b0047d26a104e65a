//! The ways of writing JSON that signers mistake for RFC 8785. They combine freely.

use super::Finding;
use crate::engine::json::{Json, Order, Spacing, Style};

pub const IDS: [&str; 6] = [
    "unsorted_members",
    "spaced_json",
    "indented_json",
    "ascii_escapes",
    "html_escapes",
    "python_numbers",
];

/// Every style that could write `core` differently, those with the fewest departures first.
pub fn styles(core: &Json, order: &'static [&'static str]) -> Vec<Style> {
    let plain = Style::default();
    let mut styles = Vec::new();
    for order in [Order::Sorted, Order::AsWritten, Order::Listed(order)] {
        let spacings = [
            Spacing::Compact,
            Spacing::Spaced,
            Spacing::Indented(2),
            Spacing::Indented(4),
        ];
        styles.extend(spacings.map(|spacing| Style {
            order,
            spacing,
            ..plain
        }));
    }
    let options: [fn(Style) -> Style; 3] = [
        |style| Style {
            ascii_escapes: true,
            ..style
        },
        |style| Style {
            html_escapes: true,
            ..style
        },
        |style| Style {
            spelled_numbers: true,
            ..style
        },
    ];
    let canonical = plain.write(core);
    for option in options
        .into_iter()
        .filter(|option| option(plain).write(core) != canonical)
    {
        styles.extend(styles.clone().into_iter().map(option));
    }
    styles.sort_by_cached_key(|style| findings(*style).len());
    styles
}

/// About how many bytes the widest style adds to a value at this depth.
pub fn indentation(value: &Json, depth: usize) -> usize {
    4 * depth
        + value
            .children()
            .map(|(_, child)| indentation(child, depth + 1))
            .sum::<usize>()
}

/// How `style` departs from RFC 8785.
pub fn findings(style: Style) -> Vec<Finding> {
    let [unsorted, spaced, indented, ascii, html, numbers] = IDS;
    let order = match style.order {
        Order::Sorted => None,
        Order::AsWritten => Some(Finding::new(
            unsorted,
            "The signer left the members in file order, unsorted.",
        )),
        Order::Listed(_) => Some(Finding::new(
            unsorted,
            "The signer left the members in the schema's order, unsorted.",
        )),
    };
    let spacing = match style.spacing {
        Spacing::Compact => None,
        Spacing::Spaced => Some(Finding::new(
            spaced,
            "The signer put a space after each comma and colon, as Python does.",
        )),
        Spacing::Indented(width) => Some(Finding::new(
            indented,
            format!("The signer indented the JSON by {width} spaces."),
        )),
    };
    let options = [
        (
            style.ascii_escapes,
            ascii,
            "The signer wrote non-ASCII characters as \\u escapes, as Python does.",
        ),
        (
            style.html_escapes,
            html,
            "The signer escaped <, > and &, as Go does.",
        ),
        (
            style.spelled_numbers,
            numbers,
            "The signer kept numbers as they are written, such as 1.0 for 1.",
        ),
    ];
    let options = options
        .into_iter()
        .filter(|(is_on, ..)| *is_on)
        .map(|(_, id, message)| Finding::new(id, message));
    order.into_iter().chain(spacing).chain(options).collect()
}
