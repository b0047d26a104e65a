//! The generated month holds the incidents that it says it does, and no others.

use std::path::Path;

use support::generated;
use support::month::{Incident, arguments, month};

use crate::common::*;

#[test]
fn only_the_planted_incidents_are_problems() {
    const ENTRIES: usize = 301;
    let month = month(ENTRIES);
    let planted = |wanted: &[Incident]| {
        let incidents = month.planted.iter();
        incidents
            .filter(|(incident, _)| wanted.contains(incident))
            .count()
    };
    let rejected = planted(&[Incident::Edited, Incident::Spaced, Incident::Unearned]);
    let unverified = planted(&[Incident::UnknownSigner]);

    let folder = Folder::new();
    let path = folder.to_string();
    generated::write_into(Path::new(&path), month.files()).unwrap();
    let arguments = arguments(Path::new(&path)).join(" ");
    let page = format!("--html {path}/page.html");
    let audit = shell(&format!(
        "counterfoil audit {arguments} {page} --format json"
    ));
    // A finding names the payment, and not only its digest.
    assert_has(folder.read("page.html"), " · INV-");

    let counts = &audit.json()[0]["counts"];
    assert_eq!(counts["REJECTED"], rejected);
    assert_eq!(counts["UNVERIFIED"], unverified);
    assert_eq!(
        counts["VERIFIED_EVIDENCE_ONLY"],
        ENTRIES - rejected - unverified
    );
}
