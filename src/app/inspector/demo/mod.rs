//! The demo: a story in steps, and a list of samples. Both are the real inspector on built-in
//! files, under keys that are trusted nowhere else.

mod files;
mod story;

use anyhow::Result;
use ratatui::text::{Line, Span};

use super::Inspected;
use super::keys::Direction;
use crate::app::present::paragraph::wrap;
use crate::app::present::theme::{Theme, Tone};
use files::SAMPLES;
use story::STORY;

/// Where the user is in the demo.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Demo {
    step: usize,
    /// Whether the samples are shown in place of that step.
    pub shows_samples: bool,
}

impl Demo {
    /// The neighbouring step, if there is one. From the samples, both ways lead back to the story.
    pub fn stepped(self, direction: Direction) -> Option<Self> {
        let step = match direction {
            _ if self.shows_samples => self.step,
            Direction::Next => self.step + 1,
            Direction::Previous => self.step.checked_sub(1)?,
        };
        (step < STORY.len()).then_some(Self {
            step,
            shows_samples: false,
        })
    }

    pub fn samples(self) -> Self {
        Self {
            shows_samples: true,
            ..self
        }
    }

    pub fn subject(self) -> Result<Inspected> {
        let session = if self.shows_samples {
            files::session(SAMPLES.iter().map(|(file, _)| file))?
        } else {
            files::session(STORY[self.step].files)?
        };
        Ok(Inspected::built_in(session))
    }

    /// The keys that lead to this step's screen once its files are loaded.
    pub fn keys(self) -> &'static str {
        if self.shows_samples {
            "2"
        } else {
            STORY[self.step].keys
        }
    }

    /// The rows above the screen. `file` is the number of the selected entry's file.
    pub fn caption(self, theme: Theme, file: Option<u32>, room: usize) -> Vec<Line<'static>> {
        let (lead, words) = if self.shows_samples {
            let sample = file.and_then(|file| SAMPLES.get(file as usize));
            (
                "Samples".to_owned(),
                sample.map_or("Space goes back to the story.", |(_, caption)| caption),
            )
        } else {
            (
                format!(
                    "{}/{} {}",
                    self.step + 1,
                    STORY.len(),
                    STORY[self.step].title
                ),
                STORY[self.step].caption,
            )
        };
        let spans = [
            theme.span(format!("{lead}. "), Tone::Accent),
            theme.span(words, Tone::Plain),
        ];
        let mut lines = wrap(&spans, room.saturating_sub(2));
        for line in &mut lines {
            line.spans.insert(0, Span::raw(" "));
        }
        lines
    }
}
