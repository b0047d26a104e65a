//! The checks that come before any format's own: size, encoding, syntax, and what surrounds the
//! receipt.

use std::sync::Arc;

use super::{Enclosure, Receipt};
use crate::engine::json::{Json, Object, Path, SyntaxError, quoted};
use crate::engine::report::{Checklist, ENVELOPE, Evidence, FILE, Outcome, Rule, listed};

pub static SIZE: Rule = Rule {
    id: "envelope.size",
    group: &ENVELOPE,
    title: "Within the size limit",
    problem: "Too large",
    text: "A value or a line is at most 64 MiB with 4,000,000 values in it, and an EZA receipt at most 140000 bytes.",
    source: "EZA evidence receipts; the rest is counterfoil's",
    advice: "Ask for the receipt as it was issued. Save a large array as JSON Lines.",
};
pub static ENCODING: Rule = Rule {
    id: "envelope.encoding",
    group: &ENVELOPE,
    title: "Readable text",
    problem: "Wrong text encoding",
    text: "The text is UTF-8 or, except for EZA, UTF-16 with a byte-order mark, and decodes without loss.",
    source: "RFC 8259 section 8.1",
    advice: "Get the original file, or save this one as UTF-8.",
};
pub static JSON: Rule = Rule {
    id: "envelope.json",
    group: &ENVELOPE,
    title: "Strict JSON",
    problem: "Not JSON",
    text: "It is strict JSON of at most 127 levels, with no lone surrogate and no number beyond a double.",
    source: "RFC 8259",
    advice: "The file is damaged, or is not a receipt. Get it again.",
};
static UNIQUE_KEYS: Rule = Rule {
    id: "envelope.unique_keys",
    group: &ENVELOPE,
    title: "No repeated names",
    problem: "A name is repeated",
    text: "No object, at any depth, has the same name twice.",
    source: "RFC 8785 section 3.1",
    advice: "Two programs could read two different receipts here. Rely on neither.",
};
pub static FORMAT: Rule = Rule {
    id: "envelope.format",
    group: &ENVELOPE,
    title: "Known format",
    problem: "Unknown format",
    text: "It is of a built-in format and version, or exactly one of the given recipes describes it.",
    source: "counterfoil",
    advice: "Check that this is the right file. A later version needs a later counterfoil.",
};
static WRAPPER: Rule = Rule {
    id: "envelope.wrapper",
    group: &ENVELOPE,
    title: "Wrapper agrees",
    problem: "Wrapper says otherwise",
    text: "No object around the receipt gives another action, state, verdict or reason than the receipt does.",
    source: "counterfoil",
    advice: "Nothing signs the wrapper. Believe the receipt, and ask who wrote the rest.",
};

pub const RULES: &[&Rule] = &[&SIZE, &ENCODING, &JSON, &UNIQUE_KEYS, &FORMAT, &WRAPPER];

/// What a format asks of its file, beyond the limits that held when it was read.
#[derive(Clone, Copy)]
pub enum Limits {
    None,
    Utf8Within(usize),
}

/// The text can be read in two ways, so every other check has been blocked.
pub struct Ambiguous;

/// Decides the rules about the text.
pub fn check_text(
    checklist: &mut Checklist,
    receipt: &Receipt,
    limits: Limits,
) -> Result<(), Ambiguous> {
    checklist.show(|| receipt.file_document());
    let cited = |evidence: Evidence| evidence.at(FILE, &receipt.pointer);
    match limits {
        Limits::None => {
            checklist.pass(&SIZE, || cited(Evidence::default()));
            checklist.pass(&ENCODING, || cited(Evidence::default()));
        }
        Limits::Utf8Within(limit) => {
            let size = receipt.size();
            checklist.require(&SIZE, size <= limit, || {
                let evidence =
                    Evidence::says(format!("It is larger than the limit of {limit} bytes."));
                cited(evidence.expected(format!("at most {limit} bytes"), format!("{size} bytes")))
            });
            checklist.require(&ENCODING, receipt.source.is_utf8(), || {
                let found = receipt.source.encoding;
                let evidence =
                    Evidence::says(format!("The file is {found}, which this format forbids."));
                cited(evidence.expected("UTF-8", found))
            });
        }
    }
    checklist.pass(&JSON, || cited(Evidence::default()));
    check_unique_names(checklist, &UNIQUE_KEYS, FILE, receipt.repeated.as_deref())
}

pub fn check_unique_names(
    checklist: &mut Checklist,
    rule: &'static Rule,
    document: &'static str,
    repeated: Option<&str>,
) -> Result<(), Ambiguous> {
    let Some(pointer) = repeated else {
        checklist.pass(rule, || Evidence::default().at(document, ""));
        return Ok(());
    };
    checklist.record(rule, Outcome::Fail, repeated_name(document, pointer));
    checklist.block_rest(rule);
    Err(Ambiguous)
}

