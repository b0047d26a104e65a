//! Turns a stream of UTF-16 into UTF-8.

use encoding_rs::{Decoder, DecoderResult};

/// It stands for what does not decode. UTF-8 never has this byte, so the fault is found, with its
/// line, just as in a UTF-8 file.
const NOT_UTF8: u8 = 0xff;

/// Whether more input follows.
#[derive(Clone, Copy, PartialEq)]
pub enum Flow {
    GoesOn,
    Ended,
}

pub fn transcode(decoder: &mut Decoder, mut input: &[u8], flow: Flow, output: &mut Vec<u8>) {
    let mut chunk = [0; 8192];
    loop {
        let (result, read, written) =
            decoder.decode_to_utf8_without_replacement(input, &mut chunk, flow == Flow::Ended);
        output.extend_from_slice(&chunk[..written]);
        input = &input[read..];
        match result {
            DecoderResult::InputEmpty => return,
            DecoderResult::OutputFull => {}
            DecoderResult::Malformed(..) => output.push(NOT_UTF8),
        }
    }
}
