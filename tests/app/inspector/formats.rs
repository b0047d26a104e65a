//! Other formats: what is decoded is tied to the signed bytes, and nothing else looks signed.

use counterfoil::app::inspector::Effect;
use support::mint::*;

use super::*;
use crate::common::*;

const KEY: &str = "--key fixtures/keys/other.pub";

fn at(arguments: &str, keys: &str, wanted: &str) -> Driver {
    let mut driver = Driver::open(arguments);
    driver
        .resize(200, 50)
        .press(keys)
        .press("Tab /")
        .write(wanted)
        .press("Enter");
    driver
}

#[test]
fn a_member_of_a_jws_lights_its_own_base64() {
    let token = sample("other/token.jws");
    for (wanted, part) in [("INV-20417", 1), ("pay-2026", 0)] {
        let mut driver = at(&format!("fixtures/other/token.jws {KEY}"), "", wanted);
        assert_has(driver.screen(), "signed?   Yes.");
        let encoded = token.split('.').nth(part).unwrap();
        let lit = lit(&mut driver);
        let own = lit
            .iter()
            .filter(|text| encoded.contains(text.as_str()))
            .max_by_key(|text| text.len())
            .unwrap();
        // Four characters stand for three bytes.
        let start = encoded.find(own.as_str()).unwrap();
        let decoded =
            base64::Engine::decode(&base64::prelude::BASE64_URL_SAFE_NO_PAD, encoded).unwrap();
        let member = String::from_utf8_lossy(&decoded[start * 3 / 4..(start + own.len()) * 3 / 4])
            .into_owned();
        assert_has(&member, wanted);
        assert!(member.matches('"').count() == 4, "{member}");
    }
}

#[test]
fn a_member_of_a_dsse_payload_lights_its_bytes() {
    let mut driver = at(
        &format!("fixtures/other/envelope.json {KEY}"),
        "",
        "ledger-1.4.0",
    );
    assert_has(
        lit(&mut driver).concat(),
        "\"name\":\"ledger-1.4.0.tar.gz\"",
    );
}

#[test]
fn what_a_recipe_leaves_out_or_blanks_is_unsigned() {
    let folder = Folder::new();
    let signed = r#"{"memo":"","paid":"twelve"}"#;
    let signature = hex::encode(Key::named("other").sign(signed.as_bytes()));
    let body = serde_json::json!({"paid": "twelve", "memo": "blanked"});
    let receipt = serde_json::json!({"body": body, "beside": "outside", "sig": signature});
    let recipe = "recipe_version = 1\nname = 'mine'\nsignature = '/sig'\n\
        encoding = '{hex}'\nsigned = '/body'\nblank = ['/body/memo']";
    let arguments = format!(
        "{} {KEY} --recipe {}",
        folder.put("a.json", receipt.to_string()),
        folder.put("mine.toml", recipe)
    );
    for (wanted, answer) in [("twelve", "Yes."), ("blanked", "No."), ("outside", "No.")] {
        assert_has(
            at(&arguments, "", wanted).screen(),
            &format!("signed?   {answer}"),
        );
    }
    assert_has(
        at(&arguments, "", "twelve").press("h").screen(),
        "signed?   Only in part",
    );
    assert_has(
        lit(&mut at(&arguments, "", "twelve")).concat(),
        "\"paid\":\"twelve\"",
    );
}

#[test]
fn an_unknown_layout_shows_what_seems_signed_and_stays_unverified() {
    let mut driver = Driver::open(&format!("fixtures/other/payouts.jsonl {KEY}"));
    let screen = driver.resize(160, 48).press("2 Enter").screen();
    assert_has(&screen, "? UNVERIFIED");
    assert_has(&screen, "NOT A VERDICT");
    assert_has(
        screen
            .lines()
            .find(|line| line.contains("\"kid\": "))
            .unwrap(),
        "unsigned",
    );
    assert_has(driver.press("Tab").screen(), "A draft proves nothing");
    let copied = driver.press("y d").effects.pop();
    assert!(matches!(copied, Some(Effect::Copy(recipe)) if recipe.contains("recipe_version = 1")));
    assert_eq!(exit(&driver), 3);
}
