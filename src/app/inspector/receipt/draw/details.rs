//! What there is to say about the selection.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::document::literal;
use crate::app::inspector::pane::{Pane, inside};
use crate::app::inspector::receipt::assurance::Assurance;
use crate::app::inspector::receipt::tree::{Cited, RowKind, TreeRow};
use crate::app::inspector::receipt::{PaneId, ReceiptView};
use crate::app::inspector::viewport::Count;
use crate::app::present::diff::Extent;
use crate::app::present::paragraph::Paragraph;
use crate::app::present::theme::{Symbol, Theme, Tone};
use crate::app::present::{counted, grouped, story};
use crate::json::Json;
use crate::{Check, Need, Outcome, Status};

/// How much of a value is written out here. The bytes pane has all of it.
const MAX_VALUE_CHARS: usize = 2000;
const MAX_LISTED: usize = 6;
/// The tree lists all of a check's steps, so its details name only the first that went wrong.
const MAX_CAUSES: usize = 2;

#[derive(Default)]
struct DetailsPane {
    title: Vec<Span<'static>>,
    /// Where the rule is written down.
    source: &'static str,
    main: Vec<Paragraph>,
    /// Shown where there is room, or when the pane has the focus.
    more: Vec<Paragraph>,
}

/// The height, with its border, that the pane asks for. Only a row of the tree makes it grow.
pub fn height(view: &ReceiptView, theme: Theme, width: usize) -> usize {
    let mut height = 2;
    if view.selector == PaneId::Checks {
        for paragraph in &of_selection(view, theme).main {
            height += wrapped(theme, paragraph, width).len();
        }
    }
    height
}

pub fn draw(view: &mut ReceiptView, theme: Theme, area: Rect, buffer: &mut Buffer) {
    let width = usize::from(inside(area).width);
    let height = usize::from(inside(area).height);
    let is_focused = view.focus == PaneId::Details;
    let details = of_selection(view, theme);
    let mut lines = Vec::new();
    for paragraph in &details.main {
        lines.extend(wrapped(theme, paragraph, width));
    }
    for paragraph in &details.more {
        let rows = wrapped(theme, paragraph, width);
        if is_focused || lines.len() + rows.len() <= height {
            lines.extend(rows);
        }
    }
    view.details_length = lines.len();
    let viewport = &mut view.panes.details.viewport;
    viewport.lay_out(&Count(lines.len()), height);

    let mut note = Vec::new();
    if !details.source.is_empty() {
        note.push(theme.span(details.source, Tone::Dim));
    }
    let pane = Pane {
        title: details.title,
        note,
        position: viewport.position(lines.len()),
        is_focused,
    };
    pane.draw(theme, area, buffer, lines.into_iter().skip(viewport.top));
}

/// The paragraph's rows, with a margin of one column on each side.
fn wrapped(theme: Theme, paragraph: &Paragraph, width: usize) -> Vec<Line<'static>> {
    let mut rows = paragraph.wrapped(theme, width.saturating_sub(2));
    for row in &mut rows {
        row.spans.insert(0, Span::raw(" "));
    }
    rows
}

fn plain(theme: Theme, label: &'static str, text: &str) -> Paragraph {
    Paragraph::new(label, theme.span(text, Tone::Plain))
}

fn of_selection(view: &ReceiptView, theme: Theme) -> DetailsPane {
    if view.selector != PaneId::Checks {
        return of_member(view, theme);
    }
    let index = view.panes.checks.cursor;
    let row = &view.tree.rows[index];
    let checks = view.report.checks();
    match row.kind {
        RowKind::Group => of_group(view, theme, index),
        RowKind::Check(check) => of_check(view, theme, index, &checks[check]),
        RowKind::Step { check, step } => of_step(view, theme, row, &checks[check], step),
        RowKind::AsSigned => of_bytes_as_signed(view, theme, row),
        RowKind::AsDrafted => of_draft(view, theme, row),
    }
}

fn of_group(view: &ReceiptView, theme: Theme, index: usize) -> DetailsPane {
    let group = &view.tree.rows[index];
    let checks: Vec<_> = view.tree.rows[index + 1..group.end]
        .iter()
        .filter(|row| matches!(row.kind, RowKind::Check(_)))
        .collect();
    let mut counts = Vec::new();
    for (outcome, verb) in [
        (Outcome::Fail, "failed"),
        (Outcome::Blocked, "could not run"),
        (Outcome::Warn, "warned"),
        (Outcome::Pass, "passed"),
        (Outcome::Skipped, "skipped"),
    ] {
        let count = checks.iter().filter(|row| row.outcome == outcome).count();
        if count > 0 {
            counts.push(format!("{count} {verb}"));
        }
    }
    let sentence = format!("{}: {}.", counted(checks.len(), "check"), counts.join(", "));
    DetailsPane {
        title: vec![theme.span(&group.title, Tone::Strong)],
        source: "",
        main: vec![plain(theme, "", &sentence)],
        more: story::of_report(theme, &view.report).into(),
    }
}

