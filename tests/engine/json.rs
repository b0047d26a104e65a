//! The JSON tree and its RFC 8785 form.

use counterfoil::json::{self, Span};
use serde_json::json;
use support::mint::with;

use crate::common::*;

fn canonical(text: &str) -> String {
    String::from_utf8(tree(text).canonical()).unwrap()
}

#[test]
fn numbers_are_written_as_javascript_writes_them() {
    assert_eq!(
        canonical("[1.0, -0, 1E2, 1e21, 1e-7, 0.000001, 9007199254740993, -5, 5e-324]"),
        "[1,0,100,1e+21,1e-7,0.000001,9007199254740992,-5,5e-324]"
    );
}

#[test]
fn names_sort_by_utf16_and_only_control_characters_are_escaped() {
    assert_eq!(
        canonical(r#"{"\ufb33":1,"😀":2,"a":"\u00e9\/\u001f\n\u007f"}"#),
        "{\"a\":\"é/\\u001f\\n\u{7f}\",\"😀\":2,\"\u{fb33}\":1}"
    );
}

#[test]
fn no_name_has_a_special_meaning() {
    let text = r#"[{"$serde_json::private::RawValue":"1"},{"$serde_json::private::Number":"1"}]"#;
    assert_eq!(canonical(text), text);
}

#[test]
fn spans_cover_each_name_and_value() {
    let text = " {\"a\" : [ 1.50,-2e3 , true ] ,\n\"b/~\":{\"c\":7}} ";
    let (value, spans) = json::parse_with_spans(text).unwrap();
    let at = |pointer| {
        spans
            .at(&value, pointer)
            .map(|Span { start, value, .. }| (&text[*start..value.end], &text[value.clone()]))
    };
    assert_eq!(at(""), Some((text.trim(), text.trim())));
    assert_eq!(
        at("/a"),
        Some(("\"a\" : [ 1.50,-2e3 , true ]", "[ 1.50,-2e3 , true ]"))
    );
    assert_eq!(
        [at("/a/0"), at("/a/1"), at("/a/2"), at("/a/3")],
        [
            Some(("1.50", "1.50")),
            Some(("-2e3", "-2e3")),
            Some(("true", "true")),
            None
        ]
    );
    assert_eq!(at("/b~1~0/c"), Some(("\"c\":7", "7")));
}

#[test]
fn a_large_object_finds_every_member_and_its_first_repeat() {
    let members: String = (0..100)
        .rev()
        .map(|index| format!("\"m{index}\":{index},"))
        .collect();
    let value = json::parse(&format!("{{{members}\"m7\":-1}}")).unwrap();
    assert!(
        (0..100).all(|index| value.get(&format!("m{index}")) == Some(&tree(index.to_string())))
    );
    assert_eq!(
        (
            value.get("m"),
            value.get("z"),
            value.repeated_member().as_deref()
        ),
        (None, None, Some("/m7"))
    );
}

#[test]
fn a_preview_is_short_and_says_when_it_is_cut() {
    assert_eq!(
        tree(json!({"a": [1.5, null], "b": false})).preview(),
        r#"{"a": [1.5, null], "b": false}"#
    );
    assert_eq!(tree(json!("é".repeat(158))).preview().chars().count(), 160);
    for long in [
        json!("é".repeat(159)).to_string(),
        json!(vec![true; 1000]).to_string(),
        "1".repeat(200),
    ] {
        let preview = tree(long).preview();
        assert!(
            preview.chars().count() == 163 && preview.ends_with("..."),
            "{preview}"
        );
    }
}

#[test]
fn digests_are_ordered_by_their_bytes() {
    let with_one_at =
        |at: usize| counterfoil::Digest(std::array::from_fn(|index| u8::from(index == at)));
    assert!(
        with_one_at(0) > with_one_at(7)
            && with_one_at(7) > with_one_at(8)
            && with_one_at(8) > with_one_at(31)
    );
}

#[test]
fn signed_names_are_sorted_by_utf16_and_not_by_utf8() {
    let core = with(&with(&passing(), "/\u{fb33}", "a"), "/\u{1f600}", "b");
    let report = report(evaluated(&core), &trusting());
    assert!(
        report.is_authentic()
            && report
                .signed_bytes()
                .unwrap()
                .ends_with("\"\u{1f600}\":\"b\",\"\u{fb33}\":\"a\"}".as_bytes())
    );
}
