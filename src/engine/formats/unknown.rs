//! Entries that are not receipts of a known format. None of them can be verified, and none may
//! pass in silence.

use super::envelope::{self, ENCODING, JSON, Limits, SIZE};
use super::{Context, Likeness, Receipt, Recipe, is_known_receipt};
use crate::engine::json::{Json, Object};
use crate::engine::read::ReadError;
use crate::engine::report::{Checklist, Document, Evidence, FILE, Format, Need, Outcome, Rule};

/// A 64-byte signature takes at least this many characters in any usual encoding.
const SHORTEST_SIGNATURE: usize = 80;
/// How much is shown of something that is too large.
const EXCERPT_BYTES: usize = 4096;

const PROVES: &str = "Nothing: it is not a receipt that counterfoil can read.";

pub static FORMAT: Format = Format {
    id: None,
    name: "unknown format",
    proves: PROVES,
    proves_unnamed: PROVES,
    does_not_prove: "Anything that it says.",
    rules: &[envelope::RULES],
};

pub fn names_a_signature(name: &str) -> bool {
    const WORD: &[u8] = b"signature";
    // A proof's own value counts, since damage around it can leave the proof whole and alone.
    ["sig", "proof", "jws", super::data_integrity::TELLING_NAME]
        .iter()
        .any(|word| word.eq_ignore_ascii_case(name))
        || name
            .as_bytes()
            .windows(WORD.len())
            .any(|part| part.eq_ignore_ascii_case(WORD))
}

/// Whether an object has a member that is taken for its signature.
pub fn looks_signed(object: &Object, recipes: &[Recipe]) -> bool {
    let could_be_a_signature = |value: &Json| {
        let text = value.as_str().unwrap_or_default();
        text.chars().nth(SHORTEST_SIGNATURE - 1).is_some() && !text.contains(char::is_whitespace)
    };
    object.members().any(|(name, value)| {
        names_a_signature(name)
            && (name == "signature" || name == "sig" || value.any(&could_be_a_signature))
            && !value.any(&|inner| is_known_receipt(inner, recipes))
    })
}

pub fn check_unsupported(checklist: &mut Checklist, receipt: &Receipt, context: &Context) {
    if envelope::check_text(checklist, receipt, Limits::None).is_err() {
        return;
    }
    let nearest = receipt
        .enclosures
        .first()
        .map(|enclosure| &enclosure.object);
    let mut objects = receipt.value.as_object().into_iter().chain(nearest);
    let shipped = objects.find_map(Recipe::shipped_for);
    let evidence = match shipped {
        Some(recipe) => Evidence::says(format!(
            "It has the layout of the recipe {}, which was not asked for.",
            recipe.name()
        ))
        .needing(Need::Recipe(recipe.name().to_owned()))
        .advise("A recipe checks the signature and nothing else. Read its comments first."),
        None if context.recipes.is_empty() => Evidence::says(
            "It has a signature, but its format or version is not one that counterfoil knows.",
        )
        .needing(Need::NewRecipe),
        None => Evidence::says(
            "It has a signature, but no built-in format and none of your recipes fits it.",
        )
        .needing(Need::NewRecipe),
    };
    envelope::block_format(checklist, evidence.at(FILE, &receipt.pointer));
}

pub fn check_no_receipt(checklist: &mut Checklist, receipt: &Receipt) {
    if envelope::check_text(checklist, receipt, Limits::None).is_ok() {
        let evidence = Evidence::says("It is JSON, but there is no receipt in it.")
            .advise("Check that this is the right file.");
        envelope::block_format(checklist, evidence.at(FILE, ""));
    }
}

/// For a value in which the entries' pointers would take too much memory.
pub fn check_sprawling(checklist: &mut Checklist, receipt: &Receipt) {
    let evidence = Evidence::says("The pointers to the receipts in it add up to more than 64 MiB.")
        .advise("Send the receipts without what is around them.");
    stop_at(checklist, &SIZE, Outcome::Fail, evidence);
    checklist.show(|| receipt.file_document());
}

/// For text that is not JSON, yet looks like part of a receipt.
pub fn check_lookalike(checklist: &mut Checklist, text: &str, likeness: Likeness) {
    const GET_THE_ORIGINAL: &str =
        "Get the receipt as it was issued, from the program that wrote this text.";
    let (title, message, advice) = match likeness {
        Likeness::Damaged => (
            JSON.problem,
            "This text may be a receipt that was cut or rewritten, so it cannot be checked.",
            GET_THE_ORIGINAL,
        ),
        Likeness::Encoded => (
            "Base64 was not opened",
            "Here is an attachment, or other text in base64, that may hold a receipt.",
            "Save the attachment, or decode the text, and give that as a file.",
        ),
        Likeness::NotJson => (
            "A signature outside JSON",
            "This text seems to have a signature, but only a receipt in JSON can be checked.",
            GET_THE_ORIGINAL,
        ),
    };
    checklist.facts.cause_title = Some((&JSON, title));
    let evidence = Evidence::says(message)
        .advise(advice)
        .at_bytes(FILE, 0..text.len());
    stop_at(checklist, &JSON, Outcome::Blocked, evidence);
    checklist.show(|| Document::plain(FILE, "File bytes", None, text.into()));
}

/// For bytes that should have been a JSON value.
pub fn check_unreadable(checklist: &mut Checklist, bytes: &[u8], error: &ReadError) {
    let mut shown = bytes;
    let (rule, evidence) = match error {
        ReadError::Syntax(error) => {
            let text = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
            let mut evidence = envelope::syntax_evidence("It is not JSON", error, text, FILE, 0);
            if bytes.contains(&0) {
                evidence =
                    evidence.guessing("It has zero bytes, as UTF-16 with no byte-order mark does.");
            }
            (&JSON, evidence)
        }
        ReadError::Undecodable("UTF-8") => (
            &ENCODING,
            envelope::bad_utf8_evidence("The text", bytes, FILE, 0),
        ),
        ReadError::Undecodable(_) => (
            &ENCODING,
            Evidence::says(format!("The text cannot be read: {error}.")),
        ),
        _ => {
            shown = &bytes[..bytes.len().min(EXCERPT_BYTES)];
            (&SIZE, Evidence::says(format!("It is not read: {error}.")))
        }
    };
    stop_at(checklist, rule, Outcome::Fail, evidence);
    checklist.show(|| Document::plain(FILE, "File bytes", None, shown.to_vec()));
}

/// Passes the envelope's rules before this one, and blocks those after it.
fn stop_at(checklist: &mut Checklist, rule: &'static Rule, outcome: Outcome, evidence: Evidence) {
    for earlier in envelope::RULES
        .iter()
        .take_while(|&&earlier| earlier != rule)
    {
        checklist.pass(earlier, Evidence::default);
    }
    checklist.record(rule, outcome, evidence);
    checklist.block_rest(rule);
}
