//! The issuer's deterministic evaluator: a committed acceptance spec, applied to a submitted
//! output.

use std::cmp::Ordering;

use foldhash::HashMap;

use super::form::{Digests, Form};
use crate::engine::digest::Digest;
use crate::engine::json::{Json, Object};

/// The member of a body that holds the spec.
pub const PROFILE_MEMBER: &str = "ds_conditional_release";
const PROFILE_AT: &str = "/ds_conditional_release";
const SPEC_AT: &str = "/ds_conditional_release/acceptance_spec";
pub const CHECKS_AT: &str = "/ds_conditional_release/acceptance_spec/checks";

const MISSING_PROFILE: &str = "MISSING_CONDITIONAL_RELEASE_PROFILE";
const MISSING_SPEC: &str = "MISSING_ACCEPTANCE_SPEC";
const INVALID_SPEC: &str = "INVALID_ACCEPTANCE_SPEC";
pub const REASON_CODES: [&str; 3] = [MISSING_PROFILE, MISSING_SPEC, INVALID_SPEC];

/// Why a body has no spec to apply. The state is then `INDETERMINATE`, whatever the output.
#[derive(Debug)]
pub struct NoSpec {
    pub code: &'static str,
    pub cause: &'static str,
    /// The place in the body.
    pub pointer: String,
}

#[derive(Clone, Copy, PartialEq)]
enum CriterionKind {
    Present,
    Equals,
    Threshold,
    Hash,
    /// The issuer does not evaluate JSON Schemas.
    Schema,
}

/// One acceptance check.
pub struct Criterion<'a> {
    pub kind: &'a str,
    test: CriterionKind,
    /// The path that is read, if there is a usable one.
    pub path: Option<&'a str>,
    expected: &'a Json,
    /// The state that it gives when it is not satisfied.
    pub if_unsatisfied: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Met {
    Satisfied,
    Unsatisfied,
    Unevaluable,
}

pub struct Observation<'a> {
    pub met: Met,
    /// What the path found in the output.
    pub value: Option<&'a Json>,
    /// The digest of that, for `hash_equals`.
    pub digest: Option<Digest>,
}

/// Reads the checks in a body's `ds_conditional_release`.
pub fn criteria(profile: Option<&Json>) -> Result<Vec<Criterion<'_>>, NoSpec> {
    let no_spec = |code, cause, pointer: &str| NoSpec {
        code,
        cause,
        pointer: pointer.to_owned(),
    };
    let Some(profile) = profile.and_then(Json::as_object) else {
        return Err(no_spec(
            MISSING_PROFILE,
            "the body has no ds_conditional_release object",
            "",
        ));
    };
    let Some(spec) = profile.get("acceptance_spec").and_then(Json::as_object) else {
        return Err(no_spec(
            MISSING_SPEC,
            "the body has no acceptance_spec object",
            PROFILE_AT,
        ));
    };
    if spec
        .given("evaluator_type")
        .is_some_and(|kind| kind.as_str() != Some("deterministic"))
    {
        return Err(no_spec(
            INVALID_SPEC,
            "the evaluator_type is not deterministic",
            &format!("{SPEC_AT}/evaluator_type"),
        ));
    }
    let Some(checks) = spec.get("checks").and_then(Json::as_array) else {
        let pointer = if spec.has("checks") {
            CHECKS_AT
        } else {
            SPEC_AT
        };
        return Err(no_spec(
            INVALID_SPEC,
            "the spec's checks are not an array",
            pointer,
        ));
    };
    let mut criteria = Vec::with_capacity(checks.len());
    for (index, check) in checks.iter().enumerate() {
        let invalid = |cause| no_spec(INVALID_SPEC, cause, &format!("{CHECKS_AT}/{index}"));
        criteria.push(Criterion::parse(check).map_err(invalid)?);
    }
    Ok(criteria)
}

