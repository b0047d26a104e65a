//! The checks that come before any format's own: size, encoding, syntax, and what surrounds the receipt.

use encoding_rs::{Encoding, UTF_8};

use super::Receipt;
use crate::engine::json::{Path, SyntaxError, quoted};
use crate::engine::report::{Document, Evidence, FILE, Format, Outcome, Rule, Sheet, cite};
use crate::engine::source::{MAX_DOCUMENT_BYTES, ReadError, decode};
use crate::engine::subject::Subject;

static SIZE: Rule = Rule {
    id: "envelope.size",
    title: "Within the size limit",
    text: "A document or a line is at most 64 MiB, and an EZA receipt at most 140000 bytes.",
    source: "EZA evidence receipts; the 64 MiB is counterfoil's",
    advice: "Ask for the receipt as it was issued. Save a large array as JSON Lines.",
};
static ENCODING: Rule = Rule {
    id: "envelope.encoding",
    title: "Readable text",
    text: "The text is UTF-8 or, except for EZA, UTF-16 with a byte-order mark, and decodes without loss.",
    source: "RFC 8259 section 8.1",
    advice: "Get the original file, or save this one as UTF-8.",
};
static JSON: Rule = Rule {
    id: "envelope.json",
    title: "Strict JSON",
    text: "It is strict JSON of at most 127 levels, with no lone surrogate and no number beyond a double.",
    source: "RFC 8259",
    advice: "The file is damaged, or is not a receipt. Get it again.",
};
static UNIQUE_KEYS: Rule = Rule {
    id: "envelope.unique_keys",
    title: "No repeated names",
    text: "No object, at any depth, has the same name twice.",
    source: "RFC 8785 section 3.1",
    advice: "Two programs could read two different receipts here. Rely on neither.",
};
pub static FORMAT: Rule = Rule {
    id: "envelope.format",
    title: "Known format",
    text: "It is an EZA receipt of version 1, a Continuity v0.1 record or fixture, or a SAR v0.1.",
    source: cite::OURS,
    advice: "Check that this is the right file. A later version needs a later counterfoil.",
};
static WRAPPER: Rule = Rule {
    id: "envelope.wrapper",
    title: "Wrapper agrees",
    text: "The object around the receipt gives no other action, state, verdict or reason than the receipt does.",
    source: cite::OURS,
    advice: "Nothing signs the wrapper. Believe the receipt, and ask who wrote the rest.",
};

pub const RULES: &[&Rule] = &[&SIZE, &ENCODING, &JSON, &UNIQUE_KEYS, &FORMAT, &WRAPPER];

/// The format of an entry that is not a receipt that counterfoil knows.
pub static UNKNOWN: Format = Format {
    id: None,
    name: "unknown format",
    proves: "Nothing: it is not a receipt that counterfoil can read.",
    does_not_prove: "Anything that it says.",
    rules: &[RULES],
};

/// The members that a wrapper tends to repeat, and that a reader might believe in place of the receipt's.
const ECHOED: [&str; 5] = [
    "action_ref",
    "evaluation_state",
    "outcome_state",
    "verdict",
    "reason_code",
];

/// How much of an oversized file is kept to look at.
const OVERSIZE_EXCERPT: usize = 4096;

/// What a format asks of its file.
#[derive(Clone, Copy)]
pub enum Limits {
    General,
    Utf8Within(usize),
}

/// Runs the checks on the text. If the entry is ambiguous it blocks all others and returns false.
pub fn open(sheet: &mut Sheet, subject: &Subject, limits: Limits) -> bool {
    sheet.show(|| subject.file_document());
    let source = &subject.source;
    let cited = |evidence: Evidence| evidence.at(FILE, &subject.pointer);
    let (size, limit) = match limits {
        Limits::General => (source.size, MAX_DOCUMENT_BYTES),
        Limits::Utf8Within(limit) => (subject.size(), limit),
    };
    sheet.require(&SIZE, size <= limit, || {
        cited(size_evidence(format!("{size} bytes"), limit))
    });
    let (wanted, holds) = match limits {
        Limits::General => ("UTF-8 or UTF-16", true),
        Limits::Utf8Within(_) => ("UTF-8", source.encoding == UTF_8),
    };
    sheet.require(&ENCODING, holds, || {
        let found = source.encoding.name();
        cited(
            Evidence::says(format!("The file is {found}, which this format forbids."))
                .wants(wanted, found),
        )
    });
    sheet.judge(&JSON, Outcome::Pass, || cited(Evidence::default()));
    let is_unambiguous = unique_names(sheet, &UNIQUE_KEYS, FILE, subject.repeated.as_deref());
    if !is_unambiguous {
        sheet.block_rest(&UNIQUE_KEYS);
    }
    is_unambiguous
}

pub fn sprawling(sheet: &mut Sheet, subject: &Subject) {
    sheet.show(|| subject.file_document());
    let message =
        "The pointers to its members add up to more than 64 MiB, at over 1024 bytes each.";
    sheet.record(
        &SIZE,
        Outcome::Fail,
        Evidence::says(message).advise("Send the receipts without what is around them."),
    );
    sheet.block_rest(&SIZE);
}

fn size_evidence(found: String, limit: usize) -> Evidence {
    let limit = if limit == MAX_DOCUMENT_BYTES {
        "64 MiB".to_owned()
    } else {
        format!("{limit} bytes")
    };
    Evidence::says(format!("It is larger than the limit of {limit}."))
        .wants(format!("at most {limit}"), found)
}

