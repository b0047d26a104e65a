//! Many reports as one table, at under two hundred bytes an entry, and what only the whole table
//! shows.

mod actions;
mod finding;
mod record;
mod summary;
mod table;

pub use actions::{ActionRows, Actions};
pub use finding::{DUPLICATE, Finding, FindingKind, Findings, HashChain, find_duplicates};
pub use record::{Position, Record, Row, Subject, Traits};
pub use summary::{Remark, Summary};
pub use table::RecordTable;
