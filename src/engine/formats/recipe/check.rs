//! Checks a receipt by the recipe that matches it.

use std::sync::Arc;

use super::Recipe;
use super::coverage::Coverage;
use super::layout::{Layout, Wrapping};
use crate::engine::formats::envelope::{self, Limits};
use crate::engine::formats::signature_only::{
    self, ENCODING, Fault, MEMBERS, OfferedSignature, Signing, UNSIGNED,
};
use crate::engine::formats::{Context, Handler, Receipt, has_rules_of_its_own};
use crate::engine::json::{Json, Number, Numbers, Object, Text, lies_within, quoted};
use crate::engine::report::{
    Checklist, Document, Evidence, FILE, Fact, Format, Hints, Home, PAYLOAD, Rule, StatedTime,
    listed,
};
use crate::engine::signature::{self, ReceiptTime};
use crate::engine::statement::Statement;
use crate::engine::trust::Signature;

const RECEIPT: &str = "Receipt";

static NUMBERS: Rule = Rule {
    id: "payload.numbers",
    group: &PAYLOAD,
    title: "Integers are exact",
    problem: "An integer is rounded",
    text: "No signed integer is so long that the signed text rounds it.",
    source: "RFC 8785 section 3.2.2.3",
    advice: "Its last digits are not signed. Ask the signer to write it as a string.",
};

static FORMAT: Format = signature_only::format(
    "recipe",
    "recipe",
    &[
        envelope::RULES,
        &[&MEMBERS, &ENCODING, &UNSIGNED],
        signature::RULES,
        signature::STANDING_RULES,
        &[&NUMBERS],
    ],
);

static READING_RULES: [&Rule; 2] = [&MEMBERS, &ENCODING];

#[derive(Debug)]
pub struct ByRecipe;

fn matching<'a>(receipt: &Json, recipes: &'a [Recipe]) -> impl Iterator<Item = &'a Layout> {
    recipes
        .iter()
        .map(Recipe::layout)
        .filter(|layout| layout.matches(receipt))
}

impl Handler for ByRecipe {
    fn format(&self) -> &'static Format {
        &FORMAT
    }

    fn recognises(&self, object: &Object, recipes: &[Recipe]) -> bool {
        !recipes.is_empty()
            && matching(&Json::Object(object.clone()), recipes)
                .next()
                .is_some()
    }

    fn check(&self, checklist: &mut Checklist, receipt: &Receipt, context: &Context) {
        let layouts: Vec<_> = matching(&receipt.value, &context.recipes).collect();
        checklist.facts.recipe = layouts.first().map(|layout| layout.name.as_str().into());
        if envelope::check_text(checklist, receipt, Limits::None).is_err() {
            return;
        }
        let checked = match layouts[..] {
            [layout] => check_by(layout, checklist, receipt, context),
            _ => {
                let names = listed(layouts.iter().map(|layout| quoted(&layout.name)), " and ");
                let evidence =
                    Evidence::says(format!("{} recipes match it: {names}.", layouts.len()))
                        .advise("Use one of them, or give each a match that tells them apart.");
                Err(Fault::blocked(
                    &envelope::FORMAT,
                    evidence.at(FILE, &receipt.pointer),
                ))
            }
        };
        if let Err(fault) = checked {
            fault.stop(checklist);
        }
    }

    fn unsigned_parts(&self, receipt: &Json, recipes: &[Recipe]) -> Vec<String> {
        let layout = matching(receipt, recipes).next();
        layout.map_or(Vec::new(), |layout| {
            layout.coverage.unsigned_parts(receipt, &[])
        })
    }
}

fn check_by(
    layout: &Layout,
    checklist: &mut Checklist,
    receipt: &Receipt,
    context: &Context,
) -> Result<(), Fault> {
    let value = &receipt.value;
    let signed = layout.coverage.signed_part(value);
    if signed
        .as_ref()
        .and_then(Json::as_object)
        .is_some_and(has_rules_of_its_own)
    {
        let evidence = Evidence::says(
            "What it signs is a record of a built-in format, whose rules a recipe would skip.",
        )
        .advise("Ask for the receipt in that format's own envelope.");
        return Err(Fault::blocked(
            &envelope::FORMAT,
            evidence.at(FILE, &receipt.pointer),
        ));
    }
    envelope::pass_format(checklist, &layout.name, FILE, &receipt.pointer);
    envelope::check_wrapper(
        checklist,
        receipt,
        signed.as_ref().and_then(Json::as_object),
    );
    let Some(signed) = signed else {
        let message = format!(
            "{} is not an object, so nothing is signed.",
            quoted(&layout.coverage.signed)
        );
        return Err(Fault::failed(
            &MEMBERS,
            Evidence::says(message).at(FILE, &receipt.pointer),
        ));
    };

    let statement = Statement::new(layout.style.write(&signed), layout.framing.clone());
    note_facts(layout, checklist, value, &signed);
    check_signature(layout, checklist, value, &signed, &statement, context);
    check_numbers(layout, checklist, &signed);

    let excused = layout.excused();
    let mut unsigned = layout.coverage.unsigned_parts(value, &excused);
    unsigned.retain(|part| !excused.iter().any(|excused| lies_within(part, excused)));
    envelope::check_unsigned(checklist, &UNSIGNED, RECEIPT, "", &unsigned);

    let chain = layout.chain.as_ref();
    checklist.facts.link =
        chain.map(|chain| Box::new(chain.link_of(value, &statement.text, layout.style)));
    checklist.show(|| Document {
        home: Home::At(receipt.pointer.clone()),
        ..document(&layout.coverage, &layout.framing, value, &statement)
    });
    if layout.framing.hash.is_some() {
        checklist.show(|| Document::hash(&statement.message()));
    }
    Ok(())
}

