//! In a real pseudo-terminal, every way out leaves it usable and leaves no process behind.

use std::thread;
use std::time::{Duration, Instant};

use crate::common::*;
use crate::pty::{PATIENCE, Pty};

const REJECTED: &str =
    "counterfoil fixtures/continuity/edited.json --key fixtures/keys/evaluator.pub";
/// It prints `cooked` only if the terminal has its line editing and its echo.
const REPORT: &str =
    "echo \"exit $?\"; stty -a | grep -q ' icanon .* echo ' && echo cooked; echo reported; read _";
/// What the shell reports for the inspector when it has stopped.
const STOPPED: i32 = 128 + signal_hook::consts::SIGSTOP;

/// Starts a command, with [`REPORT`] after it, and waits for its first screen.
fn starting(command: &str) -> Pty {
    let mut pty = Pty::start(&format!("{command}; {REPORT}"));
    assert_eq!(pty.wait_for("q quit").modes(), [true; 4]);
    pty
}

/// The same for one receipt, whose verdict it waits for.
fn inspecting(command: &str) -> Pty {
    let mut pty = starting(command);
    pty.wait_for("Tab pane");
    pty
}

impl Pty {
    fn modes(&self) -> [bool; 4] {
        let screen = self.parser.screen();
        let has_mouse = screen.mouse_protocol_mode() != vt100::MouseProtocolMode::None;
        [
            screen.alternate_screen(),
            has_mouse,
            screen.bracketed_paste(),
            screen.hide_cursor(),
        ]
    }

    #[track_caller]
    fn assert_given_back(&mut self, exit: i32) {
        assert_has(
            self.wait_for("reported").screen(),
            &format!("exit {exit}\ncooked\n"),
        );
        assert_eq!(self.modes(), [false; 4]);
    }
}

#[test]
fn quitting_gives_the_verdict() {
    inspecting(REJECTED).press("q").assert_given_back(1);
    inspecting(REJECTED).press("/abc\x03").assert_given_back(1);
    inspecting("counterfoil fixtures/eza/read.json")
        .press("q")
        .assert_given_back(3);
    inspecting("counterfoil")
        .wait_for("A payment is approved")
        .press("q")
        .assert_given_back(0);
}

#[test]
fn a_pipe_is_inspected_with_keys_from_the_terminal() {
    let mut session = starting(&format!(
        "cat fixtures/ledger/receipts.jsonl | counterfoil {TRUST}"
    ));
    session
        .wait_for("REJECTED")
        .press("\r\r")
        .wait_for("Problem 1 of")
        .wait_for("was signed as FAIL")
        .press("q")
        .assert_given_back(1);
}

#[test]
fn a_dash_on_a_terminal_waits_for_a_paste() {
    let receipt = sample("continuity/evaluation.json").replace('\n', "\r");
    starting(&format!("counterfoil - {EVALUATOR_KEY}"))
        .wait_for("Paste a receipt")
        .press(&format!("\x1b[200~{receipt}\x1b[201~"))
        .wait_for("evidence only")
        .press("q")
        .assert_given_back(0);
}

#[test]
fn leaving_before_a_pipe_has_ended_is_not_a_success() {
    let folder = Folder::new();
    let path = folder.put("a.jsonl", ledger((0..3).map(passing)));
    let pipe = format!("{folder}/pipe");
    let mut session = starting(&format!(
        "mkfifo {pipe}; exec 3<>{pipe}; cat {path} >&3; counterfoil {EVALUATOR_KEY} < {pipe}"
    ));
    session
        .wait_for("Still verifying")
        .wait_for("3 verified")
        .press("q")
        .assert_given_back(3);
}

#[test]
fn suspending_gives_the_terminal_back_until_it_resumes() {
    let mut session = inspecting(&format!(
        "set -m; {REJECTED}; {REPORT}; printf '\\033[2J'; fg"
    ));
    session.press("\x1a").assert_given_back(STOPPED);
    assert_has(session.press("\n").wait_for("q quit").screen(), "REJECTED");
    assert_eq!(session.modes(), [true; 4]);
    session.press("q").assert_given_back(1);
}

