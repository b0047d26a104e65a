//! Numbers. RFC 8785 knows only doubles, but Python keeps integers exact and apart from floats.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

/// Up to here, a double tells each integer from the next.
const MAX_SAFE_INTEGER: i64 = (1 << 53) - 1;

/// A finite JSON number. It prints as Python would write it, so an integer keeps all its digits.
#[derive(Clone, Debug)]
pub struct Number(Representation);

#[derive(Clone, Debug)]
enum Representation {
    SafeInteger(i64),
    LongInteger(Arc<String>),
    /// It was written with a fraction or an exponent.
    Float(f64),
}

impl Number {
    pub(super) fn integer(value: i128) -> Self {
        match i64::try_from(value) {
            Ok(value) if (-MAX_SAFE_INTEGER..=MAX_SAFE_INTEGER).contains(&value) => {
                Self(Representation::SafeInteger(value))
            }
            _ => Self::long_integer(&value.to_string()),
        }
    }

    pub(super) fn long_integer(digits: &str) -> Self {
        Self(Representation::LongInteger(Arc::new(digits.to_owned())))
    }

    pub(super) fn float(value: f64) -> Self {
        Self(Representation::Float(value))
    }

    /// The nearest double, which is the only value that RFC 8785 knows.
    pub fn as_f64(&self) -> f64 {
        match &self.0 {
            Representation::SafeInteger(value) => *value as f64,
            Representation::LongInteger(digits) => digits.parse().unwrap_or(f64::MAX),
            Representation::Float(value) => *value,
        }
    }

    /// The value, if it is whole and below 2^53 in size, however it was written.
    pub fn as_i64(&self) -> Option<i64> {
        let value = self.as_f64();
        let is_safe = value.fract() == 0.0 && value.abs() <= MAX_SAFE_INTEGER as f64;
        is_safe.then_some(value as i64)
    }

    /// Whether it was written with no fraction and no exponent.
    pub(in crate::engine) fn is_integer(&self) -> bool {
        !matches!(self.0, Representation::Float(_))
    }

    /// Whether every writer gives it the same digits.
    pub(in crate::engine) fn is_safe_integer(&self) -> bool {
        matches!(self.0, Representation::SafeInteger(_))
    }

    /// Whether this is an integer whose RFC 8785 text has another value, as 2^53 + 1 does.
    pub(in crate::engine) fn is_rounded_by_rfc_8785(&self) -> bool {
        // `to_string` gives the same shortest digits as RFC 8785, with no exponent.
        match &self.0 {
            Representation::LongInteger(digits) => self.as_f64().to_string() != **digits,
            _ => false,
        }
    }

    /// The same value as a float.
    pub(in crate::engine) fn to_float(&self) -> Self {
        Self::float(self.as_f64())
    }

    /// Orders two numbers, taking integers at their exact value.
    pub(in crate::engine) fn compare(&self, other: &Self) -> Ordering {
        let ours = self.as_f64();
        let theirs = other.as_f64();
        if ours != theirs {
            return ours.total_cmp(&theirs);
        }
        if ours.abs() <= MAX_SAFE_INTEGER as f64 {
            return Ordering::Equal;
        }
        // Two long integers can share a double, and then only their digits tell them apart.
        let magnitude = self.magnitude().cmp(&other.magnitude());
        if ours < 0.0 {
            magnitude.reverse()
        } else {
            magnitude
        }
    }

    /// The digits of a whole number without its sign, after their count so that they sort by size.
    fn magnitude(&self) -> (usize, String) {
        let digits = match &self.0 {
            Representation::LongInteger(digits) => digits.trim_start_matches('-').to_owned(),
            _ => self.as_f64().abs().to_string(),
        };
        (digits.len(), digits)
    }
}

impl fmt::Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let float = match &self.0 {
            Representation::SafeInteger(value) => return write!(formatter, "{value}"),
            Representation::LongInteger(digits) => return formatter.write_str(digits),
            Representation::Float(value) => format!("{value:?}"),
        };
        // Rust turns to an exponent where Python does, but gives it no plus sign and no padding.
        match float.split_once('e') {
            None => formatter.write_str(&float),
            Some((digits, exponent)) => {
                let exponent: i32 = exponent.parse().map_err(|_| fmt::Error)?;
                write!(formatter, "{digits}e{exponent:+03}")
            }
        }
    }
}
