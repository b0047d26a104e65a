//! The inspector: a list of entries, and for each a check tree, its document and its bytes under one selection.

mod app;
mod clipboard;
mod demo;
mod diagnoser;
mod footer;
mod help;
pub mod keys;
mod list;
mod pane;
mod prompt;
mod receipt;
mod subject;
pub mod terminal;
mod viewport;

use std::time::{Duration, Instant};

use anyhow::{Result, bail};

pub use app::{App, Effect, Message};
pub use subject::Subject;
use terminal::Screen;

use super::present::theme::Theme;
use super::run::{Exit, NEEDS_ONE_ENTRY, complain};

/// A scan that ends this soon is never seen half done.
const FIRST_FRAME_WAIT: Duration = Duration::from_millis(30);
/// The least time between two frames that only show rows arriving.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(80);

/// Runs the inspector on the terminal, and returns the verdict's exit status.
pub fn show(subject: Subject, theme: Theme) -> Result<Exit> {
    let mut app = App::new(subject, theme);
    app.wait_for_scan(FIRST_FRAME_WAIT);
    if app.has_something_to_show() && !app.has_wrong_count() {
        let mut screen = Screen::enter()?;
        terminal::watch(app.sender())?;
        event_loop(&mut app, &mut screen)?;
    }
    app.notices().iter().for_each(complain);
    if app.has_wrong_count() {
        bail!(NEEDS_ONE_ENTRY);
    }
    Ok(app.exit())
}

/// Draws, then sleeps until something happens.
fn event_loop(app: &mut App, screen: &mut Screen) -> Result<()> {
    while !app.has_wrong_count() {
        screen.draw(|frame| app.draw(frame))?;
        let mut next_frame = Instant::now() + PROGRESS_INTERVAL;
        let mut message = app.receive(Duration::MAX);
        while let Some(received) = message {
            if !received.is_progress() {
                next_frame = Instant::now();
            }
            match app.handle(received) {
                Some(Effect::Quit) => return Ok(()),
                Some(Effect::Suspend) => screen.suspend()?,
                Some(Effect::Resume) => screen.resume()?,
                Some(Effect::Copy(text)) => screen.copy(&text)?,
                None => {}
            }
            message = next_frame
                .checked_duration_since(Instant::now())
                .and_then(|wait| app.receive(wait));
        }
    }
    Ok(())
}