pub fn repeated_name(document: &'static str, pointer: &str) -> Evidence {
    let message = format!("The member {} stands twice in its object.", quoted(pointer));
    Evidence::says(message).at(document, pointer)
}

/// Passes the format check of a receipt that was recognised by what is at `pointer`.
pub fn pass_format(checklist: &mut Checklist, name: &str, document: &'static str, pointer: &str) {
    checklist.pass(&FORMAT, || {
        Evidence::default()
            .expected("a known format", name)
            .at(document, pointer)
    });
}

/// Blocks the format check, and all that are not yet decided.
pub fn block_format(checklist: &mut Checklist, evidence: Evidence) {
    checklist.record(&FORMAT, Outcome::Blocked, evidence);
    checklist.block_rest(&FORMAT);
}

/// Whether an object has a member that it could contradict a receipt with.
pub fn could_contradict(object: &Object) -> bool {
    super::echoed_members().any(|name| object.text(name).is_some())
}

/// Compares the objects around a receipt with `signed`, which is what the receipt says.
pub fn check_wrapper(checklist: &mut Checklist, receipt: &Receipt, signed: Option<&Object>) {
    let (Some(nearest), Some(signed)) = (receipt.enclosures.first(), signed) else {
        return checklist.skip(&WRAPPER, "Nothing encloses the receipt.");
    };
    checklist.pass(&WRAPPER, || {
        cite(Evidence::default(), receipt, nearest, None)
    });
    for enclosure in &receipt.enclosures {
        let Some((name, outer, inner)) = contradiction(&enclosure.object, signed) else {
            continue;
        };
        // Over several receipts, or from further out, the wrapper's word may be a summary.
        let is_about_this_one =
            Arc::ptr_eq(enclosure, nearest) && !enclosure.holds_different_receipts;
        let outcome = if is_about_this_one {
            Outcome::Fail
        } else {
            Outcome::Warn
        };
        let message =
            format!("The unsigned wrapper gives another {name} than the receipt inside it.");
        let evidence = Evidence::says(message).versus(inner.preview(), quoted(outer));
        let evidence = cite(evidence, receipt, enclosure, Some(name));
        checklist.record(&WRAPPER, outcome, evidence.at(FILE, receipt.member(name)));
    }
}

fn contradiction<'a>(
    wrapper: &'a Object,
    signed: &'a Object,
) -> Option<(&'static str, &'a str, &'a Json)> {
    super::echoed_members().find_map(|name| {
        let outer = wrapper.text(name)?;
        let inner = signed.get(name)?;
        (inner.as_str() != Some(outer)).then_some((name, outer, inner))
    })
}

fn cite(
    evidence: Evidence,
    receipt: &Receipt,
    enclosure: &Enclosure,
    name: Option<&str>,
) -> Evidence {
    if !Arc::ptr_eq(&enclosure.source, &receipt.source) {
        return evidence;
    }
    let pointer = &enclosure.pointer;
    evidence.at(
        FILE,
        name.map_or(pointer.clone(), |name| Path::join(pointer, name)),
    )
}

/// Warns of members that no signature covers. The pointers lead into `document`.
pub fn check_unsigned(
    checklist: &mut Checklist,
    rule: &'static Rule,
    document: &'static str,
    base: &str,
    pointers: &[String],
) {
    checklist.expect(rule, pointers.is_empty(), Outcome::Warn, || {
        let names = listed(
            pointers
                .iter()
                .map(|pointer| quoted(pointer.strip_prefix('/').unwrap_or(pointer))),
            ", ",
        );
        Evidence::says(format!("No signature covers {names}."))
            .expected("no other members", pointers.len().to_string())
            .at_each(
                document,
                pointers.iter().map(|pointer| format!("{base}{pointer}")),
            )
    });
}

/// `text` starts at the offset `start` in the document's bytes.
pub fn syntax_evidence(
    lead: &str,
    error: &SyntaxError,
    text: &str,
    document: &'static str,
    start: usize,
) -> Evidence {
    const EXCERPT_CHARS: usize = 24;
    let from = text.floor_char_boundary(error.offset);
    let to = text.ceil_char_boundary(error.offset + 1);
    let excerpt: String = text[from..].chars().take(EXCERPT_CHARS).collect();
    Evidence::says(format!("{lead}: {error}."))
        .expected("strict JSON", quoted(&excerpt))
        .at_bytes(document, start + from..start + to)
}

/// `bytes` start at the offset `start` in the document's bytes.
pub fn bad_utf8_evidence(
    what: &str,
    bytes: &[u8],
    document: &'static str,
    start: usize,
) -> Evidence {
    let chunk = bytes.utf8_chunks().next();
    let offset = chunk.as_ref().map_or(0, |chunk| chunk.valid().len());
    let bad = chunk.map_or(&[][..], |chunk| chunk.invalid());
    Evidence::says(format!("{what} is not valid UTF-8 at byte {offset}."))
        .expected("UTF-8", format!("the bytes 0x{}", hex::encode(bad)))
        .at_bytes(document, start + offset..start + offset + bad.len())
}
