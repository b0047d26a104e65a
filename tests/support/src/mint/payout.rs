//! A made-up company's own layout, with a hash chain. Only a recipe describes it.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use serde_json::{Value, json};

use super::{Key, canonical, digest, with};

pub const PAYOUT_KEY_ID: &str = "payouts-2026";

pub const PAYOUT_RECIPE: &str = r#"# The payout log of a made-up company.
recipe_version = 1
name = "payouts"
match = { "/type" = "example.payout.v1" }
signature = "/signature/value"
encoding = "{base64url}"
omit = ["/signature"]
key_id = "/signature/kid"
time = "/paid_at"
says = "/status"
subject = "/invoice"
chain = { link = "/previous", encoding = "sha256:{hex}" }
"#;

impl Key {
    pub fn payout(&self, core: &Value) -> Value {
        let value = BASE64_URL_SAFE_NO_PAD.encode(self.sign(canonical(core).as_bytes()));
        with(
            core,
            "/signature",
            json!({"kid": PAYOUT_KEY_ID, "value": value}),
        )
    }
}

/// The cores of `count` payouts, each of which holds the digest of the one before.
pub fn payout_chain(count: usize) -> Vec<Value> {
    let mut chain = Vec::new();
    for number in 0..count {
        let minute = 9 * 60 + 17 * number;
        let core = json!({
            "type": "example.payout.v1",
            "invoice": format!("INV-{}", 20_417 + number),
            "amount": format!("{}.00 EUR", 1280 + number * 735 % 2000),
            "status": "PAID",
            "paid_at": format!("2026-08-14T{:02}:{:02}:00Z", minute / 60 % 24, minute % 60),
            "previous": chain.last().map(digest),
        });
        chain.push(core);
    }
    chain
}