fn of_check(view: &ReceiptView, theme: Theme, row: usize, check: &Check) -> DetailsPane {
    let report = view.report();
    let mut main = story::of_check(theme, report, check, Extent::GLANCE);
    // The causes come right after the opening sentence.
    main.splice(1..1, causes(view, theme, check));
    let hint = match check.needs().filter(|_| check.is_problem()) {
        Some(Need::Key | Need::KeyFor(_)) => " K enters it.",
        Some(Need::Release) => " R enters it.",
        _ => "",
    };
    if let Some(last) = main.last_mut() {
        last.spans.push(theme.span(hint, Tone::Accent));
    }
    let is_verified = report.status() == Status::Verified;
    let is_signature = report
        .signature_check()
        .is_some_and(|signature| signature.rule == check.rule);
    if is_verified && is_signature {
        main.extend(story::of_report(theme, report));
    }

    let mut more = Vec::new();
    if report.sentence(check) != check.rule.text {
        more.push(plain(theme, "rule", check.rule.text));
    }
    more.extend(reads(view, theme, &view.tree.rows[row]));
    DetailsPane {
        title: check_title(view, theme, row, check),
        source: check.rule.source,
        main,
        more,
    }
}

fn check_title(view: &ReceiptView, theme: Theme, row: usize, check: &Check) -> Vec<Span<'static>> {
    let problems = view.tree.problems();
    let lead = match problems.iter().position(|&problem| problem == row) {
        Some(index) => {
            let words = format!("Problem {} of {}", index + 1, problems.len());
            theme.span(words, Tone::of(check.outcome))
        }
        None => theme.span(check.title(), Tone::Strong),
    };
    let mut title = vec![lead, theme.span(check.rule.id, Tone::Plain)];
    if let Some(outcome) = view.real_outcome(row) {
        let words = format!("{} was {}", theme.symbol(Symbol::Changed), outcome.name());
        title.push(theme.span(words, Tone::Hypothetical));
    }
    theme.separated(title)
}

fn causes(view: &ReceiptView, theme: Theme, check: &Check) -> Vec<Paragraph> {
    let mut causes = Vec::new();
    if view.is_studying() && view.report.can_diagnose(check) {
        let words = theme.span("Looking for it...", Tone::Dim);
        causes.push(Paragraph::new("cause", words));
    }
    if view.is_studying() && !view.report.is_diagnosable() && check.is_problem() {
        causes.push(Paragraph::new(
            "",
            theme.span(
                "Looking for a signature, and for what it covers...",
                Tone::Dim,
            ),
        ));
    }
    if check.is_problem()
        && let Some(evidence) = check.evidence()
    {
        let unmet = evidence
            .steps
            .iter()
            .filter(|step| step.outcome > Outcome::Pass);
        for step in unmet.take(MAX_CAUSES) {
            let words = theme.span(story::step_line(step), Tone::Strong);
            causes.push(Paragraph::new("cause", words));
        }
    }
    causes
}

fn of_step(
    view: &ReceiptView,
    theme: Theme,
    row: &TreeRow,
    check: &Check,
    step: usize,
) -> DetailsPane {
    let mut main = Vec::new();
    if let Some(evidence) = check.evidence()
        && let Some(step) = evidence.steps.get(step)
    {
        main.push(plain(theme, "", &step.evidence.message));
        main.extend(story::values(theme, &step.evidence, step.outcome));
    }
    DetailsPane {
        title: row_title(theme, row),
        source: check.rule.source,
        main,
        more: reads(view, theme, row),
    }
}

fn of_bytes_as_signed(view: &ReceiptView, theme: Theme, row: &TreeRow) -> DetailsPane {
    let main = match view.report.check(row.id) {
        Some(check) => story::of_diagnosis(theme, &view.report, check, Extent::BYTES),
        None => Vec::new(),
    };
    let note = "The signature verifies over these bytes. That is proof, but it changes no status.";
    DetailsPane {
        title: row_title(theme, row),
        source: "",
        main,
        more: vec![plain(theme, "", note)],
    }
}

