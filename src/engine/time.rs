//! Points in time. jiff checks the calendar. The shape is checked here, since jiff accepts more
//! than RFC 3339 does.

use std::fmt;

use jiff::SignedDuration;
use jiff::civil::DateTime;

use super::json::Json;

const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);
const SECONDS_IN_A_DAY: i64 = 86_400;
/// The years 0000 to 9999, which are those that RFC 3339 can write.
const WRITABLE_SECONDS: std::ops::RangeInclusive<i64> = -62_167_219_200..=253_402_300_799;

/// A point in time, to the nanosecond. It prints in RFC 3339, in UTC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time {
    seconds: i64,
    nanoseconds: u32,
}

impl Time {
    /// Reads an RFC 3339 date-time.
    pub fn parse(text: &str) -> Option<Self> {
        let (civil, rest) = text.split_at_checked(19)?;
        let (fraction, zone) = rest.split_at(rest.find(['Z', 'z', '+', '-'])?);
        if !has_shape(civil, "0000-00-00T00:00:00") {
            return None;
        }
        let field = |at: usize| civil[at..at + 2].parse::<i8>().ok();
        let year = civil[..4].parse().ok()?;
        let is_leap_second = field(17)? == 60;
        let second = if is_leap_second { 59 } else { field(17)? };
        let local = DateTime::new(
            year,
            field(5)?,
            field(8)?,
            field(11)?,
            field(14)?,
            second,
            0,
        );
        let seconds = local.ok()?.duration_since(EPOCH).as_secs() - offset_seconds(zone)?;
        let ends_a_utc_day = seconds.rem_euclid(SECONDS_IN_A_DAY) == SECONDS_IN_A_DAY - 1;
        if is_leap_second && !ends_a_utc_day {
            return None;
        }
        Some(Self {
            seconds,
            nanoseconds: nanoseconds(fraction)?,
        })
    }

    /// So many seconds after 1970 began, if RFC 3339 can write that.
    pub fn from_unix(seconds: i64) -> Option<Self> {
        WRITABLE_SECONDS.contains(&seconds).then_some(Self {
            seconds,
            nanoseconds: 0,
        })
    }

    /// Reads an RFC 3339 string, or a number of Unix seconds.
    pub(in crate::engine) fn from_json(value: &Json) -> Option<Self> {
        match value {
            Json::String(text) => Self::parse(text),
            Json::Number(number) => Self::from_unix(number.as_f64().floor() as i64),
            _ => None,
        }
    }

    /// The whole seconds since 1970 began.
    pub fn unix(self) -> i64 {
        self.seconds
    }

    /// The UTC date and time in a `strftime` pattern, such as `%-d %b`.
    pub fn format(self, pattern: &str) -> String {
        jiff::fmt::strtime::format(pattern, self.utc()).unwrap_or_default()
    }

    pub(in crate::engine) fn next_nanosecond(self) -> Self {
        let nanoseconds = (self.nanoseconds + 1) % 1_000_000_000;
        Self {
            seconds: self.seconds + i64::from(nanoseconds == 0),
            nanoseconds,
        }
    }

    pub(in crate::engine) fn utc(self) -> DateTime {
        EPOCH.saturating_add(SignedDuration::from_secs(self.seconds))
    }

    pub(in crate::engine) fn from_utc(utc: DateTime) -> Self {
        Self {
            seconds: utc.duration_since(EPOCH).as_secs(),
            nanoseconds: 0,
        }
    }

    /// This time in UTC with so many fraction digits and this zone, unless that would round it.
    pub(in crate::engine) fn spelled(self, digits: usize, zone: &str) -> Option<String> {
        let fraction = format!("{:09}", self.nanoseconds);
        let (kept, dropped) = fraction.split_at_checked(digits)?;
        if dropped.bytes().any(|digit| digit != b'0') {
            return None;
        }
        let point = if digits == 0 { "" } else { "." };
        Some(format!("{}{point}{kept}{zone}", self.utc()))
    }
}

impl fmt::Display for Time {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let shortest = [0, 3, 6, 9]
            .into_iter()
            .find_map(|digits| self.spelled(digits, "Z"));
        formatter.write_str(&shortest.unwrap_or_default())
    }
}

/// In `shape`, `0` stands for any digit.
fn has_shape(text: &str, shape: &str) -> bool {
    let fits = |(byte, wanted): (u8, u8)| match wanted {
        b'0' => byte.is_ascii_digit(),
        _ => byte.eq_ignore_ascii_case(&wanted),
    };
    text.len() == shape.len() && text.bytes().zip(shape.bytes()).all(fits)
}

fn nanoseconds(fraction: &str) -> Option<u32> {
    if fraction.is_empty() {
        return Some(0);
    }
    let digits = fraction.strip_prefix('.')?;
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let kept = &digits[..digits.len().min(9)];
    let value: u32 = kept.parse().ok()?;
    Some(value * 10_u32.pow(9 - kept.len() as u32))
}

fn offset_seconds(zone: &str) -> Option<i64> {
    if has_shape(zone, "Z") {
        return Some(0);
    }
    if !has_shape(zone, "+00:00") && !has_shape(zone, "-00:00") {
        return None;
    }
    let hours: i64 = zone[1..3].parse().ok()?;
    let minutes: i64 = zone[4..].parse().ok()?;
    if hours >= 24 || minutes >= 60 {
        return None;
    }
    let sign = if zone.starts_with('-') { -1 } else { 1 };
    Some(sign * (hours * 60 + minutes) * 60)
}
