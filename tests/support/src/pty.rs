//! Runs the program in a real pseudo-terminal, for the tests and the benchmarks.

use std::io::{Read, Write};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;
use std::{env, thread};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

/// After this long with no output, it counts as hung.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// A `PATH` on which the program that was just built comes first.
pub fn search_path() -> String {
    let program = env::var("CARGO_BIN_EXE_counterfoil").expect("Cargo sets it when it runs tests");
    let folder = Path::new(&program).parent().unwrap();
    format!("{}:{}", folder.display(), env::var("PATH").unwrap())
}

pub type Shell = Box<dyn Child + Send + Sync>;

pub struct Pty {
    pub shell: Shell,
    master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    /// The reading thread reads only when asked, so that dropping this closes the terminal.
    ask: Sender<()>,
    output: Receiver<Vec<u8>>,
    pub parser: vt100::Parser,
    pub raw: Vec<u8>,
}

impl Pty {
    /// Runs a line of shell in the project's root, at 80 by 24.
    pub fn start(script: &str) -> Self {
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let mut command = CommandBuilder::new("sh");
        command.args(["-c", script]);
        command.cwd(crate::project_root());
        command.env("PATH", search_path());
        command.env("RUST_BACKTRACE", "0");
        command.env_remove("NO_COLOR");
        let shell = pair.slave.spawn_command(command).unwrap();
        let (ask, asked) = mpsc::channel();
        let (answer, output) = mpsc::channel();
        let mut reader = pair.master.try_clone_reader().unwrap();
        thread::spawn(move || {
            let mut buffer = [0; 8192];
            while let Ok(Ok(count @ 1..)) = asked.recv().map(|()| reader.read(&mut buffer)) {
                let _ = answer.send(buffer[..count].to_vec());
            }
        });
        let keyboard = pair.master.take_writer().unwrap();
        Self {
            shell,
            master: pair.master,
            keyboard,
            ask,
            output,
            parser: vt100::Parser::default(),
            raw: Vec::new(),
        }
    }

    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> &mut Self {
        while !self.screen().contains(text) {
            let bytes = self
                .ask
                .send(())
                .ok()
                .and_then(|()| self.output.recv_timeout(PATIENCE).ok());
            let Some(bytes) = bytes else {
                panic!("no {text:?} in:\n{}", self.screen())
            };
            self.parser.process(&bytes);
            self.raw.extend(bytes);
        }
        self
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn resize(&mut self, cols: u16, rows: u16) {
        self.parser
            .screen_mut()
            .set_size(rows.try_into().unwrap(), cols.try_into().unwrap());
        self.master
            .resize(PtySize {
                rows,
                cols,
                ..PtySize::default()
            })
            .unwrap();
    }

    pub fn screen(&self) -> String {
        self.parser.screen().contents()
    }

    /// Closes the terminal under the shell.
    pub fn hang_up(self) -> Shell {
        self.shell
    }
}
