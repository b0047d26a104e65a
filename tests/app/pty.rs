//! The shared pseudo-terminal as a type of this crate, so that `terminal.rs` can add its own
//! assertions to it as methods.

use std::ops::{Deref, DerefMut};

pub use support::pty::PATIENCE;

pub struct Pty(support::pty::Pty);

impl Pty {
    pub fn start(script: &str) -> Self {
        Self(support::pty::Pty::start(script))
    }

    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> &mut Self {
        self.0.wait_for(text);
        self
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.0.press(keys);
        self
    }

    pub fn hang_up(self) -> support::pty::Shell {
        self.0.hang_up()
    }
}

impl Deref for Pty {
    type Target = support::pty::Pty;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Pty {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}
