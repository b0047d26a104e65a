//! The specification hashes and compares in RFC 8785 form. The issuer's service uses Python's JSON.

use crate::engine::digest::Digest;
use crate::engine::json::{Json, Number, Style};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Canonical,
    /// Names sort by code point, integers keep their digits, and `10.00` is `10.0`.
    Issuer,
}

impl Form {
    pub const BOTH: [Self; 2] = [Self::Canonical, Self::Issuer];

    pub fn style(self) -> Style {
        match self {
            Self::Canonical => Style::default(),
            Self::Issuer => Style::python(),
        }
    }

    /// Whether two values are written alike. Integers are compared exactly under both forms.
    pub fn are_equal(self, a: &Json, b: &Json) -> bool {
        match self {
            Self::Canonical => a == b,
            Self::Issuer => a.equals(b, |a, b| a.to_string() == b.to_string()),
        }
    }
}

/// The digests by which a value can be linked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Digests {
    /// There is none if RFC 8785 rounds an integer, since that would let an edit through.
    pub canonical: Option<Digest>,
    pub issuer: Digest,
}

impl Digests {
    pub fn of(value: &Json) -> Self {
        let issuer = Digest::of(Form::Issuer.style().write(value).as_bytes());
        let canonical = if !forms_could_differ(value) {
            Some(issuer)
        } else if value.any(&|inner| {
            inner
                .as_number()
                .is_some_and(Number::is_rounded_by_rfc_8785)
        }) {
            None
        } else {
            Some(Digest::of(&value.canonical()))
        };
        Self { canonical, issuer }
    }

    pub fn under(self, form: Form) -> Option<Digest> {
        match form {
            Form::Canonical => self.canonical,
            Form::Issuer => Some(self.issuer),
        }
    }

    /// The first form under which the value has this digest.
    pub fn form_of(self, digest: Digest) -> Option<Form> {
        Form::BOTH
            .into_iter()
            .find(|&form| self.under(form) == Some(digest))
    }

    /// The digest by which the value is best known.
    pub fn usual(self) -> Digest {
        self.canonical.unwrap_or(self.issuer)
    }

    pub fn both(self) -> [Digest; 2] {
        [self.usual(), self.issuer]
    }
}

pub fn forms_could_differ(value: &Json) -> bool {
    value.any(&|inner| match inner {
        Json::Number(number) => !number.is_safe_integer(),
        Json::Object(object) => !object.names().all(str::is_ascii),
        _ => false,
    })
}
