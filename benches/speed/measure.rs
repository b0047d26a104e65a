//! Clocks and peak memory. Every run of the program states the exit status that it must have.

use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use support::pty::search_path;

pub const MIB: f64 = 1024.0 * 1024.0;
const ROUNDS: usize = 3;

#[derive(Clone, Copy)]
pub enum Exit {
    Verified = 0,
    Rejected = 1,
    Unverified = 3,
}

pub fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let started = Instant::now();
    std::hint::black_box(work());
    started.elapsed().as_secs_f64()
}

/// The best time of each. They take turns, so that a slow spell of the machine hits both.
pub fn best_times(first: impl Fn(), second: impl Fn()) -> (f64, f64) {
    let mut best = (f64::MAX, f64::MAX);
    for _ in 0..ROUNDS {
        best.0 = best.0.min(seconds(&first));
        best.1 = best.1.min(seconds(&second));
    }
    best
}

pub fn median(times: impl Iterator<Item = f64>) -> f64 {
    let mut times: Vec<_> = times.collect();
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

pub fn median_seconds(rounds: usize, mut work: impl FnMut()) -> f64 {
    median((0..rounds).map(|_| seconds(&mut work)))
}

/// Runs a line of shell.
pub fn shell(line: &str, exit: Exit) {
    assert_exit(command(line).status().unwrap(), exit, line);
}

#[derive(Clone, Copy)]
pub struct Usage {
    pub seconds: f64,
    pub peak_mib: f64,
}

/// Runs one command, and watches its memory.
pub fn usage(line: &str, exit: Exit) -> Usage {
    let started = Instant::now();
    let mut child = command(&format!("exec {line}")).spawn().unwrap();
    let mut peak_mib = f64::NAN;
    while child.try_wait().unwrap().is_none() {
        peak_mib = peak_mib_of(child.id()).unwrap_or(peak_mib);
        thread::sleep(Duration::from_millis(2));
    }
    assert_exit(child.wait().unwrap(), exit, line);
    Usage {
        seconds: started.elapsed().as_secs_f64(),
        peak_mib,
    }
}

/// The most that a running process has had in memory.
pub fn peak_mib_of(process: u32) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let (_, rest) = status.split_once("VmHWM:")?;
    let kib: f64 = rest.split_whitespace().next()?.parse().ok()?;
    Some(kib / 1024.0)
}

fn command(line: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", line]).env("PATH", search_path());
    command.stdin(Stdio::null()).stdout(Stdio::null());
    command.stderr(fs::File::create("stderr.txt").unwrap());
    command
}

fn assert_exit(status: ExitStatus, exit: Exit, line: &str) {
    assert_eq!(
        status.code(),
        Some(exit as i32),
        "{line:.200}\n{:.1000}",
        fs::read_to_string("stderr.txt").unwrap_or_default()
    );
}
