//! The inspector: five views of a set of entries, and for each entry a check tree, its document
//! and its bytes under one selection.
//!
//! `app` takes the keys and draws the frames. It holds the `work` on one `subject`: an
//! `examination` that is filled in from the background, the `views` of it, and an open `receipt`.

mod app;
mod clipboard;
mod demo;
mod examination;
mod footer;
mod help;
pub mod keys;
mod pane;
mod prompt;
mod receipt;
mod subject;
mod table;
pub mod terminal;
mod viewport;
mod views;
mod work;

use std::time::{Duration, Instant};

use anyhow::Result;

pub use app::{App, Effect, Message};
pub use subject::Inspected;
use terminal::Screen;

use super::run::{Exit, complain};

/// Files that are judged this soon are never seen half done.
const FIRST_FRAME_WAIT: Duration = Duration::from_millis(50);
/// The least time between two frames that only show rows arriving.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(80);

/// Runs the inspector on the terminal, and returns the verdict's exit status.
pub fn show(mut app: App) -> Result<Exit> {
    app.wait_for_verdict(FIRST_FRAME_WAIT);
    if !app.has_nothing_to_show() {
        let mut screen = Screen::enter()?;
        terminal::watch(app.sender())?;
        event_loop(&mut app, &mut screen)?;
    }
    for remark in app.remarks() {
        complain(remark);
    }
    let exit = app.exit();
    // Freeing a million rows one by one would only keep the shell waiting.
    std::mem::forget(app);
    Ok(exit)
}

/// Draws, then sleeps until something happens.
fn event_loop(app: &mut App, screen: &mut Screen) -> Result<()> {
    loop {
        screen.draw(|frame| app.draw(frame))?;
        let mut next_frame = Instant::now() + PROGRESS_INTERVAL;
        let mut message = app.receive(Duration::MAX);
        while let Some(received) = message {
            if !received.is_progress() {
                next_frame = Instant::now();
            }
            if app.announce(&received) {
                screen.draw(|frame| app.draw(frame))?;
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
}
