//! Each key with what it signed, and each signer that has no key.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::cells;
use super::details::{self, Details};
use super::page::{Page, RowItem};
use super::scope::Scope;
use crate::app::inspector::examination::Examination;
use crate::app::inspector::keys::Action;
use crate::app::inspector::pane::Pane;
use crate::app::inspector::table::{Cell, Column, Fit, Listing, Table};
use crate::app::present::theme::{Theme, Tone};
use crate::app::present::{counted, grouped};
use crate::{Digest, KeyUse, Outcome};

/// No more signers than this are named for one key.
const MAX_SIGNERS: usize = 8;

/// What tells one row from another.
#[derive(Clone, PartialEq)]
pub enum KeyName {
    Key(Digest),
    Signer(Option<String>),
}

impl KeyName {
    pub fn of(key: &KeyUse) -> Self {
        key.fingerprint
            .map_or_else(|| Self::Signer(key.signers.first().cloned()), Self::Key)
    }

    pub fn title(&self) -> String {
        match self {
            Self::Key(fingerprint) => format!("Key {}", fingerprint.short()),
            Self::Signer(Some(signer)) => format!("No key for {signer}"),
            Self::Signer(None) => "No key, and no signer's name".to_owned(),
        }
    }
}

#[derive(Default)]
pub struct KeysPage {
    keys: Vec<KeyUse>,
    table: Table,
}

fn outcome(key: &KeyUse) -> Outcome {
    match key.standing {
        _ if key.fingerprint.is_none() => Outcome::Blocked,
        _ if key.count == 0 => Outcome::Skipped,
        _ if key.authentic == 0 => Outcome::Fail,
        None | Some("active") => Outcome::Pass,
        Some(_) => Outcome::Warn,
    }
}

fn signers(key: &KeyUse, shorten: fn(&str) -> &str) -> String {
    let mut names: Vec<_> = key
        .signers
        .iter()
        .take(MAX_SIGNERS)
        .map(|name| shorten(name))
        .collect();
    names.extend((key.signers.len() > MAX_SIGNERS).then_some("and more"));
    names.join(", ")
}

fn cells(set: &Examination, theme: Theme, key: &KeyUse) -> Vec<Cell> {
    let outcome = outcome(key);
    let standing_tone = if outcome == Outcome::Pass {
        Tone::Plain
    } else {
        Tone::of(outcome)
    };
    let names = signers(key, cells::short_signer);
    let failed = match key.count - key.authentic {
        failed @ 1.. if key.fingerprint.is_some() => grouped(failed),
        _ => String::new(),
    };
    vec![
        vec![theme.outcome(outcome)],
        cells::text(
            theme,
            &key.fingerprint
                .map_or("no key".to_owned(), |key| key.short()),
            Tone::Plain,
        ),
        cells::text(theme, key.standing.unwrap_or_default(), standing_tone),
        cells::claimed(theme, &names, key.authentic > 0 || names.is_empty()),
        cells::text(theme, &grouped(key.count), Tone::Plain),
        cells::text(theme, &failed, Tone::Bad),
        cells::days(set, theme, key.span),
        cells::text(
            theme,
            key.origin.as_deref().unwrap_or_default(),
            Tone::Plain,
        ),
    ]
}

fn details(theme: Theme, key: &KeyUse) -> Details {
    let title = KeyName::of(key).title();
    let mut details = Details::new(theme, [title.as_str()].into_iter().chain(key.standing));
    let when = key
        .span
        .map(|span| format!(", {}", cells::span_words(span)))
        .unwrap_or_default();
    let entries = counted(key.count, "entry");
    let Some(fingerprint) = key.fingerprint else {
        details.say(
            "",
            &format!("{entries} could not be tied to a trusted key{when}."),
        );
        details.say(
            "next",
            "Get the signer's key from a source that you trust. K enters it.",
        );
        return details;
    };
    details.say(
        "",
        &match key.count - key.authentic {
            _ if key.count == 0 => "Nothing here was signed with it.".to_owned(),
            0 => format!("It signed {entries}{when}."),
            doubtful => format!(
                "{entries} should be its own{when}; {} of them not authentic.",
                grouped(doubtful)
            ),
        },
    );
    details.say("from", key.origin.as_deref().unwrap_or_default());
    details.say("for", &key.trusted_for.join(", "));
    details.say("", &fingerprint.to_string());
    details.say("signed as", &signers(key, |name| name));
    details
}

impl Page for KeysPage {
    fn refresh(&mut self, set: &Examination) {
        self.keys = set.audit.keys(&set.session.context.trust);
    }

    fn draw(&mut self, set: &Examination, theme: Theme, area: Rect, buffer: &mut Buffer) {
        let columns = vec![
            Column::new("", Fit::Whole),
            Column::new("key", Fit::Whole),
            Column::new("standing", Fit::Whole),
            Column::new("signed as", Fit::KeepStart),
            Column::new("entries", Fit::Number),
            Column::new("failed", Fit::Number),
            Column::new("when", Fit::Whole),
            Column::new("from", Fit::Spare),
        ];
        let pane = Pane {
            title: cells::text(theme, "Keys of all entries", Tone::Strong),
            is_focused: true,
            ..Pane::default()
        };
        let row = |index: usize| cells(set, theme, &self.keys[index]);
        let listing = Listing {
            pane,
            columns,
            length: self.keys.len(),
            row: &row,
            if_empty: "No key was given. K enters one.",
        };
        let [upper, lower] = details::split(area, 8);
        self.table.draw(theme, listing, upper, buffer);
        if let Some(key) = self.keys.get(self.table.cursor) {
            details(theme, key).draw(lower, buffer);
        }
    }

    fn table(&mut self) -> &mut Table {
        &mut self.table
    }

    fn length(&self) -> usize {
        self.keys.len()
    }

    fn item(&self, _: &Examination, index: usize) -> RowItem {
        RowItem::Entries(Scope::Key(KeyName::of(&self.keys[index])))
    }

    fn is_problem(&self, _: &Examination, index: usize) -> bool {
        outcome(&self.keys[index]) > Outcome::Pass
    }

    fn hints(&self) -> Vec<Action> {
        vec![Action::TypeKey, Action::Filter, Action::Reload]
    }
}
