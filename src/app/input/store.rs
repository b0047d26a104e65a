//! Keeps the blocks that had entries, so that any entry opens at once and is the one that was
//! judged, wherever it came from.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::Mutex;

use tempfile::SpooledTempFile;

use super::spool::MEMORY_BYTES;
use crate::app::lock::lock;
use crate::{Block, BlockHeader, Context, Entry, Position, Strays};

#[derive(Debug)]
pub struct Store(Mutex<Shelves>);

#[derive(Debug)]
struct Shelves {
    file: SpooledTempFile,
    index: Vec<Shelved>,
}

#[derive(Clone, Copy, Debug)]
struct Shelved {
    header: BlockHeader,
    strays: Strays,
    offset: u64,
    length: usize,
}

impl Default for Store {
    fn default() -> Self {
        Self(Mutex::new(Shelves {
            file: SpooledTempFile::new(MEMORY_BYTES),
            index: Vec::new(),
        }))
    }
}

impl Store {
    /// Keeps a block, and returns its number.
    pub fn add(&self, block: &Block, strays: Strays) -> io::Result<u32> {
        let mut shelves = lock(&self.0);
        let offset = shelves.file.seek(SeekFrom::End(0))?;
        shelves.file.write_all(&block.bytes)?;
        let length = block.bytes.len();
        shelves.index.push(Shelved {
            header: block.header,
            strays,
            offset,
            length,
        });
        Ok(shelves.index.len() as u32 - 1)
    }

    pub fn entries(&self, block: u32, context: &Context) -> io::Result<Vec<Entry>> {
        let mut shelves = lock(&self.0);
        let shelved = *shelves
            .index
            .get(block as usize)
            .ok_or(io::ErrorKind::NotFound)?;
        let mut bytes = vec![0; shelved.length];
        shelves.file.seek(SeekFrom::Start(shelved.offset))?;
        shelves.file.read_exact(&mut bytes)?;
        drop(shelves);
        let block = Block {
            header: shelved.header,
            bytes,
        };
        Ok(block.entries(shelved.strays, &context.recipes))
    }

    pub fn entry(&self, position: Position, context: &Context) -> io::Result<Entry> {
        let mut entries = self.entries(position.block, context)?.into_iter();
        Ok(entries
            .nth(position.index as usize)
            .ok_or(io::ErrorKind::NotFound)?)
    }
}
