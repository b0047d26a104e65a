//! The forms in which a key can be given, and those that are refused.

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use counterfoil::{GivenKey, KeyError};
use serde_json::{Value, json};
use support::mint::*;

use crate::common::*;

/// OpenSSL made it for the disposable key "evaluator".
const CERTIFICATE: &str = include_str!("stored/evaluator.crt");

pub fn publication(key: &Key) -> Value {
    json!({
        "schema_id": "ds.defaultsettlement_publication_key.v0.1",
        "key_alg": "ed25519",
        "public_key": key.spki(),
        "publication_key_fingerprint": key.fingerprint()
    })
}

pub fn parse(text: impl ToString) -> Result<GivenKey, KeyError> {
    GivenKey::parse(text.to_string().as_bytes())
}

fn pem(label: &str, base64: &str) -> String {
    format!("-----BEGIN {label}-----\n{base64}\n-----END {label}-----\n")
}

fn openssh(key: &Key) -> String {
    let blob = [b"\0\0\0\x0bssh-ed25519\0\0\0\x20", &key.raw()[..]].concat();
    format!("ssh-ed25519 {} me@example", BASE64_STANDARD.encode(blob))
}

fn text_forms(key: &Key) -> Vec<String> {
    let pem = pem("PUBLIC KEY", &key.spki());
    vec![
        key.hex(),
        format!("0x{}", key.hex()),
        format!("\u{feff} {}\n", key.hex().to_uppercase()),
        hex::encode(key.der()),
        key.spki(),
        BASE64_STANDARD.encode(key.raw()),
        BASE64_URL_SAFE_NO_PAD.encode(key.raw()),
        BASE64_URL_SAFE_NO_PAD.encode(key.der()),
        pem.replace('\n', "\r\n"),
        pem.replace('\n', "\\n"),
        pem.replace('\n', " "),
        format!("Hello,\n> {}\nRegards", pem.replace('\n', "\n> ")),
        pem,
        openssh(key),
        key.did(),
        format!("{}#{}", key.did(), key.multibase()),
        key.multibase(),
        key.list_entry("a").to_string(),
        pretty(&publication(key)),
    ]
}

fn fingerprint_of(bytes: &[u8]) -> Result<String, KeyError> {
    Ok(GivenKey::parse(bytes)?
        .public()
        .unwrap()
        .fingerprint()
        .to_string())
}

/// Among this many keys, some begin or end with a byte that looks like white space or like `z`.
#[test]
fn every_form_gives_the_same_key() {
    for number in 0..200 {
        let key = Key::named(&number.to_string());
        let mut forms = vec![
            key.raw().to_vec(),
            [&key.raw()[..], b"\n"].concat(),
            key.der(),
            [b" ", &key.der()[..], b"\r\n"].concat(),
            utf16(&key.hex(), u16::to_be_bytes),
            utf16(&key.list_entry("a").to_string(), u16::to_le_bytes),
        ];
        forms.extend(text_forms(&key).into_iter().map(String::into_bytes));
        for form in forms {
            assert_eq!(
                fingerprint_of(&form),
                Ok(key.fingerprint()),
                "{}",
                form.escape_ascii()
            );
        }
    }
}

#[test]
fn a_certificate_gives_its_key_alone_and_the_report_says_so() {
    let base64: String = CERTIFICATE
        .lines()
        .filter(|line| !line.starts_with('-'))
        .collect();
    for form in [CERTIFICATE.into(), BASE64_STANDARD.decode(base64).unwrap()] {
        let mut context = bare(&[]);
        context
            .trust
            .add_key(GivenKey::parse(&form).unwrap(), "a.crt")
            .unwrap();
        let report = report(evaluated(&passing()), &context);
        assert_eq!(problems(&report), "");
        assert!(report.key().unwrap().origin().contains("certificate"));
    }
}

#[test]
fn an_unusable_key_is_refused_by_name() {
    let key = Key::named("evaluator");
    let jwk = key.list_entry("a");
    let der =
        |head: &str| BASE64_STANDARD.encode([hex::decode(head).unwrap(), vec![7; 32]].concat());
    let private = der("302e020100300506032b657004220420");
    let other = |name: &str| KeyError::OtherAlgorithm(name.to_owned());
    for (text, error) in [
        ("abc".to_owned(), KeyError::Unrecognised),
        (String::new(), KeyError::Unrecognised),
        (json!({"a": 1}).to_string(), KeyError::Unrecognised),
        (key.hex()[2..].to_owned(), KeyError::Length(31)),
        (key.hex() + "00", KeyError::Length(33)),
        (format!("01{}", "00".repeat(31)), KeyError::SmallOrder),
        ("00".repeat(32), KeyError::SmallOrder),
        (format!("02{}", "00".repeat(31)), KeyError::NotOnCurve),
        (pem("PRIVATE KEY", &private), KeyError::Private),
        (private, KeyError::Private),
        (key.hex().repeat(2), KeyError::Private),
        (pem("OPENSSH PRIVATE KEY", ""), KeyError::Private),
        (with(&jwk, "/d", "secret").to_string(), KeyError::Private),
        (der("302a300506032b656e032100"), other("X25519")),
        (include_str!("stored/rsa.pub").to_owned(), other("RSA")),
        (include_str!("stored/ecdsa.crt").to_owned(), other("ECDSA")),
        (pem("RSA PUBLIC KEY", "AAAA"), other("RSA")),
        ("ssh-rsa AAAA me".to_owned(), other("ssh-rsa")),
        (
            with(&jwk, "/crv", "X25519").to_string(),
            other("crv \"X25519\""),
        ),
        (with(&jwk, "/kty", "EC").to_string(), other("kty \"EC\"")),
        (
            with(&publication(&key), "/key_alg", "rsa").to_string(),
            other("\"rsa\""),
        ),
        (
            with(
                &publication(&key),
                "/publication_key_fingerprint",
                action_ref(1),
            )
            .to_string(),
            KeyError::Inconsistent,
        ),
        (CERTIFICATE.repeat(2), KeyError::Several),
        (format!("{0}\n{0}", openssh(&key)), KeyError::Several),
        (json!({"keys": []}).to_string(), KeyError::IsKeyList),
        (evaluated(&passing()).to_string(), KeyError::IsReceipt),
    ] {
        assert_eq!(parse(&text), Err(error), "{text}");
    }
}
