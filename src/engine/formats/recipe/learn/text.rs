//! Writes a draft as TOML, with comments on what a person must check.

use indexmap::IndexMap;

use super::fit::SampleFit;
use super::keys::Keyring;
use super::labels::Description;
use super::places::parent;
use super::{Sample, styles};
use crate::engine::formats::has_rules_of_its_own;
use crate::engine::formats::recipe::chain::Chaining;
use crate::engine::formats::recipe::file::STYLES;
use crate::engine::json::{Json, lies_within};

/// How many lines a list in the comments may have.
const MAX_LISTED: usize = 100;
/// Other styles are compared on this many bytes of signed text.
const MAX_COMPARED_BYTES: usize = 256 << 10;

pub fn write(
    draft: &Description,
    fit: &SampleFit,
    samples: &[Sample],
    keyring: &Keyring,
) -> String {
    let mut lines = Vec::new();
    for comment in comments(draft, fit, samples, keyring) {
        lines.push(format!("# {comment}").trim_end().to_owned());
    }
    lines.extend(settings(draft));
    lines.join("\n") + "\n"
}

fn comments(
    draft: &Description,
    fit: &SampleFit,
    samples: &[Sample],
    keyring: &Keyring,
) -> Vec<String> {
    let mut lines = vec![format!(
        "A draft, not a verdict. It fits {} of {} samples.",
        fit.count(),
        fit.receipts.len()
    )];
    let considered = fit.receipts.last().map_or(0, |last| last.sample + 1);
    if considered < samples.len() || fit.receipts.len() >= Sample::LIMIT {
        lines.push("Any later samples were not looked at.".to_owned());
    }
    if keyring.is_empty() {
        lines.push(
            "No key was given. It used one that the samples present, which anyone could have made."
                .to_owned(),
        );
    }
    let signs_a_record = |(receipt, _): &(&Json, _)| {
        let part = draft.guess.coverage.signed_part(receipt);
        part.as_ref()
            .and_then(Json::as_object)
            .is_some_and(has_rules_of_its_own)
    };
    if draft.receipts.iter().any(signs_a_record) {
        lines.push(
            "What is signed is a record of a built-in format, which no recipe may check."
                .to_owned(),
        );
    }

    let heading = "These members are not signed. One that was added after signing looks the same,\n\
                   so ask the signer whether each belongs:";
    add_list(&mut lines, heading, unsigned_members(draft));
    add_list(
        &mut lines,
        "Nor is what lies around the receipt:",
        surroundings(draft, fit, samples),
    );
    let misfits = fit.misfits().map(|found| {
        let name = format!("{} {}", samples[found.sample].name, found.pointer);
        escaped(name.trim_end())
    });
    add_list(&mut lines, "It does not fit:", misfits.collect());
    let heading = "These styles fit equally, since nothing in the samples tells them apart:";
    add_list(&mut lines, heading, equal_styles(draft));
    lines
}

fn add_list(lines: &mut Vec<String>, heading: &str, items: Vec<String>) {
    if items.is_empty() {
        return;
    }
    lines.push(String::new());
    lines.extend(heading.lines().map(str::to_owned));
    lines.extend(
        items
            .iter()
            .take(MAX_LISTED)
            .map(|item| format!("  {item}")),
    );
    if items.len() > MAX_LISTED {
        lines.push(format!("  and {} more", items.len() - MAX_LISTED));
    }
}

fn unsigned_members(draft: &Description) -> Vec<String> {
    let signature = draft.guess.signature.as_str();
    let mut counts = IndexMap::<String, usize>::new();
    for (receipt, _) in &draft.receipts {
        for pointer in draft.guess.coverage.unsigned_parts(receipt, &[signature]) {
            *counts.entry(pointer).or_default() += 1;
        }
    }
    counts.shift_remove(signature);
    let total = draft.receipts.len();
    let line = |(pointer, count): (String, usize)| match escaped(&pointer) {
        pointer if count == total => pointer,
        pointer => format!("{pointer} (in only {count} of {total})"),
    };
    counts.into_iter().map(line).collect()
}

/// The members beside the first receipt, if it lies in a wrapper.
fn surroundings(draft: &Description, fit: &SampleFit, samples: &[Sample]) -> Vec<String> {
    let Some(first) = fit.fitting().next() else {
        return Vec::new();
    };
    let is_widened = draft.guess.signature != fit.guess.signature;
    let root = if is_widened {
        parent(&first.pointer)
    } else {
        &first.pointer
    };
    let coverage = fit.guess.seen_from_outside(&first.pointer).coverage;
    let sample = &samples[first.sample].value;
    let mut parts = coverage.unsigned_parts(sample, &[]);
    // The other elements of an array are other receipts.
    parts.retain(|part| {
        !lies_within(part, root) && sample.at(parent(part)).and_then(Json::as_array).is_none()
    });
    parts.iter().map(|part| escaped(part)).collect()
}

