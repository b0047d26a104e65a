//! The one table of keys. Dispatch, the hint bar, the help page and the manual all read it.

use std::fmt::Write;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Move(Move),
    Left,
    Right,
    Open,
    Back,
    NextPane,
    PreviousPane,
    Problem(Direction),
    Entry(Direction),
    Search,
    Match(Direction),
    ProblemsOnly,
    Filter,
    View(View),
    Sort,
    Reverse,
    ShowAction,
    Mark,
    Write,
    Step(Direction),
    Samples,
    Hex,
    Document,
    Zoom,
    Edit,
    Undo,
    TypeKey,
    TypeRelease,
    Reload,
    Copy,
    Help,
    Suspend,
    Quit,
}

/// The five views of a set of entries.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum View {
    Overview,
    Entries,
    Actions,
    Keys,
    Files,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    Next,
    Previous,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Move {
    Rows(isize),
    HalfPages(isize),
    First,
    Last,
}

/// One line of the help page: keys that belong together, each with its action.
pub struct Binding {
    pub keys: &'static [(&'static str, Action)],
    /// How many of the keys the help page names; the rest are alternatives.
    named: usize,
    pub help: &'static str,
    /// A word or two for the hint bar.
    pub hint: &'static str,
}

const fn bind(
    keys: &'static [(&'static str, Action)],
    named: usize,
    help: &'static str,
    hint: &'static str,
) -> Binding {
    Binding {
        keys,
        named,
        help,
        hint,
    }
}

pub static SECTIONS: [(&str, &[Binding]); 6] = {
    use self::Move::{First, HalfPages, Last, Rows};
    use self::View::{Actions, Entries, Files, Keys, Overview};
    use Action::*;
    use Direction::{Next, Previous};
    [
        (
            "Move",
            &[
                bind(
                    &[
                        ("j", Move(Rows(1))),
                        ("k", Move(Rows(-1))),
                        ("Down", Move(Rows(1))),
                        ("Up", Move(Rows(-1))),
                    ],
                    2,
                    "down, up (or arrows)",
                    "move",
                ),
                bind(
                    &[("h", Left), ("l", Right), ("Left", Left), ("Right", Right)],
                    2,
                    "fold; walk the timeline",
                    "timeline",
                ),
                bind(
                    &[
                        ("g", Move(First)),
                        ("G", Move(Last)),
                        ("Home", Move(First)),
                        ("End", Move(Last)),
                    ],
                    2,
                    "first, last",
                    "ends",
                ),
                bind(
                    &[("PgDn", Move(HalfPages(2))), ("PgUp", Move(HalfPages(-2)))],
                    2,
                    "a page",
                    "page",
                ),
                bind(
                    &[("^D", Move(HalfPages(1))), ("^U", Move(HalfPages(-1)))],
                    2,
                    "half a page",
                    "page",
                ),
                bind(
                    &[("Tab", NextPane), ("Shift-Tab", PreviousPane)],
                    1,
                    "next pane or view",
                    "pane",
                ),
                bind(&[("Enter", Open)], 1, "open, or fold", "open"),
                bind(&[("Esc", Back)], 1, "back", "back"),
            ],
        ),
        (
            "Find",
            &[
                bind(
                    &[("]", Problem(Next)), ("[", Problem(Previous))],
                    2,
                    "next, previous problem",
                    "problems",
                ),
                bind(
                    &[(">", Entry(Next)), ("<", Entry(Previous))],
                    2,
                    "next, previous entry",
                    "entries",
                ),
                bind(&[("/", Search)], 1, "search", "search"),
                bind(
                    &[("n", Match(Next)), ("N", Match(Previous))],
                    2,
                    "next, previous match",
                    "matches",
                ),
                bind(
                    &[("p", ProblemsOnly)],
                    1,
                    "show problems only",
                    "problems only",
                ),
            ],
        ),
        (
            "One receipt",
            &[
                bind(&[("x", Hex)], 1, "bytes as text or hex", "hex"),
                bind(&[("d", Document)], 1, "next document", "document"),
                bind(&[("z", Zoom)], 1, "zoom the pane", "zoom"),
                bind(&[("e", Edit)], 1, "what if: edit a value", "what if"),
                bind(&[("u", Undo)], 1, "undo an edit", "undo"),
                bind(&[("y", Copy)], 1, "copy (it asks what)", "copy"),
            ],
        ),
        (
            "Many entries",
            &[
                bind(
                    &[
                        ("1", View(Overview)),
                        ("2", View(Entries)),
                        ("3", View(Actions)),
                        ("4", View(Keys)),
                        ("5", View(Files)),
                    ],
                    5,
                    "the five views",
                    "views",
                ),
                bind(&[("f", Filter)], 1, "filter by a query", "filter"),
                bind(&[("s", Sort)], 1, "sort by the next column", "sort"),
                bind(&[("S", Reverse)], 1, "reverse the order", "reverse"),
                bind(
                    &[("o", ShowAction)],
                    1,
                    "open the entry's action",
                    "its action",
                ),
                bind(&[("m", Mark)], 1, "mark, with a note", "mark"),
                bind(
                    &[("w", Write)],
                    1,
                    "write the page or the CSV",
                    "write report",
                ),
            ],
        ),
        (
            "Anywhere",
            &[
                bind(&[("K", TypeKey)], 1, "type or paste a key", "add a key"),
                bind(
                    &[("R", TypeRelease)],
                    1,
                    "type or paste a release",
                    "add the release",
                ),
                bind(&[("r", Reload)], 1, "read the files again", "reload"),
                bind(&[("?", Help)], 1, "this help", "help"),
                bind(&[("^Z", Suspend)], 1, "suspend", "suspend"),
                bind(
                    &[("q", Quit), ("^C", Quit)],
                    1,
                    "quit with the verdict",
                    "quit",
                ),
            ],
        ),
        (
            "The demo",
            &[
                bind(
                    &[("Space", Step(Next))],
                    1,
                    "next step (else as Enter)",
                    "go on",
                ),
                bind(
                    &[("Backspace", Step(Previous))],
                    1,
                    "previous step",
                    "step back",
                ),
                bind(&[("L", Samples)], 1, "list the samples", "samples"),
            ],
        ),
    ]
};

