//! Clocks, peak memory, and the rows of the table.

use support::pty::search_path;

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

pub enum Target {
    AtLeast(f64),
    AtMost(f64),
    None,
}

pub fn row(what: &str, value: f64, unit: &str, target: Target, aside: &str) {
    let (target, verdict) = match target {
        Target::AtLeast(least) => (
            format!("{least}{unit} or more"),
            if value >= least { "met" } else { "**missed**" },
        ),
        Target::AtMost(most) => (
            format!("at most {most}{unit}"),
            if value <= most { "met" } else { "**missed**" },
        ),
        Target::None => Default::default(),
    };
    let aside = if aside.is_empty() {
        String::new()
    } else {
        format!(" ({aside})")
    };
    println!(
        "| {what} | {value:.*}{unit}{aside} | {target} | {verdict} |",
        usize::from(value < 20.0)
    );
}

pub fn has_ifma() -> bool {
    fs::read_to_string("/proc/cpuinfo").is_ok_and(|info| info.contains("avx512ifma"))
}

pub fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let started = Instant::now();
    std::hint::black_box(work());
    started.elapsed().as_secs_f64()
}

/// The best time of each. They take turns, so that a slow spell of the machine hits both.
pub fn best_of(rounds: usize, works: [&dyn Fn(); 2]) -> [f64; 2] {
    let times: Vec<_> = (0..rounds).map(|_| works.map(seconds)).collect();
    [0, 1].map(|side| times.iter().map(|pair| pair[side]).fold(f64::MAX, f64::min))
}

pub fn median(times: impl Iterator<Item = f64>) -> f64 {
    let mut times: Vec<_> = times.collect();
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn command(line: &str) -> Command {
    let mut command = Command::new("sh");
    command
        .args(["-c", line])
        .env("PATH", search_path())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    command
}

/// Runs a line of shell, which must end with this status.
pub fn shell(line: &str, exit: i32) {
    assert_eq!(command(line).status().unwrap().code(), Some(exit), "{line}");
}

/// The most that a running process has had in memory, in MiB.
pub fn peak_of(process: u32) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    Some(
        status
            .split_once("VmHWM:")?
            .1
            .split_whitespace()
            .next()?
            .parse::<f64>()
            .ok()?
            / 1024.0,
    )
}

pub fn peak_memory(line: &str) -> f64 {
    let (mut child, mut peak) = (command(&format!("exec {line}")).spawn().unwrap(), f64::NAN);
    while child.try_wait().unwrap().is_none() {
        peak = peak_of(child.id()).unwrap_or(peak);
        thread::sleep(Duration::from_millis(1));
    }
    assert!(child.wait().unwrap().success(), "{line}");
    peak
}
