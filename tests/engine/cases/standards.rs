use counterfoil::{Context, Recipe};
use serde_json::{Value, json};
use support::mint::*;

use super::Table;
use crate::common::*;

const KID: &str = "signer-1";
const FORGED: &str = "fail signature.valid";
const NO_KEY: &str = "blocked signature.key";
const UNSIGNED: &str = "warn envelope.unsigned";

pub fn fill(table: &mut Table) {
    compact_jws(table);
    json_jws(table);
    envelopes(table);
    credentials(table);
    recipes(table);
}

fn by_kid() -> Context {
    listing(Context::default(), &[Key::named("signer").list_entry(KID)])
}

fn compact_jws(table: &mut Table) {
    let key = Key::named("signer");
    let stranger = Key::named("stranger");
    let header = jws_header(KID);
    let payload = compact(&token_claims("INV-1")).into_bytes();
    let good = key.jws(&header, &payload);
    let under = |pointer, value: Value| key.jws(&with(&header, pointer, value), &payload);
    let (input, _) = good.rsplit_once('.').unwrap();
    let presenting = json!({"alg": "EdDSA", "jwk": stranger.list_entry("x")});

    table.add("a JWS under a bare key", &good, &alone(&key), "");
    table.add(
        "a JWS under another bare key",
        &good,
        &alone(&stranger),
        FORGED,
    );
    table.add(
        "a JWS that brings its key",
        stranger.jws(&presenting, &payload),
        &alone(&key),
        NO_KEY,
    );

    let mut add = |name, token: String, problems| table.add(name, token, &by_kid(), problems);
    add("a JWS", good.clone(), "");
    add(
        "the algorithm's full name",
        under("/alg", json!("Ed25519")),
        "",
    );
    add("a payload that is no JSON", key.jws(&header, b"\xff\0"), "");
    add(
        "a JWS of an impostor",
        stranger.jws(&header, &payload),
        FORGED,
    );
    add(
        "an impostor that brings its key",
        stranger.jws(&with(&presenting, "/kid", KID), &payload),
        FORGED,
    );
    add("an unknown kid", under("/kid", json!("other")), NO_KEY);
    add(
        "no algorithm",
        under("/alg", json!("none")),
        "fail envelope.algorithm",
    );
    add(
        "ECDSA",
        under("/alg", json!("ES256")),
        "blocked envelope.algorithm",
    );
    add(
        "Ed448",
        format!("{input}.{}", "A".repeat(152)),
        "blocked envelope.algorithm",
    );
    add(
        "a critical header",
        under("/crit", json!(["exp"])),
        "blocked envelope.members",
    );
    add(
        "an unencoded payload",
        under("/b64", json!(false)),
        "blocked envelope.members",
    );
    add(
        "a detached payload",
        key.jws(&header, b""),
        "blocked envelope.members",
    );
    add(
        "a padded signature",
        format!("{good}=="),
        "fail envelope.signature_encoding",
    );
    add(
        "an expiry",
        key.jws(&header, br#"{"exp":1786699800}"#),
        "warn payload.expiry",
    );
    add(
        "a claim made twice",
        key.jws(&header, br#"{"a":1,"a":2}"#),
        "fail payload.unique_keys",
    );
}

fn json_jws(table: &mut Table) {
    let key = Key::named("signer");
    let stranger = Key::named("stranger");
    let flat = key.jws_flattened(&jws_header(KID), b"{}");
    let hinted = with(
        &key.jws_flattened(&json!({"alg": "EdDSA"}), b"{}"),
        "/header",
        json!({"kid": KID}),
    );
    let ours = (&key, jws_header(KID));
    let theirs = (&stranger, jws_header("other"));

    let mut add = |name, jws: Value, problems| table.add(name, jws, &by_kid(), problems);
    add("the flattened form", flat.clone(), "");
    add("a kid as a hint", hinted, "");
    add(
        "an unprotected header",
        with(&flat, "/header", json!({"role": "admin"})),
        UNSIGNED,
    );
    add(
        "a name in both headers",
        with(&flat, "/header", json!({"kid": KID})),
        "fail payload.unique_keys",
    );
    add(
        "no protected algorithm",
        key.jws_flattened(&json!({"kid": KID}), b"{}"),
        "blocked envelope.members",
    );
    add(
        "one trusted signature of two",
        jws_general(&[theirs.clone(), ours.clone()], b"{}"),
        "",
    );
    add(
        "no trusted signature of two",
        jws_general(&[theirs.clone(), theirs], b"{}"),
        NO_KEY,
    );
    add(
        "seventeen signatures",
        jws_general(&vec![ours; 17], b"{}"),
        "blocked envelope.members",
    );
}

fn envelopes(table: &mut Table) {
    let key = Key::named("signer");
    let stranger = Key::named("stranger");
    let payload = compact(&statement("app.tar")).into_bytes();
    let good = key.dsse(KID, IN_TOTO, &payload);
    let signature = good["signatures"][0]["sig"].as_str().unwrap();
    let url_safe = signature
        .replace('+', "-")
        .replace('/', "_")
        .replace('=', "");
    let with_signature = |text: &str| with(&good, "/signatures/0/sig", text);

    let mut add = |name, envelope: Value, problems| table.add(name, envelope, &by_kid(), problems);
    add("a DSSE envelope", good.clone(), "");
    add("the other alphabet", with_signature(&url_safe), "");
    add(
        "lengths that count bytes",
        key.dsse(KID, "text/größe", "€".as_bytes()),
        "",
    );
    add(
        "a second signer",
        dsse(&[(&stranger, "other"), (&key, KID)], IN_TOTO, &payload),
        "",
    );
    add(
        "another payload type",
        with(&good, "/payloadType", "text/plain"),
        FORGED,
    );
    add(
        "an envelope of an impostor",
        stranger.dsse(KID, IN_TOTO, &payload),
        FORGED,
    );
    add(
        "a signature of 72 bytes",
        with_signature(&"A".repeat(96)),
        "blocked envelope.algorithm",
    );
    add(
        "a signature that is no base64",
        with_signature("?"),
        "fail envelope.signature_encoding",
    );
    add(
        "no signatures",
        with(&good, "/signatures", json!([])),
        "fail envelope.members",
    );
    add(
        "a note on an envelope",
        with(&good, "/approved", true),
        UNSIGNED,
    );
}

fn credentials(table: &mut Table) {
    let key = Key::named("signer");
    let document = supplier_credential("Acme");
    let good = key.credential(&document);
    let extended = json!([document["@context"][0], "https://more.example"]);
    table.add("a did:key is no trust", &good, &Context::default(), NO_KEY);

    let mut add =
        |name, credential: Value, problems| table.add(name, credential, &alone(&key), problems);
    add("a credential", good.clone(), "");
    add(
        "another subject",
        with(&good, "/credentialSubject/name", "Evil"),
        FORGED,
    );
    add(
        "another purpose",
        with(&good, "/proof/proofPurpose", "authentication"),
        FORGED,
    );
    add(
        "a longer context",
        with(&good, "/@context", extended),
        UNSIGNED,
    );
    add(
        "another context",
        with(&good, "/@context/0", "https://other.example"),
        "fail envelope.members",
    );
    add(
        "a short proof value",
        with(&good, "/proof/proofValue", "z111"),
        "fail envelope.signature_encoding",
    );
    add(
        "another suite",
        with(&good, "/proof/cryptosuite", "eddsa-rdfc-2022"),
        "blocked envelope.format",
    );
    add(
        "a proof set",
        with(&good, "/proof", json!([good["proof"]])),
        "blocked envelope.format",
    );
}

fn recipes(table: &mut Table) {
    let key = Key::named("signer");
    let core = &payout_chain(1)[0];
    let mut context = alone(&key);
    table.add(
        "a layout with no recipe",
        key.payout(core),
        &context,
        "blocked envelope.format",
    );
    context
        .recipes
        .push(Recipe::parse(PAYOUT_RECIPE.as_bytes()).unwrap());
    table.add("a layout with its recipe", key.payout(core), &context, "");
    let long = key.payout(&with(core, "/account", 9_007_199_254_740_992_u64));
    let edited = with(&long, "/account", 9_007_199_254_740_993_u64);
    table.add(
        "an integer whose last digit is unsigned",
        edited,
        &context,
        "fail payload.numbers",
    );
}
