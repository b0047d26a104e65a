//! `explain`, and the reference page. Both come from the rules that the formats declare.

use std::fmt::Write;

use indexmap::IndexMap;

use super::Page;
use crate::Rule;
use crate::app::present::paragraph::Paragraph;
use crate::app::present::theme::{Theme, Tone};

/// Every rule with the names of the formats that have it. Rules of one group, and of one id, stand together.
fn catalogue() -> Vec<(&'static Rule, Vec<&'static str>)> {
    let mut groups = IndexMap::<_, IndexMap<_, IndexMap<_, Vec<_>>>>::new();
    for format in crate::formats() {
        for rule in format.rules() {
            groups
                .entry(rule.group.title)
                .or_default()
                .entry(rule.id)
                .or_default()
                .entry(rule)
                .or_default()
                .push(format.name);
        }
    }
    groups
        .into_values()
        .flat_map(IndexMap::into_values)
        .flatten()
        .collect()
}

pub fn list(theme: Theme) -> String {
    let mut page = Page::new(theme);
    for group in catalogue().chunk_by(|(a, _), (b, _)| a.group.title == b.group.title) {
        page.heading(group[0].0.group.title);
        for variants in group.chunk_by(|(a, _), (b, _)| a.id == b.id) {
            let mut titles: Vec<_> = variants.iter().map(|(rule, _)| rule.title).collect();
            titles.dedup();
            page.line(
                2,
                [
                    theme.span(format!("{:30}", variants[0].0.id), Tone::Accent),
                    theme.span(titles.join(" / "), Tone::Plain),
                ],
            );
        }
    }
    page.blank();
    page.words(
        0,
        "`counterfoil explain CHECK` gives a check's rule, its source, and what to do when it fails.",
        Tone::Dim,
    );
    page.finish().trim_start().to_owned()
}

/// Explains the check with this id, every check of a group such as `replay`, a finding, or a
/// difference that a diagnosis finds.
pub fn one(theme: Theme, wanted: &str) -> Option<String> {
    let mut page = Page::new(theme);
    let is_wanted = |rule: &Rule| rule.id == wanted || rule.group.id == wanted;
    for (rule, formats) in catalogue().into_iter().filter(|(rule, _)| is_wanted(rule)) {
        page.heading(&format!("{}: {}", rule.id, rule.title));
        let parts = [
            ("rule", rule.text),
            ("formats", &formats.join(", ")),
            ("source", rule.source),
            ("if not", rule.advice),
        ];
        page.paragraphs(
            2,
            parts.map(|(label, text)| Paragraph::new(label, theme.span(text, Tone::Plain))),
        );
    }
    for kind in crate::finding_kinds()
        .into_iter()
        .filter(|kind| kind.id == wanted)
    {
        page.heading(&format!("{wanted}: a finding across receipts"));
        page.words(2, kind.meaning, Tone::Plain);
        page.words(2, kind.advice, Tone::Plain);
    }
    if let Some(kind) = crate::difference_kinds()
        .into_iter()
        .find(|kind| kind.id == wanted)
    {
        page.heading(&format!("{wanted}: a cause that a diagnosis can prove"));
        page.words(2, &format!("{}.", kind.title), Tone::Plain);
    }
    Some(page.finish().trim_start().to_owned()).filter(|text| !text.is_empty())
}

/// The tables of the reference page.
pub fn markdown() -> String {
    let mut page = String::new();
    for group in catalogue().chunk_by(|(a, _), (b, _)| a.group.title == b.group.title) {
        // Writing to a String cannot fail.
        let _ = writeln!(
            page,
            "\n## {}\n\n| Check | Formats | Rule | Source | If it does not hold |\n|---|---|---|---|---|",
            group[0].0.group.title
        );
        for (
            Rule {
                id,
                title,
                text,
                source,
                advice,
                ..
            },
            formats,
        ) in group
        {
            let formats = if formats.len() == crate::formats().count() {
                "all".to_owned()
            } else {
                formats.join(", ")
            };
            let _ = writeln!(
                page,
                "| `{id}`<br>{title} | {formats} | {text} | {source} | {advice} |"
            );
        }
    }
    page
}
