//! The threads that judge the files, and then compare the entries.

use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::thread;

use anyhow::{Result, anyhow};

use super::{Ticket, Update};
use crate::app::input::Store;
use crate::app::inspector::{Inspected, Message};
use crate::app::present::story;
use crate::app::run::{Event, Judged, Settings, run};
use crate::app::session::Session;
use crate::{Audit, Detail, Effort, Report};

/// What one entry's report says about its first problem.
pub struct Example {
    pub sentence: String,
    pub advice: String,
}

impl Example {
    fn of(report: &Report) -> Option<Box<Self>> {
        let check = *report.problems().first()?;
        let proved = report
            .diagnosis()
            .differences()
            .map(|difference| difference.message.as_str());
        let proved: Vec<_> = proved.collect();
        Some(Box::new(Self {
            sentence: if proved.is_empty() {
                report.sentence(check)
            } else {
                proved.join(" ")
            },
            advice: story::advice(report, check).unwrap_or_default(),
        }))
    }
}

pub fn start(subject: &Inspected, store: Arc<Store>, ticket: Ticket, sender: Sender<Message>) {
    let gathered = subject.gathered.clone();
    let session = subject.session.clone();
    let settings = Settings {
        detail: Detail::Problems,
        diagnoses: subject.diagnoses,
        // The verdict must not wait for the costly searches. Opening the receipt makes them.
        effort_alone: Effort::Quick,
        hash: true,
        store: Some(store),
    };
    thread::spawn(move || {
        let send = |update| {
            let message = Message::Examined(ticket.clone(), update);
            let sent = ticket.upgrade().and_then(|_| sender.send(message).ok());
            sent.ok_or_else(|| anyhow!("nobody waits for it any more"))
        };
        let judged = gathered
            .map_or_else(|| gather(session, &send), Ok)
            .and_then(|session| judge(&session, &settings, &send));
        if let Err(error) = judged {
            let _ = send(Update::Failed(format!("{error:#}")));
        }
    });
}

fn gather(
    mut session: Session,
    send: &(dyn Fn(Update) -> Result<()> + Sync),
) -> Result<Arc<Session>> {
    // If nobody waits any more, `judge` finds that out.
    let progress = |bytes| drop(send(Update::Progress(bytes)));
    session.gather_material(true, &progress)?;
    Ok(Arc::new(session))
}

fn judge(
    session: &Arc<Session>,
    settings: &Settings,
    send: &dyn Fn(Update) -> Result<()>,
) -> Result<()> {
    send(Update::Gathered(session.clone()))?;
    let render = |judged: &Judged| (judged.record(), Example::of(judged.report));
    let totals = run(session, settings, render, |event| match event {
        Event::Opened(name) => send(Update::Opened(name)),
        Event::Entries(entries) => send(Update::Entries(entries)),
        Event::Closed(number, file) => send(Update::Closed(number, file)),
        Event::Progress(bytes) => send(Update::Progress(bytes)),
        Event::Pause => Ok(()),
    })?;
    send(Update::Judged(Box::new(totals)))
}

pub fn compare(audit: Arc<Audit>, session: Arc<Session>, ticket: Ticket, sender: Sender<Message>) {
    thread::spawn(move || {
        let comparison = audit.compare(&session.context);
        // The receiver must be the audit's only holder, to change it.
        drop(audit);
        let _ = sender.send(Message::Examined(
            ticket,
            Update::Compared(Box::new(comparison)),
        ));
    });
}
