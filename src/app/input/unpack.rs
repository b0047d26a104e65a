//! Opens one input, and the archives in it, down to blocks of text.

use std::io::{self, BufReader, Read};
use std::sync::Arc;

use flate2::bufread::MultiGzDecoder;

use super::meter::{Gauge, MAX_DEPTH, Meter, swollen};
use super::{Input, NoticeKind, Origin, Skip};
use crate::{Block, Digest, Reader, Strays, StreamError};

/// A tar has its mark at the end of this many bytes, and the other kinds at their start.
const HEAD_BYTES: usize = 265;

/// What an input comes to. Each file's blocks stand between its `Opened` and its `Closed`, and an
/// archive follows its members.
pub enum Part {
    Opened(Member),
    Block(Block),
    Closed(Closed),
    /// A file was left out on purpose.
    LeftOut,
    /// This many more bytes of the input have been read.
    Progress(u64),
}

/// A file, or a member of an archive.
#[derive(Clone, Debug)]
pub struct Member {
    pub name: Arc<str>,
    pub strays: Strays,
}

#[derive(Debug, Default)]
pub struct Closed {
    pub digest: Option<Digest>,
    pub notice: Option<NoticeKind>,
    pub is_archive: bool,
    /// Whether what it holds was given as files of their own.
    pub has_members: bool,
}

/// How inputs are read.
#[derive(Clone, Copy)]
pub struct Reading<'a> {
    pub skip: &'a Skip,
    /// Whether to take each file's SHA-256.
    pub hash: bool,
    /// Whether whoever takes the blocks will look into one with this text.
    pub is_wanted: fn(&[u8]) -> bool,
}

impl<'a> Reading<'a> {
    /// Every block is wanted, and nothing is hashed.
    pub fn new(skip: &'a Skip) -> Self {
        Self {
            skip,
            hash: false,
            is_wanted: |_| true,
        }
    }
}

/// Whoever takes the parts wants no more.
#[derive(Debug)]
pub struct Stopped;

/// Why a file was not read to its end.
pub(super) enum Halt {
    Notice(NoticeKind),
    Stopped,
}

impl From<Stopped> for Halt {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}

impl From<io::Error> for Halt {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => Self::damaged("it is cut short"),
            io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData => Self::damaged(error),
            _ => Self::Notice(NoticeKind::unreadable(error)),
        }
    }
}

impl Halt {
    pub fn damaged(how: impl std::fmt::Display) -> Self {
        Self::Notice(NoticeKind::Unreadable(format!(
            "the archive is damaged: {how}"
        )))
    }

    fn not_read(why: impl ToString) -> Self {
        Self::Notice(NoticeKind::not_read(why))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Packing {
    Plain,
    Gzip,
    Zip,
    Tar,
    Pdf,
}

impl Packing {
    fn of(head: &[u8]) -> Self {
        let tar_mark = head.get(257..).unwrap_or_default();
        match head {
            [0x1f, 0x8b, ..] => Self::Gzip,
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Self::Zip,
            _ if tar_mark.starts_with(b"ustar\0") || tar_mark.starts_with(b"ustar  \0") => {
                Self::Tar
            }
            _ if head.starts_with(b"%PDF-") => Self::Pdf,
            _ => Self::Plain,
        }
    }
}

/// Gives `emit` each part of the input, in order.
pub fn unpack(
    input: &Input,
    reading: Reading,
    emit: &mut dyn FnMut(Part) -> Result<(), Stopped>,
) -> Result<(), Stopped> {
    let gauge = Gauge::default();
    let mut unpacker = Unpacker {
        input,
        reading,
        gauge: &gauge,
        emit,
        is_open: false,
        reported: 0,
    };
    let member = Member {
        name: input.name.clone(),
        strays: input.strays(),
    };
    match (&input.origin, input.open()) {
        (Origin::Refused(notice), _) => unpacker.refuse(member, notice.clone()),
        (_, Err(error)) => unpacker.refuse(member, NoticeKind::unreadable(error)),
        (_, Ok(mut source)) => unpacker.file(member, &mut source, 0),
    }
}

pub(super) struct Unpacker<'a> {
    pub input: &'a Input,
    reading: Reading<'a>,
    gauge: &'a Gauge,
    emit: &'a mut dyn FnMut(Part) -> Result<(), Stopped>,
    /// Whether the last `Opened` still lacks its `Closed`.
    is_open: bool,
    /// How much progress has been reported.
    reported: u64,
}

impl Unpacker<'_> {
    /// Reads the file at `path` in an archive that lies at `depth`, or says why it cannot.
    pub fn member(
        &mut self,
        archive: &Member,
        path: &str,
        depth: usize,
        source: Result<&mut dyn Read, NoticeKind>,
    ) -> Result<(), Halt> {
        let name = format!("{}/{}", archive.name, path.trim_start_matches("./"));
        let member = Member {
            name: name.into(),
            strays: Strays::AreIgnored,
        };
        if self.reading.skip.covers(&member.name) || path.split('/').any(|step| step == ".git") {
            return Ok((self.emit)(Part::LeftOut)?);
        }
        match source {
            Ok(source) => self.file(member, source, depth + 1)?,
            Err(notice) => self.refuse(member, notice)?,
        }
        if self.gauge.has_swollen() {
            return Err(swollen().into());
        }
        Ok(())
    }

