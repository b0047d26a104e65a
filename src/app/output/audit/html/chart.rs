//! The timeline as shapes. Every coordinate is a percentage, so it fits any width.

use crate::app::present::{counted, grouped};
use crate::{Audit, Timeline};

const MAX_PERIODS: usize = 100;
const MAX_TICKS: usize = 10;
/// The least height of a bar, so that one entry beside thousands can be seen.
const MIN_HEIGHT: f64 = 6.0;

pub struct SvgChart {
    timeline: Timeline,
    pub title: String,
    pub lanes: Vec<Lane>,
    /// Each label with where its period starts.
    pub ticks: Vec<(String, String)>,
    /// What is not drawn.
    pub note: String,
}

pub struct Lane {
    pub label: &'static str,
    pub look: &'static str,
    pub peak: usize,
    pub bars: Vec<Bar>,
}

pub struct Bar {
    pub x: String,
    pub y: String,
    pub width: String,
    pub height: String,
    pub title: String,
}

impl SvgChart {
    pub fn of(audit: &Audit, rows: &[u32]) -> Self {
        let timeline = Timeline::of(audit, rows.iter().copied(), MAX_PERIODS);
        let periods = &timeline.periods;
        let all: Vec<_> = periods.iter().map(|period| period.all).collect();
        let problems: Vec<_> = periods.iter().map(|period| period.problems).collect();
        let step = periods.len().div_ceil(MAX_TICKS).max(1);
        let ticks = periods
            .iter()
            .enumerate()
            .step_by(step)
            .map(|(number, period)| {
                (
                    percent(room(&timeline) * number as f64),
                    timeline.unit.label(period.start),
                )
            });
        let left_out = [
            (timeline.undated, "with no time"),
            (timeline.outliers, "dated far from the others"),
        ];
        let left_out = left_out.iter().filter(|(count, _)| *count > 0);
        let notes =
            left_out.map(|(count, why)| format!("Not drawn: {} {why}.", counted(*count, "entry")));
        let lane = |label, look, counts: &[usize]| Lane {
            label,
            look,
            peak: counts.iter().copied().max().unwrap_or(0),
            bars: bars(&timeline, counts),
        };
        let mut lanes = vec![
            lane("Entries", "plain", &all),
            lane("Not verified", "fail", &problems),
        ];
        lanes.retain(|lane| lane.peak > 0);
        Self {
            title: timeline.title(),
            lanes,
            ticks: ticks.collect(),
            note: Vec::from_iter(notes).join(" "),
            timeline,
        }
    }

    /// Some of the rows, over the same periods.
    pub fn bars_of(&self, audit: &Audit, rows: &[u32]) -> Vec<Bar> {
        bars(&self.timeline, &self.timeline.counts_of(audit, rows))
    }
}

fn bars(timeline: &Timeline, counts: &[usize]) -> Vec<Bar> {
    let peak = counts.iter().copied().max().unwrap_or(0) as f64;
    let room = room(timeline);
    let mut bars = Vec::new();
    for (number, (period, &count)) in timeline.periods.iter().zip(counts).enumerate() {
        if count == 0 {
            continue;
        }
        let height = (100.0 * count as f64 / peak).max(MIN_HEIGHT);
        bars.push(Bar {
            x: percent(room * number as f64),
            y: percent(100.0 - height),
            width: percent(room * 0.88),
            height: percent(height),
            title: format!("{}: {}", timeline.unit.label(period.start), grouped(count)),
        });
    }
    bars
}

/// The width of a period. A lone one does not fill the chart.
fn room(timeline: &Timeline) -> f64 {
    100.0 / timeline.periods.len().max(MAX_TICKS) as f64
}

fn percent(value: f64) -> String {
    format!("{value:.2}%")
}
