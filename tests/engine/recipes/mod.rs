//! Recipes, and drafting them from samples.

mod chains;
mod generator;
mod learning;
mod rules;
mod shipped;
mod writer;

use counterfoil::{Audit, Context, Detail, Position, Recipe};
use support::mint::Key;

use crate::common::bare;

fn signer() -> Key {
    Key::named("signer")
}

fn recipe(text: &str) -> Recipe {
    Recipe::parse(text.as_bytes()).unwrap()
}

/// A context with this recipe and the signer's key.
fn using(text: &str) -> Context {
    let mut context = bare(&["signer"]);
    context.recipes.push(recipe(text));
    context
}

/// The length of each chain in a ledger, and then each finding with its rows.
fn chains(ledger: &str, context: &Context) -> String {
    let mut audit = Audit::default();
    for entry in context.entries(ledger.as_bytes()) {
        let report = entry.verify(context, Detail::Problems);
        audit.add(entry.record(&report, Position::default()));
    }
    audit.conclude(audit.compare(context));
    let lengths: Vec<_> = audit
        .chains()
        .iter()
        .map(|chain| chain.rows.len())
        .collect();
    let mut summary = format!("{lengths:?}");
    for finding in audit.findings() {
        summary += &format!(" {} {:?}", finding.kind.id, finding.rows);
    }
    summary
}