pub fn unique_names(
    sheet: &mut Sheet,
    rule: &'static Rule,
    document: &'static str,
    repeated: Option<&str>,
) -> bool {
    sheet.require(rule, repeated.is_none(), || {
        let pointer = repeated.unwrap_or_default();
        Evidence::says(format!(
            "The member {} stands twice in its object.",
            quoted(pointer)
        ))
        .at(document, pointer)
    })
}

/// Passes the format check of a receipt that was recognised by the member at `pointer`.
pub fn known(sheet: &mut Sheet, name: &str, document: &'static str, pointer: &str) {
    sheet.judge(&FORMAT, Outcome::Pass, || {
        Evidence::default()
            .wants("a known format", name)
            .at(document, pointer)
    });
}

/// Blocks the format check, and all that follow it.
pub fn unknown(sheet: &mut Sheet, message: impl Into<String>, pointer: &str) {
    sheet.record(
        &FORMAT,
        Outcome::Blocked,
        Evidence::says(message).at(FILE, pointer),
    );
    sheet.block_rest(&FORMAT);
}

pub fn no_wrapper(sheet: &mut Sheet) {
    sheet.skip(&WRAPPER, "Nothing encloses the receipt.");
}

pub fn wrapper(sheet: &mut Sheet, receipt: &Receipt) {
    let Some(enclosing) = &receipt.subject.enclosing else {
        return no_wrapper(sheet);
    };
    let contradiction = ECHOED.into_iter().find_map(|name| {
        let (outer, inner) = (enclosing.object.text(name)?, receipt.object.get(name)?);
        (inner.as_str() != Some(outer)).then_some((name, outer, inner))
    });
    // Over several receipts, the wrapper's word may be a summary.
    let otherwise = if enclosing.receipts > 1 {
        Outcome::Warn
    } else {
        Outcome::Fail
    };
    sheet.expect(
        &WRAPPER,
        contradiction.is_none(),
        otherwise,
        || match contradiction {
            None => Evidence::default().at(FILE, &enclosing.pointer),
            Some((name, outer, inner)) => Evidence::says(format!(
                "The unsigned wrapper gives another {name} than the receipt inside it."
            ))
            .versus(inner.preview(), quoted(outer))
            .at(FILE, Path::join(&enclosing.pointer, name))
            .at(FILE, receipt.subject.member(name)),
        },
    );
}

/// Fails the check that stopped `bytes` from being read, with the bytes at fault as its place.
pub fn unreadable(
    sheet: &mut Sheet,
    bytes: &[u8],
    assumed: &'static Encoding,
    is_line: bool,
    error: &ReadError,
) {
    let (rule, shown, evidence) = match error {
        ReadError::TooLarge => (
            &SIZE,
            bytes[..OVERSIZE_EXCERPT].to_vec(),
            size_evidence("more than that".into(), MAX_DOCUMENT_BYTES),
        ),
        ReadError::Syntax(error) => {
            let text = decode(bytes, assumed)
                .map(|(text, _)| text)
                .unwrap_or_default();
            let evidence = syntax_evidence("It is not JSON", error, &text, FILE, 0);
            let advice = "Each line of a ledger must be whole JSON. If the file is one document, name it .json.";
            (
                &JSON,
                text.into_bytes(),
                if is_line {
                    evidence.advise(advice)
                } else {
                    evidence
                },
            )
        }
        ReadError::Undecodable(name) if *name == UTF_8.name() => (
            &ENCODING,
            bytes.to_vec(),
            bad_utf8_evidence("The text", bytes, FILE, 0),
        ),
        _ => (
            &ENCODING,
            bytes.to_vec(),
            Evidence::says(format!("The text cannot be read: {error}.")),
        ),
    };
    for passed in RULES.iter().take_while(|&&earlier| earlier != rule) {
        sheet.judge(passed, Outcome::Pass, Evidence::default);
    }
    sheet.record(rule, Outcome::Fail, evidence);
    sheet.block_rest(rule);
    sheet.show(|| Document::plain(FILE, "File bytes", None, shown));
}

/// `text` starts at the offset `start` in the document's bytes.
pub fn syntax_evidence(
    lead: &str,
    error: &SyntaxError,
    text: &str,
    document: &'static str,
    start: usize,
) -> Evidence {
    let range = text.floor_char_boundary(error.offset)..text.ceil_char_boundary(error.offset + 1);
    let excerpt: String = text[range.start..].chars().take(24).collect();
    Evidence::says(format!("{lead}: {error}."))
        .wants("strict JSON", quoted(&excerpt))
        .at_bytes(document, start + range.start..start + range.end)
}

pub fn bad_utf8_evidence(
    what: &str,
    bytes: &[u8],
    document: &'static str,
    start: usize,
) -> Evidence {
    let chunk = bytes.utf8_chunks().next();
    let (offset, bad) = chunk.map_or((0, &[][..]), |chunk| (chunk.valid().len(), chunk.invalid()));
    Evidence::says(format!("{what} is not valid UTF-8 at byte {offset}."))
        .wants("UTF-8", format!("the bytes 0x{}", hex::encode(bad)))
        .at_bytes(document, start + offset..start + offset + bad.len())
}
