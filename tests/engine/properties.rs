//! Seeded properties of every verdict.

use std::sync::LazyLock;

use counterfoil::{Context, Outcome, Status};
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};
use support::mint::*;

use crate::common::*;
use crate::generate::{any_json, config};

static GENUINE: LazyLock<Vec<(Value, Context)>> = LazyLock::new(genuine);

/// Writes a value with its members shuffled, and with white space and escapes, as `choices`
/// dictate.
fn relaid(value: &Value, choices: &mut dyn Iterator<Item = u8>) -> String {
    let gap = ["", " ", "\r\n", "\t "][usize::from(choices.next().unwrap() % 4)];
    let text = match value {
        Value::String(text) => {
            let mut write = |c: char| match choices.next().unwrap().is_multiple_of(3)
                || c < ' '
                || "\"\\".contains(c)
            {
                true => c
                    .encode_utf16(&mut [0; 2])
                    .iter()
                    .map(|unit| format!("\\u{unit:04X}"))
                    .collect(),
                false => c.to_string(),
            };
            format!("\"{}\"", text.chars().map(&mut write).collect::<String>())
        }
        Value::Array(elements) => {
            format!(
                "[{}]",
                elements
                    .iter()
                    .map(|element| relaid(element, choices))
                    .collect::<Vec<_>>()
                    .join(",")
            )
        }
        Value::Object(members) => {
            let mut members: Vec<_> = members
                .iter()
                .map(|(name, value)| {
                    (
                        choices.next(),
                        format!(
                            "{}:{}",
                            relaid(&json!(name), choices),
                            relaid(value, choices)
                        ),
                    )
                })
                .collect();
            members.sort();
            format!(
                "{{{}}}",
                members
                    .into_iter()
                    .map(|(_, member)| member)
                    .collect::<Vec<_>>()
                    .join(",")
            )
        }
        scalar => scalar.to_string(),
    };
    format!("{gap}{text}{gap}")
}

fn strings(value: &Value, pointer: String, found: &mut Vec<String>) {
    match value {
        Value::String(_) => found.push(pointer),
        Value::Array(elements) => elements
            .iter()
            .enumerate()
            .for_each(|(index, element)| strings(element, format!("{pointer}/{index}"), found)),
        Value::Object(members) => members
            .iter()
            .for_each(|(name, member)| strings(member, format!("{pointer}/{name}"), found)),
        _ => {}
    }
}

/// The signed statement of a genuine receipt, and the receipt with that statement replaced.
fn statement(receipt: &Value, context: &Context) -> (Value, impl Fn(&str, Value) -> Value) {
    let signed: Value =
        serde_json::from_str(report(receipt, context).claim().unwrap().text()).unwrap();
    (
        signed.clone(),
        move |pointer: &str, value: Value| match receipt.get("payload_hex") {
            Some(_) => with(
                receipt,
                "/payload_hex",
                hex::encode(compact(&with(&signed, pointer, value))),
            ),
            None => with(receipt, pointer, value),
        },
    )
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn no_changed_value_verifies(sample: Index, member: Index, value in any_json()) {
        let (receipt, context) = sample.get(&GENUINE);
        let ((signed, replace), mut pointers) = (statement(receipt, context), Vec::new());
        strings(&signed, String::new(), &mut pointers);
        let changed = replace(member.get(&pointers).as_str(), value);
        for report in reports(compact(&changed), context) {
            prop_assert!(!report.is_authentic());
        }
    }

    #[test]
    fn layout_order_and_escapes_change_no_verdict(
        sample: Index,
        is_edited: bool,
        choices: [u8; 31]
    ) {
        let (receipt, context) = sample.get(&GENUINE);
        let receipt = if is_edited { with(receipt, "/verdict", "FAIL") } else { receipt.clone() };
        let plain = report(&receipt, context);
        let other = report(relaid(&receipt, &mut choices.into_iter().cycle()), context);
        prop_assert_eq!(plain.status() == Status::Verified, !is_edited);
        prop_assert_eq!(outcomes(&plain), outcomes(&other));
        prop_assert_eq!(plain.signed_bytes(), other.signed_bytes());
        prop_assert_eq!(
            plain.claim().map(|claim| claim.value()),
            other.claim().map(|claim| claim.value())
        );
    }

    #[test]
    fn the_signed_bytes_of_any_record_are_its_canonical_form(
        strings in prop::collection::vec(("[ -~]{0,3}|(?s:.{0,3})", "(?s:.{0,6})"), 0..4),
        other in prop::option::of(any_json()),
    ) {
        let mut core = passing();
        let added = strings.into_iter()
            .map(|(name, text)| (name, text.into()))
            .chain(other.map(|other| ("other".into(), other)));
        core.as_object_mut().unwrap().extend(added);
        let report = report(evaluated(&core), &trusting());
        prop_assert_eq!(report.signed_bytes().unwrap(), canonical(&core).into_bytes());
    }

    /// `canonical` is serde_json_canonicalizer, which shares no code with the engine.
    #[test]
    fn the_writer_agrees_with_another_implementation_of_rfc_8785(
        value in any_json(),
        choices: [u8; 31]
    ) {
        let parsed = tree(relaid(&value, &mut choices.into_iter().cycle()));
        let text = String::from_utf8(parsed.canonical()).unwrap();
        prop_assert_eq!(&text, &canonical(&value));
        prop_assert_eq!((tree(&text).canonical(), tree(&text)), (text.into_bytes(), parsed));
    }
}

proptest! {
    #![proptest_config(config(100))]

    /// Digests come from the style writer, whose default must therefore be RFC 8785.
    #[test]
    fn any_body_links_by_its_canonical_digest(value in any_json()) {
        let action = Action::new(&json!({"value": value}));
        let receipt = evaluated(&evaluation(&action.action_ref, "PASS"));
        let report = report(receipt, &supplying(&[action.material]));
        prop_assert_eq!(report.check("replay.body_digest").unwrap().outcome, Outcome::Pass);
    }
}
