use std::cmp::Ordering;

use super::Text;

/// A finite JSON number, kept as it was written.
#[derive(Clone, Debug)]
pub struct Number {
    pub(super) spelling: Text,
    pub(super) nearest: f64,
}

impl Number {
    /// The number as it was written.
    pub fn spelling(&self) -> &str {
        &self.spelling
    }

    /// The nearest double, which is the only value RFC 8785 knows.
    pub fn as_f64(&self) -> f64 {
        self.nearest
    }

    fn is_integer(&self) -> bool {
        !self.spelling.contains(['.', 'e', 'E'])
    }

    /// Whether this is an integer that RFC 8785 is sure to write as it stands.
    pub(crate) fn is_plain_integer(&self) -> bool {
        self.is_integer() && self.spelling.len() <= 15 && self.spelling != "-0"
    }

    /// Whether this is an integer whose RFC 8785 text has another value, as 2^53 + 1 does.
    pub(crate) fn is_altered_by_canonical_form(&self) -> bool {
        // `Display` prints the same shortest digits as RFC 8785, with no exponent.
        self.is_integer() && !self.is_plain_integer() && self.as_f64().to_string() != self.spelling
    }

    /// Orders two numbers, taking integers at their exact value and the rest as doubles.
    pub(crate) fn compare(&self, other: &Self) -> Ordering {
        let (a, b) = (self.as_f64(), other.as_f64());
        if a != b {
            return a.total_cmp(&b);
        }
        // Equal doubles have one sign, and can hide a difference only between whole numbers.
        let (ours, theirs) = (self.whole_digits(), other.whole_digits());
        let magnitude = (ours.len(), ours).cmp(&(theirs.len(), theirs));
        if a < 0.0 {
            magnitude.reverse()
        } else {
            magnitude
        }
    }

    fn whole_digits(&self) -> String {
        if self.is_integer() {
            self.spelling.trim_start_matches('-').to_owned()
        } else {
            // These are the digits of its RFC 8785 form, so two numbers with one digest compare alike.
            self.as_f64().abs().to_string()
        }
    }
}
