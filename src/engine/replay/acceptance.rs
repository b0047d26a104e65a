//! The issuer's deterministic evaluator: a committed acceptance spec, applied to a submitted output.

use std::cmp::Ordering;
use std::collections::HashMap;

use crate::engine::digest::{Digest, Digests};
use crate::engine::json::{Json, Object, Path};

pub const PROFILE_MEMBER: &str = "ds_conditional_release";
pub const CHECKS_POINTER: &str = "/ds_conditional_release/acceptance_spec/checks";

const MISSING_PROFILE: &str = "MISSING_CONDITIONAL_RELEASE_PROFILE";
const MISSING_SPEC: &str = "MISSING_ACCEPTANCE_SPEC";
const INVALID_SPEC: &str = "INVALID_ACCEPTANCE_SPEC";
pub const REASON_CODES: [&str; 3] = [MISSING_PROFILE, MISSING_SPEC, INVALID_SPEC];

/// Why a body has no spec to apply. The state is then `INDETERMINATE`, whatever the output.
pub struct NoSpec {
    pub code: &'static str,
    pub cause: &'static str,
    /// The place in the body.
    pub pointer: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Test {
    Present,
    Equals,
    Threshold,
    Hash,
    /// The issuer does not evaluate JSON Schemas.
    Schema,
}

pub struct Criterion<'a> {
    pub kind: &'a str,
    test: Test,
    path: Option<&'a Json>,
    pub expected: &'a Json,
    /// Whether being unsatisfied gives `INDETERMINATE` and not `FAIL`.
    pub is_soft: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Met {
    Satisfied,
    Unsatisfied,
    Unevaluable,
}

pub struct Observation<'a> {
    pub met: Met,
    /// What the path found in the output, and where.
    pub observed: Option<(&'a Json, String)>,
    /// The digest of that, for `hash_equals`.
    pub digest: Option<Digest>,
}

/// A member that is absent or null.
fn given<'a>(object: &'a Object, name: &str) -> Option<&'a Json> {
    object.get(name).filter(|value| !value.is_null())
}

pub fn criteria(body: &Json) -> Result<Vec<Criterion<'_>>, NoSpec> {
    // A missing member has no place of its own, so its parent is cited.
    let no_spec = |code, cause, pointer: &str| {
        let parent = || pointer.rsplit_once('/').map_or("", |(parent, _)| parent);
        NoSpec {
            code,
            cause,
            pointer: if body.at(pointer).is_some() {
                pointer
            } else {
                parent()
            }
            .to_owned(),
        }
    };
    let object = |pointer, code, cause| {
        body.at(pointer)
            .and_then(Json::as_object)
            .ok_or_else(|| no_spec(code, cause, pointer))
    };
    object(
        "/ds_conditional_release",
        MISSING_PROFILE,
        "the body has no ds_conditional_release object",
    )?;
    let spec = object(
        "/ds_conditional_release/acceptance_spec",
        MISSING_SPEC,
        "the body has no acceptance_spec object",
    )?;
    if given(spec, "evaluator_type").is_some_and(|kind| kind.as_str() != Some("deterministic")) {
        let pointer = "/ds_conditional_release/acceptance_spec/evaluator_type";
        return Err(no_spec(
            INVALID_SPEC,
            "the evaluator_type is not deterministic",
            pointer,
        ));
    }
    let checks = spec.get("checks").and_then(Json::as_array);
    let checks = checks.ok_or_else(|| {
        no_spec(
            INVALID_SPEC,
            "the spec's checks are not an array",
            CHECKS_POINTER,
        )
    })?;
    let parsed = checks.iter().enumerate().map(|(index, check)| {
        Criterion::parse(check)
            .map_err(|cause| no_spec(INVALID_SPEC, cause, &format!("{CHECKS_POINTER}/{index}")))
    });
    parsed.collect()
}

pub fn hashes_output(body: &Json) -> bool {
    criteria(body).is_ok_and(|criteria| {
        criteria
            .iter()
            .any(|criterion| criterion.test == Test::Hash)
    })
}

