//! Streams every entry through every core, and hands the results back in input order.

use std::collections::VecDeque;
use std::sync::mpsc;

use rayon::ScopeFifo;

use super::{Chunk, Input, Notice, NoticeKind, Plan, Position};
use crate::{Digest, Entry};

/// A batch closes at this many pieces of work or this many bytes. It is about a millisecond of signature checks.
const BATCH_LENGTH: usize = 64;
const BATCH_BYTES: usize = 128 << 10;
/// The reader waits when this much is in the workers' hands.
const BATCHES_PER_THREAD: usize = 6;
const BYTES_IN_FLIGHT: usize = 32 << 20;

/// Where an entry lies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Location {
    /// The position in the plan's inputs.
    pub input: u32,
    pub position: Position,
    /// Which of its chunk's entries it is.
    pub index: u32,
}

pub enum Event<T> {
    Entry(T),
    Notice(Notice),
    /// An input has ended, with its SHA-256 if that was asked for and all of it was read.
    Ended(u32, Option<Digest>),
    /// This many more bytes have been dealt with.
    Progress(u64),
}

enum Work {
    Chunk(u32, Chunk),
    /// One entry of a large chunk. Those are taken apart first, so that their entries spread over the cores.
    Entry(Location, Box<Entry>),
    Notice(u32, Notice),
    Ended(u32, Option<Digest>),
}

/// An event, with the input that it is about.
type Done<T> = (u32, Event<T>);

/// Calls `judge` on each entry, on any thread, and `take` on each event, in order, until `take` returns an error.
pub fn scan<T: Send, E>(
    plan: &Plan,
    hash: bool,
    judge: impl Fn(Location, Entry) -> T + Sync,
    mut take: impl FnMut(Event<T>) -> Result<(), E>,
) -> Result<(), E> {
    plan.notices.iter().try_for_each(|notice| take(Event::Notice(notice.clone())))?;
    let mut is_accounted_for = vec![false; plan.arguments.len()];
    let mut deliver = |(input, event): Done<T>| {
        if matches!(event, Event::Entry(_) | Event::Notice(_)) {
            is_accounted_for[plan.inputs[input as usize].argument] = true;
        }
        take(event)
    };
    let work_on = |work: Work, done: &mut Vec<Done<T>>| {
        let mut judge_entry = |location: Location, entry: Entry| {
            if !(plan.inputs[location.input as usize].is_material && entry.holds_no_receipt()) {
                done.push((location.input, Event::Entry(judge(location, entry))));
            }
        };
        match work {
            Work::Chunk(input, chunk) => {
                located(input, &chunk).for_each(|(location, entry)| judge_entry(location, entry))
            }
            Work::Entry(location, entry) => judge_entry(location, *entry),
            Work::Notice(input, notice) => done.push((input, Event::Notice(notice))),
            Work::Ended(input, digest) => done.push((input, Event::Ended(input, digest))),
        }
    };
    rayon::in_place_scope_fifo(|scope| {
        let mut line = Line {
            scope,
            work_on: &work_on,
            deliver: &mut deliver,
            batch: Vec::new(),
            batch_bytes: 0,
            in_flight: VecDeque::new(),
        };
        (0..)
            .zip(&plan.inputs)
            .try_for_each(|(index, input)| read(index, input, hash, &mut |work, bytes| line.push(work, bytes)))?;
        line.send(0)
    })?;
    let mut empty = plan.arguments.iter().zip(is_accounted_for).filter(|(_, is_accounted_for)| !is_accounted_for);
    empty.try_for_each(|(name, _)| take(Event::Notice(Notice::new(name, NoticeKind::NoReceipt))))
}

fn located(input: u32, chunk: &Chunk) -> impl Iterator<Item = (Location, Entry)> + use<> {
    let position = chunk.position;
    (0..).zip(chunk.entries()).map(move |(index, entry)| (Location { input, position, index }, entry))
}

fn read<E>(
    index: u32,
    input: &Input,
    hash: bool,
    push: &mut impl FnMut(Work, usize) -> Result<(), E>,
) -> Result<(), E> {
    let unreadable = |error| Work::Notice(index, Notice::unreadable(&input.name, &error));
    let mut chunks = match input.chunks(hash) {
        Ok(chunks) => chunks,
        Err(error) => return push(unreadable(error), 0),
    };
    for chunk in &mut chunks {
        match chunk {
            Err(error) => return push(unreadable(error), 0),
            Ok(chunk) if chunk.bytes.len() <= BATCH_BYTES => {
                let bytes = chunk.bytes.len();
                push(Work::Chunk(index, chunk), bytes)?;
            }
            Ok(chunk) => {
                let (entries, mut bytes) = (located(index, &chunk), chunk.bytes.len());
                drop(chunk);
                for (location, entry) in entries {
                    push(Work::Entry(location, Box::new(entry)), std::mem::take(&mut bytes))?;
                }
            }
        }
    }
    if chunks.was_abandoned() {
        push(Work::Notice(index, Notice::new(&input.name, NoticeKind::NotRead("all that follows the size limit"))), 0)?;
    }
    push(Work::Ended(index, chunks.digest()), 0)
}

/// The batches between the reader and the workers.
struct Line<'a, 'scope, T, W, D> {
    scope: &'a ScopeFifo<'scope>,
    work_on: &'scope W,
    deliver: &'a mut D,
    batch: Vec<Work>,
    batch_bytes: usize,
    in_flight: VecDeque<(mpsc::Receiver<Vec<Done<T>>>, usize)>,
}

impl<'scope, T, E, W, D> Line<'_, 'scope, T, W, D>
where
    T: Send + 'scope,
    W: Fn(Work, &mut Vec<Done<T>>) + Sync,
    D: FnMut(Done<T>) -> Result<(), E>,
{
    fn push(&mut self, work: Work, bytes: usize) -> Result<(), E> {
        self.batch.push(work);
        self.batch_bytes += bytes;
        let is_full = self.batch.len() >= BATCH_LENGTH || self.batch_bytes >= BATCH_BYTES;
        if is_full { self.send(BATCHES_PER_THREAD * rayon::current_num_threads()) } else { Ok(()) }
    }

    /// Sends the open batch off, then delivers results until at most `allowed` batches are out.
    fn send(&mut self, allowed: usize) -> Result<(), E> {
        let (batch, work_on) = (std::mem::replace(&mut self.batch, Vec::with_capacity(BATCH_LENGTH)), self.work_on);
        let (sender, receiver) = mpsc::sync_channel(1);
        self.scope.spawn_fifo(move |_| {
            let mut done = Vec::with_capacity(batch.len());
            batch.into_iter().for_each(|work| work_on(work, &mut done));
            // Nobody listens once the scan has been stopped.
            let _ = sender.send(done);
        });
        self.in_flight.push_back((receiver, std::mem::take(&mut self.batch_bytes)));
        while let Some((oldest, bytes)) = self.in_flight.front() {
            let must_wait = self.in_flight.len() > allowed
                || self.in_flight.iter().map(|(_, bytes)| bytes).sum::<usize>() > BYTES_IN_FLIGHT;
            // A worker that panicked sends nothing, and the scope passes its panic on.
            let Some(done) = (if must_wait { oldest.recv().ok() } else { oldest.try_recv().ok() }) else { break };
            let progress = (0, Event::Progress(*bytes as u64));
            self.in_flight.pop_front();
            done.into_iter().chain([progress]).try_for_each(&mut *self.deliver)?;
        }
        Ok(())
    }
}
