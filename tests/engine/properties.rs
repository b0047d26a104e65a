//! Seeded properties of every verdict.

use std::sync::LazyLock;

use counterfoil::{Context, Effort, Outcome, Report, Status};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use support::mint::*;

use crate::common::*;

static GENUINE: LazyLock<Vec<(Value, Context)>> = LazyLock::new(genuine);

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(8785),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    }
}

fn any_json() -> impl Strategy<Value = Value> {
    let text = || prop::collection::vec(any::<char>(), 0..6).prop_map(String::from_iter);
    let double = any::<f64>().prop_map(Value::from);
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i32>().prop_map(Value::from),
        double,
        text().prop_map(Value::from)
    ];
    leaf.prop_recursive(4, 40, 6, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..5).prop_map(Value::from),
            prop::collection::vec((text(), inner), 0..20).prop_map(Value::from_iter)
        ]
    })
}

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

fn outcomes(report: &Report) -> Vec<(&'static str, Outcome)> {
    report
        .checks()
        .iter()
        .map(|check| (check.rule.id, check.outcome))
        .collect()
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
    #![proptest_config(config(400))]

    #[test]
    fn no_changed_byte_verifies(sample: Index, at: Index, byte: u8) {
        let (receipt, context) = sample.get(&GENUINE);
        let mut bytes = receipt.to_string().into_bytes();
        let at = at.index(bytes.len());
        // Printable bytes get furthest into the checks.
        let byte = b' ' + byte % 95;
        prop_assume!(bytes[at] != byte);
        bytes[at] = byte;
        for report in reports(&bytes, context) {
            prop_assert!(report.status() != Status::Verified && report.claim().is_none());
        }
    }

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

    #[test]
    fn the_canonical_form_is_a_fixed_point_with_the_same_value(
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

proptest! {
    #![proptest_config(config(15))]

    #[test]
    fn one_changed_character_is_found_with_its_original(
        sample: Index,
        member: Index,
        at: Index,
        new in "[0-9A-Za-z]"
    ) {
        let (receipt, context) = sample.get(&GENUINE);
        let ((signed, replace), mut pointers) = (statement(receipt, context), Vec::new());
        strings(&signed, String::new(), &mut pointers);
        let selectors =
            ["/schema_id", "/evaluator_id", "/executor_id", "/publisher/id", "/verifier_kid"];
        pointers.retain(|pointer| !selectors.contains(&pointer.as_str()));
        let pointer = member.get(&pointers);
        let original = signed.pointer(pointer).unwrap();
        let mut characters: Vec<_> = original.as_str().unwrap().chars().collect();
        let places: Vec<_> = (0..characters.len())
            .filter(|&at| characters[at].is_ascii_alphanumeric())
            .filter(|&at| !new.starts_with(characters[at]))
            .collect();
        let (at, new) = (*at.get(&places), new.chars().next().unwrap());
        let was = std::mem::replace(&mut characters[at], new);

        let report = report(replace(pointer, String::from_iter(characters).into()), context);
        let diagnosis = report.diagnose(&context.trust, Effort::Full).unwrap();
        let [finding] = diagnosis.proof.unwrap().findings.try_into().unwrap();
        prop_assert_eq!(finding.pointer.as_ref(), Some(pointer));
        prop_assert_eq!(finding.signed_value, Some(original.to_string()));
        let sentence = format!("has {new} at character {}, where {was} was signed.", at + 1);
        prop_assert!(finding.id != "character_changed" || finding.message.ends_with(&sentence));
    }
}
