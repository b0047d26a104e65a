//! Streams every entry through every core, and hands the results back in input order.

use std::sync::mpsc::{self, Receiver, SendError, SyncSender};
use std::thread;

use rayon::ScopeFifo;

use super::{Chunk, Input, Notice, NoticeKind, Plan, Position};
use crate::{Digest, Entry};

/// A batch closes at this many pieces of work or this many bytes. It is a few milliseconds of signature checks.
const BATCH_LENGTH: usize = 256;
const BATCH_BYTES: usize = 256 << 10;
/// The reader waits when this much is in the workers' hands.
const BATCHES_PER_THREAD: usize = 4;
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
    /// More input may be long in coming, so what there is should be shown.
    Pause,
}

enum Work {
    /// Its bytes come next in its batch's text.
    Chunk(u32, Position),
    /// One entry of a large chunk. Those are taken apart first, so that their entries spread over the cores.
    Entry(Location, Box<Entry>),
    Notice(u32, Notice),
    Ended(u32, Option<Digest>),
    Pause,
}

/// An event, with the input that it is about.
type Done<T> = (u32, Event<T>);
/// Where a batch's events will arrive. One with no sender only takes up room in the queue.
type Slot<T> = Receiver<Vec<Done<T>>>;

/// Calls `judge` on each entry, on any thread, and `take` on each event, in order, until `take` returns an error.
pub fn scan<T: Send, E>(
    plan: &Plan,
    hash: bool,
    judge: impl Fn(Location, Entry) -> T + Sync,
    mut take: impl FnMut(Event<T>) -> Result<(), E>,
) -> Result<(), E> {
    plan.notices
        .iter()
        .try_for_each(|notice| take(Event::Notice(notice.clone())))?;
    let mut is_accounted_for = vec![false; plan.arguments.len()];
    let deliver = |(input, event): Done<T>| {
        if matches!(event, Event::Entry(_) | Event::Notice(_)) {
            is_accounted_for[plan.inputs[input as usize].argument] = true;
        }
        take(event)
    };
    let work_on = |work: Work, text: &mut &[u8], done: &mut Vec<Done<T>>| {
        let mut judge_entry = |location: Location, entry: Entry| {
            if !(plan.inputs[location.input as usize].is_material && entry.holds_no_receipt()) {
                done.push((location.input, Event::Entry(judge(location, entry))));
            }
        };
        match work {
            Work::Chunk(input, position) => {
                let bytes = text
                    .split_off(..position.length as usize)
                    .unwrap_or_default();
                located(input, position, bytes)
                    .for_each(|(location, entry)| judge_entry(location, entry))
            }
            Work::Entry(location, entry) => judge_entry(location, *entry),
            Work::Notice(input, notice) => done.push((input, Event::Notice(notice))),
            Work::Ended(input, digest) => done.push((input, Event::Ended(input, digest))),
            Work::Pause => done.push((0, Event::Pause)),
        }
    };
    let room = BATCHES_PER_THREAD * rayon::current_num_threads();
    let (queue, slots) = mpsc::sync_channel(room);
    thread::scope(|threads| {
        threads.spawn(|| {
            rayon::in_place_scope_fifo(|scope| {
                let mut reader = Reader {
                    scope,
                    work_on: &work_on,
                    queue,
                    room,
                    batch: Batch::default(),
                };
                let read = (0..)
                    .zip(&plan.inputs)
                    .try_for_each(|(index, input)| reader.read(index, input, hash));
                read.and_then(|()| reader.send()).is_ok()
            })
        });
        // A worker that panicked sends nothing, and the scopes pass its panic on.
        slots.into_iter().flatten().flatten().try_for_each(deliver)
    })?;
    let mut empty = plan
        .arguments
        .iter()
        .zip(is_accounted_for)
        .filter(|(_, is_accounted_for)| !is_accounted_for);
    empty.try_for_each(|(name, _)| take(Event::Notice(Notice::new(name, NoticeKind::NoReceipt))))
}

