//! The digests that lead from `action_ref` to the commitment, the request and the body.

use std::borrow::Cow;

use super::form::Form;
use super::piece::{ActionKey, Piece, PieceKind};
use super::{GROUP, ReplayTarget, Supply};
use crate::engine::digest::Digest;
use crate::engine::formats::continuity::cite;
use crate::engine::report::{
    Checklist, Cover, Detail, Evidence, FailedDigest, Gap, Lead, Need, Outcome, Rule,
};

pub const BODY: &str = "Body";

const SWAPPED: &str = "This is not the committed action, or it was edited. Ask for the original.";

static ACTION_REF: Rule = Rule {
    id: "replay.action_ref",
    group: &GROUP,
    title: "Commitment is the action",
    problem: "Commitment differs",
    text: "The digest of the action commitment is the receipt's action_ref.",
    source: cite::ISSUER,
    advice: SWAPPED,
};
static REQUEST_DIGEST: Rule = Rule {
    id: "replay.request_digest",
    group: &GROUP,
    title: "Request is committed",
    problem: "Request differs",
    text: "The digest of the request is the commitment's request_digest.",
    source: cite::ISSUER,
    advice: SWAPPED,
};
static BODY_DIGEST: Rule = Rule {
    id: "replay.body_digest",
    group: &GROUP,
    title: "Body is the request's",
    problem: "Body differs",
    text: "The digest of the request body is the request's body_digest.",
    source: cite::ISSUER,
    advice: SWAPPED,
};

pub const RULES: &[&Rule] = &[&ACTION_REF, &REQUEST_DIGEST, &BODY_DIGEST];

struct DigestLink {
    rule: &'static Rule,
    kind: PieceKind,
    document: &'static str,
    /// The member, of the record or the piece before, that holds this piece's digest.
    member: &'static str,
    absent: Gap,
}

const fn lacking(reason: &'static str) -> Gap {
    Gap {
        reason,
        needs: Some(Need::Material),
    }
}

static LINKS: [DigestLink; 3] = [
    DigestLink {
        rule: &ACTION_REF,
        kind: PieceKind::Commitment,
        document: "Commitment",
        member: "action_ref",
        absent: lacking("No commitment was supplied."),
    },
    DigestLink {
        rule: &REQUEST_DIGEST,
        kind: PieceKind::Request,
        document: "Request",
        member: "request_digest",
        absent: lacking("No request was supplied."),
    },
    DigestLink {
        rule: &BODY_DIGEST,
        kind: PieceKind::Body,
        document: BODY,
        member: "body_digest",
        absent: lacking("No body was supplied."),
    },
];

/// Where the links lead.
pub enum Trail<'a> {
    /// Every link holds, down to this body.
    Whole(Cow<'a, Piece>),
    Incomplete,
    Broken(&'static Rule),
}

pub struct Followed<'a> {
    pub trail: Trail<'a>,
    /// The outputs that are offered for the action.
    pub outputs: Vec<&'a Piece>,
}

/// The digest that a record or a piece gives for the next piece.
#[derive(Clone, Copy)]
struct Stated {
    /// It is none if it is malformed.
    digest: Option<Digest>,
    document: &'static str,
}

/// Decides the three rules.
pub fn check_links<'a>(
    checklist: &mut Checklist,
    target: &ReplayTarget,
    supply: &Supply<'a>,
) -> Followed<'a> {
    if supply.is_empty() {
        for link in &LINKS {
            checklist.leave_undone(link.rule, &link.absent);
        }
        return Followed {
            trail: Trail::Incomplete,
            outputs: Vec::new(),
        };
    }
    let action_ref = target.record.text("action_ref").unwrap_or_default();
    let mut offered = supply.offered(ActionKey::of(action_ref));
    let trail = follow(
        checklist,
        target,
        supply,
        &offered,
        Digest::parse(action_ref),
    );
    offered.retain(|piece| piece.kind == PieceKind::Output);
    Followed {
        trail,
        outputs: offered,
    }
}