#[test]
fn a_stop_from_outside_gives_the_terminal_back_until_it_resumes() {
    let folder = Folder::new();
    let job = format!("sh -c 'echo $$ > {folder}/pid; exec {REJECTED}'");
    let mut session = inspecting(&format!("set -m; {job}; {REPORT}; printf '\\033[2J'; fg"));
    shell(&format!("kill -TSTP {}", folder.read("pid")));
    session.assert_given_back(STOPPED);
    assert_has(session.press("\n").wait_for("q quit").screen(), "REJECTED");
    assert_eq!(session.modes(), [true; 4]);
    session.press("q").assert_given_back(1);
}

#[test]
fn it_does_not_stop_when_no_shell_could_resume_it() {
    let folder = Folder::new();
    let mut session = inspecting(&format!("sh -c 'echo $$ > {folder}/pid; exec {REJECTED}'"));
    shell(&format!("kill -TSTP {}", folder.read("pid")));
    session.press("\x1a?").wait_for("Esc closes");
    assert_eq!(session.modes(), [true; 4]);
    session.press("\x03").assert_given_back(1);
}

#[test]
fn a_signal_gives_the_terminal_back() {
    let folder = Folder::new();
    for (signal, exit) in [("TERM", 143), ("HUP", 129)] {
        let mut session = inspecting(&format!("sh -c 'echo $$ > {folder}/pid; exec {REJECTED}'"));
        shell(&format!("kill -{signal} {}", folder.read("pid")));
        session.assert_given_back(exit);
    }
}

#[test]
fn a_hang_up_ends_it_even_when_no_signal_comes() {
    let mut shell = inspecting(&format!("trap '' HUP; {REJECTED}; exit $?")).hang_up();
    let started = Instant::now();
    while shell.try_wait().unwrap().is_none() {
        assert!(started.elapsed() < PATIENCE, "it outlived its terminal");
        thread::sleep(Duration::from_millis(10));
    }
    assert!(!shell.wait().unwrap().success());
}

/// The test runs itself in the terminal, and that copy panics.
#[test]
fn a_panic_gives_the_terminal_back() {
    if std::env::var_os("PANICS").is_some() {
        let _screen = counterfoil::app::inspector::terminal::Screen::enter().unwrap();
        thread::spawn(|| panic!("on purpose")).join().unwrap();
    }
    let this = std::env::current_exe().unwrap();
    let mut session = Pty::start(&format!(
        "PANICS=1 '{}' --nocapture a_panic_gives; {REPORT}",
        this.display()
    ));
    session.assert_given_back(2);
    assert_has(session.screen(), "on purpose");
    assert_has(String::from_utf8_lossy(&session.raw), "\x1b[?1049h");
}

#[test]
fn it_follows_a_resize() {
    let mut session = inspecting(REJECTED);
    session.resize(160, 40);
    session
        .wait_for("signature.presented_key")
        .press("q")
        .assert_given_back(1);
}

#[test]
fn without_colour_the_selection_still_shows() {
    let session = inspecting(&format!("NO_COLOR=1 {REJECTED}"));
    let cells = (0..24).flat_map(|row| (0..80).map(move |column| (row, column)));
    let cells: Vec<_> = cells
        .map(|(row, column)| session.parser.screen().cell(row, column).unwrap())
        .collect();
    assert!(
        cells
            .iter()
            .all(|cell| [cell.fgcolor(), cell.bgcolor()] == [vt100::Color::Default; 2])
    );
    assert_has(
        cells
            .iter()
            .filter(|cell| cell.inverse())
            .map(|cell| cell.contents())
            .collect::<String>(),
        "Signature does not hold",
    );
}

#[test]
fn copying_reaches_the_terminal() {
    let mut session = inspecting(REJECTED);
    session
        .wait_for("was signed as")
        .press("yy")
        .wait_for("Copied the value");
    assert_has(String::from_utf8_lossy(&session.raw), "\x1b]52;c;UEFTUw==");
}
