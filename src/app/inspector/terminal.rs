//! Takes the terminal over, and gives it back on every way out.

use std::io::{self, BufWriter, Stdout};
use std::mem::ManuallyDrop;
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

/// The terminal while the inspector has it.
pub struct Screen {
    /// Its own drop would print, and so panic, when the terminal has gone.
    terminal: ManuallyDrop<Terminal<CrosstermBackend<BufWriter<Stdout>>>>,
}

fn take_over() -> io::Result<()> {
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
        self.terminal.draw(draw).map(drop)
    }

    /// Asks the terminal, by OSC 52, to put `text` on the clipboard.
    pub(super) fn copy(&mut self, text: &str) -> io::Result<()> {
        execute!(io::stdout(), CopyToClipboard::to_clipboard_from(text))
    }

    /// Stops the job as Ctrl-Z does outside raw mode, and returns when it goes on.
    pub(super) fn suspend(&mut self) -> io::Result<()> {
        give_back();
        #[cfg(unix)]
        rustix::process::kill_current_process_group(rustix::process::Signal::TSTP)?;
        self.resume()
    }

    /// Sets the terminal up again, since the shell has had it.
    pub(super) fn resume(&mut self) -> io::Result<()> {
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
    thread::spawn(move || {
        while event::read().is_ok_and(|event| sender.send(Message::Input(event)).is_ok()) {}
        let _ = sender.send(Message::InputEnded);
    });
    Ok(())
}

#[cfg(unix)]
fn watch_signals(sender: Sender<Message>) -> io::Result<()> {
    use rustix::event::{PollFd, PollFlags, poll};
    use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    use signal_hook::low_level::emulate_default_handler;

    let mut signals =
        signal_hook::iterator::Signals::new([SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    thread::spawn(move || {
        for signal in &mut signals {
            if signal == SIGCONT {
                let _ = sender.send(Message::Continued);
            } else {
                let _screen = io::stdout().lock();
                give_back();
                let _ = emulate_default_handler(signal);
            }
        }
    });
    // crossterm spins when its terminal has gone, and SIGHUP reaches only some processes.
    thread::spawn(|| {
        let stdout = io::stdout();
        let mut watched = [PollFd::new(&stdout, PollFlags::empty())];
        while poll(&mut watched, None) == Err(rustix::io::Errno::INTR) {}
        if watched[0].revents().contains(PollFlags::HUP) {
            let _ = emulate_default_handler(SIGHUP);
        }
    });
    Ok(())
}
