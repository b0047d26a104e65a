//! The bottom row: the keys that matter now, or what has just happened.

use ratatui::text::{Line, Span};

use super::keys::{self, Action};
use crate::app::present::paragraph::{cut, width};
use crate::app::present::theme::{Theme, Tone};

fn hint(theme: Theme, key: &str, words: &str) -> Vec<Span<'static>> {
    vec![
        theme.span(format!(" {key}"), Tone::Accent),
        theme.span(format!(" {words} "), Tone::Plain),
    ]
}

fn action_hint(theme: Theme, action: Action) -> Vec<Span<'static>> {
    match keys::binding(action) {
        Some(binding) => hint(theme, &binding.label(), binding.hint),
        None => Vec::new(),
    }
}

/// As many of `actions` as fit, then always help and quit.
pub fn hints(theme: Theme, actions: &[Action], room: usize) -> Line<'static> {
    let mut last = action_hint(theme, Action::Help);
    last.extend(action_hint(theme, Action::Quit));
    let mut spans = Vec::new();
    for &action in actions {
        let hint = action_hint(theme, action);
        if width(&spans) + width(&hint) + width(&last) <= room {
            spans.extend(hint);
        }
    }
    Line::from(cut(theme, [spans, last].concat(), room))
}

/// A question that one key answers.
pub fn menu<'a>(
    theme: Theme,
    question: &str,
    choices: impl IntoIterator<Item = (char, &'a str)>,
    room: usize,
) -> Line<'static> {
    let mut spans = vec![theme.span(format!(" {question}: "), Tone::Strong)];
    for (key, words) in choices {
        spans.extend(hint(theme, &key.to_string(), words));
    }
    spans.extend(hint(theme, "Esc", "cancel"));
    Line::from(cut(theme, spans, room))
}

pub fn message(theme: Theme, text: &str, room: usize) -> Line<'static> {
    let text = theme.span(format!(" {text}"), Tone::Strong);
    Line::from(cut(theme, vec![text], room))
}
