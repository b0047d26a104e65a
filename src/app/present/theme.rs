//! Gives each meaning a glyph and an ANSI colour. Text keeps the terminal's own foreground and
//! background, so light themes work, and colour never carries a meaning alone.

use std::borrow::Cow;

use ratatui::style::{Color, Style};
use ratatui::symbols::border;
use ratatui::text::Span;

use super::escape::{self, Charset};
use crate::{FindingKind, Outcome, Replay, Status};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Theme {
    pub colour: bool,
    pub ascii: bool,
}

/// What a piece of text means, from which the theme picks its look.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tone {
    Plain,
    Dim,
    Strong,
    Accent,
    Good,
    Doubt,
    Bad,
    Name,
    Text,
    Literal,
    /// Bytes that are not part of the JSON, and characters that are shown as escapes.
    Apart,
    Unsigned,
    /// What the selection points to in the other panes.
    Lit,
    Cursor,
    /// The part of a value that differs, as it should be and as it is.
    Wanted,
    Unwanted,
    Hypothetical,
}

/// A sign that has a Unicode form and an ASCII one.
#[derive(Clone, Copy)]
pub enum Symbol {
    Cursor,
    Lit,
    Open,
    Folded,
    Cut,
    Separator,
    LineBreak,
    Changed,
    Bar,
}

impl Theme {
    pub fn charset(self) -> Charset {
        if self.ascii {
            Charset::Ascii
        } else {
            Charset::Unicode
        }
    }

    pub fn style(self, tone: Tone) -> Style {
        let plain = Style::new();
        let fg = |colour| if self.colour { plain.fg(colour) } else { plain };
        match tone {
            Tone::Plain => plain,
            Tone::Dim => plain.dim(),
            Tone::Strong => plain.bold(),
            Tone::Accent => fg(Color::Cyan).bold(),
            Tone::Good => fg(Color::Green),
            Tone::Doubt => fg(Color::Yellow).bold(),
            Tone::Bad => fg(Color::Red).bold(),
            Tone::Name => fg(Color::Cyan),
            Tone::Text => fg(Color::Green),
            Tone::Literal => fg(Color::Magenta),
            Tone::Apart => fg(Color::Magenta).bold(),
            Tone::Unsigned => plain.dim().italic(),
            Tone::Lit if self.colour => plain
                .fg(Color::Black)
                .bg(Color::Yellow)
                .not_dim()
                .not_bold(),
            Tone::Lit => plain.bold().underlined().not_dim(),
            Tone::Cursor => plain.reversed().not_dim(),
            Tone::Wanted => fg(Color::Green).bold().underlined(),
            Tone::Unwanted => fg(Color::Red).bold().underlined(),
            Tone::Hypothetical => fg(Color::Magenta).bold(),
        }
    }

    pub fn symbol(self, symbol: Symbol) -> &'static str {
        let (unicode, ascii) = match symbol {
            Symbol::Cursor => ("»", ">"),
            Symbol::Lit => ("▌", "|"),
            Symbol::Open => ("▾", "-"),
            Symbol::Folded => ("▸", "+"),
            Symbol::Cut => ("…", "~"),
            Symbol::Separator => (" · ", " | "),
            Symbol::LineBreak => ("↵", "$"),
            Symbol::Changed => ("◆", "*"),
            Symbol::Bar => ("█", "#"),
        };
        if self.ascii { ascii } else { unicode }
    }

    pub fn borders(self) -> border::Set<'static> {
        if !self.ascii {
            return border::ROUNDED;
        }
        border::Set {
            top_left: "+",
            top_right: "+",
            bottom_left: "+",
            bottom_right: "+",
            vertical_left: "|",
            vertical_right: "|",
            horizontal_top: "-",
            horizontal_bottom: "-",
        }
    }

    /// Any text, escaped so that it is safe to show.
    pub fn span<'a>(self, text: impl Into<Cow<'a, str>>, tone: Tone) -> Span<'static> {
        let text = text.into();
        let visible = match escape::visible(&text, self.charset()) {
            Cow::Owned(escaped) => escaped,
            Cow::Borrowed(_) => text.into_owned(),
        };
        Span::styled(visible, self.style(tone))
    }

    pub fn symbol_span(self, symbol: Symbol, tone: Tone) -> Span<'static> {
        Span::styled(self.symbol(symbol), self.style(tone))
    }

    /// The spans with a separator between each two.
    pub fn separated(self, spans: impl IntoIterator<Item = Span<'static>>) -> Vec<Span<'static>> {
        let mut separated = Vec::new();
        for span in spans {
            if !separated.is_empty() {
                separated.push(self.symbol_span(Symbol::Separator, Tone::Dim));
            }
            separated.push(span);
        }
        separated
    }

    pub fn outcome(self, outcome: Outcome) -> Span<'static> {
        let (unicode, ascii) = match outcome {
            Outcome::Pass => ("✓", "v"),
            Outcome::Warn => ("!", "!"),
            Outcome::Fail => ("✗", "x"),
            Outcome::Blocked => ("?", "?"),
            Outcome::Skipped => ("–", "."),
        };
        Span::styled(
            if self.ascii { ascii } else { unicode },
            self.style(Tone::of(outcome)),
        )
    }

    /// A word on a filled ground.
    pub fn badge(self, outcome: Outcome, word: &str) -> Span<'static> {
        let (ink, ground) = match outcome {
            Outcome::Fail => (Color::White, Color::Red),
            Outcome::Pass => (Color::Black, Color::Green),
            _ => (Color::Black, Color::Yellow),
        };
        self.filled(
            format!(" {} {word} ", self.outcome(outcome).content),
            ink,
            ground,
        )
    }

    pub fn what_if_badge(self) -> Span<'static> {
        self.filled(" WHAT IF ".to_owned(), Color::White, Color::Magenta)
    }

    fn filled(self, text: String, ink: Color, ground: Color) -> Span<'static> {
        if !self.colour {
            return Span::styled(text, Style::new().reversed().bold());
        }
        Span::styled(text, Style::new().fg(ink).bg(ground).bold())
    }
}

impl Tone {
    pub fn of(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Skipped => Self::Dim,
            Outcome::Pass => Self::Good,
            Outcome::Warn | Outcome::Blocked => Self::Doubt,
            Outcome::Fail => Self::Bad,
        }
    }
}

/// The outcome whose glyph and colour a status takes.
pub fn status_look(status: Status) -> Outcome {
    match status {
        Status::Verified => Outcome::Pass,
        Status::Unverified => Outcome::Blocked,
        Status::Rejected => Outcome::Fail,
    }
}

pub fn replay_look(replay: Replay) -> Outcome {
    match replay {
        Replay::Reproduced => Outcome::Pass,
        Replay::Incomplete => Outcome::Blocked,
        Replay::Diverged => Outcome::Fail,
    }
}

/// A finding looks like a failure only if it rejects the set.
pub fn finding_look(kind: &FindingKind) -> Outcome {
    status_look(kind.at_best).max(Outcome::Warn)
}

/// The status in one word, for places that also say that it is evidence only.
pub fn status_word(status: Status) -> &'static str {
    if status == Status::Verified {
        "VERIFIED"
    } else {
        status.name()
    }
}