/// A string as it is, and any other scalar as JSON.
fn as_text(value: &Json) -> Option<Text> {
    match value {
        Json::String(text) => Some(Text::new(&**text)),
        Json::Number(_) | Json::Bool(_) => Some(value.preview().into()),
        _ => None,
    }
}

/// A fact is read from what is signed. If it is not there, it is read from the file as a claim.
fn note_facts(layout: &Layout, checklist: &mut Checklist, receipt: &Json, signed: &Json) {
    let mut read = |fact: Fact, pointer: &Option<String>| {
        let pointer = pointer.as_deref()?;
        if layout.coverage.covers(pointer) {
            return signed.at(layout.coverage.relative(pointer)?);
        }
        checklist.facts.unsigned.push(fact);
        receipt.at(pointer)
    };
    let time = read(Fact::Time, &layout.time).and_then(StatedTime::from_json);
    let says = read(Fact::Says, &layout.says).and_then(as_text);
    let subject = read(Fact::Subject, &layout.subject).and_then(as_text);
    checklist.facts.time = time;
    checklist.facts.says = says;
    checklist.facts.subject = subject;
}

fn check_signature(
    layout: &Layout,
    checklist: &mut Checklist,
    receipt: &Json,
    signed: &Json,
    statement: &Arc<Statement>,
    context: &Context,
) {
    let at = |pointer: &Option<String>| receipt.at(pointer.as_deref()?);
    let key_id = at(&layout.key_id).and_then(as_text);
    let candidate = OfferedSignature {
        statement: statement.clone(),
        signature: read_signature(layout, receipt),
        spelling: receipt.at(&layout.signature).and_then(Json::as_str),
        key_id: key_id.as_deref(),
        key_id_is_signed: layout
            .key_id
            .as_ref()
            .is_some_and(|pointer| layout.coverage.covers(pointer)),
        presented: at(&layout.key).and_then(signature_only::presented_key),
    };
    let signed_time_at = layout
        .time
        .as_deref()
        .filter(|pointer| layout.coverage.covers(pointer));
    let time = match (signed_time_at, &checklist.facts.time) {
        (Some(pointer), Some(stated)) => ReceiptTime::At(stated.time, pointer),
        _ => ReceiptTime::Absent,
    };
    let signing = Signing {
        trust: &context.trust,
        document: RECEIPT,
        reading_rules: &READING_RULES,
        time,
    };
    signing.check(checklist, vec![candidate], || Hints {
        written_from: Some((signed.clone(), layout.style)),
        time: signed_time_at
            .and_then(|pointer| layout.coverage.relative(pointer))
            .map(str::to_owned),
        ..Hints::default()
    });
}

fn read_signature(layout: &Layout, receipt: &Json) -> Result<Signature, Fault> {
    let place = &layout.signature;
    let Some(found) = receipt.at(place) else {
        let evidence = Evidence::says(format!("It has no signature at {}.", quoted(place)));
        return Err(Fault::failed(&MEMBERS, evidence.at(RECEIPT, "")));
    };
    layout.signature_in(receipt).ok_or_else(|| {
        let evidence = Evidence::says("The signature is not 64 bytes in the recipe's encoding.")
            .expected(layout.encoding.to_string(), found.preview());
        Fault::failed(&ENCODING, evidence.at(RECEIPT, place))
    })
}

fn check_numbers(layout: &Layout, checklist: &mut Checklist, signed: &Json) {
    let is_rounded = |value: &Json| {
        value
            .as_number()
            .is_some_and(Number::is_rounded_by_rfc_8785)
    };
    let rounds = layout.style.numbers == Numbers::Doubles && signed.any(&is_rounded);
    checklist.require(&NUMBERS, !rounds, || {
        let pointer = signed
            .pointer_to(|_, value| is_rounded(value))
            .unwrap_or_default();
        Evidence::says("The file has an integer that the signed text rounds.").at(
            RECEIPT,
            [layout.coverage.signed.as_str(), &pointer].concat(),
        )
    });
}

/// The receipt, with the bytes that its signed part gives.
pub fn document(
    coverage: &Coverage,
    wrapping: &Wrapping,
    receipt: &Json,
    statement: &Statement,
) -> Document {
    let bytes = statement.framing.preimage(&statement.text).into_owned();
    let bytes_name = if wrapping.hash.is_some() {
        "Text, signed as its hash"
    } else {
        "Signed bytes"
    };
    Document {
        json: wrapping.prefix.len()..bytes.len(),
        json_pointer: coverage.signed.clone(),
        blanked: [&coverage.blank[..], &coverage.null].concat(),
        ..Document::signed(RECEIPT, bytes_name, Some(receipt.clone()), bytes)
    }
}
