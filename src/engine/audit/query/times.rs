//! The values of `time:`.

use jiff::ToSpan;

use crate::engine::time::Time;

/// What completes a date or a time that stops early.
const FIRST_SECOND: &str = "0000-01-01T00:00:00Z";

/// A stretch of time. An end that is none is open.
#[derive(Clone, Copy, Debug)]
pub struct TimeRange {
    from: Option<Time>,
    /// The first time that is too late.
    until: Option<Time>,
}

impl TimeRange {
    /// Reads a date, a time or `FROM..TO`. The error completes a sentence about the text.
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        const SHAPE: &str = "is not a UTC date or time, such as 2026-08-20, 2026-08-20T02:11 or \
                             2026-08-01..2026-08-07";
        let Some((from, to)) = text.split_once("..") else {
            return Self::named(text).ok_or(SHAPE);
        };
        let end = |text: &str| match text {
            "" => Ok(Self {
                from: None,
                until: None,
            }),
            _ => Self::named(text).ok_or(SHAPE),
        };
        match (end(from)?.from, end(to)?.until) {
            (None, None) if to.is_empty() => Err(SHAPE),
            (Some(from), Some(until)) if until <= from => Err("ends before it begins"),
            (from, until) => Ok(Self { from, until }),
        }
    }

    /// All of the year, month, day, hour, minute or second that a text names.
    fn named(text: &str) -> Option<Self> {
        let text = text.to_ascii_uppercase().replace(' ', "T");
        let exact = Time::parse(&text).or_else(|| Time::parse(&format!("{text}Z")));
        if let Some(time) = exact.filter(|_| text.contains('.')) {
            return Some(Self {
                from: Some(time),
                until: Some(time.next_nanosecond()),
            });
        }
        let (start, length) = match exact {
            Some(time) => (time, 1.second()),
            None => {
                let text = text.strip_suffix('Z').unwrap_or(&text);
                let length = match text.len() {
                    4 => 1.year(),
                    7 => 1.month(),
                    10 => 1.day(),
                    13 => 1.hour(),
                    16 => 1.minute(),
                    _ => return None,
                };
                (
                    Time::parse(&format!("{text}{}", &FIRST_SECOND[text.len()..]))?,
                    length,
                )
            }
        };
        let until = start.utc().checked_add(length).ok();
        Some(Self {
            from: Some(start),
            until: until.map(Time::from_utc),
        })
    }

    pub fn contains(&self, time: Time) -> bool {
        self.from.is_none_or(|from| from <= time) && self.until.is_none_or(|until| time < until)
    }
}
