//! Standard output and standard error, with a progress bar between them on long runs.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use crate::app::present::escape;

/// A run that ends sooner shows no bar.
const PATIENCE: Duration = Duration::from_millis(500);

pub struct Console {
    out: BufWriter<StdoutLock<'static>>,
    /// Whether the reader has gone, as `head` does. The run goes on, so that its exit status is still the verdict's.
    is_closed: bool,
    /// Whether standard error is a terminal.
    is_watched: bool,
    started: Instant,
    done: u64,
    bar: Option<ProgressBar>,
}

/// Writes one line to standard error.
pub fn complain(message: impl Display) {
    // With standard error gone, the exit status is all that is left.
    let _ = writeln!(
        io::stderr(),
        "counterfoil: {}",
        escape::visible(&message.to_string(), escape::Charset::Unicode)
    );
}

impl Default for Console {
    fn default() -> Self {
        Self::new()
    }
}

impl Console {
    pub fn new() -> Self {
        Self {
            out: BufWriter::with_capacity(64 << 10, io::stdout().lock()),
            is_closed: false,
            is_watched: io::stderr().is_terminal(),
            started: Instant::now(),
            done: 0,
            bar: None,
        }
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        if self.is_closed || bytes.is_empty() {
            return Ok(());
        }
        let written = match self
            .bar
            .as_ref()
            .filter(|_| self.out.get_ref().is_terminal())
        {
            Some(bar) => bar.suspend(|| self.out.write_all(bytes).and_then(|()| self.out.flush())),
            None => self.out.write_all(bytes),
        };
        self.settle(written)
    }

    pub fn flush(&mut self) -> Result<()> {
        let flushed = if self.is_closed {
            Ok(())
        } else {
            self.out.flush()
        };
        self.settle(flushed)
    }

    fn settle(&mut self, result: io::Result<()>) -> Result<()> {
        self.is_closed |= result
            .as_ref()
            .is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe);
        if self.is_closed {
            Ok(())
        } else {
            result.context("cannot write to standard output")
        }
    }

    pub fn note(&mut self, message: impl Display) -> Result<()> {
        self.flush()?;
        match &self.bar {
            Some(bar) => bar.suspend(|| complain(message)),
            None => complain(message),
        }
        Ok(())
    }

    /// Counts `bytes` more as done. `total` is asked for only if a bar is shown.
    pub fn advance(&mut self, bytes: u64, total: impl FnOnce() -> Option<u64>) -> Result<()> {
        self.done += bytes;
        if self.is_watched && self.bar.is_none() && self.started.elapsed() > PATIENCE {
            self.flush()?;
            let (bar, template) = match total() {
                Some(total) => (
                    ProgressBar::new(total),
                    "verifying [{wide_bar}] {percent}%, {eta} left",
                ),
                None => (ProgressBar::no_length(), "verifying, {bytes} so far"),
            };
            let style = ProgressStyle::with_template(template)?.progress_chars("=> ");
            self.bar = Some(
                bar.with_style(style)
                    .with_position(self.done)
                    .with_finish(ProgressFinish::AndClear),
            );
            self.bar.iter().for_each(ProgressBar::reset_eta);
        }
        self.bar.iter().for_each(|bar| bar.set_position(self.done));
        Ok(())
    }

    /// Runs `gather`, and shows how many bytes it reports if it takes long.
    pub fn while_gathering<T>(&self, gather: impl FnOnce(&(dyn Fn(u64) + Sync)) -> T) -> T {
        if !self.is_watched {
            return gather(&|_| {});
        }
        let started = self.started;
        let bar = ProgressBar::hidden().with_finish(ProgressFinish::AndClear);
        gather(&|bytes| {
            if started.elapsed() > PATIENCE && bar.is_hidden() {
                let style = ProgressStyle::with_template("looking for material, {bytes} so far");
                bar.set_style(style.unwrap_or(ProgressStyle::default_spinner()));
                bar.set_draw_target(ProgressDrawTarget::stderr());
            }
            bar.inc(bytes);
        })
    }

    pub fn end_progress(&mut self) {
        self.bar = None;
    }
}
