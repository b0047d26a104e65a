//! Reads a zip by its directory, and checks that nothing lies outside what that lists.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};

use tempfile::SpooledTempFile;
use zip::read::read_zipfile_from_stream;
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use super::spool::MEMORY_BYTES;
use super::unpack::{Halt, Member, Unpacker};
use super::{NoticeKind, Origin};

/// The record that ends a zip has this many bytes before its comment.
const END_RECORD_BYTES: usize = 22;
/// The most that may follow a member's data: a descriptor with its sum and sizes.
const DESCRIPTOR_BYTES: u64 = 24;

impl From<ZipError> for Halt {
    fn from(error: ZipError) -> Self {
        match error {
            ZipError::Io(error) => error.into(),
            error => Self::damaged(error),
        }
    }
}

impl Unpacker<'_> {
    /// A zip's directory is at its end, so one that is not a file of its own is copied first.
    pub(super) fn zip(
        &mut self,
        archive: &Member,
        source: &mut dyn Read,
        depth: usize,
    ) -> Result<(), Halt> {
        if let (0, Origin::Disk(_), Some(path)) = (depth, &self.input.origin, self.input.path()) {
            return self.seekable_zip(archive, BufReader::new(File::open(path)?), depth);
        }
        let mut copy = SpooledTempFile::new(MEMORY_BYTES);
        io::copy(source, &mut copy)?;
        self.seekable_zip(archive, BufReader::new(copy), depth)
    }

    fn seekable_zip(
        &mut self,
        archive: &Member,
        mut file: impl Read + Seek,
        depth: usize,
    ) -> Result<(), Halt> {
        let fault = match ZipArchive::new(&mut file) {
            Ok(zip) if zip.has_duplicate_names() => "a name is repeated",
            Ok(zip) if zip.offset() != 0 => "there is data after its end",
            Ok(zip) => return self.listed_members(archive, zip, depth),
            Err(_) => "it is cut short, or its directory cannot be read",
        };
        file.rewind()?;
        while let Ok(Some(mut member)) = read_zipfile_from_stream(&mut file) {
            let path = String::from_utf8_lossy(member.name_raw()).into_owned();
            if member.size() > 0 {
                self.member(archive, &path, depth, Ok(&mut member))?;
            }
        }
        Err(Halt::damaged(fault))
    }

    fn listed_members(
        &mut self,
        archive: &Member,
        mut zip: ZipArchive<impl Read + Seek>,
        depth: usize,
    ) -> Result<(), Halt> {
        let mut extents = Vec::new();
        for index in 0..zip.len() {
            let listed = zip.by_index_raw(index)?;
            let data_start = listed.data_start().unwrap_or(0);
            extents.push((
                listed.header_start(),
                data_start.saturating_add(listed.compressed_size()),
            ));
            let path = String::from_utf8_lossy(listed.name_raw()).into_owned();
            if listed.is_dir() && listed.size() == 0 {
                continue;
            }
            let refusal = match listed.compression() {
                _ if listed.encrypted() => Some("it is encrypted"),
                _ if listed.is_symlink() => Some("it is a link, not a file"),
                CompressionMethod::Stored | CompressionMethod::Deflated => None,
                _ => Some("it is compressed in another way than deflate"),
            };
            drop(listed);
            match refusal {
                Some(why) => self.member(archive, &path, depth, Err(NoticeKind::not_read(why)))?,
                None => self.member(archive, &path, depth, Ok(&mut zip.by_index(index)?))?,
            }
        }
        if zip.comment().contains(&b'{') {
            self.member(archive, "(comment)", depth, Ok(&mut zip.comment()))?;
        }
        check_extents(extents, zip.central_directory_start())?;
        let tail = END_RECORD_BYTES + zip.comment().len();
        check_end(zip.into_inner(), tail)
    }
}

/// Members must lie one after another. Another program may find a member in a gap.
fn check_extents(mut extents: Vec<(u64, u64)>, directory_start: u64) -> Result<(), Halt> {
    extents.sort_unstable();
    extents.push((directory_start, directory_start));
    let mut last_end: u64 = 0;
    for (start, end) in extents {
        if start < last_end || start - last_end > DESCRIPTOR_BYTES {
            return Err(Halt::damaged("its directory does not match what it holds"));
        }
        last_end = end;
    }
    Ok(())
}

fn check_end(mut file: impl Read + Seek, tail: usize) -> Result<(), Halt> {
    let mut mark = [0; 4];
    file.seek(SeekFrom::End(-(tail as i64)))?;
    file.read_exact(&mut mark)?;
    if &mark != b"PK\x05\x06" {
        return Err(Halt::damaged("there is data after its end"));
    }
    Ok(())
}
