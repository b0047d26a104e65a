//! Drives the whole inspector by keys, on a screen in memory.

use std::path::PathBuf;

use clap::Parser;
use counterfoil::app::inspector::{App, Effect, Inspected, Message, keys};
use counterfoil::app::present::theme::Theme;
use counterfoil::app::session::Options;
use crossterm::event::{Event, KeyCode, KeyModifiers, MouseEvent, MouseEventKind};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;
use unicode_width::UnicodeWidthStr;

pub const COLOUR: Theme = Theme {
    colour: true,
    ascii: false,
};

#[derive(Parser)]
#[command(no_binary_name = true)]
struct Arguments {
    paths: Vec<PathBuf>,
    #[arg(long)]
    case: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

pub struct Driver {
    pub app: App,
    terminal: Terminal<TestBackend>,
    /// What the inspector has asked of its terminal.
    pub effects: Vec<Effect>,
}

impl Driver {
    /// Opens what `counterfoil` would with these arguments, at 80 by 24. With options and
    /// no path, it waits for a paste.
    pub fn open(arguments: &str) -> Self {
        Self::themed(arguments, COLOUR)
    }

    pub fn themed(arguments: &str, theme: Theme) -> Self {
        let Arguments {
            paths,
            case,
            options,
        } = Arguments::parse_from(arguments.split_whitespace());
        let app = match arguments {
            "" => App::demo(theme).unwrap(),
            _ => App::new(
                Inspected::open(&paths, &options, case.as_deref()).unwrap(),
                theme,
            ),
        };
        let terminal = Terminal::new(TestBackend::new(80, 24)).unwrap();
        let mut driver = Self {
            app,
            terminal,
            effects: Vec::new(),
        };
        driver.app.settle();
        driver
    }

    pub fn resize(&mut self, width: u16, height: u16) -> &mut Self {
        self.terminal.backend_mut().resize(width, height);
        self.send(Event::Resize(width, height))
    }

    /// Handles an event and draws a frame, without waiting for the background.
    pub fn send(&mut self, event: Event) -> &mut Self {
        self.effects.extend(self.app.handle(Message::Input(event)));
        self.buffer();
        self
    }

    /// Presses keys such as `j Enter ^D`, and lets the background finish after each.
    pub fn press(&mut self, names: &str) -> &mut Self {
        self.buffer();
        for name in names.split_whitespace() {
            self.send(Event::Key(keys::key_named(name).unwrap()))
                .app
                .settle();
            self.buffer();
        }
        self
    }

    pub fn write(&mut self, text: &str) -> &mut Self {
        for character in text.chars() {
            self.send(Event::Key(KeyCode::Char(character).into()));
        }
        self
    }

    /// Pastes text, and lets the background finish.
    pub fn paste(&mut self, text: &str) -> &mut Self {
        self.send(Event::Paste(text.to_owned())).app.settle();
        self
    }

    pub fn point(&mut self, kind: MouseEventKind, (column, row): (u16, u16)) -> &mut Self {
        self.send(Event::Mouse(MouseEvent {
            kind,
            column,
            row,
            modifiers: KeyModifiers::NONE,
        }))
    }

    pub fn buffer(&mut self) -> &Buffer {
        self.terminal
            .draw(|frame| self.app.draw(frame))
            .unwrap()
            .buffer
    }

    /// The screen without its colours.
    pub fn screen(&mut self) -> String {
        let buffer = self.buffer();
        let mut screen = String::new();
        for y in 0..buffer.area.height {
            let start = screen.len();
            let mut x = 0;
            while let Some(cell) = buffer.cell((x, y)) {
                screen.push_str(cell.symbol());
                x += cell.symbol().width().max(1) as u16;
            }
            screen.truncate(start + screen[start..].trim_end().len());
            screen.push('\n');
        }
        screen
    }
}
