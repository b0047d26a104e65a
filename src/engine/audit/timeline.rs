//! How many entries, and how many problems, each period has.

use jiff::ToSpan;
use jiff::civil::DateTime;

use super::{Audit, TimeSpan};
use crate::engine::report::Status;
use crate::engine::time::Time;

/// How many times are looked at to tell where most of them lie.
const SAMPLES: usize = 2048;
const SECONDS_IN_A_DAY: i64 = 86_400;

/// The length of a timeline's periods.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimeUnit {
    /// So many seconds, which divide a day.
    Seconds(i64),
    /// A UTC day.
    Day,
    /// Monday to Sunday.
    Week,
    /// A calendar month.
    Month,
    /// So many calendar years.
    Years(i16),
}

impl TimeUnit {
    /// Each with its name, the shortest first.
    const ALL: [(Self, &str); 13] = [
        (Self::Seconds(1), "second"),
        (Self::Seconds(10), "10 seconds"),
        (Self::Seconds(60), "minute"),
        (Self::Seconds(600), "10 minutes"),
        (Self::Seconds(3600), "hour"),
        (Self::Seconds(6 * 3600), "6 hours"),
        (Self::Day, "day"),
        (Self::Week, "week"),
        (Self::Month, "month"),
        (Self::Years(1), "year"),
        (Self::Years(10), "decade"),
        (Self::Years(100), "century"),
        (Self::Years(1000), "millennium"),
    ];

    /// The words that follow "by".
    pub fn name(self) -> &'static str {
        let found = Self::ALL.into_iter().find(|(unit, _)| *unit == self);
        found.map_or("period", |(_, name)| name)
    }

    /// A short label for a period that starts at this time.
    pub fn label(self, start: Time) -> String {
        start.format(match self {
            Self::Seconds(..60) => "%H:%M:%S",
            Self::Seconds(..=3600) if start.unix() % SECONDS_IN_A_DAY != 0 => "%H:%M",
            Self::Seconds(_) if start.unix() % SECONDS_IN_A_DAY != 0 => "%-d %b %Hh",
            Self::Seconds(_) | Self::Day | Self::Week => "%-d %b",
            Self::Month => "%b %Y",
            Self::Years(_) => "%Y",
        })
    }

    fn start_of(self, time: Time) -> DateTime {
        let utc = time.utc();
        let day = utc.start_of_day();
        match self {
            Self::Seconds(length) => utc.saturating_sub(time.unix().rem_euclid(length).seconds()),
            Self::Day => day,
            Self::Week => day.saturating_sub(day.weekday().to_monday_zero_offset().days()),
            Self::Month => day.first_of_month(),
            Self::Years(length) => {
                let into = day.year().rem_euclid(length);
                day.first_of_year().saturating_sub(into.years())
            }
        }
    }

    fn length(self) -> jiff::Span {
        match self {
            Self::Seconds(length) => length.seconds(),
            Self::Day => 1.day(),
            Self::Week => 1.week(),
            Self::Month => 1.month(),
            Self::Years(length) => length.years(),
        }
    }

    /// The periods that cover a span, but no more than `limit` of them.
    fn periods(self, span: TimeSpan, limit: usize) -> Vec<Period> {
        let mut periods = Vec::new();
        let mut start = self.start_of(span.first);
        while periods.len() < limit {
            let next = start.checked_add(self.length());
            let last = next
                .as_ref()
                .map_or(DateTime::MAX, |next| next.saturating_sub(1.second()));
            periods.push(Period {
                start: Time::from_utc(start),
                last: Time::from_utc(last),
                all: 0,
                problems: 0,
            });
            match next {
                Ok(next) if Time::from_utc(next) <= span.last => start = next,
                _ => break,
            }
        }
        periods
    }
}

/// One stretch of a timeline.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Period {
    /// Its first second.
    pub start: Time,
    /// Its last second.
    pub last: Time,
    /// How many entries lie in it.
    pub all: usize,
    /// How many of those are not verified.
    pub problems: usize,
}

