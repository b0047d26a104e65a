//! The ways in which evidence is packed. None of them records the time or the user.

use std::io::{Cursor, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipWriter};

pub fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

/// A zip archive of these names and contents, deflated.
pub fn zip(members: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .last_modified_time(DateTime::default());
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in members {
        archive.start_file(name.as_ref(), options).unwrap();
        archive.write_all(contents.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// A tar archive of these names and contents.
pub fn tar(members: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, contents) in members {
        let contents = contents.as_ref();
        let mut header = tar::Header::new_gnu();
        header.set_size(contents.len() as u64);
        header.set_mode(0o644);
        archive
            .append_data(&mut header, name.as_ref(), contents)
            .unwrap();
    }
    archive.into_inner().unwrap()
}

/// A service's log, with each line of the ledger after a time and a level.
pub fn log(ledger: &str) -> String {
    let mut log = String::new();
    for line in ledger.lines() {
        log += &format!("2026-08-14T09:30:00Z INFO [settlement] stored {line}\n");
    }
    log
}

/// A table with a heading, and then each line of the ledger as a cell, its quotes doubled.
pub fn csv(ledger: &str) -> String {
    let mut table = String::from("id,receipt\r\n");
    for (id, line) in (1..).zip(ledger.lines()) {
        table += &format!("{id},\"{}\"\r\n", line.replace('"', "\"\""));
    }
    table
}