/// Each other id that is part of a style which writes the samples just the same.
fn equal_styles(draft: &Description) -> Vec<String> {
    let chosen = draft.guess.style;
    let mut written = Vec::new();
    let mut bytes = 0;
    for (receipt, _) in &draft.receipts {
        let part = draft
            .guess
            .coverage
            .signed_part(receipt)
            .unwrap_or(Json::Null);
        let text = chosen.style.write(&part);
        bytes += text.len();
        written.push((part, text));
        if bytes > MAX_COMPARED_BYTES {
            break;
        }
    }
    let mut ids = Vec::new();
    for (id, _) in STYLES.iter().filter(|(id, _)| !chosen.ids.contains(id)) {
        // The id is added to the chosen ones, or takes the place of one of them.
        let mut rivals = styles::ALL.iter().filter(|rival| {
            let mut others = rival.ids.iter().filter(|other| *other != id);
            rival.ids.contains(id)
                && rival.ids.len() >= chosen.ids.len()
                && others.all(|other| chosen.ids.contains(other))
        });
        if rivals.any(|rival| {
            written
                .iter()
                .all(|(part, text)| rival.style.write(part) == *text)
        }) {
            ids.push(*id);
        }
    }
    ids.chunks(4).map(|row| row.join(", ")).collect()
}

fn settings(draft: &Description) -> Vec<String> {
    let guess = &draft.guess;
    let coverage = &guess.coverage;
    let unless_empty = |text: &str| (!text.is_empty()).then(|| string(text));
    let matches = draft.matches.as_ref();
    let settings = [
        ("recipe_version", Some("1".to_owned())),
        ("name", Some(string("draft"))),
        (
            "match",
            matches.map(|(at, word)| format!("{{ {} = {} }}", string(at), string(word))),
        ),
        ("signature", Some(string(&guess.signature))),
        ("encoding", Some(string(&guess.encoding.to_string()))),
        ("signed", unless_empty(&coverage.signed)),
        ("only", coverage.only.as_deref().and_then(array)),
        ("omit", array(&coverage.omit)),
        ("blank", array(&coverage.blank)),
        ("null", array(&coverage.null)),
        ("style", array(&guess.style.ids)),
        ("prefix", unless_empty(&guess.wrapping.prefix)),
        ("hash", guess.wrapping.hash.map(|hash| string(hash.name()))),
        ("key_id", draft.key_id.as_deref().map(string)),
        ("key", draft.key.as_deref().map(string)),
        ("time", draft.time.as_deref().map(string)),
        ("chain", draft.chain.as_ref().map(chain)),
    ];
    assignments(settings)
}

fn chain(chain: &Chaining) -> String {
    let settings = assignments([
        ("link", Some(string(&chain.link))),
        ("encoding", Some(string(&chain.encoding.to_string()))),
        ("of", chain.of.as_deref().map(string)),
        ("start", array(&chain.start)),
    ]);
    format!("{{ {} }}", settings.join(", "))
}

fn assignments<const N: usize>(settings: [(&str, Option<String>); N]) -> Vec<String> {
    let assignment = |(name, value): (&str, Option<String>)| Some(format!("{name} = {}", value?));
    settings.into_iter().filter_map(assignment).collect()
}

fn array(items: &[impl AsRef<str>]) -> Option<String> {
    let items: Vec<_> = items.iter().map(|item| string(item.as_ref())).collect();
    (!items.is_empty()).then(|| format!("[{}]", items.join(", ")))
}

fn string(text: &str) -> String {
    format!("\"{}\"", escaped(text))
}

/// With TOML's escapes for all but printable ASCII, so that a sample's text can neither end a
/// string or a comment, nor act on a terminal.
fn escaped(text: &str) -> String {
    let escape = |character: char| match character {
        '"' | '\\' => format!("\\{character}"),
        '\n' => "\\n".to_owned(),
        ' '..='~' => character.to_string(),
        '\0'..='\u{ffff}' => format!("\\u{:04X}", u32::from(character)),
        _ => format!("\\U{:08X}", u32::from(character)),
    };
    text.chars().map(escape).collect()
}
