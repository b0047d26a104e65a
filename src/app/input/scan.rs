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
/// An input of this size is done before threads would have started.
const TINY_BYTES: u64 = 16 << 10;

/// A block, with where it lies.
#[derive(Clone, Copy)]
pub struct Located<'a> {
    pub block: &'a Block,
    pub input: &'a Input,
    pub member: &'a Member,
    /// The member's number, counted from 0 over the whole scan.
    pub file: u32,
    /// The block's number, counted from 0 in its input.
    pub number: usize,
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
    number: usize,
}

/// Parts that follow one another, for one worker.
#[derive(Default)]
struct Batch<'a> {
    parts: Vec<Scanned<'a, QueuedBlock<'a>>>,
    /// The size of its blocks.
    bytes: usize,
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
    match inputs {
        [] => Ok(()),
        [only] if only.size().is_some_and(|size| size <= TINY_BYTES) => {
            on_this_thread(inputs, reading, &work, take)
        }
        _ => on_every_core(inputs, reading, &work, take),
    }
}

fn on_this_thread<'a, T, E>(
    inputs: &[&'a Input],
    reading: Reading,
    work: &dyn Fn(Located) -> T,
    mut take: impl FnMut(Scanned<'a, T>) -> Result<(), E>,
) -> Result<(), E> {
    let mut outcome = Ok(());
    // Only `take` stops it, and `outcome` then says why.
    let _ = in_batches(inputs, reading, &mut |batch| {
        outcome = batch.worked_on(work).try_for_each(&mut take);
        outcome.as_ref().map(|_| ()).map_err(|_| Stopped)
    });
    outcome
}

fn on_every_core<'a, T: Send, E>(
    inputs: &[&'a Input],
    reading: Reading,
    work: &(dyn Fn(Located) -> T + Sync),
    take: impl FnMut(Scanned<'a, T>) -> Result<(), E>,
) -> Result<(), E> {
    let (queue, slots) = mpsc::sync_channel(queue_length());
    thread::scope(|threads| {
        threads.spawn(move || {
            rayon::in_place_scope_fifo(|scope| {
                in_batches(inputs, reading, &mut |batch| {
                    start(batch, work, scope, &queue)
                })
            })
        });
        // A worker that panicked sends nothing, and the scopes pass its panic on.
        slots.into_iter().flatten().flatten().try_for_each(take)
    })
}

fn queue_length() -> usize {
    BATCHES_PER_THREAD * rayon::current_num_threads()
}

/// Starts a task for the batch, and waits until the queue has room for its slot.
fn start<'a: 'scope, 'scope, T: Send + 'scope>(
    batch: Batch<'a>,
    work: &'scope (dyn Fn(Located) -> T + Sync),
    scope: &ScopeFifo<'scope>,
    queue: &SyncSender<Slot<'a, T>>,
) -> Result<(), Stopped> {
    let share = queue_length() * batch.bytes.min(BYTES_IN_FLIGHT) / BYTES_IN_FLIGHT;
    let (sender, slot) = mpsc::sync_channel(1);
    scope.spawn_fifo(move |_| {
        // Nobody listens once the scan has been stopped.
        let _ = sender.send(batch.worked_on(work).collect());
    });
    queue.send(slot).map_err(|_| Stopped)?;
    // A large batch takes its share of the queue, with slots that stay empty.
    for _ in 0..share {
        let (_, empty) = mpsc::sync_channel(0);
        queue.send(empty).map_err(|_| Stopped)?;
    }
    Ok(())
}

/// Reads the inputs, and gives `send` their parts in batches.
fn in_batches<'a>(
    inputs: &[&'a Input],
    reading: Reading,
    send: &mut dyn FnMut(Batch<'a>) -> Result<(), Stopped>,
) -> Result<(), Stopped> {
    let mut batcher = Batcher::default();
    for input in inputs {
        batcher.blocks = 0;
        unpack(input, reading, &mut |part| {
            batcher.add(part, input)?;
            if batcher.batch.is_due() {
                send(mem::take(&mut batcher.batch))?;
            }
            Ok(())
        })?;
    }
    send(batcher.batch)
}

#[derive(Default)]
struct Batcher<'a> {
    batch: Batch<'a>,
    /// The member that the last `Opened` named.
    open: Option<Member>,
    files: u32,
    /// How many blocks the present input has given.
    blocks: usize,
}

impl<'a> Batcher<'a> {
    fn add(&mut self, part: Part, input: &'a Input) -> Result<(), Stopped> {
        let parts = &mut self.batch.parts;
        match part {
            Part::Opened(member) => {
                self.open = Some(member.clone());
                parts.push(Scanned::Opened(input, member));
            }
            Part::Block(block) => {
                self.batch.bytes += block.bytes.len();
                parts.push(Scanned::Block(QueuedBlock {
                    block,
                    input,
                    member: self.open.clone().ok_or(Stopped)?,
                    file: self.files,
                    number: self.blocks,
                }));
                self.blocks += 1;
                if input.is_pipe() {
                    parts.push(Scanned::Pause);
                }
            }
            Part::Closed(closed) => {
                self.files += 1;
                parts.push(Scanned::Closed(input, closed));
            }
            Part::LeftOut => parts.push(Scanned::LeftOut),
            Part::Progress(bytes) => parts.push(Scanned::Progress(bytes)),
        }
        Ok(())
    }
}

impl<'a> Batch<'a> {
    fn is_due(&self) -> bool {
        self.bytes >= BATCH_BYTES
            || self.parts.len() >= BATCH_PARTS
            || matches!(self.parts.last(), Some(Scanned::Pause))
    }

    fn worked_on<T>(self, work: &dyn Fn(Located) -> T) -> impl Iterator<Item = Scanned<'a, T>> {
        self.parts.into_iter().map(|part| part.worked_on(work))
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
                number,
            }) => Scanned::Block(work(Located {
                block: &block,
                input,
                member: &member,
                file,
                number,
            })),
            Self::Opened(input, member) => Scanned::Opened(input, member),
            Self::Closed(input, closed) => Scanned::Closed(input, closed),
            Self::LeftOut => Scanned::LeftOut,
            Self::Progress(bytes) => Scanned::Progress(bytes),
            Self::Pause => Scanned::Pause,
        }
    }
}
