//! Continuity records. The signed bytes are the RFC 8785 form of the record without its `signature`.

mod assertion;
mod block;
mod payload;

pub use assertion::bindings;

use super::envelope::{self, Limits};
use super::fields::Fields;
use super::listing::{self, Dated};
use super::signature::{self, TIMESTAMP};
use super::{Handler, Receipt};
use crate::engine::context::Context;
use crate::engine::json::{Json, Object};
use crate::engine::replay::{self, Target};
use crate::engine::report::{
    Act, Cover, Document, Format, Framing, Home, Role, Rule, Sheet, Signed, Suspect, Vocabulary,
};

pub const EVALUATION_SCHEMA: &str = "ds.continuity_evaluation.v0.1";
const OUTCOME_SCHEMA: &str = "ds.execution_outcome.v0.1";
const ASSERTION_SCHEMA: &str = "ds.agent_key_binding_assertion.v0.1";

/// The name of the document that holds the record and its signed bytes.
pub const RECORD: &str = "Receipt";

/// The one member that is not signed.
const BLOCK: &str = "signature";

pub const EVALUATION_PROVES: &str =
    "The named evaluator signed this pre-execution state for this action and policy.";
pub const EVALUATION_DOES_NOT_PROVE: &str = "Release, execution, payment finality, that the output is correct, legal sufficiency or x402 conformance.";

/// The rules of an evaluation up to its replay, which a fixture shares.
pub const EVALUATION_RULES: [&[&Rule]; 6] = [
    envelope::RULES,
    block::ENVELOPE_RULES,
    signature::RULES,
    block::RULES,
    listing::RULES,
    payload::EVALUATION_RULES,
];

pub static EVALUATION: Handler = Handler {
    format: Format {
        id: Some(EVALUATION_SCHEMA),
        name: "evaluation",
        proves: EVALUATION_PROVES,
        does_not_prove: EVALUATION_DOES_NOT_PROVE,
        rules: {
            let [envelope, block, signature, signer, listing, payload] = EVALUATION_RULES;
            &[
                envelope,
                block,
                signature,
                signer,
                listing,
                payload,
                replay::LINK_RULES,
                replay::STATE_RULES,
            ]
        },
    },
    recognises: |object| object.text("schema_id") == Some(EVALUATION_SCHEMA),
    check: |sheet, receipt, context| check(Kind::Evaluation, sheet, receipt, context),
};

pub static OUTCOME: Handler = Handler {
    format: Format {
        id: Some(OUTCOME_SCHEMA),
        name: "outcome",
        proves: "The named executor signed that this action proceeded, was blocked or failed.",
        does_not_prove: "That this is what happened, that the action was evaluated, or payment finality.",
        rules: &[
            envelope::RULES,
            block::ENVELOPE_RULES,
            signature::RULES,
            block::RULES,
            listing::RULES,
            payload::OUTCOME_RULES,
            replay::LINK_RULES,
        ],
    },
    recognises: |object| object.text("schema_id") == Some(OUTCOME_SCHEMA),
    check: |sheet, receipt, context| check(Kind::Outcome, sheet, receipt, context),
};

pub static ASSERTION: Handler = Handler {
    format: Format {
        id: Some(ASSERTION_SCHEMA),
        name: "key bindings",
        proves: "The publisher bound these identities to these keys, as of its date.",
        does_not_prove: "That it is the latest version, or that the keys are still safe.",
        rules: &[
            envelope::RULES,
            block::ENVELOPE_RULES,
            signature::RULES,
            block::RULES,
            listing::RULES,
            assertion::RULES,
        ],
    },
    recognises: |object| object.text("schema_id") == Some(ASSERTION_SCHEMA),
    check: |sheet, receipt, context| check(Kind::Assertion, sheet, receipt, context),
};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Evaluation,
    Outcome,
    Assertion,
}