impl Period {
    /// The query term that selects it.
    pub fn query(&self) -> String {
        let is_midnight = |seconds: i64| seconds % SECONDS_IN_A_DAY == 0;
        let is_whole_days = is_midnight(self.start.unix()) && is_midnight(self.last.unix() + 1);
        let pattern = if is_whole_days {
            "%Y-%m-%d"
        } else {
            "%Y-%m-%dT%H:%M:%S"
        };
        let from = self.start.format(pattern);
        let to = self.last.format(pattern);
        if from == to {
            format!("time:{from}")
        } else {
            format!("time:{from}..{to}")
        }
    }
}

/// Entries by their own times, in UTC.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Timeline {
    /// The periods' length.
    pub unit: TimeUnit,
    /// The periods, with no gaps. There are none if no entry has a time.
    pub periods: Vec<Period>,
    /// How many entries lie so far from the others that they are left out.
    pub outliers: usize,
    /// How many entries have no time.
    pub undated: usize,
}

impl Timeline {
    /// The timeline of these rows, in the shortest unit that needs at most `room` periods.
    pub fn of(audit: &Audit, rows: impl Iterator<Item = u32> + Clone, room: usize) -> Self {
        let mut timeline = Self {
            unit: TimeUnit::Day,
            periods: Vec::new(),
            outliers: 0,
            undated: 0,
        };
        let times = rows.clone().filter_map(|row| audit.row(row).time);
        if let Some(span) = span_without_outliers(times) {
            for (unit, _) in TimeUnit::ALL {
                timeline.unit = unit;
                timeline.periods = unit.periods(span, room.saturating_add(1));
                if timeline.periods.len() <= room {
                    break;
                }
            }
            timeline.periods.truncate(room);
        }
        for row in rows.map(|row| audit.row(row)) {
            match row.time.map(|time| timeline.period_of(time)) {
                None => timeline.undated += 1,
                Some(None) => timeline.outliers += 1,
                Some(Some(number)) => {
                    let period = &mut timeline.periods[number];
                    period.all += 1;
                    period.problems += usize::from(row.traits.summary.status != Status::Verified);
                }
            }
        }
        timeline
    }

    /// The position of the period that holds this time.
    pub fn period_of(&self, time: Time) -> Option<usize> {
        let seconds = time.unix();
        let number = self
            .periods
            .partition_point(|period| period.last.unix() < seconds);
        (self.periods.get(number)?.start.unix() <= seconds).then_some(number)
    }

    /// How many of these rows each period holds.
    pub fn counts_of(&self, audit: &Audit, rows: &[u32]) -> Vec<usize> {
        let mut counts = vec![0; self.periods.len()];
        for number in rows
            .iter()
            .filter_map(|&row| self.period_of(audit.row(row).time?))
        {
            counts[number] += 1;
        }
        counts
    }

    /// Such as `August 2026, by day, UTC`.
    pub fn title(&self) -> String {
        let (Some(first), Some(last)) = (self.periods.first(), self.periods.last()) else {
            return "No entry has a time".to_owned();
        };
        let pattern = match self.unit {
            TimeUnit::Seconds(_) => "%-d %B %Y",
            TimeUnit::Years(_) => "%Y",
            _ => "%B %Y",
        };
        let from = first.start.format(pattern);
        let to = last.last.format(pattern);
        let range = if from == to {
            from
        } else {
            format!("{from} to {to}")
        };
        format!("{range}, by {}, UTC", self.unit.name())
    }
}

/// Anyone can write any time in a rejected entry, and one from 1970 would squeeze a month into a
/// single period. So a time counts only if it is near the middle nine tenths.
fn span_without_outliers(times: impl Iterator<Item = Time> + Clone) -> Option<TimeSpan> {
    let step = times.clone().count() / SAMPLES + 1;
    let mut samples: Vec<_> = times.clone().step_by(step).map(Time::unix).collect();
    samples.sort_unstable();
    let trimmed = if samples.len() < 4 {
        0
    } else {
        samples.len().div_ceil(20)
    };
    let low = *samples.get(trimmed)?;
    let high = samples[samples.len() - 1 - trimmed];
    let slack = (2 * (high - low)).max(31 * SECONDS_IN_A_DAY);
    let near = times.filter(|time| (low - slack..=high + slack).contains(&time.unix()));
    near.map(|time| Some(TimeSpan::at(time)))
        .fold(None, TimeSpan::join)
}
