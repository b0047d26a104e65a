//! Reads a tar as a stream.

use std::collections::HashSet;
use std::io::{self, BufReader, Read};

use tar::{Archive, EntryType};

use super::NoticeKind;
use super::unpack::{Halt, Member, Unpacker};

impl Unpacker<'_> {
    pub(super) fn tar(
        &mut self,
        archive: &Member,
        source: &mut dyn Read,
        depth: usize,
    ) -> Result<(), Halt> {
        let mut tar = Archive::new(BufReader::new(source));
        let mut paths = HashSet::new();
        let mut repeated = None;
        for entry in tar.entries()? {
            let entry = entry.map_err(Halt::damaged)?;
            let kind = entry.header().entry_type();
            if kind == EntryType::XGlobalHeader || (kind.is_dir() && entry.size() == 0) {
                continue;
            }
            let bytes = entry.path_bytes().into_owned();
            let path = String::from_utf8_lossy(&bytes).into_owned();
            if !paths.insert(bytes.strip_prefix(b"./").unwrap_or(&bytes).to_vec()) {
                repeated = Some(path.clone());
            }
            let is_file = kind.is_file() || entry.size() > 0;
            let mut whole = Whole {
                left: entry.size(),
                inner: entry,
            };
            let source: Result<&mut dyn Read, _> = if is_file {
                Ok(&mut whole)
            } else {
                Err(NoticeKind::not_read("it is a link or a device, not a file"))
            };
            self.member(archive, &path, depth, source)?;
        }
        check_end(tar.into_inner())?;
        match repeated {
            Some(path) => Err(Halt::damaged(format_args!("the name {path} is repeated"))),
            None => Ok(()),
        }
    }
}

/// A tar ends with two blocks of zeros, and the library stops after the first.
fn check_end(rest: BufReader<&mut dyn Read>) -> Result<(), Halt> {
    let mut has_end_mark = false;
    for byte in rest.bytes() {
        if byte? != 0 {
            return Err(Halt::damaged("there is data after its end"));
        }
        has_end_mark = true;
    }
    if !has_end_mark {
        return Err(Halt::damaged("it is cut short"));
    }
    Ok(())
}

/// A member that ends early gives an error, so that half a receipt is not judged as a whole one.
struct Whole<R> {
    inner: R,
    left: u64,
}

impl<R: Read> Read for Whole<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.inner.read(buffer)?;
        self.left = self.left.saturating_sub(count as u64);
        if count == 0 && self.left > 0 && !buffer.is_empty() {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        Ok(count)
    }
}
