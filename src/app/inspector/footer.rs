//! The bottom row: the keys that matter now, or what has just happened.

use ratatui::text::{Line, Span};

use super::keys::{self, Action};
use crate::app::present::paragraph::{cut, width};
use crate::app::present::theme::{Theme, Tone};

pub fn hint(theme: Theme, key: &str, words: &str) -> Vec<Span<'static>> {
    vec![
        theme.span(format!(" {key}"), Tone::Accent),
        theme.span(format!(" {words} "), Tone::Plain),
    ]
}

/// As many of `actions` as fit, then always help and quit.
pub fn hints(theme: Theme, actions: &[Action], room: usize) -> Line<'static> {
    let of = |action: &Action| {
        keys::binding(*action)
            .map(|binding| hint(theme, &binding.label(), binding.hint))
            .unwrap_or_default()
    };
    let last: Vec<_> = [Action::Help, Action::Quit].iter().flat_map(of).collect();
    let mut spans = Vec::new();
    for hint in actions.iter().map(of) {
        if width(&spans) + width(&hint) + width(&last) <= room {
            spans.extend(hint);
        }
    }
    Line::from(cut(theme, [spans, last].concat(), room))
}

pub fn message(theme: Theme, text: &str, room: usize) -> Line<'static> {
    Line::from(cut(
        theme,
        vec![theme.span(format!(" {text}"), Tone::Strong)],
        room,
    ))
}
