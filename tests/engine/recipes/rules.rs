//! What a recipe may say, and how a receipt is judged by it.

use counterfoil::{Context, Fact, Recipe, Status};
use serde_json::{Value, json};
use support::mint::*;

use super::generator::Layout;
use super::writer::as_file;
use super::{chains, recipe, signer, using};
use crate::common::{bare, given, passing, problems, report, tree};

const HEAD: &str =
    "recipe_version = 1\nname = \"test\"\nsignature = \"/sig\"\nencoding = \"{hex}\"\n";

fn plain(more: &str) -> String {
    format!("{HEAD}omit = [\"/sig\", \"/extra\"]\n{more}")
}

fn signed_by(key: &Key, core: &Value) -> Value {
    with(
        core,
        "/sig",
        hex::encode(key.sign(canonical(core).as_bytes())),
    )
}

#[test]
fn a_recipe_that_cannot_be_used_gives_its_line() {
    let cases = [
        (HEAD.to_owned(), 3, "among the signed bytes"),
        (plain("colour = 1"), 6, "colour"),
        (plain("hash = \"md5\""), 6, "sha256"),
        (plain("\nstyle = [\"tidy\"]"), 7, "unsorted_members"),
        (
            plain("style = [\"spaced_json\", \"indented_json\"]"),
            6,
            "contradicts",
        ),
        (plain("time = \"at\""), 6, "JSON Pointer"),
        (plain("only = [\"/a/b\"]"), 6, "direct member"),
        (plain("blank = [\"\"]"), 6, "nothing signed"),
        (
            plain("chain = { link = \"/extra\", encoding = \"{hex}\" }"),
            6,
            "not signed",
        ),
        (plain("says = "), 6, ""),
        (plain("").replace("{hex}", "hex"), 4, "{base58}"),
        (
            plain("novel = 1").replace("version = 1", "version = 2"),
            1,
            "recipe_version 1",
        ),
    ];
    for (text, line, cause) in cases {
        let error = Recipe::parse(text.as_bytes()).unwrap_err();
        assert!(
            error.line == line && error.cause.contains(cause),
            "{error}\n{text}"
        );
    }
}

#[test]
fn the_stored_version_1_recipe_keeps_its_meaning() {
    let text = r#"{"at": 1786698000, "data": {"order": "\u00e9", "state": "PAID"}, "id": "", "mac": null, "prev": "genesis-1", "type": "stored.v1", "v": 1.0}"#;
    let message = format!("sha256:{}", sha256(format!("stored\n{text}")));
    let value = bs58::encode(signer().sign(message.as_bytes())).into_string();
    let receipt = json!({
        "body": {
            "type": "stored.v1", "v": 1.0, "at": 1_786_698_000, "id": "7", "prev": "genesis-1",
            "data": {"order": "é", "state": "PAID", "cached": true}, "note": "later",
        },
        "seal": {"value": format!("sig:{value}"), "kid": "one", "key": signer().hex()},
    });
    let context = using(include_str!("../stored/recipe-v1.toml"));
    let report = report(&receipt, &context);
    assert_eq!(problems(&report), "");
    assert_eq!(report.claim().unwrap().value(), tree(text));
    assert_eq!((report.says(), report.subject()), (Some("PAID"), Some("é")));
    assert_eq!(report.time().unwrap().unix(), 1_786_698_000);
    assert_eq!(chains(&compact(&receipt), &context), "[1]");
}

#[test]
fn a_change_to_a_signed_member_never_verifies_and_any_other_leaves_the_claim() {
    for seed in 0..60 {
        let layout = Layout::random(seed);
        let context = using(&layout.recipe());
        let (receipt, text) = layout.chain(1).remove(0);
        let claim = |receipt: &Value| {
            report(as_file(receipt), &context)
                .claim()
                .map(|claim| claim.value())
        };
        assert_eq!(claim(&receipt), Some(tree(&text)), "{layout:?}");

        for member in [
            "/id",
            "/region",
            "/tags",
            "/reviewer",
            "/order/trace",
            "/order/new",
        ] {
            let pointer = format!("{}{member}", layout.signed);
            let is_unsigned = layout.exceptions.iter().any(|(_, other)| *other == pointer);
            let expected = is_unsigned.then(|| tree(&text));
            assert_eq!(
                claim(&with(&receipt, &pointer, "changed")),
                expected,
                "{pointer} {layout:?}"
            );
        }
    }
}

#[test]
fn an_unsigned_member_warns_and_is_only_a_claim() {
    let receipt = with(&signed_by(&signer(), &json!({"n": 1})), "/extra", "PAID");
    let warned = report(&receipt, &using(&plain("says = \"/extra\"")));
    assert_eq!(problems(&warned), "warn envelope.unsigned");
    assert!(!warned.vouches_for(Fact::Says));

    let excused = report(&receipt, &using(&plain("allow_unsigned = [\"/extra\"]")));
    assert_eq!(problems(&excused), "");
    assert_eq!(excused.claim().unwrap().value(), tree(json!({"n": 1})));
}

#[test]
fn a_key_inside_the_receipt_is_never_trusted() {
    let forger = Key::named("forger");
    let receipt = signed_by(&forger, &json!({"kid": "one", "key": forger.hex()}));
    let text = plain("key = \"/key\"\nkey_id = \"/kid\"");
    let mut context = Context::default();
    context.recipes.push(recipe(&text));
    assert_eq!(report(&receipt, &context).status(), Status::Unverified);
    assert_eq!(report(&receipt, &using(&text)).status(), Status::Unverified);
    context
        .trust
        .add_key_for("one", given(&signer()), "signer")
        .unwrap();
    assert_eq!(
        problems(&report(&receipt, &context)),
        "fail signature.valid"
    );
}

#[test]
fn a_rounded_integer_fails() {
    let receipt = signed_by(&signer(), &json!({"n": 9_007_199_254_740_992_u64}));
    let edited = with(&receipt, "/n", 9_007_199_254_740_993_u64);
    assert_eq!(problems(&report(&receipt, &using(&plain("")))), "");
    assert_eq!(
        problems(&report(&edited, &using(&plain("")))),
        "fail payload.numbers"
    );
}

#[test]
fn a_receipt_needs_exactly_one_recipe() {
    let receipt = signed_by(&signer(), &json!({"n": 1}));
    assert_eq!(
        problems(&report(&receipt, &bare(&["signer"]))),
        "blocked envelope.format"
    );
    let mut context = using(&plain(""));
    context
        .recipes
        .push(recipe(&plain("").replace("test", "twin")));
    assert_eq!(
        problems(&report(&receipt, &context)),
        "blocked envelope.format"
    );
}

#[test]
fn a_recipe_is_no_way_around_a_built_in_format() {
    let signature = signer().sign(canonical(&passing()).as_bytes());
    let receipt = json!({"body": passing(), "sig": hex::encode(signature)});
    let report = report(&receipt, &using(&format!("{HEAD}signed = \"/body\"")));
    assert_eq!(problems(&report), "blocked envelope.format");
}
