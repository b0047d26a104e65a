//! Cross-checks the signing key against the key list, by its bytes.

use super::fields::listed;
use super::signature::{KEY, VALID};
use crate::engine::json::quoted;
use crate::engine::report::{Evidence, Outcome, Rule, Sheet, cite};
use crate::engine::time::Instant;
use crate::engine::trust::{Listed, PINNED_IDENTITY, PINNED_KID, Trust};

static LISTED: Rule = Rule {
    id: "signature.key_listed",
    title: "Key is published",
    text: "The key list holds the signing key, byte for byte, and gives the issuer's evaluator no other.",
    source: cite::CONTINUITY_KEYS,
    advice: "Check that the list is the signer's and is current, then ask them about this key.",
};
static USE: Rule = Rule {
    id: "signature.key_use",
    title: "Key is for this use",
    text: "The key's listed use is absent, is sig, or is the one for this format.",
    source: cite::KEY_LIST,
    advice: "The key's owner published it for another purpose. Ask them why it signed this.",
};
static STATUS: Rule = Rule {
    id: "signature.key_status",
    title: "Key is in good standing",
    text: "The key is active. A retired or reserved one warns; a revoked, compromised or withdrawn one fails.",
    source: cite::KEY_LIST,
    advice: "Ask the key's owner whether they stand by this receipt. Its own date proves nothing.",
};
static WINDOW: Rule = Rule {
    id: "signature.key_window",
    title: "Key had started",
    text: "The receipt's own time is not before the key's not_before.",
    source: cite::KEY_LIST,
    advice: "The receipt may be backdated. Ask the signer.",
};

pub const RULES: &[&Rule] = &[&LISTED, &USE, &STATUS, &WINDOW];

/// A receipt's own time.
pub struct Dated<'a> {
    pub instant: Result<Instant, &'static Rule>,
    pub text: &'a str,
    pub document: &'static str,
    pub member: &'static str,
}

/// `usage` is the `use` under which keys for this format are listed, if it has one.
pub fn check(sheet: &mut Sheet, trust: &Trust, usage: Option<&str>, dated: Option<Dated>) {
    let Some(list) = trust.key_list() else {
        return sheet.skip_all(RULES, "No --key-list was given.");
    };
    let Some(key) = sheet.facts.key.clone() else {
        return sheet.block_all(
            RULES,
            if sheet.outcome(&KEY) == Some(Outcome::Pass) {
                &VALID
            } else {
                &KEY
            },
        );
    };
    let entries = list.holding(key.public());
    let published = list
        .with_kid(PINNED_KID)
        .filter(|_| sheet.facts.signer.as_deref() == Some(PINNED_IDENTITY));
    if let Some(other) = published.filter(|entry| entry.key.public() != key.public()) {
        let evidence = Evidence::says(format!(
            "The list gives {PINNED_KID} other bytes than the evaluator's key."
        ));
        let (ours, theirs) = (
            hex::encode(key.public().as_bytes()),
            hex::encode(other.key.public().as_bytes()),
        );
        sheet.record(&LISTED, Outcome::Fail, evidence.versus(ours, theirs));
    } else {
        sheet.expect(&LISTED, !entries.is_empty(), Outcome::Warn, || {
            let kids = listed(entries.iter().map(|entry| quoted(&entry.kid)), ", ");
            Evidence::says(format!(
                "Key {} is not in the key list.",
                key.public().fingerprint().short()
            ))
            .wants(
                "an entry with the key's bytes",
                if kids.is_empty() { "none" } else { &kids },
            )
        });
    }
    if entries.is_empty() {
        return sheet.skip_all(&RULES[1..], "The key is not in the list.");
    }
    key_use(sheet, &entries, usage);
    key_status(sheet, &entries);
    key_window(sheet, &entries, dated);
}

fn key_use(sheet: &mut Sheet, entries: &[&Listed], usage: Option<&str>) {
    let fits = |entry: &Listed| {
        entry
            .usage
            .as_deref()
            .is_none_or(|found| found == "sig" || Some(found) == usage)
    };
    let entry = entries
        .iter()
        .find(|entry| !fits(entry))
        .unwrap_or(&entries[0]);
    sheet.require(&USE, fits(entry), || {
        let expected = listed(usage.into_iter().chain(["sig", "none"]), " or ");
        Evidence::says(format!(
            "The entry {} is for another use.",
            quoted(&entry.kid)
        ))
        .wants(
            expected,
            entry.usage.as_deref().map_or("none".to_owned(), quoted),
        )
    });
}

fn key_status(sheet: &mut Sheet, entries: &[&Listed]) {
    let standing = |entry: &Listed| match entry.status.as_deref() {
        None | Some("active") => Outcome::Pass,
        Some("retired" | "reserved") => Outcome::Warn,
        Some("revoked" | "compromised") => Outcome::Fail,
        Some(status) if status.starts_with("withdrawn") => Outcome::Fail,
        Some(_) => Outcome::Blocked,
    };
    let worst = entries
        .iter()
        .max_by_key(|entry| standing(entry))
        .unwrap_or(&entries[0]);
    sheet.expect(
        &STATUS,
        standing(worst) == Outcome::Pass,
        standing(worst),
        || {
            let status = worst.status.as_deref().map_or("none".to_owned(), quoted);
            Evidence::says(format!(
                "The list gives the key, as {}, the status {status}.",
                quoted(&worst.kid)
            ))
            .wants("\"active\" or none", status)
        },
    );
}

fn key_window(sheet: &mut Sheet, entries: &[&Listed], dated: Option<Dated>) {
    let Some((start, start_text)) = entries
        .iter()
        .filter_map(|entry| entry.not_before.as_ref())
        .max()
    else {
        return sheet.skip(&WINDOW, "The list gives the key no start date.");
    };
    let Some(dated) = dated else {
        return sheet.skip(&WINDOW, "This format has no time of its own.");
    };
    match dated.instant {
        Err(rule) => sheet.block(&WINDOW, rule),
        Ok(instant) => {
            sheet.require(&WINDOW, instant >= *start, || {
                Evidence::says("The receipt is dated before its key came into use.")
                    .wants(format!("{start_text} or later"), dated.text)
                    .at(dated.document, format!("/{}", dated.member))
            });
        }
    }
}
