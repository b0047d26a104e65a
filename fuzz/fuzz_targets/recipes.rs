//! No recipe makes a claim of what was not signed. The input is a list of edits to a sample recipe.

#![no_main]

mod support;

use counterfoil::Recipe;

const PAYOUTS: &str = include_str!("../../fixtures/other/payouts.jsonl");

libfuzzer_sys::fuzz_target!(|edits: Vec<support::Edit>| {
    let Ok(recipe) = Recipe::parse(&support::edited(support::RECIPE, &edits)) else {
        return;
    };
    let mut context = support::trusting();
    context.recipes = vec![recipe];
    let genuine = PAYOUTS.lines().next().unwrap();
    let changed = genuine.replace("PAID", "FORGED");
    let extended = genuine.replacen('{', r#"{"note":"FORGED","#, 1);
    for receipt in [genuine, &changed, &extended] {
        for report in counterfoil::verify(receipt.as_bytes(), &context) {
            assert!(
                report
                    .claim()
                    .is_none_or(|claim| !claim.text().contains("FORGED"))
            );
        }
    }
});
