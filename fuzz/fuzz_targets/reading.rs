//! Any bytes, as JSON or as text, give the same entries however the reads are split.
//! Only where a damaged value ends may differ, and then both readings reject something.

#![no_main]

use std::io::Read;

use counterfoil::{Context, Detail, Pace, Reader, Strays};

/// There are none if a value is damaged.
fn describe(input: impl Read, name: &str, pace: Pace) -> Option<Vec<String>> {
    let context = Context::default();
    let mut rows = Vec::new();
    for block in Reader::new(input, name, pace) {
        let Ok(block) = block else {
            rows.push("unread".to_owned());
            continue;
        };
        for entry in block.entries(Strays::AreEntries, &[]) {
            if entry.read_error().is_some() {
                return None;
            }
            let report = entry.verify(&context, Detail::Brief);
            let place = (entry.line(), report.pointer());
            let format = report.format().name;
            rows.push(format!("{place:?} {format} {}", report.status().word()));
        }
    }
    Some(rows)
}

/// Gives at most this many bytes a read.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let size = self.1.min(buffer.len());
        self.0.read(&mut buffer[..size])
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The size follows from the input, so that a sample can be a seed as it is.
    let size = 1 + bytes.len() % 61 + bytes.len() / 32;
    for name in ["a.jsonl", "a.log"] {
        let trickled = describe(Trickle(bytes, size), name, Pace::Live);
        let whole = describe(bytes, name, Pace::Stored);
        assert_eq!(trickled, whole);
    }
});
