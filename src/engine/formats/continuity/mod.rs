//! Continuity: evaluations, outcomes and key binding assertions, with the fixtures that hold them
//! and the replay of the actions that they name. The signed bytes of a record are its RFC 8785
//! form without its `signature`.

mod assertion;
mod bindings;
mod block;
mod findings;
mod fixture;
mod payload;
mod pin;
mod record;
mod replay;
mod schema;

pub use bindings::{BindingsError, publication_key};
pub use findings::{FINDINGS, compare};
pub use fixture::{Fixtures, class_in_fixture, could_be_fixture};
pub use pin::add_pin;
pub use replay::{Exhibit, Material, MissingBodies, Pieces, Provenance, Reach, holds_data};

use super::{Handler, Medium};
use crate::engine::json::Object;
use crate::engine::trust::Role;
use record::{ASSERTIONS, EVALUATIONS, OUTCOMES, Records};

const EVALUATING: Role = Role("evaluations");
const EXECUTING: Role = Role("outcomes");
pub const PUBLISHING: Role = Role("binding assertions");

pub const ECHOED: [&str; 4] = [
    "action_ref",
    "evaluation_state",
    "outcome_state",
    "reason_code",
];
pub const TELLING_NAME: &str = "schema_id";
/// The member that holds a submitted output.
pub const OUTPUT_NAME: &str = "submitted_output";

pub const HANDLERS: [&dyn Handler; 4] = [&EVALUATIONS, &OUTCOMES, &ASSERTIONS, &Fixtures];

/// The sources that several rules share.
mod cite {
    pub const PROOF: &str = "Continuity v0.1 section 1";
    pub const INVARIANT: &str = "Continuity v0.1 section 3";
    pub const CORE: &str = "Continuity v0.1 section 4";
    pub const KEYS: &str = "Continuity v0.1 section 5";
    pub const ISSUER: &str = "the issuer's published source";
}

/// The handler for an object that has the `schema_id` of a signed record.
pub fn record_handler(object: &Object, medium: Medium) -> Option<&'static dyn Handler> {
    let id = object.text("schema_id")?;
    if medium == Medium::Text && !object.has("signature") {
        return None;
    }
    let handlers: [&'static Records; 3] = [&EVALUATIONS, &OUTCOMES, &ASSERTIONS];
    let handler = handlers
        .into_iter()
        .find(|records| records.schema.id == id)?;
    Some(handler)
}

pub fn names_a_schema(object: &Object) -> bool {
    object.has("schema_id")
}
