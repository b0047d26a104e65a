//! A key as a case keeps it.

use std::path::Path;

use serde::Deserialize;
use toml_edit::{InlineTable, Value};

use super::paths::restored;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "KeyMembers")]
pub struct StoredKey {
    pub signer: Option<String>,
    pub source: KeySource,
}

#[derive(Clone, Debug, PartialEq)]
pub enum KeySource {
    File(String),
    Literal(String),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct KeyMembers {
    signer: Option<String>,
    file: Option<String>,
    literal: Option<String>,
}

impl TryFrom<KeyMembers> for StoredKey {
    type Error = &'static str;

    fn try_from(members: KeyMembers) -> Result<Self, Self::Error> {
        let source = match (members.file, members.literal) {
            (Some(file), None) => KeySource::File(file),
            (None, Some(literal)) => KeySource::Literal(literal),
            _ => return Err("a key needs one of `file` and `literal`"),
        };
        Ok(Self {
            signer: members.signer,
            source,
        })
    }
}

impl StoredKey {
    /// The key as the command line would give it.
    pub fn argument(&self, folder: &Path) -> String {
        let key = match &self.source {
            KeySource::File(file) => restored(folder, file).display().to_string(),
            KeySource::Literal(literal) => literal.clone(),
        };
        match &self.signer {
            Some(signer) => format!("{signer}={key}"),
            None => key,
        }
    }

    pub fn to_toml(&self) -> Value {
        let mut table = InlineTable::new();
        if let Some(signer) = &self.signer {
            table.insert("signer", signer.into());
        }
        match &self.source {
            KeySource::File(file) => table.insert("file", file.into()),
            KeySource::Literal(literal) => table.insert("literal", literal.into()),
        };
        table.into()
    }
}
