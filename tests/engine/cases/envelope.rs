use serde_json::json;
use support::mint::*;

use super::Table;
use crate::common::*;

pub fn fill(table: &mut Table) {
    let (context, receipt) = (&trusting(), evaluated(&passing()));
    let another = evaluated(&evaluation(&action_ref(2), "PASS"));
    let text = compact(&receipt);
    let nested = |depth| r#"{"a":"#.repeat(depth) + "1" + &"}".repeat(depth);

    table.add(
        "a byte-order mark",
        format!("\u{feff}{}\r\n", pretty(&receipt).trim_end()),
        context,
        "",
    );
    table.bytes("UTF-16LE", utf16(&text, u16::to_le_bytes), context, "");
    table.bytes("UTF-16BE", utf16(&text, u16::to_be_bytes), context, "");
    table.bytes(
        "half a UTF-16 unit",
        utf16(&text, u16::to_le_bytes)[..41].to_vec(),
        context,
        "fail envelope.encoding",
    );
    table.bytes(
        "Windows-1252",
        b"{\"a\":\"gr\xf6\xdfe\"}".into(),
        context,
        "fail envelope.encoding",
    );
    table.add("empty", " \n", context, "fail envelope.json");
    table.add("cut off", &text[..40], context, "fail envelope.json");
    table.add("a web page", "<html>", context, "fail envelope.json");
    table.add(
        "curly quotes",
        "{\n  \"a\": “b”\n}",
        context,
        "fail envelope.json",
    );
    table.add(
        "a lone surrogate",
        r#"["\ud800"]"#,
        context,
        "fail envelope.json",
    );
    table.add("beyond a double", "[1e999]", context, "fail envelope.json");
    table.add("128 levels", nested(128), context, "fail envelope.json");
    table.add(
        "127 levels",
        nested(127),
        context,
        "blocked envelope.format",
    );
    table.add(
        "a repeated name, escaped",
        text.replacen('{', r#"{"\u0065valuation_state":"FAIL","#, 1),
        context,
        "fail envelope.unique_keys",
    );
    table.add(
        "a repeated name and no receipt",
        r#"{"a":[{"b/c":1,"b/c":2}]}"#,
        context,
        "fail envelope.unique_keys",
    );
    table.add(
        "no receipt",
        json!({"theme": "dark"}),
        context,
        "blocked envelope.format",
    );
    table.add(
        "a later schema",
        with(&receipt, "/schema_id", "ds.continuity_evaluation.v0.2"),
        context,
        "blocked envelope.format",
    );
    table.add(
        "a wrapper that agrees",
        json!({"evaluation_state": "PASS", "verdict": "x", "receipt": receipt}),
        context,
        "",
    );
    table.add(
        "a wrapper that disagrees",
        json!({"evaluation_state": "FAIL", "all": [receipt]}),
        context,
        "fail envelope.wrapper",
    );
    table.add(
        "a wrapper that sums up",
        json!({"action_ref": "many", "all": [receipt, another]}),
        context,
        "warn envelope.wrapper",
    );
    table.add(
        "a wrapper around two copies",
        json!({"evaluation_state": "FAIL", "all": [receipt, receipt]}),
        context,
        "fail envelope.wrapper",
    );
    table.add("an empty array", "[]", context, "blocked envelope.format");
    table.add(
        "a wrapper further out",
        json!({"evaluation_state": "FAIL", "data": {"receipt": receipt}}),
        context,
        "warn envelope.wrapper",
    );
}
