//! What a search says when it finds nothing, and where it stops.

use counterfoil::Effort;
use serde_json::json;
use support::mint::*;

use super::{diagnose, ids};
use crate::common::*;

#[test]
fn a_signature_that_holds_or_was_not_checked_has_no_diagnosis() {
    for context in [trusting(), bare(&[])] {
        let report = report(evaluated(&passing()), &context);
        assert!(report.diagnose(&context.trust, Effort::Full).is_none());
    }
}

#[test]
fn with_no_explanation_it_says_what_was_tried() {
    let edited = with(&evaluated(&passing()), "/evaluation_state", "FAIL");
    let quick = diagnose(
        with(&edited, "/policy_ref", "other"),
        &trusting(),
        Effort::Quick,
    );
    assert!(quick.explanations.is_empty() && !quick.cut_short);
    let tried = "unsorted_members spaced_json indented_json ascii_escapes html_escapes \
                 slash_escapes dotnet_escapes gson_escapes python_numbers signed_digest \
                 trailing_newline member_added member_removed signature_block_signed \
                 timestamp_respelled value_changed other_key private_key_given";
    assert_eq!(quick.tried.unwrap().join(" "), tried);

    let tiny = Key::named("stranger").eza_bytes(b"{\"a\":\"b\"}");
    let full = diagnose(&tiny, &bare(&["a", "b", "c"]), Effort::Full);
    assert!(full.tried.unwrap().contains(&"character_changed") && !full.cut_short);
    assert!(diagnose(&tiny, &bare(&["a", "b", "c", "d"]), Effort::Full).cut_short);

    let unreadable = diagnose(
        with(&tiny, "/signature_hex", "00"),
        &trusting(),
        Effort::Full,
    );
    assert_eq!(unreadable.tried.unwrap(), ["signature_reencoded"]);
}

#[test]
fn characters_are_searched_in_up_to_two_kibibytes() {
    let searched = |size: usize| {
        let payload = format!("{:size$}", "{\"a\":\"b\"}");
        let receipt = Key::named("stranger").eza_bytes(payload.as_bytes());
        let diagnosis = diagnose(receipt, &trusting(), Effort::Full);
        (
            diagnosis.tried.unwrap().contains(&"character_changed"),
            diagnosis.cut_short,
        )
    };
    assert_eq!(
        [searched(2048), searched(2049)],
        [(true, false), (false, true)]
    );
}

#[test]
fn a_large_receipt_gets_the_likeliest_candidates() {
    let core = with(&passing(), "/policy_ref", "x".repeat(1 << 20));
    let receipt = Key::named("evaluator").record_over(&core, sha256(canonical(&core)).as_bytes());
    let diagnosis = diagnose(receipt, &trusting(), Effort::Quick);
    assert_eq!(ids(&diagnosis), "signed_digest");
    assert!(diagnosis.cut_short && !diagnosis.tried.unwrap().contains(&"member_added"));
}

#[test]
fn what_indenting_would_add_counts_towards_the_budget() {
    let is_cut_short = |depth| {
        let deep = (0..depth).fold(json!(vec![0; 500]), |inner, _| json!([inner]));
        let receipt = with(&evaluated(&passing()), "/more", deep);
        diagnose(receipt, &trusting(), Effort::Full).cut_short
    };
    assert_eq!([is_cut_short(1), is_cut_short(100)], [false, true]);
}