/// The keys that have a name longer than their character.
pub const NAMED_KEYS: [(&str, KeyCode); 14] = [
    ("Down", KeyCode::Down),
    ("Up", KeyCode::Up),
    ("Left", KeyCode::Left),
    ("Right", KeyCode::Right),
    ("Home", KeyCode::Home),
    ("End", KeyCode::End),
    ("PgDn", KeyCode::PageDown),
    ("PgUp", KeyCode::PageUp),
    ("Tab", KeyCode::Tab),
    ("Shift-Tab", KeyCode::BackTab),
    ("Enter", KeyCode::Enter),
    ("Space", KeyCode::Char(' ')),
    ("Esc", KeyCode::Esc),
    ("Backspace", KeyCode::Backspace),
];

/// The key press that a name in the table stands for.
pub fn key_named(name: &str) -> Option<KeyEvent> {
    let named = NAMED_KEYS
        .iter()
        .find(|(known, _)| *known == name)
        .map(|(_, code)| (*code).into());
    named.or_else(|| match name.chars().collect::<Vec<_>>()[..] {
        ['^', letter] => Some(KeyEvent::new(
            KeyCode::Char(letter.to_ascii_lowercase()),
            KeyModifiers::CONTROL,
        )),
        [character] => Some(KeyCode::Char(character).into()),
        _ => None,
    })
}

pub fn bindings() -> impl Iterator<Item = &'static Binding> {
    SECTIONS.iter().flat_map(|(_, bindings)| *bindings)
}

pub(super) fn action(key: KeyEvent) -> Option<Action> {
    // Windows reports AltGr, which types `]` on many keyboards, as Ctrl and Alt together.
    let has_control = |key: KeyEvent| {
        key.modifiers.contains(KeyModifiers::CONTROL) && !key.modifiers.contains(KeyModifiers::ALT)
    };
    let is_pressed = |name| {
        key_named(name)
            .is_some_and(|bound| bound.code == key.code && has_control(bound) == has_control(key))
    };
    bindings()
        .flat_map(|binding| binding.keys)
        .find(|(name, _)| is_pressed(name))
        .map(|(_, action)| *action)
}

pub(super) fn binding(action: Action) -> Option<&'static Binding> {
    bindings().find(|binding| binding.keys.iter().any(|(_, bound)| *bound == action))
}

impl Binding {
    /// Such as `] [`.
    pub fn label(&self) -> String {
        self.keys[..self.named]
            .iter()
            .map(|(name, _)| *name)
            .collect::<Vec<_>>()
            .join(" ")
    }
}

/// The tables of the manual's page of keys.
pub fn markdown() -> String {
    let mut page = String::new();
    for (title, bindings) in SECTIONS {
        // Writing to a String cannot fail.
        let _ = writeln!(page, "\n## {title}\n\n| Keys | Do |\n|---|---|");
        for binding in bindings {
            let keys: Vec<_> = binding
                .keys
                .iter()
                .map(|(name, _)| format!("`{}`", name.replace('^', "Ctrl-")))
                .collect();
            let _ = writeln!(page, "| {} | {} |", keys.join(" "), binding.help);
        }
    }
    page
}
