//! The digests that lead from `action_ref` to the commitment, the request and the body.

use std::sync::Arc;

use super::pieces::{Found, Kind, Piece};
use super::{Supply, Target};
use crate::engine::digest::Digest;
use crate::engine::json::Json;
use crate::engine::report::{Cover, Evidence, Outcome, Rule, Sheet, cite};

pub const BODY: &str = "Body";

const SWAPPED: &str = "This is not the committed action, or it was edited. Ask for the original.";

static ACTION_REF: Rule = Rule {
    id: "replay.action_ref",
    title: "Commitment is the action",
    text: "The digest of the action commitment is the receipt's action_ref.",
    source: cite::ISSUER,
    advice: SWAPPED,
};
static REQUEST_DIGEST: Rule = Rule {
    id: "replay.request_digest",
    title: "Request is committed",
    text: "The digest of the request is the commitment's request_digest.",
    source: cite::ISSUER,
    advice: SWAPPED,
};
static BODY_DIGEST: Rule = Rule {
    id: "replay.body_digest",
    title: "Body is the request's",
    text: "The digest of the request body is the request's body_digest.",
    source: cite::ISSUER,
    advice: SWAPPED,
};

pub const RULES: &[&Rule] = &[&ACTION_REF, &REQUEST_DIGEST, &BODY_DIGEST];

struct Link {
    rule: &'static Rule,
    kind: Kind,
    document: &'static str,
    /// The member of the piece before that holds this piece's digest.
    member: &'static str,
    absent: &'static str,
}

static LINKS: [Link; 3] = [
    Link {
        rule: &ACTION_REF,
        kind: Kind::Commitment,
        document: "Commitment",
        member: "action_ref",
        absent: "The action commitment was not supplied; see --material.",
    },
    Link {
        rule: &REQUEST_DIGEST,
        kind: Kind::Request,
        document: "Request",
        member: "request_digest",
        absent: "The request or its commitment was not supplied.",
    },
    Link {
        rule: &BODY_DIGEST,
        kind: Kind::Body,
        document: BODY,
        member: "body_digest",
        absent: "The body or its request was not supplied.",
    },
];

pub enum Chain {
    /// Every link holds, down to this body.
    Whole(Json),
    Incomplete,
    Broken(&'static Rule),
}

pub fn links(sheet: &mut Sheet, target: &Target, supply: &Supply) -> Chain {
    if supply.is_empty() {
        LINKS
            .iter()
            .for_each(|link| sheet.skip(link.rule, link.absent));
        return Chain::Incomplete;
    }
    let mut previous = Some((Json::Object(target.record.clone()), target.document));
    let (mut broken, mut is_whole) = (None, true);
    for link in &LINKS {
        let stated = previous
            .as_ref()
            .map(|(value, document)| (value.get(link.member), *document));
        let wanted = stated.and_then(|(value, _)| Digest::parse(value?.as_str()?));
        let holds =
            |piece: &Piece| wanted.is_some_and(|wanted| piece.digests.both().contains(&wanted));
        let offered = || supply.offered(link.kind, target.action);
        let piece = offered()
            .find(|piece| !holds(piece))
            .or(offered().next())
            .cloned();
        let piece: Option<Arc<Piece>> = piece.or_else(|| supply.find(link.kind, wanted?));

        match (&piece, stated, broken.or(target.faults.action)) {
            (Some(_), _, Some(rule)) => {
                sheet.block(link.rule, rule);
                broken = Some(rule);
            }
            (Some(piece), Some((value, document)), None) => {
                let (outcome, evidence) = judge(link, piece, wanted, value);
                sheet.record(
                    link.rule,
                    outcome,
                    evidence
                        .at(link.document, "")
                        .at(document, format!("/{}", link.member)),
                );
                broken = (outcome == Outcome::Fail).then_some(link.rule);
            }
            _ => {
                sheet.skip(link.rule, link.absent);
                is_whole = false;
            }
        }
        if let Some(piece) = &piece {
            let cover = if is_whole && broken.is_none() {
                Cover::Digests
            } else {
                Cover::Nothing
            };
            sheet.show(|| {
                supply.document(link.document, piece, wanted.filter(|_| holds(piece)), cover)
            });
        }
        previous = piece.map(|piece| (piece.value.clone(), link.document));
    }
    match (broken, previous) {
        (Some(rule), _) => Chain::Broken(rule),
        (None, Some((body, _))) if is_whole => Chain::Whole(body),
        _ => Chain::Incomplete,
    }
}

fn judge(
    link: &Link,
    piece: &Piece,
    wanted: Option<Digest>,
    stated: Option<&Json>,
) -> (Outcome, Evidence) {
    let place = match &piece.found {
        Found::In(given) => format!(" in {given}"),
        Found::Beside(..) => String::new(),
    };
    let (subject, member) = (
        format!("The {}{place}", link.document.to_lowercase()),
        link.member,
    );
    let (outcome, found, evidence) = match wanted {
        Some(wanted) if piece.digests.canonical == Some(wanted) => (
            Outcome::Pass,
            wanted,
            Evidence::says(format!("{subject} has the digest in {member}.")),
        ),
        Some(wanted) if piece.digests.spelled == wanted => {
            let message = format!(
                "{subject} has the digest in {member} only with its numbers as written, such as 1.0 for 1."
            );
            let advice = "The link holds, and this is how the issuer's service hashes. A strict RFC 8785 tool will disagree.";
            (
                Outcome::Warn,
                wanted,
                Evidence::says(message).advise(advice),
            )
        }
        _ => (
            Outcome::Fail,
            piece.digests.first(),
            Evidence::says(format!("{subject} does not have the digest in {member}.")),
        ),
    };
    let expected = wanted.map_or_else(
        || stated.map_or("nothing".to_owned(), Json::preview),
        |wanted| wanted.to_string(),
    );
    (outcome, evidence.versus(expected, found.to_string()))
}
