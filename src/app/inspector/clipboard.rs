//! What `y` copies.

use ratatui::text::Line;

use super::footer;
use super::receipt::ReceiptView;
use crate::app::output::json;
use crate::app::output::text::{Text, Verdict};
use crate::app::present::counted;
use crate::app::present::escape::{self, Charset};
use crate::app::present::theme::Theme;
use crate::json::{Json, Style};

/// Terminals drop a longer OSC 52 sequence, or choke on it.
const MAX_BYTES: usize = 1 << 20;

const NO_SELECTION: &str = "Select a value first: Tab goes to the document.";

#[derive(Clone, Copy, PartialEq)]
enum Copyable {
    Value,
    Pointer,
    SignedBytes,
    Report,
    Draft,
}

const MENU: [(char, Copyable, &str); 5] = [
    ('y', Copyable::Value, "value"),
    ('p', Copyable::Pointer, "pointer"),
    ('b', Copyable::SignedBytes, "signed bytes"),
    ('r', Copyable::Report, "report"),
    ('d', Copyable::Draft, "drafted recipe"),
];

struct Clipping {
    text: String,
    /// Such as ` as hex`, if the text had to be encoded to keep hidden characters visible.
    encoding: &'static str,
}

impl Clipping {
    fn plain(text: String) -> Self {
        Self { text, encoding: "" }
    }
}

pub fn menu(theme: Theme, has_draft: bool, room: usize) -> Line<'static> {
    let offered = MENU
        .into_iter()
        .filter(|&(_, choice, _)| choice != Copyable::Draft || has_draft);
    footer::menu(
        theme,
        "Copy",
        offered.map(|(key, _, name)| (key, name)),
        room,
    )
}

/// The text to copy for this key, with what to tell the user; or why there is none.
pub fn copy(
    receipt: &ReceiptView,
    key: char,
    charset: Charset,
) -> Result<(String, String), String> {
    let Some((_, choice, name)) = MENU.into_iter().find(|(known, ..)| *known == key) else {
        return Err("Nothing was copied.".into());
    };
    let Clipping { text, encoding } = match choice {
        Copyable::Value => value(receipt)?,
        Copyable::Pointer => pointer(receipt)?,
        Copyable::SignedBytes => signed_bytes(receipt)?,
        Copyable::Report => report(receipt, charset),
        Copyable::Draft => Clipping::plain(
            receipt
                .draft()
                .ok_or("No recipe was drafted for this entry.")?
                .to_owned(),
        ),
    };
    if text.len() > MAX_BYTES {
        return Err(format!(
            "The {name} would be more than 1 MiB, which is too much to copy."
        ));
    }
    if receipt.is_hypothetical() {
        let message = format!("Copied the {name}{encoding}, marked WHAT IF.");
        return Ok((marked_what_if(&text, choice), message));
    }
    let size = counted(text.chars().count(), "character");
    Ok((text, format!("Copied the {name}{encoding}: {size}.")))
}

/// What comes from an edited copy must not pass for the real thing once it is pasted.
fn marked_what_if(text: &str, choice: Copyable) -> String {
    if choice == Copyable::Report {
        return text
            .lines()
            .map(|line| format!("WHAT IF  {line}\n"))
            .collect();
    }
    format!("WHAT IF {text}")
}

fn hides_nothing(text: &str) -> bool {
    !text.chars().any(escape::is_hidden)
}

fn value(receipt: &ReceiptView) -> Result<Clipping, &'static str> {
    let (_, value) = receipt.selected_member().ok_or(NO_SELECTION)?;
    if let Json::String(text) = &value
        && hides_nothing(text)
    {
        return Ok(Clipping::plain(text.to_string()));
    }
    Ok(Clipping {
        text: json::escape_hidden(Style::as_written().write(&value)),
        encoding: " as JSON",
    })
}

fn pointer(receipt: &ReceiptView) -> Result<Clipping, &'static str> {
    let (pointer, _) = receipt.selected_member().ok_or(NO_SELECTION)?;
    let visible = escape::visible(&pointer, Charset::Unicode);
    Ok(Clipping::plain(visible.into_owned()))
}

fn signed_bytes(receipt: &ReceiptView) -> Result<Clipping, &'static str> {
    let Some(bytes) = receipt.report().signed_bytes() else {
        return Err("This entry has no signed bytes.");
    };
    if let Ok(text) = str::from_utf8(&bytes)
        && hides_nothing(text)
    {
        return Ok(Clipping::plain(text.to_owned()));
    }
    Ok(Clipping {
        text: hex::encode(&bytes),
        encoding: " as hex",
    })
}

fn report(receipt: &ReceiptView, charset: Charset) -> Clipping {
    let text = Text {
        theme: Theme {
            colour: false,
            ascii: charset == Charset::Ascii,
        },
        verdict: Verdict::Status,
        verbose: false,
    };
    Clipping::plain(text.whole(receipt.place(), receipt.report()))
}
