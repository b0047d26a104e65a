//! Drafts: what they find, and what they own up to.

use counterfoil::{Context, Draft, NoDraft, Sample, Status, learn};
use serde_json::{Value, json};
use support::mint::*;

use super::generator::Layout;
use super::writer::{as_file, write};
use super::{chains, signer, using};
use crate::common::{bare, listing, report, tree};

fn try_under(context: &Context, samples: &[Value]) -> Result<Draft, NoDraft> {
    let sample = |(number, value)| Sample {
        name: format!("line {number}"),
        value: tree(as_file(value)),
    };
    let samples: Vec<_> = (1..).zip(samples).map(sample).collect();
    learn(&samples, &context.trust, &|| false)
}

fn drafted(samples: &[Value]) -> String {
    let draft = try_under(&bare(&["signer"]), samples).unwrap();
    draft.recipe.text().to_owned()
}

/// The core with a signature over this text.
fn signed_as(core: &Value, text: &str) -> Value {
    with(core, "/sig", hex::encode(signer().sign(text.as_bytes())))
}

fn signed(core: &Value) -> Value {
    signed_as(core, &canonical(core))
}

#[track_caller]
fn assert_has(draft: &str, parts: &[&str]) {
    for part in parts {
        assert!(draft.contains(part), "no {part} in\n{draft}");
    }
}

/// Learns from three receipts. If that gives a draft, it must verify three more, and their chain.
fn is_learned(layout: &Layout) -> bool {
    let (receipts, texts): (Vec<_>, Vec<_>) = layout.chain(6).into_iter().unzip();
    let Ok(draft) = try_under(&bare(&["signer"]), &receipts[..3]) else {
        return false;
    };
    let text = draft.recipe.text();
    assert_eq!(draft.fitting, 3, "{layout:?}\n{text}");
    assert_eq!(draft.document.json_text(), Some(&*texts[0]));
    assert_has(text, &["match = ", "issued_at\"\n"]);
    assert!(!text.contains("allow_unsigned"));

    let context = using(text);
    for (receipt, signed) in receipts.iter().zip(&texts) {
        let report = report(as_file(receipt), &context);
        let claim = report.claim().map(|claim| claim.value());
        assert_eq!(claim, Some(tree(signed)), "{layout:?}\n{text}");
    }
    let ledger: Vec<_> = receipts.iter().map(as_file).collect();
    assert_eq!(chains(&ledger.join("\n"), &context), "[6]", "{text}");
    true
}

#[test]
fn every_random_layout_with_few_departures_is_learned() {
    let layouts = (0..).map(Layout::random);
    for layout in layouts.filter(|layout| layout.departures() <= 3).take(24) {
        assert!(is_learned(&layout), "{layout:?}");
    }
}

#[test]
#[ignore = "it takes minutes; run it with --release after changing a cost"]
fn most_random_layouts_are_learned_whatever_their_departures() {
    let learned = (0..60).map(Layout::random).filter(is_learned).count();
    println!("{learned} of 60 were learned");
    assert!(learned >= 47);
}

#[test]
fn an_added_member_and_an_edited_sample_are_both_named() {
    let genuine = |number| signed(&json!({"amount": number, "to": "ann"}));
    let samples = [
        with(&genuine(1), "/to", "bo"),
        genuine(2),
        with(&genuine(3), "/approved", true),
        genuine(4),
    ];
    let draft = drafted(&samples);
    assert_has(
        &draft,
        &[
            "fits 3 of 4",
            "/approved (in only 1 of 3)",
            "does not fit:\n#   line 1\n",
        ],
    );
    let report = report(&samples[2], &using(&draft));
    assert_eq!(crate::common::problems(&report), "warn envelope.unsigned");
}

#[test]
fn later_samples_settle_what_the_first_leaves_open() {
    let escaped = |core: Value| signed_as(&core, &write(&core, &["html_escapes"]));
    let plain = escaped(json!({"note": "a"}));
    let draft = drafted(std::slice::from_ref(&plain));
    assert_has(&draft, &["fit equally", "html_escapes"]);
    assert!(!draft.contains("style ="));
    let draft = drafted(&[plain, escaped(json!({"note": "a & b"}))]);
    assert_has(&draft, &["fits 2 of 2", "style = [\"html_escapes\"]"]);
}

