//! RFC 3339 date-times. jiff checks the calendar; the shape is checked here, since jiff accepts more than the RFC does.

use jiff::SignedDuration;
use jiff::civil::DateTime;

const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);

/// A point in time, to the nanosecond.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Instant(SignedDuration);

impl Instant {
    pub fn parse(text: &str) -> Option<Self> {
        let (civil, rest) = text.split_at_checked(19)?;
        let zone_at = rest.find(['Z', 'z', '+', '-'])?;
        let (fraction, zone) = rest.split_at(zone_at);
        if !has_shape(civil, "0000-00-00T00:00:00") {
            return None;
        }
        let field = |at: usize| civil[at..at + 2].parse::<i8>().ok();
        let is_leap_second = field(17)? == 60;
        let second = if is_leap_second { 59 } else { field(17)? };
        let year = civil[..4].parse().ok()?;
        let local = DateTime::new(
            year,
            field(5)?,
            field(8)?,
            field(11)?,
            field(14)?,
            second,
            nanoseconds(fraction)?,
        );
        let since_epoch = local.ok()?.duration_since(EPOCH) - offset(zone)?;
        // A leap second can only end a UTC day.
        let whole_seconds = since_epoch.as_nanos().div_euclid(1_000_000_000);
        (!is_leap_second || whole_seconds.rem_euclid(86_400) == 86_399).then_some(Self(since_epoch))
    }

    /// This instant in UTC, as `Z` and as `+00:00`, with each of 0, 3, 6 and 9 fraction digits that loses nothing.
    pub fn spellings(self) -> Vec<String> {
        let Ok(utc) = EPOCH.checked_add(self.0) else {
            return Vec::new();
        };
        let digits = format!("{:09}", utc.subsec_nanosecond());
        let lossless = [0, 3, 6, 9]
            .into_iter()
            .filter(|&count| digits[count..].bytes().all(|digit| digit == b'0'));
        let civil = lossless.map(|count| {
            let point = if count == 0 { "" } else { "." };
            format!(
                "{}{point}{}",
                utc.strftime("%Y-%m-%dT%H:%M:%S"),
                &digits[..count]
            )
        });
        civil
            .flat_map(|civil| [format!("{civil}Z"), format!("{civil}+00:00")])
            .collect()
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

fn nanoseconds(fraction: &str) -> Option<i32> {
    if fraction.is_empty() {
        return Some(0);
    }
    let digits = fraction
        .strip_prefix('.')
        .filter(|digits| !digits.is_empty())?;
    digits
        .bytes()
        .all(|byte| byte.is_ascii_digit())
        .then(|| format!("{digits:0<9.9}").parse().ok())?
}

fn offset(zone: &str) -> Option<SignedDuration> {
    if has_shape(zone, "Z") {
        return Some(SignedDuration::ZERO);
    }
    if !has_shape(zone, "+00:00") && !has_shape(zone, "-00:00") {
        return None;
    }
    let (hours, minutes): (i64, i64) = (zone[1..3].parse().ok()?, zone[4..].parse().ok()?);
    let size = SignedDuration::from_mins(hours * 60 + minutes);
    (hours < 24 && minutes < 60).then(|| if zone.starts_with('-') { -size } else { size })
}