fn located(
    input: u32,
    position: Position,
    bytes: &[u8],
) -> impl Iterator<Item = (Location, Entry)> + use<> {
    (0..)
        .zip(position.entries(bytes))
        .map(move |(index, entry)| {
            (
                Location {
                    input,
                    position,
                    index,
                },
                entry,
            )
        })
}

/// Sends batches to the workers, and queues a slot for each so that their results are taken in order.
struct Reader<'a, 'scope, T, W> {
    scope: &'a ScopeFifo<'scope>,
    work_on: &'scope W,
    queue: SyncSender<Slot<T>>,
    /// How many slots the queue holds.
    room: usize,
    batch: Batch,
}

#[derive(Default)]
struct Batch {
    work: Vec<Work>,
    /// One buffer for all chunks, since memory that is freed by another thread than its own slows both.
    text: Vec<u8>,
    /// How much of the input it stands for.
    bytes: usize,
}

/// Its only error is that nobody listens any more.
type Sent<T> = Result<(), SendError<Slot<T>>>;

impl<'scope, T: Send + 'scope, W: Fn(Work, &mut &[u8], &mut Vec<Done<T>>) + Sync>
    Reader<'_, 'scope, T, W>
{
    fn read(&mut self, index: u32, input: &Input, hash: bool) -> Sent<T> {
        let unreadable = |error| Work::Notice(index, Notice::unreadable(&input.name, &error));
        let mut chunks = match input.chunks(hash) {
            Ok(chunks) => chunks,
            Err(error) => return self.push(unreadable(error)),
        };
        while let Some(chunk) = chunks.next() {
            match chunk {
                Ok(chunk) => self.push_chunk(index, chunk)?,
                Err(error) => return self.push(unreadable(error)),
            }
            if chunks.may_wait() {
                self.batch.work.push(Work::Pause);
                self.send()?;
            }
        }
        if chunks.was_abandoned() {
            let notice = Notice::new(
                &input.name,
                NoticeKind::NotRead("all that follows the size limit"),
            );
            self.push(Work::Notice(index, notice))?;
        }
        self.push(Work::Ended(index, chunks.digest()))
    }

    fn push_chunk(&mut self, input: u32, Chunk { position, bytes }: Chunk) -> Sent<T> {
        self.batch.bytes += bytes.len();
        if bytes.len() <= BATCH_BYTES {
            self.batch.text.extend(bytes);
            return self.push(Work::Chunk(input, position));
        }
        let mut entries = located(input, position, &bytes);
        drop(bytes);
        entries.try_for_each(|(location, entry)| self.push(Work::Entry(location, Box::new(entry))))
    }

    fn push(&mut self, work: Work) -> Sent<T> {
        self.batch.work.push(work);
        if self.batch.work.len() >= BATCH_LENGTH || self.batch.bytes >= BATCH_BYTES {
            self.send()
        } else {
            Ok(())
        }
    }

    fn send(&mut self) -> Sent<T> {
        let (Batch { work, text, bytes }, work_on) =
            (std::mem::take(&mut self.batch), self.work_on);
        let (sender, slot) = mpsc::sync_channel(1);
        self.scope.spawn_fifo(move |_| {
            let (mut done, mut text) = (Vec::with_capacity(work.len() + 1), &text[..]);
            work.into_iter()
                .for_each(|work| work_on(work, &mut text, &mut done));
            done.push((0, Event::Progress(bytes as u64)));
            // Nobody listens once the scan has been stopped.
            let _ = sender.send(done);
        });
        self.queue.send(slot)?;
        // A large batch takes its share of the queue, which is what bounds the memory in flight.
        (0..bytes * self.room / BYTES_IN_FLIGHT)
            .try_for_each(|_| self.queue.send(mpsc::sync_channel(0).1))
    }
}
