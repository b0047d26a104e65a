//! Each mistake is made on purpose, and must be named.

mod digests;
mod edits;
mod keys;
mod known;
mod limits;
mod mistakes;

use std::fmt::Write;

use counterfoil::{Context, Diagnosis, Effort, KnownCauses, difference_kinds};
use support::mint::ToText;

use crate::common::*;

fn diagnose(receipt: impl ToText, context: &Context, effort: Effort) -> Diagnosis {
    report(receipt, context)
        .diagnose(&context.trust, effort)
        .unwrap()
}

fn ids(diagnosis: &Diagnosis) -> String {
    let ids: Vec<_> = diagnosis
        .differences()
        .map(|difference| difference.kind.id)
        .collect();
    ids.join(" ")
}

/// Checks the ids that are found and the bytes that prove them, and notes the words for a snapshot.
#[derive(Default)]
struct Log(String);

impl Log {
    /// A quick search must find it too, and then know it in the next receipt.
    fn expect(&mut self, receipt: impl ToText, context: &Context, wanted: &str, message: &[u8]) {
        let text = receipt.to_text();
        let mut known = KnownCauses::default();
        let mut first = report(&*text, context);
        known.search(&mut first, &context.trust);
        assert_eq!(ids(first.diagnosis()), wanted);
        let mut second = report(&*text, context);
        assert!(known.try_on(&mut second, &context.trust, 0), "{wanted}");
        assert_eq!(
            format!("{:?}", second.diagnosis().explanations),
            format!("{:?}", first.diagnosis().explanations)
        );
        self.note(&diagnose(&*text, context, Effort::Full), wanted, message);
    }

    /// Only a full search finds it.
    fn expect_costly(
        &mut self,
        receipt: impl ToText,
        context: &Context,
        wanted: &str,
        message: &[u8],
    ) {
        let text = receipt.to_text();
        assert_eq!(ids(&diagnose(&*text, context, Effort::Quick)), "");
        self.note(&diagnose(&*text, context, Effort::Full), wanted, message);
    }

    fn note(&mut self, diagnosis: &Diagnosis, wanted: &str, message: &[u8]) {
        assert_eq!(ids(diagnosis), wanted);
        assert_eq!(diagnosis.explanations[0].message, message, "{wanted}");
        for explanation in &diagnosis.explanations {
            let trust = if explanation.key.is_some() && !explanation.key_is_trusted {
                ", untrusted"
            } else {
                ""
            };
            let sizes = (explanation.as_it_is.len(), explanation.as_signed.len());
            writeln!(self.0, "{} {sizes:?}{trust}", explanation.rule.id).unwrap();
            for difference in &explanation.differences {
                write!(self.0, "  {}: {}", difference.kind.id, difference.message).unwrap();
                for part in [
                    &difference.title,
                    &difference.pointer,
                    &difference.signed_value,
                ]
                .into_iter()
                .flatten()
                {
                    write!(self.0, " | {part}").unwrap();
                }
                self.0.push('\n');
            }
        }
    }
}

/// Python's spaces, for JSON in whose strings no quote stands beside a comma or a colon.
fn with_spaces(text: &str) -> String {
    text.replace(",\"", ", \"").replace("\":", "\": ")
}

#[test]
fn the_manual_has_every_kind_and_each_has_a_test() {
    let manual = include_str!("../../../docs/diagnosis.md");
    let tests = [
        include_str!("digests.rs"),
        include_str!("edits.rs"),
        include_str!("keys.rs"),
        include_str!("mistakes.rs"),
    ]
    .concat();
    for kind in difference_kinds() {
        assert!(manual.contains(&format!("`{}`", kind.id)), "{}", kind.id);
        assert!(tests.contains(&format!("\"{}\"", kind.id)), "{}", kind.id);
    }
}
