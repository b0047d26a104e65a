//! A file that is one long array is checked on every core, like a ledger.

use std::ops::Range;

use super::boundary::blank_length;
use super::lines::count_lines;
use super::reader::BLOCK_BYTES;
use super::{Block, BlockHeader, Syntax, valid_prefix};
use crate::engine::json;

/// The most elements that go into one block when a long array is cut.
const BLOCK_ELEMENTS: usize = 256;

/// The short arrays that a long one is cut into, and then whatever followed it. Each is made when
/// it is asked for, so that the first is judged at once.
pub struct ShortArrays {
    block: Block,
    groups: std::vec::IntoIter<Range<usize>>,
    /// The header of the next short array.
    header: BlockHeader,
    rest: Option<Block>,
}

pub fn starts_with_a_long_array(block: &Block) -> bool {
    block.header.syntax == Syntax::Json
        && block.bytes.len() > BLOCK_BYTES
        && block.bytes.get(blank_length(&block.bytes)) == Some(&b'[')
}

impl ShortArrays {
    /// Cuts the array that a block starts with. An empty or a damaged one is given back.
    pub fn of(block: Block) -> Result<Self, Block> {
        let start = blank_length(&block.bytes);
        let (elements, length) = match json::element_ranges(valid_prefix(&block.bytes[start..])) {
            Ok((elements, length)) if !elements.is_empty() => (elements, length),
            _ => return Err(block),
        };
        let groups = elements.chunks(BLOCK_ELEMENTS);
        let groups = groups.map(|group| start + group[0].start..start + group[group.len() - 1].end);
        let end = start + length;
        let rest = &block.bytes[end..];
        let is_alone = blank_length(rest) == rest.len();
        let header_at = |offset: usize| BlockHeader {
            first_line: block
                .header
                .first_line
                .saturating_add(count_lines(&block.bytes[..offset])),
            file_size: block.header.file_size.filter(|_| is_alone),
            ..block.header
        };
        Ok(Self {
            groups: groups.collect::<Vec<_>>().into_iter(),
            header: header_at(start),
            rest: (!is_alone).then(|| Block {
                header: header_at(end),
                bytes: rest.to_vec(),
            }),
            block,
        })
    }
}

impl Iterator for ShortArrays {
    type Item = Block;

    fn next(&mut self) -> Option<Block> {
        let Some(group) = self.groups.next() else {
            return self.rest.take();
        };
        let header = self.header;
        self.header.first_element += BLOCK_ELEMENTS;
        let bytes = [b"[", &self.block.bytes[group], b"]"].concat();
        Some(Block { header, bytes })
    }
}
