//! Checks one signed record from its envelope to its replay.

use super::replay::{self, ReplayTarget, Supply};
use super::schema::{self, Schema};
use super::{EVALUATING, EXECUTING, assertion, block, payload, pin};
use crate::engine::formats::envelope::{self, Limits};
use crate::engine::formats::fields::Fields;
use crate::engine::formats::{Context, Handler, Receipt, Recipe};
use crate::engine::json::{Json, Object, Style};
use crate::engine::report::{
    Checklist, Document, Format, Hints, Home, Outcome, SignatureBlock, Vocabulary,
};
use crate::engine::signature::{self, IDENTITY, KeyDemands, ReceiptTime};
use crate::engine::statement::{Statement, Unframed};

/// The name of the document that holds the record and its signed bytes.
pub const RECORD: &str = "Receipt";

/// The one member that is not signed.
pub const BLOCK: &str = "signature";

pub static EVALUATION_FORMAT: Format = Format {
    id: Some(schema::EVALUATION.id),
    name: "evaluation",
    proves: "The named evaluator signed this pre-execution state for this action and policy.",
    proves_unnamed: "The key that you gave signed this pre-execution state for this action and policy.",
    does_not_prove: "Release, execution, payment finality, that the output is correct, legal sufficiency or x402 conformance.",
    rules: &[
        envelope::RULES,
        block::ENVELOPE_RULES,
        signature::RULES,
        &[&IDENTITY],
        block::RULES,
        signature::STANDING_RULES,
        payload::EVALUATION_RULES,
        replay::LINK_RULES,
        replay::STATE_RULES,
    ],
};

static OUTCOME_FORMAT: Format = Format {
    id: Some(schema::OUTCOME.id),
    name: "outcome",
    proves: "The named executor signed that this action proceeded, was blocked or failed.",
    proves_unnamed: "The key that you gave signed that this action proceeded, was blocked or failed.",
    does_not_prove: "That this is what happened, that the action was evaluated, or payment finality.",
    rules: &[
        envelope::RULES,
        block::ENVELOPE_RULES,
        signature::RULES,
        &[&IDENTITY],
        block::RULES,
        signature::STANDING_RULES,
        payload::OUTCOME_RULES,
        replay::LINK_RULES,
    ],
};

static ASSERTION_FORMAT: Format = Format {
    id: Some(schema::ASSERTION.id),
    name: "key bindings",
    proves: "The publisher bound these identities to these keys, as of its date.",
    proves_unnamed: "The key that you gave bound these identities to these keys, as of its date.",
    does_not_prove: "That it is the latest version, or that the keys are still safe.",
    rules: &[
        envelope::RULES,
        block::ENVELOPE_RULES,
        signature::RULES,
        &[&IDENTITY],
        block::RULES,
        signature::STANDING_RULES,
        assertion::RULES,
    ],
};

/// The handler for the records of one schema.
#[derive(Debug)]
pub struct Records {
    pub schema: &'static Schema,
    format: &'static Format,
}

pub static EVALUATIONS: Records = Records {
    schema: &schema::EVALUATION,
    format: &EVALUATION_FORMAT,
};
pub static OUTCOMES: Records = Records {
    schema: &schema::OUTCOME,
    format: &OUTCOME_FORMAT,
};
pub static ASSERTIONS: Records = Records {
    schema: &schema::ASSERTION,
    format: &ASSERTION_FORMAT,
};

impl Handler for Records {
    fn format(&self) -> &'static Format {
        self.format
    }

    fn recognises(&self, object: &Object, _: &[Recipe]) -> bool {
        object.text("schema_id") == Some(self.schema.id)
    }

    fn check(&self, checklist: &mut Checklist, receipt: &Receipt, context: &Context) {
        let Some(object) = receipt.value.as_object() else {
            return;
        };
        note_claims(self.schema, checklist, object);
        if envelope::check_text(checklist, receipt, Limits::None).is_ok() {
            let target = check_record(self.schema, checklist, receipt, object, context);
            let supply = Supply::around(receipt, context);
            if self.schema.role == EVALUATING {
                replay::check_evaluation(checklist, &target, &supply);
            } else if self.schema.role == EXECUTING {
                replay::check_links(checklist, &target, &supply);
            }
        }
        if self.schema.role == EVALUATING {
            checklist.replay = Some(replay::verdict(checklist));
        }
    }

    fn unsigned_parts(&self, _: &Json, _: &[Recipe]) -> Vec<String> {
        vec![["/", BLOCK].concat()]
    }
}

/// Even a record that is rejected is listed with what it claims, and belongs to its action.
pub fn note_claims(schema: &Schema, checklist: &mut Checklist, record: &Object) {
    let facts = &mut checklist.facts;
    facts.role = Some(schema.role);
    if let Some(state) = &schema.state {
        facts.says = record.text(state.name).map(Into::into);
        facts.subject = record.text("action_ref").map(Into::into);
    }
}

pub fn core_of(record: &Object) -> Json {
    Json::Object(record.without(BLOCK))
}

/// Decides a record's rules from its format up to its replay, and returns what is to be replayed.
pub fn check_record<'a>(
    schema: &'static Schema,
    checklist: &mut Checklist,
    receipt: &Receipt,
    record: &'a Object,
    context: &Context,
) -> ReplayTarget<'a> {
    envelope::pass_format(checklist, schema.id, RECORD, "/schema_id");
    envelope::check_wrapper(checklist, receipt, Some(record));

    let core = Style::default().write_members(record, |name| name != BLOCK);
    let statement = Statement::new(core, Unframed);
    let signer = receipt.value.at(schema.signer_at);
    let attempt = block::check(
        schema,
        checklist,
        record,
        signer,
        &statement,
        &context.trust,
    );

    let fields = Fields::new(record, RECORD, "", &payload::MEMBERS);
    payload::check_members(schema, checklist, fields);
    let target = match &schema.state {
        Some(state) => payload::check(schema, state, checklist, fields),
        None => {
            assertion::check(checklist, record, &attempt);
            ReplayTarget::new(record, RECORD)
        }
    };
    let time = fields.time(checklist, &payload::TIMESTAMP, &schema.time_at[1..]);

    let demands = KeyDemands {
        usage: schema.usage,
        if_reserved: Outcome::Warn,
        published_as: pin::published_as(attempt.request.signer),
        among: None,
        time: ReceiptTime::checked(&time, schema.time_at),
    };
    attempt.record_standing(checklist, &demands);
    let block = record.get(BLOCK).and_then(Json::as_object);
    let spelling = block.and_then(|block| block.text("signature"));
    attempt.leave_lead(checklist, spelling, || hints(schema, record, block));

    checklist.facts.time = time.ok();
    checklist.show(|| Document {
        home: Home::At(receipt.pointer.clone()),
        ..Document::signed(
            RECORD,
            "Signed core",
            Some(receipt.value.clone()),
            statement.text.clone(),
        )
    });
    target
}

fn hints(schema: &Schema, record: &Object, block: Option<&Object>) -> Hints {
    let vocabulary =
        |member: &schema::Worded| Vocabulary::new(format!("/{}", member.name), member.words);
    Hints {
        written_from: Some((core_of(record), Style::default())),
        order: schema.order,
        vocabularies: schema
            .state
            .iter()
            .chain(&schema.optional)
            .map(vocabulary)
            .collect(),
        optional: schema.optional.as_ref().map(vocabulary),
        time: Some(schema.time_at.to_owned()),
        block: block.map(|object| SignatureBlock {
            name: BLOCK,
            object: object.clone(),
            value_name: "signature",
        }),
        mistakes: &[],
    }
}