fn follow<'a>(
    checklist: &mut Checklist,
    target: &ReplayTarget,
    supply: &Supply<'a>,
    offered: &[&'a Piece],
    action: Option<Digest>,
) -> Trail<'a> {
    let mut stated = Some(Stated {
        digest: action,
        document: target.document,
    });
    let mut broken_by = None;
    let mut is_whole = true;
    let mut last = None;
    for link in &LINKS {
        let digest = stated.and_then(|stated| stated.digest);
        let Some(choice) = Choice::make(link.kind, digest, offered, supply) else {
            checklist.leave_undone(link.rule, &link.absent);
            is_whole = false;
            stated = None;
            continue;
        };
        match (broken_by.or(target.refusals.action), stated) {
            (Some(rule), _) => {
                checklist.block(link.rule, rule);
                broken_by = Some(rule);
            }
            (None, None) => checklist.leave_undone(link.rule, &link.absent),
            (None, Some(stated)) => {
                if judge(checklist, link, &choice, stated) == Outcome::Fail {
                    broken_by = Some(link.rule);
                }
            }
        }
        let cover = if is_whole && broken_by.is_none() {
            Cover::Digests
        } else {
            Cover::Nothing
        };
        checklist.show(|| supply.document(link.document, &choice.piece, choice.form, cover));
        stated = Some(Stated {
            digest: choice.piece.link,
            document: link.document,
        });
        last = Some(choice.piece);
    }
    match (broken_by, last) {
        (Some(rule), _) => Trail::Broken(rule),
        (None, Some(body)) if is_whole => Trail::Whole(body),
        _ => Trail::Incomplete,
    }
}

/// The piece that decides a link.
struct Choice<'a> {
    piece: Cow<'a, Piece>,
    /// The form under which it has the stated digest.
    form: Option<Form>,
    /// What else is offered that is not even an object, such as `"[redacted]"`.
    placeholder: Option<&'a Piece>,
}

impl<'a> Choice<'a> {
    fn make(
        kind: PieceKind,
        digest: Option<Digest>,
        offered: &[&'a Piece],
        supply: &Supply<'a>,
    ) -> Option<Self> {
        let form_of = |piece: &Piece| piece.digests.form_of(digest?);
        let misfits = offered
            .iter()
            .copied()
            .filter(|piece| piece.kind == kind && form_of(piece).is_none());
        let misfit = misfits.min_by_key(|piece| (!piece.is_object, piece.digests.issuer));
        let failing = |piece| Self {
            piece: Cow::Borrowed(piece),
            form: None,
            placeholder: None,
        };
        if let Some(piece) = misfit.filter(|piece| piece.is_object) {
            return Some(failing(piece));
        }
        match digest.and_then(|digest| supply.find(kind, digest, offered)) {
            Some(piece) => Some(Self {
                form: form_of(&piece),
                piece,
                placeholder: misfit,
            }),
            None => misfit.map(failing),
        }
    }
}

fn judge(checklist: &mut Checklist, link: &DigestLink, choice: &Choice, stated: Stated) -> Outcome {
    let outcome = match (choice.form, choice.placeholder) {
        (None, _) => Outcome::Fail,
        (Some(Form::Canonical), None) => Outcome::Pass,
        (Some(_), _) => Outcome::Warn,
    };
    checklist.record_from(Detail::Problems, link.rule, outcome, || {
        let found = choice
            .form
            .and(stated.digest)
            .unwrap_or(choice.piece.digests.usual());
        let expected = stated
            .digest
            .map_or("a sha256: digest".to_owned(), |digest| digest.to_string());
        describe(link, choice)
            .versus(expected, found.to_string())
            .at(link.document, "")
            .at(stated.document, format!("/{}", link.member))
    });
    if let (Outcome::Fail, Some(stated)) = (outcome, stated.digest)
        && !choice.piece.is_large()
    {
        let failed = FailedDigest {
            rule: link.rule,
            value: choice.piece.value(),
            order: &[],
            stated,
        };
        checklist.facts.leads.push(Lead::Digest(failed));
    }
    outcome
}

fn describe(link: &DigestLink, choice: &Choice) -> Evidence {
    let name = |piece: &Piece| match piece.provenance() {
        Some(place) => format!("{} in {place}", link.document.to_lowercase()),
        None => link.document.to_lowercase(),
    };
    let piece = name(&choice.piece);
    let member = link.member;
    let holds = format!("The {piece} has the digest in {member}");
    match (choice.form, choice.placeholder) {
        (None, _) => Evidence::says(format!("The {piece} does not have the digest in {member}.")),
        (Some(_), Some(placeholder)) => {
            let ignored = name(placeholder);
            let message = format!("{holds}. The {ignored} is not an object, and is ignored.");
            Evidence::says(message)
                .advise("The link holds. Logs often hold a placeholder where the body was.")
        }
        (Some(Form::Canonical), None) => Evidence::says(format!("{holds}.")),
        (Some(Form::Issuer), None) => {
            let message = format!("{holds} only as Python writes it, such as 1.0 for 1.");
            Evidence::says(message).advise(
                "The link holds, and this is how the issuer's service hashes. \
                 A strict RFC 8785 tool will disagree.",
            )
        }
    }
}
