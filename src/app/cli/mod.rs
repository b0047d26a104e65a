//! Turns arguments into a command, and a command's result into an exit status.

mod args;
mod audit;
mod judge;
mod recipes;
mod tools;

use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, anyhow, bail};
use clap::{CommandFactory, Parser};

use super::case::{Case, Marks};
use super::inspector::{self, App, Inspected};
use super::output::explain;
use super::output::text::{Text, Verdict};
use super::present::theme::Theme;
use super::run::{Console, Exit, complain};
use super::session::{Options, Session};
use crate::{Profile, Query};
use args::{Arguments, Command, Common, ReplayArguments, ReportFormat, SummaryFormat, Verify};

pub fn main() -> ExitCode {
    let exit = dispatch(Arguments::parse()).unwrap_or_else(|error| {
        complain(format_args!("{error:#}"));
        Exit::Failed
    });
    exit.into()
}

fn dispatch(arguments: Arguments) -> Result<Exit> {
    let Some(command) = arguments.command else {
        return inspect(arguments.inspect);
    };
    match command {
        Command::Verify(verify) => verify.run(),
        Command::Replay(replay) => replay.run(),
        Command::Audit(arguments) => audit::run(&arguments),
        Command::Bytes { path, recipe } => tools::bytes(&path, recipe),
        Command::Canon { path } => tools::canon(&path),
        Command::Explain { check: None } => print(explain::list(theme(false)).as_bytes()),
        Command::Explain { check: Some(id) } => {
            let text = explain::one(theme(false), &id).ok_or_else(|| {
                anyhow!("there is no check {id}; `counterfoil explain` lists them")
            })?;
            print(text.as_bytes())
        }
        Command::Profile => print(Profile::BUILT_IN.as_bytes()),
        Command::Recipes { name: None } => recipes::list(),
        Command::Recipes { name: Some(name) } => recipes::show(&name),
        Command::Learn(arguments) => recipes::learn(arguments),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "counterfoil", &mut script);
            print(&script)
        }
        Command::Man => {
            let mut page = Vec::new();
            clap_mangen::Man::new(Arguments::command()).render(&mut page)?;
            print(&page)
        }
    }
}

/// What runs when no command is named.
fn inspect(mut verify: Verify) -> Result<Exit> {
    let common = &mut verify.common;
    if common.paths.is_empty() && common.case.is_none() && !io::stdin().is_terminal() {
        common.paths.push("-".into());
    }
    let is_interactive = io::stdout().is_terminal() && verify.format.is_none() && !verify.verbose;
    match (
        is_interactive,
        common.paths.is_empty() && common.case.is_none(),
    ) {
        (true, true) if common.options == Options::default() => {
            inspector::show(App::demo(theme(common.ascii))?)
        }
        (_, true) => {
            bail!("no path was given; the demo needs a terminal and takes no options (see --help)")
        }
        (true, false) => inspector::show(App::new(common.subject()?, theme(common.ascii))),
        (false, false) => verify.run(),
    }
}

impl Verify {
    fn run(&self) -> Result<Exit> {
        let text = Text {
            theme: theme(self.common.ascii),
            verdict: Verdict::Status,
            verbose: self.verbose,
        };
        judge::reports(
            &self.common,
            text,
            self.format.unwrap_or(ReportFormat::Text),
        )
    }
}

impl ReplayArguments {
    fn run(&self) -> Result<Exit> {
        let text = Text {
            theme: theme(self.common.ascii),
            verdict: Verdict::Replay,
            verbose: self.verbose,
        };
        let format = match self.format {
            SummaryFormat::Text => ReportFormat::Text,
            SummaryFormat::Json => ReportFormat::Json,
        };
        judge::reports(&self.common, text, format)
    }
}

impl Common {
    fn set_threads(&self) -> Result<()> {
        if let Some(threads) = self.threads {
            rayon::ThreadPoolBuilder::new()
                .num_threads(threads.get())
                .build_global()?;
        }
        Ok(())
    }

    /// What the inspector is to look at.
    fn subject(&self) -> Result<Inspected> {
        self.set_threads()?;
        // Typed input is no file to read to its end. The inspector waits for a paste instead.
        let is_typed = self.paths == [Path::new("-")] && io::stdin().is_terminal();
        let paths = if is_typed { &[] } else { &self.paths[..] };
        let mut subject = Inspected::open(paths, &self.options, self.case.as_deref())?;
        subject.query = self.query.clone().unwrap_or_default();
        subject.diagnoses = self.diagnose;
        Ok(subject)
    }

    /// The session, and the marks of the case if there is one.
    fn open(&self) -> Result<(Session, Marks)> {
        self.set_threads()?;
        let Some(file) = &self.case else {
            if self.query.as_ref().is_some_and(Query::needs_marks) {
                bail!("--where: marks lie in a case file; add --case FILE");
            }
            return Ok((Session::open(&self.paths, &self.options)?, Marks::default()));
        };
        if !file.exists() {
            bail!(
                "--case {}: there is no such file; the inspector's first mark makes one",
                file.display()
            );
        }
        let case = Case::open(file)?;
        let (paths, options) = case.resume(&self.paths, &self.options);
        if paths.is_empty() {
            bail!("--case {}: it keeps no path, so give one", case.name());
        }
        let mut session = Session::open(&paths, &options)?;
        session.leave_out(file);
        session.leave_out(case.path());
        Ok((session, case.marks().clone()))
    }
}

fn theme(ascii: bool) -> Theme {
    let is_refused = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    Theme {
        colour: io::stdout().is_terminal() && !is_refused,
        ascii,
    }
}

fn print(bytes: &[u8]) -> Result<Exit> {
    let mut console = Console::new();
    console.write(bytes)?;
    console.flush().map(|()| Exit::Verified)
}
