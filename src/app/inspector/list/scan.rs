//! Verifies every entry in the background, and reports a small summary of each.

use std::sync::mpsc::Sender;
use std::sync::{Arc, Weak};
use std::thread;

use crate::app::input::{Event, Location, Notice, scan};
use crate::app::inspector::Message;
use crate::app::run::Summary;
use crate::app::session::Session;
use crate::join::{Actions, Contribution, Join};
use crate::json::Text;
use crate::{Detail, Entry};

/// A list cell shows no more than this, so no more is kept.
const MAX_CELL_CHARS: usize = 96;

pub struct Found {
    pub location: Location,
    pub summary: Summary,
    /// The signer, what it says, and the pointer.
    pub words: [Text; 3],
}

#[derive(Default)]
pub struct Scanned {
    /// The scan stops when its list has dropped the other end of this.
    pub(super) ticket: Weak<()>,
    pub(super) found: Vec<Found>,
    pub(super) notices: Vec<Notice>,
    pub(super) bytes: u64,
    /// They come with the last message.
    pub(super) actions: Option<Actions>,
}

impl Scanned {
    pub fn is_last(&self) -> bool {
        self.actions.is_some()
    }
}

pub fn start(session: Arc<Session>, ticket: Weak<()>, sender: Sender<Message>) {
    thread::spawn(move || {
        let judge = |location, entry: Entry| {
            let report = entry.verify(&session.context, Detail::Problems);
            let cell = |text: &str| text.chars().take(MAX_CELL_CHARS).collect();
            let words = [
                report.signer().unwrap_or_default(),
                report.says().unwrap_or_default(),
                report.pointer(),
            ]
            .map(cell);
            (
                Found {
                    location,
                    summary: Summary::of(&report),
                    words,
                },
                Contribution::of(&entry, &report),
            )
        };
        let send = |scanned: Scanned| {
            ticket.upgrade().ok_or(())?;
            sender
                .send(Message::Scanned(Scanned {
                    ticket: ticket.clone(),
                    ..scanned
                }))
                .map_err(drop)
        };
        let (mut join, mut rows, mut pending) = (Join::default(), 0, Scanned::default());
        let scanned = scan(&session.plan, false, judge, |event| {
            match event {
                Event::Entry((found, contribution)) => {
                    join.add(rows, contribution);
                    rows += 1;
                    pending.found.push(found);
                }
                Event::Notice(notice) => pending.notices.push(notice),
                Event::Ended(..) | Event::Pause => {}
                Event::Progress(bytes) => send(Scanned {
                    bytes,
                    ..std::mem::take(&mut pending)
                })?,
            }
            Ok(())
        });
        scanned.and_then(|()| {
            send(Scanned {
                actions: Some(join.finish(&session.context.material)),
                ..pending
            })
        })
    });
}
