use counterfoil::{Context, Digest, GivenKey, KeyList};

/// A context under which the genuine samples verify.
pub fn trusting() -> Context {
    let mut context = Context::default();
    for key in [
        &include_bytes!("../../fixtures/keys/evidence.pub")[..],
        include_bytes!("../../fixtures/keys/evaluator.pub"),
    ] {
        context
            .trust
            .add_key(GivenKey::parse(key).unwrap(), "a sample")
            .unwrap();
    }
    context.trust.add_publisher(
        GivenKey::parse(include_bytes!("../../fixtures/keys/publisher.pub")).unwrap(),
        "a sample",
    );
    context.trust.set_key_list(
        KeyList::parse(
            include_bytes!("../../fixtures/keys/sar-keys.json"),
            "a sample",
        )
        .unwrap(),
    );
    context.release = Some(Digest::of(include_bytes!(
        "../../fixtures/release-manifest.json"
    )));
    context
}
