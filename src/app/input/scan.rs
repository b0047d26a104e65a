//! Spreads the blocks of many inputs over the cores, and hands the results back in input order.
//!
//! One thread reads, and cuts the parts into batches. For each batch it starts a task and queues a
//! slot for its results. The caller takes the slots in order, and the reader waits when the queue
//! is full, which is what bounds the memory.

use std::sync::mpsc::{self, Receiver, SyncSender};
use std::{mem, thread};

use rayon::ScopeFifo;

use super::{Closed, Input, Member, Part, Reading, Stopped, unpack};
use crate::Block;

/// A batch is a few milliseconds of signature checks.
const BATCH_BYTES: usize = 96 << 10;
const BATCH_PARTS: usize = 1024;
const BATCHES_PER_THREAD: usize = 4;
const BYTES_IN_FLIGHT: usize = 32 << 20;

/// A block, with where it lies.
#[derive(Clone, Copy)]
pub struct Located<'a> {
    pub block: &'a Block,
    pub input: &'a Input,
    pub member: &'a Member,
    /// The member's number, counted from 0 over the whole scan.
    pub file: u32,
}

/// A [`Part`], with each block replaced by what the work made of it.
pub enum Scanned<'a, T> {
    Opened(&'a Input, Member),
    Block(T),
    Closed(&'a Input, Closed),
    LeftOut,
    Progress(u64),
    /// More input may be long in coming, so what there is should be shown.
    Pause,
}

/// A block that is waiting for a worker.
struct QueuedBlock<'a> {
    block: Block,
    input: &'a Input,
    member: Member,
    file: u32,
}

type Slot<'a, T> = Receiver<Vec<Scanned<'a, T>>>;

/// Calls `work` on each block, on any thread, and `take` on each result, in order, until `take`
/// returns an error.
pub fn scan<'a, T: Send, E>(
    inputs: &[&'a Input],
    reading: Reading,
    work: impl Fn(Located) -> T + Sync,
    take: impl FnMut(Scanned<'a, T>) -> Result<(), E>,
) -> Result<(), E> {
    if inputs.is_empty() {
        return Ok(());
    }
    let room = BATCHES_PER_THREAD * rayon::current_num_threads();
    let (queue, slots) = mpsc::sync_channel(room);
    thread::scope(|threads| {
        threads.spawn(|| {
            rayon::in_place_scope_fifo(|scope| {
                let mut batcher = Batcher {
                    scope,
                    work: &work,
                    queue,
                    room,
                    batch: Vec::new(),
                    bytes: 0,
                    files: 0,
                };
                batcher.read_all(inputs, reading)
            })
        });
        // A worker that panicked sends nothing, and the scopes pass its panic on.
        slots.into_iter().flatten().flatten().try_for_each(take)
    })
}

struct Batcher<'a, 'scope, 'borrow, T> {
    scope: &'borrow ScopeFifo<'scope>,
    work: &'scope (dyn Fn(Located) -> T + Sync),
    queue: SyncSender<Slot<'a, T>>,
    /// How many slots the queue holds.
    room: usize,
    batch: Vec<Scanned<'a, QueuedBlock<'a>>>,
    /// The size of the batch's blocks.
    bytes: usize,
    files: u32,
}

impl<'a: 'scope, 'scope, T: Send + 'scope> Batcher<'a, 'scope, '_, T> {
    fn read_all(&mut self, inputs: &[&'a Input], reading: Reading) -> Result<(), Stopped> {
        for input in inputs {
            let mut open = None;
            unpack(input, reading, &mut |part| self.add(part, input, &mut open))?;
        }
        self.send()
    }

    /// `open` is the member that the last `Opened` named.
    fn add(
        &mut self,
        part: Part,
        input: &'a Input,
        open: &mut Option<Member>,
    ) -> Result<(), Stopped> {
        match part {
            Part::Opened(member) => {
                *open = Some(member.clone());
                self.batch.push(Scanned::Opened(input, member));
            }
            Part::Block(block) => {
                let member = open.clone().ok_or(Stopped)?;
                self.bytes += block.bytes.len();
                self.batch.push(Scanned::Block(QueuedBlock {
                    block,
                    input,
                    member,
                    file: self.files,
                }));
                if input.is_pipe() {
                    self.batch.push(Scanned::Pause);
                    return self.send();
                }
            }
            Part::Closed(closed) => {
                self.files += 1;
                self.batch.push(Scanned::Closed(input, closed));
            }
            Part::LeftOut => self.batch.push(Scanned::LeftOut),
            Part::Progress(bytes) => self.batch.push(Scanned::Progress(bytes)),
        }
        if self.bytes >= BATCH_BYTES || self.batch.len() >= BATCH_PARTS {
            return self.send();
        }
        Ok(())
    }

    fn send(&mut self) -> Result<(), Stopped> {
        let batch = mem::take(&mut self.batch);
        let bytes = mem::take(&mut self.bytes);
        let work = self.work;
        let (sender, slot) = mpsc::sync_channel(1);
        self.scope.spawn_fifo(move |_| {
            let done = batch.into_iter().map(|waiting| waiting.worked_on(work));
            // Nobody listens once the scan has been stopped.
            let _ = sender.send(done.collect());
        });
        self.queue.send(slot).map_err(|_| Stopped)?;
        // A large batch takes its share of the queue, with slots that stay empty.
        for _ in 0..self.room.min(bytes * self.room / BYTES_IN_FLIGHT) {
            self.queue
                .send(mpsc::sync_channel(0).1)
                .map_err(|_| Stopped)?;
        }
        Ok(())
    }
}

impl<'a> Scanned<'a, QueuedBlock<'a>> {
    fn worked_on<T>(self, work: &dyn Fn(Located) -> T) -> Scanned<'a, T> {
        match self {
            Self::Block(QueuedBlock {
                block,
                input,
                member,
                file,
            }) => Scanned::Block(work(Located {
                block: &block,
                input,
                member: &member,
                file,
            })),
            Self::Opened(input, member) => Scanned::Opened(input, member),
            Self::Closed(input, closed) => Scanned::Closed(input, closed),
            Self::LeftOut => Scanned::LeftOut,
            Self::Progress(bytes) => Scanned::Progress(bytes),
            Self::Pause => Scanned::Pause,
        }
    }
}
