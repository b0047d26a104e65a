//! Which entries a list has.

use super::cells;
use super::keys::KeyName;
use crate::app::inspector::examination::Examination;

/// It names the entries in a way that outlasts reading the files again.
#[derive(Clone, PartialEq)]
pub enum Scope {
    All,
    Cause(String),
    Finding(String),
    Key(KeyName),
    File(String),
}

impl Scope {
    /// Its title, and its rows in input order.
    pub(super) fn resolve(&self, set: &Examination) -> Option<(String, Vec<u32>)> {
        let audit = &set.audit;
        Some(match self {
            Self::All => (
                "Entries".to_owned(),
                set.filter
                    .rows()
                    .map_or_else(|| (0..audit.len()).collect(), Vec::from),
            ),
            Self::Cause(id) => set
                .audit
                .cause_named(id)
                .map(|cause| (cause.title.clone(), cause.rows.clone()))?,
            Self::Finding(id) => {
                let finding = audit
                    .findings()
                    .iter()
                    .find(|finding| audit.finding_id(finding) == *id)?;
                (finding.kind.title.to_owned(), finding.rows.clone())
            }
            Self::Key(name) => {
                let key = audit
                    .keys(&set.session.context.trust)
                    .into_iter()
                    .find(|key| KeyName::of(key) == *name)?;
                (name.title(), audit.rows_of_key(&key))
            }
            Self::File(name) => {
                let rows = (0..audit.len()).filter(|&row| set.file_of(row) == name);
                (cells::short_place(name).to_owned(), rows.collect())
            }
        })
    }
}
