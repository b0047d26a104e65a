//! What `y` copies.

use ratatui::text::Line;

use super::footer::hint;
use super::receipt::Receipt;
use crate::app::output::json;
use crate::app::output::text::{Text, Verdict};
use crate::app::present::paragraph::cut;
use crate::app::present::theme::{Theme, Tone};
use crate::app::present::{counted, gate};
use crate::json::Json;

/// Terminals drop a longer OSC 52 sequence, or choke on it.
const MAX_BYTES: usize = 1 << 20;

#[derive(Clone, Copy)]
enum Item {
    Value,
    Pointer,
    SignedBytes,
    Report,
}

const ITEMS: [(char, Item, &str); 4] = [
    ('y', Item::Value, "value"),
    ('p', Item::Pointer, "pointer"),
    ('b', Item::SignedBytes, "signed bytes"),
    ('r', Item::Report, "report"),
];

pub fn menu(theme: Theme, room: usize) -> Line<'static> {
    let items = ITEMS
        .iter()
        .flat_map(|(key, _, name)| hint(theme, &key.to_string(), name));
    let spans = [theme.span(" Copy: ", Tone::Strong)]
        .into_iter()
        .chain(items)
        .chain(hint(theme, "Esc", "cancel"));
    Line::from(cut(theme, spans.collect(), room))
}

/// The text to copy for this key, with what to tell the user; or why there is none.
pub fn copy(receipt: &Receipt, key: char, ascii: bool) -> Result<(String, String), String> {
    let (_, item, name) = ITEMS
        .into_iter()
        .find(|(known, ..)| *known == key)
        .ok_or("Nothing was copied.")?;
    let member = || {
        receipt
            .selected_member()
            .ok_or("Select a value first: Tab goes to the document.")
    };
    let is_plain = |text: &str| !text.chars().any(gate::is_hidden);
    let (text, form) = match item {
        Item::Value => match member()?.1 {
            Json::String(text) if is_plain(&text) => (text.into(), ""),
            value => (
                json::escape_hidden(crate::json::Style::as_written().write(&value)),
                " as JSON",
            ),
        },
        Item::Pointer => (gate::visible(&member()?.0, false).into_owned(), ""),
        Item::SignedBytes => {
            let bytes = receipt
                .report()
                .signed_bytes()
                .ok_or("This entry has no signed bytes.")?;
            str::from_utf8(&bytes)
                .ok()
                .filter(|text| is_plain(text))
                .map_or_else(
                    || (hex::encode(&bytes), " as hex"),
                    |text| (text.to_owned(), ""),
                )
        }
        Item::Report => {
            let text = Text {
                theme: Theme {
                    colour: false,
                    ascii,
                },
                verdict: Verdict::Status,
                verbose: false,
            };
            (
                text.whole(receipt.place(), receipt.report(), receipt.diagnosis()),
                "",
            )
        }
    };
    if text.len() > MAX_BYTES {
        return Err(format!(
            "The {name} would be more than 1 MiB, which is too much to copy."
        ));
    }
    let size = counted(text.chars().count(), "character");
    Ok(match (receipt.is_hypothetical(), item) {
        (false, _) => (text, format!("Copied the {name}{form}: {size}.")),
        (true, Item::Report) => (
            text.lines()
                .map(|line| format!("WHAT IF  {line}\n"))
                .collect(),
            format!("Copied the {name}, marked WHAT IF."),
        ),
        (true, _) => (
            format!("WHAT IF {text}"),
            format!("Copied the {name}{form}, marked WHAT IF."),
        ),
    })
}
