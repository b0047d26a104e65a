//! A file that is one long array is checked on every core, like a ledger.

use super::boundary::blank_length;
use super::lines::count_lines;
use super::reader::BLOCK_BYTES;
use super::{Block, BlockHeader, Syntax, valid_prefix};
use crate::engine::json;

/// The most elements that go into one block when a long array is cut.
const BLOCK_ELEMENTS: usize = 256;

/// Cuts a block that starts with a long array into short arrays, so that every core gets some.
pub fn split_array(block: &Block) -> Option<Vec<Block>> {
    let start = blank_length(&block.bytes);
    let is_array = block.header.syntax == Syntax::Json && block.bytes.get(start) == Some(&b'[');
    if !is_array || block.bytes.len() <= BLOCK_BYTES {
        return None;
    }
    let text = valid_prefix(&block.bytes[start..]);
    let (elements, length) = json::element_ranges(text).ok()?;
    if elements.is_empty() {
        return None;
    }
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
    let mut header = header_at(start);
    let mut blocks = Vec::new();
    for group in elements.chunks(BLOCK_ELEMENTS) {
        let range = group.first()?.start..group.last()?.end;
        let bytes = ["[", &text[range], "]"].concat().into_bytes();
        blocks.push(Block { header, bytes });
        header.first_element += group.len();
    }
    if !is_alone {
        blocks.push(Block {
            header: header_at(end),
            bytes: rest.to_vec(),
        });
    }
    Some(blocks)
}
