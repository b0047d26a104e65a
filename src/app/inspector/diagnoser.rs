//! Diagnoses on a thread of its own, so that drawing never waits.

use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::thread;

use super::Message;
use crate::app::session::Session;
use crate::{Effort, Report};

pub struct Diagnoser(Sender<(Arc<Report>, Arc<Session>)>);

impl Diagnoser {
    pub fn start(results: Sender<Message>) -> Self {
        let (sender, requests) = mpsc::channel::<(Arc<Report>, Arc<Session>)>();
        thread::spawn(move || {
            while let Ok(request) = requests.recv() {
                // The user has already moved on from all but the last.
                let (report, session) = requests.try_iter().last().unwrap_or(request);
                if let Some(diagnosis) = report.diagnose(&session.context.trust, Effort::Full) {
                    let _ = results.send(Message::Diagnosed(report, diagnosis));
                }
            }
        });
        Self(sender)
    }

    pub fn request(&self, report: Arc<Report>, session: Arc<Session>) {
        // The thread lives as long as this sender.
        let _ = self.0.send((report, session));
    }
}