    fn refuse(&mut self, member: Member, notice: NoticeKind) -> Result<(), Stopped> {
        self.close(
            member,
            Closed {
                notice: Some(notice),
                ..Closed::default()
            },
        )
    }

    fn close(&mut self, member: Member, mut closed: Closed) -> Result<(), Stopped> {
        closed.has_members = !self.is_open;
        if !self.is_open {
            (self.emit)(Part::Opened(member))?;
        }
        self.is_open = false;
        self.report_progress()?;
        (self.emit)(Part::Closed(closed))
    }

    fn report_progress(&mut self) -> Result<(), Stopped> {
        let more = self.gauge.bytes_read() - self.reported;
        self.reported += more;
        if more == 0 {
            return Ok(());
        }
        (self.emit)(Part::Progress(more))
    }

    fn file(&mut self, member: Member, source: &mut dyn Read, depth: usize) -> Result<(), Stopped> {
        let mut meter = Meter::new(source, self.gauge, depth);
        if self.reading.hash {
            meter.start_hashing();
        }
        let mut closed = Closed::default();
        let mut outcome = match read_head(&mut meter) {
            Ok(head) if member.strays == Strays::AreIgnored && is_litter(&member.name, &head) => {
                return (self.emit)(Part::LeftOut);
            }
            Ok(head) => {
                closed.is_archive = !matches!(Packing::of(&head), Packing::Plain | Packing::Pdf);
                self.contents(&member, &head, &mut meter, depth)
            }
            Err(error) => Err(error.into()),
        };
        if can_be_finished(&outcome) && (depth > 0 || self.reading.hash) {
            match meter.finish() {
                Ok(digest) => closed.digest = digest,
                Err(error) => outcome = Err(error.into()),
            }
        }
        match outcome {
            Ok(()) => {}
            Err(Halt::Notice(notice)) => closed.notice = Some(notice),
            Err(Halt::Stopped) => return Err(Stopped),
        }
        self.close(member, closed)
    }

    fn contents(
        &mut self,
        member: &Member,
        head: &[u8],
        rest: &mut dyn Read,
        depth: usize,
    ) -> Result<(), Halt> {
        let packing = Packing::of(head);
        let mut whole = head.chain(rest);
        if packing != Packing::Plain && depth == 0 {
            self.gauge.size.set(self.input.size().unwrap_or(0));
        }
        match packing {
            Packing::Plain => self.text(member, &mut whole),
            Packing::Pdf => Err(Halt::not_read("it is a PDF")),
            _ if depth == MAX_DEPTH => Err(Halt::not_read("archives are opened only three deep")),
            Packing::Gzip => self.gzip(member, &mut whole, depth),
            Packing::Tar => self.tar(member, &mut whole, depth),
            Packing::Zip => self.zip(member, &mut whole, depth),
        }
    }

    fn gzip(&mut self, member: &Member, source: &mut dyn Read, depth: usize) -> Result<(), Halt> {
        // A log that was appended to has several members.
        let mut decoder = MultiGzDecoder::new(BufReader::with_capacity(64 << 10, source));
        let mut meter = Meter::new(&mut decoder, self.gauge, depth + 1);
        let head = read_head(&mut meter)?;
        let outcome = self.contents(member, &head, &mut meter, depth + 1);
        if can_be_finished(&outcome) {
            meter.finish()?;
        }
        outcome
    }

    fn text(&mut self, member: &Member, source: &mut dyn Read) -> Result<(), Halt> {
        (self.emit)(Part::Opened(member.clone()))?;
        self.is_open = true;
        let reader = Reader::new(source, &member.name, self.input.pace());
        for block in reader.cutting_only(self.reading.is_wanted) {
            self.report_progress()?;
            match block {
                Ok(block) => (self.emit)(Part::Block(block))?,
                Err(StreamError::Io(error)) => return Err(error.into()),
                Err(error) => return Err(Halt::not_read(error)),
            }
        }
        Ok(())
    }
}

fn can_be_finished(outcome: &Result<(), Halt>) -> bool {
    matches!(outcome, Ok(()) | Err(Halt::Notice(NoticeKind::NotRead(_))))
}

/// Reads enough to tell how a file is packed. A whole line is enough, since a pipe may then wait.
fn read_head(source: &mut dyn Read) -> io::Result<Vec<u8>> {
    let mut head = vec![0; HEAD_BYTES];
    let mut length = 0;
    while length < HEAD_BYTES && !head[..length].contains(&b'\n') {
        match source.read(&mut head[length..]) {
            Ok(0) => break,
            Ok(count) => length += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    head.truncate(length);
    Ok(head)
}

/// Whether it is one of the binary files that macOS and Windows leave in folders.
fn is_litter(path: &str, head: &[u8]) -> bool {
    let name = path.rsplit(std::path::is_separator).next().unwrap_or(path);
    let has_the_name = name.starts_with("._") || name == ".DS_Store" || name == "Thumbs.db";
    has_the_name
        && head.contains(&0)
        && Packing::of(head) == Packing::Plain
        && encoding_rs::Encoding::for_bom(head).is_none()
}
