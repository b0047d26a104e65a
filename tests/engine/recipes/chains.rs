//! Following the links among receipts.

use serde_json::Value;
use support::mint::*;

use super::{chains, signer, using};

fn signed_chain() -> Vec<Value> {
    payout_chain(4)
        .iter()
        .map(|core| signer().payout(core))
        .collect()
}

fn follow<'a>(receipts: impl IntoIterator<Item = &'a Value>) -> String {
    chains(&lines(receipts), &using(PAYOUT_RECIPE))
}

#[test]
fn a_chain_is_followed_in_any_order() {
    assert_eq!(follow(signed_chain().iter().rev()), "[4]");
}

#[test]
fn a_missing_or_edited_receipt_leaves_a_gap() {
    let mut chain = signed_chain();
    chain[1]["status"] = "VOID".into();
    assert_eq!(follow(&chain), "[1, 2] chain_gap [2]");
    chain.remove(1);
    assert_eq!(follow(&chain), "[1, 2] chain_gap [1]");
}

#[test]
fn a_malformed_link_is_a_gap_and_zeros_are_a_start() {
    let linking = |link: &str| signer().payout(&with(&payout_chain(1)[0], "/previous", link));
    assert_eq!(follow(&[linking("sha256:12")]), "[1] chain_gap [0]");
    assert_eq!(follow(&[linking(&format!("sha256:{:064}", 0))]), "[1]");
}

#[test]
fn only_another_authentic_receipt_makes_a_fork() {
    let chain = signed_chain();
    let rival = with(&payout_chain(4)[3], "/status", "VOID");
    let after = |last: Value| follow(chain.iter().chain([&last]));
    assert_eq!(
        after(signer().payout(&rival)),
        "[3, 1, 1] chain_fork [3, 4]"
    );
    assert_eq!(after(Key::named("forger").payout(&rival)), "[4]");
    assert_eq!(after(chain[3].clone()), "[4] duplicate [3, 4]");
}
