//! What takes too long to find while a key is pressed: the cause of a failed signature or digest,
//! and which bytes of an unknown layout are signed.

use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, Weak};
use std::thread;

use super::assurance::Assurance;
use super::outline::Outline;
use super::tree::{AS_DRAFTED, AS_SIGNED, signature_explanation};
use super::{PaneId, ReceiptView};
use crate::app::inspector::Message;
use crate::app::session::Session;
use crate::{Diagnosis, Document, Draft, Effort, Explanation, Report, Sample, Trust, json, learn};

pub enum Studying {
    /// There is nothing to find, it has been found, or an edit is still being typed.
    No,
    Wanted,
    /// The background gives up once this is dropped.
    Running(Arc<()>),
}

/// What the background found, for the study with this ticket.
pub struct Studied {
    ticket: Weak<()>,
    diagnosis: Option<Diagnosis>,
    draft: Option<Draft>,
}

fn study(report: &Report, sample: Option<Sample>, trust: &Trust, ticket: Weak<()>) -> Studied {
    // A key that is held down passes many receipts, so only the one that is still open is studied.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock();
    let is_unwanted = || ticket.strong_count() == 0;
    if is_unwanted() {
        return Studied {
            ticket,
            diagnosis: None,
            draft: None,
        };
    }
    Studied {
        diagnosis: report.diagnose(trust, Effort::Full),
        draft: sample.and_then(|sample| learn(&[sample], trust, &is_unwanted).ok()),
        ticket,
    }
}

impl ReceiptView {
    pub(super) fn ask_for_study(&mut self) {
        if self.report.is_diagnosable() || self.what_if.latest().unsupported_sample().is_some() {
            self.studying = Studying::Wanted;
        }
    }

    /// Starts the study in the background, if one is wanted.
    pub fn start_study(&mut self, session: &Arc<Session>, sender: &Sender<Message>) {
        if !matches!(self.studying, Studying::Wanted) {
            return;
        }
        let held = Arc::new(());
        let ticket = Arc::downgrade(&held);
        self.studying = Studying::Running(held);
        let value = self.what_if.latest().unsupported_sample().cloned();
        let sample = value.map(|value| Sample {
            name: self.place.clone(),
            value,
        });
        let report = self.report.clone();
        let session = session.clone();
        let sender = sender.clone();
        thread::spawn(move || {
            let studied = study(&report, sample, &session.context.trust, ticket);
            let _ = sender.send(Message::Studied(Box::new(studied)));
        });
    }

    pub fn is_studying(&self) -> bool {
        !matches!(self.studying, Studying::No)
    }

    /// Whether the study is of the report that is on the screen.
    pub fn waits_for(&self, studied: &Studied) -> bool {
        match &self.studying {
            Studying::Running(held) => Arc::downgrade(held).ptr_eq(&studied.ticket),
            _ => false,
        }
    }

    pub fn take_study(&mut self, studied: Studied) {
        self.studying = Studying::No;
        let mut explained = None;
        if let Some(diagnosis) = studied.diagnosis {
            Arc::make_mut(&mut self.report).set_diagnosis(diagnosis);
            let explanation = signature_explanation(&self.report);
            self.outlines
                .extend(explanation.and_then(outline_as_signed));
            explained = explanation.map(|explanation| explanation.rule);
        }
        if let Some(mut draft) = studied.draft {
            draft.document.name = AS_DRAFTED;
            self.outlines
                .push(Outline::new(draft.document, Assurance::Drafted));
            self.draft = Some(draft.recipe.text().to_owned());
            explained = self.report.problems().first().map(|check| check.rule);
        }
        self.rebuild_tree();

        let row = explained.and_then(|rule| self.tree.unfold_named(rule.id));
        // Someone who has moved on from that check is not scrolled back to it.
        if self.selector != PaneId::Checks || row != Some(self.panes.checks.cursor) {
            return self.light();
        }
        if self.draft.is_some() {
            // The draft is the check's last step, and says more than the check does.
            self.panes.checks.cursor = self.tree.rows[self.panes.checks.cursor].end - 1;
        }
        self.follow_selection();
    }
}

/// The bytes over which the signature does verify, unless they are the file's.
fn outline_as_signed(explanation: &Explanation) -> Option<Outline> {
    if explanation.as_it_is == explanation.as_signed {
        return None;
    }
    let text = str::from_utf8(&explanation.as_signed).ok();
    let tree = text.and_then(|text| json::parse(text).ok());
    let document = Document::plain(
        AS_SIGNED,
        "Bytes that verify",
        tree,
        explanation.as_signed.clone(),
    );
    let assurance = if explanation.key_is_trusted {
        Assurance::AsSigned
    } else {
        Assurance::AsSignedByStranger
    };
    Some(Outline::new(document, assurance))
}
