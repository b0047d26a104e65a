//! Contexts and shorthands that the tests share.

use counterfoil::{Context, Detail, Digest, GivenKey, KeyList, Outcome, Pieces, Report};
use serde_json::{Value, json};
use support::mint::*;

pub fn given(key: &Key) -> GivenKey {
    GivenKey::parse(&key.der()).unwrap()
}

/// A context with these bare keys and nothing else.
pub fn bare(names: &[&str]) -> Context {
    let mut context = Context::default();
    for name in names {
        let key = given(&Key::named(name));
        context.trust.add_key(key, name).unwrap();
    }
    context
}

/// A context with this one bare key.
pub fn alone(key: &Key) -> Context {
    let mut context = Context::default();
    context.trust.add_key(given(key), "the only key").unwrap();
    context
}

/// A context under which every genuine sample verifies.
pub fn trusting() -> Context {
    let mut context = bare(&["evidence"]);
    for (identity, name) in [(EVALUATOR, "evaluator"), (EXECUTOR, "executor")] {
        context
            .trust
            .add_key_for(identity, given(&Key::named(name)), name)
            .unwrap();
    }
    context
        .trust
        .add_publisher(given(&Key::named("publisher")), "publisher");
    context.release = Some(Digest::of(MANIFEST.as_bytes()));
    context
}

pub fn listing(mut context: Context, entries: &[Value]) -> Context {
    let text = json!({"keys": entries}).to_string();
    let list = KeyList::parse(text.as_bytes(), "list").unwrap();
    context.trust.add_key_list(list).unwrap();
    context
}

pub fn witnessing() -> Context {
    listing(
        Context::default(),
        &[Key::named("witness").list_entry(WITNESS)],
    )
}

pub fn supplying(documents: &[Value]) -> Context {
    let mut context = trusting();
    for document in documents {
        context
            .material
            .add(Pieces::of(&tree(document), "material"));
    }
    context
}

pub fn tree(text: impl ToText) -> counterfoil::json::Json {
    counterfoil::read_json(text.to_text().as_bytes()).unwrap()
}

pub fn reports(bytes: impl AsRef<[u8]>, context: &Context) -> Vec<Report> {
    context
        .entries(bytes.as_ref())
        .map(|entry| entry.verify(context, Detail::Documents))
        .collect()
}

/// The report on a document that has one entry.
pub fn report(text: impl ToText, context: &Context) -> Report {
    let [report] = reports(text.to_text(), context).try_into().unwrap();
    report
}

/// Such as `fail signature.valid, warn replay.substance`.
pub fn problems(report: &Report) -> String {
    report
        .problems()
        .iter()
        .map(|check| format!("{} {}", check.outcome.name(), check.rule.id))
        .collect::<Vec<_>>()
        .join(", ")
}

pub fn passing() -> Value {
    evaluation(&action_ref(1), "PASS")
}

pub fn evaluated(core: &Value) -> Value {
    Key::named("evaluator").record(core)
}

pub fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(unit)
        .collect()
}

/// One genuine receipt of each format, with a context that verifies it.
pub fn genuine() -> Vec<(Value, Context)> {
    let publisher = Key::named("publisher");
    vec![
        (Key::named("evidence").eza(&eza_read()), trusting()),
        (
            evaluated(&with(&passing(), "/policy_ref", "policy:größe/€ 😀")),
            trusting(),
        ),
        (
            Key::named("executor").record(&with(
                &outcome(&action_ref(1), "BLOCKED"),
                "/reason",
                "on hold",
            )),
            trusting(),
        ),
        (
            publisher.record(&publisher.bindings(2, &[(EVALUATOR, &Key::named("evaluator"))])),
            trusting(),
        ),
        (
            Key::named("witness").sar(&with(&sar_core("task"), "/counterparty", "0xAb12")),
            witnessing(),
        ),
    ]
}

pub fn outcomes(report: &Report) -> Vec<(&'static str, Outcome)> {
    report
        .checks()
        .iter()
        .map(|check| (check.rule.id, check.outcome))
        .collect()
}