impl<'a> Criterion<'a> {
    fn parse(check: &'a Json) -> Result<Self, &'static str> {
        let check = check.as_object().ok_or("a check is not an object")?;
        let kind = check.text("kind").unwrap_or_default();
        let test = match kind {
            "field_present" => CriterionKind::Present,
            "field_equals" | "content_type_equals" | "http_status_equals" => CriterionKind::Equals,
            "numeric_threshold" => CriterionKind::Threshold,
            "hash_equals" => CriterionKind::Hash,
            "json_schema" => CriterionKind::Schema,
            _ => return Err("a check is of an unknown kind"),
        };
        let if_unsatisfied = match check.given("failure_behavior").map(Json::as_str) {
            None | Some(Some("FAIL")) => "FAIL",
            Some(Some("INDETERMINATE")) => "INDETERMINATE",
            Some(_) => return Err("a check has an unknown failure_behavior"),
        };
        let references = check.get("external_refs").and_then(Json::as_object);
        let is_digest =
            |(_, reference): (_, &Json)| reference.as_str().and_then(Digest::parse).is_some();
        if !references
            .into_iter()
            .flat_map(Object::members)
            .all(is_digest)
        {
            return Err("a check has an external reference that is not a digest");
        }
        let inputs = check.get("inputs").and_then(Json::as_object);
        let path = match inputs.and_then(|inputs| inputs.given("output_path")) {
            None if test == CriterionKind::Hash => Some("$"),
            path => path.and_then(Json::as_str),
        };
        let expected = check.get("expected").unwrap_or(&Json::Null);
        Ok(Self {
            kind,
            test,
            path,
            expected,
            if_unsatisfied,
        })
    }

    /// Whether the two forms could make it come out differently.
    pub fn depends_on_form(&self) -> bool {
        matches!(self.test, CriterionKind::Equals | CriterionKind::Hash)
    }

    pub fn describe_expected(&self) -> String {
        match (self.test, self.threshold()) {
            (CriterionKind::Present, _) => "a value".to_owned(),
            (CriterionKind::Threshold, Some((operator, bound))) => {
                format!("{operator} {}", bound.preview())
            }
            _ => self.expected.preview(),
        }
    }

    fn threshold(&self) -> Option<(&'a str, &'a Json)> {
        Some((
            self.expected.get("op")?.as_str()?,
            self.expected.get("value")?,
        ))
    }

    /// It is none if the threshold is malformed.
    fn meets_threshold(&self, value: &Json) -> Option<bool> {
        let (operator, bound) = self.threshold()?;
        let test = match operator {
            ">=" => Ordering::is_ge,
            ">" => Ordering::is_gt,
            "<=" => Ordering::is_le,
            "<" => Ordering::is_lt,
            "==" => Ordering::is_eq,
            _ => return None,
        };
        let bound = bound.as_number()?;
        Some(
            value
                .as_number()
                .is_some_and(|number| test(number.compare(bound))),
        )
    }
}

/// The names in `$` or `$.a.b`. Any other path finds nothing.
pub fn steps(path: &str) -> Option<impl Iterator<Item = &str>> {
    let mut steps = path.split('.');
    (steps.next() == Some("$")).then_some(steps)
}

fn resolve<'a>(output: &'a Json, path: &str) -> Option<&'a Json> {
    steps(path)?.try_fold(output, |value, name| {
        value.get(name).filter(|_| !name.is_empty())
    })
}

/// Applies criteria to one output.
pub struct Evaluator<'a> {
    output: &'a Json,
    /// Many checks may hash one large value.
    digests: HashMap<&'a str, Digests>,
}

impl<'a> Evaluator<'a> {
    pub fn new(output: &'a Json) -> Self {
        Self {
            output,
            digests: HashMap::default(),
        }
    }

    pub fn observe(&mut self, criterion: &Criterion<'a>, form: Form) -> Observation<'a> {
        let value = criterion.path.and_then(|path| resolve(self.output, path));
        let mut digest = None;
        let is_satisfied = match (criterion.test, criterion.path, value) {
            (CriterionKind::Present, Some(_), _) => Some(value.is_some()),
            (CriterionKind::Equals, _, Some(value)) => {
                Some(form.are_equal(value, criterion.expected))
            }
            (CriterionKind::Threshold, _, Some(value)) => criterion.meets_threshold(value),
            (CriterionKind::Hash, Some(path), Some(value)) => {
                let digests = *self
                    .digests
                    .entry(path)
                    .or_insert_with(|| Digests::of(value));
                digest = digests.under(form);
                let expected = criterion.expected.as_str().and_then(Digest::parse);
                expected.map(|expected| digest == Some(expected))
            }
            _ => None,
        };
        let met = match is_satisfied {
            Some(true) => Met::Satisfied,
            Some(false) => Met::Unsatisfied,
            None => Met::Unevaluable,
        };
        Observation { met, value, digest }
    }

    pub fn state(&mut self, criteria: &[Criterion<'a>], form: Form) -> &'static str {
        let mut state = "PASS";
        for criterion in criteria {
            match self.observe(criterion, form).met {
                Met::Unsatisfied if criterion.if_unsatisfied == "FAIL" => return "FAIL",
                Met::Unsatisfied | Met::Unevaluable => state = "INDETERMINATE",
                Met::Satisfied => {}
            }
        }
        state
    }
}
