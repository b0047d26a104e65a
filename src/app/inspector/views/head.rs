//! The rows above every view: the verdict on the whole set, the views' names, and the query.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::VIEWS;
use super::files::notice_outcome;
use crate::app::inspector::examination::{Examination, Phase};
use crate::app::inspector::keys::View;
use crate::app::present::paragraph::{cut, spread, width};
use crate::app::present::theme::{Theme, Tone, status_look};
use crate::app::present::{counted, grouped};
use crate::app::run::Exit;
use crate::{Outcome, Status};

pub fn lines(
    set: &Examination,
    view: View,
    theme: Theme,
    screen_width: usize,
) -> Vec<Line<'static>> {
    let room = screen_width.saturating_sub(2);
    let mut rows = vec![
        cut(theme, verdict(set, theme, room), room),
        tabs(set, view, theme, room),
    ];
    rows.extend(query(set, theme, room));
    rows.into_iter()
        .map(|row| Line::from([vec![Span::raw(" ")], row].concat()))
        .collect()
}

fn verdict(set: &Examination, theme: Theme, room: usize) -> Vec<Span<'static>> {
    let mut parts = counts(set, theme);
    if let Some(doing) = doing(set) {
        parts.insert(0, theme.span(doing, Tone::Doubt));
        return theme.separated(parts);
    }
    let (outcome, word) = match set.exit() {
        Exit::Verified => (Outcome::Pass, "VERIFIED"),
        Exit::Unverified => (Outcome::Blocked, "UNVERIFIED"),
        Exit::Rejected => (Outcome::Fail, "REJECTED"),
        Exit::Failed => (Outcome::Fail, "INCOMPLETE"),
    };
    if outcome == Outcome::Pass {
        parts.insert(0, theme.span("evidence only", Tone::Strong));
    }
    let parts = theme.separated(parts);
    let badge = theme.badge(outcome, word);
    // The counts say as much as the badge, unless all that they count is verified.
    let counts_tell = set.audit.count(Status::Verified) < set.audit.len() as usize;
    let lead = if counts_tell && badge.width() + 1 + width(&parts) > room {
        theme.outcome(outcome)
    } else {
        badge
    };
    [vec![lead, Span::raw(" ")], parts].concat()
}

fn doing(set: &Examination) -> Option<String> {
    Some(match (&set.phase, set.percent_done()) {
        (Phase::Gathering, _) => match set.bytes_done / 1_000_000 {
            0 => "Looking through the files".to_owned(),
            megabytes => format!("Looking through the files, {megabytes} MB"),
        },
        (Phase::Verifying, Some(percent)) => format!("Still verifying, {percent}%"),
        (Phase::Verifying, None) => "Still verifying".to_owned(),
        (Phase::Comparing, _) => "Still comparing".to_owned(),
        (Phase::Done | Phase::Failed(_), _) => return None,
    })
}

fn counts(set: &Examination, theme: Theme) -> Vec<Span<'static>> {
    let mut parts = Vec::new();
    for status in [Status::Rejected, Status::Unverified, Status::Verified] {
        let count = set.audit.count(status);
        if count > 0 {
            parts.push(theme.span(
                format!("{} {}", grouped(count), status.word()),
                Tone::of(status_look(status)),
            ));
        }
    }
    if parts.is_empty() && !set.is_loading() {
        parts.push(theme.span("no receipt was found", Tone::Strong));
    }
    let findings = set.audit.findings().len();
    if findings > 0 {
        let tone = if set.audit.at_best() == Status::Rejected {
            Tone::Bad
        } else {
            Tone::Doubt
        };
        parts.push(theme.span(counted(findings, "finding"), tone));
    }
    let unread = set.files.iter().filter(|file| file.is_unread()).count();
    if unread > 0 {
        parts.push(theme.span(format!("{} unread", counted(unread, "file")), Tone::Doubt));
    }
    parts
}

fn tab_name(view: View) -> String {
    format!("{} {view:?}", view as usize + 1)
}

fn tabs(set: &Examination, shown: View, theme: Theme, room: usize) -> Vec<Span<'static>> {
    let mut spans = Vec::new();
    for view in VIEWS {
        spans.push(if view == shown {
            theme.span(format!("[{}] ", tab_name(view)), Tone::Accent)
        } else {
            theme.span(format!(" {}  ", tab_name(view)), Tone::Plain)
        });
    }
    let mut reviewed = set.reviews.causes_reviewed();
    let mut in_all = set.audit.cause_count();
    for file in set
        .files
        .iter()
        .filter(|file| notice_outcome(file).is_some())
    {
        reviewed += usize::from(
            set.reviews
                .of_unread_file(&file.name, file.digest)
                .is_some(),
        );
        in_all += 1;
    }
    let words = format!("{} of {} reviewed", grouped(reviewed), grouped(in_all));
    // While causes still arrive, the count would look as if marks had been lost.
    if in_all == 0 || set.is_loading() || width(&spans) + words.len() >= room {
        return cut(theme, spans, room);
    }
    spread(theme, spans, vec![theme.span(words, Tone::Dim)], room)
}

/// Where the views' names are, when the head is drawn in this area.
pub fn tab_areas(head: Rect) -> Vec<Rect> {
    let mut areas = Vec::new();
    let mut left = head.x + 1;
    for view in VIEWS {
        let width = tab_name(view).len() as u16 + 2;
        areas.push(Rect::new(left, head.y + 1, width, 1).intersection(head));
        left += width + 1;
    }
    areas
}

fn query(set: &Examination, theme: Theme, room: usize) -> Option<Vec<Span<'static>>> {
    let selected = grouped(set.filter.rows()?.len());
    let state = match set.filter.percent_searched() {
        Some(percent) => format!("{selected} so far, {percent}% searched; Esc stops"),
        None => format!(
            "{selected} of {}; Esc clears",
            counted(set.audit.len() as usize, "entry")
        ),
    };
    let query = vec![
        theme.span("Only ", Tone::Plain),
        theme.span(set.filter.query.to_string(), Tone::Accent),
    ];
    Some(spread(
        theme,
        query,
        vec![theme.span(state, Tone::Dim)],
        room,
    ))
}