fn of_draft(view: &ReceiptView, theme: Theme, row: &TreeRow) -> DetailsPane {
    let mut found = plain(
        theme,
        "",
        "By the draft, these bytes are signed, and what is marked unsigned is not.",
    );
    found
        .spans
        .push(theme.span(" To copy the recipe, press y and then d.", Tone::Accent));
    let warning = "A draft is not a verdict: a member that was added after signing looks just \
        like one that was never signed. Check it against the signer's own description.";
    let recipe = view.draft().unwrap_or_default().lines();
    DetailsPane {
        title: row_title(theme, row),
        source: "",
        main: vec![found, plain(theme, "but", warning)],
        more: recipe
            .map(|line| Paragraph::new("", theme.span(line, Tone::Dim)))
            .collect(),
    }
}

fn row_title(theme: Theme, row: &TreeRow) -> Vec<Span<'static>> {
    theme.separated([
        theme.span(&row.title, Tone::Strong),
        theme.span(row.id, Tone::Plain),
    ])
}

/// A paragraph that lists what the row read, if it read anything.
fn reads(view: &ReceiptView, theme: Theme, row: &TreeRow) -> Vec<Paragraph> {
    if row.cited.is_empty() {
        return Vec::new();
    }
    let mut places = Vec::new();
    for cited in row.cited.iter().take(MAX_LISTED) {
        places.push(describe(view, cited));
    }
    if row.cited.len() > MAX_LISTED {
        places.push(format!(
            "and {} more",
            grouped(row.cited.len() - MAX_LISTED)
        ));
    }
    vec![plain(theme, "reads", &places.join(", "))]
}

fn describe(view: &ReceiptView, cited: &Cited) -> String {
    let outline = &view.outlines[cited.document];
    let name = outline.document.name;
    if let Some(line) = cited.line
        && line > 0
    {
        let pointer = shortened(&outline.pointer(line), MAX_VALUE_CHARS / MAX_LISTED);
        return format!("{name} {pointer}");
    }
    match &cited.bytes {
        Some(bytes) if !cited.is_whole => format!("{name} at byte {}", bytes.start),
        _ => format!("{name} as a whole"),
    }
}

fn shortened(text: &str, limit: usize) -> String {
    text.chars().take(limit).collect()
}

fn of_member(view: &ReceiptView, theme: Theme) -> DetailsPane {
    let outline = view.outline();
    let mut main = Vec::new();
    let mut answer = outline.assurance.answer();
    if let Some(line) = view.selected_line() {
        if let Some(value) = outline.value(line) {
            main.push(value_paragraph(theme, &value));
        }
        if outline.is_left_unsigned(line) {
            answer = "No. It is outside the signed bytes, so anyone could have changed it.";
        } else if outline.holds_unsigned(line) && outline.assurance == Assurance::Signed {
            answer = "Only in part. What is marked unsigned, anyone could have changed.";
        }
    }
    main.push(plain(theme, "signed?", answer));
    if !view.lit.readers.is_empty() {
        main.push(read_by(view, theme));
    }
    DetailsPane {
        title: member_title(view, theme),
        main,
        ..DetailsPane::default()
    }
}

fn member_title(view: &ReceiptView, theme: Theme) -> Vec<Span<'static>> {
    let outline = view.outline();
    let name = match view.selected_line() {
        Some(line) if line > 0 => shortened(&outline.pointer(line), MAX_VALUE_CHARS),
        _ => outline.document.name.to_owned(),
    };
    let mut title = vec![theme.span(name, Tone::Strong)];
    let cursor = view.panes.bytes.cursor;
    if view.selector == PaneId::Bytes
        && let Some(byte) = outline.document.bytes.get(cursor)
    {
        let words = format!("byte {} is 0x{byte:02x}", grouped(cursor));
        title.push(theme.span(words, Tone::Strong));
    }
    theme.separated(title)
}

fn value_paragraph(theme: Theme, value: &Json) -> Paragraph {
    let Json::String(text) = value else {
        return plain(theme, "value", &value.preview());
    };
    let mut paragraph = plain(theme, "value", &literal(text, MAX_VALUE_CHARS));
    if text.chars().nth(MAX_VALUE_CHARS).is_some() {
        paragraph
            .spans
            .push(theme.symbol_span(Symbol::Cut, Tone::Dim));
    }
    paragraph
}

fn read_by(view: &ReceiptView, theme: Theme) -> Paragraph {
    let readers = &view.lit.readers;
    let mut spans = Vec::new();
    for &reader in readers.iter().take(MAX_LISTED) {
        let row = &view.tree.rows[reader];
        spans.push(theme.outcome(row.outcome));
        spans.push(theme.span(format!(" {}  ", row.title), Tone::Plain));
    }
    if readers.len() > MAX_LISTED {
        let words = format!("and {} more", grouped(readers.len() - MAX_LISTED));
        spans.push(theme.span(words, Tone::Dim));
    }
    Paragraph {
        label: "read by",
        spans,
    }
}