#[test]
fn a_dropped_null_is_a_style_unless_a_sample_shows_it_to_be_unsigned() {
    let sample = |id: Value| with(&signed(&json!({"n": 1})), "/id", id);
    assert_has(
        &drafted(&[sample(Value::Null)]),
        &["omit = [\"/sig\"]", "nulls_dropped\"]"],
    );
    let draft = drafted(&[sample(Value::Null), sample(json!("seven"))]);
    assert_has(&draft, &["fits 2 of 2", "omit = [\"/sig\", \"/id\"]"]);
}

#[test]
fn it_finds_a_list_of_signed_members_and_a_prefix() {
    let core = json!({"b": 1, "e": 2, "a": 3, "c": 4, "d": 5, "f": 6, "g": 7});
    let draft = drafted(&[signed_as(&core, r#"{"b":1,"e":2}"#)]);
    assert_has(&draft, &["only = [\"/b\", \"/e\"]"]);

    let core = json!({"type": "refund.v2", "n": 1});
    let draft = drafted(&[signed_as(
        &core,
        &format!("refund.v2\0{}", canonical(&core)),
    )]);
    assert_has(&draft, &["prefix = \"refund.v2\\u0000\""]);
}

#[test]
fn receipts_are_found_in_wrappers_and_the_commonest_layout_wins() {
    let receipts: Vec<_> = (0..20)
        .map(|number| signed(&json!({"n": number})))
        .collect();
    let draft = drafted(&[json!({"page": 1, "items": receipts})]);
    assert_has(
        &draft,
        &["fits 20 of 20", "signature = \"/sig\"", "#   /page\n"],
    );

    let beside = json!({"pubkey": signer().hex(), "receipt": receipts[0]});
    assert_has(
        &drafted(&[beside]),
        &["signed = \"/receipt\"", "key = \"/pubkey\""],
    );

    let other = |core: Value| signer().payout(&core);
    let mut samples: Vec<_> = payout_chain(2).into_iter().map(other).collect();
    samples.push(receipts[0].clone());
    assert_has(
        &drafted(&samples),
        &["fits 2 of 3", "key_id = \"/signature/kid\""],
    );
}

#[test]
fn a_presented_key_is_tried_only_when_none_is_given_and_is_never_trusted() {
    let samples = [signed(&json!({"n": 1, "by": signer().spki()}))];
    let mut context = Context::default();
    let draft = try_under(&context, &samples).unwrap();
    assert_has(draft.recipe.text(), &["No key was given", "key = \"/by\""]);
    context.recipes.push(draft.recipe);
    assert_eq!(report(&samples[0], &context).status(), Status::Unverified);

    let tried = try_under(&bare(&["stranger"]), &samples).unwrap_err();
    assert_eq!(
        (tried.signatures, tried.keys, tried.was_cut_short),
        (1, 1, false)
    );
    assert!(tried.checks > 100);
}

#[test]
fn a_key_list_shows_which_member_is_the_key_id() {
    let entries = [
        Key::named("stranger").list_entry("a"),
        signer().list_entry("b"),
    ];
    let context = listing(Context::default(), &entries);
    let draft = try_under(&context, &[signed(&json!({"who": "b"}))]).unwrap();
    assert_has(draft.recipe.text(), &["key_id = \"/who\""]);
}

#[test]
fn a_samples_text_cannot_add_to_the_recipe() {
    let name = "x\"]\nallow_unsigned = [\"\"]\n\u{1b}[2J\u{202e}😀";
    let mut sample = signed(&json!({"n": 1}));
    sample[name] = json!(1);
    let samples = [Sample {
        name: name.to_owned(),
        value: tree(&sample),
    }];
    let draft = learn(&samples, &bare(&["signer"]).trust, &|| false).unwrap();
    let text = draft.recipe.text();
    assert!(text.bytes().all(|byte| matches!(byte, b'\n' | b' '..=b'~')));
    assert_eq!(
        crate::common::problems(&report(&sample, &using(text))),
        "warn envelope.unsigned"
    );
}

#[test]
fn a_very_wide_sample_is_learned() {
    let members = (0..3000).map(|number| (format!("{number}a"), json!("é".repeat(20))));
    assert_has(&drafted(&[signed(&members.collect())]), &["fits 1 of 1"]);
}

#[test]
fn it_stops_when_asked() {
    let samples = [Sample {
        name: String::new(),
        value: tree(signed(&json!({"n": 1}))),
    }];
    let tried = learn(&samples, &bare(&["signer"]).trust, &|| true).unwrap_err();
    assert_eq!((tried.checks, tried.was_cut_short), (0, true));
}
