//! `--format json` and `--format claim`: one object a line.

use serde::Serialize;

use crate::app::present::escape;
use crate::app::run::Judged;
use crate::app::session::Options;
use crate::{Claim, ReportJson};

#[derive(Serialize)]
struct ClaimLine<'a> {
    status: &'static str,
    authority_granted: bool,
    claim: Option<Claim<'a>>,
}

pub fn report(judged: &Judged) -> Vec<u8> {
    line(&ReportJson {
        report: judged.report,
        source: Some(judged.file),
        line: judged.position.line,
        ask: Options::hint,
    })
}

pub fn claim(judged: &Judged) -> Vec<u8> {
    let report = judged.report;
    line(&ClaimLine {
        status: report.status().name(),
        authority_granted: false,
        claim: report.claim(),
    })
}

fn line(value: &impl Serialize) -> Vec<u8> {
    let mut line = Vec::with_capacity(4096);
    // These types have no map keys and no numbers that could fail, and a Vec takes every write.
    let _ = write(&mut line, value);
    line
}

/// Writes a value and a line break.
pub fn write(out: &mut Vec<u8>, value: &impl Serialize) -> serde_json::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    if !out.is_ascii() || memchr::memchr(0x7f, out).is_some() {
        let json = String::from_utf8(std::mem::take(out)).unwrap_or_default();
        *out = escape_hidden(json).into_bytes();
    }
    out.push(b'\n');
    Ok(())
}

/// The same JSON, with `\u` escapes for the characters that a terminal would hide or obey.
pub fn escape_hidden(json: String) -> String {
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        if !escape::is_hidden(character) {
            escaped.push(character);
            continue;
        }
        for unit in character.encode_utf16(&mut [0; 2]) {
            escaped.push_str(&format!("\\u{unit:04x}"));
        }
    }
    escaped
}