struct Schema {
    id: &'static str,
    /// The signed members in the specification's order. The optional one, if there is one, is last.
    order: &'static [&'static str],
    optional: Option<(&'static str, &'static [&'static str])>,
    signer_at: &'static str,
    state: Option<(&'static str, &'static [&'static str])>,
    time: &'static str,
    /// The `use` of this schema's keys in the key list.
    usage: Option<&'static str>,
}

impl Kind {
    fn schema(self) -> &'static Schema {
        match self {
            Self::Evaluation => &Schema {
                id: EVALUATION_SCHEMA,
                order: &[
                    "schema_id",
                    "action_ref",
                    "evaluator_id",
                    "evaluation_state",
                    "policy_ref",
                    "evaluated_at",
                    "reason_code",
                ],
                optional: Some(("reason_code", &replay::REASON_CODES)),
                signer_at: "/evaluator_id",
                state: Some((
                    "evaluation_state",
                    &["PASS", "FAIL", "INDETERMINATE", "EVALUATOR_TIMEOUT"],
                )),
                time: "evaluated_at",
                usage: Some("continuity_evaluation_receipt_signing"),
            },
            Self::Outcome => &Schema {
                id: OUTCOME_SCHEMA,
                order: &[
                    "schema_id",
                    "action_ref",
                    "executor_id",
                    "outcome_state",
                    "recorded_at",
                    "reason",
                ],
                optional: Some(("reason", &[])),
                signer_at: "/executor_id",
                state: Some(("outcome_state", &["PROCEEDED", "BLOCKED", "FAILED"])),
                time: "recorded_at",
                usage: None,
            },
            Self::Assertion => &Schema {
                id: ASSERTION_SCHEMA,
                order: &[
                    "schema_id",
                    "version",
                    "published_at",
                    "publisher",
                    "bindings",
                ],
                optional: None,
                signer_at: "/publisher/id",
                state: None,
                time: "published_at",
                usage: None,
            },
        }
    }
}

fn check(kind: Kind, sheet: &mut Sheet, receipt: &Receipt, context: &Context) {
    if !envelope::open(sheet, receipt.subject, Limits::General) {
        return;
    }
    let target = check_record(kind, sheet, receipt, context);
    let supply = receipt.subject.supply(context, None);
    match kind {
        Kind::Evaluation => replay::evaluation(sheet, &target, &supply),
        Kind::Outcome => drop(replay::links(sheet, &target, &supply)),
        Kind::Assertion => {}
    }
}

/// Decides the rules of an evaluation from its format up to its replay, and returns what is to be replayed.
pub fn check_evaluation<'a>(
    sheet: &mut Sheet,
    receipt: &Receipt<'a>,
    context: &Context,
) -> Target<'a> {
    check_record(Kind::Evaluation, sheet, receipt, context)
}

pub fn core_of(record: &Object) -> Json {
    Json::Object(record.without(BLOCK))
}

fn check_record<'a>(
    kind: Kind,
    sheet: &mut Sheet,
    receipt: &Receipt<'a>,
    context: &Context,
) -> Target<'a> {
    let (schema, object) = (kind.schema(), receipt.object);
    envelope::known(sheet, schema.id, RECORD, "/schema_id");
    envelope::wrapper(sheet, receipt);
    let signed = Signed {
        statement: object.canonical_without(BLOCK),
        framing: Framing::Canonical,
    };
    let block = block::check(kind, sheet, object, &signed, &context.trust);

    let fields = Fields::new(object, RECORD, "", &payload::MEMBERS).ignoring(BLOCK);
    let instant = payload::members(schema, sheet, fields).time(sheet, &TIMESTAMP, schema.time);
    let mut target = Target::new(object, RECORD);
    match kind {
        Kind::Assertion => assertion::check(sheet, object, block.presented),
        _ => target.faults = payload::check(kind, sheet, fields),
    }
    let dated = Dated {
        instant,
        text: object.text(schema.time).unwrap_or_default(),
        document: RECORD,
        member: schema.time,
    };
    listing::check(sheet, &context.trust, schema.usage, Some(dated));

    sheet.show(|| Document {
        cover: Cover::Signature,
        home: Home::At(receipt.subject.pointer.clone()),
        ..Document::plain(
            RECORD,
            "Signed core",
            Some(Json::Object(object.clone())),
            signed.statement.clone(),
        )
    });
    let role = match kind {
        Kind::Evaluation => Some(Role::Evaluation),
        Kind::Outcome => Some(Role::Outcome),
        Kind::Assertion => None,
    };
    let facts = &mut sheet.facts;
    facts.act = role
        .zip(object.text("action_ref"))
        .map(|(role, action)| Act {
            role,
            action_ref: action.into(),
            time: instant.ok(),
        });
    facts.says = schema
        .state
        .and_then(|(name, _)| object.text(name))
        .map(Into::into);
    facts.signed = Some(signed);
    facts.suspect = block.suspect.map(|suspect| {
        let vocabularies = schema.state.iter().chain(&schema.optional);
        Box::new(Suspect {
            core: Some(core_of(object)),
            order: schema.order,
            vocabularies: vocabularies
                .map(|(name, words)| Vocabulary::new(format!("/{name}"), *words))
                .collect(),
            optional: schema.optional,
            time_member: Some(schema.time),
            ..suspect
        })
    });
    target
}
