//! Takes the terminal over, and gives it back on every way out.

use std::io::{self, BufWriter, Stdout};
use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::{panic, process, thread};

use crossterm::clipboard::CopyToClipboard;
use crossterm::event::{
    self, DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
};
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};
use ratatui::backend::CrosstermBackend;
use ratatui::{Frame, Terminal};

use super::Message;
use crate::app::run::Exit;

/// Whether the inspector has the terminal. A signal or a panic may give it back from any thread,
/// so this is only used while standard output is locked.
static HAS_TERMINAL: AtomicBool = AtomicBool::new(false);

/// The terminal while the inspector has it.
pub struct Screen {
    /// Never dropped: if the terminal has gone, ratatui would print an error there and panic.
    terminal: ManuallyDrop<Terminal<CrosstermBackend<BufWriter<Stdout>>>>,
}

fn take_over() -> io::Result<()> {
    let _screen = io::stdout().lock();
    HAS_TERMINAL.store(true, Ordering::Relaxed);
    terminal::enable_raw_mode()?;
    execute!(
        io::stdout(),
        EnterAlternateScreen,
        Clear(ClearType::All),
        EnableMouseCapture,
        EnableBracketedPaste
    )
}

fn give_back() {
    let _screen = io::stdout().lock();
    if !HAS_TERMINAL.swap(false, Ordering::Relaxed) {
        return;
    }
    // Each step is tried even if the other fails, and nothing more can be done about either.
    let _ = execute!(
        io::stdout(),
        DisableBracketedPaste,
        DisableMouseCapture,
        LeaveAlternateScreen,
        cursor::Show
    );
    let _ = terminal::disable_raw_mode();
}

impl Screen {
    pub fn enter() -> io::Result<Self> {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            // The lock keeps another thread from drawing over the message.
            let _screen = io::stdout().lock();
            give_back();
            report(panic);
            process::exit(Exit::Failed.code().into());
        }));
        let backend = CrosstermBackend::new(BufWriter::with_capacity(256 << 10, io::stdout()));
        let screen = Self {
            terminal: ManuallyDrop::new(Terminal::new(backend)?),
        };
        take_over()?;
        Ok(screen)
    }

    pub(super) fn draw(&mut self, draw: impl FnOnce(&mut Frame)) -> io::Result<()> {
        let _screen = io::stdout().lock();
        // Around a stop, a frame would land among the shell's output.
        if HAS_TERMINAL.load(Ordering::Relaxed) {
            self.terminal.draw(draw)?;
        }
        Ok(())
    }

    /// Asks the terminal, by OSC 52, to put `text` on the clipboard.
    pub(super) fn copy(&mut self, text: &str) -> io::Result<()> {
        execute!(io::stdout(), CopyToClipboard::to_clipboard_from(text))
    }

    /// Sends the job the signal that Ctrl-Z sends outside raw mode. The thread that watches signals
    /// then stops this process, and reports when it goes on.
    pub(super) fn suspend(&mut self) -> io::Result<()> {
        #[cfg(unix)]
        if has_job_control() {
            // The shell may prompt as soon as another process of the job has stopped.
            give_back();
            rustix::process::kill_current_process_group(rustix::process::Signal::TSTP)?;
        }
        Ok(())
    }

    /// Sets the terminal up again, since the shell has had it.
    pub(super) fn resume(&mut self) -> io::Result<()> {
        let _screen = io::stdout().lock();
        // After SIGSTOP, which cannot be caught, crossterm believes that raw mode is still on.
        terminal::disable_raw_mode()?;
        take_over()?;
        // With both buffers empty, the next frame is drawn in full.
        self.terminal.swap_buffers();
        Ok(())
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        give_back();
    }
}

/// Starts the threads that sleep until a key, a signal or a hang-up comes.
pub(super) fn watch(sender: Sender<Message>) -> io::Result<()> {
    #[cfg(unix)]
    watch_signals(sender.clone())?;
    #[cfg(unix)]
    thread::spawn(end_on_hang_up);
    thread::spawn(move || forward_input(&sender));
    Ok(())
}

fn forward_input(sender: &Sender<Message>) {
    while let Ok(event) = event::read() {
        if sender.send(Message::Input(event)).is_err() {
            return;
        }
    }
    let _ = sender.send(Message::InputEnded);
}

#[cfg(unix)]
fn watch_signals(sender: Sender<Message>) -> io::Result<()> {
    use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};
    use signal_hook::iterator::Signals;

    let mut signals = Signals::new([SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP])?;
    thread::spawn(move || {
        for signal in &mut signals {
            match signal {
                SIGCONT => {
                    let _ = sender.send(Message::Continued);
                }
                // Nothing would ever continue the process.
                SIGTSTP if !has_job_control() => {}
                _ => give_back_and_obey(signal),
            }
        }
    });
    Ok(())
}

/// Ends the process or, for SIGTSTP, stops it. The stop is made with SIGSTOP, since SIGTSTP would
/// only be caught again.
#[cfg(unix)]
fn give_back_and_obey(signal: i32) {
    // The lock keeps the main thread from taking the terminal again in between.
    let _screen = io::stdout().lock();
    give_back();
    let _ = signal_hook::low_level::emulate_default_handler(signal);
}

/// Whether a shell runs this process as a job, which gets a process group apart from the shell's.
/// It does not under `ssh -t host counterfoil`, for example.
#[cfg(unix)]
fn has_job_control() -> bool {
    rustix::process::getsid(None) != Ok(rustix::process::getpgrp())
}

/// crossterm spins when its terminal has gone, and SIGHUP reaches only some processes.
#[cfg(unix)]
fn end_on_hang_up() {
    use rustix::event::{PollFd, PollFlags, poll};

    let stdout = io::stdout();
    let mut watched = [PollFd::new(&stdout, PollFlags::empty())];
    while poll(&mut watched, None) == Err(rustix::io::Errno::INTR) {}
    if watched[0].revents().contains(PollFlags::HUP) {
        let _ = signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGHUP);
    }
}
