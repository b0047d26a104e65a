//! The RFC 8785 form, which is what signatures are over.

use serde::Serializer;

use super::{Json, Object};

impl Json {
    /// The RFC 8785 form.
    pub fn canonical(&self) -> Vec<u8> {
        written(|bytes| serde_json_canonicalizer::to_writer(self, bytes))
    }
}

impl Object {
    /// The RFC 8785 form of this object without one member.
    pub(crate) fn canonical_without(&self, left_out: &str) -> Vec<u8> {
        let general = || Json::Object(self.without(left_out)).canonical();
        let mut members = Vec::with_capacity(self.members().len());
        for (name, value) in self.members().iter().filter(|(name, _)| name != left_out) {
            match value {
                Json::String(text) if name.is_ascii() => {
                    members.push((name.as_str(), text.as_str()))
                }
                _ => return general(),
            }
        }
        // For strings under ASCII names, RFC 8785 is serde_json's own output in sorted order, at a quarter of the cost.
        members.sort_unstable();
        let bytes = written(|bytes| serde_json::Serializer::new(bytes).collect_map(members));
        debug_assert_eq!(bytes, general());
        bytes
    }
}

fn written(write: impl FnOnce(&mut Vec<u8>) -> serde_json::Result<()>) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(512);
    #[expect(
        clippy::expect_used,
        reason = "the parser admits only finite numbers, and a Vec takes every write"
    )]
    write(&mut bytes).expect("a parsed value has a canonical form");
    bytes
}
