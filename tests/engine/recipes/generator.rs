//! Makes up layouts from a seed, and signs receipts in them.

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use serde_json::{Value, json};
use sha2::{Digest, Sha256, Sha512};
use support::mint::sha256;

use super::signer;
use super::writer::write;

/// The same seed always gives the same choices.
struct Dice([u8; 32]);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = Sha256::digest(self.0).into();
        usize::from(u16::from_le_bytes([self.0[0], self.0[1]])) % limit
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

#[derive(Debug)]
pub struct Layout {
    /// The pointer to the signed object.
    pub signed: &'static str,
    signature: &'static str,
    encoding: (&'static str, &'static str),
    /// Each is `omit`, `blank` or `null`, with a pointer.
    pub exceptions: Vec<(&'static str, String)>,
    style: Vec<&'static str>,
    hash: &'static str,
}

impl Layout {
    pub fn random(seed: u32) -> Self {
        let mut dice = Dice(Sha256::digest(seed.to_le_bytes()).into());
        // The signed object, the signature, and the member that is kept out for its sake.
        let (signed, signature, own) = dice.pick(&[
            ("", "/signature", "/signature"),
            ("", "/x~1y", "/x~1y"),
            ("", "/proof/value", "/proof"),
            ("", "/proof/value", "/proof/value"),
            ("/body", "/sig", ""),
            ("/body", "/proof/value", ""),
            ("/body", "/body/seal", "/body/seal"),
        ]);
        let mut exceptions = Vec::new();
        if !own.is_empty() {
            let treatment = dice.pick(&["omit", "omit", "blank", "null"]);
            exceptions.push((treatment, own.to_owned()));
        }
        let mut members = vec!["/id", "/region", "/tags", "/zone", "/order/trace"];
        for _ in 0..dice.pick(&[0, 0, 1, 1, 2, 3]) {
            let member = members.swap_remove(dice.below(members.len()));
            exceptions.push(("omit", format!("{signed}{member}")));
        }
        let aspects: [&[_]; 5] = [
            &["", "", "unsorted_members"],
            &["", "", "", "spaced_json", "indented_json"],
            &[
                "",
                "",
                "",
                "",
                "ascii_escapes",
                "html_escapes",
                "slash_escapes",
                "ascii_escapes slash_escapes",
                "dotnet_escapes",
                "gson_escapes",
            ],
            &["", "", "python_numbers"],
            &["", "", "", "nulls_dropped"],
        ];
        let style = aspects
            .iter()
            .flat_map(|ids| dice.pick(ids).split_whitespace())
            .collect();
        let prefix = dice.pick(&["", "", "ed25519:", "z", "0x"]);
        Self {
            signed,
            signature,
            encoding: (prefix, dice.pick(&["hex", "base64", "base64url", "base58"])),
            exceptions,
            style,
            hash: dice.pick(&["", "", "", "sha256", "sha512", "sha256-hex", "sha256:hex"]),
        }
    }

    /// How far it is from RFC 8785 over all but the signature. An unsigned member counts twice.
    pub fn departures(&self) -> usize {
        let is_own = |pointer: &str| self.signature.starts_with(pointer);
        let unsigned = self
            .exceptions
            .iter()
            .filter(|(_, pointer)| !is_own(pointer));
        2 * unsigned.count() + self.style.len() + usize::from(!self.hash.is_empty())
    }

    /// The recipe that a person would write for it.
    pub fn recipe(&self) -> String {
        let (prefix, alphabet) = self.encoding;
        let mut text = format!(
            "recipe_version = 1\nname = \"random\"\nsignature = {:?}\nsigned = {:?}\n\
             encoding = \"{prefix}{{{alphabet}}}\"\nstyle = {:?}\n",
            self.signature, self.signed, self.style
        );
        for key in ["omit", "blank", "null"] {
            let exceptions = self.exceptions.iter().filter(|(own, _)| *own == key);
            let pointers: Vec<_> = exceptions.map(|(_, pointer)| pointer).collect();
            text += &format!("{key} = {pointers:?}\n");
        }
        if !self.hash.is_empty() {
            text += &format!("hash = {:?}\n", self.hash);
        }
        text
    }

    /// Receipts that each link to the one before, with the texts that are signed.
    pub fn chain(&self, count: usize) -> Vec<(Value, String)> {
        let mut chain: Vec<(Value, String)> = Vec::new();
        for number in 0..count {
            let previous = chain
                .last()
                .map_or("genesis".to_owned(), |(_, text)| sha256(text));
            let mut receipt = body(number, &previous);
            if !self.signed.is_empty() {
                receipt = json!({"body": receipt});
            }
            if self.signature == "/proof/value" {
                receipt["proof"] = json!({"kid": "key-1", "alg": "Ed25519"});
            }
            let text = self.signed_text(&receipt);
            let signature = self.encode(&signer().sign(&self.message(&text)));
            chain.push((set(&receipt, self.signature, signature.into()), text));
        }
        chain
    }

    fn signed_text(&self, receipt: &Value) -> String {
        let mut copy = set(receipt, self.signature, Value::Null);
        for (treatment, pointer) in &self.exceptions {
            copy = match *treatment {
                "blank" => set(&copy, pointer, "".into()),
                "null" => set(&copy, pointer, Value::Null),
                _ => remove(copy, pointer),
            };
        }
        write(copy.pointer(self.signed).unwrap(), &self.style)
    }

    fn message(&self, text: &str) -> Vec<u8> {
        match self.hash {
            "sha256" => Sha256::digest(text).to_vec(),
            "sha512" => Sha512::digest(text).to_vec(),
            "sha256-hex" => sha256(text).into(),
            "sha256:hex" => format!("sha256:{}", sha256(text)).into(),
            _ => text.into(),
        }
    }

    fn encode(&self, signature: &[u8]) -> String {
        let (prefix, alphabet) = self.encoding;
        let digits = match alphabet {
            "hex" => hex::encode(signature),
            "base64" => BASE64_STANDARD.encode(signature),
            "base64url" => BASE64_URL_SAFE_NO_PAD.encode(signature),
            _ => bs58::encode(signature).into_string(),
        };
        format!("{prefix}{digits}")
    }
}

fn set(value: &Value, pointer: &str, new: Value) -> Value {
    let mut copy = value.clone();
    let (parent, name) = pointer.rsplit_once('/').unwrap();
    copy.pointer_mut(parent).unwrap()[name.replace("~1", "/")] = new;
    copy
}

fn remove(mut value: Value, pointer: &str) -> Value {
    let (parent, name) = pointer.rsplit_once('/').unwrap();
    let object = value.pointer_mut(parent).unwrap().as_object_mut().unwrap();
    object.remove(&name.replace("~1", "/"));
    value
}

/// Each style writes it differently.
fn body(number: usize, previous: &str) -> Value {
    json!({
        "schema": "example.order.v1",
        "id": format!("order-{number}"),
        "issued_at": format!("2026-08-14T09:{number:02}:00Z"),
        "region": "eu",
        "zone": number,
        "tags": ["a", number, null],
        "reviewer": null,
        "previous": previous,
        "order": {
            "price": 12.0 + number as f64,
            "note": "Zürich <a&b> 'c'=\"d\"+/ 😀",
            "trace": hex::encode(Sha512::digest([number as u8])),
            "coupon": null,
        },
    })
}