impl<'a> Criterion<'a> {
    fn parse(check: &'a Json) -> Result<Self, &'static str> {
        let check = check.as_object().ok_or("a check is not an object")?;
        let kind = check.text("kind").unwrap_or_default();
        let test = match kind {
            "field_present" => Test::Present,
            "field_equals" | "content_type_equals" | "http_status_equals" => Test::Equals,
            "numeric_threshold" => Test::Threshold,
            "hash_equals" => Test::Hash,
            "json_schema" => Test::Schema,
            _ => return Err("a check is of an unknown kind"),
        };
        let is_soft = match given(check, "failure_behavior").map(Json::as_str) {
            None | Some(Some("FAIL")) => false,
            Some(Some("INDETERMINATE")) => true,
            Some(_) => return Err("a check has an unknown failure_behavior"),
        };
        let references = check
            .get("external_refs")
            .and_then(Json::as_object)
            .map_or(&[][..], Object::members);
        if references
            .iter()
            .any(|(_, reference)| reference.as_str().and_then(Digest::parse).is_none())
        {
            return Err("a check has an external reference that is not a digest");
        }
        let path = check
            .get("inputs")
            .and_then(Json::as_object)
            .and_then(|inputs| given(inputs, "output_path"));
        Ok(Self {
            kind,
            test,
            path,
            expected: check.get("expected").unwrap_or(&Json::Null),
            is_soft,
        })
    }

    /// The path that is read, if there is a usable one.
    pub fn path(&self) -> Option<&'a str> {
        self.path
            .map_or((self.test == Test::Hash).then_some("$"), Json::as_str)
    }

    pub fn describe_expected(&self) -> String {
        match (self.test, self.threshold()) {
            (Test::Present, _) => "a value".to_owned(),
            (Test::Threshold, Some((op, bound))) => format!("{op} {}", bound.preview()),
            _ => self.expected.preview(),
        }
    }

    fn threshold(&self) -> Option<(&'a str, &'a Json)> {
        Some((
            self.expected.get("op")?.as_str()?,
            self.expected.get("value")?,
        ))
    }

    fn meets_threshold(&self, value: &Json) -> Option<bool> {
        let (op, bound) = self.threshold()?;
        let test = match op {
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

/// The value at `$` or `$.a.b`, with its JSON Pointer.
fn resolve<'a>(output: &'a Json, path: &str) -> Option<(&'a Json, String)> {
    if path == "$" {
        return Some((output, String::new()));
    }
    path.strip_prefix("$.")?.split('.').try_fold(
        (output, String::new()),
        |(value, pointer), name| {
            Some((
                value.get(name).filter(|_| !name.is_empty())?,
                Path::join(&pointer, name),
            ))
        },
    )
}

pub fn observe<'a>(criteria: &[Criterion], output: &'a Json) -> Vec<Observation<'a>> {
    // Many checks may hash one large value.
    let mut hashed = HashMap::new();
    let observations = criteria.iter().map(|criterion| {
        let observed = criterion.path().and_then(|path| resolve(output, path));
        let mut digest = None;
        let satisfied = match (criterion.test, &observed) {
            (Test::Present, _) => criterion.path().map(|_| observed.is_some()),
            (Test::Schema, _) | (_, None) => None,
            (Test::Equals, Some((value, _))) => Some(*value == criterion.expected),
            (Test::Threshold, Some((value, _))) => criterion.meets_threshold(value),
            (Test::Hash, Some((value, pointer))) => criterion
                .expected
                .as_str()
                .and_then(Digest::parse)
                .map(|expected| {
                    let digests = *hashed
                        .entry(pointer.clone())
                        .or_insert_with(|| Digests::of(value));
                    let matches = digests.both().contains(&expected);
                    digest = Some(if matches { expected } else { digests.first() });
                    matches
                }),
        };
        let met = satisfied.map_or(Met::Unevaluable, |satisfied| {
            if satisfied {
                Met::Satisfied
            } else {
                Met::Unsatisfied
            }
        });
        Observation {
            met,
            observed,
            digest,
        }
    });
    observations.collect()
}

pub fn state(criteria: &[Criterion], observations: &[Observation]) -> &'static str {
    let mut both = criteria.iter().zip(observations);
    if both
        .any(|(criterion, observation)| observation.met == Met::Unsatisfied && !criterion.is_soft)
    {
        "FAIL"
    } else if observations
        .iter()
        .all(|observation| observation.met == Met::Satisfied)
    {
        "PASS"
    } else {
        "INDETERMINATE"
    }
}
